"""The data that a run is pinned to: what has become of it, and who may read on from it."""

import asyncio
from collections.abc import Iterator, Mapping
from contextlib import suppress
from datetime import date
from functools import partial
from typing import Any, Literal

from sqlalchemy import Connection, select

from iris_wot.documents import Record
from iris_wot.errors import Forbidden, Invalid, NotFound, Unavailable
from iris_wot.hive import views
from iris_wot.hive.interface import Context
from iris_wot.hive.users import User
from iris_wot.hive.workers import size_of
from iris_wot.jobs.evidence import Evidence, Recheck
from iris_wot.jobs.sources import pin_in
from iris_wot.reports.content import Finding
from iris_wot.warehouse.access import Pin, PinStatus
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import ACTIVE, Run, State, Within
from iris_wot.wot.runtime.ledger.transaction import Transaction

WAITING = (State.PARKED, State.HELD)
#: A run is in the ledger, and showing it does not wait longer than this for ClickHouse.
_SHOW_SECONDS = 30
#: A process keeps the evidence that it used last, and any other up to this much of their runs' JSON.
_KEPT_BYTES = 4_000_000

# With each one's size, in the order of their use.
_evidence: dict[tuple[str, frozenset[int]], tuple[Evidence, int]] = {}


class Freshness(Record):
    """A report's data, against today's, for one user."""

    version: str
    state: Literal["current", "replaced", "removed"]
    can_requery: bool
    """A note of theirs may change the query. Otherwise a revision changes only words."""
    can_refresh: bool
    warning: Finding | None = None
    """To be waived on publishing. It counts after the report's findings."""
    changes: Recheck | None = None
    """What today's data gives over the report's days."""
    later: date | None = None
    """The last day of today's data, if it goes further. A refresh moves a question with no period there."""


def warehouse_of(hive: Context) -> Any:
    """The `Store`, in its own process. Each of its methods is awaited."""
    return hive.services["warehouse"]


def reads_data(run: Run) -> bool:
    """A memo is asked beside a catalog, and takes nothing from it."""
    return not run.web and "credit" not in run.inputs and not run.inputs.get("paper", {}).get("alone")


async def pin_of(hive: Context, run: Run) -> Pin:
    """A run that was stored with none is pinned to what its name meant when it was accepted, and to what it read."""
    if pin := pin_in(run.inputs):
        return pin
    version = await hive.ledger.read(_version_read, run)
    found: Pin = await warehouse_of(hive).pin_as_of(run.inputs["catalog"], run.requester, run.created, version)
    return found


async def within(hive: Context, run: Run) -> Within:
    """Of a new run, or of one that was stored without it and has read no version but its pin's."""
    if not (run.scope and reads_data(run)):
        return {}
    pin = await pin_of(hive, run)
    if run.flow and await hive.ledger.read(_versions_read, run) - {pin.version}:
        return {}
    own = await _enclosing(hive, pin, run)
    if other := quoted(run):  # which had other data
        return joined(own, (await hive.ledger.run(other)).within)
    return own


def quoted(run: Run) -> str | None:
    """A pack's edition quotes the one before, and a tie-out the run that it is an export of."""
    found: str | None = (run.inputs.get("earlier") or {}).get("run") or run.inputs.get("paper", {}).get("original")
    return found


async def within_both(hive: Context, run: Run, newer: Pin) -> Within:
    """Were it to hold figures of a `newer` version too. A branch may have changed its region since."""
    return joined(run.within, await _enclosing(hive, newer, run)) if run.within else {}


def joined(one: Within, other: Within) -> Within:
    return {
        name: [*own, *(each for each in other[name] if each not in own)] for name, own in one.items() if name in other
    }


async def _enclosing(hive: Context, pin: Pin, run: Run) -> Within:
    try:
        found: Within = await warehouse_of(hive).enclosing(pin, run.scope)
    except NotFound:
        return {}
    return found


async def pin_open_runs(hive: Context) -> None:
    """Before any of them goes on, and before any sweep."""

    def write(transaction: Transaction, run_id: str, pin: Pin) -> None:
        run = transaction.run(run_id)
        run.inputs = {**run.inputs, "pin": pin.model_dump()}
        if run.fallback:
            run.fallback.inputs = {**run.fallback.inputs, "pin": pin.model_dump()}

    for run in await hive.ledger.read(_open_runs):
        if "pin" not in run.inputs:
            await hive.ledger.write(run.id, partial(write, run_id=run.id, pin=await pin_of(hive, run)))


async def sweep(hive: Context) -> None:
    """After a load. A refresh that stops short goes back to its earlier pin, so that one counts too."""
    hive.data_changed.set()
    runs = await hive.ledger.read(_open_runs)
    inputs = [*(run.inputs for run in runs), *(run.fallback.inputs for run in runs if run.fallback)]
    await warehouse_of(hive).sweep({pin.version for pin in map(pin_in, inputs) if pin})


async def latest_for(hive: Context, user: User, run: Run) -> Pin:
    """Today's version of the run's catalog as this user has it, and never another that took the name."""
    pin = (await pin_of(hive, run)).model_copy(update={"reader": user.name})
    status: PinStatus = await warehouse_of(hive).pin_status(pin)
    if status.latest is None or not status.is_open_to(user.name):
        raise NotFound(f"That run's catalog, {pin.catalog}, has been removed or is not open to you.")
    return status.latest


async def newer_pin(hive: Context, user: User, run: Run, deed: str) -> Pin:
    """Today's version as the requester has it, for a user who gets as much of it."""
    user.require_cover(run.scope, deed, run.within)
    status: PinStatus = await warehouse_of(hive).pin_status(await pin_of(hive, run))
    if status.latest is None:
        raise NotFound(f"This run's catalog, {run.inputs['catalog']}, has been removed.")
    if not status.is_open_to(user.name):
        raise Forbidden(f"This report rests on more of its catalog than is open to you, so you cannot {deed}.")
    if not await _covers_newer(hive, user, run, status.latest):
        raise Forbidden(f"In today's data, this report's scope is no longer within yours, so you cannot {deed}.")
    return status.latest


async def _covers_newer(hive: Context, user: User, run: Run, newer: Pin) -> bool:
    return user.covers(run.scope) or user.covers(run.scope, await within_both(hive, run, newer))


async def freshness(hive: Context, user: User, run: Run, *, changes: bool = False) -> Freshness | None:
    if run.state not in WAITING or not reads_data(run):
        return None
    pin = await pin_of(hive, run)
    status: PinStatus = await warehouse_of(hive).pin_status(pin)
    state = "removed" if status.latest is None else "current" if status.latest == pin else "replaced"
    allowed = status.is_open_to(user.name) and user.covers(run.scope, run.within)
    newer = status.latest if allowed and state == "replaced" else None
    refreshes, found = newer is not None and await _covers_newer(hive, user, run, newer), None
    if changes and refreshes:
        # The new version may be too unlike the old to compare, or be taken back meanwhile. The warning stands.
        with suppress(Invalid, NotFound, Unavailable):
            found = await (await evidence(hive, run)).recheck(warehouse_of(hive), status.latest)
    return Freshness(
        version=pin.version,
        state=state,
        can_requery=allowed and status.kept,
        can_refresh=refreshes,
        warning=None if state == "current" else _warning(pin, state, refreshes),
        changes=found,
        later=status.later if refreshes else None,
    )


async def shown_freshness(hive: Context, user: User, run: Run) -> Freshness | None:
    try:
        return await asyncio.wait_for(freshness(hive, user, run, changes=True), _SHOW_SECONDS)
    except (TimeoutError, Unavailable):
        return None


async def evidence(hive: Context, run: Run) -> Any:
    """None for a run with no data. It is made of the run's entries alone, so all who may see the run may share it."""
    if run.web or not run.flow:
        return None
    # An entry never changes, and a visit's number is never used again.
    if (kept := _evidence.pop(key := (run.id, frozenset(run.flow.live)), None)) is None:
        fields = {"parsed_query", "data_result", "data_summary", "report_content"}
        if "data_summary" not in (bag := await hive.ledger.read(views.bag, run, fields)):
            return None
        kept = await asyncio.to_thread(Evidence, bag), await hive.ledger.read(size_of, run.id)
    _evidence[key] = kept
    while len(_evidence) > 1 and sum(size for _, size in _evidence.values()) > _KEPT_BYTES:
        del _evidence[next(iter(_evidence))]
    return kept[0]


def _warning(pin: Pin, state: str, refreshes: bool) -> Finding:
    other = "Refresh it" if refreshes else "Have it asked again"
    return Finding(
        rule="data-current",
        severity="warning",
        place="data_summary",
        issue=f"This report was made from version {pin.version[:12]} of {pin.catalog}, which has since been {state}.",
        fix=f"{other}, or say why the earlier data is to be published.",
    )


def _open_runs(connection: Connection) -> list[Run]:
    query = select(tables.runs.c.body).where(tables.runs.c.state.in_((*ACTIVE, *WAITING)))
    return list(filter(reads_data, map(Run.model_validate_json, connection.execute(query).scalars())))


def _version_read(connection: Connection, run: Run) -> str | None:
    entries = (entry for entry in reading.entries(connection, run.id) if entry.lap not in run.dropped_laps)
    return next(reversed([version for entry in entries for version in _versions(entry.fields)]), None)


def _versions_read(connection: Connection, run: Run) -> set[str]:
    return {version for entry in reading.entries(connection, run.id) for version in _versions(entry.fields)}


def _versions(fields: Mapping[str, Any]) -> Iterator[str]:
    for holder in (fields.get("data_summary"), fields.get("trail"), *fields.get("orders", ())):
        if holder and "version" in holder:
            yield holder["version"]
