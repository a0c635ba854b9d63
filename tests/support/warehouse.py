"""One embedded warehouse for the whole test process, since chDB allows a process only one."""

import asyncio
import atexit
import shutil
import tempfile
from datetime import date, timedelta
from functools import cache

import yaml

from iris_wot.accounts import OWNER_NAME
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.periods import MONTHS, between, containing
from iris_wot.warehouse.query import Filter, Query
from iris_wot.warehouse.store import Store
from tests.support.shared import ROOT, shared


@cache
def folder():
    path = tempfile.mkdtemp(prefix="iris-warehouse-")
    atexit.register(shutil.rmtree, path, ignore_errors=True)
    return path


def connect():
    """A new client of this process's chDB."""
    import clickhouse_connect

    return clickhouse_connect.get_client(interface="chdb", path=folder())


@cache
def _store():
    folder()  # first, so that it is removed after the store has closed
    opened = Store(connect)
    atexit.register(opened.close)
    return opened


@cache
def _load(name):
    if name != DEMO and name not in _store().listed(OWNER_NAME):
        _store().load(ROOT / "examples" / name / "catalog.yaml", shared(f"data/{name}"))


def store(*names):
    """The store, with these example catalogs loaded."""
    for name in names:
        _load(name)
    return _store()


def importer_of(name):
    return store().describe(name, OWNER_NAME)["importer"]


def source(name, scope=None, reader=None):
    """By default, as whoever brought it in has it."""
    return store(name).source(name, scope, reader or importer_of(name))


def answer(query, scope=None, reader=None):
    """The `(DataResult, DataSummary)` of a query. Raises `Stop` as the fetch agent would."""

    async def select(statement):
        return store().select(statement)

    return asyncio.run(fetch(query, source(query.catalog, scope, reader), select))


def query(catalog, metrics, dimensions="", *periods, **more):
    """A query in few words: `query("berka", "loan_count", "region", "1997-Q4", loan_status=["A"])`.

    A period is `1997`, `1997-H2`, `1997-Q4`, `1997-10` or `1997-01-05..1997-02-10`. Keywords that are no field of
    `Query` are filters.
    """
    filters = [Filter(dimension=name, values=more.pop(name)) for name in list(more) if name not in Query.model_fields]
    return Query(
        catalog=catalog,
        metrics=metrics.split(),
        dimensions=dimensions.split(),
        periods=[period(text) for text in periods],
        **{"filters": filters, **more},
    )


def period(text):
    if ".." in text:
        first, last = map(date.fromisoformat, text.split(".."))
        return between(first, last + timedelta(days=1))
    year, _, part = text.partition("-")
    grain = {"": "year", "H": "half", "Q": "quarter"}.get(part[:1], "month")
    return containing(date(int(year), (int(part.lstrip("HQ") or 1) - 1) * MONTHS[grain] + 1, 1), grain)


def load_files(into, catalog, **files):
    """Load a catalog, given as a dict, over files given as text or bytes: `loans="..."` is `loans.csv`."""
    for name, content in files.items():
        (into / f"{name}.csv").write_bytes(content.encode() if isinstance(content, str) else content)
    (into / "catalog.yaml").write_text(yaml.safe_dump(catalog, sort_keys=False))
    return store().load(into / "catalog.yaml", into)


def metric(fact, kind="sum", unit="money", **more):
    return {"label": "a measure", "description": "A measure.", "fact": fact, "kind": kind, "unit": unit, **more}


def small_catalog(name, **more):
    """A catalog over one file, `loans.csv`, of `id,day,branch,amount`, read both as a flow and as a stock."""
    columns = {"id": "integer", "day": "date", "branch": "text", "amount": "decimal"}
    fact = {"table": "loans", "date": "day", "dimensions": {"branch": "branch"}}
    return {
        "name": name,
        "title": "A small bank",
        "currency": "EUR",
        "as_of": "2024-12-31",
        "tables": {"loans": {"file": "loans.csv", "key": "id", "columns": columns}},
        "facts": {"lending": {**fact, "kind": "flow"}, "book": {**fact, "kind": "stock"}},
        "dimensions": {"branch": {"label": "branch"}},
        "metrics": {"lent": metric("lending", value="amount"), "balance": metric("book", value="amount")},
        **more,
    }
