"""A catalog: a warehouse's governed metrics and dimensions, with the words that people use for them."""

import re
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

import yaml
from pydantic import BeforeValidator, Field, model_validator

from iris_wot.documents import Record, optional
from iris_wot.warehouse.terms import Quantity, Term

Language = Literal["en", "fr"]

#: The dimension of a breakdown over time. No catalog declares it.
PERIOD = "period"
#: ISO 4217's code for no currency.
NO_CURRENCY = "XXX"
#: The value of a dimension where the data has none. Such rows stay, so that groups add up to the total.
BLANK = "(blank)"
#: The most measures that head an overview.
MAX_HEADLINES = 6

Kind = Literal["sum", "count", "distinct", "ratio", "derived"]
Unit = Literal["money", "count", "percent", "points", "number"]


def _as_text(value: Any) -> Any:
    """YAML reads a bare `1` or `60` as a number."""
    return str(value) if type(value) in (int, float) else value


def _as_list(value: Any) -> Any:
    return (value,) if isinstance(value, str | int) else value


def _as_day(value: Any) -> Any:
    if type(value) not in (str, int):
        return value
    from iris_wot.warehouse.files.dates import readings

    if len(days := set(readings(str(value)).values())) != 1:
        raise ValueError(f"{value!r} {'could be two days' if days else 'is not a date'}. Write it as 2024-12-31")
    return days.pop()


def _as_code(value: Any) -> Any:
    return value.strip().upper() if isinstance(value, str) else value


Word = Annotated[str, BeforeValidator(_as_text)]
Names = Annotated[tuple[str, ...], BeforeValidator(_as_list)]
#: SQL over one row of a table and the rows that it refers to: `amount * 1000`, `account.district.name`.
Expression = Annotated[str, BeforeValidator(_as_text)]


class Text(Record):
    en: str
    fr: str | None = None

    @model_validator(mode="before")
    @classmethod
    def _english_alone(cls, value: Any) -> Any:
        if value is None:
            raise ValueError("is empty. Write a few words")
        return {"en": value} if isinstance(value, str) else value

    def to(self, language: Language) -> str:
        return self.fr if language == "fr" and self.fr else self.en


class Dimension(Record):
    label: Text
    """Singular, and lower-case where a sentence would have it so: `branch`, `agence`."""
    plural: Text | None = None
    synonyms: tuple[str, ...] = ()
    aliases: dict[Word, tuple[Word, ...]] = Field(default_factory=dict)
    """Other names for its values: `female: [women, femmes]`."""
    unit: Text | None = None
    """For values that are bare numbers, what they count: `months`."""
    key_label: str | None = None
    """Set where groups are told apart by a key, and so may share a name: `CERT`."""
    personal: bool | None = optional(None)
    """Whether its values name people or customers, where IRIS is not to judge. Unset, it is in no version's digest."""
    order: tuple[Word, ...] | Literal["natural"] = optional(())
    """Its values from first to last, best first where it measures risk. `natural` is A to Z, with 2 before 10."""
    default: Annotated[tuple[Word, ...], BeforeValidator(_as_list)] = optional(())
    """The values that mean default."""
    description: Text | None = optional(None)
    """For a report's method."""
    flag: Annotated[tuple[Word, ...], BeforeValidator(_as_list)] = optional(())
    """For one that says yes or no, the values that mean yes. Its label then names those records: `secured loans`."""

    def position(self, value: str) -> tuple[Any, ...]:
        """A key that sorts its values. Those that `order` does not list come last, and a blank after them."""
        listed = () if self.order == "natural" else self.order
        pieces = re.split(r"((?:^-)?\d+(?:\.\d+)?)", value.casefold())
        natural = [Decimal(piece) if at % 2 else piece for at, piece in enumerate(pieces)]
        return listed.index(value) if value in listed else len(listed), value == BLANK, natural


class RecordColumn(Record):
    """A number or a date that each record has: for a median, a band, a filter on records or a vintage."""

    label: Text
    synonyms: tuple[str, ...] = ()
    unit: Literal["money", "count", "percent", "number", "date"] = "number"
    """Only money and counts are ever summed. A percentage is held as a fraction."""
    bands: tuple[Quantity, ...] = ()
    """The catalog's own edges, rising."""
    worse: Literal["high", "low"] | None = None


class Derivation(Record):
    """What code works out about a metric that is made from others."""

    term: Term
    facts: tuple[str, ...]
    cuts: tuple[str, ...]
    stock: bool
    """It stands at a date, and is not of a period."""
    arithmetic: Literal["quotient", "difference", "growth"] | None = None
    """How a value follows from the two `parts` or `operands` that its group keeps."""
    by: str = ""
    """Whose saved definition it is, until the catalog's owner adopts it."""
    brief: Text | None = optional(None)
    """Its label where a sentence says the rest: the stock of a movement, or a share without what it is within."""


class Metric(Record):
    label: Text
    """As a sentence would have it: `amount disbursed`, `montant décaissé`."""
    description: Text
    synonyms: tuple[str, ...] = ()
    fact: str
    kind: Kind
    """Nothing can be put together from the groups of one that is `derived`, such as a median."""
    unit: Unit
    counts: Text | None = None
    """For a count, the plural of what it counts: `loans`, `prêts`."""
    worse: Literal["high", "low"] | None = None
    """Set on a measure of risk."""
    companions: tuple[str, ...] = ()
    """Metrics that a report shows beside this one."""
    value: Expression | None = None
    """What is summed or counted once each; a ratio's numerator. A count has none."""
    per: Expression | None = None
    """A ratio's denominator."""
    where: Expression | None = None
    """Only rows that meet this add to the metric. The others still make a group, whose sum is 0."""
    each: RecordColumn | None = optional(None)
    """For a sum, the name and the bands of one record's part in it: `loan amount`. The unit is the metric's."""
    write_offs: str | None = optional(None)
    """For a stock, the metric of what is written off it, record by record."""
    budget: str | None = optional(None)
    """The metric that is its budget."""
    flow: str | None = optional(None)
    """For a stock of a loan tape, the flow that has the same figures by origination: the amount lent."""
    apart: str | None = optional(None)
    """A dimension across whose values it is never added up or averaged: the currency, or actual and budget."""
    priced: bool = optional(False)
    """Its `number` is an amount of money whose currency is not known, or is not the catalog's. It is shown bare."""
    derived: Derivation | None = optional(None)
    """Set by code alone."""

    @property
    def is_money(self) -> bool:
        return self.unit == "money" or self.priced

    @property
    def additive(self) -> bool:
        """Its groups add up to its total. Over time that holds only for a flow."""
        return self.kind in ("sum", "count")


class Topic(Record):
    """What an open question can ask about: `credit risk`."""

    label: Text
    synonyms: tuple[str, ...] = ()
    metrics: Names = Field(min_length=1, max_length=MAX_HEADLINES)
    """The first one leads."""
    by: Names = ()
    """The breakdowns to try first."""


class RecordKey(Record):
    key: Names = Field(min_length=1)
    """What tells a record from the others of its date, and stays with it from one date to the next."""
    label: Text = Text(en="record", fr="enregistrement")
    plural: Text = Text(en="records", fr="enregistrements")


class Fact(Record):
    """A table of events (a flow) or of snapshots (a stock)."""

    kind: Literal["flow", "stock"]
    dimensions: dict[str, str]
    """The dimensions that it can be cut by, each with its column."""
    table: str = ""
    date: Expression = ""
    where: Expression | None = None
    """Which rows of the table belong to it."""
    keys: dict[str, Expression] = Field(default_factory=dict)
    """For each of its dimensions that has a `key_label`, the key."""
    subject: Expression | None = None
    """Whom `min_cell` counts and protects, such as the customer. Without it, rows are counted."""
    undecided: bool = False
    """On a stock: nobody has said that it is one. It may be a flow, so no one figure stands for several dates."""
    record: RecordKey | None = optional(None)
    columns: dict[str, Expression] | None = optional(None)
    """Those of the catalog's `columns` that it has, each with its expression. Unset, a load finds them."""
    originated: str | None = optional(None)
    """The column that vintages go by."""
    impersonal: bool = optional(False)
    """Its rows are about no customer, as a budget's are, so none is withheld."""
    once: Expression | None = optional(None)
    """For a flow over snapshots, their date. Each record then counts once, as it stood in its first."""


class OpenQuestion(Record):
    """What an import could not tell. No figure that depends on it is given until its importer has answered."""

    text: Text
    choices: dict[Word, Text] = Field(default_factory=dict)
    """By the answer's value. A user who may not answer gets none."""
    metrics: Names = ()
    columns: Names = ()
    dimensions: Names = ()
    facts: Names = optional(())
    """Every figure of these depends on it, as those of `metrics` do."""
    when: Literal["always", "over_time", "across_dates"] = "always"
    """For `metrics` and `facts`: `over_time` needs a period or a trend, and `across_dates` several snapshots."""


class Column(Record):
    type: Literal["text", "integer", "decimal", "date", "boolean"]
    header: Word | None = None
    """Its heading in the file, where that is not its name."""
    format: str | None = None
    """For a date, a `strptime` pattern such as `%d/%m/%Y`, or `excel`, `sas` or `unix` for a count of days."""
    missing: tuple[Word, ...] = ()
    """What this column alone writes for no value."""
    respell: dict[Word, Word] = Field(default_factory=dict)
    """For text, stray spellings with the value that each means: `LYON: Lyon`."""
    times: Quantity | None = optional(None)
    """What brings a number to base units: 1000, or 0.01 for points. A cell with a `%` is in them already."""
    latest_year: int | None = optional(None)
    """The last year that two digits can stand for. By default it is 2068."""
    month_end: bool = optional(False)
    """A date stands for the end of its month."""
    value: Word | None = optional(None)
    """What every row has, where the file has no such column. An empty text is no value."""

    @model_validator(mode="before")
    @classmethod
    def _type_alone(cls, value: Any) -> Any:
        return {"type": value} if isinstance(value, str) else value


class Reference(Record):
    """Leads to at most one row, since `by` is matched with the whole key of `table`."""

    table: str
    by: Names = Field(min_length=1)


class Across(Record):
    """Periods across a file's header. Each cell under one becomes a row."""

    date: Word = "Date"
    value: Word = "Amount"
    """The headings of the two columns that it makes. `Balance Jan 2026` has its own heading, `Balance`."""
    year: int | None = Field(default=None, ge=1900, le=2298)
    """That of months and quarters which name none."""


class CurrencyColumn(Record):
    """A column that the file lacks, made from the signs or the formats of its amounts."""

    of: Annotated[tuple[Word, ...], BeforeValidator(_as_list), Field(min_length=1)]
    header: Word = "Currency"


class Table(Record):
    file: str = ""
    """A path or a glob, inside the data folder."""
    clickhouse: str = ""
    """In place of a file, a table or view of the warehouse's own server: `database.table`."""
    sheet: Annotated[tuple[Word, ...], BeforeValidator(_as_list)] = ()
    """Of a workbook. Several make one table."""
    columns: dict[str, Column] = Field(default_factory=dict)
    key: Names = ()
    where: Expression | None = None
    """Which rows of the file to keep. The key must be unique among these."""
    references: dict[str, Reference] = Field(default_factory=dict)
    encoding: str | None = None
    decimal: Literal[".", ","] | None = None
    """The decimal mark, for a file whose numbers do not show it."""
    missing: tuple[Word, ...] = ()
    """What the file writes for no value, beside an empty cell."""
    skip: dict[Word, tuple[Word, ...]] = Field(default_factory=dict)
    """By heading, the labels of rows that are no data: `Branch: [Total]`."""
    skip_lines: tuple[int, ...] | dict[Word, tuple[int, ...]] = optional(())
    """The lines of rows that are no data, and have no label to tell them by. With several sheets, by sheet."""
    rows: int | None = optional(None)
    """How many rows the file must give, so that `skip_lines` is not applied to another file unnoticed."""
    header_rows: Literal[1, 2, 3] = optional(1)
    fill_down: Annotated[tuple[Word, ...], BeforeValidator(_as_list)] = optional(())
    """The headings of columns in which an empty cell repeats the label above it."""
    across: Across | None = optional(None)
    currency_column: CurrencyColumn | None = optional(None)
    also: tuple["Table", ...] = optional(())
    """More files, each described as a table is. The columns that one does not list are as here."""

    def parts(self) -> list["Table"]:
        """Each file's whole description."""
        more = (each.model_copy(update={"columns": self.columns | each.columns}) for each in self.also)
        return [self.model_copy(update={"also": ()}), *more]


class Catalog(Record):
    format: Literal[1] = 1
    name: str
    title: Text
    source: str = ""
    """Who made the data; every report prints it."""
    synthetic: bool = False
    currency: Annotated[str, BeforeValidator(_as_code)]
    as_of: Annotated[date, BeforeValidator(_as_day)]
    fiscal_year_start: int = Field(default=1, ge=1, le=12)
    min_cell: int = Field(default=0, ge=0)
    """Groups of fewer subjects than this are withheld."""
    tables: dict[str, Table] = Field(default_factory=dict)
    facts: dict[str, Fact]
    dimensions: dict[str, Dimension]
    columns: dict[str, RecordColumn] = optional({})
    metrics: dict[str, Metric]
    headlines: Annotated[Names, Field(max_length=MAX_HEADLINES)] = optional(())
    """The metrics of an overview that names no topic."""
    topics: dict[str, Topic] = optional({})
    records: Annotated[tuple[Word, ...], BeforeValidator(_as_list)] = optional(())
    """The users who may list its records and see its customers' names."""
    examples: tuple[str, ...] = ()
    """Questions that it can answer."""
    open_questions: dict[str, OpenQuestion] = optional({})
    """By the key of the answer that settles each."""
    reconciled: tuple[Text, ...] = optional(())
    """What its data was held against, for a report's sources. It gives no figure, since every scope sees it."""

    @model_validator(mode="before")
    @classmethod
    def _written(cls, value: Any) -> Any:
        if not isinstance(value, dict | cls):
            raise ValueError("it is empty, or holds no `key: value` lines")
        return value

    def is_money(self, name: str) -> bool:
        """Of a column or a metric, in whatever currency."""
        return self.columns[name].unit == "money" if name in self.columns else self.metrics[name].is_money

    def is_stock(self, metric: str) -> bool:
        own = self.metrics[metric]
        return own.derived.stock if own.derived else self.facts[own.fact].kind == "stock"

    def guards(self, fact: str) -> bool:
        """Whether a fact's small cells are protected."""
        return self.min_cell > 1 and not self.facts[fact].impersonal

    def facts_of(self, metric: str) -> tuple[str, ...]:
        own = self.metrics[metric]
        return own.derived.facts if own.derived else (own.fact,)

    def cuts(self, metric: str) -> tuple[str, ...]:
        """The dimensions that a metric can be broken down or filtered by."""
        own = self.metrics[metric]
        return own.derived.cuts if own.derived else tuple(self.facts[own.fact].dimensions)

    def columns_of(self, fact: str) -> tuple[str, ...]:
        """What each of its records has: its own columns, then its part in each sum."""
        sums = (name for name, m in self.metrics.items() if (m.fact, m.kind, m.derived) == (fact, "sum", None))
        return (*(self.facts[fact].columns or ()), *sums)

    def column(self, name: str) -> RecordColumn:
        if name in self.columns:
            return self.columns[name]
        metric = self.metrics[name]
        own = metric.each or RecordColumn(label=metric.label)
        return own.model_copy(update={"unit": metric.unit, "worse": own.worse or metric.worse})


class _Dumper(yaml.CSafeDumper):
    def ignore_aliases(self, data: Any) -> bool:
        return True


def write_catalog(document: dict[str, Any]) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, allow_unicode=True, default_flow_style=None, width=120)
