"""The Ray actor that hosts an agent: created on first use, serving many runs at once, and gone when idle."""

import asyncio
import contextlib
import logging
import threading
import time
from collections import deque
from collections.abc import Coroutine, Sequence
from functools import partial
from typing import Any

import ray
from ray.exceptions import RayActorError, RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from iris_wot.errors import IrisError
from iris_wot.wot.agent.tools import tools_of
from iris_wot.wot.agent.visit import Work
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime import hop
from iris_wot.wot.runtime.cluster import settle_in
from iris_wot.wot.runtime.packet import Delivery, Key, Packet, Result
from iris_wot.wot.runtime.service import ACTOR_OPTIONS, PATIENCE_SECONDS, Remote
from iris_wot.wot.runtime.settings import Setup
from iris_wot.wot.trust.gate import Gate

COMMITTER = "committer"
_MAX_HANDLES = 512
_AT_ONCE = 16
#: An actor is busy when it has used this much of a core through this many heartbeats, which outlasts its imports.
_BUSY_SHARE, _BUSY_BEATS = 0.7, 4

_log = logging.getLogger(__name__)


class HostCaller:
    """Calls actors by name, and starts those that are not there."""

    def __init__(self, setup: Setup) -> None:
        self.committer = Remote(COMMITTER, setup.namespace)
        self.pending: set[asyncio.Task[None]] = set()
        self._setup = setup
        self._handles: dict[str, Any] = {}
        self._outgoing: dict[str, list[Packet]] = {}

    def send(self, host: str, packet: Packet) -> None:
        """Packets for one actor that are ready in the same turn of the event loop travel in one call."""
        if host not in self._outgoing:
            self._outgoing[host] = []
            self._spawn(self._post(host))
        self._outgoing[host].append(packet)

    async def _post(self, host: str) -> None:
        await self._call(host, "receive", self._outgoing.pop(host))

    def knows(self, host: str) -> bool:
        return host in self._handles

    def warm(self, plan: Plan, first: str) -> None:
        """Start the actors that a run is likely to need from `first` on, side by side and not one after another."""
        self._spawn(self._warm(plan, first))

    async def _warm(self, plan: Plan, first: str) -> None:
        likely = [first]
        for agent in likely:
            edges = plan.onward(agent)
            taken = edges[:1] if edges and edges[0].pattern == Pattern.ROUTE else edges
            likely += [edge.target for edge in taken if edge.target not in likely]
        with contextlib.suppress(IrisError):
            hosts = [host for host in await self.committer.hosts_for(likely) if not self.knows(host)]
            await asyncio.gather(*(self._call(host, "warm", plan.digest) for host in hosts))

    def _spawn(self, call: Coroutine[Any, Any, None]) -> None:
        task = asyncio.create_task(call)
        self.pending.add(task)
        task.add_done_callback(self.pending.discard)

    async def _call(self, host: str, method: str, argument: Any) -> None:
        """The call lasts as long as its visits, so its sender is the first to know of a crash."""
        try:
            await getattr(self._handle(host), method).remote(argument)
        except RayActorError:
            with contextlib.suppress(IrisError):
                await self.committer.lose(host)
        except Exception:
            _log.exception("A call to %s failed; its lease will lapse", host)

    def _handle(self, host: str) -> Any:
        if host not in self._handles:
            if len(self._handles) >= _MAX_HANDLES:
                del self._handles[next(iter(self._handles))]
            named = {"name": host, "namespace": self._setup.namespace, "lifetime": "detached", "get_if_exists": True}
            self._handles[host] = _Actor.options(**named, scheduling_strategy=_node_for(host)).remote(host, self._setup)
        return self._handles[host]


def _node_for(host: str) -> NodeAffinitySchedulingStrategy:
    """In turn, by the serial that ends its name. Ray's own spreading ignores actors that reserve nothing."""
    nodes = sorted(node["NodeID"] for node in ray.nodes() if node["Alive"])  # type: ignore[no-untyped-call]
    return NodeAffinitySchedulingStrategy(nodes[int(host.rpartition("-")[2]) % len(nodes)], soft=True)


class Host:
    def __init__(self, name: str, setup: Setup) -> None:
        settle_in()
        self._name, self._setup = name, setup
        self._hosts = HostCaller(setup)
        self._committer = self._hosts.committer
        self._commits = self._committer.batched("commit")
        self._station = hop.Station(
            agent=name.partition("/")[0],
            setup=setup,
            gate=Gate(setup.public_key),
            services={service: Remote(actor, setup.namespace, service) for service, actor in setup.services.items()},
            load=self._committer.entries,
            commit=self._commit,
            send=self._send,
        )
        self._plans: dict[str, asyncio.Future[Plan]] = {}
        self._held: dict[Key, asyncio.Task[Work] | None] = {}
        self._used = time.monotonic()
        # A thread, so that a member that blocks the event loop is not taken for dead.
        threading.Thread(target=self._beat, daemon=True).start()

    async def warm(self, digest: str) -> None:
        """Import the member's code while the agents before it are at work."""
        member = (await self._plan(digest)).members[self._station.agent]
        with contextlib.suppress(IrisError):  # the visit will report it
            tools_of(member)
            if member.rules:
                resolve(member.rules)

    async def receive(self, packets: Sequence[Packet]) -> None:
        visits = []
        for packet in packets:
            visits.append(asyncio.create_task(self._receive(packet)))
            if len(visits) % _AT_ONCE == 0:
                await asyncio.sleep(0)  # so that the first are committed while the rest are at work
        await asyncio.gather(*visits)

    async def _receive(self, packet: Packet) -> None:
        if packet.key in self._held:
            return  # Ray may deliver a call twice
        self._held[packet.key] = None
        try:
            await hop.receive(self._station, await self._plan(packet.plan), packet, partial(self._lease, packet.key))
        finally:
            self._used = time.monotonic()
            del self._held[packet.key]

    def _send(self, host: str, packet: Packet) -> None:
        visit = packet.assignment.visit
        if not self._hosts.knows(host) and visit.senders[0][1] == Pattern.ROUTE:
            self._hosts.warm(self._plans[packet.plan].result(), visit.agent)
        self._hosts.send(host, packet)

    def _lease(self, key: Key, work: Any) -> asyncio.Task[Work]:
        task = self._held[key] = asyncio.create_task(work)
        return task

    async def _plan(self, digest: str) -> Plan:
        if digest not in self._plans:
            self._plans[digest] = asyncio.ensure_future(self._committer.plan(digest))
        try:
            return await self._plans[digest]
        except Exception:
            self._plans.pop(digest, None)
            raise

    async def _commit(self, plan: str, result: Result) -> Sequence[Delivery]:
        try:
            return list(await self._commits.submit((plan, result)))
        except RayActorError:
            return list(await self._committer.commit(plan, result, resent=True))

    def _beat(self) -> None:
        settings = self._setup.runtime
        answered = time.monotonic()
        clocks: deque[tuple[float, float]] = deque(maxlen=_BUSY_BEATS + 1)
        while time.monotonic() - answered < 2 * PATIENCE_SECONDS:
            clocks.append((time.process_time(), time.monotonic()))
            used, passed = (now - then for now, then in zip(clocks[-1], clocks[0], strict=True))
            busy = len(clocks) > _BUSY_BEATS and used > _BUSY_SHARE * passed
            with contextlib.suppress(RayError, IrisError, ValueError):  # the committer is restarting
                for key in self._ask("beat", self._name, list(self._held), busy):
                    if task := self._held.get(key):
                        task.get_loop().call_soon_threadsafe(task.cancel)
                answered = time.monotonic()
                needed = self._held or self._hosts.pending
                if not needed and answered - self._used > settings.idle_seconds and self._ask("retire", self._name):
                    break
            time.sleep(min(settings.lease_seconds / 6, settings.idle_seconds, 1))
        ray.kill(ray.get_actor(self._name, self._setup.namespace))

    def _ask(self, method: str, *arguments: Any) -> Any:
        return self._committer.submit(method, *arguments).future().result()


_Actor: Any = ray.remote(**ACTOR_OPTIONS)(Host)
