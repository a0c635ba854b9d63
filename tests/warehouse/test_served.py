"""Drafting from tables that are in a ClickHouse server already, over HTTP."""

import asyncio
from contextlib import closing
from datetime import date
from decimal import Decimal

import pytest

from iris_wot.errors import Invalid, Unavailable
from iris_wot.questions import read_question
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.loading import served
from iris_wot.warehouse.loading.served_final import sign_column
from iris_wot.warehouse.loading.stage import Stage
from iris_wot.warehouse.order import ImportRequest, Upload
from iris_wot.warehouse.store import Store
from tests.support.importing import keys
from tests.support.warehouse import small_catalog

TABLES = [
    "CREATE OR REPLACE TABLE bank.loans ENGINE = Memory AS SELECT number AS loan_id, "
    "toDateTime('2024-01-01 10:00:00') + INTERVAL number DAY AS granted, toLowCardinality(['Lyon', 'Nice'][number % 2 "
    "+ 1]) AS branch, if(number = 0, NULL, 0.1 + 0.2) AS `amount (EUR)`, [1] AS tags FROM numbers(101)",
    "CREATE OR REPLACE TABLE bank.deposits ENGINE = Memory AS SELECT 202401 + intDiv(number, 2) AS month, "
    "['Lyon', 'Nice'][number % 2 + 1] AS branch, toDecimal64(number, 2) AS balance FROM numbers(6)",
]


@pytest.fixture(scope="module")
def remote(clickhouse):
    clickhouse.admin(*TABLES)
    with closing(Store(clickhouse.connector("importer"))) as store:
        yield store


@pytest.fixture
def copied(clickhouse):
    """The values that a load takes from the column `cell`, which holds these SQL values."""

    def copy(kind, values, **declared):
        rows = ", ".join(f"({value})" for value in values)
        clickhouse.admin(f"CREATE OR REPLACE TABLE bank.cells (cell {kind}) ENGINE = Log")
        if values:
            clickhouse.admin(f"INSERT INTO bank.cells VALUES {rows}")
        tables = {"loans": {"clickhouse": "bank.cells", "columns": {"cell": declared}}}
        with clickhouse.connector("importer")() as client:
            stage = Stage(client, Catalog.model_validate(small_catalog("cells", tables=tables)))
            try:
                stage.fill("loans", ())
                return [cell for (cell,) in stage.select(f"SELECT cell FROM {stage.kept('loans')} ORDER BY _line")]
            finally:
                stage.clear()

    return copy


def draft(store, *tables, **answers):
    return store.bring(
        ImportRequest(name="served", importer="local", tables=tables, answers={"replace": "yes", **answers})
    )


def ask(store, question, name="served"):
    source = store.source(name)
    query = read_question(question, source)
    rows = asyncio.run(fetch(query, source, lambda sql: asyncio.to_thread(store.select, sql)))[0].rows
    return {row["branch"]: Decimal(row[query.metrics[0]]) for row in rows}


def test_tables_are_drafted_and_then_asked_about(remote):
    result = draft(remote, "bank.loans", "bank.deposits")
    assert (result["loaded"], result["rows"]) == (True, 107)
    assert ask(remote, "loan amount by branch") == {"Lyon": 15, "Nice": 15}
    assert ask(remote, "number of loans by branch in February 2024") == {"Lyon": 14, "Nice": 15}
    assert ask(remote, "balance by branch in Q1 2024") == {"Lyon": 4, "Nice": 5}


def test_a_large_table_is_drafted_from_a_sample_and_loaded_whole(remote, clickhouse, monkeypatch):
    monkeypatch.setattr(served, "SAMPLE_ROWS", 30)
    clickhouse.admin("CREATE OR REPLACE TABLE bank.daily ENGINE = Memory AS SELECT *, granted AS day FROM bank.loans")
    assert "kind.amount_eur" in keys(draft(remote, "bank.daily"))
    assert draft(remote, "bank.daily", kind="flow")["rows"] == 101
    assert ask(remote, "amount by branch") == {"Lyon": 15, "Nice": 15}


def test_a_shared_import_is_added_to_and_answered_with_the_rights_that_the_manual_grants(remote, tmp_path):
    def send(*months, **answers):
        files = [Upload(path=tmp_path / str(month), name=f"tape_2024-0{month}.csv") for month in months]
        for month, file in zip(months, files, strict=True):
            rows = (f"L{n},{'Lyon' if n % 2 else 'Nice'},{month}\n" for n in range(6000))
            file.path.write_text("loan_id,branch,balance\n" + "".join(rows))
        order = ImportRequest(name="monthly", importer="ana", files=files, answers=answers, append=True)
        assert remote.bring(order)["loaded"]

    send(1, 2)
    remote.share("monthly", "ana")
    send(3)
    assert ask(remote, "balance by branch in February 2024", "monthly") == {"Lyon": 6000, "Nice": 6000}
    send(scale="1000")
    assert ask(remote, "balance by branch", "monthly") == {"Lyon": 9_000_000, "Nice": 9_000_000}


@pytest.mark.parametrize("table", ["iris_catalogs", "system.users", "loans; DROP TABLE x"])
def test_only_the_banks_own_tables_can_be_named(remote, table):
    with pytest.raises(Invalid, match=r"no ClickHouse table named.*bank\.deposits"):
        draft(remote, table)


#: Each engine's other columns, and two inserts after which loan 1 has 10, loan 2 has 20, and no other loan stands.
ENGINES = {
    "ReplacingMergeTree": ("Int64", ["(1, 99), (2, 20)", "(1, 10)"]),
    "ReplacingMergeTree(v, gone)": (
        "Int64, v UInt8, gone UInt8",
        ["(1, 10, 2, 0), (2, 20, 1, 0), (3, 7, 1, 0)", "(1, 99, 1, 0), (3, 7, 2, 1)"],
    ),
    "CollapsingMergeTree(s)": (
        "Int64, s Int8",
        ["(1, 99, 1), (2, 20, 1), (3, 7, 1)", "(1, 99, -1), (1, 10, 1), (3, 7, -1), (4, 5, -1)"],
    ),
    "VersionedCollapsingMergeTree(s, v)": (
        "Int64, s Int8, v UInt8",
        ["(1, 99, -1, 1), (2, 20, 1, 1), (3, 7, 1, 1)", "(1, 99, 1, 1), (1, 10, 1, 2), (3, 7, -1, 1)"],
    ),
    "SummingMergeTree": ("Int64", ["(1, 4), (2, 20)", "(1, 6)"]),
    "AggregatingMergeTree": ("SimpleAggregateFunction(max, Decimal(18, 2))", ["(1, 10), (2, 20)", "(1, 6)"]),
    "CoalescingMergeTree": ("Nullable(Int64)", ["(1, 10), (2, 99)", "(1, NULL), (2, 20)"]),
}
#: Ways to reach the table `bank.versions`.
ROUTES = {
    "versions": None,
    "viewed": "VIEW bank.viewed AS SELECT * FROM (SELECT * FROM bank.versions)",
    "defined": "VIEW bank.defined DEFINER = admin SQL SECURITY DEFINER AS SELECT * FROM bank.versions",
    "materialized": "MATERIALIZED VIEW bank.materialized TO bank.versions AS SELECT * FROM bank.feed",
    "merged": "TABLE bank.merged AS bank.versions ENGINE = Merge(bank, '^versions$')",
}


def make_versions(clickhouse, engine):
    columns, inserts = ENGINES[engine]
    clickhouse.admin(
        "CREATE OR REPLACE TABLE bank.versions (day Date DEFAULT '2024-03-01', "
        f"branch String DEFAULT ['Lyon', 'Nice'][loan_id], loan_id UInt8, amount {columns}) "
        f"ENGINE = {engine} ORDER BY (loan_id, day, branch)",
        "CREATE OR REPLACE TABLE bank.feed AS bank.versions ENGINE = Null",
        "SYSTEM STOP MERGES bank.versions",
        *(f"INSERT INTO bank.versions (* EXCEPT (day, branch)) VALUES {rows}" for rows in inserts),
    )
    assert int(clickhouse.admin("SELECT count() FROM bank.versions")) > 2


@pytest.mark.parametrize(
    ("engine", "route"),
    [(e, route) for e in ENGINES for route in ROUTES if route in ("versions", "viewed") or e.endswith(("v)", "gone)"))],
)
def test_superseded_rows_are_neither_sampled_nor_counted_nor_copied(remote, clickhouse, engine, route):
    make_versions(clickhouse, engine)
    if ROUTES[route]:
        clickhouse.admin(f"CREATE OR REPLACE {ROUTES[route]}")
    with clickhouse.connector("importer")() as client:
        sample = served.Sample(client, served.find_table(client, f"bank.{route}"))
    assert (sample.size, sorted(row[3] for line, row in sample.rows(",", 0) if line)) == (2, ["10", "20"])
    assert draft(remote, f"bank.{route}", kind="flow", **{"role.amount": "amount"})["rows"] == 2
    assert ask(remote, "amount by branch") == {"Lyon": 10, "Nice": 20}


@pytest.mark.parametrize("route", ROUTES)
def test_a_cancelling_row_with_nothing_to_cancel_is_never_counted(remote, clickhouse, route):
    make_versions(clickhouse, "VersionedCollapsingMergeTree(s, v)")
    clickhouse.admin("INSERT INTO bank.versions (loan_id, amount, s, v) VALUES (4, 5, -1, 1)")
    if ROUTES[route]:
        clickhouse.admin(f"CREATE OR REPLACE {ROUTES[route]}")
    if route in ("versions", "viewed"):
        assert draft(remote, f"bank.{route}", kind="flow", **{"role.amount": "amount"})["rows"] == 2
    else:
        with pytest.raises(Invalid, match=r"bank\.versions has a cancelling row with nothing to cancel"):
            draft(remote, f"bank.{route}")


def test_a_row_filter_of_the_profile_still_holds(clickhouse):
    make_versions(clickhouse, "VersionedCollapsingMergeTree(s, v)")
    with clickhouse.connector("filtered")() as client:
        assert served.Sample(client, served.find_table(client, "bank.versions")).size == 1


def test_the_sign_of_a_replicated_table_follows_its_path_and_replica():
    engine = r"ReplicatedVersionedCollapsingMergeTree('/t/{shard}, \'x', '{replica}', `the sign`, v) ORDER BY id"
    assert sign_column(engine) == "`the sign`"


def test_a_profile_that_forbids_final_stops_an_import(clickhouse):
    make_versions(clickhouse, "ReplacingMergeTree")
    with closing(Store(clickhouse.connector("no_nulls"))) as store, pytest.raises(Unavailable, match="final = 1"):
        draft(store, "bank.versions")


DAYS = [date(1900, 1, 1), date(1969, 12, 31), date(1970, 1, 1), date(2106, 2, 28), date(2298, 12, 31)]


@pytest.mark.parametrize(
    ("written", "declared"),
    [
        *((form, None) for form in ("%Y-%m-%d", "%Y-%m-%dT23:30:00-05:00", "%Y-%m-%d 1:00 CET", "%Y%m%d", "%d %B %Y")),
        *((form, form) for form in ("%d/%m/%Y", "%m/%d/%Y", "%d%m%Y", "%Y-%j", "%d %b %Y", "%Hh%M %d.%m.%Y")),
        ("%m/%d/%Y", None),
        ("%d/%m/%Y 10:30 pm", "%d/%m/%Y"),
    ],
)
def test_text_dates_are_read_over_the_whole_range(copied, written, declared):
    cells = [*(repr(day.strftime(written)) for day in DAYS), "''", "NULL"]
    assert copied("Nullable(String)", cells, type="date", format=declared) == [*DAYS, None, None]


@pytest.mark.parametrize(
    ("kind", "cells", "declared", "days"),
    [
        ("UInt32", [190002, 229812], "%Y%m", ["1900-02-28", "2298-12-31"]),
        ("UInt16", [1900, 2298], "%Y", ["1900-12-31", "2298-12-31"]),
        ("String", ["'690101'", "'681231'"], "%y%m%d", ["1969-01-01", "2068-12-31"]),
        ("String", ["'1955-Q1'", "'Feb 2200'"], None, ["1955-03-31", "2200-02-28"]),
        ("Float64", [1, 61, 45292.5, 145733], "excel", ["1900-01-01", "1900-03-01", "2024-01-01", "2298-12-31"]),
        ("Date32", ["'1900-01-01'", "'2298-12-31'"], "%d/%m/%Y", ["1900-01-01", "2298-12-31"]),
        ("DateTime64(3, 'Asia/Tokyo')", ["'1950-06-01 00:30:00'"], None, ["1950-06-01"]),
        ("Date", [], None, []),
    ],
)
def test_periods_counts_and_true_dates_are_read_over_the_whole_range(copied, kind, cells, declared, days):
    assert list(map(str, copied(kind, cells, type="date", format=declared))) == days


@pytest.mark.parametrize(
    ("kind", "cell", "declared", "fault"),
    [
        ("String", "1899-12-31", None, "outside the years"),
        ("String", "9999-12-31", None, "outside the years"),
        ("String", "01/01/2299", "%d/%m/%Y", "outside the years"),
        ("UInt32", "145734", "excel", "outside the years"),
        ("Date32", "2299-12-31", None, "outside the years"),
        ("DateTime64(0, 'UTC')", "2299-06-01 00:00:00", None, "outside the years"),
        ("String", "2023-02-30", None, "not a date"),
        ("String", "cell", None, "not a date"),
        ("String", "01/02/2024", None, "could be"),
    ],
)
def test_a_date_that_cannot_be_held_is_refused_unless_it_stands_for_none(copied, kind, cell, declared, fault):
    with pytest.raises(Invalid, match=f"bank.cells, line 1, column 'cell': .*{fault}"):
        copied(kind, [repr(cell)], type="date", format=declared)
    assert copied(kind, [repr(cell)], type="date", format=declared, missing=[cell]) == [None]


def test_a_whole_number_is_never_wrapped_round(copied):
    assert copied("Nullable(Int64)", [-(10**17), "NULL"], type="integer") == [-(10**17), None]
    with pytest.raises(Invalid, match="holds a value that its column's type refuses"):
        copied("UInt64", [2**64 - 1], type="integer")


def test_a_column_is_read_inside_its_wrappers_or_else_named(clickhouse, copied):
    clickhouse.admin(
        "CREATE OR REPLACE TABLE bank.kinds (day SimpleAggregateFunction(max, Date), "
        "branch SimpleAggregateFunction(anyLast, LowCardinality(Nullable(String))), "
        "amount SimpleAggregateFunction(sum, Decimal(38, 2)), state AggregateFunction(sum, UInt8), "
        "tags SimpleAggregateFunction(groupUniqArrayArray(3), Array(String)), raw String EPHEMERAL) ORDER BY tuple()"
    )
    with clickhouse.connector("importer")() as client:
        table = served.find_table(client, "bank.kinds")
        assert next(served.Sample(client, table).rows(",", 0))[1] == ["day", "branch", "amount"]
    assert [line.split("'")[1] for line in table.left_out()] == ["state", "tags", "raw"]
    with pytest.raises(Invalid, match=r"'cell' is AggregateFunction\(sum, UInt8\), which cannot be read"):
        copied("AggregateFunction(sum, UInt8)", [], type="text")
