"""A document's blocks as the plain data that `layout.typ` sets on paper."""

import re
from collections.abc import Iterable, Sequence
from heapq import nlargest
from itertools import pairwise
from typing import Any

from lxml import etree, html

from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.charts.pictures import pictures
from iris_wot.reports.document.values import Citation, Inline, Line, Span, Status, text_of
from iris_wot.reports.formats import MINUS, NBSP, Formats
from iris_wot.reports.words import words

Node = dict[str, Any]

#: Beyond these a table is no longer read on paper, and setting it takes ever more memory.
MAX_ROWS = 1_000
MAX_CELLS = 6_000

# A mark is a style of `layout.typ`, a colour, or a ground such as `on#f4f6f9`.
_MUTED, _NAVY, _VIOLET, _WASH = "#5b6877", "#1f4e79", "#5f4b8b", "#f4f6f9"
_TONES = {"good": "#2c6e55", "warn": "#8a5d0b", "bad": "#a04a30", "severe": "#a04a30"}
_PILLS = {
    "good": ("on#e3f1ea", "#22573f"),
    "warn": ("on#fdf0d2", "#6b4a08"),
    "bad": ("on#fbeee9", "#a04a30"),
    "severe": ("on#a04a30", "#ffffff"),
}
_SPANS = {"strong": "bold", "emphasis": "italic", "code": "code", "aside": _MUTED, "outside": "dotted"}
#: HTML's parser puts names in lower case, and SVG's are not.
_SVG_NAMES = {
    name.lower(): name
    for name in (
        *("viewBox", "preserveAspectRatio", "clipPath", "clipPathUnits", "linearGradient", "radialGradient"),
        *("gradientUnits", "gradientTransform", "patternUnits", "patternTransform", "textLength", "lengthAdjust"),
        *("markerWidth", "markerHeight", "markerUnits", "refX", "refY"),
    )
}
_SVG_FONTS = "Helvetica, Arial, 'Liberation Sans', 'Libertinus Serif'"


def on_paper(document: b.Document) -> Node:
    nodes = _all(document.blocks, document.formats)
    if head := document.masthead:
        badges = (_runs((text,), *_PILLS[tone]) for text, tone in head.badges)
        parts = [_runs((head.owner,), "bold", _NAVY), *badges, _runs((head.edition,))]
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
    runs = (run for piece in line for run in _marked(piece))
    return [{"text": re.sub(r"[ \t\r\n\f]+", " ", text), "marks": (*marks, *own)} for text, own in runs if text]


def _marked(piece: Inline) -> Sequence[tuple[str, Sequence[str]]]:
    match piece:
        case Citation():
            # Typst would break a line between a minus and a currency's sign.
            word = re.sub(rf"{MINUS}(?=\D)", MINUS + "\N{WORD JOINER}", piece.word.replace(" ", NBSP))
            return (word, ()), (f"[{piece.figure}]", ("raised", _MUTED))
        case Span(style="quote"):
            return [(f"“{piece.text}”", ())]
        case Span():
            return [(piece.text, [_SPANS[piece.style]])]
        case Status():
            return [(piece.text, ("bold", *_PILLS.get(piece.tone, ["on#dde2e8"])))]
    return [(text_of((piece,)), ())]


def _toned(entry: b.Entry) -> tuple[str, ...]:
    return ("bold", _TONES[entry.tone]) if entry.tone in _TONES else ()


def _paragraph(line: Line, *marks: str, small: bool = False, sticky: bool = False) -> Node:
    return {"kind": "paragraph", "runs": _runs(line, *marks), "small": small, "sticky": sticky}


def _note(line: Line) -> list[Node]:
    return [_paragraph(line, _MUTED, small=True)] if line else []


def _byline(text: str) -> list[Node]:
    return [_paragraph((text,), _VIOLET, small=True, sticky=True)] if text else []


def _heading(block: b.Heading) -> list[Node]:
    kicker = [_paragraph(block.kicker, "bold", "capitals", _NAVY, small=True, sticky=True)] if block.kicker else []
    marks = ("capitals", _NAVY) if block.label else ("italic",) if block.byline else ()
    runs = [
        run
        for piece in block.line
        for run in _runs((piece,), *(["regular"] if block.label and isinstance(piece, Span) else marks))
    ]
    return [
        *kicker,
        {"kind": "heading", "level": block.level, "label": block.label, "runs": runs},
        *_byline(block.byline),
    ]


def _passage(passage: b.Passage, bullets: bool) -> list[Node]:
    paragraphs = list(map(_paragraph, passage.paragraphs))
    if passage.byline:
        return [{"kind": "commentary", "blocks": [*_byline(passage.byline), *paragraphs]}]
    return [{"kind": "list", "numbered": False, "items": [[each] for each in paragraphs]}] if bullets else paragraphs


def _tile(tile: b.Tile) -> list[Node]:
    colour = _TONES.get(tile.number.tone, "#1c2733" if tile.style == "outline" else _NAVY)
    change = [_paragraph(tile.change.line, *_toned(tile.change))] if tile.change else []
    number = _paragraph(tile.number.line, "bold", "large", colour)
    return [_paragraph(tile.name, "bold"), number, _paragraph(tile.detail, _MUTED), *change]


def _figure(caption: str, nodes: list[Node], rows: int) -> Node:
    return {"kind": "figure", "whole": rows < 20, "blocks": [{"kind": "caption", "runs": _runs((caption,))}, *nodes]}


def _plot(chart: b.Chart, formats: Formats) -> list[Node]:
    keys = [{"colour": key.colour, "name": key.name, "value": text_of(key.value)} for key in chart.legend]
    legend, picture = {"kind": "legend", "keys": keys}, _picture(chart, formats) | {"alt": chart.caption}
    if chart.kind == "pie" and keys:
        return [{"kind": "beside", "legend": legend, "picture": picture}]
    return [legend, picture] if keys else [picture]


def _picture(block: b.Chart | b.Tree | b.Picture, formats: Formats) -> Node:
    return {"kind": "picture", "svgs": list(map(_standalone, pictures(block, formats, phone=False))), "alt": None}


def _standalone(svg: str) -> str:
    """An SVG that stood in a page, as a file of its own in the paper's fonts."""
    drawing: Any = html.fragment_fromstring(svg.strip())
    etree.strip_elements(drawing, "image", "script", "foreignobject", with_tail=False)
    for element in drawing.iter(etree.Element):
        element.tag = _SVG_NAMES.get(element.tag, element.tag)
        given = dict(element.attrib)
        element.attrib.clear()
        for name, value in given.items():
            if re.fullmatch(r"[a-z][a-z0-9-]*", name) and name not in ("font-family", "xmlns"):
                element.set(_SVG_NAMES.get(name, name), value)
    drawing.set("xmlns", "http://www.w3.org/2000/svg")
    drawing.set("font-family", _SVG_FONTS)
    return etree.tostring(drawing, encoding="unicode", with_tail=False)


def _table(table: b.Table, formats: Formats) -> list[Node]:
    columns, shown = table.head, min(MAX_ROWS, MAX_CELLS // len(table.head))
    head = [[_cell(column, b.Entry((column.name,))) for column in columns]] * any(each.name for each in columns)
    body = [
        [_cell(*pair, *[_MUTED] * row.muted, *["bold"] * row.strong) for pair in table.printed(row)]
        for row in table.rows[:shown]
    ]
    foot = [[_cell(*pair) | {"ground": _WASH} for pair in table.printed(row)] for row in filter(None, [table.total])]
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
    runs = _runs(entry.line, *marks, *["bold"] * column.strong, *_toned(entry))
    runs += [{"text": "\n", "marks": ()}, *_runs((entry.note,), _MUTED)] if entry.note else []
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
