"""A block as SVG. The canvas and the templates escape every text that they write."""

import re
from typing import Any

from lxml import etree, html

from iris_wot.reports.document.blocks import Chart, Picture, Tree
from iris_wot.reports.document.charts import layouts, style
from iris_wot.reports.document.charts.bridge import bridge
from iris_wot.reports.document.charts.heatmap import heatmap
from iris_wot.reports.document.templates import template
from iris_wot.reports.document.values import text_of
from iris_wot.reports.document.xml_text import legal
from iris_wot.reports.formats import Formats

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


def pictures(block: Chart | Tree | Picture, formats: Formats, phone: bool = True) -> list[str]:
    """A chart for a page, then for a phone if that needs another layout. A tree has one for each row."""
    if isinstance(block, Picture):
        return [block.svg]
    drawings: Any = template("drawings.html").module
    if isinstance(block, Tree):
        return [str(drawings.root(block)), *(str(drawings.branch(row, text_of)) for row in block.branches)]
    plot, widths = block.plot, (style.WIDE, style.NARROW)[: 1 + phone]
    if block.drawing:
        return [block.drawing]
    match block.kind:
        case "margins":
            rooms = [float(mark.number / mark.scale) if mark.scale else None for mark in plot.marks]
            return [str(drawings.margins(plot, rooms, *sizes)) for sizes in ((720, 190, 13), (340, 0, 12))[: 1 + phone]]
        case "pie":
            drawn = [layouts.ring(plot)]
        case "bridge":
            drawn = [bridge(plot, width) for width in widths]
        case "heatmap":
            drawn = [heatmap(plot, width) for width in widths]
        case "concentration":
            drawn = [layouts.concentration(plot, formats, width) for width in widths]
        case "bar":
            drawn = [layouts.bars(plot, width) for width in widths]
        case "column" | "line":
            drawn = [layouts.over_time(plot, formats, block.kind == "line", width) for width in widths]
    return [canvas.svg() for canvas in drawn]


def standalone(svg: str) -> str:
    """An SVG that stood in a page, as a file of its own in the fonts of paper."""
    drawing: Any = html.fragment_fromstring(svg.strip())
    etree.strip_elements(drawing, "image", "script", "foreignobject", with_tail=False)
    for element in drawing.iter(etree.Element):
        element.tag = _SVG_NAMES.get(element.tag, element.tag)
        element.text, element.tail = (text and legal(text) for text in (element.text, element.tail))
        given = dict(element.attrib)
        element.attrib.clear()
        for name, value in given.items():
            if re.fullmatch(r"[a-z][a-z0-9-]*", name) and name not in ("font-family", "xmlns"):
                element.set(_SVG_NAMES.get(name, name), legal(value))
    drawing.set("xmlns", "http://www.w3.org/2000/svg")
    drawing.set("font-family", _SVG_FONTS)
    return etree.tostring(drawing, encoding="unicode", with_tail=False)
