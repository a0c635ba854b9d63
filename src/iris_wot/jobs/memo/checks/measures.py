"""What the audit gives for each value of a memo's document."""

from collections.abc import Mapping
from fractions import Fraction

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.audit import Audit
from iris_wot.jobs.memo.checks.facts import fact
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Facts, Measured


def facts_of(audit: Audit, assessment: Assessment) -> Facts:
    """Of the assessment only the remedies are taken, and each is tested by applying it."""
    holders, statuses = audit.holders, list(audit.base.statuses.values())
    counts = {
        "rules": len(statuses),
        "breaches": len(audit.breached),
        "severe": statuses.count("severe"),
        "unknown": statuses.count("cannot_assess"),
        "findings": len(holders.findings),
        "beneficial": sum(map(holders.beneficial, holders.steps.keys() - {holders.borrower})),
    }
    cures = {
        each.rule: Fraction(cure.change)
        for each in assessment.breaches
        if (cure := each.remedy) and audit.base.cures(audit.rules[each.rule], cure.term, Fraction(cure.change))
    }
    known: dict[str, tuple[str, dict[str, Fraction]]] = {
        "count": ("plain", {what: Fraction(count) for what, count in counts.items()}),
        "cure": ("money", cures),
        "remedy": ("money", {rule: abs(change) for rule, change in cures.items()}),
        "stressed_amount": ("money", audit.downside.amounts),
        "field": ("money", {name: Fraction(own) for name, own in audit.deal.amounts().items() if own is not None}),
        "finding": ("percent", {":".join(key): part for key, part in holders.findings.items()}),
        "holding": ("percent", {str(at): Fraction(row.percent) / 100 for at, row in enumerate(audit.deal.owners)}),
    }
    kyc = {name: holders.status(name) for name in holders.people}
    states: dict[str, Mapping[str, str]] = {
        "status": audit.base.statuses,
        "stressed": audit.downside.statuses,
        "kyc": kyc,
    }

    def own(claim: Claim) -> Measured:
        kind, subject = claim.aspect or "", claim.metric
        if kind in states and (said := claim.of.key("is")):
            return Measured(Fraction(states[kind].get(subject) in said.values), "plain")
        if kind in known:
            unit, value = known[kind][0], known[kind][1].get(subject)
        else:
            unit, value = (found := fact(audit, f"{kind}:{subject}")).unit, found.value
        if value is None:
            raise Unverifiable(f"The deal gives no {kind} of {subject}.")
        return Measured(value, unit)

    return Facts((), audit.deal.currency, own)
