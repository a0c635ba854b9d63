"""What a clause may say of the deal as a whole, its amounts and its owners."""

from fractions import Fraction

from iris_wot.credit.deal import TERMS, VERIFIED
from iris_wot.credit.policy import size
from iris_wot.credit.written import identity
from iris_wot.jobs.memo.checks.facts import Fact, fact, share
from iris_wot.jobs.memo.checks.reading import Forms, Reading, Span, Unread

form = Forms()


@form("^Oe?(q(IN|NI|N|I))?(aO)|^Oq(IN|NI|N|I)|^aO")
def _request(reading: Reading, span: Span) -> None:
    """Altair seeks a facility of €25.1m to acquire Boreal."""
    reading.turn_to()
    deal, names = reading.audit.deal, [identity(term.means) for term in span.all("O")]
    if span.all("a"):
        reading.claim(names.pop() == identity(deal.target or ""), f"The target is {deal.target or 'not named'}.")
    for name in names:
        reading.claim(name == identity(deal.borrower), f"The borrower is {deal.borrower}.")
    if span.means("I") not in (None, "facility"):
        raise Unread("What a borrower seeks is the facility.")
    for number in span.all("N"):
        reading.states(number, "amount:facility", "The facility")


@form("^w?(Ie?N|NI)(U)?$|^Ie?i$")
def _amount(reading: Reading, span: Span) -> None:
    """EBITDA is €10m. Equity is missing. In the downside case, EBITDA is 20% lower."""
    reading.turn_to()
    term = span.means("I") or ""
    found, name = Fact(reading.books.amounts.get(term), "money"), f"The deal's {TERMS[term][0]}"
    if span.all("i"):
        reading.claim(found.value is None, f"{name} is {found}.")
    elif not span.all("U"):
        reading.states(span.all("N")[0], "" if reading.downside else f"amount:{term}", name, found)
    elif reading.downside and (shock := reading.audit.policy.downside.get(term)):
        moved = size(shock) * (1 if span.means("U") == "+" else -1)
        reading.states(span.all("N")[0], "", f"The move in {TERMS[term][0]}", Fact(moved, "percent", (moved,)))
    else:
        raise Unread("It does not say what the amount is compared with.")


@form("^e?E?V$|^Ve?E$")
def _verdict(reading: Reading, span: Span) -> None:
    reading.turn_to()
    if reading.downside:
        raise Unread("The downside case has no verdict.")
    verdict = reading.audit.verdict
    reading.claim(span.means("V") == verdict, f"The policy's verdict is {verdict}.", "verdict")


@form("X$")
def _blocks(reading: Reading, span: Span) -> None:
    audit = reading.audit
    flagged = {owner for _, owner in audit.holders.findings}
    holds = all(audit.base.statuses[rule.id] != "pass" for rule in reading.rules) and set(reading.owners) <= flagged
    holds &= audit.verdict != "approve"
    reading.claim(holds, f"That {'stands' if holds else 'does not stand'} in the way of approval.")


@form("^[LM]$")
def _clear(reading: Reading, span: Span) -> None:
    reading.turn_to()
    holders = reading.audit.holders
    holds = holders.clear if span.all("L") else not holders.findings
    reading.claim(holds, f"KYC findings: {len(holders.findings)}. KYC is {'clear' if holders.clear else 'not clear'}.")


@form("^NbOe?t|^NOe?t|^Oe?t")
def _untraced(reading: Reading, span: Span) -> None:
    """The stake of 30% behind Holdco cannot be traced. 30% of the borrower cannot be traced."""
    reading.turn_to(span)
    name, holders = reading.owner, reading.audit.holders
    if name not in holders.companies or (span.all("N") and not span.all("b") and name != holders.borrower):
        raise Unread("Give an untraced stake as a part of the borrower, behind a company that holds it.")
    found = fact(reading.audit, f"untraced:{name}")
    reading.claim(bool(found.value), f"The untraced stake behind {name} is {found}.", f"flag:untraced:{name}")
    for number in span.all("N"):
        reading.states(number, f"untraced:{name}", f"The untraced stake behind {name}")


@form("^vO$")
def _verify(reading: Reading, span: Span) -> None:
    reading.turn_to(span)
    flagged = reading.owner in {owner for _, owner in reading.audit.holders.findings}
    reading.claim(flagged, f"{reading.owner} is {'a' if flagged else 'no'} KYC finding.", f"clear:{reading.owner}")


@form("^O(,O)*|^eO$")
def _owners(reading: Reading, span: Span) -> None:
    reading.turn_to(span)
    # A heading may name the borrower and say no more.
    reading.pending = reading.owners != [reading.audit.deal.borrower]
    if span[0].code == "e" and reading.pending:
        raise Unread("It names something and says nothing of it.")


@form("[hw]NO?$")
def _holds(reading: Reading, span: Span) -> None:
    """… holds 30% of the borrower."""
    name, holders = reading.owner, reading.audit.holders
    company = span.means("O") or holders.borrower
    direct = span.means("h") == "direct"
    part = holders.direct.get((name, company), Fraction()) if direct else holders.stake(name, company)
    if name == company:
        raise Unread("It does not say who holds what.")
    about = f"stake:{name}" if company == holders.borrower and not direct else ""
    reading.states(span.all("N")[0], about, f"The stake of {name} in {company}", share(reading.audit, part))


@form("hNO?bO$")
def _holds_through(reading: Reading, span: Span) -> None:
    """… holds 30% through Holdco."""
    name, holders, via = reading.owner, reading.audit.holders, span[-1].means
    company = span[-3].means if span[-3].code == "O" else holders.borrower
    if len({name, via, company}) < 3 or span.means("h"):
        raise Unread("It does not say who holds what.")
    part = holders.stake(name, via) * holders.stake(via, company)
    whole = company == holders.borrower and part == holders.stake(name, company)
    label = f"The stake of {name} through {via}"
    reading.states(span.all("N")[0], f"stake:{name}" if whole else "", label, share(reading.audit, part))


@form("mO?$")
def _controls(reading: Reading, span: Span) -> None:
    holders = reading.audit.holders
    company = span.means("O") or holders.borrower
    holds = holders.controls(reading.owner, company)
    reading.claim(holds, f"{reading.owner} {'controls' if holds else 'does not control'} {company}.")


@form("e?K?k(O$)?|[ew]?(o?e?K|Ko)$")
def _standing(reading: Reading, span: Span) -> None:
    """… is an unverified beneficial owner. … is pending."""
    holders = reading.audit.holders
    if not reading.owners or set(reading.owners) - holders.people or span.means("O") not in (None, holders.borrower):
        raise Unread("Only a person whom the deal lists has a KYC status, or can be a beneficial owner.")
    for name in reading.owners:
        if said := span.means("k"):
            real = holders.beneficial(name)
            reading.claim(real == (said == "yes"), f"{name} is {'a' if real else 'no'} beneficial owner.")
        if said := span.means("K"):
            status = holders.status(name)
            exact = identity(said) == identity(status)
            holds = exact or (said == "unverified" and status != VERIFIED)
            reading.claim(holds, f"The KYC status of {name} is {status}.", f"flag:unverified:{name}")
            reading.told |= {f"kyc:{name}"} if exact else set()


@form("e?r$|z$|sN$")
def _structure(reading: Reading, span: Span) -> None:
    name, findings = reading.owner, reading.audit.holders.findings
    if span.all("s"):
        reading.states(span[-1], f"listed:{name}", f"The sum of the holdings in {name}")
    else:
        kind = "circular" if span.all("r") else "no_owners"
        holds = (kind, name) in findings
        reading.claim(holds, f"The holdings {'show' if holds else 'do not show'} that.", f"flag:{kind}:{name}")
