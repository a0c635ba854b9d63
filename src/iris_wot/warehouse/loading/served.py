"""Tables that are in the warehouse's ClickHouse server already. They are only ever read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from iris_wot.errors import Invalid, unknown
from iris_wot.warehouse.catalog import Column, Table
from iris_wot.warehouse.files import dates
from iris_wot.warehouse.files.grids import Grid, Row, spelt
from iris_wot.warehouse.files.sheets import folded
from iris_wot.warehouse.layout import SCALE

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: A draft is made from about this many of a table's rows.
SAMPLE_ROWS = 200_000

_WRAPPERS = re.compile(r"^(Nullable\(|LowCardinality\()+")
_PLAIN = ("String", "FixedString", "Enum", "UUID", "Bool", "Int", "UInt", "Float", "Decimal", "Date")
# IRIS's own tables hold what scopes and suppression keep back.
_OTHERS = (
    "lower(database) NOT IN ('system', 'information_schema') AND NOT match(table, '^(iris_|otel_traces$|[.]inner)')"
)


@dataclass(frozen=True)
class Served:
    name: str
    sql: str
    columns: dict[str, str]
    """Each one's type, without `Nullable` and `LowCardinality`."""

    def converted(self, table: Table) -> Iterator[str]:
        """SQL for each declared column."""
        loose = {folded(name): name for name in self.columns}
        for name, column in table.columns.items():
            heading = column.header or name
            if (own := heading if heading in self.columns else loose.get(folded(heading))) is None:
                raise Invalid(f"{self.name} has no column {heading!r}. It has: {', '.join(self.columns)}.")
            yield _converted(_quoted(own), self.columns[own], column, ("", *table.missing, *column.missing))


def find_table(client: "Client", name: str) -> Served:
    found = client.query(
        f"SELECT database, table, name, type FROM system.columns WHERE {_OTHERS} AND (concat(database, '.', table) = "
        "{name:String} OR (database = currentDatabase() AND table = {name:String})) ORDER BY database, position",
        {"name": name},
    ).result_rows
    if not found:
        known = client.query(
            f"SELECT DISTINCT concat(database, '.', table) FROM system.columns WHERE {_OTHERS} ORDER BY 1 LIMIT 100"
        ).result_rows
        hint = "" if known else " Set `clickhouse_url` in iris.yaml to the server that holds it."
        raise Invalid(unknown("ClickHouse table", name[:200], (row[0] for row in known)) + hint)
    database, table = found[0][:2]
    columns = {row[2]: _WRAPPERS.sub("", row[3]) for row in found if row[0] == database}
    return Served(f"{database}.{table}", f"{_quoted(database)}.{_quoted(table)}", columns)


class Sample(Grid):
    """A table to draft from: all of it, or else an even sample with the latest row of each date column."""

    def __init__(self, client: "Client", table: Served) -> None:
        super().__init__(table.name)
        types = {name: kind for name, kind in table.columns.items() if kind.startswith(_PLAIN)}
        if not types:
            raise Invalid(f"{table.name} has no column of text, numbers or dates.")
        self.texts = frozenset(name for name, kind in types.items() if kind.startswith(_PLAIN[:4]))
        ((self.size,),) = client.query(f"SELECT count() FROM {table.sql}").result_rows
        self.sampled = self.size > SAMPLE_ROWS
        values = ", ".join(
            f"ifNull(toString({f'toDate32({_quoted(name)})' if kind.startswith('Date') else _quoted(name)}), '')"
            for name, kind in types.items()
        )
        endings = [f"WHERE sipHash64({values}) % {-(-self.size // SAMPLE_ROWS)} = 0" if self.sampled else ""]
        if self.sampled:
            endings += [f"ORDER BY {_quoted(name)} DESC LIMIT 1" for name in types if types[name].startswith("Date")]
        self._header = list(types)
        self._numeric = [kind.startswith(("Float", "Decimal")) for kind in types.values()]
        self._rows = [
            row for ending in endings for row in client.query(f"SELECT {values} FROM {table.sql} {ending}").result_rows
        ]

    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        yield 0, self._header
        for line, row in enumerate(self._rows, 1):
            self.done = line / len(self._rows)
            cells = zip(row, self._numeric, strict=True)
            yield line, [spelt(float(cell)) if numeric and cell else spelt(cell) for cell, numeric in cells]


def _converted(sql: str, held: str, column: Column, missing: tuple[str, ...]) -> str:
    text = f"trimBoth(toString({sql}))"
    absent = ", ".join(map(_literal, (*missing, "nan", "-nan", "inf", "-inf") if held.startswith("Float") else missing))
    text = f"if({text} IN ({absent}), NULL, {text})"
    match column.type:
        case "text" if column.respell:
            stray, meant = (", ".join(map(_literal, side)) for side in (column.respell, column.respell.values()))
            return f"transform({text}, [{stray}], [{meant}])"
        case "text":
            return text
        case "date" if held.startswith("Date"):
            return f"toDate32({sql})"
        case "date" if column.format == dates.EXCEL:
            return f"toDate32('1970-01-01') + (toInt32(toFloat64({text})) - 25569)"
        case "date" if column.format and "%d" in column.format:
            return f"toDate32(parseDateTime({text}, {_literal(column.format)}, 'UTC'))"
        case "date" if column.format:
            first = f"toDate32(parseDateTime({text}, {_literal(column.format)}, 'UTC'))"
            return f"addMonths({first}, {1 if '%m' in column.format else 12}) - 1"
        case "date":
            return f"toDate32(parseDateTime(substring({text}, 1, 10), '%Y-%m-%d', 'UTC'))"
        case "decimal" if held.startswith("Float"):
            # By way of its shortest spelling, and rounded, or 0.3 would come out as 0.2999999999.
            return f"toDecimal128(round(toDecimal256({text}, 30), {SCALE}), {SCALE})"
        case "decimal":
            return f"toDecimal128({text}, {SCALE})"
    return f"toBool({text})" if column.type == "boolean" else f"toInt64({text})"


def _quoted(name: str) -> str:
    return "`{}`".format(name.replace("\\", "\\\\").replace("`", "\\`"))


def _literal(text: str) -> str:
    return "'{}'".format(text.replace("\\", "\\\\").replace("'", "\\'"))
