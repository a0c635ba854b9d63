"""A host as a Ray actor. The server hands it packets and asks for its news; its peers call it directly."""

import asyncio
import contextlib
import os
import time
from collections.abc import Sequence
from typing import Any

import ray
from ray.exceptions import RayError

from iris_wot.wot.runtime.cluster import settle_in
from iris_wot.wot.runtime.committer import committer_at
from iris_wot.wot.runtime.host import Host
from iris_wot.wot.runtime.packet import Committed, Key, News, Packet, Receipt, Result
from iris_wot.wot.runtime.service import Remote
from iris_wot.wot.runtime.settings import COMMITTER, Setup

#: Word of mere progress waits this long for more, so that a hop does not pay for a message to the server.
_GATHER_SECONDS = 0.05
_BUSY_SHARE, _BUSY_SECONDS = 0.4, 0.5


class HostActor:
    def __init__(self, name: str, setup: Setup, ledger_url: str | None) -> None:
        """Only a host on the server's machine is given the ledger. The others commit through an actor there."""
        settle_in()
        self._namespace = setup.namespace
        committer = committer_at(ledger_url) if ledger_url else _FarCommitter(COMMITTER, setup.namespace)
        services = {service: Remote(actor, setup.namespace, service) for service, actor in setup.services.items()}
        self._host = Host(name, setup, committer, services, self._note, self._call_peer)
        self._peers: dict[str, Any] = {}
        self._tasks: set[asyncio.Task[None]] = set()
        self._changed: dict[str, bool] = {}
        self._receipts: dict[Key, Receipt] = {}
        self._any, self._urgent = asyncio.Event(), asyncio.Event()
        self._clocks, self._busy = (time.process_time(), time.monotonic()), False

    async def take(self, packets: Sequence[Packet], alone: bool) -> None:
        """Their receipts come with the news."""
        for packet in packets:
            self._tasks.add(task := asyncio.create_task(self._carry(packet, alone)))
            task.add_done_callback(self._tasks.discard)

    async def carry(self, packet: Packet) -> Receipt:
        return await self._host.carry(packet)

    async def call_off(self, run: str) -> None:
        self._host.call_off(run)

    async def warm(self, function: str) -> None:
        await self._host.warm(function)

    async def news(self, seconds: float) -> News:
        with contextlib.suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await self._any.wait()
            async with asyncio.timeout(_GATHER_SECONDS):
                await self._urgent.wait()
        self._any.clear()
        self._urgent.clear()
        news = News(self._changed, self._receipts, self._is_busy(), self._host.stuck, os.getpid())
        self._changed, self._receipts = {}, {}
        return news

    async def _carry(self, packet: Packet, alone: bool) -> None:
        receipt = await self._host.carry(packet, alone=alone)
        self._receipts[packet.key] = receipt
        self._any.set()
        self._urgent.set()

    def _note(self, run: str, running: bool) -> None:
        self._changed[run] = running
        self._any.set()

    async def _call_peer(self, name: str, packet: Packet) -> Receipt:
        try:
            if name not in self._peers:
                self._peers[name] = await asyncio.to_thread(ray.get_actor, name, self._namespace)
            receipt: Receipt = await self._peers[name].carry.remote(packet)
        except (ValueError, RayError):
            self._peers.pop(name, None)
            return Receipt(lost=name)
        return receipt

    def _is_busy(self) -> bool:
        now = time.process_time(), time.monotonic()
        if (passed := now[1] - self._clocks[1]) > _BUSY_SECONDS:
            self._busy, self._clocks = now[0] - self._clocks[0] > _BUSY_SHARE * passed, now
        return self._busy


class _FarCommitter(Remote):
    """A write whose answer is lost is not sent again here: the host knows whether that is safe."""

    def __init__(self, actor: str, namespace: str) -> None:
        super().__init__(actor, namespace)
        self._commits, self._intents = self.batched("commit"), self.batched("intend")

    async def commit(self, plan: str, result: Result, resent: bool) -> Committed:
        committed: Committed = await self._commits.submit((plan, result, resent))
        return committed

    async def intend(self, *arguments: Any) -> Any:
        return await self._intents.submit(arguments)
