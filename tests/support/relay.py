"""A whole run of the banking web in this process: the real design, flow, rail and gate, with no Ray and no ledger."""

import asyncio
import uuid
from dataclasses import dataclass, field
from functools import cache

from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.wot.agent.bag import Entry, among, bag_of
from iris_wot.wot.agent.rail import Assignment
from iris_wot.wot.architect.derive import derive
from iris_wot.wot.design.flow import Flow, advance, begin
from iris_wot.wot.design.plan import Budgets, Plan
from tests.support import desk
from tests.support.warehouse import store


@dataclass
class Relayed:
    will: str
    inputs: dict
    scope: dict
    entries: list = field(default_factory=list)
    hops: list = field(default_factory=list)
    flow: Flow | None = None
    stop: object = None

    @property
    def bag(self):
        return bag_of(among(self.entries, self.flow.live))

    @property
    def findings(self):
        return self.bag["compliance_result"]["findings"]

    @property
    def html(self):
        return self.bag["report_html"]["html"]


@cache
def plan(**budgets):
    web = BankingWeb().web
    return Plan.of(derive(web), web.members, Budgets(**budgets))


def relay(will, catalog="demo", *, inputs=None, scope=None, follows=None, **more):
    """`follows` is an earlier run. `model` is a running `ScriptedModel`, and `budgets` a dict."""
    inputs = {"catalog": catalog, **(inputs or {})}
    if follows:
        inputs["follows"] = {"question": follows.will, "parsed_query": follows.bag.get("parsed_query")}
    return _lap(Relayed(will, inputs, scope or {}), **more)


def revise(run, *notes, place=None, text=None, **more):
    if place:
        run.inputs = {**run.inputs, "revision": {"by": "a reviewer", "place": place, "text": text, "note": None}}
    return _lap(run, notes, **more)


def _lap(run, notes=(), budgets=None, warehouse=None, **more):
    design, name = plan(**budgets or {}), uuid.uuid4().hex
    services = {"warehouse": warehouse or store(run.inputs["catalog"])}
    run.flow = begin(design, run.flow)
    while run.flow.open:
        visit = run.flow.open[min(run.flow.open)]
        job = Assignment(name, run.will, visit, run.entries, run.inputs, tuple(notes))
        done = asyncio.run(desk._perform(design, job, run.scope, services, **more))
        if done.stop:
            run.stop = done.stop
            break
        run.entries.append(Entry(visit.id, visit.agent, visit.lap, visit.part, done.fields, done.author))
        run.hops += [(visit.agent, target, done.move.pattern) for target in done.move.targets]
        parts = len(done.fields.get(design.members[visit.agent].splits, ()))
        run.flow = advance(design, run.flow, visit.id, done.move, parts)
    return run
