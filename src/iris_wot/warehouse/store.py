"""The store: the one owner of the warehouse's ClickHouse clients. Its methods may be called from several threads."""

import json
import re
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iris_wot.documents import read_bytes
from iris_wot.errors import Invalid, NotFound, Unavailable, unknown
from iris_wot.warehouse import registry
from iris_wot.warehouse.layout import Rows
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.scope import Scope, normalized, read_source
from iris_wot.warehouse.source import Source

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

    from iris_wot.warehouse.order import Order

DEMO = "demo"

MAX_SECONDS = 60
MAX_ROWS = 250_000
MAX_MEMORY = 2 * 2**30
#: The share of a load that reading its files is shown to take.
_STAGED = 0.85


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
        self._progress: dict[tuple[str, str], dict[str, Any]] = {}
        # A version never changes, so what was read from it never goes stale.
        self._source = lru_cache(maxsize=128)(self._read_source)

    def load(self, catalog_path: Path | str, data_dir: Path | str, watcher: str = "") -> dict[str, Any]:
        """Load the files that a catalog names, and make it the current version. A failure changes nothing."""
        from iris_wot.warehouse.files.tables import files_of, read_table
        from iris_wot.warehouse.loading.checks import parse_catalog
        from iris_wot.warehouse.loading.load import load

        written = read_bytes(Path(catalog_path))
        catalog = parse_catalog(written, str(catalog_path))
        if catalog.name == DEMO:
            raise Invalid(f"{catalog_path}: the name {DEMO!r} belongs to the built-in bank. Choose another.")
        files = {name: files_of(table, Path(data_dir)) for name, table in catalog.tables.items() if table.file}
        sizes = {(name, path): path.stat().st_size or 1 for name, paths in files.items() for path in paths}
        taken: dict[tuple[str, Path], float] = {}
        with self._noting(watcher, str(catalog_path)) as note, self._writing() as client:

            def reached(name: str, path: Path, share: float) -> None:
                taken[name, path] = share * sizes[name, path]
                done = sum(taken.values()) / sum(sizes.values())
                note("loading" if done < 1 else "building", done * _STAGED)

            content = {name: read_table(catalog.tables[name], files[name], partial(reached, name)) for name in files}
            # YAML may also be in UTF-16. Such a file is shown as IRIS would write it.
            text = "" if b"\0" in written else written.decode("utf-8-sig", "replace")
            return load(client, catalog, content, text=text)

    def bring(self, order: "Order") -> dict[str, Any]:
        """Draft a catalog for a file or for ClickHouse tables, and load it unless a question stands in the way."""
        from iris_wot.warehouse.importing import bring

        with self._noting(order.importer, order.name) as note, self._client() as client:
            return bring(order, client, self._writing, note)

    def progress(self, importer: str, name: str) -> dict[str, Any] | None:
        return self._progress.get((importer, name))

    def check(self, catalog_path: Path, data_dir: Path) -> dict[str, list[dict[str, str]]]:
        """Every fault of a catalog and its data. Nothing is registered."""
        from iris_wot.warehouse.loading.audit import audit

        with self._client() as client:
            return audit(client, catalog_path, data_dir)

    def entry(self, name: str) -> registry.Entry:
        version = self.version(name)
        with self._client() as client:
            return registry.read(client, name, version)

    def remove(self, name: str) -> None:
        if name == DEMO:
            raise Invalid(f"{DEMO} is built in, and cannot be removed.")
        self.version(name)
        with self._writing() as client:
            registry.remove(client, name)

    def catalogs(self) -> list[str]:
        with self._client() as client:
            return sorted({DEMO, *registry.current(client)})

    def version(self, name: str) -> str:
        if name == DEMO and not self._demo_ready:
            self._open_demo()
        with self._client() as client:
            versions = registry.current(client)
        if name not in versions:
            raise NotFound(
                f"{unknown('catalog', name[:80], {DEMO, *versions})} Add one with `iris import` or `iris load`."
            )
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
    def _noting(self, watcher: str, name: str) -> Iterator[Callable[[str, float], None]]:
        def note(step: str, done: float) -> None:
            self._progress[watcher, name] = {"step": step, "done": done}

        try:
            yield note
        finally:
            self._progress.pop((watcher, name), None)

    @contextmanager
    def _writing(self) -> Iterator["Client"]:
        with self._loading, self._client() as client:
            yield client
            # Under the lock, so that a version which is being loaded again is not dropped meanwhile.
            registry.sweep(client)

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
    """The limit is read from ClickHouse's own words, since the user's profile may have set another than IRIS did."""
    if "TIMEOUT_EXCEEDED" in message:
        found = re.search(r"maximum: ([0-9.]+)( ms)?", message)
        limit = f"{float(found[1]) / (1000 if found[2] else 1):g} seconds" if found else "time"
    elif "TOO_MANY_ROWS_OR_BYTES" in message:
        found = re.search(r"max rows: ([0-9.]+)( [a-z]+)?,", message)
        limit = f"{float(found[1]):g}{found[2] or ''} rows" if found else "size"
    elif "MEMORY_LIMIT_EXCEEDED" in message:
        limit = "memory"
    else:
        return f"ClickHouse failed: {message[:500]}"
    return f"The warehouse stopped a statement at its limit of {limit}. Narrow the period or the breakdown."
