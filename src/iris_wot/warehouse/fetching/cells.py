"""Cells: what one measure comes to at a group, a subtotal or the total."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Context, Decimal
from typing import NamedTuple

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.frame import Slot

#: For each of a frame's dimensions, its value, or None where it is rolled up.
Place = tuple[str | None, ...]
#: Whether it is of the prior window, and its place there.
Spot = tuple[bool, Place]

EXACT = Context(prec=80, rounding=ROUND_HALF_UP)


class Cell(NamedTuple):
    value: Decimal | None
    """Not yet rounded. None is not available."""
    operands: tuple[Decimal, Decimal] | None = None
    withheld: bool = False


ZERO, MISSING, WITHHELD = Cell(Decimal(0)), Cell(None), Cell(None, withheld=True)


@dataclass(frozen=True)
class Table:
    dimensions: tuple[str, ...]
    cells: Mapping[Spot, Cell]
    """Those that have rows."""
    covered: frozenset[Slot]
    """The windows that the data speaks for."""
    absent: Cell = MISSING
    """What a group with no rows comes to in those."""

    def at(self, spot: Spot) -> Cell:
        return self.cells.get(spot) or (self.absent if self.slot(spot) in self.covered else MISSING)

    def slot(self, spot: Spot) -> Slot:
        return spot[0], spot[1][self.dimensions.index(PERIOD)] if PERIOD in self.dimensions else None

    def keys(self, spot: Spot) -> dict[str, str]:
        return {name: value for name, value in zip(self.dimensions, spot[1], strict=True) if value is not None}


def spot_of(prior: bool, keys: Mapping[str, str | None], dimensions: Sequence[str]) -> Spot:
    """Rolled up over whatever `keys` lacks."""
    return prior, tuple(map(keys.get, dimensions))


def quotient(above: Decimal, below: Decimal) -> Decimal | None:
    return EXACT.divide(above, below) if below else None


def combined(one: Cell, other: Cell, work: Callable[[Decimal, Decimal], Decimal | None]) -> Cell:
    """Whatever is made from a withheld cell is withheld, so an analysis tells no more than plain questions would."""
    if one.withheld or other.withheld:
        return WITHHELD
    if one.value is None or other.value is None:
        return MISSING
    return Cell(work(one.value, other.value), (one.value, other.value))


def paired(one: Table, other: Table, work: Callable[[Decimal, Decimal], Decimal | None]) -> Table:
    """For every group that either has."""
    cells = {spot: combined(one.at(spot), other.at(spot), work) for spot in {**one.cells, **other.cells}}
    return Table(one.dimensions, cells, one.covered & other.covered, combined(one.absent, other.absent, work))


def total(numbers: Iterable[Decimal]) -> Decimal:
    """`sum` would round to the thread's precision."""
    found = Decimal(0)
    for number in numbers:
        found = EXACT.add(found, number)
    return found
