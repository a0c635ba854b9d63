"""IRIS's ClickHouse tables, into a backup and out of one. They are streamed, so memory does not grow with them."""

import re
import shutil
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZipFile

from clickhouse_connect.driver import Client
from clickhouse_connect.driver.exceptions import ClickHouseError
from urllib3.exceptions import HTTPError

from iris_wot.errors import Unavailable
from iris_wot.hive.backup.format import Table
from iris_wot.hive.clickhouse_names import STAGE_PREFIX, UNLIMITED, quoted

_OURS = (
    "FROM system.tables WHERE database = currentDatabase() AND engine LIKE '%MergeTree' "
    f"AND match(name, '^(otel_traces|iris_[a-z0-9_]+)$') AND NOT startsWith(name, '{STAGE_PREFIX}')"
)


class Dumper:
    def __init__(self, connect: Callable[[], Client], index_tables: Sequence[str] = ()) -> None:
        self._connect, self._index_tables = connect, list(index_tables)

    def dump(self, archive: Path) -> list[Table]:
        """The index tables go first: every table that they name is whole by then, and outlives its replacement."""
        try:
            with self._connect() as client, ZipFile(archive, "w", ZIP_DEFLATED, compresslevel=1) as backup:
                return [
                    _dump(client, backup, name, create)
                    for test in ("has", "NOT has")
                    for name, create in client.query(
                        f"SELECT name, create_table_query {_OURS} AND {test}({{first:Array(String)}}, name)",
                        {"first": self._index_tables},
                    ).result_rows
                ]
        # A server that fails after its first rows breaks the stream off.
        except (ClickHouseError, HTTPError) as error:
            raise Unavailable(f"ClickHouse did not give all its rows, so no backup was made: {error!s:.300}") from None


def is_empty(client: Client) -> bool:
    return not client.query(f"SELECT 1 {_OURS} AND total_rows > 0").result_rows


def restore(client: Client, backup: ZipFile, tables: Sequence[Table]) -> None:
    for table in tables:
        client.command(f"CREATE OR REPLACE TABLE {quoted(table.name)} {table.create}")
        if backup.getinfo(table.member).file_size:
            with backup.open(table.member) as rows:
                # The spans' table has a partition for each day, and a backup holds any number of days.
                settings = {"max_partitions_per_insert_block": 0, **UNLIMITED}
                client.raw_insert(table.name, insert_block=rows, fmt="Native", settings=settings)  # type: ignore[arg-type]


def _dump(client: Client, backup: ZipFile, name: str, create: str) -> Table:
    table = Table(name=name, create=re.sub(rf"^CREATE TABLE .*?\b{name}`? ", "", create))
    # Blocks of spans are kept short, since each span may carry a large payload.
    settings = {"max_block_size": 1_000 if name == "otel_traces" else 65_536, **UNLIMITED}
    with (
        client.raw_stream(f"SELECT * FROM {quoted(name)}", settings=settings, fmt="Native") as rows,
        backup.open(table.member, "w", force_zip64=True) as member,
    ):
        shutil.copyfileobj(cast(BinaryIO, rows), member)
    return table
