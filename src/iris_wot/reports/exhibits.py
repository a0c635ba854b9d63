"""The parts of the document that code fills in: key figures, the data table and the method."""

from collections.abc import Iterable
from dataclasses import replace

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.dates import day_name, day_range, month_name
from iris_wot.reports.document.blocks import Entry, Spot, Tile
from iris_wot.reports.document.charts.marks import shown_value
from iris_wot.reports.document.values import Style, Tone, filled
from iris_wot.reports.figures import value_of
from iris_wot.reports.highlights import highlights, is_matrix
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import NO_CURRENCY, PERIOD
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.record_words import record_filter
from iris_wot.warehouse.scope import scope_name
from iris_wot.warehouse.terms import LINE

MAX_KEY_FIGURES = 6


def key_figures(answer: Answer) -> tuple[Tile, ...]:
    """The totals that say something. A movement has none, and gives the cells that its summary opens with."""
    names, cells, part = answer.names, answer.cells, answer.part
    tiles = []
    for metric in answer.summary.metrics:
        if shapes.movement(answer.catalog, metric) and (found := highlights(answer, metric)):
            tiles += [_tile(answer, metric, cell) for cell in found]
        elif cells.tells(metric, (cells.whole_steps(metric) or [TOTAL])[-1]) and not is_matrix(answer, metric):
            tiles.append(key_figure(names, metric, part))
    return tuple(tiles[:MAX_KEY_FIGURES])


def _tile(answer: Answer, metric: str, cell: Cell) -> Tile:
    names, current = answer.names, answer.summary.current
    label = names.metric(metric) if shapes.is_move_rate(answer.catalog, metric) else names.brief(metric)
    name, detail = names.group(cell), f"{capital(label.bare)}, {names.date(metric, cell)}"
    if (line := cell.keys.get(LINE)) and LINE in names.moving:
        day = {"opening": current.opening, "closing": current.closing}.get(line) if PERIOD not in cell.keys else None
        detail = day_name(day, names.language) if day else names.date(metric, cell)
    spot: Spot = {"metric": metric, "part": answer.part, "row": answer.cells.address(cell)}
    return Tile((capital(name),), Entry((shown_value(names, metric, cell, answer.part),)), (detail,), spot=spot)


def key_figure(names: Names, metric: str, part: int = 0) -> Tile:
    """A metric's total and its change; in a trend, those of the last whole step."""
    cells = names.cells
    steps = cells.whole_steps(metric)
    cell, base = (steps[-1], steps[-2] if steps[1:] else None) if steps else (TOTAL, before(TOTAL))
    value = shown_value(names, metric, cell, part)
    value = replace(value, text=capital(value.text)) if cells.withheld(metric, cell) else value
    earlier = steps and cell.keys[PERIOD] != cells.summary.steps[-1].label
    date = names.key(PERIOD, cell.keys[PERIOD]) if earlier else names.date(metric, cell)
    change = None
    if base and not shapes.is_cumulative(names.catalog, metric):
        change = _change(names, Recipe(kind="difference", metric=metric, of=cell, against=base, part=part))
    spot: Spot = {"metric": metric, "part": part}
    return Tile((capital(names.metric(metric).bare),), Entry((value,)), (date,), change, spot=spot)


def _change(names: Names, difference: Recipe) -> Entry | None:
    metric = difference.metric
    if (gap := value_of(difference, names.cells)) is None:
        return None
    growth, unit = difference.model_copy(update={"kind": "growth"}), names.unit(metric)
    if shapes.grows(names.catalog, metric) and (rate := value_of(growth, names.cells)) is not None:
        change = Style("signed", "share").value(rate, growth, names.formats)
    else:
        change = Style("signed", "gap" if unit in ("percent", "points") else unit).value(gap, difference, names.formats)
    tone: Tone = ""
    if gap and (worse := names.catalog.metrics[metric].worse):
        tone = "bad" if (gap > 0) == (worse == "high") else "good"
    phrase = words(names.language)["change" if gap else "no_change"]
    return Entry(filled(phrase, change=change, date=names.date(metric, difference.against or TOTAL)), tone=tone)


def group_names(query: Query, names: Names) -> list[str]:
    """Every name of a group that a text about this result may hold."""
    slices = filter(None, (names.cells.summary.current, names.cells.summary.prior))
    keys = [key for each in slices for group in each.groups for key in group.keys.values()]
    return [*keys, *(value for item in query.filters for value in item.values)]


def cautions(names: Names, withheld: bool = True) -> list[str]:
    """What a reader must know before trusting a total."""
    summary, say = names.cells.summary, words(names.language)
    saved = ((name, derived.by) for name in summary.metrics if (derived := names.catalog.metrics[name].derived))
    lines = [say["ungoverned"].format(metric=names.metric(name).bare, by=by) for name, by in saved if by]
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
    if summary.shortlisted:
        return say["shortlisted"].format(count=names.formats.count(summary.suppressed))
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
            if part.opening and part.closing:
                ends = {"opening": day_name(part.opening, language), "closing": day_name(part.closing, language)}
                closing = " " + say["movement_dates"].format(**ends)
            lines.append((say[heading], text + closing))
    if summary.closings:
        days = [day_name(summary.closings[label], language) for label in names.cells.steps if label in summary.closings]
        lines.append((say["closings"], ", ".join(days if len(days) <= 6 else [*days[:2], "…", *days[-2:]]) + "."))
        lines += [(say["openings"], say["step_openings"])] * any(
            shapes.made_from(names.catalog, name) for name in summary.metrics
        )
    start = names.catalog.fiscal_year_start
    lines.append((say["fiscal_year"], say["fiscal_start"].format(month=month_name(start, language))))
    for name in summary.metrics:
        metric = names.catalog.metrics[name]
        nature = "stock" if names.catalog.is_stock(name) else "flow"
        rules = [say[key] for key in (nature, metric.kind) if key in ("stock", "ratio", "distinct")]
        rules = [] if shapes.made_from(names.catalog, name) else rules
        rules += [say["taken_as_read"]] * shapes.is_taken_as_read(names.catalog, name)
        lines.append((capital(names.metric(name).bare), " ".join([_ended(metric.description.to(language)), *rules])))
    for name in (name for name in summary.dimensions if name != PERIOD and name not in names.moving):
        if description := names.catalog.dimensions[name].description:
            lines.append((capital(names.dimension(name)), _ended(description.to(language))))
    for test in query.where:
        lines.append((say["filter"], say["only_records"].format(test=record_filter(test, names.catalog, language))))
    for item in query.filters:
        values = ", ".join(names.key(item.dimension, key) for key in item.values)
        text = say["excluded" if item.exclude else "included"].format(
            dimension=names.dimension(item.dimension), values=values
        )
        lines.append((say["filter"], capital(text)))
    lines.append((say["scope"], say["scoped"].format(scope=_scope(names)) if summary.scope else say["unscoped"]))
    lines += [(say["restricted"], say["restricted_note"])] * summary.restricted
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
    return scope_name(names.cells.summary.scope, names.catalog, names.language)


def _ended(text: str) -> str:
    return capital(text.strip().removesuffix(".")) + "."
