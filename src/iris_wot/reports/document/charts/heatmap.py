"""A heat map: a tile for each cell, with its value. The darker, the larger."""

from math import sqrt

from iris_wot.reports.document.blocks import Plot
from iris_wot.reports.document.charts import style
from iris_wot.reports.document.charts.bridge import GREEN, SLATE
from iris_wot.reports.document.charts.canvas import Canvas
from iris_wot.reports.document.charts.style import LINE

HUES = {"bad": style.RUST, "good": GREEN, "muted": SLATE, "": style.NAVY}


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
        found.append((style.blend("#ffffff", HUES[mark.tone], depth), "#ffffff" if depth > 0.72 else style.INK))
    return found


def heatmap(plot: Plot, width: int) -> Canvas:
    names = [style.wrapped(name, width // 30) for name in plot.rows]
    left = style.room_for([line for lines in names for line in lines]) + 12
    least = style.room_for([mark.text for mark in plot.marks]) + 8
    # A grid that cannot fit is drawn wider, and shrinks with its frame.
    pitch = max(min((width - left) / len(plot.columns), 150), least)
    heads = [style.wrapped(name, max(4, int(pitch // 7.5))) for name in plot.columns]
    height, top = max(34, max(map(len, names)) * LINE + 8), max(map(len, heads)) * LINE + 28
    canvas = Canvas(max(width, round(left + pitch * len(heads))), len(names) * height, left=left, top=top, bottom=2)
    for mark, (colour, ink) in zip(plot.marks, shading(plot), strict=True):
        x, y = mark.column * pitch, mark.row * height
        canvas.box((x, y), (x + pitch, y + height), colour, mark.label, edged=True)
        canvas.text((x + pitch / 2, y + height / 2), mark.text, colour=ink)
    for row, lines in enumerate(names):
        canvas.lines((-10, (row + 0.5) * height), lines, "end")
    for column, lines in enumerate(heads):
        canvas.lines(((column + 0.5) * pitch, 3 - (len(lines) + 1) / 2 * LINE), lines, "middle")
    canvas.text((pitch * len(heads) / 2, 8 - top), plot.sides[1], colour=style.MUTED)
    return canvas
