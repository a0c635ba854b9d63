"""What a loan tape adds to questions: flags, flows by origination, a record's own dates, and figures kept apart."""

import asyncio
from collections import defaultdict
from datetime import date
from decimal import Decimal
from types import SimpleNamespace

import pytest

from iris_wot.errors import Refusal
from iris_wot.jobs.interpret import catalog_lines
from iris_wot.questions import Decline, validate_query, word_query
from iris_wot.questions.context import Context
from iris_wot.questions.proposal import Proposal, resolve, substance
from iris_wot.reports.claims.claim import Claim, Subject, whole
from iris_wot.reports.claims.evaluate import Evaluator
from iris_wot.warehouse.terms import Aggregate, Concentration, Filter, Filtered, Ratio, Share
from iris_wot.wot.agent.desk import Stop
from tests.support.documents import reviewed
from tests.support.loan_tape import LOANS, asked, load_loan_tape, plain_tape, read
from tests.support.readings import brief, converse
from tests.support.shapes import answered
from tests.support.tape import analysis
from tests.support.warehouse import answer, query, source


@pytest.fixture(scope="module")
def tape():
    return plain_tape()


@pytest.fixture(scope="module")
def mixed(tmp_path_factory):
    return load_loan_tape(tmp_path_factory.mktemp("mixed"), "currencies", apart="currency")


def summed(field, keep=lambda loan: True, by=None):
    totals = defaultdict(Decimal)
    for loan in filter(keep, LOANS):
        totals[by(loan) if by else ""] += getattr(loan, field) if field else 1
    return dict(totals) if by else totals[""]


@pytest.mark.parametrize(
    ("question", "expected"),
    [
        ("How many secured loans?", summed(None, lambda each: each.secured == "Y")),
        ("How many group loans are there?", summed(None, lambda each: each.secured == "Y")),
        ("Nombre de prêts non garantis", summed(None, lambda each: each.secured == "N")),
        ("Outstanding balance of real estate loans", summed("balance", lambda each: each.secured == "Y")),
        ("Outstanding balance by secured", summed("balance", by=lambda each: each.secured)),
        ("Original amount by year", summed("original", lambda e: e.granted, lambda e: str(e.granted.year))),
        ("Number of loans by year", summed(None, lambda e: e.granted, lambda e: str(e.granted.year))),
        ("Original amount in 2024", summed("original", lambda e: e.granted and e.granted.year == 2024)),
        (
            "Outstanding balance originated before 2024",
            summed("balance", lambda e: e.granted and e.granted.year < 2024),
        ),
        ("Outstanding balance maturing before 2030", summed("balance", lambda each: each.maturity.year < 2030)),
        ("Loans with a maturity date after 15 June 2031", summed(None, lambda e: e.maturity > date(2031, 6, 15))),
        ("Loans maturing within 24 months", summed(None, lambda e: e.maturity <= date(2028, 8, 31))),
        ("Loans with a term of 60 months", summed(None, lambda each: each.term == 60)),
        ("Outstanding balance of loans with a term over 5 years", summed("balance", lambda each: each.term > 60)),
        ("How many loans are overdue by more than 60 days?", summed(None, lambda each: each.late > 60)),
        ("Loans with a rating of 6 or higher", summed(None, lambda each: each.loan % 8 >= 6)),
        ("Encours des prêts en retard", summed("balance", lambda each: each.late)),
        ("Encours par année d'échéance", summed("balance", by=lambda each: str(each.maturity.year))),
        ("Loans with a maturity date after the origination date", summed(None, lambda each: each.granted)),
    ],
)
def test_figures_are_those_of_the_rows_and_their_wording_reads_back(tape, question, expected):
    assert asked(question, tape) == expected
    first = read(question, tape)
    assert substance(read(word_query(first, source(tape)), tape), source(tape)) == substance(first, source(tape))


@pytest.mark.parametrize(
    ("turns", "reading"),
    [
        ("non-secured loans by branch", "loans / branch / secured!=Y"),
        ("share of loans that are secured", "(loans[secured=Y]/loans)"),
        ("outstanding balance where RealEstate is no", "balance / secured=N"),
        ("encours des prêts en défaut", "balance / defaulted=1"),
        (
            "default rate of loans granted since March 2026",
            "default_rate / granted:month=" + "+".join(f"2026-0{n}" for n in range(3, 9)),
        ),
        ("What share of loans mature in 2030?", "(loans[maturity>=2030-01-01,maturity<2031-01-01]/loans)"),
        ("highest original amount", "max(original)"),
        ("outstanding balance where original amount is above 50,000", "balance / each:original>50000"),
        ("How much did we lend in 2025? Use the original amount.", "lent / @2025"),
        ("How much did we lend in 2025? Use the outstanding balance.", "unsupported"),
        ("median original amount by year", "p50(lent) / period:year"),
        ("cumulative original amount by year", "running(lent) / period:year"),
        ("original amount in 2026", "needs_input"),
        ("original amount in 2026 >> the loans made then", "lent / @2026"),
        ("original amount in 2026 >> the book", "original / @2026"),
        ("original amount at the end of August 2026", "original / @2026-08"),
        ("number of loans in 2024", "needs_input"),
        ("How many loans did we have in 2024?", "unsupported"),
        ("number of loans over time", "unsupported"),
        ("outstanding balance by year", "needs_input"),
        ("outstanding balance by year >> maturity", "balance / maturity:year"),
        ("default rate in 2024 >> origination", "default_rate / granted:year=2024"),
        ("cumulative outstanding balance by year", "unsupported"),
        ("growth in outstanding balance by year", "unsupported"),
    ],
)
def test_a_period_dates_the_loans_only_where_nothing_else_can_be_meant(tape, turns, reading):
    assert brief(converse(source(tape), *turns.split(" >> "))) == reading


def test_a_typed_query_filters_on_a_date_and_is_told_of_the_flow(tape):
    test = {"column": "maturity", "op": "<=", "day": "2029-12-31"}
    typed = validate_query({"metrics": ["balance"], "where": [test]}, source(tape))
    assert "with maturity date on or before 31 December 2029" in typed.reading
    worded = read("outstanding balance maturing before 2030", tape)
    assert substance(typed, source(tape)) == substance(worded, source(tape))
    assert reviewed(answered(typed)).findings == ()
    for wrong in ({**test, "column": "balance"}, {"column": "maturity", "op": "<", "value": 2030}):
        with pytest.raises(Refusal, match="is not a"):
            validate_query({"metrics": ["balance"], "where": [wrong]}, source(tape))
    with pytest.raises(Refusal, match="ask for the amount lent"):
        validate_query(query(tape, "original", "", "2024"), source(tape))


@pytest.mark.parametrize(
    "question", ["Total outstanding balance", "Median original amount", "Loans over 10,000", "Encours par agence"]
)
def test_amounts_in_several_currencies_are_asked_about_and_each_choice_keeps_them_apart(mixed, question):
    asking = read(question, mixed)
    assert asking.outcome == "needs_input" and len(asking.choices) == 4
    for choice in asking.choices:
        chosen = converse(source(mixed), question, choice)
        assert not isinstance(chosen, Decline)
        assert "currency" in (*chosen.dimensions, *(one.dimension for one in chosen.filters))


@pytest.mark.parametrize(
    ("term", "dimensions"),
    [
        ("balance", "branch"),
        (Aggregate(op="mean", of="balance"), ""),
        (Ratio(of="balance", per="loans"), "branch"),
        (Ratio(of=Filtered(of="balance", filters=(Filter(dimension="currency", values=("EUR",)),)), per="balance"), ""),
        (Share(of="balance"), "currency"),
        (Share(of="balance"), "branch currency"),
        (Concentration(of="balance", along="currency"), ""),
    ],
)
def test_no_typed_query_adds_currencies_up(mixed, term, dimensions):
    with pytest.raises(Stop, match=r"never added up|kept apart"):
        answer(analysis(mixed, {"it": term}, dimensions))


@pytest.mark.parametrize(
    "turns",
    [
        "outstanding balance by currency",
        "outstanding balance by branch >> by currency",
        "top 2 branches by outstanding balance >> by currency",
        "share of outstanding balance by branch >> by currency",
        "amount lent by year >> by currency",
    ],
)
def test_a_report_by_currency_has_no_total_and_no_comparison_across_them(mixed, turns):
    case = answered(converse(source(mixed), *turns.split(" >> ")))
    now, money = case.summary.current, [n for n in case.summary.metrics if case.summary.catalog.metrics[n].apart]
    across = [now.total, *(group for name, some in now.subtotals.items() if name != "currency" for group in some)]
    assert money and {group.values[name] for group in across for name in money} == {None}
    assert reviewed(case).findings == ()
    euros, dollars = (Subject().at("currency", code) for code in ("EUR", "USD"))
    gap = Claim("gap", money[-1], whole(0), of=euros, against=dollars)
    for claim in (gap, Claim("rank", money[-1], whole(1), of=euros, along="currency")):
        assert "different currencies" in Evaluator(case.summary).judge(claim)[1]


def test_one_currency_has_its_total_and_its_sign_and_a_count_needs_none(mixed):
    assert asked("outstanding balance in USD", mixed) == summed("balance", lambda each: each.currency == "USD")
    assert answer(read("outstanding balance by branch for USD", mixed))[1].catalog.currency == "USD"
    assert asked("number of loans", mixed) == len(LOANS)
    scoped = answer(query(mixed, "balance"), {"currency": ["JPY"]})[0].rows
    assert Decimal(scoped[0]["balance"]) == summed("balance", lambda each: each.currency == "JPY")


def test_a_model_is_told_of_flows_flags_dates_and_what_is_kept_apart(mixed):
    briefing = "\n".join(asyncio.run(catalog_lines(SimpleNamespace(will="", notes=()), source(mixed))))
    for told in ("use lent.", "Never added across currency", 'Yes is: <data>["Y"]', "with a `day`"):
        assert told in briefing
    with pytest.raises(Refusal, match="never added up"):
        resolve(Proposal(metrics=("balance",), dimensions=("branch",)), Context(source(mixed), "en"))
