"""Running a plan's statements side by side. What is withheld goes no further than here, not even into a span."""

import asyncio
from collections import defaultdict
from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from functools import cache
from itertools import islice

from iris_wot.tracing.spans import span
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.cells import Cell, Cells, Place
from iris_wot.warehouse.fetching.plan import Plan
from iris_wot.warehouse.fetching.sql import MAX_GROUPS, ROW_LIMIT, Read, compile_plan
from iris_wot.warehouse.fetching.suppression import withheld
from iris_wot.warehouse.fetching.windows import is_stock
from iris_wot.warehouse.layout import Rows, fact_table
from iris_wot.warehouse.result import Statement
from iris_wot.wot.agent.desk import Stop

Select = Callable[[Statement], Awaitable[Rows]]

TRACED_ROWS = 1000


@dataclass(frozen=True)
class Reading:
    """One fact over one window."""

    cells: Cells
    hidden: set[Place]


@dataclass(frozen=True)
class Readings:
    current: dict[str, Reading]
    prior: dict[str, Reading]
    statements: tuple[Statement, ...]


def too_many() -> Stop:
    return Stop("unsupported", f"The answer has over {MAX_GROUPS:,} groups. Add a filter, or use a coarser breakdown.")


async def read(plan: Plan, select: Select) -> Readings:
    reads = list(compile_plan(plan))
    min_cell = plan.source.catalog.min_cell
    found: dict[tuple[str, bool], Cells] = defaultdict(dict)
    # Whether a cell is withheld can hang on another statement's rows, so no span closes before those are in.
    together = {each: asyncio.Barrier(len(group) if min_cell else 1) for each, group in _by_window(reads).items()}

    @cache
    def hidden(fact: str, prior: bool) -> set[Place]:
        return withheld(found[fact, prior], min_cell, _closing_step(plan, fact)) if min_cell else set()

    async def run(each: Read) -> None:
        table = fact_table(plan.source.version, each.fact)
        attributes = {
            "db.system.name": "clickhouse",
            "db.operation.name": "SELECT",
            "db.collection.name": table,
            "db.query.text": each.statement.sql,
            "iris.input": each.statement.parameters,
        }
        with span(f"SELECT {table}", attributes, client=True) as current:
            rows = await select(each.statement)
            if len(rows) >= ROW_LIMIT:
                raise too_many()
            cells = _cells(plan, each, rows)
            found[each.fact, each.prior].update(cells)
            await together[each.fact, each.prior].wait()
            shown = [place for place in sorted(cells, key=str) if place not in hidden(each.fact, each.prior)]
            traced = [[*place, cells[place].sums] for place in islice(shown, TRACED_ROWS)]
            output = {"rows": traced, "cut": len(shown) - len(traced), "withheld": len(cells) - len(shown)}
            current.set({"db.response.returned_rows": len(rows), "iris.output": output})

    try:
        async with asyncio.TaskGroup() as tasks:
            for each in reads:
                tasks.create_task(run(each))
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__

    def readings(prior: bool) -> dict[str, Reading]:
        return {
            fact: Reading(
                {p: c for p, c in found[fact, prior].items() if p not in hidden(fact, prior)}, hidden(fact, prior)
            )
            for fact, before in together
            if before == prior
        }

    return Readings(readings(False), readings(True), tuple(each.statement for each in reads))


def _by_window(reads: list[Read]) -> dict[tuple[str, bool], list[Read]]:
    groups = defaultdict(list)
    for each in reads:
        groups[each.fact, each.prior].append(each)
    return groups


def _closing_step(plan: Plan, fact: str) -> tuple[int, str | None] | None:
    if not plan.steps or not is_stock(plan.source, fact):
        return None
    labels = (step.period.label for step in plan.steps if step.days.get(fact) == plan.current.days[fact])
    return plan.query.dimensions.index(PERIOD), next(labels, None)


def _cells(plan: Plan, each: Read, rows: Rows) -> Cells:
    metrics = plan.source.catalog.metrics
    widths = {name: 2 if metrics[name].kind == "ratio" else 1 for name in plan.metrics_of(each.fact)}
    count = len(each.dimensions)
    cells = {}
    for rolled, *row in rows:
        members, size, *numbers = row[count:]
        if not members:
            continue  # SQL gives a total even of no rows
        values = {
            name: each.steps[row[at] - 1] if name == PERIOD else row[at]
            for at, name in enumerate(each.dimensions)
            if not rolled >> (count - 1 - at) & 1
        }
        rest = iter(numbers)
        sums = {name: tuple(islice(rest, width)) for name, width in widths.items()}
        cells[tuple(map(values.get, plan.query.dimensions))] = Cell(size, sums)
    return cells
