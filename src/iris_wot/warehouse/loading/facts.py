"""Building each fact's table from the staged ones. See `layout` for what comes out."""

from collections.abc import Iterable, Iterator, Mapping

from iris_wot.errors import Invalid
from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Metric
from iris_wot.warehouse.layout import (
    BLANK,
    RECORD,
    SCALE,
    SUBJECT,
    counted_column,
    former_column,
    key_column,
    own_column,
    per_column,
)
from iris_wot.warehouse.loading.expressions import Compiler, Route, alias
from iris_wot.warehouse.loading.records import recurs, repeats, round_edges
from iris_wot.warehouse.loading.stage import Stage
from iris_wot.warehouse.source import Coverage

MAX_VALUES = 100_000

_ENGINE = "ENGINE = MergeTree ORDER BY _day SETTINGS fsync_after_insert = 1, fsync_part_directory = 1"


def check_fact(stage: Stage, name: str) -> list[str]:
    """Refuse rows that no period could hold, and warn of references that lead nowhere."""
    catalog, fact = stage.catalog, stage.catalog.facts[name]
    compiler = Compiler(catalog.tables, fact.table)
    day = compiler.compile(fact.date).sql
    _columns(stage, name, compiler)
    rows = _rows(stage, name, compiler)
    routes = sorted(compiler.routes)
    tests = [f"{day} IS NULL", f"{day} > '{catalog.as_of}'", *(f"{alias(route)}._line IS NULL" for route in routes)]
    place = f"({alias(())}._origin, {alias(())}._line)"
    (found,) = stage.select(f"SELECT {', '.join(f'(countIf({t}), minIf({place}, {t}))' for t in tests)} {rows}")
    (undated, first_undated), (late, first_late), *orphans = found
    if undated:
        raise Invalid(f"{stage.place(*first_undated)} has no date, and each row of fact {name} needs one.")
    if late:
        raise Invalid(
            f"{stage.place(*first_late)} is dated after {catalog.as_of}, the catalog's `as_of`. "
            "Move `as_of` to the last day of the data."
        )
    return [
        f"Fact {name}: {'.'.join(route)} leads to no row for {count:,} of its rows, first at {stage.place(*first)}. "
        f"They are kept, under {BLANK}."
        for route, (count, first) in zip(routes, orphans, strict=True)
        if count
    ]


def build_facts(stage: Stage, earlier: Mapping[str, str]) -> dict[str, str]:
    """Each fact's table, still under a staging name. `earlier` has the tables that some are to continue."""
    catalog = stage.catalog
    selects = {}
    for name, fact in catalog.facts.items():
        compiler = Compiler(catalog.tables, fact.table)
        columns = _columns(stage, name, compiler)
        listed = ", ".join(f"{sql} AS {quoted(column)}" for column, sql in columns.items())
        selects[name] = f"SELECT {listed} {_rows(stage, name, compiler)}"
        if fact.once and name in earlier:
            selects[name] += f" AND {RECORD} NOT IN (SELECT {RECORD} FROM {earlier[name]})"
        if fact.once:
            selects[name] += f" ORDER BY {compiler.compile(fact.once).sql} LIMIT 1 BY {RECORD}"
    latest = {name: _latest_names(stage, name, selects) for name, d in catalog.dimensions.items() if d.key_label}
    tables = {}
    for name, select in selects.items():
        for dimension in catalog.facts[name].keys:
            select = (
                f"SELECT named.*, toLowCardinality(assumeNotNull(latest._name)) AS {quoted(dimension)} "
                f"FROM ({select}) AS named "
                f"LEFT JOIN {latest[dimension]} AS latest ON named.{key_column(dimension)} = latest._key"
            )
        tables[name] = stage.create(f"_fact_{name}", f"{_ENGINE} AS {select}")
    return tables


def measure(stage: Stage, name: str, table: str) -> tuple[int, Coverage | None]:
    fact = stage.catalog.facts[name]
    snapshots = "arraySort(groupUniqArray(_day))" if fact.kind == "stock" else "[]"
    sizes = "".join(f", uniq({quoted(dimension)})" for dimension in fact.dimensions)
    ((rows, first, last, days, *counts),) = stage.select(
        f"SELECT count(), min(_day), max(_day), {snapshots}{sizes} FROM {table}"
    )
    for dimension, count in zip(fact.dimensions, counts, strict=True):
        if count > MAX_VALUES:
            raise Invalid(
                f"Dimension {dimension} has about {count:,} values, over the limit of {MAX_VALUES:,}. "
                "Group them, or count them with a metric of kind `distinct`."
            )
    if not rows:
        return 0, None
    return rows, Coverage(
        first=first,
        last=last,
        snapshots=days,
        recurs=recurs(stage, name, table),
        repeats=repeats(stage, name, table),
        edges=round_edges(stage, name, table),
    )


def _columns(stage: Stage, name: str, compiler: Compiler) -> dict[str, str]:
    fact = stage.catalog.facts[name]
    columns = {"_day": f"assumeNotNull(toDate32({compiler.compile(fact.date).sql}))"}
    if fact.subject is not None:
        # Subjects are only counted, so a name or a number that serves as one is not kept.
        columns[SUBJECT] = f"sipHash64(toString({compiler.compile(fact.subject).sql}))"
    if fact.record:
        first, *others = (compiler.compile(text).sql for text in fact.record.key)
        joined = ", ".join(f"toString({sql})" for sql in (first, *others))
        columns[RECORD] = f"concatWithSeparator(' / ', {joined})" if others else first
    for column, text in (fact.columns or {}).items():
        sql, dated = compiler.compile(text).sql, stage.catalog.columns[column].unit == "date"
        columns[own_column(column)] = f"toDate32({sql})" if dated else f"toDecimal128({sql}, {SCALE})"
    shown = {former_column(d) if d in fact.keys else d: text for d, text in fact.dimensions.items()}
    for column, text in (shown | {key_column(d): text for d, text in fact.keys.items()}).items():
        columns[column] = f"toLowCardinality(ifNull(toString({compiler.compile(text).sql}), '{BLANK}'))"
    for metric, declared in stage.catalog.metrics.items():
        if declared.fact == name:
            columns.update(_metric(metric, declared, compiler))
    return columns


def _metric(name: str, metric: Metric, compiler: Compiler) -> Iterator[tuple[str, str]]:
    where = compiler.compile(metric.where or "true").sql
    if metric.value is None:
        yield name, f"toUInt8(ifNull({where}, false))"
        return
    value = compiler.compile(metric.value).sql
    if metric.kind == "distinct":
        yield name, f"if({where}, {value}, NULL)"
    elif metric.per is None:
        yield name, f"toDecimal128(if({where}, {value}, 0), {SCALE})"
        if metric.where:
            yield counted_column(name), f"toUInt8(ifNull({where}, false))"
    else:
        # A row that lacks one side of a ratio is left out of both, or it would count as a zero.
        per = compiler.compile(metric.per).sql
        whole = f"{where} AND {value} IS NOT NULL AND {per} IS NOT NULL"
        yield name, f"toDecimal128(ifNull(if({whole}, {value}, 0), 0), {SCALE})"
        yield per_column(name), f"toDecimal128(ifNull(if({whole}, {per}, 0), 0), {SCALE})"


def _rows(stage: Stage, name: str, compiler: Compiler) -> str:
    fact = stage.catalog.facts[name]
    where = compiler.compile(fact.where or "true").sql
    joins = "".join(_joins(stage, fact.table, sorted(compiler.routes)))
    return f"FROM {stage.kept(fact.table)} AS {alias(())}{joins} WHERE {where}"


def _joins(stage: Stage, root: str, routes: Iterable[Route]) -> Iterator[str]:
    tables = stage.catalog.tables
    reached: dict[Route, str] = {(): root}
    for route in routes:
        reference = tables[reached[route[:-1]]].references[route[-1]]
        reached[route] = reference.table
        pairs = zip(reference.by, tables[reference.table].key, strict=True)
        on = " AND ".join(f"{alias(route[:-1])}.{quoted(own)} = {alias(route)}.{quoted(key)}" for own, key in pairs)
        yield f" LEFT JOIN {stage.kept(reference.table)} AS {alias(route)} ON {on}"


def _latest_names(stage: Stage, dimension: str, selects: dict[str, str]) -> str:
    """Each key's latest name in any fact. Of two on one day, the commoner wins."""
    seen = " UNION ALL ".join(
        f"SELECT toString({key_column(dimension)}) AS _key, toString({former_column(dimension)}) AS _was, _day, "
        f"count() AS _rows FROM ({select}) GROUP BY _key, _was, _day"
        for name, select in selects.items()
        if dimension in stage.catalog.facts[name].keys
    )
    name = f"if(_key = '{BLANK}', _key, argMax(_was, (_was != '{BLANK}', _day, _rows, _was)))"
    select = f"SELECT _key, {name} AS _name FROM ({seen}) GROUP BY _key"
    return stage.create(f"_names_{dimension}", f"ENGINE = MergeTree ORDER BY tuple() AS {select}")
