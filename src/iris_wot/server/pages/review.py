"""The committee's pages: the queue, a report beside its evidence, and the library."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any

from fastapi import APIRouter, Request, Response
from sqlalchemy import Connection

from iris_wot.documents import parse
from iris_wot.errors import Conflict, Unavailable
from iris_wot.hive import findings, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import Role, User
from iris_wot.hive.webs import Webs
from iris_wot.jobs.web import editions, laps, pins, review
from iris_wot.jobs.web.pins import WAITING
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded
from iris_wot.server.pages import approving, journey
from iris_wot.server.pages.bag_fields import BagFields
from iris_wot.server.pages.chat import Skip
from iris_wot.server.pages.render import PAGE, render
from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import FOR_REVIEW, Run, State

#: The frame runs no script at all. It keeps its origin only so that the page around it can listen for clicks.
FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)

_EVIDENCE = {"parsed_query", "data_summary", "report_content", "compliance_result"}
#: The rest of a figure's evidence is in the ledger, and does not wait longer than this for ClickHouse.
_SPAN_SECONDS = 3
#: Editions that were published before the latest so many have rows of their own.
_GROUPED = 1_000

router = APIRouter()


@dataclass(frozen=True)
class Listed:
    run: Run
    fields: BagFields
    decisions: list[dict[str, Any]]
    findings: list[dict[str, Any]]

    @property
    def title(self) -> str:
        if self.run.waiting and isinstance(call := self.run.waiting[1], Approval):
            return f"Call of {call.tool}, in {self.run.web.rpartition('/')[2]}"
        return self.run.title or self.run.will

    @property
    def known_risks(self) -> str:
        return self.fields.text("compliance_result.known_risks")


@router.get("/review")
@bounded
async def queue(request: Request, user: Caller, hive: TheHive, q: PlainText = "", skip: Skip = 0) -> Response:
    user.require(Role.REVIEWER, "read the review queue")
    wanted = views.Search(states=FOR_REVIEW, text=q[:200], order="oldest", skip=skip, limit=PAGE + 1)
    return render(
        request, "review/queue.html", found=await hive.ledger.read(_listing, hive.webs, user, wanted), q=q, skip=skip
    )


@router.get("/library")
@bounded
async def library(request: Request, user: Caller, hive: TheHive, q: PlainText = "", skip: Skip = 0) -> Response:
    wanted = views.Search(states=(State.PUBLISHED,), text=q[:200], order="changed", skip=skip, limit=PAGE + 1)
    found, series = await hive.ledger.read(_shelved, hive.webs, user, wanted)
    return render(request, "review/library.html", found=found, series=series, q=q, skip=skip)


@router.get("/runs/{run_id}")
@bounded
async def report(request: Request, run: VisibleRun, user: Caller, hive: TheHive) -> Response:
    from iris_wot.server.pages.passages import passages, proofs_stand

    own, reviewer = run.requester == user.name, Role.REVIEWER in user.roles
    following = await hive.ledger.read(views.after, hive.webs, user, run, FOR_REVIEW) if reviewer else None
    if run.state == State.AWAITING_APPROVAL:
        return await approving.page(request, hive, user, run, following)
    listed = await hive.ledger.read(_listed, run, *["data_result"] * ("paper" in run.built_in_inputs))
    text = passages(listed.fields) if run.report_sha256 and not run.web else []
    places = {} if run.web else dict(laps.prose(listed.fields.bag.get("report_content")))
    data = await pins.shown_freshness(hive, user, run)
    return render(
        request,
        "review/report.html",
        run=run,
        data=data,
        written=await _writer(hive, run) if data and data.changes else None,
        listed=listed,
        journey=await hive.ledger.read(journey.read, run),
        record=await hive.ledger.read(approving.record, run) if run.web else None,
        passages=text,
        proofs_stand=proofs_stand(listed.fields, text),
        # A field that is no prose, such as a memo's verdict, is code's to set.
        places={place: words for place, words in places.items() if place != "verdict"}
        | {passage.place: passage.text for passage in text},
        decides=run.state in WAITING and (own or reviewer),
        own=own,
        following=following and following.id,
        ignored=await hive.ledger.read(review.note_ignored, run),
        unheeded=await hive.ledger.read(review.unheeded_notes, run),
    )


@router.get("/runs/{run_id}/document/{sha256}")
@bounded
async def document(run: VisibleRun, hive: TheHive, sha256: str) -> Response:
    """The very bytes that a decision will name. A page can never frame a later report than the one that it is about."""
    _require_current(run, sha256)
    content, kind = await hive.ledger.read(views.document, run)
    kind = kind if kind == "text/html" else "text/plain"
    return Response(content, 200, {"Content-Security-Policy": FRAME_POLICY}, kind)


@router.get("/runs/{run_id}/proof/{sha256}")
@bounded
async def evidence(request: Request, run: VisibleRun, hive: TheHive, sha256: str) -> Response:
    from iris_wot.server.pages import clicks, proof

    _require_current(run, sha256)
    click = parse(clicks.Click, dict(request.query_params), "The request")
    # A contribution, a limit or a section's part is worked out by its job, which takes the whole of its data.
    wanted = {*_EVIDENCE, "data_result"} if click.aspect or click.section is not None else _EVIDENCE
    fields = BagFields(await hive.ledger.read(views.bag, run, wanted))
    find = partial(proof.of_figure, fields, click.figure) if run.web else partial(clicks.prove, fields, click)
    found = await asyncio.to_thread(find)
    try:
        texts = [each.sql for each in found.statements]
        read = hive.tracer.spans(run, payloads=bool(texts), holding=texts)
        spans = proof.spans_of(found, await asyncio.wait_for(read, _SPAN_SECONDS))
    except (TimeoutError, Unavailable):
        spans = []
    return render(request, "review/proof.html", run=run, proof=found, spans=spans)


@router.get("/runs/{run_id}/changes")
@bounded
async def changes(request: Request, run: VisibleRun, hive: TheHive) -> Response:
    found = await hive.ledger.read(hive.webs.at(run.web).laps, run)
    written = (lambda value, _: value) if run.web else await _writer(hive, run)
    return render(request, "review/changes.html", laps=found, written=written, own_web=bool(run.web))


async def _writer(hive: Hive, run: Run) -> Callable[..., str]:
    """It writes a figure's value, given its unit, as the report does."""
    from iris_wot.server.pages.proof import written

    fields = BagFields(await hive.ledger.read(views.bag, run, _EVIDENCE))
    names = await asyncio.to_thread(
        (fields.part(0) if not run.web and fields.items("data_summary.parts") else fields).names
    )
    return partial(written, names=names)


def _require_current(run: Run, sha256: str) -> None:
    if sha256 != run.report_sha256:
        raise Conflict("This report has been revised. Reload the page.")


def _listing(connection: Connection, webs: Webs, user: User, wanted: views.Search) -> list[Listed]:
    return [_listed(connection, run) for run in views.search(connection, webs, user, wanted)]


def _shelved(
    connection: Connection, webs: Webs, user: User, wanted: views.Search
) -> tuple[list[Listed], dict[str, list[Run]]]:
    """A pack is one row, that of the edition which was published last. By that run's id come all its editions."""
    packs = views.search(
        connection, webs, user, wanted.model_copy(update={"key": "pack", "skip": 0, "limit": _GROUPED})
    )
    series = {max(own, key=lambda run: run.updated).id: own for own in editions.grouped(connection, packs)}
    folded = frozenset(run.id for own in series.values() for run in own) - series.keys()
    return _listing(connection, webs, user, wanted.model_copy(update={"without": folded})), series


def _listed(connection: Connection, run: Run, *more: str) -> Listed:
    fields = BagFields(views.bag(connection, run, {"report_content", "compliance_result", *more}))
    found = findings.of_run(connection, run) if run.web else [each.model_dump() for each in fields.findings]
    return Listed(run, fields, reading.events(connection, run.id, kinds=["decision"]), found)
