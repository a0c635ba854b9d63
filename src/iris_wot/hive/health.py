"""Whether the hive can take a run: Ray is there, and the ledger takes writes.

It looks only when it is asked. Slow is not dead, so no verdict rests on how long a process takes to answer: a busy
process's kernel still accepts a connection, and a dead one's refuses it.
"""

import asyncio
import errno
import logging
import os
import secrets
import socket
import time
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from sqlalchemy import Engine, create_engine, event
from sqlalchemy.engine import ExceptionContext
from sqlalchemy.exc import DBAPIError

from iris_wot.errors import Unavailable
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing

FULL = "The server's disk is full. Nothing that was acknowledged is lost, and work goes on once there is room."
LEDGER_FULL = "The ledger's disk is full. Nothing that was acknowledged is lost, and work goes on once there is room."
UNWRITABLE = "The ledger's disk takes no writes: it is over a limit, read-only or failing. Work goes on once it does."
DOWN = (
    "The ledger's database cannot be reached. Nothing that was acknowledged is lost, and work goes on once it is back."
)

#: With less than this left, no run is taken, so that those at work can end.
RESERVE_BYTES = 16 * 2**20

_FRESH_SECONDS = 1
#: A look that takes longer goes on, and meanwhile the last verdict stands.
_WAIT_SECONDS = 1
#: For a machine's kernel to answer. It outlasts two lost packets.
_REACH_SECONDS = 4
#: More than a report, since a small write may fit in space that the database has already.
_TRIAL_BYTES = 256 * 2**10

_SQLITE = {"SQLITE_FULL": LEDGER_FULL} | dict.fromkeys(
    ("SQLITE_IOERR", "SQLITE_READONLY", "SQLITE_CANTOPEN"), UNWRITABLE
)
_POSTGRES = {"53100": LEDGER_FULL, "25006": UNWRITABLE, "58030": UNWRITABLE, "53300": DOWN}

_log = logging.getLogger(__name__)

Address = tuple[str, int]


def outage(error: BaseException) -> str | None:
    """In plain words, if the error means that storage is full or away. They name no path or host."""
    if isinstance(error, OSError):
        return FULL if error.errno in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG) else None
    cause = error.orig if isinstance(error, DBAPIError) else error
    if name := getattr(cause, "sqlite_errorname", None):
        return _SQLITE.get("_".join(name.split("_")[:2]))
    if not hasattr(cause, "sqlstate"):
        return None
    # With no state, the server said nothing: the connection failed. 08 is that too, and 57P a shutdown or a start.
    if (state := getattr(cause, "sqlstate", None)) is None:
        return DOWN if any(kind.__name__ == "OperationalError" for kind in type(cause).__mro__) else None
    return DOWN if state.startswith(("08", "57P")) else _POSTGRES.get(state)


def ray_ports() -> dict[str, Address]:
    import ray

    context = ray.get_runtime_context()
    host, _, port = context.gcs_address.rpartition(":")
    nodes = ray.nodes()  # type: ignore[no-untyped-call]
    own = next(node for node in nodes if node["NodeID"] == context.get_node_id())
    return {"head": (host.strip("[]"), int(port)), "raylet": (own["NodeManagerAddress"], own["NodeManagerPort"])}


class Health:
    def __init__(self, ledger: Engine) -> None:
        self._ledger = ledger
        self.ray: Mapping[str, Address] = {}
        """Where its processes listen, once it is up."""
        self._folder = Path(ledger.url.database or "").parent if ledger.dialect.name == "sqlite" else None
        # Its own connection, so that it does not wait for a busy pool.
        limits = {"connect_timeout": 30, "tcp_user_timeout": 1000 * _REACH_SECONDS}
        self._own = None if self._folder else create_engine(ledger.url, pool_pre_ping=True, connect_args=limits)
        self._thread = ThreadPoolExecutor(1, "health")
        self._looking: asyncio.Future[None] | None = None
        self._fault: str | None = None
        self._looked = float("-inf")
        self._write_failed = False
        event.listen(ledger, "handle_error", self._note)

    async def fault(self) -> str | None:
        if time.monotonic() - self._looked > _FRESH_SECONDS:
            if self._looking is None or self._looking.done():
                self._looking = asyncio.get_running_loop().run_in_executor(self._thread, self._look)
            await asyncio.wait([self._looking], timeout=_WAIT_SECONDS)
        return self._fault

    async def require(self) -> None:
        if fault := await self.fault():
            raise Unavailable(fault)

    def _note(self, context: ExceptionContext) -> None:
        if outage(context.original_exception) in (LEDGER_FULL, UNWRITABLE):
            self._write_failed, self._looked = True, float("-inf")

    def _look(self) -> None:
        fault = self._of_ray() or self._of_ledger()
        if fault != self._fault:
            _log.log(logging.ERROR if fault else logging.WARNING, fault or "The server can take runs again.")
        self._fault, self._looked = fault, time.monotonic()

    def _of_ray(self) -> str | None:
        for name, address in self.ray.items():
            try:
                socket.create_connection(address, _REACH_SECONDS).close()
            except OSError as error:
                if error.errno not in (errno.EMFILE, errno.ENFILE):  # which says nothing of Ray
                    return f"Ray's {name} is down. Restart the server: nothing that was acknowledged is lost."
        return None

    def _of_ledger(self) -> str | None:
        try:
            if self._own:
                with self._own.connect() as connection:
                    connection.exec_driver_sql("SELECT 1")
            if self._folder and (disk := os.statvfs(self._folder)).f_bavail * disk.f_frsize < RESERVE_BYTES:
                return LEDGER_FULL
            if self._write_failed:
                self._try_a_write()
                self._write_failed = False
        except (DBAPIError, OSError) as error:
            return outage(error) or self._fault
        return None

    def _try_a_write(self) -> None:
        """A quota, or another machine's disk, shows only in a write."""
        remove = tables.papers.delete().where(tables.papers.c.sha256 == "trial")
        with writing(self._ledger) as connection:
            connection.execute(remove)
            connection.execute(
                tables.papers.insert(), {"sha256": "trial", "content": secrets.token_bytes(_TRIAL_BYTES)}
            )
        with writing(self._ledger) as connection:
            connection.execute(remove)
