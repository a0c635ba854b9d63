"""Which days of each fact answer for a period.

A flow sums over the days. A stock is read at the fact's last snapshot among them, whatever the filters:

    branch   Oct   Nov   Dec  |  Q4
    Lyon      10    11    12  |  12
    Nice       5     4        |  absent, since it is gone at the close
"""

from bisect import bisect_left
from collections.abc import Iterable, Sequence
from datetime import date, timedelta

from iris_wot.warehouse.periods import MONTHS, Grain, Period, add_months, between, containing
from iris_wot.warehouse.source import Source

DAY = timedelta(days=1)

#: Half-open.
Days = tuple[date, date]


def is_stock(source: Source, fact: str) -> bool:
    return source.catalog.facts[fact].kind == "stock"


def extent(source: Source, fact: str) -> Days:
    """The days that a fact speaks for. A month with any row counts whole, since quiet days leave no row."""
    covered = source.coverage[fact]
    end = add_months(covered.last.replace(day=1), 1)
    return covered.first.replace(day=1), min(end, source.catalog.as_of + DAY)


def closing(source: Source, fact: str, days: Days) -> date | None:
    snapshots = source.coverage[fact].snapshots
    place = bisect_left(snapshots, days[1])
    return snapshots[place - 1] if place and snapshots[place - 1] >= days[0] else None


def has_data(source: Source, fact: str, days: Days) -> bool:
    if is_stock(source, fact):
        return closing(source, fact, days) is not None
    return overlap(days, extent(source, fact)) is not None


def is_complete(source: Source, fact: str, days: Days) -> bool:
    """A flow needs all its days. A stock needs only that no later snapshot is due among them."""
    start, end = extent(source, fact)
    if not is_stock(source, fact):
        return start <= days[0] and days[1] <= end
    snapshots = source.coverage[fact].snapshots
    if len(snapshots) == 1:
        return days[1] <= end
    before, last = snapshots[-2] + DAY, snapshots[-1] + DAY
    months = months_between(before, last)
    due = (add_months(last, months) if months else last + (last - before)) - DAY
    return days[1] <= due


def overlap(one: Days, other: Days) -> Days | None:
    start, end = max(one[0], other[0]), min(one[1], other[1])
    return (start, end) if start < end else None


def hull(ranges: Iterable[Days]) -> Days:
    starts, ends = zip(*ranges, strict=True)
    return min(starts), max(ends)


def merged(ranges: Iterable[Days]) -> list[Days]:
    result: list[Days] = []
    for start, end in sorted(ranges):
        if result and start <= result[-1][1]:
            result[-1] = (result[-1][0], max(end, result[-1][1]))
        else:
            result.append((start, end))
    return result


def months_between(start: date, end: date) -> int:
    """Zero unless it is a whole number of months."""
    return (end.year - start.year) * 12 + end.month - start.month if start.day == end.day else 0


def divided(days: Days, grain: Grain, year_start: int) -> list[Period]:
    """The whole years, halves, quarters or months that some days touch."""
    steps = [containing(days[0], grain, year_start)]
    while steps[-1].end < days[1]:
        steps.append(containing(steps[-1].end, grain, year_start))
    return steps


def earlier(asked: Days, covered: Days, year_starts: Sequence[int]) -> Days | None:
    """The comparable days before: as far into the period before as the data goes into this one.

    Part of a year that starts with the year, and is no month, quarter or half, is set against the year before.
    """
    start, end = asked
    months = months_between(start, end)
    named = any(
        months == size and containing(start, grain, y).start == start
        for grain, size in MONTHS.items()
        for y in year_starts
    )
    if not named and start.day == 1 and start.month in year_starts and 31 < (end - start).days < 366:
        months = 12
    try:
        if months:
            return add_months(covered[0], -months), add_months(covered[1], -months)
        return covered[0] - (end - start), covered[1] - (end - start)
    except (ValueError, OverflowError):
        return None


def as_period(days: Days, named: Iterable[Period], year_start: int) -> Period:
    """Under the name that the question gave these days, if it gave one."""
    return next((period for period in named if (period.start, period.end) == days), between(*days, year_start))


def describe(source: Source, fact: str) -> str:
    covered = source.coverage[fact]
    if 0 < len(covered.snapshots) <= 6:
        return f"is recorded at {', '.join(map(str, covered.snapshots))} only"
    if covered.snapshots:
        return f"is recorded at {len(covered.snapshots)} dates from {covered.first} to {covered.last}"
    return f"covers {covered.first} to {covered.last}"
