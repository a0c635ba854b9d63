"""The routes of saved names: listing, adopting and forgetting them. They are saved by a question."""

import asyncio
from typing import TYPE_CHECKING, Any

from fastapi import APIRouter

from iris_wot.documents import Body, digest
from iris_wot.errors import Conflict, Forbidden, NotFound, unknown
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.sources import glossary_at
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.naming import slug

if TYPE_CHECKING:
    from iris_wot.questions.glossary import Entry

router = APIRouter(prefix="/catalogs/{catalog}/definitions")


class Which(Body):
    name: PlainText
    by: PlainText | None = None
    """Its author, where several have the name."""
    sha256: PlainText | None = None
    """As it was listed. If it has changed since, nothing is done."""


@router.get("")
async def definitions(catalog: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    _, entries, manages = await _seen(hive, user, catalog)
    return {"catalog": catalog, "manages": manages, "definitions": [_shown(entry) for entry in entries]}


@router.post("/adopt")
async def adopt(catalog: PlainText, body: Which, user: Caller, hive: TheHive) -> dict[str, Any]:
    pin, entries, manages = await _seen(hive, user, catalog)
    if not manages:
        raise Forbidden("Only the home's owner, or the user who imported a catalog, may adopt a definition.")
    entry = _one(body, [each for each in entries if not each.saved.adopted], "waiting definition")
    if entry.fault:
        raise Conflict(f"“{entry.saved.name}” cannot be adopted. {entry.problem}")
    await warehouse_of(hive).adopt(pin, entry.saved)
    return _shown(entry) | {"adopted": True}


@router.post("/forget")
async def forget(catalog: PlainText, body: Which, user: Caller, hive: TheHive) -> dict[str, Any]:
    """With no `by`, the caller's own, or else the one adopted, or else the only one."""
    pin, entries, _ = await _seen(hive, user, catalog)
    alike = [each for each in entries if each.saved.key == slug(body.name) and not (body.by or body.sha256)]
    own, adopted = ([each for each in alike if each.saved.holder == holder] for holder in (user.name, ""))
    entry = _one(body, own or adopted or entries, "saved name")
    await warehouse_of(hive).forget(pin, entry.saved)
    return _shown(entry)


async def _seen(hive: Hive, user: User, catalog: str) -> "tuple[Pin, list[Entry], bool]":
    """A user's own and those adopted. Whoever manages the catalog also gets the others', as far as they may see."""
    from iris_wot.questions.glossary import entry_of, glossary_of

    warehouse = warehouse_of(hive)
    pin = await warehouse.pin(catalog, user.name)
    glossary = await glossary_at(warehouse, pin, user.scope)
    if not await warehouse.manages(pin):
        return pin, [each for each in glossary.entries if each.meaning or not each.saved.adopted], False
    everyones = await warehouse.saved_by_all(pin)
    adopted = [each for each in everyones if each.adopted]

    def entries() -> "list[Entry]":
        governed = glossary_of(glossary.base, adopted, user.name).source
        return [
            entry_of(each, glossary.base, not user.scope)
            if each.adopted
            else entry_of(each, governed, each.by == user.name)
            for each in everyones
        ]

    return pin, await asyncio.to_thread(entries), True


def _one(which: Which, entries: "list[Entry]", kind: str) -> "Entry":
    found = [each for each in entries if each.saved.key == slug(which.name) and which.by in (None, each.saved.by)]
    if not found:
        raise NotFound(unknown(kind, which.name[:80], {each.saved.name for each in entries}))
    if which.sha256 and not (found := [each for each in found if _shown(each)["sha256"] == which.sha256]):
        raise Conflict(f"“{which.name}” has changed since it was listed. Look at it again.")
    if len(found) > 1:
        authors = ", ".join(sorted(each.saved.by for each in found))
        raise Conflict(f"Several users have saved “{which.name}”: {authors}. Say whose, with `by`.")
    return found[0]


def _shown(entry: "Entry") -> dict[str, Any]:
    return {
        "name": entry.saved.name,
        "kind": entry.kind,
        "metric": entry.saved.key if entry.metric else None,
        "meaning": entry.meaning and entry.meaning.en,
        "by": entry.saved.by,
        "adopted": entry.saved.adopted,
        "problem": entry.problem or None,
        "sha256": digest(entry.saved.model_dump(mode="json")),
    }
