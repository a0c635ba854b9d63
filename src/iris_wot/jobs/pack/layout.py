"""A pack's document: key messages, the risk-appetite table, a section for each item, and their data."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.jobs.pack.agenda import Agenda, leading
from iris_wot.jobs.pack.appetite import Standing
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.reports import exhibits
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.wording.headings import selection
from iris_wot.reports.content import Presentation, ReportContent
from iris_wot.reports.document import house
from iris_wot.reports.document.blocks import Column, Contents, Document, Entry, Heading, KeyFigures, Row, Section, Table
from iris_wot.reports.document.charts.draw import as_chosen
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.tables import data_table
from iris_wot.reports.document.values import EN_SPACE, Inline, Span, Status, Style, Tone
from iris_wot.reports.material import Material
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.nouns import capital

_TONES: dict[str, Tone] = {"within": "good", "watch": "warn", "breach": "severe", "unknown": "muted"}


def lay_out(
    agenda: Agenda, material: Material, standings: Sequence[Standing], content: ReportContent, shown: Presentation
) -> Document:
    say, parts, items = words(agenda.language) | phrases(agenda.language), material.parts, agenda.sections
    text = AuthoredText(content, agenda.language, material.names)
    findings, tables, data = [], [], []
    for index, (item, section) in enumerate(zip(items, content.sections, strict=False)):
        query, names, number = parts[item.part].query, parts[item.part].names, index + 1
        heading, prose = text.section(index, (Span(str(number), "aside"), EN_SPACE, item.heading))
        chart = as_chosen(index, section, shown, parts[item.part])
        if where := selection(parts[item.part]):
            chart = replace(chart, caption=f"{chart.caption},{where}")
        narrowed, suppressed = (
            house.note(query.reading if query.filters else ""),
            house.note(exhibits.suppression(names)),
        )
        findings.append(Section((heading, *narrowed, prose, chart, *suppressed), f"section-{number}", "finding"))
        tables.append(replace(data_table(parts[item.part]), title=item.heading))
        title = Heading((f"{number}. {item.heading}",), 3)
        data.append(Section((title, *house.note(query.reading), tables[-1]), role="part", spot={"part": index}))
    withheld = [say["withheld"]] * any(part.summary.withholds() for part in parts)
    terms = exhibits.merged(exhibits.method(part.query, part.names) for part in parts)
    if withheld:
        terms[say["suppression"]] = withheld[0]
    limited = (line for part in parts for line in exhibits.cautions(part.names, withheld=False))
    tiles = (
        exhibits.key_figure(parts[part].names, parts[part].summary.metrics[at], part) for part, at in leading(agenda)
    )
    appetite = [_appetite(agenda, parts, standings)] if agenda.limits else []
    contents = Contents(say["contents"], tuple((each.id, i.heading) for each, i in zip(findings, items, strict=False)))
    messages = text.prose("executive_summary", content.executive_summary, "bullets")
    return house.on_warehouse(
        agenda,
        [part.summary for part in parts],
        content,
        text,
        shown,
        head=house.note(" ".join([agenda.reading, *agenda.assumptions])),
        body=(
            KeyFigures(say["key_figures"], tuple(tiles)),
            *house.caution([*limited, *withheld]),
            house.titled(say["summary"], messages, id="summary"),
            *(house.titled(say["appetite"], table, id="appetite") for table in appetite),
            *[contents] * (len(items) > 2),
            *findings,
            house.titled(say["data"], *data, id="data", annex=True),
        ),
        terms=terms.items(),
        sheets=(*appetite, *tables),
    )


def _appetite(agenda: Agenda, parts: Sequence[Answer], standings: Sequence[Standing]) -> Table:
    say = phrases(agenda.language)
    columns = (
        Column(say["measure"], "heading"),
        Column(say["group"], only="sheet"),
        Column(say["current"], "number", strong=True, mixed=True),
        Column(say["prior"], "number", mixed=True),
        Column(say["side"], only="sheet"),
        *(Column(say[name], "number", mixed=True) for name in ("limit", "headroom")),
        Column(say["status"]),
    )
    rows = tuple(_limit(at, own, parts[own.limit.part].names) for at, own in enumerate(standings))
    unknown = (" ", say["unknown_note"]) * any(own.status == "unknown" for own in standings)
    return Table(columns, rows, title=say["appetite"], notes=(say["appetite_note"], *unknown))


def _limit(at: int, own: Standing, names: Names) -> Row:
    say, limit, formats = phrases(names.language), own.limit, names.formats

    def source(aspect: str) -> Recipe:
        cell = Cell(keys={"limit": str(at)})
        return Recipe(kind="value", metric=own.recipe.metric, of=cell, part=limit.part, aspect=aspect)

    def entry(aspect: str, number: Decimal | None, style: Style, *lead: Inline, tone: Tone = "") -> Entry:
        value = style.value(number, source(aspect), formats)
        return Entry((*lead, replace(value, text="–") if number is None else value), tone=tone, spot={"is": aspect})

    # With the digits that it takes to see on which side of the limit the value lies.
    more = [0, 0] if own.current is None else formats.digits_apart([(own.current, own.unit), (limit.value, own.unit)])
    who = "" if own.worst is None else names.key(names.cells.summary.dimensions[0], own.worst)
    notes = [say["worst"].format(end=say[limit.side], who=who)] * bool(who) + [say["of_shown"]] * own.unseen
    if limit.watch is not None:
        notes.append(say[f"watch_{limit.side}"].format(level=formats.short(limit.watch, own.unit)))
    gap = Style("short", "gap" if own.unit == "percent" else own.unit)
    entries = (
        Entry((limit.name,), capital(" · ".join(notes))),
        Entry((who,)),
        entry("current", own.current, Style("short", own.unit, more[0])),
        entry("prior", own.prior, Style("short", own.unit)),
        Entry((limit.side,)),
        entry("limit", limit.value, Style("short", own.unit, more[1]), "≤ " if limit.side == "max" else "≥ "),
        entry("headroom", own.headroom, gap, tone="bad" if own.status == "breach" else ""),
        Entry((Status(say[own.status], _TONES[own.status], source(own.status)),)),
    )
    return Row(entries, spot={"limit": at})
