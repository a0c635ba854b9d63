"""The store: the one owner of the warehouse's ClickHouse clients. Its methods may be called from several threads."""

import json
import re
import threading
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager
from functools import lru_cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iris_wot.accounts import OWNER_NAME
from iris_wot.documents import read_bytes
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound, Unavailable, unknown
from iris_wot.warehouse import registry, sharing
from iris_wot.warehouse.access import Pin, Standing, View, as_seen, hidden_from, view_of
from iris_wot.warehouse.catalog import write_catalog
from iris_wot.warehouse.layout import Rows
from iris_wot.warehouse.people import People, find_people
from iris_wot.warehouse.registry import DEFAULT_MIN_CELL, Life, Sharing
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.scope import Scope, normalized, read_source
from iris_wot.warehouse.source import Source

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

    from iris_wot.warehouse.order import Order

DEMO = "demo"

MAX_SECONDS = 60
MAX_ROWS = 1_000_000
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
        # A version never changes, and a view holds all else that a source depends on, so neither goes stale.
        self._source = lru_cache(maxsize=128)(self._read_source)
        self._people = lru_cache(maxsize=128)(self._find_people)

    def load(
        self, catalog_path: Path | str, data_dir: Path | str, watcher: str = "", replace: bool = False
    ) -> dict[str, Any]:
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
            life = registry.living(client, catalog.name).get(catalog.name)
            if life and life.uploader and not replace:
                raise Conflict(
                    f"{catalog.name} is an upload of {life.uploader}'s, and a load would replace it with data that is "
                    "open to all. Give the catalog another name, or add --replace."
                )

            def reached(name: str, path: Path, share: float) -> None:
                taken[name, path] = share * sizes[name, path]
                done = sum(taken.values()) / sum(sizes.values())
                note("loading" if done < 1 else "building", done * _STAGED)

            content = {name: read_table(catalog.tables[name], files[name], partial(reached, name)) for name in files}
            # YAML may also be in UTF-16. Such a file is shown as IRIS would write it.
            text = "" if b"\0" in written else written.decode("utf-8-sig", "replace")
            # Editing a draft must not open the columns and small groups that its import withheld.
            terms = sharing.carried(self._entry(life.name, life.versions[-1]), catalog) if life else None
            report = load(client, catalog, content, text=text, sharing=terms)
            people = self._people(catalog.name, report["version"])
            if terms:
                sharing.share(client, self._entry(catalog.name, report["version"]), people, terms)
        names = people.showing(terms.shown if terms else ()).names
        if hidden := ", ".join(sorted(names)):
            report["warnings"].append(
                f"These dimensions name people or customers, and are shown to nobody: {hidden}. "
                "If one does not, give it `personal: false`."
            )
        if terms and (hidden := ", ".join(sorted(set(terms.hidden) & set(catalog.dimensions) - names))):
            report["warnings"].append(
                f"These stay hidden from other users: {hidden}. "
                f"To show one: iris catalog share {catalog.name} --show COLUMN."
            )
        return report

    def bring(self, order: "Order") -> dict[str, Any]:
        """Draft a catalog for a file or for ClickHouse tables, and load it unless a question stands in the way."""
        from iris_wot.warehouse.importing import bring

        with self._noting(order.importer, order.name) as note, self._client() as client:
            return bring(order, client, self._writing, note, self._people)

    def progress(self, importer: str, name: str) -> dict[str, Any] | None:
        return self._progress.get((importer, name))

    def check(self, catalog_path: Path, data_dir: Path) -> dict[str, list[dict[str, str]]]:
        """Every fault of a catalog and its data. Nothing is registered."""
        from iris_wot.warehouse.loading.audit import audit

        with self._client() as client:
            return audit(client, catalog_path, data_dir)

    def catalogs(self, reader: str | None = None) -> list[str]:
        """Those that a user can ask about. With no reader, here and below, it is what anyone gets."""
        with self._client() as client:
            found = registry.living(client)
        return sorted({DEMO, *(name for name, life in found.items() if view_of(life, life.versions[-1], reader))})

    def listed(self, user: str) -> list[str]:
        """The home's owner looks after every catalog, even an upload that they cannot ask about."""
        with self._client() as client:
            return sorted({DEMO, *registry.current(client)}) if user == OWNER_NAME else self.catalogs(user)

    def describe(self, name: str, user: str, scoped: bool = False) -> dict[str, Any]:
        life = self._life(name, user, administering=True)
        entry, manages = self._entry(name, life.versions[-1]), user in (OWNER_NAME, life.importer)
        view = view_of(life, entry.version, user) or View(catalog=name, version=entry.version)
        people = self._people(name, entry.version).showing(life.sharing.shown if life.sharing else ())
        catalog = self.read(view).catalog
        described = {
            "name": name,
            "title": catalog.title.en,
            "as_of": catalog.as_of,
            "importer": life.importer,
            "access": "open" if not life.uploader else "shared" if life.sharing else "private",
            "min_cell": life.sharing.min_cell if life.sharing else catalog.min_cell,
            "metrics": list(catalog.metrics),
            "dimensions": list(catalog.dimensions),
        }
        if manages:
            # For a private upload, what sharing it would hide.
            terms = life.sharing or Sharing(min_cell=DEFAULT_MIN_CELL)
            others = View(catalog=name, version=entry.version, sharing=terms, shown=terms.shown)
            closed = [key for key, metric in entry.catalog.metrics.items() if metric.fact in people.uncounted]
            counted = any(fact.subject for fact in entry.catalog.facts.values()) or people.subjects
            return described | {
                "hidden": sorted(hidden_from(others, people) & set(entry.catalog.dimensions)),
                "always_hidden": sorted(people.certain),
                "hidden_metrics": closed if life.uploader or life.sharing else [],
                "counts": "customers" if counted else "rows",
                "text": entry.file(),
            }
        # A catalog's file names values, which may be names or lie outside a scope.
        rewritten = write_catalog(catalog.model_dump(mode="json", exclude_defaults=True))
        return described | ({} if scoped else {"text": entry.file() if catalog == entry.catalog else rewritten})

    def share(
        self, name: str, user: str, min_cell: int | None = None, hide: Collection[str] = (), show: Collection[str] = ()
    ) -> None:
        """What an earlier sharing settled stays, unless it is given anew."""
        with self._writing() as client:
            life = self._managed(name, user, "share it")
            if not (life.importer or life.sharing):
                raise Invalid(f"{name} is no import. It is open to all, under the `min_cell` of its catalog's file.")
            entry, people = self._entry(name, life.versions[-1]), self._people(name, life.versions[-1])
            # To show a column of what is open to all is not to start withholding its groups.
            terms = life.sharing or Sharing(min_cell=1 if show and not life.uploader else DEFAULT_MIN_CELL)
            terms = terms.model_copy(update={"min_cell": min_cell or terms.min_cell})
            sharing.share(client, entry, people, sharing.amended(entry.catalog, people, terms, hide, show))

    def unshare(self, name: str, user: str) -> None:
        with self._writing() as client:
            life = self._managed(name, user, "make it private")
            if not life.uploader:
                raise Invalid(f"{name} is the owner's, and so is open to all. Only an upload can be private.")
            if life.sharing:
                registry.register(client, self._entry(name, life.versions[-1]).model_copy(update={"sharing": None}))

    def remove(self, name: str, user: str = OWNER_NAME) -> None:
        with self._writing() as client:
            if name == DEMO and user == OWNER_NAME:
                raise Invalid(f"{DEMO} is built in, and cannot be removed.")
            self._managed(name, user, "remove it")
            registry.remove(client, name)

    def sweep(self, pinned: Collection[str]) -> None:
        # Under the lock, so that a version which is being loaded again is not dropped meanwhile.
        with self._writing() as client:
            registry.sweep(client, pinned)

    def pin(self, name: str, reader: str | None = None) -> Pin:
        """Today's version of whatever has the name."""
        life = self._life(name, reader)
        return Pin(catalog=name, identity=life.identity, version=life.versions[-1], reader=reader)

    def pin_as_of(self, name: str, reader: str, moment: float, version: str | None) -> Pin:
        """For a run that was accepted at `moment` with no pin, and has read `version` or nothing."""
        with self._client() as client:
            lives = registry.lives(client, name)
        if not (lives := [life for life in lives if version is None or version in life.versions]):
            return Pin(catalog=name, identity=0, version=version or "", reader=reader)
        life = next((life for life in reversed(lives) if life.began <= moment), lives[0])
        version = version or (self.version(name) if name == DEMO else life.versions[-1])
        return Pin(catalog=name, identity=life.identity, version=version, reader=reader)

    def standing(self, pin: Pin) -> Standing:
        if (life := self._pinned(pin)) is None:
            return Standing(latest=None, readers=(), kept=False)
        latest = pin.model_copy(update={"version": life.versions[-1]})
        view, anyones = (view_of(life, latest.version, reader) for reader in (pin.reader, None))
        readers = () if view is None else (pin.reader,) if pin.reader and view != anyones else None
        kept, later = view_of(life, pin.version, pin.reader) is not None, None
        if latest != pin:
            with self._client() as client:
                kept = kept and registry.has_rows(client, pin.version)
            then, now = (self._entry(pin.catalog, each.version).catalog.as_of for each in (pin, latest))
            later = now if now > then else None
        return Standing(latest=latest, readers=readers, kept=kept, later=later)

    def view(self, pin: Pin) -> View:
        life = self._pinned(pin)
        if life is None or (view := view_of(life, pin.version, pin.reader)) is None:
            raise NotFound(f"Catalog {pin.catalog} has been removed, or is no longer shared.")
        return view

    def read(self, view: View, scope: Scope | None = None) -> Source:
        within = normalized(scope)
        return self._source(view, json.dumps(within), tuple(within))

    def version(self, name: str, reader: str | None = None) -> str:
        return self.pin(name, reader).version

    def source(self, name: str, scope: Scope | None = None, reader: str | None = None) -> Source:
        return self.read(self.view(self.pin(name, reader)), scope)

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

    def _life(self, name: str, user: str | None, *, administering: bool = False) -> Life:
        """The same words whether there is no such catalog or the user may not know of it."""
        life = self._living(name)
        if life and ((administering and user == OWNER_NAME) or view_of(life, life.versions[-1], user)):
            return life
        if life and user == OWNER_NAME:
            raise NotFound(f"{name} is a private upload of {life.uploader}'s. `iris catalog share {name}` opens it.")
        raise NotFound(
            f"{unknown('catalog', name[:80], self.catalogs(user))} Add one with `iris import` or `iris load`."
        )

    def _managed(self, name: str, user: str, deed: str) -> Life:
        life = self._life(name, user, administering=True)
        if user not in (OWNER_NAME, life.importer):
            raise Forbidden(f"Only the home's owner, or the user who imported a catalog, may {deed}.")
        return life

    def _pinned(self, pin: Pin) -> Life | None:
        life = self._living(pin.catalog)
        return life if life and life.identity == pin.identity else None

    def _living(self, name: str) -> Life | None:
        if name == DEMO and not self._demo_ready:
            self._open_demo()
        with self._client() as client:
            return registry.living(client, name).get(name)

    def _entry(self, name: str, version: str) -> registry.Entry:
        with self._client() as client:
            return registry.read(client, name, version)

    def _find_people(self, name: str, version: str) -> People:
        # The built-in bank has no names, and its first question need not wait to learn that.
        return People() if name == DEMO else find_people(self._entry(name, version), self.select)

    def _read_source(self, view: View, scope_json: str, scoped: tuple[str, ...]) -> Source:
        scope, entry = json.loads(scope_json), self._entry(view.catalog, view.version)
        catalog = as_seen(entry, view, self._people(view.catalog, view.version), scoped)
        whole = self._source(view, "{}", scoped) if scope else None
        discreet = set(catalog.dimensions) - set(scoped) if entry.is_upload and catalog.min_cell > 1 else set()
        return read_source(entry, catalog, self.select, scope, whole, discreet)

    def _open_demo(self) -> None:
        from iris_wot.warehouse.demo import is_loaded, load_demo

        # A lock of its own, so that a first question does not wait behind a long load of something else.
        with self._demo_lock, self._client() as client:
            if not (
                self._demo_ready or (is_loaded(client) and registry.has_rows(client, registry.current(client)[DEMO]))
            ):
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
