"""IRIS: a web-of-trust multi-agent platform. The names in `__all__` are its whole public Python API."""

import importlib
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from iris_wot.client import Client, connect
    from iris_wot.errors import IrisError, Refusal
    from iris_wot.wot.agent.desk import Desk, Stop

__all__ = ["Client", "Desk", "IrisError", "Refusal", "Stop", "connect"]

_MODULES = ("errors", "wot.agent.desk", "client")


def __getattr__(name: str) -> Any:
    # Imported on first use, since every command and every actor passes through this file.
    for module in _MODULES if name in __all__ else ():
        if found := getattr(importlib.import_module(f"{__name__}.{module}"), name, None):
            return found
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
