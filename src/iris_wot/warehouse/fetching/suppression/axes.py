"""The axes along which another answer can differ from this one: each dimension that it names, and its dates."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import islice

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.windows import DAY, Days, divided, is_stock
from iris_wot.warehouse.periods import Grain
from iris_wot.wot.agent.desk import Stop

#: A dimension, after those that it lies in: region, branch.
Axis = tuple[str, ...]

OVER_TIME: Axis = (PERIOD,)
MAX_AXES = 64

_GRAINS: tuple[Grain, ...] = ("year", "quarter", "month")


@dataclass(frozen=True)
class Calendar:
    """A fact's days, in spans that lie wholly inside or outside each window of the answer."""

    starts: list[date]
    paths: list[tuple[date, ...]]
    """Of a flow's spans, the first day of the year, quarter, month and day, as far down as each is divided."""
    read: list[Days]
    """The days of all the windows."""

    def spans_in(self, ranges: Sequence[Days]) -> list[int]:
        return [at for days in ranges for at in range(*(bisect_left(self.starts, day) for day in days))]


def calendar_of(frame: Frame, fact: str) -> Calendar:
    windows = filter(None, (frame.current, frame.prior, *frame.steps))
    read = sorted({days for window in windows for days in window.days.get(fact, ())})
    if is_stock(frame.source, fact):
        return Calendar([start for start, _ in read], [], read)
    covered = frame.source.coverage[fact]
    edges = {day for days in read for day in days if covered.first < day <= covered.last}

    def spans(days: Days, above: tuple[date, ...]) -> Iterator[tuple[date, ...]]:
        if len(above) == len(_GRAINS):
            yield from ((*above, days[0] + DAY * offset) for offset in range((days[1] - days[0]).days))
            return
        for step in divided(days, _GRAINS[len(above)], frame.source.catalog.fiscal_year_start):
            inside, path = (max(step.start, days[0]), min(step.end, days[1])), (*above, step.start)
            yield from spans(inside, path) if any(inside[0] < edge < inside[1] for edge in edges) else [path]

    paths = list(spans((covered.first, covered.last + DAY), ()))
    return Calendar([max(path[-1], covered.first) for path in paths], paths, read)


def axes_of(frame: Frame, fact: str, calendar: Calendar) -> list[Axis]:
    """A stock's dates are no axis, since its snapshots do not add up. With no axis at all, there is the empty one."""
    outer = defaultdict(set, {name: set(each) for name, each in frame.source.nesting[fact].within.items()})
    named = sorted({*frame.breakdown, *(each.dimension for each in frame.conditions if not each.of_scope)})
    innermost = [name for name in named if not any(name in outer[other] for other in named)]
    axes = list(islice((axis for name in innermost for axis in _chains(name, outer)), MAX_AXES + 1))
    if len(axes) > MAX_AXES:
        raise Stop("denied", "These groups are so fine that they could identify someone. Ask about wider ones.")
    if calendar.paths and any(len(calendar.spans_in([days])) < len(calendar.starts) for days in calendar.read):
        axes.append(OVER_TIME)
    return axes or [()]


def _chains(name: str, outer: Mapping[str, set[str]]) -> Iterator[Axis]:
    nearest = sorted(outer[name].difference(*(outer[each] for each in outer[name])))
    if not nearest:
        yield (name,)
    yield from ((*chain, name) for each in nearest for chain in _chains(each, outer))
