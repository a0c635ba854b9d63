"""The cells of a movement that matter most for risk. Its key figures and its text both open with them."""

from decimal import Decimal

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.grades import at_equal_age, direction
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import Group
from iris_wot.warehouse.terms import CLOSED, FROM, LINE, NEW, TO

MAX_MOVES = 3


def is_matrix(answer: Answer, metric: str) -> bool:
    """Its total is of all that was there at either end, which is no stock and no move."""
    return shapes.movement(answer.catalog, metric) == "migration" and bool(answer.names.moving)


def highlights(answer: Answer, metric: str) -> list[Cell]:
    """Those that have a value, for one metric of a movement: a migration's amount, unless it has only its rate."""
    kind, cells = shapes.movement(answer.catalog, metric), answer.cells
    if kind == "curve":
        order = cells.ranked(at_equal_age(answer, metric), metric)
        return [order[0][0], order[-1][0]] if order else []
    if kind == "roll_forward":
        lines = lines_of(answer, metric)
        moves = sorted(
            (n for n in lines if n not in shapes.ENDS), key=lambda n: -abs(cells.value(metric, lines[n]) or Decimal(0))
        )
        wanted = ["opening", *(name for name in moves[:2] if cells.value(metric, lines[name])), "closing"]
        return [cell for name, cell in lines.items() if name in wanted]
    moved = [name for name in answer.query.metrics if shapes.movement(answer.catalog, name) == "migration"]
    if not moved or metric != min(moved, key=lambda name: shapes.is_move_rate(answer.catalog, name)):
        return []
    return (moves_of(answer, metric, 1) or moves_of(answer, metric, -1) or moves_of(answer, metric, None))[:MAX_MOVES]


def moves_of(answer: Answer, metric: str, way: int | None) -> list[Cell]:
    """The moves one way, as `direction` has it: those into default first, and else the largest first."""
    if not {FROM, TO} <= answer.names.moving:
        return []
    default = answer.catalog.dimensions[TO].default
    groups = [g for g in latest(answer) if direction(answer, g.keys[FROM], g.keys[TO]) == way]
    found = [cell for cell, value in answer.cells.ranked(groups, metric) if value]
    return sorted(
        found, key=lambda c: (c.keys[FROM] == NEW or c.keys[TO] == CLOSED, way == 1 and c.keys[TO] not in default)
    )


def lines_of(answer: Answer, metric: str) -> dict[str, Cell]:
    """A roll-forward's lines for the whole, in its last step if it has several."""
    dimensions = answer.summary.dimensions
    groups = answer.cells.level([LINE])
    if PERIOD in dimensions:
        groups = tuple(latest(answer, shown=False)) if len(dimensions) == 2 else ()
    return {g.keys[LINE]: answer.cells.cell(g) for g in groups if g.values.get(metric) is not None}


def latest(answer: Answer, shown: bool = True) -> list[Group]:
    """The answer's groups; in a trend, those of its last step."""
    groups = answer.cells.shown(answer.summary.dimensions) if shown else answer.summary.current.groups
    present = {group.keys.get(PERIOD) for group in groups}
    last = next((label for label in reversed(answer.cells.steps) if label in present), None)
    return [group for group in groups if group.keys.get(PERIOD) == last]
