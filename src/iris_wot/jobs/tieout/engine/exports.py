"""A paper that IRIS exported. Where it still has the document's words, a number is of the figure that stood there.

A line is found by its words and its headers alone. Its numbers play no part in that, so one that was edited or swapped
with another is still held against its own figure.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal

from iris_wot.jobs.tieout.engine.figures import Figure, Reading
from iris_wot.jobs.tieout.engine.marks import Mark, Marker
from iris_wot.jobs.tieout.numbers import Passage
from iris_wot.language.numbers import Amount
from iris_wot.language.tokens import Phrase, tokenize
from iris_wot.reports import recipes
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.claims.reasons import decimal
from iris_wot.reports.document import blocks as b
from iris_wot.reports.document import paper
from iris_wot.reports.document.office import slides
from iris_wot.reports.document.office.series import native
from iris_wot.reports.document.values import Citation, Inline, Line, Name, Source, Span, Sum, Value, text_of
from iris_wot.reports.figures import Undefined
from iris_wot.reports.material import Material
from iris_wot.reports.words import words

_UNITS = {"count": "plain", "number": "plain", "rank": "plain"}
_DIGITS = re.compile(r"\d+(?:\.\d+)?")
_OWN = "As the report has it"


@dataclass(eq=False)
class Known:
    """A sentence or a cell of the document."""

    numbers: list[tuple[Mark, Inline | None]]
    """Each with what it was made from. None is a writer's own."""
    row: frozenset[Phrase] = frozenset()
    column: Phrase = ()
    titles: frozenset[Phrase] = frozenset()
    beside: frozenset[Phrase] = frozenset()
    """The other cells of its row."""
    used: bool = False


class Export:
    def __init__(
        self, document: b.Document, material: Material, figures: Sequence[recipes.Figure], marker: Marker
    ) -> None:
        self._document, self._material, self._marker = document, material, marker
        self._figures = {figure.id: figure for figure in figures}
        self._lines: dict[Phrase, list[Known]] = defaultdict(list)
        self._points: dict[tuple[Phrase, Phrase, Phrase], list[tuple[Decimal, Value | None]]] = defaultdict(list)
        self._heading: Phrase = ()
        self._caption = ""
        masthead = document.masthead
        self._add((document.title,))
        self._add((" · ".join(filter(None, (masthead.owner, *document.badges, masthead.edition))),) if masthead else ())
        for block in b.walk(document.blocks):
            self._block(block)

    def readings(self, passage: Passage, marks: Sequence[Mark]) -> dict[Mark, Reading | None]:
        """For those of a sentence's numbers that the document had. None for one that is part of a name."""
        own, titles = [mark for mark in marks if mark.is_figure], set(map(_words, passage.headings))
        column, skeleton = set(map(_words, passage.column)), _skeleton(marks)
        # A row's label may have its note after it. One with no words, such as a limit, tells no row from another.
        labels = [_words(label) for label in passage.row if re.search(r"[^\W\d_]{2}|^[^\W\d_]\d|^[\w-]+$", label)]

        def named(known: Known) -> list[bool]:
            return [any(label[: len(name)] == name for name in known.row) for label in labels]

        def fits(known: Known) -> bool:
            in_row = not (known.row and labels) or named(known)[-1]
            return in_row and (not (known.column and column) or known.column in column)

        def rank(known: Known) -> tuple[int, int, bool]:
            placed = sum(named(known)) + len(known.row.intersection(labels)) + (bool(known.column) == bool(column))
            placed += len(known.beside.intersection(map(_words, passage.row)).difference(labels))
            return -placed, -len(known.titles & titles), known.used

        continued = passage.kind == "heading" and passage.text.endswith(")") and skeleton not in self._lines
        found = sorted(filter(fits, self._lines.get(skeleton[:-1] if continued else skeleton, ())), key=rank)
        if not found or (passage.row and len(marks) == 1 and not (found[0].row or found[0].column)):
            return {}
        found[0].used, readings = True, dict[Mark, Reading | None]()
        alike = [each for each in found[1:8] if rank(each)[:2] == rank(found[0])[:2]]
        for at, (mark, (written, piece)) in enumerate(zip(own, found[0].numbers, strict=True)):
            same = mark.words == written.words
            if isinstance(piece, Name):
                readings |= {mark: None} if same else {}
            elif piece is not None and (figure := self._figure(piece, written)):
                others = [self._figure(*reversed(each.numbers[at])) for each in alike if not same]  # type: ignore[arg-type]
                negative = (self._value(piece) or 0) < 0 and written.amount is not None and written.amount.value >= 0
                reading = Reading(figure, -1 if negative else 1, tuple(filter(None, others)), verbatim=same)
                amount = mark.amount or Amount(Decimal(0))
                # The `≤` of a limit is no claim about its number.
                kept = written.amount is not None and amount.relation == written.amount.relation
                readings[mark] = replace(reading, amount=replace(amount, relation="=") if kept else amount)
        return readings

    def point(self, passage: Passage) -> Reading | None:
        """Its format may scale or sign what is shown, so only its digits are compared."""
        own = _words("".join(passage.column[:1])), _words(" ".join(passage.row))
        known = (self._points.get((_words(title), *own)) for title in reversed(passage.headings))
        if not (digits := _DIGITS.search(passage.text)) or not (points := next(filter(None, known), None)):
            return None
        drawn, value = points.pop(0)
        figure = (value and self._figure(value, None)) or Figure(
            "given", "plain", given=drawn, label="A length in the chart"
        )
        written = Decimal(digits[0]) * (-1 if passage.text.startswith("-") else 1)
        size = Decimal("0.01") ** (("%" in passage.text) + (figure.unit == "points"))
        # Trailing zeros were dropped, and at least two places or six digits were kept.
        step = Decimal(1).scaleb(-min(max(2, 5 - written.adjusted()), 12))
        amount = Amount(written * size, step * size, figure.unit)  # type: ignore[arg-type]
        return Reading(figure, -1 if value and value.number and value.number * drawn < 0 else 1, amount=amount)

    def _block(self, block: b.Block) -> None:
        about, self._caption = self._caption, block.caption if isinstance(block, b.Chart) else ""
        match block:
            case b.Heading():
                self._heading = _words(text_of(block.line))
                self._add(block.line, written=bool(block.byline))
                self._add_all(block.kicker, (block.byline,))
            case b.Prose():
                for passage in block.passages:
                    self._add((passage.byline,))
                    for line in passage.paragraphs:
                        self._add(line, written=bool(passage.byline))
            case b.Paragraph():
                self._add(block.line)
            case b.Caution():
                self._add_all(*((line,) for line in block.lines))
            case b.Listing():
                self._add_all(*((text,) for text in block.texts))
            case b.Terms():
                for term, line in block.pairs:
                    self._add((term,))
                    self._add(line, row=[term] if not any(map(str.isalpha, text_of(line))) else [])
            case b.KeyFigures():
                for tile in block.tiles:
                    self._add(tile.name)
                    for line in (tile.number.line, tile.detail, tile.change.line if tile.change else ()):
                        self._add(line, column=text_of(tile.name))
            case b.Table():
                self._table(block, block.caption or about or block.title)
            case b.Chart():
                self._chart(block)
            case b.Tree():
                self._add_all((block.caption,), block.notes, (block.root,), *((each,) for each in block.head))
                for branch in block.branches:
                    self._add((f"{branch.weight} {branch.name}",))
                    self._add(branch.value.line, column=block.head[0])
                    self._add(branch.remark.line)

    def _table(self, table: b.Table, title: str) -> None:
        self._add_all((table.caption,), table.notes, (table.empty,), *((column.name,) for column in table.head))
        for form in (slides, paper):  # a long table is cut, and says so
            if (shown := min(form.MAX_ROWS, form.MAX_CELLS // len(table.head))) < len(table.rows):
                cut = words(self._document.formats.language)["cut_table"]
                self._add((cut.format(shown=shown, count=len(table.rows)),), title=title)
        for row in (*table.rows, *filter(None, [table.total])):
            cells = table.printed(row)
            names = [text_of(entry.line) for at, (own, entry) in enumerate(cells) if not at or own.kind != "number"]
            beside = frozenset(_words(text_of(entry.line)) for _, entry in cells)
            for column, entry in cells:
                for line in (entry.line, (entry.note,)):
                    self._add(line, row=names, column=column.name, title=title, beside=beside)

    def _chart(self, chart: b.Chart) -> None:
        plot = chart.plot
        self._add_all((chart.caption,), chart.notes, *((name,) for name in (*plot.rows, *plot.columns)))
        self._add((" ".join(key.name for key in chart.legend),))
        if chart.kind == "heatmap":
            for mark in plot.marks:
                self._add(
                    (mark.value,), row=[plot.rows[mark.row]], column=plot.columns[mark.column], title=chart.caption
                )
        if chart.kind == "margins":
            self._add_all(*((mark.value,) for mark in plot.marks))
        if chart.kind == "heatmap" or not plot.marks:
            return
        drawn, title = native(chart, self._document.formats), _words(chart.caption)
        values = [*((m.value, (plot.rows[m.row], plot.columns[m.column])) for m in plot.marks), (plot.overall, None)]
        for series in drawn.series:
            for at, point in sorted(series.points.items()):
                category = drawn.categories[at]
                name = category if isinstance(category, str) else f"{category:f}"
                shows = (
                    value
                    for value, names in values
                    if value
                    and value.number is not None
                    and (names is None or name in names or drawn.form == "scatter")
                    if abs(point.number) == abs(value.number) * (100 if value.unit == "points" else 1)
                )
                self._points[title, _words(series.name), _words(name)].append((point.number, next(shows, None)))
                if not isinstance(category, str):
                    self._points[title, _words(series.name), ()].append((category, None))

    def _add_all(self, *lines: Line) -> None:
        for line in lines:
            self._add(line)

    def _add(
        self,
        line: Line,
        written: bool = False,
        row: Iterable[str] = (),
        column: str = "",
        title: str = "",
        beside: frozenset[Phrase] = frozenset(),
    ) -> None:
        """A line that is `written` is commentary, whose uncited numbers are its writer's."""
        text, spans, done = text_of(line), list[tuple[int, int, Inline]](), 0
        if not any(map(str.isdigit, text)):
            return
        for piece in line:
            spans.append((done, done := done + len(text_of((piece,))), piece))
        titles = frozenset(filter(None, (_words(title), self._heading)))
        for start, sentence in self._marker.sentences(text):
            marks = self._marker.marks(sentence)
            figures = [mark for mark in marks if mark.is_figure]
            ends = [start + mark.start for mark in figures[1:]] + [start + len(sentence)]
            numbers = [
                (m, _piece(spans, start + m.start, start + m.end, end, written))
                for m, end in zip(figures, ends, strict=False)
            ]
            known = Known(numbers, frozenset(filter(None, map(_words, row))), _words(column), titles, beside)
            self._lines[_skeleton(marks)].append(known)

    def _value(self, piece: Inline) -> Decimal | None:
        cited = self._figures.get(piece.figure) if isinstance(piece, Citation) else None
        return piece.number if isinstance(piece, Value) else cited.value if cited else None

    def _figure(self, piece: Inline | None, written: Mark | None) -> Figure | None:
        try:
            if isinstance(piece, Value) and piece.number is not None:
                return replace(self._of(piece.source), unit=_UNITS.get(piece.unit, piece.unit))
            if isinstance(piece, Citation) and piece.figure in self._figures:
                return self._of(piece.figure)
        except Unverifiable:
            return None
        amount = written and written.amount
        return (
            Figure(
                "given", amount.unit if amount else "plain", given=amount.value if amount else Decimal(0), label=_OWN
            )
            if piece
            else None
        )

    def _of(self, source: Source) -> Figure:
        if isinstance(source, Sum):
            added, taken = (Figure("sum", "", of=tuple(map(self._of, side))) for side in (source.added, source.taken))
            label = "The rest of the table" if source.taken else "The sum of its row"
            return (
                Figure("difference", "", of=(added, taken), label=label)
                if source.taken
                else replace(added, label=label)
            )
        own: recipes.Recipe = self._figures[source] if isinstance(source, str) else source
        with suppress(Undefined):
            own = own if isinstance(own, recipes.Figure) else self._material.figures.work_out(own)
        found = self._material.facts.measure(claim := as_claim(own))
        value, unit, label = (
            found.value,
            found.unit,
            own.label if isinstance(own, recipes.Figure) else found.what or _OWN,
        )
        if claim.aspect:
            return Figure("given", unit, given=decimal(value), label=label)
        return Figure("claim", unit, claim=claim, label=label)


def _piece(spans: Sequence[tuple[int, int, Inline]], start: int, end: int, until: int, written: bool) -> Inline | None:
    """What the number from `start` to `end` was made from. Its citation stands before `until`."""
    within: Iterator[Inline] = (piece for left, right, piece in spans if left < end and start < right)
    pieces = list(within)
    if any(isinstance(each, Span) and each.style == "outside" for each in pieces):
        return None
    own = next((each for each in pieces if isinstance(each, Value | Name)), None)
    cited = next((each for _, right, each in spans if isinstance(each, Citation) and end <= right <= until), None)
    return own or cited or (None if written else text_of(tuple(pieces)))


def _words(text: str) -> Phrase:
    return tuple(token.text for token in tokenize(text) if token.text[0].isalnum())


def _skeleton(marks: Sequence[Mark]) -> Phrase:
    return tuple(w for m in marks for w in (("#",) if m.is_figure else (w for w in m.words if w[0].isalnum())))
