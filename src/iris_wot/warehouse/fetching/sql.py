"""The SQL compiler. Names come from the checked catalog, and every value travels as a parameter."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import pairwise
from typing import Any

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.plan import Plan, Window
from iris_wot.warehouse.fetching.windows import Days, is_stock, merged
from iris_wot.warehouse.layout import fact_table, per_column, quoted
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.scope import identity_column

MAX_GROUPS = 50_000
#: Room for the subtotals of as many groups. A result that reaches it has too many.
ROW_LIMIT = 4 * MAX_GROUPS

_EPOCH = date(1970, 1, 1)


@dataclass(frozen=True)
class Read:
    """One statement. Its rows are: which `dimensions` are rolled up, as bits; their values; rows; subjects; sums."""

    fact: str
    prior: bool
    dimensions: tuple[str, ...]
    steps: tuple[str, ...]
    """The labels that its values of `period` count through, from 1."""
    statement: Statement


def compile_plan(plan: Plan) -> Iterator[Read]:
    dimensions = plan.query.dimensions
    others = tuple(name for name in dimensions if name != PERIOD)
    # Totals and subtotals are read and not added up here, since distinct counts, rates and stocks do not add.
    alone: list[tuple[str, ...]] = [(name,) for name in others]
    sets = [*([others] if len(others) > 1 and not plan.steps else []), *alone, ()]
    for fact in plan.facts(plan.metrics):
        for window in filter(None, (plan.current, plan.prior)):
            if fact in window.days:
                statement = _statement(plan, fact, others, sets, window.days[fact], [])
                yield Read(fact, window is plan.prior, others, (), statement)
        for layer in _layers([step for step in plan.steps if fact in step.days], fact):
            days = [step.days[fact][0] for step in layer]
            stepped = list(dict.fromkeys([dimensions, (PERIOD,)]))
            statement = _statement(plan, fact, dimensions, stepped, days, [(start - _EPOCH).days for start, _ in days])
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
    starts: list[int],
) -> Statement:
    catalog = plan.source.catalog
    parameters: dict[str, Any] = {}

    def bind(name: str, kind: str, value: Any) -> str:
        parameters[name] = value
        return f"{{{name}:{kind}}}"

    columns = {name: "_step" if name == PERIOD else identity_column(catalog, name) for name in dimensions}
    selected = [f"grouping({', '.join(columns.values())})" if columns else "0"]
    for column in columns.values():
        if column == "_step":
            steps = bind("first_days", "Array(Int32)", starts)
            column = f"indexOf({steps}, roundDown(toInt32(_day), {steps})) AS _step"
        selected.append(column)
    selected += ["count()", "uniqExact(_subject)" if catalog.min_cell and catalog.facts[fact].subject else "count()"]
    for name in plan.metrics_of(fact):
        kind = catalog.metrics[name].kind
        selected.append(f"{'uniqExact' if kind == 'distinct' else 'sum'}({quoted(name)})")
        if kind == "ratio":
            selected.append(f"sum({quoted(per_column(name))})")

    if is_stock(plan.source, fact):
        tests = [f"_day IN {bind('closing', 'Array(Date32)', [str(day) for day, _ in days])}"]
    else:
        spans = [
            f"_day >= {bind(f'start{n}', 'Date32', str(start))} AND _day < {bind(f'end{n}', 'Date32', str(end))}"
            for n, (start, end) in enumerate(merged(days), 1)
        ]
        tests = [f"({' OR '.join(spans)})"]
    for number, condition in enumerate(plan.conditions, 1):
        if condition.values:
            values = bind(f"values{number}", "Array(String)", list(condition.values))
            tests.append(f"{identity_column(catalog, condition.dimension)} {'NOT ' * condition.exclude}IN {values}")

    lines = [
        f"SELECT {', '.join(selected)}",
        f"FROM {fact_table(plan.source.version, fact)}",
        f"WHERE {' AND '.join(tests)}",
    ]
    if columns:
        listed = ", ".join(f"({', '.join(columns[name] for name in each)})" for each in sets)
        lines += [f"GROUP BY GROUPING SETS ({listed})", f"LIMIT {ROW_LIMIT}"]
    return Statement(sql="\n".join(lines), parameters=parameters)
