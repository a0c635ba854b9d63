"""The way from a request to the queue."""

import asyncio
from types import SimpleNamespace

import pytest
from sqlalchemy import func, select

from iris_wot.errors import Overloaded
from iris_wot.hive import submitting
from iris_wot.hive.config import Config
from iris_wot.hive.hive import Hive
from iris_wot.hive.ledger import Ledger
from iris_wot.hive.users import OWNER
from iris_wot.hive.webs import Webs
from iris_wot.home import Home
from iris_wot.jobs.web.banking import BankingWeb
from iris_wot.jobs.web.papers import PaperRequest
from iris_wot.wot.runtime.ledger import tables


def test_a_full_queue_refuses_a_paper_and_keeps_none_of_it(tmp_path):
    home, config = Home.open(tmp_path), Config(slots=1, queue=1)
    ledger = Ledger(config.ledger(home))
    hive = Hive(home, config, ledger, SimpleNamespace(services={"traces": None}), Webs(BankingWeb()))
    hive.lives.update({"at work", "queued"})
    with pytest.raises(Overloaded, match="limit of 1 runs"):
        asyncio.run(submitting.start(hive, OWNER, PaperRequest.of(b"It was 5.", "a.md", None, "2025"), None))
    with ledger.engine.connect() as connection:
        assert connection.scalar(select(func.count()).select_from(tables.papers)) == 0
