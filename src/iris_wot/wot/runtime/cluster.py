"""Starting or joining Ray, with no traffic beyond what the operator named. Call this before importing ray."""

import gc
import logging
import os
import secrets
import signal
import site
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import Any
from unittest import mock

import psutil

from iris_wot import environment
from iris_wot.errors import Unavailable
from iris_wot.locks import scratch_folder

LOG_FORMAT = "%(asctime)s %(levelname)s %(name)s: %(message)s"

_ALWAYS = {
    "RAY_USAGE_STATS_ENABLED": "0",
    "RAY_AUTH_MODE": "token",
    # Under `uv run`, Ray would copy the whole project for its workers.
    "RAY_ENABLE_UV_RUN_RUNTIME_ENV": "0",
    # A process for each agent is the design, and no cause for a warning.
    "RAY_DEDUP_LOGS_SKIP_REGEX": "worker processes have been started",
}
_FOREVER_MS = str(24 * 3600 * 1000)
_ON_ONE_MACHINE = {
    # Despite its name, this keeps Ray to loopback on Linux too.
    "RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0",
    # It would kill actors because of what other programs use.
    "RAY_memory_monitor_refresh_ms": "0",
    # Actors do the work that users wait for, and by default would yield to every other program.
    "RAY_worker_niceness": "0",
    "RAY_enable_metrics_collection": "0",
    # The kernel tells of a process that has died, so one that does not answer is only slow.
    "RAY_health_check_timeout_ms": _FOREVER_MS,
    "RAY_worker_register_timeout_seconds": "3600",
    "RAY_agent_register_timeout_ms": _FOREVER_MS,
    "RAY_grpc_keepalive_timeout_ms": _FOREVER_MS,
    "RAY_grpc_client_keepalive_timeout_ms": _FOREVER_MS,
    "RAY_subscriber_timeout_ms": _FOREVER_MS,
    # Reports that only other nodes, an autoscaler or a dashboard would read.
    "RAY_event_stats": "0",
    "RAY_task_events_report_interval_ms": "0",
    "RAY_debug_dump_period_milliseconds": "0",
    "RAY_gcs_pull_resource_loads_period_milliseconds": "60000",
    "RAY_raylet_report_resources_period_milliseconds": "1000",
    "RAY_raylet_check_gc_period_milliseconds": "1000",
    "RAY_object_manager_timer_freq_ms": "1000",
    "RAY_kill_idle_workers_interval_ms": "2000",
}
#: ClickHouse's owner and the first host. Ray would start one for each core.
_FIRST_WORKERS = 2
_LOG_PIPE = "IRIS_LOG_PIPE"
_REAL_HOME = "IRIS_REAL_HOME"
_OBJECT_STORE_BYTES = 512 * 2**20


@contextmanager
def cluster(address: str | None = None, *, json_logs: bool = False) -> Iterator[None]:
    """Ray, for the length of the block.

    Enter it on the main thread, with no other at work: Ray forks, and a local cluster dies with the thread.
    """
    environment.withhold()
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
    tune_the_interpreter()
    environment.withhold()  # a node that the operator started may have passed them on
    # Members' code and cloud SDKs expect the user's own home, not the private one that Ray is given.
    if home := os.environ.get(_REAL_HOME):
        os.environ["HOME"] = home
    if pipe := os.environ.pop(_LOG_PIPE, None):
        with suppress(OSError), open(pipe, "wb") as log:  # noqa: PTH123
            os.dup2(log.fileno(), 1)
            os.dup2(log.fileno(), 2)
        logging.basicConfig(level=logging.WARNING, format=LOG_FORMAT)


def tune_the_interpreter() -> None:
    # A thread that computes hands the interpreter to one that waits after this long. Python's own is 5 ms.
    sys.setswitchinterval(0.001)
    # With Python's thresholds, hundreds of runs in flight make the collector walk the whole heap again and again.
    gc.freeze()
    gc.set_threshold(20_000, 10, 10)


def quieten() -> None:
    """Ray's API server asks cloud metadata addresses where it is, even with statistics and the dashboard off."""
    from ray._private.node import Node

    if not callable(getattr(Node, "start_api_server", None)):
        raise Unavailable("This version of Ray cannot be kept to loopback. Install the one that iris-wot requires.")
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]


@contextmanager
def _lean(scratch: Path) -> Iterator[None]:
    """Leaves out four Python processes that one machine has no use for, and that cost more to start than IRIS's own.

    They are the autoscaler, the log monitor, for which `_relay` stands, and the agents of the dashboard and of
    runtime environments. The raylet insists on those agents, so it is told that they have no ports, and for each
    it is given a shell that waits for this process to end.
    """
    from ray import _raylet
    from ray._private import services
    from ray._private.node import Node

    start = services.start_ray_process
    os.mkfifo(lifeline := scratch / "lifeline", 0o600)
    os.open(lifeline, os.O_RDWR)
    waiting = f'/bin/sh -c "read line < {lifeline}"'

    def start_lean(command: list[str], kind: str, **options: Any) -> Any:
        if kind == "raylet":
            flags = {name: value for name, _, value in (each.partition("=") for each in command[1:])}
            for port in ("METRICS_AGENT", "METRICS_EXPORT", "DASHBOARD_AGENT_LISTEN", "RUNTIME_ENV_AGENT"):
                name = getattr(_raylet, f"{port}_PORT_NAME")
                _raylet.persist_port(flags["--session_dir"], flags["--node_id"], name, -1)  # type: ignore[attr-defined]
            agents = [f"--{agent}_agent_command={waiting}" for agent in ("dashboard", "runtime_env")]
            command = [*command, *agents, f"--num_prestart_python_workers={_FIRST_WORKERS}"]
        return start(command, kind, **options)

    with (
        mock.patch.object(services, "start_ray_process", start_lean),
        mock.patch.object(Node, "start_monitor"),
        mock.patch.object(Node, "start_log_monitor"),
    ):
        yield


def _relay(pipe: Path) -> None:
    """What actors print and log goes to this process's standard error, for as long as it lives."""
    # Opened to write as well, so that it does not end when the last actor does.
    reading = os.open(pipe, os.O_RDWR)

    def copy() -> None:
        with open(reading, "rb") as lines:  # noqa: PTH123
            for line in iter(partial(lines.readline, 2**16), b""):
                with suppress(OSError):  # an actor must not wait for a log that is full or closed
                    os.write(2, line)

    threading.Thread(target=copy, name="actors' logs", daemon=True).start()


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
    os.mkfifo(pipe := scratch / "log", 0o600)
    with mock.patch.dict(os.environ, private | {_LOG_PIPE: str(pipe)}), _lean(scratch):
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
    _relay(pipe)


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
