"""One server for a ledger. A second would take the first's open hops for abandoned, and end its actors."""

import logging
import os
import secrets
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from sqlalchemy import Connection, Engine, NullPool, create_engine
from sqlalchemy.exc import DBAPIError, OperationalError

from iris_wot.errors import Conflict

_SERVER_LOCK = 0x1816
_LOCK_NOT_AVAILABLE = "55P03"
_LOOK_SECONDS = 0.25
_SESSION = (
    # A server that has just been killed needs a moment to be missed.
    "SET lock_timeout = '2s'",
    # PostgreSQL frees the lock of a machine that vanished after about 25 s, and not after the system's two hours.
    "SET tcp_keepalives_idle = 10",
    "SET tcp_keepalives_interval = 5",
    "SET tcp_keepalives_count = 3",
)
_HELD_BY_ANOTHER = (
    "SELECT count(*) FROM pg_locks JOIN pg_stat_activity USING (pid) WHERE locktype = 'advisory' AND granted "
    f"AND (classid, objid) = (0, {_SERVER_LOCK}) AND datname = current_database() "
    "AND application_name IS DISTINCT FROM current_setting('application_name')"
)

_log = logging.getLogger(__name__)


def _give_way() -> None:
    """As in a crash, which loses nothing. A gentle stop would go on with runs, and end the other server's actors."""
    _log.critical("Another server took the ledger while PostgreSQL was out of reach, so this one stops.")
    os._exit(1)


@contextmanager
def sole_server(engine: Engine, replaced: Callable[[], None] = _give_way) -> Iterator[None]:
    """The lock lives with its connection, so a crash frees it. A SQLite ledger has its home's lock."""
    if engine.dialect.name != "postgresql":
        yield
        return
    # The name tells this server's own lost session, which PostgreSQL may not have missed yet, from a rival's.
    options = {"application_name": f"iris-{secrets.token_hex(8)}", "connect_timeout": 5, "tcp_user_timeout": 10_000}
    own = create_engine(engine.url, poolclass=NullPool, isolation_level="AUTOCOMMIT", connect_args=options)
    stopping = threading.Event()
    keeper = threading.Thread(target=_keep, args=(_take(own), stopping, replaced), name="ledger-lock", daemon=True)
    keeper.start()
    try:
        yield
    finally:
        stopping.set()
        keeper.join()


def _take(engine: Engine) -> Connection:
    connection = engine.connect()
    try:
        for statement in (*_SESSION, f"SELECT pg_advisory_lock({_SERVER_LOCK})"):
            connection.exec_driver_sql(statement)
    except DBAPIError as error:
        connection.close()
        if not isinstance(error, OperationalError) or getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
            raise
        raise Conflict(
            f"Another server is using the ledger at {engine.url}. Use it, or stop it. "
            "If its machine was lost, try again in half a minute."
        ) from None
    return connection


def _keep(first: Connection, stopping: threading.Event, replaced: Callable[[], None]) -> None:
    """Holds the lock until `stopping`, and takes it again whenever its connection is lost."""
    held: Connection | None = first
    while held is not None:
        with suppress(DBAPIError), held:
            while not stopping.wait(_LOOK_SECONDS):
                held.exec_driver_sql("SELECT 1")
        held = _retake(first.engine, stopping)
    if not stopping.is_set():
        replaced()


def _retake(engine: Engine, stopping: threading.Event) -> Connection | None:
    while not stopping.is_set():
        with suppress(DBAPIError, Conflict):
            with engine.connect() as connection:
                if connection.exec_driver_sql(_HELD_BY_ANOTHER).scalar():
                    return None
            return _take(engine)
        stopping.wait(_LOOK_SECONDS)
    return None
