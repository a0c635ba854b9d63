"""Shapes and words at given pixels, as one SVG. Every text is escaped here."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from html import escape
from math import cos, floor, pi, sin, sqrt
from typing import Literal

from iris_wot.reports.document.charts.style import FONT, GRID, INK, LINE, MUTED

Anchor = Literal["start", "middle", "end"]
Point = tuple[float, float]
#: From the middle of a line of text down to its baseline. Not every reader of SVG knows `dominant-baseline`.
_BASELINE = 4
_WHITE_EDGE: dict[str, str | float] = {"stroke": "white", "stroke_width": 2}


@dataclass(frozen=True)
class Scale:
    """Puts `low` at the pixel `start`, and `high` at `end`."""

    low: Decimal | float
    high: Decimal | float
    start: float
    end: float

    def __call__(self, value: Decimal | float) -> float:
        span = float(self.high) - float(self.low)
        return self.start + (self.end - self.start) * ((float(value) - float(self.low)) / span if span else 0.5)


class Canvas:
    """Its origin is the top left corner within the margins. A shape with a `label` is a mark, and is checked."""

    def __init__(self, width: int, height: int, *, left: int = 0, right: int = 0, top: int = 0, bottom: int = 0):
        """`width` includes the margins, and `height` does not. Long names widen a canvas sooner than overlap."""
        self.width, self.height = max(0, width - left - right), height
        self._size, self._origin = (left + self.width + right, top + height + bottom), (left, top)
        self._drawn: list[str] = []

    def across(self, low: Decimal | float, high: Decimal | float) -> Scale:
        return Scale(low, high, 0, self.width)

    def upward(self, low: Decimal | float, high: Decimal | float) -> Scale:
        return Scale(low, high, self.height, 0)

    def axes(self, below: Iterable[tuple[float, str]], beside: Sequence[tuple[float, str]]) -> None:
        """Each text with its pixel. Those beside the canvas have a line across it."""
        for y, _ in beside:
            crisp = floor(y + 0.5) + 0.5
            self.line([(0.5, crisp), (self.width + 0.5, crisp)], GRID)
        self._drawn.append(f'<g class="role-axis-label" aria-hidden="true" font-size="12" fill="{MUTED}">')
        for x, text in below:
            self._add("text", text, x=x + 0.5, y=self.height + 29.5)
        for y, text in beside:
            self._add("text", text, x=-7.5, y=y + 0.5 + _BASELINE, text_anchor="end")
        self._drawn.append("</g>")

    def box(self, corner: Point, opposite: Point, fill: str, label: str | None = None, *, edged: bool = False) -> None:
        (left, right), (top, bottom) = (sorted(pair) for pair in zip(corner, opposite, strict=True))
        path = f"M{_at(left, top)}H{_number(right)}V{_number(bottom)}H{_number(left)}Z"
        self._shape("path", label, d=path, fill=fill, **_WHITE_EDGE if edged else {})

    def line(self, points: Sequence[Point], colour: str, width: float = 1, *, dashed: bool = False) -> None:
        path, dashes = "M" + "L".join(_at(*point) for point in points), "3,3" if dashed else None
        self._add("path", d=path, fill="none", stroke=colour, stroke_width=width, stroke_dasharray=dashes)

    def dot(self, at: Point, area: float, fill: str, label: str | None = None, edge: str | None = None) -> None:
        """`area` is of the square around it."""
        ring: dict[str, str | float] = {"stroke": edge, "stroke_width": 1.5} if edge else {}
        self._shape("circle", label, cx=at[0], cy=at[1], r=sqrt(area) / 2, fill=fill, **ring)

    def slice(self, start: float, end: float, radii: tuple[int, int], fill: str, label: str) -> None:
        """Of a ring in the middle, clockwise from the top. `start` and `end` are fractions of a turn."""

        def arc(radius: int, turns: Sequence[float], clockwise: bool) -> str:
            # In halves, since one arc cannot make a whole turn.
            angles = [2 * pi * turn for turn in turns]
            ends = [_at(self.width / 2 + radius * sin(a), self.height / 2 - radius * cos(a)) for a in angles]
            return f"A{radius},{radius},0,0,{clockwise:d},".join(ends)

        turns = [start, (start + end) / 2, end]
        path = f"M{arc(radii[1], turns, True)}L{arc(radii[0], turns[::-1], False)}Z"
        self._shape("path", label, d=path, fill=fill, **_WHITE_EDGE)

    def text(
        self, at: Point, text: str, anchor: Anchor = "middle", *, colour: str = INK, bold: bool = False, halo: int = 0
    ) -> None:
        """`at` is at half its height. `halo` clears that many pixels, so that no line runs through it."""
        place: dict[str, str | float | None] = {
            "x": at[0],
            "y": at[1] + _BASELINE,
            "text_anchor": None if anchor == "middle" else anchor,
            "font_weight": "bold" if bold else None,
            "fill": None if colour == INK else colour,
            "aria_hidden": "true",
        }
        if halo:
            self._add("text", text, **place, stroke="white", stroke_width=halo)
        self._add("text", text, **place)

    def lines(self, at: Point, lines: Sequence[str], anchor: Anchor, *, bold: bool = False) -> None:
        """A name over several lines, with `at` at half their height."""
        for index, line in enumerate(lines):
            self.text((at[0], at[1] + (index - (len(lines) - 1) / 2) * LINE), line, anchor, bold=bold)

    def svg(self) -> str:
        (width, height), (left, top) = self._size, self._origin
        return (
            f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}">'
            f'<g transform="translate({left},{top})" font-family="Helvetica, Arial, sans-serif" font-size="{FONT}" '
            f'text-anchor="middle" fill="{INK}" stroke-miterlimit="10">{"".join(self._drawn)}</g></svg>'
        )

    def _shape(self, tag: str, label: str | None, **attributes: str | float | None) -> None:
        self._add(tag, "", aria_label=label, role=None if label is None else "graphics-symbol", **attributes)

    def _add(self, tag: str, text: str = "", /, **attributes: str | float | None) -> None:
        written = "".join(
            f' {name.replace("_", "-")}="{escape(value) if isinstance(value, str) else _number(value)}"'
            for name, value in attributes.items()
            if value is not None
        )
        self._drawn.append(f"<{tag}{written}>{escape(text.strip())}</{tag}>" if text else f"<{tag}{written}/>")


def _number(value: float) -> str:
    return f"{value:z.3f}".rstrip("0").rstrip(".")


def _at(x: float, y: float) -> str:
    return f"{_number(x)},{_number(y)}"
