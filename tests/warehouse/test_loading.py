import asyncio
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from iris_wot.errors import Invalid, NotFound, Unavailable
from iris_wot.hive.clickhouse_names import STAGE_PREFIX
from iris_wot.warehouse import registry
from iris_wot.warehouse.catalog import Table
from iris_wot.warehouse.demo import demo_catalog, is_loaded
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.layout import fact_table
from iris_wot.warehouse.loading.checks import faults
from iris_wot.warehouse.loading.expressions import Compiler
from iris_wot.warehouse.loading.stage import Stage
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.store import reading as store_module
from tests.support.warehouse import answer, connect, load_files, metric, query, small_catalog, source, store

LOANS = "id,day,branch,amount\n1,2024-01-31,Lyon,10.5\n2,2024-02-29,Nice,20\n"


def lent(name):
    return answer(query(name, "lent"))[0].rows[0]["lent"]


def test_the_version_follows_the_values_and_not_their_spelling(tmp_path):
    first = load_files(tmp_path, small_catalog("spelt"), loans=LOANS)
    again = load_files(
        tmp_path, small_catalog("spelt"), loans="ID;Day;Branch;Amount\n1;31/01/2024;Lyon;10,50\n2;29/02/2024;Nice;20,0"
    )
    assert (first["changed"], again["changed"], again["version"]) == (True, False, first["version"])
    assert json.loads(json.dumps(first))["facts"]["lending"] == {"rows": 2, "first": "2024-01-31", "last": "2024-02-29"}


def test_a_query_keeps_its_version_until_that_is_swept(tmp_path, monkeypatch):
    async def select(statement):
        return store().select(statement)

    load_files(tmp_path, small_catalog("moving"), loans=LOANS)
    old = source("moving")
    load_files(tmp_path, small_catalog("moving"), loans=LOANS.replace(",20\n", ",21\n"))
    assert lent("moving") == "31.50"
    assert asyncio.run(fetch(query("moving", "lent"), old, select))[0].rows == ({"lent": "30.50"},)
    monkeypatch.setattr(registry, "KEEP_SECONDS", 0)
    with connect() as client:
        registry.sweep(client, pinned=[old.version])
        assert fact_table(old.version, "lending") in registry.tables(client)
        registry.sweep(client)
        assert fact_table(old.version, "lending") not in registry.tables(client)
    assert lent("moving") == "31.50"
    assert load_files(tmp_path, small_catalog("moving"), loans=LOANS)["version"] == old.version
    assert lent("moving") == "30.50"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (LOANS + "1,2024-03-01,Pau,1", r"not unique: id 1 is at .*loans\.csv, line 2 and again at .*line 4"),
        (LOANS + ",2024-03-01,Pau,1", "line 4 has no id"),
        (LOANS + "3,,Pau,1", "line 4 has no date"),
        (LOANS + "3,2025-01-01,Pau,1", "line 4 is dated after 2024-12-31"),
        (LOANS + "3,2024-03-01,Pau,ten", "line 4, column 'amount'"),
        ("id,day,branch,amount\n", "nothing was loaded"),
    ],
)
def test_a_failed_load_leaves_the_old_data_whole(tmp_path, content, message):
    if "kept" not in store().catalogs():
        load_files(tmp_path, small_catalog("kept"), loans=LOANS)
    with pytest.raises(Invalid, match=message):
        load_files(tmp_path, small_catalog("kept"), loans=content)
    assert lent("kept") == "30.50"
    with connect() as client:
        assert [table for table in registry.tables(client) if table.startswith(STAGE_PREFIX)] == []


def test_a_reference_neither_multiplies_nor_loses_rows(tmp_path):
    catalog = small_catalog("joined")
    catalog["tables"]["places"] = {"file": "places.csv", "key": "name", "columns": {"name": "text", "area": "text"}}
    catalog["tables"]["loans"]["references"] = {"place": {"table": "places", "by": "branch"}}
    catalog["facts"]["lending"]["dimensions"] = {"branch": "if(place.area = 'East', 'east', 'west')"}
    with pytest.raises(Invalid, match="key of table places is not unique"):
        load_files(tmp_path, catalog, loans=LOANS, places="name,area\nLyon,East\nLyon,West\n")
    report = load_files(tmp_path, catalog, places="name,area\nLyon,East\n")
    assert "place leads to no row for 1 of its rows" in report["warnings"][0]
    assert answer(query("joined", "lent", "branch"))[0].rows == (
        {"branch": "(blank)", "lent": "20.00"},
        {"branch": "east", "lent": "10.50"},
    )


def test_every_fault_of_a_catalog_is_reported_at_once_with_its_place(tmp_path):
    catalog = small_catalog("no good", currency="euro")
    catalog["tables"]["loans"] |= {"file": "../x.csv", "references": {"twin": {"table": "loans", "by": ["id", "day"]}}}
    catalog["facts"]["book"] |= {"date": "amount", "dimensions": {"brnach": "branch"}}
    catalog["metrics"] |= {"Rate": metric("book", "ratio", value="amonut", companions=["x"]), "lost": metric("y")}
    with pytest.raises(Invalid) as refused:
        load_files(tmp_path, catalog)
    assert {line[2:].partition(":")[0] for line in str(refused.value).splitlines()[1:]} == {
        *("name", "currency", "tables.loans.file", "tables.loans.references.twin.by"),
        *("facts.book.date", "facts.book.dimensions.brnach", "metrics.lost.fact", "metrics.lost.value"),
        *("metrics.Rate", "metrics.Rate.value", "metrics.Rate.per", "metrics.Rate.companions"),
    }


@pytest.mark.parametrize(
    "text",
    [
        "(SELECT 1)",
        "amount IN (SELECT 1)",
        "amount IN other_table",
        "file('a.csv')",
        "sum(amount)",
        "amount; SELECT 1",
        "amount FROM x",
        "system.one.dummy",
        "*",
        "amount + 'x'",
        "abs(amount, 2)",
        "",
        "(" * 900 + "1" + ")" * 900,
        "if(" * 40 + "true" + ", true, false)" * 40,
    ],
    ids=lambda text: text[:20],
)
def test_an_expression_outside_the_allow_list_is_refused(text):
    tables = {"loans": Table.model_validate(small_catalog("x")["tables"]["loans"])}
    with pytest.raises(Invalid):
        Compiler(tables, "loans").compile(text)


def test_expressions_are_exact(tmp_path):
    expected = {
        "amount * 0.1 + id / 4": "1.3",
        "amount * 1000000000000000 * 1000": "10500000000000000000",
        "amount / (id - 1)": "(blank)",
        "-abs(floor(amount)) % 3": "-1",
        "CASE WHEN amount BETWEEN 10 AND 10.5 THEN 0.5 ELSE id END": "0.5",
        "CASE branch WHEN 'Nice' THEN 1 WHEN 'Lyon' THEN amount END": "10.5",
        "if(branch NOT LIKE 'L%' OR id NOT IN (1, 2.5), 'x', 'it''s \\')": "it's \\",
        "upper(substring(branch, 2, 2)) || year(day) || month(day) || lower('É')": "YO20241é",
        "coalesce(nullif(id, 1), amount)": "10.5",
        "month_end(make_date(2024, id + 1, 3))": "2024-02-29",
        "make_date(2023, 2, 30)": "(blank)",
        "day >= DATE '2024-01-31' AND amount IS NOT NULL": "1",
    }
    names = {f"d{number}": text for number, text in enumerate(expected)}
    catalog = small_catalog("exact")
    catalog["dimensions"] |= {name: {"label": name} for name in names}
    catalog["facts"]["lending"]["dimensions"] = names
    load_files(tmp_path, catalog, loans="id,day,branch,amount\n1,2024-01-31,Lyon,10.5\n")
    assert {text: source("exact").values[name][0].name for name, text in names.items()} == expected


def test_the_demo_is_sound_and_is_loaded_once_however_many_ask():
    assert list(faults(demo_catalog())) == []
    with ThreadPoolExecutor(4) as pool:
        assert len(set(pool.map(store().version, ["demo"] * 4))) == 1
    with connect() as client:
        assert is_loaded(client)
        assert client.command("SELECT count() FROM iris_catalogs WHERE name = 'demo'") == 1


def test_an_unknown_catalog_is_answered_with_the_known_ones():
    with pytest.raises(NotFound, match=r"no catalog named 'dmeo'\. Known: .*demo"):
        store().source("dmeo")


def test_a_statement_is_held_to_its_limits(monkeypatch):
    monkeypatch.setattr(store_module, "MAX_ROWS", 10)
    with pytest.raises(Unavailable, match="limit of 10 rows"):
        store().select(Statement(sql="SELECT number FROM numbers(100)"))
    with pytest.raises(Invalid, match="only SELECT"):
        store().select(Statement(sql="DROP TABLE iris_catalogs"))


def test_a_load_tells_its_watcher_how_far_it_is(tmp_path, monkeypatch):
    rows = "".join(f"{n},2024-01-31,Lyon,1\n" for n in range(30))
    load_files(tmp_path, small_catalog("watched"), loans="id,day,branch,amount\n" + rows)
    path, seen, check_key = tmp_path / "catalog.yaml", [], Stage.check_key

    def look(stage, name):
        seen.extend(store().progress(who, str(path)) for who in ("ann", "bob"))
        return check_key(stage, name)

    monkeypatch.setattr(Stage, "check_key", look)
    store().load(path, tmp_path, "ann")
    assert seen == [{"step": "building", "done": 0.85}, None]
    assert store().progress("ann", str(path)) is None
