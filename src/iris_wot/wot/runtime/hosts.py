"""The server's hosts: started on demand, listened to, and ended when idle.

Slow is not dead. A host is lost when Ray says that its process has ended, and only that counts against its hops. One
that is silent is given up if its process is not running at all, or once no visit could still be at work in it.
"""

import asyncio
import contextlib
import logging
import time
import uuid
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import psutil
import ray
from ray.exceptions import RayActorError, RayError
from ray.util.scheduling_strategies import NodeAffinitySchedulingStrategy

from iris_wot.wot.agent.visit import VISIT_SECONDS
from iris_wot.wot.runtime import placement
from iris_wot.wot.runtime.actor import HostActor
from iris_wot.wot.runtime.packet import Key, News, Packet, Receipt
from iris_wot.wot.runtime.placement import Kind
from iris_wot.wot.runtime.service import ACTOR_OPTIONS, start_service
from iris_wot.wot.runtime.settings import COMMITTER, Setup

_SILENT = "its host did not answer for longer than a visit may take"
_CRASHED = "its host's process ended, by a crash, a kill or a lack of memory"
_NODES_SECONDS, _SHUN_SECONDS = 10, 60
#: A burst reaches a host in parts, so that it works on the first while the server signs the tokens of the rest.
_PACKETS_A_CALL = 32

_log = logging.getLogger(__name__)
_Actor: Any = ray.remote(**ACTOR_OPTIONS)(HostActor)


class Link:
    """One host, as the server knows it."""

    def __init__(self, name: str, kind: Kind, node: str, actor: Any) -> None:
        self.name, self.kind, self.node, self.actor = name, kind, node, actor
        self.users: list[tuple[str, float]] = []
        self.used = time.monotonic()
        self.started = self.busy = self.stuck = False
        self.process: psutil.Process | None = None
        self.ending = asyncio.Future[Receipt]()
        """What its end means for the hops that it had."""
        self._owed: dict[Key, asyncio.Future[Receipt]] = {}
        self._outgoing: list[Packet] = []

    @property
    def load(self) -> int:
        return len(self.users)

    async def carry(self, packet: Packet) -> Receipt:
        if self.ending.done():
            return Receipt()
        loop = asyncio.get_running_loop()
        self._owed[packet.key] = receipt = asyncio.Future[Receipt]()
        self._outgoing.append(packet)
        if len(self._outgoing) == 1:
            loop.call_soon(self._post)
        elif len(self._outgoing) == _PACKETS_A_CALL:
            self._post()
        return await receipt

    def hear(self, news: News) -> None:
        self.started, self.busy, self.stuck = True, news.busy, news.stuck
        for key, receipt in news.receipts.items():
            self._settle(key, receipt)

    def end(self, ending: Receipt) -> None:
        self.ending.set_result(ending)
        for key in list(self._owed):
            self._settle(key, ending)

    def _settle(self, key: Key, receipt: Receipt) -> None:
        if (owed := self._owed.pop(key, None)) and not owed.done():
            owed.set_result(receipt)

    def _post(self) -> None:
        packets, self._outgoing = self._outgoing, []
        if packets and not self.ending.done():
            sent = asyncio.ensure_future(self.actor.take.remote(packets, self.kind.alone))
            sent.add_done_callback(lambda _: self._check(sent, packets))

    def _check(self, sent: asyncio.Future[None], packets: list[Packet]) -> None:
        if not sent.cancelled() and (error := sent.exception()):
            lost = Receipt(lost=self.name) if isinstance(error, RayActorError) else Receipt(fault=f"{error!r:.300}")
            for packet in packets:
                self._settle(packet.key, lost)


class Hosts:
    def __init__(self, setup: Setup, ledger_url: str, changed: Callable[[str, bool], None]) -> None:
        self._setup, self._settings, self._ledger_url, self._changed = setup, setup.runtime, ledger_url, changed
        self._here = ray.get_runtime_context().get_node_id()
        self._links: dict[Link, asyncio.Task[None]] = {}
        self._cores: dict[str, int] = {}
        self._counted = float("-inf")
        self._shunned: dict[str, float] = {}
        self._committer: Any = None
        self.warming = ""

    def take(self, kind: Kind, user: tuple[str, float]) -> Link:
        """A host for one run, which gives it back with `release`. `user` is its requester, and the time."""
        same = [link for link in self._links if link.kind == kind and not link.stuck]
        chosen = placement.choose(same, kind)
        apart = replace(kind, aside=True)
        aside = next((link for link in self._links if link.kind == apart and not link.stuck), None)
        if chosen and placement.steps_aside(chosen, aside, self._links, *user):
            chosen = aside or self._start(apart, self._here)
        elif chosen is None or (not kind.alone and placement.wants_another(same, self._settings)):
            node = placement.node_with_room(same, self._links, self._nodes(), self._settings)
            # This run does not wait for a start if it need not.
            fresh = self._start(kind, node or self._here) if node or not chosen else None
            chosen = chosen or fresh
        assert chosen
        chosen.users.append(user)
        return chosen

    def release(self, link: Link, user: tuple[str, float]) -> None:
        link.users.remove(user)
        link.used = time.monotonic()

    def close(self) -> None:
        for listening in self._links.values():
            listening.cancel()

    def _start(self, kind: Kind, node: str) -> Link:
        """A name is never used again, so no hop is sent to the successor of the host that it was meant for."""
        name, near = f"host-{uuid.uuid4().hex[:12]}", node == self._here
        if not near and self._committer is None:
            factory = "iris_wot.wot.runtime.committer:committer_at"
            self._committer = start_service(COMMITTER, self._setup.namespace, factory, self._ledger_url, beside_me=True)
        where = NodeAffinitySchedulingStrategy(node, soft=False)
        options = _Actor.options(name=name, namespace=self._setup.namespace, scheduling_strategy=where)
        link = Link(name, kind, node, options.remote(name, self._setup, self._ledger_url if near else None))
        if self.warming and not kind.code:
            link.actor.warm.remote(self.warming)
        self._links[link] = asyncio.create_task(self._listen(link))
        return link

    def _nodes(self) -> dict[str, int]:
        """Each one's cores, the server's own first."""
        if time.monotonic() - self._counted > _NODES_SECONDS:
            nodes = sorted(ray.nodes(), key=lambda node: node["NodeID"] != self._here)  # type: ignore[no-untyped-call]
            self._cores = {n["NodeID"]: max(int(n["Resources"].get("CPU", 0)), 1) for n in nodes if n["Alive"]}
            self._counted = time.monotonic()
        return {node: cores for node, cores in self._cores.items() if self._shunned.get(node, 0) < time.monotonic()}

    async def _listen(self, link: Link) -> None:
        ending = Receipt()
        try:
            while link.load or not (link.stuck or time.monotonic() - link.used > self._settings.idle_seconds):
                if (news := await self._next_news(link)) is None:
                    _log.warning("%s does not answer, so its hops go to another", link.name)
                    ending = Receipt() if _is_still(link.process, None) else Receipt(fault=_SILENT)
                    break
                if not link.started and link.node == self._here:
                    link.process = _process(news.pid)
                for run, running in news.changed.items():
                    self._changed(run, running)
                link.hear(news)
        except RayError as error:
            _log.warning("%s has ended: %s", link.name, error)
            if link.started or link.node == self._here:
                ending = Receipt(fault=_CRASHED)
            else:
                # Ray takes a while to miss a node, and no hop is to blame for a host that never ran.
                self._shunned[link.node] = time.monotonic() + _SHUN_SECONDS
        finally:
            del self._links[link]
            link.end(ending)
        _end(link)

    async def _next_news(self, link: Link) -> News | None:
        lease = self._settings.lease_seconds
        pause = min(lease / 3, self._settings.idle_seconds) if link.started else 0
        asked: asyncio.Future[News] = asyncio.ensure_future(link.actor.news.remote(pause))
        # Counted in waits and not by the clock: while this process was stopped too, silence says nothing.
        used = None
        try:
            for _ in range(2 + int(2 * max(self._settings.visit_seconds, VISIT_SECONDS) / lease)):
                if (await asyncio.wait([asked], timeout=lease / 2))[0]:
                    return asked.result()
                if used is not None and _is_still(link.process, used):
                    break
                used = _processor_time(link.process)
        finally:
            asked.cancel()
        return None


def _process(pid: int) -> psutil.Process | None:
    with contextlib.suppress(psutil.Error):
        return psutil.Process(pid)
    return None


def _processor_time(process: psutil.Process | None) -> float | None:
    with contextlib.suppress(psutil.Error):
        return sum(process.cpu_times()[:2]) if process else None
    return None


def _is_still(process: psutil.Process | None, used: float | None) -> bool:
    """It has been stopped, and has not run since it had `used` this much. Of a host elsewhere, nothing is known."""
    with contextlib.suppress(psutil.Error):
        stopped = process is not None and process.status() == psutil.STATUS_STOPPED
        return stopped and used in (None, _processor_time(process))
    return False


def _end(link: Link) -> None:
    # A stopped process cannot take Ray's request to end, and may hold the ledger's lock.
    if link.process and _is_still(link.process, None):
        with contextlib.suppress(psutil.Error):
            link.process.kill()
    ray.kill(link.actor)
