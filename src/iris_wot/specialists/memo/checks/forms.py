"""The forms that a clause may take, and what each claims. A letter is a kind of term, as words.yaml has them.

`R` is a rule, `O` a person or company and `N` a number. `^` and `$` are the ends of a clause. The first form that fits
is taken.
"""

import operator
import re
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from iris_wot.credit.deal import TERMS, VERIFIED
from iris_wot.credit.policy import Rule, size
from iris_wot.credit.written import identity
from iris_wot.specialists.memo.checks.facts import TOLERANCE, Fact, fact, share
from iris_wot.specialists.memo.checks.reading import Reading, Span, Unread
from iris_wot.specialists.memo.checks.scan import Term

Handler = Callable[[Reading, Span], None]
FORMS: list[tuple[re.Pattern[str], Handler]] = []

_START, _END = "(?<![^,])", "(?![^,])"
_COMPARE = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}
_STATES = {"pass": "passes", "breach": "is breached", "severe": "is severely breached"}


def form(pattern: str) -> Callable[[Handler], Handler]:
    def register(handler: Handler) -> Handler:
        FORMS.append((re.compile(pattern.replace("^", _START).replace("$", _END)), handler))
        return handler

    return register


@form(",")
def _pause(reading: Reading, span: Span) -> None:
    pass


@form("^(e?|w)NF$")
def _count_findings(reading: Reading, span: Span) -> None:
    """There are 2 KYC findings."""
    reading.turn_to()
    _counts(reading, span.all("N")[0], len(reading.audit.holders.findings), "KYC findings", "findings")


@form("^(A?N{0,2}Qe?P|AP|e?PA?N{0,2}Q|[ew]?NP|PN)$")
def _count_rules(reading: Reading, span: Span) -> None:
    """The deal breaches 1 of the 5 rules. All rules pass. There is no breach."""
    if reading.rules or reading.owners:
        raise Unread("Give a count of rules a sentence of its own.")
    rules, numbers, status = reading.audit.policy.rules, span.all("N"), span.means("P") or ""
    count = sum(_has_status(reading, rule, status) for rule in rules)
    label = f"rules with the status {status.replace('_', ' ')}"
    if span.all("A") or not numbers:
        reading.claim(count == len(rules), f"The number of {label} is {count}, of {len(rules)}.")
    else:
        _counts(reading, numbers.pop(0), count, label)
    for number in numbers:
        _counts(reading, number, len(rules), "rules")


@form("^(NUI|uIyN)cR+$|^R+nNUI$")
def _remedy(reading: Reading, span: Span) -> None:
    """Reduce debt by €0.1m to cure leverage. Leverage needs €0.1m less debt."""
    reading.turn_to(span)
    rule, term, number = reading.rule, span.means("I") or "", span.all("N")[0]
    written = reading.written(number, f"remedy:{rule.id}", Fact(None, "money"))
    sign = 1 if "+" in (span.means("U"), span.means("u")) else -1
    if reading.books.statuses[rule.id] == "pass":
        return reading.claim(False, f"{rule.name} passes, so there is nothing to cure.")
    if term not in rule.terms and set(TERMS[term][1]) & {field for each in rule.terms for field in TERMS[each][1]}:
        term = _whole_of(reading, term, sign * written.value)
    cures = written.value > 0 and reading.books.cures(rule, term, sign * written.value)
    slack = min(written.step, written.value * TOLERANCE)
    if cures and written.value != Fraction(1, 100) and reading.books.cures(rule, term, sign * (written.value - slack)):
        raise Unread(f"{number.text} is more than it takes to cure {rule.id}.")
    return reading.claim(cures, f"With that change {rule.id} {'passes' if cures else 'fails'}.", f"remedy:{rule.id}")


def _whole_of(reading: Reading, part: str, change: Fraction) -> str:
    """Less facility is less debt, as far as the facility goes."""
    whole = [term for term in reading.rule.terms if set(TERMS[part][1]) <= set(TERMS[term][1])]
    if not whole or reading.books.amounts.get(part, 0) + change < 0:
        raise Unread(f"That change to {TERMS[part][0]} cannot be applied to {reading.rule.id}.")
    return whole[0]


@form("^WR+$")
def _no_remedy(reading: Reading, span: Span) -> None:
    reading.turn_to(span)
    curable = reading.books.curable(reading.rule)
    reading.claim(
        not curable, f"{'A' if curable else 'No'} change to one amount cures it.", f"remedy:{reading.rule.id}"
    )


@form("^pI(,I)*jR+$")
def _provide(reading: Reading, span: Span) -> None:
    """Provide EBITDA to assess leverage."""
    reading.turn_to(span)
    lacking = {term for term in reading.rule.terms if term not in reading.books.amounts}
    holds = lacking == {term.means for term in span.all("I")}
    reading.claim(holds, f"It lacks: {', '.join(sorted(lacking)) or 'nothing'}.", f"remedy:{reading.rule.id}")


@form("^e?PR+(,R+)*$")
def _status_first(reading: Reading, span: Span) -> None:
    """The deal breaches CP-1.02 and CP-1.04."""
    before = reading.rules
    reading.pending = False
    reading.turn_to(span)
    if before and before != reading.rules:
        raise Unread("It speaks of two ratios as one.")
    _status(reading, span)


@form("^[TS]R+eN")
def _limit_first(reading: Reading, span: Span) -> None:
    """The limit for leverage is 3.5x."""
    reading.turn_to(span)
    _limit(reading, span)


@form("^R+(,R+)*")
def _rules(reading: Reading, span: Span) -> None:
    if any(one.code == two.code == "R" and one.means != two.means for one, two in pairwise(span)):
        raise Unread("It speaks of two ratios as one.")
    reading.turn_to(span)
    reading.pending = True


@form("(?<=[PTSN])R")
def _same_rule(reading: Reading, span: Span) -> None:
    if span.means("R") != reading.rule.id:
        raise Unread("It speaks of two ratios as one.")


@form("(e?[PC]|g|w)R?([TS]R?N|N[TS]|[TS])(yN)?|(^|(?<=R))[TS]e?N")
def _limit(reading: Reading, span: Span) -> None:
    """… breaches the maximum of 3.5x by 0.01x. … against a 3.5x limit."""
    rule, numbers, severe = reading.rule, span.all("N"), bool(span.all("S"))
    if span.means("R") not in (None, rule.id):
        raise Unread("It speaks of two ratios as one.")
    about = f"{'severe' if severe else 'limit'}:{rule.id}"
    level, gap = fact(reading.audit, about), numbers.pop() if span.all("y") else None
    if not (numbers or span.all("P") or span.all("C")) or (severe and (gap or span.all("P"))):
        raise Unread("It does not say how the ratio stands to that level.")
    if bound := span.means("T"):
        kind = "minimum" if rule.at_least else "maximum"
        reading.claim(bool(rule.at_least) == (bound == "at_least"), f"{rule.id} sets a {kind}.")
    for number in numbers:
        reading.states(number, about, f"The {'severe level' if severe else 'limit'} of {rule.id}")
    if span.all("P"):
        _status(reading, span)
    if sign := span.means("C"):
        _compare(reading, sign, level.value)
        # To be beyond the limit is to breach it.
        if not severe and sign == ("<" if rule.at_least else ">") and reading.claims[-1].verdict == "supported":
            reading.claim(True, f"{rule.id} is breached.", f"is_breach:{rule.id}")
    if gap:
        _room(reading, gap, abs)


@form("e?CN")
def _beyond(reading: Reading, span: Span) -> None:
    """… is above 3x."""
    _compare(reading, span.means("C") or "", reading.written(span[-1], "", Fact(None, reading.rule.unit)).value)


@form("(w|^|(?<=R))([HG]e?N|N[HG])")
def _headroom(reading: Reading, span: Span) -> None:
    """… with headroom of 0.5x. … has a shortfall of 0.01x."""
    number = span.all("N")[0]
    if number.text.isalpha() and number.means == "0" and span.all("H"):
        room = reading.books.headroom(reading.rule)
        reading.claim(room is not None and room <= 0, f"The headroom is {Fact(room, reading.rule.unit)}.")
    else:
        _room(reading, number, (lambda room: room) if span.all("H") else (lambda room: -room))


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


@form("^e?V$")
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


@form("(e|(?<=R))N(?![TSHG])")
def _value(reading: Reading, span: Span) -> None:
    rule = reading.rule
    reading.states(span[-1], f"{'downside' if reading.downside else 'value'}:{rule.id}", rule.name)


@form("e?P(yN)?")
def _status(reading: Reading, span: Span) -> None:
    said, statuses = span.means("P") or "", reading.books.statuses
    if reading.owners:
        raise Unread("A person or company neither passes nor breaches a rule.")
    if not reading.rules and said == "pass":
        # "The deal passes" is heard as "nothing stands in its way".
        holds = set(statuses.values()) == {"pass"} and not reading.audit.holders.findings
        reading.claim(holds, f"The deal {'meets' if holds else 'does not meet'} the whole policy.")
    elif not reading.rules:
        if said not in ("breach", "severe"):
            raise Unread("It does not say which ratio it means. Name it in this sentence.")
        count = sum(_has_status(reading, rule, said) for rule in reading.audit.policy.rules)
        reading.claim(count > 0, f"The number of rules with the status {said} is {count}.")
    for rule in reading.rules:
        truth = f"{rule.name} ({rule.id}) {_STATES.get(statuses[rule.id], 'cannot be assessed')}."
        reading.claim(_has_status(reading, rule, said), truth, f"is_{said}:{rule.id}")
    if span[-1].code == "N" and span.all("y") and not span.all("T"):
        _room(reading, span[-1], abs)


def _has_status(reading: Reading, rule: Rule, said: str) -> bool:
    status, valueless = reading.books.statuses[rule.id], reading.books.value(rule) is None
    return {
        "breach": status in ("breach", "severe"),
        "not_severe": status in ("breach", "pass"),
        "not_meaningful": valueless and status != "cannot_assess",
        "not_applicable": valueless and status == "pass",
    }.get(said, status == said)


def _counts(reading: Reading, term: Term, count: int, label: str, tells: str = "") -> None:
    written = reading.written(term, "", Fact(None, ""))
    reading.claim(written.value == count, f"The number of {label} is {count}.", tells)


def _compare(reading: Reading, sign: str, level: Fraction | None) -> None:
    rule = reading.rule
    if (value := reading.books.value(rule)) is None or level is None:
        raise Unread(f"{rule.name} has no value or no such level to compare.")
    reading.claim(_COMPARE[sign](value, level), f"{rule.name} is {Fact(value, rule.unit, (level,))}.")


def _room(reading: Reading, term: Term, side: Callable[[Fraction], Fraction]) -> None:
    rule = reading.rule
    room, about = reading.books.headroom(rule), "" if reading.downside else f"headroom:{rule.id}"
    found = replace(fact(reading.audit, f"headroom:{rule.id}"), value=room)
    holds = room is not None and replace(found, value=side(room)).fits(reading.written(term, about, found))
    reading.claim(holds, f"The headroom of {rule.id} is {found}.")
