"""The store on a ClickHouse server, as a user with the least grants and a profile that caps its settings."""

import asyncio
from contextlib import closing

from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.store import Store
from tests.support.shared import ROOT, shared
from tests.support.warehouse import answer, query, source


def test_a_server_gives_the_same_version_and_answers_as_the_embedded_engine(clickhouse):
    with closing(Store(clickhouse.connector())) as remote:
        remote.load(ROOT / "examples/berka/catalog.yaml", shared("data/berka"))
        scope = {"region": ["Prague", "south moravia"]}
        asked = query("berka", "default_rate cards_issued", "region period", "1996", "1997", owner_gender=["female"])
        opened = remote.source("berka", scope)
        assert opened == source("berka", scope)
        found = asyncio.run(fetch(asked, opened, lambda sql: asyncio.to_thread(remote.select, sql)))
        assert found == answer(asked, scope)
        remote.remove("berka")
        assert "berka" not in remote.catalogs()
