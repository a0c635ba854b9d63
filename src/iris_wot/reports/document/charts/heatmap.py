"""A heat map: a tile for each cell, with its value. The darker, the larger."""

from math import sqrt

from iris_wot.reports.document.blocks import Plot
from iris_wot.reports.document.charts import specs
from iris_wot.reports.document.charts.bridge import GREEN, SLATE
from iris_wot.reports.document.charts.specs import Spec

HUES = {"bad": specs.RUST, "good": GREEN, "muted": SLATE, "": specs.NAVY}
_LINE = 14


def shading(plot: Plot) -> list[tuple[str, str]]:
    """Each mark's ground and ink.

    In a migration most records stay, so the moves are shaded against each other and not against the diagonal.
    """
    graded = any(mark.tone in ("bad", "good") for mark in plot.marks)
    flat = ("muted", "") if graded else ("muted",)
    largest = max((mark.number for mark in plot.marks if mark.tone not in flat), default=0)
    found = []
    for mark in plot.marks:
        is_flat = mark.tone in flat or not largest
        depth = (0.22 if mark.tone else 0.08) if is_flat else 0.08 + 0.87 * sqrt(mark.number / largest)
        found.append((specs.blend("#ffffff", HUES[mark.tone], depth), "#ffffff" if depth > 0.72 else specs.INK))
    return found


def heatmap(plot: Plot, width: int) -> Spec:
    names = [specs.wrapped(name, width // 30) for name in plot.rows]
    left = specs.room_for([line for lines in names for line in lines]) + 12
    least = specs.room_for([mark.text for mark in plot.marks]) + 8
    # A grid that cannot fit is drawn wider, and shrinks with its frame.
    pitch = max(min((width - left) / len(plot.columns), 150), least)
    heads = [specs.wrapped(name, max(4, int(pitch // 7.5))) for name in plot.columns]
    height, top = max(34, max(map(len, names)) * _LINE + 8), max(map(len, heads)) * _LINE + 28
    tiles = []
    for mark, (colour, ink) in zip(plot.marks, shading(plot), strict=True):
        x1, y1 = mark.column * pitch, mark.row * height
        box = {"x1": x1, "x": x1 + pitch / 2, "x2": x1 + pitch, "y1": y1, "y": y1 + height / 2, "y2": y1 + height}
        tiles.append(box | {"colour": colour, "ink": ink, "text": mark.text, "label": mark.label})
    beside = [
        {"y": (row + 0.5) * height + (at - (len(lines) - 1) / 2) * _LINE, "text": line}
        for row, lines in enumerate(names)
        for at, line in enumerate(lines)
    ]
    above = [
        {"x": (column + 0.5) * pitch, "y": (at - len(lines)) * _LINE + 3, "text": line}
        for column, lines in enumerate(heads)
        for at, line in enumerate(lines)
    ]
    x, y = specs.at("x"), specs.at("y")
    tile, corners = (
        {"type": "rect", "stroke": "white", "strokeWidth": 2},
        {"x": specs.at("x1"), "y": specs.at("y1"), "x2": {"field": "x2"}, "y2": {"field": "y2"}},
    )
    across = {"x": pitch * len(heads) / 2, "y": 8 - top, "text": plot.sides[1]}
    layers = [
        specs.layer_of(tiles, tile, color=specs.OWN, description={"field": "label"}, **corners),
        specs.text_layer(tiles, {}, x=x, y=y, color=specs.OWN | {"field": "ink"}),
        specs.text_layer(beside, {"align": "right"}, x={"value": -10}, y=y),
        specs.text_layer(above, {}, x=x, y=y),
        specs.text_layer([across], {"color": specs.MUTED}, x=x, y=y),
    ]
    across_all = max(width, round(left + pitch * len(heads)))
    return specs.framed(layers, across_all, len(names) * height, left=left, right=0, top=top, bottom=2)
