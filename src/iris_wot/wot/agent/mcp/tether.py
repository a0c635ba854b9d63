"""Runs a command so that it ends, with its children, when its host does, even if the host is killed.

It is a script that imports nothing of IRIS, and leads a process group. Only the host holds the other end of its
standard input, so the hang-up of that pipe is the host's end, or the session's.
"""

import os
import select
import signal
import sys
import time

_GRACE_SECONDS = 2


def _watch() -> None:
    os.closerange(1, 3)
    signal.signal(signal.SIGTERM, signal.SIG_IGN)
    (pipe := select.poll()).register(0, select.POLLHUP)
    pipe.poll()
    for number in (signal.SIGTERM, signal.SIGKILL):
        time.sleep(_GRACE_SECONDS)
        os.killpg(0, number)


def main() -> None:
    # Forked twice, so that the command has no child that it does not know of.
    if not (child := os.fork()):
        if not os.fork():
            _watch()
        os._exit(0)
    os.waitpid(child, 0)
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    try:
        os.execvp(sys.argv[1], sys.argv[1:])
    except OSError as error:
        sys.exit(f"Cannot run {sys.argv[1]}: {error.strerror}.")


if __name__ == "__main__":
    main()
