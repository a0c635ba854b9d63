"""The routes of a run."""

import asyncio
import contextlib
import json
from collections.abc import AsyncIterator
from typing import Annotated, Any
from urllib.parse import quote

from fastapi import APIRouter, Header, HTTPException, Query, Request, Response
from fastapi.exceptions import RequestValidationError
from pydantic import ValidationError
from sse_starlette import EventSourceResponse

from iris_wot.errors import Invalid, NotFound
from iris_wot.hive import attachments, copies, decisions, replies, requests, submitting, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import Role, User
from iris_wot.jobs.web import pins, review
from iris_wot.jobs.web.inputs import BankingRequest
from iris_wot.server import evidence
from iris_wot.server.access import Caller, TheHive, VisibleRun, caller
from iris_wot.server.exports import MEDIA_TYPES, Format, export
from iris_wot.server.heavy import bounded, heavy
from iris_wot.server.uploads import in_memory
from iris_wot.wot.design.xml import write_design
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State

MAX_WAIT_SECONDS = 600
#: A report may style itself and do nothing else, and is kept apart from this origin.
REPORT_POLICY = "sandbox; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"

router = APIRouter(prefix="/runs")
router.include_router(evidence.router)


@router.post("", status_code=202)
async def start(
    body: BankingRequest,
    user: Caller,
    hive: TheHive,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Response:
    run = await submitting.start(hive, user, body, idempotency_key or None)
    return await shown(hive, user, run, 202)


@router.post("/with-files", status_code=202)
async def start_with_files(
    request: Request,
    user: Caller,
    hive: TheHive,
    idempotency_key: Annotated[str | None, Header(max_length=255)] = None,
) -> Response:
    """As `start` for a web, with room for attachments. The body is read only once the caller is known."""
    async with in_memory(user.name):
        try:
            body = await asyncio.to_thread(requests.RunRequest.model_validate_json, await request.body())
        except ValidationError as error:
            raise RequestValidationError(error.errors()) from None
        if not body.web:
            raise Invalid("Files go with a `web`. Name one.")
        run = await submitting.start(hive, user, body, idempotency_key or None)
    return await shown(hive, user, run, 202)


@router.get("")
async def search(
    user: Caller,
    hive: TheHive,
    state: Annotated[tuple[State, ...], Query()] = (),
    requester: requests.PlainText | None = None,
    text: requests.PlainText | None = None,
    id_start: Annotated[str, Query(alias="id", pattern="^[0-9a-fA-F]{0,32}$")] = "",
    limit: Annotated[int, Query(ge=1, le=1_000)] = 50,
) -> dict[str, Any]:
    wanted = views.Search(states=state, requester=requester, text=text, id_start=id_start, limit=limit)
    return {
        "runs": [
            views.heading(run) | _catalog(run) for run in await hive.ledger.read(views.search, hive.webs, user, wanted)
        ]
    }


@router.get("/{run_id}")
async def show(run: VisibleRun, user: Caller, hive: TheHive, wait: Annotated[float, Query(ge=0)] = 0) -> Response:
    if wait and run.active:
        try:
            async with asyncio.timeout(min(wait, MAX_WAIT_SECONDS)):
                run = await hive.ledger.until(run.id, lambda run: not run.active)
        except TimeoutError:
            run = await hive.ledger.run(run.id)
    return await shown(hive, user, run)


@router.get("/{run_id}/events")
async def events(
    run: VisibleRun, hive: TheHive, request: Request, last_event_id: Annotated[int, Header(ge=0, lt=2**31)] = 0
) -> Response:
    """The stream ends when the run is neither queued nor running."""

    async def stream(after: int) -> AsyncIterator[dict[str, str]]:
        watching: Any = hive.ledger.watch(run.id, every_step=True)
        async with contextlib.aclosing(watching):
            async for now in watching:
                for event in await hive.ledger.read(reading.events, run.id, after):
                    after = event["number"]
                    yield {"id": str(after), "data": json.dumps(event)}
                if not now.active or not await _still_allowed(request, hive, run):
                    return

    return EventSourceResponse(stream(last_event_id), sep="\n")


@router.get("/{run_id}/report")
@bounded
async def report(run: VisibleRun, hive: TheHive, copy: bool = False) -> Response:
    """With `copy`, a file to keep: named and marked as a draft unless it is published."""
    content, kind = await hive.ledger.read(views.document, run)
    name = copies.file_name(run, kind.partition("/")[2])
    headers = {
        "Content-Security-Policy": REPORT_POLICY,
        "Content-Disposition": f'{"attachment" if copy else "inline"}; filename="{name}"',
    }
    return Response(copies.marked(run, content) if copy and kind == "text/html" else content, 200, headers, kind)


@router.get("/{run_id}/export")
@heavy
async def exported(
    run: VisibleRun,
    hive: TheHive,
    form: Annotated[Format, Query(alias="format")] = "pdf",
    table: Annotated[int, Query(ge=1)] = 1,
) -> Response:
    headers = {"Content-Disposition": f'attachment; filename="{copies.file_name(run, form)}"'}
    return Response(await export(hive, run, form, table), 200, headers, MEDIA_TYPES[form])


@router.get("/{run_id}/design")
async def design(run: VisibleRun, hive: TheHive) -> Response:
    return Response(write_design((await hive.ledger.read(views.plan_of, run)).design), media_type="application/xml")


@router.get("/{run_id}/code")
async def code(run: VisibleRun, user: Caller, hive: TheHive) -> Response:
    user.require(Role.ENGINEER, "read a web's code")
    if not run.code:
        raise NotFound("This run has no snapshot of its code.")
    return await _kept(hive, run.code, f"code-{run.code[:12]}.zip")


@router.get("/{run_id}/files/{sha256}")
async def attachment(run: VisibleRun, sha256: str, hive: TheHive) -> Response:
    if sha256 not in run.files:
        raise NotFound("This run has no such attachment.")
    return await _kept(hive, sha256, attachments.name_of(run.inputs, sha256) or sha256)


@router.get("/{run_id}/spans")
@bounded
async def spans(run: VisibleRun, user: Caller, hive: TheHive, payloads: bool = True, span_id: str = "") -> Response:
    user.require(Role.ENGINEER, "read spans")
    found = await hive.tracer.spans(run, payloads=payloads, span_id=span_id)
    return _json({"spans": [{**row, "parent_span_id": row["parent_span_id"] or None} for row in found]})


@router.post("/{run_id}/decision")
async def decide(run: VisibleRun, body: requests.Decision, user: Caller, hive: TheHive) -> Response:
    return await shown(hive, user, await decisions.decide(hive, user, run.id, body))


@router.post("/{run_id}/approval")
async def approve(run: VisibleRun, body: replies.Verdict, user: Caller, hive: TheHive) -> Response:
    return await shown(hive, user, await replies.judge(hive, user, run.id, body))


@router.post("/{run_id}/answer")
async def answer(run: VisibleRun, body: replies.Answer, user: Caller, hive: TheHive) -> Response:
    return await shown(hive, user, await replies.answer(hive, user, run.id, body))


@router.post("/{run_id}/cancel")
async def cancel(run: VisibleRun, user: Caller, hive: TheHive) -> Response:
    return await shown(hive, user, await decisions.cancel(hive, user, run.id))


async def shown(hive: Hive, user: User, run: Run, status: int = 200) -> Response:
    return await hive.workers.run_on(run, user.name, _shown, hive, user, run, status)


async def _shown(hive: Hive, user: User, run: Run, status: int) -> Response:
    reading_it = hive.ledger.read(views.whole, hive.webs, run)
    whole, data = await asyncio.gather(reading_it, pins.shown_freshness(hive, user, run))
    revised = run.notes or "revision" in run.built_in_inputs
    whole["notice"] = await hive.ledger.read(review.note_ignored, run) if revised else None
    if not run.web:
        stale = [data.warning.model_dump()] if data and data.warning else []
        whole["findings"] = [*whole["bag"].get("compliance_result", {}).get("findings", ()), *stale]
    return _json(whole | _catalog(run) | {"data": data and data.model_dump(mode="json")}, status)


async def _kept(hive: Hive, sha256: str, name: str) -> Response:
    """Never as a type that a browser would show."""
    headers = {"Content-Disposition": f"attachment; filename*=UTF-8''{quote(name, safe='')}"}
    return Response(await hive.ledger.read(reading.file, sha256), 200, headers, "application/octet-stream")


def _catalog(run: Run) -> dict[str, Any]:
    return {"catalog": run.built_in_inputs.get("catalog")}


def _json(content: Any, status: int = 200) -> Response:
    # Plain JSON already, and often large: FastAPI's encoder would walk all of it again.
    return Response(json.dumps(content), status, media_type="application/json")


async def _still_allowed(request: Request, hive: Hive, run: Run) -> bool:
    """A revoked token or a withdrawn right ends its streams too."""
    try:
        return hive.webs.sees(await caller(request, hive), run)
    except HTTPException:
        return False
