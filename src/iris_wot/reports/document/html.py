"""The report as one HTML file: no script, no outside request, and no status.

Everything but the provenance footer follows from the question and the data, so it is the same on every run.
"""

import json
import re
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template
from markupsafe import Markup, escape

from iris_wot.reports import exhibits
from iris_wot.reports.citations import finder
from iris_wot.reports.content import ReportContent
from iris_wot.reports.dates import day_name
from iris_wot.reports.document.charts.draw import draw
from iris_wot.reports.figures import Book
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Figure
from iris_wot.reports.words import FOLDER, words
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Statement
from iris_wot.wot.agent.desk import RULES

#: A longer data table goes last, so that the method is not buried behind it on paper.
LONG_TABLE = 40


@dataclass(frozen=True)
class Provenance:
    run: str = ""
    lap: int = 1
    authors: Mapping[str, str] = field(default_factory=dict)
    """Who wrote each field: a model's id, or `rules`."""
    stand_ins: Mapping[str, str] = field(default_factory=dict)
    """For each agent whose rules stood in for its model, why."""
    notes: tuple[str, ...] = ()
    revision: Mapping[str, str | None] | None = None
    """What a reviewer asked of one place: `by`, `place`, `text` and `note`."""


def render(
    question: str,
    query: Query,
    result: DataResult,
    summary: DataSummary,
    content: ReportContent,
    provenance: Provenance | None = None,
) -> str:
    """Raises `Invalid` if a section asks for a chart that does not fit its data."""
    book = Book(summary, query.language)
    names = book.names
    keys = [key for group in summary.current.groups for key in group.keys.values()]
    keys += [value for item in query.filters for value in item.values]
    table = exhibits.data_table(result, names)
    return page(
        "report.html",
        question,
        query,
        names,
        content,
        provenance or Provenance(),
        keys,
        summary.statements,
        key_figures=exhibits.key_figures(book),
        cautions=exhibits.cautions(names),
        charts=[draw(section, query, names) for section in content.sections],
        table=table,
        long_table=len(table.rows) > LONG_TABLE,
        method=exhibits.method(query, names),
    )


def page(
    template: str,
    question: str,
    query: Query,
    names: Names,
    content: ReportContent,
    origin: Provenance,
    keys: Iterable[str],
    statements: Iterable[Statement],
    **exhibits: Any,
) -> str:
    """`report.html`, or a template that extends it. `keys` are the names of groups that the text may hold."""
    catalog, say, citations = names.catalog, words(query.language), finder(keys)
    figures = {figure.id: figure for figure in content.figures}
    return _template(template).render(
        {"tile_parts": (), "long_table": False, "say": say} | exhibits,
        question=question,
        query=query,
        summary=names.cells.summary,
        content=content,
        catalog_title=catalog.title.to(query.language),
        as_of=day_name(catalog.as_of, query.language),
        cited=lambda text: linked(text, citations, figures),
        paragraphs=lambda text: [part.strip() for part in re.split(r"\n\s*\n", text) if part.strip()],
        count=names.formats.count,
        exact=lambda figure: names.formats.exact(figure.value, figure.unit),
        statements=[(item.sql, json.dumps(item.parameters, ensure_ascii=False, sort_keys=True)) for item in statements],
        origin=origin,
        writers=[
            (say[name], say["rules"] if author == RULES else say["model"].format(model=author))
            for name in ("parsed_query", "data_result", "report_content", "report_html")
            if (author := origin.authors.get(name))
        ],
        notes=notes_of(origin, query.notes_applied, say),
    )


def notes_of(origin: Provenance, applied: Collection[str], say: Mapping[str, str]) -> list[tuple[str, str]]:
    """Each thing that a reviewer asked, with what became of it."""
    unread = say["note_unapplied" if origin.authors.get("report_content", RULES) == RULES else "note_given"]
    notes = [(note, say["note_applied"] if note in applied else unread) for note in origin.notes]
    if (asked := origin.revision) and asked["text"] is not None:
        notes.append((str(asked["place"]), say["reworded"].format(by=asked["by"])))
    elif asked and asked["note"]:
        notes.append((f"{asked['place']}: {asked['note']}", unread))
    return notes


def linked(text: str, citations: re.Pattern[str], figures: Mapping[str, Figure]) -> Markup:
    """The text, escaped, with each citation of a known figure as a link. Its characters do not change."""
    pieces, done = [], 0
    for match in citations.finditer(text):
        if figure := figures.get(match[1] or ""):
            # A citation never starts a line without the word before it.
            word = max(done, text.rfind(" ", done, max(done, match.start() - 1)) + 1)
            link = Markup('<span class="cited">{0}<a data-figure="{1}" href="#{1}" title="{2}">[{1}]</a></span>')
            pieces += [escape(text[done:word]), link.format(text[word : match.start()], figure.id, figure.label)]
            done = match.end()
    return Markup("").join([*pieces, escape(text[done:])])


@cache
def _template(name: str = "report.html") -> Template:
    loader = FileSystemLoader(FOLDER, encoding="utf-8")
    return Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    ).get_template(name)
