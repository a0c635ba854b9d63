"""An upgrade in the middle of a lap. `tests/releases` has the release's own runs, through the real server."""

import asyncio
import io
import json
from zipfile import ZipFile

import pytest
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from iris_wot.documents import digest
from iris_wot.hive.bundle.build import build
from iris_wot.hive.config import Config
from iris_wot.hive.designs import Designs
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.resuming import renew_plans
from iris_wot.hive.webs import OwnWebs
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.architect.brief import Brief, Web
from iris_wot.wot.design.flow import moves
from iris_wot.wot.design.member import Member
from iris_wot.wot.runtime.committer import Committer
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State
from iris_wot.wot.runtime.packet import Result


def web(prompt, reader="read", made=("rows",)):
    members = [
        Member(name=reader, description="Reads.", produces={name: {} for name in made}, prompt=prompt),
        Member(name="write", description="Writes.", consumes=made, produces={"text": {}}, prompt=prompt),
    ]
    return Web(brief=Brief(name="note", mission="A note.", goal=["text"]), members={m.name: m for m in members})


async def upgraded(folder, today):
    """Gives the run when it has parked, the agents that worked after the upgrade, and its bundle."""
    ledger = Ledger(f"sqlite:///{folder}/ledger")
    designs, committer = Designs(ledger, Config(), None), Committer(ledger.writer)
    run = Run(requester="ana", will="A note")

    async def begin(web):
        return (await committer.begin(run.id, (await designs.open(web, await ledger.run(run.id)))[1])).deliveries

    async def finish(delivery):
        plan, visit = await ledger.read(reading.plan, (await ledger.run(run.id)).plan), delivery.visit
        entry = Entry(visit.id, visit.agent, visit.lap, None, {}, "rules")
        fields = json.dumps(dict.fromkeys(plan.members[visit.agent].produces, 1))
        result = Result(delivery.key, "[]", entry=entry, fields=fields, move=moves(plan, visit)[0])
        return (await committer.commit(plan.digest, result)).deliveries

    await ledger.write(None, lambda transaction: transaction.open(run))
    deliveries, worked = await finish(*await begin(web("Old."))), []
    await renew_plans(ledger, designs, today)
    if (await ledger.run(run.id)).state == State.QUEUED:
        assert not await finish(*deliveries)  # the hop that was open counts no more
        deliveries = await begin(today)
    while deliveries:
        worked.append(deliveries[0].visit.agent)
        deliveries = await finish(*deliveries)
    parked = await ledger.run(run.id)
    bundle = await ledger.read(build, OwnWebs(), parked, {"by": "bob"}, Ed25519PrivateKey.generate(), "")
    return parked, worked, ZipFile(io.BytesIO(bundle))


def prompts(bundle):
    known = {digest([prompt, ""]): prompt for prompt in ("Old.", "New.")}
    authors = json.loads(bundle.read("manifest.json"))["authors"]
    return {agent: known[author["prompt_sha256"]] for agent, author in authors.items()}


def test_finished_work_stands_and_the_bundle_names_the_prompt_that_each_agent_had(tmp_path):
    run, worked, bundle = asyncio.run(upgraded(tmp_path, web("New.")))
    assert (run.state, run.flow.lap, worked) == ("parked", 1, ["write"])
    assert prompts(bundle) == {"read": "Old.", "write": "New."}
    assert len([name for name in bundle.namelist() if name.startswith("plan-")]) == 2


@pytest.mark.parametrize("change", [{"reader": "fetch"}, {"made": ("rows", "totals")}])
def test_a_lap_that_todays_members_cannot_finish_starts_again(tmp_path, change):
    today = web("New.", **change)
    run, worked, bundle = asyncio.run(upgraded(tmp_path, today))
    assert (run.state, run.dropped_laps, worked) == ("parked", (1,), list(today.members))
    assert prompts(bundle) == dict.fromkeys(today.members, "New.")
