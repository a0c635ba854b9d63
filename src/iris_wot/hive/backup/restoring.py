"""Restoring a backup into a home that holds nothing, on the databases that this home is configured for."""

import json
import tempfile
from contextlib import ExitStack
from pathlib import Path
from zipfile import ZipFile

from clickhouse_connect.driver.exceptions import ClickHouseError

from iris_wot.documents import ARCHIVE_FAULTS, parse
from iris_wot.errors import Conflict, Invalid, Unavailable
from iris_wot.hive.backup import tables
from iris_wot.hive.backup.format import FORMAT, HOME, LEDGER, MANIFEST, Manifest
from iris_wot.hive.clickhouse import connector
from iris_wot.hive.config import load_config
from iris_wot.home import Home
from iris_wot.locks import lock
from iris_wot.wot.runtime.ledger import copying
from iris_wot.wot.runtime.ledger.database import connect, sqlite_url


def restore(path: Path, home: Home) -> Manifest:
    with ExitStack() as stack:
        if (held := lock(home.lock)) is None:
            raise Conflict(f"A server is running on {home.root}. Restore into a new --home.")
        stack.enter_context(held)
        backup, manifest = _open(path, stack)
        home.clear_scratch()
        unpacked = Home(Path(stack.enter_context(tempfile.TemporaryDirectory(dir=home.scratch)), HOME))
        backup.extractall(unpacked.root.parent, [n for n in backup.namelist() if n == LEDGER or n.startswith(HOME)])
        if home.config.exists():
            unpacked.config.unlink(missing_ok=True)
        config = load_config(home if home.config.exists() else unpacked)
        # Opening the copy brings a ledger of an earlier release up to date.
        source, target = connect(sqlite_url(unpacked.root.parent / LEDGER)), connect(config.ledger(home))
        stack.callback(source.dispose)
        stack.callback(target.dispose)
        try:
            client = stack.enter_context(connector(str(home.clickhouse), config.clickhouse())())
            blank = copying.is_empty(target) and tables.is_empty(client) and not any(home.keys.glob("*.pem"))
            if not (blank or home.restoring.exists()):
                raise Conflict(
                    f"{home.root}, or a database that the configuration names, holds data already, and a restore "
                    "replaces nothing. Name a new --home, and put an iris.yaml in it if the databases are to differ."
                )
            home.restoring.touch()
            tables.restore(client, backup, manifest.tables)
        except ClickHouseError as error:
            raise Unavailable(f"ClickHouse failed: {str(error)[:300]} Mend that, and restore again.") from None
        copying.copy(source, target)
        for file in unpacked.kept_files():
            place = home.root / file.relative_to(unpacked.root)
            place.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            file.chmod(0o600)
            file.replace(place)
        home.restoring.unlink()
    return manifest


def _open(path: Path, stack: ExitStack) -> tuple[ZipFile, Manifest]:
    """All of it is read once first, so that a damaged backup changes nothing."""
    try:
        backup = stack.enter_context(ZipFile(path))
        written = json.loads(backup.read(MANIFEST))
        if (version := written["format"]) > FORMAT:
            raise Invalid(f"{path} has format {version}, and this IRIS reads up to {FORMAT}. Upgrade IRIS.")
        backup.getinfo(LEDGER)
        manifest = parse(Manifest, written, str(path))
        damaged = {table.member for table in manifest.tables} - set(backup.namelist()) or backup.testzip()
    except (*ARCHIVE_FAULTS, KeyError, TypeError) as error:
        if isinstance(error, OSError) and error.strerror:
            raise Invalid(f"Cannot read {path}: {error.strerror}.") from None
        raise Invalid(f"{path} is damaged, or is not a file that `iris backup` made.") from None
    if damaged:
        raise Invalid(f"{path} is damaged, at {damaged}. Use another backup.")
    return backup, manifest
