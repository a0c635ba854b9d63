"""Who gets an import: what was settled for its earlier version holds, if it still can."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from iris_wot.warehouse import sharing
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import Entry

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


def settle_access(
    client: "Client", earlier: Entry | None, entry: Entry, people: Callable[[], People], interview: Interview
) -> None:
    """An upload's new version is registered private, so a crash here leaves nothing open that was not settled."""
    settled, name = earlier and earlier.sharing, entry.catalog.name
    interview.subject = ""
    if not (entry.is_upload or settled) and earlier and sharing.has_same_columns(earlier.catalog, entry.catalog):
        interview.assume("Every user can ask about it, within their own scope.")
    elif not entry.is_upload:
        names = people().showing(settled.shown if settled else ()).names
        hidden = f" These name people or customers, and are shown to no other user: {listed(sorted(names))}."
        hidden += f" If one does not: iris catalog share {name} --show COLUMN." * bool(names - people().certain)
        interview.assume("Every user can ask about it, within their own scope." + hidden * bool(names))
        if settled:
            sharing.share(client, entry, people(), settled)
        small = f"no group of fewer than {settled.min_cell}" if settled and settled.min_cell > 1 else "every group"
        interview.assume(f"Other users get {small}. To set the smallest: iris catalog share {name} --min-cell N.")
    elif earlier and settled and sharing.has_same_columns(earlier.catalog, entry.catalog):
        sharing.share(client, entry, people(), settled)
        interview.assume(f"It stays shared, with no names shown and no group of fewer than {settled.min_cell}.")
    else:
        why = "Its columns have changed, so it is no longer shared. " if settled else ""
        interview.assume(f"{why}Only you can ask about it until you share it: iris catalog share {name}.")
