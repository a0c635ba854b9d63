"""How the platform reaches code that it does not know: `package.module:name`, or `/a/file.py@digest:name`."""

import functools
import hashlib
import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType
from typing import Any

from iris_wot.documents import read_bytes
from iris_wot.errors import Invalid


def anchor(reference: str, folder: Path) -> str:
    """Pin `file.py:name` to the file's place and content, so that an edit makes a new design."""
    module, _, name = reference.rpartition(":")
    if not module.endswith(".py"):
        return reference
    path = (folder / module).resolve()
    return f"{path}@{hashlib.sha256(read_bytes(path)).hexdigest()[:16]}:{name}"


def install(sha256: str, snapshot: bytes) -> None:
    """Make a snapshot's code importable in this process."""


def resolve(reference: str) -> Any:
    module, _, name = reference.rpartition(":")
    if not module:
        raise Invalid(f"{reference!r} is no import path. Write package.module:name or file.py:name.")
    try:
        return getattr(_load_file(module) if ".py@" in module else importlib.import_module(module), name)
    except Exception as error:
        shown = f"{Path(module.rpartition('@')[0]).name}:{name}" if ".py@" in module else reference
        raise Invalid(f"Cannot import {shown}: {type(error).__name__}: {error}") from error


@functools.cache
def _load_file(pinned: str) -> ModuleType:
    path, _, version = pinned.rpartition("@")
    spec = importlib.util.spec_from_file_location(f"iris_member_code_{version}", path)
    assert spec is not None and spec.loader is not None
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
