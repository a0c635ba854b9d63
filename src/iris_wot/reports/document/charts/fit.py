"""Which charts can show a section's data without misleading."""

from typing import get_args

from iris_wot.errors import unknown
from iris_wot.reports import shapes
from iris_wot.reports.cells import TOTAL, Cells
from iris_wot.reports.content import ChartType, Section
from iris_wot.reports.document.charts.grid import MAX_COLUMNS, grid_of
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import Group
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO

MAX_SLICES = 6
MAX_HEAT_ROWS = 20
#: With fewer groups, bars show their concentration better than a curve does.
MIN_RANKED = 16
#: Up to this many steps read better as bars than as a line.
FEW_STEPS = 6


def dimensions_of(section: Section, cells: Cells) -> tuple[str, ...]:
    """In the query's order, which is the order of the keys in a mark's label."""
    return tuple(name for name in cells.summary.dimensions if name in (section.chart_dimensions or (name,)))


def groups_of(section: Section, cells: Cells) -> tuple[Group, ...]:
    """The rows of the answer. If none passed its thresholds, all groups, so that the reader sees by how far."""
    dimensions = dimensions_of(section, cells)
    return cells.shown(dimensions) or cells.level(dimensions)


def form_faults(section: Section, cells: Cells) -> list[str]:
    """What keeps any chart from being drawn."""
    summary = cells.summary
    faults = [unknown("metric", name, summary.metrics) for name in section.chart_columns if name not in summary.metrics]
    faults += [
        unknown("dimension", d, summary.dimensions) for d in section.chart_dimensions if d not in summary.dimensions
    ]
    if not section.chart_columns:
        faults.append(f"chart_columns is empty. Name one or more of: {', '.join(summary.metrics)}.")
    if len(set(section.chart_columns)) < len(section.chart_columns):
        faults.append("chart_columns names a metric twice. Name each once.")
    if not faults and section.chart_prior and not all(map(cells.comparable, section.chart_columns)):
        faults.append("This result has no comparable prior period. Set chart_prior to false.")
    if not faults and 1 < len(dimensions_of(section, cells)) < len(summary.dimensions):
        faults.append("chart_dimensions must be one of the dimensions, or all of them.")
    return faults


def objection(kind: ChartType, section: Section, cells: Cells) -> str | None:
    """Why a kind of chart does not fit, or None if it does. A table always fits."""
    if kind == "table":
        return None
    dimensions, groups = dimensions_of(section, cells), groups_of(section, cells)
    if len(section.chart_columns) > 1:
        return "several metrics do not share an axis"
    metric = section.chart_columns[0]
    if kind in _OF_ANALYSES:
        return "it has no place for a prior period" if section.chart_prior else _OF_ANALYSES[kind](section, cells)
    values = [value for group in groups if (value := group.values.get(metric)) is not None]
    if len(values) * (1 + section.chart_prior) < 2 or not any(values):
        return "there are not two values to compare, or all are zero"
    steps = {group.keys.get(PERIOD) for group in groups}
    if kind == "bar":
        return "there are too many steps for bars side by side" if len(dimensions) > 1 and len(steps) > 3 else None
    if kind == "line":
        if PERIOD not in dimensions or len(steps) < 2 or len(groups) < len(cells.level(dimensions)):
            return "a line needs an unbroken breakdown by period"
        return None
    if len(dimensions) != 1 or PERIOD in dimensions or section.chart_prior:
        return "a pie needs one dimension, in one period"
    if shapes.movement_axes(cells.summary) or not cells.catalog.metrics[metric].additive or min(values) < 0:
        return "rates, averages, distinct counts and negative values are not parts of a whole"
    if cells.hides(metric, dimensions) or len(values) != len(cells.level(dimensions)) or len(values) > MAX_SLICES:
        return f"a pie must show every group, and at most {MAX_SLICES}"
    return None


def _no_heatmap(section: Section, cells: Cells) -> str | None:
    metric, grid = section.chart_columns[0], grid_of(cells, section.chart_columns[0])
    if grid is None or len(dimensions_of(section, cells)) != 2 or len(grid.down) > 1 or len(grid.rows) > MAX_HEAT_ROWS:
        return f"a heat map needs two whole breakdowns, of at most {MAX_HEAT_ROWS} by {MAX_COLUMNS} groups"
    values = [value for group in cells.summary.current.groups if (value := group.values.get(metric)) is not None]
    if len(values) < 2 or min(values) < 0 or not any(values) or len(grid.columns) < grid.width:
        return "shades need two values or more, none of them negative, and a column for each"
    return "its lines are not of one kind" if LINE in shapes.movement_axes(cells.summary) else None


def _no_waterfall(section: Section, cells: Cells) -> str | None:
    metric = section.chart_columns[0]
    if shapes.movement(cells.catalog, metric) != "roll_forward" or dimensions_of(section, cells) != (LINE,):
        return "a waterfall is of a roll-forward, by `line` alone"
    values = [group.values.get(metric) for group in groups_of(section, cells)]
    whole = len(values) == len(cells.level([LINE])) and not cells.hides(metric, [LINE])
    return None if whole and None not in values and any(values) else "a waterfall needs every line"


def _no_curves(section: Section, cells: Cells) -> str | None:
    metric, dimensions = section.chart_columns[0], dimensions_of(section, cells)
    if shapes.movement(cells.catalog, metric) != "curve" or dimensions != cells.summary.dimensions or cells.cut:
        return "curves are of vintages by `age`, with all their rows"
    ages = {group.keys[AGE] for group in groups_of(section, cells) if group.values.get(metric) is not None}
    return None if len(ages) > 1 else "no vintage has two ages"


def _no_concentration(section: Section, cells: Cells) -> str | None:
    metric, dimensions = section.chart_columns[0], dimensions_of(section, cells)
    if len(dimensions) != 1 or PERIOD in cells.summary.dimensions or shapes.movement_axes(cells.summary):
        return "a concentration curve needs one breakdown, in one period"
    values = [value for group in cells.level(dimensions) if (value := group.values.get(metric)) is not None]
    if len(values) < MIN_RANKED or cells.hides(metric, dimensions):
        return f"a concentration curve needs every group, and at least {MIN_RANKED}"
    fits = cells.catalog.metrics[metric].additive and min(values) >= 0 and (cells.value(metric, TOTAL) or 0) > 0
    return None if fits else "rates, averages, distinct counts and negative values are not parts of a whole"


_OF_ANALYSES = {
    "heatmap": _no_heatmap,
    "waterfall": _no_waterfall,
    "curves": _no_curves,
    "concentration": _no_concentration,
}


def fit_charts(section: Section, cells: Cells) -> list[ChartType]:
    return [kind for kind in get_args(ChartType) if objection(kind, section, cells) is None]


def best_chart(section: Section, cells: Cells) -> ChartType:
    fit, dimensions = fit_charts(section, cells), dimensions_of(section, cells)
    metric = section.chart_columns[0]
    adds_up = cells.catalog.metrics[metric].additive and not cells.catalog.is_stock(metric)
    few = len(cells.steps) <= (FEW_STEPS if adds_up and len(dimensions) == 1 else 2)
    mix = len(groups_of(section, cells)) > 2 and metric == cells.summary.metrics[0]
    order: list[ChartType] = ["bar", "line"] if few else ["line", "bar"]
    if mix and not any(shapes.is_ordered(cells.catalog, name) for name in dimensions):
        order.insert(0, "pie")
    moving = shapes.movement_axes(cells.summary)
    crossed = dimensions == cells.summary.dimensions and grid_of(cells, metric)
    if crossed and (moving or PERIOD not in dimensions):
        order = ["heatmap"] if {FROM, TO} <= moving else []
    order = ["waterfall", "curves", *order]
    return next((kind for kind in order if kind in fit), "table")


def settle(section: Section, cells: Cells) -> ChartType:
    """The author's choice stands wherever it fits."""
    return best_chart(section, cells) if objection(section.chart_type, section, cells) else section.chart_type
