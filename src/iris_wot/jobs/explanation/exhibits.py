"""What an explanation's document shows beside its text: bridges, and the tables that they are drawn from."""

from dataclasses import dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from iris_wot.jobs.explanation.contributions import ZERO, Line, Split
from iris_wot.jobs.explanation.inquiry import layout
from iris_wot.reports import exhibits
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.document.charts.bridge import Step, bridge
from iris_wot.reports.document.charts.draw import Chart
from iris_wot.reports.nouns import capital
from iris_wot.reports.words import words

if TYPE_CHECKING:
    from iris_wot.jobs.explanation.author import Explainer

MAX_STEPS = 7


@dataclass(frozen=True)
class Row:
    name: str
    part: int
    kind: str
    """`group`, `rest` or `whole`."""
    key: str
    cells: dict[str, str]
    """By what each measures."""
    cut: str = ""


@dataclass(frozen=True)
class Exhibit:
    chart: Chart | None = None
    head: tuple[str, ...] = ()
    rows: tuple[Row, ...] = ()
    note: str = ""


def shown(split: Split) -> list[Line]:
    """The groups that moved most, in the split's order. One alone is never left to be the others."""
    count = MAX_STEPS + (len(split.named) == MAX_STEPS + 1)
    kept = {line.key for line in sorted(split.named, key=lambda line: -abs(line.contribution))[:count]}
    return [line for line in split.named if line.key in kept]


def rest_name(author: "Explainer", part: int) -> str:
    return capital(author.words["withheld" if author.dossier.parts[part].withheld else "unplaced"])


def of(author: "Explainer") -> dict[str, Any]:
    """For the template."""
    say, pen, house = author.words, author.pens[0], words(author.ask.language)
    withheld = [say["withheld_note"]] * any(part.withheld for part in author.dossier.parts)
    method = [
        (heading, withheld[0] if withheld and heading == house["suppression"] else text)
        for heading, text in author.method([0])
    ]
    method.insert(2, (say["method"], say["method_ratio" if author.ratio else "method_sum"]))
    makers = {"bridge": _bridge, "effects": _effects, "views": _views}
    return {
        "key_figures": exhibits.key_figures(pen.book),
        "tile_parts": [0],
        "trail": _trail(author),
        "cautions": [say["no_cause"], *withheld, *exhibits.cautions(pen.names, withheld=False)],
        "exhibits": [makers[kind](author, part) for kind, part in layout(author.dossier)],
        "method": method,
    }


def _trail(author: "Explainer") -> list[Row]:
    """For the tiles: the group that each level comes to."""
    rows = []
    for part in range(author.dossier.levels):
        if line := author.followed(part):
            row = _row(author, part, line, "group")
            path = [author.names.key(*step) for step in author.dossier.parts[part].within]
            what = author.words["tile" if path else "contribution"].format(who=" › ".join(path))
            rows.append(replace(row, cut=capital(what)))
    return rows


def _signed(author: "Explainer", amount: Decimal) -> str:
    return author.formats.signed(amount, "gap" if author.unit == "points" else author.unit)


def _row(author: "Explainer", part: int, line: Line, kind: str, name: str = "") -> Row:
    names, cells = author.names, {}
    for aspect, value in zip(("before", "now"), line.values, strict=True):
        cells[aspect] = "–" if value is None else names.formats.short(value, names.unit(author.metric))
    if author.ratio:
        for aspect, weight in zip(("weight_before", "weight_now"), line.weights, strict=True):
            cells[aspect] = "–" if kind == "rest" else names.formats.short(weight, "share")
        lumped = kind != "group" and author.dossier.parts[part].withheld
        cells |= {aspect: "–" if lumped else _signed(author, getattr(line, aspect)) for aspect in ("rate", "mix")}
    cells["contribution"] = _signed(author, line.contribution)
    dimension = author.dossier.parts[part].summary.dimensions[0]
    return Row(name or names.key(dimension, line.key or ""), part, kind, line.key or "", cells)


def _dates(author: "Explainer") -> list[str]:
    return [capital(author.names.date(author.metric, cell)) for cell in (before(TOTAL), TOTAL)]


def _head(author: "Explainer") -> tuple[str, ...]:
    say = author.words
    effects = (say["weight_before"], say["weight_now"], say["rate"], say["mix"]) * author.ratio
    return tuple(map(capital, (*_dates(author), *effects, say["contribution"])))


def _chart(author: "Explainer", caption: str, steps: list[Step]) -> Chart:
    svgs, cut = bridge(steps, author.names.catalog.metrics[author.metric].worse)
    return Chart("bridge", capital(caption), (author.words["cut_axis"],) * cut, svgs)


def _ends(author: "Explainer", steps: list[Step]) -> list[Step]:
    whole = author.splits[0].whole
    cells, (start, end) = _row(author, 0, whole, "whole", "-").cells, _dates(author)
    first, last = (value or ZERO for value in whole.values)
    return [Step(start, first, cells["before"], level=True), *steps, Step(end, last, cells["now"], level=True)]


def _bridge(author: "Explainer", part: int) -> Exhibit:
    say, names, split, own = author.words, author.names, author.splits[part], author.dossier.parts[part]
    lines, dimension = shown(split), names.dimension(own.summary.dimensions[0])
    rows = [_row(author, part, line, "group") for line in lines]
    if others := len(split.lines) - len(lines):
        name = say["others"].format(count=names.formats.count(others))
        if len(split.named) < len(split.lines):
            name = (
                rest_name(author, part)
                if others == 1
                else say["others_and"].format(rest=rest_name(author, part).lower())
            )
        left = {a: getattr(split.whole, a) - sum(getattr(x, a) for x in lines) for a in ("contribution", "rate", "mix")}
        lines.append(replace(split.whole, values=(None, None), **left))
        rows.append(_row(author, part, lines[-1], "rest", capital(name)))
    steps = [Step(row.name, x.contribution, row.cells["contribution"]) for row, x in zip(rows, lines, strict=True)]
    path = " › ".join(names.key(*step) for step in own.within)
    rows.append(_row(author, part, split.whole, "whole", path or capital(say["all"])))
    if path:
        steps.append(Step(path, split.whole.contribution, rows[-1].cells["contribution"], level=True))
        chart = _chart(author, say["inner"].format(who=path, dimension=dimension), steps)
    else:
        caption = say["bridge"].format(m=names.metric(author.metric), dimension=dimension)
        chart = _chart(author, caption, _ends(author, steps))
    return Exhibit(chart, (capital(dimension), *_head(author)), tuple(rows))


def _effects(author: "Explainer", part: int) -> Exhibit:
    say, split, lumped = author.words, author.splits[part], author.dossier.parts[part].withheld
    lines = split.named if lumped else split.lines
    names = {aspect: capital(say[aspect]) + say["of_shown"] * lumped for aspect in ("rate", "mix")}
    amounts = {name: sum((getattr(line, aspect) for line in lines), ZERO) for aspect, name in names.items()}
    if lumped:
        amounts[rest_name(author, part)] = split.whole.contribution - sum(amounts.values())
    steps = [Step(name, amount, _signed(author, amount)) for name, amount in amounts.items()]
    dimension = author.names.dimension(author.dossier.parts[part].summary.dimensions[0])
    caption = say["effects_caption"].format(m=author.names.metric(author.metric), dimension=dimension)
    return Exhibit(_chart(author, caption, _ends(author, steps)), note=say["effects_note"])


def _views(author: "Explainer", first: int) -> Exhibit:
    say, rows = author.words, []
    for part in range(first, len(author.splits)):
        row = _row(author, part, author.splits[part].named[0], "group")
        cells = {aspect: row.cells[aspect] for aspect in ("before", "now", "contribution")}
        cut = capital(author.names.dimension(author.dossier.parts[part].summary.dimensions[0]))
        rows.append(replace(row, cells=cells, cut=cut))
    head = (say["cut"], say["leader"], *_dates(author), say["contribution"])
    return Exhibit(None, tuple(map(capital, head)), tuple(rows), say["views_note"])
