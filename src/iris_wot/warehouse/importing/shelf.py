"""An import's files, and what was understood of them. They are kept in the warehouse, and so are in its backups."""

import hashlib
import shutil
from collections.abc import Iterable, Iterator
from io import BufferedIOBase, BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO, cast

from iris_wot.errors import Invalid, Unavailable
from iris_wot.hive.clickhouse_names import UNLIMITED
from iris_wot.warehouse import registry
from iris_wot.warehouse.drafting.studied import Imported
from iris_wot.warehouse.layout import kept_table
from iris_wot.warehouse.registry import Entry

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

_PIECE = 2**16
_PIECES_AT_ONCE = 512
_DEFINITION = (
    "(place UInt32, piece String CODEC(ZSTD(1))) ENGINE = MergeTree ORDER BY place "
    "SETTINGS fsync_after_insert = 1, fsync_part_directory = 1"
)


class Shelf:
    def __init__(self, client: "Client", catalog: str, folder: Path) -> None:
        """`folder` is private, and lasts as long as the import."""
        self._client, self._catalog, self._folder = client, catalog, folder
        self._paths: dict[str, Path] = {}
        self._made: list[str] = []

    def receive(self, path: Path, name: str) -> str:
        """Gives the file's digest. No two catalogs share one, so removing one takes nothing from another."""
        try:
            with path.open("rb") as file:
                digest = self._digest(file)
        except OSError as error:
            raise Invalid(f"Cannot read {name}: {error.strerror}.") from None
        self._paths[digest] = path
        return digest

    def path(self, digest: str) -> Path:
        if digest not in self._paths:
            with (self._folder / digest).open("wb") as file:
                _fetch(self._client, digest, file)
            self._paths[digest] = self._folder / digest
        return self._paths[digest]

    def keep(self, imported: Imported) -> tuple[str, ...]:
        """Gives what a registry entry is to name. Call it under the lock that a sweep takes."""
        written = imported.model_dump_json().encode()
        own, present = self._digest(BytesIO(written)), registry.tables(self._client)
        files = list(dict.fromkeys(file.digest for file in imported.files if file.digest))
        for digest in (own, *files):
            if kept_table(digest) not in present:
                with BytesIO(written) if digest == own else self.path(digest).open("rb") as content:
                    self._put(digest, content)
        return own, *files

    def undo(self) -> None:
        """A file that was refused is not kept."""
        for table in self._made:
            self._client.command(f"DROP TABLE IF EXISTS {table} SYNC")

    def _digest(self, content: BufferedIOBase) -> str:
        salted = hashlib.sha256(f"{self._catalog}\0".encode())
        return hashlib.file_digest(content, lambda: salted).hexdigest()[:16]

    def _put(self, digest: str, content: BinaryIO) -> None:
        """It gets its name only when it is whole."""
        staged = registry.staging_name("file")
        self._made.append(staged)
        self._client.command(f"CREATE TABLE {staged} {_DEFINITION}")
        for block in _blocks(iter(lambda: content.read(_PIECE), b"")):
            self._client.raw_insert(staged, insert_block=block, fmt="RowBinary")
        self._client.command(f"RENAME TABLE {staged} TO {kept_table(digest)}")
        self._made.append(kept_table(digest))


def read_imported(client: "Client", entry: Entry) -> Imported | None:
    """None for a catalog that was loaded from its file, or imported by a release that kept nothing."""
    if not entry.kept:
        return None
    _fetch(client, entry.kept[0], written := BytesIO())
    return Imported.model_validate_json(written.getvalue())


def _fetch(client: "Client", digest: str, into: BinaryIO) -> None:
    if kept_table(digest) not in registry.tables(client):
        raise Unavailable(
            "A file of this import is no longer in the warehouse. Import its files again, with --replace."
        )
    with client.raw_stream(
        f"SELECT piece FROM {kept_table(digest)} ORDER BY place", settings=UNLIMITED, fmt="RawBLOB"
    ) as rows:
        shutil.copyfileobj(cast(BinaryIO, rows), into)


def _blocks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """In RowBinary."""
    rows: list[bytes] = []
    for place, piece in enumerate(pieces):
        size = len(piece)
        # Its length, seven bits to a byte.
        rows += [place.to_bytes(4, "little"), bytes([size & 127 | 128, size >> 7 & 127 | 128, size >> 14]), piece]
        if len(rows) >= 3 * _PIECES_AT_ONCE:
            yield b"".join(rows)
            rows = []
    if rows:
        yield b"".join(rows)
