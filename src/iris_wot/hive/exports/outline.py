"""A stored report's HTML as plain data, which `layout.typ` sets on paper.

It knows HTML's elements and the house style's classes, and nothing of any one job. An element that it does not know
gives its content, so no text is lost.
"""

import re
from collections.abc import Iterator
from copy import deepcopy
from heapq import nlargest
from typing import Any

from lxml import etree, html

from iris_wot.hive.exports import styles

Node = dict[str, Any]
Element = Any

#: Beyond these a table is no longer read on paper, and setting it takes ever more memory.
MAX_ROWS = 1_000
MAX_CELLS = 6_000

_CUT = {
    "en": "The first {shown} of {count} rows. The HTML report has them all.",
    "fr": "Les {shown} premières lignes sur {count}. Le rapport HTML les contient toutes.",
}
_UNPRINTED = {"script", "style", "template", "nav", "button"}
_INLINE = {"a", "abbr", "b", "br", "cite", "code", "del", "em", "i", "ins", "mark", "q", "s", "small", "span"}
_INLINE |= {"strong", "sub", "sup", "time", "u"}
#: What an element means with no style sheet. `css-` attributes come from `styles.resolve`.
_TAGS = {"b": "bold", "strong": "bold", "em": "italic", "i": "italic", "cite": "italic", "code": "code"}
_TAGS |= {"del": "struck", "s": "struck", "sup": "raised"}
_STYLES = {
    ("css-font-weight", "700"): "bold",
    ("css-font-weight", "400"): "regular",
    ("css-font-style", "italic"): "italic",
    ("css-text-transform", "uppercase"): "capitals",
}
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


def parse(document: bytes) -> Element:
    parser = html.HTMLParser(encoding="utf-8", remove_comments=True, huge_tree=True)
    return html.document_fromstring(document, parser=parser)


def language_of(page: Element) -> str:
    return "fr" if page.get("lang", "").startswith("fr") else "en"


def text_of(element: Element) -> str:
    return _spaced("".join(element.itertext())).strip()


def outline(page: Element) -> Node:
    styles.resolve(page, MAX_ROWS)
    body = page.find("body")
    return {
        "title": _spaced(page.findtext("head/title") or ""),
        "language": language_of(page),
        "blocks": [] if body is None else _blocks(body),
    }


def _blocks(parent: Element) -> list[Node]:
    """Text between blocks makes a paragraph of its own."""
    found: list[Node] = []
    marks = _marks(parent)
    runs = [_run(parent.text, marks)]

    def end_paragraph() -> None:
        if kept := _trimmed(runs):
            found.append(
                {"kind": "paragraph", "runs": kept, "small": "note" in parent.classes or "kicker" in parent.classes}
            )
        runs.clear()

    for child in parent:
        if child.tag in _INLINE and child.find(".//svg") is None:
            runs.extend(_runs(child, marks))
        elif _printed(child):
            end_paragraph()
            _extend(found, _block(child))
        runs.append(_run(child.tail, marks))
    end_paragraph()
    return found


def _extend(found: list[Node], blocks: list[Node]) -> None:
    """Drawings that follow each other are the rows of one."""
    for block in blocks:
        if found and found[-1]["kind"] == block["kind"] == "picture":
            found[-1]["svgs"] += block["svgs"]
        else:
            found.append(block)


def _printed(element: Element) -> bool:
    hidden = element.get("hidden") is not None or element.get("css-display") == "none"
    closed = element.tag == "details" and element.get("open") is None
    return not (hidden or closed or element.tag in _UNPRINTED)


def _block(element: Element) -> list[Node]:
    tag, classes = element.tag, element.classes
    if re.fullmatch("h[1-6]", tag):
        return [{"kind": "heading", "level": int(tag[1]), "label": "label" in classes, "runs": _line(element)}]
    if element.get("css-display") == "list-item":
        return [{"kind": "list", "numbered": False, "items": [_blocks(element)]}]
    if "masthead" in classes:
        return [{"kind": "masthead", "parts": [_line(child) for child in element]}]
    if "legend" in classes:
        return [{"kind": "legend", "keys": [_key(item) for item in element.iter("li")]}]
    if len(element) and all("tile" in child.classes for child in element):
        return [{"kind": "tiles", "tiles": [_blocks(child) for child in element]}]
    match tag:
        case "svg":
            return [_picture(element)]
        case "table":
            return _table(element)
        case "dl":
            pairs = [(_line(term), _described(term)) for term in element.iter("dt")]
            return [{"kind": "terms", "pairs": pairs, "brief": "asked" in classes}]
        case "ul" | "ol":
            return [{"kind": "list", "numbered": tag == "ol", "items": [_blocks(item) for item in element]}]
        case "pre":
            return [{"kind": "listing", "text": "".join(element.itertext())}]
        case "figcaption" | "summary":
            return [{"kind": "caption", "runs": _line(element)}]
        case "aside" | "blockquote":
            return [{"kind": "callout", "caution": "caution" in classes, "blocks": _blocks(element)}]
        case "figure":
            return [{"kind": "figure", "whole": len(element.xpath(".//tr | .//svg")) < 20, "blocks": _blocks(element)}]
        case "section" | "footer":
            small = tag == "footer" or "annex" in classes
            ruled = small or "finding" in classes
            long = len(element.findall(".//tr")) > 25
            return [{"kind": "section", "ruled": ruled, "small": small, "long": long, "blocks": _blocks(element)}]
    blocks = _blocks(element)
    if "plot" in classes and "pie" in element.getparent().classes and len(blocks) == 2:
        return [{"kind": "beside", "legend": blocks[0], "picture": blocks[1]}]
    return blocks


def _described(term: Element) -> list[Node]:
    found: list[Node] = []
    for sibling in term.itersiblings():
        if sibling.tag != "dd":
            break
        found += _blocks(sibling)
    return found


def _key(item: Element) -> Node:
    colour = re.search(r"#[0-9a-fA-F]{6}\b", " ".join(item.xpath("i/@style")))
    value = " ".join(map(text_of, item.findall("b")))
    return {"colour": colour and colour[0], "name": text_of(item).removesuffix(value).strip(), "value": value}


def _table(table: Element) -> list[Node]:
    given = table.xpath("tbody/tr | tr")
    shown = min(MAX_ROWS, MAX_CELLS // max([1, *map(len, given)]))
    head, body, foot = (
        [[_cell(cell) for cell in row] for row in rows if len(row)]
        for rows in (table.xpath("thead/tr"), given[:shown], table.xpath("tfoot/tr"))
    )
    rows = [*head, *body, *foot]
    width = max((sum(cell["span"] for cell in row) for row in rows), default=1)
    for row in rows:
        row[-1]["span"] += width - sum(cell["span"] for cell in row)
    columns = _columns(rows, width)
    texts = [len(column["lines"][0]) * (not column["number"]) for column in columns]
    shape = {"columns": columns, "widest": texts.index(max(texts))}
    found: list[Node] = [{"kind": "caption", "runs": _line(caption)} for caption in table.findall("caption")]
    found.append({"kind": "table", "head": head, "body": body, "foot": foot, **shape})
    if len(given) > shown:
        note = _CUT[language_of(table.getroottree().getroot())].format(shown=shown, count=len(given))
        found.append({"kind": "paragraph", "runs": [_run(note, ("bold",))], "small": True})
    return found


def _columns(rows: list[list[Node]], width: int) -> list[Node]:
    cells: list[list[Node]] = [[] for _ in range(width)]
    for row in rows:
        place = 0
        for cell in row:
            cells[place] += [cell] * (cell["span"] == 1)
            place += cell["span"]
    return [_column(each) for each in cells]


def _column(cells: list[Node]) -> Node:
    """Its longest lines and words stand for it when it is measured."""
    lines = [line for cell in cells for line in "".join(run["text"] for run in cell["runs"]).split("\n")] or [""]
    words = [word[:40] for line in lines for word in line.split(" ")]
    return {
        "lines": nlargest(8, dict.fromkeys(lines), key=len),
        "words": nlargest(8, dict.fromkeys(words), key=len),
        "number": any(cell["number"] for cell in cells),
        "padded": any(mark.startswith("on#") for cell in cells for run in cell["runs"] for mark in run["marks"]),
    }


def _cell(cell: Element) -> Node:
    span, runs = cell.get("colspan", ""), _line(cell)
    if cell.get("data-column") == "period" and "partial" in cell.getparent().classes:
        runs.append(_run("*", ()))  # On screen the style sheet adds it.
    width = int(span) if re.fullmatch(r"[1-9]\d?", span) else 1
    return {"runs": runs, "number": "n" in cell.classes, "span": width, "ground": _colour(cell, "background")}


def _picture(svg: Element) -> Node:
    drawing = deepcopy(svg)
    etree.strip_elements(drawing, "image", "script", "foreignobject", with_tail=False)
    for element in drawing.iter():
        element.tag = _SVG_NAMES.get(element.tag, element.tag)
        given = dict(element.attrib)
        element.attrib.clear()
        for name, value in given.items():
            if re.fullmatch(r"[a-z][a-z0-9-]*", name) and name not in ("font-family", "xmlns"):
                element.set(_SVG_NAMES.get(name, name), value)
    drawing.set("xmlns", "http://www.w3.org/2000/svg")
    drawing.set("font-family", _SVG_FONTS)
    source = etree.tostring(drawing, encoding="unicode", with_tail=False)
    return {"kind": "picture", "svgs": [source], "alt": svg.get("aria-label")}


def _line(element: Element) -> list[Node]:
    return _trimmed(list(_runs(element, ())))


def _runs(element: Element, outer: tuple[str, ...]) -> Iterator[Node]:
    marks = (*outer, *_marks(element))
    before, after = ("“", "”") if element.tag == "q" else ("", "") if element.tag in _INLINE else (" ", " ")
    if element.tag == "br" or (element.tag in _INLINE and element.get("css-display") == "block"):
        yield {"text": "\n", "marks": ()}
    text = (element.text or "").replace(" ", "\u00a0") if "cited" in element.classes else element.text or ""
    yield _run(before + text, marks)
    for child in element:
        if _printed(child) and child.tag != "svg":
            yield from _runs(child, marks)
        yield _run(child.tail, marks)
    yield _run(after, marks)


def _marks(element: Element) -> tuple[str, ...]:
    """Names of `layout.typ`'s styles, a colour as `#1f4e79`, and a ground as `on#f4f6f9`."""
    ground = _colour(element, "background") if element.tag in _INLINE else None
    marks = (
        _TAGS.get(element.tag),
        *(mark for (name, value), mark in _STYLES.items() if element.get(name) == value),
        "large" if "number" in element.classes else None,
        "raised" if element.tag == "a" and element.get("data-figure") else None,
        ground and f"on{ground}",
        _colour(element, "color"),
    )
    return tuple(filter(None, marks))


def _colour(element: Element, name: str) -> str | None:
    value: str = element.get(f"css-{name}", "")
    return value if re.fullmatch(r"#([0-9a-fA-F]{3}){1,2}", value) else None


def _run(text: str | None, marks: tuple[str, ...]) -> Node:
    return {"text": _spaced(text or ""), "marks": marks}


def _trimmed(runs: list[Node]) -> list[Node]:
    """White space as a browser has it: none at either end, and never twice."""
    kept: list[Node] = []
    for run in runs:
        text = run["text"] if kept and not kept[-1]["text"].endswith((" ", "\n")) else run["text"].lstrip(" ")
        if text:
            kept.append({**run, "text": text})
    if kept:
        kept[-1]["text"] = kept[-1]["text"].rstrip(" ")
    return [run for run in kept if run["text"]]


def _spaced(text: str) -> str:
    """A no-break space is no white space."""
    return re.sub(r"[ \t\r\n\f]+", " ", text)
