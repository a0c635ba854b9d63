"""What the charts of analyses show: a heat map, a waterfall, vintage curves and a concentration curve."""

from decimal import Decimal
from itertools import accumulate

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.document.blocks import Chart, Key, Mark, Plot
from iris_wot.reports.document.charts import style
from iris_wot.reports.document.charts.bridge import is_cut
from iris_wot.reports.document.charts.grid import grid_of, keys_of
from iris_wot.reports.document.charts.heatmap import HUES
from iris_wot.reports.document.charts.marks import entity_name, mark_label, shown_unit, shown_value
from iris_wot.reports.document.values import Line, Style, Tone, joined
from iris_wot.reports.formats import EXACT
from iris_wot.reports.grades import direction, worst_cohort
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO

MAX_CURVES = 12
#: How many points a concentration curve has, beside those of its head.
POINTS = 20

_TONES: dict[int | None, Tone] = {1: "bad", -1: "good", 0: "muted", None: ""}


def heatmap(answer: Answer, metric: str, caption: str) -> Chart:
    names, cells, say = answer.names, answer.cells, words(answer.names.language)
    grid = grid_of(cells, metric)
    assert grid is not None
    rows = [keys for keys in grid.rows if any(_has(answer, metric, keys | {grid.across: k}) for k in grid.columns)]
    marks = []
    for row, keys in enumerate(rows):
        for column, key in enumerate(grid.columns):
            if _has(answer, metric, (cell := Cell(keys=keys | {grid.across: key})).keys):
                value, moved = shown_value(names, metric, cell, answer.part), {FROM, TO} <= names.moving
                tone = _TONES[direction(answer, cell.keys[FROM], cell.keys[TO]) if moved else None]
                marks.append(Mark(row, column, value, mark_label(names, metric, cell, value.text), tone=tone))
    plot = Plot(
        tuple(entity_name(names, tuple(keys.items())) for keys in rows),
        tuple(marks),
        tuple(names.key(grid.across, key, brief=True) for key in grid.columns),
        sides=tuple(capital(names.dimension(name)) for name in (*grid.down, grid.across)),
    )
    tones = {mark.tone for mark in marks}
    legend = tuple(Key(say[f"move_{tone}"], HUES[tone]) for tone in ("bad", "good", "muted") if tone in tones)
    return Chart("heatmap", caption, plot, legend, joined(_withheld(answer, metric)))


def waterfall(answer: Answer, metric: str, caption: str) -> Chart:
    """A line at zero is left to the table."""
    names, marks, rows = answer.names, [], list[str]()
    for group in answer.cells.level([LINE]):
        cell, level = Cell(keys=group.keys), group.keys[LINE] in shapes.ENDS
        value = shown_value(names, metric, cell, answer.part)
        if not level:
            value = Style("signed", shown_unit(names, metric)).value(value.number, value.source, names.formats)
        if level or value.number:
            marks.append(
                Mark(len(rows), 0, value, mark_label(names, metric, cell, value.text), "level" if level else "")
            )
            rows.append(names.key(LINE, group.keys[LINE]))
    plot = Plot(tuple(rows), tuple(marks))
    return Chart("bridge", caption, plot, notes=(words(names.language)["cut_levels"],) * is_cut(plot))


def curves(answer: Answer, metric: str, caption: str) -> Chart:
    """The latest vintages, from pale to dark, with the worst at equal age in the colour of risk."""
    names, cells, say = answer.names, answer.cells, words(answer.names.language)
    axes = [name for name in answer.summary.dimensions if name != AGE]
    known = [group for group in answer.summary.current.groups if group.values.get(metric) is not None]
    everyone = list(dict.fromkeys(tuple((name, group.keys[name]) for name in axes) for group in known))
    worst = (found := worst_cohort(answer, metric)) and tuple((name, found.keys[name]) for name in axes)
    chosen = set(sorted(everyone, key=lambda entity: entity == worst)[-MAX_CURVES:])
    kept, ages = [entity for entity in everyone if entity in chosen], range(int(keys_of(cells, AGE)[-1]) + 1)
    marks = []
    for row, entity in enumerate(kept):
        for age in ages:
            if _has(answer, metric, (cell := Cell(keys=dict(entity) | {AGE: str(age)})).keys):
                value = shown_value(names, metric, cell, answer.part)
                marks.append(Mark(row, age, value, mark_label(names, metric, cell, value.text)))
    risky = answer.catalog.metrics[metric].worse
    colours = tuple(
        style.RUST if entity == worst and risky else style.blend("#bcd0e4", "#0f2a44", (at + 1) / len(kept))
        for at, entity in enumerate(kept)
    )
    columns = tuple(map(str, range(max(mark.column for mark in marks) + 1)))
    plot = Plot(tuple(entity_name(names, entity) for entity in kept), tuple(marks), columns, colours=colours)
    notes: list[Line] = [(say["age_axis"],), *_withheld(answer, metric)]
    if len(kept) < len(everyone):
        notes.append((say["curves_note"].format(drawn=len(kept), all=names.formats.count(len(everyone))),))
    return Chart("line", caption, plot, tuple(map(Key, plot.rows, colours)), joined(notes))


def concentration(answer: Answer, metric: str, dimension: str, caption: str) -> Chart:
    """The share of the N largest groups, for N up to all of them. Those that a reader would quote are `level`."""
    names, cells, rank = answer.names, answer.cells, answer.query.rank
    running = list(accumulate((value for _, value in cells.ranked(cells.level([dimension]), metric)), EXACT.add))
    count, whole = len(running), cells.value(metric, Cell()) or Decimal(1)
    quoted = {min(rank.count if rank else 10, count), round(count / 5), round(count / 2)}
    steps = {*quoted, *(round(count * step / POINTS) for step in range(1, POINTS + 1)), 1, round(count / 50)} - {0}
    marks = []
    for column, top in enumerate(sorted(steps)):
        source = Recipe(kind="top_share", metric=metric, dimension=dimension, count=top, part=answer.part)
        value = Style("short", "share").value(EXACT.divide(running[top - 1], whole), source, names.formats)
        label = f"{top} {names.plural(dimension)} | {names.metric(metric)}: {value.text}"
        marks.append(Mark(0, column, value, label, "level" if top in quoted else "", scale=Decimal(top)))
    say = words(names.language)
    plot = Plot(("",), tuple(marks), tuple(say["top"].format(count=names.formats.count(n)) for n in sorted(steps)))
    note = say["concentration_note"].format(count=names.formats.count(count), groups=names.plural(dimension))
    return Chart("concentration", caption, plot, notes=(note,))


def _has(answer: Answer, metric: str, keys: dict[str, str]) -> bool:
    return answer.cells.value(metric, Cell(keys=keys)) is not None


def _withheld(answer: Answer, metric: str) -> list[Line]:
    hidden = answer.cells.hides(metric, answer.summary.dimensions)
    return [(words(answer.names.language)["withheld_marks_note"],)] * hidden
