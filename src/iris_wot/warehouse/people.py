"""Which dimensions of a version name people or customers, and what its customers can be counted by.

It is read from the catalog and the fact tables alone, so it holds for a version however it was loaded.
"""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field

from iris_wot.warehouse.catalog import Catalog, Fact, Table
from iris_wot.warehouse.drafting.words import says, subject, whom
from iris_wot.warehouse.layout import BLANK, SUBJECT, Rows, fact_table, key_column, quoted
from iris_wot.warehouse.registry import Entry
from iris_wot.warehouse.result import Statement

#: With fewer values than this, a column may be one-to-one with an identifier by chance. So may one of branches or
#: countries, with fewer than `MANY`.
FEW, MANY = 8, 20
#: Values that each stand for fewer customers or records than this point at them.
CROWD = 5
#: Two capitalised words, or a serial number.
_NAME_LIKE = r"\p{Lu}\S*\s(.*\s)?\p{Lu}|[0-9]{3}"

Select = Callable[[Statement], Rows]


@dataclass
class People:
    names: set[str] = field(default_factory=set)
    """Dimensions."""
    subjects: dict[str, str] = field(default_factory=dict)
    """For each fact that declares no subject, the column of its table that tells its customers apart."""
    uncounted: set[str] = field(default_factory=set)
    """Facts whose file told customers apart, and whose table does not."""


@dataclass(frozen=True)
class _Identifier:
    column: str | None
    """Of the fact's table. None is the record's own, which the table does not keep."""
    heading: str


def find_people(entry: Entry, select: Select) -> People:
    catalog, found = entry.catalog, People()
    for name, fact in catalog.facts.items():
        table = catalog.tables[fact.table]
        headings = {each: _headings(catalog, fact, each) for each in fact.dimensions}
        identifiers = list(_identifiers(catalog, name))
        telling: dict[str, int] = {}
        if name in entry.coverage and fact.dimensions:
            for identifier in identifiers:
                telling |= _telling(entry, name, identifier, headings, select)
            if entry.is_upload:
                telling |= _name_like(entry, name, headings, select)
        found.names |= {*telling, *(each for each, texts in headings.items() if _says_person(texts, table))}
        if fact.subject:
            continue
        codes = (column for column, declared in table.columns.items() if declared.type in ("text", "integer"))
        customers = {column for column in codes if whom(_heading(table, column)) == "customer"}
        columns = [
            *(each.column for each in identifiers if whom(each.heading) == "customer"),
            *(each for each, texts in headings.items() if "customer" in map(whom, texts)),
            # The fewer its values, the fewer customers a group is taken to have, which errs on the safe side.
            *sorted(telling, key=telling.__getitem__),
            *(each.column for each in identifiers if says(each.heading, "holding") and not customers),
        ]
        if column := next(filter(None, columns), None):
            found.subjects[name] = column
        elif customers and not customers & set(table.key):
            found.uncounted.add(name)
    told = {name: each.personal for name, each in catalog.dimensions.items() if each.personal is not None}
    found.names = {name for name in catalog.dimensions if told.get(name, name in found.names)}
    return found


def _heading(table: Table, expression: str) -> str:
    """That of a plain column. `loan.customer.name` is headed `customer name`."""
    if not re.fullmatch(r"[\w.]+", expression := re.sub(r'^lower\("?(\w+)"?\)$', r"\1", expression)):
        return ""
    column = table.columns.get(expression)
    return (column and column.header) or " ".join(expression.split(".")[-2:])


def _headings(catalog: Catalog, fact: Fact, dimension: str) -> tuple[str, ...]:
    column = _heading(catalog.tables[fact.table], fact.dimensions[dimension])
    return dimension, catalog.dimensions[dimension].label.en, column


def _is_grouping(*headings: str) -> bool:
    return any(says(text, "category") or says(text, "grouping") for text in headings)


def _says_person(headings: tuple[str, ...], table: Table) -> bool:
    if whom(headings[0]) or whom(headings[1]):
        return True
    if _is_grouping(*headings):
        return False
    # A bare `Name` is that of whatever a row is.
    bare = says(headings[2], "name") and not _is_grouping(*(_heading(table, column) for column in table.key))
    return bare or bool(whom(headings[2])) or any(says(text, "person") for text in headings)


def _identifiers(catalog: Catalog, name: str) -> Iterator[_Identifier]:
    """Those of customers and records, and not those of branches or banks."""
    fact = catalog.facts[name]
    table = catalog.tables[fact.table]
    if fact.subject:
        heading = _heading(table, fact.subject)
        yield _Identifier(SUBJECT, heading if heading and not subject(heading) else "customer")
    counted = {
        key: metric.value
        for key, metric in catalog.metrics.items()
        if metric.fact == name and metric.kind == "distinct" and metric.value and not metric.where
    }
    used = set(re.findall(r"\w+", " ".join([fact.date, *fact.dimensions.values(), *counted.values()])))
    own = table.key or [column for column in table.columns if says(_heading(table, column), "identifier")]
    found = [
        *(_Identifier(key, _heading(table, value)) for key, value in counted.items()),
        *[_Identifier(None, _heading(table, column)) for column in own if column not in used][:1],
    ]
    yield from (each for each in found if whom(each.heading) or not _is_grouping(each.heading))


def _name_like(entry: Entry, name: str, headings: dict[str, tuple[str, ...]], select: Select) -> dict[str, int]:
    """The dimensions whose many values read as names, with or without an identifier beside them."""
    if not (doubtful := [dimension for dimension, texts in headings.items() if not _is_grouping(*texts)]):
        return {}
    counts = (f"(uniq({each}), uniqIf({each}, match({each}, {{like:String}})))" for each in map(quoted, doubtful))
    sql = f"SELECT {', '.join(counts)} FROM {fact_table(entry.version, name)}"
    (found,) = select(Statement(sql=sql, parameters={"like": _NAME_LIKE}))
    return {
        each: values
        for each, (values, like) in zip(doubtful, found, strict=True)
        if values >= MANY and like >= 0.8 * values
    }


def _telling(
    entry: Entry, name: str, identifier: _Identifier, headings: dict[str, tuple[str, ...]], select: Select
) -> dict[str, int]:
    """The dimensions that stand for an identifier, each with its number of values."""
    fact, table = entry.catalog.facts[name], fact_table(entry.version, name)
    if identifier.column:
        rows = f"SELECT *, {quoted(identifier.column)} AS _who FROM {table} WHERE _who IS NOT NULL"
    else:
        rows = f"SELECT *, rowNumberInAllBlocks() AS _who FROM {table}"
        key = entry.catalog.tables[fact.table].key
        if len(key) > 1 or (fact.kind == "stock" and not key):  # a record stands at each date
            rows += f" WHERE _day = (SELECT _day FROM {table} GROUP BY _day ORDER BY count() DESC, _day LIMIT 1)"
    counts = []
    for dimension in headings:
        column = quoted(key_column(dimension) if dimension in fact.keys else dimension)
        filled = f"{column} != {{blank:String}}"
        like = f"uniqIf({column}, match({quoted(dimension)}, {{like:String}}))"
        counts.append(f"(uniqIf({column}, {filled}), uniqIf(cityHash64({column}, _who), {filled}), {like})")
    standing = "uniq(_who, _day)" if fact.kind == "stock" else "uniq(_who)"
    sql = f"SELECT uniq(_who), count() < {CROWD} * {standing}, {', '.join(counts)} FROM ({rows})"
    ((everyone, has_few_rows, *found),) = select(Statement(sql=sql, parameters={"blank": BLANK, "like": _NAME_LIKE}))
    sure = bool(whom(identifier.heading)) or says(identifier.heading, "holding")
    telling = {}
    for (dimension, texts), (values, pairs, name_like) in zip(headings.items(), found, strict=True):
        one_to_one = values >= 0.9 * pairs
        if _is_grouping(*texts):
            tells = sure and one_to_one and values >= MANY
        elif not (sure or has_few_rows):
            # The identifier may as well number states as customers, so only its own label is in doubt.
            is_label = one_to_one and everyone >= 0.9 * pairs and values >= MANY
            tells = is_label and (entry.is_upload or name_like >= 0.8 * values)
        elif values >= FEW and one_to_one:
            tells = True
        else:
            # A doubt counts against an upload, whose groups of this size are withheld in any case.
            doubt = pairs < CROWD * values if values >= FEW else one_to_one and 2 * pairs >= everyone and values > 1
            tells = doubt and (entry.is_upload or name_like >= 0.8 * values)
        if tells:
            telling[dimension] = values
    return telling
