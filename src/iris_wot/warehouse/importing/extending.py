"""Whether new files only add later dates to one table, so that its earlier rows need not be read again."""

from iris_wot.warehouse.catalog import Catalog, Metric
from iris_wot.warehouse.drafting.studied import Imported
from iris_wot.warehouse.layout import FORMAT
from iris_wot.warehouse.loading.extension import Extension
from iris_wot.warehouse.loading.implied import completed
from iris_wot.warehouse.registry import Entry


def extension(base: Entry, earlier: Imported, catalog: Catalog, imported: Imported) -> Extension | None:
    before = {table.name: table for table in earlier.tables}
    changed = [
        table for table in imported.tables if table.name not in before or table.files != before[table.name].files
    ]
    if base.layout != FORMAT or len(changed) != 1 or (name := changed[0].name) not in before:
        return None
    old, new, part = base.catalog, completed(catalog), len(before[name].files)
    files = changed[0].files
    if files[:part] != before[name].files or min(file.days[0] for file in files[part:]) <= before[name].days[-1]:
        return None
    joined = any(reference.table == name for table in new.tables.values() for reference in table.references.values())
    others = all(old.tables.get(other) == table for other, table in new.tables.items() if other != name)
    same = (
        others
        and old.tables[name].parts() == new.tables[name].parts()[:part]
        and _built(old, name) == _built(new, name)
    )
    return Extension(base, name, part) if same and not joined else None


def _built(catalog: Catalog, table: str) -> list[object]:
    """All that a table's facts are built from."""
    facts = {name: fact for name, fact in catalog.facts.items() if fact.table == table}
    metrics = [(name, *_sums(metric)) for name, metric in catalog.metrics.items() if metric.fact in facts]
    listed = [(list(fact.dimensions), list(fact.columns or ())) for fact in facts.values()]
    return [facts, metrics, listed]


def _sums(metric: Metric) -> tuple[str | None, ...]:
    return metric.fact, metric.kind, metric.value, metric.per, metric.where
