"""An explanation's document: bridges, and the tables that they are drawn from."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.jobs.explanation.contributions import ZERO, Line, followed, shown_lines, splits
from iris_wot.jobs.explanation.inquiry import Inquiry, exhibits_of
from iris_wot.jobs.explanation.phrases import phrases
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports import exhibits
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Presentation, ReportContent
from iris_wot.reports.document import house
from iris_wot.reports.document.blocks import (
    Block,
    Chart,
    Column,
    Document,
    Entry,
    KeyFigures,
    Mark,
    Plot,
    Row,
    Section,
    Spot,
    Table,
    Tile,
)
from iris_wot.reports.document.charts.bridge import is_cut
from iris_wot.reports.document.prose import AuthoredText
from iris_wot.reports.document.values import Name, Style, Sum, Value
from iris_wot.reports.formats import EXACT
from iris_wot.reports.material import Material
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.nouns import capital

#: A step of a bridge: its name, its value, and whether it stands on zero.
Step = tuple[str, Value, bool]

_ENDS, _WEIGHTS, _EFFECTS = ("before", "now"), ("weight_before", "weight_now"), ("rate", "mix")


def lay_out(
    inquiry: Inquiry, data: MultipartSummary, material: Material, content: ReportContent, shown: Presentation
) -> Document:
    say, own, made = (
        words(inquiry.language),
        phrases(inquiry.language),
        _Exhibits(inquiry, data, material.parts[0].names),
    )
    text = AuthoredText(content, inquiry.language, material.names)
    withheld = [own["withheld_note"]] * any(part.withheld for part in data.parts)
    terms = [
        (heading, withheld[0] if withheld and heading == say["suppression"] else told)
        for heading, told in exhibits.method(data.parts[0].query, made.names)
    ]
    terms.insert(2, (own["method"], own["method_ratio" if made.ratio else "method_sum"]))
    if path := max(map(made.path, range(len(data.parts))), key=len):
        terms.insert(3, (own["drilled"], own["drilled_into"].format(path=path)))
    makers = {"bridge": made.bridge, "effects": made.effects, "views": made.views}
    findings = [
        Section((*text.section(index), *makers[kind](part, index)), role="finding")
        for index, (kind, part) in enumerate(exhibits_of(data)[: len(content.sections)])
    ]
    summary = text.prose("executive_summary", content.executive_summary, "lead")
    return house.on_warehouse(
        inquiry,
        [part.summary for part in data.parts],
        content,
        text,
        shown,
        body=(
            KeyFigures(say["key_figures"], (exhibits.key_figure(made.names, inquiry.metric), *made.trail())),
            *house.caution([own["no_cause"], *withheld, *exhibits.cautions(made.names, withheld=False)]),
            house.titled(say["summary"], summary, id="summary"),
            *findings,
        ),
        terms=terms,
        sheets=map(made.sheet, range(len(data.parts))),
    )


class _Exhibits:
    def __init__(self, inquiry: Inquiry, data: MultipartSummary, names: Names) -> None:
        self.data, self.metric, self.say = data, inquiry.metric, phrases(inquiry.language)
        self.names, self.splits = names, splits(data.parts)
        self.ratio = self.names.catalog.metrics[self.metric].kind == "ratio"
        self.dates = [capital(self.names.date(self.metric, cell)) for cell in (before(TOTAL), TOTAL)]

    def trail(self) -> Iterable[Tile]:
        """The group that each level comes to."""
        for part in range(self.data.levels):
            if line := followed(self.data, self.splits, part):
                what = self.say["tile" if self.path(part) else "contribution"].format(who=self.path(part))
                (number,) = self._entries(part, line, ["contribution"])
                spot = _spot("group", part, line)
                yield Tile((self._name(part, line),), number, (capital(what),), style="outline", spot=spot)

    def bridge(self, part: int, index: int) -> list[Block]:
        split, path, dimension = self.splits[part], self.path(part), self.names.dimension(self._dimension(part))
        lines, aspects = shown_lines(split), (*_ENDS, *(*_WEIGHTS, *_EFFECTS) * self.ratio, "contribution")
        # Withheld groups are one row, in which their mix would count as rate.
        lumped = _EFFECTS if self.data.parts[part].withheld else ()
        rows = [self._row(part, line, aspects) for line in lines]
        steps: list[Step] = [(self._name(part, x).text, self._value(part, x, "contribution"), False) for x in lines]
        if others := len(split.lines) - len(lines):
            name = self.say["others"].format(count=self.names.formats.count(others))
            if len(split.named) < len(split.lines):
                name = self._unnamed(part) if others == 1 else self.say["others_and"].format(rest=self._unnamed(part))
            entries = self._entries(part, split.whole, aspects, (*_ENDS, *_WEIGHTS, *lumped), less=lines)
            rows.append(Row((Entry((capital(name),)), *entries), muted=True, spot=_spot("rest", part, split.whole)))
            steps.append((capital(name), self._value(part, split.whole, "contribution", lines), False))
        entries = self._entries(part, split.whole, aspects, lumped)
        whole = Row((Entry((path or capital(self.say["all"]),)), *entries), spot=_spot("whole", part, split.whole))
        if path:
            caption = self.say["inner"].format(who=path, dimension=dimension)
            steps.append((path, self._value(part, split.whole, "contribution"), True))
        else:
            caption = self.say["bridge"].format(m=self.names.metric(self.metric), dimension=dimension)
            steps = self._between_ends(steps)
        columns = (Column(capital(dimension), "heading"), *self._columns(aspects))
        return [self._chart(caption, steps, index), Table(columns, tuple(rows), whole, dense=True)]

    def effects(self, part: int, index: int) -> list[Block]:
        split, lumped = self.splits[part], self.data.parts[part].withheld
        steps: list[Step] = []
        for aspect in _EFFECTS:
            value = self._value(part, split.whole, aspect)
            if lumped:
                source = Sum(tuple(self._source(part, line, aspect) for line in split.named))
                value = value.style.value(
                    sum((getattr(x, aspect) for x in split.named), ZERO), source, self.names.formats
                )
            steps.append((capital(self.say[aspect]) + self.say["of_shown"] * lumped, value, False))
        if lumped:
            rest = self._value(part, split.whole, "contribution", split.named)
            steps.append((capital(self._unnamed(part)), rest, False))
        dimension = self.names.dimension(self._dimension(part))
        caption = self.say["effects_caption"].format(m=self.names.metric(self.metric), dimension=dimension)
        return [self._chart(caption, self._between_ends(steps), index), *house.note(self.say["effects_note"])]

    def views(self, first: int, index: int) -> list[Block]:
        aspects, rows = (*_ENDS, "contribution"), []
        for part in range(first, len(self.splits)):
            row = self._row(part, self.splits[part].named[0], aspects)
            cut = Entry((capital(self.names.dimension(self._dimension(part))),))
            rows.append(replace(row, entries=(cut, *row.entries)))
        head = (Column(capital(self.say["cut"])), Column(capital(self.say["leader"]), "heading"))
        return [Table((*head, *self._columns(aspects)), tuple(rows), notes=(self.say["views_note"],), dense=True)]

    def sheet(self, part: int) -> Table:
        """Every group, where the page has those that moved most."""
        split, aspects = self.splits[part], (*_ENDS, "contribution", *_EFFECTS * self.ratio)
        rows = [self._row(part, line, aspects) for line in split.named]
        if len(split.named) < len(split.lines):
            entries = self._entries(part, split.whole, aspects, _ENDS, less=split.named)
            rows.append(Row((Entry((capital(self._unnamed(part)),)), *entries)))
        dimension = self.names.dimension(self._dimension(part))
        title = [*(key for _, key in self.data.parts[part].within), self.say["neutral"].format(dimension=dimension)]
        return Table(
            (Column(capital(dimension)), *self._columns(aspects)), tuple(rows), title=capital(", ".join(title))
        )

    def _dimension(self, part: int) -> str:
        return self.data.parts[part].summary.dimensions[0]

    def path(self, part: int) -> str:
        return " › ".join(self.names.key(*step) for step in self.data.parts[part].within)

    def _unnamed(self, part: int) -> str:
        return self.say["withheld" if self.data.parts[part].withheld else "unplaced"]

    def _name(self, part: int, line: Line) -> Name:
        dimension, key = self._dimension(part), line.key or ""
        return Name(self.names.key(dimension, key), dimension, key, part)

    def _columns(self, aspects: Iterable[str]) -> list[Column]:
        names = self.say | dict(zip(_ENDS, self.dates, strict=True))
        return [Column(capital(names[aspect]), "number", strong=aspect == "contribution") for aspect in aspects]

    def _source(self, part: int, line: Line, aspect: str) -> Recipe:
        cell = TOTAL if line.key is None else Cell(keys={self._dimension(part): line.key})
        if line.key is None and aspect in _EFFECTS and self.data.parts[part].withheld:
            aspect = f"lumped_{aspect}"  # only to take the groups shown from
        return Recipe(kind="value", metric=self.metric, of=cell, part=part, aspect=aspect)

    def _value(self, part: int, line: Line, aspect: str, less: Sequence[Line] = ()) -> Value:
        unit, source, formats = self.names.unit(self.metric), self._source(part, line, aspect), self.names.formats
        if aspect in _ENDS:
            return Style("short", unit).value(line.values[_ENDS.index(aspect)], source, formats)
        if aspect in _WEIGHTS:
            return Style("short", "share").value(line.weights[_WEIGHTS.index(aspect)], source, formats)
        amount = EXACT.subtract(getattr(line, aspect), sum((getattr(each, aspect) for each in less), ZERO))
        return Style("signed", "gap" if unit == "percent" else unit).value(
            Decimal(f"{amount.normalize(EXACT):f}"),
            Sum((source,), tuple(self._source(part, each, aspect) for each in less)) if less else source,
            formats,
        )

    def _entries(
        self, part: int, line: Line, aspects: Iterable[str], blank: Sequence[str] = (), less: Sequence[Line] = ()
    ) -> list[Entry]:
        values = {aspect: None if aspect in blank else self._value(part, line, aspect, less) for aspect in aspects}
        return [
            Entry((value if value and value.number is not None else "–",), spot={"is": aspect})
            for aspect, value in values.items()
        ]

    def _row(self, part: int, line: Line, aspects: Iterable[str]) -> Row:
        entries = (Entry((self._name(part, line),)), *self._entries(part, line, aspects))
        return Row(entries, spot=_spot("group", part, line))

    def _between_ends(self, steps: list[Step]) -> list[Step]:
        start, end = (self._value(0, self.splits[0].whole, aspect) for aspect in _ENDS)
        return [(self.dates[0], start, True), *steps, (self.dates[1], end, True)]

    def _chart(self, caption: str, steps: list[Step], index: int) -> Chart:
        marks = tuple(
            Mark(row, 0, value, self.say["label"].format(what=name, who=value.text), "level" if level else "")
            for row, (name, value, level) in enumerate(steps)
        )
        plot = Plot(tuple(name for name, _, _ in steps), marks, worse=self.names.catalog.metrics[self.metric].worse)
        return Chart(
            "bridge", capital(caption), plot, notes=(self.say["cut_axis"],) * is_cut(plot), spot={"section": index}
        )


def _spot(kind: str, part: int, line: Line) -> Spot:
    return {"line": kind, "of": part, "key": line.key or ""}
