"""A chart that a model's code drew: what the code is given, and what its SVG must pass to enter the document."""

import re
from collections.abc import Iterator, Mapping
from typing import Any

import nh3
from lxml import html

from iris_wot.errors import Refusal
from iris_wot.reports.document.blocks import Chart
from iris_wot.reports.document.values import text_of

MAX_SVG_CHARS = 300_000

_PAINT = {"fill", "stroke", "stroke-width", "stroke-dasharray", "opacity", "fill-opacity", "transform"}
_ATTRIBUTES = {
    "svg": {"viewBox"},
    "g": {"aria-label", *_PAINT},
    "rect": {"x", "y", "width", "height", "rx", *_PAINT},
    "circle": {"cx", "cy", "r", *_PAINT},
    "line": {"x1", "y1", "x2", "y2", *_PAINT},
    "polyline": {"points", *_PAINT},
    "polygon": {"points", *_PAINT},
    "path": {"d", *_PAINT},
    "text": {"x", "y", "dx", "dy", "font-size", "font-weight", "text-anchor", "dominant-baseline", *_PAINT},
    "*": set(),
}
_COLOUR = re.compile(r"#[0-9a-fA-F]{3,8}|[a-z]{3,20}")


def chart_data(chart: Chart) -> dict[str, Any]:
    plot = chart.plot
    marks = [
        {
            "row": plot.rows[m.row],
            "column": plot.columns[m.column],
            "value": float(m.number),
            "text": m.text,
            "label": m.label,
        }
        for m in plot.marks
    ]
    return {
        "kind": "bar" if chart.kind == "column" else chart.kind,
        "rows": list(plot.rows),
        "columns": list(plot.columns),
        "marks": marks,
        "notes": [text_of(chart.notes)] if chart.notes else [],
    }


def accept(svg: Any, chart: Mapping[str, Any]) -> str:
    """The SVG with nothing but shapes and text left in it. Raises `Refusal` unless its labels are the data's."""
    if not isinstance(svg, str) or len(svg) > MAX_SVG_CHARS:
        raise Refusal(f"draw must return the SVG as a string of at most {MAX_SVG_CHARS:,} characters.")
    clean = nh3.clean(
        svg.encode(errors="replace").decode(),
        tags=_ATTRIBUTES.keys() - {"*"},
        attributes=_ATTRIBUTES,
        attribute_filter=lambda _, name, value: (
            value if name not in ("fill", "stroke") or _COLOUR.fullmatch(value) else None
        ),
        link_rel=None,
    ).strip()
    whole = clean.startswith("<svg viewBox=") and clean.endswith("</svg>") and clean.count("<svg") == 1
    if not whole:
        raise Refusal('draw must return one <svg viewBox="..."> element, and nothing around it.')
    if faults := list(dict.fromkeys(_label_faults(html.fragment_fromstring(clean), chart))):
        raise Refusal("\n- ".join(["The labels are not the data's:", *faults[:10]]))
    return clean


def _label_faults(root: Any, chart: Mapping[str, Any]) -> Iterator[str]:
    marks = {mark["label"]: mark for mark in chart["marks"]}
    drawn = [group.get("aria-label") for group in root.xpath(".//g[@aria-label]")]
    yield from (f"No mark has the label {label!r}." for label in drawn if label not in marks)
    yield from (f'Draw exactly one <g aria-label="{label}">.' for label in marks if drawn.count(label) != 1)
    for text in root.iter("text"):
        words = " ".join(text.text_content().split())
        mark = marks.get(next(iter(text.xpath("ancestor::g[@aria-label][1]/@aria-label")), None))
        # A value may stand only with its own mark.
        allowed = [mark["row"], mark["column"], mark["text"]] if mark else [*chart["rows"], *chart["columns"]]
        if words and words not in (" ".join(each.split()) for each in allowed):
            yield f"The text {words[:80]!r} is not a name or, inside a mark's group, that mark's own name or value."
