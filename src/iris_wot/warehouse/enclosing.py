"""What a scope lies within, by the rows of one version.

| branch | region |
| ------ | ------ |     The scope `branch=Lyon` lies within `region=East`.
| Lyon   | East   |     `branch=Metz` lies within East and North together, and within neither alone.
| Metz   | East   |
| Metz   | North  |     One stray row counts, at any date and in any table, since this decides who may read what.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence

from iris_wot.warehouse.layout import Rows, fact_table, identity_column
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.scope import Scope, allowed, identity, normalized, unscoped
from iris_wot.warehouse.source import Source, Value

#: A dimension in which the scope has more values than this encloses nothing worth keeping.
MAX_VALUES = 30


def enclosing(whole: Source, scope: Scope, select: Callable[[Statement], Rows]) -> dict[str, list[list[str]]]:
    """By dimension, each value that a row of the scope has, as the names that open it in a user's scope."""
    catalog, scope = whole.catalog, normalized(scope)
    facts = [name for name in whole.coverage if not unscoped(catalog, name, scope)]
    # A table that lacks a dimension is closed to whoever is scoped by it.
    shared = [
        name
        for name, dimension in catalog.dimensions.items()
        if not dimension.personal and all(name in catalog.facts[fact].dimensions for fact in facts)
    ]
    if not (scope and facts and shared):
        return {}
    within = {name: allowed(whole.values.get(name, ()), names) for name, names in scope.items()}
    where = " AND ".join(f"{identity_column(catalog, name)} IN {{{name}:Array(String)}}" for name in within)
    lists = ", ".join(f"groupUniqArray({MAX_VALUES + 1})({identity_column(catalog, name)})" for name in shared)
    found: dict[str, set[str]] = defaultdict(set)
    for fact in facts:
        sql = f"SELECT {lists} FROM {fact_table(whole.version, fact)} WHERE {where}"
        (row,) = select(Statement.model_validate({"sql": sql, "parameters": within}))
        for name, values in zip(shared, row, strict=True):
            found[name].update(values)
    return {
        name: [_openers(own, whole.values.get(name, ())) for own in sorted(values)]
        for name, values in found.items()
        if 0 < len(values) <= MAX_VALUES
    }


def _openers(own: str, values: Sequence[Value]) -> list[str]:
    """Scopes are compared in any letter case, so a name that could also mean another value opens nothing here."""

    def names(value: Value) -> set[str]:
        return {value.name.casefold(), identity(value).casefold()}

    mine = {name for value in values if identity(value) == own for name in names(value)}
    return sorted(mine - {name for value in values if identity(value) != own for name in names(value)})
