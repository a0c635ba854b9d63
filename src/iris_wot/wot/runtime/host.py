"""A host: it runs the agents of one version of one web, for many runs at once. It knows nothing of Ray."""

import asyncio
import contextlib
import logging
from collections import defaultdict
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from functools import partial
from typing import Any, TypeVar

from sqlalchemy.exc import IntegrityError, InterfaceError, OperationalError

from iris_wot.errors import IrisError, Unavailable
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.desk import Stop
from iris_wot.wot.agent.effects import Ending, Intent, Ruling
from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.agent.tools import tools_of
from iris_wot.wot.agent.visit import Work
from iris_wot.wot.design.code import install, resolve
from iris_wot.wot.design.member import Member
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime import hop
from iris_wot.wot.runtime.cluster import tune_the_interpreter
from iris_wot.wot.runtime.lanes import Job, Lanes
from iris_wot.wot.runtime.packet import Committed, Key, Packet, Receipt, Result
from iris_wot.wot.runtime.settings import Setup
from iris_wot.wot.trust.gate import Gate

#: A visit that has outlasted its limit by this much cannot be interrupted.
_GRACE_SECONDS = 30

T = TypeVar("T")

_log = logging.getLogger(__name__)


class Host:
    def __init__(
        self,
        name: str,
        setup: Setup,
        committer: Any,
        services: Mapping[str, Any],
        changed: Callable[[str, bool], None],
        call_peer: Callable[[str, Packet], Awaitable[Receipt]] | None = None,
    ) -> None:
        """`changed` is told each run that moves, and whether it is still running."""
        self._name, self._setup, self._committer = name, setup, committer
        self._changed, self._call_peer = changed, call_peer
        self._station = hop.Station(setup, Gate(setup.public_key), services, self, Sessions())
        self._lanes = Lanes()
        self._plans: dict[str, asyncio.Future[Plan]] = {}
        self._loaded: dict[tuple[str, str], asyncio.Future[None]] = {}
        self._jobs: dict[str, set[Job[Work]]] = defaultdict(set)
        self._settled: set[Key] = set()
        self._warming: asyncio.Task[None] | None = None
        self.stuck = False

    async def carry(self, packet: Packet, *, alone: bool = False) -> Receipt:
        """A hop and all that follows from it. A hop to an agent of this host is the next turn of this loop."""
        try:
            while True:
                plan = await self._ready(packet.plan, packet.assignment.visit.agent)
                onward = await hop.receive(self._station, plan, packet, partial(self._work, packet))
                if packet.key in self._settled:
                    self._settled.remove(packet.key)
                    return Receipt(settled=True)
                if alone or not onward:
                    return Receipt(unsent=tuple(onward))
                if len(onward) > 1 or self._peer_for(onward[0]):
                    return together(await asyncio.gather(*map(self._send, onward)))
                [packet] = onward
        except Exception as error:
            _log.exception("A hop of run %s could not be carried", packet.assignment.run)
            return Receipt(fault=f"its host failed with {type(error).__name__}, which the server's log has in full")

    def call_off(self, run: str) -> None:
        for job in self._jobs.get(run, ()):
            job.call_off()

    async def warm(self, function: str) -> None:
        """Hops wait for it, or they would do the same work beside it."""
        self._warming = asyncio.create_task(asyncio.to_thread(_warm, function))
        await self._warming

    def close(self) -> None:
        self._station.sessions.close()
        self._lanes.close()

    async def entries(self, run: str, visits: set[int]) -> list[Entry]:
        return list(await _persist(lambda _: self._committer.entries(run, visits)))

    async def attachment(self, run: str, sha256: str) -> bytes | None:
        found: bytes | None = await _persist(lambda _: self._committer.attachment(run, sha256))
        return found

    async def commit(self, plan: str, result: Result) -> Committed:
        committed: Committed = await _persist(lambda again: self._committer.commit(plan, result, again))
        self._changed(run := result.key[0], committed.running)
        if not committed.running:
            self._settled.add(result.key)
            self.call_off(run)
        return committed

    async def intend(self, key: Key, intent: Intent) -> Ruling:
        try:
            ruling: Ruling = await _persist(lambda _: self._committer.intend(key, intent))
        except IntegrityError:
            return Ruling("busy")  # another host has just begun the same call
        self._changed(key[0], True)
        return ruling

    async def conclude(self, key: Key, call: str, ending: Ending, result: Any) -> None:
        await _persist(lambda _: self._committer.conclude(key, call, ending, result))

    def _peer_for(self, packet: Packet) -> str | None:
        host = packet.hosts.get(packet.assignment.visit.agent)
        return None if host == self._name else host

    async def _send(self, packet: Packet) -> Receipt:
        if (peer := self._peer_for(packet)) and self._call_peer:
            return await self._call_peer(peer, packet)
        return await self.carry(packet)

    async def _work(self, packet: Packet, work: Callable[[], Coroutine[Any, Any, Work]]) -> Work:
        run, seconds = packet.assignment.run, self._setup.runtime.visit_seconds
        self._jobs[run].add(job := self._lanes.start(work))
        try:
            await asyncio.wait([job.done], timeout=seconds + min(seconds, _GRACE_SECONDS))
        finally:
            self._jobs[run].discard(job)
            if not self._jobs[run]:
                del self._jobs[run]
        if job.done.done():
            return Work() if (task := job.done.result()).cancelled() else task.result()
        job.call_off()
        if not job.is_blocking:
            return Work()  # it was held up by another, and is delivered again
        self.stuck = True
        agent = packet.assignment.visit.agent
        return Work(stop=Stop("failed", f"{agent} failed. It took over visit_seconds, {seconds:g} s."))

    async def _ready(self, digest: str, agent: str) -> Plan:
        if self._warming and not self._warming.done():
            await asyncio.wait([self._warming])
        plan = await _shared(self._plans, digest, partial(self._fetch, digest))
        await _shared(self._loaded, (digest, agent), partial(asyncio.to_thread, _load, plan.members[agent]))
        return plan

    async def _fetch(self, digest: str) -> Plan:
        plan: Plan = await _persist(lambda _: self._committer.plan(digest))
        if code := plan.code:
            await asyncio.to_thread(install, code, await _persist(lambda _: self._committer.file(code)))
        return plan


def together(receipts: list[Receipt]) -> Receipt:
    fault = next((receipt.fault for receipt in receipts if receipt.fault), "")
    lost = next((receipt.lost for receipt in receipts if receipt.lost), "")
    return Receipt(any(receipt.settled for receipt in receipts), fault, lost)


def _warm(function: str) -> None:
    resolve(function)()
    tune_the_interpreter()


def _load(member: Member) -> None:
    """Off the lanes, which an import would block."""
    with contextlib.suppress(IrisError):  # the visit will report it
        tools_of(member)
        if member.rules:
            resolve(member.rules)


async def _shared(known: dict[Any, asyncio.Future[T]], key: Any, make: Callable[[], Coroutine[Any, Any, T]]) -> T:
    if key not in known:
        known[key] = asyncio.ensure_future(make())
    try:
        return await known[key]
    except Exception:
        known.pop(key, None)
        raise


async def _persist(attempt: Callable[[bool], Awaitable[T]]) -> T:
    """Finished work waits out a ledger that is down or full. `attempt` is told whether it is a repeat."""
    pause = 0.0
    while True:
        try:
            return await attempt(bool(pause))
        except (OperationalError, InterfaceError, Unavailable) as error:
            if not pause:
                _log.warning("Work waits for the ledger: %s", getattr(error, "orig", error))
            await asyncio.sleep(pause := min(2 * pause + 0.1, 5))
