"""How a run moves on in the ledger. Each function is one atomic step, and harmless if it is asked for twice."""

import hashlib
import html
import json
import re
from collections.abc import Collection, Mapping
from dataclasses import replace
from typing import Any

from iris_wot.tracing.spans import set_aside
from iris_wot.wot.agent.bag import bag_of
from iris_wot.wot.agent.waiting import Approval, Reply
from iris_wot.wot.design import flow
from iris_wot.wot.design.member import dig
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import packing, tables
from iris_wot.wot.runtime.ledger.run import Lease, Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.packet import Delivery, Opening, Result


def begin(transaction: Transaction, run: Run, plan: Plan, opening: Opening) -> list[Delivery]:
    if run.state != State.QUEUED or run.leases:
        return []
    run.plan, run.objections = plan.digest, {}
    run.usage += opening.usage
    transaction.trace(run, opening.spans)
    transaction.tell(run, "designed", design=plan.digest, author=opening.author, cached=opening.cached)
    transaction.set_state(run, State.RUNNING)
    so_far = run.flow and replace(run.flow, lap=max((run.flow.lap, *run.dropped_laps)))
    return _open(transaction, run, flow.begin(plan, so_far))


def commit(transaction: Transaction, run: Run, plan: Plan, result: Result, *, resent: bool) -> list[Delivery]:
    """The produced fields, the hop, its events and its spans, together."""
    current = run.holds(result.key)
    if resent and not current:
        return []  # the first sending may have been committed
    run.usage += result.usage
    late = not current and bool(result.entry or result.stop or result.wait)
    transaction.trace(run, set_aside(json.loads(result.spans)) if late else result.spans)
    for event in result.events:
        if current or event["type"] == "denied":
            transaction.tell(run, event["type"], **event)
    if late and run.active:
        transaction.tell(run, "fenced", visit=result.key[1], message="A late result was set aside.")
    if not current:
        return []
    deliveries = []
    if result.stop:
        outcome, reason, choices = result.stop
        transaction.set_state(run, State(outcome), reason, choices)
    elif result.entry:
        deliveries = _hand_off(transaction, run, plan, result)
    elif result.wait:
        _wait(transaction, run, result)
    else:
        run.leases[result.key[1]].lapses += 1  # its host is well and gave it back, which must not go on for ever
    if run.state == State.RUNNING and all(lease.wait for lease in run.leases.values()):
        transaction.pause(run)
    return deliveries


def redeliver(transaction: Transaction, run: Run, *, fault: str, limit: int) -> list[Delivery]:
    """Fence off the last delivery of each open hop, and allow another. No edge is chosen here.

    Only a `fault` counts against them: a restart, or a host that was slow, is none of their doing.
    """
    if not (run.active and run.flow and run.leases):
        return []
    if run.state == State.QUEUED:
        transaction.set_state(run, State.RUNNING)
    deliveries = []
    for number, lease in run.leases.items():
        if lease.wait:
            continue
        visit, again = run.flow.open[number], lease.fence and not lease.resting
        lease.fence, lease.lapses, lease.resting = lease.fence + 1, lease.lapses + bool(fault), False
        if lease.lapses >= limit:
            last = fault or "it was given back, as its trace shows"
            transaction.set_state(run, State.FAILED, f"{visit.agent} failed on each of {limit} deliveries: {last}.")
            return []
        if again:
            told = {"agent": visit.agent, "visit": visit.id, "lap": visit.lap, "fence": lease.fence}
            transaction.tell(run, "redelivered", **told, cause=fault or None)
        kept = lease.lapses, lease.replies, lease.memory
        deliveries.append(Delivery(run.id, visit, lease.fence, run.usage, *kept, run.requester))
    return deliveries


def reply(transaction: Transaction, run: Run, by: str, *, approved: bool = False, text: str | None = None) -> None:
    """To what the run waits for. It then needs a slot again."""
    assert run.waiting and run.flow
    visit, wait = run.waiting
    lease = run.leases[visit]
    lease.wait, lease.replies[wait.sha256] = None, Reply(to=wait, by=by, approved=approved, text=text)
    told = {"agent": run.flow.open[visit].agent, "visit": visit, "by": by, "sha256": wait.sha256}
    if isinstance(wait, Approval):
        decision = "approve" if approved else "deny"
        call = {"tool": wait.tool, "arguments": wait.arguments, "cut_off": wait.cut_off}
        transaction.tell(run, "approval", **told, **call, decision=decision, note=text)
    else:
        transaction.tell(run, "answer", **told, question=wait.text, answer=text)
    transaction.set_state(run, State.QUEUED)


def _wait(transaction: Transaction, run: Run, result: Result) -> None:
    assert run.flow and result.wait
    visit, lease = run.flow.open[result.key[1]], run.leases[result.key[1]]
    lease.wait, lease.memory, lease.resting = result.wait, dict(result.memory), True
    lease.fence, lease.lapses = lease.fence + 1, 0
    transaction.tell(run, "waiting", agent=visit.agent, visit=visit.id, lap=visit.lap, kind=result.wait.kind)


def document_of(plan: Plan, bag: Mapping[str, Any]) -> bytes:
    """The bytes that a human reviews, and whose hash a decision names."""
    if plan.document:
        return str(dig(bag, plan.document) or "").encode()
    goal = {name: bag.get(name) for name in plan.design.goal}
    return json.dumps(goal, indent=2, sort_keys=True, ensure_ascii=False).encode()


def document_visits(plan: Plan, live: Mapping[int, str]) -> Collection[int]:
    fields = {plan.document.partition(".")[0]} if plan.document else set(plan.design.goal)
    return [visit for visit, agent in live.items() if fields & plan.members[agent].produces.keys()]


def _hand_off(transaction: Transaction, run: Run, plan: Plan, result: Result) -> list[Delivery]:
    assert run.flow and result.entry and result.move
    visit, entry, move = run.flow.open[result.key[1]], result.entry, result.move
    halts = move == flow.HALT and plan.members[visit.agent].reviews
    if entry.agent != visit.agent or not (halts or move in flow.moves(plan, visit)):
        transaction.set_state(run, State.FAILED, f"{entry.agent} reported a move that the design does not allow.")
        return []
    place = {"run": run.id, "visit": visit.id, "agent": visit.agent, "lap": visit.lap, "part": visit.part}
    proof = {"author": entry.author, "stand_in": entry.stand_in, "plan": plan.digest, "token": result.token}
    transaction.append(tables.entries, **place, **proof, **packing.columns(result.fields))
    transaction.tell(run, "produced", agent=visit.agent, visit=visit.id, lap=visit.lap, author=entry.author)
    for target in move.targets:
        hop = {"from": visit.agent, "to": target, "pattern": move.pattern, "visit": visit.id, "lap": visit.lap}
        for part in range(result.parts) if result.parts else (None,):
            transaction.tell(run, "hop", **hop, gated=result.gated, **({} if part is None else {"part": part}))
    for verdict in (event for event in result.events if event["type"] == "verdict"):
        run.objections.pop(judged(visit), None)
        if not verdict["passed"] and verdict["final_because"]:
            run.objections[judged(visit)] = verdict["final_because"]
    del run.leases[visit.id]
    deliveries = _open(transaction, run, flow.advance(plan, run.flow, visit.id, move, result.parts))
    if run.flow.ended:
        _finish(transaction, run, plan)
    return deliveries


def title_of(page: bytes) -> str:
    found = re.search(rb"<title[^<>]*>([^<]*)</title>", page[:20_000].partition(b"<body")[0], re.IGNORECASE)
    text = html.unescape(found[1].decode(errors="replace")) if found else ""
    return " ".join(text.replace("\0", " ").split())[:1_000]


def judged(visit: flow.Visit) -> str:
    """A reviewer's key among a run's objections."""
    return visit.agent if visit.part is None else f"{visit.agent} (part {visit.part + 1})"


def _open(transaction: Transaction, run: Run, after: flow.Flow) -> list[Delivery]:
    run.flow = after
    fresh = [visit for visit in after.open.values() if visit.id not in run.leases]
    for visit in fresh:
        run.leases[visit.id] = Lease()
        transaction.tell(run, "started", agent=visit.agent, visit=visit.id, lap=visit.lap)
    return [Delivery(run.id, visit, 1, run.usage, requester=run.requester) for visit in fresh]


def _finish(transaction: Transaction, run: Run, plan: Plan) -> None:
    """No hop is open. The park is this row, and holds no slot or process."""
    assert run.flow
    if not run.flow.halted and (run.flow.waiting or not flow.has_goal(plan, run.flow.live.values())):
        transaction.set_state(run, State.FAILED, f"The run stalled without {', '.join(plan.design.goal)}.")
        return
    bag = bag_of(transaction.entries(run, document_visits(plan, run.flow.live)))
    document = document_of(plan, bag)
    run.report_sha256, run.title = hashlib.sha256(document).hexdigest(), title_of(document) if plan.document else ""
    # An objection from a lap that was set aside, by a reviewer who has not been visited since, is moot.
    live = set(run.flow.live.values())
    standing = [f"{who} did not pass it, and {why}" for who, why in run.objections.items() if who.split()[0] in live]
    standing += ["nothing after that was run"] * bool(run.flow.halted)
    transaction.set_state(
        run, State.HELD if standing else State.PARKED, f"Held: {'; '.join(standing)}." if standing else None
    )
