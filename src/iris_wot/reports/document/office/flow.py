"""A document's blocks as the few things that both Word and PowerPoint have: paragraphs, tables, charts and pictures."""

import struct
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Literal

from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.charts.heatmap import shading
from iris_wot.reports.document.charts.pictures import standalone
from iris_wot.reports.document.runs import INK, MUTED, NAVY, TONES, WASH, Run, runs_of, toned
from iris_wot.reports.document.values import EN_SPACE, Line, Span
from iris_wot.reports.formats import NBSP, Formats
from iris_wot.reports.words import words

Runs = tuple[Run, ...]
Role = Literal["body", "heading", "kicker", "caption", "note", "caution", "byline", "commentary", "item", "code"]

TILES_ACROSS = 4


@dataclass(frozen=True)
class Text:
    runs: Runs
    role: Role = "body"
    level: int = 0
    """A heading's: 1 is the document's title."""
    number: int = 0
    """An item's, in a numbered list."""

    @property
    def plain(self) -> str:
        return "".join(run.text for run in self.runs)


@dataclass(frozen=True)
class Cell:
    paragraphs: tuple[Runs, ...]
    right: bool = False
    ground: str = ""


@dataclass(frozen=True)
class Grid:
    head: tuple[Cell, ...]
    rows: tuple[tuple[Cell, ...], ...]
    title: str = ""
    """What it is of, even where no caption says so."""
    keys: int = 1
    """How many columns name a row."""
    totalled: bool = False
    look: Literal["data", "terms", "tiles"] = "data"


@dataclass(frozen=True)
class Image:
    png: bytes
    width: float
    height: float


@dataclass(frozen=True)
class Break:
    """A section starts here."""

    annex: bool
    finding: bool


Piece = Text | Grid | b.Chart | Image | Break


@dataclass(frozen=True)
class Stamp:
    """What every page of a copy says of itself."""

    draft: str | None
    origin: str
    run: str
    made: float


class Flow:
    def __init__(self, formats: Formats, max_rows: int, max_cells: int) -> None:
        self._say, self._max_rows, self._max_cells = words(formats.language), max_rows, max_cells

    def of(self, blocks: Iterable[b.Block]) -> Iterator[Piece]:
        about = ""
        for block in blocks:
            yield from self._pieces(block, about)
            # The table under a chart has no caption of its own, and is of the same thing.
            about = block.caption if isinstance(block, b.Chart) else ""

    def _pieces(self, block: b.Block, about: str) -> Iterator[Piece]:
        match block:
            case b.Heading():
                yield from _text(block.kicker, "kicker")
                marks = ["italic"] * bool(block.byline)
                yield Text((*runs_of(block.line, *marks), *runs_of(block.suffix)), "heading", block.level)
                yield from _text((block.byline,), "byline")
            case b.Prose():
                for passage in block.passages:
                    yield from _text((passage.byline,), "byline")
                    role: Role = "commentary" if passage.byline else "item" if block.style == "bullets" else "body"
                    yield from (text for line in passage.paragraphs for text in _text(line, role))
            case b.Paragraph():
                yield from _text(block.line, "note" if block.note else "body")
            case b.Caution():
                yield from (text for line in block.lines for text in _text((line,), "caution"))
            case b.Terms() if block.pairs:
                yield Grid((), tuple((_cell((term,), MUTED), _cell(told)) for term, told in block.pairs), look="terms")
            case b.Items():
                for number, item in enumerate(block.items, 1):
                    pieces = list(self.of(item))
                    if pieces and isinstance(pieces[0], Text) and pieces[0].role == "body":
                        pieces[0] = replace(pieces[0], role="item", number=number * block.numbered)
                    yield from pieces
            case b.KeyFigures() if block.tiles:
                across = len(block.tiles) if len(block.tiles) <= TILES_ACROSS else 3
                for at in range(0, len(block.tiles), across):
                    yield _tiles(block.tiles[at : at + across], block.label)
            case b.Table():
                yield from _text((block.caption or about,), "caption")
                yield from self._table(block, block.caption or about or block.title)
                yield from _text(block.notes, "note")
            case b.Chart(kind="heatmap"):
                yield from _text((block.caption,), "caption")
                yield _heatmap(block)
                keys = (Run(f"{NBSP}{key.name}{NBSP}", (f"on{key.colour}", "#ffffff")) for key in block.legend)
                yield from [Text(tuple(run for key in keys for run in (key, Run(" "))), "note")] * bool(block.legend)
                yield from _text(block.notes, "note")
            case b.Chart():
                yield block if block.plot.marks else Text(tuple(runs_of((block.caption,))), "caption")
                # A model's drawing is not carried over, and so neither is the last note, which warns of it.
                yield from _text(block.notes[: -1 if block.drawing else None], "note")
            case b.Tree():
                yield from _text((block.caption,), "caption")
                yield _tree(block)
                yield from _text(block.notes, "note")
            case b.Picture():
                yield from _image(block.svg)
            case b.Listing() if not block.summary:
                yield from (Text((Run(line),), "code") for text in block.texts for line in text.splitlines())
            case b.Section():
                yield Break(annex=block.role in ("annex", "part", "footer"), finding=block.role == "finding")
                yield from self.of(block.blocks)

    def _table(self, table: b.Table, title: str) -> Iterator[Piece]:
        def cells(row: b.Row, *marks: str, ground: str = "") -> tuple[Cell, ...]:
            marks += (MUTED,) * row.muted + ("bold",) * row.strong
            return tuple(_entry(column, entry, marks, ground) for column, entry in table.printed(row))

        shown = min(self._max_rows, self._max_cells // len(table.head))
        rows = [cells(row) for row in table.rows[:shown]]
        rows += [cells(table.total, "bold", INK, ground=WASH)] if table.total else []
        head = tuple(_cell((column.name,), "bold", right=column.kind == "number") for column in table.head)
        if not table.rows:
            yield from _text((table.empty,), "body")
        if rows:
            yield Grid(head * any(each.name for each in table.head), tuple(rows), title, table.keys, bool(table.total))
        if len(table.rows) > shown:
            cut = self._say["cut_table"].format(shown=shown, count=len(table.rows))
            yield from _text((Span(cut, "strong"),), "note")


def masthead(document: b.Document) -> Runs:
    head = document.masthead
    return tuple(runs_of((" · ".join(filter(None, (head.owner, *document.badges, head.edition))),))) if head else ()


def _text(line: Line, role: Role) -> list[Text]:
    runs = tuple(runs_of(line))
    return [Text(runs, role)] if runs else []


def _cell(line: Line, *marks: str, right: bool = False, ground: str = "") -> Cell:
    return Cell((tuple(runs_of(line, *marks)),), right, ground)


def _entry(column: b.Column, entry: b.Entry, marks: Sequence[str], ground: str) -> Cell:
    runs = runs_of(entry.line, *marks, *["bold"] * column.strong, *toned(entry))
    note = [tuple(runs_of((entry.note,), MUTED))] * bool(entry.note)
    # A status colours its whole cell, which every program can show.
    pill = runs[0].ground if len(runs) == 1 else ""
    return Cell((tuple(runs), *note), column.kind == "number", pill or ground)


def _tiles(tiles: Sequence[b.Tile], title: str) -> Grid:
    def number(tile: b.Tile) -> Cell:
        large = runs_of(tile.number.line, "bold", "large", TONES.get(tile.number.tone, NAVY))
        return Cell((tuple(large), tuple(runs_of(tile.detail, MUTED))), ground=WASH)

    def change(entry: b.Entry | None) -> Cell:
        return _cell(entry.line, INK, *toned(entry), ground=WASH) if entry else _cell((), ground=WASH)

    rows = [tuple(map(number, tiles))]
    rows += [tuple(change(tile.change) for tile in tiles)] * any(tile.change for tile in tiles)
    return Grid(
        tuple(_cell(tile.name, "bold", INK, ground=WASH) for tile in tiles), tuple(rows), title, 0, look="tiles"
    )


def _heatmap(chart: b.Chart) -> Grid:
    """Office has no such chart, so it is a table with shaded cells."""
    plot = chart.plot
    shaded = {
        (mark.row, mark.column): _cell((mark.value,), ink, right=True, ground=ground)
        for mark, (ground, ink) in zip(plot.marks, shading(plot), strict=True)
    }
    corner = " \\ ".join(filter(None, (" · ".join(plot.sides[:-1]), *plot.sides[-1:])))
    rows = tuple(
        (_cell((name,)), *(shaded.get((row, column), _cell(())) for column in range(len(plot.columns))))
        for row, name in enumerate(plot.rows)
    )
    head = (_cell((corner,), "bold"), *(_cell((name,), "bold", right=True) for name in plot.columns))
    return Grid(head, rows, chart.caption)


def _tree(tree: b.Tree) -> Grid:
    rows = tuple(
        (
            _cell((EN_SPACE * 3 * (len(row.rails) - 1), Span(row.weight, "strong"), EN_SPACE, row.name)),
            _cell(row.value.line, right=True),
            _cell(row.remark.line, TONES.get(row.remark.tone, MUTED)),
        )
        for row in tree.branches
    )
    head = (_cell((tree.root,), "bold"), _cell((tree.head[0],), "bold", right=True), _cell((tree.head[1],), "bold"))
    return Grid(head, rows, tree.caption)


def _image(svg: str) -> list[Image]:
    import vl_convert

    try:
        png = vl_convert.svg_to_png(standalone(svg), scale=2)
    except ValueError:  # It has no size, and shows nothing in a page either.
        return []
    width, height = struct.unpack(">II", png[16:24])
    return [Image(png, width * 0.375, height * 0.375)]
