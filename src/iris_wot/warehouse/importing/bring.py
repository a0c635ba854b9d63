"""The whole life of an import: study the data, draft a catalog, and load it as any other."""

import hashlib
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Conflict, Invalid
from iris_wot.warehouse import registry
from iris_wot.warehouse.catalog import NO_CURRENCY, Catalog
from iris_wot.warehouse.drafting.compose import Composed, compose
from iris_wot.warehouse.drafting.interview import Blocked
from iris_wot.warehouse.drafting.lending import vocabulary
from iris_wot.warehouse.drafting.studied import Imported
from iris_wot.warehouse.drafting.units import one_currency
from iris_wot.warehouse.files.grids import Doubt
from iris_wot.warehouse.files.tables import Batch, read_grids
from iris_wot.warehouse.importing.extending import extension
from iris_wot.warehouse.importing.gathering import MARKS, Gathering
from iris_wot.warehouse.importing.opening import settle_access
from iris_wot.warehouse.importing.recurring import refuse_recurring
from iris_wot.warehouse.importing.replacing import dating_of, keep_earlier
from iris_wot.warehouse.importing.shelf import Shelf, read_imported
from iris_wot.warehouse.importing.unmatched import tell_unmatched
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.loading.checks import CATALOG_NAME, parse_catalog
from iris_wot.warehouse.loading.extension import Extension
from iris_wot.warehouse.loading.load import load
from iris_wot.warehouse.loading.stage import Stage
from iris_wot.warehouse.order import ImportRequest
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import Entry

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: The share of the work that is done when the study ends, and when the rows are staged.
_STUDIED, _STAGED = 0.35, 0.9
#: An import lists no more of the questions that can wait than this.
_MAX_WAITING = 3


@dataclass(frozen=True)
class Store:
    """What an import needs of the warehouse."""

    client: "Client"
    writing: Callable[[], AbstractContextManager["Client"]]
    progress: Callable[[str, float], Any]
    people: Callable[[str, str], People]


def bring(order: ImportRequest, store: Store) -> dict[str, Any]:
    _check_name(order, store.client)
    with tempfile.TemporaryDirectory(dir=order.scratch, prefix="import-") as folder:
        return _Import(order, store, Shelf(store.client, order.name, Path(folder))).run()


class _Import:
    def __init__(self, order: ImportRequest, store: Store, shelf: Shelf) -> None:
        self._order, self._store, self._shelf = order, store, shelf
        edit = not (order.files or order.tables)
        #: The version that it adds to.
        self._base = self._current() if order.append or edit else None
        if edit and not self._base:
            raise Invalid(f"You have no import named {order.name} to answer for. Send a file.")
        earlier = read_imported(store.client, self._base) if self._base else Imported()
        if earlier is None:
            raise Invalid(
                f"{order.name} was imported before IRIS kept an import's files. Import all its files again, in one "
                "go and with --replace. From then on you can append and answer."
            )
        self._earlier, self._lending = earlier, vocabulary(order.vocabulary)
        self._gathering = Gathering(order, earlier, store.client, shelf, self._lending)
        self._interview = self._gathering.interview

    def run(self) -> dict[str, Any]:
        order, interview = self._order, self._interview
        result: dict[str, Any] = {"name": order.name, "rows": 0, "examples": [], "loaded": False}
        replace = interview.answer("replace", ("yes", "no", "add")) == "yes"
        try:
            imported = self._gathering.gather(lambda done: self._store.progress("reading", done * _STUDIED))
            composed = compose(order.name, order.importer, imported, self._lending, interview)
            interview.close()
            catalog = parse_catalog(composed.text, "The drafted catalog")
            if self._base and order.files:
                self._hold_currency(self._base.catalog, catalog, imported)
            rows = self._load(catalog, composed, imported, replace)
        except Blocked:
            pass
        except Doubt as doubt:
            labels = {name: doubt.choices[mark] for name, mark in MARKS.items() if mark in doubt.choices}
            if doubt.key == "dates":
                raise
            interview.questions.clear()
            interview.ask(doubt.key, f"{doubt.cause} Which is it?" if labels else doubt.cause, labels or doubt.choices)
        except Invalid as error:
            raise Invalid(_for_import(str(error))) from error
        else:
            result |= {"rows": rows, "examples": list(catalog.examples), "loaded": True}
            interview.questions += [_waiting(key, catalog) for key in composed.waiting[:_MAX_WAITING]]
        return result | {"assumptions": list(dict.fromkeys(interview.assumptions)), "questions": interview.questions}

    def _hold_currency(self, earlier: Catalog, catalog: Catalog, imported: Imported) -> None:
        """A new file, or an answer that comes with it, must not put another currency on the earlier amounts."""
        named = {file.currency for file in imported.files} - {file.currency for file in self._earlier.files}
        if earlier.currency != NO_CURRENCY:
            one_currency(set(filter(None, (earlier.currency, catalog.currency, *named))) - {NO_CURRENCY}, "The files")

    def _load(self, catalog: Catalog, composed: Composed, imported: Imported, replace: bool) -> int:
        """Gives the number of rows that came with this order or, if none did, of all."""
        order, store, client = self._order, self._store, self._store.client
        origin = _origin(imported)
        added = extension(self._base, self._earlier, catalog, imported) if self._base else None
        store.progress("loading", _STUDIED)
        with store.writing():
            _check_name(order, client)  # someone may have taken it meanwhile
            earlier = self._current()
            if (order.append or self._base) and (earlier and earlier.kept) != (self._base and self._base.kept):
                raise Conflict(f"{order.name} has changed meanwhile, so nothing was done. Try again.")

            def approve(stage: Stage, built: Mapping[str, str]) -> tuple[str, ...]:
                # The same files, read with other answers, lose nothing.
                if earlier and not (self._base or replace or (origin and origin == earlier.origin)):
                    keep_earlier(client, earlier, catalog, imported, built, self._interview)
                refuse_recurring(stage, built, imported, added, self._interview)
                tell_unmatched(stage, imported, composed.links, self._interview)
                return self._shelf.keep(imported)

            content = self._content(catalog, imported, added)
            about = {"text": composed.text, "importer": order.importer, "origin": origin, "dating": dating_of(imported)}
            try:
                report = load(client, catalog, content, approve=approve, extension=added, **about)  # type: ignore[arg-type]
            except Exception:
                if (now := self._current()) is None or now.kept == (earlier and earlier.kept):
                    self._shelf.undo()
                raise
            entry = registry.read(client, order.name, report["version"])
            settle_access(client, earlier, entry, partial(store.people, order.name, entry.version), self._interview)
        before = {(file.digest, file.declared.sheet) for file in self._earlier.files}
        if order.files and self._base:
            return sum(file.rows for file in imported.files if (file.digest, file.declared.sheet) not in before)
        return int(sum(report["tables"].values()))

    def _content(self, catalog: Catalog, imported: Imported, added: Extension | None) -> dict[str, Iterator[Batch]]:
        first = {table.name: added.part if added and added.table == table.name else 0 for table in imported.tables}
        total, done = sum(file.rows for table in imported.tables for file in table.files[first[table.name] :]), 0

        def share() -> float:
            return _STUDIED + (_STAGED - _STUDIED) * min(done / total, 1)

        def batches(name: str) -> Iterator[Batch]:
            nonlocal done
            (table,) = (each for each in imported.tables if each.name == name)
            for part, (file, declared) in enumerate(zip(table.files, catalog.tables[name].parts(), strict=True)):
                # A doubt that only a load finds is about this file.
                self._interview.about = f"@{file.name}" * (len(imported.files) > 1)
                for batch in read_grids(declared, self._gathering.grids(file), part) if part >= first[name] else ():
                    yield batch
                    done += len(batch.lines)
                    self._store.progress("loading", share())
            self._store.progress("building" if done >= total else "loading", share())

        return {table.name: batches(table.name) for table in imported.tables if table.files[0].digest}

    def _current(self) -> Entry | None:
        client, name = self._store.client, self._order.name
        history = registry.active(client, name).get(name)
        return registry.read(client, name, history.versions[-1]) if history else None


def _origin(imported: Imported) -> str:
    files = sorted(f"{file.digest} {file.name}" for file in imported.files if file.digest)
    return hashlib.sha256("\n".join(files).encode(errors="replace")).hexdigest() if files else ""


def _waiting(key: str, catalog: Catalog) -> dict[str, Any]:
    question = catalog.open_questions[key]
    choices = [{"value": value, "label": label.en} for value, label in question.choices.items()]
    return {"key": key, "text": question.text.en, "choices": choices, "waits": True}


def _check_name(order: ImportRequest, client: "Client") -> None:
    if not CATALOG_NAME.fullmatch(order.name):
        raise Invalid(f"{order.name[:80]!r} cannot name a catalog. Use up to 64 letters, digits, - and _.")
    importers = {DEMO: None} | {name: history.importer for name, history in registry.active(client).items()}
    for name, importer in importers.items():
        if name.casefold() == order.name.casefold() and (name, importer) != (order.name, order.importer):
            raise Invalid(
                f"The name {name} is taken, and an import replaces only your own earlier import. Choose another name."
            )
    own = sum(importer == order.importer for name, importer in importers.items() if name != order.name)
    if order.quota is not None and own >= order.quota:
        raise Invalid(f"You are at the limit of {order.quota} imported catalogs. Remove one, or reuse its name.")


def _for_import(message: str) -> str:
    """The loader's advice is for someone who has a catalog to edit."""
    for advice, answer in {
        "list it in the table's `missing`": "answer missing=TEXT. To leave the column out: role.COLUMN=skip",
        ", or set the column's `format`": ", or answer date=COLUMN for another column",
        "declare it as text": "answer role.COLUMN=identifier",
        "set `encoding` to utf-16-le": "answer encoding=utf-16-le",
        "needs one.": "needs one. Fill it in, or answer date=COLUMN or date=none.",
        ", the catalog's `as_of`. Move `as_of` to": ". Answer as_of=YYYY-MM-DD with",
    }.items():
        message = message.replace(advice, answer)
    return message
