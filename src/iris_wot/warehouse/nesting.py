"""What lies inside what, as the data shows it: branches in regions, and the overdue balance in the whole balance.

Subtracting the inner from the outer gives what is left, so small-cell suppression must know of both. Neither has to
hold of every row, or one misfiled loan would turn the protection off for the whole book.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Mapping, Sequence
from itertools import product
from math import ceil
from typing import Any

from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.layout import BLANK, Rows, amount, axis_column, fact_table, nonzero, summed_columns
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.source import Nesting

#: A few rows rule most pairs out, so that only the likely ones cost a reading of the whole table.
_SAMPLE = 2_000
#: Of a larger table, evenly spread days are read that hold about this many rows.
_ENOUGH = 2_000_000
#: Guessing each row's outer value from its inner one leaves at most this share of the misses of a blind guess.
_STRAYS = 0.2
#: A part equals its whole in at least this share of the rows where it is not zero.
_WHOLLY = 0.25


def read_nesting(catalog: Catalog, version: str, fact: str, select: Callable[[Statement], Rows]) -> Nesting:
    def rows(sql: str) -> Rows:
        return select(Statement(sql=sql))

    table = _enough_of(fact_table(version, fact), rows)
    metrics = {name: metric for name, metric in catalog.metrics.items() if metric.fact == fact}
    part_of = _parts([column for pair in metrics.items() for column in summed_columns(*pair)], table, rows)
    # The non-performing balance is also the balance of stage 3, so being in a part groups rows as a region does.
    # It lies in nothing itself: its total is given whatever pools there are above it.
    amounts = Nesting(within={}, part_of=part_of)
    parts = dict.fromkeys(amounts.same(part) for part in part_of if amounts.wholes(part))
    inners = list(catalog.facts[fact].dimensions)
    keys = {name: axis_column(catalog, name) for name in (*inners, *map(nonzero, parts))}
    # A branch may change its region from one snapshot to the next, and still lie in one at each.
    day = "_day" if catalog.facts[fact].kind == "stock" else "''"
    return Nesting(within=_outers(inners, keys, day, table, rows) if inners else {}, part_of=part_of)


def _enough_of(table: str, rows: Callable[[str], Rows]) -> str:
    days = rows(f"SELECT toString(_day), count() FROM {table} GROUP BY _day ORDER BY _day DESC")
    if (step := ceil(sum(count for _, count in days) / _ENOUGH)) < 2:
        return table
    listed = ", ".join(f"'{day}'" for day, _ in days[::step])
    return f"(SELECT *, _part_offset FROM {table} WHERE _day IN ({listed}))"


def _sample(expressions: Sequence[str], table: str, rows: Callable[[str], Rows]) -> list[tuple[Any, ...]]:
    """Column by column, from all over the table: a file is often sorted by the very thing that is looked for."""
    ((size,),) = rows(f"SELECT count() FROM {table}")
    spread = f"cityHash64(_part_offset) % {size // _SAMPLE + 1} = 0 OR _part_offset = 0"
    return list(zip(*rows(f"SELECT {', '.join(expressions)} FROM {table} WHERE {spread}"), strict=True))


def _parts(columns: Sequence[str], table: str, rows: Callable[[str], Rows]) -> dict[str, tuple[str, ...]]:
    sample = dict(zip(columns, _sample(list(map(amount, columns)), table, rows), strict=True)) if columns else {}
    found = {}
    for part, values in sample.items():
        filled = [at for at, value in enumerate(values) if value]
        equal = {other: sum(values[at] == sample[other][at] for at in filled) for other in sample if other != part}
        if likely := [other for other, count in equal.items() if count >= len(filled) * _WHOLLY / 2]:
            own = amount(part)
            tests = ", ".join(
                f"min({own} = {other}) OR (sum(abs({own})) < sum(abs({other})) "
                f"AND countIf({own} = {other} AND {own} != 0) >= greatest(1, {_WHOLLY} * countIf({own} != 0)))"
                for other in map(amount, likely)
            )
            (held,) = rows(f"SELECT {tests} FROM {table}")
            found[part] = tuple(other for other, holds in zip(likely, held, strict=True) if holds)
    return found


def _outers(
    inners: Sequence[str], keys: Mapping[str, str], day: str, table: str, rows: Callable[[str], Rows]
) -> dict[str, tuple[str, ...]]:
    days, *columns = _sample([day, *keys.values()], table, rows)
    sample = dict(zip(keys, columns, strict=True))
    (sizes,) = rows(f"SELECT {', '.join(f'uniqExact({key})' for key in keys.values())} FROM {table}")
    # The outer has fewer values, which also keeps any two from lying in each other.
    order = {name: (size, name in inners, name) for name, size in zip(keys, sizes, strict=True)}
    within = defaultdict(list)
    for inner, outer in product(inners, keys):
        if order[outer][0] > 1 and order[outer] < order[inner]:
            seen = Counter(zip(days, sample[inner], sample[outer], strict=True))
            if _may_settle(seen) and rows(_settling(day, keys[inner], keys[outer], table))[0][0]:
                within[inner].append(outer)
    return {name: tuple(outers) for name, outers in within.items()}


def _may_settle(seen: Mapping[tuple[Any, Any, Any], int]) -> bool:
    """As `_settling`, more leniently, from a sample's number of rows for each day, inner value and outer value."""
    told: dict[Any, Counter[Any]] = defaultdict(Counter)
    blind: dict[Any, Counter[Any]] = defaultdict(Counter)
    for (day, inner, outer), count in seen.items():
        if inner != BLANK:
            told[day, inner][outer] += count
            blind[day][outer] += count
    misses = [sum(each.total() - max(each.values()) for each in guesses.values()) for guesses in (told, blind)]
    return misses[0] <= 2 * _STRAYS * misses[1] + 2


def _settling(day: str, inner: str, outer: str, table: str) -> str:
    counts = (
        f"SELECT {day} AS _at, {inner} AS _in, {outer} AS _out, grouping(_in) AS _blind, count() AS _rows "
        f"FROM {table} WHERE toString({inner}) != '{BLANK}' GROUP BY GROUPING SETS ((_at, _in, _out), (_at, _out))"
    )
    misses = f"SELECT _blind, sum(_rows) - max(_rows) AS _misses FROM ({counts}) GROUP BY _blind, _at, _in"
    return f"SELECT sumIf(_misses, _blind = 0) <= {_STRAYS} * sumIf(_misses, _blind = 1) FROM ({misses})"
