"""The check of what changed, by the checker's arithmetic. What was published is taken as it was given."""

from collections.abc import Iterator
from fractions import Fraction
from functools import cached_property

from iris_wot.jobs.pack.checking import Reassessed
from iris_wot.jobs.pack.claims import key_of
from iris_wot.jobs.parts import LimitChange, MultipartSummary, Restatement
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Facts, Measured
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.compliance import of_arithmetic, of_privacy
from iris_wot.reports.compliance.values import TOLERANCE
from iris_wot.reports.material import Material

_OF_LIMITS = ("new_breach", "cured", "unassessed", "dropped", "value_then", "limit_then")
ASPECTS = (*_OF_LIMITS, "as_published", "restated", "restatement")


class Rechecked:
    def __init__(self, data: MultipartSummary, limits: Reassessed) -> None:
        self._since, self._limits, self._currency = data.since, limits, data.parts[0].summary.catalog.currency

    def measure(self, claim: Claim) -> Measured:
        row = key_of(claim, "row") or ""
        rows = (self._since.limits if claim.aspect in _OF_LIMITS else self._since.restated) if self._since else ()
        if not row.isdecimal() or int(row) >= len(rows):
            raise Unverifiable("This pack has no such change since an earlier edition.")
        if isinstance(own := rows[int(row)], Restatement):
            then, now = Fraction(own.published.value), self._facts.measure(as_claim(own.published))
            value = {"as_published": then, "restated": now.value}.get(claim.aspect or "", now.value - then)
            return Measured(value, "points" if (claim.aspect, now.unit) == ("restatement", "percent") else now.unit)
        if claim.aspect not in ("value_then", "limit_then"):
            return Measured(Fraction(claim.aspect == self._change(own)), "plain", fact=True)
        if not own.stood or (given := own.stood.value if claim.aspect == "value_then" else own.stood.limit) is None:
            raise Unverifiable("The earlier edition did not have it.")
        return Measured(Fraction(given), "plain" if own.stood.unit in ("count", "number") else own.stood.unit)

    def faults(self) -> Iterator[str]:
        if (since := self._since) is None:
            return
        material = Material("en", self._currency, since.answers())
        yield from (finding.issue for finding in (*of_arithmetic(material), *of_privacy(material)))
        for own in since.limits:
            if own.change != self._change(own):
                yield f"A limit is given as {own.change} since the last edition, which the rows do not bear out."
        for each in since.restated:
            now = self._facts.measure(as_claim(each.published)).value
            if abs(now - Fraction(each.now)) > TOLERANCE or each.now == each.published.value:
                yield f"{each.published.label} is given as restated to {each.now:f}, which the rows do not give."

    @cached_property
    def _facts(self) -> Facts:
        return Facts([(part.query, part.summary) for part in self._since.parts] if self._since else [], self._currency)

    def _change(self, own: LimitChange) -> str | None:
        was = bool(own.stood and own.stood.status == "breach")
        if own.stood and own.stood.value is not None and own.stood.status != "unknown":
            past = Fraction(own.stood.value - own.stood.limit) * (1 if own.stood.side == "max" else -1)
            # The status was of the unrounded value, so one that is recorded at its limit may be on either side.
            if past and (past > 0) != was:
                return None
        if own.at is None:
            return "dropped" if was else None
        if own.stood and own.stood.name != self._limits.ask.limits[own.at].name:
            return None
        status = self._limits.limits[own.at].status
        if status == "breach":
            return None if was else "new_breach"
        return None if not was else "unassessed" if status == "unknown" else "cured"
