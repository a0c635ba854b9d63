"""A bridge: from one level to another by floating steps. It lies on its side, so that long names stay legible."""

from decimal import Decimal

from iris_wot.reports.document.blocks import Mark, Plot
from iris_wot.reports.document.charts import specs
from iris_wot.reports.document.charts.specs import Spec

GREEN, TEAL, SLATE = "#3f8a6d", "#3d9a9a", "#7f8c9b"
_THICKNESS = 18


def is_cut(plot: Plot) -> bool:
    """The levels are cut short where the steps would vanish beside them."""
    ends = [end for _, end in _spans(plot)]
    return plot.marks[0].role == "level" and min(ends) > 3 * (max(ends) - min(ends)) > 0


def _spans(plot: Plot) -> list[tuple[Decimal, Decimal]]:
    spans, at = [], Decimal(0)
    for mark in plot.marks:
        spans.append((Decimal(0), mark.number) if mark.role == "level" else (at, at + mark.number))
        at = spans[-1][1]
    return spans


def extents(plot: Plot) -> tuple[list[tuple[Decimal, Decimal]], tuple[Decimal, Decimal]]:
    """Where each bar starts and ends, and where the axis does."""
    spans = _spans(plot)
    low, high = min(end for _, end in spans), max(end for _, end in spans)
    base = low - (high - low) * Decimal("0.45") if is_cut(plot) else min(low, Decimal(0))
    return [(max(start, base), end) for start, end in spans], (
        base,
        max(high, Decimal(0)) if high != base else base + 1,
    )


def colour_of(step: Mark, plot: Plot) -> str:
    up, down = {"high": (specs.RUST, GREEN), "low": (GREEN, specs.RUST)}.get(plot.worse or "", (TEAL, SLATE))
    return specs.NAVY if step.role == "level" else up if step.number > 0 else down


def bridge(plot: Plot, width: int) -> Spec:
    steps, (spans, extent), cut = plot.marks, extents(plot), is_cut(plot)
    levels = [step.role == "level" for step in steps]
    names = [specs.wrapped(name, width // 20) for name in plot.rows]
    pitch = max(_THICKNESS + 10, max(map(len, names)) * 14 + 6)
    bars = [
        {
            "y": (row + 0.5) * pitch,
            "from": float(min(span)),
            "value": float(max(span)),
            "text": step.text,
            "label": step.label,
            "colour": colour_of(step, plot),
        }
        for row, (step, span) in enumerate(zip(steps, spans, strict=True))
    ]
    links = [
        {"value": float(end), "y": (row + 0.5) * pitch - _THICKNESS / 2, "to": (row + 1.5) * pitch + _THICKNESS / 2}
        for row, (_, end) in enumerate(spans[:-1])
    ]
    labels = [
        {"y": (row + 0.5) * pitch + (index - (len(lines) - 1) / 2) * 14, "text": line, "level": levels[row]}
        for row, lines in enumerate(names)
        for index, line in enumerate(lines)
    ]
    x, y = specs.along("value", *extent), {"field": "y", "type": "quantitative", "scale": None, "axis": None}
    bar = {"type": "bar", "orient": "horizontal", "size": _THICKNESS}
    link = {"type": "rule", "color": specs.MUTED, "strokeWidth": 0.7, "aria": False}
    layers = [
        specs.layer_of(links, link, x=x, y=y, y2={"field": "to"}),
        specs.layer_of(bars, bar, x=x, x2={"field": "from"}, y=y, color=specs.OWN, description={"field": "label"}),
    ]
    for level, weight in ((True, "bold"), (False, "normal")):
        own = [row for row, is_level in zip(bars, levels, strict=True) if is_level == level]
        layers.append(specs.text_layer(own, {"align": "left", "dx": 6, "fontWeight": weight}, x=x, y=y))
        beside = [label for label in labels if label["level"] == level]
        layers.append(specs.text_layer(beside, {"align": "right", "fontWeight": weight}, x={"value": -10}, y=y))
        if level and cut:
            gash = {"type": "tick", "color": "white", "opacity": 1, "size": 26, "thickness": 4, "angle": 20}
            layers.append(specs.layer_of(own, gash | {"orient": "vertical", "aria": False}, x={"value": 16}, y=y))
    left = max(specs.room_for(lines, bold) for lines, bold in zip(names, levels, strict=True)) + 12
    right = max(specs.room_for([step.text], bold) for step, bold in zip(steps, levels, strict=True)) + 8
    return specs.framed(layers, width, len(steps) * pitch, left=left, right=right, top=2, bottom=2)
