"""The arithmetic of totals: which rows of a column are the sum of which others. Each search is linear."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iris_wot.warehouse.drafting.survey import Codes, Mask, Tally
from iris_wot.warehouse.drafting.words import says

Whole = NDArray[np.int64]

_MAX_DECIMALS = 4
_MAX_LEVELS = 4
#: Rounding never explains more than this share of a total.
_ROUNDING = 1e-3


class Amounts:
    """A column of numbers as whole units of its last decimal, so that sums are exact."""

    def __init__(self, tally: Tally) -> None:
        self.heading, numbers = tally.heading, tally.numbers
        self.filled: Mask = ~np.isnan(numbers)[tally.codes]
        known = np.nan_to_num(numbers)
        room = int(np.floor(np.log10(2.0**61 / max(float(np.abs(known) @ tally.counts), 1))))
        fitting = (digits for digits in range(_MAX_DECIMALS + 1) if _is_whole(known * 10.0**digits))
        self.decimals = min(needed := next(fitting, _MAX_DECIMALS + 1), _MAX_DECIMALS, room)
        self.exact = self.decimals == needed
        self._distinct = np.rint(known * 10.0**self.decimals).astype(np.int64)
        self.units: Whole = self._distinct[tally.codes]

    @property
    def is_money(self) -> bool:
        return says(self.heading, "money")

    @cached_property
    def step(self) -> int:
        """What all its values are a multiple of. The rounder they are, the likelier a sum is by chance."""
        return int(np.gcd.reduce(self._distinct)) or 1

    def decimal(self, units: Any) -> Decimal:
        return Decimal(int(units)).scaleb(-self.decimals)

    def slack(self, stated: Whole, counts: Whole, *, rounded: bool) -> NDArray[np.float64]:
        """How far a total can be from its rows if each was rounded, or if it alone was written without cents."""
        if self.exact and not rounded:
            return np.zeros(len(stated))
        one = 10 ** max(self.decimals, 0)
        each = np.minimum((counts + 1) / 2, np.sqrt(counts) + 0.5) + (stated % one == 0) * (one // 2)
        found: NDArray[np.float64] = np.minimum(each, np.abs(stated) * _ROUNDING)
        return found


def _is_whole(values: NDArray[np.float64]) -> bool:
    return bool((np.abs(values - np.rint(values)) <= 1e-6 + np.abs(values) * 1e-15).all())


@dataclass(frozen=True)
class Match:
    """Rows that may be totals, each with the span of data that comes nearest to it."""

    at: Whole
    data: Mask
    start: Whole
    end: Whole
    rounded: bool
    levels: int = 0
    """Where they stand apart from their rows: how many times over they hold the sum of all the data."""

    def held(self, column: Amounts) -> tuple[Whole, Whole, Whole]:
        """For each, what it states, what its rows add up to, and how many those are."""
        sums, counts = running(column.units * self.data), running(self.data)
        stated = column.units[self.at]
        if self.levels:
            whole = stated.sum(), self.levels * sums[-1], counts[-1]
            return np.full(len(stated), whole[0]), np.full(len(stated), whole[1]), np.full(len(stated), whole[2])
        return stated, sums[self.end] - sums[self.start], counts[self.end] - counts[self.start]

    def agrees(self, column: Amounts) -> Mask:
        stated, summed, counts = self.held(column)
        near = np.abs(stated - summed) <= column.slack(stated, counts, rounded=self.rounded)
        agreeing: Mask = near & (counts > 0) & column.filled[self.at]
        return agreeing

    def covers(self) -> bool:
        """Whether every row of data is in some total."""
        size = len(self.data) + 1
        depth = np.cumsum(np.bincount(self.start, minlength=size) - np.bincount(self.end, minlength=size))
        return bool(self.levels or (depth[:-1][self.data] > 0).all())


def running(values: NDArray[Any]) -> Whole:
    """The sum of those before each place, and of all."""
    return np.concatenate([[0], np.cumsum(values, dtype=np.int64)])


def match(column: Amounts, totals: Mask, data: Mask, groups: Sequence[Codes], *, rounded: bool) -> Match:
    """Totals stand under their rows or over them, at several levels. `groups` are the columns of labels."""
    at = np.flatnonzero(totals & column.filled)
    sums, counts = running(column.units * data), running(data)
    best, most = Match(at, data, at, at, rounded), -1
    for under in (True, False):
        search = _Search(column, at, sums, counts, rounded)
        search.nest(under=under)
        if len(at) > 1 and (len(search.left) < len(at) or rounded):
            for codes in groups:
                search.group(codes, data, under=under)
        if (found := len(at) - len(search.left)) > most:
            best, most = Match(at, data, search.start, search.end, rounded), found
        if most == len(at):
            return best
    for levels in range(1, min(len(at), _MAX_LEVELS - 1) + 1):
        stated = column.units[at].sum(keepdims=True)
        if sums[-1] and abs(stated[0] - levels * sums[-1]) <= column.slack(stated, counts[-1:], rounded=rounded)[0]:
            return Match(at, data, best.start, best.end, rounded, levels)
    return best


class _Search:
    def __init__(self, column: Amounts, at: Whole, sums: Whole, counts: Whole, rounded: bool) -> None:
        self._column, self._at, self._sums, self._counts, self._rounded = column, at, sums, counts, rounded
        self.start, self.end, self._gap = at.copy(), at.copy(), np.full(len(at), np.inf)
        #: Those that no span has matched yet.
        self.left = np.arange(len(at))

    def nest(self, *, under: bool) -> None:
        """Each level's rows reach to the last total that a lower level left unmatched."""
        size = len(self._sums) - 1
        for _ in range(_MAX_LEVELS):
            at, before = self._at[self.left], len(self.left)
            spans = (np.append(0, at)[:-1], at) if under else (at, np.append(at, size)[1:])
            self._offer(spans[0], spans[1], nearer=self.left == (len(self._at) - 1 if under else 0))
            if len(self.left) == before:
                break
        at = self._at[self.left]
        self._offer(*((at * 0, at) if under else (at, at * 0 + size)))
        self._offer(self.left * 0, self.left * 0 + size)

    def group(self, codes: Codes, data: Mask, *, under: bool) -> None:
        """The neighbouring rows that share a label, since a group of one row is often given no subtotal."""
        rows = np.flatnonzero(data)
        if len(self.left) and len(rows):
            firsts, at = rows[np.append(True, np.diff(codes[rows]) != 0)], self._at[self.left]
            edges = np.concatenate([[0], firsts, [len(data)] * 2])
            place = np.searchsorted(firsts, at)
            self._offer(*((edges[place], at) if under else (at, edges[place + 2])))

    def _offer(self, start: Whole, end: Whole, nearer: Mask | bool = False) -> None:
        """One that agrees with no span keeps its first, unless it may be a grand total and takes the `nearer`."""
        stated, counts = self._column.units[self._at[self.left]], self._counts[end] - self._counts[start]
        gap = np.where(counts > 0, np.abs(stated - (self._sums[end] - self._sums[start])), np.inf)
        agreeing, known = gap <= self._column.slack(stated, counts, rounded=self._rounded), self._gap[self.left]
        taken = agreeing | ((gap < known) & (np.isinf(known) | nearer))
        which = self.left[taken]
        self.start[which], self.end[which], self._gap[which] = start[taken], end[taken], gap[taken]
        self.left = self.left[~agreeing]


def chain(values: Whole, slack: float) -> Whole:
    """The places of subtotals that nothing marks, under their rows. There are none unless they reach the last row."""
    sums = running(values)
    # A row is the sum of those from `start` on if its key is the sum of those before `start`.
    keys, size = sums[:-1] - values, len(values)
    found: list[int] = []
    waiting: list[list[int]] = [[] for _ in range(_MAX_LEVELS)]
    start = lone = 0
    while start < size:
        alone = start + 1 < size and values[start] == values[start + 1] != 0
        at = start + 1 if alone else _first(keys, values, start + 2, sums[start], slack)
        if at is None:
            return np.zeros(0, np.int64)
        lone, level = lone + bool(alone), 0
        if lone > 20 + len(found) / 2:  # a column that repeats itself
            return np.zeros(0, np.int64)
        while True:
            found.append(at)
            waiting[level].append(int(values[at]))
            if level + 1 == _MAX_LEVELS or at + 1 == size or abs(values[at + 1] - sum(waiting[level])) > slack:
                break
            waiting[level], level, at = [], level + 1, at + 1
        waiting[level] = [sum(waiting[level])]
        start = at + 1
    return np.array(found if 2 * lone < len(found) else [], np.int64)


def _first(keys: Whole, values: Whole, start: int, key: int, slack: float) -> int | None:
    """In windows that double, so that a search costs no more than the rows that it passes."""
    width = 64
    while start < len(keys):
        window = slice(start, start + width)
        if (hits := (np.abs(keys[window] - key) <= slack) & (values[window] != 0)).any():
            return start + int(hits.argmax())
        start, width = start + width, 2 * width
    return None
