"""Every number that a memo may cite, from the analysts' assessment, with the digits that it is written to."""

from decimal import Decimal
from fractions import Fraction

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS
from iris_wot.credit.policy import Rule, size
from iris_wot.credit.ratios import Ratio, amounts_of, total
from iris_wot.credit.rounding import exact, rounded, stored
from iris_wot.credit.written import plain
from iris_wot.jobs.memo.claims import about, source
from iris_wot.jobs.memo.words import Words
from iris_wot.reports.claims.claim import Amount
from iris_wot.reports.document.values import Style
from iris_wot.reports.figures import Undefined
from iris_wot.reports.formats import Formats
from iris_wot.reports.recipes import FigureUnit, Recipe
from iris_wot.reports.series import Defined
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.nouns import capital

GAPS: dict[str, FigureUnit] = {"times": "times", "percent": "points"}

Marks = tuple[Fraction | None, ...]


class Figures:
    def __init__(self, assessment: Assessment, language: Language) -> None:
        self.by_about: dict[str, Defined] = {}
        self.formats, self._say = Formats(language, assessment.deal.currency), Words(language)
        self._case = assessment
        self._add_amounts()
        for rule, ratio, stressed in zip(assessment.policy.rules, assessment.ratios, assessment.downside, strict=True):
            self._add_rule(rule, ratio, stressed)
        self._add_stakes()

    def define(self, recipe: Recipe) -> Defined:
        if about(recipe) not in self.by_about or recipe != source(about(recipe)):
            raise Undefined(f"The deal gives no such {recipe.aspect} of {recipe.metric[:200]!r}.")
        return self.by_about[about(recipe)]

    def style(self, about: str) -> Style:
        """For a table: as a sentence has it, but with money in full."""
        found = self.by_about[about]
        if found.unit == "money":
            return Style("full", "money", _cents(found.value))
        return Style("fixed", found.unit, _places(found.step or Decimal(1), found.unit))

    def stake(self, part: Fraction) -> str:
        return self.formats.fixed(exact(part), "percent", _places(self._stake_step(part), "percent"))

    def _money(self, amount: Decimal) -> str:
        return self.formats.full(amount, "money", _cents(amount))

    def _label(self, name: str, what: str) -> str:
        return self._say("label", name=name, what=self._say(what))

    def _add_amounts(self) -> None:
        amounts = amounts_of(self._case.deal)
        for term, (_, fields) in TERMS.items():
            if (found := total(term, amounts)) is not None:
                amount, formula = exact(found), self._say("formula.amount", fields=" + ".join(fields))
                step = None if abs(found) >= 10**6 else Decimal(1).scaleb(-_cents(amount))
                self.by_about[f"amount:{term}"] = Defined(amount, "money", capital(self._say.term(term)), formula, step)

    def _add_rule(self, rule: Rule, ratio: Ratio, stressed: Ratio) -> None:
        say, name = self._say, self._say.name(rule)
        bound, marks = "minimum" if rule.at_least else "maximum", (rule.limit, rule.severe)
        for aspect, what, level in (("limit", bound, rule.limit), ("severe", "severe_level", rule.severe)):
            if level is not None:
                label, step = self._label(name, what), _step(level, rule.unit, 0, (level,))
                self.by_about[f"{aspect}:{rule.id}"] = Defined(exact(level), rule.unit, label, rule.id, step)
        for aspect, label, case in (("value", name, ratio), ("downside", self._label(name, "downside"), stressed)):
            if case.value is None or case.numerator is None or case.denominator is None:
                continue
            value = Fraction(case.numerator) / Fraction(case.denominator)
            room, gap = (value - rule.limit) * (1 if rule.at_least else -1), GAPS[rule.unit]
            # The value and its headroom get the same places, so that a reader's own subtraction comes out right.
            places = _places(_step(room, gap, 2), gap) if aspect == "value" else 2
            step = _step(value, rule.unit, places, marks)
            parts = zip(rule.terms, (case.numerator, case.denominator), strict=True)
            formula = " / ".join(f"{say.term(term)} {self._money(amount)}" for term, amount in parts)
            self.by_about[f"{aspect}:{rule.id}"] = Defined(_kept(value, step, marks), rule.unit, label, formula, step)
            if aspect == "value":
                label, formula = self._label(name, "headroom"), say(f"formula.{bound}")
                self.by_about[f"headroom:{rule.id}"] = Defined(_kept(room, step, ()), gap, label, formula, step)
        for remedy in (each.remedy for each in self._case.breaches if each.rule == rule.id and each.remedy):
            formula = say(
                f"formula.{'rise' if remedy.change > 0 else 'fall'}", term=say.term(remedy.term), rule=rule.id
            )
            # In full, so that it is never rounded down.
            amount, step = remedy.change.copy_abs(), Decimal(1).scaleb(-_cents(remedy.change))
            self.by_about[f"remedy:{rule.id}"] = Defined(amount, "money", self._label(name, "remedy"), formula, step)

    def _add_stakes(self) -> None:
        say, case, borrower = self._say, self._case, self._case.deal.borrower

        def add(aspect: str, name: str, percent: Decimal, formula: str, label: str = "") -> None:
            part, label = Fraction(percent) / 100, label or self._label(name, aspect)
            self.by_about[f"{aspect}:{name}"] = Defined(exact(part), "percent", label, formula, self._stake_step(part))

        for owner in case.owners:
            chains = (
                f"{say.percent(f'{link.percent:f}%')} {say.of(link.of)}" + say("formula.chain") * (link.of != borrower)
                for link in case.links
                if link.holder == owner.name and not link.circular
            )
            add("stake", owner.name, owner.percent, " + ".join(chains))
        add("untraced", borrower, case.untraced_percent, say("formula.no_person"), say("no_person"))
        for finding in case.kyc_findings:
            if finding.kind == "untraced" and finding.owner != borrower:
                add("untraced", finding.owner, finding.percent, say("formula.untraced"))
            elif finding.kind == "over_100":
                add("listed", finding.owner, finding.percent, say("formula.listed"))

    def _stake_step(self, part: Fraction) -> Decimal:
        marks = (size(self._case.policy.beneficial_owner_from), size(self._case.policy.control_over), Fraction(1))
        shown = plain(rounded(100 * part, 2, (100 * mark for mark in marks)))
        return Decimal(1).scaleb(int(shown.as_tuple().exponent) - 2)


def written(amount: Amount, formats: Formats) -> str:
    if amount.unit == "money":
        return formats.to_step(amount.value, "money", amount.step)
    return formats.fixed(amount.value, amount.unit, _places(amount.step, amount.unit))


def _step(value: Fraction, unit: str, places: int, marks: Marks = ()) -> Decimal:
    """Of `places` decimals as it is shown, or of the more that keep it on its side of each mark."""
    shown = rounded(value, places + 2 * (unit != "times"), marks)
    return Decimal(1).scaleb(int(shown.as_tuple().exponent))


def _places(step: Decimal, unit: str) -> int:
    return max(0, -step.adjusted() - 2 * (unit != "times"))


def _kept(value: Fraction, step: Decimal, marks: Marks) -> Decimal:
    """With the digits that it takes to round to `step` as the exact value does."""
    size = Fraction(step)
    below = value // size * size
    return stored(value, (*marks, below - size / 2, below + size / 2, below + 3 * size / 2))


def _cents(amount: Decimal) -> int:
    places = -int(plain(amount).as_tuple().exponent)
    return places and max(places, 2)
