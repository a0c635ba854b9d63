"""Counting who contributes. It reads no amount, and of subjects only enough hashes to tell few from many."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import count, islice, repeat
from typing import Any

from iris_wot.warehouse.fetching.frame import Frame
from iris_wot.warehouse.fetching.sql import Builder
from iris_wot.warehouse.fetching.statements import Select, traced
from iris_wot.warehouse.fetching.suppression.axes import OVER_TIME, Axis, Calendar
from iris_wot.warehouse.fetching.suppression.pools import Tally
from iris_wot.warehouse.layout import SUBJECT, axis_column
from iris_wot.wot.agent.desk import Stop

MAX_ATOMS = 1_000_000
#: The cell with the fewest rows is the first to be withheld beside a small one. Rows of this weight come last.
_LAST = 10**12


@dataclass(frozen=True, slots=True)
class Atom:
    """The rows of one span that have the same values in the answer's breakdown and along one axis."""

    span: int
    values: dict[str, Any]
    kept: bool
    """They pass the question's filters on that axis."""
    tallies: list[Tally]
    """For each measure."""


async def take_census(
    frame: Frame, fact: str, axis: Axis, calendar: Calendar, tests: Sequence[str], select: Select
) -> list[Atom]:
    """Of all that the question would cover with no condition on the axis. The scope always applies."""
    catalog, sql = frame.source.catalog, Builder(frame, fact)
    least, by_subject = catalog.min_cell, bool(catalog.facts[fact].subject)
    dimensions = list(dict.fromkeys([*frame.breakdown, *(() if axis == OVER_TIME else axis)]))
    lifted = [each for each in frame.conditions if each.dimension in axis and not each.of_scope]
    groups = [sql.step(calendar.starts), *(axis_column(catalog, name) for name in dimensions)]
    selected = [*groups, " AND ".join(sql.tests(lifted)) or "true"]
    for test in tests:
        subjects = f"groupUniqArrayIf({least})(cityHash64({SUBJECT}), {test})" if by_subject else "[]"
        selected += [f"countIf({test})", subjects]
    where = [] if axis == OVER_TIME else [sql.days(calendar.read)]
    where += sql.tests([each for each in frame.conditions if each not in lifted])
    grouped = f"GROUP BY {', '.join(['_step', *groups[1:]])}"
    statement = sql.statement(selected, where, grouped, f"LIMIT {MAX_ATOMS}")
    async with traced("count contributors in", sql.table, statement, select) as (rows, _):
        if len(rows) >= MAX_ATOMS:
            raise Stop("unsupported", "There are too many groups to check for small cells. Ask about fewer periods.")
    strangers: Iterator[int] = count()

    told = [(name, values) for own in frame.reckonings.values() for name, values in own.told.items()]

    def tally(size: int, subjects: list[int], weight: int) -> Tally:
        few = subjects if by_subject else list(islice(strangers, min(size, least)))
        return Tally(size * weight, frozenset(few) if len(few) < least else None)

    atoms = []
    for step, *row in rows:
        kept, *counts = row[len(dimensions) :]
        values = dict(zip(dimensions, row, strict=False))
        weight = _LAST if any(values.get(name) in own for name, own in told) else 1
        tallies = list(map(tally, counts[::2], counts[1::2], repeat(weight)))
        atoms.append(Atom(step - 1, values, bool(kept), tallies))
    return atoms
