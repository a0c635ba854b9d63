"""What lies inside what, as the data shows it: branches in regions, and the overdue balance in the whole balance.

Subtracting the inner from the outer gives what is left, so small-cell suppression must know of both.
"""

from collections.abc import Callable, Sequence
from itertools import permutations
from typing import Any

from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.layout import Rows, fact_table, identity_column, quoted, summed_columns
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.source import Nesting

#: A few rows rule most pairs out, so that only the likely ones cost a reading of the whole table.
_SAMPLE = 2_000


def read_nesting(catalog: Catalog, version: str, fact: str, select: Callable[[Statement], Rows]) -> Nesting:
    table, dimensions = fact_table(version, fact), list(catalog.facts[fact].dimensions)
    # A branch may change its region from one snapshot to the next, and still lie in one at each.
    day = "_day" if catalog.facts[fact].kind == "stock" else "''"
    summed = [
        column
        for name, metric in catalog.metrics.items()
        if metric.fact == fact
        for column in summed_columns(name, metric)
    ]
    keys = {name: identity_column(catalog, name) for name in dimensions}
    amounts = {column: f"ifNull({quoted(column)}, 0)" for column in summed}

    def rows(sql: str) -> Rows:
        return select(Statement(sql=sql))

    listed = ", ".join([day, *keys.values(), *amounts.values()])
    days, *columns = zip(*rows(f"SELECT {listed} FROM {table} LIMIT {_SAMPLE}"), strict=True)
    sample = dict(zip([*keys.values(), *amounts.values()], columns, strict=True))

    within: dict[str, tuple[str, ...]] = {}
    for name, key in keys.items():
        groups = list(zip(days, sample[key], strict=True))
        if likely := [other for other in keys if other != name and _settles(groups, sample[keys[other]])]:
            alike = ", ".join(f"min({keys[other]}) = max({keys[other]}) AS _{at}" for at, other in enumerate(likely))
            always = ", ".join(f"min(_{at})" for at in range(len(likely)))
            (found,) = rows(f"SELECT {always} FROM (SELECT {alike} FROM {table} GROUP BY {day}, {key})")
            within[name] = tuple(other for other, holds in zip(likely, found, strict=True) if holds)

    parts: dict[str, tuple[str, ...]] = {}
    pairs = [
        (part, whole)
        for part, whole in permutations(amounts, 2)
        if all(own in (0, other) for own, other in zip(sample[amounts[part]], sample[amounts[whole]], strict=True))
    ]
    for part in dict.fromkeys(part for part, _ in pairs):
        wholes = [whole for each, whole in pairs if each == part]
        tests = ", ".join(f"min({amounts[part]} = {amounts[whole]})" for whole in wholes)
        ((count, *held),) = rows(f"SELECT count(), {tests} FROM {table} WHERE {amounts[part]} != 0")
        parts[part] = tuple(whole for whole, holds in zip(wholes, held, strict=True) if count and holds)
    return Nesting(within=within, part_of=parts)


def _settles(groups: Sequence[Any], values: Sequence[Any]) -> bool:
    seen: dict[Any, Any] = {}
    return all(seen.setdefault(group, value) == value for group, value in zip(groups, values, strict=True))
