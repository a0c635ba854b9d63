"""Drafting from tables that are in a ClickHouse server already, over HTTP."""

import asyncio
from decimal import Decimal

import clickhouse_connect
import pytest

from iris_wot.errors import Invalid
from iris_wot.specialists.questions import read_question
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.loading import served
from iris_wot.warehouse.order import Order
from iris_wot.warehouse.store import Store
from tests.support.importing import keys
from tests.support.services import clickhouse

TABLES = [
    "CREATE DATABASE IF NOT EXISTS iris_test_bank",
    "CREATE OR REPLACE TABLE iris_test_bank.loans ENGINE = Memory AS SELECT number AS loan_id, "
    "toDateTime('2024-01-01 10:00:00') + INTERVAL number DAY AS granted, toLowCardinality(['Lyon', 'Nice'][number % 2 "
    "+ 1]) AS branch, if(number = 0, NULL, 0.1 + 0.2) AS `amount (EUR)`, [1] AS tags FROM numbers(101)",
    "CREATE OR REPLACE TABLE iris_test_bank.deposits ENGINE = Memory AS SELECT 202401 + intDiv(number, 2) AS month, "
    "['Lyon', 'Nice'][number % 2 + 1] AS branch, toDecimal64(number, 2) AS balance FROM numbers(6)",
]


@pytest.fixture(scope="module")
def remote(tmp_path_factory):
    with clickhouse(tmp_path_factory.mktemp("front")) as url:
        with clickhouse_connect.get_client(dsn=url, compress=False) as client:
            for statement in TABLES:
                client.command(statement)
        store = Store(lambda: clickhouse_connect.get_client(dsn=url, compress=False))
        yield store
        store.close()


def draft(store, *tables, **answers):
    return store.bring(Order(name="served", importer="local", tables=tables, answers=answers))


def ask(store, question):
    source = store.source("served")
    query = read_question(question, source)
    rows = asyncio.run(fetch(query, source, lambda sql: asyncio.to_thread(store.select, sql)))[0].rows
    return {row["branch"]: Decimal(row[query.metrics[0]]) for row in rows}


def test_tables_are_drafted_and_then_asked_about(remote):
    result = draft(remote, "iris_test_bank.loans", "iris_test_bank.deposits")
    assert (result["loaded"], result["rows"]) == (True, 107)
    assert ask(remote, "loan amount by branch") == {"Lyon": 15, "Nice": 15}
    assert ask(remote, "number of loans by branch in February 2024") == {"Lyon": 14, "Nice": 15}
    assert ask(remote, "balance by branch in Q1 2024") == {"Lyon": 4, "Nice": 5}


def test_a_large_table_is_drafted_from_a_sample_and_loaded_whole(remote, monkeypatch):
    monkeypatch.setattr(served, "SAMPLE_ROWS", 30)
    assert "kind.amount_eur" in keys(draft(remote, "iris_test_bank.loans"))
    assert draft(remote, "iris_test_bank.loans", kind="flow")["rows"] == 101
    assert ask(remote, "amount by branch") == {"Lyon": 15, "Nice": 15}


@pytest.mark.parametrize("table", ["iris_catalogs", "system.users", "loans; DROP TABLE x"])
def test_only_the_banks_own_tables_can_be_named(remote, table):
    with pytest.raises(Invalid, match=r"no ClickHouse table named.*iris_test_bank\.deposits"):
        draft(remote, table)
