"""Vega-Lite specifications in the house style.

Sizes, ticks and label breaks are all fixed here and nothing is measured, so the SVG does not depend on the fonts of the
machine. Warehouse text enters as data only, never in an expression.
"""

import json
import textwrap
from collections.abc import Sequence
from decimal import Decimal
from math import ceil, floor
from typing import Any
from unicodedata import east_asian_width

from iris_wot.reports.document.blocks import Mark, Plot
from iris_wot.reports.formats import Formats

Spec = dict[str, Any]

#: Each chart is laid out for a page and for a phone, since text that shrinks with its chart cannot be read.
WIDE, NARROW = 680, 360
INK, MUTED, GRID = "#1c2733", "#5b6877", "#e3e7ec"
NAVY, RUST = "#1f4e79", "#b0563b"
SERIES = (NAVY, "#3d9a9a", "#d9a441", RUST, "#7d6b9e", "#9aa7b4")
_EARLIER = ("#c3cedb", "#7f9dbd")

_FONT = 12.5
#: In ems, of DejaVu Sans, the widest font that a reader is likely to get in place of Helvetica.
_WIDTHS = {
    letter: width
    for letters, width in (
        (" \u00a0\u202f.,:;'’·/ijlIJ", 0.34),
        ("-()[]frt", 0.42),
        ("csz*", 0.55),
        ("w+−×<>=&#", 0.84),
        ("mMW%@…æœÆŒ", 1.0),
    )
    for letter in letters
}
BOLDER = 1.15


def svg(spec: Spec) -> str:
    import vl_convert

    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


def colour_of(plot: Plot) -> str:
    return RUST if plot.worse else NAVY


def shades(count: int, colour: str) -> list[str]:
    """For periods side by side: the latest in full colour."""
    return [*_EARLIER[: count - 1], colour]


def bar_colour(mark: Mark, plot: Plot) -> str:
    """For a rate of risk, only the groups that do worse than the whole are in colour."""
    calm = _calm(mark.number, plot.overall.number if plot.overall else None, plot.worse)
    return _EARLIER[1] if calm else shades(len(plot.columns), colour_of(plot))[mark.column]


def bars(plot: Plot, width: int) -> Spec:
    """Horizontal, so that long names stay legible. Each bar carries its value, so there is no axis."""
    names = [wrapped(name, width // 20) for name in plot.rows]
    cluster, overall = len(plot.columns), plot.overall.number if plot.overall else None
    thickness = 17 if cluster == 1 else 13
    step = max(cluster * (thickness + 2) + 9, max(map(len, names)) * 14 + 6)
    values = [mark.number for mark in plot.marks]
    room = room_for([mark.text for mark in plot.marks]) + 8
    gutter = 10 + room * (min(values) < 0)
    left = room_for([line for lines in names for line in lines]) + gutter
    rows = [
        {
            "y": (mark.row + 0.5) * step + (mark.column - (cluster - 1) / 2) * (thickness + 2),
            "value": float(mark.number),
            "text": mark.text,
            "label": mark.label,
            "colour": bar_colour(mark, plot),
        }
        for mark in plot.marks
    ]
    ends = [Decimal(0), *values, overall or Decimal(0)]
    x = along("value", min(ends), max(ends))
    y = {"field": "y", "type": "quantitative", "scale": None, "axis": None}
    labels = [
        {"y": (row + 0.5) * step + (index - (len(lines) - 1) / 2) * 14, "text": line}
        for row, lines in enumerate(names)
        for index, line in enumerate(lines)
    ]
    bar = {"type": "bar", "orient": "horizontal", "size": thickness}
    layers = [layer_of(rows, bar, x=x, x2={"datum": 0}, y=y, color=OWN, description={"field": "label"})]
    layers.append(layer_of([{"value": 0}], {"type": "rule", "color": MUTED, "aria": False}, x=x))
    if overall is not None:
        dashed = {"type": "rule", "color": INK, "strokeDash": [3, 3], "aria": False}
        layers.append(layer_of([{"value": float(overall)}], dashed, x=x))
    for negative, align, offset in ((False, "left", 5), (True, "right", -5)):
        side = [row for row, mark in zip(rows, plot.marks, strict=True) if (mark.number < 0) == negative]
        # A white outline first, so that the dashed line never runs through a number.
        if overall is not None:
            layers.append(
                text_layer(side, {"align": align, "dx": offset, "stroke": "white", "strokeWidth": 6}, x=x, y=y)
            )
        layers.append(text_layer(side, {"align": align, "dx": offset}, x=x, y=y))
    layers.append(text_layer(labels, {"align": "right"}, x={"value": -gutter}, y=y))
    return framed(layers, width, len(names) * step, left=left, right=room, top=2, bottom=2)


def over_time(plot: Plot, formats: Formats, as_line: bool, width: int) -> Spec:
    """Columns from zero, or lines. An incomplete step is pale or hollow, and no line leads to it."""
    values = [mark.number for mark in plot.marks]
    unit = plot.marks[0].value.unit
    ticks = round_ticks(values if as_line else [Decimal(0), *values], whole=unit == "count")
    tick_texts, count = formats.ticks(ticks, unit), len(plot.columns)
    left, right = room_for(tick_texts) + 12, 28
    pitch = (width - left - right) / count
    every = ceil((room_for(plot.columns) + 10) / pitch)
    places = list(range((count - 1) % every, count, every))
    if plot.colours:  # ages, which count from zero in months
        places = list(range(0, count, next((months for months in (1, 3, 6, 12) if months >= every), every)))
    x = along("column", -0.5, count - 0.5, _axis(places, [plot.columns[place] for place in places], grid=False))
    y = along("value", ticks[0], ticks[-1], _axis([float(tick) for tick in ticks], tick_texts, grid=True))
    colours = plot.colours or (SERIES if len(plot.rows) > 1 else (colour_of(plot),))
    rows, run = [], 0
    for earlier, mark in zip((None, *plot.marks), plot.marks, strict=False):
        joined = earlier and (earlier.row, earlier.column + 1) == (mark.row, mark.column)
        run += not (earlier and joined and "partial" not in (earlier.role, mark.role))
        own = colours[mark.row]
        fill = own if mark.role != "partial" else "white" if as_line else _EARLIER[0]
        known = {"column": mark.column, "value": float(mark.number), "text": mark.text, "label": mark.label}
        rows.append(known | {"colour": own, "fill": fill, "run": run})
    drawn = {"x": x, "y": y, "fill": OWN | {"field": "fill"}, "description": {"field": "label"}}
    if as_line:
        line = {"type": "line", "strokeWidth": 2, "aria": False}
        point = {
            "type": "point",
            "size": 4 if plot.colours else 36 if pitch >= 20 else 14 if pitch >= 8 else 4,
            "strokeWidth": 1.5,
            "opacity": 1,
        }
        layers = [layer_of(rows, line, x=x, y=y, stroke=OWN, detail={"field": "run"})]
        layers.append(layer_of(rows, point, stroke=OWN, **drawn))
    else:
        column = {"type": "bar", "orient": "vertical", "size": round(min(64, pitch * 0.66), 1)}
        layers = [layer_of(rows, column, y2={"datum": 0}, **drawn)]
    if len(plot.rows) == 1:
        room = room_for([mark.text for mark in plot.marks])
        roomy = count <= 13 and pitch >= room
        told = range(len(rows)) if roomy else {values.index(max(values)), values.index(min(values))}
        sunk = {i for i in told if (dips(values, i) and values[i] > ticks[0] if as_line else values[i] < 0)}
        # On a slope a label steps aside from the line, but never so far that it meets its neighbour.
        aside = round(min(room / 3, (pitch - room) / 2)) * (as_line and roomy)
        offsets = {i: (aside * _slope(values, i), 14) if i in sunk else (-aside * _slope(values, i), -13) for i in told}
        for dx, dy in sorted(set(offsets.values())):
            chosen = [rows[i] for i in sorted(offsets) if offsets[i] == (dx, dy)]
            layers.append(text_layer(chosen, {"dx": dx, "dy": dy}, x=x, y=y))
    return framed(layers, width, 230, left=left, right=right, top=24, bottom=40)


def concentration(plot: Plot, formats: Formats, width: int) -> Spec:
    """From no group to all of them, above the dashed line that equal groups would follow."""
    ticks = [Decimal(quarter) / 4 for quarter in range(5)]
    texts, count = formats.ticks(ticks, "percent"), plot.marks[-1].scale or Decimal(1)
    places = [int(tick) for tick in round_ticks([Decimal(0), count], whole=True) if tick <= count]
    x = along("count", 0, count, _axis(places, list(map(formats.count, places)), grid=False))
    y = along("value", 0, 1, _axis(list(map(float, ticks)), texts, grid=True))
    rows = [{"count": float(mark.scale or 0), "value": float(mark.number), "label": mark.label} for mark in plot.marks]
    origin, quoted = {"count": 0, "value": 0}, list[tuple[Spec, Mark]]()
    for row, mark in zip(rows, plot.marks, strict=True):
        # A label takes two lines, and must not run into the one before.
        if mark.role == "level" and (not quoted or (mark.scale or 0) - (quoted[-1][1].scale or 0) > count / 7):
            quoted.append((row, mark))
    line = {"type": "line", "color": NAVY, "strokeWidth": 2, "aria": False}
    dot = {"type": "point", "filled": True, "color": NAVY, "opacity": 1}
    layers = [
        layer_of([origin, rows[-1]], line | {"color": MUTED, "strokeWidth": 1, "strokeDash": [3, 3]}, x=x, y=y),
        layer_of([origin, *rows], line, x=x, y=y),
        layer_of(rows, dot | {"size": 8}, x=x, y=y, description={"field": "label"}),
        layer_of([row for row, _ in quoted], dot | {"size": 70, "color": RUST, "aria": False}, x=x, y=y),
    ]
    for dy, weight, words in (
        (2, "bold", [m.text for _, m in quoted]),
        (16, "normal", [plot.columns[m.column] for _, m in quoted]),
    ):
        told = [row | {"text": text} for (row, _), text in zip(quoted, words, strict=True)]
        style = {"align": "left", "dx": 9, "dy": dy + 8, "fontWeight": weight}
        layers += [
            text_layer(told, style | {"stroke": "white", "strokeWidth": 4}, x=x, y=y),
            text_layer(told, style, x=x, y=y),
        ]
    return framed(layers, width, 230, left=room_for(texts) + 12, right=28, top=14, bottom=40)


def blend(pale: str, dark: str, depth: float) -> str:
    """The colour that far from one to the other."""
    pairs = zip(bytes.fromhex(pale[1:]), bytes.fromhex(dark[1:]), strict=True)
    return "#" + bytes(round(one + (other - one) * depth) for one, other in pairs).hex()


def at(field: str) -> Spec:
    """A position that the data gives in pixels."""
    return {"field": field, "type": "quantitative", "scale": None, "axis": None}


def ring(plot: Plot) -> Spec:
    rows = [{"value": float(m.number), "label": m.label, "colour": SERIES[m.row], "order": m.row} for m in plot.marks]
    arc = {"type": "arc", "innerRadius": 62, "outerRadius": 104, "stroke": "white", "strokeWidth": 2}
    theta = {"field": "value", "type": "quantitative", "stack": True}
    order = {"field": "order", "type": "quantitative"}
    layer = layer_of(rows, arc, theta=theta, order=order, color=OWN, description={"field": "label"})
    return framed([layer], 216, 216, left=0, right=0, top=0, bottom=0)


def round_ticks(values: Sequence[Decimal], whole: bool = False) -> list[Decimal]:
    """Round numbers that enclose the values, from zero unless that would flatten the line."""
    low, high = min(values), max(values)
    if low == high or 0 < low < high / 2:
        low, high = min(low, Decimal(0)), max(high, Decimal(0))
    span = (high - low) / 5 or Decimal(1)
    step = next(size for factor in (1, 2, 5, 10) if (size := Decimal(factor).scaleb(span.adjusted())) >= span)
    step = max(step, Decimal(1)) if whole else step
    return [index * step for index in range(floor(low / step), max(ceil(high / step), floor(low / step) + 1) + 1)]


OWN = {"field": "colour", "type": "nominal", "scale": None, "legend": None}


def _calm(value: Decimal, overall: Decimal | None, worse: str | None) -> bool:
    return overall is not None and worse is not None and (value <= overall if worse == "high" else value >= overall)


def dips(values: Sequence[Decimal], index: int) -> bool:
    """The line passes above this point, so its label goes below."""
    around = [values[other] for other in (index - 1, index + 1) if 0 <= other < len(values)]
    return bool(around) and values[index] * len(around) < sum(around)


def _slope(values: Sequence[Decimal], index: int) -> int:
    """1 where the line rises through this point, -1 where it falls through it, and 0 where it turns or ends."""
    if not 0 < index < len(values) - 1:
        return 0
    before, own, after = values[index - 1 : index + 2]
    return (before < own < after) - (before > own > after)


def wrapped(name: str, characters: int) -> list[str]:
    lines = textwrap.wrap(name, characters) or [""]
    if len(lines) <= 3:
        return lines
    # The end of a long name is often what tells it from its namesakes.
    return [lines[0], lines[1][: characters - 1] + "…", lines[-1]]


def room_for(texts: Sequence[str], bold: bool = False) -> int:
    """In pixels, for the longest."""
    return ceil(max(map(ems, texts), default=0) * _FONT * (BOLDER if bold else 1))


def ems(text: str) -> float:
    """How wide it is at most, in any usual font."""
    return sum(_WIDTHS.get(c, 1.0 if east_asian_width(c) in "WF" else 0.77 if c.isupper() else 0.64) for c in text)


def along(field: str, low: Decimal | float, high: Decimal | float, axis: Spec | None = None) -> Spec:
    scale = {"domain": [float(low), float(high)], "nice": False, "zero": False, "padding": 0}
    return {"field": field, "type": "quantitative", "scale": scale, "axis": axis, "stack": None}


def _axis(values: Sequence[float], texts: Sequence[str], grid: bool) -> Spec:
    look_up = f"{json.dumps(list(texts))}[indexof({json.dumps(list(values))}, datum.value)]"
    padding = 8 if grid else 20
    return {"values": list(values), "labelExpr": look_up, "grid": grid, "labelPadding": padding, "format": "~g"}


def layer_of(rows: Sequence[Spec], mark: Spec, **encoding: Spec) -> Spec:
    return {"data": {"values": list(rows)}, "mark": mark, "encoding": encoding}


def text_layer(rows: Sequence[Spec], style: Spec, **encoding: Spec) -> Spec:
    mark = {"type": "text", "fontSize": _FONT, "color": INK, "aria": False, **style}
    return layer_of(rows, mark, text={"field": "text", "type": "nominal"}, **encoding)


def framed(layers: list[Spec], width: int, height: int, **padding: int) -> Spec:
    axis = {
        **dict.fromkeys(("domain", "ticks", "aria", "labelOverlap", "labelFlush"), False),
        **{"title": None, "labelLimit": 0, "labelFontSize": 12, "labelColor": MUTED, "gridColor": GRID},
    }
    return {
        "width": width - padding["left"] - padding["right"],
        "height": height,
        "padding": padding,
        "autosize": "none",
        "background": "transparent",
        "layer": [layer for layer in layers if layer["data"]["values"]],
        "config": {"font": "Helvetica, Arial, sans-serif", "view": {"stroke": None}, "axis": axis},
    }
