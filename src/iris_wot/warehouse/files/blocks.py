"""Rows held column by column, so that Arrow does what has to be done to each cell."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field, replace
from itertools import islice
from typing import Any

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

#: A row's first line, and its cells.
Row = tuple[int, list[str]]
Mask = NDArray[np.bool_]
#: An Arrow array of text.
Cells = Any

BLOCK_CELLS = 400_000


@dataclass(frozen=True)
class Block:
    lines: NDArray[np.int64]
    columns: list[Cells]
    misfits: Mapping[int, int] = field(default_factory=dict)
    """By line, the number of cells in a row that is short, or that has spare cells with something in them."""

    def only(self, rows: Mask) -> "Block":
        if rows.all():
            return self
        mask = pyarrow.array(rows)
        return replace(self, lines=self.lines[rows], columns=[cells.filter(mask) for cells in self.columns])

    def row(self, at: int) -> Row:
        return int(self.lines[at]), [cells[at].as_py() for cells in self.columns]


def gathered(rows: Iterable[Row], width: int) -> Iterator[Block]:
    """Each row is brought to the width. Its spare cells join its last, so that a misfit is never taken as empty."""
    left = iter(rows)
    while True:
        lines: list[int] = []
        columns: list[list[str]] = [[] for _ in range(width)]
        misfits: dict[int, int] = {}
        # Rows that live long wake Python's cycle collector, which then takes a third of the time.
        while len(lines) * width < BLOCK_CELLS and (few := list(islice(left, 100))):
            for at, (line, row) in enumerate(few):
                if len(row) != width:
                    if len(row) < width or "".join(row[width:]).strip():
                        misfits[line] = len(row)
                    row = row + [""] * (width - len(row))
                    few[at] = line, [*row[: width - 1], " ".join(row[width - 1 :])]
            numbers, cells = zip(*few, strict=True)
            lines += numbers
            for column, part in zip(columns, zip(*cells, strict=True), strict=True):
                column += part
        if not lines:
            return
        yield Block(np.array(lines), [texts(column) for column in columns], misfits)


def ahead(blocks: Iterator[Block]) -> Iterator[Block]:
    """The next is read while its caller works on this one, since Arrow lets another thread run."""
    with ThreadPoolExecutor(1) as reader:
        coming = reader.submit(next, blocks, None)
        while (block := coming.result()) is not None:
            coming = reader.submit(next, blocks, None)
            yield block


def texts(values: Sequence[str | None]) -> Cells:
    return pyarrow.array(values, pyarrow.string())


def mask_of(tests: Any) -> Mask:
    mask: Mask = tests.to_numpy(zero_copy_only=False)
    return mask


def among(cells: Cells, values: Iterable[str]) -> Mask:
    return mask_of(pc.is_in(cells, pyarrow.array(list(values), cells.type)))


def are_filled(cells: Cells) -> Mask:
    filled: Mask = pc.binary_length(cells).to_numpy() > 0
    return filled
