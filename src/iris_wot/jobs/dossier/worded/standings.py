"""Sentences on how groups stand against each other. A superlative is used only where it holds over every peer."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from iris_wot.jobs.dossier.worded.changes import verb
from iris_wot.jobs.dossier.worded.pen import Pen, difference, value
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.nouns import listed, noun
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Threshold
from iris_wot.warehouse.result import Group

#: More tied groups than this are not listed by name.
MAX_TIED = 3
#: A smaller share adds nothing to the value beside it.
MIN_SHARE = Decimal("0.0005")

_PASSES = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}

Remark = Literal["weight", "gap", "rival", "other_end", "none"]


@dataclass(frozen=True)
class Field:
    """Groups that compete."""

    peers: Sequence[Group]
    pool: Sequence[Group]
    """The peers that the text may single out."""
    whole: Cell = TOTAL


def first(pen: Pen, metric: str, field: Field, lowest: bool = False) -> Cell | None:
    """The group in the pool that stands alone at one end of all its peers."""
    if _open(pen, metric, field):
        return None
    order, own = pen.cells.ranked(field.peers, metric, lowest), pen.cells.ranked(field.pool, metric, lowest)
    return own[0][0] if len(order) > 1 and own[:1] == order[:1] and order[0][1] != order[1][1] else None


def standing(pen: Pen, metric: str, field: Field, lowest: bool = False, remark: Remark = "weight") -> list[str]:
    """One end of the pool, with its weight in the whole, its gap to the whole, or its lead over the next."""
    order, own = pen.cells.ranked(field.peers, metric, lowest), pen.cells.ranked(field.pool, metric, lowest)
    if not own:
        return []
    cell, number = own[0]
    tied = [other for other, rival in order if rival == number]
    end = "lowest" if lowest else "highest"
    who = pen.names.who(cell)
    slots = _slots(pen, metric, cell, field)
    if number != order[0][1] or len(tied) == len(order):
        key = verb(pen, metric)
    elif len(tied) == 1:
        key = end
    elif len(tied) <= MAX_TIED:
        key, who = f"{end}_tied", listed([pen.names.who(other) for other in tied], pen.names.language)
    else:
        key = f"{end}_among"
    if remark == "rival" and key == end and len(own) > 1 and own[1] == order[1] and not _open(pen, metric, field):
        other = own[1][0]
        slots |= {"other": pen.names.who(other), "b": value(metric, other), "gap": difference(metric, cell, other)}
        return [pen.say("behind" if lowest else "ahead", "gap", **slots)]
    tail = [] if remark == "none" or len(order) == 1 else _beside_whole(pen, metric, cell, field, remark == "gap")
    if key.endswith("_tied"):
        # A share would be read as theirs together, and a gap as the one between them.
        tail = [part for part in tail if part == "against"]
    opener = ["other_end"] if remark == "other_end" and key.startswith(end) else []
    if _open(pen, metric, field) and key.startswith(end):
        opener, slots["groups"] = ["among_shown"], pen.names.plural(next(name for name in cell.keys if name != PERIOD))
    return [pen.say(*opener, key, *tail, **slots | {"who": who})]


def placed(pen: Pen, metric: str, cell: Cell, field: Field) -> str:
    """A group's value beside the whole, with no superlative."""
    return pen.say(
        verb(pen, metric), *_beside_whole(pen, metric, cell, field, True), **_slots(pen, metric, cell, field)
    )


def weight(pen: Pen, metric: str, cell: Cell, field: Field) -> list[str]:
    slots = _slots(pen, metric, cell, field)
    return [pen.say("weight", **slots)] if pen.book.value(_share(metric, cell, field)) else []


def concentration(pen: Pen, metric: str, dimension: str, count: int | None = None) -> list[str]:
    groups = len(pen.cells.ranked(pen.cells.level([dimension]), metric))
    count = count or (10 if groups >= 40 else 5 if groups >= 15 else 3 if groups >= 5 else 0)
    recipe = Recipe(kind="top_share", metric=metric, dimension=dimension, count=count)
    if pen.cells.hides(metric, [dimension]) or not 1 < count < groups or pen.book.value(recipe) is None:
        return []
    m = pen.names.metric(metric)
    return [pen.say("top", m=m, count=pen.spelled(count), groups=pen.names.plural(dimension), share=recipe)]


def passing(pen: Pen, threshold: Threshold, dimension: str) -> list[str]:
    """How many groups pass one threshold."""
    metric, names = threshold.metric, pen.names
    order = pen.cells.ranked(pen.cells.level([dimension]), metric)
    count = sum(_PASSES[threshold.op](number, threshold.value) for _, number in order)
    if len(order) < 2 or pen.cells.hides(metric, [dimension]):
        return []
    m = names.metric(metric)
    return [
        pen.say(
            {0: "passing_none", 1: "passing_one"}.get(count, "passing"),
            m=m,
            count=pen.spelled(count),
            total=Recipe(kind="count", metric=metric, dimension=dimension),
            group=noun(names.dimension(dimension), names.language, "groupe"),
            groups=names.plural(dimension),
            limit=pen.phrase(threshold.op, m=m, limit=_exactly(pen, threshold.value, names.unit(metric))),
        )
    ]


def _open(pen: Pen, metric: str, field: Field) -> bool:
    """A withheld group may lie further out than any of the peers."""
    return any(pen.cells.hides(metric, group.keys) for group in field.peers[:1])


def _exactly(pen: Pen, limit: Decimal, unit: str) -> str:
    return pen.names.formats.ticks([limit], unit)[0]


def _slots(pen: Pen, metric: str, cell: Cell, field: Field) -> dict[str, object]:
    who = pen.names.who(cell)
    return {
        "m": pen.names.metric(metric),
        "who": who,
        "where": pen.phrase("for", who=who),
        "when": pen.when(metric, cell) if PERIOD in cell.keys else "",
        "a": value(metric, cell),
        "share": _share(metric, cell, field),
        "total": value(metric, field.whole),
        "gap": difference(metric, cell, field.whole),
    }


def _share(metric: str, cell: Cell, field: Field) -> Recipe:
    return Recipe(kind="share", metric=metric, of=cell, against=field.whole)


def _beside_whole(pen: Pen, metric: str, cell: Cell, field: Field, with_gap: bool) -> list[str]:
    if (pen.book.value(_share(metric, cell, field)) or 0) >= MIN_SHARE:
        return ["with_share"]
    if pen.catalog.metrics[metric].kind != "ratio" or not pen.gap(metric, cell, field.whole):
        return []
    return ["against", "gap"] if with_gap else ["against"]
