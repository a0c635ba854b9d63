"""A chart as Office has it: categories, and series of points. Only its marks go in, so nothing withheld does."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from iris_wot.reports.document.blocks import Chart, Mark, Plot
from iris_wot.reports.document.charts import bridge, style
from iris_wot.reports.document.number_formats import pattern
from iris_wot.reports.document.runs import TONES
from iris_wot.reports.document.values import Value
from iris_wot.reports.formats import Formats
from iris_wot.reports.words import words

#: With more points than this, a line or columns label only their highest and lowest.
MAX_LABELS = 13
_PALE = "#c3cedb"


@dataclass(frozen=True)
class Point:
    number: Decimal
    pattern: str = "General"
    """The number format that writes it as the report does, so that its label follows an edit."""
    colour: str = ""
    labelled: bool = True
    text: str = ""
    """A fixed label, where the bar's length is not the value."""
    joined: bool = True
    """A line leads to it."""
    below: bool = False
    """The line passes above it, so its label goes under."""


@dataclass(frozen=True)
class Series:
    name: str
    colour: str
    """With none, it is not seen."""
    points: dict[int, Point]
    dashed: bool = False


@dataclass(frozen=True)
class Native:
    form: Literal["bars", "stacked", "columns", "lines", "pie", "scatter"]
    title: str
    categories: Sequence[str | Decimal]
    series: Sequence[Series]
    axis: str = ""
    """The number format of the axis of values. With none, there is no such axis."""
    extent: tuple[Decimal, Decimal] | None = None

    @property
    def legend(self) -> bool:
        return self.form in ("bars", "columns", "lines") and any(each.name != self.title for each in self.series)

    @property
    def height(self) -> float:
        """In points, where it has the room."""
        if self.form not in ("bars", "stacked"):
            return 230 + 14 * (len(self.series) // 4)
        bars = len(self.series) if self.form == "bars" else 1
        return 55 + 20 * self.legend + len(self.categories) * (9 + 13 * bars)


def native(chart: Chart, formats: Formats) -> Native:
    plot, title = chart.plot, chart.caption
    match chart.kind:
        case "bar":
            return _bars(plot, title, formats)
        case "pie":
            slices = {m.row: replace(_point(m.value, formats), colour=_accent(m.row)) for m in plot.marks}
            return Native("pie", title, plot.rows, [Series(title, _accent(0), slices)])
        case "bridge":
            return _bridge(plot, title, formats)
        case "margins":
            return _margins(plot, title)
        case "concentration":
            return _concentration(plot, title, formats)
    return _over_time(plot, title, formats, chart.kind == "line")


def _scale(unit: str) -> int:
    """No number format multiplies by 100 without a percent sign, so points are held as points."""
    return 100 if unit == "points" else 1


def _point(value: Value, formats: Formats) -> Point:
    number = (value.number or Decimal(0)) * _scale(value.unit)
    return Point(number, pattern(value.text, number, formats))


def _accent(at: int) -> str:
    return f"accent{at % 6 + 1}"


def _themed(colour: str) -> str:
    """The house's main colour gives way to the template's. One that means something, such as risk, stays."""
    return _accent(0) if colour == style.NAVY else colour


def _bars(plot: Plot, title: str, formats: Formats) -> Native:
    colours = style.shades(len(plot.columns), style.colour_of(plot))
    series = [Series(name or title, _themed(own), {}) for name, own in zip(plot.columns, colours, strict=True)]
    for mark in plot.marks:
        own = _themed(style.bar_colour(mark, plot))
        series[mark.column].points[mark.row] = replace(_point(mark.value, formats), colour=own)
    names = list(plot.rows)
    if plot.overall:
        series[-1].points[len(names)] = replace(_point(plot.overall, formats), colour=style.MUTED)
        names.append(words(formats.language)["overall"])
    return Native("bars", title, names, series)


def _over_time(plot: Plot, title: str, formats: Formats, as_line: bool) -> Native:
    several = [_accent(row) for row in range(len(plot.rows))]
    colours = plot.colours or (several if plot.rows[1:] else [_themed(style.colour_of(plot))])
    series = [Series(name or title, own, {}) for name, own in zip(plot.rows, colours, strict=False)]
    values = [mark.number for mark in plot.marks]
    told = (
        range(len(values))
        if len(plot.columns) <= MAX_LABELS
        else (values.index(min(values)), values.index(max(values)))
    )
    for at, mark in enumerate(plot.marks):
        partial, after = mark.role == "partial", at > 0 and plot.marks[at - 1].role == "partial"
        series[mark.row].points[mark.column] = replace(
            _point(mark.value, formats),
            colour=_PALE * partial,
            labelled=len(series) == 1 and at in told,
            joined=not (partial or after),
            below=as_line and style.dips(values, at) and mark.number != 0,
        )
    unit = plot.marks[0].value.unit
    ticks = style.round_ticks(values if as_line else [Decimal(0), *values], whole=unit == "count")
    text, tick = max(zip(formats.ticks(ticks, unit), ticks, strict=True), key=lambda pair: abs(pair[1]))
    axis = pattern(text, tick * _scale(unit), formats)
    # Office picks its own ticks, which may be finer than the house's. A place more keeps two from reading alike.
    axis = re.sub(r"#,##0(\.0+)?", lambda m: m[0] + ("0" if m[1] else ".0"), axis) if _too_fine(ticks, text) else axis
    return Native("lines" if as_line else "columns", title, plot.columns, series, axis)


def _too_fine(ticks: Sequence[Decimal], top: str) -> bool:
    """Half a step does not show in the digits of `top`, the largest tick."""
    digits = Decimal(re.sub(r"\D", "", top) or 1)
    return (ticks[1] - ticks[0]) / max(map(abs, ticks)) * digits < 10


def _bridge(plot: Plot, title: str, formats: Formats) -> Native:
    """Stacked bars. A clear one lifts each step to its start, and a last clear one carries its label."""
    (spans, (start, end)), say = bridge.extents(plot), words(formats.language)
    scale = _scale(plot.marks[-1].value.unit)
    lift, above, below, labels = (dict[int, Point]() for _ in range(4))
    for mark, span in zip(plot.marks, spans, strict=True):
        low, high = sorted(each * scale for each in ((Decimal(0), span[1]) if mark.role == "level" else span))
        colour, zero = _themed(bridge.colour_of(mark, plot)), Decimal(0)
        lift[mark.row] = Point(max(low, zero) + min(high, zero), labelled=False)
        if high > 0:
            above[mark.row] = Point(high - max(low, zero), colour=colour, labelled=False)
        if low < 0:
            below[mark.row] = Point(low - min(high, zero), colour=colour, labelled=False)
        size = abs(mark.number) * _scale(mark.value.unit)
        labels[mark.row] = Point(size, pattern(mark.text, size, formats))
    drawn = [Series(say["bar_start"], "", lift), Series(say["bar_above"], _accent(0), above)]
    drawn += [Series(say["bar_below"], _accent(0), below)] * bool(below)
    extent = start * scale, (end + (end - start) / 4) * scale
    return Native("stacked", title, plot.rows, [*drawn, Series(title, "", labels)], extent=extent)


def _margins(plot: Plot, title: str) -> Native:
    def point(mark: Mark) -> Point:
        room = max(Decimal(-1), min(Decimal(1), mark.number / mark.scale)) if mark.scale else Decimal(0)
        return Point(room, "0%", TONES.get(mark.tone, style.MUTED), text=mark.text)

    points = {mark.row: point(mark) for mark in plot.marks}
    rooms = [Decimal(0), *(each.number for each in points.values())]
    spare = (max(rooms) - min(rooms)) / 3 or Decimal(1)
    series = [Series(title, _accent(0), points)]
    return Native("bars", title, plot.rows, series, extent=(min(rooms) - spare * (min(rooms) < 0), max(rooms) + spare))


def _concentration(plot: Plot, title: str, formats: Formats) -> Native:
    points = {
        at: replace(_point(m.value, formats), labelled=m.role == "level" and m.number * 10 > 1)
        for at, m in enumerate(plot.marks, 1)
    }
    origin = {0: Point(Decimal(0), "0%", labelled=False)}
    counts = [Decimal(0), *(mark.scale or Decimal(0) for mark in plot.marks)]
    even = {at: Point(count / counts[-1], "0%", labelled=False) for at, count in enumerate(counts)}
    series = [
        Series(title, _accent(0), origin | points),
        Series(words(formats.language)["equal_shares"], style.MUTED, even, dashed=True),
    ]
    return Native("scatter", title, counts, series, "0%", (Decimal(0), Decimal(1)))
