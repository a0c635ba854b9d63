"""A section's chart, as a block."""

from dataclasses import replace

from iris_wot.errors import Invalid
from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Presentation, Section
from iris_wot.reports.document import tables
from iris_wot.reports.document.blocks import Chart, Column, Entry, Key, Plot, Row, Table
from iris_wot.reports.document.charts import analyses, style
from iris_wot.reports.document.charts.fit import dimensions_of, fit_charts, form_faults, groups_of, objection, settle
from iris_wot.reports.document.charts.marks import MAX_BARS, entities, in_order, left_out, none_pass, plot, shown_value
from iris_wot.reports.document.values import Line, Name, Style, joined
from iris_wot.reports.formats import EXACT
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.nouns import capital, listed

MAX_TABLE_ROWS = 40
#: In the table beside a chart, so that a top 20 or 25 stands whole.
MAX_LISTED = 25

_OF_ANALYSES = {"heatmap": analyses.heatmap, "waterfall": analyses.waterfall, "curves": analyses.curves}


def exhibit(index: int, section: Section, shown: Presentation, answer: Answer) -> tuple[Chart | Table, ...]:
    """A section's chart, and then any table that stands beside it."""
    chart, cells, metric = as_chosen(index, section, shown, answer), answer.cells, section.chart_columns[0]
    dimensions, table = dimensions_of(section, cells), None
    if isinstance(chart, Table) or section.chart_prior or chart.kind in ("bridge", "concentration"):
        return (chart,)
    axes = [name for name in dimensions if name != PERIOD]
    if len(axes) == 1 and (PERIOD not in answer.summary.dimensions or (len(cells.steps) == len(dimensions) == 2)):
        kept = in_order(section, answer.names, entities(section, answer.names, _lowest(section, answer))[:MAX_LISTED])
        table = tables.beside_chart(answer, metric, axes[0], [entity[0][1] for entity in kept])
    elif len(dimensions) > 1:
        # Under a migration's rates stand the amounts that they are of.
        amounts = [name for name in answer.query.metrics if name != metric and shapes.movement(cells.catalog, name)]
        rated = chart.kind == "heatmap" and shapes.is_move_rate(cells.catalog, metric)
        table = tables.cross_tab(answer, amounts[0] if rated and amounts else metric)
    return (chart, table) if table else (chart,)


def as_chosen(index: int, section: Section, shown: Presentation, answer: Answer) -> Chart | Table:
    """Of the kind that was chosen for it, and as a model drew it if one did."""
    names = answer.names
    section = section.model_copy(update={"chart_type": shown.charts.get(index) or settle(section, names.cells)})
    block = replace(draw(section, answer), spot={"section": index})
    if isinstance(block, Chart) and index in shown.drawings:
        caution = words(names.language)["drawn_by"].format(model=shown.authors["report_html"])
        return replace(block, drawing=shown.drawings[index], legend=(), notes=joined([block.notes, (caution,)]))
    return block


def draw(section: Section, answer: Answer) -> Chart | Table:
    """Raises `Invalid` if the section asks for a chart that does not fit its data."""
    names, cells, part = answer.names, answer.cells, answer.part
    if faults := form_faults(section, cells):
        raise Invalid(f"The chart of {section.title!r} cannot be drawn. {' '.join(faults)}")
    if why := objection(section.chart_type, section, cells):
        raise Invalid(
            f"A {section.chart_type} does not fit {section.title!r}: {why}. Use: {fit_charts(section, cells)}."
        )
    metric, dimensions = section.chart_columns[0], dimensions_of(section, cells)
    lowest, kind = _lowest(section, answer), section.chart_type
    caption = capital(listed([names.metric(name).bare for name in section.chart_columns], names.language))
    caption += names.by(dimensions) + (
        "" if PERIOD in dimensions or section.chart_prior else f", {names.date(metric, TOTAL)}"
    )
    if len(section.chart_columns) == 1 and not section.chart_prior:
        caption = tables.caption(answer, metric, dimensions)
        crossed = kind == "table" and len(dimensions) > 1 and tables.cross_tab(answer, metric)
        if crossed:
            return crossed
    if kind == "table":
        return _table(section, names, caption, lowest, part)
    if kind == "concentration":
        return analyses.concentration(answer, metric, dimensions[0], caption)
    if kind in _OF_ANALYSES:
        return _OF_ANALYSES[kind](answer, metric, caption)
    shown, notes = plot(section, names, lowest, part)
    if section.chart_type == "pie":
        return Chart("pie", caption, shown, _slices(shown, names), joined(notes))
    if section.chart_type == "line" or dimensions in ((PERIOD,), ()):
        colours = style.SERIES if len(shown.rows) > 1 else (style.colour_of(shown),)
        legend = [Key(name, own) for name, own in zip(shown.rows, colours, strict=False) if name]
        return Chart("line" if section.chart_type == "line" else "column", caption, shown, tuple(legend), joined(notes))
    shades = style.shades(len(shown.columns), style.colour_of(shown))
    legend = [Key(name, shade) for name, shade in zip(shown.columns, shades, strict=True) if name]
    if shown.overall:
        legend.append(Key(words(names.language)["overall"], None, (shown.overall,)))
    return Chart("bar", caption, shown, tuple(legend), joined(notes))


def _lowest(section: Section, answer: Answer) -> bool:
    """Where not every group can be drawn, the low end is the one to keep."""
    metric, rank = section.chart_columns[0], answer.query.rank
    bottom = rank and rank.metric == metric and rank.order == "bottom"
    return bool(bottom or (answer.catalog.metrics[metric].worse == "low" and not answer.cells.cut))


def _slices(shown: Plot, names: Names) -> tuple[Key, ...]:
    keys = []
    for mark in shown.marks:
        assert isinstance(mark.value.source, Recipe)
        source = mark.value.source.model_copy(update={"kind": "share"})
        whole = names.cells.value(source.metric, TOTAL)
        share = Style("short", "share").value(
            EXACT.divide(mark.number, whole) if whole else None, source, names.formats
        )
        keys.append(Key(shown.rows[mark.row], style.SERIES[mark.row], (mark.value, " · ", share)))
    return tuple(keys)


def _table(section: Section, names: Names, caption: str, lowest: bool, part: int) -> Table:
    cells, say, metrics = names.cells, words(names.language), section.chart_columns
    dimensions = dimensions_of(section, cells)
    priors = (True, False) if section.chart_prior else (False,)

    def row(name: Line, cell: Cell, shown: tuple[str, ...]) -> Row:
        values = (shown_value(names, metric, before(cell) if p else cell, part) for metric in shown for p in priors)
        return Row((Entry(name), *(Entry((value,)) for value in values)))

    def table(head: list[str], rows: list[Row], caption: str, notes: list[Line]) -> Table:
        columns = (Column(head[0], "heading"), *(Column(name, "number") for name in head[1:]))
        return Table(columns, tuple(rows), caption=caption, notes=joined(notes))

    if not dimensions:
        head = [say["metric"], *(capital(names.date(metrics[0], Cell(prior=prior))) for prior in priors)]
        return table(head, [row((capital(names.metric(m).bare),), TOTAL, (m,)) for m in metrics], say["totals"], [])
    listing = [Cell(keys=group.keys) for group in groups_of(section, cells)]
    if PERIOD in dimensions or len(listing) <= MAX_BARS:
        kept, notes = listing[-MAX_TABLE_ROWS:], none_pass(section, names)
        if len(kept) < len(listing):
            notes.append((say["latest_note"].format(drawn=len(kept), all=names.formats.count(len(listing))),))
    else:
        everyone = entities(section, names, lowest)
        kept = [Cell(keys=dict(entity)) for entity in in_order(section, names, everyone[:MAX_BARS])]
        notes = left_out(section, names, everyone, len(kept), lowest, part)
    head = [" · ".join(capital(names.dimension(name)) for name in dimensions)]
    for name in metrics:
        label = capital(names.metric(name).bare)
        head += [f"{label}, {names.date(name, Cell(prior=p))}" for p in priors] if section.chart_prior else [label]
    rows = []
    for cell in kept:
        keys = joined(((Name(names.key(d, cell.keys[d]), d, cell.keys[d], part),) for d in dimensions), " · ")
        rows.append(row((*keys, *"*" * cells.partial(cell)), cell, metrics))
    if any(map(cells.partial, kept)):
        notes.append((say["partial_note"],))
    return table(head, rows, caption, notes)
