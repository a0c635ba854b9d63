"""A user's scope, and the values that it lets them see. Whatever is in doubt is left out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Catalog, Dimension, Language
from iris_wot.warehouse.layout import SUBJECT, Rows, fact_table, former_column, identity_column, key_column
from iris_wot.warehouse.people import holders
from iris_wot.warehouse.redaction import redacted
from iris_wot.warehouse.registry import Entry
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.source import Nesting, Source, Value

Scope = Mapping[str, Sequence[str]]


def normalized(scope: Scope | None) -> dict[str, tuple[str, ...]]:
    merged: dict[str, set[str]] = defaultdict(set)
    for dimension, values in (scope or {}).items():
        merged[dimension.strip().lower()].update([values] if isinstance(values, str) else values)
    return {dimension: tuple(sorted(merged[dimension])) for dimension in sorted(merged)}


def scope_name(scope: Scope, catalog: Catalog, language: Language) -> str:
    """`region = Bretagne, Normandie; product = Mortgage`."""
    labels = {name: each.label.to(language) for name, each in catalog.dimensions.items()}
    return "; ".join(f"{labels.get(name, name)} = {', '.join(keys)}" for name, keys in sorted(scope.items()))


def unscoped(catalog: Catalog, fact: str, scope: Scope) -> list[str]:
    """The scope's dimensions that a fact lacks. With any, its rows cannot be told to be the user's."""
    return [dimension for dimension in scope if dimension not in catalog.facts[fact].dimensions]


def identity(value: Value) -> str:
    return value.name if value.key is None else value.key


def shown_names(dimension: Dimension, values: Sequence[Value]) -> dict[str, str]:
    """By identity. No two are the same: a name that several keys share carries its key."""
    uses = Counter(value.name.casefold() for value in values if value.key is not None)
    return {
        identity(value): value.name + f" ({dimension.key_label} {value.key})" * (uses[value.name.casefold()] > 1)
        for value in values
    }


def matching(text: str, values: Sequence[Value]) -> list[Value]:
    """The values that a name means, whatever its letter case unless it is spelt exactly. Failing those, a key."""
    if exact := [value for value in values if value.name == text]:
        return exact
    return [value for value in values if text.casefold() in (value.name.casefold(), (value.key or "").casefold())]


def allowed(values: Sequence[Value], names: Iterable[str]) -> list[str]:
    """A name that several keys share opens none of them: such a scope is written with the key."""
    found: list[str] = []
    for name in names:
        alike = [value for value in values if value.key == name.strip()] or matching(name.strip(), values)
        if len(alike) == 1 or all(value.key is None for value in alike):
            found += map(identity, alike)
    return sorted(set(found))


def read_source(
    entry: Entry,
    catalog: Catalog,
    select: Callable[[Statement], Rows],
    scope: Scope,
    whole: Source | None,
    nesting: dict[str, Nesting],
    discreet: Collection[str] = (),
    records: bool = False,
) -> Source:
    """What a version holds within a scope, whose names are looked up in the `whole` source.

    `catalog` is as much of the entry's as the user may have. The `discreet` dimensions list no value whose group is
    under its `min_cell`, so that nothing made from the source can suggest one.
    """
    coverage = {name: covered for name, covered in entry.coverage.items() if name in catalog.facts}
    within = {d: allowed(whole.values.get(d, ()), names) for d, names in scope.items()} if whole else {}
    facts = [name for name in coverage if not unscoped(catalog, name, scope)]
    where = " AND ".join(f"{identity_column(catalog, d)} IN {{{d}:Array(String)}}" for d in within if facts) or "true"
    found: dict[str, dict[tuple[str, str | None], set[str]]] = {name: defaultdict(set) for name in catalog.dimensions}
    left_out = False
    for name in facts:
        fact = catalog.facts[name]
        lists = ", ".join(
            f"groupUniqArray(({quoted(d)}, {key_column(d)}, {former_column(d)}))"
            if d in fact.keys
            else f"groupUniqArray({quoted(d)})"
            for d in fact.dimensions
        )
        if lists:
            sql = f"SELECT {lists} FROM {fact_table(entry.version, name)} WHERE {where}"
            (row,) = select(Statement.model_validate({"sql": sql, "parameters": within}))
            for dimension, items in zip(fact.dimensions, row, strict=True):
                if dimension in discreet:
                    sql = holders(entry, name, dimension, SUBJECT if fact.subject else None, where)
                    ((sizes,),) = select(Statement.model_validate({"sql": sql, "parameters": within}))
                    items = [value for value, size in sizes if size >= catalog.min_cell]
                    left_out |= len(items) < len(sizes)
                for item in items:
                    shown, key, was = item if dimension in fact.keys else (item, None, item)
                    found[dimension][shown, key].add(was)
    values = {
        dimension: tuple(
            Value(name=name, key=key, former_names=tuple(sorted(names[name, key] - {name})))
            for name, key in sorted(names)
        )
        for dimension, names in found.items()
    }
    # What a catalog says may name a hidden customer, unless its data is made up.
    hides = catalog.dimensions.keys() != entry.catalog.dimensions.keys() and not catalog.synthetic
    if scope or left_out or hides:
        catalog = redacted(catalog, values)
    return Source(
        catalog=catalog,
        version=entry.version,
        scope=normalized(scope),
        values=values,
        coverage=coverage,
        nesting=nesting,
        records=records,
        layout=entry.layout,
    )
