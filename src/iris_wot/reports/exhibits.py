"""The parts of the document that code fills in: key figures, the data table and the method."""

from dataclasses import dataclass
from decimal import Decimal

from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.dates import day_name, day_range, month_name
from iris_wot.reports.figures import Book
from iris_wot.reports.formats import column_places
from iris_wot.reports.names import Names
from iris_wot.reports.nouns import capital
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import NO_CURRENCY, PERIOD
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult

MAX_KEY_FIGURES = 6


@dataclass(frozen=True)
class KeyFigure:
    metric: str
    label: str
    value: str
    date: str
    change: str = ""
    tone: str = ""
    """`worse` or `better`, for a measure of risk that moved."""


@dataclass(frozen=True)
class Row:
    texts: tuple[str, ...]
    partial: bool = False


@dataclass(frozen=True)
class Table:
    columns: tuple[str, ...]
    head: tuple[str, ...]
    keys: int
    """How many of the columns are dimensions."""
    rows: tuple[Row, ...]
    total: tuple[str, ...]
    """Its name, then a value for each metric; empty with no breakdown."""
    empty: str
    """What it says if it has no rows."""


def key_figures(book: Book) -> list[KeyFigure]:
    """Each metric's total and its change; in a trend, those of the last whole step."""
    cells, names, say = book.cells, book.names, words(book.names.language)
    found = []
    for metric in cells.summary.metrics[:MAX_KEY_FIGURES]:
        steps = cells.whole_steps(metric)
        cell, base = (steps[-1], steps[-2] if steps[1:] else None) if steps else (TOTAL, before(TOTAL))
        unit, change, tone = names.unit(metric), "", ""
        gap = base and book.value(Recipe(kind="difference", metric=metric, of=cell, against=base))
        if base and isinstance(gap, Decimal):
            growth = book.value(Recipe(kind="growth", metric=metric, of=cell, against=base))
            step = (gap, "gap") if unit == "percent" else (gap, unit) if growth is None else (growth, "share")
            change = say["change" if gap else "no_change"].format(
                change=names.formats.signed(*step), date=names.date(metric, base)
            )
            if gap and (worse := cells.catalog.metrics[metric].worse):
                tone = "worse" if (gap > 0) == (worse == "high") else "better"
        value = names.formats.short(cells.value(metric, cell), unit)
        value = capital(say["withheld_value"]) if cells.withheld(metric, cell) else value
        earlier = steps and cell.keys[PERIOD] != cells.summary.steps[-1].label
        date = names.key(PERIOD, cell.keys[PERIOD]) if earlier else names.date(metric, cell)
        found.append(KeyFigure(metric, capital(names.metric(metric).bare), value, date, change, tone))
    return found


def data_table(result: DataResult, names: Names) -> Table:
    cells, summary, say = names.cells, names.cells.summary, words(names.language)
    dimensions, metrics = summary.dimensions, [name for name in result.columns if name in summary.metrics]
    columns = {name: [None if (v := row[name]) is None else Decimal(v) for row in result.rows] for name in metrics}
    places = {name: column_places([*columns[name], cells.value(name, TOTAL)], names.unit(name)) for name in metrics}

    def written(metric: str, cell: Cell, value: Decimal | None) -> str:
        if cells.withheld(metric, cell):
            return say["withheld_value"]
        return names.formats.full(value, names.unit(metric), places[metric])

    rows = []
    for index in range(len(result.rows)):
        cell = Cell(keys=summary.current.groups[summary.shown[index]].keys) if dimensions else TOTAL
        texts = [names.key(name, cell.keys[name]) for name in dimensions]
        texts += [written(name, cell, columns[name][index]) for name in metrics]
        rows.append(Row(tuple(texts), cells.partial(cell)))
    closing = PERIOD in dimensions and [cells.catalog.is_stock(name) for name in metrics]
    total = say["total" if not closing or not any(closing) else "closing" if all(closing) else "total_or_closing"]
    if cells.cut:
        total += say["of_all"].format(count=names.formats.count(len(summary.current.groups) + summary.suppressed))
    empty = "no_rows"
    if summary.current.withholds():
        empty = "no_rows_shown" if summary.current.groups else "all_withheld"
    return Table(
        columns=(*dimensions, *metrics),
        head=tuple(map(capital, (*map(names.dimension, dimensions), *(names.metric(name).bare for name in metrics)))),
        keys=len(dimensions),
        rows=tuple(rows),
        total=(total, *(written(name, TOTAL, cells.value(name, TOTAL)) for name in metrics)) if dimensions else (),
        empty=say[empty],
    )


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


def _scope(names: Names) -> str:
    def label(name: str) -> str:
        return names.dimension(name) if name in names.catalog.dimensions else name

    return "; ".join(f"{label(name)} = {', '.join(keys)}" for name, keys in sorted(names.cells.summary.scope.items()))


def _ended(text: str) -> str:
    return capital(text.strip().removesuffix(".")) + "."
