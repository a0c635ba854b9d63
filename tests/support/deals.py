"""Deals to test with, and a memo on any of them without a server."""

import copy
import random
from decimal import Decimal
from pathlib import Path

from iris_wot.credit.assessment import Case, assess
from iris_wot.credit.deal import Deal
from iris_wot.credit.stored import policy_of
from iris_wot.jobs.compliance import findings_of
from iris_wot.jobs.memo.analysts import result_of
from iris_wot.jobs.memo.fields import ParsedQuery
from iris_wot.jobs.registry import gather
from iris_wot.jobs.writing import Writing
from iris_wot.reports.content import Presentation, ReportHtml
from iris_wot.reports.document.html import as_html

POLICY = policy_of(Path(__file__).parent)[0]
BORROWER = "Kite Holding"


def person(name, percent, of=BORROWER, kyc="verified"):
    return {"holder": name, "kind": "person", "of": of, "percent": percent, "kyc": kyc}


def company(name, percent, of=BORROWER):
    return {"holder": name, "kind": "company", "of": of, "percent": percent}


def debt(amount, interest, principal):
    return {"amount": amount, "annual_interest": interest, "annual_principal": principal}


CLEAN = {
    "borrower": BORROWER,
    "target": "Heron Freight",
    "currency": "EUR",
    "ebitda": 20_000_000,
    "cash_flow": 15_000_000,
    "facility": debt(45_000_000, 3_000_000, 5_000_000),
    "existing_debt": debt(15_000_000, 1_000_000, 1_000_000),
    "collateral_value": 75_000_000,
    "purchase_price": 75_000_000,
    "equity": 30_000_000,
    "owners": [person("Ana", 100)],
}
#: Leverage is 3.504, and Ben, who is not verified, holds 30% through a company.
BREACHED = CLEAN | {
    "existing_debt": debt(25_080_000, 1_000_000, 1_000_000),
    "owners": [person("Ana", 70), company("Topco", 30), person("Ben", 100, "Topco", "pending")],
}


def case_of(deal, policy=POLICY):
    return Case(deal=Deal.model_validate(deal), policy=policy)


def assessed(**changes):
    return assess(case_of(CLEAN | changes))


def bag_of(case, language="en"):
    """The bag as compliance gets it from the rules."""
    assessment = assess(case)
    query = ParsedQuery(borrower=case.deal.borrower, reading="Credit memo", language=language)
    bag = {
        "parsed_query": query.model_dump(mode="json"),
        "data_result": result_of(assessment.ratios).model_dump(mode="json"),
        "data_summary": assessment.model_dump(mode="json"),
    }
    return with_content(bag, Writing(gather(bag)).content().model_dump(mode="json"))


def with_content(bag, content):
    job, bag = gather(bag), bag | {"report_content": content}
    return bag | {"report_html": {"html": as_html(job.layout(job.content(bag), Presentation()))}}


def findings(bag, case=None):
    """What code finds in a memo, for a run that was given `case`."""
    job = gather(bag, {"credit": {"case": case.model_dump(mode="json")}} if case else {})
    return findings_of(job, job.content(bag), ReportHtml.model_validate(bag["report_html"]))


def with_fields(deal, fields):
    changed = copy.deepcopy(deal)
    for field, value in fields.items():
        head, _, last = field.rpartition(".")
        (changed[head] if head else changed)[last] = value
    return changed


def random_deal(seed, wild=False):
    """Amounts fall on and beside the limits. A wild deal also has gaps, losses, circles and holdings over 100%."""
    dice = random.Random(seed)
    unit = dice.choice([Decimal("0.1"), Decimal(1_000), Decimal("123456.78"), Decimal(10**9)])

    def near(base, *factors):
        value = base * Decimal(dice.choice(factors)) + dice.choice([0, 0, 1, -1]) * Decimal("0.01")
        return dice.choice([None, Decimal(0), *[max(value, Decimal(0))] * 14]) if wild else max(value, Decimal("0.01"))

    ebitda, half = 60 * unit, Decimal("0.5")
    owed = ebitda * Decimal(dice.choice(["2", "3", "3.5", "4.5", "5.3"]))
    interest = ebitda / dice.choice([2, 3, 4, 6])
    deal = {
        **CLEAN,
        "ebitda": dice.choice([ebitda] * 8 + [Decimal(0), -unit] + [None] * wild),
        "cash_flow": dice.choice([near(2 * interest, "0.9", "1", "1.25", "1.7", "2")] * 9 + [-unit]),
        "facility": debt(near(owed, half), near(interest, half), near(interest, half)),
        "existing_debt": debt(near(owed, half), near(interest, half), near(interest, half)),
        "collateral_value": near(owed, "0.5", "0.7", "1"),
        "purchase_price": near(100 * unit, "1"),
        "equity": near(100 * unit, "0.2", "0.3", "0.4", "0.5"),
        "owners": [],
    }
    companies = [BORROWER, *(f"Company {n}" for n in range(dice.randint(0, 4)))]
    for place, held in enumerate(companies):
        shares = dice.choice([[100], [50, 50], [60, 40], [75, 25], [30, 30, 40], [51, 24.99, 24.01], [20] * 5])
        for percent in dice.choice([shares, shares, shares[1:], [*shares, 10]]) if wild else shares:
            holders = companies if wild and dice.random() < 0.2 else companies[place + 1 :]
            n = dice.randint(0, 5)
            if holders and dice.random() < 0.5:
                deal["owners"].append(company(dice.choice(holders), percent, held))
            else:
                deal["owners"].append(person(f"Person {n}", percent, held, ["verified", "pending", "expired"][n % 3]))
    return deal
