"""CSV and its kin."""

import csv
import io
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.grids import TOP_LINES, Doubt, Grid, Row
from iris_wot.warehouse.files.packing import MAX_UNPACKED_BYTES, too_large, unpacked

MAX_LINE_CHARS = 1_000_000

_ENCODINGS = {
    "cp1252": "Excel's CSV on Windows, in western Europe or the Americas",
    "utf-16": "Excel's Unicode text",
    "cp1250": "Excel's CSV on Windows, in central Europe",
    "mac-roman": "Excel's CSV on a Mac",
}


class Delimited(Grid):
    separators = "\t;|,"

    def __init__(self, path: Path, origin: str, encoding: str | None) -> None:
        super().__init__(origin)
        self._path, self._encoding = path, encoding

    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        return self._parse(islice(self._lines(), skipped, None), separator, skipped, strict=True)

    def peek(self, separator: str, skipped: int) -> Iterator[Row]:
        lines = self._top_lines[skipped:]
        with suppress(Invalid):
            yield from self._parse(lines, separator, skipped, strict=False)

    @cached_property
    def _top_lines(self) -> list[str]:
        lines = list(islice(self._lines(), TOP_LINES))
        if "\0" in "".join(lines[:1]):
            raise Invalid(
                f"{self.origin} is not CSV, xlsx or Parquet. If it is text in UTF-16, set `encoding` to utf-16-le."
            )
        return lines

    def _parse(self, lines: Iterable[str], separator: str, skipped: int, *, strict: bool) -> Iterator[Row]:
        reader: Any = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)
        line = skipped + 1
        try:
            for row in reader:
                yield line, row
                line = skipped + reader.line_num + 1
        except csv.Error as error:
            raise Invalid(f"{self.origin}, line {line} cannot be read: {error}. Check its quotes.") from error

    def _lines(self) -> Iterator[str]:
        count = 0
        with (
            unpacked(self._path, self.origin) as (content, file),
            io.TextIOWrapper(content, self._encoding or "utf-8-sig", newline="") as text,
        ):
            size, read = self._path.stat().st_size, 0
            try:
                while line := text.readline(MAX_LINE_CHARS):
                    count, read = count + 1, read + len(line)
                    if len(line) == MAX_LINE_CHARS:
                        raise Invalid(
                            f"{self.origin} has a line over the limit of {MAX_LINE_CHARS:,} characters. Is it CSV?"
                        )
                    if read > MAX_UNPACKED_BYTES and content is not file:
                        raise too_large(self.origin)
                    if not count % 1024:
                        self.done = file.tell() / size
                    yield line
            except UnicodeError as error:
                if isinstance(error, UnicodeDecodeError):
                    count += error.object[: error.start].count(b"\n")
                cause = f"{self.origin}, line {count + 1} is not in {self._encoding or 'UTF-8'}."
                fix = "Save it as UTF-8, or set the table's `encoding`: cp1252 for Excel on Windows, or utf-16."
                raise Doubt(f"{cause} {fix}", "encoding", f"{cause} How was it saved?", _ENCODINGS) from error
