"""One pass over a table, which keeps each column's distinct values and, for every row, which of them it has."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, number
from iris_wot.warehouse.files.dates import without_time, without_times
from iris_wot.warehouse.files.sheets import Sheet

MAX_CELLS = 100_000_000
KEPT_VALUES = 30_000
#: A column's type is judged by this many of its values.
JUDGED_VALUES = 300

Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

_BATCH_CELLS = 1_000_000


@dataclass(frozen=True, eq=False)
class Tally:
    heading: str
    declared_text: bool
    values: pyarrow.Array
    """Distinct, in the order in which they first stand, and without the time of day."""
    codes: Codes
    """Each row's place in `values`."""

    @classmethod
    def of(cls, heading: str, cells: pyarrow.ChunkedArray, declared_text: bool = False) -> "Tally":
        encoded = pc.dictionary_encode(cells).combine_chunks()
        return cls(heading, declared_text, encoded.dictionary, encoded.indices.to_numpy())

    @cached_property
    def seen(self) -> list[str]:
        """Its values, or the first of them."""
        first: list[str] = self.values[:KEPT_VALUES].to_pylist()
        return first

    @property
    def whole(self) -> bool:
        """`seen` holds them all."""
        return len(self.values) <= KEPT_VALUES

    @cached_property
    def counts(self) -> Codes:
        """The rows that have each value."""
        return np.bincount(self.codes, minlength=len(self.values))

    @cached_property
    def markers(self) -> set[str]:
        return set(self.values.filter(self._among(MARKERS)).to_pylist())

    def matching(self, pattern: str, *, invert: bool = False) -> list[str]:
        """Of all its values, the first that an RE2 pattern is found in."""
        found = pc.match_substring_regex(self.values, pattern)
        kept: list[str] = self.values.filter(pc.invert(found) if invert else found)[:KEPT_VALUES].to_pylist()
        return kept

    def judged(self) -> list[str]:
        return list(islice((value for value in self.seen if value and value not in MARKERS), JUDGED_VALUES))

    def share(self, test: Callable[[str], Any]) -> float:
        values = self.judged()
        return sum(bool(test(value)) for value in values) / max(len(values), 1)

    def is_numeric(self) -> bool:
        return not self.declared_text and self.share(lambda value: number(value) is not None) >= 0.5

    def holding(self, values: Iterable[str]) -> Mask:
        mask: Mask = self._among(values).to_numpy(zero_copy_only=False)[self.codes]
        return mask

    def by_row(self, read: Callable[[str], float | None]) -> NDArray[np.float64]:
        """0 for a value that it cannot read, or that is not among those `seen`."""
        known = np.zeros(len(self.values))
        known[: len(self.seen)] = [read(value) or 0 for value in self.seen]
        return known[self.codes]

    def without(self, rows: Mask) -> "Tally":
        return Tally.of(self.heading, pyarrow.chunked_array([self.values.take(self.codes[~rows])]), self.declared_text)

    def _among(self, values: Iterable[str]) -> pyarrow.Array:
        return pc.is_in(self.values, pyarrow.array(list(values), self.values.type))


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
        self.columns = [column.without(mask) for column in self.columns]


def survey(sheets: Sequence[Sheet], progress: Callable[[float], Any]) -> Survey:
    first = sheets[0]
    headings = [first.header[place].strip() for place in first.places]
    chunks: list[list[pyarrow.Array]] = [[] for _ in headings]
    lines, count = [], 0
    for index, sheet in enumerate(sheets):
        for numbers, cells in sheet.batches(_BATCH_CELLS // len(headings)):
            if (count := count + len(numbers)) * len(headings) > MAX_CELLS:
                raise Invalid(
                    f"{sheet.grid.origin} is over the limit of {MAX_CELLS:,} cells for an import. "
                    "Import its first rows, then load it all with that catalog and `iris load`."
                )
            lines.append(np.array(numbers))
            for parts, texts in zip(chunks, cells, strict=True):
                parts.append(pyarrow.array(_untimed(list(map(str.strip, texts))), pyarrow.large_string()))
            progress((index + sheet.grid.done) / len(sheets))
    if not count:
        raise Invalid(f"{first.grid.origin} has a header and no rows.")
    columns = [Tally.of(h, pyarrow.chunked_array(chunks.pop(0)), h in first.grid.texts) for h in headings]
    return Survey(first.grid.origin, columns, np.concatenate(lines), first.grid.sampled)


def _untimed(cells: list[str]) -> list[str]:
    first = next(filter(None, cells), "")
    timed = (bare := without_time(first)) != first and (bare.isdigit() or bool(date_readings(bare)))
    return without_times(cells) if timed else cells


def combined(*columns: NDArray[Any]) -> Codes:
    """A hash of several columns together."""
    result = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        result = (result ^ (result >> 29) ^ (column.astype(np.int64) + 1)) * 6364136223846793005
    return result


def distinct(*columns: NDArray[Any]) -> int:
    return int(np.count_nonzero(np.diff(np.sort(combined(*columns))))) + bool(len(columns[0]))
