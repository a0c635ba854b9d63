"""Finding one's way in `data_summary`: its cells, their values and their peers."""

from collections import defaultdict
from collections.abc import Iterable
from decimal import Decimal
from functools import cached_property

from iris_wot.reports import shapes
from iris_wot.reports.recipes import Cell
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import DataSummary, Group, Slice

TOTAL = Cell()


class Cells:
    """An index over one summary, built once so that every look-up takes constant time."""

    def __init__(self, summary: DataSummary, compared: bool = False) -> None:
        """`compared`: its periods were set side by side, and make up no whole."""
        self.summary, self.compared = summary, compared and PERIOD in summary.dimensions
        self.catalog = summary.catalog
        self.steps = {step.label: step for step in summary.steps}
        self._cells: dict[int, Cell] = {}
        self._negative: dict[tuple[str, frozenset[str], bool], list[Group]] = {}
        self._places: dict[bool, dict[tuple[str, str], set[int]]] = {}
        self._groups = {
            (prior, frozenset(group.keys.items())): group
            for prior, part in ((False, summary.current), (True, summary.prior))
            if part
            for level in ((part.total,), part.groups, *part.subtotals.values())
            for group in level
        }

    def slice(self, prior: bool = False) -> Slice:
        return self.summary.prior if prior and self.summary.prior else self.summary.current

    def group(self, cell: Cell) -> Group | None:
        return self._groups.get((cell.prior, frozenset(cell.keys.items())))

    def value(self, metric: str, cell: Cell) -> Decimal | None:
        group = self.group(cell)
        return group.values.get(metric) if group else None

    def spans_compared(self, cell: Cell) -> bool:
        """It would add up periods that were only compared."""
        return self.compared and PERIOD not in cell.keys

    def tells(self, metric: str, cell: Cell) -> bool:
        """False for a total that says nothing: a share's 100%, or one that an analysis does not have."""
        if self.spans_compared(cell) or shapes.is_own_whole(self.summary, metric, cell.keys):
            return False
        own = self.catalog.metrics[metric]
        if cell.keys.keys() >= set(self.summary.dimensions) or not (own.derived or own.apart):
            return True
        return self.value(metric, cell) is not None or self.withheld(metric, cell)

    def address(self, cell: Cell) -> str:
        """What a page sends back to ask for the evidence of a cell that the summary has."""
        return f"c{self._addresses[cell.prior, frozenset(cell.keys.items())]}"

    def at(self, address: str) -> Cell | None:
        found = (spot for spot, number in self._addresses.items() if f"c{number}" == address)
        return next((Cell(keys=self._groups[spot].keys, prior=spot[0]) for spot in found), None)

    @cached_property
    def _addresses(self) -> dict[tuple[bool, frozenset[tuple[str, str]]], int]:
        return {spot: number for number, spot in enumerate(self._groups)}

    def hides(self, metric: str, dimensions: Iterable[str], prior: bool = False) -> bool:
        """Some group of this breakdown is withheld, so nothing can be said of them all."""
        return self.slice(prior).withholds(metric, set(dimensions))

    def withheld(self, metric: str, cell: Cell) -> bool:
        group = self.group(cell)
        return group is not None and metric in group.withheld

    def level(self, dimensions: Iterable[str], prior: bool = False) -> tuple[Group, ...]:
        """Every group of exactly these dimensions; none if the summary has no such breakdown."""
        wanted, part = set(dimensions), self.slice(prior)
        if not wanted:
            return (part.total,)
        if wanted == set(self.summary.dimensions):
            return part.groups
        return part.subtotals.get(wanted.pop(), ()) if len(wanted) == 1 else ()

    def negative(self, metric: str, dimensions: Iterable[str], prior: bool) -> list[Group]:
        """The groups of that `level` that are below zero."""
        if (key := (metric, frozenset(dimensions), prior)) not in self._negative:
            self._negative[key] = [group for group in self.level(key[1], prior) if (group.values.get(metric) or 0) < 0]
        return self._negative[key]

    def shown(self, dimensions: Iterable[str]) -> tuple[Group, ...]:
        """The groups of a breakdown that the answer keeps after its top N or thresholds."""
        wanted, groups = tuple(dimensions), self.summary.current.groups
        kept = tuple(groups[place] for place in self.summary.shown) if groups else ()
        if wanted and set(wanted) == set(self.summary.dimensions):
            return kept
        return self.level(wanted)

    @property
    def cut(self) -> bool:
        """A top N or a threshold left some groups out of the answer."""
        return len(self.summary.shown) < len(self.summary.current.groups)

    def partial(self, cell: Cell) -> bool:
        """The data covers only part of its step."""
        return cell.keys.get(PERIOD) in self.summary.incomplete_steps

    def whole(self, metric: str, cell: Cell) -> bool:
        """It can be compared with other steps. A stock always can, as long as its date is given."""
        return self.catalog.is_stock(metric) or not self.partial(cell)

    def whole_steps(self, metric: str) -> list[Cell]:
        """The steps of a trend that have a value and can be compared, in time order."""
        steps = [Cell(keys={PERIOD: label}) for label in self.steps]
        return [cell for cell in steps if self.whole(metric, cell) and self.value(metric, cell) is not None]

    def comparable(self, metric: str) -> bool:
        """The prior window can stand beside this one: for a flow, both are whole or they are equally long."""
        now, before = self.summary.current, self.summary.prior
        if before is None:
            return False
        if self.catalog.is_stock(metric) or (now.complete and before.complete):
            return True
        days = [(part.period.end - part.period.start).days for part in (now, before)]
        return abs(days[0] - days[1]) <= 1

    def ranked(self, groups: Iterable[Group], metric: str, lowest: bool = False) -> list[tuple[Cell, Decimal]]:
        """The groups that have a value, largest first. Ties keep their order."""
        known = [(self.cell(group), value) for group in groups if (value := group.values.get(metric)) is not None]
        return sorted(known, key=lambda pair: pair[1], reverse=not lowest)

    def cell(self, group: Group) -> Cell:
        """The current cell with the keys of one of the summary's groups."""
        if id(group) not in self._cells:
            self._cells[id(group)] = Cell(keys=group.keys)
        return self._cells[id(group)]

    def places(self, cell: Cell) -> set[int]:
        """Where the groups that make up a cell stand in its slice. The cell must have keys."""
        if cell.prior not in self._places:
            index = self._places[cell.prior] = defaultdict(set)
            for place, group in enumerate(self.slice(cell.prior).groups):
                for key in group.keys.items():
                    index[key].add(place)
        return set.intersection(*(self._places[cell.prior][key] for key in cell.keys.items()))


def before(cell: Cell) -> Cell:
    return Cell(keys=cell.keys, prior=True)
