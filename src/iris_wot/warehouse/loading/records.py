"""What a load learns of a fact's records: whether they can be followed through time, and how to band them."""

from decimal import Decimal
from math import floor, isfinite, log10

from iris_wot.warehouse.layout import RECORD, record_value
from iris_wot.warehouse.loading.stage import Stage

#: About this many bands span the middle nine tenths of a column's values.
BANDS = 5


def recurs(stage: Stage, fact: str, table: str) -> bool:
    """A key that is empty, or repeats within a date, would multiply the rows of a movement."""
    own = stage.catalog.facts[fact]
    if own.kind != "stock" or not own.record:
        return False
    records = (
        f"SELECT count() AS _rows, uniqExact(_day) AS _days, {RECORD} IS NULL AS _empty FROM {table} GROUP BY {RECORD}"
    )
    ((sound, again),) = stage.select(f"SELECT min(_rows = _days AND NOT _empty), max(_days) > 1 FROM ({records})")
    return bool(sound and again)


def repeats(stage: Stage, fact: str, table: str) -> bool:
    own = stage.catalog.facts[fact]
    # A table's key has been found unique already. A stock's may recur in the dates that it is appended to.
    if not own.record or (own.kind == "flow" and own.record.key == stage.catalog.tables[own.table].key):
        return False
    same = f"{RECORD}, _day" if own.kind == "stock" else RECORD
    return bool(stage.select(f"SELECT uniqExact({same}) < count({RECORD}) FROM {table}")[0][0])


def round_edges(stage: Stage, fact: str, table: str) -> dict[str, tuple[Decimal, ...]]:
    """Zeros are passed over, or a column such as days past due would have a single band."""
    catalog = stage.catalog
    columns = {c: record_value(catalog, c) for c in catalog.columns_of(fact) if catalog.column(c).unit != "date"}
    spans = ", ".join(f"quantilesTDigestIf(0.05, 0.95)(toFloat64({sql}), {sql} != 0)" for sql in columns.values())
    found = zip(columns, stage.select(f"SELECT {spans} FROM {table}")[0] if columns else (), strict=True)
    return {column: _edges(*span) for column, span in found if span and all(map(isfinite, span))}


def _edges(low: float, high: float) -> tuple[Decimal, ...]:
    least = max((high - low) or abs(high), 1e-8) / BANDS
    power = Decimal(10) ** floor(log10(least))
    step = next(power * times for times in (1, 2, 5, 10) if power * times >= least)
    first = floor(Decimal(low) / step) + 1
    return tuple(step * count for count in range(first, max(first, floor(Decimal(high) / step)) + 1))
