"""The folder that holds all of an installation's state."""

import os
import shutil
import tempfile
from dataclasses import dataclass
from pathlib import Path

import platformdirs

from iris_wot.errors import Invalid, Unavailable


@dataclass(frozen=True)
class Home:
    root: Path

    @classmethod
    def open(cls, given: str | Path | None = None) -> "Home":
        """The given folder, else `IRIS_HOME`, else the platform's data folder. It is created private."""
        root = Path(given or os.environ.get("IRIS_HOME") or platformdirs.user_data_path("iris"))
        try:
            root = root.expanduser().resolve()
            root.mkdir(mode=0o700, parents=True, exist_ok=True)
        except (OSError, RuntimeError, ValueError) as error:  # also an unknown ~user, or a loop of links
            cause = getattr(error, "strerror", None) or str(error).rstrip(".")
            raise Invalid(f"Cannot use {root} as the home: {cause}. Name a folder with --home.") from error
        return cls(root)

    @property
    def config(self) -> Path:
        return self.root / "iris.yaml"

    @property
    def vocabulary(self) -> Path:
        return self.root / "lending.yaml"

    @property
    def ledger(self) -> Path:
        return self.root / "ledger.sqlite"

    @property
    def clickhouse(self) -> Path:
        return self.root / "clickhouse"

    @property
    def keys(self) -> Path:
        return self.root / "keys"

    @property
    def secrets(self) -> Path:
        """A file for each. No backup holds them."""
        return self.root / "secrets"

    @property
    def address(self) -> Path:
        """Written by the running server: its URL and the owner's token."""
        return self.root / "server.json"

    @property
    def lock(self) -> Path:
        """Held by the running server, so that a home never has two."""
        return self.root / "server.lock"

    @property
    def clients(self) -> Path:
        """Each command that uses the server holds a shared lock on this."""
        return self.root / "clients.lock"

    @property
    def log(self) -> Path:
        return self.root / "server.log"

    @property
    def restoring(self) -> Path:
        """There from the first write of a restore to its last."""
        return self.root / "restore.lock"

    @property
    def scratch(self) -> Path:
        """Files that last for one request. Only the holder of `lock` writes here, and a start empties it."""
        return self.root / ".iris-scratch"

    def clear_scratch(self) -> None:
        shutil.rmtree(self.scratch, ignore_errors=True)
        self.scratch.mkdir(mode=0o700, exist_ok=True)

    def require_whole(self) -> None:
        if self.restoring.exists():
            raise Unavailable(f"A restore into {self.root} did not finish. Run `iris restore` again.")

    def kept_files(self) -> list[Path]:
        """Keys, configuration and whatever else is no database or secret, and outlasts a server."""
        databases = {self.clickhouse, *(Path(f"{self.ledger}{end}") for end in ("", "-wal", "-shm", "-journal"))}
        passing = {self.address, self.lock, self.clients, self.log, self.restoring, self.scratch}
        tops = set(self.root.glob("*")) - databases - passing - {self.secrets}
        return sorted(file for top in tops for file in (top, *top.rglob("*")) if file.is_file())


def write_private(path: Path, text: str) -> None:
    """Replace a file atomically. Only its owner can read it, and no reader sees half of it."""
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", encoding="utf-8", dir=path.parent, delete=False) as draft:
        draft.write(text)
        draft.flush()
        os.fsync(draft.fileno())
    Path(draft.name).replace(path)
