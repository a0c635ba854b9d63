"""What a user gets of a catalog. Every `Source` is made from a `View`, and only `view_of` makes one.

the catalog is    whoever brought it gets   anyone else gets
the owner's       all but the names         the same, under the `min_cell` of its sharing if it has one
an upload         all                       nothing
a shared upload   all                       all but the names, under the `min_cell` of its sharing

Whoever imported a catalog may list its records. So may those under its `records`, who get the names too.
"""

from collections.abc import Collection
from datetime import date

from iris_wot.accounts import OWNER_NAME
from iris_wot.documents import Record
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.open_questions import for_others
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import CatalogHistory, Entry, Sharing


class Pin(Record):
    """The data that a run reads on every lap, and as whom."""

    catalog: str
    identity: int
    version: str
    reader: str | None = None


class View(Record):
    """One version, as some user may have it today. Users with equal views share a `Source`."""

    catalog: str
    version: str
    own: bool = False
    """The uploader's."""
    sharing: Sharing | None = None
    shown: tuple[str, ...] = ()
    """Dimensions that the importer has said are no names."""
    records: bool = False
    """The right to records."""
    granted: bool = False
    """The catalog's file gives that right, and with it the names."""
    imported: bool = False
    """The importer's, who alone reads and answers its open questions."""

    def ungranted(self) -> "View":
        """What a reviewer's note can reach of it."""
        return self.model_copy(update={"records": self.own, "granted": False, "imported": self.own and self.imported})


class PinStatus(Record):
    """What has become of a pin."""

    latest: Pin | None
    """Today's version of the same catalog. None once that is removed, or someone else's."""
    readers: tuple[str, ...] | None
    """Who gets as much of today's version as the pin's reader does. None is everyone."""
    kept: bool
    """The pin's reader can still read the pinned version."""
    later: date | None = None
    """The last day of today's version, where it is after the pinned one's."""

    def is_open_to(self, user: str) -> bool:
        return self.readers is None or user in self.readers


def view_of(history: CatalogHistory, version: str, reader: str | None) -> View | None:
    if history.ended:
        return None
    then = history.shared.get(version)
    shown = tuple(name for name in history.sharing.shown if name in then.shown) if history.sharing and then else ()
    granted, imported = reader in history.grantees, reader is not None and reader == history.importer
    rights = {"granted": granted, "imported": imported, "records": granted or imported}
    if reader == (history.importer or OWNER_NAME) or not (history.uploader or history.sharing):
        return View(catalog=history.name, version=version, own=bool(history.uploader), shown=shown, **rights)
    if not history.sharing or not then:
        return None
    terms = Sharing(min_cell=history.sharing.min_cell, hidden=tuple(sorted({*history.sharing.hidden, *then.hidden})))
    return View(catalog=history.name, version=version, sharing=terms, shown=shown, **rights)


def hidden_from(view: View, people: People) -> set[str]:
    """Beside the names, an upload's columns whose groups are mostly too small: any of them could be a list of names."""
    if view.own or view.granted:
        return set()
    people, terms = people.showing(view.shown), view.sharing or Sharing(min_cell=1)
    return {*people.names, *terms.hidden, *(name for name, size in people.crowds.items() if size < terms.min_cell)}


def as_seen(entry: Entry, view: View, people: People, scoped: Collection[str] = ()) -> Catalog:
    """The one place where a user's `min_cell` and dimensions are settled.

    A dimension that a user is `scoped` by stays, since it is what confines them to their own values.
    """
    kept, hidden = entry.catalog.model_dump(), hidden_from(view, people) - set(scoped)
    people = people.showing(view.shown)
    kept.pop("records", None)  # a catalog travels in bundles
    if entry.importer:
        kept["tables"] = {}  # a draft copies cells into them: stray spellings, and the labels of totals
    if scoped or view.sharing or (entry.importer and not view.imported):
        kept["open_questions"] = for_others(entry.catalog, hidden, entry.importer)
    if view.sharing:
        kept["min_cell"] = max(view.sharing.min_cell, entry.catalog.min_cell)
        kept["facts"] = {name: fact for name, fact in kept["facts"].items() if name not in people.uncounted}
        kept["metrics"] = {name: each for name, each in kept["metrics"].items() if each["fact"] in kept["facts"]}
    for name, fact in kept["facts"].items():
        if view.sharing:
            fact["subject"] = fact["subject"] or people.subjects.get(name)
        elif view.own:
            fact["subject"] = None  # nobody is protected from the user who sent the file
        if columns := fact.get("columns"):
            unseen = {text for dimension, text in fact["dimensions"].items() if dimension in hidden}
            fact["columns"] = {column: text for column, text in columns.items() if text not in unseen}
        for part in ("dimensions", "keys"):
            fact[part] = {dimension: text for dimension, text in fact[part].items() if dimension not in hidden}
    kept["dimensions"] = {
        name: dimension | ({"personal": True} if name in people.names else {})
        for name, dimension in kept["dimensions"].items()
        if name not in hidden
    }
    had = {column for fact in kept["facts"].values() for column in fact.get("columns") or ()}
    kept["columns"] = {name: column for name, column in kept.get("columns", {}).items() if name in had}
    return Catalog.model_validate(kept)
