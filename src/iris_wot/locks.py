"""File locks, which the system releases when their holder dies, however it dies."""

import fcntl
import os
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress
from pathlib import Path
from typing import IO

_IN_USE = "ray-scratch.lock"


def lock(path: Path, *, shared: bool = False, seconds: float = 0) -> IO[bytes] | None:
    """The lock, held until the file is closed; or None if it cannot be had in time."""
    file = path.open("ab")
    deadline = time.monotonic() + seconds
    while True:
        try:
            fcntl.flock(file, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            if time.monotonic() >= deadline:
                file.close()
                return None
            time.sleep(0.02)
        else:
            return file


def is_free(path: Path, *, shared: bool = False) -> bool:
    if held := lock(path, shared=shared):
        held.close()
    return held is not None


@contextmanager
def scratch_folder() -> Iterator[Path]:
    """A private folder, with a short path since a socket's has a limit. Those of killed processes are cleared away."""
    _clear_abandoned()
    with tempfile.TemporaryDirectory(prefix="iris-", dir="/tmp", ignore_cleanup_errors=True) as folder:
        mark = Path(folder, _IN_USE)
        with lock(mark) or nullcontext():
            mark.write_text(str(os.getpid()))
            yield Path(folder)
    _clear_abandoned()


def _clear_abandoned() -> None:
    for mark in Path("/tmp").glob(f"iris-*/{_IN_USE}"):
        with suppress(OSError):
            if mark.parent.lstat().st_uid == os.getuid() and mark.stat().st_size and is_free(mark):
                shutil.rmtree(mark.parent)
