"""Connecting to the ledger, and bringing its tables up to date."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from sqlalchemy import URL, Connection, Engine, create_engine, event, inspect, make_url
from sqlalchemy.exc import ArgumentError, DBAPIError

from iris_wot.errors import Unavailable
from iris_wot.wot.runtime.ledger.tables import REVISION, metadata

_MIGRATION_LOCK = 0x1815


def sqlite_url(path: Path) -> str:
    return URL.create("sqlite", database=str(path)).render_as_string()


def connect(url: str) -> Engine:
    try:
        engine = _engine(url)
    except (ArgumentError, ImportError) as error:
        raise Unavailable(
            f"Cannot use the ledger's URL ({error}). For PostgreSQL install iris-wot[postgres]."
        ) from None
    try:
        with engine.connect() as connection:
            current = _revision(connection)
        if current != REVISION:
            _migrate(engine)
    except DBAPIError as error:
        raise Unavailable(f"Cannot open the ledger at {engine.url}: {error.orig}") from None
    return engine


@contextmanager
def writing(engine: Engine) -> Iterator[Connection]:
    """A transaction that may read and then write. SQLite needs its lock first, or a rival's commit would fail it."""
    with engine.begin() as connection:
        if engine.dialect.name == "sqlite":
            connection.exec_driver_sql("BEGIN IMMEDIATE")
        yield connection


def _engine(url: str) -> Engine:
    parsed = make_url(url)
    if parsed.get_backend_name() != "sqlite":
        return create_engine(parsed.set(drivername="postgresql+psycopg"), pool_pre_ping=True, max_overflow=20)
    engine = create_engine(parsed, connect_args={"timeout": 60}, max_overflow=60)

    @event.listens_for(engine, "connect")
    def _durable(connection: Any, _: Any) -> None:
        connection.execute("PRAGMA journal_mode = WAL")
        connection.execute("PRAGMA synchronous = FULL")

    return engine


def _revision(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.exec_driver_sql("SELECT version_num FROM alembic_version").scalar()


def _migrate(engine: Engine) -> None:
    with writing(engine) as connection:
        if engine.dialect.name == "postgresql":
            connection.exec_driver_sql(f"SELECT pg_advisory_xact_lock({_MIGRATION_LOCK})")
        if (current := _revision(connection) or "") > REVISION:
            raise Unavailable(f"The ledger has format {current}, and this IRIS knows {REVISION}. Upgrade IRIS.")
        if not inspect(connection).get_table_names():
            _create(connection)
            return
        from alembic import command, config

        settings = config.Config(attributes={"connection": connection})
        settings.set_main_option("script_location", str(Path(__file__).with_name("migrations")).replace("%", "%%"))
        command.upgrade(settings, "head")


def _create(connection: Connection) -> None:
    """An empty database needs no history, and Alembic is slow to import."""
    metadata.create_all(connection)
    connection.exec_driver_sql("CREATE TABLE alembic_version (version_num VARCHAR(32) NOT NULL PRIMARY KEY)")
    connection.exec_driver_sql(f"INSERT INTO alembic_version VALUES ('{REVISION}')")
