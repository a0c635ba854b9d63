"""Reading metrics from the warehouse. What is withheld goes no further than here, not even into a span."""

import asyncio
from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import replace
from decimal import Decimal
from itertools import islice

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.cells import MISSING, WITHHELD, ZERO, Cell, Place, Spot, Table, quotient
from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.sql import ROW_LIMIT, Read, compile_frame, selects
from iris_wot.warehouse.fetching.statements import Select, side_by_side, too_many, traced
from iris_wot.warehouse.fetching.suppression import withheld
from iris_wot.warehouse.layout import Rows, fact_table
from iris_wot.warehouse.result import Statement
from iris_wot.wot.agent.desk import Stop

TRACED_ROWS = 1000
#: Each read may take the warehouse's whole allowance of memory.
READS_AT_ONCE = 2
#: Of one fetch, beside those that count contributors. A running total or a movement takes one for each step.
MAX_STATEMENTS = 400
#: That one fetch's operators may be handed, each time counted.
MAX_CELLS = 1_000_000

#: By metric, what its SQL gave. A metric that is withheld there is left out.
Sums = dict[str, tuple[Decimal | int | None, ...]]


class Reader:
    """For one fetch. What several measures need is read once."""

    def __init__(self, select: Select) -> None:
        self._select = select
        self._tables: dict[tuple[Hashable, str], Table] = {}
        self._locks: dict[Hashable, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._statements: dict[Hashable, list[Statement]] = {}
        self._turns = asyncio.Semaphore(READS_AT_ONCE)
        self._planned = self._cells = 0

    @property
    def statements(self) -> tuple[Statement, ...]:
        found = (each for own in self._statements.values() for each in own)
        return tuple({each.model_dump_json(): each for each in found}.values())

    async def read(self, frame: Frame, *metrics: str) -> list[Table]:
        key = _identity(frame)
        statements = self._statements.setdefault(key, [])
        async with self._locks[key]:
            if wanted := tuple(name for name in metrics if (key, name) not in self._tables):
                frame = replace(frame, metrics=wanted)
                reads = list(compile_frame(frame))
                self._spend(statements=len(reads))
                statements += [each.statement for each in reads]
                async with self._turns:
                    found = await _read(frame, reads, self._select)
                self._tables |= {(key, name): table for name, table in found.items()}
        tables = [self._tables[key, name] for name in metrics]
        self._spend(cells=sum(len(table.cells) for table in tables))
        return tables

    def _spend(self, statements: int = 0, cells: int = 0) -> None:
        self._planned += statements
        self._cells += cells
        if self._planned > MAX_STATEMENTS or self._cells > MAX_CELLS:
            raise _too_much()


def _too_much() -> Stop:
    return Stop(
        "unsupported",
        f"This would take over {MAX_STATEMENTS} statements or {MAX_CELLS:,} cells. "
        "Ask for fewer measures, fewer groups or longer steps.",
    )


def _identity(frame: Frame) -> Hashable:
    """A name stands for one column throughout a fetch, so the added columns need not be told apart."""
    days = tuple((slot, str(window.days)) for slot, window in frame.slots())
    return frame.dimensions, frame.conditions, days, tuple(frame.tables.items())


async def _read(frame: Frame, reads: Sequence[Read], select: Select) -> dict[str, Table]:
    facts = list(dict.fromkeys(each.fact for each in reads))
    hidden = dict(zip(facts, await side_by_side(withheld(frame, fact, select) for fact in facts), strict=True))

    read_so_far: list[int] = []

    async def run(each: Read) -> dict[Place, Sums]:
        table = fact_table(frame.source.version, each.fact)
        async with traced("SELECT", table, each.statement, select) as (rows, span):
            read_so_far.append(len(rows))
            if len(rows) >= ROW_LIMIT:
                raise too_many()
            if sum(read_so_far) > MAX_CELLS:
                raise _too_much()
            sums = _sums(frame, each, rows, hidden[each.fact])
            shown = [place for place in sorted(sums, key=str) if sums[place]]
            listed = [[*place, sums[place]] for place in islice(shown, TRACED_ROWS)]
            output = {"rows": listed, "cut": len(shown) - len(listed), "withheld": len(sums) - len(shown)}
            span.set({"db.response.returned_rows": len(rows), "iris.output": output})
            return sums

    cells: dict[str, dict[Spot, Cell]] = {name: {} for name in frame.metrics}
    for each, sums in zip(reads, await side_by_side(map(run, reads)), strict=True):
        for name in frame.metrics_of(each.fact):
            cells[name] |= {(each.prior, place): _cell(own.get(name)) for place, own in sums.items()}
    tables = {}
    for name, own in cells.items():
        metric = frame.source.catalog.metrics[name]
        covered = frozenset(slot for slot, window in frame.slots() if metric.fact in window.days)
        tables[name] = Table(frame.dimensions, own, covered, MISSING if metric.kind in ("ratio", "derived") else ZERO)
    return tables


def _cell(sums: tuple[Decimal | int | None, ...] | None) -> Cell:
    if sums is None or None in sums:
        return MISSING if sums else WITHHELD
    first, *rest = (Decimal(number or 0) for number in sums)
    return Cell(quotient(first, rest[0]), (first, rest[0])) if rest else Cell(first)


def _sums(frame: Frame, each: Read, rows: Rows, hidden: Mapping[str, set[Spot]]) -> dict[Place, Sums]:
    widths = {name: len(selects(frame, name)) for name in frame.metrics_of(each.fact)}
    # A statistic's second number says whether it lies far enough from the extremes to be shown.
    statistics = [name for name in widths if frame.source.catalog.metrics[name].kind == "derived"]
    count = len(each.dimensions)
    found = {}
    for rolled, *row in rows:
        members, *numbers = row[count:]
        if not members:
            continue  # SQL gives a total even of no rows
        values = {
            name: each.steps[row[at] - 1] if name == PERIOD else row[at]
            for at, name in enumerate(each.dimensions)
            if not rolled >> (count - 1 - at) & 1
        }
        place, rest = tuple(map(values.get, frame.dimensions)), iter(numbers)
        sums = {name: tuple(islice(rest, width)) for name, width in widths.items()}
        for name in statistics:
            value, safe = sums.pop(name)
            sums |= {name: (value,)} if safe or not frame.guards(each.fact) else {}
        found[place] = {name: own for name, own in sums.items() if (each.prior, place) not in hidden[name]}
    return found
