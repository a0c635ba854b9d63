"""What a run did outside IRIS, and what people said to it on the way."""

from collections.abc import Iterable, Mapping
from typing import Any

from sqlalchemy import Connection

from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.runtime import calls
from iris_wot.wot.runtime.calls import Call
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run

Event = Mapping[str, Any]


def calls_of(connection: Connection, run: Run) -> list[Call]:
    """Runs share a call's record. Of another run's attempts, only those that bore on this one are given."""
    events = reading.events(connection, run.id, kinds=("effect_begun", "effect_reused"))
    own = {run.id, *(event["reused"] for event in events if "reused" in event)}
    met = {event["call"] for event in events if event["type"] == "effect_reused"}
    names = [event["call"] for event in events]
    if run.waiting and isinstance(wait := run.waiting[1], Approval) and wait.cut_off:
        names, met = [*names, wait.call], met | {wait.call}
    return [_as_met(call, own, call.key in met) for call in calls.named(connection, names)]


def approvals_in(events: Iterable[Event]) -> list[dict[str, Any]]:
    keys = "agent", "tool", "arguments", "sha256", "cut_off", "decision", "by", "note"
    return [{key: event[key] for key in keys} | _when(event) for event in events if event["type"] == "approval"]


def answers_in(run: Run, events: Iterable[Event]) -> list[dict[str, Any]]:
    """Those that it was started with have no `agent` or `sha256`."""
    first = {"agent": None, "sha256": None, "by": run.requester, "at": run.created}
    keys = "agent", "sha256", "by", "question", "answer"
    return [first | {"question": question, "answer": answer} for question, answer in run.answers] + [
        {key: event[key] for key in keys} | _when(event) for event in events if event["type"] == "answer"
    ]


def _when(event: Event) -> dict[str, float]:
    return {"at": event.get("first_at", event["at"])}


def _as_met(call: Call, own: set[str], to_its_end: bool) -> Call:
    """A refused attempt, or a later one, may be of a run with another scope."""
    last = max((at for at, attempt in enumerate(call.attempts) if attempt.run in own), default=-1)
    attempts = [
        attempt
        for at, attempt in enumerate(call.attempts)
        if attempt.run in own or (attempt.ending != "refused" and (to_its_end or at < last))
    ]
    done = any(attempt.ending == "done" for attempt in attempts)
    return call.model_copy(update={"attempts": attempts, "result": call.result if done else None})
