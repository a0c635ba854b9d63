"""The page of a call that waits for a reviewer."""

import asyncio
from dataclasses import dataclass
from typing import Any

from fastapi import Request, Response
from sqlalchemy import Connection

from iris_wot import revealing
from iris_wot.errors import Forbidden
from iris_wot.hive import actions, replies, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import User
from iris_wot.server.pages import journey
from iris_wot.server.pages.render import render
from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.runtime.calls import Call
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run


@dataclass(frozen=True)
class Record:
    """What a run has done outside IRIS, and has been told."""

    calls: list[Call]
    denials: list[dict[str, Any]]
    answers: list[dict[str, Any]]


def record(connection: Connection, run: Run) -> Record:
    events = reading.events(connection, run.id, kinds=("approval", "answer"))
    denials = [each for each in actions.approvals_in(events) if each["decision"] == "deny"]
    return Record(actions.calls_of(connection, run), denials, actions.answers_in(run, events))


async def page(request: Request, hive: Hive, user: User, run: Run, following: Run | None) -> Response:
    assert run.waiting and run.flow
    visit, call = run.waiting
    assert isinstance(call, Approval)
    try:
        replies.check_approver(user, run)
        barred = ""
    except Forbidden as refusal:
        barred = str(refusal)
    path = await hive.ledger.read(journey.read, run)
    produced = {name for member in path.plan.members.values() for name in member.produces} if path.plan else set()
    # In a thread, since the arguments are shown whole however long they are.
    return await asyncio.to_thread(
        render,
        request,
        "review/approval.html",
        run=run,
        call=call,
        agent=run.flow.open[visit].agent,
        disguised=await asyncio.to_thread(revealing.hides, revealing.as_json(call.arguments)),
        barred=barred,
        journey=path,
        fields=await hive.ledger.read(views.bag, run, produced),
        record=await hive.ledger.read(record, run),
        following=following and following.id,
    )
