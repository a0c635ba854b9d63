import json

import pytest

from iris_wot.warehouse.query import Filter, Rank
from iris_wot.wot.agent.desk import Stop
from tests.support.books import load_book
from tests.support.desk import work
from tests.support.relay import relay
from tests.support.warehouse import answer, load_files, metric, query, small_catalog, source, store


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
