"""Keeping a run going: deliver its open hops, wait until no host works on them, and deliver any that are still open.

Recovery is that same loop, so there is one path. It never chooses an edge: the agents call each other.
"""

import asyncio
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from datetime import UTC, datetime, timedelta
from typing import Any

from iris_wot.errors import IrisError
from iris_wot.wot.agent.rail import Assignment
from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.committer import Committer
from iris_wot.wot.runtime.host import together
from iris_wot.wot.runtime.ledger.run import State
from iris_wot.wot.runtime.packet import Delivery, Dispatch, Opening, Packet, Receipt
from iris_wot.wot.runtime.settings import Setup
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.tokens import mint_all, mint_approval
from iris_wot.wot.trust.vault import Vault

_FIRST_PAUSE, _LONGEST_PAUSE = 0.05, 5


class Dispatcher(ABC):
    services: Mapping[str, Any]

    def __init__(
        self, setup: Setup, committer: Committer, changed: Callable[[str, bool], None], key: SigningKey, vault: Vault
    ) -> None:
        """`changed` is told each run that moves, and whether it is still running."""
        self.setup, self._committer, self._changed, self._key = setup, committer, changed, key
        self.vault = vault
        self.redelivered: Callable[[int], None] = lambda _: None

    @abstractmethod
    async def carry(self, plan: Plan, delivery: Delivery, packet: Packet) -> Receipt:
        """Hand a packet to a host, and wait until none works on it or on what follows from it."""

    @abstractmethod
    def call_off(self, run: str) -> None: ...

    @abstractmethod
    def actors(self) -> list[str]: ...

    async def drive(self, run: str, opening: Opening | None) -> None:
        """Until the run stops running. With an `opening` it begins a lap, and otherwise goes on from its open hops."""
        limit, pause = self.setup.runtime.deliveries, _FIRST_PAUSE
        dispatch = await (self._committer.begin(run, opening) if opening else self._committer.redeliver(run, "", limit))
        while dispatch.deliveries:
            self._changed(run, True)
            receipt = await self._deliver(run, dispatch)
            if receipt.settled:
                break
            await asyncio.sleep(pause)
            dispatch, pause = await self._committer.redeliver(run, receipt.fault, limit), min(2 * pause, _LONGEST_PAUSE)
            self.redelivered(len(dispatch.deliveries))
        self._changed(run, False)

    async def end(self, run: str, state: State, message: str) -> None:
        await self._committer.end(run, state, message)
        self._changed(run, False)
        self.call_off(run)

    async def _deliver(self, run: str, dispatch: Dispatch) -> Receipt:
        """Tokens are minted afresh each time, so that neither an outage nor a slow reviewer strands a run."""
        plan = await self._committer.plan(dispatch.plan)
        try:
            secrets = await asyncio.to_thread(self.vault.read, plan.secrets) if plan.secrets else {}
        except IrisError as error:
            await self.end(run, State.FAILED, str(error))
            return Receipt(settled=True)
        expires = datetime.now(UTC) + timedelta(seconds=self.setup.runtime.token_seconds)
        tokens = mint_all(self._key, plan, run, dispatch.scope, expires)

        def packet(delivery: Delivery) -> Packet:
            visit, given = delivery.visit, (dispatch.inputs, dispatch.notes, delivery.spent)
            approvals = {
                sha256: mint_approval(
                    self._key,
                    plan.digest,
                    run,
                    visit.agent,
                    sha256,
                    reply.to.tool,
                    reply.to.arguments,
                    reply.by,
                    expires,
                )
                for sha256, reply in delivery.replies.items()
                if reply.approved and isinstance(reply.to, Approval)
            }
            job = Assignment(run, dispatch.will, visit, (), *given, delivery.replies, delivery.memory, secrets)
            return Packet(job, dispatch.plan, tokens | approvals, delivery.fence)

        carried = [self.carry(plan, delivery, packet(delivery)) for delivery in dispatch.deliveries]
        return await carried[0] if len(carried) == 1 else together(await asyncio.gather(*carried))
