"""The rendered file is what a reader gets. It must hold its blocks and nothing else, and they must hold the data.

Texts and values are compared, and no prose is read.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from datetime import date
from typing import Any

from babel.dates import format_date
from lxml import etree, html

from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.compliance.values import value_faults
from iris_wot.reports.content import Finding, ReportContent
from iris_wot.reports.document.blocks import Chart, Document, Heading, Prose, walk
from iris_wot.reports.document.reading_order import lines
from iris_wot.reports.document.values import Line, Span, text_of
from iris_wot.reports.words import words
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.record_words import record_filter
from iris_wot.warehouse.result import DataSummary

PLACE = "report_html"

_ACTIVE = {"script", "iframe", "frame", "object", "embed", "link", "base", "form", "foreignobject", "set", "animate"}
_ADDRESSES = {"href", "xlink:href", "src", "srcset", "action", "formaction", "poster", "data", "background", "ping"}
_OUTSIDE_STYLE = re.compile(r"@import|url\((?!\s*[\"']?#)|image-set\(", re.IGNORECASE)
#: What HTML does not keep as it is: white space and control characters.
_UNSEEN = re.compile(r"[\s\x00-\x1f\x7f-\x9f\ufffd-\uffff]+")
_CHARTS = "//*[contains(concat(' ', @class, ' '), ' chart ')]"
_REDRAW = "Render the document again from report_content and the data."


def rendered(
    document: Document, text: str, facts: Facts, content: ReportContent, places: Mapping[str, str], *badges: str
) -> Iterator[Finding]:
    """`text` is the HTML, and `places` has the author's words as they were checked. `badges` must head the page."""
    try:
        page: Any = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    except (etree.ParserError, UnicodeError):
        yield rules.RENDERING.finding(PLACE, "It is not an HTML document.", _REDRAW)
        return
    if issue := next(_active(page), None):
        yield rules.INERT.finding(PLACE, issue, "Remove it. A report must read the same offline, and forever.")
    gaps = [gap for query, summary in facts.parts for gap in _undisclosed(query, summary, page)]
    shown = {badge.text_content() for badge in page.find_class("badge")}
    for gap in dict.fromkeys([*gaps, *(f"that it is {badge.lower()}" for badge in badges if badge not in shown)]):
        yield rules.DISCLOSURE.finding(PLACE, f"The document does not state {gap}.", "Restore it in the layout.")
    figures = {figure.id: (figure.value, figure.unit) for figure in content.figures}
    # The page's text comes last, since the charts and scripts are taken out of the page for it.
    checks = (value_faults(document, facts, figures), _authored(document, places), _marks(document, page))
    for check in (*checks, _texts(document, page)):
        if issue := next(check, None):
            yield rules.RENDERING.finding(PLACE, issue, _REDRAW)


def _active(page: Any) -> Iterator[str]:
    for element in page.iter(etree.Element):
        if element.tag.lower() in _ACTIVE or element.get("http-equiv", "").lower() == "refresh":
            yield f"It holds a <{element.tag}> element."
        if element.tag == "style" and _OUTSIDE_STYLE.search(element.text or ""):
            yield "Its style refers to an outside address."
        for name, value in element.attrib.items():
            if name.startswith("on"):
                yield f"It holds a script, in {name}."
            styled = name in ("style", "fill", "stroke", "filter", "mask", "clip-path") and _OUTSIDE_STYLE.search(value)
            if styled or (name in _ADDRESSES and not value.startswith("#")):
                yield f"It refers to {quote(value)}."


def _seen(text: str) -> str:
    return _UNSEEN.sub("", text)


def _authored(document: Document, places: Mapping[str, str]) -> Iterator[str]:
    def written(line: Iterable[Line]) -> str:
        own = (piece for each in line for piece in each if not (isinstance(piece, Span) and piece.style == "aside"))
        return _seen(text_of(tuple(own)))

    shown = {}
    for block in walk(document.blocks):
        if isinstance(block, Prose):
            shown[block.place] = written(line for passage in block.passages for line in passage.paragraphs)
        elif isinstance(block, Heading) and block.place:
            shown[block.place] = written([block.line])
    for place in {**places, **shown}:
        if shown.get(place, "") != _seen(places.get(place, "")):
            yield f"Its {place} is not the text that was checked."


def _marks(document: Document, page: Any) -> Iterator[str]:
    charts, frames = [block for block in walk(document.blocks) if isinstance(block, Chart)], page.xpath(_CHARTS)
    if len(charts) != len(frames):
        yield f"It has {len(frames)} charts, and should have {len(charts)}."
    for chart, frame in zip(charts, frames, strict=False):
        plot, name = chart.plot, f"The chart {quote(chart.caption)}"
        labels = sorted(_seen(mark.label) for mark in plot.marks if mark.label.endswith(mark.text))
        drawn = [sorted(map(_seen, svg.xpath(".//*/@aria-label"))) for svg in frame.xpath("svg")]
        if not drawn or len(labels) < len(plot.marks) or any(each != labels for each in drawn):
            yield f"{name} does not have the marks that were checked."
        values, names = {_seen(mark.text) for mark in plot.marks}, [*plot.rows, *plot.columns, *plot.sides]
        for text in frame.xpath(".//text()[not(ancestor::*[contains(@class, 'role-axis-label')])]"):
            # A long name is broken over lines, and may be cut short.
            if (said := _seen(text)) not in values and not any(said.rstrip("…") in _seen(each) for each in names):
                yield f"{name} shows {quote(text)}, which is none of its names or values."


def _texts(document: Document, page: Any) -> Iterator[str]:
    for link in page.xpath("//*[@data-figure]"):
        if (link.text_content(), link.get("href")) != (f"[{link.get('data-figure')}]", f"#{link.get('data-figure')}"):
            yield f"The citation {quote(link.text_content())} leads elsewhere."
    if _seen(page.findtext("head/title") or "") != _seen(document.title):
        yield "Its title is not the text that was checked."
    for element in page.xpath(f"{_CHARTS} | //script | //head"):
        element.drop_tree()
    shown, at = _seen(page.text_content()), 0
    for said in map(text_of, lines(document)):
        if not shown.startswith(owed := _seen(said), at):
            yield f"It does not have {quote(said)} as it was checked, and in its place."
        at += len(owed)
    if shown[at:]:
        yield f"It ends with {quote(shown[at:])}, which was not checked."


def _undisclosed(query: Query, summary: DataSummary, page: Any) -> Iterator[str]:
    language = query.language
    method = " ".join(" ".join(page.xpath("//*[@id='method']/dl//text()")).split()).casefold().replace("1er ", "1 ")

    def states(day: date) -> bool:
        return format_date(day, "d MMMM y", locale=language).casefold() in method

    windows = query.periods if len(query.periods) > 1 else (summary.current.period,)
    if not all(states(period.start) and states(period.last_day) for period in windows):
        yield "the first and last days of its window"
    if summary.current.closing and not states(summary.current.closing):
        yield "the date that balances are read at"
    if summary.current.opening and not states(summary.current.opening):
        yield "the date that its movements start from"
    if not all(" ".join(record_filter(t, summary.catalog, language).split()).casefold() in method for t in query.where):
        yield "its filter on records"
    if summary.restricted and words(language)["restricted"] not in {b.text_content() for b in page.find_class("badge")}:
        yield "that it is restricted"
    cautions = _seen("".join(each.text_content() for each in page.find_class("caution")))
    for name in summary.metrics:
        if (derived := summary.catalog.metrics[name].derived) and _seen(derived.by) not in cautions:
            yield f"that {name} is not yet governed"
        definition = " ".join(summary.catalog.metrics[name].description.to(language).split()).removesuffix(".")
        if definition.casefold() not in method:
            yield f"how {name} is defined"
    for item in query.filters:
        if not all(" ".join(value.split()).casefold() in method for value in item.values):
            yield f"its filter on {item.dimension}"
    limited = summary.withholds() or summary.scope or summary.incomplete_steps or not summary.current.complete
    if limited and not page.find_class("caution"):
        yield "that its data is withheld, scoped or incomplete in part"
    if summary.catalog.synthetic and not page.find_class("badge"):
        yield "that its data is synthetic"
