"""Small-cell suppression: which cells of an answer are withheld, metric by metric. docs/small-cells.md has the promise.

`census` counts who contributes, `pools` keeps other answers from giving a small group away, and `margins` keeps this
answer's own totals from doing so. All of it is decided before any amount is read.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.cells import Place
from iris_wot.warehouse.fetching.plan import Plan, Window
from iris_wot.warehouse.fetching.statements import Select, side_by_side
from iris_wot.warehouse.fetching.suppression import margins
from iris_wot.warehouse.fetching.suppression.axes import OVER_TIME, Axis, Calendar, axes_of, calendar_of
from iris_wot.warehouse.fetching.suppression.census import Atom, take_census
from iris_wot.warehouse.fetching.suppression.measures import measures_of
from iris_wot.warehouse.fetching.suppression.pools import Path, Tally, pools, together
from iris_wot.warehouse.fetching.windows import is_stock

#: A cell of the answer: whether it is of the prior window, and its place there.
Spot = tuple[bool, Place]
#: The dimensions that a cell is not rolled up over, time aside.
Level = tuple[str, ...]


async def withheld(plan: Plan, fact: str, select: Select) -> dict[str, set[Spot]]:
    """For each of the plan's metrics of one fact."""
    metrics = plan.metrics_of(fact)
    if plan.source.catalog.min_cell < 2:
        return {name: set() for name in metrics}
    measures = {name: measures_of(plan.source, name) for name in metrics}
    tests = list(dict.fromkeys(test for own in measures.values() for test in own))
    calendar = calendar_of(plan, fact)
    axes = axes_of(plan, fact, calendar)
    censuses = await side_by_side(take_census(plan, fact, axis, calendar, tests, select) for axis in axes)
    answer = _Answer(plan, fact, calendar)
    found = await asyncio.to_thread(
        lambda: {test: answer.withheld(dict(zip(axes, censuses, strict=True)), at) for at, test in enumerate(tests)}
    )
    return {name: set().union(*(found[test] for test in own)) for name, own in measures.items()}


@dataclass(frozen=True)
class _Column:
    """A window of the answer, with the levels at which it has cells."""

    prior: bool
    step: str | None
    levels: tuple[Level, ...]


class _Answer:
    """The cells that a plan reads of one fact."""

    def __init__(self, plan: Plan, fact: str, calendar: Calendar) -> None:
        self.plan, self.fact, self.calendar, self.least = plan, fact, calendar, plan.source.catalog.min_cell
        windows: list[tuple[Window | None, _Column]] = [
            (plan.current, _Column(False, None, plan.levels)),
            (plan.prior, _Column(True, None, plan.levels)),
            *((step, _Column(False, step.period.label, tuple({plan.breakdown: 0, (): 0}))) for step in plan.steps),
        ]
        self.levels = list(dict.fromkeys(level for _, column in windows for level in column.levels))
        self.columns: dict[int, list[_Column]] = defaultdict(list)
        for window, column in windows:
            for span in calendar.spans_in(window.days.get(fact, ())) if window else ():
                self.columns[span].append(column)

    def withheld(self, censuses: Mapping[Axis, Sequence[Atom]], measure: int) -> set[Spot]:
        if not any(atom.tallies[measure].small for atoms in censuses.values() for atom in atoms):
            return set()
        split = {spot for axis, atoms in censuses.items() for spot in self._splitting(axis, atoms, measure)}
        parts: dict[bool, dict[Place, list[Tally]]] = {False: defaultdict(list), True: defaultdict(list)}
        for atom in next(iter(censuses.values())):
            for column in self.columns[atom.span] if atom.kept and atom.tallies[measure].rows else ():
                for level in column.levels:
                    parts[column.prior][self._place(column, level, atom)].append(atom.tallies[measure])
        found: set[Spot] = set()
        for prior, places in parts.items():
            cells = {place: together(tallies, self.least) for place, tallies in places.items()}
            seeds = {place for place, tally in cells.items() if tally.small or (prior, place) in split}
            found |= {(prior, place) for place in margins.protected(cells, seeds, self.least, self._closing())}
        return found

    def _splitting(self, axis: Axis, atoms: Sequence[Atom], measure: int) -> Iterator[Spot]:
        """The cells that hold part of a pool. A line is all that differs from a cell along the axis alone."""
        lines: dict[object, dict[Path, list[Tally]]] = defaultdict(lambda: defaultdict(list))
        holders: dict[tuple[object, Path], set[Spot]] = {}
        for atom in (atom for atom in atoms if atom.tallies[measure].rows):
            path = self.calendar.paths[atom.span] if axis == OVER_TIME else tuple(atom.values[name] for name in axis)
            for level in self.levels:
                fixed = tuple(atom.values[name] for name in level if name not in axis)
                inside = [column for column in self.columns[atom.span] if level in column.levels]
                for when, columns in [(None, inside)] if axis == OVER_TIME else [(each, [each]) for each in inside]:
                    line = when, level, fixed
                    lines[line][path].append(atom.tallies[measure])
                    holders[line, path] = {(c.prior, self._place(c, level, atom)) for c in columns if atom.kept}
        for key, leaves in lines.items():
            for pool in pools({path: together(each, self.least) for path, each in leaves.items()}, self.least):
                spots = [holders[key, path] for path in pool]
                yield from set.union(*spots) - set.intersection(*spots)

    def _place(self, column: _Column, level: Level, atom: Atom) -> Place:
        return tuple(
            column.step if name == PERIOD else atom.values[name] if name in level else None
            for name in self.plan.query.dimensions
        )

    def _closing(self) -> tuple[int, str | None] | None:
        plan, fact = self.plan, self.fact
        if not plan.steps or not is_stock(plan.source, fact):
            return None
        labels = (step.period.label for step in plan.steps if step.days.get(fact) == plan.current.days[fact])
        return plan.query.dimensions.index(PERIOD), next(labels, None)
