import json
from decimal import Decimal
from fractions import Fraction

import pytest

from iris_wot.credit.assessment import assess
from tests.support.deals import BORROWER, CLEAN, assessed, case_of, company, debt, person, random_deal, with_fields
from tests.support.shared import shared


def outcome(found):
    owners = sorted(finding.owner for finding in found.kyc_findings)
    return {"verdict": found.verdict, "breaches": [breach.rule for breach in found.breaches], "kyc_owners": owners}


def breaches_by_hand(deal):
    """The example policy, written out."""
    ebitda, cash, collateral, price, equity = (
        Fraction(deal[key]) for key in ("ebitda", "cash_flow", "collateral_value", "purchase_price", "equity")
    )
    owed, interest, principal = (
        Fraction(deal["facility"][key]) + Fraction(deal["existing_debt"][key]) for key in deal["facility"]
    )
    failed = {
        "CP-1.01": 4 * cash < 5 * (interest + principal),
        "CP-1.02": ebitda <= 0 or 2 * owed > 7 * ebitda,
        "CP-1.03": interest > 0 and ebitda < 3 * interest,
        "CP-1.04": 4 * Fraction(deal["facility"]["amount"]) > 3 * collateral,
        "CP-1.05": 10 * equity < 3 * price,
    }
    return [
        rule for rule in failed if failed[rule]
    ], cash < interest + principal or ebitda <= 0 or 2 * owed > 9 * ebitda


def owners_by_hand(rows):
    """Every chain is walked, one by one."""

    def stake(name, held):
        chains = (Fraction(str(r["percent"])) / 100 * stake(r["of"], held) for r in rows if r["holder"] == name)
        return 1 if name == held else sum(chains)

    def commands(name, held):
        votes = sum(Fraction(str(r["percent"])) for r in rows if r["of"] == held and commands(name, r["holder"]))
        return name == held or votes > 50

    large = [name for name in {row["of"] for row in rows} if stake(name, BORROWER) >= 0.25]
    people = {row["holder"] for row in rows if row.get("kyc") not in (None, "verified")}
    return sorted(
        name
        for name in people
        if stake(name, BORROWER) >= 0.25 or any(stake(name, held) > 0.5 or commands(name, held) for held in large)
    )


def test_every_acceptance_deal_gets_its_verdict_breaches_and_owners():
    cases = [json.loads(line) for line in shared("cases/deals.jsonl").read_text().splitlines()]
    assert [outcome(assess(case_of(case["deal"]))) for case in cases] == [case["expect"] for case in cases]


def test_random_deals_agree_with_a_calculation_by_hand_and_each_remedy_is_the_least_that_cures():
    cured = set()
    for deal in map(random_deal, range(500)):
        found, (breaches, severe), owners = (
            assess(case_of(deal)),
            breaches_by_hand(deal),
            owners_by_hand(deal["owners"]),
        )
        verdict = (
            "decline" if severe or len(breaches) > 2 else "approve" + "_with_conditions" * bool(breaches or owners)
        )
        assert outcome(found) == {"verdict": verdict, "breaches": breaches, "kyc_owners": owners}
        for breach in found.breaches:
            sets, change = breach.remedy.sets, breach.remedy.change
            assert breach.rule not in breaches_by_hand(with_fields(deal, sets))[0]
            field = list(sets)[-1]
            short = with_fields(deal, {**sets, field: sets[field] - Decimal(1).copy_sign(change)})
            assert abs(change) < 1 or breach.rule in breaches_by_hand(short)[0]
            cured.add((breach.rule, breach.remedy.term))
    assert len(cured) == 8


@pytest.mark.parametrize(
    ("ebitda", "owed", "value", "status"),
    [
        (1.2, 4.2, "3.5", "pass"),
        (1000, 3504, "3.504", "breach"),
        (10**16, 35 * 10**15 + 1, "3.5000000000000001", "breach"),
        (2, 9, "4.5", "breach"),
        (0, 1, "None", "severe"),
        (-5, 0, "None", "severe"),
        (-5, None, "None", "severe"),
        (None, 1, "None", "cannot_assess"),
    ],
)
def test_leverage_is_exact(ebitda, owed, value, status):
    ratio = assessed(ebitda=ebitda, facility=debt(owed, 0, 0), existing_debt=debt(0, 0, 0)).ratios[1]
    assert (str(ratio.value), ratio.status) == (value, status)


def test_a_missing_amount_is_no_breach_and_rules_out_approval():
    found = assessed(existing_debt=None)
    assert [ratio.status for ratio in found.ratios] == ["cannot_assess"] * 3 + ["pass"] * 2
    assert (found.verdict, found.breaches, found.ratios[1].missing) == (
        "approve_with_conditions",
        (),
        ("existing_debt.amount",),
    )


def test_no_collateral_is_a_breach_that_collateral_cures():
    [breach] = assessed(collateral_value=0).breaches
    assert (breach.rule, breach.remedy.sets) == ("CP-1.04", {"collateral_value": 60_000_000})


def test_the_downside_deepens_a_loss_and_does_not_decide():
    assert assessed(cash_flow=-100).downside[0].numerator == -120
    assert (assessed().verdict, assessed().downside[1].value, assessed().downside[1].status) == (
        "approve",
        3.75,
        "breach",
    )


@pytest.mark.parametrize(
    ("owners", "findings"),
    [
        ([], {(BORROWER, "no_owners", 100)}),
        ([person("Ana", 70)], {(BORROWER, "untraced", 30)}),
        ([person("Ana", 75), company("X", 25)], {("X", "untraced", 25)}),
        ([person("Ana", 70), company("X", 15), company("Y", 15)], {(BORROWER, "untraced", 30)}),
        ([person("Ana", 70), company("X", 30), person("Ben", 40, "X")], {("X", "untraced", 18)}),
        ([person("Ana", 70), person("Ben", 50)], {(BORROWER, "over_100", 120)}),
        ([person("Ana", 99), company(BORROWER, 1)], {(BORROWER, "circular", 100)}),
        (
            [company("X", 100), company("Y", 100, "X"), company("X", 100, "Y")],
            {("X", "circular", 100), ("Y", "circular", 100)},
        ),
        ([person("Ana", 70), person("Ben", 15), person(" BEN", 15, kyc="Pending")], {("Ben", "unverified", 30)}),
        ([person("Ana", 100, kyc=None)], {("Ana", "unverified", 100)}),
        (
            [
                person("Ana", 70),
                company("X", 30),
                company("Y", 60, "X"),
                person("Ana", 40, "X"),
                person("Ben", 60, "Y", "pending"),
                person("Ana", 40, "Y"),
            ],
            {("Ben", "unverified", Decimal("10.8"))},
        ),
    ],
)
def test_ownership_that_is_never_clear(owners, findings):
    found = assessed(owners=owners)
    assert {(finding.owner, finding.kind, finding.percent) for finding in found.kyc_findings} == findings
    assert (found.verdict, found.kyc_is_clear) == ("approve_with_conditions", False)


def test_a_holding_in_another_company_counts_for_nothing_and_is_shown():
    found = assessed(owners=[*CLEAN["owners"], person("Ben", 100, "Elsewhere", "pending")])
    assert (found.verdict, found.unlinked, found.kyc_is_clear) == ("approve", ("Elsewhere",), False)
