"""What one document's claims are held against: its parts, and any measures of its job's own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property

from iris_wot.reports.claims.claim import Claim, Unverifiable, Verdict
from iris_wot.reports.claims.evaluate import Evaluator, held_against
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary


@dataclass(frozen=True)
class Measured:
    value: Fraction
    unit: str
    """One of an amount's: `plain`, `money`, `percent`, `points` or `times`."""
    what: str = ""
    """For a verdict's reason: `The contribution of Lyon`."""
    slack: Fraction = Fraction(0)
    """How far a recorded value may be from it, where the job keeps its own rounded."""
    fact: bool = False
    """It is so or not, and `what` is the whole reason."""
    holds: bool | None = None
    """Where its job settles the claim, and `what` says why: 3.504 is not `3.5` beside a limit of 3.5."""


@dataclass(frozen=True)
class Facts:
    parts: Sequence[tuple[Query, DataSummary]]
    """A report has one, a pack many and a memo none."""
    currency: str
    own: Callable[[Claim], Measured] | None = None
    """Measures a claim that has an `aspect`, or raises `Unverifiable`. It shares no arithmetic with an author."""

    @classmethod
    def of(cls, query: Query, summary: DataSummary) -> "Facts":
        return cls([(query, summary)], summary.catalog.currency)

    @cached_property
    def evaluators(self) -> list[Evaluator]:
        return [Evaluator(summary) for _, summary in self.parts]

    def measure(self, claim: Claim) -> Measured:
        if claim.aspect:
            if self.own is None:
                raise Unverifiable(f"This document has no {claim.aspect}.")
            return self.own(claim)
        evaluator = self._evaluator(claim)
        return Measured(evaluator.measure(claim), evaluator.unit(claim))

    def judge(self, claim: Claim) -> tuple[Verdict, str]:
        try:
            if not claim.aspect:
                return self._evaluator(claim).judge(replace(claim, part=0, figure=None))
            found = self.measure(claim)
        except Unverifiable as why:
            return "unverifiable", str(why)
        if found.holds is not None:
            return "supported" if found.holds else "contradicted", found.what
        verdict, reason = held_against(claim, found.value, found.unit, self.currency, found.what)
        if found.slack and claim.amount.relation == "=":
            written = Fraction(claim.amount.value) * (claim.sign or 1)
            nearest = min(max(written, found.value - found.slack), found.value + found.slack)
            verdict, _ = held_against(claim, nearest, found.unit, self.currency, found.what)
        return verdict, found.what if found.fact else reason

    def _evaluator(self, claim: Claim) -> Evaluator:
        if not 0 <= claim.part < len(self.parts):
            raise Unverifiable(f"This document has no part {claim.part}.")
        return self.evaluators[claim.part]
