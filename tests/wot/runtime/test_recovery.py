"""Nothing is lost or done twice. Each test names its window, and kills a real process in it."""

import random
import time
from collections import Counter
from functools import partial

import psutil
import pytest
from sqlalchemy import text

from tests.support import payments
from tests.support.server import DIAMOND, Server, alive, assert_whole_trace, eventually

HOPS = Counter(["start short", "start long", "long longer", "longer join", "short join"])
AGENTS = ["join", "long", "longer", "short", "start"]
BRIEF_LIVES = {"IRIS_RUNTIME__TOKEN_SECONDS": "8", "IRIS_RUNTIME__IDLE_SECONDS": "3"}


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    runtime = {"lease_seconds": 2, "deliveries": 4, "token_seconds": 3_600}
    with Server(tmp_path_factory.mktemp("recovery"), runtime=runtime) as running:
        yield running


@pytest.fixture
def baton(server, tmp_path):
    class Baton:
        def start(self, **acts):
            return server.owner.start("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), **acts})

        def pids(self, run, agent):
            log = tmp_path / f"{run['id']}.{agent}"
            return [int(line) for line in log.read_text().split()] if log.exists() else []

        def repeated(self, run):
            return [agent for agent in AGENTS if len(self.pids(run, agent)) > 1]

        def go(self):
            (tmp_path / "go").touch()

    yield Baton()
    (tmp_path / "go").touch()


def assert_done_once(server, run):
    run = server.owner.wait(run)
    assert run["state"] == "parked", run["message"]
    assert Counter(f"{hop['from']} {hop['to']}" for hop in run["hops"]) == HOPS
    assert run["bag"]["join_out"]["saw"] == ["long_out", "longer_out", "short_out", "start_out"]
    assert sorted(event["agent"] for event in server.owner.events(run, "produced")) == AGENTS
    spans = server.owner.spans(run)
    assert_whole_trace(spans)
    assert {span["name"] for span in spans} >= {f"invoke_agent {agent}" for agent in AGENTS}
    return run


def drained(server):
    with server.engine().connect() as connection:
        return not connection.execute(text("SELECT count(*) FROM outbox")).scalar()


def test_agents_share_a_host_unless_they_ask_and_a_branch_sees_only_its_past(server, baton):
    bag = assert_done_once(server, baton.start())["bag"]
    assert [agent for agent in AGENTS if bag[f"{agent}_out"]["pid"] != bag["start_out"]["pid"]] == ["longer"]
    assert bag["longer_out"]["saw"] == ["long_out", "start_out"]


@pytest.mark.parametrize(
    ("acts", "repeated"),
    [
        ({"start": "crash before commit"}, ["start"]),
        ({"start": "crash after commit"}, []),
        ({"longer": "crash before commit"}, ["longer"]),
    ],
)
def test_a_kill_repeats_only_uncommitted_work(server, baton, acts, repeated):
    run = assert_done_once(server, baton.start(**acts))
    assert baton.repeated(run) == repeated


@pytest.mark.parametrize("act", ["block", "compute"])
def test_a_member_that_never_yields_stalls_no_other_run_on_its_host(server, baton, act):
    hog = baton.start(start=act)
    [host] = eventually(lambda: baton.pids(hog, "start"))
    assert assert_done_once(server, baton.start())["state"] == "parked"
    assert (server.owner.of(hog).json()["state"], host in {p.pid for p in server.actors("Host")}) == ("running", True)
    baton.go()
    assert baton.repeated(assert_done_once(server, hog)) == []


def test_a_host_that_is_silent_for_several_leases_keeps_its_hops(server, baton):
    run = assert_done_once(server, baton.start(start="hold the interpreter", seconds=5))
    assert (baton.repeated(run), server.owner.events(run, "redelivered")) == ([], [])


@pytest.mark.parametrize("window", ["clickhouse dies before write", "clickhouse dies after write"])
def test_spans_reach_clickhouse_once(server, baton, window):
    before = {process.pid for process in server.actors("_Service")}
    run = assert_done_once(server, baton.start(join=window))
    eventually(lambda: drained(server))
    assert {process.pid for process in server.actors("_Service")} != before
    assert_done_once(server, run)


def test_a_stopped_host_is_ended_and_its_hops_are_not_blamed(server, baton):
    run = assert_done_once(server, baton.start(start="stall"))
    stalled, _ = baton.pids(run, "start")
    assert [event["cause"] for event in server.owner.events(run, "redelivered")] == [None]
    eventually(lambda: not psutil.pid_exists(stalled) or not alive(psutil.Process(stalled)))


def test_a_hop_with_anothers_token_is_denied_traced_and_delivered_afresh(server, baton):
    run = assert_done_once(server, baton.start(long="swap tokens"))
    assert [(event["agent"], event["code"]) for event in server.owner.events(run, "denied")] == [("longer", "agent")]
    assert [span["attributes"].get("iris.denied") for span in server.owner.spans(run, "gate longer")] == ["agent", None]
    assert baton.repeated(run) == []


def test_a_failed_branch_ends_the_run_with_its_reason(server, baton):
    run = server.owner.wait(baton.start(long="fail", short="wait"))
    assert (run["state"], run["message"]) == ("failed", "long failed. ValueError('the baton fell')")
    eventually(lambda: len(server.owner.spans(run, "invoke_agent")) == 3)
    long, short = (server.owner.spans(run, f"invoke_agent {agent}")[0] for agent in ("long", "short"))
    assert 'raise ValueError("the baton fell")' in long["attributes"]["exception.stacktrace"]
    assert (short["status"], short["attributes"]["iris.outcome"]) == ("Unset", "called_off")


def test_a_member_that_exits_fails_its_run_and_not_its_host(server, baton):
    run = server.owner.wait(baton.start(start="exit"))
    assert (run["state"], run["message"]) == ("failed", "start failed. SystemExit(3)")
    assert baton.pids(run, "start")[0] in {host.pid for host in server.actors("Host")}


def test_a_hop_that_always_crashes_fails_its_own_run_and_no_other(server, baton):
    neighbours = [baton.start(start="wait") for _ in range(3)]
    eventually(lambda: all(baton.pids(run, "start") for run in neighbours))
    poison = baton.start(start="always crash")
    eventually(lambda: len(baton.pids(poison, "start")) >= 2)
    baton.go()
    poison = server.owner.wait(poison)
    assert (poison["state"], len(baton.pids(poison, "start"))) == ("failed", 4)
    assert "start failed on each of 4 deliveries: its host's process ended" in poison["message"]
    for run in neighbours:
        assert_done_once(server, run)


@pytest.mark.parametrize(
    ("keyed", "window", "asked_again", "receipt"),
    [
        (True, "before the result", False, "paid"),
        (False, "after the intent", True, "paid"),
        (False, "before the result", True, "denied: I looked."),
        (False, "before the commit", False, "paid"),
    ],
)
def test_a_kill_around_a_payment_never_doubles_it(server, tmp_path, keyed, window, asked_again, receipt):
    reviewer = server.user("reviewer")
    run = server.owner.wait(payments.order(server.owner, tmp_path, keyed=keyed, dies=window))
    assert (run["state"], payments.transfers(tmp_path, run)) == ("awaiting_approval", 0)
    payments.judge(reviewer, tmp_path, run).raise_for_status()
    run = server.owner.wait(run)
    assert bool(run["approval"] and run["approval"]["cut_off"]) == asked_again
    if asked_again:
        payments.judge(reviewer, tmp_path, run).raise_for_status()
    assert (server.owner.wait(run)["bag"]["receipt"], payments.transfers(tmp_path, run)) == (receipt, 1)


def test_a_run_can_be_cancelled(server, baton):
    run = baton.start(long="wait")
    eventually(lambda: baton.pids(run, "long"))
    assert server.cli("cancel", run["id"][:8]).returncode == 0
    eventually(lambda: [s for s in server.owner.spans(run) if s["attributes"].get("iris.outcome") == "called_off"])
    assert (server.owner.wait(run)["state"], baton.pids(run, "longer")) == ("cancelled", [])


def test_random_kills_under_load_lose_and_double_nothing(server, baton):
    chance, runs = random.Random(1), []
    for _ in range(3):
        runs += [baton.start(long="dawdle", join="dawdle") for _ in range(10)]
        eventually(partial(baton.pids, runs[-1], "long"))
        chance.choice(server.actors("Host") + server.actors("_Service")).kill()
    for run in runs:
        assert_done_once(server, run)


def test_the_whole_stack_dies_with_one_branch_arrived(server, baton, tmp_path):
    waiting = server.owner.wait(payments.order(server.owner, tmp_path))
    parked = assert_done_once(server, baton.start())
    halfway = baton.start(longer="wait")
    eventually(lambda: baton.pids(halfway, "longer") and "short_out" in server.owner.of(halfway).json()["bag"])
    acknowledged = baton.start()
    server.kill()
    baton.go()
    server.env = BRIEF_LIVES  # which spares the next test a restart
    server.start()
    assert_done_once(server, halfway)
    assert_done_once(server, acknowledged)
    assert set(baton.repeated(halfway)) == {"longer"}
    assert server.user("reviewer").decide(parked, "publish").json()["state"] == "published"
    assert baton.repeated(parked) == []
    payments.judge(server.user("reviewer"), tmp_path, waiting).raise_for_status()
    assert (server.owner.wait(waiting)["state"], payments.transfers(tmp_path, waiting)) == ("parked", 1)


def test_actors_scale_to_zero_and_expired_tokens_strand_nothing(server, baton):
    if not server.env:
        server.stop()
        server.env = BRIEF_LIVES
        server.start()
    run = baton.start(long="wait")
    [waiting] = eventually(lambda: baton.pids(run, "long"))
    time.sleep(int(BRIEF_LIVES["IRIS_RUNTIME__TOKEN_SECONDS"]))
    baton.go()
    assert_done_once(server, run)
    assert "expired" in {event["code"] for event in server.owner.events(run, "denied")}
    eventually(lambda: not server.actors("Host"))
    assert baton.pids(run, "long")[0] == waiting
