"""Running a plan's statements. What is withheld goes no further than here, not even into a span."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import islice

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.cells import Cells
from iris_wot.warehouse.fetching.plan import Plan
from iris_wot.warehouse.fetching.sql import ROW_LIMIT, Read, compile_plan
from iris_wot.warehouse.fetching.statements import Select, side_by_side, too_many, traced
from iris_wot.warehouse.fetching.suppression import Spot, withheld
from iris_wot.warehouse.layout import Rows, fact_table
from iris_wot.warehouse.result import Statement

TRACED_ROWS = 1000


@dataclass(frozen=True)
class Readings:
    current: dict[str, Cells]
    """By fact, as is `prior`."""
    prior: dict[str, Cells]
    statements: tuple[Statement, ...]


async def read(plan: Plan, select: Select) -> Readings:
    reads, facts = list(compile_plan(plan)), plan.facts(plan.metrics)
    hidden = dict(zip(facts, await side_by_side(withheld(plan, fact, select) for fact in facts), strict=True))

    async def run(each: Read) -> Cells:
        async with traced("SELECT", fact_table(plan.source.version, each.fact), each.statement, select) as (rows, span):
            if len(rows) >= ROW_LIMIT:
                raise too_many()
            cells = _cells(plan, each, rows, hidden[each.fact])
            shown = [place for place in sorted(cells, key=str) if cells[place]]
            listed = [[*place, cells[place]] for place in islice(shown, TRACED_ROWS)]
            output = {"rows": listed, "cut": len(shown) - len(listed), "withheld": len(cells) - len(shown)}
            span.set({"db.response.returned_rows": len(rows), "iris.output": output})
            return cells

    found: dict[bool, dict[str, Cells]] = {False: defaultdict(dict), True: defaultdict(dict)}
    for each, cells in zip(reads, await side_by_side(map(run, reads)), strict=True):
        found[each.prior][each.fact].update(cells)
    return Readings(dict(found[False]), dict(found[True]), tuple(each.statement for each in reads))


def _cells(plan: Plan, each: Read, rows: Rows, hidden: Mapping[str, set[Spot]]) -> Cells:
    metrics = plan.source.catalog.metrics
    widths = {name: 2 if metrics[name].kind == "ratio" else 1 for name in plan.metrics_of(each.fact)}
    count = len(each.dimensions)
    cells = {}
    for rolled, *row in rows:
        members, *numbers = row[count:]
        if not members:
            continue  # SQL gives a total even of no rows
        values = {
            name: each.steps[row[at] - 1] if name == PERIOD else row[at]
            for at, name in enumerate(each.dimensions)
            if not rolled >> (count - 1 - at) & 1
        }
        place, rest = tuple(map(values.get, plan.query.dimensions)), iter(numbers)
        sums = {name: tuple(islice(rest, width)) for name, width in widths.items()}
        cells[place] = {name: own for name, own in sums.items() if (each.prior, place) not in hidden[name]}
    return cells
