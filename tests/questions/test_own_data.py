"""Files as an analyst brings them, imported with no editing and asked about in ordinary words."""

from functools import cache

import pytest

from iris_wot.questions import Decline, read_question
from iris_wot.warehouse.naming import slug
from tests.support.documents import reviewed
from tests.support.importing import bring
from tests.support.own_data import holds, outcome_of
from tests.support.readings import brief, converse
from tests.support.shapes import answered
from tests.support.shared import cases, shared
from tests.support.warehouse import source


@cache
def imported(file, currency):
    """Its source, or the questions that stopped the load."""
    path, name = shared(file), slug(file)
    result = bring(path.read_bytes(), f"currency={currency}", name=name, filename=path.name)
    return source(name) if result["loaded"] else result["questions"]


def is_right(case, folder):
    expected, data = (
        case["expect"],
        imported(f"{folder}/{case['file']}", case.get("answers", {}).get("currency", "EUR")),
    )
    if isinstance(data, list):
        return bool(data) and "asks" in expected
    outcome = outcome_of(case["question"], data)
    if isinstance(outcome, Decline):
        return bool(expected.get("declined")) or ("asks" in expected and outcome.outcome == "needs_input")
    return "values" in expected and holds(outcome, expected["values"])


def test_questions_on_real_loan_files_are_answered():
    assert [case["question"] for case in cases("own-data") if not is_right(case, "data")] == []


def test_small_files_that_are_easily_misread_are_read_or_asked_about():
    assert [case["file"] for case in cases("files") if not is_right(case, "cases/files")] == []


@pytest.mark.parametrize(
    ("turns", "reading"),
    [
        ("stage 3 ratio", "(outstanding_balance[stage=3]/outstanding_balance)"),
        ("mortgage rate", "avg_interest_rate / product=mortgage"),
        ("taux des prêts en défaut", "unsupported"),
        ("total days past due", "unsupported"),
        ("balance of defaults", "unsupported"),
        ("provisions for loans in default", "provision / default_flag=Y"),
        ("how many borrowers are in default", "borrower_count / default_flag=Y"),
        ("defaults by branch", "default_count / branch"),
        ("How many mortgages?", "loan_count / product=mortgage"),
        ("Loan portfolio by branch", "outstanding_balance / branch"),
        ("value of loans", "needs_input"),
        ("amount of loans granted in 2025", "amount_lent / @2025"),
        ("amount lent by maturity year", "amount_lent / maturity_date:year"),
        ("share of original amount by product in 2025", "share(amount_lent) / product / @2025"),
        ("balance since 2024", "needs_input"),
        ("prêts sans garantie", "loan_count / each:collateral_value=0?"),
        ("balance where interest rate > 5", "outstanding_balance / each:interest_rate>0.05"),
        ("loans not in arrears", "loan_count / each:days_past_due<1"),
        ("top 10 loans", "outstanding_balance / records / top10"),
    ],
)
def test_a_tapes_words_are_not_taken_for_their_neighbours(turns, reading):
    assert brief(converse(imported("data/tapes/tape_2026-08-31.csv", "EUR"), *turns.split(" >> "))) == reading


def test_no_collateral_is_an_empty_cell_or_a_zero():
    bring("loan_id,balance,collateral\nL1,10,\nL2,20,0\nL3,40,90\n", "currency=EUR", name="pledged")
    for question, total in (("without collateral", 30), ("with zero collateral", 20), ("with collateral", 40)):
        assert holds(outcome_of(f"balance of loans {question}", source("pledged")), [[total]]), question


HEADINGS = (
    "DisbursementGross",
    "Loan amount (EUR)",
    "total_rec_prncp",
    "max_bal_bc",
    "last_pymnt_amnt",
    "PAY_AMT1",
    "Amount paid to date",
    "Fees and charges",
    "Interest due in 30 days",
    "Montant de la commission",
    "Top up amount",
    "Commitment (€)",
)


def test_a_heading_works_as_typed_and_a_value_in_any_case():
    rows = [
        f"L{n},{kind},{','.join(f'{n * 100 + at}.5' for at in range(len(HEADINGS)))}"
        for n, kind in enumerate(("OTHER", "By post", "Car", "Car"), 1)
    ]
    head = f"loan_id,Sold by channel,{','.join(HEADINGS)}"
    bring("\n".join([head, *rows]), "currency=EUR", name="headed", filename="tape_2026-08-31.csv")
    data, lost = source("headed"), []
    for at, heading in enumerate(HEADINGS):
        for question, values in (
            (f"Total {heading}", [[1002 + 4 * at]]),
            (f"median {heading}", [[250.5 + at]]),
            (f"average {heading.lower()}", [[250.5 + at]]),
            (f"highest {heading}", [[400.5 + at]]),
            (f"{heading} where Sold by channel is other", [[100.5 + at]]),
            (f"Quel est le total de {heading} pour CAR ?", [[701 + 2 * at]]),
            (f"number of loans with {heading} above 300", [[2]]),
        ):
            if isinstance(found := outcome_of(question, data), Decline) or not holds(found, values):
                lost.append(question)
    assert lost == []
    assert brief(read_question("loans by Sold by channel", data)) == "loan_count / sold_by_channel"


@pytest.mark.parametrize(
    "turns",
    [
        "NPL ratio by currency",
        "NPL ratio by product >> by currency",
        "provisions and default rate by currency",
        "average interest rate by currency",
        "top 3 borrowers >> by currency",
        "share of balance by product >> by currency",
        "Encours par produit >> USD",
    ],
)
def test_a_report_on_several_currencies_passes_its_review(turns):
    query = converse(imported("data/tapes/multi_currency_2026-08-31.csv", "EUR"), *turns.split(" >> "))
    assert [each.issue for each in reviewed(answered(query, query.language)).findings] == []
