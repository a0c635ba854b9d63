"""Each rule has a report that must fail it."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest

from iris_wot.reports.claims.claim import whole
from iris_wot.reports.compliance import RULES
from tests.support.documents import html_of, reviewed, reworded, write_report
from tests.support.summaries import awkward, made

FIVE = awkward()["five"]
GOOD = write_report(FIVE.query, FIVE.summary)
PAGE = cache(lambda: html_of(FIVE, GOOD, question=""))
NORTH = next(f.id for f in GOOD.figures if (f.kind, f.metric, f.of.keys) == ("value", "lent", {"branch": "North"}))


def saying(text, by="model"):
    return reviewed(FIVE, reworded(FIVE, text, by))


def page(pattern, new):
    html, changes = re.subn(pattern, new, PAGE(), count=1)
    assert changes
    return reviewed(FIVE, GOOD, html)


def summary(**changes):
    return reviewed(replace(FIVE, summary=FIVE.summary.model_copy(update=changes)), GOOD, PAGE())


def wrong_figure():
    first, *others = GOOD.figures
    figures = (first.model_copy(update={"value": first.value + Decimal("0.01")}), *others)
    return reviewed(FIVE, GOOD.model_copy(update={"figures": figures}))


def wrong_total():
    current = FIVE.summary.current
    total = current.total.model_copy(update={"values": current.total.values | {"lent": Decimal(1100)}})
    return summary(current=current.model_copy(update={"total": total}))


def wrong_row():
    first, *others = FIVE.result.rows
    result = FIVE.result.model_copy(update={"rows": (first | {"lent": "501"}, *others)})
    return reviewed(replace(FIVE, result=result), GOOD, PAGE())


def only_good_news():
    content = reworded(FIVE, "North lent €500.", keep=False)
    return reviewed(FIVE, content.model_copy(update={"sections": content.sections[:1]}))


def first_claim(**changes):
    """The summary's first sentence keeps its words, and one of its claims is changed."""
    first, *others = GOOD.sentences["executive_summary"]
    first = first.model_copy(update={"claims": (replace(first.claims[0], **changes), *first.claims[1:])})
    sentences = GOOD.sentences | {"executive_summary": (first, *others)}
    return reviewed(FIVE, GOOD.model_copy(update={"sentences": sentences}))


FAULTS = [
    ("figure-recomputes", "revise", wrong_figure),
    ("citation-matches", "revise", lambda: saying("North lent €500 [F1].")),
    ("citation-matches", "revise", lambda: saying("North lent €500 [F999].")),
    ("claim-holds", "revise", lambda: saying(f"South lent €500 [{NORTH}].")),
    ("claim-holds", "revise", lambda: saying("South had the highest amount lent.", "person")),
    ("claim-holds", "revise", lambda: first_claim(amount=whole(7))),
    ("claim-verifiable", "revise", lambda: first_claim(amount=whole(7, ">"))),
    ("claim-verifiable", "revise", lambda: reviewed(FIVE, GOOD.model_copy(update={"title": "A record year"}))),
    ("claim-verifiable", "revise", lambda: saying("North cheerfully lent €500.")),
    ("claim-verifiable", "revise", lambda: saying("Our peers budget for 4.25% [not from the data].")),
    ("claim-verifiable", "revise", lambda: saying("Our peers budget for 4.25%.", "person")),
    ("entity-exists", "revise", lambda: saying(f"Gotham lent €500 [{NORTH}].")),
    ("commentary-agrees", "pass", lambda: saying(f"South cheerfully lent €500 [{NORTH}].")),
    (
        "commentary-agrees",
        "pass",
        lambda: saying(f"What loss rate could justify €500 [{NORTH}], if any, and why not less?"),
    ),
    ("commentary-agrees", "pass", lambda: saying("Lending fell by a worrying 1.0% [F2].")),
    ("number-accepted", "pass", lambda: saying("Our peers budget for 4.25% [not from the data].", "person")),
    ("totals-add-up", "reject", wrong_total),
    ("rows-match-summary", "reject", wrong_row),
    ("small-cells", "reject", lambda: reviewed(made({"North": 5, "South": 3}, suppressed=1))),
    ("data-confidential", "reject", lambda: summary(scope={"branch": ("North",)})),
    ("data-confidential", "reject", lambda: reviewed(made({"jo@example.org": 5, "North": 3}))),
    ("text-confidential", "revise", lambda: saying("See GB82 WEST 1234 5698 7654 32.")),
    ("method-disclosed", "reject", lambda: page('id="method"', 'id="gone"')),
    ("risk-presented", "pass", only_good_news),
    ("cause-flagged", "pass", lambda: saying(f"North lent €500 [{NORTH}] thanks to marketing.")),
    ("document-matches", "revise", lambda: page(r'(data-place="title">)', r"\1Record ")),
    ("document-matches", "revise", lambda: page(r'(data-row="0" data-column="lent"[^>]*>)€500', r"\1€510")),
    ("document-matches", "revise", lambda: page(r'(aria-label="North \| amount lent: )€500', r"\1€300")),
    ("document-matches", "revise", lambda: page(r'(class="number">)€1,000', r"\1£1,000")),
    ("document-matches", "revise", lambda: page(r'(class="change[^>]*>)\+', r"\1−")),
    ("document-inert", "revise", lambda: page("<main>", "<main><script>1</script>")),
    ("document-inert", "revise", lambda: page("<main>", '<main><img src="//example.org/a.png">')),
    ("document-inert", "revise", lambda: page("<main>", '<main onclick="x()">')),
]


#: Their faults are in the tests of explanations and packs.
OF_A_MODELS_REVIEW = {"wording-fair", "request-answered"}
OF_OTHER_JOBS = {"premise-answered", "breach-reported", "commentary-reread"}


def test_every_rule_has_a_fault():
    assert {rule for rule, _, _ in FAULTS} == set(RULES) - OF_OTHER_JOBS - OF_A_MODELS_REVIEW


@pytest.mark.parametrize(("rule", "status", "faulty"), FAULTS, ids=[rule for rule, _, _ in FAULTS])
def test_a_fault_is_found_under_its_rule(rule, status, faulty):
    result = faulty()
    assert (result.status, {finding.rule for finding in result.findings}) == (status, {rule})
    assert all(finding.place and finding.fix for finding in result.findings)


def test_fixes_give_the_right_values():
    wrong, invented = saying("Le montant prêté atteint 735,0 M€. L’agence Gotham a prêté 120 €.").findings
    assert (wrong.rule, invented.rule) == ("claim-holds", "entity-exists")
    assert "EUR 1,000" in wrong.fix
    assert "North: €500" in invented.fix


def test_a_finding_does_not_repeat_a_private_detail():
    assert "example.org" not in saying("Write to jo@example.org about the €7.").model_dump_json()
