"""The routes by which a report proves itself."""

import asyncio
from typing import Any

from fastapi import APIRouter, Response

from iris_wot.documents import Body
from iris_wot.errors import Conflict
from iris_wot.hive import copies
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.claim_translator import ClaimTranslator
from iris_wot.server.heavy import bounded, heavy
from iris_wot.wot.runtime.ledger.run import Run

router = APIRouter()


class Prose(Body):
    text: PlainText


@router.post("/{run_id}/check")
@heavy
async def check(run: VisibleRun, body: Prose, user: Caller, hive: TheHive) -> Any:
    from iris_wot.jobs.web.checking import numbers_in

    evidence = await _evidence(hive, run)
    if hasattr(evidence, "check_with") and (translator := ClaimTranslator.of(hive, run)):
        checked = await evidence.check_with(body.text, translator)
    else:
        checked = await asyncio.to_thread(evidence.check, body.text)
    return checked.model_dump(mode="json") | {"numbers": await numbers_in(body.text, evidence, hive, user, run)}


@router.post("/{run_id}/recheck")
@heavy
async def recheck(run: VisibleRun, user: Caller, hive: TheHive) -> Any:
    user.require_cover(run.scope, "check it against today's data", run.within)
    if not run.report_sha256:
        raise Conflict(f"This run is {run.state}, and has no report to check again.")
    pin = await pins.newer_pin(hive, user, run, "check it against today's data") if pins.reads_data(run) else None
    return await (await _evidence(hive, run)).recheck(warehouse_of(hive), pin)


@router.get("/{run_id}/laps")
@bounded
async def history(run: VisibleRun, hive: TheHive) -> dict[str, Any]:
    return {"laps": await hive.ledger.read(hive.webs.at(run.web).laps, run)}


@router.get("/{run_id}/bundle")
async def bundle(run: VisibleRun, hive: TheHive) -> Response:
    from iris_wot.hive.bundle.build import stored

    content = await hive.ledger.read(stored, run.id)
    if content is None:
        raise Conflict(f"This run is {run.state}. Only a published report has a bundle.")
    name = copies.file_name(run, "zip")
    return Response(content, 200, {"Content-Disposition": f'attachment; filename="{name}"'}, "application/zip")


async def _evidence(hive: Hive, run: Run) -> Any:
    if (evidence := await pins.evidence(hive, run)) is None:
        raise Conflict(f"This run is {run.state}, and has no data to check against.")
    return evidence
