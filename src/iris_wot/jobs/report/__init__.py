"""The rule-based author: a query and its result become a report whose every number is a cited figure."""

from iris_wot.jobs.report import opening
from iris_wot.jobs.report.outline import outline
from iris_wot.jobs.report.pen import Pen
from iris_wot.jobs.report.sections import sections
from iris_wot.reports.citations import with_figures
from iris_wot.reports.content import ReportContent
from iris_wot.reports.figures import Book
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary


def write_report(query: Query, summary: DataSummary, book: Book | None = None) -> ReportContent:
    """The same query and summary always give the same report. Its figures are entered in `book`, if one is given."""
    pen = Pen(query, book or Book(summary, query.language))
    plan = outline(pen)
    content = ReportContent(
        title=opening.title(pen, plan), executive_summary=opening.summary(pen, plan), sections=sections(pen, plan)
    )
    return with_figures(content, pen.book.figures)
