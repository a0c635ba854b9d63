"""The routes of catalogs and designs."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter

from iris_wot.documents import Body
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server import data, imports
from iris_wot.server.access import Caller, TheHive
from iris_wot.wot.design.xml import write_design

router = APIRouter()
router.include_router(data.router)
router.include_router(imports.router)


class Load(Body):
    catalog: PlainText
    directory: PlainText
    replace: bool = False


class DesignRequest(Body):
    web: PlainText | None = None


@router.get("/catalogs")
async def catalogs(user: Caller, hive: TheHive) -> dict[str, Any]:
    return {"catalogs": await warehouse_of(hive).listed(user.name)}


@router.post("/catalogs")
async def load(body: Load, user: Caller, hive: TheHive) -> Any:
    require_owner(user, "load files from the server's disk")
    loaded = await warehouse_of(hive).load(Path(body.catalog), Path(body.directory), user.name, body.replace)
    await pins.sweep(hive)
    return loaded


@router.post("/designs")
async def design(body: DesignRequest, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "have a web designed")
    if body.web:
        code = (await hive.webs.own.latest(hive, user, body.web))["code"]
        web = (await hive.webs.own.versions.describe(hive.ledger, code)).web
    else:
        web = await hive.webs.built_in.load()
    found = await hive.designs.of(web)
    return {"xml": write_design(found.plan.design), "author": found.author, "cached": found.cached}
