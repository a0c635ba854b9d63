"""A bridge: from one level to another by floating steps. It lies on its side, so that long names stay legible."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from iris_wot.reports.document.charts import specs
from iris_wot.reports.document.charts.specs import Spec

GREEN, TEAL, SLATE = "#3f8a6d", "#3d9a9a", "#7f8c9b"
_THICKNESS = 18


@dataclass(frozen=True)
class Step:
    name: str
    value: Decimal
    text: str
    level: bool = False
    """It stands on zero, and the steps after it start from its end."""


def bridge(steps: Sequence[Step], worse: str | None) -> tuple[tuple[str, ...], bool]:
    """For a page and for a phone; and whether the levels are cut short, as they are where the steps would vanish."""
    spans, at = [], Decimal(0)
    for step in steps:
        spans.append((Decimal(0), step.value) if step.level else (at, at + step.value))
        at = spans[-1][1]
    ends = [end for _, end in spans]
    low, high = min(ends), max(ends)
    cut = steps[0].level and low > 3 * (high - low) > 0
    base = low - (high - low) * Decimal("0.45") if cut else min(low, Decimal(0))
    spans = [(max(start, base), end) for start, end in spans]
    top = max(high, Decimal(0)) if high != base else base + 1
    layouts = (_spec(steps, spans, (base, top), cut, worse, width) for width in (specs.WIDE, specs.NARROW))
    return tuple(map(specs.svg, layouts)), cut


def _spec(
    steps: Sequence[Step],
    spans: list[tuple[Decimal, Decimal]],
    extent: tuple[Decimal, Decimal],
    cut: bool,
    worse: str | None,
    width: int,
) -> Spec:
    names = [specs.wrapped(step.name, width // 20) for step in steps]
    pitch = max(_THICKNESS + 10, max(map(len, names)) * 14 + 6)
    up, down = {"high": (specs.RUST, GREEN), "low": (GREEN, specs.RUST)}.get(worse or "", (TEAL, SLATE))
    bars = [
        {
            "y": (row + 0.5) * pitch,
            "from": float(min(span)),
            "value": float(max(span)),
            "text": step.text,
            "label": f"{step.name}: {step.text}",
            "colour": specs.NAVY if step.level else up if step.value > 0 else down,
        }
        for row, (step, span) in enumerate(zip(steps, spans, strict=True))
    ]
    links = [
        {"value": float(end), "y": (row + 0.5) * pitch - _THICKNESS / 2, "to": (row + 1.5) * pitch + _THICKNESS / 2}
        for row, (_, end) in enumerate(spans[:-1])
    ]
    labels = [
        {"y": (row + 0.5) * pitch + (index - (len(lines) - 1) / 2) * 14, "text": line, "level": steps[row].level}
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
        own = [row for row, step in zip(bars, steps, strict=True) if step.level == level]
        layers.append(specs.text_layer(own, {"align": "left", "dx": 6, "fontWeight": weight}, x=x, y=y))
        beside = [label for label in labels if label["level"] == level]
        layers.append(specs.text_layer(beside, {"align": "right", "fontWeight": weight}, x={"value": -10}, y=y))
        if level and cut:
            gash = {"type": "tick", "color": "white", "opacity": 1, "size": 26, "thickness": 4, "angle": 20}
            layers.append(specs.layer_of(own, gash | {"orient": "vertical", "aria": False}, x={"value": 16}, y=y))
    left = specs.room_for([line for lines in names for line in lines]) + 16
    right = specs.room_for([step.text for step in steps]) + 14
    return specs.framed(layers, width, len(steps) * pitch, left=left, right=right, top=2, bottom=2)
