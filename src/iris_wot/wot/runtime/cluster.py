"""Starting or joining Ray, with no traffic beyond what the operator named. Call this before importing ray."""

import gc
import logging
import os
import secrets
import signal
import site
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from iris_wot.errors import Unavailable
from iris_wot.locks import scratch_folder

_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    # Under `uv run`, Ray would copy the whole project for its workers.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    # A process for each agent is the design, and no cause for a warning.
    "RAY_DEDUP_LOGS_SKIP_REGEX": "worker processes have been started",
}
_ON_ONE_MACHINE = {
    # Despite its name, this keeps Ray to loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # It would kill actors because of what other programs use.
    "RAY_memory_monitor_refresh_ms": "0",
    # Actors do the work that users wait for, and by default would yield to every other program.
    "RAY_worker_niceness": "0",
    "RAY_enable_metrics_collection": "0",
}
_REAL_HOME = "IRIS_REAL_HOME"
_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def cluster(address: str | None = None, *, json_logs: bool = False) -> Iterator[None]:
    """Ray, for the length of the block.

    Enter it on the main thread, with no other at work: Ray forks, and a local cluster dies with the thread.
    """
    if address:
        with _joined(address, json_logs):
            yield
        return
    before = set(psutil.Process().children(recursive=True))
    with scratch_folder() as scratch:
        try:
            _start(scratch, json_logs)
            yield
        finally:
            _stop(before)


def settle_in() -> None:
    """What each actor does first."""
    spare_the_collector()
    # Members' code and cloud SDKs expect the user's own home, not the private one that Ray is given.
    if home := os.environ.get(_REAL_HOME):
        os.environ["HOME"] = home


def spare_the_collector() -> None:
    """With Python's thresholds, hundreds of runs in flight make the collector walk the whole heap again and again."""
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def quieten() -> None:
    """Ray's API server asks cloud metadata addresses where it is, even with statistics and the dashboard off."""
    from ray._private.node import Node

    if not callable(getattr(Node, "start_api_server", None)):
        raise Unavailable("This version of Ray cannot be kept to loopback. Install the one that iris-wot requires.")
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]


def _logging(as_json: bool) -> dict[str, Any]:
    """Actors log through the server's process."""
    import ray

    structured = {"logging_config": ray.LoggingConfig(encoding="JSON", log_level="INFO")} if as_json else {}
    return {"logging_level": logging.ERROR, "log_to_driver": True, **structured}


def _start(scratch: Path, json_logs: bool) -> None:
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
            **_logging(json_logs),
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
def _joined(address: str, json_logs: bool) -> Iterator[None]:
    for name, value in _ALWAYS.items():
        os.environ.setdefault(name, value)
    import ray

    try:
        ray.init(address=address, **_logging(json_logs))
    except Exception as error:
        raise Unavailable(f"Cannot join the Ray cluster at {address}: {error}") from None
    try:
        yield
    finally:
        ray.shutdown()
