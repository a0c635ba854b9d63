"""The routes of registered webs."""

import asyncio
from pathlib import Path
from typing import Any

from fastapi import APIRouter

from iris_wot.documents import Body
from iris_wot.hive import registry, views
from iris_wot.hive.registry import Registered
from iris_wot.hive.requests import PlainText, require_owner
from iris_wot.hive.users import Role
from iris_wot.server.access import Caller, TheHive
from iris_wot.wot.design.member import secrets_of

router = APIRouter(prefix="/webs")


class Addition(Body):
    folder: PlainText
    roles: tuple[Role, ...] = ()


@router.get("")
async def listed(user: Caller, hive: TheHive) -> dict[str, Any]:
    found = await hive.ledger.read(registry.listed, user)
    return {"webs": [_shown(each) | {"may_start": each.is_open_to(user)} for each in found]}


@router.post("")
async def add(body: Addition, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "register a web")
    versions = hive.webs.own.versions
    described = await versions.describe(hive.ledger, await versions.take(hive.ledger, Path(body.folder)))
    await asyncio.to_thread(hive.runtime.vault.read, secrets_of(described.web.members.values()))
    await hive.designs.of(described.web)  # a web that has no sound design is refused now, and not at each run
    return _shown(await hive.ledger.write(None, lambda transaction: registry.add(transaction, described, body.roles)))


@router.get("/{name}")
async def show(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    latest = await hive.ledger.read(registry.find if Role.ENGINEER in user.roles else registry.to_start, name, user)
    versions = map(_shown, await hive.ledger.read(registry.versions, name))
    return _shown(latest) | {
        "versions": [{key: each[key] for key in ("version", "code", "added")} for each in versions]
    }


@router.delete("/{name}")
async def remove(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    require_owner(user, "remove a web")
    return _shown(await hive.ledger.write(None, lambda transaction: registry.remove(transaction, name, user)))


def _shown(web: Registered) -> dict[str, Any]:
    return web.model_dump(mode="json", exclude={"removed"}) | {"added": views.moment(web.added)}
