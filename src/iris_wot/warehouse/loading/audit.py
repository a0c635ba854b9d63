"""Checking a catalog against its data without loading it. Every fault is found, and not only the first."""

from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

from iris_wot.documents import parse, read_yaml
from iris_wot.errors import Invalid
from iris_wot.hive.clickhouse_names import quoted
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.files.tables import files_of, read_table
from iris_wot.warehouse.loading.checks import faults
from iris_wot.warehouse.loading.facts import check_fact
from iris_wot.warehouse.loading.stage import Stage

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: A code, a place and a message.
Fault = tuple[str, str, str]

#: The one code that does not stop a load.
ORPHANS = "orphan_rows"

_CODES = {
    "no column": "unknown_column",
    "could multiply": "join_multiplies",
    "is not unique": "duplicate_key",
    "in the key": "empty_key",
}


def audit(client: "Client", path: Path, folder: Path) -> dict[str, list[dict[str, str]]]:
    try:
        catalog = parse(Catalog, read_yaml(path), str(path))
    except Invalid as error:
        return {"faults": [{"code": "bad_catalog", "where": str(path), "message": str(error)}], "warnings": []}
    found = [_fault(place, message, "bad_catalog") for place, message in faults(catalog)]
    stage = Stage(client, catalog)
    try:
        found += _data(stage, folder, [place for _, place, _ in found])
    finally:
        stage.clear()
    told = [dict(zip(("code", "where", "message"), fault, strict=True)) for fault in found]
    return {
        "faults": [fault for fault in told if fault["code"] != ORPHANS],
        "warnings": [fault for fault in told if fault["code"] == ORPHANS],
    }


def _fault(place: str, message: str, otherwise: str) -> Fault:
    return next((code for words, code in _CODES.items() if words in message), otherwise), place, message


def _data(stage: Stage, folder: Path, faulty: list[str]) -> Iterator[Fault]:
    tables = stage.catalog.tables
    staged, repeated = set(), []
    for name, table in tables.items():
        # Only a declaration that has passed its checks may become SQL.
        if any(f"{place}.".startswith(f"tables.{name}.") and not place.endswith(".by") for place in faulty):
            continue
        try:
            stage.fill(name, read_table(table, files_of(table, folder)) if table.file else ())
            staged.add(name)
            stage.check_key(name)
        except Invalid as error:
            yield _fault(f"tables.{name}", str(error), "bad_data")
            repeated += [name] if name in staged else []
    for name in sorted(staged):
        for label, reference in tables[name].references.items():
            place = f"tables.{name}.references.{label}"
            joinable = reference.table in repeated and f"{place}.by" not in faulty
            if joinable and (extra := _added_rows(stage, name, label)):
                message = f"Joining {reference.table} would add {extra:,} to the rows of {name}, as its key repeats."
                yield "join_multiplies", place, message
    if not faulty and not repeated and staged == set(tables):
        for name in stage.catalog.facts:
            try:
                yield from ((ORPHANS, f"facts.{name}", warning) for warning in check_fact(stage, name))
            except Invalid as error:
                yield "bad_data", f"facts.{name}", str(error)


def _added_rows(stage: Stage, name: str, label: str) -> int:
    reference = stage.catalog.tables[name].references[label]
    key = stage.catalog.tables[reference.table].key
    columns = ", ".join(map(quoted, key))
    copies = f"SELECT {columns}, count() - 1 AS _extra FROM {stage.kept(reference.table)} GROUP BY {columns}"
    on = " AND ".join(f"own.{quoted(a)} = other.{quoted(b)}" for a, b in zip(reference.by, key, strict=True))
    ((extra,),) = stage.select(f"SELECT sum(_extra) FROM {stage.kept(name)} AS own JOIN ({copies}) AS other ON {on}")
    return int(extra or 0)
