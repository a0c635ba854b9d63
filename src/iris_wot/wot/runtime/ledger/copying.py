"""Copying a whole ledger, between any two of its databases."""

from sqlalchemy import Engine, select

from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing

_ROWS_AT_ONCE = 100


def is_empty(engine: Engine) -> bool:
    with engine.connect() as connection:
        return not any(connection.execute(select(table).limit(1)).first() for table in (tables.runs, tables.users))


def copy(source: Engine, target: Engine) -> dict[str, int]:
    """Replace all that `target` holds by one moment of `source`, in one transaction. Gives each table's rows."""
    counts = dict.fromkeys(tables.metadata.tables, 0)
    with source.connect() as reader, writing(target) as writer:
        if source.dialect.name == "sqlite":
            reader.exec_driver_sql("BEGIN")
        else:
            reader.execution_options(isolation_level="REPEATABLE READ")
        for name, table in tables.metadata.tables.items():
            writer.execute(table.delete())
            # The target numbers its own outbox, or PostgreSQL's sequence would stay behind.
            query = select(*(column for column in table.c if column is not tables.outbox.c.id))
            query = query.order_by(tables.outbox.c.id) if table is tables.outbox else query
            for rows in reader.execute(query.execution_options(yield_per=_ROWS_AT_ONCE)).mappings().partitions():
                writer.execute(table.insert(), [dict(row) for row in rows])
                counts[name] += len(rows)
    return counts
