"""The memo as the rules write it. A model starts from this draft."""

from collections.abc import Iterable, Iterator

from iris_wot.credit.assessment import Assessment
from iris_wot.credit.deal import TERMS, VERIFIED
from iris_wot.credit.ownership import KycFinding
from iris_wot.credit.ratios import BREACHED, Ratio
from iris_wot.jobs.memo.checks.rules import NAMED_FINDINGS
from iris_wot.jobs.memo.checks.scan import Lexicon
from iris_wot.jobs.memo.fields import Content
from iris_wot.jobs.memo.figures import Figures
from iris_wot.reports.content import ChartType, Section
from iris_wot.reports.nouns import capital

#: A section names this many beneficial owners, or breaches in the downside. Its exhibit has them all.
NAMED = 8


class Author:
    def __init__(self, assessment: Assessment, figures: Figures) -> None:
        self.case, self.figures = assessment, figures
        self._spell = Lexicon(assessment.deal, assessment.policy).spell
        self._borrower = self._spell("O", assessment.deal.borrower)
        self._terms = {rule.id: rule.terms for rule in assessment.policy.rules}

    def draft(self) -> Content:
        case, target = self.case, self.case.deal.target
        return Content(
            title=f"Credit memo: {self._borrower}" + (f", acquisition of {self._spell('O', target)}" if target else ""),
            verdict=case.verdict,
            executive_summary="\n\n".join(filter(None, map(" ".join, self._summary()))),
            conditions=tuple(self._conditions()),
            kyc_red_flags=tuple(self._red_flag(finding) for finding in case.kyc_findings),
            sections=(
                _section("ratios", "bar", self._tally(case.ratios), self._headroom()),
                _section("ownership", "table", self._kyc(), self._owners()),
                _section("downside", "table", _stressed(self._tally(case.downside)), map(_stressed, self._downside())),
            ),
        )

    def _summary(self) -> Iterator[list[str]]:
        case, target = self.case, self.case.deal.target
        amount = f" of {self.figures.cited('amount:facility')}" if "amount:facility" in self.figures else ""
        purpose = f" to acquire {self._spell('O', target)}" if target else ""
        verdict = f"The recommendation is to {case.verdict.replace('_', ' ')}."
        yield [f"{self._borrower} seeks a facility{amount}{purpose}.", verdict]
        failing = [ratio for ratio in case.ratios if ratio.status != "pass"]
        standings = (capital(self._standing(ratio, "value")) for ratio in failing)
        yield [f"{self._tally(case.ratios)}.", *standings, *self._causes()]
        named = case.kyc_findings if len(case.kyc_findings) <= NAMED_FINDINGS else ()
        gap = [f"{self._untraced(case.deal.borrower)}."] if case.untraced_percent else []
        yield [f"{self._flag(finding)}." for finding in named] or [f"{self._kyc()}.", *gap]

    def _tally(self, ratios: tuple[Ratio, ...]) -> str:
        count, breached = len(ratios), sum(ratio.status in BREACHED for ratio in ratios)
        unknown = sum(ratio.status == "cannot_assess" for ratio in ratios)
        if breached:
            return f"The deal breaches {breached} of the {count} rules" if count > 1 else "The deal breaches the policy"
        if unknown:
            return f"{unknown} of the {count} rules cannot be assessed" if count > 1 else "All rules cannot be assessed"
        return f"The deal passes all {count} rules" if count > 1 else "Every rule passes"

    def _standing(self, ratio: Ratio, kind: str) -> str:
        name, limit = self._rule(ratio), self._limit(ratio)
        if ratio.status == "cannot_assess":
            return f"{name} cannot be assessed{', which blocks unconditional approval' * (kind == 'value')}."
        if ratio.value is None and ratio.status == "pass":
            return f"{name} is not applicable."
        value = "not meaningful" if ratio.value is None else self.figures.cited(f"{kind}:{ratio.rule}")
        verb = {"pass": "meets", "breach": "breaches"}.get(ratio.status, "is a severe breach of")
        return f"{name} is {value} and {verb} {limit}."

    def _headroom(self) -> Iterator[str]:
        ratios, cited = self.case.ratios, self.figures.cited
        for ratio in ratios:
            if ratio.headroom is not None and ratio.headroom < 0:
                side = "below the minimum" if ratio.bound == "at_least" else "above the maximum"
                yield capital(f"{self._rule(ratio)} is {side} by {cited(f'headroom:{ratio.rule}').removeprefix('−')}.")
        for ratio in _tightest(ratios)[:2]:
            value, room = cited(f"value:{ratio.rule}"), cited(f"headroom:{ratio.rule}")
            yield capital(f"{self._rule(ratio)} is {value} against {self._limit(ratio)}, with headroom of {room}.")
        yield from self._causes()

    def _causes(self) -> Iterator[str]:
        """Why some ratios have no value."""
        cited = self.figures.cited
        causes = (term for ratio in self.case.ratios if ratio.value is None for term in self._terms[ratio.rule])
        for term in dict.fromkeys(causes):
            figure = self.figures.by_about.get(f"amount:{term}")
            if figure is None or figure.value <= 0:
                yield capital(f"{_term(term)} is {cited(figure.about) if figure else 'missing'}.")

    def _downside(self) -> list[str]:
        ratios = self.case.downside
        shown = [ratio for ratio in ratios if ratio.status in BREACHED] or _tightest(ratios)[:1] or ratios[:1]
        return ["; ".join(self._standing(ratio, "downside")[:-1] for ratio in shown[:NAMED]) + "."]

    def _kyc(self) -> str:
        count = len(self.case.kyc_findings)
        if count > 1:
            return f"There are {count} KYC findings"
        return "KYC is clear" if self.case.kyc_is_clear else f"There is {'one' if count else 'no'} KYC finding"

    def _owners(self) -> Iterator[str]:
        case = self.case
        for owner in [owner for owner in case.owners if owner.beneficial][:NAMED]:
            status = "a verified" if owner.status == VERIFIED else "an unverified"
            yield f"{self._holds(owner.name, owner.controls)} and is {status} beneficial owner."
        if not case.links:
            yield f"{self._borrower} has no declared owners."
        elif case.untraced_percent:
            yield f"{self._untraced(case.deal.borrower)}."
        elif not any(owner.beneficial for owner in case.owners):
            largest = next((owner for owner in case.owners if owner.kind == "person"), None)
            yield f"{self._holds(largest.name, None)} and is not a beneficial owner." if largest else f"{self._kyc()}."

    def _conditions(self) -> Iterator[str]:
        ratios = {ratio.rule: ratio for ratio in self.case.ratios}
        for breach in self.case.breaches:
            name = self._rule(ratios[breach.rule])
            if remedy := breach.remedy:
                verb, amount = (
                    "Increase" if remedy.change > 0 else "Reduce",
                    self.figures.cited(f"remedy:{breach.rule}"),
                )
                yield f"{verb} {_term(remedy.term)} by {amount} to cure {name}."
            else:
                yield f"No change to one amount cures {name}."
        for ratio in ratios.values():
            if lacking := [_term(term) for term in self._terms[ratio.rule] if f"amount:{term}" not in self.figures]:
                yield f"Provide the figure for {' and '.join(lacking)} to assess {self._rule(ratio)}."
            elif ratio.status == "cannot_assess":
                yield capital(self._standing(ratio, "value"))
        when = " before drawdown" * (self.case.verdict != "decline")
        for owner, person in {f.owner: f.kind == "unverified" for f in self.case.kyc_findings}.items():
            yield f"{'Verify' if person else 'Resolve the ownership of'} {self._spell('O', owner)}{when}."

    def _red_flag(self, finding: KycFinding) -> str:
        status = f" The KYC status of {self._spell('O', finding.owner)} is {self._spell('K', finding.status)}."
        return f"{self._flag(finding)}, which blocks unconditional approval." + status * (finding.kind == "unverified")

    def _flag(self, finding: KycFinding) -> str:
        name = self._spell("O", finding.owner)
        match finding.kind:
            case "unverified":
                return f"{self._holds(finding.owner, finding.controls)} and is not verified"
            case "untraced":
                return self._untraced(finding.owner)
            case "over_100":
                return f"The holdings in {name} add up to {self.figures.cited(f'listed:{finding.owner}')}"
            case "circular":
                holds = name if finding.owner == self.case.deal.borrower else f"{self._holds(finding.owner, None)} and"
                return f"{holds} is in a circle of holdings"
        return f"{name} has no declared owners"

    def _holds(self, name: str, controls: str | None) -> str:
        holds = f"{self._spell('O', name)} holds {self.figures.cited(f'stake:{name}')} of {self._borrower}"
        return holds + (f", controls {self._spell('O', controls)}" if controls else "")

    def _untraced(self, name: str) -> str:
        where = "of" if name == self.case.deal.borrower else "behind"
        stake = self.figures.cited(f"untraced:{name}")
        return f"A stake of {stake} {where} {self._spell('O', name)} cannot be traced to people"

    def _rule(self, ratio: Ratio) -> str:
        name = self._spell("R", ratio.name)
        name = name[0].lower() + name[1:] if name[0].isascii() and name[1:2].islower() else name
        return f"{name} ({self._spell('R', ratio.rule)})"

    def _limit(self, ratio: Ratio) -> str:
        bound = "minimum" if ratio.bound == "at_least" else "maximum"
        return f"the {bound} of {self.figures.cited(f'limit:{ratio.rule}')}"


def _tightest(ratios: tuple[Ratio, ...]) -> list[Ratio]:
    """Those that pass, the nearest to its limit first."""
    passing = [ratio for ratio in ratios if ratio.status == "pass" and ratio.headroom is not None]
    return sorted(passing, key=lambda ratio: (ratio.headroom or 0) / ratio.threshold)


def _term(term: str) -> str:
    return "the " * (term in ("facility", "purchase_price")) + TERMS[term][0]


def _stressed(sentence: str) -> str:
    opening = sentence[0].lower() if sentence.startswith(("The ", "All ", "Every ")) else sentence[0]
    return f"In the downside case, {opening}{sentence[1:]}"


def _section(exhibit: str, kind: ChartType, title: str, sentences: Iterable[str]) -> Section:
    return Section(title=title, content=" ".join(sentences) or f"{title}.", chart_type=kind, chart_columns=(exhibit,))
