"""`data_result` and `data_summary`. Scope and suppression have been applied to everything here."""

from collections.abc import Collection, Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, JsonValue, PlainSerializer, model_validator

from iris_wot.documents import Record, optional
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.migrations import from_format_1
from iris_wot.warehouse.periods import Period

#: Written in full, since `str` would turn a zero to ten places into `0E-10`.
Number = Annotated[Decimal, PlainSerializer(lambda number: f"{number:f}", return_type=str, when_used="json")]


class DataResult(Record):
    """The answer as asked. Counts are integers, other numbers decimal strings, and not available is null."""

    columns: tuple[str, ...]
    rows: tuple[dict[str, str | int | None], ...]


class Group(Record):
    keys: dict[str, str] = Field(default_factory=dict)
    """By dimension, as a report shows them. No two groups have the same: a shared name carries its key."""
    values: dict[str, Number | None]
    """By metric. None is not available, which is never zero."""
    parts: dict[str, tuple[Number, Number]] = Field(default_factory=dict)
    """The numerator and denominator of each ratio."""
    operands: dict[str, tuple[Number, Number]] = optional({})
    """The two numbers that a share, a change or a difference is made of. Unlike parts, they need not add up."""
    withheld: tuple[str, ...] = ()
    """The metrics whose value is None because it is withheld."""


class Withheld(Record):
    """That some groups of one breakdown lack a metric's value, or are left out whole, to protect small cells."""

    metric: str
    by: tuple[str, ...]
    """Empty for the total."""
    groups: int


class Slice(Record):
    """Everything measured over one window. Totals come from the warehouse, so distinct counts and rates are right."""

    period: Period
    """The days really covered; where the question named none, those of the data."""
    complete: bool = True
    """False when the period asked for runs past either end of the data."""
    closing: date | None = None
    """The snapshot that stocks are read at."""
    opening: date | None = optional(None)
    """The snapshot that a movement starts from."""
    groups: tuple[Group, ...] = ()
    """Every group, before any top N or threshold: in time order, then in their dimensions' own, else largest first."""
    subtotals: dict[str, tuple[Group, ...]] = Field(default_factory=dict)
    """With several dimensions, the groups of each alone."""
    total: Group
    """Over all groups. For a stock over time it is the closing value, as is a subtotal."""
    withheld: tuple[Withheld, ...] = ()

    def withholds(self, metric: str | None = None, by: Collection[str] | None = None) -> bool:
        """Of this metric and this very breakdown, or of any."""
        return any(metric in (None, each.metric) and (by is None or set(by) == set(each.by)) for each in self.withheld)


class Statement(Record):
    sql: str
    parameters: dict[str, JsonValue] = Field(default_factory=dict)


class DataSummary(Record):
    """All that is needed to recompute any figure of a report, with no warehouse."""

    format: Literal[2] = 2
    catalog: Catalog
    """With the query's own measures and groupings among its metrics and dimensions."""
    version: str
    scope: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    metrics: tuple[str, ...]
    """Those asked for, then their companions."""
    dimensions: tuple[str, ...]
    current: Slice
    shown: tuple[int, ...] = ()
    """For each row of `data_result`, its place in `current.groups`."""
    prior: Slice | None = None
    """The comparable window before, where the data covers it and the question is not itself over time."""
    steps: tuple[Period, ...] = ()
    """With the dimension `period`, its values in time order."""
    incomplete_steps: tuple[str, ...] = ()
    closings: dict[str, date] = Field(default_factory=dict)
    """For each step, the snapshot that stocks are read at."""
    tied: int = 0
    """How many groups a top or bottom N left out although they equal the last one kept. Names break the tie."""
    suppressed: int = 0
    """How many groups are left out whole, as too small or as their complements. Each slice says what else it lacks."""
    shortlisted: bool = optional(False)
    """The groups that are left out are not small, but too many: the answer is a top N, and holds only those."""
    restricted: bool = optional(False)
    """It took the right to records."""
    statements: tuple[Statement, ...] = ()

    @model_validator(mode="before")
    @classmethod
    def _migrated(cls, value: Any) -> Any:
        if not (isinstance(value, dict) and value.get("format") == 1):
            return value
        try:
            return from_format_1(value)
        except (KeyError, TypeError) as error:
            # Another job's summary, or another web's, may have a format 1 of its own.
            raise ValueError("it is not a warehouse summary of format 1") from error

    def withholds(self, metric: str | None = None, by: Collection[str] | None = None) -> bool:
        """In either window."""
        return any(part.withholds(metric, by) for part in (self.current, self.prior) if part)


def summaries_in(field: Mapping[str, Any]) -> list[Mapping[str, Any]]:
    """Those of any job's stored `data_summary`: its parts', or else itself."""
    return [part["summary"] for part in field.get("parts", ())] or [field]


def rows_are_partial(field: Mapping[str, Any]) -> bool:
    """Whether some value of the answer is withheld, from any job's stored `data_summary`."""
    return any(each.get("suppressed") or each.get("current", {}).get("withheld") for each in summaries_in(field))
