"""A deal, assessed: a memo's `data_summary`. Code decides the recommended verdict, and a human the outcome."""

from typing import Literal

from iris_wot.credit.deal import Deal
from iris_wot.credit.ownership import Ownership, look_through
from iris_wot.credit.policy import Policy, Verdict
from iris_wot.credit.ratios import Analysis, analyse
from iris_wot.documents import Record


class Case(Record):
    """All that a memo is computed from."""

    format: Literal[1] = 1
    deal: Deal
    policy: Policy
    example_policy: bool = False
    synthetic: bool = False


class Assessment(Case, Analysis, Ownership):
    verdict: Verdict

    @property
    def kyc_is_clear(self) -> bool:
        """Stricter than having no finding: every share leads to a person, and no holding is left over."""
        return not (self.kyc_findings or self.untraced_percent or self.unlinked)


def conclude(case: Case, analysis: Analysis, ownership: Ownership) -> Assessment:
    breaches = analysis.breaches
    verdict = "approve"
    if any(breach.severe for breach in breaches) or len(breaches) >= case.policy.decline_at_breaches:
        verdict = "decline"
    elif ownership.kyc_findings or any(ratio.status != "pass" for ratio in analysis.ratios):
        verdict = "approve_with_conditions"
    return Assessment.model_validate(dict(case) | dict(analysis) | dict(ownership) | {"verdict": verdict})


def assess(case: Case) -> Assessment:
    return conclude(case, analyse(case.deal, case.policy), look_through(case.deal, case.policy))
