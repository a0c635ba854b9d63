"""Deals and policies as people type them, and where a home keeps them."""

import json
from decimal import Decimal

import pytest

from iris_wot.credit.assessment import Case, assess
from iris_wot.credit.deal import Deal, read_deal, read_deal_text
from iris_wot.credit.policy import read_policy
from iris_wot.credit.stored import DEMO, policy_of, stored_deals
from iris_wot.errors import Invalid
from iris_wot.jobs.memo.request import accept, find_case
from tests.support.deals import CLEAN, POLICY, case_of, person
from tests.support.shared import ROOT

DEAL = (ROOT / "examples/deal.yaml").read_text()
RULES = (DEMO / "policy.yaml").read_text()


def edited(text, old, new):
    assert old in text
    return text.replace(old, new, 1)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        *(
            ("ebitda: 12000000", f"ebitda: {spelled}")
            for spelled in ("12,000,000", "12 000 000,00", "12.000.000", "1.2e7", "12m", "€12M", "EUR 12 million")
        ),
        ("ebitda: 12000000", "EBITDA: 012000000"),
        ("ebitda: 12000000", "ebitda: 12_000_000"),
        ("cash_flow:", "Cash flow:"),
        ("currency: EUR", "currency: eur"),
        ("percent: 64, kyc: verified", "percent: 64%, kyc: Verified"),
        ("kind: company", "kind: Company"),
    ],
)
def test_another_spelling_is_the_same_deal(old, new):
    assert read_deal_text(edited(DEAL, old, new)) == read_deal_text(DEAL)


def test_an_amount_with_two_readings_is_refused_in_a_request_and_still_opens_in_a_stored_run():
    deal = CLEAN | {"equity": "900.125"}
    with pytest.raises(Invalid, match=r"could be 900\.125 or 900125"):
        accept(deal)
    assert Deal.model_validate(deal).equity == Decimal("900.125")


def test_json_and_windows_files_are_read_and_no_digit_is_lost():
    deal = read_deal(DEAL, "")
    assert read_deal(json.dumps(read_deal_text(DEAL), indent="\t"), "") == deal
    assert read_deal(DEAL.replace("\n", "\r\n").encode("utf-16"), "") == deal
    assert read_deal(json.dumps(CLEAN | {"target": "𠮷野家"}), "").target == "𠮷野家"
    long = "12345678901234567.89"
    assert read_deal(edited(DEAL, "12000000", long), "").ebitda == Decimal(long)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("ebitda: 12000000", "ebitda: plenty", "ebitda: 'plenty' is not a number"),
        ("ebitda: 12000000", "ebitda: 12,000", "ebitda: '12,000' could be 12 or 12000"),
        ("ebitda: 12000000", "ebitda: -12.000", "ebitda: '-12.000' could be -12 or -12000"),
        ("amount: 30100000", "amount: 900.500 EUR", "facility.amount: '900.500' could be 900.5 or 900500"),
        ("ebitda: 12000000", "ebitda: $12000000", "ebitda: .* is not a number"),
        ("ebitda: 12000000", "ebitda: .nan", "ebitda: .* is not a number"),
        ("ebitda: 12000000", "ebitda: 1e400", "ebitda: is over the limit"),
        ("ebitda: 12000000", "ebitda: [1]", "ebitda: must be a number"),
        ("ebitda:", "ebidta:", "ebidta: unknown key"),
        ("equity:", "Ebitda:", "ebitda is given twice"),
        ("amount: 30100000", "amount: -1", "facility.amount: .* greater than or equal to 0"),
        ("borrower: Orvelle Holding", "", "borrower: is required"),
        ("currency: EUR", "currency: euros", "currency: .* ISO 4217"),
        ("percent: 64", "percent: 164", "owners.0.percent"),
        ("percent: 64", "percent: 64,5", "owners.0: a comma cuts a number"),
        ("kind: company", "kind: trust", "owners.1.kind"),
        ("of: Nerval Partners", "of: Founder K", "owners.2.of: 'Founder K' is a person"),
        ("holder: Investor M", "holder: Nerval Partners", "owners.3.kind"),
        (DEAL, '{"ebitda": 1, "ebitda": 2}', "'ebitda' appears twice"),
        (DEAL, "[" * 100_000, "nesting"),
        (DEAL, "- a list", "must hold `key: value` lines"),
    ],
    ids=lambda text: text[:24],
)
def test_a_malformed_deal_is_told_its_field(old, new, told):
    with pytest.raises(Invalid, match=told):
        read_deal_text(edited(DEAL, old, new))


def test_a_request_is_held_to_the_same_form():
    for wrong, told in (({"ebitda": True}, "ebitda"), ({"owners": [person("Ana", 0)] * 301}, "owners: .*at most 300")):
        with pytest.raises(Invalid, match=told):
            accept(CLEAN | wrong)


@pytest.mark.parametrize(
    ("old", "new", "told"),
    [
        ("at_most: 75%", "at_most: 75", "rules.3.at_most: write 75% for a percentage"),
        ("debt / ebitda", "debt / sales", "rules.1.ratio: There is no amount named 'sales'"),
        ("debt / ebitda", "facility / debt", "overlap"),
        ("at_most: 3.5x", "at_most: 5x", "rules.1: the severe level"),
        ("at_most: 3.5x", "", "rules.1: give either"),
        ("remedy: debt\n", "if_divisor_is_zero: pass\n", "always severe"),
        ("remedy: equity", "remedy: debt", "remedy must be equity or purchase_price"),
        ("id: CP-1.02", "id: CP-1.01", "two are called"),
        ('version: "1.0"', "", "version: is required"),
        ("control_over: 50%", "control_over: 0.5", "control_over: must be a percentage"),
        ("ebitda: -20%", "debt_service: 5%", "moved twice"),
    ],
)
def test_a_malformed_policy_is_told_its_field(old, new, told):
    with pytest.raises(Invalid, match=told):
        read_policy(edited(RULES, old, new), "The policy")


def test_a_homes_policy_takes_the_place_of_the_example(tmp_path):
    (tmp_path / "policy.yaml").write_text(edited(edited(RULES, "3.5x", "2,9"), '"1.0"', "1.10"))
    policy, example = policy_of(tmp_path)
    found = assess(case_of(CLEAN, policy))
    assert (policy.version, example, [breach.rule for breach in found.breaches]) == ("1.10", False, ["CP-1.02"])
    (tmp_path / "policy.yaml").write_text("rules: [")
    with pytest.raises(Invalid, match=r"policy\.yaml"):
        find_case(tmp_path, *accept(CLEAN))
    assert find_case(tmp_path, "Deposits by branch", {"catalog": "demo"}) is None


def test_the_demo_bank_has_a_deal_for_each_verdict(tmp_path):
    verdicts = [assess(Case(deal=each.deal, policy=POLICY)).verdict for each in stored_deals(tmp_path, demo=True)]
    assert sorted(verdicts) == ["approve", "approve_with_conditions", "decline"]
    assert stored_deals(tmp_path, demo=False) == []


def read(home, question, **more):
    found = find_case(home, question, {"catalog": "demo", **more.pop("inputs", {})}, **more)
    return found and (found["stop"]["outcome"] if "stop" in found else found["case"]["deal"]["borrower"])


@pytest.mark.parametrize(
    ("question", "reading"),
    [
        ("Credit memo for Solvane Groupe", "Solvane Groupe"),
        ("Please write a memo on the solvane deal", "Solvane Groupe"),
        ("Should we lend to Tarquel Invest?", "Tarquel Invest"),
        ("Note de crédit pour les Hotels Maravane", "Tarquel Invest"),
        ("Verdane Participations", "Verdane Participations"),
        ("Credit memo", "needs_input"),
        ("Credit memo for Nobody Ltd", "needs_input"),
        ("Credit memo for Solvane and Tarquel", "needs_input"),
        ("Credit memo for Solvane with EBITDA of 9m", "needs_input"),
        ("Loan portfolio by branch Q4", None),
        ("A memo on deposits by branch", None),
        ("Loans to transports by region", None),
    ],
)
def test_a_question_may_name_a_stored_deal(tmp_path, question, reading):
    assert read(tmp_path, question) == reading


def test_a_reply_picks_a_deal_and_a_scope_covers_none(tmp_path):
    follows = {"follows": {"state": "needs_input", "question": "Credit memo"}}
    assert read(tmp_path, "Kerlivet", inputs=follows) == "Solvane Groupe"
    assert read(tmp_path, "Deposits by branch", inputs=follows) is None
    assert read(tmp_path, "Credit memo for Solvane", scoped=True) == "denied"


def test_a_broken_stored_deal_stops_only_the_question_that_names_it(tmp_path):
    (tmp_path / "deals").mkdir()
    (tmp_path / "deals/falcon.yaml").write_text("borrower: Falcon")
    (tmp_path / "deals/first-offer.yaml").write_text(DEAL)
    (tmp_path / "deals/second-offer.yaml").write_text(edited(DEAL, "30100000", "30000000"))
    choices = find_case(tmp_path, "Credit memo for Orvelle Holding", {}, granted=True)["stop"]["choices"]
    amounts = [
        find_case(tmp_path, choice, {}, granted=True)["case"]["deal"]["facility"]["amount"] for choice in choices
    ]
    assert amounts == ["30100000", "30000000"]
    with pytest.raises(Invalid, match=r"(?s)falcon\.yaml.*currency"):
        read(tmp_path, "Credit memo for Falcon", granted=True)


@pytest.mark.parametrize("scoped", [False, True])
@pytest.mark.parametrize("catalog", ["demo", "berka"])
def test_without_the_right_no_answer_depends_on_the_homes_deals(tmp_path, catalog, scoped):
    empty, full = tmp_path / "empty", tmp_path / "full"
    (full / "deals").mkdir(parents=True)
    (full / "deals/falcon.yaml").write_text("borrower: Falcon")
    (full / "deals/offer.yaml").write_text(DEAL)
    (full / "deals/solvane.yaml").write_text(DEAL)
    forms = ["{}", "Credit memo for {}", "Should we lend to {}?", "Credit memo for {} with EBITDA of 9m"]
    questions = [form.format(name) for form in forms for name in ("", "Orvelle Holding", "falcon", "offer", "Solvane")]
    for question in questions:
        for more in ({}, {"follows": {"state": "needs_input", "question": "Credit memo"}}):
            inputs = {"catalog": catalog, **more}
            assert find_case(full, question, inputs, scoped=scoped) == find_case(empty, question, inputs, scoped=scoped)
    assert find_case(full, "Credit memo for offer", {"catalog": catalog}, scoped=scoped, granted=True)["stored"]
