"""The operator's routes: metrics and backups."""

import asyncio
from pathlib import Path

from fastapi import APIRouter, Depends, Response
from prometheus_client import CONTENT_TYPE_LATEST

from iris_wot.documents import Body
from iris_wot.errors import Forbidden
from iris_wot.hive.backup.format import Manifest
from iris_wot.hive.backup.making import back_up
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.hive.users import Role
from iris_wot.server.access import Caller, TheHive, admit

router = APIRouter(prefix="/api", dependencies=[Depends(admit)])


class Backup(Body):
    path: PlainText


@router.get("/metrics")
async def metrics(user: Caller, hive: TheHive) -> Response:
    user.require(Role.ENGINEER, "read the metrics")
    if user.scope:
        raise Forbidden("The metrics count every scope's runs, so they are for an engineer with no scope.")
    hive.meters.actors.set(len(await asyncio.to_thread(hive.runtime.actors)))
    return Response(await hive.ledger.read(hive.meters.scrape), media_type=CONTENT_TYPE_LATEST)


@router.post("/backups")
async def backup(body: Backup, user: Caller, hive: TheHive) -> Manifest:
    require_owner(user, "make a backup")
    return await back_up(hive, Path(body.path))
