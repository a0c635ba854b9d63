"""The way from a request to the queue."""

import asyncio
import time
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from iris_wot import Desk, Stop, Web
from iris_wot.errors import Conflict, Invalid, Overloaded
from iris_wot.hive import attachments, forking, retention, submitting
from iris_wot.hive.config import Config
from iris_wot.hive.hive import Hive
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.requests import RunRequest
from iris_wot.hive.users import OWNER
from iris_wot.hive.webs import Webs
from iris_wot.home import Home
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.jobs.web.papers import PaperRequest
from iris_wot.testing import Harness
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing


def test_a_full_queue_refuses_a_paper_and_keeps_none_of_it(tmp_path):
    home, config = Home.open(tmp_path), Config(slots=1, queue=1)
    ledger = Ledger(config.ledger(home))
    hive = Hive(home, config, ledger, SimpleNamespace(services={"traces": None}), Webs(BankingWeb()))
    hive.lives.update({"at work", "queued"})
    with pytest.raises(Overloaded, match="limit of 1 runs"):
        asyncio.run(submitting.start(hive, OWNER, PaperRequest.of(b"It was 5.", "a.md", None, "2025"), None))
    with ledger.engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(tables.papers)) == 0


@pytest.fixture
def iris():
    web = Web("days", mission="Find the day.", goal="day")

    @web.member(produces="day")
    async def ask(desk: Desk) -> str:
        if desk.will == "End on it":
            raise Stop("needs_input", "Which day?")
        return await desk.ask_requester("Which day?") if desk.will == "Wait for it" else "Friday"

    with Harness(web) as made:
        made._hive.webs.built_in = BankingWeb()
        yield made


def remove_ended_runs(hive):
    with writing(hive.ledger.engine) as connection:
        found = retention.survey(connection, hive.webs, time.time() + 1)
        assert retention.remove(connection, hive.webs, found, list(found.expired))


@pytest.mark.parametrize("will", ["Go", "End on it"])
def test_no_run_is_stored_on_one_that_retention_took_meanwhile(iris, monkeypatch, will):
    source, hive = iris.run(will), iris._hive
    write = hive.ledger.write

    async def just_after_retention(run, change):
        remove_ended_runs(hive)
        return await write(run, change)

    monkeypatch.setattr(hive.ledger, "write", just_after_retention)
    with pytest.raises(Conflict, match="has just been removed"):
        iris.fork(source, "ask") if will == "Go" else iris.answer(source, "Friday")
    with hive.ledger.engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(tables.runs)) == 0


def test_a_run_that_went_before_its_history_was_read_is_not_forked(iris):
    source = iris._await(iris._hive.ledger.run(iris.run("Go").id))
    remove_ended_runs(iris._hive)
    with pytest.raises(Conflict, match="has just been removed"):
        iris._await(forking.fork(iris._hive, iris._requester, source, forking.Fork(at="ask")))


@pytest.mark.parametrize("will", ["Wait for it", "End on it"])
def test_the_key_of_an_answer_is_refused_on_another_run(iris, will):
    def answer(run, key):
        request = RunRequest(question="Friday", follows=run.id)
        return iris._settle(submitting.start(iris._hive, iris._requester, request, key))

    first, second, key = iris.run("Wait for it"), iris.run(will), '5% "é" \\_'
    assert answer(first, key).bag == answer(first, key).bag == {"day": "Friday"}
    with pytest.raises(Conflict, match="used for a different request"):
        answer(second, key)
    assert [each["answer"] for each in answer(second, "another").answers] == ["Friday"]


def test_an_attachment_cannot_disguise_its_name():
    with pytest.raises(Invalid, match="printable"):
        attachments.detach({"receipt": {"filename": "scan\u202efdp.exe", "base64": ""}})
    assert attachments.detach({"receipt": {"filename": "reçu 9\u202fAM.pdf", "base64": ""}})[1]
