"""A bridge: from one level to another by floating steps. It lies on its side, so that long names stay legible."""

from decimal import Decimal

from iris_wot.reports.document.blocks import Mark, Plot
from iris_wot.reports.document.charts import style
from iris_wot.reports.document.charts.canvas import Canvas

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
    up, down = {"high": (style.RUST, GREEN), "low": (GREEN, style.RUST)}.get(plot.worse or "", (TEAL, SLATE))
    return style.NAVY if step.role == "level" else up if step.number > 0 else down


def bridge(plot: Plot, width: int) -> Canvas:
    steps, (spans, extent), cut = plot.marks, extents(plot), is_cut(plot)
    levels = [step.role == "level" for step in steps]
    names = [style.wrapped(name, width // 20) for name in plot.rows]
    pitch, half = max(_THICKNESS + 10, max(map(len, names)) * style.LINE + 6), _THICKNESS / 2
    left = max(style.room_for(lines, bold) for lines, bold in zip(names, levels, strict=True)) + 12
    right = max(style.room_for([step.text], bold) for step, bold in zip(steps, levels, strict=True)) + 8
    canvas = Canvas(width, len(steps) * pitch, left=left, right=right, top=2, bottom=2)
    x = canvas.across(*extent)
    for row, (_, end) in enumerate(spans[:-1]):
        canvas.line([(x(end), (row + 0.5) * pitch - half), (x(end), (row + 1.5) * pitch + half)], style.MUTED, 0.7)
    for row, (step, span, level) in enumerate(zip(steps, spans, levels, strict=True)):
        y = (row + 0.5) * pitch
        canvas.box((x(span[0]), y - half), (x(span[1]), y + half), colour_of(step, plot), step.label)
        canvas.text((x(max(span)) + 6, y), step.text, "start", bold=level)
        canvas.lines((-10, y), names[row], "end", bold=level)
        if level and cut:
            canvas.box((14, y - 13), (18, y + 13), "white")
    return canvas
