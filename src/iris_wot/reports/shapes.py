"""What kind of analysis a summary holds, as far as that changes how it is shown, worded and checked."""

import re
from collections.abc import Collection
from typing import Literal

from iris_wot.warehouse.catalog import PERIOD, Catalog
from iris_wot.warehouse.result import DataSummary
from iris_wot.warehouse.terms import (
    FROM,
    LINE,
    TO,
    Aggregate,
    Average,
    Change,
    Concentration,
    EverRate,
    Moved,
    RollForward,
    Running,
    Share,
    Term,
    parts_of,
)

Movement = Literal["migration", "roll_forward", "curve"]

_MOVEMENTS: dict[type, Movement] = {Moved: "migration", RollForward: "roll_forward", EverRate: "curve"}
#: The two lines of a roll-forward that are levels. The others are movements.
ENDS = ("opening", "closing")


def term_of(catalog: Catalog, metric: str) -> Term:
    derived = catalog.metrics[metric].derived
    return derived.term if derived else metric


def movement(catalog: Catalog, metric: str) -> Movement | None:
    """Of a metric that is a movement itself, and is not only made from one."""
    return _MOVEMENTS.get(type(term_of(catalog, metric)))


def made_from(catalog: Catalog, metric: str) -> set[Movement]:
    return {kind for part in parts_of(term_of(catalog, metric)) if (kind := _MOVEMENTS.get(type(part)))}


def movement_axes(summary: DataSummary) -> set[str]:
    """`from`, `to` and `line`, where a movement brought them. A catalog may have dimensions of those names."""
    kinds = {kind for metric in summary.metrics for kind in made_from(summary.catalog, metric)}
    return {*(FROM, TO) * ("migration" in kinds), *(LINE,) * ("roll_forward" in kinds)} & set(summary.dimensions)


def is_move_rate(catalog: Catalog, metric: str) -> bool:
    return isinstance(term := term_of(catalog, metric), Moved) and term.op == "move_rate"


def is_own_whole(summary: DataSummary, metric: str, dimensions: Collection[str]) -> bool:
    """Cut only so far, a share or a migration rate is 100% whatever the data."""
    term = term_of(summary.catalog, metric)
    if isinstance(term, Share):
        stepwise = set(summary.dimensions) - set(term.within) != {PERIOD}
        return set(dimensions) <= {*term.within, *[PERIOD] * stepwise}
    return isinstance(term, Moved) and term.op == "move_rate" and not term.end and TO not in dimensions


def currencies(summary: DataSummary, metric: str) -> str | None:
    """The breakdown whose groups have this amount in different currencies, so that none is larger than another."""
    own = summary.catalog.metrics[metric]
    if not own.apart or own.apart not in summary.dimensions or own.unit not in ("money", "number"):
        return None
    label = summary.catalog.dimensions[own.apart].label.en
    return own.apart if re.search(r"(?i)\b(currenc|ccy|cur\b|curr\b|devise|monnaie)", label) else None


def is_taken_as_read(catalog: Catalog, metric: str) -> bool:
    """It rests on single records, groups or snapshots that the summary does not hold, so nothing can redo it."""
    return any(
        isinstance(part, Average | Concentration)
        or (isinstance(part, Aggregate) and part.op in ("min", "max", "percentile"))
        for part in parts_of(term_of(catalog, metric))
    )


def is_ordered(catalog: Catalog, dimension: str) -> bool:
    return dimension != PERIOD and bool(catalog.dimensions[dimension].order)


def is_grouping(catalog: Catalog, dimension: str) -> bool:
    """The query made it, as it does bands, vintages and lists."""
    return any(fact.dimensions.get(dimension) == "" for fact in catalog.facts.values())


def grows(catalog: Catalog, metric: str) -> bool:
    """Its change is given in percent. That of a rate is in points, and that of a difference in its own unit."""
    own = catalog.metrics[metric]
    return own.unit not in ("percent", "points") and not (own.derived and own.derived.arithmetic == "difference")


def is_cumulative(catalog: Catalog, metric: str) -> bool:
    """A running total, whose rise and whose peak say nothing."""
    return isinstance(term := term_of(catalog, metric), Running) and not term.months


def operand(summary: DataSummary, metric: str) -> str | None:
    """The metric that a change or a running total is of, where the answer has it."""
    term = term_of(summary.catalog, metric)
    of = term.of if isinstance(term, Change | Running) else None
    return next((name for name in summary.metrics if name != metric and term_of(summary.catalog, name) == of), None)


def counted(label: str) -> str:
    """`loans`, of `number of loans`. Nothing for a label of any other form."""
    found = re.fullmatch(r"(?:number of |nombre de |nombre d['’])(.+)", label)
    return found[1] if found else ""
