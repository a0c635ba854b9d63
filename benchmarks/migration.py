"""A stage migration over two large snapshots, beside the query that an analyst would write by hand."""

import asyncio
import resource
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context

import yaml

from benchmarks.measuring import GB, Row, folder, median
from iris_wot.hive.clickhouse import connector
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.layout import fact_table
from iris_wot.warehouse.query import Definition, Query
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.store import Store
from iris_wot.warehouse.terms import Moved

SMALL, LARGE = 500_000, 5_000_000
DAYS = ("2026-06-30", "2026-09-30")
CATALOG = {
    "name": "tape",
    "title": "Two snapshots",
    "currency": "EUR",
    "as_of": DAYS[1],
    "tables": {
        "loans": {
            "clickhouse": "tape",
            "columns": {"day": "date", "loan": "integer", "stage": "text", "branch": "text", "balance": "decimal"},
        }
    },
    "facts": {
        "book": {
            "table": "loans",
            "kind": "stock",
            "date": "day",
            "record": {"key": "loan"},
            "dimensions": {"stage": "stage", "branch": "branch"},
        }
    },
    "dimensions": {"stage": {"label": "stage"}, "branch": {"label": "branch"}},
    "metrics": {
        "balance": {
            "label": "balance",
            "description": "Owed.",
            "fact": "book",
            "kind": "sum",
            "value": "balance",
            "unit": "money",
        }
    },
}
MATRIX = Query(
    catalog="tape",
    metrics=("balance", "rate"),
    measures={
        name: Definition(term=Moved(op=op, of="balance", along="stage"))
        for name, op in (("balance", "moved"), ("rate", "move_rate"))
    },
    dimensions=("from", "to"),
)
BY_HAND = """SELECT if(a.stage = '', '(new)', a.stage) AS was, if(b.stage = '', '(closed)', b.stage) AS now,
    sum(if(a.stage = '', b.balance, a.balance))
FROM (SELECT _record, stage, balance FROM {0} WHERE _day = '{1}') AS a
FULL JOIN (SELECT _record, stage, balance FROM {0} WHERE _day = '{2}') AS b ON a._record = b._record
GROUP BY was, now"""


def load(store, connect, home, loans):
    """A twentieth of the loans go, as many come, and a tenth of the others draw their stage anew."""
    with connect() as client:
        client.command(
            "CREATE TABLE tape ENGINE = MergeTree ORDER BY tuple() AS SELECT "
            f"toDate({list(DAYS)}[late + 1]) AS day, number + late * {loans // 20} AS loan, "
            "'Stage ' || toString(1 + cityHash64(loan, late AND loan % 10 = 0) % 3) AS stage, "
            "'Branch ' || toString(loan % 200) AS branch, "
            "toDecimal64(cityHash64(loan, late) % 30000000, 2) / 100 AS balance "
            f"FROM numbers({loans}) ARRAY JOIN [0, 1] AS late"
        )
    (home / "catalog.yaml").write_text(yaml.safe_dump(CATALOG))
    store.load(home / "catalog.yaml", home)


def times(home):
    """IRIS's and the hand-written query's, and the most memory that the process has had."""
    store = Store(connector(str(home / "clickhouse"), None))
    source = store.source("tape")

    async def select(statement):
        return await asyncio.to_thread(store.select, statement)

    ours = median(lambda: asyncio.run(fetch(MATRIX, source, select)), 3)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    by_hand = Statement(sql=BY_HAND.format(fact_table(source.version, "book"), *DAYS))
    theirs = median(lambda: store.select(by_hand), 3)
    cells = {(row["from"], row["to"]): row["balance"] for row in asyncio.run(fetch(MATRIX, source, select))[0].rows}
    assert cells == {(was, now): f"{amount:.2f}" for was, now, amount in store.select(by_hand)}
    store.close()
    return ours, theirs, peak


def fill(home, loans):
    connect = connector(str(home / "clickhouse"), None)
    store = Store(connect)
    load(store, connect, home, loans)
    store.close()


def measure(loans):
    with folder() as home:
        # Apart, so that the load's memory is not taken for the migration's.
        apart(fill, home, loans)
        return apart(times, home)


def apart(work, *arguments):
    with ProcessPoolExecutor(1, get_context("spawn")) as process:
        return process.submit(work, *arguments).result()


def rows():
    (small, _, _), (ours, theirs, peak) = measure(SMALL), measure(LARGE)
    name = f"A migration over two snapshots of {LARGE // 10**6} million loans"
    return [
        Row(
            name,
            "at most 1.5 times a hand-written query, plus 1 s",
            f"{ours:.2f} s against {theirs:.2f} s",
            ours <= 1.5 * theirs + 1,
        ),
        Row("Its memory", "under 3 GB", f"{peak / GB:.2f} GB", peak < 3 * GB),
        Row("Its time for ten times the loans", "at most 12 times", f"{ours / small:.1f} times", ours <= 12 * small),
    ]
