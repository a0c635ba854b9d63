"""An Excel workbook's sheets. A formula is read as the value that was last saved for it."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from itertools import islice
from typing import IO

from lxml.etree import XMLSyntaxError
from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from iris_wot.documents import ARCHIVE_FAULTS
from iris_wot.errors import Invalid, unknown
from iris_wot.warehouse.files.blocks import Row
from iris_wot.warehouse.files.grids import Grid, spelt
from iris_wot.warehouse.files.packing import MAX_UNPACKED_BYTES, too_large
from iris_wot.warehouse.files.styles import PERCENT, Styles, column_number, overlapping

MAX_CELLS = 60_000_000

_FAR_RIGHT = re.compile(rb' r="([A-Za-z]{2,})')
_FAR_DOWN = re.compile(rb' r="[A-Za-z]*([0-9]{4,12})')


class Worksheet(Grid):
    def __init__(self, origin: str, cells: CalamineSheet, styles: Styles) -> None:
        super().__init__(f"{origin}, sheet {cells.name!r}")
        self.sheet, self.size, self._cells = cells.name, cells.height * cells.width, cells
        self._styles = styles

    def merged(self, line: int) -> Mapping[int, int]:
        first = self._cells.start[1] if self._cells.start else 0
        ranges = self._cells.merged_cell_ranges or ()
        return {left - first: right - first for (top, left), (_, right) in ranges if top + 1 == line and right > left}

    def hidden(self) -> frozenset[int]:
        return self._styles.hidden(self.sheet)

    @cached_property
    def _signs(self) -> dict[int, dict[int, str]]:
        return self._styles.signs(self.sheet)

    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        return islice(self._rows(), skipped, None)

    def _rows(self) -> Iterator[Row]:
        cells = self._cells
        if not (cells.start and cells.end):
            return
        merged = defaultdict(list)
        for (top, left), (bottom, _) in cells.merged_cell_ranges or ():
            if 0 <= left - cells.start[1] < cells.width:
                merged[top].append((left - cells.start[1], bottom))
        signed = [(at - cells.start[1], by) for at, by in self._signs.items() if cells.start[1] <= at <= cells.end[1]]
        spans: dict[int, tuple[str, int]] = {}
        for number, values in enumerate(cells.iter_rows()):
            row = list(map(spelt, values))
            for place, signs in signed:
                if (sign := signs.get(number + 1)) and type(values[place]) in (int, float) and row[place]:
                    row[place] = _shown(row[place], sign)
            # A label that is merged down several rows is each one's. A number is not, or it would count again.
            for place, bottom in merged.get(number, ()):
                if not isinstance(values[place], int | float):
                    spans[place] = row[place], bottom
            for place, (label, bottom) in spans.items():
                if number <= bottom:
                    row[place] = label
            self.done = number / (cells.end[0] + 1)
            yield number + 1, row


def _shown(number: str, sign: str) -> str:
    """The same value, with the sign that its format shows."""
    return f"{spelt(Decimal(number).scaleb(2).normalize())}%" if sign == PERCENT else f"{number} {sign}"


def worksheets(content: bytes, origin: str, names: Sequence[str]) -> list[Grid]:
    """The sheets with these names. With none, all that show and hold anything, in their order."""
    try:
        _check_size(content, origin)
        styles = Styles(zipfile.ZipFile(io.BytesIO(content)))
    except (*ARCHIVE_FAULTS, XMLSyntaxError) as error:
        raise Invalid(f"{origin} is damaged or locked. Save it again as xlsx, or as CSV.") from error
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        known = {sheet.name.strip().casefold(): sheet.name for sheet in sheets}
        for name in names:
            if name.strip().casefold() not in known:
                raise Invalid(f"{origin}: {unknown('sheet', name[:80], known.values())}")
        wanted = [known[name.strip().casefold()] for name in names]
        wanted = wanted or [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
        found = [Worksheet(origin, book.get_sheet_by_name(name), styles) for name in dict.fromkeys(wanted)]
    except CalamineError as error:
        raise Invalid(f"Cannot read {origin} as a workbook: {error}. Save it again as xlsx, or as CSV.") from error
    if not any(sheet.size for sheet in found):
        raise Invalid(f"{origin} is empty.")
    return [sheet for sheet in found if sheet.size]


def _check_size(content: bytes, origin: str) -> None:
    """A sheet is held as a full rectangle, so one stray cell in a far corner could take all the memory."""
    with zipfile.ZipFile(io.BytesIO(content)) as archive:
        if sum(item.file_size for item in archive.infolist()) > MAX_UNPACKED_BYTES:
            raise too_large(origin)
        parts = [name for name in archive.namelist() if "worksheets/" in name and name.endswith(".xml")]
        if sum(_area(archive.open(name)) for name in parts) > MAX_CELLS:
            raise Invalid(
                f"{origin} spans over the limit of {MAX_CELLS:,} cells. "
                "Delete the rows and columns beyond the table, or save it as CSV."
            )


def _area(part: IO[bytes]) -> int:
    width, height = 26, 1000
    for piece in overlapping(part):
        width = max(width, *map(column_number, set(_FAR_RIGHT.findall(piece))), 0)
        height = max(height, *map(int, set(_FAR_DOWN.findall(piece))), 0)
    return width * height
