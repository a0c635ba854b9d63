"""When an import may take the place of a catalog, and when it must ask first."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NoReturn

from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.drafting.draft import LENDING
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.named_dates import named_dates
from iris_wot.warehouse.drafting.studied import Imported
from iris_wot.warehouse.layout import fact_table
from iris_wot.warehouse.registry import Dating, Entry

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


def dating_of(imported: Imported) -> Dating:
    stated = {day for file in imported.files for day in file.stated}
    return Dating(assumed=not any(table.is_dated for table in imported.tables), stated=tuple(sorted(stated)))


def keep_earlier(
    client: "Client",
    earlier: Entry,
    catalog: Catalog,
    imported: Imported,
    built: Mapping[str, str],
    interview: Interview,
) -> None:
    _keep_dates(client, earlier, catalog, built, interview)
    # A ClickHouse table that is drafted again keeps its own rows.
    if any(file.digest for file in imported.files) or catalog.source != earlier.catalog.source:
        _keep_undated(earlier, catalog, imported, interview)
    if len(earlier.catalog.tables) > len(catalog.tables):
        _ask_to_replace(
            f"{catalog.name} has tables that the new data lacks: {listed(earlier.catalog.tables)}.", interview
        )


def _keep_dates(
    client: "Client", earlier: Entry, catalog: Catalog, built: Mapping[str, str], interview: Interview
) -> None:
    """Each earlier fact is held against the new facts of its table or, if that has another name, against them all."""
    lost: set[str] = set()
    for name, fact in earlier.catalog.facts.items():
        if name.endswith(LENDING):
            continue
        # The day on which a loan was granted is no snapshot of the book.
        alike = {new: table for new, table in built.items() if fact.kind == "flow" or not new.endswith(LENDING)}
        heirs = [table for new, table in alike.items() if catalog.facts[new].table == fact.table] or alike.values()
        kept = " UNION ALL ".join(f"SELECT DISTINCT _day FROM {table}" for table in heirs)
        sql = f"SELECT DISTINCT _day FROM {fact_table(earlier.version, name)} WHERE _day NOT IN ({kept})"
        lost.update(str(day) for (day,) in client.query(sql).result_rows)
    if days := sorted(lost):
        shown = ", ".join(days if len(days) <= 12 else [*days[:6], "…", *days[-6:]])
        count = f"{len(days):,} dates" if days[1:] else "a date"
        _ask_to_replace(f"{catalog.name} has rows at {count} that the new data lacks: {shown}.", interview)


def _keep_undated(earlier: Entry, catalog: Catalog, imported: Imported, interview: Interview) -> None:
    """Two months' files can have the same days in their rows: today's, or those on which the loans were granted."""
    name, dating = earlier.catalog.name, earlier.dating or _dating_in_draft(earlier)
    before, now = ((each.as_of, [table.file for table in each.tables.values()]) for each in (earlier.catalog, catalog))
    if dating.assumed and before != now:  # the same file's name on the same day is a correction
        _ask_to_replace(f"{name} has rows that nothing dated, so the new data may be of another date.", interview)
    snapshots = (str(day) for table in imported.tables if table.row != "event" for day in table.days)
    given = {*dating_of(imported).stated, *snapshots}
    if lacking := [day for day in dating.stated if day not in given]:
        _ask_to_replace(f"{name} has rows from a file dated {listed(lacking)}, and the new data is not.", interview)


def _dating_in_draft(entry: Entry) -> Dating:
    """For an import that was stored with none. Its draft has the file's name, and notes what was assumed."""
    names = " ; ".join(table.file or "" for table in entry.catalog.tables.values())
    return Dating(assumed=", which is today." in entry.text, stated=tuple(named_dates(names)))


def _ask_to_replace(why: str, interview: Interview) -> NoReturn:
    interview.subject = interview.about = ""
    interview.block(
        "replace",
        f"{why} An import replaces the whole catalog, so those rows would be lost. Replace it? "
        "To keep them, append the file, or import it under another name.",
        {"yes": "Yes: replace it, and drop those rows"},
    )
