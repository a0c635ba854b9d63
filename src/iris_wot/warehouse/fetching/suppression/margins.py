"""A withheld cell must not follow from the totals and subtotals beside it:

              Cards   Loans   all
    Lyon          -       -   900
    Metz          -     150   200   so Metz's cards are 50, and its loans must be withheld too
    all         400     700

A line is a cell with the cells that add up to it. More are withheld until no set of lines can be solved for one.
"""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from random import Random

from iris_wot.warehouse.fetching.cells import Place
from iris_wot.warehouse.fetching.suppression.pools import Tally, together

#: The sum comes first.
Line = list[Place]
#: By line, a coefficient modulo `_PRIME`.
Vector = dict[int, int]

_PRIME = 2**61 - 1


def protected(
    cells: Mapping[Place, Tally],
    seeds: set[Place],
    least: int,
    closing: tuple[int, str | None] | None = None,
    known: Place | None = None,
) -> set[Place]:
    """`seeds` with their complements. `cells` are those that have contributors, since a known zero hides nothing.

    `closing` is, for a stock over time, the place of `period` and the one step that its totals are made of.
    `known` is a cell that follows from its definition. It is never withheld, since it would hide no other.
    """
    hidden = {place for place in seeds if place != known}
    if not hidden:
        return hidden
    lines = _lines(cells, closing)
    crossing = defaultdict(list)
    for number, line in enumerate(lines):
        for place in line:
            crossing[place].append(number)

    def cheapest(numbers: Sequence[int]) -> Place | None:
        # A part before a sum; then one whose other lines are broken already; then the smallest.
        shown = (place for number in numbers for place in lines[number] if place not in hidden and place != known)
        return min(shown, key=cost, default=None)

    def cost(place: Place) -> tuple[int, int, int, str]:
        return place.count(None), sum(number not in broken for number in crossing[place]), cells[place].rows, str(place)

    def gives_away(line: Line) -> bool:
        unknown = [cells[place] for place in line if place in hidden]
        # What the shown cells leave of the sum is a cell too, and must not be small.
        return len(unknown) == 1 or (line[0] not in hidden and together(unknown, least).small)

    broken = {number for place in hidden for number in crossing[place]}
    waiting = sorted(broken)
    while True:
        while waiting:
            number = waiting.pop()
            if gives_away(lines[number]) and (extra := cheapest([number])) is not None:
                hidden.add(extra)
                broken.update(crossing[extra])
                waiting += crossing[extra]
        unknowns = {p: {n: -1 if lines[n][0] == p else 1 for n in crossing[p]} for p in sorted(hidden, key=str)}
        exposed = _solvable(unknowns, sorted(broken, key=lambda number: len(lines[number])))
        if not (more := {extra for place in exposed if (extra := cheapest(crossing[place])) is not None}):
            return hidden
        hidden |= more
        waiting = sorted({number for place in more for number in crossing[place]})
        broken.update(waiting)


def _lines(cells: Iterable[Place], closing: tuple[int, str | None] | None) -> list[Line]:
    parts, known = defaultdict(list), set(cells)
    for place in sorted(known, key=str):
        given = [at for at, value in enumerate(place) if value is not None]
        # A group adds to the subtotal of each of its values, and a subtotal adds to the total.
        for kept in given if len(given) > 1 else [None] * len(given):
            if closing and closing[0] in given and closing[0] != kept and place[closing[0]] != closing[1]:
                continue
            whole = tuple(value if at == kept else None for at, value in enumerate(place))
            parts[whole, tuple(given)].append(place)
    return [[whole, *places] for (whole, _), places in parts.items() if whole in known]


def _solvable(unknowns: Mapping[Place, Vector], lines: Sequence[int]) -> list[Place]:
    """Those that the lines fix: they stay still when the others are moved at random and every line is kept true.

    Gaussian elimination, modulo a prime so large that a chance standstill is not to be feared. It could only withhold
    more. Short lines come first in `lines`, which keeps the vectors sparse.
    """
    order, chance = {number: at for at, number in enumerate(lines)}, Random(0)
    pivots: dict[int, tuple[Place, Vector, Vector]] = {}
    moves: Vector = defaultdict(int)
    for place, column in unknowns.items():
        rest, taken = {order[number]: value for number, value in column.items()}, {}
        while rest and (lead := min(rest)) in pivots:
            pivot = pivots[lead][1]
            taken[lead] = factor = rest[lead] * pow(pivot[lead], -1, _PRIME) % _PRIME
            for at, value in pivot.items():
                rest[at] = (rest.get(at, 0) - factor * value) % _PRIME
            rest = {at: value for at, value in rest.items() if value}
        if rest:
            pivots[min(rest)] = place, rest, taken
        else:
            step = chance.randrange(1, _PRIME)
            for lead, factor in taken.items():
                moves[lead] += step * factor
    fixed = []
    for lead, (place, _, taken) in reversed(pivots.items()):
        if not (move := moves[lead] % _PRIME):
            fixed.append(place)
        for earlier, factor in taken.items():
            moves[earlier] -= move * factor
    return fixed
