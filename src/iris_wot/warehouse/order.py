"""An order to import data."""

from pathlib import Path

from pydantic import Field

from iris_wot.documents import Record

MAX_FILES = 600


class Upload(Record):
    path: Path
    name: str
    """What its sender calls it."""


class ImportRequest(Record):
    """With no file and no table, its answers are for the files that the catalog has."""

    name: str
    """Of the catalog to make."""
    importer: str
    answers: dict[str, str] = Field(default_factory=dict)
    files: tuple[Upload, ...] = ()
    append: bool = False
    """The catalog keeps what it has."""
    tables: tuple[str, ...] = ()
    """In place of a file, tables of the ClickHouse server."""
    quota: int | None = None
    """How many catalogs the importer may have."""
    vocabulary: Path | None = None
    """Where the bank's own words of lending would be."""
    scratch: Path | None = None
    """Where kept files are unpacked to be read again."""
