"""Removing runs that were never published, with all that they left. Rows of `calls` stay, or an effect could repeat.

A worker surveys the ledger, and the server removes in short transactions. Each looks again at what has changed since
the survey. A run's spans are in another database, so its transaction leaves a row in `removals` until they are gone.
"""

import asyncio
import json
import logging
import time
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, or_, select

from iris_wot.hive.hive import Hive
from iris_wot.hive.webs import Webs
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from iris_wot.wot.runtime.ledger.run import ACTIVE, Run, State

_STAYING = (*ACTIVE, State.AWAITING_APPROVAL, State.PUBLISHED)
_DAY = 86_400
_EVERY_SECONDS = 6 * 3_600
_RUNS_AT_ONCE, _TRACES_AT_ONCE = 50, 2_000
#: A change is committed within this long of the time that it bears.
_LAG_SECONDS = 120

_log = logging.getLogger(__name__)


@dataclass
class Survey:
    since: float
    """What has changed from then on may be missing here."""
    expired: dict[str, float] = field(default_factory=dict)
    """When each run that may go last changed. The newest is first, since a run needs only older ones."""
    needs: dict[str, set[str]] = field(default_factory=dict)
    families: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    holders: dict[str, set[str]] = field(default_factory=lambda: defaultdict(set))
    """The runs that name each stored file."""
    notices: dict[str, list[str]] = field(default_factory=lambda: defaultdict(list))

    def note(self, webs: Webs, run: Run) -> set[str]:
        """Gives the runs that it needs."""
        for sha256 in webs.at(run.web).files(run):
            self.holders[sha256].add(run.id)
        if run.family:
            self.families[run.family].add(run.id)
        return webs.needs(run)

    def spare(self, ids: Iterable[str]) -> None:
        """With all that they need. Forks of one run share their effects, so they stay or go together."""
        left = list(ids)
        while left:
            self.expired.pop(each := left.pop(), None)
            left += [*self.needs.pop(each, ()), *self.families.pop(each, ())]


async def keep_trimming(hive: Hive) -> None:
    """Runs until cancelled. With retention off, it only finishes what an earlier server began."""
    while True:
        try:
            if (days := hive.config.retention.unpublished_days) is not None:
                await trim(hive, time.time() - days * _DAY)
            await _remove_spans(hive)
        except Exception as error:
            _log.warning("Old runs could not be removed, and will be tried again: %s", error)
        await asyncio.sleep(_EVERY_SECONDS)


async def trim(hive: Hive, before: float) -> None:
    if not await hive.ledger.read(_any_older, before):
        return
    found = await hive.workers.run("", _surveyed, hive, before)

    def commit(ids: list[str]) -> int:
        with writing(hive.ledger.engine) as connection:
            return remove(connection, hive.webs, found, ids)

    ids, count = list(found.expired), 0
    for start in range(0, len(ids), _RUNS_AT_ONCE):
        count += await asyncio.to_thread(commit, ids[start : start + _RUNS_AT_ONCE])
        await asyncio.sleep(0.05)  # SQLite's lock is not fair, and runs at work need it too
    if count:
        _log.info("Retention removed %d runs that were never published", count)


def survey(connection: Connection, webs: Webs, before: float) -> Survey:
    found, staying = Survey(time.time() - _LAG_SECONDS), webs.built_in.kept(connection)
    query = select(tables.runs.c.body).order_by(tables.runs.c.created.desc())
    for run in _runs(connection, query):
        if needs := found.note(webs, run):
            found.needs[run.id] = needs
        if run.state in _STAYING or run.updated >= before or run.leases:
            staying.add(run.id)
        else:
            found.expired[run.id] = run.updated
    found.spare(staying)
    for notice, body in connection.execute(select(tables.notices.c.id, tables.notices.c.body)):
        if (run_id := json.loads(body)["data"]["run"]) in found.expired:
            found.notices[run_id].append(notice)
    return found


def remove(connection: Connection, webs: Webs, found: Survey, ids: list[str]) -> int:
    """Those of `ids` that may still go. It brings the survey up to date."""
    runs, papers = tables.runs, tables.papers
    files = [sha256 for sha256, holders in found.holders.items() if not holders.isdisjoint(ids)]
    # Locked first, so that whoever else is using them has committed by the time of the look below.
    connection.execute(select(runs.c.id).where(runs.c.id.in_(ids)).order_by(runs.c.id).with_for_update()).all()
    connection.execute(select(papers.c.sha256).where(papers.c.sha256.in_(files)).with_for_update()).all()
    lately = select(runs.c.body).where(runs.c.state.in_(list(State)), runs.c.updated >= found.since)
    found.since = time.time() - _LAG_SECONDS
    for run in _runs(connection, lately):
        if found.expired.get(run.id) != run.updated:
            found.spare({run.id, *found.note(webs, run)})
    if not (going := [each for each in ids if each in found.expired]):
        return 0
    for table in (tables.entries, tables.events, tables.outbox):
        connection.execute(table.delete().where(table.c.run.in_(going)))
    connection.execute(runs.delete().where(runs.c.id.in_(going)))
    notices = [notice for each in going for notice in found.notices.pop(each, ())]
    connection.execute(tables.notices.delete().where(tables.notices.c.id.in_(notices)))
    connection.execute(tables.removals.insert(), [{"run": each} for each in going])
    for sha256 in files:
        found.holders[sha256].difference_update(going)
        if not found.holders[sha256] and not _is_code(connection, sha256):
            connection.execute(papers.delete().where(papers.c.sha256 == sha256))
    return len(going)


async def _surveyed(hive: Hive, before: float) -> Survey:
    return await hive.ledger.read(survey, hive.webs, before)


async def _remove_spans(hive: Hive) -> None:
    column = tables.removals.c.run
    while ids := await hive.ledger.read(lambda c: c.execute(select(column).limit(_TRACES_AT_ONCE)).scalars().all()):
        # Spans that were on their way to ClickHouse when their run went have arrived by now.
        async with hive.tracer.draining:
            pass
        await hive.services["traces"].remove(ids)
        done = tables.removals.delete().where(column.in_(ids))
        await hive.ledger.write(None, lambda transaction: transaction.connection.execute(done).close())  # noqa: B023


def _any_older(connection: Connection, before: float) -> bool:
    column = tables.runs.c
    older = column.state.in_([state for state in State if state not in _STAYING]), column.updated < before
    return connection.execute(select(column.id).where(*older).limit(1)).first() is not None


def _is_code(connection: Connection, sha256: str) -> bool:
    """Snapshots of webs' code share the table, and their plans and versions name them."""
    naming = (
        select(table.c.body).where(table.c.body.contains(sha256)).exists() for table in (tables.plans, tables.webs)
    )
    return bool(connection.execute(select(or_(*naming))).scalar())


def _runs(connection: Connection, query: Any) -> Iterator[Run]:
    with connection.execute(query.execution_options(yield_per=200)) as rows:
        yield from map(Run.model_validate_json, rows.scalars())
