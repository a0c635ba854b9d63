"""The version of a catalog that a run keeps: finding it, reading it, and what has become of it."""

import json
from collections.abc import Collection

from iris_wot.errors import NotFound
from iris_wot.warehouse import registry
from iris_wot.warehouse.access import Pin, PinStatus, View, view_of
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.registry import CatalogHistory
from iris_wot.warehouse.scope import Scope, normalized
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.store.reading import Reading


class Pins(Reading):
    def pin(self, name: str, reader: str | None = None) -> Pin:
        """Today's version of whatever has the name."""
        history = self._history(name, reader)
        return Pin(catalog=name, identity=history.identity, version=history.versions[-1], reader=reader)

    def pin_as_of(self, name: str, reader: str, moment: float, version: str | None) -> Pin:
        """For a run that was accepted at `moment` with no pin, and has read `version` or nothing."""
        with self._client() as client:
            histories = registry.histories(client, name)
        if not (histories := [history for history in histories if version is None or version in history.versions]):
            return Pin(catalog=name, identity=0, version=version or "", reader=reader)
        history = next((history for history in reversed(histories) if history.began <= moment), histories[0])
        version = version or (self.version(name) if name == DEMO else history.versions[-1])
        return Pin(catalog=name, identity=history.identity, version=version, reader=reader)

    def pin_status(self, pin: Pin) -> PinStatus:
        if (history := self._pinned(pin)) is None:
            return PinStatus(latest=None, readers=(), kept=False)
        latest = pin.model_copy(update={"version": history.versions[-1]})
        view, anyones = (view_of(history, latest.version, reader) for reader in (pin.reader, None))
        readers = () if view is None else (pin.reader,) if pin.reader and view.ungranted() != anyones else None
        kept, later = view_of(history, pin.version, pin.reader) is not None, None
        if latest != pin:
            with self._client() as client:
                kept = kept and registry.has_rows(client, pin.version)
            then, now = (self._entry(pin.catalog, each.version).catalog.as_of for each in (pin, latest))
            later = now if now > then else None
        return PinStatus(latest=latest, readers=readers, kept=kept, later=later)

    def view(self, pin: Pin) -> View:
        history = self._pinned(pin)
        if history is None or (view := view_of(history, pin.version, pin.reader)) is None:
            raise NotFound(f"Catalog {pin.catalog} has been removed, or is no longer shared.")
        return view

    def as_if_granted(self, pin: Pin, scope: Scope | None = None) -> Source | None:
        """The reader's source with the dimensions that the right to records would add, and none of their values.

        It only tells what is denied from what does not exist. None where that right would add none, or nobody has it.
        """
        view, history = self.view(pin), self._pinned(pin)
        if view.granted or view.sharing or not (history and history.grantees):
            return None
        own, wider = (
            self.read(view, scope),
            self.read(view.model_copy(update={"granted": True, "records": True}), scope),
        )
        if wider.values.keys() == own.values.keys():
            return None
        return wider.model_copy(update={"values": {name: own.values.get(name, ()) for name in wider.values}})

    def enclosing(self, pin: Pin, scope: Scope) -> dict[str, list[list[str]]]:
        """Nothing where the version's rows are gone."""
        view, within = self.view(pin), normalized(scope)
        with self._client() as client:
            if not registry.has_rows(client, pin.version):
                return {}
        return self._enclosing(view.ungranted(), json.dumps(within), tuple(within))

    def version(self, name: str, reader: str | None = None) -> str:
        return self.pin(name, reader).version

    def source(self, name: str, scope: Scope | None = None, reader: str | None = None) -> Source:
        return self.read(self.view(self.pin(name, reader)), scope)

    def sweep(self, pinned: Collection[str]) -> None:
        # Under the lock, so that a version which is being loaded again is not dropped meanwhile.
        with self._writing() as client:
            registry.sweep(client, pinned)

    def _pinned(self, pin: Pin) -> CatalogHistory | None:
        history = self._active(pin.catalog)
        return history if history and history.identity == pin.identity else None
