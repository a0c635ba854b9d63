"""Figures: a recipe becomes a number, or is refused with the reason that it would mislead."""

from collections.abc import Callable
from decimal import Decimal, localcontext

from rapidfuzz import process

from iris_wot.errors import Invalid, unknown
from iris_wot.reports.cells import Cells
from iris_wot.reports.formats import EXACT
from iris_wot.reports.labels import describe
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Figure, Recipe
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import Group

#: Quotients are kept to this many decimal places.
PLACES = Decimal("1e-20")

#: A figure's value, and the operands that its formula shows.
Worked = tuple[Decimal, tuple[Decimal, ...]]


class Undefined(Invalid):
    """The data gives this recipe no meaningful value."""


def value_of(recipe: Recipe, cells: Cells) -> Decimal | None:
    """None where the data gives it no meaningful value."""
    try:
        return _work(tidy(recipe), cells)[0]
    except Undefined:
        return None


def compute(recipe: Recipe, names: Names, id: str = "F1") -> Figure:
    recipe, cells = tidy(recipe), names.cells
    value, operands = _work(recipe, cells)
    own = names.unit(recipe.metric)
    units = {"value": own, "difference": "points" if own == "percent" else own, "multiple": "times"}
    unit = units.get(recipe.kind, recipe.kind if recipe.kind in ("rank", "count") else "percent")
    label, formula = describe(recipe, operands, names)
    period = recipe.of.keys.get(PERIOD) or cells.slice(recipe.of.prior).period.label
    known = {"id": id, "value": value, "unit": unit, "period": period, "label": label, "formula": formula}
    return Figure.model_validate({**dict(recipe), **known, "rows": _rows(recipe, cells)})


def style(figure: Figure) -> str:
    """The unit to format it in. A share or a growth rate takes fewer digits than a rate."""
    return "share" if figure.kind in ("share", "top_share", "growth") else figure.unit


def tidy(recipe: Recipe) -> Recipe:
    """One spelling for each recipe: keys in order, and nothing that its kind does not use."""

    def ordered(cell: Cell) -> Cell:
        return cell if len(cell.keys) < 2 else Cell(keys=dict(sorted(cell.keys.items())), prior=cell.prior)

    against = recipe.against if recipe.kind in ("share", "difference", "growth", "multiple") else None
    if recipe.kind == "share" and against is None:
        against = Cell(prior=recipe.of.prior)
    return Recipe(
        kind=recipe.kind,
        metric=recipe.metric,
        of=ordered(recipe.of),
        against=against and ordered(against),
        dimension=recipe.dimension if recipe.kind in ("top_share", "count") else None,
        count=recipe.count if recipe.kind == "top_share" else None,
        part=recipe.part,
    )


def _work(recipe: Recipe, cells: Cells) -> Worked:
    if recipe.metric not in cells.summary.metrics:
        raise Undefined(unknown("metric in this result", recipe.metric, cells.summary.metrics))
    if cells.summary.prior is None and any(cell and cell.prior for cell in (recipe.of, recipe.against)):
        raise Undefined("This result has no prior period. In a trend, name each step with the key `period`.")
    with localcontext(EXACT):
        return _KINDS[recipe.kind](recipe, cells)


def _read(metric: str, cell: Cell, cells: Cells) -> Decimal:
    if cells.group(cell) is None:
        raise Undefined(_no_such(cell, cells))
    if cells.spans_compared(cell):
        raise Undefined("The periods are compared, and have no total. Name one with the key `period`.")
    if cells.withheld(metric, cell):
        raise Undefined(f"{metric} is withheld for {cell.keys or 'the total'}, to protect small cells.")
    if (value := cells.value(metric, cell)) is None:
        raise Undefined(f"{metric} is not available for {cell.keys or 'the total'}, and missing is not zero.")
    return value


def _no_such(cell: Cell, cells: Cells) -> str:
    for dimension, key in cell.keys.items():
        if dimension not in cells.summary.dimensions:
            return unknown("dimension in this result", dimension, cells.summary.dimensions)
        known = dict.fromkeys(group.keys[dimension] for group in cells.slice(cell.prior).groups)
        if key not in known:
            near = [name for name, _, _ in process.extract(key[:200], list(known), limit=5)]
            return f"There is no {dimension} {key[:200]!r} in that period. The nearest are {near}."
    return f"There is no group {cell.keys} in that period, and missing is not zero."


def _value(recipe: Recipe, cells: Cells) -> Worked:
    value = _read(recipe.metric, recipe.of, cells)
    group = cells.group(recipe.of)
    return value, (group.parts | group.operands).get(recipe.metric, ()) if group else ()


def _parts(metric: str, dimensions: set[str], within: Cell, cells: Cells) -> Decimal:
    """The whole that groups along `dimensions` are shares of, if they can be."""
    if not cells.catalog.metrics[metric].additive:
        raise Undefined(f"The groups of {metric} do not add up to its total, so it has no shares. Use a difference.")
    if PERIOD in dimensions and PERIOD not in within.keys and cells.catalog.is_stock(metric):
        raise Undefined(f"{metric} is a stock: it does not add up over time, so a period has no share of it.")
    negative = cells.negative(metric, dimensions, within.prior)
    whole = _read(metric, within, cells)
    if whole <= 0 or any(within.keys.items() <= group.keys.items() for group in negative):
        raise Undefined(f"A share of {metric} means nothing here: the total is not positive, or a group is negative.")
    return whole


def _share(recipe: Recipe, cells: Cells) -> Worked:
    of, within = recipe.of, recipe.against or Cell()
    part = _read(recipe.metric, of, cells)
    if of.prior != within.prior or not within.keys.items() < of.keys.items():
        raise Undefined("A share is of a whole that contains it, in the same period. Otherwise use a multiple.")
    whole = _parts(recipe.metric, set(of.keys), within, cells)
    return _divide(part, whole), (part, whole)


def _along(recipe: Recipe, cells: Cells) -> tuple[Group, ...]:
    if recipe.dimension is None or not (groups := cells.level([recipe.dimension], recipe.of.prior)):
        raise Undefined(f"A {recipe.kind} needs a `dimension` with groups, among {list(cells.summary.dimensions)}.")
    if recipe.of.keys:
        raise Undefined(f"A {recipe.kind} is over the whole result; leave `of.keys` empty.")
    return groups


def _top_share(recipe: Recipe, cells: Cells) -> Worked:
    order = cells.ranked(_along(recipe, cells), recipe.metric)
    if not recipe.count or not 1 <= recipe.count <= len(order):
        raise Undefined(f"A top_share needs a `count` from 1 to {len(order)}.")
    whole = _parts(recipe.metric, {recipe.dimension or ""}, recipe.of, cells)
    part = sum((value for _, value in order[: recipe.count]), Decimal(0))
    return _divide(part, whole), (part, whole)


def _count(recipe: Recipe, cells: Cells) -> Worked:
    return Decimal(sum(group.values.get(recipe.metric) is not None for group in _along(recipe, cells))), ()


def _rank(recipe: Recipe, cells: Cells) -> Worked:
    own = _read(recipe.metric, recipe.of, cells)
    if not 0 < len(recipe.of.keys) < 3:
        raise Undefined("A rank is of one group, by one dimension or two. Name it in `of.keys`.")
    peers = (group.values.get(recipe.metric) for group in cells.level(recipe.of.keys, recipe.of.prior))
    return Decimal(1 + sum(value is not None and value > own for value in peers)), ()


def _compare(recipe: Recipe, cells: Cells) -> Worked:
    metric, of, against = recipe.metric, recipe.of, recipe.against
    if against is None:
        raise Undefined(f"A {recipe.kind} needs `against`: the cell to compare with.")
    value, base = _read(metric, of, cells), _read(metric, against, cells)
    across_steps = of.keys.get(PERIOD) != against.keys.get(PERIOD)
    if (across_steps and not (cells.whole(metric, of) and cells.whole(metric, against))) or (
        of.prior != against.prior and not cells.comparable(metric)
    ):
        raise Undefined("One of these periods is incomplete, so they cannot be compared. State each value alone.")
    if recipe.kind == "difference":
        return value - base, (value, base)
    if base <= 0 or value < 0:
        raise Undefined(f"A {recipe.kind} from zero, or with a negative value, means nothing. Use a difference.")
    return _divide(value - base if recipe.kind == "growth" else value, base), (value, base)


def _divide(part: Decimal, whole: Decimal) -> Decimal:
    return Decimal(f"{(part / whole).quantize(PLACES).normalize():f}")


def _rows(recipe: Recipe, cells: Cells) -> tuple[int, ...]:
    """The groups, in the slice of `of`, that the number depends on. None are listed when it depends on all."""
    sources = [cell for cell in (recipe.of, recipe.against) if cell and cell.prior == recipe.of.prior]
    if recipe.kind == "rank" or not all(cell.keys for cell in sources):
        return ()
    return tuple(sorted({place for cell in sources for place in cells.places(cell)}))


_KINDS: dict[str, Callable[[Recipe, Cells], Worked]] = {
    "value": _value,
    "share": _share,
    "top_share": _top_share,
    "rank": _rank,
    "count": _count,
    "difference": _compare,
    "growth": _compare,
    "multiple": _compare,
}
