"""A deal's ratios against a policy, in exact fractions: 4.2 / 1.2 is 3.5, and passes a limit of 3.5."""

from collections.abc import Iterator, Mapping
from fractions import Fraction
from typing import Literal

from iris_wot.credit.deal import TERMS, Deal
from iris_wot.credit.policy import Policy, Rule, Status, size
from iris_wot.credit.rounding import exact, rounded_up, stored
from iris_wot.documents import Record
from iris_wot.warehouse.result import Number

#: By field. One that the deal leaves out is absent.
Amounts = Mapping[str, Fraction]

BREACHED = ("breach", "severe")
_A_LITTLE_MORE = 1 + Fraction(1, 10**40)


class Ratio(Record):
    rule: str
    name: str
    unit: Literal["times", "percent"]
    numerator: Number | None
    denominator: Number | None
    value: Number | None
    """A percentage is a fraction. None where it cannot be assessed or is not meaningful."""
    bound: Literal["at_least", "at_most"]
    threshold: Number
    headroom: Number | None
    """From the value to the threshold. Negative in a breach."""
    status: Status
    missing: tuple[str, ...] = ()
    """The deal's fields that it lacks."""


class Remedy(Record):
    term: str
    change: Number
    """Negative for less."""
    sets: dict[str, Number]
    """The deal's fields with the change made. A reduction falls on the facility first."""


class Breach(Record):
    rule: str
    name: str
    severe: bool
    value: Number | None
    threshold: Number
    remedy: Remedy | None
    """None where no change to one amount cures it."""


class Analysis(Record):
    format: Literal[1] = 1
    ratios: tuple[Ratio, ...]
    breaches: tuple[Breach, ...]
    downside: tuple[Ratio, ...]


def analyse(deal: Deal, policy: Policy) -> Analysis:
    amounts = amounts_of(deal)
    ratios = [measure(rule, amounts) for rule in policy.rules]
    breaches = [
        Breach(
            rule=rule.id,
            name=rule.name,
            severe=ratio.status == "severe",
            value=ratio.value,
            threshold=ratio.threshold,
            remedy=next(_remedies(rule, amounts), None),
        )
        for rule, ratio in zip(policy.rules, ratios, strict=True)
        if ratio.status in BREACHED
    ]
    shocks = {field: size(shock) for term, shock in policy.downside.items() for field in TERMS[term][1]}
    # A fall of 20% deepens a loss.
    stressed = {field: amount + abs(amount) * shocks.get(field, 0) for field, amount in amounts.items()}
    downside = [measure(rule, stressed) for rule in policy.rules]
    return Analysis(ratios=tuple(ratios), breaches=tuple(breaches), downside=tuple(downside))


def amounts_of(deal: Deal) -> Amounts:
    return {field: Fraction(amount) for field, amount in deal.amounts().items() if amount is not None}


def total(term: str, amounts: Amounts) -> Fraction | None:
    fields = TERMS[term][1]
    return sum((amounts[field] for field in fields), Fraction()) if set(fields) <= amounts.keys() else None


def measure(rule: Rule, amounts: Amounts) -> Ratio:
    above, below = (total(term, amounts) for term in rule.terms)
    value = headroom = None
    status: Status = "cannot_assess"
    if below is not None and below <= 0:
        # A loss is severe whatever the debt; any other outcome needs both amounts.
        status = rule.undivided if above is not None or rule.undivided == "severe" else status
    elif above is not None and below is not None:
        value, sign = above / below, 1 if rule.at_least else -1
        headroom = sign * (value - rule.limit)
        severe = rule.severe is not None and sign * (value - rule.severe) < 0
        status = "severe" if severe else "breach" if headroom < 0 else "pass"
        if rule.terms[0] == "ebitda" and above <= 0:
            value = headroom = None
            status = status if rule.at_least else "cannot_assess"
    return Ratio(
        rule=rule.id,
        name=rule.name,
        unit=rule.unit,
        numerator=None if above is None else exact(above),
        denominator=None if below is None else exact(below),
        value=None if value is None else stored(value, (rule.limit, rule.severe)),
        bound="at_least" if rule.at_least else "at_most",
        threshold=exact(rule.limit),
        headroom=None if headroom is None else stored(headroom),
        status=status,
        missing=tuple(field for term in rule.terms for field in TERMS[term][1] if field not in amounts),
    )


def _remedies(rule: Rule, amounts: Amounts) -> Iterator[Remedy]:
    """The least change to each side of the ratio, the policy's choice first. Only one that is seen to cure is given."""
    above, below = (total(term, amounts) for term in rule.terms)
    if above is None or below is None:
        return
    gaps = {rule.terms[0]: rule.limit * below - above, rule.terms[1]: above / rule.limit - below}
    if rule.at_least and below <= 0:
        gaps[rule.terms[1]] = -below
    for term in sorted(gaps, key=lambda term: term != rule.remedy):
        # Where the gap leads to a divisor of 0, the cure lies one step further.
        for gap in (gaps[term], gaps[term] * _A_LITTLE_MORE):
            change = Fraction(rounded_up(abs(gap))) * (-1 if gap < 0 else 1)
            sets = _spread(change, TERMS[term][1], amounts)
            if sets and measure(rule, {**amounts, **sets}).status == "pass":
                yield Remedy(term=term, change=exact(change), sets={field: exact(new) for field, new in sets.items()})


def _spread(change: Fraction, fields: tuple[str, ...], amounts: Amounts) -> dict[str, Fraction] | None:
    """None for a reduction that would leave nothing: to do without the debt is no remedy."""
    if change > 0:
        return {fields[0]: amounts[fields[0]] + change}
    if -change >= sum(amounts[field] for field in fields):
        return None
    sets, left = {}, -change
    for field in fields:
        if taken := min(left, amounts[field]):
            sets[field], left = amounts[field] - taken, left - taken
    return sets
