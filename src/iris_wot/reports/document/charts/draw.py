"""A section's chart, ready for the template."""

from dataclasses import dataclass

from iris_wot.errors import Invalid
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Section
from iris_wot.reports.document.charts import specs
from iris_wot.reports.document.charts.fit import dimensions_of, fit_charts, form_faults, groups_of, objection
from iris_wot.reports.document.charts.marks import MAX_BARS, Plot, entities, left_out, mark_label, none_pass, plot
from iris_wot.reports.names import Names
from iris_wot.reports.nouns import capital, listed
from iris_wot.reports.recipes import Cell
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Query

MAX_TABLE_ROWS = 40


@dataclass(frozen=True)
class Key:
    """A line of the legend, which is HTML so that it wraps."""

    name: str
    colour: str | None
    """None for the dashed line."""
    value: str = ""


@dataclass(frozen=True)
class Entry:
    text: str
    label: str | None = None


@dataclass(frozen=True)
class Chart:
    kind: str
    caption: str
    notes: tuple[str, ...] = ()
    svgs: tuple[str, ...] = ()
    """For a page, then for a phone if that needs another layout."""
    legend: tuple[Key, ...] = ()
    head: tuple[str, ...] = ()
    rows: tuple[tuple[Entry, ...], ...] = ()


def draw(section: Section, query: Query, names: Names) -> Chart:
    cells = names.cells
    if faults := form_faults(section, cells):
        raise Invalid(f"The chart of {section.title!r} cannot be drawn. {' '.join(faults)}")
    if why := objection(section.chart_type, section, cells):
        raise Invalid(
            f"A {section.chart_type} does not fit {section.title!r}: {why}. Use: {fit_charts(section, cells)}."
        )
    metric, dimensions = section.chart_columns[0], dimensions_of(section, cells)
    measured = cells.catalog.metrics[metric]
    bottom = query.rank and query.rank.metric == metric and query.rank.order == "bottom"
    lowest = bool(bottom or (measured.worse == "low" and not cells.cut))
    caption = capital(listed([names.metric(name).bare for name in section.chart_columns], names.language))
    caption += names.by(dimensions) + (
        "" if PERIOD in dimensions or section.chart_prior else f", {names.date(metric, TOTAL)}"
    )
    if section.chart_type == "table":
        return _table(section, names, caption, lowest)
    shown, colour = plot(section, names, lowest), specs.RUST if measured.worse else specs.NAVY
    widths = (specs.WIDE, specs.NARROW)
    if section.chart_type == "pie":
        layouts, legend = [specs.ring(shown)], _slices(shown, names)
    elif section.chart_type == "line" or dimensions == (PERIOD,) or not dimensions:
        as_line = section.chart_type == "line"
        layouts = [specs.over_time(shown, names.formats, colour, as_line, width) for width in widths]
        colours = specs.SERIES if len(shown.rows) > 1 else (colour,)
        legend = [Key(name, own) for name, own in zip(shown.rows, colours, strict=False) if name]
    else:
        layouts = [specs.bars(shown, colour, measured.worse, width) for width in widths]
        legend = [
            Key(*key) for key in zip(shown.columns, specs.shades(len(shown.columns), colour), strict=True) if key[0]
        ]
        if shown.overall is not None:
            legend.append(Key(words(names.language)["overall"], None, names.formats.short(shown.overall, shown.unit)))
    return Chart(section.chart_type, caption, shown.notes, tuple(map(specs.svg, layouts)), tuple(legend))


def _slices(shown: Plot, names: Names) -> list[Key]:
    whole = sum(mark.value for mark in shown.marks)
    return [
        Key(shown.rows[m.row], specs.SERIES[m.row], f"{m.text} · {names.formats.short(m.value / whole, 'share')}")
        for m in shown.marks
    ]


def _table(section: Section, names: Names, caption: str, lowest: bool) -> Chart:
    cells, say, metrics = names.cells, words(names.language), section.chart_columns
    dimensions = dimensions_of(section, cells)
    priors = (True, False) if section.chart_prior else (False,)

    def entry(metric: str, cell: Cell) -> Entry:
        value = cells.value(metric, cell)
        text = say["withheld_value"] if cells.withheld(metric, cell) else names.formats.short(value, names.unit(metric))
        return Entry(text, None if value is None else mark_label(names, metric, cell, text))

    def across(metric: str, cell: Cell) -> list[Entry]:
        return [entry(metric, before(cell) if prior else cell) for prior in priors]

    if not dimensions:
        head = [say["metric"], *(capital(names.date(metrics[0], Cell(prior=prior))) for prior in priors)]
        rows = [(Entry(capital(names.metric(name).bare)), *across(name, TOTAL)) for name in metrics]
        return Chart("table", say["totals"], head=tuple(head), rows=tuple(rows))
    listing = [Cell(keys=group.keys) for group in groups_of(section, cells)]
    if PERIOD in dimensions or len(listing) <= MAX_BARS:
        kept, notes = listing[-MAX_TABLE_ROWS:], none_pass(section, names)
        if len(kept) < len(listing):
            notes.append(say["latest_note"].format(drawn=len(kept), all=names.formats.count(len(listing))))
    else:
        everyone = entities(section, names, lowest)
        kept = [Cell(keys=dict(entity)) for entity in everyone[:MAX_BARS]]
        notes = left_out(section, names, everyone, len(kept), lowest)
    head = [" · ".join(capital(names.dimension(name)) for name in dimensions)]
    for name in metrics:
        label = capital(names.metric(name).bare)
        head += [f"{label}, {names.date(name, Cell(prior=p))}" for p in priors] if section.chart_prior else [label]
    rows = []
    for cell in kept:
        star = "*" * cells.partial(cell)
        name = " · ".join(names.key(dimension, cell.keys[dimension]) for dimension in dimensions)
        rows.append((Entry(name + star), *(item for metric in metrics for item in across(metric, cell))))
    if any(map(cells.partial, kept)):
        notes.append(say["partial_note"])
    return Chart("table", caption, tuple(notes), head=tuple(head), rows=tuple(rows))
