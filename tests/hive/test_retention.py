"""What retention takes and what it leaves, on both kinds of ledger."""

import hashlib
import json
import time

import pytest
from sqlalchemy import func, select

from iris_wot.hive import retention
from iris_wot.hive.webs import Webs
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import connect, writing
from iris_wot.wot.runtime.ledger.run import Lease, Run, State
from iris_wot.wot.runtime.ledger.transaction import Transaction

LONG_AGO, CUTOFF = 1_000.0, 2_000.0
PERIOD = {"start": "2025-10-01", "end": "2026-01-01", "label": "2025-Q4"}


class Kept:
    def __init__(self, url):
        self.engine, self.webs = connect(url), Webs(BankingWeb())

    def add(self, name, state=State.PARKED, *, old=True, paper=None, **fields):
        run = Run(id=name, requester="ann", will=name, state=state, **fields)
        with writing(self.engine) as connection:
            transaction = Transaction(connection, ())
            if paper:
                run.inputs = {"paper": {"sha256": sha(paper), **run.inputs}}
                run.arriving = {sha(paper): paper}
            transaction.open(run)
            transaction.trace(run, '[{"a": 1}]')
            entry = {"agent": "a", "lap": 1, "author": "rules", "plan": "p", "token": "t", "body": "{}"}
            transaction.append(tables.entries, run=name, visit=1, **entry)
            transaction.append(tables.calls, key=name, run=name, body="{}")
            transaction.append(tables.notices, id=name, body=json.dumps({"data": {"run": name}}), attempts=1)
            transaction.close()
        if old:
            self.change(run, updated=LONG_AGO)
        return run

    def change(self, run, **fields):
        run = run.model_copy(update=fields)
        row = {"state": run.state.value, "updated": run.updated, "body": run.model_dump_json()}
        self.write(tables.runs.update().where(tables.runs.c.id == run.id).values(row))

    def write(self, statement):
        with writing(self.engine) as connection:
            connection.execute(statement)

    def trim(self, meanwhile=lambda: None):
        with self.engine.connect() as connection:
            found = retention.survey(connection, self.webs, CUTOFF)
        meanwhile()
        for each in list(found.expired):
            with writing(self.engine) as connection:
                retention.remove(connection, self.webs, found, [each])
        return self.all(tables.runs.c.id)

    def all(self, column):
        with self.engine.connect() as connection:
            return set(connection.execute(select(column)).scalars())


def sha(content):
    return hashlib.sha256(content).hexdigest()


@pytest.fixture(params=["sqlite", "postgresql"])
def kept(request, tmp_path):
    made = Kept(f"sqlite:///{tmp_path}/l" if request.param == "sqlite" else request.getfixturevalue("new_database")())
    yield made
    made.engine.dispose()


def test_an_old_run_goes_with_all_its_rows_but_its_calls(kept):
    for state in State:
        kept.add(state.value, state)
    kept.add("recent", old=False)
    kept.add("asking", State.NEEDS_INPUT, leases={1: Lease()})
    left = {"queued", "running", "awaiting_approval", "published", "recent", "asking"}
    assert kept.trim() == left
    for column in (tables.entries.c.run, tables.events.c.run, tables.outbox.c.run, tables.notices.c.id):
        assert kept.all(column) == left
    assert kept.all(tables.calls.c.run) == left | set(State)
    assert kept.all(tables.removals.c.run) == set(State) - left


def test_what_a_kept_run_needs_stays(kept):
    kept.add("first")
    kept.add("second", follows="first")
    kept.add("third", State.PUBLISHED, follows="second")
    kept.add("gone_after", follows="third")
    kept.add("exported")
    kept.add("tieout", old=False, paper=b"a", inputs={"original": "exported"})
    kept.add("root")
    kept.add("fork", family="root")
    kept.add("fork_of_fork", family="root", old=False)
    kept.add("gone_root")
    kept.add("gone_fork", family="gone_root")
    pack = {"pack": {"title": "Risk"}}
    kept.write(tables.packs.insert().values(id="saved", owner="ann", body="{}"))
    kept.add("edition", inputs=pack | {"edition": {"of": "saved", "period": PERIOD}})
    kept.add("gone_edition", inputs=pack | {"edition": {"of": "removed", "period": PERIOD}})
    kept.add("commented", inputs=pack | {"commentary": [{"section": 0, "text": "Calm.", "written_for": "2025-Q3"}]})
    everything = kept.all(tables.runs.c.id)
    assert kept.trim() == {each for each in everything if not each.startswith("gone")}


def test_a_file_goes_with_the_last_run_that_names_it_and_code_never(kept):
    for name, paper in (("a", b"alone"), ("b", b"twice"), ("c", b"twice"), ("d", b"shared"), ("e", b"also code")):
        kept.add(name, paper=paper)
    kept.add("f", State.PUBLISHED, web="claims", files=[sha(b"shared")])
    kept.add("g", web="claims", files=[sha(b"attached")], arriving={sha(b"attached"): b"attached"})
    kept.write(tables.papers.insert().values(sha256=sha(b"code"), content=b"code"))
    kept.write(tables.plans.insert().values(digest="p", body=json.dumps({"code": sha(b"also code")})))
    assert kept.trim() == {"f"}
    assert kept.all(tables.papers.c.sha256) == set(map(sha, (b"shared", b"code", b"also code")))


def test_what_happens_after_the_survey_counts(kept):
    kept.add("before")
    late = kept.add("late", follows="before")
    kept.add("followed")
    kept.add("gone", paper=b"sent again")

    def meanwhile():
        kept.change(late, state=State.PUBLISHED, updated=time.time())
        kept.add("follower", old=False, follows="followed")
        kept.add("again", old=False, paper=b"sent again")

    assert kept.trim(meanwhile) == {"before", "late", "followed", "follower", "again"}
    with kept.engine.connect() as connection:
        assert connection.execute(select(func.count()).select_from(tables.papers)).scalar() == 1
