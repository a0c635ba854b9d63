"""A document as a workbook or a CSV file. A number is a number, and a text is never a formula."""

import csv
import io
import re
import textwrap
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from functools import cache
from typing import Any, NamedTuple

import xlsxwriter  # type: ignore[import-untyped]

from iris_wot.reports.document.blocks import (
    Caution,
    Document,
    Entry,
    Heading,
    Paragraph,
    Prose,
    Row,
    Section,
    Table,
    Terms,
    walk,
)
from iris_wot.reports.document.number_formats import pattern
from iris_wot.reports.document.values import Sign, Value, text_of
from iris_wot.reports.formats import Formats, column_places
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import NO_CURRENCY


class Written(NamedTuple):
    """A number for people to read."""

    number: Decimal
    text: str
    pattern: str


#: None is not available.
Content = str | Decimal | Written | None

#: Where a spreadsheet may start a cell: it splits on `;` in much of Europe, whatever the file's separator.
_FORMULA = re.compile(r"(?:^|(?<=[;\t\r\n]))(?=[ \u00a0\"]{0,64}[=+\-@＝＋－＠])|^(?=\s)")
#: A row is at most 409 points high.
_LINE_POINTS, _MAX_LINES = 15, 27
_NAVY = "#1f4e79"
_COMMENTARY = {"italic": True, "font_color": "#5f4b8b", "bg_color": "#f6f4fa"}


class Sheet(NamedTuple):
    title: str
    head: Sequence[str]
    rows: Sequence[Sequence[Content]]
    commentary: frozenset[int] = frozenset()
    """The rows that are set apart."""


def tables(document: Document, written: bool = False) -> list[Sheet]:
    """Each table's rows, and then each one's total. A total is kept apart, so that no sum counts it twice.

    With `written`, each number comes with its format, so a rate reads as a percentage and not as a fraction.
    """
    totalled, totals = [(table, table.total) for table in document.sheets if table.total], []
    for table, total in totalled:
        _, head, (row,), _ = _sheet(table, [total], document.formats, written)
        title = text_of(total.entries[0].line) + f", {table.title}" * (len(totalled) > 1)
        totals.append(Sheet(title, head[table.keys :], [row[table.keys :]]))
    found = [_sheet(table, table.rows, document.formats, written) for table in document.sheets]
    after = max((at + 1 for at, table in enumerate(document.sheets) if table.total), default=0)
    return [*found[:after], *totals, *found[after:]]


def _sheet(table: Table, rows: Sequence[Row], formats: Formats, written: bool) -> Sheet:
    """A column's heading gives its unit. Where that differs by row, a column does: beside a lone number, else last."""
    currency = "" if formats.currency == NO_CURRENCY else formats.currency
    spelled = {"money": currency} | dict.fromkeys(("percent", "points"), "" if written else "fraction")
    head, mixed = [column.name for column in table.columns], list[int]()
    values = [[_value(entry) for entry in row.entries] for row in rows]
    for at in range(len(head)):
        units = (value.unit for row in values if (value := row[at]))
        if table.columns[at].mixed:
            mixed.append(at)
        elif unit := spelled.get(next(units, "")):
            head[at] += f" ({unit})"

    @cache
    def places(at: int, unit: str) -> int:
        return column_places([value.number for row in values if (value := row[at]) and value.unit == unit], unit)

    def number(value: Value | None, at: int) -> Content:
        if not (written and value and value.number is not None):
            return value.number if value else None
        return _written(value, value.number, places(at, value.unit), formats)

    body: list[list[Content]] = [
        [
            number(value, at) if column.kind == "number" else entry.key if entry.key and not written else _text(entry)
            for at, (column, entry, value) in enumerate(zip(table.columns, row.entries, own, strict=True))
        ]
        for row, own in zip(rows, values, strict=True)
    ]
    kept = [at for at, column in enumerate(table.columns) if column.only != "page"]
    head, body = [head[at] for at in kept], [[row[at] for at in kept] for row in body]
    if mixed:
        after = kept.index(mixed[0]) + 1 if len(mixed) == 1 else len(kept)
        head.insert(after, words(formats.language)["unit"])
        for row, own in zip(body, values, strict=True):
            named = next((value.unit for at in mixed if (value := own[at]) and value.number is not None), "")
            row.insert(after, {"percent": "%", "points": "%"}.get(named * written) or spelled.get(named, named))
    return Sheet(table.title, head, body)


def _written(value: Value, number: Decimal, places: int, formats: Formats) -> Written:
    """Never abbreviated. A rate keeps any further digits that the report needed to tell it from its limit."""
    unit, form = value.style.unit, value.style.form
    if form != "fixed" and unit in ("money", "number", "count"):
        text = formats.full(number, unit, places)
    elif form in ("short", "signed") and value.unit in ("percent", "points"):
        text = max(value.text.removeprefix("+"), formats.full(number, "gap" if unit == "points" else unit, 2), key=len)
    else:
        text = value.text
    # No format multiplies by 100 without a percent sign, and the cell holds a fraction.
    shown = formats.full(number, "percent", 2) if value.unit == "points" else text
    return Written(number, text, pattern(shown, number, formats))


def _value(entry: Entry) -> Value | None:
    return next((piece for piece in entry.line if isinstance(piece, Value)), None)


def _text(entry: Entry) -> str | None:
    return text_of(tuple(piece.meaning if isinstance(piece, Sign) else piece for piece in entry.line)) or None


def text_sheet(document: Document) -> Sheet:
    """The author's words, a paragraph to a row. Commentary names its writer."""
    say, heading = words(document.formats.language), ""
    rows: list[Sequence[Content]] = []
    for block in walk(document.blocks):
        if isinstance(block, Heading):
            heading = text_of(block.line) if block.label else ""
            rows += [(say["heading"], text_of(block.line), block.byline)] * bool(block.place)
        elif isinstance(block, Prose):
            rows += [(heading, text_of(line), each.byline) for each in block.passages for line in each.paragraphs]
    apart = frozenset(at for at, row in enumerate(rows) if row[2])
    return Sheet(say["report_content"], (say["item"], say["report_content"], say["commentary"]), rows, apart)


def about(document: Document) -> Iterator[tuple[str, str]]:
    """What the document's head and its sources tell a reader, so that the numbers do not travel without it."""
    say = words(document.formats.language)
    sources = (block for block in document.body if isinstance(block, Section) and block.id == "sources")
    cautions = (block for block in document.body if isinstance(block, Caution))
    yield say["report"], document.title
    for block in walk([*document.head, *cautions, *sources]):
        if isinstance(block, Heading) and block.byline:
            yield say["remark"], block.byline
        elif isinstance(block, Terms):
            yield from ((term, text_of(told)) for term, told in block.pairs)
        elif isinstance(block, Caution):
            yield from ((say["remark"], line) for line in block.lines)
        elif isinstance(block, Paragraph):
            yield say["remark"], text_of(block.line)


def as_csv(table: Sheet, note: tuple[str, str] | None) -> bytes:
    """`note` is a last column, with its heading. A line above the header would break whatever reads the file."""
    _, head, rows, _ = table
    heading, text = ([note[0]], [note[1]]) if note else ([], [])
    file = io.StringIO()
    writer = csv.writer(file)
    writer.writerow(map(_field, [*head, *heading]))
    writer.writerows(map(_field, [*row, *text]) for row in rows)
    # Without the mark, Excel takes UTF-8 for the machine's own code page.
    return file.getvalue().encode("utf-8-sig", "replace")


def as_workbook(sheets: Sequence[Sheet], warning: str) -> bytes:
    """`warning` stands under each title, on screen and on paper."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        style = cache(lambda **properties: book.add_format({"valign": "top", **properties}))
        taken = {"history"}  # Excel keeps that name for itself.
        for table in sheets:
            _fill(book.add_worksheet(_sheet_name(table.title, taken)), table, warning, style)
    return file.getvalue()


def _fill(sheet: Any, table: Sheet, warning: str, style: Any) -> None:
    title, head, rows, commentary = table
    top, heights = 3, Counter[int]()
    write_text(sheet, 0, 0, title, style(bold=True, font_size=14, font_color=_NAVY))
    if warning:
        sheet.write_string(1, 0, warning, style(bold=True, font_color="#a04a30"))
    for column, name in enumerate(head):
        values = [row[column] if column < len(row) else None for row in rows]
        align = "right" if any(isinstance(value, Decimal | Written) for value in values) else "left"
        # The indent keeps a text clear of the number to its left.
        inset = {"align": align, "indent": int(align == "left" and column > 0)}
        write_text(
            sheet, top, column, name, style(bold=True, font_color="white", bg_color=_NAVY, text_wrap=True, **inset)
        )
        width = max(min(len(name), 26), 10)
        for line, value in enumerate(values, top + 1):
            if isinstance(value, str):
                apart = _COMMENTARY if line - top - 1 in commentary else {}
                write_text(sheet, line, column, value, style(text_wrap=True, quote_prefix=True, **inset, **apart))
                width = max(width, len(value))
            elif isinstance(value, Written):
                sheet.write_number(line, column, value.number, style(num_format=value.pattern))
                width = max(width, len(value.text))
            elif value is not None:
                places = _places(value)
                sheet.write_number(line, column, value, style(num_format="#,##0" + f".{'0' * places}" * bool(places)))
                width = max(width, len(f"{value:,.{places}f}"))
        width = min(width, 70)
        sheet.set_column(column, column, width + 4)
        for line, value in enumerate([name, *values], top):
            if isinstance(value, str) and len(value) > width:
                heights[line] = max(heights[line], len(textwrap.wrap(value[: width * _MAX_LINES], width)))
    # Not every program fits a row to its wrapped text when it opens a file.
    for line, count in heights.items():
        sheet.set_row(line, _LINE_POINTS * min(max(count, 1), _MAX_LINES))
    sheet.freeze_panes(top + 1, 0)
    sheet.repeat_rows(0, top)
    sheet.set_landscape()
    sheet.set_paper(9)  # A4
    sheet.fit_to_pages(1, 0)


def write_text(sheet: Any, row: int, column: int, text: str, style: Any) -> None:
    """XlsxWriter takes a string in `<r>` tags for its own markup, unless it comes in pieces."""
    if text.startswith("<r>") and text.endswith("</r>"):
        sheet.write_rich_string(row, column, text[:1], text[1:2], text[2:], style)
    else:
        sheet.write_string(row, column, text, style)


def _places(number: Decimal) -> int:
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


def _field(value: Content) -> str:
    if isinstance(value, str):
        return _FORMULA.sub("'", value)
    return "" if value is None else f"{Decimal(value.number if isinstance(value, Written) else value):f}"
