import json
from contextlib import closing, suppress

import pytest

from iris_wot.warehouse import nesting
from iris_wot.warehouse.layout import fact_table
from iris_wot.warehouse.query import Filter, Rank
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.store import Store, reading
from iris_wot.wot.agent.desk import Stop
from tests.support.books import load_book
from tests.support.desk import work
from tests.support.relay import relay
from tests.support.warehouse import answer, connect, load_files, metric, query, small_catalog, source, store


@pytest.fixture(scope="module")
def private(tmp_path_factory):
    # The hundreds of an id are its customer, so Metz has four loans and one customer.
    book = {
        "Lyon": (range(100, 700, 100), 10),
        "Nice": (range(700, 1000, 100), 1111),
        "Metz": (range(1000, 1004), 7777),
    }
    book["Pau"] = (range(1100, 1500, 100), 20)
    lines = [
        f"{number + offset},{day},{branch},{amount}"
        for offset, day in ((0, "2024-11-30"), (50, "2024-12-31"))
        for branch, (numbers, amount) in book.items()
        for number in numbers
    ]
    catalog = small_catalog("private", min_cell=3)
    for fact in catalog["facts"].values():
        fact["subject"] = "floor(id / 100)"
    catalog["facts"]["records"] = catalog["facts"]["book"] | {"subject": None}
    catalog["metrics"]["records"] = metric("records", "count", "count", companions=["balance"])
    load_files(tmp_path_factory.mktemp("private"), catalog, loans="\n".join(["id,day,branch,amount", *lines]))


@pytest.mark.parametrize(
    "asked",
    [
        query("private", "balance", "branch"),
        query("private", "lent", "branch", "2024-12"),
        query("private", "balance", "branch", rank=Rank(metric="balance", count=2)),
        query("private", "balance", "branch period", grain="month"),
        query("private", "lent", "period branch", grain="month"),
    ],
)
def test_a_small_group_and_its_complement_reach_neither_the_bag_nor_a_span(private, asked):
    done = work("fetch", bag={"parsed_query": asked}, inputs={"catalog": "private"}, services={"warehouse": store()})
    assert {row["branch"] for row in done.fields["data_result"]["rows"]} == {"Lyon", "Pau"}
    assert done.fields["data_summary"]["suppressed"] >= 2
    everything = json.dumps([done.fields, [span["attributes"] for span in done.spans]])
    assert [secret for secret in ("Metz", '"31108', '"3333', '"62216', '"6666') if secret in everything] == []


def test_a_filter_down_to_a_small_group_is_denied(private):
    with pytest.raises(Stop, match="fewer than 3") as stopped:
        answer(query("private", "balance", branch=["Metz"]))
    assert stopped.value.outcome == "denied"


def test_a_companion_is_withheld_without_taking_the_row(private):
    result, _ = answer(query("private", "records", "branch"))
    assert {row["branch"]: row["balance"] for row in result.rows} == {
        "Lyon": "60.00",
        "Pau": "80.00",
        "Metz": None,
        "Nice": None,
    }


@pytest.fixture(scope="module")
def brest(tmp_path_factory):
    """Brest has one Premium customer, and one in default. Metz is a branch of two."""
    book = [
        *[("Basic", "Brest", 5, 100, 0), ("Basic", "Brest", 1, 431, 431), ("Premium", "Brest", 1, 9001, 0)],
        *[("Basic", "Lyon", 9, 100, 10), ("Premium", "Lyon", 8, 500, 0), ("Basic", "Metz", 2, 77, 0)],
        *[("Basic", "Nice", 12, 100, 20), ("Premium", "Nice", 3, 500, 0), ("Basic", "Pau", 4, 100, 30)],
    ]
    return load_book(tmp_path_factory.mktemp("brest"), "brest", book, book, min_cell=3)


def test_a_ratio_is_withheld_where_its_numerator_is_one_customer_s(brest):
    result, summary = answer(query(brest, "balance npl", "branch", segment=["Basic"]))
    assert {row["branch"]: row["npl"] for row in result.rows}.get("Brest") is None
    assert "431" not in summary.model_dump_json(exclude={"version"})


@pytest.mark.parametrize(
    "filters",
    [
        [Filter(dimension="branch", values=["Metz"], exclude=True)],
        [Filter(dimension="branch", values=["Brest", "Lyon", "Nice", "Pau"])],
        [Filter(dimension="branch", values=["Lyon", "Metz"])],
        [Filter(dimension="branch", values=["Brest"]), Filter(dimension="segment", values=["Basic"])],
    ],
)
def test_a_large_cell_is_denied_when_a_wider_one_differs_from_it_by_too_few(brest, filters):
    with pytest.raises(Stop, match="subtracted from another answer"):
        answer(query(brest, "balance", filters=filters))


def test_what_gives_nothing_away_is_answered(brest):
    def balance(**filters):
        return answer(query(brest, "balance", **filters))[0].rows[0]["balance"]

    assert balance(branch=["Brest"]) == "9932.00"
    assert balance(branch=["Lyon"], segment=["Basic"]) == "900.00"
    assert balance(branch=["Metz", "Pau"]) == "554.00"
    assert balance(filters=[Filter(dimension="branch", values=["Nice"], exclude=True)]) == "15386.00"


def test_every_example_of_the_demo_bank_is_shown_in_full():
    for example in source("demo").catalog.examples:
        assert relay(example).bag["data_summary"]["current"]["withheld"] == [], example


def load_loans(into, name, book):
    """Each line is a region, a branch, a stage, how many customers, and the balance and bad part of each."""
    cuts = ("region", "branch", "stage")
    lines = [
        f"2024-12-31,{region},{branch},{stage},{each},{bad}"
        for region, branch, stage, n, each, bad in book
        for _ in range(n)
    ]
    columns = {"day": "date", **dict.fromkeys(cuts, "text"), "balance": "decimal", "bad": "decimal"}
    catalog = small_catalog(name, min_cell=3) | {
        "tables": {"loans": {"file": "loans.csv", "columns": columns}},
        "facts": {"book": {"table": "loans", "date": "day", "kind": "stock", "dimensions": {c: c for c in cuts}}},
        "dimensions": {c: {"label": c} for c in cuts},
        "metrics": {c: metric("book", value=c) for c in ("balance", "bad")},
    }
    load_files(into, catalog, loans="\n".join([",".join(columns), *lines]))
    return name


def shown(name, metric, dimension):
    return {row[dimension] for row in answer(query(name, metric, dimension))[0].rows}


def test_a_part_s_total_does_not_give_away_a_group_of_its_whole(tmp_path):
    """The total, less stage 1, less the bad balance, would be the one customer of stage 2."""
    book = [("N", "Lille", "S1", 50, 100, 0), ("N", "Lille", "S2", 1, 777, 0), ("N", "Lille", "S3", 5, 100, 100)]
    assert shown(load_loans(tmp_path, "stages", book), "balance", "stage") == {"S3"}


def test_no_bucket_of_the_demo_bank_is_what_the_delinquent_balance_leaves():
    table = fact_table(source("demo").version, "loans")
    sql = (
        f"SELECT branch, toString(_day) FROM {table} WHERE arrears_bucket = '1-30 days' "
        "GROUP BY 1, 2 HAVING uniqExact(_subject) < 3 ORDER BY 2 DESC, 1 LIMIT 5"
    )
    small = store().select(Statement(sql=sql))
    buckets = set()
    for branch, day in small:
        with suppress(Stop):
            result, _ = answer(query("demo", "outstanding_balance", "arrears_bucket", day[:7], branch=[branch]))
            buckets |= {row["arrears_bucket"] for row in result.rows}
    assert buckets and buckets.isdisjoint({"Up to date", "1-30 days"})


@pytest.mark.parametrize(
    "strays", [[("N", "", "S1", 5, 100, 0), ("W", "", "S1", 5, 100, 0)], [("N", "Brest", "S1", 3, 100, 0)]]
)
def test_a_few_stray_rows_do_not_let_a_region_give_a_branch_away(tmp_path, strays):
    book = [("S", "Nice", "S1", 40, 100, 0), ("S", "Metz", "S1", 1, 555, 0), ("N", "Lille", "S1", 30, 100, 0)]
    book += [("N", "Arras", "S1", 5, 100, 0), ("W", "Brest", "S1", 30, 100, 0), *strays]
    name = load_loans(tmp_path, f"strays{len(strays)}", book)
    assert "S" in shown(name, "balance", "region") and "Nice" not in shown(name, "balance", "branch")


def test_a_loan_that_is_partly_bad_does_not_uncover_the_one_good_loan_elsewhere(tmp_path):
    book = [("N", "Lille", "S1", 5, 100, 100), ("N", "Lille", "S1", 1, 777, 0), ("N", "Nice", "S1", 1, 100, 60)]
    book += [("N", branch, "S1", 9, 100, bad) for branch in ("Nice", "Metz") for bad in (0, 100)]
    name = load_loans(tmp_path, "partly", book)
    assert "Lille" in shown(name, "balance", "branch") and "Lille" not in shown(name, "bad", "branch")


def test_a_large_fact_s_nesting_is_read_from_some_of_its_days(monkeypatch):
    demo = source("demo")
    monkeypatch.setattr(nesting, "_ENOUGH", 30_000)
    found = nesting.read_nesting(demo.catalog, demo.version, "loans", store().select)
    assert (found.within["branch"], found.part_of) == (("region",), demo.nesting["loans"].part_of)


def test_a_nesting_is_found_once_for_each_version_whatever_the_restarts(tmp_path, monkeypatch):
    book = [(region, branch, "S1", 9, 100, 0) for region, branch in (("N", "Lille"), ("N", "Metz"), ("S", "Nice"))]
    found = source(name := load_loans(tmp_path, "renested", book)).nesting
    assert all(each.within["branch"] == ("region",) for each in found.values())
    with monkeypatch.context() as patch, closing(Store(connect)) as restarted:
        patch.setattr(reading, "read_nesting", None)
        assert restarted.source(name).nesting == found
    load_loans(tmp_path, name, [(region, *rest) for region in "NS" for _, *rest in book])
    assert not any("branch" in each.within for each in source(name).nesting.values())
