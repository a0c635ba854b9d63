"""The webhook, on a real ledger and a loopback receiver."""

import asyncio
import logging

import pytest

from iris_wot.errors import Invalid
from iris_wot.hive.config import load_config
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.webhook import Webhook
from iris_wot.hive.webhook_settings import WebhookSettings
from iris_wot.home import Home
from iris_wot.wot.agent.waiting import Approval
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import sqlite_url
from iris_wot.wot.runtime.ledger.run import Lease, Run, State
from tests.support.receiver import KEY, SECRET, Receiver


def parked(**more):
    return Run(**{"requester": "ana", "will": "NPL in Lyon", "state": State.PARKED, "report_sha256": "a", **more})


def serve(home, receiver, told=(), stored=(), alerts=(), until=lambda row: row.due is None, url=None, **settings):
    """One life of a server, until every notice is as `until` wants it. Gives the notices."""

    async def life():
        ledger = Ledger(url or sqlite_url(home / "ledger.sqlite"))
        for run in stored:
            await ledger.write(None, lambda transaction, run=run: transaction.open(run))
        chosen = WebhookSettings(url=receiver.url, secret=SECRET, **{"retry_seconds": (0, 0, 0), **settings})
        webhook = Webhook(ledger, chosen, lambda *_: alerts, "https://iris.bank.example")
        await webhook.recall()
        for run in told:
            webhook.tell(run)
        working = asyncio.create_task(webhook.deliver_forever())
        async with asyncio.timeout(60):
            while True:
                await asyncio.sleep(0.02)
                entered = not webhook._ended
                rows = await ledger.read(lambda connection: connection.execute(tables.notices.select()).all())
                if entered and all(map(until, rows)):
                    working.cancel()
                    return rows

    return asyncio.run(life())


@pytest.mark.parametrize("on_postgresql", [False, True])
def test_each_report_is_told_signed_and_a_breach_once_for_its_run(tmp_path, request, on_postgresql):
    url = request.getfixturevalue("new_database")() if on_postgresql else None
    run = parked()
    laps = [run, run, run.model_copy(update={"report_sha256": "b"}), parked(state=State.UNSUPPORTED)]
    with Receiver() as receiver:
        serve(tmp_path, receiver, laps, alerts=["limit.breached"], url=url)
    assert sorted(each["body"]["type"] for each in receiver.got) == ["limit.breached", *["report.parked"] * 2]
    assert len({each["id"] for each in receiver.got}) == 3
    for each in receiver.got:
        assert each["valid"] and each["body"].keys() == {"type", "timestamp", "data"}
        assert each["body"]["data"] == {"run": run.id, "url": f"https://iris.bank.example/runs/{run.id}"}


def test_only_the_chosen_events_are_told(tmp_path):
    with Receiver() as receiver:
        serve(tmp_path, receiver, [parked(), parked(state=State.HELD)], events=["report.held"])
    assert [each["body"]["type"] for each in receiver.got] == ["report.held"]


def test_an_error_a_redirect_and_silence_are_retried_under_one_id_and_no_secret_is_logged(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    with Receiver(500, 307, None) as receiver:
        [row] = serve(tmp_path, receiver, [parked()], timeout_seconds=1)
    assert [(each["id"], each["path"][:5], each["valid"]) for each in receiver.got] == [(row.id, "/hook", True)] * 4
    assert "HTTP 307" in caplog.text and "TimeoutError" in caplog.text
    assert SECRET[6:] not in caplog.text and "in-the-address" not in caplog.text


def test_it_gives_up_after_the_last_wait(tmp_path, caplog):
    with Receiver(500, 500, 500) as receiver:
        serve(tmp_path, receiver, [parked()], retry_seconds=[0])
    assert len(receiver.got) == 2 and "Given up" in caplog.text


def test_a_report_that_parked_just_before_a_crash_is_told_at_the_next_start_and_not_again(tmp_path):
    with Receiver(503) as receiver:
        serve(tmp_path, receiver, stored=[parked()], until=lambda row: row.attempts, retry_seconds=[0.5])
        for _ in range(2):
            [row] = serve(tmp_path, receiver)
    assert [each["id"] for each in receiver.got] == [row.id] * 2


def test_the_secret_may_come_from_a_variable(tmp_path, monkeypatch):
    monkeypatch.setenv("IRIS_WEBHOOK__SECRET", SECRET)
    (home := Home(tmp_path)).config.write_text("webhook: {url: 'https://hooks.bank.example/iris'}")
    assert load_config(home).webhook.key == KEY


@pytest.mark.parametrize(
    ("url", "secret", "fault"),
    [("http://hooks.bank.example/hush", SECRET, "https://"), ("https://hooks.bank.example", "hush", "24 random")],
)
def test_it_is_off_until_configured_and_a_wrong_setting_is_not_echoed(tmp_path, url, secret, fault):
    home = Home(tmp_path)
    assert load_config(home).webhook is None
    home.config.write_text(f"webhook: {{url: '{url}', secret: '{secret}'}}")
    with pytest.raises(Invalid, match=fault) as caught:
        load_config(home)
    assert "hush" not in str(caught.value)


def test_each_call_that_waits_is_told_once_without_its_arguments(tmp_path):
    def waiting(sha256):
        call = Approval(sha256=sha256, tool="pay", arguments={"iban": "FR76"})
        return parked(id="1" * 32, state=State.AWAITING_APPROVAL, report_sha256=None, leases={1: Lease(wait=call)})

    with Receiver() as receiver:
        serve(tmp_path, receiver, told=[waiting("b"), waiting("b")], stored=[waiting("a")])
    assert [each["body"]["type"] for each in receiver.got] == ["approval.requested"] * 2
    assert all(each["body"]["data"].keys() == {"run", "url"} for each in receiver.got)
