"""Making a backup. Runs go on meanwhile."""

import asyncio
import os
import tempfile
import time
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from iris_wot.errors import Conflict, Invalid
from iris_wot.hive.backup.format import HOME, LEDGER, MANIFEST, Manifest
from iris_wot.hive.hive import Hive
from iris_wot.hive.views import moment
from iris_wot.home import Home
from iris_wot.wot.runtime.ledger.copying import copy
from iris_wot.wot.runtime.ledger.database import connect, sqlite_url


async def back_up(hive: Hive, path: Path) -> Manifest:
    _check_place(path, hive.home)
    try:
        with tempfile.TemporaryDirectory(prefix=".iris-backup-", dir=path.parent) as folder:
            ledger, archive = Path(folder, LEDGER), Path(folder, "backup.zip")
            # No span moves meanwhile, so each is in the ledger's copy or in ClickHouse's, as of one moment.
            async with hive.tracer.draining:
                rows = await asyncio.to_thread(_copy_ledger, hive, ledger)
                tables = await hive.runtime.services["backups"].dump(archive)
            manifest = Manifest(made=moment(time.time()), ledger=rows, tables=tables)
            await asyncio.to_thread(_finish, archive, ledger, hive.home, manifest)
            await asyncio.to_thread(archive.rename, path)
    except OSError as error:
        raise Invalid(f"Cannot write {path}: {error.strerror}.") from None
    return manifest


def _check_place(path: Path, home: Home) -> None:
    if path.exists():
        raise Conflict(f"{path} exists, and a backup replaces nothing. Name a new file.")
    if path.resolve().is_relative_to(home.root):
        raise Invalid("A backup must be kept outside the home that it is of. Name a file elsewhere.")


def _copy_ledger(hive: Hive, path: Path) -> dict[str, int]:
    target = connect(sqlite_url(path))
    try:
        return copy(hive.ledger.engine, target)
    finally:
        target.dispose()


def _finish(archive: Path, ledger: Path, home: Home, manifest: Manifest) -> None:
    archive.chmod(0o600)  # it holds the keys
    with ZipFile(archive, "a", ZIP_DEFLATED, compresslevel=1, strict_timestamps=False) as backup:
        backup.write(ledger, LEDGER)
        for file in home.kept_files():
            backup.write(file, f"{HOME}{file.relative_to(home.root)}")
        backup.writestr(MANIFEST, manifest.model_dump_json(indent=2))
    with archive.open("rb") as written:
        os.fsync(written.fileno())
