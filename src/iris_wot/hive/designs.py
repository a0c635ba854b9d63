"""The design cache. It lives in the ledger, and runs that ask at once share one architect."""

import asyncio
import json
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import Connection, Table, select

from iris_wot.hive.config import Config
from iris_wot.hive.ledger import Ledger
from iris_wot.tracing.spans import recording, span
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.architect.architect import Draft, cache_key, draft
from iris_wot.wot.architect.brief import Web
from iris_wot.wot.architect.fidelity import judge
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.design.xml import read_design, write_design
from iris_wot.wot.runtime.ledger import reading, tables
from iris_wot.wot.runtime.ledger.run import Run
from iris_wot.wot.runtime.ledger.transaction import Transaction
from iris_wot.wot.runtime.packet import Opening


@dataclass(frozen=True)
class Designed:
    plan: Plan
    author: str
    cached: bool = True
    usage: Usage = field(default_factory=Usage)


class Designs:
    def __init__(self, ledger: Ledger, config: Config, gateway: Any) -> None:
        self._ledger, self._config, self._gateway = ledger, config, gateway
        self._known: dict[str, Designed] = {}
        self._asking: dict[str, asyncio.Task[Designed]] = {}
        self._sound: dict[str, bool] = {}

    async def open(self, web: Web, run: Run, source: Run | None = None) -> tuple[Plan, Opening]:
        """The plan for a run, or for a fork of `source`, with the spans of its making."""
        with recording(run.id) as spans, span("design", {"iris.brief": web.brief.name}) as current:
            found = await self.kept(web, source or run) or await self.of(web)
            current.set({"iris.design": found.plan.digest, "iris.mind": found.author, "iris.cached": found.cached})
        return found.plan, Opening(found.plan.digest, found.author, found.cached, found.usage, json.dumps(spans))

    async def kept(self, web: Web, run: Run) -> Designed | None:
        """The design that a run has, with these members, if it is sound with them. No architect is paid again.

        An upgrade changes the built-in members, and a fork may take a web's latest. Its own `design.xml` comes first.
        """
        if web.pinned or not run.plan:
            return None
        stored = await self._ledger.read(reading.plan, run.plan)
        budgets = stored.budgets if run.leases else self._config.budgets
        plan = Plan.of(stored.design, web.members, budgets, web.brief.document, web.code)
        if plan.digest != stored.digest:
            if plan.digest not in self._sound:
                # A member that only a new kind of request is routed to is no loss to a run from before it.
                routed = {("unused-member", f"member {name}") for name, member in web.members.items() if member.when}
                routed = set() if run.web else routed
                faults = judge(write_design(plan.design).encode(), web)[1]
                self._sound[plan.digest] = all((fault.code, fault.where) in routed for fault in faults)
            if not self._sound[plan.digest]:
                return None
            await self._ledger.write(None, lambda transaction: _keep_plan(transaction.connection, plan))
        told = await self._ledger.read(reading.events, run.id, kinds=["designed"])
        return Designed(plan, next(event["author"] for event in reversed(told) if event["design"] == run.plan))

    async def of(self, web: Web) -> Designed:
        key = cache_key(web, self._config.model)
        if key in self._known:
            return self._known[key]
        if key in self._asking:
            shared = await asyncio.shield(self._asking[key])
            return Designed(shared.plan, shared.author)
        task = self._asking[key] = asyncio.create_task(self._make(key, web))
        task.add_done_callback(lambda _: self._asking.pop(key))
        return await asyncio.shield(task)

    async def _make(self, key: str, web: Web) -> Designed:
        stored = await self._ledger.read(_stored, key)
        made = stored or await draft(web, self._config.model, self._gateway)
        plan = Plan.of(made.design, web.members, self._config.budgets, web.brief.document, web.code)

        def keep(transaction: Transaction) -> None:
            _keep_plan(transaction.connection, plan)
            if made.lasting:
                _insert_once(
                    transaction.connection, tables.designs, key=key, author=made.author, xml=write_design(made.design)
                )

        await self._ledger.write(None, keep)
        if made.lasting:
            self._known[key] = Designed(plan, made.author)
        return Designed(plan, made.author, stored is not None, made.usage)


def _stored(connection: Connection, key: str) -> Draft | None:
    row = connection.execute(select(tables.designs).where(tables.designs.c.key == key)).first()
    design = row and read_design(row.xml.encode())[0]
    return Draft(design, row.author) if row and design else None


def _keep_plan(connection: Connection, plan: Plan) -> None:
    _insert_once(connection, tables.plans, digest=plan.digest, body=plan.model_dump_json())


def _insert_once(connection: Connection, table: Table, **row: str) -> None:
    [key] = table.primary_key
    if not connection.execute(select(key).where(key == row[key.name])).first():
        connection.execute(table.insert().values(row))
