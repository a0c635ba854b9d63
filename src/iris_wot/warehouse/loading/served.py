"""Tables that are in the warehouse's ClickHouse server already. They are only ever read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from iris_wot.errors import Invalid, unknown
from iris_wot.warehouse.catalog import Column, Table
from iris_wot.warehouse.files import dates
from iris_wot.warehouse.files.blocks import Row
from iris_wot.warehouse.files.grids import Grid, spelt
from iris_wot.warehouse.files.headings import folded
from iris_wot.warehouse.layout import SCALE
from iris_wot.warehouse.loading.served_final import final_settings

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: A draft is made from about this many of a table's rows.
SAMPLE_ROWS = 200_000

_WRAPPER = re.compile(r"(?:Nullable\(|LowCardinality\(|SimpleAggregateFunction\(\w+(?:\([^)]*\))?, )(.*)\)", re.S)
_TEXTS = ("String", "FixedString", "Enum", "UUID", "IPv")
_PLAIN = (*_TEXTS, "Bool", "Int", "UInt", "Float", "Decimal", "Date")
#: In place of the type of a column that holds no values.
_EPHEMERAL = "EPHEMERAL"
_ISO_AND_MORE, _FIRST_GROUP = r"^([0-9]{4}-[0-9]{2}-[0-9]{2})[^0-9].*", r"'\\1'"
# IRIS's own tables hold what scopes and suppression keep back.
_OTHERS = (
    "lower(database) NOT IN ('system', 'information_schema') AND NOT match(table, '^(iris_|otel_traces$|[.]inner)')"
)


@dataclass(frozen=True)
class Served:
    name: str
    sql: str
    columns: dict[str, str]
    """The type of each one's values, without `Nullable`, `LowCardinality` and `SimpleAggregateFunction`."""
    merged: dict[str, Any]
    """The settings to read it with."""

    def left_out(self) -> list[str]:
        """A sentence for each column that a draft cannot use."""
        return [
            f"Left out ({kind[:60]} is no text, number or date): {name!r}. To use it, convert it in a view."
            for name, kind in self.columns.items()
            if not kind.startswith(_PLAIN)
        ]

    def declared(self, table: Table) -> Iterator[tuple[str, Column, str]]:
        """Each declared column's name, how it is to be read, and its SQL. A date's SQL gives its spelling."""
        for name, column in table.columns.items():
            own = self._own(column.header or name)
            if (held := self.columns[own]).startswith(("AggregateFunction", _EPHEMERAL)):
                raise Invalid(f"{self.name}: {own!r} is {held[:60]}, which cannot be read. Convert it in a view.")
            read = column.model_copy(update={"format": None}) if held.startswith("Date") else column
            yield name, read, _converted(_quoted(own), held, read, ("", *table.missing, *column.missing))

    def unskipped(self, table: Table) -> str:
        """SQL that is true of the rows which the table's `skip` leaves in."""
        tests = (
            f"trimBoth(ifNull(toString({_quoted(self._own(heading))}), '')) NOT IN ({', '.join(map(_literal, labels))})"
            for heading, labels in table.skip.items()
            if labels
        )
        return " AND ".join(tests) or "1"

    def _own(self, heading: str) -> str:
        loose = {folded(name): name for name in self.columns}
        if (own := heading if heading in self.columns else loose.get(folded(heading))) is None:
            raise Invalid(f"{self.name} has no column {heading!r}. It has: {', '.join(self.columns)}.")
        return own


def find_table(client: "Client", name: str) -> Served:
    found = client.query(
        f"SELECT database, table, name, if(default_kind = '{_EPHEMERAL}', default_kind, type) "
        f"FROM system.columns WHERE {_OTHERS} AND (concat(database, '.', table) = "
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
    columns = {row[2]: _unwrapped(row[3]) for row in found if row[0] == database}
    sql = f"{_quoted(database)}.{_quoted(table)}"
    return Served(f"{database}.{table}", sql, columns, final_settings(client, sql))


def _unwrapped(kind: str) -> str:
    return _unwrapped(found[1]) if (found := _WRAPPER.fullmatch(kind)) else kind


class Sample(Grid):
    """A table to draft from: all of it, or else an even sample with the latest row of each date column."""

    served = True

    def __init__(self, client: "Client", table: Served) -> None:
        super().__init__(table.name)
        types = {name: kind for name, kind in table.columns.items() if kind.startswith(_PLAIN)}
        if not types:
            raise Invalid(" ".join([f"{table.name} has no column of text, numbers or dates.", *table.left_out()[:12]]))
        self.texts = frozenset(name for name, kind in types.items() if kind.startswith(_TEXTS))
        ((self.size,),) = client.query(f"SELECT count() FROM {table.sql}", settings=table.merged).result_rows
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
        selects = (f"SELECT {values} FROM {table.sql} {ending}" for ending in endings)
        self._rows = [row for select in selects for row in client.query(select, settings=table.merged).result_rows]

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
            return f"if({text} IS NULL, NULL, toString(toDate32({sql})))"
        case "date" if "%H" in (column.format or ""):
            return text
        case "date":
            # Without their times, the spellings are few.
            day = f"replaceRegexpOne({text}, {_literal(f'(?i){dates.TIME.pattern}')}, '')"
            return day if column.format else f"replaceRegexpOne({day}, {_literal(_ISO_AND_MORE)}, {_FIRST_GROUP})"
        case "decimal" if held.startswith("Float"):
            # By way of its shortest spelling, and rounded, or 0.3 would come out as 0.2999999999.
            return f"toDecimal128(round(toDecimal256({text}, 30), {SCALE}), {SCALE})"
        case "decimal":
            return f"toDecimal128({text}, {SCALE})"
        case "integer":
            # toInt64 would wrap a larger number round.
            return f"accurateCast(toInt256({text}), 'Nullable(Int64)')"
    return f"toBool({text})"


def _quoted(name: str) -> str:
    return "`{}`".format(name.replace("\\", "\\\\").replace("`", "\\`"))


def _literal(text: str) -> str:
    return "'{}'".format(text.replace("\\", "\\\\").replace("'", "\\'"))
