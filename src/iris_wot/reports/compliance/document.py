"""The final HTML is what a reader gets, so it is checked by itself: its words, its numbers and what it discloses."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from decimal import Decimal
from fractions import Fraction
from functools import cache
from itertools import combinations, pairwise
from typing import Any

from babel.dates import format_date
from babel.numbers import get_currency_symbol
from lxml import etree, html

from iris_wot.reports.claims.claim import Key, Subject, Unverifiable
from iris_wot.reports.compliance import rules
from iris_wot.reports.compliance.rules import Papers, quote
from iris_wot.reports.content import Finding, Section
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import PERIOD

PLACE = "report_html"

_ACTIVE = {"script", "iframe", "frame", "object", "embed", "link", "base", "form", "foreignobject", "set", "animate"}
_ADDRESSES = {"href", "xlink:href", "src", "srcset", "action", "formaction", "poster", "data", "background", "ping"}
_OUTSIDE_STYLE = re.compile(r"@import|url\((?!\s*[\"']?#)|image-set\(", re.IGNORECASE)
_WRITTEN = re.compile(
    r"(?P<sign>[-−+]?)(?P<before>[^0-9]*)(?P<digits>[0-9][0-9.,]*)(?P<scale>tn|bn|Md|m|M(?![A-Z]{2}$)|)(?P<after>.*)"
)
_POWERS = {"": 0, "m": 6, "M": 6, "bn": 9, "Md": 9, "tn": 12}
_REDRAW = "Render the document again from report_content and the data."


def document(papers: Papers) -> Iterator[Finding]:
    def faults(page: Any) -> list[Iterator[str]]:
        figures = listed(papers, page, papers.content.figures)
        return [prose(papers.prose, page), table(papers, page), tiles(papers, page), _charts(papers, page), figures]

    return examine(papers.html, faults, lambda page: undisclosed(papers, page))


def examine(
    text: str, faults: Callable[[Any], Iterable[Iterator[str]]], gaps: Callable[[Any], Iterable[str]]
) -> Iterator[Finding]:
    """Given the parsed page, `faults` gives a series of checks and `gaps` what the page fails to state."""
    try:
        page = html.document_fromstring(text.encode(), html.HTMLParser(encoding="utf-8", huge_tree=True))
    except (etree.ParserError, UnicodeError):
        yield rules.RENDERING.finding(PLACE, "It is not an HTML document.", _REDRAW)
        return
    if issue := next(_active(page), None):
        yield rules.INERT.finding(PLACE, issue, "Remove it. A report must read the same offline, and forever.")
    for check in faults(page):
        if issue := next(check, None):
            yield rules.RENDERING.finding(PLACE, issue, _REDRAW)
    for gap in gaps(page):
        yield rules.DISCLOSURE.finding(PLACE, f"The document does not state {gap}.", "Restore it in the template.")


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


def text_of(element: Any) -> str:
    return " ".join(element.text_content().split())


def prose(places: Mapping[str, str], page: Any) -> Iterator[str]:
    shown = [(element.get("data-place"), text_of(element)) for element in page.xpath("//*[@data-place]")]
    checked = {place: " ".join(text.split()) for place, text in places.items()}
    for place, text in shown:
        if checked.get(place) != text:
            yield f"Its {place} reads {quote(text)}, which is not the text that was checked."
    for place in checked.keys() - {place for place, _ in shown}:
        if checked[place]:
            yield f"It leaves out {place}."
    for link in page.xpath("//*[@data-figure]"):
        if text_of(link) != f"[{link.get('data-figure')}]":
            yield f"The citation {text_of(link)} leads to {link.get('data-figure')}."


def table(papers: Papers, page: Any) -> Iterator[str]:
    summary, rows = papers.summary, papers.result.rows
    columns = [name for name in papers.result.columns if name in (*summary.dimensions, *summary.metrics)]
    cells = page.xpath("//*[@data-row]")
    shown = {(cell.get("data-row"), cell.get("data-column")): text_of(cell) for cell in cells}
    if len(cells) != len(shown) or set(shown) != {(str(at), name) for at in range(len(rows)) for name in columns}:
        yield "Its data table does not have the rows and columns of data_result."
        return
    for (at, name), text in shown.items():
        value = rows[int(at)].get(name)
        if name in summary.metrics:
            right = _shows(papers, text, None if value is None else Fraction(Decimal(value)), name)
        elif name == PERIOD:
            right = _names_step(papers, text, str(value))
        else:
            right = value is None or _names_key(text, " ".join(str(value).split()))
        if not right:
            yield f"Row {int(at) + 1} of its data table shows {quote(text)} for {name}, and the data has {value}."
    for cell in page.xpath("//*[@data-total]"):
        if not _shows(papers, text_of(cell), _value(papers, cell.get("data-total"), Subject()), cell.get("data-total")):
            yield f"Its total of {cell.get('data-total')} reads {quote(text_of(cell))}, which the data does not give."


def tiles(papers: Papers, page: Any) -> Iterator[str]:
    summary = papers.summary
    for tile in page.xpath("//*[@data-metric]"):
        metric, (number, when) = tile.get("data-metric"), (text_of(tile.find_class(n)[0]) for n in ("number", "date"))
        steps = [step.label for step in summary.steps if _names_step(papers, when, step.label)]
        subjects = [Subject((Key(PERIOD, (label,)),)) for label in steps] or [Subject()]
        if not any(_shows(papers, number, _value(papers, metric, subject), metric) for subject in subjects):
            yield f"Its key figure for {metric} reads {quote(number)}, which the data does not give."
        for change in map(text_of, tile.find_class("change")):
            if not _shows_change(papers, change, metric):
                yield f"Its key figure for {metric} moves by {quote(change)}, which the data does not give."


def _shows_change(papers: Papers, text: str, metric: str) -> bool:
    """Of the total on the prior window or, in a trend, of the last whole step on the one before."""
    summary = papers.summary
    partial = () if summary.catalog.is_stock(metric) else summary.incomplete_steps
    whole = (step.label for step in summary.steps if step.label not in partial)
    values = [v for label in whole if (v := _value(papers, metric, Subject((Key(PERIOD, (label,)),)))) is not None]
    then, now = values[-2:] if values[1:] else (_value(papers, metric, Subject((), prior)) for prior in (True, False))
    if then is None or now is None:
        return False
    written, unit = re.split(" (?:on|vs) ", text)[0], summary.catalog.metrics[metric].unit
    if not any(map(str.isdigit, written)):
        return now == then
    if written.endswith("%"):
        return unit != "percent" and then > 0 and is_written(papers, written, now / then - 1, "percent")
    return is_written(papers, written, now - then, "points" if unit == "percent" else unit)


def _names_key(text: str, key: str) -> bool:
    """A shared name is followed by its key, and a bare number by its unit."""
    return text == key or text.startswith(f"{key} (") or (key[:1].isdigit() and text.partition(" ")[0] == key)


def _names_step(papers: Papers, text: str, label: str) -> bool:
    step = next((step for step in papers.checker.world.calendar.steps if step.label == label), None)
    return step is not None and papers.checker.days_in(text) == (step.start, step.end)


def _charts(papers: Papers, page: Any) -> Iterator[str]:
    for index, section in enumerate(papers.content.sections):
        yield from marks(papers, page, index, section)


def marks(papers: Papers, page: Any, index: int, section: Section) -> Iterator[str]:
    summary, language = papers.summary, papers.query.language
    figures = page.xpath("//figure[@data-section=$index]", index=str(index))
    if not figures:
        yield f"Section {index + 1} has no chart."
    dimensions = [name for name in summary.dimensions if name in (section.chart_dimensions or summary.dimensions)]
    labels = {summary.catalog.metrics[name].label.to(language).casefold(): name for name in summary.metrics}
    for mark in (mark for figure in figures for mark in figure.xpath(".//*[@aria-label]")):
        head, _, text = mark.get("aria-label").rpartition(": ")
        *keys, label = head.split(" | ")
        prior = bool(summary.prior and len(keys) > len(dimensions) and keys[-1] == summary.prior.period.label)
        subject = _subject(papers, dimensions, keys[: len(keys) - prior], prior)
        metric = labels.get(label.casefold(), "")
        value = _value(papers, metric, subject) if subject else None
        shown = [text, *([text_of(mark)] if mark.tag == "td" else [])]
        if value is None or not all(_shows(papers, each, value, metric) for each in shown):
            yield f"The chart of section {index + 1} shows {quote(mark.get('aria-label'))}; the data does not."


def _subject(papers: Papers, dimensions: list[str], keys: list[str], prior: bool) -> Subject | None:
    """A name may itself hold the separator, so each way to cut the keys is tried against the data's names."""
    if len(keys) < len(dimensions) or (keys and not dimensions):
        return None
    for cuts in combinations(range(1, len(keys)), max(len(dimensions) - 1, 0)):
        values = [" | ".join(keys[start:end]) for start, end in pairwise((0, *cuts, len(keys)))]
        subject = Subject(tuple(Key(name, (value,)) for name, value in zip(dimensions, values, strict=False)), prior)
        if papers.checker.evaluator.cells.has(subject):
            return subject
    return None


def listed(papers: Papers, page: Any, figures: Iterable[Figure]) -> Iterator[str]:
    rows = {row.get("id"): row for row in page.xpath("//tr[@id]")}
    for figure in figures:
        if figure.id in rows and not is_written(
            papers, text_of(rows[figure.id][-1]), Fraction(figure.value), figure.unit
        ):
            shown = quote(text_of(rows[figure.id][-1]))
            yield f"Its list of figures gives {figure.id} as {shown}, not {figure.value:f}."


def _value(papers: Papers, metric: str, subject: Subject) -> Fraction | None:
    try:
        return papers.checker.evaluator.cells.value(metric, subject)
    except Unverifiable:
        return None


def _shows(papers: Papers, text: str, value: Fraction | None, metric: str) -> bool:
    if value is None:
        return not any(char.isdigit() for char in text)
    return is_written(papers, text, value, papers.summary.catalog.metrics[metric].unit)


def is_written(papers: Papers, text: str, value: Fraction, unit: str) -> bool:
    """Whether a formatted number is a value, at the precision shown."""
    match = _WRITTEN.fullmatch("".join(text.split()))
    if match is None:
        return False
    digits = match["digits"].replace(",", "." if papers.query.language == "fr" else "")
    if digits.count(".") > 1:
        return False
    marks = match["before"] + match["after"]
    fits = {"money": marks == _symbol(papers.summary.catalog.currency), "percent": marks == "%", "count": not marks}
    number = Decimal(digits) * (-1 if match["sign"] in ("-", "−") else 1)
    scale = Fraction(10) ** (_POWERS[match["scale"]] - 2 * (unit in ("percent", "points")))
    half = Fraction(10) ** int(Decimal(digits).as_tuple().exponent) / 2
    return fits.get(unit, True) and abs(Fraction(number) - value / scale) <= half


@cache
def _symbol(currency: str) -> str:
    return "".join(get_currency_symbol(currency, "en").split())


def undisclosed(papers: Papers, page: Any) -> Iterator[str]:
    summary, language = papers.summary, papers.query.language
    method = " ".join(text_of(part) for part in page.xpath("//*[@id='method']/dl")).casefold().replace("1er ", "1 ")

    def states(day: date) -> bool:
        return format_date(day, "d MMMM y", locale=language).casefold() in method

    windows = papers.query.periods if len(papers.query.periods) > 1 else (summary.current.period,)
    if not all(states(period.start) and states(period.last_day) for period in windows):
        yield "the first and last days of its window"
    if summary.current.closing and not states(summary.current.closing):
        yield "the date that balances are read at"
    for name in summary.metrics:
        definition = " ".join(summary.catalog.metrics[name].description.to(language).split()).removesuffix(".")
        if definition.casefold() not in method:
            yield f"how {name} is defined"
    for item in papers.query.filters:
        if not all(" ".join(value.split()).casefold() in method for value in item.values):
            yield f"its filter on {item.dimension}"
    limited = summary.withholds() or summary.scope or summary.incomplete_steps or not summary.current.complete
    if limited and not page.find_class("caution"):
        yield "that its data is withheld, scoped or incomplete in part"
    if summary.catalog.synthetic and not page.find_class("badge"):
        yield "that its data is synthetic"
