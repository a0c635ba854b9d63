"""The server of a home: found if it runs, and else started for as long as any command needs it."""

import json
import subprocess
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from iris_wot import errors
from iris_wot.home import Home
from iris_wot.locks import is_free, lock

_START_SECONDS = 180

Json = dict[str, Any]


@contextmanager
def attend(home: Home, flags: Sequence[str], starting: Callable[[], None]) -> Iterator[Json]:
    """Gives its `url` and its owner's `token`. If none runs, `starting` is called and one is started with `flags`."""
    # A server that was started on demand stays for as long as anyone holds this lock.
    if (presence := lock(home.clients, shared=True, seconds=_START_SECONDS)) is None:
        raise errors.Unavailable(f"The server on {home.root} has been stopping for too long. See {home.log}.")
    started: list[subprocess.Popen[bytes]] = []
    address: Json = {}
    try:
        if flags and not is_free(home.lock, shared=True):
            raise errors.Conflict(f"{flags[0]} is for a new server, and one is running on {home.root}. Stop it first.")
        address = _find_server(home, flags, started, starting)
        yield address
    except errors.Unavailable as error:
        if not (address.get("on_demand") and "server's log" in str(error)):
            raise
        raise errors.Unavailable(f"{error} The log is {home.log}, until a command starts a server again.") from None
    finally:
        presence.close()
        # The last to leave sees the server out, so that no process outlives the command.
        if address.get("on_demand") and (is_free(home.clients) or not is_free(home.clients, shared=True)):
            _await_exit(home, address["pid"], started)


def _find_server(
    home: Home, flags: Sequence[str], started: list[subprocess.Popen[bytes]], starting: Callable[[], None]
) -> Json:
    deadline = time.monotonic() + _START_SECONDS
    while time.monotonic() < deadline:
        if not is_free(home.lock, shared=True):
            if address := _address(home):
                return address
        elif not started:
            starting()
            started.append(_start_server(home, flags))
        elif started[0].poll() is not None:
            said = home.log.read_text("utf-8", "replace").strip()
            raise errors.Unavailable(said.rpartition("Error: ")[2][-2_000:] or f"The server ended. See {home.log}.")
        time.sleep(0.03)
    raise errors.Unavailable(f"The server did not start in {_START_SECONDS} s. See {home.log}.")


def _address(home: Home) -> Json | None:
    import psutil

    try:
        address: Json = json.loads(home.address.read_bytes())
        # A server that was killed left its file behind, and its successor may not have removed it yet.
        return address if psutil.Process(address["pid"]).status() != psutil.STATUS_ZOMBIE else None
    except (FileNotFoundError, psutil.NoSuchProcess):
        return None


def _start_server(home: Home, flags: Sequence[str]) -> subprocess.Popen[bytes]:
    command = [
        sys.executable,
        "-P",
        "-m",
        "iris_wot",
        "serve",
        "--on-demand",
        "--port=0",
        f"--home={home.root}",
        *flags,
    ]
    with home.log.open("wb") as log:
        # In a session of its own, since other commands may come to share it.
        return subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=log, stderr=log, start_new_session=True)


def _await_exit(home: Home, pid: int, started: list[subprocess.Popen[bytes]]) -> None:
    import psutil

    deadline = time.monotonic() + 30
    while time.monotonic() < deadline:
        for process in started:
            process.poll()
        try:
            if psutil.Process(pid).status() == psutil.STATUS_ZOMBIE:
                return
        except psutil.NoSuchProcess:
            return
        if not is_free(home.clients) and is_free(home.clients, shared=True):
            return  # another command came just in time
        time.sleep(0.03)
