"""Parquet, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.parquet  # type: ignore[import-untyped]

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.blocks import BLOCK_CELLS, Block, Cells, Row, texts
from iris_wot.warehouse.files.grids import TOP_LINES, Grid, spelt
from iris_wot.warehouse.files.packing import MAX_UNPACKED_BYTES, too_large

#: Kinds that Arrow spells as `spelt` does.
_PLAIN = (pyarrow.types.is_string, pyarrow.types.is_large_string, pyarrow.types.is_binary, pyarrow.types.is_integer)


class Parquet(Grid):
    """Its names count as line 0, so that a line is a row's number. Lists and structures are left out."""

    def __init__(self, content: Path | bytes, origin: str) -> None:
        super().__init__(origin)
        with self._reading():
            self._file = pyarrow.parquet.ParquetFile(
                content if isinstance(content, Path) else pyarrow.BufferReader(content)
            )
        groups = map(self._file.metadata.row_group, range(self._file.num_row_groups))
        if any(group.total_byte_size > MAX_UNPACKED_BYTES for group in groups):
            raise too_large(origin)
        self._names = [field.name for field in self._file.schema_arrow if not pyarrow.types.is_nested(field.type)]

    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        yield 0, self._names
        for block in self._blocks(TOP_LINES):
            yield from map(block.row, range(len(block.lines)))

    def blocks(self, separator: str, skipped: int, width: int) -> Iterator[Block]:
        return self._blocks(max(BLOCK_CELLS // width, 1))

    def _blocks(self, size: int) -> Iterator[Block]:
        line = 0
        with self._reading():
            for batch in self._file.iter_batches(size, columns=self._names):
                first, line = line + 1, line + len(batch)
                self.done = line / self._file.metadata.num_rows
                yield Block(np.arange(first, line + 1), list(map(_texts, batch.columns)))

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise Invalid(f"Cannot read {self.origin} as Parquet: {str(error).rpartition(': ')[2][:200]}") from error


def _texts(column: pyarrow.Array) -> Cells:
    if pyarrow.types.is_dictionary(column.type):
        column = column.dictionary_decode()
    if any(test(column.type) for test in _PLAIN):
        return column.cast(pyarrow.string()).fill_null("")
    if pyarrow.types.is_float32(column.type):
        # By way of its shortest spelling, or 0.1 would become 0.100000001.
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    elif pyarrow.types.is_timestamp(column.type):
        column = column.cast(pyarrow.date32())
    return texts(list(map(spelt, column.to_pylist())))
