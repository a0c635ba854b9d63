"""The server's side of the runtime. It alone holds the signing key: it opens runs, and redelivers committed hops."""

import asyncio
import contextlib
import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import ray

from iris_wot.documents import digest
from iris_wot.wot.agent import providers
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.committer import Committer
from iris_wot.wot.runtime.dispatching import Dispatcher
from iris_wot.wot.runtime.host import together
from iris_wot.wot.runtime.hosts import Hosts, Link
from iris_wot.wot.runtime.packet import Delivery, Packet, Receipt
from iris_wot.wot.runtime.placement import Kind
from iris_wot.wot.runtime.service import Remote, start_service
from iris_wot.wot.runtime.settings import RuntimeSettings, Setup
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.vault import Vault

#: A hop that has lapsed this often runs alone, so that it takes no neighbours down with it.
SUSPECT = 2
_ALONE_AT_ONCE = 2


@dataclass(frozen=True)
class ServiceSpec:
    names: tuple[str, ...]
    factory: str
    arguments: tuple[Any, ...] = ()


class Runtime(Dispatcher):
    def __init__(
        self,
        ledger_url: str,
        committer: Committer,
        changed: Callable[[str, bool], None],
        key: SigningKey,
        vault: Vault,
        settings: RuntimeSettings,
        model: ModelSettings,
        services: Mapping[str, ServiceSpec],
    ) -> None:
        specs = dict(services)
        if model.models:
            given = model, providers.key_for(model)
            specs["model"] = ServiceSpec(("model",), "iris_wot.wot.agent.gateway:ModelGateway", given)
        model = model.model_copy(update={"url": None, "headers": {}})  # they may hold keys, and no host needs them
        hosted = {name: actor for actor, spec in specs.items() for name in spec.names}
        setup = Setup(f"iris-{digest(key.public)[:16]}", key.public, settings, model, hosted)
        super().__init__(setup, committer, changed, key, vault)
        self._hosts = Hosts(setup, ledger_url, self._heard)
        self.close()  # on a shared cluster, the actors of a server that was killed may still be there
        self._actors = [
            start_service(actor, setup.namespace, spec.factory, *spec.arguments, beside_me=True)
            for actor, spec in specs.items()
        ]
        self.services = {name: Remote(actor, setup.namespace, name) for name, actor in hosted.items()}
        self._using: dict[str, list[Link]] = defaultdict(list)
        self._alone = asyncio.Semaphore(_ALONE_AT_ONCE)

    def warm(self, function: str) -> None:
        """Start a host of the built-in web before a run needs it. Each of that web's hosts calls this first."""
        self._hosts.warming = function
        link = self._hosts.take(Kind(""), nobody := ("", time.monotonic()))
        self._hosts.release(link, nobody)

    def call_off(self, run: str) -> None:
        for link in self._using.get(run, ()):
            link.actor.call_off.remote(run)

    def actors(self) -> list[str]:
        found: Any = ray.util.list_named_actors(all_namespaces=True)
        return sorted(actor["name"] for actor in found if actor["namespace"] == self.setup.namespace)

    def close(self) -> None:
        self._hosts.close()
        for name in self.actors():
            with contextlib.suppress(ValueError):
                ray.kill(ray.get_actor(name, self.setup.namespace))

    async def carry(self, plan: Plan, delivery: Delivery, packet: Packet) -> Receipt:
        if delivery.lapses < SUSPECT:
            return await self._carry(plan, delivery.requester, packet)
        async with self._alone:
            receipt = await self._carry(plan, delivery.requester, packet, alone=True)
        rest = (self._carry(plan, delivery.requester, each) for each in receipt.unsent)
        return together([receipt, *await asyncio.gather(*rest)])

    async def _carry(self, plan: Plan, requester: str, packet: Packet, *, alone: bool = False) -> Receipt:
        run, code = packet.assignment.run, plan.code or ""
        kinds = {
            agent: Kind(code, member.name if member.own_host and not alone else "", alone)
            for agent, member in plan.members.items()
        }
        user = requester, time.monotonic()
        links = {kind: self._hosts.take(kind, user) for kind in dict.fromkeys(kinds.values())}
        self._using[run] += links.values()
        if len(links) > 1:
            packet = replace(packet, hosts={agent: links[kind].name for agent, kind in kinds.items()})
        try:
            receipt = await links[kinds[packet.assignment.visit.agent]].carry(packet)
            endings = [link.ending for link in links.values() if link.name == receipt.lost]
            if endings and (await asyncio.wait(endings, timeout=self.setup.runtime.lease_seconds))[0]:
                return together([receipt, endings[0].result()])
            return receipt
        finally:
            for link in links.values():
                self._hosts.release(link, user)
                self._using[run].remove(link)
            if not self._using[run]:
                del self._using[run]

    def _heard(self, run: str, running: bool) -> None:
        self._changed(run, running)
        # A host calls off its own visits of a run that has ended, and its peers do not know.
        if not running and len(self._using.get(run, ())) > 1:
            self.call_off(run)
