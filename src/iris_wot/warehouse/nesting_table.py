"""What `nesting` has found, kept so that no start of the server has to read the whole of a version again."""

import json
import logging
from functools import cache
from inspect import getsource
from typing import TYPE_CHECKING

from pydantic import TypeAdapter

from iris_wot.documents import digest
from iris_wot.warehouse import layout, nesting
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.source import Nesting

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

TABLE = "iris_nestings"

_log = logging.getLogger(__name__)


def create(client: "Client") -> None:
    client.command(
        f"CREATE TABLE IF NOT EXISTS {TABLE} (key String, facts String) ENGINE = MergeTree ORDER BY key "
        "SETTINGS fsync_after_insert = 1, fsync_part_directory = 1"
    )


def key_of(catalog: Catalog, version: str) -> str:
    """A digest of all that the answer depends on: the rows, as much of the catalog as is seen, and the code."""
    return digest([version, catalog.model_dump_json(), _code()])


def read(client: "Client", key: str) -> dict[str, Nesting] | None:
    rows = client.query(f"SELECT facts FROM {TABLE} WHERE key = {{key:String}} LIMIT 1", {"key": key}).result_rows
    return TypeAdapter(dict[str, Nesting]).validate_json(rows[0][0]) if rows else None


def keep(client: "Client", key: str, found: dict[str, Nesting]) -> None:
    from clickhouse_connect.driver.exceptions import ClickHouseError

    row = {"key": key, "facts": json.dumps({fact: each.model_dump() for fact, each in found.items()})}
    try:
        client.raw_insert(TABLE, insert_block=json.dumps(row).encode(), fmt="JSONEachRow")
    except ClickHouseError as error:  # the question can be answered all the same
        _log.warning("ClickHouse did not take a row of %s: %s", TABLE, error)


@cache
def _code() -> str:
    return getsource(nesting) + getsource(layout)
