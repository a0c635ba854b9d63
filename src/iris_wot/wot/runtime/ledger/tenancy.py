"""One server for a ledger. A second would take the first's open hops for abandoned, and end its actors."""

from collections.abc import Iterator
from contextlib import contextmanager

from sqlalchemy import Connection, Engine
from sqlalchemy.exc import OperationalError

from iris_wot.errors import Conflict

_SERVER_LOCK = 0x1816
_LOCK_NOT_AVAILABLE = "55P03"
_SESSION = (
    # A server that has just been killed needs a moment to be missed.
    "SET lock_timeout = '2s'",
    # PostgreSQL frees the lock of a machine that vanished after about 25 s, and not after the system's two hours.
    "SET tcp_keepalives_idle = 10",
    "SET tcp_keepalives_interval = 5",
    "SET tcp_keepalives_count = 3",
)


@contextmanager
def sole_server(engine: Engine) -> Iterator[None]:
    """The lock lives with its connection, so a crash frees it. A SQLite ledger has its home's lock."""
    if engine.dialect.name != "postgresql":
        yield
        return
    with engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
        try:
            _take(connection)
            yield
        finally:
            connection.invalidate()  # closed for good: in the pool it would keep the lock


def _take(connection: Connection) -> None:
    try:
        for statement in (*_SESSION, f"SELECT pg_advisory_lock({_SERVER_LOCK})"):
            connection.exec_driver_sql(statement)
    except OperationalError as error:
        if getattr(error.orig, "sqlstate", None) != _LOCK_NOT_AVAILABLE:
            raise
        raise Conflict(
            f"Another server is using the ledger at {connection.engine.url}. Use it, or stop it. "
            "If its machine was lost, try again in half a minute."
        ) from None
