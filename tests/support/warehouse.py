"""One embedded warehouse for the whole test process, since chDB allows a process only one."""

import asyncio
import atexit
import shutil
import tempfile
from functools import cache

from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.store import DEMO, Store
from tests.support.shared import ROOT, shared


@cache
def _folder():
    folder = tempfile.mkdtemp(prefix="iris-warehouse-")
    atexit.register(shutil.rmtree, folder, ignore_errors=True)
    return folder


def connect():
    """A new client of this process's chDB."""
    import clickhouse_connect

    return clickhouse_connect.get_client(interface="chdb", path=_folder())


@cache
def _store():
    _folder()  # first, so that it is removed after the store has closed
    opened = Store(connect)
    atexit.register(opened.close)
    return opened


@cache
def _load(name):
    if name != DEMO and name not in _store().catalogs():
        _store().load(ROOT / "examples" / name / "catalog.yaml", shared(f"data/{name}"))


def store(*names):
    """The store, with these example catalogs loaded."""
    for name in names:
        _load(name)
    return _store()


def source(name, scope=None):
    return store(name).source(name, scope)


def answer(query, scope=None):
    """The `(DataResult, DataSummary)` of a query. Raises `Stop` as the fetch agent would."""

    async def select(statement):
        return store().select(statement)

    return asyncio.run(fetch(query, source(query.catalog, scope), select))
