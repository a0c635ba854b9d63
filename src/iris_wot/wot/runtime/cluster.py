"""Starting or joining Ray, with no traffic beyond what the operator named. Call this before importing ray."""

import logging
import os
import secrets
import shutil
import signal
import site
import sys
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from iris_wot.errors import Unavailable

_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    # Under `uv run`, Ray would copy the whole project for its workers.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
}
_ON_ONE_MACHINE = {
    # Despite its name, this keeps Ray to loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # It would kill actors because of what other programs use.
    "RAY_memory_monitor_refresh_ms": "0",
    "RAY_enable_metrics_collection": "0",
}
_QUIET: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": True}
_REAL_HOME = "IRIS_REAL_HOME"
_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def cluster(address: str | None = None) -> Iterator[None]:
    """Ray, for the length of the block.

    Enter it on the main thread, with no other at work: Ray forks, and a local cluster dies with the thread.
    """
    if address:
        with _joined(address):
            yield
        return
    # Short, since a socket's path has a limit.
    scratch = Path(tempfile.mkdtemp(prefix="iris-", dir="/tmp"))
    before = set(psutil.Process().children(recursive=True))
    try:
        _start(scratch)
        yield
    finally:
        _stop(before)
        shutil.rmtree(scratch, ignore_errors=True)


def restore_home() -> None:
    """For actors: members' code and cloud SDKs expect the user's own home, not the private one that Ray is given."""
    if home := os.environ.get(_REAL_HOME):
        os.environ["HOME"] = home


def quieten() -> None:
    """Ray's API server asks cloud metadata addresses where it is, even with statistics and the dashboard off."""
    from ray._private.node import Node

    if not callable(getattr(Node, "start_api_server", None)):
        raise Unavailable("This version of Ray cannot be kept to loopback. Install the one that iris-wot requires.")
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]


def _start(scratch: Path) -> None:
    os.environ.update(_ALWAYS | _ON_ONE_MACHINE, RAY_AUTH_TOKEN=secrets.token_hex(32))
    import ray

    quieten()
    # A second guard: with this file in its home, Ray makes no such probe.
    (scratch / "ray_bootstrap_config.yaml").write_text("{}")
    handler = signal.getsignal(signal.SIGTERM)
    private = {"HOME": str(scratch), _REAL_HOME: str(Path.home()), "PYTHONUSERBASE": site.getuserbase()}
    with mock.patch.dict(os.environ, private):
        ray.init(
            address="local",
            include_dashboard=False,
            num_gpus=0,
            object_store_memory=_OBJECT_STORE_BYTES,
            _node_ip_address="127.0.0.1",
            _temp_dir=str(scratch),
            **_QUIET,
        )
    signal.signal(signal.SIGTERM, handler)


def _stop(before: set[psutil.Process]) -> None:
    """Everything durable is in the ledger or ClickHouse, so nothing is owed a gentle end."""
    ours = [process for process in psutil.Process().children(recursive=True) if process not in before]
    if ray := sys.modules.get("ray"):
        ray.shutdown()
    for process in ours:
        with suppress(psutil.NoSuchProcess):
            process.kill()
    psutil.wait_procs(ours, timeout=0.5)


@contextmanager
def _joined(address: str) -> Iterator[None]:
    for name, value in _ALWAYS.items():
        os.environ.setdefault(name, value)
    import ray

    try:
        ray.init(address=address, **_QUIET)
    except Exception as error:
        raise Unavailable(f"Cannot join the Ray cluster at {address}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()
