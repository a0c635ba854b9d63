"""Saved packs: keeping them in the ledger, who may see them, and reading one against today's data."""

import asyncio
import re
import time
import uuid
from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from typing import Any

from pydantic import Field
from sqlalchemy import Connection, func, select

from iris_wot.documents import Record
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound
from iris_wot.hive.interface import Context
from iris_wot.hive.users import User
from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.file import PackFile
from iris_wot.jobs.sources import glossary_at, source_if_granted
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.warehouse.access import Pin, PinStatus
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.transaction import Transaction

MAX_SAVED = 200


class SavedPack(Record):
    id: str = Field(default_factory=lambda: uuid.uuid4().hex)
    owner: str
    scope: dict[str, list[str]]
    """Its owner's, when they saved it. A run takes the one that they have then."""
    pack: PackFile
    pin: Pin
    """Which catalog it is of. Another that takes the name is never read."""
    through: date | None = None
    """If it runs by itself: the end of the latest period that it is not to run for."""
    waiting: str = ""
    """Why it could not run by itself."""
    version: int = 1
    updated: float = Field(default_factory=time.time)

    @property
    def title(self) -> str:
        return self.pack.title.to(self.pack.language)

    def for_today(self, owner: User) -> PackFile:
        """Words that were written of a wider scope must not reach the reviewers of a narrower one."""
        return self.pack if owner.covers(self.scope) else self.pack.without_commentary()


@dataclass(frozen=True)
class Today:
    """A catalog as a user has it now."""

    pin: Pin
    source: Source
    granted: Source
    """With the right to records. It only tells what is withheld from what does not exist."""

    @classmethod
    async def at(cls, hive: Context, user: User, pin: Pin) -> "Today":
        source = (await glossary_at(warehouse_of(hive), pin, user.scope)).source
        wider = None if source.records else await source_if_granted(warehouse_of(hive), pin, user.scope)
        return cls(pin, source, wider or source.model_copy(update={"records": True}))

    async def period(self, text: str) -> Period:
        from iris_wot.jobs.pack.reading import period_of
        from iris_wot.questions.context import Context as Reading

        try:
            return await asyncio.to_thread(period_of, text, Reading(self.source, "en"))
        except Stop as stop:
            raise Invalid(stop.reason) from None

    async def agenda(self, pack: PackFile) -> Agenda:
        from iris_wot.jobs.pack.reading import agenda_of, denials

        try:
            return await asyncio.to_thread(
                lambda: agenda_of(pack, self.source, denials(pack, self.source, self.granted))
            )
        except Stop as stop:
            raise Invalid(stop.reason) from None


async def latest_pin(hive: Context, saved: SavedPack) -> Pin:
    status: PinStatus = await warehouse_of(hive).pin_status(saved.pin)
    if status.latest is None or not status.is_open_to(saved.owner):
        raise Invalid(f"The pack's catalog, {saved.pin.catalog}, has been removed or is not open to its owner.")
    return status.latest


async def visible(hive: Context, user: User, pack_id: str | None = None) -> list[SavedPack]:
    """Their own, and those whose editions they oversee on a catalog that is open to them."""
    column = tables.packs.c
    tests = [*[column.id == pack_id] * (pack_id is not None), *[column.owner == user.name] * (not user.oversees)]
    found = []
    for saved in await hive.ledger.read(stored, *tests):
        if saved.owner == user.name or (
            user.covers(saved.scope) and (await warehouse_of(hive).pin_status(saved.pin)).is_open_to(user.name)
        ):
            found.append(saved)
    return sorted(found, key=lambda saved: (saved.owner != user.name, saved.title.casefold(), saved.id))


async def find(hive: Context, user: User, pack_id: str, deed: str = "") -> SavedPack:
    """A `deed` is for its owner alone."""
    if not (found := await visible(hive, user, pack_id) if pack_id.isalnum() else []):
        raise _missing(pack_id)
    if deed and found[0].owner != user.name:
        raise Forbidden(f"This pack is {found[0].owner}'s, and only they may {deed}. Save a copy of your own.")
    return found[0]


async def create(
    hive: Context, user: User, pack: PackFile, automatic: bool = False, pin: Pin | None = None
) -> SavedPack:
    pin = pin or await _named(hive, user, pack.catalog or DEMO)
    saved = await _checked(hive, user, SavedPack(owner=user.name, scope={}, pack=pack, pin=pin), automatic)

    def write(transaction: Transaction) -> None:
        own = select(func.count()).where(tables.packs.c.owner == user.name)
        if transaction.connection.execute(own).scalar_one() >= MAX_SAVED:
            raise Conflict(f"You have {MAX_SAVED} saved packs, which is the limit. Remove one.")
        row = {"id": saved.id, "owner": saved.owner, "body": saved.model_dump_json()}
        transaction.connection.execute(tables.packs.insert().values(row))

    await hive.ledger.write(None, write)
    return saved


async def replace(
    hive: Context, user: User, saved: SavedPack, pack: PackFile | None = None, automatic: bool | None = None
) -> SavedPack:
    """Unless it has changed since `saved` was read."""
    if pack is None and automatic is False:
        # This must work when its catalog is gone.
        return await amend(hive, saved.id, lambda _: {"through": None, "waiting": ""})
    pack = pack or saved.for_today(user)
    moved = pack.catalog not in (None, saved.pin.catalog)
    pin = await (_named(hive, user, pack.catalog or DEMO) if moved else latest_pin(hive, saved))
    through = None if moved or pack.period != saved.pack.period else saved.through
    automatic = saved.through is not None if automatic is None else automatic
    new = await _checked(hive, user, saved.model_copy(update={"pack": pack, "pin": pin, "through": through}), automatic)

    def change(now: SavedPack) -> dict[str, Any]:
        if now.version != saved.version:
            raise changed_meanwhile()
        kept = {"through": now.through} if through and automatic else {}
        return dict(new) | kept | {"waiting": "", "version": now.version + 1, "updated": time.time()}

    changed = await amend(hive, saved.id, change)
    hive.data_changed.set()  # what it was waiting for may have been mended
    return changed


async def amend(hive: Context, pack_id: str, change: Callable[[SavedPack], dict[str, Any]]) -> SavedPack:
    """`change` gives new values for some of its fields, from the pack as it is in the transaction."""

    def write(transaction: Transaction) -> SavedPack:
        if not (found := stored(transaction.connection, same := tables.packs.c.id == pack_id)):
            raise _missing(pack_id)
        new = found[0].model_copy(update=change(found[0]))
        transaction.connection.execute(tables.packs.update().where(same).values(body=new.model_dump_json()))
        return new

    return await hive.ledger.write(None, write)


async def remove(hive: Context, saved: SavedPack) -> None:
    """Its editions stay."""
    delete = tables.packs.delete().where(tables.packs.c.id == saved.id)
    await hive.ledger.write(None, lambda transaction: transaction.connection.execute(delete).close())


def stored(connection: Connection, *tests: Any) -> list[SavedPack]:
    bodies = connection.execute(select(tables.packs.c.body).where(*tests)).scalars()
    return [SavedPack.model_validate_json(body) for body in bodies]


def changed_meanwhile() -> Conflict:
    return Conflict("This pack has changed since you read it. Read it again, and make your change again.")


async def _checked(hive: Context, user: User, saved: SavedPack, automatic: bool) -> SavedPack:
    """A pack that cannot run is refused now, and not on the day of the committee."""
    if automatic and re.search(r"\d{4}", saved.pack.period):
        raise Invalid(f"A pack for {saved.pack.period} never moves on. Give it a period such as “last quarter”.")
    agenda = await (await Today.at(hive, user, saved.pin)).agenda(saved.pack)
    pack = saved.pack.model_copy(update={"catalog": saved.pin.catalog})
    through = (saved.through or agenda.period.end) if automatic else None
    return saved.model_copy(update={"pack": pack, "scope": user.scope, "through": through})


async def _named(hive: Context, user: User, catalog: str) -> Pin:
    try:
        pin: Pin = await warehouse_of(hive).pin(catalog, user.name)
    except NotFound as error:
        raise Invalid(str(error)) from None
    return pin


def _missing(pack_id: str) -> NotFound:
    return NotFound(f"There is no saved pack {pack_id[:64]!r}. `iris packs list` lists them.")
