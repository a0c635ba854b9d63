"""The whole life of a load: stage, check, build, and only then register."""

from collections.abc import Callable, Iterable, Mapping
from typing import TYPE_CHECKING, Any

from iris_wot.documents import digest
from iris_wot.errors import Invalid
from iris_wot.warehouse import registry
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.files.tables import Batch
from iris_wot.warehouse.layout import FORMAT, fact_table
from iris_wot.warehouse.loading.extension import Extension, extend
from iris_wot.warehouse.loading.facts import build_facts, check_fact, measure
from iris_wot.warehouse.loading.implied import completed
from iris_wot.warehouse.loading.stage import Stage

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client


def load(
    client: "Client",
    catalog: Catalog,
    content: Mapping[str, Iterable[Batch]],
    *,
    text: str = "",
    importer: str | None = None,
    origin: str = "",
    dating: registry.Dating | None = None,
    sharing: registry.Sharing | None = None,
    approve: Callable[[Stage, Mapping[str, str]], tuple[str, ...]] = lambda stage, built: (),
    extension: Extension | None = None,
) -> dict[str, Any]:
    """Load a checked catalog from its tables' batches, wherever those come from. A ClickHouse table needs none.

    `approve` is shown each fact's finished table, and may raise before anything has changed. It gives what the
    entry is to keep. With an `extension`, `content` has only the new files of that table.
    """
    catalog = completed(catalog)
    stage = Stage(client, catalog)
    try:
        rows, digests = {}, {}
        for name in catalog.tables:
            rows[name], digests[name] = stage.fill(name, content.get(name, ()))
            stage.check_key(name)
        version = digest(
            [FORMAT, catalog.model_dump_json(), digests, *([extension.earlier.version] if extension else [])]
        )
        warnings = [warning for name in catalog.facts for warning in check_fact(stage, name)]
        earlier = extension.facts(stage) if extension else {}
        built = build_facts(stage, earlier)
        measured = {
            name: extend(stage, name, table, extension.earlier)
            if extension and name in earlier
            else measure(stage, name, table)
            for name, table in built.items()
        }
        coverage = {name: covered for name, (_, covered) in measured.items() if covered}
        if not coverage:
            raise Invalid(f"The files of catalog {catalog.name} give no fact any row, so nothing was loaded.")
        warnings += [f"Fact {name} has no rows." for name in catalog.facts if name not in coverage]
        kept = approve(stage, built)

        # A table of this version that is there already has the same rows, and a query may be reading it.
        present = registry.tables(client)
        for name, table in built.items():
            if fact_table(version, name) not in present:
                stage.command(f"RENAME TABLE {table} TO {fact_table(version, name)}")
        entry = registry.Entry(
            catalog=catalog,
            version=version,
            coverage=coverage,
            text=text,
            importer=importer,
            origin=origin,
            dating=dating,
            sharing=sharing,
            kept=kept,
            layout=FORMAT,
        )
        history = registry.active(client, catalog.name).get(catalog.name)
        changed = not history or history.versions[-1] != version or bool(history.uploader) != entry.is_upload
        if changed or (kept and kept != registry.read(client, catalog.name, version).kept):
            registry.register(client, entry)
    finally:
        stage.clear()
    facts = {
        name: {"rows": measured[name][0], "first": str(covered.first), "last": str(covered.last)}
        for name, covered in coverage.items()
    }
    return {
        "catalog": catalog.name,
        "version": version,
        "changed": changed,
        "tables": rows,
        "facts": facts,
        "warnings": warnings,
    }
