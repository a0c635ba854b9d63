"""The assessment against the audit. No wording is involved."""

from collections.abc import Iterator
from decimal import Decimal
from fractions import Fraction

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.audit import Audit, Financials
from iris_wot.credit.ratios import Breach, Ratio
from iris_wot.jobs.memo.checks import rules
from iris_wot.reports.content import Finding
from iris_wot.warehouse.result import DataResult

#: Quotients are stored to ten places.
_STORED = Fraction(1, 10**10)


def of_assessment(audit: Audit, assessment: Assessment, result: DataResult) -> list[Finding]:
    issues = (f"{wrong} does not follow from the deal." for wrong in _wrong(audit, assessment, result))
    return [rules.ASSESSMENT.finding("data_summary", issue, "Run the memo again.") for issue in issues]


def _wrong(audit: Audit, assessment: Assessment, result: DataResult) -> Iterator[str]:
    if (assessment.deal, assessment.policy) != (audit.deal, audit.policy):
        yield "The deal or the policy that was assessed"
        return
    if assessment.verdict != audit.verdict:
        yield "The verdict"
    for name, books, ratios in (
        ("", audit.base, assessment.ratios),
        (" downside", audit.downside, assessment.downside),
    ):
        if [ratio.rule for ratio in ratios] != list(audit.rules):
            yield f"The list of{name} ratios"
            return
        yield from (f"The{name} ratio of {ratio.rule}" for ratio in ratios if not _ratio_holds(audit, books, ratio))
    if [breach.rule for breach in assessment.breaches] != [rule.id for rule in audit.breached]:
        yield "The list of breaches"
    else:
        yield from (f"The breach of {each.rule}" for each in assessment.breaches if not _breach_holds(audit, each))
    if list(result.rows) != [ratio.model_dump(mode="json", include=set(result.columns)) for ratio in assessment.ratios]:
        yield "data_result"
    yield from _wrong_ownership(audit, assessment)


def _ratio_holds(audit: Audit, books: Financials, ratio: Ratio) -> bool:
    rule = audit.rules[ratio.rule]
    given = (ratio.numerator, ratio.denominator, ratio.value, ratio.threshold, ratio.headroom)
    real = (*map(books.amounts.get, rule.terms), books.value(rule), rule.limit, books.headroom(rule))
    return ratio.status == books.statuses[rule.id] and all(map(_same, given, real))


def _breach_holds(audit: Audit, breach: Breach) -> bool:
    rule, books, remedy = audit.rules[breach.rule], audit.base, breach.remedy
    cured = books.cures(rule, remedy.term, Fraction(remedy.change)) if remedy else not books.curable(rule)
    return cured and breach.severe == (books.statuses[rule.id] == "severe") and _same(breach.value, books.value(rule))


def _wrong_ownership(audit: Audit, assessment: Assessment) -> Iterator[str]:
    holders = audit.holders
    given: dict[tuple[str, str], Decimal] = {(f.kind, f.owner): f.percent for f in assessment.kyc_findings}
    if given.keys() != holders.findings.keys() or not all(_same(given[k], 100 * holders.findings[k]) for k in given):
        yield "The list of KYC findings"
    if {owner.name for owner in assessment.owners} != holders.steps.keys() - {holders.borrower}:
        yield "The list of owners"
    for owner in assessment.owners:
        standing = holders.beneficial(owner.name), holders.status(owner.name) if owner.name in holders.people else None
        stake = 100 * holders.stake(owner.name, holders.borrower)
        if (owner.beneficial, owner.status) != standing or not _same(owner.percent, stake):
            yield f"The stake or standing of {owner.name}"
    if not _same(assessment.untraced_percent, 100 * holders.untraced(holders.borrower)):
        yield "The untraced stake"


def _same(given: Decimal | None, real: Fraction | None) -> bool:
    if given is None or real is None:
        return given is None and real is None
    return abs(Fraction(given) - real) <= _STORED
