"""Claims on a breakdown that grades risk. That most of a book is sound is no news, so they start from the worst."""

from iris_wot.jobs.report import changes, standings
from iris_wot.jobs.report.claims import about, amount, point
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import before
from iris_wot.reports.draft import Point
from iris_wot.reports.grades import worst_first
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.terms import Share

MAX_GRADES = 3


def graded(answer: Answer, metric: str, axes: tuple[str, ...]) -> str | None:
    """The first of these dimensions that grades risk, if the metric only measures size and no rank was asked for."""
    own, term = answer.catalog.metrics[metric], shapes.term_of(answer.catalog, metric)
    sizes = (own.additive or own.kind == "distinct" or isinstance(term, Share)) and not own.worse
    if not sizes or answer.query.rank or answer.cells.cut:
        return None
    return next((name for name in axes if worst_first(answer, name)), None)


def weights(answer: Answer, metric: str, dimension: str, count: int = MAX_GRADES) -> list[Point]:
    """The worst grades, each with its share of the whole."""
    lines = []
    for cell, _ in _cells(answer, metric, dimension)[:count]:
        share = about(answer, "share", metric, cell)
        lines += point(
            about(answer, "value", metric, cell), *[share] * ((amount(answer, share) or 0) >= standings.MIN_SHARE)
        )
    return lines


def moves(answer: Answer, metric: str, dimension: str, count: int = MAX_GRADES) -> list[Point]:
    """The worst grades, each with its change."""
    return [line for pair in _cells(answer, metric, dimension)[:count] for line in changes.level(answer, metric, *pair)]


def where_worst(answer: Answer, metric: str, dimension: str, axes: tuple[str, ...]) -> list[Point]:
    """With a second breakdown: which of its groups has the most in each of the worst grades."""
    grades, others = worst_first(answer, dimension)[:2], [name for name in axes if name != dimension]
    if len(others) == 1 and PERIOD not in answer.summary.dimensions:
        return [line for key in grades for line in standings.within(answer, metric, {dimension: key}, others[0])]
    steps = answer.cells.whole_steps(metric)[-1:]
    groups = [g for g in answer.summary.current.groups if all(s.keys.items() <= g.keys.items() for s in steps)]
    found = (answer.cells.ranked([g for g in groups if g.keys[dimension] == key], metric)[:1] for key in grades)
    return [line for own in found for cell, _ in own for line in changes.level(answer, metric, cell)]


def _cells(answer: Answer, metric: str, dimension: str) -> list[tuple[Cell, Cell | None]]:
    """Each now and before. In a trend, at its last two steps."""
    steps, found = [{PERIOD: label} for label in answer.cells.steps], list[tuple[Cell, Cell | None]]()
    steps = [step for step in steps if answer.cells.whole(metric, Cell(keys=step))]
    for key in worst_first(answer, dimension):
        cell = Cell(keys={dimension: key} | (steps[-1] if steps else {}))
        base = Cell(keys={dimension: key} | steps[-2]) if steps[1:] else None if steps else before(cell)
        if answer.cells.value(metric, cell) is not None and answer.cells.tells(metric, cell):
            found.append((cell, base))
    return found
