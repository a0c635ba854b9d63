"""A tie-out's page: the counts, what differs, the paper with each number marked, and the evidence for every one."""

from collections.abc import Iterator
from itertools import groupby

from iris_wot.jobs.tieout.fields import Errand, TieOutSummary, reference
from iris_wot.jobs.tieout.files import paper
from iris_wot.jobs.tieout.numbers import Number, Status
from iris_wot.jobs.tieout.words import omissions, phrases, place_name, remarks, verdict
from iris_wot.reports import exhibits
from iris_wot.reports.content import Presentation, ReportContent
from iris_wot.reports.dates import day_name
from iris_wot.reports.document import blocks as b
from iris_wot.reports.document import house
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.values import EN_SPACE, Inline, Line, Span, Tick, Tone
from iris_wot.reports.material import Material
from iris_wot.reports.words import words
from iris_wot.warehouse.nouns import capital
from iris_wot.wot.agent.desk import RULES

#: A status is never told by colour alone.
SIGNS: dict[Status, str] = {"proved": "✓", "tied": "=", "differs": "≠", "untied": "?"}
_TONES: dict[Status, Tone] = {"proved": "good", "tied": "", "differs": "bad", "untied": "warn"}


def lay_out(
    errand: Errand, summary: TieOutSummary, material: Material, content: ReportContent, shown: Presentation
) -> b.Document:
    language, origin, parts = errand.language, summary.origin, material.parts
    say, text = words(language) | phrases(language), AuthoredText(content, language, material.names)
    marked = _Marked(errand, summary)
    tiles = tuple(
        b.Tile(
            (Tick(say[status], SIGNS[status], status),),
            b.Entry((material.formats.count(count),), tone=_TONES[status] if count else ""),
            (say[f"{status}_means"],),
        )
        for status, count in summary.counts.items()
    )
    cautions = [line for part in parts for line in exhibits.cautions(part.names)]
    differing = [at for at, number in enumerate(summary.numbers) if number.status == "differs"]
    everything = marked.every_number()
    restricted = [words(part.query.language)["restricted"] for part in parts if part.summary.restricted]
    badges: list[tuple[str, Tone]] = [(each, "bad") for each in {*restricted, *[say["restricted"]] * origin.restricted}]
    badges = sorted(badges) + [(say["synthetic"], "warn")] * origin.synthetic
    as_of = say["as_of"].format(day=day_name(origin.as_of, language)) if origin.as_of else ""
    terms = exhibits.merged(exhibits.method(part.query, part.names) for part in parts)
    method = house.method(
        text, content.methodology_note, terms.items(), language, *house.listing(summary.statements, language)
    )
    figures = house.figure_list(content, language, lambda each: house.exact(each, material.formats))
    sources = [b.Paragraph((Span(f"{origin.owner}.", "strong"), f" {as_of}. {origin.note}"))]
    facts: list[house.Pair] = [(say["file"], (f"{errand.file}, SHA-256 ", Span(errand.sha256, "code")))]
    facts += [(say["version"], (Span(summary.version, "code"),))] * bool(summary.version)
    if (model := shown.authors.get("data_summary", RULES)) != RULES:
        facts.append((say["proposed_by"], (say["proposed"].format(model=model),)))
    return b.Document(
        content.title,
        material.formats,
        b.Masthead(origin.owner, tuple(badges), as_of),
        head=(
            text.heading("title", content.title, level=1),
            *house.note(" ".join([errand.reading, *errand.assumptions])),
        ),
        body=(
            b.KeyFigures(say["numbers"], tiles),
            *house.caution([*omissions(summary.paper.unread, language), *cautions]),
            b.Section((text.prose("executive_summary", content.executive_summary),), "summary"),
            *[house.titled(say["differences"], marked.differences(differing), id="differences")] * bool(differing),
            b.Section((*text.section(0), b.Section(tuple(marked.blocks()), "paper")), "section-1", "finding"),
            house.titled(say["numbers"], everything, id="numbers", annex=True),
            *(house.titled(say["figures"], each, id="figures", annex=True) for each in figures),
            *[method] * bool(parts or content.methodology_note),
            *[
                house.titled(
                    say["sources"],
                    *sources,
                    *house.note(say["synthetic_note"] * origin.synthetic),
                    id="sources",
                    annex=True,
                )
            ]
            * bool(as_of),
        ),
        foot=(house.provenance(shown, facts, (), language),),
        sheets=(everything, *figures),
        withholds=any(part.summary.current.withholds() for part in parts),
    )


class _Marked:
    def __init__(self, errand: Errand, summary: TieOutSummary) -> None:
        self._language, self._say = errand.language, words(errand.language) | phrases(errand.language)
        self._paper, self._numbers = summary.paper, summary.numbers
        self._within: dict[int, list[int]] = {}
        for at, number in enumerate(summary.numbers):
            self._within.setdefault(number.passage, []).append(at)

    def blocks(self) -> Iterator[b.Block]:
        for listed, blocks in groupby(self._paper.blocks, lambda block: block.kind == "item"):
            if listed:
                yield b.Items(tuple((b.Paragraph(self._line(each.passage)),) for each in blocks), numbered=False)
            else:
                yield from map(self._block, blocks)

    def differences(self, places: list[int]) -> b.Table:
        say = self._say
        columns = (
            b.Column(say["written"], "heading"),
            *(b.Column(say[name]) for name in ("in_data", "evidence", "place")),
        )
        rows = []
        for at in places:
            number = self._numbers[at]
            own = (b.Entry((self._tick(at, f"at-{reference(at)}"),)), _value(number), self._evidence(number))
            rows.append(b.Row((*own, b.Entry((self._place(number.place),)))))
        return b.Table(columns, tuple(rows))

    def every_number(self) -> b.Table:
        say = self._say
        columns = (
            b.Column(say["reference"], "heading"),
            b.Column(say["place"], only="wide"),
            b.Column(say["written"], only="page"),
            b.Column(say["written"], only="sheet"),
            b.Column(say["status"]),
            b.Column(say["in_data"]),
            b.Column(say["evidence"], only="page"),
            b.Column(say["evidence"], only="sheet"),
            b.Column(say["remarks"], only="sheet"),
        )
        rows = []
        for at, number in enumerate(self._numbers):
            lines = (reference(at), self._place(number.place), self._tick(at, f"at-{reference(at)}"), number.text)
            entries = (
                *(b.Entry((each,)) for each in lines),
                b.Entry((say[number.status],), tone=_TONES[number.status]),
                _value(number),
                self._evidence(number),
                b.Entry((number.reading or "",)),
                b.Entry((remarks(number, self._language),)),
            )
            rows.append(b.Row(entries, id=reference(at)))
        return b.Table(columns, tuple(rows), title=say["numbers"], empty=say["no_numbers"], dense=True)

    def _block(self, block: paper.Block) -> b.Block:
        place = self._place(block.place)
        match block.kind:
            case "slide":
                return b.Heading((place,), label=True)
            case "heading":
                return b.Heading(self._line(block.passage), 3)
            case "aside":
                return b.Paragraph((Span(place, "strong"), EN_SPACE, *self._line(block.passage)), note=True)
            case "table" | "chart":
                rows = (
                    b.Row(tuple(b.Entry(self._line(cell)) for cell in row), strong=down < block.head)
                    for down, row in enumerate(block.rows)
                )
                columns = [b.Column("", "text" if at else "heading") for at in range(len(block.rows[0]))]
                caption = self._say["chart_values"].format(place=place) if block.kind == "chart" else place
                return b.Table(tuple(columns), tuple(rows), caption=caption, dense=True)
        return b.Paragraph(self._line(block.passage))

    def _line(self, passage: int | str | None) -> Line:
        if not isinstance(passage, int):
            return (passage or "",)
        text, done, pieces = self._paper.passages[passage].text, 0, list[Inline]()
        for at in self._within.get(passage, ()):
            pieces += [text[done : self._numbers[at].start], self._tick(at, reference(at), f"at-{reference(at)}")]
            done = self._numbers[at].end
        return (*pieces, text[done:])

    def _tick(self, at: int, target: str, id: str = "") -> Tick:
        number = self._numbers[at]
        label = f"{self._say[number.status]}. {verdict(number, self._language)}"
        return Tick(number.text, SIGNS[number.status], number.status, at, label, target, id)

    def _evidence(self, number: Number) -> b.Entry:
        said = remarks(number, self._language)
        return b.Entry((f"{number.reading} ", Span(said, "aside")) if number.reading else (said,))

    def _place(self, place: str) -> str:
        return capital(place_name(place, self._language))


def _value(number: Number) -> b.Entry:
    return b.Entry((number.shown or number.value or "",))
