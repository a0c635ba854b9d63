"""What can be had from a stored page that came with no blocks: another web's, or one of format 1."""

import re
from collections.abc import Iterator
from itertools import groupby
from typing import Any

from lxml import html

from iris_wot.reports.document import blocks as b
from iris_wot.reports.document.values import Inline, Line, Span, text_of
from iris_wot.reports.formats import Formats
from iris_wot.warehouse.catalog import NO_CURRENCY

_UNPRINTED = "//head | //script | //style | //template | //nav | //button | //*[@hidden] | //details[not(@open)]"
_INLINE = {"a", "abbr", "b", "cite", "code", "del", "em", "i", "ins", "mark", "q", "s", "small", "span", "strong"}
_INLINE |= {"sub", "sup", "time", "u"}
_SPANS: dict[str, Any] = {
    "b": "strong",
    "strong": "strong",
    "i": "emphasis",
    "em": "emphasis",
    "code": "code",
    "q": "quote",
}


def charts_in(stored: bytes) -> dict[str, Any]:
    """A `Presentation`'s `charts` and `drawings`, which format 1 kept in its HTML alone. A model's had no class."""
    figures = _parse(stored).xpath("//figure[@data-section]")
    drawings = {int(each.get("data-section")): _svg(each.find("svg")) for each in figures if not each.get("class")}
    kinds = {int(each.get("data-section")): each.get("class") for each in figures}
    return {
        "charts": {at: kind for at, kind in kinds.items() if kind in ("bar", "line", "pie", "table")},
        "drawings": drawings,
    }


def as_document(stored: bytes) -> b.Document:
    """Its headings, paragraphs, lists, tables and drawings, in the house style. An unknown element gives its text."""
    page = _parse(stored)
    title, language = page.findtext("head/title") or "", page.get("lang", "")
    for element in page.xpath(_UNPRINTED):
        element.drop_tree()
    return b.Document(title, Formats("fr" if language.startswith("fr") else "en", NO_CURRENCY), None, (), _blocks(page))


def _parse(stored: bytes) -> Any:
    return html.document_fromstring(stored, html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True))


def _svg(element: Any) -> str:
    return str(html.tostring(element, encoding="unicode", with_tail=False))


def _blocks(parent: Any) -> tuple[b.Block, ...]:
    """Text between blocks makes a paragraph of its own."""
    found: list[b.Block] = []
    for inline, nodes in groupby(parent.xpath("node()"), _is_inline):
        if not inline:
            found += [block for node in nodes for block in _block(node)]
        elif text_of(line := tuple(piece for node in nodes for piece in _pieces(node))).strip():
            found.append(b.Paragraph(line))
    return tuple(found)


def _is_inline(node: Any) -> bool:
    return isinstance(node, str) or (node.tag in _INLINE and node.find(".//svg") is None)


def _pieces(node: Any) -> Iterator[Inline]:
    if isinstance(node, str):
        yield str(node)
    elif node.tag in _SPANS:
        yield Span(node.text_content(), _SPANS[node.tag])
    else:
        yield from (*_line(node), *" " * (node.tag not in _INLINE))


def _line(element: Any) -> Line:
    return tuple(piece for node in element.xpath("node()") for piece in _pieces(node))


def _block(element: Any) -> tuple[b.Block, ...]:
    match element.tag:
        case "h1" | "h2" | "h3" | "h4" | "h5" | "h6":
            return (b.Heading(_line(element), int(element.tag[1])),)
        case "svg":
            return (b.Picture(_svg(element)),)
        case "ul" | "ol":
            return (b.Items(tuple(map(_blocks, element)), element.tag == "ol"),)
        case "pre":
            return (b.Listing((element.text_content(),)),)
        case "table":
            return _table(element)
    return _blocks(element)


def _table(table: Any) -> tuple[b.Table, ...]:
    def cells(row: Any) -> list[Line]:
        spans = (int(span) if re.fullmatch(r"[1-9]\d?", span := cell.get("colspan", "")) else 1 for cell in row)
        return [line for cell, span in zip(row, spans, strict=True) for line in (_line(cell), *[()] * (span - 1))]

    given = [row for row in table.xpath("tr | */tr") if len(row)]
    if not given:
        return ()
    rows, width = list(map(cells, given)), max(len(cells(row)) for row in given)
    rows = [row + [()] * (width - len(row)) for row in rows]
    head = rows.pop(0) if all(cell.tag == "th" for cell in given[0]) else [()] * width
    numbers = [all(re.fullmatch(r"\W*(\d[^a-zA-Z]*)?", text_of(row[at])) for row in rows) for at in range(width)]
    columns = tuple(b.Column(text_of(name), "number" if n else "text") for name, n in zip(head, numbers, strict=True))
    caption = " ".join(each.text_content() for each in table.findall("caption"))
    return (b.Table(columns, tuple(b.Row(tuple(map(b.Entry, row))) for row in rows), caption=caption),)
