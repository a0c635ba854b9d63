"""Every number that a memo may cite, and how each is written."""

from decimal import Decimal
from fractions import Fraction

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule, size
from iris_wot.credit.ratios import Ratio, amounts_of, total
from iris_wot.credit.rounding import exact, rounded
from iris_wot.credit.written import plain
from iris_wot.jobs.memo.fields import Figure
from iris_wot.reports.formats import MINUS, NBSP, Formats
from iris_wot.reports.nouns import capital

GAPS = {"times": "times", "percent": "points"}
_SUFFIXES = {"times": "×", "percent": "%", "points": f"{NBSP}pp"}


class Figures:
    """Ids follow from the deal alone, so they are the same in every lap."""

    def __init__(self, assessment: Assessment) -> None:
        self.by_about: dict[str, Figure] = {}
        self._written: dict[str, str] = {}
        self._formats = Formats("en", assessment.deal.currency)
        self._add_amounts(assessment)
        for rule, ratio, stressed in zip(assessment.policy.rules, assessment.ratios, assessment.downside, strict=True):
            self._add_rule(rule, ratio, stressed)
        for breach in assessment.breaches:
            if remedy := breach.remedy:
                how = f"{'rise' if remedy.change > 0 else 'fall'} in {TERMS[remedy.term][0]}"
                formula = f"the least {how} that passes {breach.rule}, all else unchanged, rounded up"
                amount = remedy.change.copy_abs()
                self._add(
                    f"remedy:{breach.rule}", f"{breach.name}: remedy", amount, "money", formula, self.money(amount)
                )
        self._add_stakes(assessment)

    def __contains__(self, about: str) -> bool:
        return about in self.by_about

    def written(self, about: str) -> str:
        return self._written[about]

    def cited(self, about: str) -> str:
        return f"{self._written[about]} [{self.by_about[about].id}]"

    def money(self, amount: Decimal) -> str:
        """In full, so that a remedy is never rounded down."""
        places = -int(plain(amount).as_tuple().exponent)
        return self._formats.full(amount, "money", places and max(places, 2))

    def _add(self, about: str, label: str, value: Decimal, unit: str, formula: str, written: str) -> None:
        figure = {"id": f"F{len(self.by_about) + 1}", "about": about, "label": label, "value": value, "unit": unit}
        self.by_about[about], self._written[about] = Figure.model_validate({**figure, "formula": formula}), written

    def _add_amounts(self, assessment: Assessment) -> None:
        amounts = amounts_of(assessment.deal)
        for term, (name, fields) in TERMS.items():
            if (found := total(term, amounts)) is not None:
                amount = exact(found)
                written = self._formats.short(amount, "money") if abs(found) >= 10**6 else self.money(amount)
                self._add(f"amount:{term}", capital(name), amount, "money", f"the deal's {' + '.join(fields)}", written)

    def _add_rule(self, rule: Rule, ratio: Ratio, stressed: Ratio) -> None:
        bound, marks = "minimum" if rule.at_least else "maximum", (rule.limit, rule.severe)
        for kind, label, level in (("limit", bound, rule.limit), ("severe", "severe level", rule.severe)):
            if level is not None:
                written = write(level, rule.unit, 0, (level,))
                self._add(f"{kind}:{rule.id}", f"{rule.name}: {label}", exact(level), rule.unit, rule.id, written)
        for kind, label, case in (("value", rule.name, ratio), ("downside", f"{rule.name}: downside", stressed)):
            if case.value is None or case.numerator is None or case.denominator is None or case.headroom is None:
                continue
            value = Fraction(case.numerator) / Fraction(case.denominator)
            room, unit = (value - rule.limit) * (1 if rule.at_least else -1), GAPS[rule.unit]
            # The value and its headroom get the same places, so that a reader's own subtraction comes out right.
            places = max(_places(value, rule.unit, marks), _places(room, unit, ()) if kind == "value" else 0)
            parts = zip(rule.terms, (case.numerator, case.denominator), strict=True)
            formula = " / ".join(f"{TERMS[term][0]} {self.money(amount)}" for term, amount in parts)
            self._add(
                f"{kind}:{rule.id}", label, case.value, rule.unit, formula, write(value, rule.unit, places, marks)
            )
            if kind == "value":
                formula = f"value {MINUS} minimum" if rule.at_least else f"maximum {MINUS} value"
                written = write(room, unit, places)
                self._add(f"headroom:{rule.id}", f"{rule.name}: headroom", case.headroom, unit, formula, written)

    def _add_stakes(self, assessment: Assessment) -> None:
        def add(about: str, label: str, percent: Decimal, formula: str) -> None:
            part = Fraction(percent) / 100
            self._add(about, label, exact(part), "percent", formula, stake(part, assessment))

        borrower = assessment.deal.borrower
        for owner in assessment.owners:
            links = (link for link in assessment.links if link.holder == owner.name and not link.circular)
            chains = (f"{k.percent:f}% of {k.of}" + " × its stake" * (k.of != borrower) for k in links)
            add(f"stake:{owner.name}", f"{owner.name}: stake, looked through", owner.percent, " + ".join(chains))
        formula = "each company's stake × the part of it that has no listed holder"
        add(f"untraced:{borrower}", "Stake that leads to no person", assessment.untraced_percent, formula)
        for finding in assessment.kyc_findings:
            name = finding.owner
            if finding.kind == "untraced" and name != borrower:
                add(f"untraced:{name}", f"{name}: untraced stake", finding.percent, "its stake × its unlisted part")
            elif finding.kind == "over_100":
                add(f"listed:{name}", f"{name}: sum of holdings", finding.percent, "the listed holdings in it, added")


def write(value: Fraction, unit: str, places: int, marks: tuple[Fraction | None, ...] = ()) -> str:
    return f"{_digits(value, unit, places, marks):,f}{_SUFFIXES[unit]}".replace("-", MINUS)


def _digits(value: Fraction, unit: str, places: int, marks: tuple[Fraction | None, ...]) -> Decimal:
    scale = 1 if unit == "times" else 100
    return rounded(value * scale, places, (mark * scale for mark in marks if mark is not None))


def _places(value: Fraction, unit: str, marks: tuple[Fraction | None, ...]) -> int:
    return -int(_digits(value, unit, 2, marks).as_tuple().exponent)


def stake(part: Fraction, assessment: Assessment) -> str:
    marks = (size(assessment.policy.beneficial_owner_from), size(assessment.policy.control_over), Fraction(1))
    return f"{plain(rounded(100 * part, 2, (100 * mark for mark in marks))):,f}%"
