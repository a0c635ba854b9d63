"""Reading the ledger. Live views and recovery both come through here."""

import functools
import json
from collections.abc import Collection, Mapping
from typing import Any

from sqlalchemy import Connection, select

from iris_wot.tracing.spans import SpanRow
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.packing import unpacked
from iris_wot.wot.runtime.ledger.run import ACTIVE, Run


def find_run(connection: Connection, *where: Any) -> Run | None:
    body = connection.execute(select(tables.runs.c.body).where(*where)).scalar()
    return None if body is None else Run.model_validate_json(body)


def runs_by_id(connection: Connection, ids: Collection[str]) -> dict[str, Run]:
    bodies = connection.execute(select(tables.runs.c.body).where(tables.runs.c.id.in_(list(ids)))).scalars()
    return {run.id: run for run in map(Run.model_validate_json, bodies)}


def active_runs(connection: Connection, but: Collection[str] = ()) -> list[Run]:
    column = tables.runs.c
    query = select(column.id, column.body).where(column.state.in_(ACTIVE)).order_by(column.created)
    return [Run.model_validate_json(row.body) for row in connection.execute(query) if row.id not in but]


def entries(connection: Connection, run: str, visits: Collection[int] | None = None) -> list[Entry]:
    table = tables.entries
    query = select(table).where(table.c.run == run).order_by(table.c.visit)
    rows = connection.execute(query if visits is None else query.where(table.c.visit.in_(list(visits))))
    return [entry(row) for row in rows.mappings()]


def entry(row: Mapping[Any, Any]) -> Entry:
    facts = {name: row[name] for name in ("visit", "agent", "lap", "part", "author", "stand_in")}
    return Entry(**facts, fields=unpacked(row))


def events(connection: Connection, run: str, after: int = 0, kinds: Collection[str] = ()) -> list[dict[str, Any]]:
    table = tables.events
    query = select(table.c.body).where(table.c.run == run, table.c.number > after).order_by(table.c.number)
    rows = connection.execute(query.where(table.c.type.in_(list(kinds))) if kinds else query)
    return [json.loads(body) for body in rows.scalars()]


def plan(connection: Connection, digest: str) -> Plan:
    query = select(tables.plans.c.body).where(tables.plans.c.digest == digest)
    return _parse_plan(digest, connection.execute(query).scalar_one())


@functools.lru_cache(64)
def _parse_plan(digest: str, body: str) -> Plan:
    found = Plan.model_validate_json(body)
    # Tokens name the digest that it was stored under, which a field added since must not change.
    vars(found)["digest"] = digest
    return found


def file(connection: Connection, sha256: str) -> bytes:
    found: bytes = connection.execute(
        select(tables.papers.c.content).where(tables.papers.c.sha256 == sha256)
    ).scalar_one()
    return found


def undrained_spans(connection: Connection, run: str) -> list[SpanRow]:
    rows = connection.execute(select(tables.outbox.c.body).where(tables.outbox.c.run == run))
    return [span for body in rows.scalars() for span in json.loads(body)]
