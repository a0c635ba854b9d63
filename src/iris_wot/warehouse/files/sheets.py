"""From a file to its rows: telling its kind, finding the header, then streaming the wanted cells with their lines."""

import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice
from pathlib import Path

from iris_wot.errors import Invalid
from iris_wot.warehouse.files.delimited import Delimited
from iris_wot.warehouse.files.grids import MAX_TITLE_LINES, Grid, Row
from iris_wot.warehouse.files.packing import MAX_UNPACKED_BYTES, ZIP, too_large, unpacked

_PARQUET = b"PAR1"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NOTE = re.compile(r"\s*[#*]|.*[^\W\d]{2}.*[ :]")


def folded(heading: str) -> str:
    """A heading without its letter case, accents, spacing and punctuation."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKD", heading).casefold()) or heading.strip()


def open_grids(path: Path, origin: str, encoding: str | None = None, sheets: Sequence[str] = ()) -> list[Grid]:
    """A file's kind is told by its first bytes, whatever its name. Only a workbook has several grids."""
    with unpacked(path, origin) as (content, file):
        start = content.read(4)
        if start == _OLD_EXCEL:
            raise Invalid(f"{origin} is an old or a locked Excel file. Save it as xlsx or CSV, with no password.")
        if start not in (ZIP, _PARQUET):
            return [Delimited(path, origin, encoding)]
        plain = start == _PARQUET and content is file
        whole = b"" if plain else start + content.read(MAX_UNPACKED_BYTES)
        if len(whole) > MAX_UNPACKED_BYTES:
            raise too_large(origin)
        if start == ZIP:
            from iris_wot.warehouse.files.workbook import worksheets

            return worksheets(whole, origin, sheets)
    from iris_wot.warehouse.files.parquet import Parquet

    return [Parquet(path if plain else whole, origin)]


@dataclass(frozen=True)
class Sheet:
    """A grid whose header has been found."""

    grid: Grid
    separator: str
    skipped: int
    """How many lines stand above the header."""
    header: list[str]
    places: list[int]
    skip: Mapping[int, frozenset[str]] = field(default_factory=dict)
    """By place, the labels of rows that are no data."""
    skip_lines: frozenset[int] = frozenset()
    notes: list[Row] = field(default_factory=list)
    """Lines of prose under the table, once it has been read."""

    def batches(self, size: int) -> Iterator[tuple[list[int], list[list[str]]]]:
        """About `size` rows at a time: each one's first line, and the wanted columns."""
        rows = self._rows()
        while True:
            lines: list[int] = []
            columns: list[list[str]] = [[] for _ in self.places]
            # Rows that live long wake Python's cycle collector, which then takes a third of the time.
            while len(lines) < size and (few := list(islice(rows, 100))):
                numbers, cells = zip(*few, strict=True)
                lines += numbers
                for column, part in zip(columns, zip(*cells, strict=True), strict=True):
                    column += part
            if not lines:
                return
            yield lines, columns

    def _rows(self) -> Iterator[Row]:
        header, places, skip, notes = self.header, self.places, self.skip.items(), self.notes
        width, whole = len(header), places == list(range(len(header)))
        notes.clear()
        for line, row in self.grid.rows(self.separator, self.skipped):
            if len(row) != width or width < 2 or not (row[0].strip() and row[1].strip()):
                if not (filled := [cell for cell in row if cell.strip()]):
                    continue
                if len(filled) == 1 and (width > 2 or len(row) < width) and _NOTE.match(filled[0][:500]):
                    notes.append((line, row))
                    continue
            if row == header or line in self.skip_lines or (skip and self._is_skipped(row)):
                continue
            if notes:  # with data under them, they were rows too
                yield from (self._fitted(*note) for note in notes if not self._is_skipped(note[1]))
                notes.clear()
            yield (line, row) if whole and len(row) == width else self._fitted(line, row)

    def _is_skipped(self, row: list[str]) -> bool:
        return any(place < len(row) and row[place].strip() in labels for place, labels in self.skip.items())

    def _fitted(self, line: int, row: list[str]) -> Row:
        width = len(self.header)
        # Spare cells may only be empty. Others mean that a value was split, and the rest has moved.
        if len(row) != width and "".join((*row[width:], *self.header[len(row) :])).strip():
            raise Invalid(
                f"{self.grid.origin}, line {line} has {len(row)} cells where the header has {width}. "
                f"Remove a line that is not data, and quote a value that holds {self.separator!r}."
            )
        return line, [row[place] for place in self.places]


def find_header(grid: Grid, headings: Sequence[str], skip: Mapping[str, Sequence[str]]) -> Sheet:
    """The header is the first line that holds every wanted heading, under any separator."""
    wanted = [folded(heading) for heading in (*headings, *skip)]
    nearest: tuple[int, int, list[str]] = (-1, 0, [])
    for skipped in range(MAX_TITLE_LINES + 1):
        for separator in grid.separators[::-1]:
            for _, header in islice(grid.peek(separator, skipped), 1):
                have = {folded(cell) for cell in header}
                if have.issuperset(wanted):
                    places = [place_of(grid, header, heading) for heading in headings]
                    labels = {place_of(grid, header, heading): frozenset(skip[heading]) for heading in skip}
                    return Sheet(grid, separator, skipped, header, places, labels)
                if have - {""} and (score := (len(have.intersection(wanted)), len(header))) > nearest[:2]:
                    nearest = (*score, header)
    if not nearest[2]:
        raise Invalid(f"{grid.origin} is empty.")
    have = {folded(cell) for cell in nearest[2]}
    lacking = ", ".join(repr(name) for name in dict.fromkeys((*headings, *skip)) if folded(name) not in have)
    seen = ", ".join(repr(cell[:40]) for cell in nearest[2][:100])
    raise Invalid(
        f"{grid.origin} has no column {lacking}. "
        f"Its header seems to be: {seen}. Set the column's `header`, or the table's `encoding`, in the catalog."
    )


def place_of(grid: Grid, header: list[str], heading: str) -> int:
    places = [place for place, cell in enumerate(header) if folded(cell) == folded(heading)]
    if len(places) > 1:
        places = [place for place in places if header[place].strip() == heading]
    if len(places) != 1:
        raise Invalid(f"{grid.origin} has several columns named {heading!r}. Rename all but one.")
    return places[0]
