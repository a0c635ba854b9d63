"""What a chart shows: a legible number of marks, and a note on whatever is left out."""

from collections.abc import Sequence
from decimal import Decimal

from iris_wot.reports import shapes
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.content import Section
from iris_wot.reports.document.blocks import Mark, Plot
from iris_wot.reports.document.charts.fit import dimensions_of, groups_of
from iris_wot.reports.document.values import Line, Style, Sum, Value, filled
from iris_wot.reports.names import Names
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import PERIOD

MAX_BARS = 15
MAX_CLUSTERS = 8
MAX_LINES = 5

#: The values of the dimensions other than time.
Entity = tuple[tuple[str, str], ...]


def shown_unit(names: Names, metric: str) -> str:
    """Outside a sentence, points are abbreviated."""
    return "gap" if names.unit(metric) == "points" else names.unit(metric)


def shown_value(names: Names, metric: str, cell: Cell, part: int, places: int | None = None) -> Value:
    """Short, or in full with `places`."""
    style = Style("short" if places is None else "full", shown_unit(names, metric), places or 0)
    source = Recipe(kind="value", metric=metric, of=cell, part=part)
    if names.cells.withheld(metric, cell):
        return Value(None, words(names.language)["withheld_value"], style, source)
    return style.value(names.cells.value(metric, cell), source, names.formats)


def plot(section: Section, names: Names, lowest: bool, part: int) -> tuple[Plot, list[Line]]:
    """With its notes. `lowest` keeps the low end, where not every group can be drawn."""
    cells, metric = names.cells, section.chart_columns[0]
    groups = groups_of(section, cells)
    timed = PERIOD in dimensions_of(section, cells)
    present = {group.keys.get(PERIOD) for group in groups}
    steps = [label for label in cells.steps if timed and (label in present or section.chart_type == "line")]
    everyone = entities(section, names, lowest)
    limit = MAX_LINES if section.chart_type == "line" else MAX_CLUSTERS if timed or section.chart_prior else MAX_BARS
    kept = in_order(section, names, everyone[:limit])
    allowed = {frozenset(group.keys.items()) for group in groups}
    marks = []
    for row, entity in enumerate(kept):
        now = Cell(keys=dict(entity))
        along = [Cell(keys=now.keys | {PERIOD: s}) for s in steps] or (
            [before(now), now] if section.chart_prior else [now]
        )
        for column, cell in enumerate(along):
            if frozenset(cell.keys.items()) in allowed and cells.value(metric, cell) is not None:
                value = shown_value(names, metric, cell, part)
                label = mark_label(names, metric, cell, value.text)
                marks.append(Mark(row, column, value, label, "" if cells.whole(metric, cell) else "partial"))
    columns = [names.key(PERIOD, step, brief=True) + "*" * cells.partial(Cell(keys={PERIOD: step})) for step in steps]
    if section.chart_prior:
        columns = [names.date(metric, cell) for cell in (before(TOTAL), TOTAL)]
    notes = left_out(section, names, everyone, len(kept), lowest, part)
    if any(step in cells.summary.incomplete_steps for step in steps):
        notes.append((words(names.language)["partial_note"],))
    measured = cells.catalog.metrics[metric]
    beside = not measured.additive and measured.kind != "distinct" and not columns and cells.tells(metric, TOTAL)
    beside = beside and cells.value(metric, TOTAL) is not None
    drawn = Plot(
        rows=tuple(entity_name(names, entity) for entity in kept),
        columns=tuple(columns) or ("",),
        marks=tuple(marks),
        overall=shown_value(names, metric, TOTAL, part) if beside else None,
        worse=measured.worse,
    )
    return drawn, notes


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
    return (" → " if names.moving >= {name for name, _ in entity} else " · ").join(names.key(*pair) for pair in entity)


def in_order(section: Section, names: Names, kept: list[Entity]) -> list[Entity]:
    """Ordered categories keep their order, and a rank within groups its groups. A plain top N goes by size."""
    cells = names.cells
    axes = tuple(name for name in dimensions_of(section, cells) if name != PERIOD)
    if len(axes) > 1 and cells.cut and axes == cells.summary.dimensions:
        places = {tuple((name, g.keys[name]) for name in axes): at for at, g in enumerate(cells.shown(axes))}
        return sorted(kept, key=lambda entity: places.get(entity, 0))
    if len(axes) == 1 and shapes.is_ordered(cells.catalog, axes[0]) and not cells.cut:
        return sorted(kept, key=lambda entity: cells.catalog.dimensions[axes[0]].position(entity[0][1]))
    return kept


def mark_label(names: Names, metric: str, cell: Cell, text: str) -> str:
    keys = [cell.keys[name] for name in names.cells.summary.dimensions if name in cell.keys]
    prior = [names.cells.slice(True).period.label] if cell.prior else []
    return " | ".join([*keys, *prior, f"{names.metric(metric)}: {text}"])


def left_out(
    section: Section, names: Names, everyone: Sequence[Entity], drawn: int, lowest: bool, part: int
) -> list[Line]:
    cells, metric, say = names.cells, section.chart_columns[0], words(names.language)
    dimensions, count = dimensions_of(section, cells), names.formats.count
    notes = none_pass(section, names)
    if rest := [Cell(keys=dict(entity)) for entity in everyone[drawn:]]:
        key = "moved_note" if section.chart_prior else "lowest_note" if lowest else "highest_note"
        notes.append((say[key].format(drawn=count(drawn), all=count(len(everyone))),))
        if PERIOD in dimensions:
            notes.append((say["by_latest_note"],))
        if cells.catalog.metrics[metric].additive and PERIOD not in dimensions and not section.chart_prior:
            total = sum((cells.value(metric, cell) or Decimal(0) for cell in rest), Decimal(0))
            source = Sum(tuple(Recipe(kind="value", metric=metric, of=cell, part=part) for cell in rest))
            value = Style("short", shown_unit(names, metric)).value(total, source, names.formats)
            notes.append(filled(say["rest_note"], rest=count(len(rest)), sum=value))
    lacking = (group for group in groups_of(section, cells) if group.values.get(metric) is None)
    if missing := sum(metric not in group.withheld for group in lacking):
        notes.append((say["missing_note"].format(count=count(missing)),))
    hidden = cells.hides(metric, dimensions) or (section.chart_prior and cells.hides(metric, dimensions, prior=True))
    if hidden and not cells.summary.shortlisted:
        notes.append((say["withheld_marks_note"],))
    return notes


def none_pass(section: Section, names: Names) -> list[Line]:
    cells = names.cells
    if cells.shown(dimensions_of(section, cells)) or not cells.summary.current.groups:
        return []
    return [(words(names.language)["none_shown_pass_note" if cells.summary.current.withholds() else "none_pass_note"],)]
