"""`/healthz` and requests, when what the server stands on fails and comes back."""

import asyncio
import errno
import os
import resource
import signal
import socket
from types import SimpleNamespace

import httpx
import pytest
from sqlalchemy import create_engine, event, make_url
from sqlalchemy.exc import DBAPIError

from iris_wot.hive import health
from iris_wot.hive.health import Health, outage
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import connect, writing
from tests.support.papers import tie_out
from tests.support.server import Server, eventually

QUESTION = "Loan portfolio by branch Q4"


@pytest.fixture
def fault(monkeypatch):
    monkeypatch.setattr(health, "_FRESH_SECONDS", -1)
    monkeypatch.setattr(health, "_WAIT_SECONDS", None)
    return lambda of: asyncio.run(of.fault())


def test_a_process_that_takes_no_call_is_slow_and_one_that_has_gone_is_dead(tmp_path, fault):
    with socket.create_server(("127.0.0.1", 0)) as never_accepting:
        own = Health(connect(f"sqlite:///{tmp_path}/ledger"))
        own.ray = {"raylet": never_accepting.getsockname()}
        assert fault(own) is None
    assert "Ray's raylet is down" in fault(own)


def test_a_disk_is_full_before_its_last_byte(tmp_path, fault, monkeypatch):
    own = Health(connect(f"sqlite:///{tmp_path}/ledger"))
    for free, expected in ((health.RESERVE_BYTES - 1, health.LEDGER_FULL), (health.RESERVE_BYTES, None)):
        monkeypatch.setattr(os, "statvfs", lambda _, free=free: SimpleNamespace(f_bavail=free, f_frsize=1))
        assert fault(own) == expected


def test_a_quota_shows_in_a_write_and_so_does_its_end(tmp_path, fault):
    engine, pages = connect(f"sqlite:///{tmp_path}/ledger"), [1]
    event.listen(engine, "checkout", lambda connection, *_: connection.execute(f"PRAGMA max_page_count = {pages[0]}"))
    own = Health(engine)
    with pytest.raises(DBAPIError) as raised, writing(engine) as connection:
        connection.execute(tables.papers.insert(), {"sha256": "a", "content": bytes(100_000)})
    assert outage(raised.value) == fault(own) == fault(own) == health.LEDGER_FULL
    pages[0] = 100_000
    assert fault(own) is None
    with engine.connect() as connection:
        assert not connection.execute(tables.papers.select()).all()


def test_postgresql_goes_and_comes_back(new_database, fault):
    engine = connect(url := new_database())
    own, name = Health(engine), make_url(url).database
    assert fault(own) is None
    with create_engine(engine.url.set(database="postgres"), isolation_level="AUTOCOMMIT").connect() as admin:
        admin.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS false")
        admin.exec_driver_sql(f"SELECT pg_terminate_backend(pid, 60000) FROM pg_stat_activity WHERE datname = '{name}'")
        assert fault(own) == health.DOWN
        admin.exec_driver_sql(f"ALTER DATABASE {name} ALLOW_CONNECTIONS true")
        assert fault(own) is None
        with pytest.raises(DBAPIError) as raised:
            admin.exec_driver_sql("SELECT nothing")
    assert outage(raised.value) is None


def test_only_a_lack_of_room_is_a_full_disk():
    assert [outage(OSError(code, "")) for code in (errno.ENOSPC, errno.ENOENT)] == [health.FULL, None]


def test_a_server_through_a_full_disk_a_dead_head_and_retention(tmp_path):
    """In one test, since each start of a server is slow."""

    def healthz():
        return httpx.get(f"{server.url}/healthz", trust_env=False, timeout=60)

    with Server(tmp_path) as server:
        ana = server.user("analyst")
        published, parked = ana.ask(QUESTION), tie_out(ana, b"The NPL ratio was 9.99%.", period="2025-Q4")
        assert server.owner.decide(published, "publish", note="Read.").status_code == 200

        server.process.rlimit(resource.RLIMIT_FSIZE, (1, resource.RLIM_INFINITY))
        refused = ana.post("/api/runs", json={"question": QUESTION})
        assert (refused.status_code, refused.json()["detail"]) == (503, health.UNWRITABLE)
        assert ana.post("/api/imports", params={"name": "x"}, content=b"a,b\n1,2\n").status_code == 503
        assert eventually(lambda: healthz().json().get("detail")) == health.UNWRITABLE
        assert ana.of(published).json()["state"] == "published"
        server.process.rlimit(resource.RLIMIT_FSIZE, (resource.RLIM_INFINITY,) * 2)
        eventually(lambda: healthz().status_code == 200)
        assert ana.ask(QUESTION)["state"] == "parked"

        [head] = [each for each in server.process.children() if each.name() == "gcs_server"]
        head.send_signal(signal.SIGKILL)
        assert "Ray's head is down" in eventually(lambda: healthz().json().get("detail"), 30)
        assert ana.post("/api/runs", json={"question": QUESTION}).status_code == 503
        server.kill()

    with Server(tmp_path, retention={"unpublished_days": 1e-9}) as server, server.engine().connect() as ledger:
        eventually(lambda: server.owner.of(parked).status_code == 404)
        eventually(lambda: not ledger.execute(tables.removals.select()).all())
        assert [run["id"] for run in server.owner.get("/api/runs").json()["runs"]] == [published["id"]]
        assert not ledger.execute(tables.papers.select()).all()
        assert server.owner.spans(published, "invoke_agent")
