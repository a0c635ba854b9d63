"""The whole life of a hop: admit, work, commit, and give the hops that follow. No coordinator takes part."""

import asyncio
from collections.abc import Awaitable, Callable, Coroutine, Mapping
from dataclasses import dataclass, replace
from functools import partial
from typing import Any, Protocol

from iris_wot.tracing.redaction import redact, redacting
from iris_wot.tracing.spans import SpanRow, recording, span, written
from iris_wot.wot.agent.bag import Entry, among
from iris_wot.wot.agent.desk import Stop
from iris_wot.wot.agent.effects import Ending, Intent, Ruling
from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.agent.visit import Work, perform
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger.packing import packed
from iris_wot.wot.runtime.packet import Committed, Key, Packet, Result
from iris_wot.wot.runtime.settings import Setup
from iris_wot.wot.trust.gate import Denied, Gate, Permit

#: Does a visit's work where it can be called off.
Leased = Callable[[Callable[[], Coroutine[Any, Any, Work]]], Awaitable[Work]]


class Ledger(Protocol):
    async def entries(self, run: str, visits: set[int]) -> list[Entry]: ...

    async def attachment(self, run: str, sha256: str) -> bytes | None: ...

    async def commit(self, plan: str, result: Result) -> Committed: ...

    async def intend(self, key: Key, intent: Intent) -> Ruling: ...

    async def conclude(self, key: Key, call: str, ending: Ending, result: Any) -> None: ...


@dataclass(frozen=True)
class Station:
    """What a host offers to each hop that arrives."""

    setup: Setup
    gate: Gate
    services: Mapping[str, Any]
    ledger: Ledger
    sessions: Sessions


async def receive(station: Station, plan: Plan, packet: Packet, leased: Leased) -> list[Packet]:
    job, setup = packet.assignment, station.setup
    with recording(job.run) as spans, redacting(job.secrets):
        try:
            permit = _admit(station.gate, packet)
        except Denied as denial:
            event = {"type": "denied", "agent": job.visit.agent, "code": denial.code, "message": str(denial)}
            await station.ledger.commit(packet.plan, Result(packet.key, written(spans), (event,)))
            return []
        # The packet carries the bag, except after a join or a redelivery.
        if missing := (job.visit.past.keys() | job.visit.previous.keys()) - {entry.visit for entry in job.entries}:
            job = replace(job, entries=[*job.entries, *await station.ledger.entries(job.run, missing)])
        recorder = _Recorder(station, packet, asyncio.get_running_loop())
        seconds = setup.runtime.visit_seconds
        means = setup.model, station.services, seconds, recorder, station.sessions
        work = await leased(partial(perform, plan, job, permit, *means))
        work = _redacted(work) if job.secrets else work
    # Commit, then call: whatever dies between the two, the server finds the hop in the ledger.
    committed = await station.ledger.commit(packet.plan, _result(plan, packet, work, spans))
    bag = [*job.entries, work.entry] if work.entry else []
    return [
        packet.onward(delivery, among(bag, delivery.visit.past.keys() | delivery.visit.previous.keys()))
        for delivery in committed.deliveries
    ]


def _admit(gate: Gate, packet: Packet) -> Permit:
    """The receiver's side of the gate: each sender's token must allow its edge, and its own must be its own."""
    run, visit = packet.assignment.run, packet.assignment.visit

    def permit_of(agent: str) -> Permit:
        return gate.admit(packet.tokens.get(agent), run=run, design=packet.plan, agent=agent)

    facts = {
        "gen_ai.agent.name": visit.agent,
        "iris.fence": packet.fence,
        "iris.hop.from": ", ".join(sender for sender, _ in visit.senders),
        "iris.hop.to": visit.agent,
        "iris.hop.pattern": ", ".join(dict.fromkeys(pattern for _, pattern in visit.senders)),
    }
    with span(f"gate {visit.agent}", facts) as current:
        try:
            if not visit.senders:
                raise Denied("edge", f"this hop is not from a sender to {visit.agent}")
            shown = []
            for sender, pattern in visit.senders:
                (permit := permit_of(sender)).allow_hop(visit.agent, pattern)
                shown.append(permit.id)
            current.set({"iris.token": ", ".join(shown)})
            return permit_of(visit.agent)
        except Denied as denial:
            current.set({"iris.denied": denial.code})
            raise


@dataclass(frozen=True)
class _Recorder:
    """A visit's way to the ledger, from the lane that it runs on."""

    station: Station
    packet: Packet
    home: asyncio.AbstractEventLoop

    async def intend(self, intent: Intent) -> Ruling:
        asked = self.station.ledger.intend(self.packet.key, intent)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(asked, self.home))

    async def conclude(self, key: str, ending: Ending, result: Any) -> None:
        told = self.station.ledger.conclude(self.packet.key, key, ending, result)
        await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(told, self.home))

    async def attachment(self, sha256: str) -> bytes | None:
        asked = self.station.ledger.attachment(self.packet.assignment.run, sha256)
        return await asyncio.wrap_future(asyncio.run_coroutine_threadsafe(asked, self.home))

    def approval(self, sha256: str, tool: str, arguments: Any) -> str:
        job, token = self.packet.assignment, self.packet.tokens.get(sha256, "")
        holder = {"run": job.run, "design": self.packet.plan, "agent": job.visit.agent}
        self.station.gate.admit_call(token, sha256, tool, arguments, **holder)
        return token


def _redacted(work: Work) -> Work:
    """All that is kept of a visit, since code may have changed its fields after `put`."""
    entry, stop = work.entry, work.stop
    if entry:
        entry = replace(entry, fields={name: redact(value) for name, value in entry.fields.items()})
    if stop:
        stop = Stop(stop.outcome, redact(stop.reason), redact(stop.choices))
    return replace(work, entry=entry, stop=stop, events=redact(work.events), memory=redact(work.memory))


def _result(plan: Plan, packet: Packet, work: Work, spans: list[SpanRow]) -> Result:
    told = packet.key, written(spans), work.events, work.usage
    if work.stop:
        return Result(*told, stop=(work.stop.outcome, work.stop.reason, tuple(work.stop.choices)))
    if not (work.entry and work.move):
        return Result(*told, wait=work.wait, memory=work.memory)
    entry = work.entry
    split = plan.members[entry.agent].splits if work.move.pattern == Pattern.ORCHESTRATE else None
    return Result(
        *told,
        entry=replace(entry, fields={}),
        fields=packed(entry.fields),
        token=packet.tokens[entry.agent],
        move=work.move,
        gated=work.gated,
        parts=len(entry.fields[split]) if split else 0,
    )
