"""Bringing data in: loads, imports and checks, with their progress."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iris_wot.documents import read_bytes
from iris_wot.errors import Conflict, Invalid
from iris_wot.warehouse import registry, sharing
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.store.reading import Reading

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

    from iris_wot.warehouse.order import ImportRequest

#: The share of a load that reading its files is shown to take.
_STAGED = 0.85


class Loading(Reading):
    def __init__(self, connect: Callable[[], "Client"]) -> None:
        super().__init__(connect)
        self._progress: dict[tuple[str, str], dict[str, Any]] = {}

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
        sizes = {(name, path): path.stat().st_size or 1 for name, paths in files.items() for _, path in paths}
        taken: dict[tuple[str, Path], float] = {}
        with self._noting(watcher, str(catalog_path)) as note, self._writing() as client:
            history = registry.active(client, catalog.name).get(catalog.name)
            if history and history.uploader and not replace:
                raise Conflict(
                    f"{catalog.name} is an upload of {history.uploader}'s, and a load would replace it with data that "
                    f"is "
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
            terms = sharing.carried(self._entry(history.name, history.versions[-1]), catalog) if history else None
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

    def bring(self, order: "ImportRequest") -> dict[str, Any]:
        """Draft a catalog for a file or for ClickHouse tables, and load it unless a question stands in the way."""
        from iris_wot.warehouse.importing.bring import Store, bring

        with self._noting(order.importer, order.name) as note, self._client() as client:
            return bring(order, Store(client, self._writing, note, self._people))

    def progress(self, importer: str, name: str) -> dict[str, Any] | None:
        return self._progress.get((importer, name))

    def check(self, catalog_path: Path, data_dir: Path) -> dict[str, list[dict[str, str]]]:
        """Every fault of a catalog and its data. Nothing is registered."""
        from iris_wot.warehouse.loading.audit import audit

        with self._client() as client:
            return audit(client, catalog_path, data_dir)

    @contextmanager
    def _noting(self, watcher: str, name: str) -> Iterator[Callable[[str, float], None]]:
        def note(step: str, done: float) -> None:
            self._progress[watcher, name] = {"step": step, "done": done}

        try:
            yield note
        finally:
            self._progress.pop((watcher, name), None)
