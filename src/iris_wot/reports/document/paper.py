"""A document's blocks as the plain data that `layout.typ` sets on paper."""

import re
from collections.abc import Iterable
from heapq import nlargest
from itertools import pairwise
from typing import Any

from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.charts.pictures import pictures, standalone
from iris_wot.reports.document.runs import INK, MUTED, NAVY, PILLS, TONES, VIOLET, WASH, runs_of, toned
from iris_wot.reports.document.values import Line, Span, text_of
from iris_wot.reports.formats import MINUS, Formats
from iris_wot.reports.words import words

Node = dict[str, Any]

#: Beyond these a table is no longer read on paper, and setting it takes ever more memory.
MAX_ROWS = 1_000
MAX_CELLS = 6_000


def on_paper(document: b.Document) -> Node:
    nodes = _all(document.blocks, document.formats)
    if head := document.masthead:
        badges = (_runs((text,), *PILLS[tone]) for text, tone in head.badges)
        parts = [_runs((head.owner,), "bold", NAVY), *badges, _runs((head.edition,))]
        nodes.insert(0, {"kind": "masthead", "parts": parts})
    return {"title": " ".join(document.title.split()), "language": document.formats.language, "blocks": nodes}


def _all(blocks: Iterable[b.Block], formats: Formats) -> list[Node]:
    found = [node for block in blocks for node in _nodes(block, formats)]
    for heading, node in pairwise(found):
        if heading["kind"] == "heading" and node["kind"] == "paragraph" and node["small"]:
            node["sticky"] = True  # A note under a heading goes to the next page with it.
    return found


def _nodes(block: b.Block, formats: Formats) -> list[Node]:
    match block:
        case b.Heading():
            return _heading(block)
        case b.Prose():
            return [node for passage in block.passages for node in _passage(passage, block.style == "bullets")]
        case b.Paragraph():
            return _note(block.line) if block.note else [_paragraph(block.line)]
        case b.Caution():
            return [{"kind": "callout", "blocks": [_paragraph((text,)) for text in block.lines]}]
        case b.Terms():
            pairs = [(_runs((term,)), [_paragraph(told)]) for term, told in block.pairs]
            return [{"kind": "terms", "pairs": pairs, "brief": block.brief}]
        case b.Items():
            return [
                {"kind": "list", "numbered": block.numbered, "items": [_all(each, formats) for each in block.items]}
            ]
        case b.KeyFigures():
            widths = [2 if tile.style == "verdict" else 1 for tile in block.tiles]
            return [{"kind": "tiles", "tiles": list(map(_tile, block.tiles)), "widths": widths}] * bool(widths)
        case b.Table():
            nodes = [*_table(block, formats), *_note(block.notes)]
            return [_figure(block.caption, nodes, len(block.rows))] if block.caption else nodes
        case b.Chart():
            return [_figure(block.caption, [*_plot(block, formats), *_note(block.notes)], 1)]
        case b.Tree():
            return [_figure(block.caption, [_picture(block, formats), *_note(block.notes)], len(block.branches))]
        case b.Picture():
            return [_picture(block, formats)]
        case b.Listing():
            return [{"kind": "listing", "text": text} for text in block.texts if not block.summary]
        case b.Contents():
            return []
        case b.Section():
            rows = sum(len(each.rows) for each in b.walk(block.blocks) if isinstance(each, b.Table))
            small = block.role in ("annex", "footer")
            shape = {"ruled": small or block.role == "finding", "small": small, "long": rows > 25}
            return [{"kind": "section", "blocks": _all(block.blocks, formats), **shape}]


def _runs(line: Line, *marks: str) -> list[Node]:
    # Typst would break a line between a minus and a currency's sign.
    return [
        {"text": re.sub(rf"{MINUS}(?=\D)", MINUS + "\N{WORD JOINER}", run.text), "marks": run.marks}
        for run in runs_of(line, *marks)
    ]


def _paragraph(line: Line, *marks: str, small: bool = False, sticky: bool = False) -> Node:
    return {"kind": "paragraph", "runs": _runs(line, *marks), "small": small, "sticky": sticky}


def _note(line: Line) -> list[Node]:
    return [_paragraph(line, MUTED, small=True)] if line else []


def _byline(text: str) -> list[Node]:
    return [_paragraph((text,), VIOLET, small=True, sticky=True)] if text else []


def _heading(block: b.Heading) -> list[Node]:
    kicker = [_paragraph(block.kicker, "bold", "capitals", NAVY, small=True, sticky=True)] if block.kicker else []
    marks = ("capitals", NAVY) if block.label else ("italic",) if block.byline else ()
    runs = [
        run
        for piece in block.line
        for run in _runs((piece,), *(["regular"] if block.label and isinstance(piece, Span) else marks))
    ]
    return [
        *kicker,
        {"kind": "heading", "level": block.level, "label": block.label, "runs": runs + _runs(block.suffix)},
        *_byline(block.byline),
    ]


def _passage(passage: b.Passage, bullets: bool) -> list[Node]:
    paragraphs = list(map(_paragraph, passage.paragraphs))
    if passage.byline:
        return [{"kind": "commentary", "blocks": [*_byline(passage.byline), *paragraphs]}]
    return [{"kind": "list", "numbered": False, "items": [[each] for each in paragraphs]}] if bullets else paragraphs


def _tile(tile: b.Tile) -> list[Node]:
    colour = TONES.get(tile.number.tone, INK if tile.style == "outline" else NAVY)
    change = [_paragraph(tile.change.line, *toned(tile.change))] if tile.change else []
    number = _paragraph(tile.number.line, "bold", "large", colour)
    return [_paragraph(tile.name, "bold"), number, _paragraph(tile.detail, MUTED), *change]


def _figure(caption: str, nodes: list[Node], rows: int) -> Node:
    return {"kind": "figure", "whole": rows < 20, "blocks": [{"kind": "caption", "runs": _runs((caption,))}, *nodes]}


def _plot(chart: b.Chart, formats: Formats) -> list[Node]:
    keys = [{"colour": key.colour, "name": key.name, "value": text_of(key.value)} for key in chart.legend]
    legend, picture = {"kind": "legend", "keys": keys}, _picture(chart, formats) | {"alt": chart.caption}
    if chart.kind == "pie" and keys:
        return [{"kind": "beside", "legend": legend, "picture": picture}]
    return [legend, picture] if keys else [picture]


def _picture(block: b.Chart | b.Tree | b.Picture, formats: Formats) -> Node:
    return {"kind": "picture", "svgs": list(map(standalone, pictures(block, formats, phone=False))), "alt": None}


def _table(table: b.Table, formats: Formats) -> list[Node]:
    columns, shown = table.head, min(MAX_ROWS, MAX_CELLS // len(table.head))
    head = [[_cell(column, b.Entry((column.name,))) for column in columns]] * any(each.name for each in columns)
    body = [
        [_cell(*pair, *[MUTED] * row.muted, *["bold"] * row.strong) for pair in table.printed(row)]
        for row in table.rows[:shown]
    ]
    foot = [[_cell(*pair) | {"ground": WASH} for pair in table.printed(row)] for row in filter(None, [table.total])]
    # A total's name may run across the columns of keys, so it does not count towards the first one's width.
    across = [[row[0] | {"span": table.keys}, *row[table.keys :]] for row in foot]
    measured = [
        _column([row[at] for row in (*head, *body, *foot * (at > 0 or table.keys == 1))]) for at in range(len(columns))
    ]
    # Spare room goes to the longest column of plain text.
    texts = [
        len(each["lines"][0]) * (column.kind != "number" and not each["padded"])
        for each, column in zip(measured, columns, strict=True)
    ]
    empty = [[_cell(b.Column(""), b.Entry((table.empty,))) | {"span": len(columns)}]]
    shape = {"columns": measured, "widest": texts.index(max(texts))}
    found = [{"kind": "table", "head": head, "body": body or empty, "foot": across, **shape}]
    if len(table.rows) > shown:
        note = words(formats.language)["cut_table"].format(shown=shown, count=len(table.rows))
        found.append(_paragraph((note,), "bold", small=True))
    return found


def _cell(column: b.Column, entry: b.Entry, *marks: str) -> Node:
    runs = _runs(entry.line, *marks, *["bold"] * column.strong, *toned(entry))
    runs += [{"text": "\n", "marks": ()}, *_runs((entry.note,), MUTED)] if entry.note else []
    return {"runs": runs, "number": column.kind == "number", "span": 1, "ground": None}


def _column(cells: list[Node]) -> Node:
    """Its longest lines and words stand for it when it is measured."""
    lines = [line for cell in cells for line in "".join(run["text"] for run in cell["runs"]).split("\n")] or [""]
    longest = [word[:40] for line in lines for word in line.split(" ")]
    return {
        "lines": nlargest(8, dict.fromkeys(lines), key=len),
        "words": nlargest(8, dict.fromkeys(longest), key=len),
        "padded": any(mark.startswith("on#") for cell in cells for run in cell["runs"] for mark in run["marks"]),
    }
