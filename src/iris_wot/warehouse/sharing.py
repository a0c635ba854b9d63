"""Opening an upload to other users, and keeping it safe when it is imported again."""

from collections.abc import Collection
from typing import TYPE_CHECKING

from iris_wot.errors import Conflict, Invalid, unknown
from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse import registry
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.drafting.words import words
from iris_wot.warehouse.layout import SUBJECT, fact_table
from iris_wot.warehouse.people import People
from iris_wot.warehouse.registry import Entry, Sharing

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


def amended(catalog: Catalog, people: People, terms: Sharing, hide: Collection[str], show: Collection[str]) -> Sharing:
    """`hide` and `show` name dimensions, by name or by heading."""
    hidden, shown = ({_dimension(catalog, text) for text in texts} for texts in (hide, show))
    if both := ", ".join(sorted(hidden & shown)):
        raise Invalid(f"A column cannot be both hidden and shown: {both}.")
    if names := ", ".join(sorted(shown & people.certain)):
        raise Invalid(f"These name people or customers beyond doubt, and cannot be shown: {names}.")
    return Sharing(
        min_cell=terms.min_cell,
        hidden=tuple(sorted({*terms.hidden, *hidden} - shown)),
        shown=tuple(sorted({*terms.shown, *shown} - hidden)),
    )


def share(client: "Client", entry: Entry, people: People, terms: Sharing) -> None:
    people = people.showing(terms.shown)
    if people.uncounted >= set(entry.coverage):
        name = entry.catalog.name
        raise Conflict(f"{name} was imported without a way to count its customers. Import it again first.")
    for fact, column in people.subjects.items():
        # An alias holds no data, so the version's rows stay what they were.
        alias = f"{SUBJECT} Nullable(UInt64) ALIAS sipHash64(toString({quoted(column)}))"
        for change in ("ADD COLUMN IF NOT EXISTS", "MODIFY COLUMN"):
            client.command(f"ALTER TABLE {fact_table(entry.version, fact)} {change} {alias}")
    hidden, shown = sorted({*people.names, *terms.hidden}), [name for name in terms.shown if name not in people.names]
    settled = Sharing(min_cell=terms.min_cell, hidden=tuple(hidden), shown=tuple(shown))
    registry.register(client, entry.model_copy(update={"sharing": settled}))


def carried(earlier: Entry, catalog: Catalog) -> Sharing | None:
    """The terms for a catalog that is loaded over another. What was hidden stays so, even under a new name."""
    if not (terms := earlier.sharing) or (earlier.is_upload and not terms.hidden):
        return None
    before, now = (
        [pair for fact in each.facts.values() for pair in fact.dimensions.items()]
        for each in (earlier.catalog, catalog)
    )
    columns = {column for name, column in before if name in terms.hidden}
    hidden = {*terms.hidden, *(name for name, column in now if column in columns)}
    return Sharing(
        min_cell=catalog.min_cell or (1 if earlier.is_upload else terms.min_cell),
        hidden=tuple(sorted(hidden)),
        shown=tuple(sorted({name for name, _ in set(before) & set(now) if name in terms.shown} - hidden)),
    )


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
