"""The standing parts that every job's document has: its head, its list of figures, its method and its provenance."""

import json
from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import replace
from typing import Any, Protocol

from iris_wot.reports.content import Presentation, ReportContent
from iris_wot.reports.dates import day_name
from iris_wot.reports.document.blocks import (
    Block,
    Caution,
    Column,
    Document,
    Entry,
    Heading,
    Listing,
    Masthead,
    Paragraph,
    Row,
    Section,
    Table,
    Terms,
)
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.values import EN_SPACE, Line, Span, Style, Tone, Value
from iris_wot.reports.formats import Formats
from iris_wot.reports.places import place_name
from iris_wot.reports.recipes import Figure
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.result import DataSummary, Statement
from iris_wot.warehouse.scope import scope_name
from iris_wot.wot.agent.desk import RULES

Pair = tuple[str, Line]

_WRITTEN = ("parsed_query", "data_result", "report_content", "report_html")


class Reading(Protocol):
    """How a question was read."""

    @property
    def language(self) -> Language: ...
    @property
    def reading(self) -> str: ...
    @property
    def assumptions(self) -> tuple[str, ...]: ...
    @property
    def notes_applied(self) -> tuple[str, ...]: ...


def titled(name: str, *blocks: Block, id: str, annex: bool = False) -> Section:
    return Section((Heading((name,), label=True), *blocks), id, "annex" if annex else "plain")


def note(text: str) -> list[Paragraph]:
    return [Paragraph((text,), note=True)] if text else []


def caution(lines: Iterable[str]) -> list[Caution]:
    return [Caution(kept)] if (kept := tuple(dict.fromkeys(lines))) else []


def asked(question: str, reading: str, assumptions: Sequence[str], language: Language) -> Terms:
    say = words(language)
    told = ((say["reading"], reading), (say["assumptions"], " ".join(assumptions)))
    pairs: list[Pair] = [(say["question"], (Span(question, "emphasis"),))]
    return Terms((*pairs, *((term, (text,)) for term, text in told if text)), brief=True)


def figure_list(content: ReportContent, language: Language, value: Callable[[Any], Value]) -> list[Table]:
    """`value` writes a figure. There is no table where nothing is cited."""
    say = words(language)
    columns = (
        Column(say["reference"], "heading"),
        Column(say["figure"], only="page"),
        Column(say["figure"], only="sheet"),
        Column(say["value"], "number", mixed=True),
        Column(say["formula"], only="sheet"),
    )
    rows = []
    for each in content.figures:
        lines: list[Line] = [(each.id,), (each.label, EN_SPACE, Span(each.formula, "aside")), (each.label,)]
        rows.append(Row(tuple(map(Entry, [*lines, (value(each),), (each.formula,)])), id=each.id))
    return [Table(columns, tuple(rows), title=say["figures"], dense=True)] if rows else []


def exact(figure: Figure, formats: Formats) -> Value:
    return Style("exact", figure.unit).value(figure.value, figure.id, formats)


def listing(statements: Iterable[Statement], language: Language) -> list[Listing]:
    texts = tuple(dict.fromkeys(map(_listed, statements)))
    return [Listing(texts, words(language)["sql"])] if texts else []


def method(text: AuthoredText, own: str, terms: Iterable[tuple[str, str]], language: Language, *more: Block) -> Section:
    """`own` is the author's note on it."""
    blocks: list[Block] = [text.prose("methodology_note", own)] if own.strip() else []
    blocks.append(Terms(tuple((term, (told,)) for term, told in terms)))
    return titled(words(language)["method"], *blocks, *more, id="method", annex=True)


def writer(author: str, language: Language) -> Line:
    say = words(language)
    return (say["rules"] if author == RULES else say["model"].format(model=author),)


def unheeded(shown: Presentation, applied: Collection[str]) -> list[str]:
    """The reviewers' notes that changed nothing: the rules could not read them, and no model wrote the text."""
    if shown.authors.get("report_content", RULES) != RULES:
        return []
    own = shown.revision["note"] if shown.revision and shown.revision["text"] is None else None
    return [*(text for text in shown.notes if text not in applied), *filter(None, [own])]


def provenance(shown: Presentation, facts: Iterable[Pair], applied: Collection[str], language: Language) -> Section:
    """The run, then `facts`, then where the rules stood in for a model and what came of each reviewer's note."""
    say = words(language)
    run: list[Pair] = [(say["run"], (Span(shown.run, "code"), f", {say['lap'].format(lap=shown.lap)}"))]
    pairs = [*run * bool(shown.run), *facts]
    pairs += [(say["stand_in"].format(agent=agent), (why,)) for agent, why in sorted(shown.stand_ins.items())]
    # A note that came to nothing is no part of the report. Its writer is told, and the run's history keeps it.
    ignored = unheeded(shown, applied)
    notes = [
        (text, say["note_applied" if text in applied else "note_given"]) for text in shown.notes if text not in ignored
    ]
    if revision := shown.revision:
        place = place_name(str(revision["place"]), language)
        if revision["text"] is not None:
            notes.append((place, say["reworded"].format(by=revision["by"])))
        elif revision["note"] and revision["note"] not in ignored:
            notes.append((f"{place}: {revision['note']}", say["note_given"]))
    pairs += [(say["note"], (Span(text, "quote"), f" {fate}")) for text, fate in notes]
    return Section((Heading((say["provenance"],), label=True), Terms(tuple(pairs))), "provenance", "footer")


def on_warehouse(
    read: Reading,
    summaries: Sequence[DataSummary],
    content: ReportContent,
    text: AuthoredText,
    shown: Presentation,
    *,
    body: Iterable[Block],
    terms: Iterable[tuple[str, str]],
    sheets: Iterable[Table],
    head: Sequence[Block] = (),
    last: Iterable[Block] = (),
) -> Document:
    """A document on the warehouse's data: `body`, then its figures, its method with `terms`, its sources and `last`."""
    language, catalog = read.language, summaries[0].catalog
    say, formats = words(language), Formats(language, catalog.currency)
    owner, as_of = catalog.title.to(language), say["as_of"].format(day=day_name(catalog.as_of, language))
    badges: list[tuple[str, Tone]] = [(say["synthetic"], "warn")] if catalog.synthetic else []
    if any(summary.restricted for summary in summaries):
        badges.insert(0, (say["restricted"], "bad"))
    listed = figure_list(content, language, lambda each: exact(each, formats))
    figures = [titled(say["figures"], *note(say["figures_note"]), each, id="figures", annex=True) for each in listed]
    sql = listing((each for summary in summaries for each in summary.statements), language)
    sources = [Paragraph((Span(f"{owner}.", "strong"), f" {as_of}. {catalog.source}"))]
    sources += [Paragraph((each.to(language),)) for each in catalog.reconciled]
    sources += [Paragraph((say["synthetic_note"],))] * catalog.synthetic
    facts: list[Pair] = [(say["version"], (Span(summaries[0].version, "code"),))]
    facts += [(say[name], writer(shown.authors[name], language)) for name in _WRITTEN if shown.authors.get(name)]
    # Whoever wrote the title, a part of the bank must never pass for the whole.
    within = f" ({scope_name(summaries[0].scope, catalog, language)})" * bool(summaries[0].scope)
    return Document(
        content.title + within,
        formats,
        Masthead(owner, tuple(badges), as_of),
        head=(
            replace(text.heading("title", content.title, level=1), suffix=(within,) * bool(within)),
            *(head or [asked(shown.question, read.reading, read.assumptions, language)]),
        ),
        body=(
            *body,
            *figures,
            method(text, content.methodology_note, terms, language, *sql),
            titled(say["sources"], *sources, id="sources", annex=True),
            *last,
        ),
        foot=(provenance(shown, facts, read.notes_applied, language),),
        sheets=(*sheets, *listed),
        withholds=any(summary.current.withholds() and not summary.shortlisted for summary in summaries),
    )


def _listed(statement: Statement) -> str:
    return f"{statement.sql}\n-- {json.dumps(statement.parameters, ensure_ascii=False, sort_keys=True)}"
