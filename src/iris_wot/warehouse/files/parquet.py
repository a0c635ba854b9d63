"""Parquet, a batch at a time."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import pyarrow  # type: ignore[import-untyped]
import pyarrow.parquet  # type: ignore[import-untyped]

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.grids import Grid, Row, spelt
from iris_wot.warehouse.files.packing import MAX_UNPACKED_BYTES, too_large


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
        line = 0
        with self._reading():
            for batch in self._file.iter_batches(10_000, columns=self._names):
                self.done = line / self._file.metadata.num_rows
                for row in zip(*map(_texts, batch.columns), strict=True):
                    yield (line := line + 1), list(row)

    @contextmanager
    def _reading(self) -> Iterator[None]:
        try:
            yield
        except (pyarrow.ArrowException, OSError, ValueError, OverflowError) as error:
            raise Invalid(f"Cannot read {self.origin} as Parquet: {str(error).rpartition(': ')[2][:200]}") from error


def _texts(column: pyarrow.Array) -> list[str]:
    if pyarrow.types.is_float32(column.type):
        # By way of its shortest spelling, or 0.1 would become 0.100000001.
        column = column.cast(pyarrow.string()).cast(pyarrow.float64())
    elif pyarrow.types.is_binary(column.type):
        column = column.cast(pyarrow.string())
    return list(map(spelt, column.to_pylist()))
