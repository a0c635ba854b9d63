"""Bars, columns, lines, a concentration curve and a ring."""

from collections.abc import Sequence
from decimal import Decimal
from itertools import accumulate
from math import ceil

from iris_wot.reports.document.blocks import Mark, Plot
from iris_wot.reports.document.charts import style
from iris_wot.reports.document.charts.canvas import Canvas, Point
from iris_wot.reports.document.charts.style import LINE, room_for
from iris_wot.reports.formats import Formats


def bars(plot: Plot, width: int) -> Canvas:
    """Horizontal, so that long names stay legible. Each bar carries its value, so there is no axis."""
    names = [style.wrapped(name, width // 20) for name in plot.rows]
    cluster, overall = len(plot.columns), plot.overall.number if plot.overall else None
    thickness = 17 if cluster == 1 else 13
    step = max(cluster * (thickness + 2) + 9, max(map(len, names)) * LINE + 6)
    values = [mark.number for mark in plot.marks]
    room = room_for([mark.text for mark in plot.marks]) + 8
    gutter = 10 + room * (min(values) < 0)
    left = room_for([line for lines in names for line in lines]) + gutter
    canvas = Canvas(width, len(names) * step, left=left, right=room, top=2, bottom=2)
    ends = [Decimal(0), *values, overall or Decimal(0)]
    x = canvas.across(min(ends), max(ends))
    middles = [(mark.row + 0.5) * step + (mark.column - (cluster - 1) / 2) * (thickness + 2) for mark in plot.marks]
    for mark, y in zip(plot.marks, middles, strict=True):
        colour = style.bar_colour(mark, plot)
        canvas.box((x(0), y - thickness / 2), (x(mark.number), y + thickness / 2), colour, mark.label)
    canvas.line([(x(0), 0), (x(0), canvas.height)], style.MUTED)
    if overall is not None:
        canvas.line([(x(overall), 0), (x(overall), canvas.height)], style.INK, dashed=True)
    for mark, y in zip(plot.marks, middles, strict=True):
        below, halo = mark.number < 0, 0 if overall is None else 6
        canvas.text((x(mark.number) + (-5 if below else 5), y), mark.text, "end" if below else "start", halo=halo)
    for row, lines in enumerate(names):
        canvas.lines((-gutter, (row + 0.5) * step), lines, "end")
    return canvas


def over_time(plot: Plot, formats: Formats, as_line: bool, width: int) -> Canvas:
    """Columns from zero, or lines. An incomplete step is pale or hollow, and no line leads to it."""
    values = [mark.number for mark in plot.marks]
    unit = plot.marks[0].value.unit
    ticks = style.round_ticks(values if as_line else [Decimal(0), *values], whole=unit == "count")
    tick_texts, count = formats.ticks(ticks, unit), len(plot.columns)
    canvas = Canvas(width, 230, left=room_for(tick_texts) + 12, right=28, top=24, bottom=40)
    pitch = max(canvas.width, 1) / count
    every = ceil((room_for(plot.columns) + 10) / pitch)
    places = range((count - 1) % every, count, every)
    if plot.colours:  # ages, which count from zero in months
        places = range(0, count, next((months for months in (1, 3, 6, 12) if months >= every), every))
    x, y = canvas.across(-0.5, count - 0.5), canvas.upward(ticks[0], ticks[-1])
    canvas.axes(((x(at), plot.columns[at]) for at in places), list(zip(map(y, ticks), tick_texts, strict=True)))
    colours = plot.colours or (style.SERIES if len(plot.rows) > 1 else (style.colour_of(plot),))
    points = [(x(mark.column), y(mark.number)) for mark in plot.marks]
    if as_line:
        for row, run in _runs(plot.marks, points):
            canvas.line(run, colours[row], 2)
    area = 4 if plot.colours else 36 if pitch >= 20 else 14 if pitch >= 8 else 4
    half = round(min(64, pitch * 0.66), 1) / 2
    for mark, point in zip(plot.marks, points, strict=True):
        own, partial = colours[mark.row], mark.role == "partial"
        if as_line:
            canvas.dot(point, area, "white" if partial else own, mark.label, edge=own)
        else:
            fill = style.EARLIER[0] if partial else own
            canvas.box((point[0] - half, point[1]), (point[0] + half, y(0)), fill, mark.label)
    if len(plot.rows) == 1:
        room = room_for([mark.text for mark in plot.marks])
        roomy = count <= 13 and pitch >= room
        # On a slope a label steps aside from the line, but never so far that it meets its neighbour.
        aside = round(min(room / 3, (pitch - room) / 2)) * (as_line and roomy)
        for i in range(len(points)) if roomy else sorted({values.index(max(values)), values.index(min(values))}):
            sunk = style.dips(values, i) and values[i] > ticks[0] if as_line else values[i] < 0
            dx, dy = (aside * _slope(values, i), 14) if sunk else (-aside * _slope(values, i), -13)
            canvas.text((points[i][0] + dx, points[i][1] + dy), plot.marks[i].text)
    return canvas


def concentration(plot: Plot, formats: Formats, width: int) -> Canvas:
    """From no group to all of them, above the dashed line that equal groups would follow."""
    ticks = [Decimal(quarter) / 4 for quarter in range(5)]
    texts, count = formats.ticks(ticks, "percent"), plot.marks[-1].scale or Decimal(1)
    places = [int(tick) for tick in style.round_ticks([Decimal(0), count], whole=True) if tick <= count]
    canvas = Canvas(width, 230, left=room_for(texts) + 12, right=28, top=14, bottom=40)
    x, y = canvas.across(0, count), canvas.upward(0, 1)
    canvas.axes(((x(at), formats.count(at)) for at in places), list(zip(map(y, ticks), texts, strict=True)))
    origin, points = (x(0), y(0)), [(x(mark.scale or 0), y(mark.number)) for mark in plot.marks]
    canvas.line([origin, points[-1]], style.MUTED, dashed=True)
    canvas.line([origin, *points], style.NAVY, 2)
    quoted: list[tuple[Point, Mark]] = []
    for point, mark in zip(points, plot.marks, strict=True):
        canvas.dot(point, 8, style.NAVY, mark.label)
        # A label takes two lines, and must not run into the one before.
        if mark.role == "level" and (not quoted or (mark.scale or 0) - (quoted[-1][1].scale or 0) > count / 7):
            quoted.append((point, mark))
    for point, _ in quoted:
        canvas.dot(point, 70, style.RUST)
    for (across, down), mark in quoted:
        canvas.text((across + 9, down + 10), mark.text, "start", bold=True, halo=4)
        # Near the foot, a second line would stand among the axis's labels.
        dx, dy = (room_for([mark.text]) + 8, 0) if down + LINE > canvas.height else (0, LINE)
        canvas.text((across + 9 + dx, down + 10 + dy), plot.columns[mark.column], "start", halo=4)
    return canvas


def ring(plot: Plot) -> Canvas:
    canvas, marks = Canvas(216, 216), sorted(plot.marks, key=lambda mark: mark.row)
    ends = [0.0, *accumulate(float(mark.number) for mark in marks)]
    whole = ends[-1] or 1
    for mark, start, end in zip(marks, ends, ends[1:], strict=False):
        canvas.slice(start / whole, end / whole, (62, 104), style.SERIES[mark.row], mark.label)
    return canvas


def _runs(marks: Sequence[Mark], points: Sequence[Point]) -> list[tuple[int, list[Point]]]:
    """The unbroken stretches of each row's line."""
    runs: list[tuple[int, list[Point]]] = []
    for earlier, mark, point in zip((None, *marks), marks, points, strict=False):
        joined = earlier and (earlier.row, earlier.column + 1) == (mark.row, mark.column)
        if not (earlier and joined and "partial" not in (earlier.role, mark.role)):
            runs.append((mark.row, []))
        runs[-1][1].append(point)
    return [(row, run) for row, run in runs if len(run) > 1]


def _slope(values: Sequence[Decimal], index: int) -> int:
    """1 where the line rises through this point, -1 where it falls through it, and 0 where it turns or ends."""
    if not 0 < index < len(values) - 1:
        return 0
    before, own, after = values[index - 1 : index + 2]
    return (before < own < after) - (before > own > after)
