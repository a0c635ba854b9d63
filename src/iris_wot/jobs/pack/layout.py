"""A pack's document: key messages, the risk-appetite table, a section for each item, and their data."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import count

from iris_wot.jobs.pack.agenda import Agenda, Item, Withheld
from iris_wot.jobs.pack.appetite import Standing
from iris_wot.jobs.pack.items import leading
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.jobs.pack.scorecard import scorecard
from iris_wot.jobs.pack.since_layout import what_changed
from iris_wot.jobs.parts import Since
from iris_wot.reports import exhibits
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.wording.headings import of_chart, selection
from iris_wot.reports.content import Presentation, ReportContent
from iris_wot.reports.document import house
from iris_wot.reports.document.blocks import Column, Contents, Document, Entry, Heading, KeyFigures, Row, Section, Table
from iris_wot.reports.document.charts.draw import exhibit
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.tables import as_sheet, cross_tabs, data_table
from iris_wot.reports.document.values import EN_SPACE, Inline, Line, Span, Status, Style, Tone
from iris_wot.reports.material import Material
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.nouns import capital

_TONES: dict[str, Tone] = {"within": "good", "watch": "warn", "breach": "severe", "unknown": "muted"}


#: A longer table that a section already shows as a cross-tab is left to the spreadsheet.
MAX_ANNEXED = 60


def lay_out(
    agenda: Agenda,
    material: Material,
    items: Sequence[Item],
    standings: Sequence[Standing],
    content: ReportContent,
    shown: Presentation,
    since: Since | None = None,
) -> Document:
    say, parts = words(agenda.language) | phrases(agenda.language), material.parts
    text = AuthoredText(content, agenda.language, material.names)
    closed = {each.number: each for each in agenda.withheld_sections}
    numbers = (number for number in count(1) if number not in closed)
    findings, headings = {number: _closed(each, say) for number, each in closed.items()}, dict[int, str]()
    sheets, data, annexed = list[Table](), list[Section](), set[int]()
    for index, (number, item, section) in enumerate(zip(numbers, items, content.sections, strict=False)):
        answer = parts[item.part]
        drawn = of_chart(answer, section.chart_columns, section.chart_dimensions or answer.query.dimensions, False)
        headings[number] = name = item.heading or drawn
        kicker: Line = (Span(str(number), "aside"), EN_SPACE, "" if name == section.title else name)
        heading, prose = text.section(index, kicker)
        chart, *beside = exhibit(index, section, shown, answer)
        if where := selection(answer):
            chart = replace(chart, caption=f"{chart.caption},{where}")
        narrowed = house.note(answer.query.reading if where and not agenda.overview else "")
        lacking = house.note(exhibits.suppression(answer.names))
        suppressed = lacking if answer.summary.withholds(item.metric or None) else []
        blocks = (heading, *narrowed, prose, chart, *beside, *suppressed)
        findings[number] = Section(blocks, f"section-{number}", "finding", spot={"part": index})
        if item.heading or item.part not in annexed:
            annexed.add(item.part)
            name = capital(answer.names.by(answer.query.dimensions).strip()) if item.metric else name
            table, crossed = replace(data_table(answer), title=name), cross_tabs(answer, full=True)
            sheets += [table, *(replace(as_sheet(each), title=f"{number}. {each.title}") for each in crossed)]
            rows = answer.names.formats.count(len(table.rows))
            listed = house.note(say["in_sheets"].format(count=rows)) if beside and table.rows[MAX_ANNEXED:] else [table]
            title, listed = Heading((f"{number}. {name}",), 3), [*listed, *(lacking if item.metric else [])]
            data.append(Section((title, *house.note(answer.query.reading), *listed), role="part", spot={"part": index}))
    headings |= {number: each.name for number, each in closed.items()}
    withheld = [say["withheld"]] * any(p.summary.withholds() and not p.summary.shortlisted for p in parts)
    terms = exhibits.merged(exhibits.method(part.query, part.names) for part in parts)
    if withheld:
        terms[say["suppression"]] = say["withheld"]
    limited = [line for part in parts for line in exhibits.cautions(part.names, withheld=False)]
    limited += [say["shortlisted"]] * any(part.summary.shortlisted for part in parts)
    limited += [say["closed_limit"].format(name=each.name, reason=each.reason) for each in agenda.withheld_limits]
    tiles = tuple(exhibits.key_figure(parts[part].names, metric, part) for part, metric in leading(agenda, parts))
    standing = [("appetite", _appetite(agenda, parts, standings))] if agenda.limits or agenda.withheld_limits else []
    standing += [("headlines", scorecard(agenda.overview, parts))] if agenda.overview else []
    contents = Contents(say["contents"], tuple((f"section-{number}", headings[number]) for number in sorted(headings)))
    messages = text.prose("executive_summary", content.executive_summary, "bullets")
    is_asked = not all(item.heading for item in items)
    opening, annex, changed = what_changed(since, standings, material) if since else ((), (), ())
    return house.on_warehouse(
        agenda,
        [part.summary for part in parts],
        content,
        text,
        shown,
        head=() if is_asked else house.note(" ".join([agenda.reading, *agenda.assumptions])),
        body=(
            *opening,
            *[KeyFigures(say["key_figures"], tiles)] * bool(tiles),
            *house.caution([*limited, *withheld]),
            house.titled(say["summary"], messages, id="summary"),
            *(house.titled(say[name], table, id=name) for name, table in standing),
            *[contents] * (len(findings) > 2 and not is_asked),
            *(findings[number] for number in sorted(findings)),
            house.titled(say["data"], *data, id="data", annex=True),
            *annex,
        ),
        terms=terms.items(),
        sheets=(*(table for _, table in standing), *sheets, *changed),
    )


def _closed(section: Withheld, say: Mapping[str, str]) -> Section:
    heading = Heading((section.name,), kicker=(Span(str(section.number), "aside"),))
    note = house.note(say["closed_section"].format(reason=section.reason))
    return Section((heading, *note), f"section-{section.number}", "finding")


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
    closed = (Entry((Span(say["closed"], "aside"),)),)
    rows += tuple(Row((Entry((each.name,)), *[Entry(("–",))] * 6, *closed)) for each in agenda.withheld_limits)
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
    gap = Style("short", "gap" if own.unit in ("percent", "points") else own.unit)
    entries = (
        Entry((limit.name,), capital(" · ".join(notes))),
        Entry((who,)),
        entry("current", own.current, Style("short", own.unit, more[0])),
        entry("prior", own.prior, Style("short", own.unit)),
        Entry((say[f"side_{limit.side}"],), key=limit.side),
        entry("limit", limit.value, Style("short", own.unit, more[1]), "≤ " if limit.side == "max" else "≥ "),
        entry("headroom", own.headroom, gap, tone="bad" if own.status == "breach" else ""),
        Entry((Status(say[own.status], _TONES[own.status], source(own.status)),)),
    )
    return Row(entries, spot={"limit": at})
