"""A human's decision on a report. It names the bytes that they saw, and only this code writes one."""

from typing import Any, Literal, Self

from pydantic import Field, model_validator

from iris_wot.documents import Body
from iris_wot.errors import Conflict, Forbidden, Invalid, unknown
from iris_wot.hive import pins, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.laps import prose
from iris_wot.hive.requests import MAX_QUESTION_CHARS, PlainText
from iris_wot.hive.users import Role, User, find_user
from iris_wot.warehouse.access import Pin
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.book import Book
from iris_wot.wot.runtime.ledger.run import Run, State

MAX_TEXT_CHARS = 20_000


class Waiver(Body):
    finding: int = Field(ge=0, description="Its index in compliance_result.findings. `data.warning` comes last.")
    reason: PlainText = Field(pattern=r"\S", max_length=MAX_QUESTION_CHARS)


class Decision(Body):
    decision: Literal["publish", "revise", "refuse"]
    report_sha256: PlainText | None = Field(max_length=200)
    note: PlainText | None = Field(default=None, max_length=MAX_QUESTION_CHARS)
    waivers: tuple[Waiver, ...] = Field(default=(), description="A warning with none takes the note as its reason.")
    place: str | None = Field(default=None, description="Revise only this: sections.1, or executive_summary.")
    text: PlainText | None = Field(default=None, max_length=MAX_TEXT_CHARS, description="New words for `place`.")
    refresh: bool = Field(default=False, description="Revise it on today's version of its catalog.")

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.waivers and self.decision != "publish":
            raise ValueError("`waivers` go with publish")
        if self.place is not None and self.decision != "revise":
            raise ValueError("`place` goes with revise")
        if self.refresh and (self.decision != "revise" or self.place is not None):
            raise ValueError("`refresh` goes with revise, of the whole report")
        if self.text is not None and not (self.place and self.text.strip()):
            raise ValueError("`text` needs a `place`, and cannot be empty")
        return self


async def decide(hive: Hive, user: User, run_id: str, decision: Decision) -> Run:
    run = await hive.visible(run_id, user)
    _check_person(user, run, decision)
    bag = {} if run.web else await hive.ledger.read(views.bag, run, {"report_content", "compliance_result"})
    findings = bag.get("compliance_result", {}).get("findings", [])
    data = None if decision.decision == "refuse" else await pins.freshness(hive, user, run)
    findings += [data.warning.model_dump()] if data and data.warning else []
    if decision.decision == "publish" and run.state == State.PARKED and findings and user.name in run.reworded_by:
        raise Forbidden("You reworded this report, so another reviewer must waive its warnings and publish it.")
    _check_state(run, decision)
    if decision.decision == "revise":
        await _check_requester(hive, run)
    pin = await _refreshed(hive, user, run) if decision.refresh else None
    note = (decision.note or "").strip() or None
    record: dict[str, Any] = {
        "decision": decision.decision,
        "by": user.name,
        "report_sha256": run.report_sha256,
        "note": note,
    }
    bundle = None
    if decision.decision == "publish":
        from iris_wot.hive.bundle.build import build
        from iris_wot.hive.bundle.keys import signing_key

        record["waivers"] = _waive(findings, decision.waivers, note)
        bundle = await hive.ledger.read(build, run, record, signing_key(hive.home), hive.runtime.setup.public_key)
    elif decision.place is not None:
        record |= {"place": _place(bag, decision), "text": decision.text}
    elif pin:
        record["refresh"] = pin.version

    def apply(book: Book) -> Run:
        """The state, the decision and the bundle are one commit, so a race or a crash leaves one outcome."""
        now = book.run(run_id)
        _check_state(now, decision)
        if now.event_count != run.event_count:
            raise Conflict("The run moved on while this decision was being made. Read it again.")
        book.tell(now, "decision", **record)
        if bundle:
            book.append(tables.publications, run=now.id, bundle=bundle)
            book.set_state(now, State.PUBLISHED)
        elif decision.decision == "refuse":
            book.set_state(now, State.REFUSED, f"Refused by {user.name}" + (f": {note}" if note else "."))
        else:
            _send_back(book, now, record, pin, rewording=bool(data and (decision.place or not data.can_requery)))
        return now

    decided = await hive.ledger.write(run_id, apply)
    if decided.active:
        hive.enqueue(run_id)
    return decided


async def cancel(hive: Hive, user: User, run_id: str) -> Run:
    """Of a run that is being revised, only the revision is cancelled. To end the run, refuse its report."""
    run = await hive.visible(run_id, user)
    if run.requester != user.name:
        user.require(Role.ENGINEER, "cancel another user's run")
    await hive.runtime.clerk.end(run_id, State.CANCELLED, f"Cancelled by {user.name}.")
    run = await hive.ledger.run(run_id)
    if run.outcome != State.CANCELLED:
        raise Conflict(f"This run is {run.state}, so there is nothing to cancel.")
    return run


def _check_person(user: User, run: Run, decision: Decision) -> None:
    if run.requester != user.name:
        user.require(Role.REVIEWER, "decide on another user's report")
    elif decision.decision == "publish":
        raise Forbidden("You asked for this report, so another reviewer must publish it.")
    if decision.decision == "revise":
        user.require_cover(run.scope, "revise it")


async def _check_requester(hive: Hive, run: Run) -> None:
    """Whoever asks for a revision, the requester can read what it fetches."""
    requester = await hive.ledger.read(find_user, run.requester)
    if requester and not requester.covers(run.scope):
        raise Conflict(f"The scope of {run.requester} no longer covers this run's, so it cannot be revised.")


async def _refreshed(hive: Hive, user: User, run: Run) -> Pin:
    if not pins.reads_data(run):
        raise Invalid("This report reads no catalog, so there is nothing to refresh.")
    pin = await pins.newer_pin(hive, user, run, "refresh it")
    if pin == await pins.pin_of(hive, run):
        raise Conflict("This report is on today's data already.")
    return pin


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
    if not note and (left := [str(index) for index in range(len(findings)) if index not in reasons]):
        first = findings[int(left[0])]["issue"]
        raise Conflict(
            f"The report has warnings ({', '.join(left)}). To publish, waive each with a reason, or a note. {first}"
        )
    return [{**finding, "reason": reasons.get(index, note)} for index, finding in enumerate(findings)]


def _place(bag: dict[str, Any], decision: Decision) -> str:
    pieces = [place for place, _ in prose(bag.get("report_content"))]
    sections = {place.rpartition(".")[0] for place in pieces} - {""}
    place = decision.place or ""
    # New words for a section are new words for its content.
    place += ".content" if decision.text is not None and f"{place}.content" in pieces else ""
    if place not in pieces and (decision.text is not None or place not in sections):
        raise Invalid(unknown("place in this report", place[:80], pieces))
    return place


def _send_back(book: Book, run: Run, record: dict[str, Any], pin: Pin | None, *, rewording: bool) -> None:
    """A `rewording` keeps the query and the data. `pin` moves the run to newer data."""
    run.keep_fallback()
    inputs = {key: value for key, value in run.inputs.items() if key != "revision" or run.web}
    if pin:
        inputs["pin"] = pin.model_dump()
    if rewording and not pin:
        inputs.setdefault("rewording", {"notes_before": len(run.notes)})
    elif not run.web and (earlier := inputs.pop("rewording", None)):
        # A note that could not change the query must not do so later, under someone else's decision.
        run.notes = run.notes[: earlier["notes_before"]]
    if record.get("place"):
        # For the author alone: a note on one section must not change what the whole report asks.
        inputs["revision"] = {key: record[key] for key in ("by", "place", "text", "note")}
        run.reworded_by += (record["by"],) if record["text"] else ()
    else:
        run.notes += (record["note"],) if record["note"] else ()
        run.reworded_by = ()
    run.inputs, run.report_sha256 = inputs, None
    book.set_state(run, State.QUEUED)
