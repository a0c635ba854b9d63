"""What a run waits for in the middle of its work: a reviewer's approval of a call, or its requester's answer."""

from typing import Literal

from pydantic import Field
from pydantic_core import to_json
from sqlalchemy import Connection, select

from iris_wot.documents import Body
from iris_wot.errors import Conflict, Forbidden
from iris_wot.hive.decisions import check_requester
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import MAX_QUESTION_CHARS, MAX_TEXT_CHARS, PlainText, check_will
from iris_wot.hive.users import Role, User
from iris_wot.wot.agent.waiting import Approval, Question
from iris_wot.wot.runtime import progress
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction


class Verdict(Body):
    decision: Literal["approve", "deny"]
    sha256: PlainText = Field(max_length=200, description="That of the run's `approval`, as the reviewer saw it.")
    note: PlainText | None = Field(default=None, max_length=MAX_QUESTION_CHARS)


class Answer(Body):
    answer: PlainText
    sha256: PlainText | None = Field(default=None, max_length=200, description="That of the run's `asks`.")


def check_approver(user: User, run: Run) -> None:
    if run.requester == user.name:
        raise Forbidden(
            "You asked for this run, so another reviewer must approve or deny its calls. You can cancel it."
        )
    if run.asked_by(user.name):
        raise Forbidden("You forked this run, or one that it comes from, so another reviewer must judge its calls.")
    user.require(Role.REVIEWER, "approve or deny a call")


async def judge(hive: Hive, user: User, run_id: str, verdict: Verdict) -> Run:
    run = await hive.visible(run_id, user)
    check_approver(user, run)
    if approved := verdict.decision == "approve":
        await check_requester(hive, run, "go on")

    def apply(transaction: Transaction) -> Run:
        now = transaction.run(run_id)
        if not (now.waiting and isinstance(wait := now.waiting[1], Approval)):
            raise Conflict(f"This run is {now.state}, and waits for no approval.")
        if wait.sha256 != verdict.sha256:
            raise Conflict(
                "This is not the call that waits: the run has moved on, or the hash is wrong. Read it again."
            )
        progress.reply(transaction, now, user.name, approved=approved, text=(verdict.note or "").strip() or None)
        return now

    hive.enqueue(run := await hive.ledger.write(run_id, apply))
    return run


def check_answer(user: User, run: Run, answer: str) -> None:
    if run.requester != user.name:
        raise Forbidden(f"The question is for {run.requester}, who asked for this run.")
    user.require_cover(run.scope, "answer it", run.within)
    check_will(answer, MAX_TEXT_CHARS, "Write your answer.", "answer")


def _was_answered(run: Run, key: str, asked: str) -> bool:
    """By the request with this Idempotency-Key and this digest."""
    if run.answer_keys.get(key, asked) != asked:
        raise Conflict("This Idempotency-Key was used for a different request. Use a new key.")
    return key in run.answer_keys


def answered_by_key(connection: Connection, requester: str, key: str, asked: str) -> Run | None:
    """The run of theirs that this request has answered already. No index has such keys, so only answers look."""
    column = tables.runs.c
    query = select(column.body).where(column.requester == requester, column.body.contains('"answer_keys":{'))
    named = column.body.contains(to_json(key).decode(), autoescape=True)
    runs = map(Run.model_validate_json, connection.execute(query.where(named)).scalars().all())
    return next((run for run in runs if _was_answered(run, key, asked)), None)


async def answer(hive: Hive, user: User, run_id: str, given: Answer, key: str | None = None, asked: str = "") -> Run:
    check_answer(user, await hive.visible(run_id, user), given.answer)

    def apply(transaction: Transaction) -> tuple[Run, bool]:
        now = transaction.run(run_id)
        if key and _was_answered(now, key, asked):
            return now, False
        if not (now.waiting and isinstance(wait := now.waiting[1], Question)):
            if now.state == State.NEEDS_INPUT:
                raise Conflict("This run ended on its question. Send the answer as a `question` that `follows` it.")
            raise Conflict(f"This run is {now.state}, and waits for no answer.")
        if given.sha256 not in (None, wait.sha256):
            raise Conflict("The run has moved on to another question. Read it again.")
        progress.reply(transaction, now, user.name, text=given.answer.strip())
        now.answer_keys = {**now.answer_keys, **({key: asked} if key else {})}
        return now, True

    run, moved = await hive.ledger.write(run_id, apply)
    if moved:
        hive.enqueue(run)
    return run
