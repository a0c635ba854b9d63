"""The ledger's hot path: the committer commits hops in groups and keeps their leases. It never chooses an edge."""

import asyncio
import contextlib
import time
from collections.abc import Callable, Collection, Sequence
from dataclasses import replace
from functools import partial

from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime import progress
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.database import connect
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.ledger.writer import Writer
from iris_wot.wot.runtime.packet import Delivery, Dispatch, Key, Opening, Result
from iris_wot.wot.runtime.placement import Placement
from iris_wot.wot.runtime.settings import RuntimeSettings

#: Word of mere progress waits this long for more, so that a hop does not pay for a call to the server.
_GATHER_SECONDS = 0.05

_Step = Callable[[Transaction, Run], list[Delivery]]


class Committer:
    def __init__(self, url: str, settings: RuntimeSettings) -> None:
        self._settings = settings
        self._engine = connect(url)
        self._writer = Writer(self._engine)
        self._placement = Placement(settings, time.monotonic)
        self._plans: dict[str, Plan] = {}
        self._changed: dict[str, bool] = {}
        self._news, self._settled = asyncio.Event(), asyncio.Event()
        self._inherit(abandoned=False)

    async def reclaim(self) -> None:
        """A new server has started, so no actor holds any of the open hops."""
        self._inherit(abandoned=True)

    async def begin(self, run: str, opening: Opening) -> Dispatch:
        return await self._step(run, partial(progress.begin, plan=await self.plan(opening.plan), opening=opening))

    async def commit(self, digest: str, result: Result, resent: bool = False) -> Sequence[Delivery]:
        plan = await self.plan(digest)
        step = partial(progress.commit, plan=plan, result=result, resent=resent)
        dispatch = await self._step(result.key[0], step)
        if result.entry:
            self._placement.release([result.key])
        elif result.give_back:
            self._placement.give_back(result.key)
        return dispatch.deliveries

    async def end(self, run: str, state: State, message: str) -> None:
        """Cancel or fail a run from outside, if it is still active."""

        def step(transaction: Transaction, run: Run) -> list[Delivery]:
            if run.active:
                transaction.set_state(run, state, message)
            return []

        await self._step(run, step)

    async def overdue(self) -> list[Dispatch]:
        due = self._placement.overdue()
        step = partial(progress.redeliver, limit=self._settings.deliveries)
        self._placement.release(due)
        try:
            return await asyncio.gather(*(self._step(k[0], partial(step, key=k, lapsed=due[k])) for k in due))
        except Exception:
            self._inherit(abandoned=False)  # the ledger failed, and these hops must not be forgotten
            raise

    async def changes(self, seconds: float) -> dict[str, bool]:
        """The runs that changed since the last call, each with whether it is still active. Only a hint to look."""
        with contextlib.suppress(TimeoutError):
            await asyncio.wait_for(self._news.wait(), seconds)
            await asyncio.wait_for(self._settled.wait(), _GATHER_SECONDS)
        self._news.clear()
        self._settled.clear()
        changed, self._changed = self._changed, {}
        return changed

    async def plan(self, digest: str) -> Plan:
        if digest not in self._plans:
            with self._engine.connect() as connection:
                self._plans[digest] = reading.plan(connection, digest)
        return self._plans[digest]

    def entries(self, run: str, visits: Collection[int]) -> list[Entry]:
        with self._engine.connect() as connection:
            return reading.entries(connection, run, visits)

    async def hosts_for(self, agents: Sequence[str]) -> list[str]:
        return [self._placement.host_for(agent) for agent in agents]

    async def beat(self, host: str, keys: Collection[Key], busy: bool) -> list[Key]:
        return self._placement.beat(host, keys, busy=busy)

    async def lose(self, host: str) -> None:
        self._placement.lose(host)

    async def retire(self, host: str) -> bool:
        return self._placement.retire(host)

    async def _step(self, run_id: str, step: _Step) -> Dispatch:
        def apply(transaction: Transaction) -> tuple[Run, list[Delivery]]:
            return (run := transaction.run(run_id)), step(transaction, run)

        run, deliveries = await self._writer.write(run_id, apply)
        self._changed[run.id] = run.active
        self._news.set()
        if not run.active:
            self._settled.set()
            self._placement.release_run(run.id)
            deliveries = []
        placed = (replace(d, host=self._placement.place(d.key, d.visit.agent, d.lapses)) for d in deliveries)
        return Dispatch(run.plan or "", run.will, run.inputs, run.notes, run.scope, tuple(placed))

    def _inherit(self, *, abandoned: bool) -> None:
        with self._engine.connect() as connection:
            runs = reading.active_runs(connection)
        for run in runs:
            for visit, lease in run.leases.items():
                assert run.flow
                key = run.id, visit, lease.fence
                self._placement.inherit(key, run.flow.open[visit].agent, lease.lapses, abandoned=abandoned)
