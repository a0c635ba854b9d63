"""Staging: a catalog's tables as the files have them, under names that no query reads."""

import json
import re
import secrets
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING

from iris_wot.errors import Invalid
from iris_wot.hive.clickhouse_names import STAGE_PREFIX, quoted
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.layout import SCALE, Rows
from iris_wot.warehouse.loading.expressions import Compiler, alias

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

    from iris_wot.warehouse.files.tables import Batch

_TYPES = {"text": "String", "integer": "Int64", "decimal": f"Decimal(38, {SCALE})", "date": "Date32", "boolean": "Bool"}
SETTINGS = {
    "join_use_nulls": 1,
    "max_memory_usage": 4 * 2**30,
    "max_bytes_before_external_group_by": 2**29,
    "max_query_size": 2**23,
}


@dataclass
class Stage:
    client: "Client"
    catalog: Catalog
    prefix: str = field(default_factory=lambda: f"{STAGE_PREFIX}{secrets.token_hex(8)}_")
    created: list[str] = field(default_factory=list)
    origins: list[str] = field(default_factory=list)

    def command(self, sql: str) -> None:
        self.client.command(sql, settings=SETTINGS)

    def select(self, sql: str) -> Rows:
        return [tuple(row) for row in self.client.query(sql, settings=SETTINGS).result_rows]

    def create(self, name: str, definition: str) -> str:
        self.created.append(self.prefix + name)
        self.command(f"CREATE TABLE {self.prefix}{name} {definition}")
        return self.prefix + name

    def clear(self) -> None:
        for table in self.created:
            self.command(f"DROP TABLE IF EXISTS {table} SYNC")

    def fill(self, name: str, batches: Iterable["Batch"]) -> tuple[int, str]:
        """Stage a table. Gives its number of rows, and a digest of its values that ignores how they were spelt."""
        columns = self.catalog.tables[name].columns
        typed = ", ".join(f"{quoted(column)} Nullable({_TYPES[kind.type]})" for column, kind in columns.items())
        places = "_origin UInt32, _line UInt64, _file UInt32"
        table = self.create(name, f"({typed}, {places}) ENGINE = MergeTree ORDER BY tuple()")
        if self.catalog.tables[name].clickhouse:
            return self._copy(name, table)
        from iris_wot.warehouse.loading.inserting import Inserts

        with Inserts(self.client, table, [each.type for each in columns.values()]) as inserts:
            for batch in batches:
                if batch.origin not in self.origins[-1:]:
                    self.origins.append(batch.origin)
                inserts.add(batch, len(self.origins) - 1)
        return inserts.rows, inserts.digest()

    def _copy(self, name: str, staged: str) -> tuple[int, str]:
        """The rows never leave the server. They are read once, so a table that changes meanwhile does no harm."""
        from clickhouse_connect.driver.exceptions import DatabaseError

        from iris_wot.warehouse.loading.served import find_table
        from iris_wot.warehouse.loading.served_dates import read_days

        table = self.catalog.tables[name]
        found = find_table(self.client, table.clickhouse)
        declared = list(found.declared(table))
        self.origins.append(table.clickhouse)
        # The copy has its dates as text. Its columns are numbered, so that no name can hide one of the source's.
        kinds = ("String" if column.type == "date" else _TYPES[column.type] for _, column, _ in declared)
        typed = ", ".join(f"c{place} Nullable({kind})" for place, kind in enumerate(kinds))
        copy = self.create(f"_copy_{name}", f"({typed}, _line UInt64) ENGINE = MergeTree ORDER BY tuple()")
        try:
            values = ", ".join(sql for _, _, sql in declared)
            select = f"SELECT {values}, rowNumberInAllBlocks() + 1 FROM {found.sql} WHERE {found.unskipped(table)}"
            self.client.command(f"INSERT INTO {copy} {select}", settings=SETTINGS | found.merged)
        except DatabaseError as error:
            if not re.search("CANNOT_(PARSE|CONVERT)|OVERFLOW|OUT_OF_BOUND|ILLEGAL_TYPE", str(error)):
                raise
            raise Invalid(f"{table.clickhouse} holds a value that its column's type refuses: {error!s:.400}") from error
        read, joins = [f"c{place}" for place in range(len(declared))], ""
        for place, (title, column, _) in enumerate(declared):
            if column.type == "date":
                days = self._days(f"_days{place}_{name}", copy, f"c{place}", partial(read_days, table, title, column))
                joins += f" LEFT JOIN {days} AS d{place} ON c{place} = d{place}.spelling"
                read[place] = f"d{place}.day"
        places = f"{len(self.origins) - 1}, _line, 0"
        self.command(f"INSERT INTO {staged} SELECT {', '.join(read)}, {places} FROM {copy}{joins}")
        self.command(f"DROP TABLE {copy} SYNC")
        row = f"toString(tuple({', '.join(map(quoted, table.columns))}))"
        ((rows, content),) = self.select(f"SELECT count(), sum(toUInt128(sipHash64({row}))) FROM {staged}")
        return rows, f"{rows} {content}"

    def _days(self, name: str, copy: str, column: str, read: Callable[[Rows], dict[str, str | None]]) -> str:
        """Makes a table of the day that each spelling in a column of the copy means."""
        spellings = f"SELECT min(_line), {column} FROM {copy} WHERE {column} IS NOT NULL GROUP BY {column} ORDER BY 1"
        days = read(self.select(spellings))
        made = self.create(name, "(spelling String, day Nullable(Date32)) ENGINE = MergeTree ORDER BY tuple()")
        block = json.dumps([list(days), list(days.values())]).encode()
        self.client.raw_insert(made, insert_block=block, fmt="JSONCompactColumns")
        return made

    def kept(self, name: str) -> str:
        """The rows of a table that each file's `where` keeps, as SQL to select from."""
        compiler, parts = Compiler(self.catalog.tables, name), enumerate(self.catalog.tables[name].parts())
        tests = [f"(_file != {number} OR {compiler.compile(part.where).sql})" for number, part in parts if part.where]
        if not tests:
            return self.prefix + name
        return f"(SELECT * FROM {self.prefix}{name} AS {alias(())} WHERE {' AND '.join(tests)})"

    def place(self, origin: int, line: int) -> str:
        return f"{self.origins[origin]}, line {line}"

    def check_key(self, name: str) -> None:
        """A key that is truly unique is what keeps a join from multiplying rows."""
        key = self.catalog.tables[name].key
        if not key:
            return
        columns = ", ".join(map(quoted, key))
        blank = " OR ".join(f"{quoted(column)} IS NULL" for column in key)
        faulty = f"FROM {self.kept(name)} GROUP BY {columns} HAVING count() > 1 OR {blank}"
        if not self.select(f"SELECT 1 {faulty} LIMIT 1"):
            return
        places = "min((_origin, _line)), max((_origin, _line))"
        for first, last, *values in self.select(f"SELECT {places}, {columns} {faulty} ORDER BY 1 LIMIT 1"):
            if None in values:
                column = key[values.index(None)]
                raise Invalid(f"{self.place(*first)} has no {column}, which is in the key of table {name}.")
            shown = ", ".join(f"{column} {str(value)[:60]}" for column, value in zip(key, values, strict=True))
            raise Invalid(
                f"The key of table {name} is not unique: {shown} is at {self.place(*first)} and again at "
                f"{self.place(*last)}. Remove the repeat, or declare the columns that tell the rows apart."
            )
