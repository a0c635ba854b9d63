"""What a reviewer must waive to publish a report, and what a report that they send back starts from."""

from typing import Any

from sqlalchemy import Connection

from iris_wot.errors import Conflict, Invalid, unknown
from iris_wot.hive import views
from iris_wot.hive.interface import Context, Revision
from iris_wot.hive.requests import Decision
from iris_wot.hive.users import User
from iris_wot.jobs.revising import COMMENTARY
from iris_wot.jobs.web import annotating, papers, pins
from iris_wot.jobs.web.laps import prose
from iris_wot.reports.content import Presentation
from iris_wot.warehouse.access import Pin
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run


async def findings(hive: Context, user: User, run: Run) -> list[dict[str, Any]]:
    bag = await hive.ledger.read(views.bag, run, {"compliance_result"})
    data = await pins.freshness(hive, user, run)
    stale = [data.warning.model_dump()] if data and data.warning else []
    return [*bag.get("compliance_result", {}).get("findings", []), *stale]


async def revision(hive: Context, user: User, run: Run, decision: Decision) -> Revision:
    """A rewording keeps the query and the data. A refresh moves the run to newer data."""
    data = await pins.freshness(hive, user, run)
    inputs, notes = {key: value for key, value in run.inputs.items() if key != "revision"}, run.notes
    record: dict[str, Any] = {}
    within = None
    if decision.refresh:
        pin = await _refreshed(hive, user, run)
        inputs["pin"], record["refresh"] = pin.model_dump(), pin.version
        within = await pins.within_both(hive, run, pin)
    if isinstance(decision, papers.Retying):
        inputs["paper"] = papers.retied(inputs["paper"], decision, data is None or data.can_requery)
        record["ties"] = [tie.model_dump(exclude={"by"}) for tie in decision.ties]
    if decision.place is not None:
        bag = await hive.ledger.read(views.bag, run, {"report_content"})
        record |= {"place": _place(bag, decision), "text": decision.text}
        # For the author alone: a note on one section must not change what the whole report asks.
        inputs["revision"] = {"by": user.name, **record, "note": decision.written_note}
        inputs |= await annotating.reworded(hive, run, record["place"]) if decision.text is not None else {}
    elif isinstance(decision, annotating.Annotation):
        inputs |= await annotating.annotated(hive, user, run, decision.written)
        inputs["revision"] = {"by": user.name, "place": COMMENTARY, "text": None, "note": None}
        record |= {"written": sorted(decision.written.commentary), "reread": sorted(decision.written.reread)}
    if data and ("revision" in inputs or not data.can_requery) and not decision.refresh:
        inputs.setdefault("rewording", {"notes_before": len(notes)})
    elif earlier := inputs.pop("rewording", None):
        # A note that could not change the query must not do so later, under someone else's decision.
        notes = notes[: earlier["notes_before"]]
    return Revision(inputs, notes, record, within)


def unheeded_notes(connection: Connection, run: Run) -> list[str]:
    from iris_wot.reports.document.house import unheeded

    if run.web or not run.report_sha256 or not (run.notes or "revision" in run.inputs):
        return []
    bag = views.bag(connection, run, {"parsed_query", "report_html"})
    shown = Presentation.model_validate(bag["report_html"].get("presentation") or {})
    return unheeded(shown, bag["parsed_query"].get("notes_applied", ()))


def note_ignored(connection: Connection, run: Run) -> str | None:
    """Where the note that the report was last sent back with changed nothing."""
    if run.state not in pins.WAITING or run.setback or not (notes := unheeded_notes(connection, run)):
        return None
    last = reading.events(connection, run.id, kinds=["decision"])[-1]
    if last.get("note") not in notes or last.get("refresh"):
        return None
    return (
        f"The note “{last['note']}” was not acted on, and the report says what it did before. No model wrote it, and "
        "the rules follow only a note that they can read as a change to its question, such as “only the top 5”. "
        "To change its words, revise one place and type them."
    )


async def _refreshed(hive: Context, user: User, run: Run) -> Pin:
    if not pins.reads_data(run):
        raise Invalid("This report reads no catalog, so there is nothing to refresh.")
    pin = await pins.newer_pin(hive, user, run, "refresh it")
    if pin == await pins.pin_of(hive, run):
        raise Conflict("This report is on today's data already.")
    return pin


def _place(bag: dict[str, Any], decision: Decision) -> str:
    pieces = [place for place, _ in prose(bag.get("report_content"))]
    sections = {place.rpartition(".")[0] for place in pieces} - {""}
    place = decision.place or ""
    # New words for a section are new words for its content.
    place += ".content" if decision.text is not None and f"{place}.content" in pieces else ""
    if place not in pieces and (decision.text is not None or place not in sections):
        raise Invalid(unknown("place in this report", place[:80], pieces))
    return place
