"""What Word and PowerPoint draw alike: text in a shape, a native chart and a SmartArt diagram.

A chart is read from the values that it is drawn from, and not from the workbook behind it.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import date, timedelta
from decimal import Decimal

from iris_wot.jobs.tieout.files.collecting import Anchor, Collector, cleaned, label, raised
from iris_wot.jobs.tieout.files.package import Element, Package, attribute, children, every, find, reference, tag, whole
from iris_wot.jobs.tieout.files.paper import Block

_NUMBER = re.compile(r"[-+]?(\d{1,30}\.?\d{0,40}|\.\d{1,40})([eE][-+]?[012]?\d)?")
_LITERAL = re.compile(r'"([^"]*)"|\\(.)|\[\$([^\]-]*)[^\]]*\]|\[[^\]]*\]|[_*].')


@dataclass(frozen=True)
class _Series:
    names: tuple[str, ...]
    categories: dict[int, tuple[str, ...]]
    values: dict[int, str]


def text_of(paragraph: Element) -> str:
    def piece(child: Element) -> str:
        if tag(child) == "br":
            return "\n"
        text = "".join(each.text or "" for each in child.iter("{*}t")) if child.get("type") != "slidenum" else ""
        return raised(text) if whole(attribute(find(child, "rPr"), "baseline")) > 0 else text

    return "".join(piece(child) for child in children(paragraph) if tag(child))


def texts_in(element: Element) -> list[str]:
    return [text for text in map(text_of, every(element, ".//p")) if cleaned(text)]


def add_diagram(
    found: Collector[Anchor], package: Package, part: str, ids: Element, place: str, anchor: Anchor
) -> None:
    for text in texts_in(package.xml(package.target(part, reference(ids, "dm")))):
        found.paragraph(text, place, anchor, "item")


def add_chart(found: Collector[Anchor], package: Package, part: str, place: str, anchor: Anchor, caption: str) -> None:
    root = package.xml(part) if part else None
    title = " ".join(_words(find(root, "chart/title")))
    found.paragraph(title, f"{place}, title", anchor)
    typed = [text for each in every(root, ".//dLbl") + every(root, ".//plotArea//title") for text in texts_in(each)]
    typed += [text for shapes in package.related(part, "chartUserShapes") for text in texts_in(package.xml(shapes))]
    series = list(_newer(root) if find(root, "chartData") is not None else _classic(root, found, place))
    if not any(each.values for each in series):
        found.omit(place, "chart")
    series = [each for each in series if each.values]
    points = sorted({at for each in series for at in each.values})
    found.spend(len(points) * len(series))
    rows: list[tuple[int | str, ...]] = [("", *(label(" · ".join(each.names)) for each in series))]
    for at in points:
        cells = [
            found.add(
                each.values[at],
                f"{place}, series {number}, point {at + 1}",
                anchor,
                "point",
                captions=[caption, title],
                row=each.categories.get(at, ()),
                column=each.names,
            )
            if at in each.values
            else ""
            for number, each in enumerate(series, 1)
        ]
        named = next((each.categories[at] for each in series if at in each.categories), ())
        rows.append((label(" · ".join(named)), *cells))
    if points:
        found.blocks.append(Block(kind="chart", place=place, rows=tuple(rows), head=1))
    # A label that was typed over its point no longer follows the data.
    for text in (text for text in typed if any(map(str.isdigit, text))):
        found.paragraph(text, f"{place}, label", anchor, "aside")


def _words(holder: Element) -> list[str]:
    return texts_in(holder) or [each.text or "" for each in every(holder, ".//v")]


def _classic(root: Element, found: Collector[Anchor], place: str) -> Iterator[_Series]:
    axes = {attribute(find(axis, "axId")): axis for axis in every(root, ".//valAx")}
    epoch = date(1904, 1, 1) if attribute(find(root, "date1904")) in ("1", "true") else date(1899, 12, 30)
    for plot in every(root, "chart/plotArea/*"):
        own = [axes[name] for name in map(attribute, every(plot, "axId")) if name in axes]
        for series in every(plot, "ser"):
            categories = _categories(
                find(series, "cat") if find(series, "cat") is not None else find(series, "xVal"), epoch
            )
            name = " ".join(_words(find(series, "tx")))
            for role, axis in (("val", own[-1:]), ("xVal", own[:1]), ("yVal", own[-1:]), ("bubbleSize", [])):
                if (values := find(series, role)) is None or find(values, ".//strCache") is not None:
                    continue
                shown = [find(holder, "numFmt") for holder in (find(series, "dLbls"), find(plot, "dLbls"), *axis)]
                codes = [*(attribute(each, "formatCode") for each in shown), values.findtext(".//{*}formatCode") or ""]
                code = next((each for each in codes if each not in ("", "General")), "")
                # With display units, the title's "millions" is not the unit of what is stored.
                titles = [" ".join(_words(find(each, "title"))) for each in axis if find(each, "dispUnits") is None]
                stored = _points(values)
                found.spend(len(stored))
                if not stored:
                    found.omit(place, "chart")
                written = {at: _written(text, code) for at, text in stored.items()}
                yield _Series(tuple(filter(None, (name, *titles))), {} if role == "xVal" else categories, written)


def _newer(root: Element) -> Iterator[_Series]:
    """A waterfall, a funnel or a treemap, which keep their data apart from their series."""
    data = {each.get("id"): each for each in every(root, "chartData/data")}
    for series in every(root, ".//series"):
        own = data.pop(attribute(find(series, "dataId")), None)
        levels = [_points(level) for level in reversed(every(own, "strDim/lvl"))]
        for level in every(own, "numDim/lvl"):
            values = {at: _written(text, level.get("formatCode", "")) for at, text in _points(level).items()}
            names = {at: tuple(each[at] for each in levels if at in each) for at in values}
            yield _Series(tuple(_words(find(series, "tx"))), names, values)


def _points(holder: Element) -> dict[int, str]:
    pairs = ((whole(each.get("idx", "")), cleaned("".join(each.itertext()))) for each in every(holder, ".//pt"))
    return {at: text for at, text in pairs if text}


def _categories(holder: Element, epoch: date) -> dict[int, tuple[str, ...]]:
    """An outer level names only the first of its points."""
    inner, *outer = [_points(level) for level in every(holder, ".//lvl")[:8] or [holder]]
    code = _LITERAL.sub("", "" if holder is None else holder.findtext(".//{*}formatCode") or "").lower()
    found, above = {}, [""] * len(outer)
    for at, text in sorted(inner.items()):
        above = [level.get(at, last) for level, last in zip(outer, above, strict=True)]
        if "y" in code and re.fullmatch(r"\d{4,5}(\.0+)?", text):
            day = epoch + timedelta(int(Decimal(text)))
            text = day.isoformat()[: 10 if "d" in code else 7 if "m" in code else 4]
        found[at] = (*filter(None, reversed(above)), text)
    return found


def _written(stored: str, code: str) -> str:
    """With the digits that the point is drawn from, which its label may round away, and with its format's unit."""
    if not _NUMBER.fullmatch(stored):
        return stored
    code = code[:200].split(";")[0]
    bare = _LITERAL.sub("", code)
    value, unit = Decimal(stored), ("", "")
    if "%" in bare:
        value, unit = value * 100, ("", "%")
    elif (digits := re.search(r"[#0][#0,. ]*", _LITERAL.sub(lambda m: "~" * len(m[0]), code))) and not (
        digits[0].rstrip().endswith(",") or re.search(r",\.", digits[0])  # such commas scale what is shown
    ):
        before, after = (
            _LITERAL.sub(lambda m: m[1] or m[2] or m[3] or "", side)
            for side in (code[: digits.start()], code[digits.end() :])
        )
        unit = (before.lstrip("+"), after)
    # Past these, the digits are those of binary arithmetic.
    text = f"{abs(value):.{min(max(2, 5 - value.adjusted()), 12)}f}".rstrip("0").rstrip(".")
    return f"{'-' * (value < 0)}{unit[0]}{text or '0'}{unit[1]}".strip()
