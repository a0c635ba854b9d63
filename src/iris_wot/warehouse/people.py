"""Which dimensions of a version name people or customers, and what its customers can be counted by.

It is read from the catalog and the fact tables alone, so it holds for a version however it was loaded.
"""

import re
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field, replace
from statistics import median_high

from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Catalog, Fact, Table
from iris_wot.warehouse.drafting.looks import Looks, looks
from iris_wot.warehouse.drafting.words import may_name, says, subject, whom
from iris_wot.warehouse.layout import BLANK, SUBJECT, Rows, fact_table, key_column
from iris_wot.warehouse.registry import Entry
from iris_wot.warehouse.result import Statement

#: With fewer values than this, a column may be one-to-one with an identifier by chance. So may one of branches or
#: countries, with fewer than `MANY`.
FEW, MANY = 8, 20
#: Values that each stand for fewer customers or records than this point at them.
CROWD = 5

Select = Callable[[Statement], Rows]


@dataclass
class People:
    names: set[str] = field(default_factory=set)
    """Dimensions."""
    certain: set[str] = field(default_factory=set)
    """Those of `names` that are no guess, and so cannot be shown."""
    crowds: dict[str, int] = field(default_factory=dict)
    """By dimension of an upload, the customers or rows that its median value has. A few plain groups have no entry."""
    counters: dict[str, list[str]] = field(default_factory=dict)
    """For each fact that declares no subject, the columns of its table that tell its customers apart, best first."""
    told_apart: set[str] = field(default_factory=set)
    """Those of these facts whose file told customers apart, and so whose rows will not do."""

    @property
    def uncounted(self) -> set[str]:
        return self.told_apart - self.subjects.keys()

    @property
    def subjects(self) -> dict[str, str]:
        return {fact: columns[0] for fact, columns in self.counters.items() if columns}

    def showing(self, shown: Collection[str]) -> "People":
        """Without the guesses that the importer has overruled."""
        wrong = set(shown) - self.certain
        return replace(
            self,
            names=self.names - wrong,
            crowds={name: size for name, size in self.crowds.items() if name not in wrong},
            counters={fact: [each for each in found if each not in wrong] for fact, found in self.counters.items()},
        )


@dataclass(frozen=True)
class _Column:
    headings: tuple[str, ...]
    values: int
    looks: Looks
    crowd: int
    """The customers, or else the records, that its median value has."""
    by_customer: bool
    is_spread: bool
    """Each value has too many of them to be one customer."""


@dataclass(frozen=True)
class _Identifier:
    column: str | None
    """Of the fact's table. None is the record's own, which the table does not keep."""
    heading: str


def find_people(entry: Entry, select: Select) -> People:
    catalog, found = entry.catalog, People()
    for name, fact in catalog.facts.items():
        table, identifiers = catalog.tables[fact.table], list(_identifiers(catalog, name))
        ids = [each.column for each in identifiers if each.column and whom(each.heading) == "customer"]
        columns = {each: _column(entry, name, each, identifiers, ids, select) for each in fact.dimensions}
        telling: set[str] = set()
        headed = {key for key, each in columns.items() if _says_person(each.headings, table) and not _is_group(each)}
        named = [key for key, each in columns.items() if key in headed and "customer" in map(whom, each.headings)]
        suspects = {key: each for key, each in columns.items() if key not in named and _may_tell(each)}
        for identifier in identifiers if name in entry.coverage and suspects else ():
            telling |= _telling(entry, name, identifier, suspects, select)
        telling |= {key for key, each in columns.items() if _reads_as_names(each, entry.is_upload)}
        found.names |= headed | telling
        for key, each in columns.items():
            if ids and key in headed and each.crowd == 1 and (each.values >= FEW or each.looks.names):
                found.certain.add(key)
            if entry.is_upload and each.values and not _is_ordinary(each):
                found.crowds[key] = max(each.crowd, found.crowds.get(key, 0))
        if fact.subject:
            continue
        codes = {column for column, declared in table.columns.items() if declared.type in ("text", "integer")}
        codes -= {fact.dimensions[key] for key in columns}
        customers = {column for column in codes if whom(_heading(table, column)) == "customer"}
        # A handful that recur are as likely to be the bank's own entities as its customers.
        many = [key for key in columns if key in telling and (columns[key].values >= FEW or columns[key].crowd < CROWD)]
        found.counters[name] = [
            *ids,
            *named,
            # The fewer its values, the fewer customers a group is taken to have, which errs on the safe side.
            *sorted(many, key=lambda key: columns[key].values),
            *(each.column for each in identifiers if each.column and says(each.heading, "holding") and not customers),
        ]
        if customers and not customers & set(table.key):
            found.told_apart.add(name)
    told = {name: each.personal for name, each in catalog.dimensions.items() if each.personal is not None}
    found.names = {name for name in catalog.dimensions if told.get(name, name in found.names)}
    found.certain = {name for name in found.names if told.get(name, name in found.certain)}
    return found


def holders(entry: Entry, name: str, dimension: str, who: str | None, where: str = "true") -> str:
    """SQL for one row: each value, with its number of `who` or else of records. A stock's stand at each date."""
    count = f"uniq({quoted(who)})" if who else "count()"
    daily = ", _day" * (not who and entry.catalog.facts[name].kind == "stock")
    rows = f"FROM {fact_table(entry.version, name)} WHERE {where} GROUP BY _value{daily}"
    groups = f"SELECT {quoted(dimension)} AS _value, {count} AS _size {rows}"
    return f"SELECT groupArray((_value, _most)) FROM (SELECT _value, max(_size) AS _most FROM ({groups}) GROUP BY 1)"


def _column(
    entry: Entry, name: str, dimension: str, identifiers: list[_Identifier], ids: list[str], select: Select
) -> _Column:
    fact, sizes = entry.catalog.facts[name], {}
    if name in entry.coverage:
        ((found,),) = select(Statement(sql=holders(entry, name, dimension, next(iter(ids), None)), parameters={}))
        sizes = {value: size for value, size in found if value != BLANK}
    crowd = median_high(sizes.values() or [0])
    # One customer may have several loans, and any number of payments.
    are_holdings = fact.kind == "stock" or any(
        not each.column and says(each.heading, "holding") for each in identifiers
    )
    is_spread = crowd >= CROWD if ids else are_holdings and crowd >= MANY
    return _Column(_headings(entry.catalog, fact, dimension), len(sizes), looks(sizes), crowd, bool(ids), is_spread)


def _is_group(column: _Column) -> bool:
    """Whether its values overrule a heading that names people. An adviser has many customers, and is still a person."""
    seen, is_customer = column.looks, "customer" in map(whom, column.headings)
    if seen.categories or (seen.countries and not is_customer):
        return True
    is_detail = any(says(text, "person") for text in column.headings)
    return column.is_spread and column.by_customer and not (seen.names or seen.firms or is_detail)


def _is_ordinary(column: _Column) -> bool:
    """The branches of a small file, which are no less harmless for having few customers each."""
    recurs = column.crowd > 1 and not column.looks.names
    return column.values < FEW and (_is_grouping(*column.headings) or column.looks.categories or recurs)


def _reads_as_names(column: _Column, is_upload: bool) -> bool:
    """With or without an identifier beside it."""
    seen = column.looks
    if _is_group(column):
        return False
    if any(map(may_name, column.headings)):
        return not (seen.public and column.is_spread)
    if seen.public or _is_place(*column.headings):
        return False
    if seen.firms:
        return True
    if _is_grouping(*column.headings) or column.is_spread:
        return False
    if column.values < FEW:
        return seen.names and column.crowd == 1 and column.values >= CROWD
    return seen.names or (seen.serials and is_upload) or (seen.phrases and column.values >= MANY)


def _heading(table: Table, expression: str) -> str:
    """That of a plain column. `loan.customer.name` is headed `customer name`."""
    if not re.fullmatch(r"[\w.]+", expression := re.sub(r'^lower\("?(\w+)"?\)$', r"\1", expression)):
        return ""
    column = table.columns.get(expression)
    return (column and column.header) or " ".join(expression.split(".")[-2:])


def _headings(catalog: Catalog, fact: Fact, dimension: str) -> tuple[str, ...]:
    column = _heading(catalog.tables[fact.table], fact.dimensions[dimension])
    return dimension, catalog.dimensions[dimension].label.en, column


def _is_place(*headings: str) -> bool:
    return any(says(text, "place") for text in headings)


def _is_grouping(*headings: str) -> bool:
    return _is_place(*headings) or any(says(text, "category") or says(text, "grouping") for text in headings)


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


def _may_tell(column: _Column) -> bool:
    """Whether it is worth counting the column against an identifier, which reads every row."""
    if _is_place(*column.headings) or _is_group(column):
        return False
    return not _is_grouping(*column.headings) or column.looks.names or column.looks.serials


def _telling(entry: Entry, name: str, identifier: _Identifier, columns: dict[str, _Column], select: Select) -> set[str]:
    """The dimensions that stand for an identifier."""
    fact, table = entry.catalog.facts[name], fact_table(entry.version, name)
    if identifier.column:
        rows = f"SELECT *, {quoted(identifier.column)} AS _who FROM {table} WHERE _who IS NOT NULL"
    else:
        rows = f"SELECT *, rowNumberInAllBlocks() AS _who FROM {table}"
        key = entry.catalog.tables[fact.table].key
        if len(key) > 1 or (fact.kind == "stock" and not key):  # a record stands at each date
            rows += f" WHERE _day = (SELECT _day FROM {table} GROUP BY _day ORDER BY count() DESC, _day LIMIT 1)"
    counts = []
    for dimension in columns:
        column = quoted(key_column(dimension) if dimension in fact.keys else dimension)
        filled = f"{column} != {{blank:String}}"
        counts.append(f"(uniqIf({column}, {filled}), uniqIf(cityHash64({column}, _who), {filled}))")
    standing = "uniq(_who, _day)" if fact.kind == "stock" else "uniq(_who)"
    sql = f"SELECT uniq(_who), count() < {CROWD} * {standing}, {', '.join(counts)} FROM ({rows})"
    ((everyone, has_few_rows, *found),) = select(Statement(sql=sql, parameters={"blank": BLANK}))
    sure = bool(whom(identifier.heading)) or says(identifier.heading, "holding")
    telling = set()
    for (dimension, each), (values, pairs) in zip(columns.items(), found, strict=True):
        one_to_one, name_like = values >= 0.9 * pairs, each.looks.names or each.looks.serials
        if _is_grouping(*each.headings):
            tells = sure and one_to_one and values >= MANY
        elif not (sure or has_few_rows):
            # The identifier may as well number states as customers, so only its own label is in doubt.
            is_label = one_to_one and everyone >= 0.9 * pairs and values >= MANY
            tells = is_label and (entry.is_upload or name_like) and not each.looks.public
        elif values >= FEW and one_to_one:
            tells = sure or not each.looks.public
        else:
            doubt = pairs < CROWD * values if values >= FEW else one_to_one and 2 * pairs >= everyone and values > 1
            tells = doubt and (name_like or (entry.is_upload and one_to_one)) and not each.looks.public
        if tells:
            telling.add(dimension)
    return telling
