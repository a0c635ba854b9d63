"""What a chart shows: a legible number of marks, and a note on whatever is left out."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal

from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Section
from iris_wot.reports.document.charts.fit import dimensions_of, groups_of
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import PERIOD

MAX_BARS = 15
MAX_CLUSTERS = 8
MAX_LINES = 5

#: The values of the dimensions other than time.
Entity = tuple[tuple[str, str], ...]


@dataclass(frozen=True)
class Mark:
    row: int
    """Its place among the plot's `rows`."""
    column: int
    """Its place among the plot's `columns`."""
    value: Decimal
    text: str
    label: str
    """`key | key | metric: value`, for screen readers and for the check of the rendered file."""
    partial: bool


@dataclass(frozen=True)
class Plot:
    rows: tuple[str, ...]
    """The entities; one empty name where there is no breakdown."""
    columns: tuple[str, ...]
    """The periods; one empty name where there is only one."""
    marks: tuple[Mark, ...]
    unit: str
    overall: Decimal | None
    """The whole's own rate or average, to hold the groups against."""
    notes: tuple[str, ...]


def plot(section: Section, names: Names, lowest: bool = False) -> Plot:
    """`lowest` keeps the low end, where not every group can be drawn."""
    cells, metric = names.cells, section.chart_columns[0]
    groups = groups_of(section, cells)
    timed = PERIOD in dimensions_of(section, cells)
    present = {group.keys.get(PERIOD) for group in groups}
    steps = [label for label in cells.steps if timed and (label in present or section.chart_type == "line")]
    everyone = entities(section, names, lowest)
    limit = MAX_LINES if section.chart_type == "line" else MAX_CLUSTERS if timed or section.chart_prior else MAX_BARS
    kept = everyone[:limit]
    allowed = {frozenset(group.keys.items()) for group in groups}
    marks = []
    for row, entity in enumerate(kept):
        now = Cell(keys=dict(entity))
        along = [Cell(keys=now.keys | {PERIOD: s}) for s in steps] or (
            [before(now), now] if section.chart_prior else [now]
        )
        for column, cell in enumerate(along):
            if frozenset(cell.keys.items()) in allowed and (value := cells.value(metric, cell)) is not None:
                text = names.formats.short(value, names.unit(metric))
                partial = not cells.whole(metric, cell)
                marks.append(Mark(row, column, value, text, mark_label(names, metric, cell, text), partial))
    columns = [names.key(PERIOD, step, brief=True) + "*" * cells.partial(Cell(keys={PERIOD: step})) for step in steps]
    if section.chart_prior:
        columns = [names.date(metric, cell) for cell in (before(TOTAL), TOTAL)]
    notes = left_out(section, names, everyone, len(kept), lowest)
    if any(step in cells.summary.incomplete_steps for step in steps):
        notes.append(words(names.language)["partial_note"])
    is_ratio = cells.catalog.metrics[metric].kind == "ratio"
    return Plot(
        rows=tuple(entity_name(names, entity) for entity in kept),
        columns=tuple(columns) or ("",),
        marks=tuple(marks),
        unit=names.unit(metric),
        overall=cells.value(metric, TOTAL) if is_ratio and not columns else None,
        notes=tuple(notes),
    )


def entities(section: Section, names: Names, lowest: bool) -> list[Entity]:
    """In the order that they deserve a place: by size of change beside a prior period, else by latest value."""
    cells, metric = names.cells, section.chart_columns[0]
    order = cells.ranked(groups_of(section, cells), metric, lowest)
    if section.chart_prior:
        bases = {id(cell): cells.value(metric, before(cell)) for cell, _ in order}
        order.sort(key=lambda pair: 1 if (base := bases[id(pair[0])]) is None else -abs(pair[1] - base))
    steps = {label: place for place, label in enumerate(cells.steps)}
    order.sort(key=lambda pair: (not cells.whole(metric, pair[0]), -steps.get(pair[0].keys.get(PERIOD, ""), 0)))
    axes = [name for name in dimensions_of(section, cells) if name != PERIOD]
    return list(dict.fromkeys(tuple((name, cell.keys[name]) for name in axes) for cell, _ in order))


def entity_name(names: Names, entity: Entity) -> str:
    return " · ".join(names.key(name, key) for name, key in entity)


def mark_label(names: Names, metric: str, cell: Cell, text: str) -> str:
    keys = [cell.keys[name] for name in names.cells.summary.dimensions if name in cell.keys]
    prior = [names.cells.slice(True).period.label] if cell.prior else []
    return " | ".join([*keys, *prior, f"{names.metric(metric)}: {text}"])


def left_out(section: Section, names: Names, everyone: Sequence[Entity], drawn: int, lowest: bool) -> list[str]:
    cells, metric, say = names.cells, section.chart_columns[0], words(names.language)
    dimensions, count = dimensions_of(section, cells), names.formats.count
    notes = none_pass(section, names)
    if rest := everyone[drawn:]:
        key = "moved_note" if section.chart_prior else "lowest_note" if lowest else "highest_note"
        notes.append(say[key].format(drawn=count(drawn), all=count(len(everyone))))
        if PERIOD in dimensions:
            notes.append(say["by_latest_note"])
        if cells.catalog.metrics[metric].additive and PERIOD not in dimensions and not section.chart_prior:
            total = sum((cells.value(metric, Cell(keys=dict(entity))) or Decimal(0) for entity in rest), Decimal(0))
            notes.append(
                say["rest_note"].format(rest=count(len(rest)), sum=names.formats.short(total, names.unit(metric)))
            )
    lacking = (group for group in groups_of(section, cells) if group.values.get(metric) is None)
    if missing := sum(metric not in group.withheld for group in lacking):
        notes.append(say["missing_note"].format(count=count(missing)))
    if cells.hides(metric, dimensions) or (section.chart_prior and cells.hides(metric, dimensions, prior=True)):
        notes.append(say["withheld_marks_note"])
    return notes


def none_pass(section: Section, names: Names) -> list[str]:
    cells = names.cells
    if cells.shown(dimensions_of(section, cells)) or not cells.summary.current.groups:
        return []
    return [words(names.language)["none_shown_pass_note" if cells.summary.current.withholds() else "none_pass_note"]]
