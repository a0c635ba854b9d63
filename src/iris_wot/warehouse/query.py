"""`parsed_query`: a question as the catalog understands it."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record, optional
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.periods import Grain, Period
from iris_wot.warehouse.terms import Filter as Filter
from iris_wot.warehouse.terms import Grouping, RecordFilter, Relation, Term


class Definition(Record):
    """A measure that the catalog's file does not have."""

    term: Term
    label: str = optional("")
    """The name that it was saved under. Without one, code names it after its term."""
    by: str = optional("")
    """Whose definition it is, until the catalog's owner adopts it."""


class Threshold(Record):
    """Keeps the groups whose metric passes. The value is in base units; a rate is a fraction."""

    metric: str
    op: Relation
    value: Decimal


class Rank(Record):
    metric: str
    count: int = Field(ge=1)
    order: Literal["top", "bottom"] = "top"
    within: tuple[str, ...] = optional(())
    """The dimensions in each of whose groups that many are kept."""


class Query(Record):
    format: Literal[1] = 1
    catalog: str
    language: Language = "en"
    domain: str = ""
    """The fact of the first metric."""
    metrics: tuple[str, ...] = Field(min_length=1)
    """Of `measures`, or else of the catalog."""
    measures: dict[str, Definition] = optional({})
    dimensions: tuple[str, ...] = ()
    """Of `groupings`, or else of the catalog. `period` is among them for a trend or a comparison of periods."""
    groupings: dict[str, Grouping] = optional({})
    periods: tuple[Period, ...] = ()
    """None: all time for a flow, the latest date for a stock. One: the window. Several: the periods compared."""
    grain: Grain | None = None
    """The steps of a trend. Without it, `period` has one value for each of `periods`."""
    year_start: int = Field(default=1, ge=1, le=12)
    """The first month of the years that `grain` divides."""
    filters: tuple[Filter, ...] = ()
    where: tuple[RecordFilter, ...] = optional(())
    thresholds: tuple[Threshold, ...] = ()
    rank: Rank | None = None
    reading: str = ""
    """The whole query in words, in its language, written by code."""
    assumptions: tuple[str, ...] = ()
    notes_applied: tuple[str, ...] = ()
    """The reviewers' notes that this reading took in. Any other note left the query as it was."""
