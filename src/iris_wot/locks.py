"""File locks, which the system releases when their holder dies, however it dies."""

import fcntl
import time
from pathlib import Path
from typing import IO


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
