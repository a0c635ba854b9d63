"""The record keys and columns that a catalog has without declaring them."""

import re
from collections.abc import Iterable, Iterator

from iris_wot.warehouse.catalog import Catalog, Fact, RecordColumn, RecordKey, Text


def completed(catalog: Catalog) -> Catalog:
    """A fact with no `record` takes its table's key, less its date. One with no `columns` takes its table's own."""
    facts, columns = {}, dict(catalog.columns)
    for name, fact in catalog.facts.items():
        key = tuple(each for each in catalog.tables[fact.table].key if each not in _named([fact.date]))
        record = fact.record or (RecordKey(key=key) if key else None)
        found = {} if fact.columns is not None else dict(_columns(catalog, name, fact))
        # Two facts share a column only where they mean the same by it.
        found = {key: column for key, column in found.items() if columns.setdefault(key, column) == column}
        own = fact.columns if fact.columns is not None else {key: key for key in found}
        facts[name] = fact.model_copy(update={"record": record, "columns": own})
    return catalog.model_copy(update={"facts": facts, "columns": columns})


def _columns(catalog: Catalog, name: str, fact: Fact) -> Iterator[tuple[str, RecordColumn]]:
    """Never one that identifies, that a sum stands for in the right unit, or that a dimension only makes coarser."""
    table = catalog.tables[fact.table]
    metrics = [metric for metric in catalog.metrics.values() if metric.fact == name]
    identifying = [*table.key, *(by for each in table.references.values() for by in each.by), fact.subject]
    identifying += [*fact.keys.values(), *(fact.record.key if fact.record else ())]
    taken = _named([*identifying, fact.date, *(m.value for m in metrics if m.kind in ("sum", "distinct"))])
    measured = _named(text for metric in metrics for text in (metric.value, metric.per, metric.where))
    with_unit = {text: catalog.dimensions[key] for key, text in fact.dimensions.items() if catalog.dimensions[key].unit}
    taken |= _named(fact.dimensions.values()) - measured - with_unit.keys()
    for key, column in table.columns.items():
        if column.type in ("integer", "decimal", "date") and key not in taken and key not in catalog.metrics:
            label = with_unit[key].label if key in with_unit else Text(en=key.replace("_", " "))
            yield key, RecordColumn(label=label, unit="date" if column.type == "date" else "number")


def _named(expressions: Iterable[str | None]) -> set[str]:
    return set(re.findall(r"(?<![\w.])[a-z]\w*", " ".join(filter(None, expressions))))
