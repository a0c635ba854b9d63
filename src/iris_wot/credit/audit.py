"""The second opinion: a deal worked out again for compliance, by other methods than the analysts'.

It shares the deal and the policy with `ratios` and `ownership`, and no arithmetic. A limit is tested by
cross-multiplying, and a stake is summed from its holder down, where they divide and work from the borrower up.
"""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from functools import cache, cached_property

from iris_wot.credit.deal import EARNINGS, NOT_GIVEN, TERMS, VERIFIED, Deal
from iris_wot.credit.policy import Policy, Rule, Status, Verdict, size


class Financials:
    """The amounts and ratios of one case: the deal as it stands, or its downside."""

    def __init__(self, deal: Deal, policy: Policy, downside: bool = False) -> None:
        fields = {field: Fraction(amount) for field, amount in deal.amounts().items() if amount is not None}
        for term, shock in policy.downside.items() if downside else ():
            for field in fields.keys() & set(TERMS[term][1]):
                fields[field] *= 1 + size(shock) if fields[field] > 0 else 1 - size(shock)
        self.amounts = {
            term: sum((fields[field] for field in parts), Fraction())
            for term, (_, parts) in TERMS.items()
            if all(field in fields for field in parts)
        }
        self.statuses = {rule.id: _status(rule, *map(self.amounts.get, rule.terms)) for rule in policy.rules}

    def value(self, rule: Rule) -> Fraction | None:
        top, bottom = map(self.amounts.get, rule.terms)
        if top is None or bottom is None or bottom <= 0 or (rule.terms[0] == "ebitda" and top <= 0):
            return None
        return top / bottom

    def headroom(self, rule: Rule) -> Fraction | None:
        if (value := self.value(rule)) is None:
            return None
        return value - rule.limit if rule.at_least else rule.limit - value

    def cures(self, rule: Rule, term: str, change: Fraction) -> bool:
        if term not in rule.terms or term not in self.amounts or (change < 0 and self.amounts[term] + change <= 0):
            return False
        changed = {**self.amounts, term: self.amounts[term] + change}
        return _status(rule, *map(changed.get, rule.terms)) == "pass"

    def curable(self, rule: Rule) -> bool:
        """Whether some change to one amount would do: a vast rise, a fall to nearly nothing, or a rise to that."""
        tiny = Fraction(1, 10**60)
        known = [term for term in rule.terms if term in self.amounts]
        return any(self.cures(rule, term, step) for term in known for step in (1 / tiny, tiny - self.amounts[term]))


def _status(rule: Rule, top: Fraction | None, bottom: Fraction | None) -> Status:
    if bottom is not None and bottom <= 0 and (rule.terms[1] in EARNINGS or rule.undivided == "severe"):
        return "severe"
    if top is None or bottom is None:
        return "cannot_assess"
    if bottom == 0:
        return rule.undivided
    if rule.at_least:
        if rule.severe is not None and top < rule.severe * bottom:
            return "severe"
        return "pass" if top >= rule.limit * bottom else "breach"
    if rule.terms[0] == "ebitda" and top <= 0:
        return "cannot_assess"
    if rule.severe is not None and top > rule.severe * bottom:
        return "severe"
    return "pass" if top <= rule.limit * bottom else "breach"


class Shareholders:
    def __init__(self, deal: Deal, policy: Policy) -> None:
        self.borrower, self.rows = deal.borrower, deal.holdings()
        self.large, self.majority = size(policy.beneficial_owner_from), size(policy.control_over)
        self.people = {row.holder for row in self.rows if row.kind == "person"}
        self.direct: dict[tuple[str, str], Fraction] = defaultdict(Fraction)
        for row in self.rows:
            self.direct[row.holder, row.of] += Fraction(row.percent) / 100
        self.steps = self._spread({self.borrower}, upward=True)
        self.companies = self.steps.keys() - self.people
        linked = [pair for pair in self.direct if pair[1] in self.steps]
        below = {name: self._spread({name}, upward=False) for name in self.companies}
        looping = {(holder, of) for holder, of in linked if holder in below[of]}
        self.circular = {name for pair in looping for name in pair}
        self.portfolio: dict[str, dict[str, Fraction]] = defaultdict(dict)
        for holder, of in linked:
            if (holder, of) not in looping or self.steps[holder] > self.steps[of]:
                self.portfolio[holder][of] = self.direct[holder, of]
        self.stake = cache(self._stake)
        self._votes = cache(self._commands)

    def listed(self, company: str) -> Fraction:
        return sum((part for (_, of), part in self.direct.items() if of == company), Fraction())

    def gap(self, company: str) -> Fraction:
        """The stake in the borrower that this company's unlisted holders have."""
        return self.stake(company, self.borrower) * (1 - min(self.listed(company), Fraction(1)))

    def untraced(self, company: str) -> Fraction:
        """For the borrower, all gaps together."""
        return sum(map(self.gap, self.companies), Fraction()) if company == self.borrower else self.gap(company)

    def status(self, person: str) -> str:
        stated = {row.kyc for row in self.rows if row.holder == person and row.kyc}
        return min(stated - {VERIFIED} or stated or {NOT_GIVEN})

    def controls(self, holder: str, company: str) -> bool:
        return holder != company and (company in self._votes(holder) or self.stake(holder, company) > self.majority)

    def beneficial(self, name: str) -> bool:
        held = (company for company in self.companies if self.stake(company, self.borrower) >= self.large)
        return name in self.people and (
            self.stake(name, self.borrower) >= self.large or any(self.controls(name, company) for company in held)
        )

    @cached_property
    def findings(self) -> dict[tuple[str, str], Fraction]:
        """By kind and owner, the part that each is about."""
        return {(kind, owner): part for kind, owner, part in self._findings()}

    @property
    def clear(self) -> bool:
        stray = any(row.of not in self.steps for row in self.rows)
        return not (self.findings or stray or self.untraced(self.borrower))

    def _findings(self) -> Iterator[tuple[str, str, Fraction]]:
        if len(self.steps) == 1 and not self.circular:
            yield "no_owners", self.borrower, Fraction(1)
            return
        for person in sorted(self.people):
            if self.status(person) != VERIFIED and self.beneficial(person):
                yield "unverified", person, self.stake(person, self.borrower)
        scattered = Fraction()
        for company in sorted(self.companies):
            stake, gap = self.stake(company, self.borrower), self.gap(company)
            if company in self.circular:
                yield "circular", company, stake
            if self.listed(company) > 1:
                yield "over_100", company, self.listed(company)
            if company != self.borrower and (
                gap >= self.large or (stake >= self.large and gap > stake * self.majority)
            ):
                yield "untraced", company, gap
            else:
                scattered += gap
        if scattered >= self.large:
            yield "untraced", self.borrower, self.untraced(self.borrower)

    def _stake(self, holder: str, company: str) -> Fraction:
        total = Fraction(holder == company)
        for held, part in self.portfolio[holder].items() if holder != company else ():
            total += part * self.stake(held, company)
        return total

    def _commands(self, holder: str) -> set[str]:
        votes: dict[str, Fraction] = defaultdict(Fraction)
        won = [holder]
        for voter in won:
            for company, part in self.portfolio[voter].items():
                votes[company] += part
                if votes[company] > self.majority and company not in won:
                    won.append(company)
        return set(won)

    def _spread(self, level: set[str], upward: bool) -> dict[str, int]:
        leads = defaultdict(set)
        for holder, of in self.direct:
            leads[of if upward else holder].add(holder if upward else of)
        steps: dict[str, int] = {}
        count = 0
        while level:
            steps |= dict.fromkeys(level, count)
            level, count = {far for near in level for far in leads[near]} - steps.keys(), count + 1
        return steps


class Audit:
    def __init__(self, deal: Deal, policy: Policy) -> None:
        self.deal, self.policy = deal, policy
        self.rules = {rule.id: rule for rule in policy.rules}
        self.base, self.downside = Financials(deal, policy), Financials(deal, policy, downside=True)
        self.holders = Shareholders(deal, policy)
        self.breached = [rule for rule in policy.rules if self.base.statuses[rule.id] in ("breach", "severe")]

    @property
    def verdict(self) -> Verdict:
        statuses = set(self.base.statuses.values())
        if "severe" in statuses or len(self.breached) >= self.policy.decline_at_breaches:
            return "decline"
        return "approve" if statuses == {"pass"} and not self.holders.findings else "approve_with_conditions"
