"""Names that users have saved. Rows are only appended, so a run can read them as they were when it was accepted."""

import json
from collections.abc import Sequence
from typing import TYPE_CHECKING

from iris_wot.documents import Record
from iris_wot.errors import Unavailable
from iris_wot.warehouse.naming import slug
from iris_wot.warehouse.terms import Term

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

TABLE = "iris_definitions"
FORMAT = 1
#: On one catalog: of one user, and of those adopted.
MAX_OWN, MAX_ADOPTED = 100, 500
#: Of one definition, as JSON.
MAX_BYTES = 8_000


class Saved(Record):
    """A name for a `term`, for a `dimension`, or for some of its `values`. A term names only the catalog's metrics."""

    name: str
    by: str
    adopted: bool = False
    term: Term | None = None
    dimension: str = ""
    values: tuple[str, ...] = ()

    @property
    def key(self) -> str:
        return slug(self.name)

    @property
    def holder(self) -> str:
        """Whose it is. One that is adopted is everyone's."""
        return "" if self.adopted else self.by


def create(client: "Client") -> None:
    client.command(
        f"CREATE TABLE IF NOT EXISTS {TABLE} (catalog UInt64, sequence UInt64, holder String, key String, "
        "format UInt16, entry String, written DateTime DEFAULT now()) ENGINE = MergeTree ORDER BY (catalog, sequence) "
        "SETTINGS fsync_after_insert = 1, fsync_part_directory = 1"
    )


def latest(client: "Client", catalog: int) -> int:
    """Here and below, a catalog goes by its identity, which outlasts a new load and not a removal."""
    sql = f"SELECT max(sequence) FROM {TABLE} WHERE catalog = {{catalog:UInt64}}"
    return int(client.query(sql, {"catalog": catalog}).result_rows[0][0])


def read(client: "Client", catalog: int, holder: str | None, until: int | None = None) -> tuple[Saved, ...]:
    """Those adopted, then one holder's or else everyone's."""
    rows = client.query(
        f"SELECT argMax(format, sequence), argMax(entry, sequence) AS last FROM {TABLE} "
        "WHERE catalog = {catalog:UInt64} AND sequence <= {until:UInt64} "
        "AND ({all:Bool} OR holder IN ('', {holder:String})) "
        "GROUP BY holder, key HAVING last != '' ORDER BY holder, key",
        {"catalog": catalog, "until": 2**63 if until is None else until, "all": holder is None, "holder": holder or ""},
    ).result_rows
    if newer := [stored for stored, _ in rows if stored > FORMAT]:
        raise Unavailable(f"Saved names are stored in format {newer[0]}, which this IRIS cannot read. Upgrade IRIS.")
    return tuple(Saved.model_validate_json(entry) for _, entry in rows)


def write(client: "Client", catalog: int, *, keep: Sequence[Saved] = (), drop: Sequence[Saved] = ()) -> None:
    """In one block, so that it is all or nothing."""
    common = {"catalog": catalog, "sequence": latest(client, catalog) + 1, "format": FORMAT}
    changes = [*((each, each.model_dump_json()) for each in keep), *((each, "") for each in drop)]
    rows = (json.dumps(common | {"holder": each.holder, "key": each.key, "entry": entry}) for each, entry in changes)
    client.raw_insert(TABLE, insert_block="\n".join(rows).encode(), fmt="JSONEachRow")


def remove(client: "Client", catalog: int) -> None:
    """A definition may hold values of the rows that are being removed."""
    if latest(client, catalog):
        client.command(f"ALTER TABLE {TABLE} DELETE WHERE catalog = {catalog:d}", settings={"mutations_sync": 1})
