"""The query algebra: measures that compose, groupings, and selections. docs/analyses.md says how each is counted.

These are plain values. `fetching/algebra/` has a file for each, which checks it, names it and works it out.
"""

from collections.abc import Callable, Iterator
from datetime import date
from decimal import Decimal
from typing import Annotated, Literal, Self

from pydantic import Field, model_validator

from iris_wot.documents import Record, optional
from iris_wot.warehouse.periods import Grain, Period

Relation = Literal[">", ">=", "<", "<=", "="]
#: As fine and as large as a stored number can be.
Quantity = Annotated[Decimal, Field(max_digits=37, decimal_places=10)]
#: Between which every stored date lies.
FIRST_DAY, LAST_DAY = date(1900, 1, 1), date(2299, 1, 1)

#: The dimensions that a migration, a roll-forward and a vintage curve bring with them.
FROM, TO, LINE, AGE = "from", "to", "line", "age"
#: In a migration: where a record that appears is from, where one that goes is to, and what lies outside the scope.
NEW, CLOSED, OTHER = "(new)", "(closed)", "(other)"
LINES = ("opening", "transfers", "new", "increases", "decreases", "closed", "written_off", "closing")


class Filter(Record):
    dimension: str
    values: tuple[str, ...] = Field(min_length=1)
    """Spelled as in the data."""
    keys: tuple[str, ...] = ()
    """For a dimension with a key, the key of each value. Then these are what is matched."""
    exclude: bool = False


class RecordFilter(Record):
    """Keeps the single records whose column passes, against a `value`, a `day` or an `other` column.

    An empty cell does not. Here and below, a column is one of the catalog's `columns`, or a metric that is a sum,
    for one record's part in it.
    """

    column: str
    op: Relation
    value: Quantity | None = None
    other: str | None = None
    day: Annotated[date, Field(ge=FIRST_DAY, le=LAST_DAY)] | None = optional(None)
    or_empty: bool = optional(False)
    """With `= 0`, an empty cell passes too: `loans with no collateral`."""

    @model_validator(mode="after")
    def _one_side(self) -> Self:
        if [self.value, self.other, self.day].count(None) != 2:
            raise ValueError("give it either `value` or `other`, or `day` for a date")
        if self.or_empty and (self.op != "=" or self.value != 0):
            raise ValueError("`or_empty` goes with `= 0` alone")
        return self


class Count(Record):
    """The records of a fact, or the distinct values that they have in a dimension."""

    op: Literal["count"] = "count"
    fact: str
    distinct: str | None = None


class Aggregate(Record):
    op: Literal["sum", "mean", "min", "max", "percentile"]
    of: str
    """A column."""
    fact: str | None = None
    """By default, the first that has the column."""
    weight: str | None = None
    """For a mean, a column."""
    percent: Annotated[Decimal, Field(gt=0, lt=100, decimal_places=4)] | None = None
    """For a percentile. The median is 50."""

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.percent is None) == (self.op == "percentile") or (self.weight and self.op != "mean"):
            raise ValueError("a percentile, and only that, has a `percent`; only a mean has a `weight`")
        return self


class Filtered(Record):
    op: Literal["filtered"] = "filtered"
    of: "Term"
    filters: tuple[Filter, ...] = ()
    where: tuple[RecordFilter, ...] = ()


class Ratio(Record):
    op: Literal["ratio"] = "ratio"
    of: "Term"
    per: "Term"
    percent: bool | None = None
    """Whether it is shown as a percentage. By default it is, where both sides are the same kind of thing."""


class Difference(Record):
    op: Literal["difference"] = "difference"
    of: "Term"
    less: "Term"


class Share(Record):
    """Of the filtered whole, or of the group of the dimensions `within`. In a trend, that of each step."""

    op: Literal["share"] = "share"
    of: "Term"
    within: tuple[str, ...] = ()


class Change(Record):
    op: Literal["change", "growth"]
    of: "Term"
    against: Literal["previous", "year"] | Period = "previous"


class Running(Record):
    """A flow's total from the start of the period or, with `months`, over that many up to each step's end."""

    op: Literal["running"] = "running"
    of: "Term"
    months: int | None = Field(default=None, ge=1, le=120)


class Average(Record):
    """Over time: the mean of a stock's snapshots, or of a flow's whole steps of the size `per`."""

    op: Literal["average"] = "average"
    of: "Term"
    per: Grain | None = None


class Concentration(Record):
    """The HHI over the groups of a dimension or, with `top`, the share of that many of the largest together."""

    op: Literal["concentration"] = "concentration"
    of: "Term"
    along: str
    top: int | None = Field(default=None, ge=1)


class Moved(Record):
    """The records at either end of a period, by where they were `from` and went `to` along a dimension.

    `move_rate` is the same over all that started where they did.
    """

    op: Literal["moved", "move_rate"]
    of: "Term"
    along: str
    start: tuple[str, ...] = ()
    """Only from these values, as a report shows them. `(new)` is one."""
    end: tuple[str, ...] = ()


class RollForward(Record):
    """A stock's movement, by `line`."""

    op: Literal["roll_forward"] = "roll_forward"
    of: "Term"


class EverRate(Record):
    """A vintage curve: the share of a cohort's records that have ever passed the filters, by `age`."""

    op: Literal["ever_rate"] = "ever_rate"
    fact: str
    filters: tuple[Filter, ...] = ()
    where: tuple[RecordFilter, ...] = ()


Operation = Annotated[
    Count
    | Aggregate
    | Filtered
    | Ratio
    | Difference
    | Share
    | Change
    | Running
    | Average
    | Concentration
    | Moved
    | RollForward
    | EverRate,
    Field(discriminator="op"),
]
#: A name is that of one of the catalog's metrics.
Term = str | Operation


class Bands(Record):
    """Each includes its lower edge. With no edges and no width, the catalog's, or else round ones."""

    kind: Literal["bands"] = "bands"
    of: str
    edges: tuple[Quantity, ...] = Field(default=(), max_length=50)
    width: Annotated[Quantity, Field(gt=0)] | None = None

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if (self.edges and self.width) or list(self.edges) != sorted(set(self.edges)):
            raise ValueError("give it rising `edges` or a `width`, and not both")
        return self


class DatePart(Record):
    """The calendar year, half, quarter or month of a date column, named as a period is: `2024`, `2024-Q3`."""

    kind: Literal["date"] = "date"
    of: str
    grain: Grain = "year"


class Records(Record):
    """Each record of a fact, by its key: a list."""

    kind: Literal["records"] = "records"
    fact: str


Grouping = Annotated[Bands | DatePart | Records, Field(discriminator="kind")]


def parts_of(term: Term) -> Iterator[Term]:
    """The term, and every term inside it."""
    yield term
    if not isinstance(term, str | Count | Aggregate | EverRate):
        yield from parts_of(term.of)
    if isinstance(term, Ratio | Difference):
        yield from parts_of(term.per if isinstance(term, Ratio) else term.less)


def rewritten(term: Term, change: Callable[[Term], Term]) -> Term:
    """With `change` applied to every term inside it, and then to itself."""
    if isinstance(term, str | Count | Aggregate | EverRate):
        return change(term)
    keys = ("of", "per") if isinstance(term, Ratio) else ("of", "less") if isinstance(term, Difference) else ("of",)
    return change(term.model_copy(update={key: rewritten(getattr(term, key), change) for key in keys}))
