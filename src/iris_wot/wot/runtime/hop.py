"""The whole life of a hop: admit, work, commit, and call the next agent. No coordinator takes part."""

import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

from iris_wot.tracing.spans import recording, span
from iris_wot.wot.agent.bag import Entry, among
from iris_wot.wot.agent.visit import Work, perform
from iris_wot.wot.design.design import Pattern
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.packet import Delivery, Packet, Result
from iris_wot.wot.runtime.settings import Setup
from iris_wot.wot.trust.gate import Denied, Gate, Permit


@dataclass(frozen=True)
class Station:
    """What an agent's actor offers to each hop that arrives."""

    agent: str
    setup: Setup
    gate: Gate
    services: Mapping[str, Any]
    load: Callable[[str, set[int]], Awaitable[Sequence[Entry]]]
    commit: Callable[[str, Result], Awaitable[Sequence[Delivery]]]
    send: Callable[[str, Packet], None]


async def receive(station: Station, plan: Plan, packet: Packet, leased: Callable[[Awaitable[Work]], Any]) -> None:
    """`leased` runs the work so that it is called off if the lease is lost."""
    job, setup = packet.assignment, station.setup
    with recording(job.run) as spans:
        try:
            permit = _admit(station, packet)
        except Denied as denial:
            event = {"type": "denied", "agent": station.agent, "code": denial.code, "message": str(denial)}
            # Only a genuine token may give a hop back: a forged packet must not disturb the real one.
            refusal = Result(packet.key, json.dumps(spans), (event,), give_back=denial.code == "expired")
            await station.commit(packet.plan, refusal)
            return
        # The packet carries the bag, except after a join or a redelivery.
        if missing := (job.visit.past.keys() | job.visit.previous.keys()) - {entry.visit for entry in job.entries}:
            job = replace(job, entries=[*job.entries, *await station.load(job.run, missing)])
        work = await leased(perform(plan, job, permit, setup.model, station.services, setup.runtime.visit_seconds))
    # Commit, then call: whatever dies between the two, the sweeper finds the hop in the ledger.
    for delivery in await station.commit(packet.plan, _result(plan, packet, work, json.dumps(spans))):
        visit = delivery.visit
        carried = among([*job.entries, work.entry], visit.past.keys() | visit.previous.keys())
        onward = replace(job, visit=visit, entries=carried, spent=delivery.spent)
        station.send(delivery.host, replace(packet, assignment=onward, fence=delivery.fence))


def _admit(station: Station, packet: Packet) -> Permit:
    """The receiver's side of the gate: each sender's token must allow its edge, and its own must be its own."""
    job = packet.assignment

    def permit_of(agent: str) -> Permit:
        return station.gate.admit(packet.tokens.get(agent), run=job.run, design=packet.plan, agent=agent)

    with span(f"gate {station.agent}", {"gen_ai.agent.name": station.agent, "iris.fence": packet.fence}) as current:
        try:
            if job.visit.agent != station.agent or not job.visit.senders:
                raise Denied("edge", f"this hop is not from a sender to {station.agent}")
            for sender, pattern in job.visit.senders:
                permit_of(sender).allow_hop(station.agent, pattern)
            return permit_of(station.agent)
        except Denied as denial:
            current.set({"iris.denied": denial.code})
            raise


def _result(plan: Plan, packet: Packet, work: Work, spans: str) -> Result:
    result = Result(packet.key, spans, work.events, work.usage)
    if work.stop:
        return replace(result, stop=(work.stop.outcome, work.stop.reason, tuple(work.stop.choices)))
    if not (work.entry and work.move):
        return replace(result, give_back=True)
    entry = work.entry
    split = plan.members[entry.agent].splits if work.move.pattern == Pattern.ORCHESTRATE else None
    return replace(
        result,
        entry=replace(entry, fields={}),
        fields=json.dumps(entry.fields),
        token=packet.tokens[entry.agent],
        move=work.move,
        gated=work.gated,
        parts=len(entry.fields[split]) if split else 0,
    )
