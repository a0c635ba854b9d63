"""Each rule has a report that must fail it. Every faithful report must pass them all."""

import re
from dataclasses import replace
from decimal import Decimal
from functools import cache

import pytest

from iris_wot.jobs.report import write_report
from iris_wot.reports.compliance import RULES, Papers, review
from iris_wot.reports.document.html import as_html
from tests.support.documents import laid_out
from tests.support.shapes import answered, queries
from tests.support.summaries import awkward, made


def papers_of(case, content=None):
    content = content or write_report(case.query, case.summary)
    document = laid_out(case, content)
    return Papers(case.query, case.result, case.summary, content, as_html(document), lambda: document)


FIVE = awkward()["five"]
GOOD = cache(lambda: papers_of(FIVE))


def cite(branch):
    wanted = ("value", "lent", {"branch": branch}, False)
    return next(f.id for f in GOOD().content.figures if (f.kind, f.metric, f.of.keys, f.of.prior) == wanted)


def saying(text):
    content = GOOD().content
    return papers_of(FIVE, content.model_copy(update={"executive_summary": f"{content.executive_summary} {text}"}))


def page(pattern, new):
    html, changes = re.subn(pattern, new, GOOD().html, count=1)
    assert changes
    return replace(GOOD(), html=html)


def summary(**changes):
    return replace(GOOD(), summary=FIVE.summary.model_copy(update=changes))


def wrong_figure():
    first, *others = GOOD().content.figures
    figures = (first.model_copy(update={"value": first.value + Decimal("0.01")}), *others)
    return papers_of(FIVE, GOOD().content.model_copy(update={"figures": figures}))


def wrong_total():
    current = FIVE.summary.current
    total = current.total.model_copy(update={"values": current.total.values | {"lent": Decimal(1100)}})
    return summary(current=current.model_copy(update={"total": total}))


def wrong_row():
    first, *others = FIVE.result.rows
    return replace(GOOD(), result=FIVE.result.model_copy(update={"rows": (first | {"lent": "501"}, *others)}))


def only_good_news():
    content = GOOD().content
    changes = {"executive_summary": "North lent €500.", "sections": content.sections[:1]}
    return papers_of(FIVE, content.model_copy(update=changes))


FAULTS = [
    ("figure-recomputes", "revise", wrong_figure),
    ("citation-matches", "revise", lambda: saying("North lent €500 [F1].")),
    ("citation-matches", "revise", lambda: saying("North lent €500 [F99].")),
    ("claim-holds", "revise", lambda: saying(f"South lent €500 [{cite('North')}].")),
    ("claim-holds", "revise", lambda: saying(f"South cheerfully lent €500 [{cite('North')}].")),
    ("claim-verifiable", "revise", lambda: saying("North cheerfully lent €500.")),
    ("claim-verifiable", "revise", lambda: saying("North lent €500 in 2019.")),
    ("claim-verifiable", "revise", lambda: saying(f"South outwitted North with €500 [{cite('North')}].")),
    ("entity-exists", "revise", lambda: saying(f"Gotham lent €500 [{cite('North')}].")),
    ("wording-readable", "pass", lambda: saying(f"North cheerfully lent €500 [{cite('North')}].")),
    ("totals-add-up", "reject", wrong_total),
    ("rows-match-summary", "reject", wrong_row),
    ("small-cells", "reject", lambda: papers_of(made({"North": 5, "South": 3}, suppressed=1))),
    ("data-confidential", "reject", lambda: summary(scope={"branch": ("North",)})),
    ("data-confidential", "reject", lambda: papers_of(made({"jo@example.org": 5, "North": 3}))),
    ("text-confidential", "revise", lambda: saying("See GB82 WEST 1234 5698 7654 32.")),
    ("method-disclosed", "reject", lambda: page('id="method"', 'id="gone"')),
    ("risk-presented", "pass", only_good_news),
    ("cause-flagged", "pass", lambda: saying(f"North lent €500 [{cite('North')}] thanks to marketing.")),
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
OF_OTHER_JOBS = {"premise-answered", "breach-reported"}


def test_every_rule_has_a_fault():
    assert {rule for rule, _, _ in FAULTS} == set(RULES) - OF_OTHER_JOBS


@pytest.mark.parametrize(("rule", "status", "faulty"), FAULTS, ids=[rule for rule, _, _ in FAULTS])
def test_a_fault_is_found_under_its_rule(rule, status, faulty):
    result = review(faulty())
    assert (result.status, {finding.rule for finding in result.findings}) == (status, {rule})
    assert all(finding.place and finding.fix for finding in result.findings)


def test_fixes_give_the_right_values():
    wrong, invented = review(saying("Le montant prêté atteint 735,0 M€. Paris Centre a prêté 120 €.")).findings
    assert (wrong.rule, invented.rule) == ("claim-holds", "entity-exists")
    assert "EUR 1,000" in wrong.fix
    assert "North: EUR 500" in invented.fix


def test_a_finding_does_not_repeat_a_private_detail():
    assert "example.org" not in review(saying("Write to jo@example.org about the €7.")).model_dump_json()


@pytest.mark.parametrize("language", ["en", "fr"])
def test_faithful_reports_on_awkward_data_have_no_findings(language):
    assert [(name, f) for name, case in awkward(language).items() for f in review(papers_of(case)).findings] == []


@pytest.mark.parametrize("catalog", ["demo", "berka", "fdic", "ibrd"])
def test_faithful_reports_on_real_data_have_no_findings(catalog):
    """One query of each shape, in the two languages by turns."""
    shapes = {name.rpartition(" ")[0]: query for name, query in reversed(queries(catalog).items())}
    small = [query for query in shapes.values() if "bank" not in query.dimensions]
    cases = [answered(query, ("en", "fr")[turn % 2]) for turn, query in enumerate(small)]
    assert [finding for case in cases for finding in review(papers_of(case)).findings] == []
