"""A report over a large warehouse: the demo bank's loans, copied with new borrowers until the table has the size."""

import statistics

from benchmarks.measuring import GB, QUESTION, Row, folder, median, parked, sampling, seconds
from iris_wot.hive.clickhouse import connector
from iris_wot.warehouse.layout import DEMO, fact_table
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.store import Store
from tests.support.server import Server

SIZES = (10_000_000, 100_000_000)


def grow(home, size):
    connect = connector(str(home / "clickhouse"), None)
    store = Store(connect)
    table = fact_table(store.version(DEMO), "loans")
    store.close()
    with connect() as client:
        client.command(f"CREATE TABLE seed ENGINE = Memory AS SELECT * FROM {table}")
        have = client.command("SELECT count() FROM seed")
        client.command(
            f"INSERT INTO {table} SELECT seed.* REPLACE (cityHash64(_subject, number) AS _subject) "
            f"FROM seed CROSS JOIN numbers({size // have}) AS copies LIMIT {size - have}"
        )
        client.command("DROP TABLE seed")
        client.command(f"OPTIMIZE TABLE {table} FINAL")


def bare(home, statements):
    store = Store(connector(str(home / "clickhouse"), None))
    try:
        return median(lambda: [store.select(Statement(**statement)) for statement in statements], 5)
    finally:
        store.close()


def measure(size):
    with folder() as home:
        grow(home, size)
        with Server(home) as server:
            first = seconds(parked, server.owner, QUESTION)  # it also reads the catalog's values and nesting
            statements = parked(server.owner, QUESTION)["bag"]["data_summary"]["statements"]
            whole = statistics.median(seconds(parked, server.owner, QUESTION) for _ in range(5))
            with sampling(server, 0.1) as memory:
                parked(server.owner, QUESTION)
        queries = bare(home, statements)
    found = f"{whole:.2f} s; the queries alone {queries:.2f} s; at most {max(memory) / GB:.2f} GB"
    found += f"; the first after a start {first:.0f} s"
    return Row(f"A report over {size // 10**6} million rows", "the queries plus under 1 s", found, whole - queries < 1)


def rows():
    return [measure(size) for size in SIZES]
