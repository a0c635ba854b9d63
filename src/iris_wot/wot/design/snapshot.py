"""A snapshot: a web's folder as one zip, whose SHA-256 names that version of the web."""

import hashlib
import io
import os
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from fnmatch import fnmatchcase
from pathlib import Path

from iris_wot.documents import read_bytes
from iris_wot.errors import Invalid
from iris_wot.home import Home

MAX_BYTES = 20 * 2**20
MAX_FILES = 2_000
PYTHON_FILE, BRIEF_FILE, IGNORE_FILE = "web.py", "brief.yaml", ".irisignore"

#: Dot files hold secrets and history.
_NEVER = (".*", "__pycache__", "*.pyc", "node_modules")


@dataclass(frozen=True)
class Snapshot:
    sha256: str
    content: bytes = field(repr=False)


def require_web(folder: Path) -> None:
    if not any(os.path.isfile(folder / name) for name in (PYTHON_FILE, BRIEF_FILE)):  # noqa: PTH113
        raise Invalid(f"{folder} is no web's folder: it has no {PYTHON_FILE} and no {BRIEF_FILE}.")
    if _is_home(folder):
        raise Invalid(f"{folder} is a home of IRIS, with its keys. Give the web a folder of its own.")


def take(folder: Path) -> Snapshot:
    """The same files give the same bytes, whenever and wherever they were saved."""
    require_web(folder)
    packed, room = io.BytesIO(), MAX_BYTES
    try:
        # Stored, since what zlib writes differs between its builds.
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_STORED) as archive:
            for count, path in enumerate(_files(folder, (*_NEVER, *_ignored(folder)), folder), 1):
                with path.open("rb") as file:
                    content = file.read(room + 1)
                name, room = path.relative_to(folder).as_posix(), room - len(content)
                if room < 0 or count > MAX_FILES:
                    raise Invalid(
                        f"{folder} is over the limit of {MAX_BYTES // 2**20} MB or {MAX_FILES:,} files for a web, at "
                        f"{name}. Move what the web does not need, or list it in {IGNORE_FILE}."
                    )
                entry = zipfile.ZipInfo(name)
                entry.external_attr = (0o100755 if path.stat().st_mode & 0o100 else 0o100644) << 16
                archive.writestr(entry, content)
    except OSError as error:
        raise Invalid(f"Cannot read {error.filename or folder}: {error.strerror}.") from error
    except UnicodeError:
        raise Invalid(f"{folder} holds a file whose name is not UTF-8. Rename it.") from None
    return Snapshot(hashlib.sha256(packed.getvalue()).hexdigest(), packed.getvalue())


def unpack(snapshot: Snapshot, folder: Path) -> None:
    if hashlib.sha256(snapshot.content).hexdigest() != snapshot.sha256:
        raise Invalid(f"The stored code {snapshot.sha256[:12]} does not match its hash. Restore the ledger.")
    folder.mkdir(exist_ok=True)
    with zipfile.ZipFile(io.BytesIO(snapshot.content)) as archive:
        for entry in archive.infolist():
            Path(archive.extract(entry, folder)).chmod(entry.external_attr >> 16 & 0o755)


def _ignored(folder: Path) -> list[str]:
    listed = read_bytes(folder / IGNORE_FILE) if (folder / IGNORE_FILE).exists() else b""
    lines = (line.strip().strip("/") for line in listed.decode("utf-8-sig", "replace").splitlines())
    return [line for line in lines if line and not line.startswith("#")]


def _files(root: Path, ignored: tuple[str, ...], *trail: Path) -> Iterator[Path]:
    """Links are followed, so that webs can share a module. `trail` is the folders that led here."""
    for path in sorted(trail[-1].iterdir()):
        names = path.name, path.relative_to(root).as_posix()
        if any(fnmatchcase(name, pattern) for name in names for pattern in ignored):
            continue
        if path.is_file():
            yield path
        elif path.is_dir() and not (_is_environment(path) or _is_home(path) or any(map(path.samefile, trail))):
            yield from _files(root, ignored, *trail, path)


def _is_environment(folder: Path) -> bool:
    return (folder / "pyvenv.cfg").exists() or (folder / "conda-meta").exists()


def _is_home(folder: Path) -> bool:
    home = Home(folder)
    return any(map(os.path.exists, (home.ledger, home.lock, home.clients)))
