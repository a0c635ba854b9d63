"""Adding later dates to a version. Its tables are linked into the new one, and are neither copied nor read."""

from dataclasses import dataclass

from iris_wot.warehouse.layout import RECORD, fact_table
from iris_wot.warehouse.loading.facts import measure
from iris_wot.warehouse.loading.stage import Stage
from iris_wot.warehouse.registry import Entry
from iris_wot.warehouse.source import Coverage


@dataclass(frozen=True)
class Extension:
    earlier: Entry
    table: str
    part: int
    """The first of the table's parts that is new, and so the first that is staged."""

    def facts(self, stage: Stage) -> dict[str, str]:
        """Each with its earlier table."""
        own = (name for name, fact in stage.catalog.facts.items() if fact.table == self.table)
        return {name: fact_table(self.earlier.version, name) for name in own}


def extend(stage: Stage, name: str, table: str, earlier: Entry) -> tuple[int, Coverage | None]:
    """`table` has a fact's new rows, and gets the earlier ones. Gives what `measure` would."""
    fact, before, old = stage.catalog.facts[name], earlier.coverage.get(name), fact_table(earlier.version, name)
    rows, new = measure(stage, name, table)
    again = False
    if fact.record and fact.kind == "flow" and not fact.once:
        again = bool(stage.select(f"SELECT 1 FROM {old} WHERE {RECORD} IN (SELECT {RECORD} FROM {table}) LIMIT 1"))
    stage.command(f"ALTER TABLE {table} ATTACH PARTITION tuple() FROM {old}")
    keyed = bool(stage.catalog.tables[fact.table].key)
    if not before or (fact.kind == "stock" and fact.record and keyed and not before.recurs):
        return measure(stage, name, table)
    ((rows,),) = stage.select(f"SELECT count() FROM {table}")
    if not new:
        return rows, before
    return rows, Coverage(
        first=min(before.first, new.first),
        last=max(before.last, new.last),
        snapshots=(*before.snapshots, *new.snapshots),
        recurs=before.recurs and keyed,
        repeats=before.repeats or new.repeats or again,
        edges=new.edges | before.edges,
    )
