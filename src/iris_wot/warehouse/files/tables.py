"""A declared table's files as batches of typed columns, in one spelling whatever the files' own."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import cached_property, partial
from itertools import islice, takewhile
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow  # type: ignore[import-untyped]
import pyarrow.compute as pc  # type: ignore[import-untyped]
from numpy.typing import NDArray

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Column, Table
from iris_wot.warehouse.files import dates, numbers
from iris_wot.warehouse.files.blocks import Block, Cells, among, mask_of, texts
from iris_wot.warehouse.files.columns import usual_numbers, without_times
from iris_wot.warehouse.files.grids import Doubt, Grid
from iris_wot.warehouse.files.sheets import Sheet, find_header, open_grids

#: How many of a column's spellings are remembered from one block to the next.
_REMEMBERED = 100_000
_INTEGER = re.compile(r"0|-?[1-9][0-9]{0,17}")
_BOOLEANS = dict.fromkeys(("true", "t", "yes", "y", "1", "vrai", "oui"), "true") | dict.fromkeys(
    ("false", "f", "no", "n", "0", "faux", "non"), "false"
)
_FIXES = {
    True: ("dates", f'Set the column\'s `format` to "{dates.DAY_FIRST}" or "{dates.MONTH_FIRST}"'),
    False: ("decimal", 'Set the table\'s `decimal` to "." or ","'),
}


class _TwoReadings(ValueError):
    """Its arguments are the message, and the readings."""


@dataclass(frozen=True)
class Batch:
    origin: str
    lines: NDArray[np.int64]
    columns: list[Cells]
    """In the table's order, as text. Null is no value, and a date is in ISO form."""
    part: int = 0
    """Which of the table's `parts` it is from."""

    @classmethod
    def of(cls, origin: str, rows: Sequence[Sequence[Any]]) -> "Batch":
        columns = [texts([None if cell is None else str(cell) for cell in cells]) for cells in zip(*rows, strict=True)]
        return cls(origin, np.arange(1, len(rows) + 1), columns)


def files_of(table: Table, folder: Path) -> list[tuple[int, Path]]:
    """Each with the number of its part."""
    return [(number, path) for number, part in enumerate(table.parts()) for path in _matching(part, folder)]


def _matching(table: Table, folder: Path) -> list[Path]:
    if not folder.is_dir():
        raise Invalid(f"There is no folder {folder}. Name the one that holds the data files.")
    try:
        named = [folder / table.file] if (folder / table.file).is_file() else folder.glob(table.file)
        found = sorted(path for path in named if path.is_file())
    except (ValueError, OSError) as error:
        raise Invalid(f"Cannot look for {table.file!r} in {folder}: {error}.") from error
    if not found:
        there = ", ".join(sorted(path.name for path in islice(folder.iterdir(), 30))) or "nothing"
        raise Invalid(f"No file in {folder} matches {table.file!r}. The folder holds: {there}.")
    return found


def read_table(
    whole: Table, paths: Sequence[tuple[int, Path]], reached: Callable[[Path, float], Any] = lambda path, share: None
) -> Iterator[Batch]:
    """`reached` is told what share of a file has been taken."""
    parts = whole.parts()
    for part, path in paths:
        table = parts[part]
        grids = open_grids(path, str(path), table.encoding, table.sheet)
        if len(grids) > 1 and not table.sheet:
            names = ", ".join(repr(grid.sheet) for grid in grids)
            raise Invalid(f"{path} has several sheets: {names}. Name one, or a list, in the table's `sheet`.")
        for batch in read_grids(table, grids, part):
            yield batch
            reached(path, sum(grid.done for grid in grids) / len(grids))
        reached(path, 1)


def read_grids(table: Table, grids: Iterable[Grid], part: int = 0) -> Iterator[Batch]:
    written = {name: column for name, column in table.columns.items() if column.value is None}
    headings = [column.header or name for name, column in written.items()]
    rows, origin = 0, ""
    for grid in grids:
        sheet, origin = find_header(grid, headings, table), grid.origin
        cells = _Cells(table.model_copy(update={"columns": written}), sheet, list(map(sheet.place_of, headings)))
        for block in sheet.blocks():
            read = (cells.convert(place, block) for place in range(len(written)))
            columns = [
                next(read) if c.value is None else pyarrow.repeat(texts([c.value or None])[0], len(block.lines))
                for c in table.columns.values()
            ]
            rows += len(block.lines)
            yield Batch(grid.origin, block.lines, columns, part)
    if table.rows not in (None, rows):
        raise Invalid(
            f"{origin} gives {rows:,} rows, and the table's `rows` is {table.rows:,}. "
            "If it is another file, check the table's `skip_lines`, then change `rows`."
        )


class _Cells:
    """Reads one file's cells. A spelling with two readings is settled by the rest of the file, or refused."""

    def __init__(self, table: Table, sheet: Sheet, places: list[int]) -> None:
        self.table, self.sheet, self.places = table, sheet, places
        self.columns = list(table.columns.values())
        #: By column, the decimal mark or the order of day and month that it has shown so far.
        self.habits: dict[int, str | None] = {place: self._declared(c) for place, c in enumerate(self.columns)}
        self.known: list[dict[str, str]] = [{} for _ in self.columns]

    def convert(self, place: int, block: Block) -> Cells:
        """Arrow reads the usual spellings, and Python each distinct other one."""
        column, cells = self.columns[place], block.columns[self.places[place]]
        missing = {"", *self.table.missing, *column.missing}
        if column.type == "date" and "%H" not in (column.format or ""):
            cells = without_times(cells)
            missing |= set(map(dates.without_time, missing))
        cells = pc.if_else(pyarrow.array(among(cells, missing)), None, cells)
        values = self._usual(place, cells)
        while (unread := mask_of(values.is_null()) & mask_of(cells.is_valid())).any():
            habit, rest = self.habits[place], pc.dictionary_encode(cells.filter(unread))
            read = []
            for text in rest.dictionary:
                read.append(self._read(place, text.as_py(), cells, block))
                if self.habits[place] != habit and column.type == "decimal":  # Arrow can now do more
                    values = self._usual(place, cells)
                    break
            else:
                values = pc.replace_with_mask(values, pyarrow.array(unread), texts(read).take(rest.indices))
        return _multiplied(values, cells, column.times) if column.times else values

    def _usual(self, place: int, cells: Cells) -> Cells:
        column = self.columns[place]
        if column.type == "text":
            plain = mask_of(pc.string_is_ascii(cells).fill_null(False))
            return pc.if_else(pyarrow.array(plain & ~among(cells, column.respell)), cells, None)
        if column.type in ("integer", "decimal"):
            return usual_numbers(cells, self.habits[place] if column.type == "decimal" else None)
        return pyarrow.nulls(len(cells), pyarrow.string())

    def _read(self, place: int, text: str, cells: Cells, block: Block) -> str:
        if (value := self.known[place].get(text)) is not None:
            return value
        try:
            value = str(getattr(self, f"_{self.columns[place].type}")(place, text))
        except ValueError as error:
            line, heading = block.lines[pc.index(cells, text).as_py()], self.sheet.headings[self.places[place]]
            cause = f"{self.sheet.grid.origin}, line {line}, column {heading!r}: {text[:60]!r} {error.args[0]}."
            if isinstance(error, _TwoReadings):
                key, fix = _FIXES[self.columns[place].type == "date"]
                raise Doubt(f"{cause} {fix}.", key, cause, error.args[1]) from error
            raise Invalid(cause) from error
        if len(self.known[place]) < _REMEMBERED:
            self.known[place][text] = value
        return value

    def _text(self, place: int, cell: str) -> str:
        return unicodedata.normalize("NFC", self.columns[place].respell.get(cell, cell))

    def _boolean(self, place: int, cell: str) -> str:
        if cell.lower() not in _BOOLEANS:
            raise ValueError("is neither true nor false")
        return _BOOLEANS[cell.lower()]

    def _integer(self, place: int, cell: str) -> str:
        if _INTEGER.fullmatch(cell):
            return cell
        if "." in (number := self._decimal(place, cell)):
            raise ValueError("is not a whole number. Declare the column as decimal")
        return number

    def _decimal(self, place: int, cell: str) -> str:
        if _INTEGER.fullmatch(cell):
            return cell
        if not (options := numbers.readings(cell)):
            raise ValueError("is not a number. If it stands for no value, list it in the table's `missing`")
        return self._choose(place, options)

    def _date(self, place: int, cell: str) -> str:
        if not (options := dates.readings(cell, self.columns[place].format)):
            raise ValueError("is not a date. Write it as 2024-12-31, or set the column's `format`")
        column, day = self.columns[place], self._choose(place, options)
        if column.latest_year and dates.is_short(cell, day, column.format):
            day = dates.in_century(day, column.latest_year)
        return dates.month_end(day) if column.month_end else day

    def _choose(self, place: int, options: dict[str, str]) -> str:
        if len(options) == 2 and len(set(options.values())) == 1:
            return next(iter(options.values()))
        habit = self.habits[place] or (next(iter(options)) if len(options) == 1 else self._settle(place, options))
        if habit is None:
            raise _TwoReadings(f"could be {' or '.join(options.values())}, and nothing in the file says which", options)
        if habit not in options:
            raise ValueError(f"does not fit the column's other values or its declaration, which use {habit!r}")
        self.habits[place] = habit
        return options[habit]

    def _declared(self, column: Column) -> str | None:
        return dates.order_of(column.format) if column.type == "date" else self.table.decimal

    def _settle(self, place: int, options: dict[str, str]) -> str | None:
        if place in self._evidence:
            return self._evidence[place]
        if self.columns[place].type == "integer":
            whole = [mark for mark, number in options.items() if "." not in number]
            if len(whole) == 1:
                return whole[0]
        if len(elsewhere := set(self._evidence.values()) & set(options)) == 1:
            return elsewhere.pop()
        # Where commas part the cells, they are not the decimal mark unless a number shows it.
        return "." if "." in options and not elsewhere and self.sheet.separator == "," else None

    @cached_property
    def _evidence(self) -> dict[int, str]:
        """A second pass, made only for a file that needs it: each column's first cell that has one reading."""
        readers: dict[int, Callable[[str], dict[str, str]]] = {
            place: partial(dates.readings, pattern=column.format) if column.type == "date" else numbers.readings
            for place, column in enumerate(self.columns)
            if column.type in ("date", "integer", "decimal")
        }
        found: dict[int, str] = {}
        for block in takewhile(lambda _: readers, replace(self.sheet).blocks()):
            for place in list(readers):
                cells = block.columns[self.places[place]]
                cells = without_times(cells) if self.columns[place].type == "date" else cells
                for cell in pc.unique(cells.filter(pc.invert(pc.ascii_is_decimal(cells)))):
                    try:
                        options = readers[place](cell.as_py())
                    except ValueError:
                        continue
                    if len(options) == 1:
                        found[place] = next(iter(options))
                        del readers[place]
                        break
        return found


def _multiplied(values: Cells, cells: Cells, times: Decimal) -> Cells:
    """A cell with a `%` is in base units already."""
    distinct = pc.dictionary_encode(values)
    products = [numbers.plain(Decimal(value), times) for value in distinct.dictionary.to_pylist()]
    return pc.if_else(pc.match_substring(cells, "%"), values, texts(products).take(distinct.indices))
