"""CSV and its kin."""

import csv
import io
import re
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager, suppress
from functools import cached_property, partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
import pyarrow.csv  # type: ignore[import-untyped]

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.blocks import Block, Cells, Row, gathered, texts
from iris_wot.warehouse.files.grids import TOP_LINES, Doubt, Grid
from iris_wot.warehouse.files.packing import unpacked

MAX_LINE_CHARS = 1_000_000
PIECE_CHARS = 2**23
#: The first line with which a file tells Excel its separator.
SEP_LINE = re.compile(r'(?i)"?sep=([\t!#-/:-@^|~])"?[\t;,|]*')

_ENCODINGS = {
    "cp1252": "Excel's CSV on Windows, in western Europe or the Americas",
    "utf-16": "Excel's Unicode text",
    "cp1250": "Excel's CSV on Windows, in central Europe",
    "mac-roman": "Excel's CSV on a Mac",
}


class Delimited(Grid):
    def __init__(self, path: Path, origin: str, encoding: str | None) -> None:
        super().__init__(origin)
        self._path, self._encoding = path, encoding

    @property
    def separators(self) -> str:
        declared = SEP_LINE.fullmatch("".join(self._top_lines[:1]).rstrip("\r\n"))
        return declared[1] if declared else "\t;|,"

    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        return self._parse(islice(self._lines(), skipped, None), separator, skipped, strict=True)

    def blocks(self, separator: str, skipped: int, width: int) -> Iterator[Block]:
        """Arrow parses each piece in which a line is a row. Python's parser takes the others, and knows their lines."""
        try:
            with self._opened() as text:
                rest = iter(partial(self._line, text), "")
                line = sum(1 for _ in islice(rest, skipped))
                while piece := text.read(PIECE_CHARS):
                    piece += self._line(text)
                    if columns := _parsed(piece, separator, width):
                        yield Block(np.arange(line + 1, line + 1 + len(columns[0])), columns)
                        line += len(columns[0])
                        continue
                    lines = _Lines(map(self._checked, io.StringIO(piece, newline="")), rest)
                    yield from gathered(lines.rows(self._parse(lines, separator, line, strict=True)), width)
                    line += lines.count
        except UnicodeError:
            deque(self._lines(), 0)  # which finds the line
            raise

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
        try:
            with self._opened() as text:
                while line := self._line(text):
                    count += 1
                    yield line
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                count += error.object[: error.start].count(b"\n")
            cause = f"{self.origin}, line {count + 1} is not in {self._encoding or 'UTF-8'}."
            fix = "Save it as UTF-8, or set the table's `encoding`: cp1252 for Excel on Windows, or utf-16."
            raise Doubt(f"{cause} {fix}", "encoding", f"{cause} How was it saved?", _ENCODINGS) from error

    @contextmanager
    def _opened(self) -> Iterator["_Text"]:
        with (
            unpacked(self._path, self.origin) as (content, file),
            _Text(content, self._encoding or "utf-8-sig", newline="") as text,
        ):
            size = self._path.stat().st_size or 1

            def watch() -> None:
                self.done = file.tell() / size

            text.watch = watch
            yield text

    def _line(self, text: "_Text") -> str:
        line = self._checked(text.readline(MAX_LINE_CHARS))
        text.watch()
        return line

    def _checked(self, line: str) -> str:
        if len(line) >= MAX_LINE_CHARS:
            raise Invalid(f"{self.origin} has a line over the limit of {MAX_LINE_CHARS:,} characters. Is it CSV?")
        return line


class _Text(io.TextIOWrapper):
    watch: Callable[[], None]
    """Notes how far the file has been read."""


class _Lines:
    """The lines of a piece, and after them as many of the `rest` as its last row runs on to."""

    def __init__(self, own: Iterable[str], rest: Iterator[str]) -> None:
        self._own, self._rest, self.count = list(own), rest, 0

    def __iter__(self) -> Iterator[str]:
        for self.count, line in enumerate(chain(self._own, self._rest), 1):  # noqa: B020
            yield line

    def rows(self, parsed: Iterator[Row]) -> Iterator[Row]:
        for row in parsed:
            yield row
            if self.count >= len(self._own):
                return


def _parsed(piece: str, separator: str, width: int) -> list[Cells] | None:
    """None unless each line is one row of this width, whose quotes both parsers read alike."""
    content, part = piece.encode(), re.escape(separator)
    cell = rf'(?:"(?:[^"\r\n]|"")*"|[^"\r\n{part}]*)'
    if '"' in piece and not pc.match_substring_regex(texts([piece]), rf"^{cell}(?:[\r\n{part}]{cell})*$")[0].as_py():
        return None
    names = list(map(str, range(width)))
    try:
        table = pyarrow.csv.read_csv(
            pyarrow.BufferReader(content),
            pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=len(content) + 1),
            pyarrow.csv.ParseOptions(delimiter=separator, ignore_empty_lines=False),
            pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pyarrow.string()), check_utf8=False),
        )
    except pyarrow.ArrowInvalid:
        return None
    columns = [column.combine_chunks() for column in table.columns]
    longest = max(pc.max(pc.binary_length(cells)).as_py() or 0 for cells in columns)
    return columns if table.num_rows and longest <= csv.field_size_limit() else None
