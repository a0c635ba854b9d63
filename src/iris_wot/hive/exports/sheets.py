"""A report's tables as a workbook or a CSV file. A number is a number, and a text is never a formula."""

import csv
import io
import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]

from iris_wot.jobs.evidence import Table, Value

#: Where a spreadsheet may start a cell: it splits on `;` in much of Europe, whatever the file's separator.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \u00a0\"]{0,64}[=+\-@＝＋－＠])|^(?=\s)")
_NAVY = "#1f4e79"


def as_csv(table: Table, note: tuple[str, str] | None) -> bytes:
    """`note` is a last column, with its heading. A line above the header would break whatever reads the file."""
    _, head, rows = table
    heading, text = ([note[0]], [note[1]]) if note else ([], [])
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(map(_field, [*head, *heading]))
    writer.writerows(map(_field, [*row, *text]) for row in rows)
    # Without the mark, Excel takes UTF-8 for the machine's own code page.
    return file.getvalue().encode("utf-8-sig", "replace")


def as_workbook(tables: Sequence[Table], about: Table, warning: str) -> bytes:
    """A sheet for each table, then `about`. `warning` stands under each title, on screen and on paper."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        taken = {"history"}  # Excel keeps that name for itself.
        for table in (*tables, about):
            _fill(book.add_worksheet(_sheet_name(table[0], taken)), table, warning, style)
    return file.getvalue()


def _fill(sheet: Any, table: Table, warning: str, style: Any) -> None:
    title, head, rows = table
    top = 3
    sheet.write_string(0, 0, title, style(bold=True, font_size=14, font_color=_NAVY))
    if warning:
        sheet.write_string(1, 0, warning, style(bold=True, font_color="#a04a30"))
    for column, name in enumerate(head):
        values = [row[column] if column < len(row) else None for row in rows]
        align = "right" if any(isinstance(value, Decimal | int) for value in values) else "left"
        heading = style(bold=True, font_color="white", bg_color=_NAVY, text_wrap=True, align=align)
        sheet.write_string(top, column, name, heading)
        width = max(min(len(name), 26), 10)
        for line, value in enumerate(values, top + 1):
            if isinstance(value, str):
                sheet.write_string(line, column, value, style(text_wrap=True, quote_prefix=True))
                width = max(width, len(value))
            elif value is not None:
                places = _places(value)
                sheet.write_number(line, column, value, style(num_format="#,##0" + f".{'0' * places}" * bool(places)))
                width = max(width, len(f"{value:,.{places}f}"))
        sheet.set_column(column, column, min(width, 70) + 3)
    sheet.freeze_panes(top + 1, 0)
    sheet.repeat_rows(0, top)
    sheet.set_landscape()
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 0)


def _places(number: Decimal | int) -> int:
    """How many to show. The cell holds them all."""
    places = max(-int(Decimal(number).as_tuple().exponent), 0)
    return min(places, 4 if -1_000 < number < 1_000 else 2)


def _sheet_name(title: str, taken: set[str]) -> str:
    """Excel's rules: 31 characters, some of them barred, and no two names alike in any letter case."""
    stem = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f\U00010000-\U0010ffff]", " ", title).split())
    name, copy = stem[:31].strip("' ") or "Table", 1
    while name.lower() in taken:
        copy += 1
        name = f"{stem[:26].strip(chr(39) + ' ') or 'Table'} {copy}"
    taken.add(name.lower())
    return name


def _field(value: Value) -> str:
    if isinstance(value, str):
        return _FORMULA.sub("'", value)
    return "" if value is None else f"{Decimal(value):f}"
