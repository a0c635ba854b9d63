"""Where each limit stands. Values are compared unrounded, and one that equals its limit is within it."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext

from iris_wot.jobs.pack.agenda import Agenda, Limit, Status
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.formats import EXACT
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.result import DataResult

COLUMNS = ("measure", "group", "current", "prior", "side", "limit", "headroom", "status")


@dataclass(frozen=True)
class Standing:
    limit: Limit
    unit: str
    recipe: Recipe
    """Of the current value."""
    current: Decimal | None
    prior: Decimal | None
    status: Status
    worst: str | None = None
    """For a limit on each group, the one nearest to it or furthest past it. Both values are that group's."""
    unseen: bool = False
    """A withheld group could change the value."""

    @property
    def headroom(self) -> Decimal | None:
        if self.current is None:
            return None
        return EXACT.subtract(*(self.limit.value, self.current)[:: 1 if self.limit.side == "max" else -1])


def standing(limit: Limit, answer: Answer) -> Standing:
    cells, metric = answer.cells, answer.cells.summary.metrics[0]
    dimension, sign = next(iter(cells.summary.dimensions), ""), 1 if limit.side == "max" else -1
    recipe, worst = Recipe(kind="value", metric=metric), None
    if limit.top is not None:
        count = min(limit.top, len(cells.summary.current.groups))
        recipe = Recipe(kind="top_share", metric=metric, dimension=dimension, count=count)
    elif limit.group is not None:
        recipe = Recipe(kind="share", metric=metric, of=Cell(keys={dimension: limit.group}))
    elif dimension:
        known = {
            cell.keys[dimension]: _unrounded(answer, cell) for cell, _ in cells.ranked(cells.level([dimension]), metric)
        }
        worst = max(known, key=lambda key: (known[key] or 0) * sign, default=None)
        recipe = Recipe(kind="value", metric=metric, of=Cell(keys={dimension: worst}) if worst is not None else TOTAL)
    recipe = recipe.model_copy(update={"part": limit.part})
    current = answer.value(recipe)
    earlier = recipe.model_copy(update={"of": Cell(keys=recipe.of.keys, prior=True)})
    exact = current if limit.on_share else _unrounded(answer, recipe.of)
    unseen = bool(dimension) and limit.group is None and cells.hides(metric, [dimension])
    status: Status
    if exact is None or (unseen and limit.top is not None and limit.side == "min"):
        status = "unknown"
    elif (exact - limit.value) * sign > 0:
        status = "breach"
    elif unseen:
        status = "unknown"  # a group that is withheld may be past the limit
    else:
        status = "watch" if limit.watch is not None and (exact - limit.watch) * sign > 0 else "within"
    prior = answer.value(earlier)
    unit = "percent" if limit.on_share else answer.names.unit(metric)
    return Standing(limit, unit, recipe, current, prior, status, worst, unseen)


def table_of(agenda: Agenda, parts: Sequence[Answer]) -> DataResult:
    """`data_result`: the risk-appetite table."""
    rows = []
    for limit in agenda.limits:
        own = standing(limit, parts[limit.part])
        row = (limit.name, own.worst, own.current, own.prior, limit.side, limit.value, own.headroom, own.status)
        cells = (f"{cell:f}" if isinstance(cell, Decimal) else cell for cell in row)
        rows.append(dict(zip(COLUMNS, cells, strict=True)))
    rows += [dict.fromkeys(COLUMNS) | {"measure": each.name, "status": "unknown"} for each in agenda.withheld_limits]
    return DataResult(columns=COLUMNS, rows=tuple(rows))


def _unrounded(answer: Answer, cell: Cell) -> Decimal | None:
    metric, group = answer.cells.summary.metrics[0], answer.cells.group(cell)
    if group is None or group.values[metric] is None:
        return None
    with localcontext(EXACT):
        return group.parts[metric][0] / group.parts[metric][1] if metric in group.parts else group.values[metric]
