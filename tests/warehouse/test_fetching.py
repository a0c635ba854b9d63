import asyncio
import json
import pickle
from datetime import date
from decimal import Decimal

import pytest

from iris_wot.warehouse.fetching import assembly, fetch
from iris_wot.warehouse.query import Filter, Rank, Threshold
from iris_wot.warehouse.result import DataSummary
from iris_wot.wot.agent.desk import Stop
from tests.support.desk import work
from tests.support.warehouse import answer, load_files, metric, query, small_catalog, source, store

LOANS = """id,day,branch,amount
1,2023-12-31,Lyon,1
2,2024-02-29,Lyon,2
3,2024-03-31,Lyon,4
4,2024-04-01,Lyon,8
5,2024-10-31,Lyon,10
6,2024-11-30,Lyon,11
7,2024-12-31,Lyon,12.10
8,2024-10-31,Nice,5
9,2024-11-30,Nice,4
10,2024-12-31,Metz,12.1
11,2024-12-31,L'Isle \\ {x:String} --,0
12,2024-12-31,Pau,
"""
ODD = "L'Isle \\ {x:String} --"


@pytest.fixture(scope="module", autouse=True)
def small(tmp_path_factory):
    catalog = small_catalog("small")
    catalog["tables"]["cards"] = {"file": "cards.csv", "columns": {"day": "date", "branch": "text"}}
    catalog["facts"]["cards"] = {"table": "cards", "kind": "flow", "date": "day", "dimensions": {"branch": "branch"}}
    catalog["metrics"] |= {
        "cards": metric("cards", "count", "count", companions=["lent"]),
        "large": metric("book", "ratio", "percent", value="if(amount > 10, amount, 0)", per="amount"),
    }
    cards = "day,branch\n2023-12-05,Lyon\n2024-12-05,Brest\n"
    load_files(tmp_path_factory.mktemp("small"), catalog, loans=LOANS, cards=cards)


def rows(asked, scope=None):
    return [tuple(row.values()) for row in answer(asked, scope)[0].rows]


def stop(asked, scope=None):
    with pytest.raises(Stop) as stopped:
        answer(asked, scope)
    return f"{stopped.value.outcome}: {stopped.value}"


def test_a_period_holds_its_last_day_and_a_leap_day_and_not_the_day_after():
    assert rows(query("small", "lent", "", "2024-Q1")) == [("6.00",)]
    assert rows(query("small", "lent", "", "2024-02")) == [("2.00",)]


def test_a_stock_is_its_closing_value_and_a_group_gone_by_then_is_absent():
    assert rows(query("small", "balance", "branch", "2024-Q4")) == [
        ("Lyon", "12.10"),
        ("Metz", "12.10"),
        (ODD, "0.00"),
        ("Pau", None),
    ]
    assert rows(query("small", "balance", "period", "2024-Q4", grain="quarter")) == [("2024-Q4", "24.20")]
    result, summary = answer(query("small", "balance", "period", "2024-Q4", grain="month", branch=["Nice"]))
    assert [row["balance"] for row in result.rows] == ["5.00", "4.00"]
    assert summary.current.total.values == {"balance": None}
    assert summary.closings == {"2024-10": date(2024, 10, 31), "2024-11": date(2024, 11, 30)}


def test_a_flow_beside_a_stock_sums_while_the_stock_closes():
    assert rows(query("small", "lent balance", "", "2024-Q4", branch=["lyon"])) == [("33.10", "12.10")]
    assert rows(query("small", "lent balance", branch=["Lyon"])) == [("48.10", "12.10")]


def test_a_branch_with_no_loans_is_not_a_zero_and_a_companion_adds_no_row():
    both = rows(query("small", "cards lent", "branch", "2024"))
    assert ("Brest", 1, None) in both
    assert ("Nice", None, "9.00") in both
    assert rows(query("small", "cards", "branch", "2024")) == [("Brest", 1, None)]


def test_nought_over_nought_is_not_available_and_neither_ranks_nor_passes():
    assert (ODD, None) in rows(query("small", "large", "branch"))
    bottom = query("small", "large", "branch", rank=Rank(metric="large", count=9, order="bottom"))
    below = query("small", "large", "branch", thresholds=[Threshold(metric="large", op="<=", value=1)])
    assert rows(bottom) == rows(below) == [("Lyon", "1.0000000000"), ("Metz", "1.0000000000")]


def test_a_value_stays_text_in_sql():
    assert rows(query("small", "balance", branch=[ODD])) == [("0.00",)]
    assert rows(query("small", "lent", filters=[Filter(dimension="branch", values=[ODD, "Lyon"], exclude=True)])) == [
        ("21.10",)
    ]


def test_a_top_n_says_when_it_cuts_a_tie_and_its_total_is_of_all_groups():
    result, summary = answer(query("small", "balance", "branch", rank=Rank(metric="balance", count=1)))
    assert ([row["branch"] for row in result.rows], summary.tied, summary.shown) == (["Lyon"], 1, (0,))
    assert (len(summary.current.groups), summary.current.total.values["balance"]) == (4, Decimal("24.2"))


def test_a_threshold_compares_a_ratio_before_rounding():
    # North Moravia's is 18/117, 0.153846153846..., which rounds down to this.
    above = [Threshold(metric="default_rate", op=">", value="0.1538461538")]
    assert [row[0] for row in rows(query("berka", "default_rate", "region", thresholds=above))] == [
        "west Bohemia",
        "north Moravia",
    ]


def test_compared_periods_come_in_time_order_and_may_overlap():
    result, summary = answer(query("small", "lent", "period", "2024-Q4", "2024", "2023"))
    assert [tuple(row.values()) for row in result.rows] == [("2023", "1.00"), ("2024", "68.20"), ("2024-Q4", "54.20")]
    assert summary.current.total.values["lent"] == Decimal("69.2")
    assert summary.incomplete_steps == ("2023",)


def test_fiscal_years_and_steps_that_the_question_cuts():
    assert rows(query("small", "lent", "period", grain="year", year_start=4)) == [
        ("FY2024", "7.00"),
        ("FY2025", "62.20"),
    ]
    result, summary = answer(query("small", "lent", "period", "2024-03-01..2024-06-30", grain="quarter"))
    assert [row["lent"] for row in result.rows] == ["4.00", "8.00"]
    assert summary.incomplete_steps == ("2024-Q1",)


@pytest.mark.parametrize(
    ("name", "metrics", "when", "complete", "covered", "prior"),
    [
        ("demo", "total_disbursed", "2025-Q4", True, "2025-Q4", "2025-Q3"),
        ("demo", "total_disbursed", "2026", False, "2026-01-01..2026-11-30", "2025-01-01..2025-11-30"),
        ("demo", "total_disbursed", "2026-Q4", False, "2026-10-01..2026-11-30", "2026-07-01..2026-08-31"),
        ("demo", "total_disbursed", "2026-01-01..2026-08-31", True, None, "2025-01-01..2025-08-31"),
        ("demo", "total_disbursed", "2025-01-01..2025-02-28", True, None, "2024-01-01..2024-02-29"),
        ("demo", "total_disbursed", "2025-03-10..2025-03-19", True, None, "2025-02-28..2025-03-09"),
        ("demo", "total_disbursed", "2024", True, "2024", None),
        ("demo", "npl_ratio", "2026-Q4", False, "2026-10-01..2026-11-30", "2026-Q3"),
        ("demo", "npl_ratio", "0001-01-01..9998-12-31", False, "2023-12-01..2026-11-30", "2026-10-31..2026-10-31"),
        ("fdic", "bank_count", "2023", True, "2023", "2022"),
        ("fdic", "bank_count", "2022-06-30..2022-06-30", True, None, "2021-06-30..2021-06-30"),
        ("fdic", "bank_count", "2021", True, "2021", None),
    ],
)
def test_a_period_is_labelled_with_what_it_covers_and_set_against_its_like(
    name, metrics, when, complete, covered, prior
):
    _, summary = answer(query(name, metrics, "", when))
    assert (summary.current.complete, summary.current.period.label) == (complete, covered or when)
    assert (summary.prior and summary.prior.period.label) == prior
    if prior:
        assert summary.prior.total == answer(query(name, metrics, "", prior))[1].current.total


def test_no_data_is_unsupported_and_says_what_there_is():
    assert stop(query("berka", "loan_count", "", "1989")) == (
        "unsupported: There is no data for 1989: loan_count covers 1993-07-05 to 1998-12-08."
    )
    assert "2021-06-30, 2022-06-30, 2023-06-30 only" in stop(query("fdic", "bank_count", "", "2022-Q4"))
    assert "no data for 2015" in stop(query("fdic", "bank_count", "period", "2015", "2022"))
    assert "no data for branch Nice at 2024-12-31" in stop(query("small", "balance", branch=["Nice"]))


@pytest.mark.parametrize(
    ("asked", "expected"),
    [
        (query("berka", "defalt_rate"), "Nearest: default_rate"),
        (query("berka", "loan_count", "regoin"), "Nearest: region"),
        (query("berka", "loan_count", region=["Prag"]), "Nearest: Prague"),
        (query("berka", "loan_count", "card_type"), "cannot be broken down or filtered by card type"),
        (query("berka", "loan_count", "region branch duration loan_status"), "at most 3 dimensions"),
        (query("berka", "loan_count", "", "1996", "1997"), "needs the dimension `period`"),
        (query("berka", "loan_count", "region", rank=Rank(metric="x); DROP", count=1)), "no metric named"),
    ],
)
def test_a_wrong_query_is_refused_before_any_sql(asked, expected):
    with pytest.raises(Stop, match=expected):
        asyncio.run(fetch(asked, source("berka"), select=None))


def test_too_many_groups_are_refused(monkeypatch):
    monkeypatch.setattr(assembly, "MAX_GROUPS", 76)
    assert "Add a filter" in stop(query("berka", "loan_count", "branch"))


def test_banks_that_share_a_name_stay_apart():
    twins = [value for value in source("fdic").values["bank"] if value.name == "First State Bank"]
    assert stop(query("fdic", "branch_count", bank=["First State Bank"])).startswith("needs_input")
    chosen = Filter(dimension="bank", values=[value.name for value in twins], keys=[value.key for value in twins])
    result, summary = answer(query("fdic", "branch_count", "bank", "2021", filters=[chosen]))
    assert result.columns == ("bank", "bank_key", "branch_count")
    assert {row["bank"] for row in result.rows} == {"First State Bank"}
    assert [group.keys["bank"] for group in summary.current.groups] == [
        f"First State Bank (CERT {row['bank_key']})" for row in result.rows
    ]
    assert any(value.former_names for value in source("fdic").values["bank"])


def test_a_scope_narrows_rows_totals_comparators_and_values():
    scope = {"Region": ["PRAGUE"]}
    result, summary = answer(query("berka", "loan_count", "branch", "1997"), scope)
    _, filtered = answer(query("berka", "loan_count", "branch", "1997", region=["Prague"]))
    assert [row["branch"] for row in result.rows] == ["Hl.m. Praha"]
    assert (summary.current, summary.prior) == (filtered.current, filtered.prior)
    assert [value.name for value in source("berka", scope).values["branch"]] == ["Hl.m. Praha"]


def test_a_scoped_summary_names_no_value_outside_the_scope(tmp_path):
    catalog = small_catalog("redacted", examples=["Lent in Zurich"])
    catalog["tables"]["loans"]["columns"]["branch"] = {"type": "text", "respell": {"ZURICH": "Zurich"}}
    catalog["tables"]["loans"]["skip"] = {"branch": ["Zurich total"]}
    catalog["dimensions"]["branch"]["aliases"] = {"Zurich": ["Zuri"], "Lyon": ["Lugdunum"]}
    catalog["facts"]["book"]["where"] = "day > DATE '2020-01-01' AND branch NOT LIKE 'Zuri%'"
    catalog["metrics"]["balance"]["where"] = "branch IN ('Lyon', 'Zurich', 'd''Zurich')"
    load_files(tmp_path, catalog, loans="id,day,branch,amount\n1,2024-01-31,Lyon,1\n2,2024-01-31,ZURICH,2\n")
    summary = answer(query("redacted", "lent"), {"branch": ["Lyon"]})[1]
    assert "zuri" not in summary.model_dump_json().lower()
    assert summary.catalog.dimensions["branch"].aliases == {"Lyon": ("Lugdunum",)}
    assert summary.catalog.metrics["balance"].where == "branch IN ('Lyon', '…', '…')"
    assert "DATE '2020-01-01'" in summary.catalog.facts["book"].where
    assert source("redacted").catalog.examples


@pytest.mark.parametrize(
    ("asked", "scope"),
    [
        (query("berka", "loan_count", region=["Prague", "north Moravia"]), {"region": ["Prague"]}),
        (query("berka", "loan_count", branch=["Zlin"]), {"region": ["Prague"]}),
        (query("berka", "loan_count"), {"card_type": ["gold"]}),
        (query("berka", "loan_count"), {"country": ["France"]}),
        (query("berka", "loan_count"), {"region": ["Atlantis"]}),
        (query("berka", "loan_count"), {"region": []}),
        (query("fdic", "branch_count"), {"bank": ["First State Bank"]}),
    ],
)
def test_a_scope_fails_closed(asked, scope):
    assert stop(asked, scope).startswith("denied")


def test_the_member_produces_exact_repeatable_json_with_a_span_for_each_statement():
    asked = query("demo", "outstanding_balance", "branch", "2025-Q4")
    done, again = (work("fetch", bag={"parsed_query": asked}, services={"warehouse": store()}) for _ in range(2))
    assert json.dumps(done.fields) == json.dumps(again.fields)
    result, summary = done.fields["data_result"], DataSummary.model_validate(done.fields["data_summary"])
    assert result["columns"] == ["branch", "outstanding_balance", "total_disbursed", "npl_ratio"]
    assert (len(result["rows"]), summary.suppressed) == (14, 0)
    assert summary == pickle.loads(pickle.dumps(answer(asked)[1]))
    balance = summary.current.total.values["outstanding_balance"]
    assert sum(Decimal(row["outstanding_balance"]) for row in result["rows"]) == balance
    spans = [row["attributes"] for row in done.named("SELECT")]
    assert sorted(each["db.query.text"] for each in spans) == sorted(each.sql for each in summary.statements)
    assert any(str(int(balance)) in each["iris.output"] for each in spans)


@pytest.mark.parametrize(
    ("catalog", "scope", "outcome", "reason"),
    [
        ("berkka", None, "unsupported", "no catalog named 'berkka'. Known: "),
        ("berka", {"state": ["Iowa"]}, "denied", "state = Iowa"),
    ],
)
def test_the_member_stops_with_the_reason(catalog, scope, outcome, reason):
    bag, services = {"parsed_query": query(catalog, "loan_count")}, {"warehouse": store("berka")}
    done = work("fetch", bag=bag, inputs={"catalog": catalog}, scope=scope, services=services)
    assert done.stop.outcome == outcome
    assert reason in done.stop.reason
