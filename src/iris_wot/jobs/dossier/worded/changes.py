"""Sentences on totals and on how they moved. Each function returns nothing where it has nothing true to say."""

from collections.abc import Sequence
from decimal import Decimal

from iris_wot.jobs.dossier.worded.pen import Pen, difference, value
from iris_wot.reports.nouns import listed
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import add_months
from iris_wot.warehouse.result import Group


def state(pen: Pen, metric: str, cell: Cell, base: Cell | None = None, where: str = "", overall: bool = False) -> str:
    """A value, and its change on `base` where the two can be compared."""
    m = pen.names.metric(metric)
    if pen.cells.value(metric, cell) is None:
        hidden = pen.cells.withheld(metric, cell) or (cell.keys and pen.cells.hides(metric, cell.keys))
        return pen.say("withheld" if hidden else "missing", m=m, when=pen.when(metric, cell))
    keys = [verb(pen, metric)]
    slots: dict[str, object] = {"m": m, "where": where, "a": value(metric, cell), "when": pen.when(metric, cell)}
    if not pen.cells.whole(metric, cell) or (not cell.keys and _partial(pen, metric)):
        keys.append("partial")
    if base and (gap := pen.gap(metric, cell, base)) is not None:
        keys.append("up" if gap > 0 else "down" if gap < 0 else "flat")
        slots |= {"b": value(metric, base), "then": pen.when(metric, base), "gap": _change(pen, metric, cell, base)}
    return pen.say(*["overall"] * overall, *keys, **slots)


def verb(pen: Pen, metric: str) -> str:
    return "flow" if pen.catalog.metrics[metric].additive and not pen.catalog.is_stock(metric) else "level"


def moved(
    pen: Pen, metric: str, cell: Cell, base: Cell, largest: bool = False, contrast: bool = False, where: str = ""
) -> list[str]:
    """A change in the metric's own unit."""
    if not (gap := pen.gap(metric, cell, base)):
        return []
    who = pen.names.who(cell)
    rise, fall = ("largest_rise", "largest_fall") if largest else ("rose", "fell")
    return [
        pen.say(
            *["contrast"] * contrast,
            rise if gap > 0 else fall,
            m=pen.names.metric(metric),
            who=who,
            where=pen.phrase("for", who=who) if who else where,
            gap=difference(metric, cell, base),
            a=value(metric, cell),
            b=value(metric, base),
            when=pen.when(metric, cell),
            then=pen.when(metric, base),
        )
    ]


def movers(
    pen: Pen, metric: str, pairs: Sequence[tuple[Cell, Cell]], pool: Sequence[Group], signs: Sequence[int] = (1, -1)
) -> list[str]:
    """The largest rise and fall in `pool`. They are called the largest only if no other pair could rival them."""
    inside = {frozenset(group.keys.items()) for group in pool}
    gaps: list[tuple[Decimal, Cell, Cell]] = []
    # A group that came or went has no change, but a reader would take its whole value for one.
    unpaired: list[Decimal] = []
    for cell, base in pairs:
        now, then = pen.cells.value(metric, cell), pen.cells.value(metric, base)
        if now is not None and then is not None:
            gaps.append((now - then, cell, base))
        elif (alone := then if now is None else now) is not None and pen.catalog.metrics[metric].additive:
            unpaired.append(alone if then is None else -alone)
    found = []
    for sign in signs:
        moves = sorted((move for move in gaps if move[0] * sign > 0), key=lambda move: -abs(move[0]))
        if best := next((move for move in moves if frozenset(move[1].keys.items()) in inside), None):
            rivals = sum(gap * sign >= abs(best[0]) for gap in (*(move[0] for move in moves), *unpaired))
            hidden = pen.cells.summary.withholds(metric, best[1].keys)
            found.append((best, rivals == 1 and len(gaps) > 1 and not hidden))
    found.sort(key=lambda item: -abs(item[0][0]))
    return [
        line
        for place, ((_, cell, base), largest) in enumerate(found)
        for line in moved(pen, metric, cell, base, largest, contrast=place > 0)
    ]


def extreme(pen: Pen, metric: str, lowest: bool = False) -> Cell | None:
    """The one step that stands above, or below, all the others, if it is whole."""
    order = pen.cells.ranked(pen.cells.level([PERIOD]), metric, lowest)
    if len(order) < 3 or order[0][1] == order[1][1] or not pen.cells.whole(metric, order[0][0]):
        return None
    return None if pen.cells.hides(metric, [PERIOD]) else order[0][0]


def turning_point(pen: Pen, metric: str, lowest: bool = False) -> list[str]:
    """The peak or the trough. One that is reached twice is given with both dates."""
    order = pen.cells.ranked(pen.cells.level([PERIOD]), metric, lowest)
    tied = [cell for cell, number in order if number == order[0][1]]
    if pen.cells.hides(metric, [PERIOD]):
        return []  # A withheld step may lie further out.
    if len(order) < 3 or len(tied) > 2 or not all(pen.cells.whole(metric, cell) for cell in tied):
        return []
    when = " " + listed([pen.names.when(metric, cell) for cell in tied], pen.names.language)
    return [pen.say("trough" if lowest else "peak", m=pen.names.metric(metric), when=when, a=value(metric, tied[0]))]


def year_before(pen: Pen, cell: Cell) -> Cell | None:
    """The same step a year earlier, which no season distorts."""
    start = add_months(pen.cells.steps[cell.keys[PERIOD]].start, -12)
    return next((Cell(keys={PERIOD: label}) for label, step in pen.cells.steps.items() if step.start == start), None)


def latest(pen: Pen, metric: str, where: str = "") -> list[str]:
    """The last whole step against the one before, then any unfinished step on its own."""
    steps = pen.cells.whole_steps(metric)
    lines = [state(pen, metric, steps[-1], steps[-2] if len(steps) > 1 else None, where)] if steps else []
    last = Cell(keys={PERIOD: next(reversed(pen.cells.steps), "")})
    if last not in steps and pen.cells.value(metric, last) is not None:
        lines.append(state(pen, metric, last, where=where))
    elif last not in steps and pen.cells.hides(metric, [PERIOD]):
        # First, or an earlier step would pass for the latest.
        lines.insert(0, state(pen, metric, last))
    return lines


def _partial(pen: Pen, metric: str) -> bool:
    return not (pen.cells.summary.current.complete or pen.catalog.is_stock(metric) or pen.cells.steps)


def _change(pen: Pen, metric: str, cell: Cell, base: Cell) -> Recipe:
    """In percent where that has a meaning; in points for a rate, and in its own unit from zero."""
    growth = Recipe(kind="growth", metric=metric, of=cell, against=base)
    if pen.names.unit(metric) != "percent" and pen.book.value(growth) is not None:
        return growth
    return difference(metric, cell, base)
