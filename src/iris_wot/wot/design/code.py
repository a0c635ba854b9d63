"""How the platform reaches code that it does not know, by a reference that ends in `:name`.

| Before the name | Is |
| --- | --- |
| `package.module` | an installed module |
| `file.py@SHA256` | a file of a snapshot, which `install` has unpacked |
| `file.py@SHA256#a.b` | the same, by way of its attributes or keys `a` and `b` |
| `@N#a` | an object of this process alone, which was given to `hold` |
| `/a/file.py@digest` | a file on this machine, in plans that were stored before there were snapshots |
"""

import atexit
import functools
import importlib
import importlib.util
import posixpath
import sys
import threading
import traceback
from collections.abc import Mapping
from contextlib import ExitStack
from pathlib import Path
from types import ModuleType
from typing import Any

from iris_wot.errors import Invalid
from iris_wot.locks import scratch_folder
from iris_wot.wot.design.packages import FolderPackage
from iris_wot.wot.design.snapshot import Snapshot, unpack

_installed: dict[str, FolderPackage] = {}
_held: list[object] = []
_lock = threading.Lock()


def install(sha256: str, snapshot: bytes) -> Path:
    """Make a snapshot's code importable in this process. Gives the folder of its files."""
    with _lock:
        if sha256 not in _installed:
            unpack(Snapshot(sha256, snapshot), folder := _scratch() / sha256[:16])
            _installed[sha256] = FolderPackage(f"iris_web_{sha256[:16]}", folder)
    return _installed[sha256].folder


def folder_of(sha256: str) -> Path:
    """Of an installed snapshot."""
    return _installed[sha256].folder


def hold(thing: object) -> str:
    """What a reference to an object of this process starts with."""
    with _lock:
        _held.append(thing)
        return f"@{len(_held) - 1}"


def anchor(reference: str, code: str | None) -> str:
    """Pin a reference into a web's folder to the installed snapshot `code`. Any other is left as it is."""
    module, _, name = reference.rpartition(":")
    if not (code and module) or "@" in module:
        return reference
    package = _installed[code]
    if not module.endswith(".py"):
        return f"{module.replace('.', '/')}.py@{code}:{name}" if package.holds(module.partition(".")[0]) else reference
    file = posixpath.normpath(module)
    if file.startswith(("/", "../")):
        raise Invalid(f"{module} is outside the web's folder. Move it there, or put a link to it there.")
    if not (package.folder / file).is_file():
        raise Invalid(f"Cannot read {module}: the web's folder has no such file.")
    return f"{file}@{code}:{name}"


def resolve(reference: str) -> Any:
    place, _, name = reference.rpartition(":")
    if not place:
        raise Invalid(f"{reference!r} is no import path. Write package.module:name or file.py:name.")
    module, _, steps = (place, "", "") if place.startswith("/") else place.partition("#")
    try:
        found = load(module)
        for step in (*filter(None, steps.split(".")), name):
            found = found[step] if isinstance(found, Mapping) else getattr(found, step)
    except (Exception, SystemExit) as error:
        shown = f"{Path(module.rpartition('@')[0]).name}:{name}" if ".py@" in module else reference
        raise Invalid(f"Cannot import {shown}: {describe(error)}") from error
    return found


def load(module: str) -> Any:
    file, pinned, version = module.rpartition("@")
    if not pinned:
        return importlib.import_module(module)
    if not file:
        return _held[int(version)]
    if file.startswith("/"):
        return _load_file(file, version)
    return _installed[version].load(file.removesuffix(".py").replace("/", "."))


def describe(error: BaseException) -> str:
    """An error of a web's code, with the last line of that code which it passed through."""
    places = [(frame.filename, frame.lineno) for frame in traceback.extract_tb(error.__traceback__)]
    own = [(file, line) for file, line in places if unpinned(file) != file]
    where = f" ({own[-1][0]}, line {own[-1][1]})" if own and not isinstance(error, SyntaxError) else ""
    return unpinned(f"{'' if isinstance(error, Invalid) else f'{type(error).__name__}: '}{error}{where}")


def unpinned(text: str) -> str:
    """With files and modules named as their author knows them."""
    for package in list(_installed.values()):
        text = text.replace(f"{package.folder}/", "").replace(f"{package.name}.", "")
    return text


@functools.cache
def _scratch() -> Path:
    atexit.register((stack := ExitStack()).close)
    return stack.enter_context(scratch_folder())


@functools.cache
def _load_file(path: str, version: str) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"iris_member_code_{version}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
