"""Office's XML. Text is only ever set as a node's text or an attribute's value, so it is never read as markup."""

from typing import Any

from lxml import etree

from iris_wot.reports.document.xml_text import legal

_OPEN_XML = "http://schemas.openxmlformats.org"
SPACES = {
    "w": f"{_OPEN_XML}/wordprocessingml/2006/main",
    "wp": f"{_OPEN_XML}/drawingml/2006/wordprocessingDrawing",
    "a": f"{_OPEN_XML}/drawingml/2006/main",
    "c": f"{_OPEN_XML}/drawingml/2006/chart",
    "p": f"{_OPEN_XML}/presentationml/2006/main",
    "r": f"{_OPEN_XML}/officeDocument/2006/relationships",
    "xml": "http://www.w3.org/XML/1998/namespace",
}
#: English metric units to a point.
EMU = 12_700


def qualified(name: str) -> str:
    prefix, _, local = name.partition(":")
    return f"{{{SPACES[prefix]}}}{local}"


def node(tag: str, /, *children: Any, **attributes: object) -> Any:
    """`node("w:jc", val="right")`. A child is a node or the text, and a false one is left out, as is a None attribute.

    Word's attributes take its prefix, and `r_id` is `r:id`. Office insists on the order of children in its schema.
    """
    prefix = tag.partition(":")[0]
    made = etree.Element(qualified(tag), nsmap={prefix: SPACES[prefix]})
    for name, value in attributes.items():
        if value is not None:
            full = name.replace("_", ":") if "_" in name else f"w:{name}" if prefix == "w" else name
            made.set(qualified(full) if ":" in full else full, legal(str(value)))
    for child in children:
        if isinstance(child, str):
            made.text = legal(child) if child else made.text
        elif etree.iselement(child):
            made.append(child)
    return made


def found(within: Any, path: str) -> list[Any]:
    nodes: Any = etree.XPath(path, namespaces=SPACES)(within)
    return list(nodes)


def fill(colour: str) -> Any:
    """DrawingML's, of `#rrggbb` or a colour of the theme such as `accent1`. With none, it is clear."""
    if not colour:
        return node("a:noFill")
    return node(
        "a:solidFill", node("a:srgbClr", val=colour[1:]) if colour[0] == "#" else node("a:schemeClr", val=colour)
    )
