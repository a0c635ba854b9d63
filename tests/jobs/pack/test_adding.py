"""From an answer to a pack's section."""

import pytest

from iris_wot.errors import Invalid
from iris_wot.jobs.pack.adding import pack_of
from iris_wot.questions import read_question
from tests.support.quarters import write_book
from tests.support.relay import relay
from tests.support.warehouse import source, store


def added(question, catalog="demo", period=None):
    bag = {"parsed_query": read_question(question, source(catalog)).model_dump(mode="json")}
    pack = pack_of(bag, question, "Mine", period, source(catalog))
    return pack.period, *((each.ask, each.show) for each in pack.sections)


@pytest.mark.parametrize(
    ("question", "period", "ask", "show"),
    [
        ("NPL ratio by branch", "last quarter", "NPL ratio by branch", "level"),
        ("Amount disbursed in Lyon in March 2026", "last month", "Amount disbursed, for branch Lyon", "level"),
        ("Deposits by region in 2025", "last year", "Deposit balance by region", "level"),
        ("Deposits by region in H1 2025", "last half-year", "Deposit balance by region", "level"),
        ("NPL ratio by month in 2026", "last month", "NPL ratio by month", "level"),
        ("Deposits by branch, Q2 2026 versus Q1 2026", "last quarter", "Deposit balance by branch", "change"),
        (
            "Growth in deposits by region from Q2 2025 to Q2 2026",
            "last quarter",
            "Percentage growth in deposit balance on a year earlier by region",
            "level",
        ),
        (
            "Top 5 branches by deposits last quarter",
            "last quarter",
            "Deposit balance by branch, top 5 by deposit balance",
            "level",
        ),
        (
            "Stage migration matrix for Q2 2026",
            "last quarter",
            "IFRS 9 stage migration, measured in number of loans",
            "level",
        ),
        ("Roll-forward of provisions in Q1 2026", "last quarter", "Roll-forward of stock of provisions", "level"),
        ("Encours par agence au T2 2026", "last quarter", "Encours de crédits par agence", "level"),
    ],
)
def test_the_period_goes_and_the_question_stays(question, period, ask, show):
    assert added(question) == (period, (ask, show))


def test_the_period_is_one_that_the_catalog_has():
    assert added("Deposits by state", "fdic")[0] == "last quarter"
    assert added("Outstanding balance by region", "ibrd")[0] == "last month"


@pytest.mark.parametrize("question", ["Why did the NPL ratio change in Q2 2026?", "How is Lyon doing?"])
def test_an_explanation_and_an_overview_become_sections(question):
    pack = pack_of(relay(question).bag, question, "Mine", None, source("demo"))
    assert pack.sections and not any("2026" in each.ask for each in pack.sections), pack.sections


def test_tapes_of_the_last_business_day_are_not_a_month_behind(tmp_path):
    catalog = write_book(tmp_path, "weekdays", 2)
    for file in (catalog, tmp_path / "loans.csv"):
        file.write_text(file.read_text().replace("2024-06-30", "2024-06-28"))
    store().load(catalog, tmp_path)
    assert added("NPL ratio by branch", "weekdays")[0] == "this quarter"


def test_a_memo_is_refused():
    with pytest.raises(Invalid, match="cannot go into a pack"):
        pack_of({"parsed_query": {"job": "memo"}}, "", "Mine", None, source("demo"))
