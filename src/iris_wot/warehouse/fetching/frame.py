"""A frame: which rows are read, and how they are grouped. An operator asks for its operands in frames of its own."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from decimal import Decimal
from typing import Any

from iris_wot.documents import digest
from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import PERIOD, Dimension, Metric, Text
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.windows import DAY, Days
from iris_wot.warehouse.layout import SCALE, SUBJECT, fact_table
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop

#: A window of a frame: whether it is the prior one, and its step's label if it is a step.
Slot = tuple[bool, str | None]


@dataclass(frozen=True)
class Condition:
    """A filter or a part of the scope, with each value as its column holds it."""

    dimension: str
    values: tuple[str, ...]
    exclude: bool = False
    of_scope: bool = False


@dataclass(frozen=True)
class Window:
    period: Period
    complete: bool
    closing: date | None
    days: Mapping[str, Sequence[Days]]
    """By fact, the days to read. A fact with no data in the window is left out."""
    asked: Days
    """From the first day that it was asked to cover to the last."""
    whole: Days | None = None
    """For a trend's step, all its days, of which the question may leave some out."""
    since: date | None = None
    """For a trend's step, the first day of the period that it is a step of."""

    def labelled(self, label: str) -> "Window":
        return replace(self, period=self.period.model_copy(update={"label": label}))

    def unread(self) -> "Window":
        return replace(self, days={})


class Parameters:
    """The values in the SQL of one fetch. Each is named by its digest, so any two pieces of SQL can be joined."""

    def __init__(self) -> None:
        self._values: dict[str, Any] = {}

    def bind(self, kind: str, value: Any) -> str:
        name = f"v{digest([kind, value])[:12]}"
        self._values[name] = value
        return f"{{{name}:{kind}}}"

    def number(self, value: Decimal) -> str:
        return f"toDecimal128({self.bind('String', f'{value:f}')}, {SCALE})"

    def used_in(self, sql: str) -> dict[str, Any]:
        return {name: self._values[name] for name in re.findall(r"\{(v[0-9a-f]{12}):", sql)}


@dataclass(frozen=True)
class Reckoning:
    """How a metric that no table holds is read."""

    guards: tuple[str, ...] = ()
    """The stored metrics that it could give away. It is withheld wherever one of them is."""
    selects: tuple[str, ...] = ()
    """Its SQL, where that is no plain sum."""
    told: Mapping[str, tuple[str, ...]] = field(default_factory=dict)
    """By dimension, the values whose amounts a plain question gives. They hide no other, so are withheld last."""
    nets: tuple[str, str] | None = None
    """A dimension and its value whose subtotal is always zero. Everyone knows that, so withholding it hides nothing."""


@dataclass(frozen=True)
class Shortlist:
    """The only groups of a dimension that are read. Totals are still of all."""

    dimension: str
    values: tuple[str, ...]
    rest: int
    tied: int
    """How many of the rest equal the last that the ranking keeps."""
    earlier: int
    """How many groups the prior window has in all."""
    statements: tuple[Statement, ...]


@dataclass(frozen=True)
class Frame:
    source: Source
    """Its catalog has the frame's own dimensions and metrics, which are columns of `rows`."""
    dimensions: tuple[str, ...]
    conditions: tuple[Condition, ...]
    current: Window
    prior: Window | None = None
    steps: tuple[Window, ...] = ()
    metrics: tuple[str, ...] = ()
    parameters: Parameters = field(default_factory=Parameters)
    tables: Mapping[str, str] = field(default_factory=dict)
    """By fact, SQL that stands in for its table."""
    columns: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By fact, the columns that are added to it."""
    reckonings: Mapping[str, Reckoning] = field(default_factory=dict)
    protected: bool = True
    """False where the user lists records or names customers by right, so that nothing is withheld."""
    shortlist: Shortlist | None = None

    @property
    def breakdown(self) -> tuple[str, ...]:
        """The dimensions, time aside."""
        return tuple(name for name in self.dimensions if name != PERIOD)

    @property
    def levels(self) -> tuple[tuple[str, ...], ...]:
        """What the current and the prior window are grouped by: the whole breakdown, each part of it, and nothing."""
        whole = [self.breakdown] if len(self.breakdown) > 1 and not self.steps else []
        return (*whole, *((name,) for name in self.breakdown), ())

    def slots(self) -> Iterator[tuple[Slot, Window]]:
        yield (False, None), self.current
        yield from [((True, None), self.prior)] if self.prior else ()
        yield from (((False, step.period.label), step) for step in self.steps)

    def levels_at(self, slot: Slot) -> tuple[tuple[str, ...], ...]:
        """Time aside."""
        return self.levels if slot[1] is None else tuple(dict.fromkeys([self.breakdown, ()]))

    def guards(self, fact: str) -> bool:
        """Whether its small cells are withheld."""
        return self.protected and self.source.catalog.guards(fact)

    def facts(self, metrics: Iterable[str]) -> list[str]:
        return list(dict.fromkeys(self.source.catalog.metrics[name].fact for name in metrics))

    def metrics_of(self, fact: str) -> list[str]:
        return [name for name in self.metrics if self.source.catalog.metrics[name].fact == fact]

    def rows(self, fact: str) -> str:
        """SQL to select from."""
        table = self.tables.get(fact) or fact_table(self.source.version, fact)
        added = "".join(f", {sql} AS {quoted(name)}" for name, sql in self.columns.get(fact, {}).items())
        # A shared upload's subject is an alias, which `*` passes over.
        stored = f"* EXCEPT ({SUBJECT}), {SUBJECT}" if self.source.catalog.facts[fact].subject else "*"
        return f"(SELECT {stored}{added} FROM {table})" if added else table

    def passes(self, column: str, condition: Condition) -> str:
        """SQL for whether a column meets a condition."""
        values = self.parameters.bind("Array(String)", list(condition.values))
        return f"{column} {'NOT ' * condition.exclude}IN {values}"

    def by(self, dimensions: Iterable[str]) -> "Frame":
        """Without `period`, it has no steps."""
        kept = tuple(dict.fromkeys(dimensions))
        return replace(self, dimensions=kept, steps=self.steps if PERIOD in kept else ())

    def narrowed(self, *conditions: Condition) -> "Frame":
        return replace(self, conditions=tuple(dict.fromkeys([*self.conditions, *conditions])))

    def shifted(
        self,
        facts: Sequence[str],
        days_for: Callable[[Window], Days | None],
        since_for: Callable[[date], date | None] = lambda day: day,
    ) -> "Frame":
        """Each window under its own label, over other days. A trend keeps its steps alone, which add up to nothing."""

        def moved(own: Window) -> Window:
            if not (days := days_for(own) if own.days else None):
                return own.unread()
            other = window(self.source, facts, [days]).labelled(own.period.label)
            return replace(other, since=own.since and since_for(own.since))

        current = self.current.unread() if self.steps else moved(self.current)
        return replace(
            self, current=current, prior=self.prior and moved(self.prior), steps=tuple(map(moved, self.steps))
        )

    def with_dimension(self, name: str, by_fact: Mapping[str, str]) -> "Frame":
        """`by_fact` is its SQL, which gives text and never NULL."""
        dimensions = self.source.catalog.dimensions | {name: Dimension(label=Text(en=name))}
        return self._with({"dimensions": dimensions}, {fact: {name: sql} for fact, sql in by_fact.items()})

    def with_metric(self, name: str, metric: Metric, columns: Mapping[str, str], reckoning: Reckoning) -> "Frame":
        frame = self._with({"metrics": self.source.catalog.metrics | {name: metric}}, {metric.fact: columns})
        return replace(frame, reckonings={**self.reckonings, name: reckoning})

    def _with(self, entries: dict[str, Any], added: Mapping[str, Mapping[str, str]]) -> "Frame":
        source = self.source.model_copy(update={"catalog": self.source.catalog.model_copy(update=entries)})
        columns = {fact: {**self.columns.get(fact, {}), **added.get(fact, {})} for fact in {*self.columns, *added}}
        return replace(self, source=source, columns=columns)


def window(
    source: Source, facts: Sequence[str], ranges: Sequence[Days], named: Iterable[Period] = (), year_start: int = 1
) -> Window:
    """Under the name that one of `named` gives its days."""
    days: dict[str, Sequence[Days]] = {}
    closings = set()
    for fact in facts:
        if windows.is_stock(source, fact):
            if found := [day for each in ranges if (day := windows.closing(source, fact, each))]:
                closings.add(found[-1])
                days[fact] = [(found[-1], found[-1] + DAY)]
        elif inside := [part for each in ranges if (part := windows.overlap(each, windows.extent(source, fact)))]:
            days[fact] = inside
    if len(closings) > 1:
        dates = " and ".join(map(str, sorted(closings)))
        raise Stop("unsupported", f"These balances were recorded on different dates, {dates}. Ask for each alone.")
    asked = windows.hull(ranges)
    everything = windows.hull(windows.extent(source, fact) for fact in facts)
    complete = all(windows.is_complete(source, fact, each) for fact in days for each in ranges)
    covered = asked if complete else windows.overlap(asked, everything) or asked
    period = windows.as_period(covered, named, year_start)
    return Window(period, complete, closings.pop() if closings else None, days, asked)
