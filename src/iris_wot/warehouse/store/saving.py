"""Keeping the names that users save. What each means to a reader is settled in `questions/glossary.py`."""

from iris_wot.accounts import OWNER_NAME
from iris_wot.errors import Conflict, Forbidden, Invalid
from iris_wot.warehouse import saved
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.saved import MAX_ADOPTED, MAX_BYTES, MAX_OWN, Saved
from iris_wot.warehouse.store.pins import Pins


class Saving(Pins):
    """Each method acts as the pin's reader."""

    def last_saving(self, pin: Pin) -> int:
        with self._client() as client:
            return saved.latest(client, pin.identity)

    def saved(self, pin: Pin, until: int | None = None) -> tuple[Saved, ...]:
        with self._client() as client:
            return saved.read(client, pin.identity, pin.reader or "", until)

    def manages(self, pin: Pin) -> bool:
        history = self._pinned(pin)
        return history is not None and pin.reader is not None and pin.reader in (OWNER_NAME, history.importer)

    def saved_by_all(self, pin: Pin) -> tuple[Saved, ...]:
        self._require_manager(pin, "see other users' definitions")
        with self._client() as client:
            return saved.read(client, pin.identity, None)

    def save(self, pin: Pin, entry: Saved) -> None:
        """It replaces the reader's own of that name."""
        self.view(pin)
        if entry.holder != pin.reader:
            raise Forbidden("A user saves names for themselves alone.")
        if len(entry.model_dump_json()) > MAX_BYTES:
            raise Invalid("This definition is too long to save. Name fewer values in it.")
        with self._naming, self._client() as client:
            known = saved.read(client, pin.identity, entry.by)
            if len([each for each in known if each.holder and each.key != entry.key]) >= MAX_OWN:
                raise Invalid(f"You have saved {MAX_OWN} names on {pin.catalog}, which is the limit. Forget one first.")
            if entry not in known:
                saved.write(client, pin.identity, keep=[entry])

    def adopt(self, pin: Pin, entry: Saved) -> None:
        """`entry` is as the reader saw it, so that its author cannot change it under them."""
        self._require_manager(pin, "adopt a definition")
        with self._naming, self._client() as client:
            known = saved.read(client, pin.identity, entry.by)
            adopted = [each.key for each in known if each.adopted]
            if entry.key in adopted:
                raise Conflict(f"“{entry.name}” is adopted already. To replace it, forget it first.")
            if entry not in known:
                raise Conflict(f"“{entry.name}” has just been changed or forgotten. Look at it again.")
            if len(adopted) >= MAX_ADOPTED:
                raise Invalid(f"{pin.catalog} has {MAX_ADOPTED} adopted names, which is the limit. Forget one first.")
            saved.write(client, pin.identity, keep=[entry.model_copy(update={"adopted": True})], drop=[entry])

    def forget(self, pin: Pin, entry: Saved) -> None:
        if entry.holder != pin.reader:
            self._require_manager(pin, "forget a name that is adopted, or another user's")
        with self._naming, self._client() as client:
            saved.write(client, pin.identity, drop=[entry])

    def _require_manager(self, pin: Pin, deed: str) -> None:
        if not self.manages(pin):
            raise Forbidden(f"Only the home's owner, or the user who imported a catalog, may {deed}.")
