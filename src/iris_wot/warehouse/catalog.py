"""A catalog: a warehouse's governed metrics and dimensions, with the words that people use for them."""

from datetime import date
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record

Language = Literal["en", "fr"]

#: The dimension of a breakdown over time. No catalog declares it.
PERIOD = "period"


class Text(Record):
    en: str
    fr: str | None = None

    def to(self, language: Language) -> str:
        return self.fr if language == "fr" and self.fr else self.en


class Dimension(Record):
    label: Text
    """Singular, and lower-case where a sentence would have it so: `branch`, `agence`."""
    plural: Text | None = None
    synonyms: tuple[str, ...] = ()
    aliases: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Other names for its values: `female: [women, femmes]`."""
    unit: Text | None = None
    """For values that are bare numbers, what they count: `months`."""
    key_label: str | None = None
    """Set where groups are told apart by a key, and so may share a name: `CERT`."""


class Metric(Record):
    label: Text
    """As a sentence would have it: `amount disbursed`, `montant décaissé`."""
    description: Text
    synonyms: tuple[str, ...] = ()
    fact: str
    kind: Literal["sum", "count", "distinct", "ratio"]
    unit: Literal["money", "count", "percent", "number"]
    counts: Text | None = None
    """For a count, the plural of what it counts: `loans`, `prêts`."""
    worse: Literal["high", "low"] | None = None
    """Set on a measure of risk."""
    companions: tuple[str, ...] = ()
    """Metrics that a report shows beside this one."""

    @property
    def additive(self) -> bool:
        """Its groups add up to its total. Over time that holds only for a flow."""
        return self.kind in ("sum", "count")


class Fact(Record):
    """A table of events (a flow) or of snapshots (a stock)."""

    kind: Literal["flow", "stock"]
    dimensions: dict[str, str]
    """The dimensions that it can be cut by, each with its column."""


class Catalog(Record):
    format: Literal[1] = 1
    name: str
    title: Text
    source: str = ""
    """Who made the data; every report prints it."""
    synthetic: bool = False
    currency: str
    as_of: date
    fiscal_year_start: int = Field(default=1, ge=1, le=12)
    facts: dict[str, Fact]
    dimensions: dict[str, Dimension]
    metrics: dict[str, Metric]
    examples: tuple[str, ...] = ()
    """Questions that it can answer."""

    def is_stock(self, metric: str) -> bool:
        return self.facts[self.metrics[metric].fact].kind == "stock"

    def cuts(self, metric: str) -> tuple[str, ...]:
        """The dimensions that a metric can be broken down or filtered by."""
        return tuple(self.facts[self.metrics[metric].fact].dimensions)
