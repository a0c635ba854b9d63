"""The dates of a ClickHouse table. Each distinct spelling is read as a file's cell is, so both obey the same rules."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta

from iris_wot.warehouse.catalog import Column, Table
from iris_wot.warehouse.files.blocks import Row
from iris_wot.warehouse.files.grids import Grid
from iris_wot.warehouse.files.tables import read_grids

#: A spreadsheet counts this day, 29 February 1900, which never was.
_FALSE_LEAP_DAY = 60


def read_days(table: Table, name: str, column: Column, spellings: Sequence[tuple[int, str]]) -> dict[str, str | None]:
    """The ISO date of each spelling, which is given with the first line that has it."""
    alone = Table(columns={name: column}, missing=table.missing)
    cells = [(line, _uncounted(text) if column.format == "excel" else text) for line, text in spellings]
    texts = dict(spellings)
    return {
        texts[line]: day
        for batch in read_grids(alone, [_Spellings(table.clickhouse, column.header or name, cells)])
        for line, day in zip(batch.lines.tolist(), batch.columns[0].to_pylist(), strict=True)
    }


class _Spellings(Grid):
    def __init__(self, origin: str, heading: str, cells: Sequence[tuple[int, str]]) -> None:
        super().__init__(origin)
        self._heading, self._cells = heading, cells

    def rows(self, separator: str, skipped: int) -> Iterator[Row]:
        # The second column keeps a cell from being passed over as a repeated header.
        yield 0, [self._heading, f"line of {self._heading}"]
        for line, text in self._cells:
            yield line, [text, str(line)]


def _uncounted(text: str) -> str:
    """The reader takes only five digits for a count of days, since it also guesses formats. Here it is declared."""
    found = re.fullmatch(r"([0-9]{1,6})([.,][0-9]+)?", text)
    if not found or (count := int(found[1])) in (0, _FALSE_LEAP_DAY):
        return text
    return str(date(1899, 12, 30) + timedelta(days=count + (count < _FALSE_LEAP_DAY)))
