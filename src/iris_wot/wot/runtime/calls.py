"""Effects in the ledger. A call's intent is committed before its tool runs, so none can happen unrecorded.

| The ledger has | The call |
| --- | --- |
| nothing, or a refusal | goes ahead, with an approval if its tool needs one |
| a result | gets that result |
| an intent, of a visit at work | waits for it |
| an intent that was cut off | goes again under the same key if its tool is idempotent; else a reviewer is asked |

A visit that is done again may word its call otherwise, and the ledger would take that for a new one. So a reviewer is
also asked before any call while one that the visit made earlier has not come up again.
"""

import time
from collections.abc import Sequence
from typing import Any, Literal

from pydantic import BaseModel
from sqlalchemy import Connection, select

from iris_wot.documents import digest
from iris_wot.wot.agent.effects import Ending, Intent, Ruling
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.packet import Key


class Attempt(BaseModel):
    run: str
    visit: int
    fence: int
    agent: str
    design: str
    at: float
    arguments: Any
    idempotency_key: str
    nonce: str = ""
    approval: str | None = None
    """The hash that a reviewer approved."""
    approved_by: str | None = None
    token: str | None = None
    ending: Ending | Literal["begun"] = "begun"


class Call(BaseModel):
    key: str
    tool: str
    family: str
    scope: dict[str, list[str]]
    attempts: list[Attempt] = []
    result: Any = None

    @property
    def done(self) -> Attempt | None:
        return next((attempt for attempt in self.attempts if attempt.ending == "done"), None)

    @property
    def doubtful(self) -> Attempt | None:
        return next((each for each in reversed(self.attempts) if each.ending in ("begun", "unknown")), None)


def intend(transaction: Transaction, run: Run, key: Key, intent: Intent) -> Ruling:
    if not run.holds(key) or run.flow is None:
        return Ruling("fenced")
    family, agent = run.family or run.id, run.flow.open[key[1]].agent
    name = digest([run.web, intent.tool, intent.of] if intent.effect.once else [family, intent.tool, intent.arguments])
    stored = _locked(transaction.connection, name)
    call = stored or Call(key=name, tool=intent.tool, family=family, scope=run.scope)
    told = {"agent": agent, "visit": key[1], "lap": run.flow.lap, "tool": intent.tool, "call": name}
    if (call.done or call.doubtful) and call.family != family and run.scope not in ({}, call.scope):
        return Ruling("foreign")
    if call.attempts and (last := call.attempts[-1]).nonce == intent.nonce:
        return Ruling("go", name, last.idempotency_key)
    lease = run.leases[key[1]]
    if done := call.done:
        lease.calls[name] = intent.tool, intent.identity
        transaction.tell(run, "effect_reused", **told, made_by=done.run, warning=_warning(call, done, family, intent))
        return Ruling("reuse", name, result=call.result)
    if call.attempts and _is_at_work(transaction.connection, run, call.attempts[-1]):
        return Ruling("busy")
    doubtful = call.doubtful
    safe = bool(doubtful and intent.effect.idempotent and doubtful.arguments == intent.arguments)
    sha256 = digest([run.id, key[1], intent.tool, intent.arguments, len(call.attempts)])
    attempt = Attempt(
        run=run.id,
        visit=key[1],
        fence=key[2],
        agent=agent,
        design=run.plan or "",
        at=intent.gated or time.time(),
        arguments=intent.arguments,
        idempotency_key=doubtful.idempotency_key if doubtful else digest([name, run.id, len(call.attempts)])[:32],
        nonce=intent.nonce,
    )
    # The approval of an attempt that was cut off covers its repetition under the same key, in the same run.
    covered = safe and doubtful and doubtful.run == run.id
    passed_over = "" if safe else next((tool for tool, each in lease.calls.values() if each not in intent.met), "")
    if (doubtful and not safe) or (intent.effect.approval and not covered) or passed_over:
        reply = lease.replies.get(sha256)
        if not (reply and reply.approved and intent.approval and intent.approval[0] == sha256):
            return Ruling("ask", name, sha256=sha256, cut_off=bool(doubtful), passed_over=passed_over)
        attempt.approval, attempt.token, attempt.approved_by = sha256, intent.approval[1], reply.by
    call.attempts.append(attempt)
    lease.calls[name] = intent.tool, intent.identity
    if not doubtful:
        call.family, call.scope = family, run.scope
    if stored:
        _update(transaction.connection, call)
    else:
        transaction.connection.execute(tables.calls.insert(), {"key": name, "run": run.id, "body": _body(call)})
    transaction.tell(run, "effect_begun", **told, arguments=intent.arguments, approved_by=attempt.approved_by)
    return Ruling("go", name, attempt.idempotency_key)


def conclude(transaction: Transaction, run: Run, key: Key, name: str, ending: Ending, result: Any) -> None:
    """It needs no lease: what happened is recorded even if its visit has been set aside."""
    call = _locked(transaction.connection, name)
    assert call
    for attempt in call.attempts:
        if (attempt.run, attempt.visit, attempt.fence) == key and attempt.ending == "begun":
            call.result = result if ending == "done" and not call.done else call.result
            attempt.ending = ending
            if not (call.done or call.doubtful) and attempt.visit in run.leases:
                run.leases[attempt.visit].calls.pop(name, None)
            _update(transaction.connection, call)
            told = {"agent": attempt.agent, "visit": attempt.visit, "tool": call.tool, "call": name}
            transaction.tell(run, "effect_ended", **told, ending=ending)


def named(connection: Connection, names: Sequence[str]) -> list[Call]:
    """In the order of their first mention."""
    bodies = connection.execute(select(tables.calls.c.body).where(tables.calls.c.key.in_(names))).scalars()
    return sorted(map(Call.model_validate_json, bodies), key=lambda call: names.index(call.key))


def _warning(call: Call, done: Attempt, family: str, intent: Intent) -> str | None:
    """For the reviewer, where the result may not be what this run asked for."""
    other = " with other arguments" if done.arguments != intent.arguments else ""
    if call.family == family and not other:
        return None
    where = "earlier" if call.family == family else f"by run {done.run[:8]}"
    return f"{call.tool} was not called, since it had been {where}{other}. That call's result was used."


def _is_at_work(connection: Connection, run: Run, attempt: Attempt) -> bool:
    if attempt.ending != "begun":
        return False
    maker = run if attempt.run == run.id else reading.find_run(connection, tables.runs.c.id == attempt.run)
    return bool(maker and maker.holds((attempt.run, attempt.visit, attempt.fence)))


def _locked(connection: Connection, name: str) -> Call | None:
    body = connection.execute(select(tables.calls.c.body).where(tables.calls.c.key == name).with_for_update()).scalar()
    return None if body is None else Call.model_validate_json(body)


def _update(connection: Connection, call: Call) -> None:
    connection.execute(tables.calls.update().where(tables.calls.c.key == call.key).values(body=_body(call)))


def _body(call: Call) -> str:
    return call.model_dump_json()
