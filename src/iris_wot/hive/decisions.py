"""A human's decision on a report. It names the bytes that they saw, and only this code writes one."""

from typing import Literal

from pydantic import Field

from iris_wot.documents import Body
from iris_wot.errors import Conflict, Forbidden
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import MAX_QUESTION_CHARS, PlainText
from iris_wot.hive.users import Role, User
from iris_wot.wot.runtime.ledger.book import Book
from iris_wot.wot.runtime.ledger.run import Run, State


class Decision(Body):
    decision: Literal["publish", "revise", "refuse"]
    report_sha256: str | None = Field(max_length=200)
    note: PlainText | None = Field(default=None, max_length=MAX_QUESTION_CHARS)


async def decide(hive: Hive, user: User, run_id: str, decision: Decision) -> Run:
    _check_person(user, await hive.visible(run_id, user), decision)

    def apply(book: Book) -> Run:
        run = book.run(run_id)
        _check_state(run, decision)
        note = (decision.note or "").strip() or None
        book.tell(run, "decision", by=user.name, **decision.model_dump() | {"note": note})
        if decision.decision == "publish":
            book.set_state(run, State.PUBLISHED)
        elif decision.decision == "refuse":
            book.set_state(run, State.REFUSED, f"Refused by {user.name}" + (f": {note}" if note else "."))
        else:
            run.notes, run.report_sha256 = (*run.notes, note) if note else run.notes, None
            book.set_state(run, State.QUEUED)
        return run

    run = await hive.ledger.write(run_id, apply)
    if run.active:
        hive.enqueue(run.id)
    return run


async def cancel(hive: Hive, user: User, run_id: str) -> Run:
    run = await hive.visible(run_id, user)
    if run.requester != user.name:
        user.require(Role.ENGINEER, "cancel another user's run")
    await hive.runtime.clerk.end(run_id, State.CANCELLED, f"Cancelled by {user.name}.")
    run = await hive.ledger.run(run_id)
    if run.state != State.CANCELLED:
        raise Conflict(f"This run is {run.state}, so there is nothing to cancel.")
    return run


def _check_person(user: User, run: Run, decision: Decision) -> None:
    if run.requester != user.name:
        user.require(Role.REVIEWER, "decide on another user's report")
    elif decision.decision == "publish":
        raise Forbidden("You asked for this report, so another reviewer must publish it.")


def _check_state(run: Run, decision: Decision) -> None:
    if run.state not in (State.PARKED, State.HELD):
        raise Conflict(f"This run is {run.state}, and only a parked or held report can be decided on.")
    if decision.report_sha256 != run.report_sha256:
        raise Conflict("This is not the current report: it has been revised, or the hash is wrong. Read it again.")
    if run.state == State.HELD and decision.decision == "publish":
        raise Conflict("A held report cannot be published. Revise it or refuse it.")
