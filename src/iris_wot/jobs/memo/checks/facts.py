"""A written number against the fact that it stands for."""

from dataclasses import dataclass
from fractions import Fraction

from iris_wot.credit.audit import Audit
from iris_wot.credit.policy import size
from iris_wot.credit.rounding import stored
from iris_wot.jobs.memo.checks.scan import Written

#: However few digits a number is written with, it may not be further off than this.
TOLERANCE = Fraction(1, 20)


@dataclass(frozen=True)
class Fact:
    value: Fraction | None
    unit: str
    marks: tuple[Fraction | None, ...] = ()
    """Rounding may not carry it onto or across one of these: 3.504 is not "3.5" beside a limit of 3.5."""

    def takes(self, written: Written) -> bool:
        return written.unit in ("", self.unit) or (written.unit, self.unit) == ("percent", "points")

    def fits(self, written: Written) -> bool:
        if self.value is None or not self.takes(written):
            return False
        said, value = written.value, self.value
        near = abs(said - value) <= min(written.step / 2, abs(value) * TOLERANCE)
        return near and all((said < m, said > m) == (value < m, value > m) for m in self.marks if m is not None)

    def __str__(self) -> str:
        if self.value is None:
            return "not available"
        scale = 100 if self.unit in ("percent", "points") else 1
        digits = stored(self.value * scale, (mark * scale for mark in self.marks if mark is not None))
        return f"{digits:,f}" + {"times": "×", "percent": "%", "points": " pp"}.get(self.unit, "")


def fact(audit: Audit, about: str) -> Fact:
    """`about` is a figure's. A remedy is no one number, and is tested by applying it."""
    kind, _, subject = about.partition(":")
    holders = audit.holders
    if kind == "amount":
        return Fact(audit.base.amounts.get(subject), "money")
    if kind == "stake":
        return share(audit, holders.stake(subject, holders.borrower))
    if kind in ("untraced", "listed"):
        return share(audit, holders.untraced(subject) if kind == "untraced" else holders.listed(subject))
    if (rule := audit.rules.get(subject)) is None:
        return Fact(None, "")
    if case := {"headroom": audit.base, "downside_headroom": audit.downside}.get(kind):
        return Fact(case.headroom(rule), "points" if rule.unit == "percent" else "times")
    values = {
        "value": audit.base.value(rule),
        "downside": audit.downside.value(rule),
        "limit": rule.limit,
        "severe": rule.severe,
    }
    return Fact(values.get(kind), rule.unit, (rule.limit, rule.severe))


def share(audit: Audit, part: Fraction) -> Fact:
    policy = audit.policy
    return Fact(part, "percent", (size(policy.beneficial_owner_from), size(policy.control_over), Fraction(1)))
