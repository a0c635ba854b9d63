"""What a line of a document is made of. A number is never only text: it says what it is and where it comes from."""

from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from string import Formatter
from typing import Literal

from iris_wot.reports.formats import Formats
from iris_wot.reports.recipes import Recipe

Tone = Literal["", "good", "warn", "bad", "severe", "muted"]
#: Between a text and its aside. A plain space is too narrow to part them on paper.
EN_SPACE = "\u2002"


@dataclass(frozen=True, slots=True)
class Sum:
    """Such as the rest of a table: its whole, less the rows that are shown."""

    added: tuple[Recipe, ...]
    taken: tuple[Recipe, ...] = ()


#: A text is the id of a cited figure.
Source = Recipe | Sum | str


@dataclass(frozen=True, slots=True)
class Style:
    """How a number is written: by which method of `Formats`, and in which of its units."""

    form: Literal["short", "signed", "full", "exact", "fixed"]
    unit: str
    digits: int = 0
    """For `short`, how many more than usual. For `full` and `fixed`, the decimal places."""

    def write(self, number: Decimal | None, formats: Formats) -> str:
        if number is None or self.form == "short":
            return formats.short(number, self.unit, self.digits)
        if self.form == "signed":
            return formats.signed(number, self.unit)
        if self.form == "exact":
            return formats.exact(number, self.unit)
        return (formats.full if self.form == "full" else formats.fixed)(number, self.unit, self.digits)

    def value(self, number: Decimal | None, source: Source, formats: Formats) -> "Value":
        return Value(number, self.write(number, formats), self, source)


@dataclass(frozen=True, slots=True)
class Value:
    number: Decimal | None
    """Exact, in base units. None where the data has none, and then `text` says why."""
    text: str
    style: Style
    source: Source

    @property
    def unit(self) -> str:
        """As a figure's."""
        return {"share": "percent", "gap": "points"}.get(self.style.unit, self.style.unit)


@dataclass(frozen=True, slots=True)
class Status:
    """A fact that is so or not, such as a breach. Its source must measure 1."""

    text: str
    tone: Tone
    source: Recipe


@dataclass(frozen=True, slots=True)
class Name:
    """A group. The values in its row are that group's."""

    text: str
    dimension: str
    key: str
    part: int = 0


@dataclass(frozen=True, slots=True)
class Citation:
    word: str
    """What stands before it, and stays on its line."""
    figure: str
    label: str

    @property
    def text(self) -> str:
        return f"{self.word}[{self.figure}]"


@dataclass(frozen=True, slots=True)
class Span:
    text: str
    style: Literal["strong", "emphasis", "code", "quote", "aside", "outside"]
    """`outside` is a number that is not from the data."""


@dataclass(frozen=True, slots=True)
class Sign:
    """A sign that a note explains. A spreadsheet has no notes, and gives its meaning instead."""

    text: str
    meaning: str


@dataclass(frozen=True, slots=True)
class Tick:
    """A number of someone else's paper, as it was written, with the sign of its status."""

    written: str
    sign: str
    status: Literal["proved", "tied", "differs", "untied"]
    number: int | None = None
    """Its place among the paper's numbers. None in a legend."""
    label: str = ""
    target: str = ""
    """The id that it leads to."""
    id: str = ""

    @property
    def text(self) -> str:
        return f"{self.written}\u202f{self.sign}"


Inline = str | Value | Status | Name | Citation | Span | Sign | Tick
Line = tuple[Inline, ...]


def text_of(line: Line) -> str:
    return "".join(each if isinstance(each, str) else each.text for each in line)


def filled(phrase: str, **slots: Inline) -> Line:
    """As `str.format`, but a value stays a value."""
    pieces = ((text, slots[name] if name else "") for text, name, _, _ in Formatter().parse(phrase))
    return tuple(piece for pair in pieces for piece in pair if piece)


def joined(lines: Iterable[Line], between: str = " ") -> Line:
    return tuple(piece for line in lines if line for piece in (between, *line))[1:]
