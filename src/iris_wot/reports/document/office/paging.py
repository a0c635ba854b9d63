"""What goes on which slide, and where. A slide does not scroll, so whatever does not fit goes on to the next."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from math import ceil
from typing import NamedTuple

from iris_wot.reports.document.blocks import Chart
from iris_wot.reports.document.office import fitting
from iris_wot.reports.document.office.fitting import PAD_X, PAD_Y, Fitted
from iris_wot.reports.document.office.flow import Break, Cell, Grid, Image, Piece, Runs, Text
from iris_wot.reports.document.office.series import Native, native
from iris_wot.reports.document.runs import NAVY, Run
from iris_wot.reports.formats import Formats

#: Between two boxes, after a paragraph, and before an item's text.
GAP, AFTER, INDENT = 8.0, 6.0, 18.0
#: The ground of a box, by the role of its paragraphs.
GROUNDS = {"caution": "#fdf6e7", "byline": "#f6f4fa", "commentary": "#f6f4fa"}
_SIZES = {"kicker": 11.0, "caption": 12.0, "note": 10.0, "caution": 11.0, "byline": 10.0, "code": 10.0}
_BODY, _ANNEX = 14.0, 11.0
#: Of the width, for the text beside a chart.
_BESIDE = 0.36


class Box(NamedTuple):
    """In points."""

    left: float
    top: float
    width: float
    height: float


@dataclass(frozen=True)
class Words:
    texts: tuple[Text, ...]
    size: float
    """That of plain text."""

    @property
    def ground(self) -> str:
        return GROUNDS.get(self.texts[0].role, "")

    def size_of(self, text: Text) -> float:
        return min(_SIZES.get(text.role, self.size), self.size)


@dataclass
class Slide:
    title: Runs
    continued: bool = False
    shapes: list[tuple[Box, Words | Fitted | Native | Image]] = field(default_factory=list)


@dataclass
class _Section:
    heading: Runs = ()
    annex: bool = False
    finding: bool = False
    pieces: list[Piece] = field(default_factory=list)


def paged(pieces: Iterable[Piece], title: Runs, area: Box, formats: Formats) -> list[Slide]:
    """A section starts a slide under its heading, unless it is a small one that fits under the one before."""
    pager, before = _Pager(area, formats), None
    opening, *sections = _sections(pieces)
    if sections and opening.pieces and not opening.heading:
        # The key figures share the summary's slide if there is room for both.
        both = replace(sections[0], pieces=opening.pieces + sections[0].pieces)
        named = (each.title for each in opening.pieces if isinstance(each, Grid) and each.look == "tiles")
        if len(pager.laid_out(title, both)) == 1 or not (label := next(named, "")):
            opening, sections = both, sections[1:]
        else:
            opening.heading = (Run(label),)
    for section in (opening, *sections):
        title = section.heading or title
        alike = before and before.annex == section.annex and not (before.finding or section.finding)
        if (section.heading or section.pieces) and not (alike and pager.joins(section)):
            pager.slides += pager.laid_out(title, section)
        before = section
    return [slide for slide in pager.slides if slide.shapes or not slide.continued]


def _sections(pieces: Iterable[Piece]) -> list[_Section]:
    """The first has what stands before any other."""
    found = [_Section()]
    for piece in pieces:
        last = found[-1]
        # An annex's heading with nothing under it leads that of its first part.
        leads = last.annex and not last.pieces
        if isinstance(piece, Break):
            found += [_Section((), piece.annex, piece.finding)] * (not leads)
        elif not (isinstance(piece, Text) and piece.role == "heading"):
            last.pieces.append(_styled(piece) if isinstance(piece, Text) else piece)
        elif leads and last.heading:
            last.heading += (Run(" · "), *piece.runs)
        elif last.heading or not all(isinstance(each, Text) and each.role == "kicker" for each in last.pieces):
            found.append(replace(last, heading=piece.runs, pieces=[]))
        else:
            last.heading = piece.runs
    return found


def _is_exhibit(piece: Piece) -> bool:
    return not (isinstance(piece, Text) or (isinstance(piece, Grid) and piece.look == "terms"))


def _styled(text: Text) -> Text:
    strong = text.role in ("kicker", "caption")
    return replace(text, runs=tuple(Run(run.text, ("bold", *run.marks)) for run in text.runs)) if strong else text


class _Pager:
    def __init__(self, area: Box, formats: Formats, size: float = _BODY, slides: Sequence[Slide] = ()) -> None:
        self.slides = list(slides)
        self._area, self._formats, self._used, self._size = area, formats, 0.0, size

    @property
    def _left(self) -> float:
        return self._area.height - self._used

    def laid_out(self, title: Runs, section: _Section) -> list[Slide]:
        """In smaller type, if that saves a slide."""
        tries = []
        for size in (_ANNEX,) if section.annex else (_BODY, _BODY - 2):
            tries.append(pager := _Pager(self._area, self._formats, size, [Slide(title)]))
            pager._fill(section.pieces)
        return min(tries, key=lambda pager: len(pager.slides)).slides

    def joins(self, section: _Section) -> bool:
        """Puts it under what the last slide has, if all of it fits. A slide's title must not be taken for its own."""
        if not (self.slides and section.heading) or any(_is_exhibit(each) for each in section.pieces):
            return False
        last = self.slides[-1]
        size = min((shape.size for _, shape in last.shapes if isinstance(shape, Words)), default=_BODY)
        pager = _Pager(self._area, self._formats, _ANNEX if section.annex else size, [Slide(())])
        pager._used = max((box.top + box.height for box, _ in last.shapes), default=0) - self._area.top + 2 * GAP
        heading = Text(tuple(Run(run.text, ("bold", NAVY, *run.marks)) for run in section.heading), "heading")
        pager._fill([heading, *section.pieces])
        if fits := bool(last.shapes) and len(pager.slides) == 1:
            last.shapes += pager.slides[0].shapes
        return fits

    def _fill(self, pieces: Sequence[Piece]) -> None:
        """Each table or chart is placed with the text that leads to it and the notes under it."""
        lead, at = list[Text](), 0
        while at < len(pieces):
            piece, at = pieces[at], at + 1
            if isinstance(piece, Text):
                lead.append(piece)
                continue
            notes: list[Text] = []
            while at < len(pieces) and isinstance(note := pieces[at], Text) and note.role == "note":
                notes, at = [*notes, note], at + 1
            if isinstance(piece, Grid):
                self._grid(lead, piece, notes)
            elif isinstance(piece, Chart | Image):
                figure = native(piece, self._formats) if isinstance(piece, Chart) else piece
                self._figure(lead, figure, notes, self._following(pieces[at:]))
            lead = []
        self._write(lead)

    def _turn(self) -> None:
        if self._used:
            self.slides.append(Slide(self.slides[-1].title, continued=True))
            self._used = 0

    def _put(self, shape: Words | Fitted | Native | Image, height: float, left: float = 0, width: float = 0) -> None:
        box = Box(self._area.left + left, self._area.top + self._used, width or self._area.width - left, height)
        self.slides[-1].shapes.append((box, shape))
        self._used += height + GAP

    def _boxes(self, texts: Sequence[Text]) -> list[Words]:
        return [Words(tuple(own), self._size) for _, own in groupby(texts, lambda text: GROUNDS.get(text.role))]

    def _lines(self, words: Words, text: Text, width: float) -> tuple[list[Runs], float]:
        inner, size = width - 2 * PAD_X - INDENT * (text.role == "item"), words.size_of(text)
        return fitting.lines(text.runs, inner, size), fitting.line_height(text.runs, size)

    def _height(self, words: Words, width: float) -> float:
        measured = (self._lines(words, text, width) for text in words.texts)
        return sum(len(lines) * each + AFTER for lines, each in measured) - AFTER + 2 * PAD_Y

    def _need(self, texts: Sequence[Text], width: float = 0) -> float:
        return sum(self._height(words, width or self._area.width) + GAP for words in self._boxes(texts))

    def _write(self, texts: Sequence[Text], left: float = 0, width: float = 0) -> None:
        width = width or self._area.width - left
        for words in self._boxes(texts):
            rest: Words | None = words
            while rest:
                fits, rest = self._cut(rest, width)
                if fits:
                    self._put(fits, self._height(fits, width), left, width)
                if rest:
                    self._turn()

    def _cut(self, words: Words, width: float) -> tuple[Words | None, Words | None]:
        """What fits here, and the rest. A paragraph is only split if it is longer than a slide."""
        room, texts = self._left - 2 * PAD_Y, words.texts
        for at in range(len(texts)):
            lines, each = self._lines(words, text := texts[at], width)
            if len(lines) * each > room + 0.01:
                break
            room -= len(lines) * each + AFTER
        else:
            return words, None
        fits, rest = texts[:at], texts[at:]
        bare = all(own.role == "byline" for own in fits)
        if bare and not self._used:
            count = max(1, int(room // each))
            fits += (replace(text, runs=fitting.rejoined(lines[:count])),)
            role = "body" if text.role == "item" else text.role
            rest = (Text(fitting.rejoined(lines[count:]), role),) * bool(lines[count:]) + rest[1:]
        elif bare:
            return None, words
        # Commentary names its writer on every slide that it runs on to.
        named = [own for own in texts[:at] if own.role == "byline"][-1:] * (text.role == "commentary")
        fits = fits[:-1] if fits[-1].role == "byline" and named else fits
        return replace(words, texts=fits), replace(words, texts=(*named, *rest)) if rest else None

    def _following(self, pieces: Sequence[Piece]) -> float:
        """The height of a table that comes next, with its caption and notes."""
        grids = [each for each in pieces if not isinstance(each, Text)]
        if len(grids) != 1 or not isinstance(grids[0], Grid):
            return 0
        tables = self._fitted(grids[0])
        rows = sum(table.height(row) for table in tables for row in (table.grid.head, *table.grid.rows))
        return rows + 2 * GAP + sum(self._need([each]) for each in pieces if isinstance(each, Text))

    def _fitted(self, grid: Grid) -> list[Fitted]:
        largest = 10 if grid.look == "terms" else max(self._size - 2, 10)
        return fitting.fitted(grid, self._area.width, (largest, 10, 9))

    def _figure(self, lead: Sequence[Text], figure: Native | Image, notes: Sequence[Text], table: float) -> None:
        """It leaves room for the `table` under it, if it can spare that much."""
        whole, narrow, top = self._area.width, self._area.width * _BESIDE, self._used
        wordy = any(text.role in ("body", "item", "commentary") for text in lead)
        beside = wordy and not top and whole > 1.5 * self._area.height and self._need(lead, narrow) <= self._left
        left = narrow + 2 * GAP if beside else 0
        self._write(lead, 0, narrow if beside else whole)
        below, self._used = self._used, top if beside else self._used
        under = min(self._need(notes, whole - left), self._area.height / 3)
        if self._left - under < min(figure.height, self._area.height * 0.62):
            self._turn()
        height = min(self._left - under, figure.height * 1.6)
        if table and (spare := self._left - under - table) >= figure.height * 0.95:
            height = min(height, spare)
        if isinstance(figure, Image):
            scale = min(height / figure.height, (whole - left) / figure.width)
            self._put(figure, figure.height * scale, left, figure.width * scale)
        else:
            self._put(figure, height, left)
        slide = self.slides[-1]
        self._write(notes, left)
        if beside and slide is self.slides[-1]:
            self._used = max(self._used, below)

    def _grid(self, lead: list[Text], grid: Grid, notes: Sequence[Text]) -> None:
        captions = [lead.pop()] if lead and lead[-1].role == "caption" else []
        self._write(lead)
        if self._need(captions) > self._area.height / 4:
            self._write(captions)
            captions = []
        for part in self._fitted(grid):
            self._table(part, captions, min(self._need(notes), self._area.height / 4))
        self._write(notes)

    def _table(self, table: Fitted, captions: Sequence[Text], under: float) -> None:
        """Its caption and head stand on every slide that it runs on to, and the rows are shared out evenly."""
        if table.height(table.grid.head) > self._area.height / 3:
            # Such a head leaves no room to be repeated, and runs on like any other row.
            table = replace(table, grid=replace(table.grid, head=(), rows=(table.grid.head, *table.grid.rows)))
        head = table.height(table.grid.head)
        fixed = head + self._need(captions)
        full = self._area.height - fixed - under
        rows = [(part, table.height(part)) for row in table.grid.rows for part in _split(row, table, full)]
        need = sum(height for _, height in rows)
        here = self._left - fixed - under
        if need > here and ((need <= full and self._used > self._area.height / 4) or here < max(rows[0][1], full / 3)):
            self._turn()
        while rows:
            room, need = self._left - fixed - under, sum(height for _, height in rows)
            share = need / (1 + ceil(max(0, need - room) / full))
            count, height = 1, rows[0][1]
            while rows[count:] and height + rows[count][1] <= room + 0.01 and height < share - 0.01:
                count, height = count + 1, height + rows[count][1]
            taken, rows = tuple(row for row, _ in rows[:count]), rows[count:]
            self._write(captions)
            grid = replace(table.grid, rows=taken, totalled=table.grid.totalled and not rows)
            self._put(replace(table, grid=grid), head + height)
            if rows:
                self._turn()


def _split(row: tuple[Cell, ...], table: Fitted, room: float) -> list[tuple[Cell, ...]]:
    """A row that is higher than a slide becomes several."""
    if table.height(row) <= room:
        return [row]
    each = max(fitting.line_height(runs, table.size) for cell in row for runs in cell.paragraphs)
    count = max(1, int((room - 2 * PAD_Y) // each))
    wrapped = [
        [
            (at, line)
            for at, runs in enumerate(cell.paragraphs)
            for line in fitting.lines(runs, width - 2 * PAD_X, table.size)
        ]
        for cell, width in zip(row, table.widths, strict=True)
    ]

    def part(cell: Cell, lines: Sequence[tuple[int, Runs]]) -> Cell:
        paragraphs = (fitting.rejoined([line for _, line in own]) for _, own in groupby(lines, lambda pair: pair[0]))
        return replace(cell, paragraphs=tuple(paragraphs) or ((),))

    starts = range(0, max(map(len, wrapped)), count)
    return [tuple(part(cell, own[at : at + count]) for cell, own in zip(row, wrapped, strict=True)) for at in starts]
