"""The SQL compiler. Names come from the checked catalog, and every value travels as a parameter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.plan import Plan, Window
from iris_wot.warehouse.fetching.validation import Condition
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


def compile_plan(plan: Plan) -> Iterator[Read]:
    # Totals and subtotals are read and not added up here, since distinct counts, rates and stocks do not add.
    dimensions, others = plan.query.dimensions, plan.breakdown
    for fact in plan.facts(plan.metrics):
        for window in filter(None, (plan.current, plan.prior)):
            if fact in window.days:
                statement = _statement(plan, fact, others, plan.levels, window.days[fact])
                yield Read(fact, window is plan.prior, others, (), statement)
        for layer in _layers([step for step in plan.steps if fact in step.days], fact):
            days = [step.days[fact][0] for step in layer]
            stepped = list(dict.fromkeys([dimensions, (PERIOD,)]))
            statement = _statement(plan, fact, dimensions, stepped, days)
            yield Read(fact, False, dimensions, tuple(step.period.label for step in layer), statement)


def _layers(steps: list[Window], fact: str) -> list[list[Window]]:
    """A row falls in one step of a statement, so steps that overlap each get their own."""
    if all(one.days[fact][0][1] <= other.days[fact][0][0] for one, other in pairwise(steps)):
        return [steps] if steps else []
    return [[step] for step in steps]


def _statement(
    plan: Plan,
    fact: str,
    dimensions: tuple[str, ...],
    sets: Sequence[tuple[str, ...]],
    days: Sequence[Days],
) -> Statement:
    catalog, sql = plan.source.catalog, Builder(plan, fact)
    columns = {name: "_step" if name == PERIOD else identity_column(catalog, name) for name in dimensions}
    selected = [f"grouping({', '.join(columns.values())})" if columns else "0"]
    selected += [sql.step([start for start, _ in days]) if name == PERIOD else own for name, own in columns.items()]
    selected.append("count()")
    for name in plan.metrics_of(fact):
        sums = [f"sum({quoted(column)})" for column in summed_columns(name, catalog.metrics[name])]
        selected += sums or [f"uniqExact({quoted(name)})"]
    listed = ", ".join(f"({', '.join(columns[name] for name in each)})" for each in sets)
    ending = [f"GROUP BY GROUPING SETS ({listed})", f"LIMIT {ROW_LIMIT}"] if columns else []
    return sql.statement(selected, [sql.days(days), *sql.tests(plan.conditions)], *ending)


class Builder:
    """The pieces of one statement on a fact's table. It keeps the parameters that they bind."""

    def __init__(self, plan: Plan, fact: str) -> None:
        self.plan, self.fact, self.table = plan, fact, fact_table(plan.source.version, fact)
        self._parameters: dict[str, Any] = {}

    def step(self, starts: Sequence[date]) -> str:
        """The column `_step`: which of these first days a row comes under, from 1."""
        steps = self._bind("first_days", "Array(Int32)", [(start - _EPOCH).days for start in starts])
        return f"indexOf({steps}, roundDown(toInt32(_day), {steps})) AS _step"

    def days(self, days: Sequence[Days]) -> str:
        if is_stock(self.plan.source, self.fact):
            return f"_day IN {self._bind('closing', 'Array(Date32)', [str(day) for day, _ in days])}"
        spans = [
            f"_day >= {self._bind(f'start{n}', 'Date32', str(start))} "
            f"AND _day < {self._bind(f'end{n}', 'Date32', str(end))}"
            for n, (start, end) in enumerate(merged(days), 1)
        ]
        return f"({' OR '.join(spans)})"

    def tests(self, conditions: Sequence[Condition]) -> list[str]:
        """Of those among the plan's conditions."""
        return [
            f"{identity_column(self.plan.source.catalog, each.dimension)} {'NOT ' * each.exclude}IN "
            + self._bind(f"values{number}", "Array(String)", list(each.values))
            for number, each in enumerate(self.plan.conditions, 1)
            if each.values and each in conditions
        ]

    def statement(self, selected: Sequence[str], tests: Sequence[str], *ending: str) -> Statement:
        lines = [f"SELECT {', '.join(selected)}", f"FROM {self.table}", f"WHERE {' AND '.join(tests) or 'true'}"]
        return Statement(sql="\n".join([*lines, *ending]), parameters=self._parameters)

    def _bind(self, name: str, kind: str, value: Any) -> str:
        self._parameters[name] = value
        return f"{{{name}:{kind}}}"
