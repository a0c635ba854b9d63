"""Heavy requests: whose turn it is, and which process does the work."""

import asyncio
import os
import threading
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from ray.exceptions import RayActorError

from iris_wot.errors import Overloaded, Unavailable
from iris_wot.hive import workers
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.workers import Workers
from iris_wot.jobs.web import pins
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from tests.support.server import alive, eventually

QUESTION = "Loan portfolio by branch Q4"


class Pool:
    """Workers whose actors are coroutines of this process."""

    def __init__(self, count, idle_seconds=600):
        self.started, self.ended = [], asyncio.Queue()
        loop = asyncio.get_running_loop()
        self.workers = Workers(
            None,
            count,
            idle_seconds,
            self._start,
            lambda actor: loop.call_soon_threadsafe(self.ended.put_nowait, actor),
        )
        self.begun = asyncio.Queue()

    def _start(self):
        async def do(work, args, kwargs):
            return await work(*args, **kwargs), False

        self.started.append(SimpleNamespace(do=SimpleNamespace(remote=do), ready=SimpleNamespace(remote=_nothing)))
        return self.started[-1]

    def send(self, user):
        async def work():
            self.begun.put_nowait((user, done := asyncio.Event()))
            await done.wait()

        return asyncio.create_task(self.workers.run(user, work))


async def _nothing():
    pass


def test_a_user_has_one_worker_and_a_bounded_queue_and_another_does_not_wait():
    async def scene():
        pool = Pool(4)
        many = [pool.send("ann") for _ in range(workers.MAX_REQUESTS)]
        await pool.begun.get()
        with pytest.raises(Overloaded):
            pool.workers.require_room("ann")
        pool.workers.require_room("bob")
        other = pool.send("bob")
        user, done = await pool.begun.get()
        done.set()
        await other
        assert (user, len(pool.started), pool.begun.empty()) == ("bob", 2, True)
        many[0].cancel()
        assert await pool.ended.get() is pool.started[0]
        assert (await pool.begun.get())[0] == "ann" and len(pool.started) == 2

    asyncio.run(scene())


def test_an_idle_worker_ends_and_a_crash_is_told_once():
    async def crash():
        raise RayActorError

    async def scene():
        pool = Pool(1, idle_seconds=0)
        await pool.workers.run("ann", _nothing)
        assert await pool.ended.get() is pool.started[0]
        with pytest.raises(Unavailable, match="ended"):
            await pool.workers.run("ann", crash)
        assert len(pool.started) == 2

    asyncio.run(scene())


def test_checks_are_done_at_a_low_priority_and_outlive_their_worker(server):
    ana = server.user("analyst")
    run = ana.ask(QUESTION)

    def check(text):
        return ana.post(f"/api/runs/{run['id']}/check", json={"text": text})

    assert check("x" * 20_001).status_code == 422
    found = server.actors("Worker")
    assert found and all(each.nice() > os.getpriority(os.PRIO_PROCESS, 0) for each in found)
    for each in found:
        each.kill()
    eventually(lambda: not any(map(alive, found)))
    assert check("The outstanding balance was €1.").json()["verdict"] == "contradicted"


def test_a_large_runs_pages_come_from_a_worker_and_are_the_same(server):
    ana, reviewer, engine = server.user("analyst"), server.user("reviewer", "engineer"), server.engine()
    run = ana.ask(QUESTION)
    at, sha256 = f"/runs/{run['id']}", run["report_sha256"]
    paths = [f"/api{at}{part}" for part in ("", "/report", "/laps", "/numbers", "/spans?payloads=false")]
    paths += [f"{at}/{part}" for part in ("table", "sql", "changes", "options", f"document/{sha256}", "picker")]

    def pages():
        return [(reply.status_code, reply.headers["content-type"], len(reply.text)) for reply in map(ana.get, paths)]

    small = pages()
    entry = {"agent": "a", "lap": 1, "author": "rules", "plan": run["design"], "token": ""}
    with writing(engine) as connection:
        padding = "{}" + " " * workers.LARGE_RUN_BYTES
        connection.execute(tables.entries.insert(), {"run": run["id"], "visit": 999, "body": padding, **entry})
    assert pages() == small
    for path in (at, f"{at}/proof/{sha256}?figure=F1", f"/api{at}/spans"):
        assert reviewer.get(path).status_code == 200
    assert ana.post(f"/api{at}/pack", json={"title": "Large"}).json()["added"]
    assert ana.decide(run, "revise", note="only the top 5").status_code == 200
    assert reviewer.decide(ana.wait(run), "publish", note="Read.").json()["state"] == "published"


def test_a_large_body_is_read_by_a_worker(server):
    ana, pack = server.user("analyst"), {"title": "Long", "sections": ["NPL ratio by branch"]}
    padded = ana.post("/api/packs", json={"pack": pack}).request.content + b" " * workers.LARGE_REQUEST_BYTES
    saved = ana.post("/api/packs", content=padded, headers={"Content-Type": "application/json"})
    assert (saved.status_code, saved.json()["title"]) == (201, "Long")
    text = "title: Long\nsections: [NPL ratio by branch]\n#" + "-" * workers.LARGE_REQUEST_BYTES
    assert ana.post("/chat/read", content=text).json()["pack"]["catalog"] in (None, "demo")


def test_evidence_is_built_once_for_each_lap_and_little_is_kept(server, monkeypatch):
    ana = server.user("analyst")
    first, second = ana.ask(QUESTION), ana.ask("NPL ratio by product")
    hive = SimpleNamespace(ledger=Ledger(str(server.engine().url)))

    async def evidence(run):
        return await pins.evidence(hive, await hive.ledger.run(run["id"]))

    async def scene():
        built = await evidence(first)
        assert await evidence(second) is not built and await evidence(first) is built
        ana.wait(ana.decide(first, "revise", note="only the top 5").json())
        assert (revised := await evidence(first)) is not built
        monkeypatch.setattr(pins, "_KEPT_BYTES", 0)
        assert await evidence(second) is await evidence(second)
        assert await evidence(first) is not revised

    asyncio.run(scene())


def test_no_busy_thread_holds_up_the_ledger(tmp_path):
    async def scene():
        loop, done = asyncio.get_running_loop(), threading.Event()
        loop.set_default_executor(ThreadPoolExecutor(1))
        loop.run_in_executor(None, done.wait)
        try:
            async with asyncio.timeout(60):  # only so that a deadlock fails
                assert await Ledger(f"sqlite:///{tmp_path}/ledger").read(lambda _: "read") == "read"
        finally:
            done.set()

    asyncio.run(scene())
