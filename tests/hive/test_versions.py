"""Which version of its web a run gets. There is a real ledger and a real child process, and no Ray."""

import asyncio
import os
from types import SimpleNamespace

import pytest

from iris_wot.errors import Forbidden, Invalid
from iris_wot.hive import inspector, registry
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.requests import RunRequest
from iris_wot.hive.users import OWNER, User
from iris_wot.hive.webs import Webs
from iris_wot.wot.runtime.ledger.run import Run

WEB = """
import os, time
from pydantic import BaseModel, Field, field_validator
from iris_wot import Web

class Order(BaseModel):
    count: int = Field(le=LIMIT)
    checked_by: int = Field(default_factory=os.getpid)

    @field_validator("count")
    @classmethod
    def _slow(cls, count):
        time.sleep(600 * (count == 0))
        return count

web = Web("orders", mission="Up to LIMIT.", inputs=Order, goal="note")
web.agent("write", produces={"note": str}, prompt="Write.")
"""
ANALYST = User(name="ana", roles=("analyst",))


@pytest.fixture
def hive(tmp_path):
    (folder := tmp_path / "web").mkdir()
    ledger, webs = Ledger(f"sqlite:///{tmp_path}/ledger"), Webs(None)

    def save(limit):
        (folder / "web.py").write_text(WEB.replace("LIMIT", str(limit)))

    async def register(limit):
        save(limit)
        described = await webs.own.versions.describe(ledger, await webs.own.versions.take(ledger, folder))
        await ledger.write(None, lambda transaction: registry.add(transaction, described, ()))

    async def accept(count):
        run = Run(requester="ana", will="Go", web="orders")
        return await webs.own.accept(made, ANALYST, RunRequest(web="orders", inputs={"count": count}), run, None)

    made = SimpleNamespace(ledger=ledger, webs=webs, folder=folder, save=save, register=register, accept=accept)
    return made


def test_a_fork_gets_the_same_version_or_the_latest_which_checks_its_inputs_again(hive):
    async def play():
        await hive.register(9)
        small, large = await hive.accept(1), await hive.accept(9)
        await hive.register(5)
        forks = [await hive.webs.forked(hive, ANALYST, small, latest=latest) for latest in (False, True)]
        missions = [(await Webs(None).load(hive, fork)).brief.mission for fork in forks]  # as after a restart
        assert ([fork.version for fork in forks], missions) == ([1, 2], ["Up to 9.", "Up to 5."])
        with pytest.raises(Invalid, match="less than or equal to 5"):
            await hive.webs.forked(hive, ANALYST, large, latest=True)
        with pytest.raises(Forbidden):
            await hive.webs.forked(hive, User(name="rex", roles=("reviewer",)), small, latest=False)

    asyncio.run(play())


def test_one_child_checks_a_burst_and_is_replaced_when_a_validator_hangs(hive, monkeypatch):
    async def play():
        await hive.register(9)
        runs = await asyncio.gather(*(hive.accept(1 + n % 9) for n in range(50)))
        assert [run.inputs["count"] for run in runs] == [1 + n % 9 for n in range(50)]
        [child] = {run.inputs["checked_by"] for run in runs}
        with monkeypatch.context() as patch, pytest.raises(Invalid, match="while it checked the inputs"):
            patch.setattr(inspector, "CHECK_SECONDS", 0.01)
            await hive.accept(0)
        assert len({os.getpid(), child, (await hive.accept(1)).inputs["checked_by"]}) == 3

    asyncio.run(play())


def test_a_child_that_is_killed_is_no_fault_of_the_web_but_one_that_always_ends_is(hive, tmp_path):
    once = f"if os.path.exists(mark := {str(tmp_path / 'kill')!r}): os.remove(mark); os.kill(os.getpid(), 9)"

    async def play():
        (hive.folder / "web.py").write_text(f"{WEB.replace('LIMIT', '9')}\n{once}")
        code = await hive.webs.own.versions.take(hive.ledger, hive.folder)
        (tmp_path / "kill").touch()
        web = await Webs(None).load(hive, Run(requester="ana", will="Go", web="orders", code=code))
        assert (web.brief.name, (tmp_path / "kill").exists()) == ("orders", False)
        (hive.folder / "web.py").write_text("import os; os._exit(1)")
        with pytest.raises(Invalid, match="ended its process"):
            await hive.webs.own.versions.take(hive.ledger, hive.folder)

    asyncio.run(play())


def test_a_run_that_the_release_queued_takes_a_snapshot_and_keeps_it(hive):
    async def play():
        hive.save(9)
        run = Run(requester=OWNER.name, will="Go", web=str(hive.folder))
        await hive.ledger.write(None, lambda transaction: transaction.open(run))
        first = await hive.webs.load(hive, run)
        hive.save(5)
        assert await hive.webs.load(hive, await hive.ledger.run(run.id)) == first

    asyncio.run(play())
