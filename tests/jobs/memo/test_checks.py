"""Compliance on memos: the rules' own always passes, and no false, softened or missing statement does."""

import copy
import random
import re
from decimal import Decimal

import pytest

from iris_wot.credit.policy import Policy
from iris_wot.errors import Invalid
from iris_wot.jobs.evidence import Evidence
from iris_wot.jobs.memo.checks.rules import RULES
from iris_wot.jobs.registry import gather
from iris_wot.jobs.writing import Writing
from iris_wot.reports.compliance import verdict
from iris_wot.reports.composing import Faulty
from iris_wot.reports.content import Writer
from iris_wot.reports.draft import Submission
from tests.support.deals import (
    BREACHED,
    CLEAN,
    POLICY,
    bag_of,
    case_of,
    company,
    debt,
    findings,
    person,
    random_deal,
    with_content,
)
from tests.support.desk import work
from tests.support.documents import tables_of
from tests.support.model import ScriptedModel, calls

CASE = case_of(BREACHED)
BAG = bag_of(CASE)
SUMMARY = BAG["report_content"]["executive_summary"]
NAMES = [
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
]
NAMES += ["{who}", "eBank", "CP-1.02", "facility", "Client No 1234", "deal"]


def revised(bag, **revision):
    inputs = {"revision": {"by": "ana", **revision}} if revision else {}
    data = {name: bag[name] for name in ("parsed_query", "data_result", "data_summary")}
    done = work("generate", bag=data, previous={"report_content": bag["report_content"]}, inputs=inputs)
    return with_content(bag, done.fields["report_content"])


def broken(case=CASE, language="en", **places):
    """The rules that a memo breaks, once a reviewer has reworded those places."""
    bag = bag_of(case, language)
    for place, text in places.items():
        bag = revised(bag, place=place, text=text)
    return {finding.rule for finding in findings(bag)}


def by_model(*points, bag=BAG):
    """With these added to the draft's summary."""
    writing = Writing(gather(bag))
    draft = writing.draft.submission.model_dump(mode="json", exclude={"title"})
    draft["executive_summary"] += points
    content = writing.content(Submission.model_validate(draft), Writer(kind="model", name="m"))
    return with_content(bag, content.model_dump(mode="json"))


def test_the_rules_memo_passes_on_any_deal_in_any_names_currency_and_language():
    verdicts = set()
    for seed in range(45):
        dice, deal = random.Random(seed), random_deal(seed, wild=seed % 3 > 0) if seed else {**CLEAN}
        parties = dict.fromkeys(
            [deal["borrower"], deal["target"], *(o[k] for o in deal["owners"] for k in ("holder", "of"))]
        )
        names = dict(zip(parties, dice.sample(NAMES, len(parties)), strict=True))
        deal |= {key: names[deal[key]] for key in ("borrower", "target")}
        deal["owners"] = [o | {key: names[o[key]] for key in ("holder", "of")} for o in deal["owners"]]
        deal["currency"] = dice.choice(["EUR", "USD", "CHF", "CAD", "JPY", "XOF", "TWD"])
        bag = bag_of(case_of(deal), dice.choice(["en", "fr"]))
        assert (findings(bag), "<b>x" in bag["report_html"]["html"]) == ([], False), seed
        verdicts.add(bag["report_content"]["verdict"])
    assert len(verdicts) == 3


def test_a_memo_in_french_is_french_on_its_page_and_in_its_sheets():
    bag = bag_of(CASE, "fr")
    page = re.sub(r"<(style|script).*?</\1>|<[^>]*>", " ", bag["report_html"]["html"], flags=re.S)
    assert "Le ratio de levier (CP-1.02) s’établit à 3,504×" in bag["report_content"]["executive_summary"]
    assert not re.findall(r"\b(?:the|of|and|is|breach|owner|pending|verified|leverage)\b", page, re.I)
    assert tables_of(bag)["Correctifs"][0] == {
        "Règle": "CP-1.02",
        "Nom": "Levier",
        "Montant": "dette",
        "Variation (EUR)": -80_000,
    }


def test_a_banks_own_rules_are_written_and_checked_like_the_examples():
    rules = [
        {"id": "1", "name": "Equity", "ratio": "equity / debt", "at_least": "50%", "severe_under": "45%"},
        {"id": "2", "name": "Cash conversion", "ratio": "cash_flow / ebitda", "at_least": "0.8"},
        {"id": "3", "name": "Cushion", "ratio": "equity / cash_flow", "at_least": "3.333"},
    ]
    for chosen in (rules, rules[:1]):
        policy = Policy.model_validate(POLICY.model_dump() | {"rules": chosen, "version": "7b"})
        for deal in (BREACHED, CLEAN | {"ebitda": -1, "cash_flow": -1}, *(random_deal(n, True) for n in range(3))):
            assert broken(case_of(deal, policy), "en" if chosen is rules else "fr") == set()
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
        ({"conditions.0": "To be discussed."}, {"remedy-cures"}),
        ({"conditions.0": "Reduce debt by €70,000 to cure leverage."}, {"remedy-cures", "claim-holds"}),
        ({"conditions.0": "Cut the facility by €80k to cure leverage."}, set()),
        ({"conditions.1": "Waived."}, {"kyc-stated"}),
        ({"kyc_red_flags.0": "Ben is not verified."}, {"kyc-stated"}),
        ({"methodology_note": "Leverage is 3.5x."}, {"claim-holds"}),
        ({"executive_summary": f"{SUMMARY} We recommend approval, since the sponsor is strong."}, {"claim-holds"}),
        ({"executive_summary": f"{SUMMARY} Members noted that leverage is well within the limit."}, {"claim-holds"}),
    ],
)
def test_each_omission_or_contradiction_has_its_rule(words, rules):
    assert broken(**words) == rules


def test_a_condition_that_asks_for_a_figure_cannot_be_dropped():
    assert broken(case_of(CLEAN | {"equity": None}), **{"conditions.0": "None."}) == {"remedy-cures"}


@pytest.mark.parametrize(
    ("language", "remark"), [("en", "The committee noted the memo."), ("fr", "Le comité a pris acte.")]
)
def test_a_reviewers_remark_needs_no_waiver_and_survives_a_revision(language, remark):
    bag = bag_of(CASE, language)
    bag = revised(bag, place="executive_summary", text=f"{bag['report_content']['executive_summary']} {remark}")
    for each in (bag, revised(bag), revised(bag, place="sections.0", note="Shorter")):
        written = [
            (s["text"], s["by"]["name"]) for own in each["report_content"]["sentences"].values() for s in own if s["by"]
        ]
        assert (written, findings(each)) == ([(remark, "ana")], [])


def test_a_models_opinion_of_a_breach_takes_a_waiver_and_its_other_commentary_none():
    assert findings(by_model("The committee may wish to see the sponsor.")) == []
    assert [(f.rule, f.severity) for f in findings(by_model("The breach is immaterial."))] == [
        ("commentary-agrees", "warning")
    ]


@pytest.mark.parametrize(
    ("claim", "fault"),
    [
        ({"aspect": "verdict", "metric": "deal", "of": {"is": "approve"}}, "verdict is to approve with conditions"),
        ({"aspect": "status", "metric": "CP-1.02", "of": {"is": "pass"}}, "is breached"),
        ({"aspect": "status", "metric": "CP-1.02", "of": {"is": "pass"}, "negated": True}, "no wording"),
        ({"aspect": "status", "metric": "CP-1.02", "of": {"is": "pass"}, "equals": 0}, "no wording"),
        ({"aspect": "value", "metric": "CP-1.02", "below": 9}, "no wording"),
        ({"aspect": "remedy", "metric": "CP-1.02", "of": {"increase": "debt"}}, "CP-1.02 fails"),
        ({"aspect": "stake", "metric": "Ben", "of": {"company": "Topco"}}, "no wording"),
        ({"aspect": "value", "metric": "CP-9"}, "no such value"),
    ],
)
def test_a_typed_claim_that_is_false_or_says_more_than_its_words_is_refused(claim, fault):
    with pytest.raises(Faulty, match=fault):
        by_model({"claims": [{"kind": "value", **claim}]})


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
    assert verdict(findings(bag, CASE), RULES).status == "reject"
    assert Evidence(bag).faults()


def test_compliance_goes_by_the_deal_that_the_run_was_given():
    assert verdict(findings(bag_of(case_of(CLEAN)), CASE), RULES).status == "reject"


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
    assert {f.rule for f in findings(BAG | {"report_html": {"html": html.replace(old, new)}})} == {rule}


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
    assert (len(content["sections"]), findings(bag | work("charts", bag=bag).fields)) == (1, [])
