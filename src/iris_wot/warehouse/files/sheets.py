"""From a file to its rows: telling its kind, finding the header, then streaming the wanted cells with their lines."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import islice
from pathlib import Path

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.files.blocks import Block, Mask, Row, among, are_filled
from iris_wot.warehouse.files.delimited import Delimited
from iris_wot.warehouse.files.grids import MAX_TITLE_LINES, Grid
from iris_wot.warehouse.files.headings import distinguished, joined
from iris_wot.warehouse.files.headings import folded as folded
from iris_wot.warehouse.files.packing import MAX_UNPACKED_BYTES, ZIP, too_large, unpacked
from iris_wot.warehouse.files.reshaping import Turning, currency_column, filled_down

_PARQUET = b"PAR1"
_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_NOTE = re.compile(r"\s*[#*]|.*[^\W\d]{2}.*[ :]")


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
    """A grid whose header has been found, with the table's keys that say how it is laid out."""

    grid: Grid
    separator: str
    top: Sequence[Row]
    """The rows of its header."""
    layout: Table = field(default_factory=Table)
    notes: list[Row] = field(default_factory=list, init=False)
    """Lines of prose under the table, once it has been read."""

    @property
    def skipped(self) -> int:
        """How many lines stand above the header."""
        return max(self.top[0][0] - 1, 0)

    @cached_property
    def header(self) -> list[str]:
        """As it is written, with its rows joined."""
        return joined([row for _, row in self.top], [self.grid.merged(line) for line, _ in self.top])

    @cached_property
    def names(self) -> list[str]:
        """One for each column of the file."""
        return distinguished(self.header)

    @cached_property
    def headings(self) -> list[str]:
        """One for each column of its blocks."""
        added = [self.layout.currency_column.header] if self.layout.currency_column else []
        if not (self.layout.across and (turning := self._turning)):
            return [*self.names, *added]
        return [*(self.names[at] for at in turning.labels), self.layout.across.date, *turning.measures, *added]

    def place_of(self, heading: str, names: Sequence[str] = ()) -> int:
        names = names or self.headings
        places = [place for place, name in enumerate(names) if folded(name) == folded(heading)]
        if len(places) > 1:
            places = [place for place in places if names[place] == heading]
        if len(places) != 1:
            raise Invalid(f"{self.grid.origin} has several columns named {heading!r}. Rename all but one.")
        return places[0]

    def blocks(self) -> Iterator[Block]:
        """Its plain rows, with no space around a cell."""
        added = self.layout.currency_column
        places = [self.place_of(heading) for heading in added.of] if added else []
        for block in self._data():
            self._check_widths(block)
            plain = self._turning.turned(block) if self._turning else block
            if places:
                plain = replace(plain, columns=[*plain.columns, currency_column(plain, places, self.grid.origin)])
            if len(plain.lines):
                yield plain

    @cached_property
    def _turning(self) -> Turning | None:
        turning = Turning.of(self.names, self.layout.across, self.grid.origin) if self.layout.across else None
        return turning if turning and turning.days else None

    def _data(self) -> Iterator[Block]:
        layout, self.notes[:] = self.layout, []
        lines = layout.skip_lines
        listed = np.array(lines.get(self.grid.sheet, ()) if isinstance(lines, dict) else lines, np.int64)
        skip = {self.place_of(heading, self.names): labels for heading, labels in layout.skip.items()}
        above = {self.place_of(heading, self.names): "" for heading in layout.fill_down}
        held: list[Block] = []
        for read in self.grid.blocks(self.separator, self.skipped, len(self.names)):
            raw = replace(read, columns=list(map(pc.utf8_trim_whitespace, read.columns)))
            raw = raw.only(np.logical_or.reduce(list(map(are_filled, raw.columns))) & ~self._is_header(raw))
            if not len(raw.lines):
                continue
            kept = ~np.isin(raw.lines, listed)
            for place, labels in skip.items():
                kept &= ~among(raw.columns[place], labels)
            block = replace(raw, columns=list(raw.columns))
            for place, label in above.items():
                block.columns[place] = filled_down(raw.columns[place], label)
                above[place] = block.columns[place][-1].as_py()
            notes = self._last_notes(raw, kept)
            prose = np.isin(raw.lines, [line for line, _ in notes])
            if (data := kept & ~prose).any():  # with data under them, the earlier ones were rows too
                yield from held
                yield block.only(data)
                held, self.notes[:] = [], []
            held += [block.only(prose)] if notes else []
            self.notes.extend(notes)

    def _is_header(self, block: Block) -> Mask:
        found = np.zeros(len(block.lines), bool)
        for _, row in self.top:
            same = np.ones(len(block.lines), bool)
            for place, cells in enumerate(block.columns):
                if not (same := same & among(cells, [row[place].strip() if place < len(row) else ""])).any():
                    break
            found |= same
        return found

    def _last_notes(self, block: Block, kept: Mask) -> list[Row]:
        notes = []
        for at in np.flatnonzero(kept)[::-1]:
            line, row = block.row(int(at))
            filled = list(filter(None, row))
            if len(filled) > 1 or not (len(row) > 2 or line in block.misfits) or not _NOTE.match(filled[0][:500]):
                break
            notes.append((line, row))
        return notes[::-1]

    def _check_widths(self, block: Block) -> None:
        """Spare cells may only be empty. Others mean that a value was split, and the rest has moved."""
        width = len(self.header)
        wrong = [line for line, size in block.misfits.items() if size > width or any(self.header[size:])]
        for line in block.lines[np.isin(block.lines, wrong)][:1].tolist():
            raise Invalid(
                f"{self.grid.origin}, line {line} has {block.misfits[line]} cells where the header has {width}. "
                f"Remove a line that is not data, and quote a value that holds {self.separator!r}."
            )


def find_header(grid: Grid, headings: Sequence[str], layout: Table) -> Sheet:
    """The header is the first line that holds every wanted heading, under any separator."""
    asked = [*headings, *(layout.currency_column.of if layout.currency_column else ())]
    nearest: tuple[int, int, list[str], list[str]] = (-1, 0, [], [])
    for skipped in range(MAX_TITLE_LINES + 1):
        for separator in grid.separators[::-1]:
            top = list(islice(grid.peek(separator, skipped), layout.header_rows))
            if not top or not "".join(top[0][1]).strip():
                continue
            sheet = Sheet(grid, separator, top, layout)
            made, own = set(map(folded, sheet.headings)), set(map(folded, sheet.names))
            lacking = [name for name in asked if folded(name) not in made]
            lacking += [name for name in (*layout.skip, *layout.fill_down) if folded(name) not in own]
            if not lacking:
                return sheet
            repeated = {folded(heading) for heading in sheet.header} - own
            score = -sum(folded(name) not in repeated for name in lacking), len(sheet.header)
            if not nearest[2] or score > nearest[:2]:
                nearest = (*score, sheet.header, lacking)
    *_, header, lacking = nearest
    if not header:
        raise Invalid(f"{grid.origin} is empty.")
    for name in lacking:
        if list(map(folded, header)).count(folded(name)) > 1:
            raise Invalid(
                f"{grid.origin} has several columns named {name!r}. Set `header` to '{name} (1)' for the first."
            )
    seen = ", ".join(repr(cell[:40]) for cell in header[:100])
    raise Invalid(
        f"{grid.origin} has no column {', '.join(map(repr, dict.fromkeys(lacking)))}. "
        f"Its header seems to be: {seen}. Set the column's `header`, or the table's `encoding`, in the catalog."
    )
