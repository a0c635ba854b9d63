"""One pass over a table, which keeps each column's distinct values and, for every row, which of them it has."""

import os
from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, decimal_mark, number
from iris_wot.warehouse.files.blocks import Cells, ahead, mask_of
from iris_wot.warehouse.files.columns import currencies_of, first_filled, usual_numbers, without_times
from iris_wot.warehouse.files.currencies import SIGNS
from iris_wot.warehouse.files.dates import without_time
from iris_wot.warehouse.files.sheets import Sheet

MAX_CELLS = 100_000_000
KEPT_VALUES = 30_000
#: A column's type is judged by this many of its values.
JUDGED_VALUES = 300

Codes = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]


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

    def having(self, pattern: str) -> Mask:
        """For each of its `values`, whether an RE2 pattern is found in it."""
        return mask_of(pc.match_substring_regex(self.values, pattern))

    def saying(self, pattern: str) -> Mask:
        """The same for a pattern of words, which a million identifiers or amounts need not be searched for."""
        found = np.zeros(len(self.values), bool)
        found[self._worded] = mask_of(pc.match_substring_regex(self.values.take(self._worded), pattern))
        return found

    @cached_property
    def _worded(self) -> Codes:
        return np.flatnonzero(self.having("[A-Za-z][A-Za-z/]"))

    @property
    def is_distinct(self) -> bool:
        """Hardly a value repeats."""
        return len(self.values) > 0.9 * len(self.codes)

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """Each of its `values` as a number, or NaN. Its first cell that shows a decimal mark settles the others."""
        marked = (value for value in self.seen if "." in value or "," in value)
        mark = next(filter(None, map(decimal_mark, marked)), ".")
        found: NDArray[np.float64] = usual_numbers(self.values, mark).cast("float64").to_numpy(False, True)
        odd = np.flatnonzero(np.isnan(found))
        found[odd] = [number(value, mark) for value in self.values.take(odd).to_pylist()]
        return found

    @cached_property
    def currencies(self) -> list[str]:
        """The codes of those that stand beside its numbers."""
        signed = self.values.filter(self.having(f"{SIGNS}|[A-Z]{{3}}"))
        return sorted(filter(None, pc.unique(currencies_of(signed)).to_pylist()))

    def judged(self) -> list[str]:
        first = self.values[: JUDGED_VALUES + len(MARKERS) + 1].to_pylist()
        return list(islice((value for value in first if value and value not in MARKERS), JUDGED_VALUES))

    def share(self, test: Callable[[str], Any]) -> float:
        values = self.judged()
        return sum(bool(test(value)) for value in values) / max(len(values), 1)

    def is_numeric(self) -> bool:
        return self._is_numeric

    @cached_property
    def _is_numeric(self) -> bool:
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
        kept = pc.dictionary_encode(pyarrow.array(self.codes[~rows]))
        return Tally(self.heading, self.declared_text, self.values.take(kept.dictionary), kept.indices.to_numpy())

    def _among(self, values: Iterable[str]) -> pyarrow.Array:
        return pc.is_in(self.values, pyarrow.array(list(values), self.values.type))


@dataclass
class Survey:
    origin: str
    columns: list[Tally]
    lines: NDArray[np.int64]
    sampled: bool
    sheets: Codes
    """Each row's place among the sheets that were read."""

    @property
    def rows(self) -> int:
        return len(self.lines)

    def only(self, rows: Mask) -> "Survey":
        if rows.all():
            return self
        columns = [column.without(~rows) for column in self.columns]
        return replace(self, columns=columns, lines=self.lines[rows], sheets=self.sheets[rows])


def survey(sheets: Sequence[Sheet], headings: Sequence[str], progress: Callable[[float], Any]) -> Survey:
    first = sheets[0].grid
    chunks: list[list[Cells]] = [[] for _ in headings]
    lines, owners, count = [], [], 0
    for index, sheet in enumerate(sheets):
        places = list(map(sheet.place_of, headings))
        for block in ahead(sheet.blocks()):
            if (count := count + len(block.lines)) * len(headings) > MAX_CELLS:
                raise Invalid(
                    f"{sheet.grid.origin} is over the limit of {MAX_CELLS:,} cells for an import. "
                    "Import its first rows, then load it all with that catalog and `iris load`."
                )
            lines.append(block.lines)
            owners.append(np.full(len(block.lines), index, np.int32))
            for parts, place in zip(chunks, places, strict=True):
                parts.append(_untimed(block.columns[place]).cast(pyarrow.large_string()))
            progress((index + sheet.grid.done) / len(sheets))
    if not count:
        raise Invalid(f"{first.origin} has a header and no rows.")

    def tally(heading: str, parts: list[Cells]) -> Tally:
        found = Tally.of(heading, pyarrow.chunked_array(parts), heading in first.texts)
        parts.clear()
        return found

    with ThreadPoolExecutor(min(os.cpu_count() or 1, 4)) as threads:
        columns = list(threads.map(tally, headings, chunks))
    return Survey(first.origin, columns, np.concatenate(lines), first.sampled, np.concatenate(owners))


def _untimed(cells: Cells) -> Cells:
    first = first_filled(cells)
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
