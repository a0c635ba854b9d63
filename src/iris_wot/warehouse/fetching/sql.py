"""The SQL compiler. Names come from the checked catalog, and every value travels as a parameter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.frame import Condition, Frame, Window
from iris_wot.warehouse.fetching.windows import Days, is_stock, merged
from iris_wot.warehouse.layout import fact_table, identity_column, summed_columns
from iris_wot.warehouse.result import Statement

MAX_GROUPS = 50_000
#: Room for the subtotals of as many groups. A result that reaches it has too many.
ROW_LIMIT = 4 * MAX_GROUPS

_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Read:
    """One statement. Its rows are: which `dimensions` are rolled up, as bits; their values; rows; sums."""

    fact: str
    prior: bool
    dimensions: tuple[str, ...]
    steps: tuple[str, ...]
    """The labels that its values of `period` count through, from 1."""
    statement: Statement


def compile_frame(frame: Frame) -> Iterator[Read]:
    # Totals and subtotals are read and not added up here, since distinct counts, rates and stocks do not add.
    dimensions, others = frame.dimensions, frame.breakdown
    for fact in frame.facts(frame.metrics):
        for window in filter(None, (frame.current, frame.prior)):
            if fact in window.days:
                statement = _statement(frame, fact, others, frame.levels, window.days[fact])
                yield Read(fact, window is frame.prior, others, (), statement)
        for layer in _layers([step for step in frame.steps if fact in step.days], fact):
            days = [step.days[fact][0] for step in layer]
            stepped = list(dict.fromkeys([dimensions, (PERIOD,)]))
            statement = _statement(frame, fact, dimensions, stepped, days)
            yield Read(fact, False, dimensions, tuple(step.period.label for step in layer), statement)


def selects(frame: Frame, name: str) -> Sequence[str]:
    """The aggregates that a metric is read with."""
    if name in frame.reckonings and (own := frame.reckonings[name].selects):
        return own
    sums = [f"sum({quoted(column)})" for column in summed_columns(name, frame.source.catalog.metrics[name])]
    return sums or [f"uniqExact({quoted(name)})"]


def _layers(steps: list[Window], fact: str) -> list[list[Window]]:
    """A row falls in one step of a statement, so steps that overlap each get their own."""
    if all(one.days[fact][0][1] <= other.days[fact][0][0] for one, other in pairwise(steps)):
        return [steps] if steps else []
    return [[step] for step in steps]


def _statement(
    frame: Frame,
    fact: str,
    dimensions: tuple[str, ...],
    sets: Sequence[tuple[str, ...]],
    days: Sequence[Days],
) -> Statement:
    catalog, sql = frame.source.catalog, Builder(frame, fact)
    columns = {name: "_step" if name == PERIOD else identity_column(catalog, name) for name in dimensions}
    selected = [f"grouping({', '.join(columns.values())})" if columns else "0"]
    selected += [sql.step([start for start, _ in days]) if name == PERIOD else own for name, own in columns.items()]
    selected.append("count()")
    for name in frame.metrics_of(fact):
        selected += selects(frame, name)
    listed = ", ".join(f"({', '.join(columns[name] for name in each)})" for each in sets)
    ending = [f"GROUP BY GROUPING SETS ({listed})"]
    if (picked := frame.shortlist) and (column := columns.get(picked.dimension)):
        ending.append(f"HAVING grouping({column}) = 1 OR {frame.passes(column, Condition('', picked.values))}")
    ending = [*ending, f"LIMIT {ROW_LIMIT}"] if columns else []
    return sql.statement(selected, [sql.days(days), *sql.tests(frame.conditions)], *ending)


class Builder:
    """The pieces of one statement on a fact's table. It keeps the parameters that they bind."""

    def __init__(self, frame: Frame, fact: str) -> None:
        self.frame, self.fact, self.table = frame, fact, fact_table(frame.source.version, fact)
        self._parameters: dict[str, Any] = {}

    def step(self, starts: Sequence[date]) -> str:
        """The column `_step`: which of these first days a row comes under, from 1."""
        steps = self._bind("first_days", "Array(Int32)", [(start - _EPOCH).days for start in starts])
        return f"indexOf({steps}, roundDown(toInt32(_day), {steps})) AS _step"

    def days(self, days: Sequence[Days]) -> str:
        if is_stock(self.frame.source, self.fact):
            return f"_day IN {self._bind('closing', 'Array(Date32)', [str(day) for day, _ in days])}"
        spans = [
            f"_day >= {self._bind(f'start{n}', 'Date32', str(start))} "
            f"AND _day < {self._bind(f'end{n}', 'Date32', str(end))}"
            for n, (start, end) in enumerate(merged(days), 1)
        ]
        return f"({' OR '.join(spans)})"

    def tests(self, conditions: Sequence[Condition]) -> list[str]:
        """Of those among the frame's conditions."""
        return [
            f"{identity_column(self.frame.source.catalog, each.dimension)} {'NOT ' * each.exclude}IN "
            + self._bind(f"values{number}", "Array(String)", list(each.values))
            for number, each in enumerate(self.frame.conditions, 1)
            if each.values and each in conditions
        ]

    def statement(self, selected: Sequence[str], tests: Sequence[str], *ending: str) -> Statement:
        lines = [f"SELECT {', '.join(selected)}", f"FROM {self.frame.rows(self.fact)}"]
        sql = "\n".join([*lines, f"WHERE {' AND '.join(tests) or 'true'}", *ending])
        return Statement(sql=sql, parameters=self._parameters | self.frame.parameters.used_in(sql))

    def _bind(self, name: str, kind: str, value: Any) -> str:
        self._parameters[name] = value
        return f"{{{name}:{kind}}}"
