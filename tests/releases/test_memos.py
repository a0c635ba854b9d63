"""Who sees the memos that the last release stored, before there was a right to deals. `make_memos.py` made them."""

import json
from pathlib import Path

import pytest
from sqlalchemy import create_engine

from iris_wot.hive import views
from iris_wot.hive.users import User
from iris_wot.hive.webs import Webs
from iris_wot.jobs.memo.request import accept, find_case
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.jobs.web.deals import tells_of_stored_deals
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.run import Run
from tests.support.deals import CLEAN

ROWS = json.loads((Path(__file__).parent / "57ab202/memos.json").read_text())
OPEN = {"synthetic_menu", "after", "sent_in_chat", "sent_with_words", "sent_in_scope", "denied"}
WEBS = Webs(BankingWeb())
ANA = User(name="ana", roles=["analyst"])


@pytest.fixture
def ledger():
    with (engine := create_engine("sqlite://")).connect() as connection:
        tables.runs.create(connection)
        connection.execute(tables.runs.insert(), list(ROWS.values()))
        yield connection
    engine.dispose()


def test_runs_that_may_tell_of_a_stored_deal_take_the_right(ledger):
    def seen(user):
        found = {run.id for run in views.search(ledger, WEBS, user, views.Search())}
        return {name for name, row in ROWS.items() if row["id"] in found}

    assert seen(ANA) == OPEN - {"sent_in_scope", "denied"} | {"sent_bare"}
    assert seen(User(name="eve", roles=["engineer"])) == OPEN
    assert seen(User(name="rex", roles=["reviewer"])) == set(ROWS) - {"menu"}
    assert seen(User(name="eve", roles=["engineer"], rights=["deals"])) == set(ROWS)


def test_a_deal_that_is_sent_today_is_never_in_doubt(tmp_path):
    will, inputs = accept(CLEAN)
    assert not tells_of_stored_deals(
        Run(requester="ana", will=will, inputs={"credit": find_case(tmp_path, will, inputs)})
    )


def test_conversations_are_listed_and_found_by_the_turns_that_are_seen(ledger):
    def listed(user, text="", limit=50):
        return {found: will for found, will, _ in views.conversations(ledger, WEBS, user, text, limit)}

    granted, talk = ANA.model_copy(update={"rights": ("deals",)}), ROWS["menu"]["id"]
    assert list(listed(ANA)) == [
        ROWS[name]["id"] for name in ("sent_bare", "sent_with_words", "sent_in_chat", "menu", "synthetic_menu")
    ]
    assert list(listed(ANA, limit=1)) == [ROWS["sent_bare"]["id"]]
    assert (listed(ANA)[talk], listed(granted)[talk]) == ("Credit memo for Solvane", "Credit memo for Nobody Inc")
    assert (talk in listed(ANA, "kite"), talk in listed(granted, "kite")) == (False, True)
