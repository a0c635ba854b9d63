"""Which version of each catalog is current. One appended row makes a load visible, so it is all or nothing."""

import json
import secrets
from collections import defaultdict
from collections.abc import Collection
from dataclasses import dataclass, field
from itertools import pairwise
from typing import TYPE_CHECKING

from pydantic import Field

from iris_wot.accounts import OWNER_NAME
from iris_wot.documents import Record
from iris_wot.errors import Unavailable
from iris_wot.hive.clickhouse_names import STAGE_PREFIX
from iris_wot.warehouse.catalog import Catalog, write_catalog
from iris_wot.warehouse.layout import FACT_PREFIX, FORMAT, KEPT_PREFIX, REGISTRY, fact_table, kept_table
from iris_wot.warehouse.source import Coverage

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: A replaced version is kept this long, even if no run pins it: one may be about to.
KEEP_SECONDS = 3600
#: Tables that no version claims belong to a load that is running, until they are this old.
ABANDONED_SECONDS = 86_400

DEFAULT_MIN_CELL = 5

_REMOVED = "removed"
_KEPT = "JSONExtract(entry, 'kept', 'Array(String)')"


class Sharing(Record):
    """The terms on which users other than its importer get an import."""

    min_cell: int = Field(ge=1)
    hidden: tuple[str, ...] = ()
    """Dimensions that stay hidden, whatever a later version holds in them."""
    shown: tuple[str, ...] = ()
    """Dimensions that no guess is to hide."""


class Dating(Record):
    """What an import's rows do not say of their own date."""

    assumed: bool = False
    """Nothing dated them, so they were taken as of the day of the import."""
    stated: tuple[str, ...] = ()
    """The dates in the file's name and title, and the one that its sender gave."""


class Entry(Record):
    catalog: Catalog
    version: str
    coverage: dict[str, Coverage]
    text: str = ""
    """The catalog's file as it was written."""
    importer: str | None = None
    """Who had it drafted, and so may have it drafted again. None for one that was loaded from its file."""
    origin: str = ""
    """For an import, a digest of the file and its name."""
    dating: Dating | None = None
    sharing: Sharing | None = None
    kept: tuple[str, ...] = ()
    """For an import, the digests of its study and then of its files. Only the current version's are kept."""
    layout: int = 1
    """The format of its tables. Those of format 1 were registered without it."""

    @property
    def is_upload(self) -> bool:
        return _uploader(self.importer) is not None

    def file(self) -> str:
        return self.text or write_catalog(self.catalog.model_dump(mode="json", exclude_defaults=True))


@dataclass
class CatalogHistory:
    """A catalog, from its first registration under a name until it is removed or becomes someone else's."""

    name: str
    identity: int
    began: int
    """In seconds since 1970."""
    importer: str | None
    sharing: Sharing | None = None
    versions: list[str] = field(default_factory=list)
    """The last is current."""
    shared: dict[str, Sharing] = field(default_factory=dict)
    """By version, what was last settled for it."""
    ended: bool = False
    grantees: tuple[str, ...] = ()
    """Those whom today's version gives the right to records. It holds for the earlier ones too."""

    @property
    def uploader(self) -> str | None:
        return _uploader(self.importer)


def _uploader(importer: str | None) -> str | None:
    return importer if importer and importer != OWNER_NAME else None


def create(client: "Client") -> None:
    client.command(
        f"CREATE TABLE IF NOT EXISTS {REGISTRY} (name String, sequence UInt64, version String, format UInt16, "
        "entry String, loaded DateTime DEFAULT now()) ENGINE = MergeTree ORDER BY (name, sequence) "
        "SETTINGS fsync_after_insert = 1, fsync_part_directory = 1"
    )


def current(client: "Client") -> dict[str, str]:
    found = client.query(f"SELECT name, argMax(version, (sequence, version)) FROM {REGISTRY} GROUP BY name")
    return dict(sorted((row[0], row[1]) for row in found.result_rows if row[1] != _REMOVED))


def length(client: "Client") -> int:
    return int(client.query(f"SELECT count() FROM {REGISTRY}").result_rows[0][0])


def histories(client: "Client", name: str | None = None) -> list[CatalogHistory]:
    """Of one name or of all, oldest first. An identity is the sequence of its first row, so none is used twice."""
    rows = client.query(
        "SELECT name, sequence, version, toUnixTimestamp(loaded), JSONExtractString(entry, 'importer'), "
        "JSONExtract(entry, 'catalog', 'records', 'Array(String)'), "
        f"JSONExtractRaw(entry, 'sharing') FROM {REGISTRY} WHERE {'true' if name is None else 'name = {name:String}'} "
        "ORDER BY sequence, version",
        {"name": name or ""},
    ).result_rows
    found: list[CatalogHistory] = []
    by_name: dict[str, CatalogHistory] = {}
    for called, sequence, version, loaded, importer, grantees, sharing in rows:
        if called in by_name and (version == _REMOVED or by_name[called].uploader != _uploader(importer)):
            by_name.pop(called).ended = True
        if version == _REMOVED:
            continue
        if called not in by_name:
            found.append(by_name.setdefault(called, CatalogHistory(called, sequence, loaded, importer)))
        history = by_name[called]
        history.versions.append(version)
        history.importer, history.grantees = importer or None, tuple(grantees)
        history.sharing = None if sharing in ("", "null") else Sharing.model_validate_json(sharing)
        if history.sharing:
            history.shared[version] = history.sharing
    return found


def active(client: "Client", name: str | None = None) -> dict[str, CatalogHistory]:
    return {history.name: history for history in histories(client, name) if not history.ended}


def has_rows(client: "Client", version: str) -> bool:
    return any(table.startswith(fact_table(version, "")) for table in tables(client))


def read(client: "Client", name: str, version: str) -> Entry:
    ((layout, entry),) = client.query(
        f"SELECT format, entry FROM {REGISTRY} WHERE name = {{name:String}} AND version = {{version:String}} "
        "ORDER BY sequence DESC LIMIT 1",
        {"name": name, "version": version},
    ).result_rows
    if not 1 <= layout <= FORMAT:
        raise Unavailable(f"Catalog {name} is stored in format {layout}, which this IRIS cannot read. Load it again.")
    return Entry.model_validate_json(entry)


def register(client: "Client", entry: Entry) -> None:
    _append(client, entry.catalog.name, entry.version, entry.model_dump_json(), entry.layout)


def remove(client: "Client", name: str) -> None:
    """Unlike a replaced version, a removed catalog's rows go at once: they may be rows that should never have come."""
    rows = client.query(
        f"SELECT version, {_KEPT} FROM {REGISTRY} WHERE name = {{name:String}}", {"name": name}
    ).result_rows
    _append(client, name, _REMOVED, "{}")
    own = tuple(each for version, kept in rows for each in (fact_table(version, ""), *map(kept_table, kept)))
    for table in tables(client):
        if table.startswith(own):
            client.command(f"DROP TABLE IF EXISTS {table} SYNC")


def _append(client: "Client", name: str, version: str, entry: str, layout: int = FORMAT) -> None:
    ((last,),) = client.query(f"SELECT max(sequence) FROM {REGISTRY}").result_rows
    row = {"name": name, "sequence": last + 1, "version": version, "format": layout, "entry": entry}
    client.raw_insert(REGISTRY, insert_block=json.dumps(row).encode(), fmt="JSONEachRow")


def staging_name(what: str) -> str:
    return f"{STAGE_PREFIX}{secrets.token_hex(8)}_{what}"


def tables(client: "Client") -> dict[str, int]:
    """The loader's tables, each with its age in seconds."""
    found = client.query(
        "SELECT name, now() - metadata_modification_time FROM system.tables WHERE database = currentDatabase() "
        f"AND match(name, '^({FACT_PREFIX}|{KEPT_PREFIX}|{STAGE_PREFIX})[0-9a-f]{{16}}_[a-z0-9_]+$')"
    )
    return {row[0]: row[1] for row in found.result_rows}


def sweep(client: "Client", pinned: Collection[str] = ()) -> None:
    """Drop the versions that were replaced long ago and are not `pinned`, and what crashed loads left behind."""
    history = defaultdict(list)
    known: set[str] = set()
    files: dict[str, list[str]] = {}
    loads = client.query(f"SELECT name, version, now() - loaded, {_KEPT} FROM {REGISTRY} ORDER BY sequence, version")
    for name, version, age, digests in loads.result_rows:
        history[name].append((fact_table(version, ""), age))
        files[name] = [_prefix(kept_table(each)) for each in digests]
        known.update(files[name])
    kept = {fact_table(version, "") for version in pinned}.union(*files.values())
    for versions in history.values():
        known.update(prefix for prefix, _ in versions)
        kept.add(versions[-1][0])
        kept.update(old for (old, _), (_, age) in pairwise(versions) if age < KEEP_SECONDS)
    for table, age in tables(client).items():
        prefix = _prefix(table)
        if prefix not in kept and (prefix in known or age >= ABANDONED_SECONDS):
            client.command(f"DROP TABLE IF EXISTS {table} SYNC")


def _prefix(table: str) -> str:
    """Its kind and its digest."""
    return "_".join(table.split("_")[:3]) + "_"
