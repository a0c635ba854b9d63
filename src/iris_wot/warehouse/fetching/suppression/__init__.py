"""Small-cell suppression: which cells of an answer are withheld, metric by metric. docs/small-cells.md has the promise.

`census` counts who contributes, `pools` keeps other answers from giving a small group away, and `margins` keeps this
answer's own totals from doing so. All of it is decided before any amount is read.
"""

import asyncio
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.cells import Place, Spot, spot_of
from iris_wot.warehouse.fetching.frame import Frame, Window
from iris_wot.warehouse.fetching.statements import Select, side_by_side
from iris_wot.warehouse.fetching.suppression import margins
from iris_wot.warehouse.fetching.suppression.axes import OVER_TIME, Axis, Calendar, axes_of, calendar_of
from iris_wot.warehouse.fetching.suppression.census import Atom, take_census
from iris_wot.warehouse.fetching.suppression.measures import measures_of
from iris_wot.warehouse.fetching.suppression.pools import Path, Tally, pools, together
from iris_wot.warehouse.fetching.windows import is_stock

#: The dimensions that a cell is not rolled up over, time aside.
Level = tuple[str, ...]

K = TypeVar("K")


async def withheld(frame: Frame, fact: str, select: Select) -> dict[str, set[Spot]]:
    """For each of the frame's metrics of one fact."""
    metrics = frame.metrics_of(fact)
    if not frame.guards(fact):
        return {name: set() for name in metrics}
    measures = {name: measures_of(frame, name) for name in metrics}
    tests = list(dict.fromkeys(test for own in measures.values() for test in own))
    calendar = calendar_of(frame, fact)
    axes = axes_of(frame, fact, calendar)
    censuses = await side_by_side(take_census(frame, fact, axis, calendar, tests, select) for axis in axes)
    found = await asyncio.to_thread(_Answer(frame, fact, calendar).withheld, dict(zip(axes, censuses, strict=True)))
    return {name: set().union(*(found[tests.index(test)] for test in own)) for name, own in measures.items()}


@dataclass(frozen=True, eq=False)
class _Column:
    """A window of the answer, with the levels at which it has cells."""

    prior: bool
    step: str | None
    levels: tuple[Level, ...]


@dataclass
class _Line:
    """All that differs from some cells along one axis alone."""

    column: _Column | None
    """None over time."""
    level: Level
    leaves: dict[Path, list[Atom]]


class _Answer:
    """The cells that a frame reads of one fact."""

    def __init__(self, frame: Frame, fact: str, calendar: Calendar) -> None:
        self.frame, self.fact, self.calendar, self.least = frame, fact, calendar, frame.source.catalog.min_cell
        windows: list[tuple[Window | None, _Column]] = [
            (frame.current, _Column(False, None, frame.levels)),
            (frame.prior, _Column(True, None, frame.levels)),
            *((step, _Column(False, step.period.label, tuple({frame.breakdown: 0, (): 0}))) for step in frame.steps),
        ]
        self.nets = next((own.nets for own in frame.reckonings.values() if own.nets), None)
        self.levels = list(dict.fromkeys(level for _, column in windows for level in column.levels))
        self.columns: dict[int, list[_Column]] = defaultdict(list)
        for window, column in windows:
            for span in calendar.spans_in(window.days.get(fact, ())) if window else ():
                self.columns[span].append(column)

    def withheld(self, censuses: Mapping[Axis, Sequence[Atom]]) -> dict[int, set[Spot]]:
        """By measure. Those that have the same contributors, as most do, are worked out once."""
        atoms = [atom for each in censuses.values() for atom in each]
        found: dict[int, set[Spot]] = defaultdict(set)
        alike = defaultdict(list)
        for measure, tallies in enumerate(zip(*(atom.tallies for atom in atoms), strict=True)):
            alike[tallies].append(measure)
        if risky := [measures for tallies, measures in alike.items() if any(tally.small for tally in tallies)]:
            lines = [line for axis, each in censuses.items() for line in self._lines(axis, each)]
            cells = self._cells(next(iter(censuses.values())))
            for measures in risky:
                found |= dict.fromkeys(measures, self._withheld(cells, lines, measures[0]))
        return found

    def _cells(self, atoms: Sequence[Atom]) -> dict[Spot, list[Atom]]:
        cells = defaultdict(list)
        for atom in atoms:
            for column in self.columns[atom.span] if atom.kept else ():
                for level in column.levels:
                    cells[column.prior, self._place(column, level, atom)].append(atom)
        return cells

    def _lines(self, axis: Axis, atoms: Sequence[Atom]) -> Iterator[_Line]:
        """Those that a cell of the answer lies on."""
        timed = axis == OVER_TIME
        paths = [self.calendar.paths[a.span] if timed else tuple(a.values[name] for name in axis) for a in atoms]
        for level in self.levels:
            others = [name for name in level if name not in axis]
            inside = {span: [each for each in own if level in each.levels] for span, own in self.columns.items()}
            lines: dict[tuple[_Column | None, Path], dict[Path, list[Atom]]] = defaultdict(lambda: defaultdict(list))
            for atom, path in zip(atoms, paths, strict=True):
                if self.nets and level == self.nets[:1] and atom.values[level[0]] == self.nets[1]:
                    continue
                fixed = tuple(atom.values[name] for name in others)
                for column in (None,) if timed else inside.get(atom.span, ()):
                    lines[column, fixed][path].append(atom)
            for (column, _), leaves in lines.items():
                if any(own[0].kept for own in leaves.values()):
                    yield _Line(column, level, leaves)

    def _withheld(self, cells: Mapping[Spot, list[Atom]], lines: Sequence[_Line], measure: int) -> set[Spot]:
        def tallied(groups: Mapping[K, list[Atom]]) -> dict[K, Tally]:
            found = {
                key: together([a.tallies[measure] for a in own], self.least) if own[1:] else own[0].tallies[measure]
                for key, own in groups.items()
            }
            return {key: tally for key, tally in found.items() if tally.rows}

        split: set[Spot] = set()
        for line in lines:
            for pool in pools(tallied(line.leaves), self.least):
                holders = {self._holders(line, line.leaves[path][0]) for path in pool}
                split |= frozenset.union(*holders) - frozenset.intersection(*holders)
        hidden, tallies = set(), tallied(cells)
        known = self.nets and spot_of(False, dict([self.nets]), self.frame.dimensions)[1]
        for prior in (False, True):
            own = {place: tally for (when, place), tally in tallies.items() if when == prior}
            seeds = {place for place, tally in own.items() if tally.small or (prior, place) in split}
            hidden |= {(prior, place) for place in margins.protected(own, seeds, self.least, self._closing(), known)}
        return hidden

    def _holders(self, line: _Line, atom: Atom) -> frozenset[Spot]:
        """The cells on a line that an atom is in."""
        columns = () if not atom.kept else [line.column] if line.column else self.columns[atom.span]
        return frozenset((c.prior, self._place(c, line.level, atom)) for c in columns if line.level in c.levels)

    def _place(self, column: _Column, level: Level, atom: Atom) -> Place:
        return tuple(
            column.step if name == PERIOD else atom.values[name] if name in level else None
            for name in self.frame.dimensions
        )

    def _closing(self) -> tuple[int, str | None] | None:
        frame, fact = self.frame, self.fact
        if not frame.steps or not is_stock(frame.source, fact):
            return None
        labels = (step.period.label for step in frame.steps if step.days.get(fact) == frame.current.days.get(fact))
        return frame.dimensions.index(PERIOD), next(labels, None)
