"""A report on amounts in several currencies. It states each currency's own figures, and compares none with another."""

from iris_wot.jobs.report import opening
from iris_wot.jobs.report.claims import about, in_paragraphs, point, section
from iris_wot.jobs.report.outline import Outline
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.draft import DraftSection, Point
from iris_wot.reports.highlights import latest
from iris_wot.reports.recipes import Cell

MAX_CURRENCIES = 6


def told(answer: Answer, plan: Outline) -> tuple[tuple[Point, ...], tuple[DraftSection, ...]] | None:
    """The summary and the sections. None for any other report."""
    axes = {name: axis for name in answer.summary.metrics if (axis := shapes.currencies(answer.summary, name))}
    if axes.keys().isdisjoint(plan.asked):
        return None
    axis = next(iter(axes.values()))
    figures = [line for metric in plan.asked for line in _in_each(answer, metric, axis)]
    risks = [opening.risk(answer, plan, metric) for metric in plan.risks]
    table = section(answer, None, figures, plan.asked, answer.summary.dimensions)
    return in_paragraphs(figures, *risks), (table.model_copy(update={"chart_type": "table"}),)


def _in_each(answer: Answer, metric: str, axis: str) -> list[Point]:
    """Each currency's total where the answer is whole and of one date, and else its first row."""
    whole = not (answer.cells.cut or answer.cells.steps or answer.names.moving)
    cells: dict[str, Cell] = {}
    for group in (*(answer.cells.level([axis]) if whole else ()), *latest(answer), *answer.summary.current.groups):
        if group.values.get(metric) is not None:
            cells.setdefault(group.keys[axis], answer.cells.cell(group))
    return [line for cell in [*cells.values()][:MAX_CURRENCIES] for line in point(about(answer, "value", metric, cell))]
