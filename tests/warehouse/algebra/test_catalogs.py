"""What a catalog declares for analyses, and what a load finds when it declares nothing."""

import pytest

from iris_wot.errors import Invalid
from iris_wot.warehouse.terms import Aggregate, Moved
from iris_wot.wot.agent.desk import Stop
from tests.support.tape import analysis, values
from tests.support.warehouse import answer, load_files, metric, small_catalog, source

COLUMNS = {
    "day": "date",
    "loan": "text",
    "client": "integer",
    "born": "integer",
    "cents": "integer",
    "late": "integer",
    "granted": "date",
}
ROWS = """2024-11-30,A,7,1950,1000,0,2020-01-05
2024-12-31,A,7,1950,900,40,2020-01-05
2024-12-31,B,8,1990,500,10,2024-12-02
"""


def plain(name, **fact):
    cuts = {"generation": "if(born < 1970, 'older', 'younger')", "state": "if(late > 30, 'Late', 'Sound')"}
    return small_catalog(
        name,
        tables={"loans": {"file": "loans.csv", "key": ["day", "loan"], "columns": COLUMNS}},
        facts={
            "book": {"table": "loans", "date": "day", "kind": "stock", "subject": "client", "dimensions": cuts, **fact}
        },
        dimensions={name: {"label": name} for name in cuts},
        metrics={
            "balance": metric("book", value="cents / 100"),
            "overdue": metric("book", value="cents / 100", where="late > 0"),
        },
    )


def load(into, catalog):
    return load_files(into, catalog, loans=",".join(COLUMNS) + "\n" + ROWS)


def test_a_catalog_that_declares_nothing_keeps_its_key_and_the_columns_that_identify_nobody(tmp_path):
    load(tmp_path, plain("undeclared"))
    assert source("undeclared").catalog.columns_of("book") == ("late", "granted", "balance", "overdue")
    assert values(analysis("undeclared", Aggregate(op="max", of="late"))) == {(): 40}
    moves = values(analysis("undeclared", Moved(op="moved", of="balance", along="state"), "from to"))
    assert moves == {("Sound", "Late"): 10, ("(new)", "Sound"): 5}
    with pytest.raises(Stop, match="does not add up"):
        answer(analysis("undeclared", Aggregate(op="sum", of="late")))


def test_a_key_that_repeats_within_a_date_follows_nothing(tmp_path):
    load(tmp_path, plain("repeating", record={"key": "'same'"}))
    with pytest.raises(Stop, match="repeats within one"):
        answer(analysis("repeating", Moved(op="moved", of="balance", along="state"), "from to"))


def test_each_fault_of_a_declaration_is_told_at_its_place(tmp_path):
    catalog = plain("faulty", record={"key": "lone"}, columns={"late": "loan", "dpd": "late"}, originated="late")
    catalog["columns"] = {"late": {"label": "days late", "bands": [30, 10]}, "balance": {"label": "balance"}}
    catalog["metrics"]["balance"] |= {"write_offs": "overdue", "budget": "plan"}
    with pytest.raises(Invalid) as refused:
        load(tmp_path, catalog)
    assert {line[2:].partition(":")[0] for line in str(refused.value).splitlines()[1:]} == {
        *("facts.book.record.key", "facts.book.columns.late", "facts.book.columns.dpd", "facts.book.originated"),
        *("columns.late.bands", "columns.balance", "metrics.balance.write_offs", "metrics.balance.budget"),
    }
