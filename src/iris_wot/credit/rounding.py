"""Exact fractions as decimals that do not mislead."""

from collections.abc import Iterable
from decimal import Decimal
from fractions import Fraction
from math import ceil, floor

from iris_wot.credit.written import plain

#: Enough to part any ratio of a deal's amounts from any limit.
MAX_PLACES = 80
STORED_PLACES = 10


def rounded(value: Fraction, places: int, marks: Iterable[Fraction | None] = ()) -> Decimal:
    """Half up, with the further places that it takes to stay near the value and on its side of each mark.

    | value | mark | to 2 places |
    | --- | --- | --- |
    | 3.5 | 3.5 | 3.50 |
    | 3.504 | 3.5 | 3.504 |
    | 0.0004 | | 0.0004 |
    """
    kept = [mark for mark in marks if mark is not None]
    for tried in range(places, max(places, MAX_PLACES) + 1):
        whole = floor(abs(value) * 10**tried + Fraction(1, 2)) * (-1 if value < 0 else 1)
        near = Fraction(whole, 10**tried)
        sided = all((near < mark, near > mark) == (value < mark, value > mark) for mark in kept)
        if sided and abs(near - value) * 25 <= abs(value):
            break
    return Decimal(f"{whole}e-{tried}")


def stored(value: Fraction, marks: Iterable[Fraction | None] = ()) -> Decimal:
    return plain(rounded(value, STORED_PLACES, marks))


def exact(value: Fraction) -> Decimal:
    """Of sums and products of decimals."""
    return plain(rounded(value, MAX_PLACES))


def rounded_up(amount: Fraction) -> Decimal:
    """A remedy is never rounded down: to the unit from 1,000, else to the cent or to three digits."""
    places = 0 if amount >= 1000 else 2
    while 0 < amount * 10**places < 100:
        places += 1
    return plain(Decimal(f"{max(ceil(amount * 10**places), 1)}e-{places}"))
