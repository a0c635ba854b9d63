"""A native chart's two parts, which are the same in Word and in PowerPoint: its XML, and the workbook that it edits."""

import io
from collections import Counter
from collections.abc import Iterable
from math import ceil
from typing import Any

import xlsxwriter  # type: ignore[import-untyped]
from lxml import etree
from xlsxwriter.utility import xl_col_to_name  # type: ignore[import-untyped]

from iris_wot.reports.document.charts.style import GRID, ems
from iris_wot.reports.document.office.markup import SPACES, fill, node
from iris_wot.reports.document.office.series import Native, Point, Series
from iris_wot.reports.document.sheets import write_text
from iris_wot.reports.document.xml_text import legal

CHART_TYPE = "application/vnd.openxmlformats-officedocument.drawingml.chart+xml"
WORKBOOK_TYPE = "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet"

_SHEET = "Data"
_LABEL_AT = {"stacked": "inBase", "lines": "t", "scatter": "b"}


def attach(chart: Native, owner: Any, new_part: Any, width: float, size: float) -> Any:
    """Adds both parts to the package of `owner`, and gives the graphic that shows them.

    `new_part(name, content_type, content)` is the format's own. `size` is that of the text, in points.
    """
    book = new_part("embeddings/chart%d.xlsx", WORKBOOK_TYPE, workbook(chart))
    # A new part's first relationship is rId1.
    part = new_part("charts/chart%d.xml", CHART_TYPE, _space(chart, width, size, "rId1"))
    part.relate_to(book, f"{SPACES['r']}/package")
    shown = node("c:chart", r_id=owner.relate_to(part, f"{SPACES['r']}/chart"))
    return node("a:graphic", node("a:graphicData", shown, uri=SPACES["c"]))


def workbook(chart: Native) -> bytes:
    """Categories down the first column, and a column for each series. It has no formula."""
    file = io.BytesIO()
    with xlsxwriter.Workbook(file, {"in_memory": True}) as book:
        sheet, text = book.add_worksheet(_SHEET), book.add_format({"quote_prefix": True})
        sheet.set_column(0, len(chart.series), 24)
        for row, name in enumerate(chart.categories, 1):
            if isinstance(name, str):
                write_text(sheet, row, 0, legal(name), text)
            else:
                sheet.write_number(row, 0, name)
        for column, series in enumerate(chart.series, 1):
            write_text(sheet, 0, column, legal(series.name), text)
            for row, point in series.points.items():
                sheet.write_number(row + 1, column, point.number, book.add_format({"num_format": point.pattern}))
    return file.getvalue()


def _set(tag: str, value: object) -> Any:
    return node(f"c:{tag}", val=int(value) if isinstance(value, bool) else value)


def _font(size: float, bold: bool = False) -> Any:
    return node("a:pPr", node("a:defRPr", fill("tx1"), sz=round(size * 100), b=int(bold)))


def _rich(text: str, size: float, bold: bool = False) -> Any:
    run = node("a:r", node("a:rPr", sz=round(size * 100), b=int(bold)), node("a:t", text))
    return node("c:tx", node("c:rich", node("a:bodyPr"), node("a:p", _font(size, bold), run)))


def _text_style(size: float, **body: object) -> Any:
    return node("c:txPr", node("a:bodyPr", **body), node("a:p", _font(size), node("a:endParaRPr")))


def _stroke(colour: str, points: float = 0.75, dashed: bool = False) -> Any:
    return node("a:ln", fill(colour), dashed and node("a:prstDash", val="dash"), w=round(points * 12_700))


def _space(chart: Native, width: float, size: float, book: str) -> bytes:
    body = node(
        "c:chart",
        node("c:title", _rich(chart.title, size + 1, bold=True), _set("overlay", False)),
        _set("autoTitleDeleted", False),
        node("c:plotArea", node("c:layout"), _plot(chart, size), *_axes(chart, width, size)),
        chart.legend and node("c:legend", _set("legendPos", "b"), _set("overlay", False)),
        _set("plotVisOnly", True),
        _set("dispBlanksAs", "gap"),
    )
    data = node("c:externalData", _set("autoUpdate", False), r_id=book)
    clear = node("c:spPr", fill(""), _stroke(""))
    space = node("c:chartSpace", _set("roundedCorners", False), body, clear, _text_style(size), data)
    etree.cleanup_namespaces(space, top_nsmap={name: SPACES[name] for name in "car"})
    return bytes(etree.tostring(space, xml_declaration=True, encoding="UTF-8", standalone=True))


def _plot(chart: Native, size: float) -> Any:
    series = [_series(chart, at, size) for at in range(len(chart.series))]
    axes, plain = (_set("axId", 1), _set("axId", 2)), _set("varyColors", False)
    match chart.form:
        case "pie":
            return node("c:pieChart", _set("varyColors", True), *series, _set("firstSliceAng", 0))
        case "lines":
            return node("c:lineChart", _set("grouping", "standard"), plain, *series, _set("marker", True), *axes)
        case "scatter":
            return node("c:scatterChart", _set("scatterStyle", "lineMarker"), plain, *series, *axes)
    stacked = chart.form == "stacked"
    shape = (
        _set("barDir", "col" if chart.form == "columns" else "bar"),
        _set("grouping", "stacked" if stacked else "clustered"),
    )
    return node("c:barChart", *shape, plain, *series, _set("gapWidth", 50), _set("overlap", 100 * stacked), *axes)


def _series(chart: Native, at: int, size: float) -> Any:
    series, column, count = chart.series[at], xl_col_to_name(at + 1), len(chart.categories)
    usual = next(iter(Counter(point.pattern for point in series.points.values()).most_common(1)), ("General",))[0]
    points, scatter, lined = sorted(series.points.items()), chart.form == "scatter", chart.form in ("lines", "scatter")
    listed = (_cached(row, name) for row, name in enumerate(chart.categories))
    names = _reference(f"$A$2:$A${count + 1}", count, listed, "General" if scatter else None)
    numbers = (
        _cached(row, f"{point.number:f}", point.pattern if point.pattern != usual else None) for row, point in points
    )
    return node(
        "c:ser",
        _set("idx", at),
        _set("order", at),
        node("c:tx", _reference(f"${column}$1", 1, [_cached(0, series.name)])),
        *(_line(chart, series) if lined else _filled(chart, series)),
        _labels(chart, series, usual, size),
        node("c:xVal" if scatter else "c:cat", names),
        node("c:yVal" if scatter else "c:val", _reference(f"${column}$2:${column}${count + 1}", count, numbers, usual)),
        lined and _set("smooth", False),
    )


def _cached(at: int, value: object, pattern: str | None = None) -> Any:
    return node("c:pt", node("c:v", str(value)), idx=at, formatCode=pattern)


def _reference(cells: str, count: int, points: Iterable[Any], pattern: str | None = None) -> Any:
    kind = "num" if pattern else "str"
    cache = node(f"c:{kind}Cache", pattern and node("c:formatCode", pattern), _set("ptCount", count), *points)
    return node(f"c:{kind}Ref", node("c:f", f"{_SHEET}!{cells}"), cache)


def _filled(chart: Native, series: Series) -> list[Any]:
    def look(colour: str) -> list[Any]:
        if chart.form == "pie":
            return [node("c:spPr", fill(colour), _stroke("bg1", 1.5))]
        return [_set("invertIfNegative", False), node("c:spPr", fill(colour), _stroke(""))]

    own = ((row, point.colour) for row, point in sorted(series.points.items()))
    others = [
        node("c:dPt", _set("idx", row), *look(colour)) for row, colour in own if colour not in ("", series.colour)
    ]
    return [*reversed(look(series.colour)), *others]


def _line(chart: Native, series: Series) -> list[Any]:
    def marker(point: Point | None) -> Any:
        alone = point is not None and (point.labelled or not point.joined or len(series.points) == 1)
        if not (alone or (chart.form == "lines" and len(chart.categories) <= 24)):
            return node("c:marker", _set("symbol", "none"))
        look = node("c:spPr", fill((point and point.colour) or series.colour), _stroke(series.colour))
        return node("c:marker", _set("symbol", "circle"), _set("size", 5), look)

    def stroke(seen: bool) -> Any:
        return node("c:spPr", _stroke(series.colour * seen, 1 if series.dashed else 2, series.dashed))

    others = [
        node("c:dPt", _set("idx", row), marker(point), stroke(point.joined))
        for row, point in sorted(series.points.items())
        if point.labelled or not point.joined or len(series.points) == 1
    ]
    return [stroke(True), marker(None), *others]


def _labels(chart: Native, series: Series, usual: str, size: float) -> Any:
    def shown(pattern: str, value: bool, below: bool = False) -> list[Any]:
        parts = {"LegendKey": False, "Val": value, "CatName": chart.form == "pie", "SerName": False, "Percent": False}
        return [
            node("c:numFmt", formatCode=pattern, sourceLinked=0),
            node("c:spPr", fill(""), _stroke("")),
            _text_style(size, wrap="none"),
            _set("dLblPos", "b" if below else _LABEL_AT.get(chart.form, "outEnd")),
            *(_set(f"show{name}", on) for name, on in (parts | {"BubbleSize": False}).items()),
        ]

    told = [(row, point) for row, point in sorted(series.points.items()) if point.labelled]
    every = len(told) == len(series.points)
    own = [
        node(
            "c:dLbl", _set("idx", row), point.text and _rich(point.text, size), *shown(point.pattern, True, point.below)
        )
        for row, point in told
        if point.text or point.below or point.pattern != usual or not every
    ]
    return node("c:dLbls", *own, *shown(usual, every)) if told else None


def _axes(chart: Native, width: float, size: float) -> list[Any]:
    if chart.form == "pie":
        return []
    lying = chart.form in ("bars", "stacked")

    def axis(own: int, scaling: list[Any], pattern: str, *more: Any) -> list[Any]:
        values = own == 2
        return [
            _set("axId", own),
            node("c:scaling", _set("orientation", "maxMin" if lying and not values else "minMax"), *scaling),
            _set("delete", not pattern),
            _set("axPos", "b" if lying == values else "l"),
            bool(values and pattern) and node("c:majorGridlines", node("c:spPr", _stroke(GRID))),
            node("c:numFmt", formatCode=pattern or "General", sourceLinked=0),
            *(_set("majorTickMark", "none"), _set("minorTickMark", "none"), _set("tickLblPos", "low")),
            node("c:spPr", _stroke("" if values else "#8793a1")),
            _text_style(size, rot=0, vert="horz"),
            *(_set("crossAx", 3 - own), _set("crosses", "autoZero"), *more),
        ]

    extent = [_set("max", f"{chart.extent[1]:f}"), _set("min", f"{chart.extent[0]:f}")] if chart.extent else []
    if not extent and chart.form != "lines":
        # Left to itself, Office cuts the axis under bars that are much alike.
        numbers = [point.number for series in chart.series for point in series.points.values()]
        extent = [_set("min", 0)] if min(numbers) >= 0 else [_set("max", 0)] if max(numbers) < 0 else []
    between = "midCat" if chart.form == "scatter" else "between"
    values = node("c:valAx", *axis(2, extent, chart.axis, _set("crossBetween", between)))
    if chart.form == "scatter":
        counts = [_set("max", chart.categories[-1]), _set("min", 0)]
        return [node("c:valAx", *axis(1, counts, "#,##0", _set("crossBetween", between))), values]
    longest = max(ems(str(name)) for name in chart.categories) * size
    every = 1 if lying else ceil(longest * len(chart.categories) / (width * 0.9)) or 1
    spacing = _set("auto", False), _set("tickLblSkip", every), _set("noMultiLvlLbl", True)
    return [node("c:catAx", *axis(1, [], "General", *spacing)), values]
