"""The checker's side of a memo's claims and values. Each is measured on the audit."""

from fractions import Fraction

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.audit import Audit, Financials
from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule, size
from iris_wot.credit.rounding import rounded
from iris_wot.credit.written import plain
from iris_wot.jobs.memo.checks.facts import has_status, truth_of
from iris_wot.jobs.memo.claims import UNSTRESSED, keys_of
from iris_wot.reports.claims.claim import Amount, Claim, Unverifiable
from iris_wot.reports.claims.evaluate import held_against
from iris_wot.reports.claims.facts import Measured
from iris_wot.reports.formats import EXACT

#: However few digits a number is written with, it may not be further off than this.
TOLERANCE = Fraction(1, 20)

_SIGNS = {"times": (0, "×"), "percent": (2, "%"), "points": (2, " pp")}
_STATUSES = ("pass", "breach", "severe", "cannot_assess")

#: A value, its unit, and the levels that rounding may not carry it onto or across.
Found = tuple[Fraction | None, str, tuple[Fraction | None, ...]]


class Measures:
    def __init__(self, audit: Audit, assessment: Assessment) -> None:
        """Of the assessment only the remedies are taken, and each is tested by applying it."""
        self._audit = audit
        self._cures = {
            each.rule: Fraction(cure.change)
            for each in assessment.breaches
            if (cure := each.remedy)
            and (rule := audit.rules.get(each.rule))
            and audit.base.cures(rule, cure.term, Fraction(cure.change))
        }

    def measure(self, claim: Claim) -> Measured:
        audit, subject, keys = self._audit, claim.metric, keys_of(claim)
        downside = claim.aspect in UNSTRESSED
        aspect = UNSTRESSED.get(claim.aspect or "", claim.aspect or "")
        books, case = (audit.downside, "In the downside case: ") if downside else (audit.base, "")
        if truth := truth_of(audit, books, aspect, subject, keys):
            holds, told = truth
            return Measured(Fraction(holds), "plain", case + told, fact=True)
        if aspect == "remedy" and keys and subject in audit.rules:
            return self._remedy(audit.rules[subject], keys, claim.amount)
        value, unit, marks = self._number(books, aspect, subject, keys)
        if value is None:
            raise Unverifiable(f"{case}The deal gives no {aspect} of {subject[:200]}.")
        name = audit.rules[subject].name if subject in audit.rules else subject
        what = f"{case}The {'number' if aspect == 'count' else aspect} of {name}"
        verdict = held_against(claim, value, unit, audit.deal.currency, what)[0]
        if _misleads(claim, value, unit, marks):
            verdict = "contradicted"
        elif verdict == "unverifiable" or unit in ("money", "plain"):
            return Measured(value, unit, what)
        # A reason must have the digits that show which side of a limit the value is on.
        power, sign = _SIGNS.get(unit, (0, ""))
        shown = plain(rounded(value, power + 3, marks).scaleb(power, EXACT))
        return Measured(value, unit, f"{what} is {shown:,f}{sign}.", holds=verdict == "supported")

    def _number(self, books: Financials, aspect: str, subject: str, keys: dict[str, str]) -> Found:
        audit, holders = self._audit, self._audit.holders
        if aspect in ("value", "limit", "severe", "headroom") and (rule := audit.rules.get(subject)):
            if aspect == "headroom":
                return books.headroom(rule), "points" if rule.unit == "percent" else "times", ()
            levels = {"value": books.value(rule), "limit": rule.limit, "severe": rule.severe}
            return levels[aspect], rule.unit, (rule.limit, rule.severe)
        if aspect in ("stake", "untraced", "listed"):
            return self._part(aspect, subject, keys), "percent", (holders.large, holders.majority, Fraction(1))
        match aspect:
            case "amount":
                return books.amounts.get(subject), "money", ()
            case "move" if books is audit.downside and (shock := audit.policy.downside.get(subject)):
                return size(shock), "percent", (size(shock),)
            case "count":
                return self._count(books, subject), "plain", ()
            case "cure" | "remedy" if subject in self._cures:
                return self._cures[subject] if aspect == "cure" else abs(self._cures[subject]), "money", ()
            case "field" if (given := audit.deal.amounts().get(subject)) is not None:
                return Fraction(given), "money", ()
            case "finding":
                kind, _, owner = subject.partition(":")
                return holders.findings.get((kind, owner)), "percent", ()
            case "holding" if subject.isdecimal() and int(subject) < len(audit.deal.owners):
                return Fraction(audit.deal.owners[int(subject)].percent) / 100, "percent", ()
        return None, "", ()

    def _part(self, aspect: str, name: str, keys: dict[str, str]) -> Fraction | None:
        holders = self._audit.holders
        if aspect != "stake":
            measured = holders.untraced if aspect == "untraced" else holders.listed
            return measured(name) if name in holders.companies else None
        company, via = keys.get("company", holders.borrower), keys.get("through")
        if name == company or via in (name, company):
            return None
        if "directly" in keys:
            return holders.direct.get((name, company), Fraction())
        return holders.stake(name, via) * holders.stake(via, company) if via else holders.stake(name, company)

    def _count(self, books: Financials, what: str) -> Fraction | None:
        rules, holders = self._audit.policy.rules, self._audit.holders
        if what in _STATUSES:
            return Fraction(sum(has_status(books, rule, what) for rule in rules))
        if what == "beneficial":
            return Fraction(sum(map(holders.beneficial, holders.steps.keys() - {holders.borrower})))
        return {"rules": Fraction(len(rules)), "findings": Fraction(len(holders.findings))}.get(what)

    def _remedy(self, rule: Rule, keys: dict[str, str], amount: Amount) -> Measured:
        """A remedy is no one number. What is written must cure the breach, and be no more than it takes."""
        books, written = self._audit.base, Fraction(amount.value)
        sign, term = (1, keys["increase"]) if "increase" in keys else (-1, keys.get("reduce", ""))
        currency = self._audit.deal.currency
        if term not in TERMS or amount.relation != "=" or currency not in (amount.currency or currency):
            raise Unverifiable("It does not say which amount changes, and by how much.")
        if books.statuses[rule.id] == "pass":
            return Measured(written, "money", f"{rule.name} passes, so there is nothing to cure.", holds=False)
        if term not in rule.terms and any(set(TERMS[term][1]) & set(TERMS[each][1]) for each in rule.terms):
            # Less facility is less debt, as far as the facility goes.
            wholes = [each for each in rule.terms if set(TERMS[term][1]) <= set(TERMS[each][1])]
            if not wholes or books.amounts.get(term, 0) + sign * written < 0:
                raise Unverifiable(f"That change to {TERMS[term][0]} cannot be applied to {rule.id}.")
            term = wholes[0]
        cures = written > 0 and books.cures(rule, term, sign * written)
        slack = min(Fraction(amount.step), written * TOLERANCE)
        if cures and written != Fraction(1, 100) and books.cures(rule, term, sign * (written - slack)):
            raise Unverifiable(f"That is more than it takes to cure {rule.id}.")
        told = f"With that change {rule.id} {'passes' if cures else 'fails'}."
        return Measured(written, "money", told, holds=cures)


def _misleads(claim: Claim, value: Fraction, unit: str, marks: tuple[Fraction | None, ...]) -> bool:
    """3.504 is not `3.5` beside a limit of 3.5, though it rounds to that."""
    amount = claim.amount
    if amount.relation not in ("=", "about") or amount.step <= 0 or amount.unit != unit:
        return False
    said = Fraction(amount.value) * (claim.sign or 1)
    crosses = any((said < mark, said > mark) != (value < mark, value > mark) for mark in marks if mark is not None)
    return crosses or (amount.relation == "=" and abs(said - value) > abs(value) * TOLERANCE)
