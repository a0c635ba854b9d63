"""A design's graph, laid out in layers from left to right.

An edge that spans several layers gets a waypoint in each, which takes its own place there, so no line crosses a box.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from statistics import fmean

from iris_wot.wot.design.design import Edge
from iris_wot.wot.design.plan import Plan

HEIGHT = 36
_GAP, _ROW, _MARGIN = 44, 52, 6
#: A line that goes back leaves and arrives this far below one that goes on, so that the two never lie on each other.
_BACK = 10

#: A place in a layer: an agent, or the number of the edge whose waypoint it is.
_Place = str | int


@dataclass(frozen=True)
class Box:
    name: str
    x: float
    y: float
    width: float


@dataclass(frozen=True)
class Line:
    edge: Edge
    points: tuple[tuple[float, float], ...]

    @property
    def path(self) -> str:
        curves = (
            f"C{(x + u) / 2:g} {y:g} {(x + u) / 2:g} {v:g} {u:g} {v:g}" for (x, y), (u, v) in pairwise(self.points)
        )
        return "M{:g} {:g}".format(*self.points[0]) + "".join(curves)


@dataclass(frozen=True)
class Drawing:
    width: float
    height: float
    boxes: tuple[Box, ...]
    lines: tuple[Line, ...]


def lay_out(plan: Plan) -> Drawing:
    edges, depth = plan.design.edges, _depths(plan)
    # For each layer's places, those in the layer before that lead to it.
    layers: list[dict[_Place, list[_Place]]] = [{} for _ in range(max(depth.values()) + 1)]
    for name, layer in depth.items():
        layers[layer][name] = []
    back = {number for number, edge in enumerate(edges) if depth[edge.source] >= depth[edge.target]}
    routes = []
    for number, edge in enumerate(edges):
        left, right = sorted((edge.source, edge.target), key=depth.__getitem__)
        route: list[tuple[int, _Place]] = [(layer, number) for layer in range(depth[left] + 1, depth[right])]
        routes.append(route := [(depth[left], left), *route, (depth[right], right)])
        for (was, before), (layer, place) in pairwise(route):
            if was < layer and (number not in back or place == number):
                layers[layer].setdefault(place, []).append(before)

    rows: list[dict[_Place, float]] = []
    for places in layers:
        wish = {place: fmean([rows[-1][p] for p in leads] or [0]) for place, leads in places.items()}
        rows.append(_spread(wish, back))
    top = min(y for row in rows for y in row.values()) - HEIGHT / 2 - _MARGIN
    widths = [max(28 + 7.4 * max((len(p) for p in places if isinstance(p, str)), default=0), 88) for places in layers]
    lefts = [_MARGIN + sum(widths[:layer]) + _GAP * layer for layer in range(len(layers))]

    lines = []
    for number, (edge, route) in enumerate(zip(edges, routes, strict=True)):
        points = []
        for layer, place in route:
            y = rows[layer][place] - top + (_BACK if number in back and place != number else 0)
            points += [(lefts[layer], y), (lefts[layer] + widths[layer], y)]
        if edge.source == edge.target:  # a small loop under its own box
            (x, y), under = points[0], HEIGHT / 2 - _BACK
            points = [(x + dx, y + under + dy) for dx, dy in ((0, 0), (20, 0), (36, 5), (52, 0), (0, 0))]
        lines.append(Line(edge, tuple(points[-2:0:-1] if number in back else points[1:-1])))
    boxes = (Box(name, lefts[at], rows[at][name] - top - HEIGHT / 2, widths[at]) for name, at in depth.items())
    bottom = max(y + (HEIGHT / 2 if isinstance(place, str) else 2) for row in rows for place, y in row.items())
    return Drawing(lefts[-1] + widths[-1] + _MARGIN, bottom - top + _MARGIN, tuple(boxes), tuple(lines))


def _depths(plan: Plan) -> dict[str, int]:
    """The longest way to each agent, leaving out feedback and any edge that closes a cycle."""
    finished: list[str] = []
    seen: set[str] = set()

    def walk(name: str) -> None:
        if name not in seen:
            seen.add(name)
            for edge in reversed(plan.outgoing[name]):
                if not edge.goes_back:
                    walk(edge.target)
            finished.append(name)

    for name in (plan.entry, *plan.agents):
        walk(name)
    depth: dict[str, int] = {}
    for name in reversed(finished):
        depth[name] = max((depth[edge.source] + 1 for edge in plan.incoming[name] if edge.source in depth), default=0)
    # Two branches that only feedback joins would share a layer, where no line can run.
    for edge in plan.design.edges:
        if edge.source != edge.target and depth[edge.source] == depth[edge.target]:
            level = depth[edge.source]
            depth = {name: at + (at > level or name == edge.source) for name, at in depth.items()}
    return depth


def _spread(wish: dict[_Place, float], back: set[int]) -> dict[_Place, float]:
    """Each place as near to its wish as the others allow. The waypoints of a line that goes back give way."""
    blocks: list[tuple[float, list[_Place]]] = []
    for place in sorted(wish, key=lambda place: (wish[place], place in back)):
        block, start = [place], wish[place]
        while blocks and start < blocks[-1][0] + _ROW * len(blocks[-1][1]):
            block = blocks.pop()[1] + block
            starts = defaultdict(list)
            for index, member in enumerate(block):
                starts[member in back].append(wish[member] - _ROW * index)
            start = fmean(starts[False] or starts[True])
        blocks.append((start, block))
    return {place: start + _ROW * index for start, block in blocks for index, place in enumerate(block)}
