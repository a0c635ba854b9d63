"""What a migration, a roll-forward and a vintage curve share: following records from one snapshot to another.

Each makes a table with a row for each record, which stands in for the fact's and is read as any stock is.
"""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Any

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import PERIOD, Catalog, Dimension, Metric
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.algebra.measure import Measure, Nature
from iris_wot.warehouse.fetching.algebra.setting import Axis, Setting
from iris_wot.warehouse.fetching.cells import ZERO, Table, spot_of
from iris_wot.warehouse.fetching.frame import Frame, Reckoning, Slot, Window
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.layout import (
    RECORD,
    SUBJECT,
    counted_column,
    fact_table,
    key_column,
    own_column,
    summed_columns,
)

#: The column of a movement's table that is summed.
AMOUNT = "moved__amount"


@dataclass
class Listed(Axis):
    """An axis whose column a movement's table has."""

    dimension: Dimension
    labels: Mapping[str, str] = field(default_factory=dict)
    """By code, in order. Other codes come after these, as numbers."""
    sql: Mapping[str, str] = field(default_factory=dict)

    def __post_init__(self) -> None:
        self._places = {code: at for at, code in enumerate(self.labels)}

    def label(self, code: str) -> str:
        return self.labels.get(code, code)

    def position(self, code: str) -> tuple[Any, ...]:
        return (0, self._places[code]) if code in self._places else (1, len(code), code)


def followed(fact: str, setting: Setting) -> None:
    """Refuses a fact whose records cannot be followed through time."""
    own, covered = setting.catalog.facts[fact], setting.source.coverage.get(fact)
    if own.kind != "stock" or not covered or len(covered.snapshots) < 2:
        setting.refuse(
            "Each record is known at one date only, so the data has no history to follow it through.",
            "Chaque enregistrement n'est connu qu'à une date : les données n'en ont pas l'historique.",
        )
    if not own.record:
        setting.lacks("its records' keys", "de clé d'enregistrement")
    if not covered.recurs:
        setting.refuse(
            "The records' key is not found again from one date to the next, or it repeats within one.",
            "La clé des enregistrements ne se retrouve pas d'une date à l'autre, ou se répète à une même date.",
        )


def of_records(measure: Measure, setting: Setting) -> tuple[str, str]:
    """The fact of a sum or a count that can be followed, and the SQL of each record's part in it."""
    label, fact = measure.nature.label, measure.nature.facts[0]
    followed(fact, setting)
    if measure.row is None:
        setting.refuse(
            f"A movement is of a plain sum or count, and the {label.en} is neither.",
            f"Un mouvement porte sur une somme ou un nombre, ce que n'est pas « {label.to('fr')} ».",
        )
    return fact, f"ifNull({measure.row}, 0)"


def ends(frame: Frame, fact: str, setting: Setting) -> dict[Slot, tuple[date, date]]:
    """For each window that has them: the last snapshot before it, and the last in it. A trend has its steps alone."""
    found = {}
    for slot, window in frame.slots():
        if fact in window.days and bool(frame.steps) == (slot[1] is not None) and (day := opening(frame, fact, window)):
            found[slot] = day, window.days[fact][0][0]
    if not any(not prior for prior, _ in found):
        held = windows.describe(frame.source, fact)
        setting.refuse(
            f"A movement starts from the last snapshot before its period, and there is none: the data {held}.",
            "Un mouvement part du dernier arrêté avant sa période, et les données n'en ont pas.",
        )
    return found


def opening(frame: Frame, fact: str, window: Window) -> date | None:
    return windows.closing(frame.source, fact, (date.min, window.asked[0]))


def carried(catalog: Catalog, fact: str) -> Iterator[str]:
    """The stored columns that a breakdown, a filter or the count of contributors may read."""
    own = catalog.facts[fact]
    yield from (RECORD, *[SUBJECT] * bool(own.subject))
    yield from (key_column(name) if name in own.keys else name for name in own.dimensions)
    yield from map(own_column, own.columns or ())
    for name, metric in catalog.metrics.items():
        if metric.fact == fact and not metric.derived and "__" not in name:
            yield from summed_columns(name, metric)
            yield from [counted_column(name)] * (metric.kind == "sum" and bool(metric.where))


def snapshot(frame: Frame, fact: str, day: date, amount: str) -> str:
    """A fact's rows at one date, with the frame's own dimensions."""
    dimensions = frame.source.catalog.dimensions
    added = "".join(
        f", {sql} AS {quoted(name)}" for name, sql in frame.columns.get(fact, {}).items() if name in dimensions
    )
    table, day_sql = fact_table(frame.source.version, fact), frame.parameters.bind("Date32", str(day))
    stored = ", ".join(map(quoted, carried(frame.source.catalog, fact)))
    return f"(SELECT {stored}{added}, {amount} AS _amount, 1 AS _there FROM {table} WHERE _day = {day_sql})"


def columns_of(frame: Frame, fact: str) -> list[str]:
    """Those of a `snapshot` that a movement's table has too."""
    catalog = frame.source.catalog
    return [*carried(catalog, fact), *(name for name in frame.columns.get(fact, {}) if name in catalog.dimensions)]


async def read_moves(
    frame: Frame,
    nature: Nature,
    table: str,
    closing: date,
    axes: Iterable[str],
    reader: Reader,
    reckoning: Reckoning | None = None,
) -> Table:
    """One window of a frame, from the SQL of a table that has `AMOUNT` and a column for each of `axes`."""
    fact = nature.facts[0]
    current = replace(frame.current, days={fact: [(closing, closing + windows.DAY)]})
    alone = replace(frame.by(frame.breakdown), current=current, prior=None, tables={fact: table}, columns={})
    for name in axes:
        alone = alone.with_dimension(name, {})
    metric = Metric(label=nature.label, description=nature.description, fact=fact, kind="sum", unit=nature.unit)
    return (await reader.read(alone.with_metric(AMOUNT, metric, {}, reckoning or Reckoning()), AMOUNT))[0]


def stitched(frame: Frame, tables: Mapping[Slot, Table]) -> Table:
    """The tables of single windows, as one of the frame."""
    cells = {}
    for (prior, step), table in tables.items():
        levels = set(frame.levels_at((prior, step)))
        for spot, cell in table.cells.items():
            if tuple(keys := table.keys(spot)) in levels:
                cells[spot_of(prior, {**keys, PERIOD: step}, frame.dimensions)] = cell
    return Table(frame.dimensions, cells, frozenset(tables), ZERO)
