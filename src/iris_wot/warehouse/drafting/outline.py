"""Where the table is in a file that nobody has described: its sheets, its separator and its header."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import date_readings, number
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.files.grids import MAX_TITLE_LINES, Grid
from iris_wot.warehouse.files.sheets import Sheet, folded, place_of

MAX_COLUMNS = 500


def outline(grids: Sequence[Grid], interview: Interview) -> list[Sheet]:
    """One sheet, or several with the same headings."""
    tables = [sheet for grid in grids if (sheet := _table(grid))]
    if not tables:
        if not any(_filled(row) for _, row in grids[0].peek(",", 0)):
            raise Invalid(f"{grids[0].origin} is empty.")
        raise Invalid(
            f"{grids[0].origin} has no header with rows under it in its first {MAX_TITLE_LINES} lines. "
            "Put a line of headings above the data. Dates go down a column, and not across the header."
        )
    chosen = _choose(tables, interview) if grids[0].sheet else tables
    first = chosen[0]
    if len(first.places) > MAX_COLUMNS:
        raise Invalid(f"{first.grid.origin} is over the limit of {MAX_COLUMNS} columns. Remove some.")
    headings = [first.header[place].strip() for place in first.places]
    if title(first):
        interview.assume(f"The header is line {first.skipped + 1}. What stands above it is a title.")
    return [replace(sheet, places=[place_of(sheet.grid, sheet.header, h) for h in headings]) for sheet in chosen]


def title(sheet: Sheet) -> str:
    above = (row for line, row in sheet.grid.peek(sheet.separator, 0) if 0 < line <= sheet.skipped)
    return " ".join(cell for row in above for cell in _filled(row))[:2000]


def _choose(tables: list[Sheet], interview: Interview) -> list[Sheet]:
    tables = [sheet for sheet in tables if len(sheet.places) > 1] or tables  # one column is a page of notes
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


def _headings(sheet: Sheet) -> set[str]:
    return {folded(sheet.header[place]) for place in sheet.places}


def _table(grid: Grid) -> Sheet | None:
    """Of separators that part as many rows alike, the comma comes last, since numbers and names hold it too."""
    best: tuple[tuple[bool, int], Sheet | None] = ((False, 0), None)
    for separator in grid.separators:
        rows = [(line, row) for line, row in grid.peek(separator, 0) if _filled(row)]
        widths = Counter(len(row) for _, row in rows if len(row) > 1) or Counter([1])
        # One column only where no separator parts the rows, or the whole line would pass for a cell.
        if len(rows) < 2 or (1 in widths and separator != ","):
            continue
        if (found := _header(rows, max(widths, key=lambda width: (widths[width], width)))) is None:
            continue
        line, header = found
        score = len(header) > 1, sum(len(row) == len(header) for after, row in rows if after > line) + 1
        if score > best[0]:
            places = [place for place, cell in enumerate(header) if cell.strip()]
            best = score, Sheet(grid, separator, max(line - 1, 0), header, places)
    return best[1]


def _header(rows: list[tuple[int, list[str]]], width: int) -> tuple[int, list[str]] | None:
    """The fullest row of words that comes before the first full row with a number or a date."""
    if rows[0][0] == 0:
        return rows[0]  # the file itself names its columns
    sizes = sorted(len(_filled(row)) for _, row in rows if len(row) == width) or [width]
    usual = sizes[len(sizes) * 3 // 4]
    candidates = []
    for line, row in rows[:-1]:
        if line > MAX_TITLE_LINES + 1:
            break
        cells = _filled(row)
        if not any(map(_is_value, cells)):
            if len(cells) > usual * 0.6 and not re.fullmatch(r"(?i)sep=.?", cells[0]):
                candidates.append((line, row))
        elif len(cells) >= usual and (candidates or usual > 2):
            break
    return max(candidates, key=lambda found: len(_filled(found[1])), default=None)


def _filled(row: list[str]) -> list[str]:
    return [cell.strip() for cell in row if cell.strip()]


def _is_value(cell: str) -> bool:
    return number(cell) is not None or bool(date_readings(cell))
