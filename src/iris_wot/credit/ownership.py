"""Who stands behind the borrower. Stakes are multiplied along chains and added across them.

| Holdings | Ana's stake | A beneficial owner at 25%? |
| --- | --- | --- |
| Ana has 10%, and 50% of a company that has 30% | 25% | yes |
| Ana has 60% of a company that has 30% | 18% | yes, by control |
| Ana has 50% of a company that has 30% | 15% | no |

A holding that closes a circle is not followed, so a stake that runs through one is a lower bound.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from decimal import Decimal
from fractions import Fraction
from graphlib import TopologicalSorter
from typing import Literal

from iris_wot.credit.deal import NOT_GIVEN, VERIFIED, Deal
from iris_wot.credit.policy import Policy, size
from iris_wot.credit.rounding import exact, stored
from iris_wot.documents import Record
from iris_wot.warehouse.result import Number

#: For each company, the part of it that each holder has.
Register = Mapping[str, Mapping[str, Fraction]]
Kind = Literal["unverified", "untraced", "circular", "over_100", "no_owners"]


class Owner(Record):
    name: str
    kind: Literal["person", "company"]
    percent: Number
    """Of the borrower, looked through."""
    status: str | None = None
    """A person's KYC."""
    beneficial: bool = False
    controls: str | None = None
    """For one who is a beneficial owner by control alone, the company that makes them so."""


class Link(Record):
    holder: str
    of: str
    percent: Number
    circular: bool = False


class KycFinding(Record):
    owner: str
    kind: Kind
    percent: Number
    """Of the borrower. For `over_100`, the sum of the holdings in the owner."""
    status: str
    controls: str | None = None


class Ownership(Record):
    format: Literal[1] = 1
    owners: tuple[Owner, ...]
    links: tuple[Link, ...]
    untraced_percent: Number
    unlinked: tuple[str, ...]
    """Companies whose holders are listed, and that hold nothing of the borrower."""
    kyc_findings: tuple[KycFinding, ...]


def look_through(deal: Deal, policy: Policy) -> Ownership:
    holdings, borrower = deal.holdings(), deal.borrower
    large, control = size(policy.beneficial_owner_from), size(policy.control_over)
    people = {holding.holder for holding in holdings if holding.kind == "person"}
    listed: dict[str, dict[str, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for holding in holdings:
        listed[holding.of][holding.holder] += Fraction(holding.percent) / 100
    depth = _depths(borrower, listed)
    register = {name: dict(listed.get(name, {})) for name in depth}
    above = {name: _depths(name, register) for name in register}
    closing = {(h, of) for of in register for h in register[of] if of in above[h] and depth[h] <= depth[of]}
    open_ = {of: {h: part for h, part in held.items() if (h, of) not in closing} for of, held in register.items()}
    order = list(TopologicalSorter(open_).static_order())[::-1]
    stakes = _stakes(borrower, open_, order)
    ranked = sorted(register, key=lambda name: (-stakes[name], name))
    major = [name for name in ranked if name not in people and name != borrower and stakes[name] >= large]
    shares = {company: _stakes(company, open_, order) for company in major}

    def percent(part: Fraction) -> Decimal:
        return stored(100 * part, (100 * large, Fraction(100)))

    def owner(name: str) -> Owner:
        if name not in people:
            return Owner(name=name, kind="company", percent=percent(stakes[name]))
        ruled = _controlled(name, open_, order, control)
        ruled |= {company for company in major if shares[company][name] > control}
        controls = next((each for each in (*major, borrower) if each in ruled and stakes[name] < large), None)
        stated = [holding.kyc for holding in holdings if holding.holder == name and holding.kyc] or [NOT_GIVEN]
        return Owner(
            name=name,
            kind="person",
            percent=percent(stakes[name]),
            status=min(stated, key=lambda status: (status == VERIFIED, status)),
            beneficial=stakes[name] >= large or controls is not None,
            controls=controls,
        )

    owners = [owner(name) for name in ranked if name != borrower]
    unlisted = {name: max(1 - sum(register[name].values()), Fraction()) for name in ranked if name not in people}
    untraced = {name: stakes[name] * part for name, part in unlisted.items()}

    def faults() -> Iterator[tuple[str, Kind, Fraction, str]]:
        if not register[borrower]:
            yield borrower, "no_owners", Fraction(1), "no owners declared"
            return
        # Whoever has the unlisted part of a large holder may control it.
        hidden = [
            name for name, part in untraced.items() if part >= large or (name in major and unlisted[name] > control)
        ]
        yield from ((name, "untraced", untraced[name], "untraced") for name in hidden if name != borrower)
        # Small gaps may all be one person's, so what is left is judged together.
        if borrower in hidden or sum(part for name, part in untraced.items() if name not in hidden) >= large:
            yield borrower, "untraced", sum(untraced.values(), Fraction()), "untraced"
        for name in ranked:
            if any(name in above[holder] for holder in register[name]):
                yield name, "circular", stakes[name], "circular holding"
            if (held := sum(register[name].values(), Fraction())) > 1:
                yield name, "over_100", held, "holdings over 100%"

    findings = [
        KycFinding(owner=each.name, kind="unverified", percent=each.percent, status=each.status, controls=each.controls)
        for each in owners
        if each.beneficial and each.status and each.status != VERIFIED
    ]
    findings += [KycFinding(owner=name, kind=kind, percent=percent(part), status=s) for name, kind, part, s in faults()]
    return Ownership(
        owners=tuple(owners),
        links=tuple(
            Link(holder=holder, of=of, percent=exact(100 * part), circular=(holder, of) in closing)
            for of in ranked
            for holder, part in sorted(register[of].items(), key=lambda pair: (-pair[1], pair[0]))
        ),
        untraced_percent=percent(sum(untraced.values(), Fraction())),
        unlinked=tuple(sorted(listed.keys() - register.keys())),
        kyc_findings=tuple(findings),
    )


def _depths(company: str, register: Register) -> dict[str, int]:
    """All that hold some of it, however remotely, each with its shortest chain."""
    depth, queue = {company: 0}, [company]
    for name in queue:
        for holder in register.get(name, ()):
            if holder not in depth:
                depth[holder] = depth[name] + 1
                queue.append(holder)
    return depth


def _stakes(company: str, register: Register, order: list[str]) -> dict[str, Fraction]:
    """`order` has each company before its holders, so one pass adds up every chain."""
    stakes = dict.fromkeys(order, Fraction()) | {company: Fraction(1)}
    for name in order:
        for holder, part in register[name].items() if stakes[name] else ():
            stakes[holder] += stakes[name] * part
    return stakes


def _controlled(person: str, register: Register, order: list[str], control: Fraction) -> set[str]:
    """A person votes their own shares, and all those of the companies that they control."""
    ruled = {person}
    for name in reversed(order):
        if sum(part for holder, part in register[name].items() if holder in ruled) > control:
            ruled.add(name)
    return ruled
