"""A roll-forward: the lines that lead from a stock's opening value to its closing one.

    loan   June   September   written off   lines
    1       100          90                 opening 100, decreases -10
    2        50                        30   opening 50, closed -20, written_off -30
    3                    70                 new 70

With a breakdown, a record that changes group is transferred at its opening amount, and its own change is booked in
its closing group. The closing value is read as the total over the lines, so that small cells are withheld against it.
"""

from collections import defaultdict
from dataclasses import replace
from datetime import date
from decimal import Decimal

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import BLANK, PERIOD, Dimension, Text
from iris_wot.warehouse.fetching.algebra import movement
from iris_wot.warehouse.fetching.algebra.measure import Bind, Measure, Stored
from iris_wot.warehouse.fetching.algebra.movement import AMOUNT, Listed
from iris_wot.warehouse.fetching.algebra.setting import Setting, french
from iris_wot.warehouse.fetching.cells import EXACT, WITHHELD, Cell, Spot, Table, spot_of, total
from iris_wot.warehouse.fetching.frame import Frame, Reckoning
from iris_wot.warehouse.fetching.reading import Reader
from iris_wot.warehouse.fetching.statements import side_by_side
from iris_wot.warehouse.fetching.windows import DAY
from iris_wot.warehouse.layout import RECORD, SCALE, SUBJECT, fact_table, identity_column
from iris_wot.warehouse.scope import identity
from iris_wot.warehouse.terms import LINE, LINES, RollForward

_CENT = Decimal("0.01")
_RECKONING = Reckoning(told={LINE: ("opening", "written_off")}, nets=(LINE, "transfers"))
_NONE = f"toDecimal128(0, {SCALE})"


class RollingForward(Measure):
    def __init__(self, term: RollForward, setting: Setting, bind: Bind) -> None:
        self.term, self.setting, self.of = term, setting, bind(term.of)
        self.fact, self.amount = movement.of_records(self.of, setting)
        own, catalog = self.of.nature, setting.catalog
        self.write_offs = catalog.metrics[self.of.name].write_offs if isinstance(self.of, Stored) else None
        if LINE not in setting.dimensions or LINE in catalog.dimensions or len(set(setting.dimensions) - {PERIOD}) > 2:
            setting.refuse(
                "A roll-forward is broken down by its `line`, and by at most one dimension more.",
                "Un tableau de passage se ventile par `line`, et par un seul axe de plus.",
            )
        line = Dimension(label=Text(en="line", fr="ligne"), plural=Text(en="lines", fr="lignes"))
        setting.axes[LINE] = Listed(line, {name: name for name in LINES})
        added = bool(self.write_offs)
        self.nature = replace(
            own,
            label=Text(en=f"movement in {own.label.en}", fr=f"mouvement {french(own.label).of_the}"),
            description=Text(
                en="Only the period's two ends count. New records are at their closing amount, and closed ones at "
                "their opening amount. A record that changes group is transferred at its opening amount."
                + " What was written off a record counts in no other line."
                * added,
                fr="Seules comptent les deux bornes. Les entrées sont au montant de clôture, et les sorties au montant "
                "d'ouverture, comme les transferts entre groupes."
                + " Les pertes ne comptent dans aucune autre ligne."
                * added,
            ),
            kind="derived",
            cuts=(*own.cuts, LINE),
            stock=False,
            worse=None,
            counts=None,
            steps_combine=False,
            brief=own.label,
        )

    async def evaluate(self, frame: Frame, reader: Reader) -> Table:
        ends = movement.ends(frame, self.fact, self.setting)
        tables = await side_by_side(self._lines(frame, *days, reader) for days in ends.values())
        return replace(movement.stitched(frame, dict(zip(ends, tables, strict=True))), covered=frozenset())

    async def _lines(self, frame: Frame, opening: date, closing: date, reader: Reader) -> Table:
        by = next((name for name in frame.breakdown if name != LINE), None)
        sql = self._table(frame, opening, closing, by)
        table = await movement.read_moves(frame, self.nature, sql, closing, (LINE,), reader, _RECKONING)
        # Few may be left at the close although many came and went, so the stock's own small cells count too.
        current = replace(frame.current, days={self.fact: [(closing, closing + DAY)]})
        stock = (
            await self.of.evaluate(replace(frame.by([by] if by else ()), current=current, prior=None), reader)
            if frame.guards(self.fact)
            else None
        )
        names = [n for n in LINES if (by or n != "transfers") and (self.write_offs or n != "written_off")]
        groups: dict[str | None, dict[str, Cell]] = defaultdict(dict)
        for spot, cell in table.cells.items():
            keys = table.keys(spot)
            groups[keys.get(by or "")][keys.get(LINE, "closing")] = cell
        cells: dict[Spot, Cell] = {}
        for group, found in groups.items():
            hidden = stock is not None and stock.at(spot_of(False, {by or "": group}, stock.dimensions)).withheld
            # Even a zero says something of a group of one.
            hidden |= all(cell.withheld for cell in found.values())
            lines = {name: WITHHELD if hidden else found.get(name, table.absent) for name in names}
            for name, cell in (_to_the_cent(lines) if self.nature.unit == "money" else lines).items():
                cells[spot_of(False, {by or "": group, LINE: name}, table.dimensions)] = cell
        return replace(table, cells=cells)

    def _table(self, frame: Frame, opening: date, closing: date, by: str | None) -> str:
        catalog, bind = frame.source.catalog, frame.parameters.bind
        amount = f"toDecimal128({self.amount}, {SCALE})"
        before, after = (movement.snapshot(frame, self.fact, day, amount) for day in (opening, closing))
        columns = list(map(quoted, movement.columns_of(frame, self.fact)))
        cut = identity_column(catalog, by) if by else ""
        picked = [f"if(now._there, now.{c}, was.{c}) AS {c}" for c in columns]
        picked += [f"was.{cut} AS _before" if by else "'' AS _before", "was._there AS _was", "now._there AS _now"]
        picked += ["was._amount AS _opening", "now._amount AS _closing"]
        records = (
            f"(SELECT {', '.join(picked)} FROM {before} AS was FULL JOIN {after} AS now ON was.{RECORD} = now.{RECORD})"
        )
        if self.write_offs:
            records = self._with_write_offs(frame, records, columns, opening, closing)
        lost, group = "_lost" if self.write_offs else _NONE, f"toString({cut})" if by else "''"
        origin = f"if({self._may_show(frame, by)}, toString(_before), {group})" if by else "''"
        change = f"_closing + {lost} - _opening"
        kind = f"multiIf(NOT _was, 'new', NOT _now, 'closed', {change} > 0, 'increases', 'decreases')"
        lines = [
            f"('opening', {origin}, _opening, _was)",
            f"('transfers', {origin}, -_opening, _was AND {origin} != {group})",
            f"('transfers', {group}, _opening, _was AND {origin} != {group})",
            f"({kind}, {group}, {change}, _was != _now OR {change} != 0)",
            f"('written_off', {group}, -{lost}, {lost} != 0)",
        ]
        kept = [f"{bind('Date32', str(closing))} AS _day", *(c for c in columns if c != cut), f"_line.1 AS {LINE}"]
        kept += [f"_line.3 AS {AMOUNT}", *[f"_line.2 AS {cut}"] * bool(by)]
        rows = f"(SELECT *, arrayJoin([{', '.join(lines)}]) AS _line FROM {records})"
        return f"(SELECT {', '.join(kept)} FROM {rows} WHERE _line.4 SETTINGS join_use_nulls = 0)"

    def _may_show(self, frame: Frame, by: str) -> str:
        """Whether a record's opening group has a row. Where it lies outside the filter or the scope, the record
        opens in its closing group."""
        bind, source = frame.parameters.bind, frame.source
        own = [each for each in frame.conditions if each.dimension == by and each.values]
        tests = [frame.passes("_before", each) for each in own]
        if source.scope and by in source.values:
            tests.append(f"_before IN {bind('Array(String)', list(map(identity, source.values[by])))}")
        # The group's column is also the one that a filter on it reads, which must go by the closing value.
        cut = identity_column(source.catalog, by)
        tests += [frame.passes(cut, each) for each in own]
        return " AND ".join(["_was", *tests])

    def _with_write_offs(self, frame: Frame, records: str, columns: list[str], opening: date, closing: date) -> str:
        """A record that came and was written off within the period is at neither end, and takes the flow's values."""
        catalog, bind = frame.source.catalog, frame.parameters.bind
        name = self.write_offs or ""
        flow = catalog.metrics[name].fact
        own = {quoted(column): quoted(column) for column in movement.carried(catalog, flow) if column != RECORD}
        own |= {
            quoted(column): sql for column, sql in frame.columns.get(flow, {}).items() if column in catalog.dimensions
        }
        cuts = {identity_column(catalog, each) for each in catalog.dimensions}
        shared = [column for column in columns if column in own and column in (*cuts, quoted(SUBJECT))]
        latest = "".join(f", argMax({own[column]}, _day) AS _{at}" for at, column in enumerate(shared))
        days = f"_day > {bind('Date32', str(opening))} AND _day <= {bind('Date32', str(closing))}"
        losses = (
            f"(SELECT {RECORD} AS _of, assumeNotNull(sum({quoted(name)})) AS _lost{latest} "
            f"FROM {fact_table(frame.source.version, flow)} WHERE {days} AND {quoted(name)} != 0 GROUP BY _of)"
        )
        otherwise = dict.fromkeys(cuts, f"'{BLANK}'") | {column: f"losses._{at}" for at, column in enumerate(shared)}
        picked = [
            f"if(_was OR _now, held.{c}, {otherwise[c]}) AS {c}" if c in otherwise else f"held.{c} AS {c}"
            for c in columns
        ]
        listed = ", ".join([*picked, "_before, _was, _now, _opening, _closing, _lost"])
        return f"(SELECT {listed} FROM {records} AS held FULL JOIN {losses} AS losses ON held.{RECORD} = losses._of)"


def _to_the_cent(lines: dict[str, Cell]) -> dict[str, Cell]:
    """Each line is rounded, and what that leaves over goes to the largest movement, so that they still add up."""
    if any(cell.value is None for cell in lines.values()):
        return lines
    values = {name: (cell.value or Decimal(0)).quantize(_CENT, context=EXACT) for name, cell in lines.items()}
    moves = [name for name in values if name not in ("opening", "closing")]
    over = EXACT.subtract(values["closing"], total(values[name] for name in ("opening", *moves)))
    largest = max(moves, key=lambda name: (name != "transfers" and bool(lines[name].value), abs(values[name])))
    values[largest] = EXACT.add(values[largest], over)
    return {name: Cell(value) for name, value in values.items()}
