"""Small-cell suppression. A withheld cell must not follow from those that are shown:

    branch   customers   balance
    Lyon            40       900
    Nice             9       150   withheld too, or else Metz = 1,100 - 900 - 150
    Metz             1        50   withheld
    total                  1,100

A line is a cell with the cells that add up to it. More are withheld until the lines give none away.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from iris_wot.warehouse.fetching.cells import Cells, Place

#: The sum comes first.
Line = list[Place]


def withheld(cells: Cells, min_cell: int, closing: tuple[int, str | None] | None = None) -> set[Place]:
    """`closing` is, for a stock over time, the place of `period` and the one step that its totals are made of."""
    hidden = {place for place, cell in cells.items() if cell.size < min_cell}
    if not hidden:
        return hidden
    lines = _lines(cells, closing)
    crossing = defaultdict(list)
    for number, line in enumerate(lines):
        for place in line:
            crossing[place].append(number)

    def cheapest(numbers: Sequence[int]) -> Place | None:
        # A part before a sum; then one whose other lines are broken already; then the smallest.
        shown = (place for number in numbers for place in lines[number] if place not in hidden)
        return min(shown, key=cost, default=None)

    def cost(place: Place) -> tuple[int, int, int, str]:
        return place.count(None), sum(number not in broken for number in crossing[place]), cells[place].size, str(place)

    broken = {number for place in hidden for number in crossing[place]}
    waiting = sorted(broken)
    while True:
        while waiting:
            number = waiting.pop()
            if _gives_away(lines[number], hidden, cells, min_cell) and (extra := cheapest([number])) is not None:
                hidden.add(extra)
                broken.update(crossing[extra])
                waiting += crossing[extra]
        exposed = sorted(_bridges(hidden, crossing), key=str)
        if not (more := {extra for bridge in exposed if (extra := cheapest(crossing[bridge]))}):
            return hidden
        hidden |= more
        waiting = sorted({number for place in more for number in crossing[place]})
        broken.update(waiting)


def _lines(cells: Cells, closing: tuple[int, str | None] | None) -> list[Line]:
    parts = defaultdict(list)
    for place in sorted(cells, key=str):
        given = [at for at, value in enumerate(place) if value is not None]
        # A group adds to the subtotal of each of its values, and a subtotal adds to the total.
        for kept in given if len(given) > 1 else [None] * len(given):
            if closing and closing[0] in given and closing[0] != kept and place[closing[0]] != closing[1]:
                continue
            whole = tuple(value if at == kept else None for at, value in enumerate(place))
            parts[whole, tuple(given)].append(place)
    return [[whole, *places] for (whole, _), places in parts.items() if whole in cells]


def _gives_away(line: Line, hidden: set[Place], cells: Cells, min_cell: int) -> bool:
    unknown = [place for place in line if place in hidden]
    if line[0] in hidden:
        return len(unknown) == 1
    # What the shown cells leave of the sum is a cell too, and must not be small.
    return len(unknown) == 1 or (bool(unknown) and sum(cells[place].size for place in unknown) < min_cell)


def _bridges(hidden: set[Place], crossing: dict[Place, list[int]]) -> Iterator[Place]:
    """With two dimensions each cell joins two lines. One that is on no cycle of withheld cells can be solved for."""
    if any(len(crossing[place]) != 2 for place in hidden):
        return
    edges = defaultdict(list)
    for place in sorted(hidden, key=str):
        one, other = crossing[place]
        edges[one].append((other, place))
        edges[other].append((one, place))
    order: dict[int, int] = {}
    low: dict[int, int] = {}
    for root in edges:
        if root in order:
            continue
        order[root] = low[root] = len(order)
        path: list[tuple[int, Place | None, Iterator[tuple[int, Place]]]] = [(root, None, iter(edges[root]))]
        while path:
            line, entry, onward = path[-1]
            for neighbour, place in onward:
                if neighbour not in order:
                    order[neighbour] = low[neighbour] = len(order)
                    path.append((neighbour, place, iter(edges[neighbour])))
                    break
                if place != entry:
                    low[line] = min(low[line], order[neighbour])
            else:
                path.pop()
                if entry is not None:
                    low[path[-1][0]] = min(low[path[-1][0]], low[line])
                    if low[line] == order[line]:
                        yield entry
