"""Cells: what one fact sums to at a group, a subtotal or the total."""

from decimal import Decimal

#: For each of the query's dimensions, its value, or None where it is rolled up.
Place = tuple[str | None, ...]
#: By metric: its sum, or a ratio's numerator and denominator. A metric that is withheld there is left out.
Cell = dict[str, tuple[Decimal | int | None, ...]]
Cells = dict[Place, Cell]
