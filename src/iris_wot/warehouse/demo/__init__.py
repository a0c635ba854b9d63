"""The built-in bank: synthetic, and the same on every machine."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from iris_wot.documents import parse, read_yaml
from iris_wot.errors import Unavailable
from iris_wot.warehouse import registry
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.loading.implied import completed

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

_HERE = Path(__file__).parent


def demo_catalog() -> Catalog:
    """Each table's `file` names the generator by its digest, so that an upgrade which changes either one reloads."""
    document = read_yaml(_HERE / "catalog.yaml")
    generator = hashlib.sha256((_HERE / "bank.py").read_text(encoding="utf-8").encode()).hexdigest()[:12]
    for table in document["tables"].values():
        table["file"] = f"generated-{generator}"
    return completed(parse(Catalog, document, "the demo catalog"))


def is_loaded(client: "Client") -> bool:
    catalog = demo_catalog()
    with suppress(Unavailable):  # stored in another format
        if version := registry.current(client).get(catalog.name):
            return registry.read(client, catalog.name, version).catalog == catalog
    return False


def load_demo(client: "Client") -> None:
    from iris_wot.warehouse.demo.bank import generate
    from iris_wot.warehouse.files.tables import Batch
    from iris_wot.warehouse.loading.load import load

    content = {name: [Batch.of(name, rows)] for name, rows in generate().items()}
    load(client, demo_catalog(), content)
