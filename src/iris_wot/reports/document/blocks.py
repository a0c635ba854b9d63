"""A document, as every job lays it out and every format renders it. Blocks hold data, and no markup but a picture's.

A report is a document with one part, and a pack one with many: each value's source names its part.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from typing import Literal

from iris_wot.reports.document.values import Line, Tone, Value
from iris_wot.reports.formats import Formats

#: The `data-` attributes by which the review page finds a number's evidence.
Spot = Mapping[str, str | int]


@dataclass(frozen=True)
class Heading:
    line: Line
    level: int = 2
    label: bool = False
    """It names a standing part of the document, such as the method, and is set small."""
    place: str = ""
    """Where the author's text has it."""
    byline: str = ""
    """Who wrote it, if it is commentary."""
    kicker: Line = ()
    """A short line above it."""
    suffix: Line = ()
    """The document's own words after the author's, such as the scope that a title holds for."""


@dataclass(frozen=True)
class Passage:
    """Sentences in a row that are all proved, or all one writer's commentary."""

    paragraphs: tuple[Line, ...]
    byline: str = ""


@dataclass(frozen=True)
class Prose:
    """The author's text at one place."""

    place: str
    passages: tuple[Passage, ...]
    style: Literal["plain", "lead", "bullets"] = "plain"


@dataclass(frozen=True)
class Paragraph:
    """The document's own words."""

    line: Line
    note: bool = False


@dataclass(frozen=True)
class Caution:
    lines: tuple[str, ...]


@dataclass(frozen=True)
class Terms:
    """Definitions: the method, the provenance, the question and its reading."""

    pairs: tuple[tuple[str, Line], ...]
    brief: bool = False


@dataclass(frozen=True)
class Items:
    items: tuple[tuple["Block", ...], ...]
    numbered: bool = True


@dataclass(frozen=True, slots=True)
class Entry:
    """What a cell or a tile holds."""

    line: Line
    note: str = ""
    tone: Tone = ""
    spot: Spot = field(default_factory=dict)
    key: str = ""
    """What CSV has in place of its words: a name that programs rely on."""


@dataclass(frozen=True)
class Tile:
    name: Line
    number: Entry
    detail: Line
    change: Entry | None = None
    style: Literal["plain", "outline", "verdict"] = "plain"
    spot: Spot = field(default_factory=dict)


@dataclass(frozen=True)
class KeyFigures:
    label: str
    tiles: tuple[Tile, ...]


@dataclass(frozen=True)
class Column:
    name: str
    kind: Literal["text", "heading", "number"] = "text"
    """A `heading` names its row."""
    strong: bool = False
    mixed: bool = False
    """Its unit may differ from row to row."""
    only: Literal["page", "wide", "sheet"] | None = None
    """`wide` is left off a phone's screen."""


@dataclass(frozen=True, slots=True)
class Row:
    entries: tuple[Entry, ...]
    """One for each column."""
    muted: bool = False
    strong: bool = False
    id: str = ""
    spot: Spot = field(default_factory=dict)


@dataclass(frozen=True)
class Table:
    columns: tuple[Column, ...]
    rows: tuple[Row, ...]
    total: Row | None = None
    """Its first entry names it, and stands for all the columns before the first number."""
    title: str = ""
    """Its name as a sheet."""
    caption: str = ""
    notes: Line = ()
    empty: str = ""
    """What it says if it has no rows."""
    dense: bool = False
    id: str = ""
    spot: Spot = field(default_factory=dict)

    def printed(self, row: Row) -> list[tuple[Column, Entry]]:
        return [pair for pair in zip(self.columns, row.entries, strict=True) if pair[0].only != "sheet"]

    @property
    def head(self) -> list[Column]:
        return [column for column in self.columns if column.only != "sheet"]

    @property
    def keys(self) -> int:
        """How many printed columns come before the first number."""
        return next((at for at, column in enumerate(self.head) if column.kind == "number"), 1)


@dataclass(frozen=True)
class Mark:
    row: int
    column: int
    value: Value
    label: str
    """For screen readers. It ends with the value's text."""
    role: Literal["", "partial", "level"] = ""
    """An incomplete step is `partial`. In a bridge, a `level` stands on zero and later steps start from its end."""
    scale: Decimal | None = None
    """For margins: the limit that it is drawn as a part of. With none, only its text is shown. On a concentration
    curve: how many groups it is of."""
    tone: Tone = ""
    spot: Spot = field(default_factory=dict)

    @property
    def number(self) -> Decimal:
        return self.value.number or Decimal(0)

    @property
    def text(self) -> str:
        return self.value.text


@dataclass(frozen=True)
class Plot:
    """Marks on a grid."""

    rows: tuple[str, ...]
    """The entities; one empty name where there is no breakdown."""
    marks: tuple[Mark, ...]
    columns: tuple[str, ...] = ("",)
    """The periods; one empty name where there is only one."""
    overall: Value | None = None
    """The whole's own rate or average, to hold the groups against."""
    worse: str | None = None
    """For a measure of risk, `high` or `low`."""
    sides: tuple[str, ...] = ()
    """For margins: what lies below zero, and what above. For a heat map: what its rows are, and what its columns."""
    colours: tuple[str, ...] = ()
    """For each row, where the house's series would not do."""


@dataclass(frozen=True)
class Key:
    """A line of a legend."""

    name: str
    colour: str | None
    """None for the dashed line."""
    value: Line = ()


@dataclass(frozen=True)
class Chart:
    kind: Literal["bar", "column", "line", "pie", "bridge", "margins", "heatmap", "concentration"]
    caption: str
    plot: Plot
    legend: tuple[Key, ...] = ()
    notes: Line = ()
    drawing: str = ""
    """The SVG that a model's code drew of the plot, in place of the house's."""
    spot: Spot = field(default_factory=dict)


@dataclass(frozen=True)
class Branch:
    name: str
    label: str
    """Its name, cut to fit."""
    rails: tuple[bool, ...]
    """For each level from the root down to this one, whether its line goes on to a later row."""
    weight: str
    """On the line from its parent."""
    value: Entry
    remark: Entry
    rounded: bool = False
    opens: bool = False


@dataclass(frozen=True)
class Tree:
    caption: str
    root: str
    head: tuple[str, str]
    """Over the values, and over the remarks."""
    branches: tuple[Branch, ...]
    notes: Line = ()


@dataclass(frozen=True)
class Picture:
    svg: str


@dataclass(frozen=True)
class Listing:
    texts: tuple[str, ...]
    summary: str = ""
    """With one, it is folded away on screen and left off paper."""


@dataclass(frozen=True)
class Contents:
    """For the screen."""

    label: str
    entries: tuple[tuple[str, str], ...]
    """The id of a section, and its name."""


@dataclass(frozen=True)
class Section:
    blocks: tuple["Block", ...]
    id: str = ""
    role: Literal["plain", "finding", "annex", "part", "footer"] = "plain"
    spot: Spot = field(default_factory=dict)


Block = (
    Heading
    | Prose
    | Paragraph
    | Caution
    | Terms
    | Items
    | KeyFigures
    | Table
    | Chart
    | Tree
    | Picture
    | Listing
    | Contents
    | Section
)


@dataclass(frozen=True)
class Masthead:
    owner: str
    badges: tuple[tuple[str, Tone], ...]
    """Such as `Restricted`. They go wherever a page or a sheet goes."""
    edition: str


@dataclass(frozen=True)
class Document:
    title: str
    formats: Formats
    masthead: Masthead | None
    head: tuple[Block, ...]
    body: tuple[Block, ...]
    foot: tuple[Block, ...] = ()
    sheets: tuple[Table, ...] = ()
    """The tables for a spreadsheet, in order. They may give in full what the body gives in part."""
    withholds: bool = False

    @property
    def blocks(self) -> tuple[Block, ...]:
        return (*self.head, *self.body, *self.foot)

    @property
    def badges(self) -> list[str]:
        return [text for text, _ in self.masthead.badges] if self.masthead else []


def walk(blocks: Iterable[Block]) -> Iterator[Block]:
    """In the order of reading, each block before those within it."""
    for block in blocks:
        yield block
        if isinstance(block, Section):
            yield from walk(block.blocks)
        elif isinstance(block, Items):
            yield from walk(each for item in block.items for each in item)
