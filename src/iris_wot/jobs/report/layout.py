"""A report's document."""

from iris_wot.reports import exhibits
from iris_wot.reports.answer import Answer
from iris_wot.reports.content import Presentation, ReportContent
from iris_wot.reports.document import house, tables
from iris_wot.reports.document.blocks import Document, Heading, KeyFigures, Section
from iris_wot.reports.document.charts.draw import exhibit
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.values import Span
from iris_wot.reports.words import words

#: A longer data table goes last, so that the method is not buried behind it on paper.
LONG_TABLE = 40


def lay_out(answer: Answer, content: ReportContent, shown: Presentation) -> Document:
    """Raises `Invalid` if a section asks for a chart that does not fit its data."""
    query, summary, names = answer.query, answer.summary, answer.names
    say = words(query.language)
    text = AuthoredText(content, query.language, exhibits.group_names(query, names))
    tiles = exhibits.key_figures(answer)
    findings = [
        Section((*text.section(index), *exhibit(index, section, shown, answer)), role="finding")
        for index, section in enumerate(content.sections)
    ]
    table = tables.data_table(answer)
    count = (
        (" ", Span(say["rows"].format(count=names.formats.count(len(table.rows))), "aside")) if table.rows[1:] else ()
    )
    data, long = (
        [Section((Heading((say["data"], *count), label=True), table), "data", "annex")],
        table.rows[LONG_TABLE:],
    )
    return house.on_warehouse(
        query,
        [summary],
        content,
        text,
        shown,
        body=(
            *[KeyFigures(say["key_figures"], tiles)] * bool(tiles),
            *house.caution(exhibits.cautions(names)),
            house.titled(
                say["summary"], text.prose("executive_summary", content.executive_summary, "lead"), id="summary"
            ),
            *findings,
            *(() if long else data),
        ),
        terms=exhibits.method(query, names),
        sheets=[table, *map(tables.as_sheet, tables.cross_tabs(answer, full=True))],
        last=data if long else (),
    )
