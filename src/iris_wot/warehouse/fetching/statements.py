"""Running statements side by side, each in a span."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Coroutine, Iterable
from contextlib import asynccontextmanager
from typing import Any, TypeVar

from iris_wot.tracing.spans import Span, span
from iris_wot.warehouse.fetching.sql import MAX_GROUPS
from iris_wot.warehouse.layout import Rows
from iris_wot.warehouse.result import Statement
from iris_wot.wot.agent.desk import Stop

Select = Callable[[Statement], Awaitable[Rows]]

T = TypeVar("T")


def too_many() -> Stop:
    return Stop("unsupported", f"The answer has over {MAX_GROUPS:,} groups. Add a filter, or use a coarser breakdown.")


@asynccontextmanager
async def traced(deed: str, table: str, statement: Statement, select: Select) -> AsyncIterator[tuple[Rows, Span]]:
    """The rows, and their span, which holds nothing of them until the caller has set aside what is withheld."""
    attributes = {
        "db.system.name": "clickhouse",
        "db.operation.name": "SELECT",
        "db.collection.name": table,
        "db.query.text": statement.sql,
        "iris.input": statement.parameters,
    }
    with span(f"{deed} {table}", attributes, client=True) as current:
        yield await select(statement), current


async def side_by_side(work: Iterable[Coroutine[Any, Any, T]]) -> list[T]:
    """The first failure calls the others off, and is raised as it is."""
    try:
        async with asyncio.TaskGroup() as group:
            tasks = [group.create_task(each) for each in work]
    except ExceptionGroup as errors:
        raise errors.exceptions[0] from errors.exceptions[0].__cause__
    return [task.result() for task in tasks]
