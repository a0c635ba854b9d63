"""What a clause may say of the ratios and their remedies."""

import operator
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule
from iris_wot.jobs.memo.checks.facts import TOLERANCE, Fact, fact
from iris_wot.jobs.memo.checks.reading import Forms, Reading, Span, Unread
from iris_wot.jobs.memo.checks.scan import Term

form = Forms()

_COMPARE = {">": operator.gt, "<": operator.lt, ">=": operator.ge, "<=": operator.le}
_STATES = {"pass": "passes", "breach": "is breached", "severe": "is severely breached"}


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
