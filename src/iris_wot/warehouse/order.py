"""An order to import data."""

from pathlib import Path

from pydantic import Field

from iris_wot.documents import Record


class ImportRequest(Record):
    name: str
    """Of the catalog to make."""
    importer: str
    answers: dict[str, str] = Field(default_factory=dict)
    path: Path | None = None
    filename: str = ""
    """What its sender calls the file at `path`."""
    tables: tuple[str, ...] = ()
    """In place of a file, tables of the ClickHouse server."""
    quota: int | None = None
    """How many catalogs the importer may have."""
