"""Finding a catalog for a reader, and running statements on it."""

import json
import threading
from collections.abc import Callable
from functools import lru_cache
from typing import TYPE_CHECKING

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Invalid, NotFound, unknown
from iris_wot.warehouse import nesting_table, registry
from iris_wot.warehouse.access import View, as_seen, view_of
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.enclosing import enclosing
from iris_wot.warehouse.layout import DEMO, Rows
from iris_wot.warehouse.nesting import read_nesting
from iris_wot.warehouse.people import People, find_people
from iris_wot.warehouse.registry import CatalogHistory
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.scope import Scope, normalized, read_source
from iris_wot.warehouse.source import Nesting, Source
from iris_wot.warehouse.store.clients import Clients

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


MAX_SECONDS = 60
MAX_ROWS = 1_000_000
MAX_MEMORY = 2 * 2**30


class Reading(Clients):
    def __init__(self, connect: Callable[[], "Client"]) -> None:
        super().__init__(connect)
        self._demo_lock = threading.Lock()
        self._demo_ready = False
        # A version never changes, and a view holds all else that a source depends on, so neither goes stale.
        self._source = lru_cache(maxsize=128)(self._read_source)
        self._enclosing = lru_cache(maxsize=512)(self._find_enclosing)
        self._people = lru_cache(maxsize=128)(self._find_people)
        self._active_at = lru_cache(maxsize=256)(self._find_active)

    def catalogs(self, reader: str | None = None) -> list[str]:
        """Those that a user can ask about. With no reader, throughout the store, it is what anyone gets."""
        with self._client() as client:
            found = registry.active(client)
        return sorted(
            {DEMO, *(name for name, history in found.items() if view_of(history, history.versions[-1], reader))}
        )

    def read(self, view: View, scope: Scope | None = None) -> Source:
        within = normalized(scope)
        return self._source(view, json.dumps(within), tuple(within))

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

    def _history(self, name: str, user: str | None, *, administering: bool = False) -> CatalogHistory:
        """The same words whether there is no such catalog or the user may not know of it."""
        history = self._active(name)
        if history and ((administering and user == OWNER_NAME) or view_of(history, history.versions[-1], user)):
            return history
        if history and user == OWNER_NAME:
            raise NotFound(f"{name} is a private upload of {history.uploader}'s. `iris catalog share {name}` opens it.")
        raise NotFound(
            f"{unknown('catalog', name[:80], self.catalogs(user))} Add one with `iris import` or `iris load`."
        )

    def _active(self, name: str) -> CatalogHistory | None:
        if name == DEMO and not self._demo_ready:
            self._open_demo()
        with self._client() as client:
            return self._active_at(name, registry.length(client))

    def _find_active(self, name: str, length: int) -> CatalogHistory | None:
        """The registry only grows, so what is read of it holds for as long as it has that `length`."""
        with self._client() as client:
            return registry.active(client, name).get(name)

    def _entry(self, name: str, version: str) -> registry.Entry:
        with self._client() as client:
            return registry.read(client, name, version)

    def _find_people(self, name: str, version: str) -> People:
        entry = self._entry(name, version)
        if name != DEMO:
            return find_people(entry, self.select)
        # The built-in bank declares its names, so its first question need not wait for a search.
        names = {key for key, dimension in entry.catalog.dimensions.items() if dimension.personal}
        return People(names=names, certain=names)

    def _find_enclosing(self, view: View, scope_json: str, scoped: tuple[str, ...]) -> dict[str, list[list[str]]]:
        return enclosing(self._source(view, "{}", scoped), json.loads(scope_json), self.select)

    def _read_source(self, view: View, scope_json: str, scoped: tuple[str, ...]) -> Source:
        scope, entry = json.loads(scope_json), self._entry(view.catalog, view.version)
        catalog = as_seen(entry, view, self._people(view.catalog, view.version), scoped)
        whole = self._source(view, "{}", scoped) if scope else None
        discreet = set(catalog.dimensions) - set(scoped) if entry.is_upload and catalog.min_cell > 1 else set()
        # Nothing is withheld from an answer that names customers by right, so what they lie in does not matter.
        alike = whole or (self._source(view.ungranted(), "{}", scoped) if view != view.ungranted() else None)
        nesting = alike.nesting if alike else self._nesting(entry, catalog) if catalog.min_cell > 1 else {}
        return read_source(entry, catalog, self.select, scope, whole, nesting, discreet, view.records)

    def _nesting(self, entry: registry.Entry, catalog: Catalog) -> dict[str, Nesting]:
        key = nesting_table.key_of(catalog, entry.version)
        with self._client() as client:
            if (found := nesting_table.read(client, key)) is None:
                facts = (name for name in entry.coverage if name in catalog.facts)
                found = {name: read_nesting(catalog, entry.version, name, self.select) for name in facts}
                nesting_table.keep(client, key, found)
        return found

    def _open_demo(self) -> None:
        from iris_wot.warehouse.demo import is_loaded, load_demo

        # A lock of its own, so that a first question does not wait behind a long load of something else.
        with self._demo_lock, self._client() as client:
            if not (
                self._demo_ready or (is_loaded(client) and registry.has_rows(client, registry.current(client)[DEMO]))
            ):
                load_demo(client)
            self._demo_ready = True
