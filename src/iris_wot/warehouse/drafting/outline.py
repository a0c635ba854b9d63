"""Where the table is in a file that nobody has described: its sheets, its separator and its header."""

import re
from collections import Counter
from collections.abc import Sequence

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, number
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.files.blocks import Row
from iris_wot.warehouse.files.currencies import SIGNS, USUAL_CODES
from iris_wot.warehouse.files.delimited import SEP_LINE
from iris_wot.warehouse.files.grids import MAX_TITLE_LINES, Grid
from iris_wot.warehouse.files.headings import folded, period_in
from iris_wot.warehouse.files.sheets import Sheet

MAX_HEADER_ROWS = 3
MAX_COLUMNS = 500

_UNIT = re.compile(rf"(?i)[(\[].*[)\]]|(in |en )?([km]? ?({SIGNS}|{USUAL_CODES})[km]?|%|bps|days|jours|months|mois)")


def outline(grids: Sequence[Grid], interview: Interview) -> list[Sheet]:
    """One sheet, or several with the same headings."""
    told = interview.answer("header_rows", map(str, range(1, MAX_HEADER_ROWS + 1)))
    tables = [sheet for grid in grids if (sheet := _table(grid, int(told or 0)))]
    if not tables:
        if not any(_filled(row) for _, row in grids[0].peek(",", 0)):
            raise Invalid(f"{grids[0].origin} is empty.")
        raise Invalid(
            f"{grids[0].origin} has no header with rows under it in its first {MAX_TITLE_LINES} lines. "
            "Put a line of headings above the data."
        )
    chosen = _choose(tables, interview) if grids[0].sheet else tables
    first = chosen[0]
    if len(in_use(first)) > MAX_COLUMNS:
        raise Invalid(f"{first.grid.origin} is over the limit of {MAX_COLUMNS} columns. Remove some.")
    if title(first):
        interview.assume(f"The header is line {first.skipped + 1}. What stands above it is a title.")
    if first.top[1:]:
        interview.assume(
            f"The header has {len(first.top)} rows, which give {listed(filter(None, first.header), 6)}. "
            "To change it, answer header_rows=1."
        )
    return chosen


def title(sheet: Sheet) -> str:
    above = (row for line, row in sheet.grid.peek(sheet.separator, 0) if 0 < line <= sheet.skipped)
    return " ".join(cell for row in above if not _is_sep(row) for cell in _filled(row))[:2000]


def in_use(sheet: Sheet) -> list[str]:
    """The names of its columns that have a heading, or else a value near the top."""
    rows = sheet.grid.peek(sheet.separator, sheet.skipped)
    filled = {place for _, row in rows for place, cell in enumerate(row) if cell.strip()}
    return [name for place, name in enumerate(sheet.names) if sheet.header[place] or place in filled]


def _choose(tables: list[Sheet], interview: Interview) -> list[Sheet]:
    tables = [sheet for sheet in tables if len(_headings(sheet)) > 1] or tables  # one column is a page of notes
    largest = max(tables, key=lambda sheet: sheet.grid.size)
    alike = [sheet for sheet in tables if _headings(sheet) == _headings(largest)]
    by_name = {sheet.grid.sheet: [sheet] for sheet in tables}
    choices = {name: name for name in by_name}
    if len(alike) > 1:
        by_name["*"], choices["*"] = alike, f"All {len(alike)} that share their headings, as one table"
    if answer := interview.answer("sheet", by_name):
        return by_name[answer]
    if len(alike) > 1:
        names = listed(sheet.grid.sheet for sheet in alike)
        interview.block("sheet", f"The sheets {names} have the same headings. Which holds the data?", choices)
    if len(tables) > 1:
        others = listed(name for name in choices if name != largest.grid.sheet)
        interview.assume(f"The data is on the largest sheet, {largest.grid.sheet!r}. Not read: {others}.")
        interview.ask("sheet", "Which sheet holds the data?", choices)
    return [largest]


def _headings(sheet: Sheet) -> set[tuple[str, int]]:
    named = (name for name, written in zip(sheet.names, sheet.header, strict=True) if written)
    return {(folded(name), len(sheet.top)) for name in named}


def _table(grid: Grid, depth: int) -> Sheet | None:
    """Of separators that part as many rows alike, the comma comes last, since numbers and names hold it too."""
    best: tuple[tuple[bool, int], Sheet | None] = ((False, 0), None)
    for separator in grid.separators:
        rows = [(line, row) for line, row in grid.peek(separator, 0) if _filled(row) and not _is_sep(row)]
        widths = Counter(len(row) for _, row in rows if len(row) > 1) or Counter([1])
        # One column only where no separator parts the rows, or the whole line would pass for a cell.
        if len(rows) < 2 or (1 in widths and separator != grid.separators[-1]):
            continue
        if (at := _header(rows, max(widths, key=lambda width: (widths[width], width)))) is None:
            continue
        line, header = rows[at]
        score = len(header) > 1, sum(len(row) == len(header) for _, row in rows[at + 1 :]) + 1
        if score > best[0]:
            top = _top(grid, rows, at, depth) if line else rows[:1]
            best = score, Sheet(grid, separator, top, Table.model_validate({"header_rows": len(top)}))
    return best[1]


def _header(rows: list[Row], width: int) -> int | None:
    """The place of the fullest row of headings that comes before the first full row with a number or a date."""
    if rows[0][0] == 0:
        return 0  # the file itself names its columns
    sizes = sorted(len(_filled(row)) for _, row in rows if len(row) == width) or [width]
    usual = sizes[len(sizes) * 3 // 4]
    candidates: list[int] = []
    for at, (line, row) in enumerate(rows[:-1]):
        if line > MAX_TITLE_LINES + 1:
            break
        cells = _filled(row)
        if not any(map(_is_value, cells)) or _names_periods(row, rows[at + 1 :]):
            if len(cells) > usual * 0.6 or (len(cells) > 1 and _is_lower(row, rows[at + 1][1], rows[at + 2 :])):
                candidates.append(at)
        elif len(cells) >= usual and (candidates or (usual > 2 and any(map(_is_value, _filled(rows[at + 1][1]))))):
            break
    return max(candidates, key=lambda at: len(_filled(rows[at][1])), default=None)


def _names_periods(row: list[str], below: list[Row]) -> bool:
    """Whether its numbers and dates are all periods, over columns of numbers."""
    places = [place for place, cell in enumerate(row) if _is_value(cell.strip())]
    if len({row[place] for place in places}) < 2 or not all(period_in(row[place]) for place in places):
        return False
    under = _filled([cells[place] for _, cells in below[:3] for place in places if place < len(cells)])
    numbers = [cell for cell in under if cell not in MARKERS]
    return all(number(cell) is not None for cell in numbers) and not all(map(period_in, numbers))


def _top(grid: Grid, rows: list[Row], at: int, depth: int) -> list[Row]:
    """The rows of a header that has the one at `at`. `depth` is how many the importer said that they are."""
    first = last = at
    while last - first + 1 < (depth or MAX_HEADER_ROWS):
        under = last + 2 < len(rows) and rows[last + 1][0] == rows[last][0] + 1
        over = first > 0 and rows[first - 1][0] == rows[first][0] - 1
        if under and _is_lower(rows[last][1], rows[last + 1][1], rows[last + 2 :]):
            last += 1
        elif over and (depth or _is_upper(rows[first - 1][1], rows[first][1], bool(grid.merged(rows[first - 1][0])))):
            first -= 1
        elif under and depth:
            last += 1
        else:
            break
    return rows[first : last + 1]


def _is_lower(header: list[str], row: list[str], below: list[Row]) -> bool:
    """Whether a row has units over the columns of numbers, or has headings there and no label of its own."""
    cells = [cell.strip() for cell in row]
    if not below or len(row) > len(below[0][1]) or not cells:
        return False
    if any(map(_is_value, filter(None, cells))) and not _names_periods(row, below):
        return False
    over = [cell for cell, under in zip(cells, below[0][1], strict=False) if number(under.strip()) is not None]
    words = [cell for cell in over if cell and cell not in MARKERS]
    if words and all(map(_UNIT.fullmatch, words)):
        return True
    return cells[0] in ("", header[0].strip()) and len(words) > len(over) / 2


def _is_upper(row: list[str], header: list[str], merged: bool) -> bool:
    """Whether a row names groups of the header's columns, and is no title."""
    places = [place for place, cell in enumerate(row) if cell.strip()]
    cells, lower = _filled(row), [cell.strip() for cell in header]
    if places[-1] >= len(lower) or any(c.endswith(":") or (_is_value(c) and not period_in(c)) for c in cells):
        return False
    if places == [0]:
        return False
    repeats = len(set(_filled(header))) < len(_filled(header))
    completes = any(lower[place] in ("", row[place].strip()) for place in places)
    spans = [end - start for start, end in zip(places, [*places[1:], len(lower)], strict=True)]
    groups = len(places) > 1 and min(spans) > 1 and (merged or places[0] > 0)
    return repeats or (completes and len(places) > 1) or groups


def _is_sep(row: list[str]) -> bool:
    first = "".join(row[:1]).strip()
    return len(_filled(row)) == 1 and bool(first.lower() == "sep=" or SEP_LINE.fullmatch(first))


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_value(cell: str) -> bool:
    return number(cell) is not None or bool(date_readings(cell))
