"""The ledger as the server uses it: reads off the event loop, and waiting for a run to change."""

import asyncio
import contextlib
from collections.abc import AsyncIterator, Callable, Collection
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from sqlalchemy import Connection, select

from iris_wot.errors import Conflict, NotFound
from iris_wot.wot.runtime.batcher import Batcher
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.database import connect
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.ledger.writer import Writer

#: A host's word of a change is a hint that a crash can lose, so a watcher also looks this often.
_LOOK_SECONDS = 3

P = ParamSpec("P")
T = TypeVar("T")


class Ledger:
    def __init__(self, url: str) -> None:
        self.engine = connect(url)
        self.writer = Writer(self.engine)
        # Every request reads the ledger, and must not queue behind the slow work in the loop's own pool.
        self._readers = ThreadPoolExecutor(thread_name_prefix="ledger-read")
        self._lookups = Batcher(self._look_up)
        self._watchers: dict[str, dict[asyncio.Event, bool]] = {}

    async def read(self, query: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs) -> T:
        def connected() -> T:
            with self.engine.connect() as connection:
                return query(connection, *args, **kwargs)

        return await asyncio.get_running_loop().run_in_executor(self._readers, connected)

    async def write(self, run: str | None, change: Callable[[Transaction], T]) -> T:
        result = await self.writer.write(run, change)
        self.wake(run or "", False)
        return result

    async def run(self, run_id: str) -> Run:
        found: Run | None = await self._lookups.submit(run_id) if run_id.isalnum() else None
        if found is None:
            raise missing(run_id)
        return found

    async def watch(self, run_id: str, *, every_step: bool) -> AsyncIterator[Run]:
        """The run now, and again after each step, or only when it may have settled."""
        changed = asyncio.Event()
        self._watchers.setdefault(run_id, {})[changed] = every_step
        try:
            while True:
                changed.clear()
                yield await self.run(run_id)
                with contextlib.suppress(TimeoutError):
                    await asyncio.wait_for(changed.wait(), _LOOK_SECONDS)
        finally:
            del self._watchers[run_id][changed]
            if not self._watchers[run_id]:
                del self._watchers[run_id]

    async def until(self, run_id: str, reached: Callable[[Run], bool]) -> Run:
        watching: Any = self.watch(run_id, every_step=False)
        async with contextlib.aclosing(watching):
            run: Run = await anext(watching)
            while not reached(run):
                run = await anext(watching)
        return run

    async def _look_up(self, ids: list[str]) -> list[Run | None]:
        return list(map((await self.read(reading.runs_by_id, ids)).get, ids))

    def wake(self, run: str, running: bool) -> None:
        for event, every_step in self._watchers.get(run, {}).items():
            if every_step or not running:
                event.set()


def missing(run_id: str) -> NotFound:
    """The same words whether there is no such run or the caller may not see it."""
    return NotFound(f"There is no run {run_id[:64]!r}. `iris runs` lists them.")


def hold(transaction: Transaction, needed: Collection[str]) -> None:
    """The runs that a new one rests on are locked, so that retention either has taken them or will see the new one."""
    column = tables.runs.c.id
    there = select(column).where(column.in_(needed)).order_by(column).with_for_update(read=True)
    if needed and (gone := set(needed) - set(transaction.connection.execute(there).scalars())):
        raise removed(min(gone))


def removed(run_id: str) -> Conflict:
    return Conflict(f"Run {run_id[:8]}, which this rests on, has just been removed for its age. Start afresh.")
