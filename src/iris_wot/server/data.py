"""The routes that show, check, share and remove a catalog."""

from pathlib import Path
from typing import Any

from fastapi import APIRouter
from pydantic import Field

from iris_wot.documents import Body
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive

router = APIRouter()


class Check(Body):
    catalog: PlainText
    directory: PlainText


class Share(Body):
    min_cell: int | None = Field(default=None, ge=1, le=1_000_000)
    hide: tuple[PlainText, ...] = Field(default=(), description="Dimensions to hide, beside those found to be names.")
    show: tuple[PlainText, ...] = Field(
        default=(), description="Dimensions to show, that a guess or `hide` has hidden."
    )


@router.post("/catalogs/check")
async def check(body: Check, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "check files on the server's disk")
    found = await warehouse_of(hive).check(Path(body.catalog), Path(body.directory))
    return {"ok": not found["faults"], **found}


@router.get("/catalogs/{name}")
async def describe(name: PlainText, user: Caller, hive: TheHive) -> Any:
    return await warehouse_of(hive).describe(name, user.name, bool(user.scope))


@router.post("/catalogs/{name}/share")
async def share(name: PlainText, user: Caller, hive: TheHive, body: Share | None = None) -> Any:
    await warehouse_of(hive).share(name, user.name, *((body.min_cell, body.hide, body.show) if body else ()))
    return await describe(name, user, hive)


@router.delete("/catalogs/{name}/share")
async def unshare(name: PlainText, user: Caller, hive: TheHive) -> Any:
    await warehouse_of(hive).unshare(name, user.name)
    return await describe(name, user, hive)


@router.delete("/catalogs/{name}")
async def remove(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    await warehouse_of(hive).remove(name, user.name)
    return {"removed": name}
