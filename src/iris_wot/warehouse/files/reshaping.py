"""The layouts that a catalog's table can declare, each turned into plain rows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Across
from iris_wot.warehouse.files.blocks import Block, Cells, are_filled, texts
from iris_wot.warehouse.files.columns import currencies_of
from iris_wot.warehouse.files.headings import Period, folded, period_in


def filled_down(cells: Cells, above: str) -> Cells:
    """`above` is the label that the rows before these ended with."""
    return pc.fill_null_forward(pc.if_else(pyarrow.array(are_filled(cells)), cells, None)).fill_null(above)


def currency_column(block: Block, places: Sequence[int], origin: str) -> Cells:
    """The currency of each row's amounts."""
    found = currencies_of(block.columns[places[0]])
    for place in places[1:]:
        other, known = currencies_of(block.columns[place]), are_filled(found)
        if (clash := known & are_filled(other) & pc.not_equal(found, other).to_numpy(zero_copy_only=False)).any():
            at = int(clash.argmax())
            raise Invalid(
                f"{origin}, line {block.lines[at]} has amounts in {found[at]} and in {other[at]}, in columns that both "
                "hold several currencies. Give each row one currency, or remove a column."
            )
        found = pc.if_else(pyarrow.array(known), found, other)
    return found


@dataclass(frozen=True)
class Turning:
    """How columns that are periods become rows."""

    labels: list[int]
    """The places of the columns that are no period's."""
    days: list[str]
    measures: dict[str, list[int | None]]
    """By heading, its place at each of the days."""

    @classmethod
    def of(cls, names: Sequence[str], across: Across, origin: str) -> "Turning":
        periods = periods_of(names, across.year)
        days = list(dict.fromkeys(period.day for period in periods.values()))
        measures: dict[str, list[int | None]] = {}
        spelt: dict[str, str] = {}
        for place, period in periods.items():
            heading = spelt.setdefault(folded(period.measure), period.measure or across.value)
            places = measures.setdefault(heading, [None] * len(days))
            if (twin := places[days.index(period.day)]) is not None:
                raise Invalid(f"{origin}: {names[twin]!r} and {names[place]!r} are the same period. Rename one.")
            places[days.index(period.day)] = place
        return cls([place for place in range(len(names)) if place not in periods], days, measures)

    def turned(self, block: Block) -> Block:
        """The labels, the date, then the measures. A period in which a row has nothing gives no row."""
        size, count = len(block.lines), len(self.days)
        rows, days = np.repeat(np.arange(size), count), np.tile(np.arange(count), size)
        nothing = pyarrow.repeat("", size)
        stacks = ([nothing if at is None else block.columns[at] for at in each] for each in self.measures.values())
        values = [pyarrow.concat_arrays(stack).take(days * size + rows) for stack in stacks]
        columns = [*(block.columns[place].take(rows) for place in self.labels), texts(self.days).take(days), *values]
        whole = replace(block, lines=block.lines[rows], columns=columns)
        return whole.only(np.logical_or.reduce([are_filled(cells) for cells in values]))


def periods_of(names: Sequence[str], year: int | None) -> dict[int, Period]:
    """By place. A quarter or a year that holds shorter periods of the header is their total, and is not among them."""
    found = {place: period for place, name in enumerate(names) if (period := period_in(name, year))}
    ends = {(period.months, _month(period)) for period in found.values()}
    found = {
        place: period
        for place, period in found.items()
        if not any(months < period.months and 0 <= _month(period) - end < period.months for months, end in ends)
    }
    # Beside bare periods, `Change 2025` and `Total 2026` stand once, and are no series.
    measures = [folded(period.measure) for period in found.values()]
    most = max(map(measures.count, set(measures)), default=0)
    return {place: period for place, period in found.items() if measures.count(folded(period.measure)) >= min(most, 2)}


def _month(period: Period) -> int:
    return 12 * int(period.day[:4]) + int(period.day[5:7]) if period.day[4:5] == "-" and period.day[:4].isdigit() else 0
