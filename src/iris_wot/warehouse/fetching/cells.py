"""Cells: what one fact sums to at a group, a subtotal or the total."""

from dataclasses import dataclass
from decimal import Decimal

#: For each of the query's dimensions, its value, or None where it is rolled up.
Place = tuple[str | None, ...]


@dataclass(frozen=True)
class Cell:
    size: int
    """How many subjects it speaks for."""
    sums: dict[str, tuple[Decimal | int | None, ...]]
    """By metric: its sum, or a ratio's numerator and denominator."""


Cells = dict[Place, Cell]
