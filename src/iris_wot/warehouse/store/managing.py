"""Looking after a catalog: describing, sharing and removing it."""

from collections.abc import Collection
from pathlib import Path
from typing import Any

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Forbidden, Invalid
from iris_wot.warehouse import registry, saved, sharing
from iris_wot.warehouse.access import Pin, View, hidden_from, view_of
from iris_wot.warehouse.catalog import Catalog, write_catalog
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.registry import DEFAULT_MIN_CELL, CatalogHistory, Sharing
from iris_wot.warehouse.scope import Scope
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.store.reading import Reading


class Managing(Reading):
    def listed(self, user: str) -> list[str]:
        """The home's owner looks after every catalog, even an upload that they cannot ask about."""
        with self._client() as client:
            return sorted({DEMO, *registry.current(client)}) if user == OWNER_NAME else self.catalogs(user)

    def describe(self, name: str, user: str, scoped: bool = False) -> dict[str, Any]:
        history = self._history(name, user, administering=True)
        entry, manages = self._entry(name, history.versions[-1]), user in (OWNER_NAME, history.importer)
        view = view_of(history, entry.version, user) or View(catalog=name, version=entry.version)
        people = self._people(name, entry.version).showing(history.sharing.shown if history.sharing else ())
        catalog = self.read(view).catalog
        described = {
            "name": name,
            "title": catalog.title.en,
            "as_of": catalog.as_of,
            "importer": history.importer,
            "access": "open" if not history.uploader else "shared" if history.sharing else "private",
            "min_cell": history.sharing.min_cell if history.sharing else catalog.min_cell,
            "metrics": list(catalog.metrics),
            "dimensions": list(catalog.dimensions),
        }
        if manages:
            # For a private upload, what sharing it would hide.
            terms = history.sharing or Sharing(min_cell=DEFAULT_MIN_CELL)
            others = View(catalog=name, version=entry.version, sharing=terms, shown=terms.shown)
            closed = [key for key, metric in entry.catalog.metrics.items() if metric.fact in people.uncounted]
            counted = any(fact.subject for fact in entry.catalog.facts.values()) or people.subjects
            return described | {
                "hidden": sorted(hidden_from(others, people) & set(entry.catalog.dimensions)),
                "always_hidden": sorted(people.certain),
                "hidden_metrics": closed if history.uploader or history.sharing else [],
                "counts": "customers" if counted else "rows",
                "text": entry.file(),
            }
        # A catalog's file names values, which may be names or lie outside a scope.
        rewritten = write_catalog(catalog.model_dump(mode="json", exclude_defaults=True))
        return described | ({} if scoped else {"text": entry.file() if catalog == entry.catalog else rewritten})

    def imports_of(self, user: str) -> list[str]:
        with self._client() as client:
            return sorted(name for name, history in registry.active(client).items() if history.importer == user)

    def require_importer(self, name: str, user: str, deed: str) -> CatalogHistory:
        history = self._history(name, user)
        if history.importer is None:
            raise Invalid(f"{name} is no import. `iris catalog show {name}` prints its file.")
        if history.importer != user:
            raise Forbidden(f"Only {history.importer}, who imported {name}, may {deed}.")
        return history

    def imported(self, name: str, user: str, scope: Scope, own_words: Path) -> tuple[dict[str, Any], Source]:
        """What was understood of a user's import, and the same version as they have it. A scope hides the samples."""
        from iris_wot.warehouse.described import described
        from iris_wot.warehouse.drafting.lending import vocabulary
        from iris_wot.warehouse.importing.shelf import read_imported

        history = self.require_importer(name, user, "see how it was read")
        entry = self._entry(name, history.versions[-1])
        with self._client() as client:
            study = read_imported(client, entry)
        view = view_of(history, entry.version, user)
        assert view is not None
        return described(entry.catalog, study, vocabulary(own_words), samples=not scope), self.read(view, scope)

    def asked(self, pin: Pin) -> tuple[Catalog, str | None]:
        """The catalog whose open questions a run may have stopped on, and who imported it. It is not for showing."""
        entry = self._entry(pin.catalog, pin.version)
        return entry.catalog, entry.importer

    def share(
        self, name: str, user: str, min_cell: int | None = None, hide: Collection[str] = (), show: Collection[str] = ()
    ) -> None:
        """What an earlier sharing settled stays, unless it is given anew."""
        with self._writing() as client:
            history = self._managed(name, user, "share it")
            if not (history.importer or history.sharing):
                raise Invalid(f"{name} is no import. It is open to all, under the `min_cell` of its catalog's file.")
            entry, people = self._entry(name, history.versions[-1]), self._people(name, history.versions[-1])
            # To show a column of what is open to all is not to start withholding its groups.
            terms = history.sharing or Sharing(min_cell=1 if show and not history.uploader else DEFAULT_MIN_CELL)
            terms = terms.model_copy(update={"min_cell": min_cell or terms.min_cell})
            sharing.share(client, entry, people, sharing.amended(entry.catalog, people, terms, hide, show))

    def unshare(self, name: str, user: str) -> None:
        with self._writing() as client:
            history = self._managed(name, user, "make it private")
            if not history.uploader:
                raise Invalid(f"{name} is the owner's, and so is open to all. Only an upload can be private.")
            if history.sharing:
                registry.register(client, self._entry(name, history.versions[-1]).model_copy(update={"sharing": None}))

    def remove(self, name: str, user: str = OWNER_NAME) -> None:
        with self._writing() as client:
            if name == DEMO and user == OWNER_NAME:
                raise Invalid(f"{DEMO} is built in, and cannot be removed.")
            history = self._managed(name, user, "remove it")
            registry.remove(client, name)
            saved.remove(client, history.identity)

    def _managed(self, name: str, user: str, deed: str) -> CatalogHistory:
        history = self._history(name, user, administering=True)
        if user not in (OWNER_NAME, history.importer):
            raise Forbidden(f"Only the home's owner, or the user who imported a catalog, may {deed}.")
        return history
