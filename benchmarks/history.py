"""Pages with much stored: one real run, copied with its spans until there are 100,000, all of them parked."""

import hashlib

from sqlalchemy import func, select, text

from benchmarks.measuring import QUESTION, Row, folder, median, parked
from iris_wot.hive.clickhouse import connector
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from tests.support.server import Server

RUNS, SPANS = 100_000, 5_000_000
#: The runs that get their whole bag and events too: the queue's first pages, and those whose waterfalls are opened.
WHOLE = 500


def name(number):
    return hashlib.md5(str(number).encode()).hexdigest()


def fill_ledger(engine, run):
    with writing(engine) as ledger:
        [row] = ledger.execute(select(tables.runs)).mappings()
        for start in range(1, RUNS, 10_000):
            copies = [
                {**row, "id": name(n), "conversation": name(n), "created": row["created"] - 60 * (RUNS - n)}
                | {"body": row["body"].replace(run, name(n))}
                for n in range(start, min(start + 10_000, RUNS))
            ]
            ledger.execute(tables.runs.insert(), copies)
        for table in (tables.entries, tables.events):
            rest = ", ".join(column.name for column in table.c if column.name != "run")
            copy = text(
                f"INSERT INTO {table.name} (run, {rest}) SELECT :new, {rest} FROM {table.name} WHERE run = :run"
            )
            ledger.execute(copy, [{"new": name(n), "run": run} for n in range(1, WHOLE)])
        assert ledger.scalar(select(func.count()).select_from(tables.runs)) == RUNS


def fill_traces(home):
    """A minute apart, over ten weeks. Only the whole runs keep their payloads, which no listing reads."""
    with connector(str(home / "clickhouse"), None)() as client:
        client.command("CREATE TABLE seed ENGINE = Memory AS SELECT * FROM otel_traces")
        times = -(-SPANS // RUNS // client.command("SELECT count() - 1 FROM seed"))
        for start in range(1, RUNS, 5_000):
            client.command(
                f"""INSERT INTO otel_traces SELECT seed.* REPLACE (
                    lower(hex(MD5(toString(n)))) AS TraceId,
                    Timestamp - toIntervalMinute({RUNS} - n) AS Timestamp,
                    if(ParentSpanId = '', right(lower(hex(MD5(toString(n)))), 16), SpanId || toString(k)) AS SpanId,
                    multiIf(ParentSpanId = '', '', ParentSpanId = right(seed.TraceId, 16),
                            right(lower(hex(MD5(toString(n)))), 16), ParentSpanId || toString(k)) AS ParentSpanId,
                    mapApply((key, value) -> (key, if(n < {WHOLE}, value, left(value, 60))), SpanAttributes)
                        AS SpanAttributes)
                FROM (SELECT intDiv(number, {times}) AS n, number % {times} AS k
                      FROM numbers({start * times}, {min(5_000, RUNS - start) * times})) AS copies CROSS JOIN seed
                WHERE k = 0 OR seed.ParentSpanId != ''
                SETTINGS prefer_column_name_to_alias = 1, max_block_size = 4096"""
            )
        client.command("DROP TABLE seed")
        client.command("OPTIMIZE TABLE otel_traces FINAL")
        return client.command("SELECT count() FROM otel_traces")


def rows():
    with folder() as home:
        with Server(home) as server:
            run = parked(server.owner, QUESTION)["id"]
        fill_ledger(server.engine(), run)
        spans = fill_traces(home)
        assert spans >= SPANS
        with Server(home) as server:
            others = iter(range(1, WHOLE, 20))

            def page(path, holds):
                assert holds in server.owner.get(path).raise_for_status().text

            queue = median(lambda: page("/review", name(1)), 15)
            waterfall = median(lambda: page(f"/traces/{name(next(others))}", "invoke_agent"), 15)
    stored = f"{RUNS:,} runs and {spans / 10**6:.1f} million spans"
    return [
        Row(f"The review queue, with {stored}", "under 300 ms", f"{1_000 * queue:.0f} ms", queue < 0.3),
        Row("A run's waterfall, with the same", "under 300 ms", f"{1_000 * waterfall:.0f} ms", waterfall < 0.3),
    ]
