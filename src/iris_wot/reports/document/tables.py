"""An answer's tables: its rows, a cross-tab with both margins, and the one that stands beside a chart."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from decimal import Decimal

from iris_wot.reports import shapes
from iris_wot.reports.answer import Answer
from iris_wot.reports.cells import TOTAL, before
from iris_wot.reports.claims.wording.headings import subject
from iris_wot.reports.document.blocks import Column, Entry, Row, Table
from iris_wot.reports.document.charts.grid import Grid, grid_of, keys_of
from iris_wot.reports.document.charts.marks import shown_unit, shown_value
from iris_wot.reports.document.values import Line, Name, Sign, Style, Sum, Tone
from iris_wot.reports.formats import column_places
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.reports.words import words
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO

#: With more columns, a cross-tab on a page abbreviates its amounts.
FULL_COLUMNS = 4

#: Where there is no figure to give.
_NONE = Entry(("–",))


def data_table(answer: Answer) -> Table:
    """Every row of `data_result`, in full."""
    result, names, part = answer.result, answer.names, answer.part
    cells, summary, say = answer.cells, answer.summary, words(names.language)
    dimensions, metrics = summary.dimensions, [name for name in result.columns if name in summary.metrics]
    columns = {name: [None if (v := row[name]) is None else Decimal(v) for row in result.rows] for name in metrics}
    places = {name: column_places([*columns[name], cells.value(name, TOTAL)], names.unit(name)) for name in metrics}
    star, rows, partial = Sign("*", f" ({say['partial']})"), [], False
    for index in range(len(result.rows)):
        cell = Cell(keys=summary.current.groups[summary.shown[index]].keys) if dimensions else TOTAL
        lines: dict[str, Line] = {d: (_name(answer, d, cell.keys[d]),) for d in dimensions}
        if cells.partial(cell):
            lines[PERIOD], partial = (*lines[PERIOD], star), True
        lines |= {name: (shown_value(names, name, cell, part, places[name]),) for name in metrics}
        rows.append(Row(tuple(Entry(line, spot={"row": index, "column": name}) for name, line in lines.items())))
    closing = PERIOD in dimensions and [cells.catalog.is_stock(name) for name in metrics]
    total = say["total" if not closing or not any(closing) else "closing" if all(closing) else "total_or_closing"]
    if cells.cut:
        total += say["of_all"].format(count=names.formats.count(len(summary.current.groups) + summary.suppressed))
    totals = [
        Entry((shown_value(names, name, TOTAL, part, places[name]),), spot={"total": name})
        if cells.tells(name, TOTAL)
        else _NONE
        for name in metrics
    ]
    totalled = dimensions and any(entry is not _NONE for entry in totals)
    empty = "no_rows"
    if summary.current.withholds():
        empty = "no_rows_shown" if summary.current.groups else "all_withheld"
    return Table(
        (
            *(Column(capital(names.dimension(name))) for name in dimensions),
            *(Column(capital(names.metric(name).bare), "number") for name in metrics),
        ),
        tuple(rows),
        Row((Entry((total,)), *[Entry(())] * (len(dimensions) - 1), *totals)) if totalled else None,
        title=say["data"],
        notes=(say["partial_note"],) * partial,
        empty=say[empty],
    )


def cross_tabs(answer: Answer, full: bool = False) -> list[Table]:
    """One for each metric that was asked for, if the answer has such a shape."""
    found = (cross_tab(answer, metric, full) for metric in dict.fromkeys(answer.query.metrics))
    return [table for table in found if table]


def as_sheet(table: Table) -> Table:
    """A cross-tab's lower margin stays under its columns."""
    return replace(table, rows=(*table.rows, *filter(None, [table.total])), total=None)


def cross_tab(answer: Answer, metric: str, full: bool = False) -> Table | None:
    """Margins are the warehouse's own subtotals, so they are right for a rate or a median too. `full` for a sheet."""
    names, cells, say = answer.names, answer.cells, words(answer.names.language)
    if (grid := grid_of(cells, metric)) is None:
        return None
    known = [group.values.get(metric) for group in answer.summary.current.groups]
    places = column_places(known, names.unit(metric)) if full else None
    kind, is_money = shapes.movement(cells.catalog, metric), names.unit(metric) == "money"
    if is_money and not full and len(grid.columns) <= FULL_COLUMNS:
        # Where there is room, amounts line up digit under digit. A roll-forward is seen to add up.
        large = kind != "roll_forward" and max(abs(value or Decimal(0)) for value in known) >= 10_000
        places = 0 if large else column_places(known, "money")

    if names.unit(metric) in ("percent", "points"):
        places = column_places(known, names.unit(metric))

    def entry(keys: dict[str, str]) -> Entry:
        return _entry(answer, metric, Cell(keys=keys), places)

    def margin(keys: dict[str, str]) -> Entry:
        """With three breakdowns the warehouse has no subtotal of two, and a sum's is that of its row."""
        if len(keys) < 2:
            return entry(keys) if cells.tells(metric, Cell(keys=keys)) or _is_whole(answer, metric, keys) else _NONE
        return _sum(answer, metric, [Cell(keys=keys | {grid.across: key}) for key in grid.columns], grid, places)

    body = [[entry(row | {grid.across: key}) for key in grid.columns] for row in grid.rows]
    right, below = [margin(row) for row in grid.rows], [margin({grid.across: key}) for key in grid.columns]
    has_right, has_below = (any(each is not _NONE for each in side) for side in (right, below))
    heads = [names.key(grid.across, key, brief=True) + _star(answer, {grid.across: key}) for key in grid.columns]
    whole = "total" if cells.catalog.metrics[metric].additive or kind else "overall"
    closing = [say["closing" if PERIOD in side and cells.catalog.is_stock(metric) else whole] for side in grid.sides]
    corner = [capital(names.dimension(name)) for name in grid.down]
    if {FROM, TO} <= names.moving and grid.across == TO:
        corner[grid.down.index(FROM)] = say["from_to"]
    rows = []
    for keys, entries, last in zip(grid.rows, body, right, strict=True):
        own = [Entry((_name(answer, name, key), *_star(answer, {name: key}))) for name, key in keys.items()]
        if all(each is _NONE for each in (*entries, last)):
            continue
        level = LINE in names.moving and keys.get(LINE) in shapes.ENDS
        rows.append(Row((*own, *entries, *[last] * has_right), strong=level))
    lower = (Entry((closing[0],)), *[Entry(())] * (len(grid.down) - 1), *below, *[margin({})] * has_right)
    notes = [say["partial_note"]] * bool(answer.summary.incomplete_steps)
    notes += [say["opening_amounts_note"]] * (kind == "migration" and is_money)
    notes += [say["ages_note"]] * (grid.across == AGE and len(grid.columns) < grid.width)
    notes += [say["withheld_cells_note"]] * cells.hides(metric, answer.summary.dimensions)
    return Table(
        (
            *(Column(name, "heading") for name in corner),
            *(Column(name, "number") for name in heads),
            *[Column(closing[1], "number", strong=True)] * has_right,
        ),
        tuple(rows),
        Row(lower) if has_below else None,
        title=capital(names.metric(metric).bare),
        caption=caption(answer, metric, answer.summary.dimensions),
        notes=(" ".join(notes),) * bool(notes),
        dense=len(heads) > 5,
    )


def beside_chart(answer: Answer, metric: str, dimension: str, keys: Sequence[str]) -> Table | None:
    """The groups that a chart draws, with prior, change and share. None if it would only repeat the chart.

    Of two periods that are compared, the first is the prior one.
    """
    names, cells, say = answer.names, answer.cells, words(answer.names.language)
    steps, unit = [{PERIOD: label} for label in cells.steps], shown_unit(names, metric)
    whole = Cell(keys=steps[-1]) if steps else TOTAL
    listed = [*(Cell(keys={dimension: key} | whole.keys) for key in keys), whole]

    def earlier(cell: Cell) -> Cell:
        return Cell(keys=cell.keys | steps[0]) if steps else before(cell)

    def worked(kind: str, cell: Cell, style: Style) -> Entry:
        against = whole if kind == "share" else earlier(cell)
        given = {"kind": kind, "metric": metric, "of": cell, "against": against, "part": answer.part}
        recipe = Recipe.model_validate(given)
        if not cells.tells(metric, cell) or (number := answer.value(recipe)) is None:
            return _NONE
        worse = cells.catalog.metrics[metric].worse if number and kind == "difference" else None
        tone: Tone = "" if not worse else "bad" if (number > 0) == (worse == "high") else "good"
        return Entry((style.value(number, recipe, names.formats),), tone=tone)

    def level(prior: bool) -> list[Entry]:
        own = map(earlier, listed) if prior else listed
        return [_entry(answer, metric, cell, None) if cells.tells(metric, cell) else _NONE for cell in own]

    found = [(Column(capital(names.date(metric, whole)), "number", strong=True), level(prior=False))]
    gaps = [worked("difference", cell, Style("signed", "gap" if unit == "percent" else unit)) for cell in listed]
    if steps or any(entry is not _NONE for entry in gaps):
        found += [(Column(capital(names.date(metric, earlier(whole))), "number"), level(prior=True))]
        found += [(Column(say["change_column"], "number"), gaps)]
        if shapes.grows(cells.catalog, metric):
            growth = [worked("growth", cell, Style("signed", "share")) for cell in listed]
            found += [(Column(say["growth_column"], "number", only="wide"), growth)]
    else:
        found[0] = replace(found[0][0], name=capital(names.metric(metric).bare)), found[0][1]
    found += [(Column(say["share_column"], "number"), [worked("share", c, Style("short", "share")) for c in listed])]
    found = [pair for pair in found if any(entry is not _NONE for entry in pair[1])]
    if len(found) < 2:
        return None
    labels = [*(Entry((_name(answer, dimension, key),)) for key in keys), Entry((say["total"],))]
    *rows, total = (Row(entries) for entries in zip(labels, *(entries for _, entries in found), strict=True))
    if len(keys) < (count := len(keys_of(cells, dimension))):
        count += cells.summary.suppressed * cells.summary.shortlisted
        label = Entry((say["total"] + say["of_all"].format(count=names.formats.count(count)),))
        total = Row((label, *total.entries[1:]))
    columns = (Column(capital(names.dimension(dimension)), "heading"), *(column for column, _ in found))
    return Table(columns, tuple(rows), total if cells.tells(metric, whole) else None, dense=True)


def caption(answer: Answer, metric: str, dimensions: tuple[str, ...]) -> str:
    names = answer.names
    about = subject(names, metric, dimensions)
    if shapes.movement(answer.catalog, metric) == "migration":
        whole = not shapes.is_move_rate(answer.catalog, metric) and {FROM, TO} <= set(dimensions)
        about = (names.brief if whole else names.metric)(metric).bare + names.by(dimensions)
    return capital(about) + ("" if PERIOD in dimensions else f", {names.date(metric, TOTAL)}")


def _name(answer: Answer, dimension: str, key: str) -> Name:
    return Name(answer.names.key(dimension, key), dimension, key, answer.part)


def _star(answer: Answer, keys: dict[str, str]) -> str:
    return "*" * answer.cells.partial(Cell(keys=keys))


def _is_whole(answer: Answer, metric: str, keys: dict[str, str]) -> bool:
    """In a margin, 100% shows which way the shares run."""
    return shapes.is_own_whole(answer.summary, metric, keys) and not answer.cells.spans_compared(Cell(keys=keys))


def _entry(answer: Answer, metric: str, cell: Cell, places: int | None) -> Entry:
    cells = answer.cells
    if cells.group(cell) is None and cells.hides(metric, cell.keys, cell.prior):
        return Entry(("·",))
    if cells.value(metric, cell) is None and not cells.withheld(metric, cell):
        return _NONE
    value = shown_value(answer.names, metric, cell, answer.part, places)
    return Entry((value,), spot={"row": cells.address(cell), "column": metric})


def _sum(answer: Answer, metric: str, row: Iterable[Cell], grid: Grid, places: int | None) -> Entry:
    cells, names = answer.cells, answer.names
    if not cells.catalog.metrics[metric].additive or grid.across == PERIOD or answer.summary.withholds(metric):
        return _NONE
    known = [(cell, value) for cell in row if (value := cells.value(metric, cell)) is not None]
    source = Sum(tuple(Recipe(kind="value", metric=metric, of=cell, part=answer.part) for cell, _ in known))
    style = Style("short" if places is None else "full", shown_unit(names, metric), places or 0)
    number = sum((value for _, value in known), Decimal(0))
    return Entry((style.value(number, source, names.formats),)) if known else _NONE
