"""The ledger's hot path. Each host beside the ledger has a committer of its own. It never chooses an edge."""

import asyncio
from collections.abc import Callable, Collection
from functools import partial
from typing import Any, TypeVar

from sqlalchemy import Connection

from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.effects import Ending, Intent, Ruling
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime import calls, progress
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.database import connect
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.ledger.writer import Writer
from iris_wot.wot.runtime.packet import Committed, Delivery, Dispatch, Key, Opening, Result

T = TypeVar("T")


class Committer:
    def __init__(self, writer: Writer) -> None:
        self._writer = writer
        self._plans: dict[str, Plan] = {}

    async def begin(self, run: str, opening: Opening) -> Dispatch:
        return await self._dispatch(run, partial(progress.begin, plan=await self.plan(opening.plan), opening=opening))

    async def redeliver(self, run: str, fault: str, limit: int) -> Dispatch:
        return await self._dispatch(run, partial(progress.redeliver, fault=fault, limit=limit))

    async def commit(self, digest: str, result: Result, resent: bool = False) -> Committed:
        plan = await self.plan(digest)

        def step(transaction: Transaction, run: Run) -> Committed:
            deliveries = progress.commit(transaction, run, plan, result, resent=resent)
            running = run.state == State.RUNNING
            return Committed(tuple(deliveries) if running else (), running)

        return await self._step(result.key[0], step)

    async def intend(self, key: Key, intent: Intent) -> Ruling:
        return await self._step(key[0], partial(calls.intend, key=key, intent=intent))

    async def conclude(self, key: Key, call: str, ending: Ending, result: Any) -> None:
        await self._step(key[0], partial(calls.conclude, key=key, name=call, ending=ending, result=result))

    async def end(self, run: str, state: State, message: str) -> None:
        """Cancel or fail a run from outside, if it is at work or waits in the middle of it."""

        def step(transaction: Transaction, run: Run) -> None:
            if run.active or run.waiting:
                transaction.set_state(run, state, message)

        await self._step(run, step)

    async def plan(self, digest: str) -> Plan:
        if digest not in self._plans:
            self._plans[digest] = await self._read(partial(reading.plan, digest=digest))
        return self._plans[digest]

    async def entries(self, run: str, visits: Collection[int]) -> list[Entry]:
        return await self._read(partial(reading.entries, run=run, visits=visits))

    async def file(self, sha256: str) -> bytes:
        return await self._read(partial(reading.file, sha256=sha256))

    async def attachment(self, run: str, sha256: str) -> bytes | None:
        """Only one that came with this run: a hash in its inputs is no right to another's file."""
        found = await self._read(lambda connection: reading.runs_by_id(connection, [run]))
        return await self.file(sha256) if sha256 in found[run].files else None

    async def _dispatch(self, run_id: str, step: Callable[[Transaction, Run], list[Delivery]]) -> Dispatch:
        def dispatch(transaction: Transaction, run: Run) -> Dispatch:
            deliveries = tuple(step(transaction, run))
            return Dispatch(run.plan or "", run.will, run.inputs, run.notes, run.scope, deliveries)

        return await self._step(run_id, dispatch)

    async def _step(self, run_id: str, step: Callable[[Transaction, Run], T]) -> T:
        return await self._writer.write(run_id, lambda transaction: step(transaction, transaction.run(run_id)))

    async def _read(self, query: Callable[[Connection], T]) -> T:
        def connected() -> T:
            with self._writer.engine.connect() as connection:
                return query(connection)

        return await asyncio.to_thread(connected)


def committer_at(url: str) -> Committer:
    return Committer(Writer(connect(url), on_the_loop=True))
