"""From a grid of cells to passages that know their headers.

|            | NPL ratio         |      2.2% stands in the row ("Retail", "Lyon"),
|            | Q2 2026 | Q3 2026 |      and in the column ("NPL ratio", "Q3 2026").
| Retail                         |
| Lyon       | 2.1%    | 2.2%    |
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Generic

from iris_wot.jobs.tieout.files.collecting import Anchor, Collector, cleaned
from iris_wot.jobs.tieout.files.paper import Block

MAX_COLUMNS = 100

#: Only tells a table's body from its headers. What a number means is the engine's to say.
_FIGURE = re.compile(
    r"[\s(+\-−–~≈▲▼€$£¥]*(?:[A-Z]{3})?[\s(+\-−€$£]*\d[\d.,'’\s]*"
    r"(?:%|x|×|[kKmMB]|bn|tn|Mds?|Mrd|pp|pts?|points?|bps?|pb|(?:m|b|tr)illions?|milliards?)?"
    r"[\s)€$£*]*(?:[A-Z]{3}|Kč)?(?:\s*[(\[].*)?",
    re.S,
)
_DATE = re.compile(r"(?:[A-Z]{3} ?)?(?:19|20)\d\d(?:\W.*)?|\d\d?\.\d\d?\.\d{2,4}|(?:3|6|9|12)M", re.S)
_TOTAL = re.compile(r"(grand )?total|overall|ensemble", re.I)


def is_figure(text: str) -> bool:
    return len(text) <= 60 and bool(_FIGURE.fullmatch(text)) and not _DATE.fullmatch(text)


@dataclass(eq=False)
class Cell(Generic[Anchor]):
    """A merged cell is one object, in each of the places that it covers."""

    raw: str
    anchor: Anchor

    @cached_property
    def text(self) -> str:
        return cleaned(self.raw)


Row = Sequence[Cell[Anchor] | None]


def add_table(
    found: Collector[Anchor], given: Sequence[Row[Anchor]], place: str, caption: str = "", marked: int = 0
) -> None:
    """`marked` is how many rows the file itself calls headers."""
    width = max(map(len, given), default=0)
    found.spend(width * len(given))
    if not width:
        return
    rows = [[*row, *[None] * (width - len(row))] for row in given]
    head = _head(rows, marked)
    titles = [row for row in rows[:head] if _is_band(row)]
    captions = [caption, *(_text(row[0]) for row in titles)]
    headers = [row for row in rows[:head] if not _is_band(row)]
    columns = [[_text(row[at]) for row in headers] for at in range(width)]
    names = _name_columns([row for row in rows[head:] if not _is_band(row)], columns)
    # The corner often has the unit of the whole table.
    captions += [text for text in (columns[0] if width > 1 else ()) if re.search(r"[€$£%(]|\b[A-Z]{3} ?\w{1,8}$", text)]
    seen, shown, band, group = set[Cell[Anchor]](), [], "", ""
    for down, row in enumerate(rows):
        labels = {at: _text(row[at]) for at in names}
        if down >= head and _is_band(row):
            band, group = _text(row[0]), ""
        elif down >= head and names:
            band = "" if _TOTAL.fullmatch(labels[names[0]]) else band
            # A group's name is written once, beside the first of its rows.
            inner = names[0] + 1 in labels and not _TOTAL.fullmatch(labels[names[0] + 1])
            group = labels[names[0]] = labels[names[0]] or group * inner
        line: list[int | str] = []
        for across, cell in enumerate(row):
            if cell is None or not cell.text or cell in seen:
                spans = down < head and across and cell is row[across - 1] and not _is_band(row)
                line.append(_text(cell) if spans else "")
                continue
            seen.add(cell)
            where = f"{place}, row {down + 1}, column {across + 1}"
            if down < head or _is_band(row):
                line.append(found.add(cell.raw, where, cell.anchor, "cell", captions=[caption]))
                continue
            left = [band, *(labels.get(at, "") for at in _naming(names, across))]
            line.append(
                found.add(cell.raw, where, cell.anchor, "cell", captions=captions, row=left, column=columns[across])
            )
        shown.append(tuple(line))
    if seen:
        found.blocks.append(Block(kind="table", place=place, rows=tuple(shown), head=head))


def _text(cell: Cell[Anchor] | None) -> str:
    return cell.text if cell else ""


def _is_band(row: Row[Anchor]) -> bool:
    """One name across the table, over the rows that follow."""
    return len(row) > 1 and bool(_text(row[0])) and all(cell is row[0] or not _text(cell) for cell in row)


def _head(rows: Sequence[Row[Anchor]], marked: int) -> int:
    count, above = 0, None
    for row in rows[:-1]:
        if count >= marked:
            figures = [text for cell in row[1:] if is_figure(text := _text(cell))]
            # Over several columns, a first row of rising whole numbers names them: stages, grades or days.
            numbered = len(row) > 2 and _count_up(figures)
            if figures and (above or (_text(row[0]) and not numbered)):
                break
            if above and (_is_band(row) or not _continues(row, above)):
                break
        count, above = count + 1, above if _is_band(row) or not any(map(_text, row)) else row
    return count


def _count_up(texts: Sequence[str]) -> bool:
    return all(map(str.isdecimal, texts)) and all(int(one) < int(other) for one, other in pairwise(texts))


def _continues(row: Row[Anchor], above: Row[Anchor]) -> bool:
    spans = any(cell is before or not _text(cell) for before, cell in pairwise(above[1:]))
    return spans or row[0] is above[0] or not _text(row[0])


def _name_columns(body: Sequence[Row[Anchor]], headers: Sequence[Sequence[str]]) -> list[int]:
    """The first run of columns of words, and any run that starts again under the same header.

    Other words, such as a status or `n/a`, name no row. With no such column, plain numbers may: ages or stages.
    """
    names: list[int] = []
    for at, header in enumerate(headers):
        texts = [text for text in (_text(row[at]) for row in body) if any(map(str.isalnum, text))]
        figures = sum(is_figure(text.partition("\n")[0]) for text in texts)
        opens = not names or (any(header) and header == headers[names[0]])
        if (opens and 2 * figures < len(texts)) or (texts and not figures and at - 1 in names):
            names.append(at)
    plain = all(text.isdecimal() for row in body if is_figure(text := _text(row[0]).partition("\n")[0]))
    # After a column of numbers, the words of the last one are a remark on them.
    return [0] if names in ([], [len(headers) - 1]) and len(headers) > 1 and plain else names


def _naming(names: Sequence[int], across: int) -> list[int]:
    """The nearest run of columns of names to the left, since two tables may stand side by side in one grid."""
    left = [at for at in names if at < across]
    run = [at for back, at in enumerate(reversed(left)) if at == left[-1] - back]
    return run[::-1]
