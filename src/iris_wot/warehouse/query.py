"""`parsed_query`: a question as the catalog understands it."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.periods import Grain, Period


class Filter(Record):
    dimension: str
    values: tuple[str, ...] = Field(min_length=1)
    """Spelled as in the data."""
    keys: tuple[str, ...] = ()
    """For a dimension with a key, the key of each value. Then these are what is matched."""
    exclude: bool = False


class Threshold(Record):
    """Keeps the groups whose metric passes. The value is in base units; a rate is a fraction."""

    metric: str
    op: Literal[">", ">=", "<", "<=", "="]
    value: Decimal


class Rank(Record):
    metric: str
    count: int = Field(ge=1)
    order: Literal["top", "bottom"] = "top"


class Query(Record):
    format: Literal[1] = 1
    catalog: str
    language: Language = "en"
    domain: str = ""
    """The fact of the first metric."""
    metrics: tuple[str, ...] = Field(min_length=1)
    dimensions: tuple[str, ...] = ()
    """`period` is among them for a trend or a comparison of periods."""
    periods: tuple[Period, ...] = ()
    """None: all time for a flow, the latest date for a stock. One: the window. Several: the periods compared."""
    grain: Grain | None = None
    """The steps of a trend. Without it, `period` has one value for each of `periods`."""
    year_start: int = Field(default=1, ge=1, le=12)
    """The first month of the years that `grain` divides."""
    filters: tuple[Filter, ...] = ()
    thresholds: tuple[Threshold, ...] = ()
    rank: Rank | None = None
    reading: str = ""
    """The whole query in words, in its language, written by code."""
    assumptions: tuple[str, ...] = ()
    notes_applied: tuple[str, ...] = ()
    """The reviewers' notes that this reading took in. Any other note left the query as it was."""
