"""The store: the one owner of the warehouse's ClickHouse clients. Its methods may be called from several threads."""

import json
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Invalid, NotFound, Unavailable, unknown
from iris_wot.warehouse import registry
from iris_wot.warehouse.layout import Rows
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.scope import Scope, normalized, read_source
from iris_wot.warehouse.source import Source

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

DEMO = "demo"

MAX_SECONDS = 60
MAX_ROWS = 250_000
MAX_MEMORY = 2 * 2**30


class Store:
    def __init__(self, connect: Callable[[], "Client"]) -> None:
        """`connect` makes a client, of embedded chDB or of a server. Each thread gets its own."""
        self._connect = connect
        self._local = threading.local()
        self._clients: list[Client] = []
        self._connecting = threading.Lock()
        self._loading = threading.Lock()
        self._demo_lock = threading.Lock()
        self._demo_ready = False
        # A version never changes, so what was read from it never goes stale.
        self._source = lru_cache(maxsize=128)(self._read_source)

    def load(
        self, catalog_path: Path | str, data_dir: Path | str, progress: Callable[[str], Any] | None = None
    ) -> dict[str, Any]:
        """Load the files that a catalog names, and make it the current version. A failure changes nothing."""
        from iris_wot.warehouse.files.tables import files_of, read_table
        from iris_wot.warehouse.loading.checks import read_catalog
        from iris_wot.warehouse.loading.load import load

        catalog = read_catalog(Path(catalog_path))
        if catalog.name == DEMO:
            raise Invalid(f"{catalog_path}: the name {DEMO!r} belongs to the built-in bank. Choose another.")
        content = {name: read_table(table, files_of(table, Path(data_dir))) for name, table in catalog.tables.items()}
        with self._loading, self._client() as client:
            report = load(client, catalog, content, progress)
            # Under the lock, so that a version which is being loaded again is not dropped meanwhile.
            registry.sweep(client)
        return report

    def catalogs(self) -> list[str]:
        with self._client() as client:
            return sorted({DEMO, *registry.current(client)})

    def version(self, name: str) -> str:
        if name == DEMO and not self._demo_ready:
            self._open_demo()
        with self._client() as client:
            versions = registry.current(client)
        if name not in versions:
            raise NotFound(f"{unknown('catalog', name[:80], {DEMO, *versions})} Add one with `iris load`.")
        return versions[name]

    def source(self, name: str, scope: Scope | None = None) -> Source:
        return self._source(name, self.version(name), json.dumps(normalized(scope)))

    def select(self, statement: Statement) -> Rows:
        """Run one compiled statement, within the limits on time, rows and memory."""
        if not statement.sql.startswith("SELECT "):
            raise Invalid("The warehouse runs only SELECT statements.")
        limits = {
            "max_execution_time": MAX_SECONDS,
            "max_result_rows": MAX_ROWS,
            "result_overflow_mode": "throw",
            "max_memory_usage": MAX_MEMORY,
        }
        with self._client() as client:
            return [tuple(row) for row in client.query(statement.sql, statement.parameters, limits).result_rows]

    def close(self) -> None:
        with self._connecting:
            while self._clients:
                self._clients.pop().close()
            self._local = threading.local()

    def _read_source(self, name: str, version: str, scope_json: str) -> Source:
        scope = json.loads(scope_json)
        with self._client() as client:
            entry = registry.read(client, name, version)
        return read_source(entry, self.select, scope, self._source(name, version, "{}") if scope else None)

    def _open_demo(self) -> None:
        from iris_wot.warehouse.demo import is_loaded, load_demo

        # A lock of its own, so that a first question does not wait behind a long load of something else.
        with self._demo_lock, self._client() as client:
            if not self._demo_ready and not is_loaded(client):
                load_demo(client)
            self._demo_ready = True

    @contextmanager
    def _client(self) -> Iterator["Client"]:
        from clickhouse_connect.driver.exceptions import ClickHouseError

        try:
            if not hasattr(self._local, "client"):
                with self._connecting:
                    client = self._connect()
                    if not self._clients:
                        registry.create(client)
                    self._clients.append(client)
                    self._local.client = client
            yield self._local.client
        except ClickHouseError as error:
            raise Unavailable(_explained(str(error))) from error


def _explained(message: str) -> str:
    limits = {
        "TIMEOUT_EXCEEDED": f"{MAX_SECONDS} seconds",
        "TOO_MANY_ROWS_OR_BYTES": f"{MAX_ROWS:,} rows",
        "MEMORY_LIMIT_EXCEEDED": "memory",
    }
    for code, limit in limits.items():
        if code in message:
            return f"The warehouse stopped a statement at its limit of {limit}. Narrow the period or the breakdown."
    return f"ClickHouse failed: {message[:500]}"
