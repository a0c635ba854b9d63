"""The ledger and its committer, on both databases."""

import asyncio
import json
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from alembic import command, config
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import inspect

from iris_wot.errors import Conflict, NotFound, Unavailable
from iris_wot.tracing.spans import recording, span
from iris_wot.wot.agent.bag import Entry
from iris_wot.wot.agent.usage import Usage
from iris_wot.wot.design.flow import moves
from iris_wot.wot.runtime.committer import committer_at
from iris_wot.wot.runtime.ledger import database, reading, tables
from iris_wot.wot.runtime.ledger.database import connect
from iris_wot.wot.runtime.ledger.packing import packed
from iris_wot.wot.runtime.ledger.run import SHORT, Run, State
from iris_wot.wot.runtime.ledger.tenancy import sole_server
from iris_wot.wot.runtime.ledger.writer import Writer
from iris_wot.wot.runtime.packet import Opening, Result
from tests.support.plans import plan
from tests.support.server import eventually
from tests.support.services import HOLDER, drop_the_lock

PLAN = plan("a parallel b, a parallel c, b > d, c > d")


@pytest.fixture(params=["sqlite", "postgresql"])
def url(request, tmp_path):
    return f"sqlite:///{tmp_path}/ledger" if request.param == "sqlite" else request.getfixturevalue("new_database")()


class Play:
    def __init__(self, url):
        self.url, self.engine = url, connect(url)
        self.run = Run(requester="someone", will="Robert'); DROP TABLE runs; --")
        self.restart()

    def restart(self):
        self.committer = committer_at(self.url)

    async def begin(self):
        def open_run(transaction):
            transaction.open(self.run)
            transaction.append(tables.plans, digest=PLAN.digest, body=PLAN.model_dump_json())

        await Writer(self.engine).write(None, open_run)
        return await self.open_lap()

    async def open_lap(self):
        return (
            await self.committer.begin(self.run.id, Opening(PLAN.digest, "derived", False, Usage(), "[]"))
        ).deliveries

    async def finish(self, delivery, resent=False, move=None, spans="[]"):
        visit = delivery.visit
        entry = Entry(visit.id, visit.agent, visit.lap, None, {}, "rules")
        fields = json.dumps({f"{visit.agent}_out": {"fence": delivery.fence, "text": "\x00é"}})
        move = move or moves(PLAN, visit)[0]
        result = Result(delivery.key, spans, usage=Usage(calls=1), entry=entry, fields=fields, move=move)
        return (await self.committer.commit(PLAN.digest, result, resent)).deliveries

    def read(self, query, *arguments, **options):
        with self.engine.connect() as connection:
            return query(connection, *arguments, **options)

    @property
    def now(self):
        return self.read(reading.find_run, tables.runs.c.id == self.run.id)


def test_the_migrations_make_the_tables_that_the_code_expects(url):
    with connect(url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []


def test_a_ledger_of_the_first_format_is_migrated_and_keeps_its_rows(url):
    engine = database._engine(url)
    with engine.begin() as connection:
        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(Path(database.__file__).with_name("migrations")))
        command.upgrade(settings, "0001")
        connection.execute(tables.users.insert().values(name="ana", body="{}"))
        assert not inspect(connection).has_table("packs")
    with connect(url).connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), tables.metadata) == []
        assert connection.execute(tables.users.select()).all() == [("ana", "{}")]


def test_a_ledger_from_a_later_release_is_refused_untouched(url):
    with connect(url).begin() as connection:
        connection.exec_driver_sql("UPDATE alembic_version SET version_num = '9999'")
    with pytest.raises(Unavailable, match="Upgrade IRIS"):
        connect(url)


def test_a_join_survives_a_restart_and_a_resent_commit_counts_once(url):
    async def scene(play):
        [a] = await play.begin()
        b, c = await play.finish(a)
        assert await play.finish(b) == ()
        play.restart()
        assert await play.finish(b, resent=True) == ()
        [d], again = await asyncio.gather(play.finish(c), play.finish(c, resent=True))
        assert (again, sorted(d.visit.past.values())) == ((), ["a", "b", "c"])
        await play.finish(d)

    asyncio.run(scene(play := Play(url)))
    assert (play.now.state, play.now.usage.calls, play.now.will) == (State.PARKED, 4, play.run.will)
    assert len(play.read(reading.events, play.run.id, kinds=["hop"])) == 4


def test_a_late_result_is_fenced_off_but_its_cost_is_kept(url):
    with (
        recording("a" * 32) as spans,
        span("invoke_agent a", {"gen_ai.operation.name": "invoke_agent"}),
        span("hop a -> b"),
    ):
        pass

    async def scene(play):
        [first] = await play.begin()
        [second] = (await play.committer.redeliver(play.run.id, "", 6)).deliveries
        assert (await play.finish(first, spans=json.dumps(spans)), len(await play.finish(second))) == ((), 2)

    asyncio.run(scene(play := Play(url)))
    assert [entry.fields["a_out"]["fence"] for entry in play.read(reading.entries, play.run.id)] == [2]
    assert (play.now.usage.calls, len(play.read(reading.events, play.run.id, kinds=["fenced"]))) == (2, 1)
    [kept] = play.read(reading.undrained_spans, play.run.id)
    assert (kept["name"], kept["attributes"]["iris.outcome"]) == ("invoke_agent a", "set_aside")


def test_only_a_fault_counts_against_a_hop(url):
    async def scene(play):
        await play.begin()
        for fault in ["", "it crashed"] + [""] * 5:
            assert (await play.committer.redeliver(play.run.id, fault, 2)).deliveries
        assert not (await play.committer.redeliver(play.run.id, "it crashed", 2)).deliveries

    asyncio.run(scene(play := Play(url)))
    assert (play.now.state, play.now.message) == (State.FAILED, "a failed on each of 2 deliveries: it crashed.")


def test_long_fields_are_stored_compressed_and_read_back_whole(url):
    fields = {"a_out": {"text": "\x00é\ud800" * 9_000}}

    async def scene(play):
        [a] = await play.begin()
        entry, move = Entry(a.visit.id, "a", 1, None, {}, "rules"), moves(PLAN, a.visit)[0]
        await play.committer.commit(PLAN.digest, Result(a.key, "[]", entry=entry, fields=packed(fields), move=move))

    asyncio.run(scene(play := Play(url)))
    [row] = play.read(lambda connection: connection.execute(tables.entries.select()).all())
    assert (len(row.body) + len(row.packed) < 2_000, play.read(reading.entries, play.run.id)[0].fields) == (
        True,
        fields,
    )


def test_a_move_outside_the_design_is_not_committed(url):
    async def scene(play):
        [a] = await play.begin()
        await play.finish(a, move=replace(moves(PLAN, a.visit)[0], targets=("d",)))

    asyncio.run(scene(play := Play(url)))
    assert (play.now.state, play.read(reading.entries, play.run.id)) == (State.FAILED, [])


def test_a_held_report_outlasts_each_way_that_a_revision_can_stop_and_a_restart(url):
    def hold(transaction):
        transaction.set_state(transaction.run(play.run.id), State.HELD, "Held: why.")

    def send_back(transaction):
        (run := transaction.run(play.run.id)).keep_fallback()
        run.notes, run.inputs, run.report_sha256 = ("a note",), {"revision": {}}, None
        transaction.set_state(run, State.QUEUED)

    async def scene():
        writer, todo = Writer(play.engine), list(await play.begin())
        while todo:
            todo += await play.finish(todo.pop())
        await writer.write(play.run.id, hold)
        held, late = play.now, []
        for outcome in SHORT:
            await writer.write(play.run.id, send_back)
            # The cancel comes while it is still queued.
            if outcome != State.CANCELLED:
                [a] = await play.open_lap()
                assert not any([await play.finish(delivery) for delivery in late])
                late = await play.finish(a)
            play.restart()
            await play.committer.end(play.run.id, outcome, "No.")
            now = play.now
            same = {"state", "report_sha256", "notes", "inputs", "leases"}
            assert (now.model_dump(include=same), now.flow.live) == (held.model_dump(include=same), held.flow.live)
            assert now.outcome == outcome
            assert (now.message.count("dropped"), now.message[:10], now.message[-3:]) == (1, "Held: why.", "No.")

    play = Play(url)
    asyncio.run(scene())
    assert (play.now.flow.lap, play.now.dropped_laps) == (1, (2, 3, 4, 5, 6))


def test_rival_writers_lose_no_change_and_one_fault_spoils_no_batch(url):
    async def scene(play):
        await play.begin()
        writers, run = [Writer(connect(url)) for _ in range(3)], play.run.id
        notes = [
            w.write(run, lambda transaction: transaction.tell(transaction.run(run), "note"))
            for w in writers
            for _ in range(20)
        ]
        faulty = writers[0].write("absent", lambda transaction: transaction.run("absent"))
        return await asyncio.gather(*notes[:5], faulty, *notes[5:], return_exceptions=True)

    results = asyncio.run(scene(play := Play(url)))
    assert [type(result) for result in results if result] == [NotFound]
    assert len(play.read(reading.events, play.run.id, kinds=["note"])) == 60


def test_the_lock_is_taken_again_when_postgresql_drops_its_session(new_database):
    engine, replaced = connect(new_database()), threading.Event()
    with sole_server(engine, replaced.set), engine.connect() as admin:
        drop_the_lock(admin)
        drop_the_lock(admin)
        with pytest.raises(Conflict), sole_server(engine):
            pass
    assert not replaced.is_set()


def test_a_server_gives_way_to_one_that_took_the_lock_meanwhile(new_database):
    engine, replaced = connect(new_database()), threading.Event()
    with sole_server(engine, replaced.set), engine.connect() as rival:
        rival.exec_driver_sql(f"SELECT pg_terminate_backend(pid), pg_advisory_lock({0x1816}) FROM ({HOLDER}) AS holder")
        eventually(replaced.is_set)


def test_a_ledger_has_one_server_at_a_time(new_database):
    url = new_database()
    first, second, elsewhere = connect(url), connect(url), connect(new_database())
    for holder, rival in ((first, second), (second, first)):
        refused = pytest.raises(Conflict, match="Another server is using the ledger")
        with sole_server(holder), sole_server(elsewhere), refused, sole_server(rival):
            pass
