"""IRIS: a web-of-trust multi-agent platform. The names in `__all__` are its whole public Python API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from iris_wot.client import Client, connect
    from iris_wot.client_types import Run
    from iris_wot.errors import IrisError, Refusal
    from iris_wot.wot.agent.desk import Desk, Stop
    from iris_wot.wot.agent.files import File
    from iris_wot.wot.agent.waiting import Declined
    from iris_wot.wot.architect.declaring import Web

__all__ = ["Client", "Declined", "Desk", "File", "IrisError", "Refusal", "Run", "Stop", "Web", "connect"]

_MODULES = {
    "errors": ("IrisError", "Refusal"),
    "wot.agent.desk": ("Desk", "Stop"),
    "wot.agent.waiting": ("Declined",),
    "wot.agent.files": ("File",),
    "wot.architect.declaring": ("Web",),
    "client_types": ("Run",),
    "client": ("Client", "connect"),
}


def __getattr__(name: str) -> Any:
    # Imported on first use, since every command and every actor passes through this file.
    for module, names in _MODULES.items():
        if name in names:
            return getattr(importlib.import_module(f"{__name__}.{module}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
