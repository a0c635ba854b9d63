"""One pass over a table, which keeps each column's first values and a hash of every cell."""

import re
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from itertools import islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, number
from iris_wot.warehouse.files.dates import without_time, without_times
from iris_wot.warehouse.files.sheets import Sheet

MAX_CELLS = 100_000_000
KEPT_VALUES = 30_000
#: A column's type is judged by this many of its values.
JUDGED_VALUES = 300
TOTAL = r"((grand|sous|sub)[- ]?)?tota(l|ls|ux)( g[ée]n[ée]ral)?"

Hashes = NDArray[np.int64]
Mask = NDArray[np.bool_]

_BATCH_CELLS = 30_000
_TOTAL_LABEL = re.compile(rf"(?i)\W*{TOTAL}\b.*|.*\b{TOTAL}\W*")


@dataclass(eq=False)
class Tally:
    heading: str
    declared_text: bool
    seen: dict[str, None] = field(default_factory=dict)
    """Its distinct values in order, or the first of them, without the time of day."""
    whole: bool = True
    """`seen` holds them all."""
    markers: set[str] = field(default_factory=set)
    totals: set[str] = field(default_factory=set)
    """Values that may label a row of totals."""
    hashes: Hashes = field(default_factory=lambda: np.empty(0, np.int64))
    timed: bool | None = None

    def add(self, column: Iterable[str]) -> Hashes:
        cells = list(map(str.strip, column))
        if self.timed is None and (first := next(filter(None, cells), None)):
            self.timed = (bare := without_time(first)) != first and (bare.isdigit() or bool(date_readings(bare)))
        if self.timed:
            cells = without_times(cells)
        values = dict.fromkeys(cells)
        self.markers.update(filter(values.__contains__, MARKERS))
        if len(self.totals) < KEPT_VALUES and "tota" in "".join(values).lower():
            self.totals.update(value for value in values if len(value) < 100 and _TOTAL_LABEL.fullmatch(value))
        if self.whole:
            self.seen |= values
            self.whole = len(self.seen) <= KEPT_VALUES
        return np.fromiter(map(hash, cells), np.int64, len(cells))

    def judged(self) -> list[str]:
        return list(islice((value for value in self.seen if value and value not in MARKERS), JUDGED_VALUES))

    def share(self, test: Callable[[str], Any]) -> float:
        values = self.judged()
        return sum(bool(test(value)) for value in values) / max(len(values), 1)

    def is_numeric(self) -> bool:
        return not self.declared_text and self.share(lambda value: number(value) is not None) >= 0.5

    def holding(self, values: Iterable[str]) -> Mask:
        return np.isin(self.hashes, [hash(value) for value in values])

    def by_row(self, read: Callable[[str], float | None]) -> NDArray[np.float64]:
        """0 for a value that it cannot read, or has not kept."""
        known = {hash(value): read(value) or 0 for value in self.seen}
        distinct, places = np.unique(self.hashes, return_inverse=True)
        return np.array([known.get(each, 0) for each in distinct.tolist()], np.float64)[places]


@dataclass
class Survey:
    origin: str
    columns: list[Tally]
    lines: NDArray[np.int64]
    sampled: bool

    @property
    def rows(self) -> int:
        return len(self.lines)

    def drop(self, mask: Mask) -> None:
        self.lines = self.lines[~mask]
        for column in self.columns:
            column.hashes, gone = column.hashes[~mask], column.hashes[mask]
            gone = set(gone[~np.isin(gone, column.hashes)].tolist())  # type: ignore[assignment]
            column.seen = {value: None for value in column.seen if hash(value) not in gone}


def survey(sheets: Sequence[Sheet], progress: Callable[[float], Any]) -> Survey:
    first = sheets[0]
    headings = [first.header[place].strip() for place in first.places]
    columns = [Tally(heading, heading in first.grid.texts) for heading in headings]
    hashes: list[list[Hashes]] = [[] for _ in columns]
    lines, count = [], 0
    for index, sheet in enumerate(sheets):
        for numbers, cells in sheet.batches(_BATCH_CELLS // len(columns)):
            if (count := count + len(numbers)) * len(columns) > MAX_CELLS:
                raise Invalid(
                    f"{sheet.grid.origin} is over the limit of {MAX_CELLS:,} cells for an import. "
                    "Import its first rows, then load it all with that catalog and `iris load`."
                )
            lines.append(np.array(numbers))
            for column, parts, texts in zip(columns, hashes, cells, strict=True):
                parts.append(column.add(texts))
            progress((index + sheet.grid.done) / len(sheets))
    if not count:
        raise Invalid(f"{first.grid.origin} has a header and no rows.")
    for column, parts in zip(columns, hashes, strict=True):
        column.hashes = np.concatenate(parts)
        parts.clear()
    return Survey(first.grid.origin, columns, np.concatenate(lines), first.grid.sampled)


def combined(*columns: NDArray[Any]) -> Hashes:
    """A hash of several columns together."""
    result = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        result = (result ^ (result >> 29) ^ column.astype(np.int64)) * 6364136223846793005
    return result


def distinct(*columns: NDArray[Any]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(combined(*columns))))) + bool(len(columns[0]))
