"""Opening an upload to other users, and keeping it safe when it is imported again."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from iris_wot.errors import Conflict, Invalid, unknown
from iris_wot.warehouse import registry
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.drafting.words import words
from iris_wot.warehouse.layout import SUBJECT, fact_table, quoted
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import Entry, Sharing

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


def share(client: "Client", entry: Entry, people: People, min_cell: int, hide: Collection[str]) -> None:
    """`hide` names further dimensions, by name or by heading."""
    catalog = entry.catalog
    if people.uncounted >= set(entry.coverage):
        raise Conflict(f"{catalog.name} was imported without a way to count its customers. Import it again first.")
    hidden = tuple(sorted({*people.names, *(_dimension(catalog, text) for text in hide)}))
    for fact, column in people.subjects.items():
        # An alias holds no data, so the version's rows stay what they were.
        alias = f"{SUBJECT} Nullable(UInt64) ALIAS sipHash64(toString({quoted(column)}))"
        client.command(f"ALTER TABLE {fact_table(entry.version, fact)} ADD COLUMN IF NOT EXISTS {alias}")
    registry.register(client, entry.model_copy(update={"sharing": Sharing(min_cell=min_cell, hidden=hidden)}))


def keep(client: "Client", entry: Entry, people: People, terms: Sharing) -> None:
    """Shares a new version as the one before it was."""
    share(client, entry, people, terms.min_cell, [name for name in terms.hidden if name in entry.catalog.dimensions])


def has_same_columns(one: Catalog, other: Catalog) -> bool:
    """Whether what was settled for one holds for the other. A file's name, which names its table, may differ."""

    def shape(catalog: Catalog) -> tuple[set[str], ...]:
        columns = {column for table in catalog.tables.values() for column in table.columns}
        return columns, {column for fact in catalog.facts.values() for column in fact.dimensions.values()}

    return shape(one) == shape(other) and set(one.dimensions) == set(other.dimensions)


def _dimension(catalog: Catalog, text: str) -> str:
    for fact in catalog.facts.values():
        for name, column in fact.dimensions.items():
            if words(text) in (words(name), words(column)):
                return name
    raise Invalid(unknown(f"dimension of {catalog.name}", text[:80], catalog.dimensions))
