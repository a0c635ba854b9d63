"""Claims on how groups stand against each other. A superlative is used only where it holds over every peer."""

import operator
from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from iris_wot.jobs.report.claims import about, amount, first_place, point
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.claims.claim import Amount, Claim, Subject, whole
from iris_wot.reports.draft import Point
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Threshold
from iris_wot.warehouse.result import Group

#: More tied groups than this are not listed by name.
MAX_TIED = 3
#: A smaller share adds nothing to the value beside it.
MIN_SHARE = Decimal("0.0005")
#: A smaller one would be written as a row of zeros.
MIN_WEIGHT = Decimal("0.000001")

_PASSES = {">": operator.gt, ">=": operator.ge, "<": operator.lt, "<=": operator.le, "=": operator.eq}

Beside = Literal["weight", "gap", "rival", "none"]


@dataclass(frozen=True)
class Field:
    """Groups that compete."""

    peers: Sequence[Group]
    pool: Sequence[Group]
    """The peers that the text may single out."""
    whole: Cell = TOTAL
    along: str | None = None
    """Set where the peers differ in this dimension alone, of several."""


def first(answer: Answer, metric: str, field: Field, lowest: bool = False) -> Cell | None:
    """The group in the pool that stands alone at one end of all its peers."""
    if _open(answer, metric, field):
        return None
    order, own = (answer.cells.ranked(groups, metric, lowest) for groups in (field.peers, field.pool))
    return own[0][0] if len(order) > 1 and own[:1] == order[:1] and order[0][1] != order[1][1] else None


def standing(answer: Answer, metric: str, field: Field, lowest: bool = False, beside: Beside = "weight") -> list[Point]:
    """One end of the pool, with its weight in the whole, its gap to the whole, or its lead over the next."""
    order, own = (answer.cells.ranked(groups, metric, lowest) for groups in (field.peers, field.pool))
    if not own:
        return []
    cell, number = own[0]
    # A place is held within one period.
    order = [pair for pair in order if pair[0].keys.get(PERIOD) == cell.keys.get(PERIOD)]
    tied = [other for other, rival in order if rival == number]
    value = about(answer, "value", metric, cell)
    tail = [] if beside == "none" or len(order) == 1 else _beside_whole(answer, metric, cell, field, beside == "gap")
    if number != order[0][1] or len(tied) == len(order):
        return point(value, *tail)
    if 1 < len(tied) <= MAX_TIED:
        # A share would be read as theirs together, and a gap as the one between them.
        values = [about(answer, "value", metric, each) for each in tied]
        ranks = [first_place(answer, metric, each, lowest, field.along) for each in tied]
        return point(*ranks, *values, *(claim for claim in tail if claim.kind == "value"))
    if beside == "rival" and len(tied) == 1 and own[1:2] == order[1:2] and not _open(answer, metric, field):
        other = own[1][0]
        return point(about(answer, "gap", metric, cell, other), value, about(answer, "value", metric, other))
    return point(first_place(answer, metric, cell, lowest, field.along), value, *tail)


def within(answer: Answer, metric: str, keys: dict[str, str], along: str, lowest: bool = False) -> list[Point]:
    """The leader along one dimension, among the groups that have these keys."""
    peers, pool = (
        [group for group in groups if keys.items() <= group.keys.items()]
        for groups in (answer.summary.current.groups, answer.cells.shown(answer.summary.dimensions))
    )
    return standing(answer, metric, Field(peers, pool, along=along), lowest, "none")


def placed(answer: Answer, metric: str, cell: Cell, field: Field) -> list[Point]:
    """A group's value beside the whole, with no superlative."""
    return point(about(answer, "value", metric, cell), *_beside_whole(answer, metric, cell, field, True))


def weight(answer: Answer, metric: str, cell: Cell) -> list[Point]:
    share = about(answer, "share", metric, cell)
    return point(share) if (amount(answer, share) or 0) >= MIN_WEIGHT else []


def concentration(answer: Answer, metric: str, dimension: str, count: int | None = None) -> list[Point]:
    groups = len(answer.cells.ranked(answer.cells.level([dimension]), metric))
    count = count or (10 if groups >= 40 else 5 if groups >= 15 else 3 if groups >= 5 else 0)
    share = Claim("share", metric, of=Subject(along=dimension, top=count), part=answer.part)
    if answer.cells.hides(metric, [dimension]) or not 1 < count < groups or amount(answer, share) is None:
        return []
    return point(share)


def passing(answer: Answer, threshold: Threshold, dimension: str) -> list[Point]:
    """How many groups pass one threshold."""
    metric, cells = threshold.metric, answer.cells
    order = cells.ranked(cells.level([dimension]), metric)
    count = sum(_PASSES[threshold.op](number, threshold.value) for _, number in order)
    # A group with no value might pass or not.
    if len(order) < max(2, len(cells.level([dimension]))) or cells.hides(metric, [dimension]):
        return []
    limit = Amount(threshold.value, Decimal(0), relation=threshold.op)
    tally = Claim("value", metric, limit, each=dimension, tally=whole(count), part=answer.part)
    return point(tally, *[Claim("count", metric, along=dimension, part=answer.part)] * bool(count))


def _open(answer: Answer, metric: str, field: Field) -> bool:
    """A withheld group may lie further out than any of the peers."""
    return any(answer.cells.hides(metric, group.keys) for group in field.peers[:1])


def _beside_whole(answer: Answer, metric: str, cell: Cell, field: Field, with_gap: bool) -> list[Claim]:
    share = about(answer, "share", metric, cell)
    if (amount(answer, share) or 0) >= MIN_SHARE:
        return [share]
    rate = answer.catalog.metrics[metric].kind in ("ratio", "derived") and answer.cells.tells(metric, field.whole)
    if not rate or not answer.gap(metric, cell, field.whole):
        return []
    return [about(answer, "value", metric, field.whole), *[about(answer, "gap", metric, cell, field.whole)] * with_gap]
