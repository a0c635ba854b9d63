"""A run as a case for `iris eval`: its request, and what came of it as the thing to expect."""

from typing import Any

from sqlalchemy import Connection

from iris_wot.errors import Conflict
from iris_wot.hive import views
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import Role, User
from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State

Json = dict[str, Any]


async def case_of(hive: Hive, user: User, run: Run) -> Json:
    if run.requester != user.name:
        user.require(Role.ENGINEER, "save another user's run as a case")
    if run.active:
        raise Conflict(f"This run is {run.state}. Wait for it to stop, and then save it.")
    if run.notes or run.reworded_by:
        raise Conflict("A person has revised this run, so its request alone does not give its result. Ask it afresh.")

    async def find(run_id: str) -> Run:
        if not hive.webs.sees(user, other := await hive.ledger.run(run_id)):
            raise Conflict("This run follows one that you may not see, so it cannot be saved.")
        return other

    request = await hive.webs.at(run.web).request_of(hive, run, find)
    return {"id": run.id[:8], **request, "expect": await hive.ledger.read(_expected, hive, run)}


def _expected(connection: Connection, hive: Hive, run: Run) -> Json:
    """`iris eval` neither approves nor answers, so a case ends where the run first needed a person."""
    replies = reading.events(connection, run.id, kinds=("approval", "answer"))
    first = replies[0] if replies else None
    if run.waiting and not first:
        wait = run.waiting[1]
        first = {"tool": wait.tool, "arguments": wait.arguments} if isinstance(wait, Approval) else {"question": ""}
    if first and "tool" not in first:
        return {"declined": True}
    approval = {"approval": {"tool": first["tool"], "arguments": first["arguments"]}} if first else {}
    if run.report_sha256:
        # An effect that happens once in all runs needs no second approval, and the case's run then goes on to the end.
        state = {"state": (State.HELD if run.state == State.HELD else State.PARKED).value}
        state = {} if run.state == State.REFUSED else state  # it may have been either
        plan = views.plan_of(connection, run)
        return (
            approval | state | hive.webs.at(run.web).expectation(plan, views.whole(connection, hive.webs, run)["bag"])
        )
    if approval:
        return approval
    if run.state in (State.NEEDS_INPUT, State.UNSUPPORTED):
        return {"declined": True}
    # A run that broke is saved so that it does not break again.
    return {"state": (run.state if run.state in (State.DENIED, State.DONE) else State.PARKED).value}
