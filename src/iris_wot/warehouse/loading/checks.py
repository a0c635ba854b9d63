"""Reading a catalog file, with every fault reported at once, each at its place."""

import codecs
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import PurePath

from iris_wot.documents import parse, parse_yaml
from iris_wot.errors import Invalid, unknown
from iris_wot.warehouse.catalog import PERIOD, Catalog, Column, Fact, Metric, RecordColumn, Table
from iris_wot.warehouse.files.dates import readings
from iris_wot.warehouse.loading.expressions import Compiler, Kind
from iris_wot.warehouse.naming import NAME

Faults = Iterator[tuple[str, str]]

MAX_FAULTS = 50
CATALOG_NAME = re.compile(r"[A-Za-z0-9][A-Za-z0-9_-]{0,63}")


def parse_catalog(content: bytes | str, source: str) -> Catalog:
    catalog = parse(Catalog, parse_yaml(content, source), source)
    if lines := [f"- {place}: {message}" for place, message in faults(catalog)]:
        more = [f"- and {len(lines) - MAX_FAULTS} more"] if len(lines) > MAX_FAULTS else []
        raise Invalid("\n".join([f"{source} is not valid:", *lines[:MAX_FAULTS], *more]))
    return catalog


def faults(catalog: Catalog) -> Faults:
    if not CATALOG_NAME.fullmatch(catalog.name):
        yield "name", "Use up to 64 letters, digits, hyphens and underscores."
    if not re.fullmatch(r"[A-Z]{3}", catalog.currency):
        yield "currency", "Use an ISO 4217 code, such as EUR."
    if not 1900 <= catalog.as_of.year < 2299:
        yield "as_of", "Give a date from 1900 to 2298."
    for section in ("tables", "facts", "dimensions", "columns", "metrics"):
        yield from _names(section, getattr(catalog, section))
        if section not in ("dimensions", "columns") and not getattr(catalog, section):
            yield section, "Declare at least one."
    for name, table in catalog.tables.items():
        yield from _table(catalog, name, table)
    for name, fact in catalog.facts.items():
        yield from _fact(catalog, f"facts.{name}", fact)
        if all(metric.fact != name for metric in catalog.metrics.values()):
            yield f"facts.{name}", "No metric uses it. Add one, or remove it."
    taken = {PERIOD, *(f"{name}_key" for name, dimension in catalog.dimensions.items() if dimension.key_label)}
    for name in catalog.dimensions:
        if name in taken:
            yield f"dimensions.{name}", "A result uses this name for a column of its own. Choose another."
        if all(name not in fact.dimensions for fact in catalog.facts.values()):
            yield f"dimensions.{name}", "No fact lists it. Add it to a fact's `dimensions`, or remove it."
    for name, column in catalog.columns.items():
        if name in catalog.metrics:
            yield f"columns.{name}", "A metric has this name. Choose another."
        if all(name not in (fact.columns or ()) for fact in catalog.facts.values()):
            yield f"columns.{name}", "No fact lists it. Add it to a fact's `columns`, or remove it."
        yield from _bands(f"columns.{name}", column)
    for name, metric in catalog.metrics.items():
        if name in taken or name in catalog.dimensions:
            yield f"metrics.{name}", "A dimension has this name. Choose another."
        yield from _metric(catalog, f"metrics.{name}", metric)
    yield from _overviews(catalog)
    yield from _open_questions(catalog)


def _open_questions(catalog: Catalog) -> Faults:
    columns = [name for fact in catalog.facts for name in catalog.columns_of(fact)]
    for key, question in catalog.open_questions.items():
        if not question.choices:
            yield f"open_questions.{key}.choices", "Give at least one."
        kinds = {"metric": catalog.metrics, "column": columns, "dimension": catalog.dimensions, "fact": catalog.facts}
        for kind, known in kinds.items():
            for name in (name for name in getattr(question, f"{kind}s") if name not in known):
                yield f"open_questions.{key}.{kind}s", unknown(kind, name, known)


def _overviews(catalog: Catalog) -> Faults:
    yield from _names("topics", catalog.topics)
    lists = {"headlines": catalog.headlines} | {f"topics.{n}.metrics": own.metrics for n, own in catalog.topics.items()}
    for place, names in lists.items():
        yield from ((place, unknown("metric", name, catalog.metrics)) for name in names if name not in catalog.metrics)
    for name, topic in catalog.topics.items():
        for cut in (cut for cut in topic.by if cut not in catalog.dimensions):
            yield f"topics.{name}.by", unknown("dimension", cut, catalog.dimensions)


def _bands(place: str, column: RecordColumn) -> Faults:
    if list(column.bands) != sorted(set(column.bands)) or (column.bands and column.unit == "date"):
        yield f"{place}.bands", "Give a number's edges, each larger than the one before."


def _names(place: str, names: Iterable[str]) -> Faults:
    for name in names:
        if not NAME.fullmatch(name):
            yield f"{place}.{name}", "A name is up to 60 lower-case letters, digits and single underscores: `due_date`."


def _expression(compiler: Compiler, place: str, text: str | None, kind: Kind | None = None) -> Faults:
    try:
        if text is not None:
            compiler.compile(text, kind)
    except Invalid as error:
        yield place, str(error)


def _table(catalog: Catalog, name: str, table: Table) -> Faults:
    place = f"tables.{name}"
    yield from _names(f"{place}.columns", table.columns)
    yield from _names(f"{place}.references", table.references)
    if not table.columns:
        yield f"{place}.columns", "Declare at least one."
    yield from _file(catalog, name, place, table)
    for number, more in enumerate(table.also):
        here = f"{place}.also.{number}"
        yield from _file(catalog, name, here, more)
        if table.clickhouse or more.clickhouse or more.key or more.references or more.also:
            yield here, "This describes one more file of a table of files. The key and the references are the table's."
        for column, declared in more.columns.items():
            if column not in table.columns or table.columns[column].type != declared.type:
                yield f"{here}.columns.{column}", "The table must have this column, with the same type."
    for column in table.key:
        if column not in table.columns:
            yield f"{place}.key", unknown(f"column of {name}", column, table.columns)
    for label, reference in table.references.items():
        here = f"{place}.references.{label}"
        target = catalog.tables.get(reference.table)
        if target is None:
            yield f"{here}.table", unknown("table", reference.table, catalog.tables)
        elif len(target.key) != len(reference.by):
            key = f"its key is {', '.join(target.key)}" if target.key else "it declares no `key`"
            yield f"{here}.by", f"This must match the whole key of {reference.table}, or rows could multiply; {key}."
        else:
            for own, other in zip(reference.by, target.key, strict=True):
                if own not in table.columns:
                    yield f"{here}.by", unknown(f"column of {name}", own, table.columns)
                elif other in target.columns and table.columns[own].type != target.columns[other].type:
                    yield f"{here}.by", f"{own} and {reference.table}.{other} must have the same type."


def _file(catalog: Catalog, name: str, place: str, table: Table) -> Faults:
    path = PurePath(table.file)
    if table.clickhouse:
        if table.file:
            yield place, "A table has a `file` or a `clickhouse` table, and not both."
        for key in ("skip_lines", "rows", "header_rows", "fill_down", "across", "currency_column"):
            if getattr(table, key) != Table.model_fields[key].default:
                yield f"{place}.{key}", "Only a file has this. For a ClickHouse table, use `where` or a view."
    elif not path.parts or path.is_absolute() or ".." in path.parts:
        yield f"{place}.file", "Give a path inside the data folder."
    try:
        if table.encoding:
            "".encode(codecs.lookup(table.encoding).name)
    except LookupError:
        yield f"{place}.encoding", f"{table.encoding!r} is no encoding. Use a name such as utf-8 or cp1252."
    for column, declared in table.columns.items():
        yield from _column(f"{place}.columns.{column}", declared)
    compiler = Compiler(catalog.tables, name)
    yield from _expression(compiler, f"{place}.where", table.where, "boolean")
    if compiler.routes:
        yield f"{place}.where", "Use the table's own columns here. A fact's `where` may follow references."


def _column(place: str, column: Column) -> Faults:
    for key in ("format", "latest_year", "month_end"):
        if getattr(column, key) and column.type != "date":
            yield f"{place}.{key}", f"Only a date has a {key}."
    if column.times is not None and (column.type != "decimal" or not column.times):
        yield f"{place}.times", "Only a decimal is multiplied, and not by 0."
    if column.value and column.type != "text" and (column.type != "date" or not _is_day(column.value)):
        yield f"{place}.value", "Give a text, or a date as 2024-12-31."


def _is_day(text: str) -> bool:
    with suppress(ValueError):
        return set(readings(text).values()) == {text}
    return False


def _fact(catalog: Catalog, place: str, fact: Fact) -> Faults:
    for name in fact.dimensions:
        if name not in catalog.dimensions:
            yield f"{place}.dimensions.{name}", unknown("dimension", name, catalog.dimensions)
        elif catalog.dimensions[name].key_label and name not in fact.keys:
            yield f"{place}.keys", f"{name} has a `key_label`, so give its key here."
    for name in fact.keys:
        if name not in fact.dimensions or not getattr(catalog.dimensions.get(name), "key_label", None):
            yield f"{place}.keys.{name}", "A key belongs to one of this fact's dimensions that has a `key_label`."
    if fact.undecided and fact.kind != "stock":
        yield f"{place}.undecided", "Remove this, now that the fact is said to be a flow."
    if fact.table not in catalog.tables:
        yield f"{place}.table", unknown("table", fact.table, catalog.tables)
        return
    compiler = Compiler(catalog.tables, fact.table)
    if not fact.date:
        yield f"{place}.date", "Name the column that dates each row, or write a date: DATE '2024-12-31'."
    yield from _expression(compiler, f"{place}.date", fact.date or None, "date")
    yield from _expression(compiler, f"{place}.where", fact.where, "boolean")
    yield from _expression(compiler, f"{place}.subject", fact.subject)
    yield from _expression(compiler, f"{place}.once", fact.once, "date")
    if fact.once and not (fact.kind == "flow" and fact.record):
        yield f"{place}.once", "Only a flow that has a `record` can count each once."
    for section, expressions in (("dimensions", fact.dimensions), ("keys", fact.keys)):
        for name, text in expressions.items():
            yield from _expression(compiler, f"{place}.{section}.{name}", text)
    for text in fact.record.key if fact.record else ():
        yield from _expression(compiler, f"{place}.record.key", text)
    dates = [name for name in fact.columns or () if name in catalog.columns and catalog.columns[name].unit == "date"]
    for name, text in (fact.columns or {}).items():
        if name not in catalog.columns:
            yield f"{place}.columns.{name}", unknown("column", name, catalog.columns)
        else:
            yield from _expression(compiler, f"{place}.columns.{name}", text, "date" if name in dates else "number")
    if fact.originated and fact.originated not in dates:
        yield f"{place}.originated", unknown("date among this fact's `columns`", fact.originated, dates)


def _metric(catalog: Catalog, place: str, metric: Metric) -> Faults:
    for name in metric.companions:
        if name not in catalog.metrics:
            yield f"{place}.companions", unknown("metric", name, catalog.metrics)
    if metric.derived or metric.kind == "derived" or metric.unit == "points":
        yield place, "Only IRIS derives a metric. Its kind is sum, count, distinct or ratio, and it is not in points."
    if metric.each:
        yield from _bands(f"{place}.each", metric.each)
        if metric.kind != "sum":
            yield f"{place}.each", "Only a sum has a part for each record."
    budget = catalog.metrics.get(metric.budget or "")
    if metric.budget and not (budget and budget.unit == metric.unit and budget != metric):
        yield f"{place}.budget", "Name another metric, in the same unit."
    flow = catalog.metrics.get(metric.flow or "")
    if metric.flow and not (
        flow and flow.unit == metric.unit and getattr(catalog.facts.get(flow.fact), "kind", "") == "flow"
    ):
        yield f"{place}.flow", "Name a flow, in the same unit."
    if metric.apart and metric.apart not in getattr(catalog.facts.get(metric.fact), "dimensions", ()):
        yield f"{place}.apart", "Name one of its fact's dimensions."
    if metric.write_offs and not _is_written_off(catalog, metric, catalog.metrics.get(metric.write_offs)):
        yield (
            f"{place}.write_offs",
            "Name a flow's sum in this stock's unit. Both facts need the same kind of `record` key.",
        )
    if (metric.value is None) != (metric.kind == "count"):
        yield f"{place}.value", "A count has no `value`, and every other kind needs one."
    if (metric.per is None) == (metric.kind == "ratio"):
        yield f"{place}.per", "A ratio needs `per`, its denominator, and no other kind has one."
    if metric.kind in ("count", "distinct") and metric.unit != "count":
        yield f"{place}.unit", "The unit of a count is `count`."
    if metric.kind == "sum" and metric.unit == "percent":
        yield f"{place}.unit", "Percentages do not add up. Declare a ratio, with its weight in `per`."
    fact = catalog.facts.get(metric.fact)
    if fact is None:
        yield f"{place}.fact", unknown("fact", metric.fact, catalog.facts)
    elif fact.table in catalog.tables:
        compiler = Compiler(catalog.tables, fact.table)
        yield from _expression(
            compiler, f"{place}.value", metric.value, None if metric.kind == "distinct" else "number"
        )
        yield from _expression(compiler, f"{place}.per", metric.per, "number")
        yield from _expression(compiler, f"{place}.where", metric.where, "boolean")


def _is_written_off(catalog: Catalog, stock: Metric, flow: Metric | None) -> bool:
    if flow is None or (stock.kind, flow.kind, stock.unit) != ("sum", "sum", flow.unit):
        return False
    keys = []
    for metric, kind in ((stock, "stock"), (flow, "flow")):
        fact = catalog.facts.get(metric.fact)
        if not (fact and fact.kind == kind and fact.record and fact.table in catalog.tables):
            return False
        with suppress(Invalid):  # told at the key's own place
            keys.append([Compiler(catalog.tables, fact.table).compile(text).kind for text in fact.record.key])
    return keys[:1] == keys[-1:]
