"""How much room text and tables take, in points.

Office lays a file out when it is opened, in fonts that are not known here. So text is measured in a wide font, and what
fits here fits there.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from math import prod

from iris_wot.reports.document.charts.style import BOLDER, ems
from iris_wot.reports.document.office.flow import Cell, Grid, Runs
from iris_wot.reports.document.runs import Run

LEADING = 1.22
#: Inside a cell, on each side.
PAD_X, PAD_Y = 5.0, 3.0
_LARGE = 1.9
_WIDEST_SPARSE = 540
_WIDER = {"bold": BOLDER, "raised": 0.7, "large": _LARGE, "code": 1.1}
#: In ems. A longer word is broken, rather than have its column crowd out the others.
_LONGEST_WORD = 14


@dataclass(frozen=True)
class Fitted:
    grid: Grid
    widths: tuple[float, ...]
    size: float

    def height(self, row: Sequence[Cell]) -> float:
        inner = (
            sum(height(runs, width - 2 * PAD_X, self.size) for runs in cell.paragraphs)
            for cell, width in zip(row, self.widths, strict=True)
        )
        return max(inner) + 2 * PAD_Y if row else 0


def size_of(run: Run, size: float) -> float:
    return round(size * _LARGE) if "large" in run.marks else size


def lines(runs: Runs, width: float, size: float) -> list[Runs]:
    """Where it wraps. Joined again, the lines are the text."""
    done: list[list[Run]] = [[]]
    used = 0.0
    for word in _words(runs):
        wide = _width(word, size)
        if used and used + wide > width:
            done.append([])
            used = 0
        for piece in word if wide <= width else [Run(c, run.marks) for run in word for c in run.text]:
            own = _width([piece], size)
            if wide > width and used and used + own > width:
                done.append([])
                used = 0
            done[-1].append(piece)
            used += own
    return list(map(tuple, done))


def height(runs: Runs, width: float, size: float) -> float:
    return len(lines(runs, width, size)) * line_height(runs, size)


def line_height(runs: Runs, size: float) -> float:
    return max((size_of(run, size) for run in runs), default=size) * LEADING


def rejoined(some: Sequence[Runs]) -> Runs:
    runs: list[Run] = []
    for run in (run for line in some for run in line):
        runs.append(Run(runs.pop().text + run.text, run.marks) if runs and runs[-1].marks == run.marks else run)
    return tuple(runs)


def fitted(grid: Grid, room: float, sizes: Sequence[float]) -> list[Fitted]:
    """In the largest of `sizes` at which no number is broken. If none will do, its columns go into several tables."""
    columns = list(zip(*filter(None, (grid.head, *grid.rows)), strict=True))
    if grid.look != "data":
        shares = (0.22, 0.78) if grid.look == "terms" else (1 / len(columns),) * len(columns)
        return [Fitted(grid, tuple(room * share for share in shares), sizes[0])]
    needs = list(map(_needs, columns))
    for size in sizes:
        least, most = ([need[side] * size + 2 * PAD_X + 1 for need in needs] for side in (0, 1))
        if sum(least) <= room:
            break
    if sum(least) > room and len(columns) > (keys := min(grid.keys, 3)) + 1:
        middle = (keys + len(columns) + 1) // 2
        halves = range(middle), (*range(keys), *range(middle, len(columns)))
        return [each for half in halves for each in fitted(_only(grid, half), room, sizes)]
    if sum(least) < room < sum(most):
        part = (room - sum(least)) / (sum(most) - sum(least))
        most = [low + (high - low) * part for low, high in zip(least, most, strict=True)]
    widths = least if sum(least) >= room else most
    # On a wide page, the eye would lose its row between a name and a number at opposite edges.
    whole = min(room, max(_WIDEST_SPARSE, 1.8 * sum(widths)))
    return [Fitted(grid, tuple(width * whole / sum(widths) for width in widths), size)]


def _only(grid: Grid, kept: Sequence[int]) -> Grid:
    head, *rows = (tuple(row[at] for at in kept) if row else () for row in (grid.head, *grid.rows))
    return replace(grid, head=head, rows=tuple(rows))


def _needs(column: Sequence[Cell]) -> tuple[float, float]:
    """In ems: its longest word, and its longest line."""
    paragraphs = {runs for cell in column for runs in cell.paragraphs}
    word = max((_width(word, 1) for runs in paragraphs for word in _words(runs)), default=1)
    return min(word, _LONGEST_WORD), max(1, *(_width(runs, 1) for runs in paragraphs))


def _words(runs: Runs) -> Iterator[list[Run]]:
    """Each with the space after it. One may span runs, as a number and its reference do."""
    word: list[Run] = []
    for run in runs:
        for piece in re.findall(r"[^ ]+ ?| ", run.text):
            word.append(Run(piece, run.marks))
            if piece.endswith(" "):
                yield word
                word = []
    if word:
        yield word


def _width(runs: Sequence[Run], size: float) -> float:
    return sum(map(_ems, runs)) * size


@lru_cache(maxsize=4096)
def _ems(run: Run) -> float:
    return ems(run.text) * prod(factor for mark, factor in _WIDER.items() if mark in run.marks)
