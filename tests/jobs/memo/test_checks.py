"""Compliance on memos: the rules' own always passes, and no false, softened or missing statement does."""

import copy
import re
from decimal import Decimal
from pathlib import Path

import pytest

from iris_wot.credit.assessment import Case
from iris_wot.credit.audit import Audit
from iris_wot.credit.policy import Policy
from iris_wot.errors import Invalid
from iris_wot.jobs.memo.checks.sentences import Checker
from iris_wot.jobs.memo.compliance import examine
from iris_wot.jobs.memo.evidence import Evidence
from tests.support.deals import BREACHED, CLEAN, POLICY, bag_of, case_of, company, debt, person, random_deal
from tests.support.desk import work
from tests.support.documents import tables_of
from tests.support.model import ScriptedModel, calls

CASE = case_of(BREACHED)
BAG = bag_of(CASE)
SUMMARY = BAG["report_content"]["executive_summary"]


def broken(case=CASE, **words):
    return {finding.rule for finding in examine(case, bag_of(case, **words)).findings}


def test_each_labelled_sentence_gets_its_verdict():
    allowed = {"+": {"supported"}, "-": {"contradicted"}, "?": {"contradicted", "unverifiable"}, "0": {"no_claims"}}
    lines = [line for line in Path(__file__).with_name("sentences.txt").read_text().splitlines() if line[0] != "#"]
    evidence = Evidence(BAG)
    checks = {line: evidence.check(line[2:]) for line in lines}
    assert {line: check.claims for line, check in checks.items() if check.verdict not in allowed[line[0]]} == {}


def test_the_rules_memo_passes_on_any_deal():
    verdicts = set()
    for case in map(case_of, (CLEAN, *(random_deal(seed, wild=seed % 3 > 0) for seed in range(90)))):
        bag = bag_of(case)
        assert examine(case, bag).findings == []
        verdicts.add(bag["report_content"]["verdict"])
    assert len(verdicts) == 3


def test_a_change_to_any_number_in_the_prose_is_caught():
    changed = 0
    for case in (CASE, *(case_of(random_deal(seed, wild=True)) for seed in range(12))):
        content = Evidence(bag_of(case)).content
        checker = Checker(Audit(case.deal, case.policy), content.figures)
        for _, text in content.prose():
            for number in re.finditer(r"[1-9][\d,.]*(?=\D{0,3} \[F)", text):
                wrong = f"{text[: number.start()]}{int(number[0][0]) % 9 + 1}{text[number.start() + 1 :]}"
                assert checker.check(wrong).verdict != "supported", wrong
                changed += 1
    assert changed > 200


@pytest.mark.parametrize(
    "name",
    [
        "No Breach",
        "Leverage",
        "3.5x",
        "A",
        "J. Smith & Co.",
        "Fund [F1]",
        "<b>x</b>",
        "“q”",
        "İĞ ß 株式会社",
        "and",
        ".",
    ],
)
def test_any_name_stays_a_name(name):
    owners = [person(name, 60, kyc="approved"), person("Ben", 40, kyc="no")]
    for deal in (BREACHED | {"owners": owners}, BREACHED | {"borrower": name, "target": name, "owners": []}):
        case = case_of(deal)
        assert broken(case) == set()
        assert "<b>x" not in bag_of(case)["report_html"]["html"]
        assert Evidence(bag_of(case)).check("There is no breach.").verdict == "contradicted"


@pytest.mark.parametrize("currency", ["USD", "CHF", "CAD", "JPY", "XOF"])
def test_any_currency_is_written_and_read_back(currency):
    assert broken(case_of(BREACHED | {"currency": currency})) == set()


def test_a_banks_own_rules_are_written_and_checked_like_the_examples():
    rules = [
        {"id": "1", "name": "Equity", "ratio": "equity / debt", "at_least": "50%", "severe_under": "45%"},
        {"id": "2", "name": "Cash conversion", "ratio": "cash_flow / ebitda", "at_least": "0.8"},
        {"id": "3", "name": "Cushion", "ratio": "equity / cash_flow", "at_least": "3.333"},
    ]
    for chosen in (rules, rules[:1]):
        policy = Policy.model_validate(POLICY.model_dump() | {"rules": chosen, "version": "7b"})
        for deal in (BREACHED, CLEAN | {"ebitda": -1, "cash_flow": -1}, *(random_deal(n, True) for n in range(6))):
            assert broken(case_of(deal, policy)) == set()
    assert "version 7b<" in bag_of(case_of(CLEAN, policy))["report_html"]["html"]


def test_the_largest_register_passes():
    chain = [company(f"C{n + 1}", "99.999999", f"C{n}" if n else CLEAN["borrower"]) for n in range(60)]
    crowd = [person(f"Holder {n}", 30, f"C{n % 60 + 1}", "pending") for n in range(240)]
    assert broken(case_of(CLEAN | {"owners": chain + crowd})) == set()
    thin = [company(f"C{n + 1}", 1, f"C{n}" if n else CLEAN["borrower"]) for n in range(50)]
    assert broken(case_of(CLEAN | {"owners": [person("Ana", 99), *thin]})) == set()


def without(pattern):
    text, count = re.subn(pattern, "", SUMMARY)
    assert count
    return {"executive_summary": text}


@pytest.mark.parametrize(
    ("words", "rules"),
    [
        (without(r"Leverage \(.*"), {"breach-stated"}),
        (without(r" and breaches the maximum of 3.5× \[F\d+\]"), {"breach-stated"}),
        (without(r"Ben holds.*"), {"kyc-stated"}),
        (without(r"The recommendation[^.]*\."), {"verdict-follows-policy"}),
        ({"verdict": "approve"}, {"verdict-follows-policy"}),
        ({"conditions": ("Verify Ben.",)}, {"remedy-cures"}),
        ({"conditions": ("Reduce debt by €70,000 to cure leverage.", "Verify Ben.")}, {"remedy-cures", "claim-holds"}),
        ({"conditions": tuple(BAG["report_content"]["conditions"][:1])}, {"kyc-stated"}),
        ({"kyc_red_flags": ("Ben is not verified.",)}, {"kyc-stated"}),
        ({"title": "A sound deal"}, {"claim-verifiable"}),
        ({"methodology_note": "Leverage rounds to 3.5x."}, {"claim-verifiable"}),
    ],
)
def test_each_omission_or_softening_has_its_rule(words, rules):
    assert broken(**words) == rules


def test_a_severe_breach_cannot_be_told_as_a_plain_one():
    case = case_of(CLEAN | {"existing_debt": debt(50_000_000, 1_000_000, 1_000_000)})
    summary = bag_of(case)["report_content"]["executive_summary"]
    assert broken(case, executive_summary=summary.replace("is a severe breach of", "breaches")) == {"breach-stated"}


def test_kyc_is_not_called_clear_while_a_small_stake_leads_to_nobody():
    case = case_of(CLEAN | {"owners": [person("Ana", 90), company("Shell", 10)]})
    bag = bag_of(case)
    assert (bag["report_content"]["verdict"], "KYC is clear" in bag["report_html"]["html"]) == ("approve", False)
    assert Evidence(bag).check("KYC is clear.").verdict == "contradicted"


@pytest.mark.parametrize(
    "tamper",
    [
        lambda summary: summary.update(verdict="approve"),
        lambda summary: summary.update(breaches=[]),
        lambda summary: summary.update(kyc_findings=[]),
        lambda summary: summary["ratios"][1].update(value="3.5"),
        lambda summary: summary["downside"][0].update(status="pass"),
        lambda summary: summary["breaches"][0]["remedy"].update(change="-79999"),
        lambda summary: summary["owners"][1].update(status="verified"),
        lambda summary: summary["deal"].update(ebitda="30000000"),
    ],
)
def test_an_assessment_that_does_not_follow_from_the_deal_is_rejected(tamper):
    bag = copy.deepcopy(BAG)
    tamper(bag["data_summary"])
    assert examine(CASE, bag).result().status == "reject"
    assert Evidence(bag).faults()


def test_compliance_goes_by_the_deal_that_the_run_was_given():
    assert examine(Case(deal=CASE.deal, policy=POLICY), bag_of(case_of(CLEAN))).result().status == "reject"


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        (">3.504×<", ">3.50×<", "document-matches"),
        (">Breach<", ">Pass<", "document-matches"),
        (">pending,", ">verified,", "document-matches"),
        (">Approve with conditions<", ">Approve<", "document-matches"),
        ("is not verified", "is verified", "document-matches"),
        ('"badge bad"', '"hidden"', "method-disclosed"),
        ("<main>", "<main><script></script>", "document-inert"),
    ],
)
def test_the_rendered_file_is_checked_by_itself(old, new, rule):
    html = BAG["report_html"]["html"]
    assert old in html
    assert {f.rule for f in examine(CASE, BAG | {"report_html": {"html": html.replace(old, new)}}).findings} == {rule}


def test_a_text_past_the_limit_is_refused():
    with pytest.raises(Invalid, match="limit"):
        Evidence(BAG).check("Leverage, " * 2_001)


def test_the_tables_hold_exact_numbers():
    tables = tables_of(BAG)
    assert (str(tables["Ratios"][1]["Value"]), tables["Remedies"][0]["Change (EUR)"]) == ("3.504", -80_000)
    assert tables["KYC findings"] == [
        {"Owner": "Ben", "Kind": "unverified", "Stake (fraction)": Decimal("0.3"), "Status": "pending"}
    ]


def test_an_author_may_leave_an_exhibit_out_of_its_sections_but_not_out_of_the_memo():
    section = {"title": "Ratios", "content": "Leverage is breached.", "chart_type": "bar", "chart_columns": []}
    words = {"title": "Credit memo", "executive_summary": SUMMARY}
    replies = [calls(submit_report={**words, "sections": [section | {"chart_columns": c}]}) for c in (["npl"], [])]
    with ScriptedModel(generate=replies) as model:
        content = work("generate", bag=BAG, model=model).fields["report_content"]
        assert "may name only ratios" in model.prompt("generate", 1)
    bag = BAG | {"report_content": content}
    assert (len(content["sections"]), examine(CASE, bag | work("charts", bag=bag).fields).findings) == (1, [])
