"""The routes by which a run is forked, compared with another, and kept as a case."""

from typing import Any

from fastapi import APIRouter, Response

from iris_wot.hive import cases, comparing, forking
from iris_wot.hive.users import Role
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded
from iris_wot.server.runs import shown

router = APIRouter(prefix="/runs")


@router.post("/{run_id}/fork", status_code=202)
async def fork(run: VisibleRun, body: forking.Fork, user: Caller, hive: TheHive) -> Response:
    return await shown(hive, user, await forking.fork(hive, user, run, body), 202)


@router.get("/{run_id}/compare/{other_id}")
async def compare(run: VisibleRun, other_id: str, user: Caller, hive: TheHive) -> dict[str, Any]:
    user.require(Role.ENGINEER, "compare runs")
    return await comparing.compare(hive, user, run, await hive.visible(other_id, user))


@router.get("/{run_id}/case")
@bounded
async def case(run: VisibleRun, user: Caller, hive: TheHive) -> dict[str, Any]:
    return await cases.case_of(hive, user, run)
