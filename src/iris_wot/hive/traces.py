"""Moving committed spans from the ledger to ClickHouse, and reading a run's trace from both."""

import asyncio
import logging
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from decimal import Decimal
from typing import Any

from sqlalchemy import Connection, select

from iris_wot.errors import Unavailable
from iris_wot.hive import views
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.users import User
from iris_wot.hive.webs import Webs
from iris_wot.tracing.overview import MAX_RUNS, Overview, Sums
from iris_wot.tracing.spans import PAYLOADS, SpanRow, root_span
from iris_wot.tracing.table import Unreadable
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run, State

_PAUSE_SECONDS = 1
_EXPIRY_SECONDS = 6 * 3_600
#: How long the overview waits for the latest spans.
_FRESH_SECONDS = 5
_BATCH_ROWS = 2_000
_BATCH_BYTES = 16_000_000

_log = logging.getLogger(__name__)


class Tracer:
    def __init__(self, ledger: Ledger, webs: Webs, traces: Any, denied: Callable[[int], None]) -> None:
        self._ledger, self._webs, self._traces, self._denied = ledger, webs, traces, denied
        self.draining = asyncio.Lock()
        self._unsure = True

    async def drain_forever(self) -> None:
        while True:
            await asyncio.sleep(_PAUSE_SECONDS)
            try:
                await self.drain()
            except Exception as error:
                _log.warning("Spans stay in the ledger until ClickHouse takes them: %s", error)

    async def expire_forever(self) -> None:
        while True:
            try:
                await self._traces.expire()
            except Exception as error:
                _log.warning("Old spans could not be expired, and will be tried again: %s", error)
            await asyncio.sleep(_EXPIRY_SECONDS)

    async def close(self) -> None:
        await self.drain()
        await self._traces.flush()

    async def drain(self) -> None:
        async with self.draining:
            await self._drain()

    async def _drain(self) -> None:
        """A span leaves the outbox only once it is written, so none is dropped; a rewrite skips what is there."""
        more = True
        while more and (batch := await self._ledger.read(_next_batch)):
            unsure, self._unsure = self._unsure, True
            self._denied(await self._traces.write(list(batch.values()), unsure))
            written = tables.outbox.delete().where(tables.outbox.c.id.in_(list(batch)))
            await self._ledger.write(None, lambda transaction: transaction.connection.execute(written).close())  # noqa: B023
            more = len(batch) == _BATCH_ROWS or sum(map(len, batch.values())) >= _BATCH_BYTES
            # A shorter batch after a doubtful one may leave doubtful rows behind it.
            self._unsure = unsure and more

    async def spans(
        self, run: Run, *, payloads: bool = True, span_id: str = "", holding: Sequence[str] = ()
    ) -> list[SpanRow]:
        """`holding` lets ClickHouse leave out the spans that have none of those texts. Others may still come."""
        # The outbox first: a span that leaves it meanwhile is in ClickHouse by then.
        waiting = await self._ledger.read(reading.undrained_spans, run.id)
        with _reading():
            stored = await self._traces.read(run.id, payloads=payloads, span_id=span_id, holding=holding)
        open_root = root_span(run.id, run.created, time.time(), {"iris.state": run.state.value})
        found = {row["span_id"]: row for row in (open_root, *waiting, *stored) if span_id in ("", row["span_id"])}
        for row in () if payloads else found.values():
            row["attributes"] = {key: value for key, value in row["attributes"].items() if key not in PAYLOADS}
        return sorted(found.values(), key=lambda row: (bool(row["parent_span_id"]), row["start_ns"]))

    async def overview(self, user: User, since: float) -> Overview:
        """Of the very runs that the user's list shows for that time."""
        states, total = await self._ledger.read(_sum_runs, self._webs, user, since)
        with suppress(Exception):  # the spans that still wait then count among the rest
            await asyncio.wait_for(asyncio.shield(self.drain()), _FRESH_SECONDS)
        with _reading():
            agents = await self._traces.agent_stats(since, states)
        return Overview(Counter(states.values()), total, tuple(agents))


@contextmanager
def _reading() -> Iterator[None]:
    """Logged here, since what an actor logs can be late, or lost when the server stops."""
    try:
        yield
    except Unreadable as error:
        _log.warning("ClickHouse did not give the traces: %s", error)
        raise Unavailable("ClickHouse did not give the traces. Try again; the server's log has the cause.") from None


def _sum_runs(connection: Connection, webs: Webs, user: User, since: float) -> tuple[dict[str, str], Sums]:
    """Each run's state, by its id, and what the ledger has of them all."""
    runs = views.search(connection, webs, user, views.Search(since=since, limit=MAX_RUNS))
    states = {run.id: run.state.value for run in runs}
    recent = select(tables.runs.c.id).where(tables.runs.c.created >= (runs[-1].created if runs else time.time()))
    denied = select(tables.events.c.run).where(tables.events.c.run.in_(recent), tables.events.c.type == "denied")
    counts, costs = Counter(states.values()), [run.cost for run in runs if run.cost is not None]
    return states, Sums(
        denials=sum(run in states for run in connection.execute(denied).scalars()),
        runs_denied=counts[State.DENIED],
        runs_failed=counts[State.FAILED],
        model_calls=sum(run.usage.calls for run in runs),
        unanswered=sum(run.usage.unanswered for run in runs),
        tokens=sum(run.usage.input_tokens + run.usage.output_tokens for run in runs),
        cost=sum(costs, Decimal()) if costs else None,
    )


def _next_batch(connection: Connection) -> dict[int, str]:
    query = select(tables.outbox.c.id, tables.outbox.c.body).order_by(tables.outbox.c.id).limit(_BATCH_ROWS)
    batch: dict[int, str] = {}
    size = 0
    with connection.execution_options(yield_per=50).execute(query) as rows:
        for number, body in rows:
            batch[number] = body
            if (size := size + len(body)) >= _BATCH_BYTES:
                break
    return batch
