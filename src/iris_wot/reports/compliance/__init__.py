"""Compliance: named rules over a finished report. See docs/compliance.md."""

from collections.abc import Iterable, Iterator
from itertools import chain

from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.compliance import confidentiality, data, fairness, integrity
from iris_wot.reports.compliance.rendered import rendered
from iris_wot.reports.compliance.rules import RULES, Papers
from iris_wot.reports.content import ComplianceResult, Finding

__all__ = ["RULES", "Papers", "findings_of", "review", "verdict"]

#: Past this many, more findings would not help an author. Blockers are kept first.
MAX_FINDINGS = 100


def review(papers: Papers) -> ComplianceResult:
    return verdict(findings_of(papers))


def findings_of(papers: Papers) -> list[Finding]:
    # Prose is judged against the data, so nothing is said of it while the data is at fault.
    unsound = [*data.rows(papers), *data.totals(papers), *confidentiality.data(papers)]
    return unsound or list(dict.fromkeys(_of_report(papers)))


def verdict(findings: Iterable[Finding]) -> ComplianceResult:
    """Only code can reject: a model's blocker sends the report back."""
    ordered = sorted(findings, key=lambda finding: (not _rejects(finding), finding.severity != "blocker"))
    blockers = sum(finding.severity == "blocker" for finding in ordered)
    summary = f"Blockers: {blockers}. Warnings: {len(ordered) - blockers}." if ordered else "No findings."
    if len(ordered) > MAX_FINDINGS:
        summary += f" The first {MAX_FINDINGS} are listed."
    return ComplianceResult(
        status="reject" if any(map(_rejects, ordered)) else "revise" if blockers else "pass",
        findings=tuple(ordered[:MAX_FINDINGS]),
        summary=summary,
    )


def _rejects(finding: Finding) -> bool:
    return finding.source == "code" and finding.rule in RULES and not RULES[finding.rule].mendable


def _of_report(papers: Papers) -> Iterator[Finding]:
    private = list(confidentiality.prose(papers))
    hidden = {finding.place for finding in private}
    quoting = chain(integrity.prose(papers), fairness.causes(papers))
    yield from private
    yield from integrity.figures(papers)
    yield from (finding for finding in quoting if finding.place not in hidden)
    yield from fairness.risks(papers)
    if papers.document:
        facts = Facts.of(papers.query, papers.summary)
        yield from rendered(papers.document(), papers.html, facts, papers.content, papers.prose)
