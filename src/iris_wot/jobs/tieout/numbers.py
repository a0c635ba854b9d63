"""What a tie-out reads, and what it says of each number."""

from typing import Literal

from iris_wot.documents import Record
from iris_wot.jobs.tieout.basis import Basis

Status = Literal["proved", "tied", "differs", "untied"]


class Passage(Record):
    """A paragraph, a table's cell or a chart's point, with the words that lead to it."""

    text: str
    place: str = ""
    """For a person: `paragraph 12`, `slide 3, table 1, row 2, column 4`."""
    kind: Literal["prose", "heading", "cell", "point"] = "prose"
    headings: tuple[str, ...] = ()
    """Those that it stands under, outermost first, then its table's caption or its chart's title."""
    row: tuple[str, ...] = ()
    """A cell's row headers, or a point's category."""
    column: tuple[str, ...] = ()
    """A cell's column headers, or a point's series and the title of its axis."""


class Tie(Record):
    """What a person has said of a number, which holds for the next edition too."""

    anchor: str
    """A `Number.anchor`."""
    question: str = ""
    """The question whose answer it is. With none, it is from elsewhere."""
    source: str = ""
    """Where from, if not from the data."""
    by: str = ""


class Number(Record):
    text: str
    """As written, with its sign, currency and unit."""
    status: Status
    reading: str | None = None
    """The figure that it was held against, in words."""
    value: str | None = None
    """That figure in base units, as a decimal."""
    unit: str = ""
    """Of `value`: `plain`, `money`, `percent`, `points` or `times`. Rates are fractions."""
    shown: str = ""
    """`value` for a person: `EUR 412,530,118 (412.53m)`."""
    basis: Basis | None = None
    """How `value` follows from the answers. `basis.parts` are those that it rests on."""
    stale: bool = False
    """It differs, and is the figure of the period before."""
    note: str = ""
    """Why it is untied, that it is last period's, or who tied it."""
    place: str = ""
    passage: int = 0
    start: int = 0
    end: int = 0
    """Where its text stands in that passage."""
    anchor: str = ""
    """Tells it from the paper's other numbers by its words alone, so it stays when figures and dates move on."""
