"""Compliance: named rules over a finished document, the same for every job. See docs/compliance.md."""

from collections.abc import Iterable, Iterator, Mapping

from iris_wot.reports.compliance import agreement, confidentiality, data, integrity
from iris_wot.reports.compliance.rules import RULES, Rule
from iris_wot.reports.compliance.under_review import UnderReview
from iris_wot.reports.content import ComplianceResult, Finding
from iris_wot.reports.material import Material

__all__ = ["RULES", "UnderReview", "of_arithmetic", "of_privacy", "of_text", "verdict"]

#: Past this many, more findings would not help an author. Blockers are kept first.
MAX_FINDINGS = 100


def of_arithmetic(material: Material) -> list[Finding]:
    return [finding for part in material.parts for finding in (*data.rows(part), *data.totals(part))]


def of_privacy(material: Material) -> list[Finding]:
    return [finding for part in material.parts for finding in confidentiality.data(part)]


def of_text(review: UnderReview) -> Iterator[Finding]:
    private = list(confidentiality.texts(review.content.places(), review.material.proper_names))
    yield from private
    yield from integrity.figures(review.material, review.content.figures)
    yield from integrity.records(review.content)
    # These findings quote the text, and findings are kept and shown too.
    hidden = {finding.place for finding in private}
    for place, sentence in review.sentences:
        if place not in hidden:
            yield from (agreement.of_free_text if sentence.by else integrity.of_claims)(review, place, sentence)


def verdict(findings: Iterable[Finding], rules: Mapping[str, Rule] = RULES) -> ComplianceResult:
    """Only code can reject: a model's blocker sends the report back."""

    def rejects(finding: Finding) -> bool:
        return finding.source == "code" and finding.rule in rules and not rules[finding.rule].mendable

    ordered = sorted(dict.fromkeys(findings), key=lambda each: (not rejects(each), each.severity != "blocker"))
    blockers = sum(finding.severity == "blocker" for finding in ordered)
    summary = f"Blockers: {blockers}. Warnings: {len(ordered) - blockers}." if ordered else "No findings."
    if len(ordered) > MAX_FINDINGS:
        summary += f" The first {MAX_FINDINGS} are listed."
    return ComplianceResult(
        status="reject" if any(map(rejects, ordered)) else "revise" if blockers else "pass",
        findings=tuple(ordered[:MAX_FINDINGS]),
        summary=summary,
    )
