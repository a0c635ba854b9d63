"""What a memo's tables and drawings show. The templates in ui/memo lay it out."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from decimal import Decimal
from fractions import Fraction

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS, VERIFIED
from iris_wot.credit.ownership import Link, Owner
from iris_wot.credit.policy import Rule
from iris_wot.credit.ratios import Ratio
from iris_wot.jobs.memo.figures import Figures, stake

STATUS = {"pass": "Pass", "breach": "Breach", "severe": "Severe breach", "cannot_assess": "Cannot assess"}
#: Deeper holdings are drawn at this depth, and say whom they hold.
MAX_INDENT = 6


@dataclass(frozen=True)
class Line:
    """One ratio in one case."""

    rule: Rule
    status: str
    value: str
    limit: str
    headroom: str
    definition: str
    room: float | None
    """Headroom as a part of the limit, which is what lets unlike ratios share an axis."""


@dataclass(frozen=True)
class Branch:
    """One row of the ownership diagram."""

    name: str
    rails: tuple[bool, ...]
    """For each level from the borrower down to this one, whether its line goes on to a later row."""
    holds: str
    owner: Owner | None = None
    """None for a part that has no listed holder, and for the borrower within its own tree."""
    notes: list[str] = field(default_factory=list)
    tone: str = ""
    opens: bool = False

    @property
    def label(self) -> str:
        width = 46 - 3 * len(self.rails)
        # Long names often differ only in how they end.
        return self.name if len(self.name) <= width else f"{self.name[: width - 11]}…{self.name[-10:]}"


def lines(assessment: Assessment, figures: Figures, kind: str) -> list[Line]:
    def line(rule: Rule, ratio: Ratio) -> Line:
        if ratio.value is not None:
            value = figures.written(f"{kind}:{rule.id}")
        else:
            value = {"pass": "not applicable", "cannot_assess": "not available"}.get(ratio.status, "not meaningful")
        room = f"headroom:{rule.id}"
        definition = " / ".join(TERMS[term][0] for term in rule.terms)
        return Line(
            rule,
            ratio.status,
            value,
            figures.written(f"limit:{rule.id}"),
            figures.written(room) if room in figures else "–",
            definition + (f". Missing: {', '.join(ratio.missing)}" if ratio.missing else ""),
            None if ratio.headroom is None else float(ratio.headroom / ratio.threshold),
        )

    ratios = assessment.ratios if kind == "value" else assessment.downside
    return [line(rule, ratio) for rule, ratio in zip(assessment.policy.rules, ratios, strict=True)]


def tree(assessment: Assessment) -> list[Branch]:
    """Depth first from the borrower. A company that comes up again is not opened again."""
    owners, borrower = {owner.name: owner for owner in assessment.owners}, assessment.deal.borrower
    register: dict[str, list[Link]] = defaultdict(list)
    for each in assessment.links:
        register[each.of].append(each)
    faults = defaultdict(list)
    for finding in assessment.kyc_findings:
        faults[finding.owner].append(finding.kind)

    def percent(value: Decimal | Fraction | int) -> str:
        return stake(Fraction(value) / 100, assessment)

    def below(company: str, rails: tuple[bool, ...]) -> list[tuple[Link | None, Branch]]:
        rows: list[tuple[Link | None, str, str]] = [(k, k.holder, percent(k.percent)) for k in register[company]]
        if (left := 100 - sum(Fraction(link.percent) for link in register[company])) > 0:
            rows.append((None, "No listed holder", percent(left)))
        deep = len(rails) >= MAX_INDENT
        tone = "bad" if {"untraced", "no_owners"} & {*faults[company], *faults[borrower]} else "unknown"
        trunk, notes = rails[: MAX_INDENT - 1], [f"of {company}"] * deep
        return [
            (link, Branch(name, (*trunk, n < len(rows) or (deep and rails[-1])), holds, None, notes, tone))
            for n, (link, name, holds) in enumerate(rows, 1)
        ][::-1]

    drawn, opened, stack = [], {borrower}, below(borrower, ())
    while stack:
        link, branch = stack.pop()
        if link is None:
            drawn.append(replace(branch, notes=[*branch.notes, "leads to no person"]))
            continue
        owner = owners.get(link.holder)
        company = owner is None or owner.kind == "company"
        opens = company and not link.circular and link.holder not in opened
        if opens:
            opened.add(link.holder)
            stack += below(link.holder, branch.rails)
        notes = [
            *branch.notes,
            *["closes a circle"] * link.circular,
            *["held over 100%"] * (opens and "over_100" in faults[link.holder]),
            *["opened above"] * (company and not opens and not link.circular),
            *([f"beneficial owner{' by control' * bool(owner.controls)}"] if owner and owner.beneficial else []),
        ]
        verified = bool(owner and owner.beneficial and owner.status == VERIFIED)
        tone = "bad" if faults[link.holder] else "good" if verified else ""
        drawn.append(replace(branch, owner=owner, notes=notes, tone=tone, opens=opens))
    return drawn
