"""The parts of the document that code fills in: key figures, the data table and the method."""

from collections.abc import Iterable
from dataclasses import replace
from decimal import Decimal

from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.dates import day_name, day_range, month_name
from iris_wot.reports.document.blocks import Column, Entry, Row, Spot, Table, Tile
from iris_wot.reports.document.charts.marks import shown_value
from iris_wot.reports.document.values import Line, Name, Sign, Style, Tone, filled
from iris_wot.reports.figures import value_of
from iris_wot.reports.formats import column_places
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import NO_CURRENCY, PERIOD
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult

MAX_KEY_FIGURES = 6


def key_figure(names: Names, metric: str, part: int = 0) -> Tile:
    """A metric's total and its change; in a trend, those of the last whole step."""
    cells = names.cells
    steps = cells.whole_steps(metric)
    cell, base = (steps[-1], steps[-2] if steps[1:] else None) if steps else (TOTAL, before(TOTAL))
    value = shown_value(names, metric, cell, part)
    value = replace(value, text=capital(value.text)) if cells.withheld(metric, cell) else value
    earlier = steps and cell.keys[PERIOD] != cells.summary.steps[-1].label
    date = names.key(PERIOD, cell.keys[PERIOD]) if earlier else names.date(metric, cell)
    change = (
        _change(names, Recipe(kind="difference", metric=metric, of=cell, against=base, part=part)) if base else None
    )
    spot: Spot = {"metric": metric, "part": part}
    return Tile((capital(names.metric(metric).bare),), Entry((value,)), (date,), change, spot=spot)


def _change(names: Names, difference: Recipe) -> Entry | None:
    metric = difference.metric
    if (gap := value_of(difference, names.cells)) is None:
        return None
    growth, unit = difference.model_copy(update={"kind": "growth"}), names.unit(metric)
    if unit != "percent" and (rate := value_of(growth, names.cells)) is not None:
        change = Style("signed", "share").value(rate, growth, names.formats)
    else:
        change = Style("signed", "gap" if unit == "percent" else unit).value(gap, difference, names.formats)
    tone: Tone = ""
    if gap and (worse := names.catalog.metrics[metric].worse):
        tone = "bad" if (gap > 0) == (worse == "high") else "good"
    phrase = words(names.language)["change" if gap else "no_change"]
    return Entry(filled(phrase, change=change, date=names.date(metric, difference.against or TOTAL)), tone=tone)


def data_table(result: DataResult, names: Names, part: int = 0) -> Table:
    cells, summary, say = names.cells, names.cells.summary, words(names.language)
    dimensions, metrics = summary.dimensions, [name for name in result.columns if name in summary.metrics]
    columns = {name: [None if (v := row[name]) is None else Decimal(v) for row in result.rows] for name in metrics}
    places = {name: column_places([*columns[name], cells.value(name, TOTAL)], names.unit(name)) for name in metrics}
    star, rows, partial = Sign("*", f" ({say['partial']})"), [], False
    for index in range(len(result.rows)):
        cell = Cell(keys=summary.current.groups[summary.shown[index]].keys) if dimensions else TOTAL
        lines: dict[str, Line] = {d: (Name(names.key(d, cell.keys[d]), d, cell.keys[d], part),) for d in dimensions}
        if cells.partial(cell):
            lines[PERIOD], partial = (*lines[PERIOD], star), True
        lines |= {name: (shown_value(names, name, cell, part, places[name]),) for name in metrics}
        rows.append(Row(tuple(Entry(line, spot={"row": index, "column": name}) for name, line in lines.items())))
    closing = PERIOD in dimensions and [cells.catalog.is_stock(name) for name in metrics]
    total = say["total" if not closing or not any(closing) else "closing" if all(closing) else "total_or_closing"]
    if cells.cut:
        total += say["of_all"].format(count=names.formats.count(len(summary.current.groups) + summary.suppressed))
    totals = [Entry((shown_value(names, name, TOTAL, part, places[name]),), spot={"total": name}) for name in metrics]
    empty = "no_rows"
    if summary.current.withholds():
        empty = "no_rows_shown" if summary.current.groups else "all_withheld"
    return Table(
        (
            *(Column(capital(names.dimension(name))) for name in dimensions),
            *(Column(capital(names.metric(name).bare), "number") for name in metrics),
        ),
        tuple(rows),
        Row((Entry((total,)), *[Entry(())] * (len(dimensions) - 1), *totals)) if dimensions else None,
        title=say["data"],
        notes=(say["partial_note"],) * partial,
        empty=say[empty],
    )


def group_names(query: Query, names: Names) -> list[str]:
    """Every name of a group that a text about this result may hold."""
    slices = filter(None, (names.cells.summary.current, names.cells.summary.prior))
    keys = [key for each in slices for group in each.groups for key in group.keys.values()]
    return [*keys, *(value for item in query.filters for value in item.values)]


def cautions(names: Names, withheld: bool = True) -> list[str]:
    """What a reader must know before trusting a total."""
    summary, say = names.cells.summary, words(names.language)
    lines = []
    if not summary.current.complete and not summary.incomplete_steps:
        lines.append(say["incomplete"].format(days=day_range(summary.current.period, names.language)))
    for label in summary.incomplete_steps:
        days = day_range(names.cells.steps[label], names.language)
        lines.append(say["incomplete_step"].format(step=names.key(PERIOD, label), days=days))
    if summary.tied:
        lines.append(say["tied"].format(count=names.formats.count(summary.tied)))
    if withheld and (note := suppression(names)):
        lines.append(note)
    if summary.scope:
        lines.append(say["scoped"].format(scope=_scope(names)))
    return lines


def suppression(names: Names) -> str:
    """What is withheld, if anything is."""
    summary, say = names.cells.summary, words(names.language)
    lines = [say["suppressed"].format(count=names.formats.count(summary.suppressed))] * bool(summary.suppressed)
    whole = {"by": set(summary.dimensions), "groups": summary.suppressed}
    lacking = {e.metric for e in summary.current.withheld if {"by": set(e.by), "groups": e.groups} != whole}
    if lacking or (not lines and summary.withholds()):
        metrics = [name for name in summary.metrics if (name in lacking if lacking else summary.withholds(name))]
        key = "values_withheld" if lacking else "prior_withheld"
        lines.append(say[key].format(metrics=", ".join(names.metric(name).bare for name in metrics)))
    return " ".join(lines)


def method(query: Query, names: Names) -> list[tuple[str, str]]:
    """Headings and their text."""
    summary, language, say = names.cells.summary, names.language, words(names.language)
    lines = []
    for heading, part in (("window", summary.current), ("prior", summary.prior)):
        if part:
            apart = heading == "window" and len(query.periods) > 1
            text = "; ".join(day_range(period, language) for period in (query.periods if apart else [part.period]))
            text = capital(text) + ("." if part.complete else f" ({say['partial']}).")
            closing = " " + say["closing_date"].format(day=day_name(part.closing, language)) if part.closing else ""
            lines.append((say[heading], text + closing))
    if summary.closings:
        days = [day_name(summary.closings[label], language) for label in names.cells.steps if label in summary.closings]
        lines.append((say["closings"], ", ".join(days if len(days) <= 6 else [*days[:2], "…", *days[-2:]]) + "."))
    start = names.catalog.fiscal_year_start
    lines.append((say["fiscal_year"], say["fiscal_start"].format(month=month_name(start, language))))
    for name in summary.metrics:
        metric = names.catalog.metrics[name]
        nature = "stock" if names.catalog.is_stock(name) else "flow"
        rules = [say[key] for key in (nature, metric.kind) if key in ("stock", "ratio", "distinct")]
        lines.append((capital(names.metric(name).bare), " ".join([_ended(metric.description.to(language)), *rules])))
    for item in query.filters:
        values = ", ".join(names.key(item.dimension, key) for key in item.values)
        text = say["excluded" if item.exclude else "included"].format(
            dimension=names.dimension(item.dimension), values=values
        )
        lines.append((say["filter"], capital(text)))
    lines.append((say["scope"], say["scoped"].format(scope=_scope(names)) if summary.scope else say["unscoped"]))
    lines.append((say["suppression"], suppression(names) or say["unsuppressed"]))
    currency = names.catalog.currency
    amounts = "" if currency == NO_CURRENCY else say["currency_rule"].format(currency=currency)
    return [*lines, (say["rounding"], f"{amounts} {say['rounding_rule']}".lstrip())]


def merged(methods: Iterable[list[tuple[str, str]]]) -> dict[str, str]:
    """The methods of several parts as one, with nothing said twice."""
    found: dict[str, dict[str, None]] = {}
    for heading, text in (pair for each in methods for pair in each):
        found.setdefault(heading, {})[text] = None
    return {heading: " ".join(texts) for heading, texts in found.items()}


def _scope(names: Names) -> str:
    def label(name: str) -> str:
        return names.dimension(name) if name in names.catalog.dimensions else name

    return "; ".join(f"{label(name)} = {', '.join(keys)}" for name, keys in sorted(names.cells.summary.scope.items()))


def _ended(text: str) -> str:
    return capital(text.strip().removesuffix(".")) + "."
