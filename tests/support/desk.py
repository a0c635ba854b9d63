"""One visit in this process, through the real rail and gate.

    done = work("fetch", bag={"parsed_query": query}, inputs={"catalog": "berka"}, services={"warehouse": store})
    done.fields["data_result"], done.stop, done.move, done.events, done.spans, done.author

`bag` and `previous` may hold Pydantic models. A service is a plain object; its methods are made awaitable. With
`model=`, a running `tests.support.model.ScriptedModel`, the model is the mind.
"""

import asyncio
import uuid
from dataclasses import dataclass
from datetime import UTC, datetime, timedelta

from pydantic_core import to_jsonable_python

from iris_wot.assets import ASSETS
from iris_wot.tracing.spans import recording
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.gateway import ModelGateway
from iris_wot.wot.agent.rail import Assignment
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.agent.visit import perform
from iris_wot.wot.design.design import Agent, Design
from iris_wot.wot.design.flow import Visit
from iris_wot.wot.design.plan import Plan
from iris_wot.wot.design.roster import load_member
from iris_wot.wot.trust.gate import Gate
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.tokens import mint_all
from tests.support.model import MODEL

KEY = SigningKey()


@dataclass
class Done:
    fields: dict
    author: str | None
    move: object
    stop: object
    events: tuple
    usage: object
    spans: list

    def named(self, prefix):
        return [row for row in self.spans if row["name"].startswith(prefix)]


class Threaded:
    def __init__(self, inner):
        self._inner = inner

    def __getattr__(self, name):
        return lambda *args, **kwargs: asyncio.to_thread(getattr(self._inner, name), *args, **kwargs)


def work(member, *, plan=None, will="", bag=None, previous=None, inputs=None, notes=(), scope=None, **more):
    """`member` is a shipped member's name or, with `plan`, an agent's."""
    if plan is None:
        loaded = load_member(ASSETS / "members" / f"{member}.yaml", ASSETS)
        member = loaded.name
        design = Design(name="alone", agents=(Agent(name=member),), goal=tuple(loaded.produces))
        plan = Plan.of(design, {member: loaded})
    entries = [
        Entry(1, "before", 1, None, to_jsonable_python(previous or {}), "rules"),
        Entry(2, "before", 1, None, to_jsonable_python(bag or {}), "rules"),
    ]
    lap = 2 if previous else 1
    visit = Visit(3, member, lap, (("before", "chain"),), {}, {1: "before"}, more.pop("revisions", {}))
    # The stand-in sender is no agent of the plan, so it borrows the name of the one under test.
    visit.past[2] = member
    visit.past.update({-n: agent for n, agent in enumerate(plan.agents) if member in plan.downstream[agent]})
    job = Assignment(uuid.uuid4().hex, will, visit, entries, inputs or {}, tuple(notes))
    return asyncio.run(_perform(plan, job, scope or {}, **more))


async def _perform(plan, job, scope, services=None, model=None, settings=None, clock=None, seconds=60):
    chosen = ModelSettings(**({"model": MODEL, "url": model.url} if model else {}) | (settings or {}))
    tokens = mint_all(KEY, plan, job.run, scope, datetime.now(UTC) + timedelta(hours=1))
    gate = Gate(KEY.public, clock) if clock else Gate(KEY.public)
    permit = gate.admit(tokens[job.visit.agent], run=job.run, design=plan.digest, agent=job.visit.agent)
    awaited = {name: Threaded(service) for name, service in (services or {}).items()}
    with recording(job.run) as spans:
        done = await perform(plan, job, permit, chosen, {"model": ModelGateway(chosen), **awaited}, seconds)
    entry = done.entry
    return Done(
        entry.fields if entry else {}, entry and entry.author, done.move, done.stop, done.events, done.usage, spans
    )
