"""The house style of charts: their colours, their ticks and the room that their words need.

Nothing is measured, so a chart does not depend on the fonts of the machine.
"""

import textwrap
from collections.abc import Sequence
from decimal import Decimal
from math import ceil, floor
from unicodedata import east_asian_width

from iris_wot.reports.document.blocks import Mark, Plot

#: Each chart is laid out for a page and for a phone, since text that shrinks with its chart cannot be read.
WIDE, NARROW = 680, 360
INK, MUTED, GRID = "#1c2733", "#5b6877", "#e3e7ec"
NAVY, RUST = "#1f4e79", "#b0563b"
SERIES = (NAVY, "#3d9a9a", "#d9a441", RUST, "#7d6b9e", "#9aa7b4")
EARLIER = ("#c3cedb", "#7f9dbd")

#: In pixels: the size of text, and the distance between its lines.
FONT, LINE = 12.5, 14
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


def colour_of(plot: Plot) -> str:
    return RUST if plot.worse else NAVY


def shades(count: int, colour: str) -> list[str]:
    """For periods side by side: the latest in full colour."""
    return [*EARLIER[: count - 1], colour]


def bar_colour(mark: Mark, plot: Plot) -> str:
    """For a rate of risk, only the groups that do worse than the whole are in colour."""
    calm = _calm(mark.number, plot.overall.number if plot.overall else None, plot.worse)
    return EARLIER[1] if calm else shades(len(plot.columns), colour_of(plot))[mark.column]


def blend(pale: str, dark: str, depth: float) -> str:
    """The colour that far from one to the other."""
    pairs = zip(bytes.fromhex(pale[1:]), bytes.fromhex(dark[1:]), strict=True)
    return "#" + bytes(round(one + (other - one) * depth) for one, other in pairs).hex()


def round_ticks(values: Sequence[Decimal], whole: bool = False) -> list[Decimal]:
    """Round numbers that enclose the values, from zero unless that would flatten the line."""
    low, high = min(values), max(values)
    if low == high or 0 < low < high / 2:
        low, high = min(low, Decimal(0)), max(high, Decimal(0))
    span = (high - low) / 5 or Decimal(1)
    step = next(size for factor in (1, 2, 5, 10) if (size := Decimal(factor).scaleb(span.adjusted())) >= span)
    step = max(step, Decimal(1)) if whole else step
    return [index * step for index in range(floor(low / step), max(ceil(high / step), floor(low / step) + 1) + 1)]


def _calm(value: Decimal, overall: Decimal | None, worse: str | None) -> bool:
    return overall is not None and worse is not None and (value <= overall if worse == "high" else value >= overall)


def dips(values: Sequence[Decimal], index: int) -> bool:
    """The line passes above this point, so its label goes below."""
    around = [values[other] for other in (index - 1, index + 1) if 0 <= other < len(values)]
    return bool(around) and values[index] * len(around) < sum(around)


def wrapped(name: str, characters: int) -> list[str]:
    lines = textwrap.wrap(name, characters) or [""]
    if len(lines) <= 3:
        return lines
    # The end of a long name is often what tells it from its namesakes.
    return [lines[0], lines[1][: characters - 1] + "…", lines[-1]]


def room_for(texts: Sequence[str], bold: bool = False) -> int:
    """In pixels, for the longest."""
    return ceil(max(map(ems, texts), default=0) * FONT * (BOLDER if bold else 1))


def ems(text: str) -> float:
    """How wide it is at most, in any usual font."""
    return sum(_WIDTHS.get(c, 1.0 if east_asian_width(c) in "WF" else 0.77 if c.isupper() else 0.64) for c in text)
