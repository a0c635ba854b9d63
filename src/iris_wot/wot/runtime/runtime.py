"""The server's side of the runtime. It alone holds the signing key: it opens runs, and redelivers committed hops."""

import asyncio
import contextlib
import logging
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from typing import Any

import ray
from ray.exceptions import RayActorError

from iris_wot.documents import digest
from iris_wot.wot.agent.rail import Assignment
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.host import COMMITTER, HostCaller
from iris_wot.wot.runtime.packet import Dispatch, Opening, Packet
from iris_wot.wot.runtime.service import Remote, start_service
from iris_wot.wot.runtime.settings import RuntimeSettings, Setup
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.tokens import mint_all

SWEEP_SECONDS = 0.25

_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class ServiceSpec:
    names: tuple[str, ...]
    factory: str
    arguments: tuple[Any, ...] = ()


class Runtime:
    def __init__(
        self,
        ledger_url: str,
        key: SigningKey,
        settings: RuntimeSettings,
        model: ModelSettings,
        services: Mapping[str, ServiceSpec],
    ) -> None:
        specs = {
            COMMITTER: ServiceSpec((), "iris_wot.wot.runtime.committer:Committer", (ledger_url, settings)),
            **services,
        }
        if model.models:
            specs["model"] = ServiceSpec(("model",), "iris_wot.wot.agent.gateway:ModelGateway", (model,))
        hosted = {name: actor for actor, spec in specs.items() for name in spec.names}
        self.setup = Setup(f"iris-{digest(key.public)[:16]}", key.public, settings, model, hosted)
        self._key = key
        self._hosts = HostCaller(self.setup)
        self.close()  # on a shared cluster, the actors of a server that was killed are still there
        self._actors = [
            start_service(actor, self.setup.namespace, spec.factory, *spec.arguments, beside_me=True)
            for actor, spec in specs.items()
        ]
        self.committer = self._hosts.committer
        self._begins = self.committer.batched("begin")
        self.services = {name: Remote(actor, self.setup.namespace, name) for name, actor in hosted.items()}
        self._plans: dict[str, Plan] = {}

    async def launch(self, run: str, plan: Plan, opening: Opening) -> None:
        """Open a queued run's next lap. From here on its agents call each other."""
        self._plans[plan.digest] = plan
        try:
            dispatch: Dispatch = await self._begins.submit((run, opening))
        except RayActorError:
            dispatch = await self.committer.begin(run, opening)
        if any(not self._hosts.knows(delivery.host) for delivery in dispatch.deliveries):
            self._hosts.warm(plan, plan.entry)
        await self._deliver(dispatch)

    async def sweep(self, count: Callable[[int], None]) -> None:
        """Runs until cancelled. Recovery only redelivers, so there is one path."""
        while True:
            try:
                for dispatch in await self.committer.overdue():
                    count(len(dispatch.deliveries))
                    await self._deliver(dispatch)
            except Exception:
                _log.exception("The sweep failed, and will be tried again")
            await asyncio.sleep(SWEEP_SECONDS)

    def actors(self) -> list[str]:
        found: Any = ray.util.list_named_actors(all_namespaces=True)
        return sorted(actor["name"] for actor in found if actor["namespace"] == self.setup.namespace)

    def close(self) -> None:
        for task in self._hosts.pending:
            task.cancel()
        for name in self.actors():
            with contextlib.suppress(ValueError):
                ray.kill(ray.get_actor(name, self.setup.namespace))

    async def _deliver(self, dispatch: Dispatch) -> None:
        """Tokens are minted afresh each time, so that an outage strands no run."""
        for delivery in dispatch.deliveries:
            if dispatch.plan not in self._plans:
                self._plans[dispatch.plan] = await self.committer.plan(dispatch.plan)
            expires = datetime.now(UTC) + timedelta(seconds=self.setup.runtime.token_seconds)
            tokens = mint_all(self._key, self._plans[dispatch.plan], delivery.run, dispatch.scope, expires)
            job = Assignment(
                delivery.run, dispatch.will, delivery.visit, (), dispatch.inputs, dispatch.notes, delivery.spent
            )
            self._hosts.send(delivery.host, Packet(job, dispatch.plan, tokens, delivery.fence))
