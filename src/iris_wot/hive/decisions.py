"""A human's decision on a report. It names the bytes that they saw, and only this code writes one."""

from typing import Any

from iris_wot.errors import Conflict, Forbidden, Invalid
from iris_wot.hive.hive import Hive
from iris_wot.hive.interface import Revision
from iris_wot.hive.requests import Decision, Waiver
from iris_wot.hive.users import Role, User, find_user
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction


async def decide(hive: Hive, user: User, run_id: str, decision: Decision) -> Run:
    run = await hive.visible(run_id, user)
    web = hive.webs.at(run.web)
    _check_person(user, run, decision)
    findings = await web.findings(hive, user, run) if decision.decision == "publish" else []
    if run.state == State.PARKED and findings and user.name in run.reworded_by:
        raise Forbidden("You reworded this report, so another reviewer must waive its warnings and publish it.")
    _check_state(run, decision)
    note = decision.written_note
    record: dict[str, Any] = {
        "decision": decision.decision,
        "by": user.name,
        "report_sha256": run.report_sha256,
        "note": note,
    }
    bundle, revision = None, None
    if decision.decision == "publish":
        record["waivers"] = _waive(findings, decision.waivers, note)
        bundle = await hive.workers.run_on(run, user.name, _bundle, hive, run, record, hive.runtime.setup.public_key)
    elif decision.decision == "revise":
        await check_requester(hive, run, "be revised")
        revision = await hive.workers.run_on(run, user.name, _revision, hive, user, run, decision)
        record |= revision.record

    def apply(transaction: Transaction) -> Run:
        """The state, the decision and the bundle are one commit, so a race or a crash leaves one outcome."""
        now = transaction.run(run_id)
        _check_state(now, decision)
        if now.event_count != run.event_count:
            raise Conflict("The run moved on while this decision was being made. Read it again.")
        transaction.tell(now, "decision", **record)
        if bundle:
            transaction.append(tables.publications, run=now.id, bundle=bundle)
            transaction.set_state(now, State.PUBLISHED)
        elif revision:
            _send_back(transaction, now, record, revision)
        else:
            transaction.set_state(now, State.REFUSED, f"Refused by {user.name}" + (f": {note}" if note else "."))
        return now

    decided = await hive.ledger.write(run_id, apply)
    if decided.active:
        hive.enqueue(decided)
    return decided


def check(user: User, run: Run, decision: Decision) -> None:
    """For a route that has work to do before it can put a decision together."""
    _check_person(user, run, decision)
    _check_state(run, decision)


async def cancel(hive: Hive, user: User, run_id: str) -> Run:
    """Of a run that is being revised, only the revision is cancelled. To end the run, refuse its report."""
    run = await hive.visible(run_id, user)
    if run.requester != user.name:
        user.require(Role.ENGINEER, "cancel another user's run")
    await hive.runtime.end(run_id, State.CANCELLED, f"Cancelled by {user.name}.")
    run = await hive.ledger.run(run_id)
    if run.outcome != State.CANCELLED:
        raise Conflict(f"This run is {run.state}, so there is nothing to cancel.")
    return run


async def _bundle(hive: Hive, run: Run, record: dict[str, Any], token_key: str) -> bytes:
    from iris_wot.hive.bundle.build import build
    from iris_wot.hive.bundle.keys import signing_key

    return await hive.ledger.read(build, hive.webs.at(run.web), run, record, signing_key(hive.home), token_key)


async def _revision(hive: Hive, user: User, run: Run, decision: Decision) -> Revision:
    return await hive.webs.at(run.web).revision(hive, user, run, decision)


def _check_person(user: User, run: Run, decision: Decision) -> None:
    if run.requester != user.name:
        user.require(Role.REVIEWER, "decide on another user's report")
    elif decision.decision == "publish":
        raise Forbidden("You asked for this report, so another reviewer must publish it.")
    if decision.decision == "publish" and run.asked_by(user.name):
        raise Forbidden("You forked this run, or one that it comes from, so another reviewer must publish it.")
    if decision.decision == "revise":
        user.require_cover(run.scope, "revise it", run.within)


async def check_requester(hive: Hive, run: Run, deed: str) -> None:
    """Whoever lets a run go on, the requester can read what it fetches."""
    requester = await hive.ledger.read(find_user, run.requester)
    if requester and not requester.covers(run.scope, run.within):
        raise Conflict(f"The scope of {run.requester} no longer covers this run's, so it cannot {deed}.")


def _check_state(run: Run, decision: Decision) -> None:
    if run.state not in (State.PARKED, State.HELD):
        raise Conflict(f"This run is {run.state}, and only a parked or held report can be decided on.")
    if decision.report_sha256 != run.report_sha256:
        raise Conflict("This is not the current report: it has been revised, or the hash is wrong. Read it again.")
    if run.state == State.HELD and decision.decision == "publish":
        raise Conflict("A held report cannot be published, and a blocker cannot be waived. Revise it or refuse it.")


def _waive(findings: list[dict[str, Any]], waivers: tuple[Waiver, ...], note: str | None) -> list[dict[str, Any]]:
    """A parked report has no blocker, so its findings are all warnings."""
    reasons = {waiver.finding: waiver.reason.strip() for waiver in waivers}
    if stray := [index for index in reasons if index >= len(findings)]:
        raise Invalid(f"There is no finding {stray[0]} to waive: the report has {len(findings)}, counted from 0.")
    if not note and (left := [index for index in range(len(findings)) if index not in reasons]):
        listed = "".join(f"\n- finding {index}: {findings[index]['issue']}" for index in left)
        raise Conflict(f"The report has warnings. To publish, waive each with a reason, or give a note.{listed}")
    return [{**finding, "reason": reasons.get(index, note)} for index, finding in enumerate(findings)]


def _send_back(transaction: Transaction, run: Run, record: dict[str, Any], revision: Revision) -> None:
    run.keep_fallback()
    run.inputs, run.notes, run.report_sha256 = revision.inputs, revision.notes, None
    run.within = run.within if revision.within is None else revision.within
    if record.get("place"):
        run.reworded_by += (record["by"],) if record["text"] else ()
    else:
        run.notes += (record["note"],) if record["note"] else ()
    transaction.set_state(run, State.QUEUED)
