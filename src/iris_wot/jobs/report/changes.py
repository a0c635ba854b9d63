"""Claims on totals and on how they moved. Each function returns nothing where it has nothing true to say."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise, takewhile

from iris_wot.jobs.report.claims import about, amount, first_place, point
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.draft import Point
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import add_months
from iris_wot.warehouse.result import Group


def level(answer: Answer, metric: str, cell: Cell, base: Cell | None = None) -> list[Point]:
    """A value, and its change on `base` where the two can be compared."""
    if not answer.cells.tells(metric, cell):
        return []
    if answer.cells.value(metric, cell) is None:
        return point(about(answer, "missing", metric, cell))
    now = about(answer, "value", metric, cell)
    if base is None or shapes.is_cumulative(answer.catalog, metric) or answer.gap(metric, cell, base) is None:
        return point(now)
    return point(now, _change(answer, metric, cell, base), about(answer, "value", metric, base))


def moved(answer: Answer, metric: str, cell: Cell, base: Cell, largest: bool = False) -> list[Point]:
    """A change in the metric's own unit."""
    if not (gap := answer.gap(metric, cell, base)):
        return []
    change = about(answer, "gap", metric, cell, base)
    rank = replace(first_place(answer, metric, cell, gap < 0), by="gap", against=change.against)
    return point(*[rank] * largest, change, *(about(answer, "value", metric, each) for each in (cell, base)))


def movers(
    answer: Answer,
    metric: str,
    pairs: Sequence[tuple[Cell, Cell]],
    pool: Sequence[Group],
    signs: Sequence[int] = (1, -1),
) -> list[Point]:
    """The largest rise and fall in `pool`. They are called the largest only if no other pair could rival them."""
    inside = {frozenset(group.keys.items()) for group in pool}
    gaps: list[tuple[Decimal, Cell, Cell]] = []
    # A group that came or went has no change, but a reader would take its whole value for one.
    unpaired: list[Decimal] = []
    for cell, base in pairs:
        now, then = answer.cells.value(metric, cell), answer.cells.value(metric, base)
        if now is not None and then is not None:
            gaps.append((now - then, cell, base))
        elif (alone := then if now is None else now) is not None and answer.catalog.metrics[metric].additive:
            unpaired.append(alone if then is None else -alone)
    found = []
    for sign in signs:
        moves = sorted((move for move in gaps if move[0] * sign > 0), key=lambda move: -abs(move[0]))
        if best := next((move for move in moves if frozenset(move[1].keys.items()) in inside), None):
            rivals = sum(gap * sign >= abs(best[0]) for gap in (*(move[0] for move in moves), *unpaired))
            hidden = answer.summary.withholds(metric, best[1].keys)
            found.append((best, rivals == 1 and len(gaps) > 1 and not hidden))
    found.sort(key=lambda item: -abs(item[0][0]))
    return [line for (_, cell, base), largest in found for line in moved(answer, metric, cell, base, largest)]


def extreme(answer: Answer, metric: str, lowest: bool = False) -> Cell | None:
    """The one step that stands above, or below, all the others, if it is whole."""
    cells = answer.cells
    order = cells.ranked(cells.level([PERIOD]), metric, lowest)
    if shapes.is_cumulative(answer.catalog, metric):
        return None
    if len(order) < 3 or order[0][1] == order[1][1] or not cells.whole(metric, order[0][0]):
        return None
    return None if cells.hides(metric, [PERIOD]) else order[0][0]


def turning_point(answer: Answer, metric: str, lowest: bool = False) -> list[Point]:
    """The peak or the trough. One that is reached twice is given with both dates."""
    cells = answer.cells
    order = cells.ranked(cells.level([PERIOD]), metric, lowest)
    tied = [cell for cell, number in order if number == order[0][1]]
    if cells.hides(metric, [PERIOD]) or shapes.is_cumulative(answer.catalog, metric):
        return []  # A withheld step may lie further out.
    if len(order) < 3 or len(tied) > 2 or not all(cells.whole(metric, cell) for cell in tied):
        return []
    ranks = [first_place(answer, metric, cell, lowest) for cell in tied]
    return point(*ranks, *(about(answer, "value", metric, cell) for cell in tied))


def since_the_turn(answer: Answer, metric: str) -> list[Point]:
    """Where a series has changed direction and then kept to the new one: its move from that step to the last."""
    steps = answer.cells.whole_steps(metric)
    values = [answer.cells.value(metric, step) or Decimal(0) for step in steps]
    ways = [(now > then) - (now < then) for then, now in pairwise(values)]
    run = len(list(takewhile(lambda way: way == ways[-1], reversed(ways))))
    if not 1 < run < len(ways) or answer.cells.hides(metric, [PERIOD]):
        return []
    return moved(answer, metric, steps[-1], steps[-1 - run])


def year_before(answer: Answer, cell: Cell) -> Cell | None:
    """The same step a year earlier, which no season distorts."""
    steps = answer.cells.steps
    start = add_months(steps[cell.keys[PERIOD]].start, -12)
    return next((Cell(keys={PERIOD: label}) for label, step in steps.items() if step.start == start), None)


def latest(answer: Answer, metric: str) -> list[Point]:
    """The last whole step against the one before, then any unfinished step on its own."""
    cells, steps = answer.cells, answer.cells.whole_steps(metric)
    lines = level(answer, metric, steps[-1], steps[-2] if len(steps) > 1 else None) if steps else []
    last = Cell(keys={PERIOD: next(reversed(cells.steps), "")})
    if last not in steps and cells.value(metric, last) is not None:
        return lines + level(answer, metric, last)
    if last not in steps and cells.hides(metric, [PERIOD]):
        # First, or an earlier step would pass for the latest.
        return level(answer, metric, last) + lines
    return lines


def _change(answer: Answer, metric: str, cell: Cell, base: Cell) -> Claim:
    """In percent where that has a meaning; in points for a rate, and in its own unit from zero."""
    growth = about(answer, "growth", metric, cell, base)
    if shapes.grows(answer.catalog, metric) and amount(answer, growth) is not None:
        return growth
    return about(answer, "gap", metric, cell, base)


def anything(answer: Answer, metric: str) -> list[Point]:
    """For an answer with nothing to compare: its total, or else one of its groups."""
    groups = answer.cells.shown(answer.summary.dimensions) or answer.summary.current.groups
    found = (level(answer, metric, cell) for cell in (TOTAL, *map(answer.cells.cell, groups[-1:])))
    first = answer.cells.cell(groups[-1]) if groups else TOTAL
    known = answer.cells.value(metric, first) is not None and not answer.cells.spans_compared(first)
    return next(filter(None, found), point(about(answer, "value" if known else "missing", metric, first)))
