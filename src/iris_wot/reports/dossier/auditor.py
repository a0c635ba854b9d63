"""The checking side of a dossier. It works from the parts alone, in exact fractions, and imports no author."""

import re
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cached_property
from typing import ClassVar

from iris_wot.reports.citations import prose
from iris_wot.reports.claims import ClaimCheck, TextCheck
from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.claims.claim import Claim, Unverifiable
from iris_wot.reports.claims.facts import Facts, Measured
from iris_wot.reports.claims.figures import as_claim, writes
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.compliance import confidentiality, data, rules
from iris_wot.reports.compliance.rendered import rendered
from iris_wot.reports.compliance.rules import quote
from iris_wot.reports.content import Finding
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.dossier import integrity
from iris_wot.reports.dossier.forms import Lexicon, Number, Skeleton
from iris_wot.reports.dossier.papers import Papers
from iris_wot.reports.dossier.parts import Ask, Content, Dossier, PartFigure
from iris_wot.reports.dossier.sentences import Judged, judge
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.result import DataResult

#: Contributions are kept to ten places and made to add up, which may move the last.
TOLERANCE = Fraction(1, 10**9)

_BUT = re.compile(r"\b(?:excluding|except|outside|without|other than|hors|sauf)\b")
_PLAIN = ("count", "number", "rank")


class Auditor(ABC):
    hint: ClassVar[str]
    """An example of its forms, for the author of a sentence that fits none."""

    def __init__(self, ask: Ask, dossier: Dossier, result: DataResult, content: Content) -> None:
        self.ask, self.dossier, self.result, self.content = ask, dossier, result, content
        self.figures = {figure.id: figure for figure in content.figures}
        self.places = dict(prose(content))
        self.catalog = dossier.parts[0].summary.catalog
        self.currency = self.catalog.currency
        self.one_metric = len({name for part in dossier.parts for name in part.summary.metrics}) == 1
        self.papers = [
            Papers(part.query, part.result, part.summary, at, self._figures_of(at))
            for at, part in enumerate(dossier.parts)
        ]

    @property
    @abstractmethod
    def lexicon(self) -> Lexicon: ...

    @abstractmethod
    def read_form(self, skeleton: Skeleton, language: Language, judged: Judged) -> bool:
        """If the sentence is of one of the job's forms, adds its claims to `judged`."""

    @abstractmethod
    def special(self, figure: PartFigure) -> tuple[Fraction, str]:
        """The value and unit of a figure with an aspect. Raises `Unverifiable` where the data lacks it."""

    @abstractmethod
    def result_faults(self) -> Iterator[str]:
        """How `data_result` departs from the parts."""

    @abstractmethod
    def duties(self, told: set[str]) -> Iterator[Finding]:
        """What the job's own rules find, given what the summary `tells`."""

    @abstractmethod
    def own(self, claim: Claim) -> Measured:
        """A value of its document that has an aspect."""

    def home(self, place: str) -> int | None:
        """The part that the heading above a place has named, so that its sentences need not."""
        return None

    def tolerance(self, figure: PartFigure) -> Fraction:
        return TOLERANCE

    def check(self, text: str) -> TextCheck:
        return TextCheck.of(claim for each in judge(self, text) for claim in each.claims)

    def measure(self, figure: PartFigure) -> tuple[Fraction, str]:
        if figure.part >= len(self.papers):
            raise Unverifiable(f"There is no part {figure.part}.")
        if figure.aspect:
            return self.special(figure)
        evaluator, claim = self.papers[figure.part].checker.evaluator, as_claim(figure)
        return evaluator.measure(claim), evaluator.unit(claim)

    def describes(self, part: int, sentence: Checked) -> bool:
        own, text = self.dossier.parts[part], sentence.text.casefold()
        shared = self.dossier.parts[0].query.filters if self.dossier.levels else ()
        narrower = [each for each in own.query.filters if each not in shared]
        for each in narrower:
            if not all(value.casefold() in text for value in each.values) or each.exclude != bool(_BUT.search(text)):
                return False
        dated = any(term.kind in ("period", "span") for term in sentence.terms)
        return dated or not own.query.grain

    def names_metric(self, part: int, sentence: Checked) -> bool:
        named = {name for term in sentence.terms if term.kind == "metric" for name in term.value.metrics}
        return bool(named & set(self.dossier.parts[part].summary.metrics))

    def holds(self, judged: Judged, true: bool, reason: str) -> None:
        verdict = "supported" if true else "contradicted"
        judged.claims.append(ClaimCheck.model_validate({"text": judged.text, "verdict": verdict, "reason": reason}))

    def equals(self, judged: Judged, number: Number, value: Fraction, unit: str, what: str) -> None:
        """A number of a form is a value, and so is the figure that it cites."""
        unit = "plain" if unit in _PLAIN else unit
        reason = f"{what} is {show(value, unit, self.currency, number.amount)}."
        near = (value, value + TOLERANCE, value - TOLERANCE)
        self.holds(judged, any(writes(number.amount, each, unit, self.currency) for each in near), reason)
        if number.cite and number.cite not in self.figures:
            raise Unverifiable(f"There is no figure {number.cite}.")
        if number.cite and abs(abs(self.measure(figure := self.figures[number.cite])[0]) - abs(value)) > TOLERANCE:
            self.holds(judged, False, f"{figure.id} is another figure: {figure.label}.")

    def unsound(self, private: bool = True) -> list[Finding]:
        """Faults of the data, which no wording mends."""
        found = [finding for each in self.papers for finding in (*data.rows(each), *data.totals(each))]
        found += [finding for each in self.papers if private for finding in confidentiality.data(each)]
        fix = "No wording can mend this. Ask again."
        if {part.summary.version for part in self.dossier.parts} != {self.dossier.version}:
            found.append(rules.ROWS.finding("data_summary", "Its parts are of different versions of the data.", fix))
        try:
            issue = None if found else next(self.result_faults(), None)
        except (Unverifiable, KeyError, TypeError, ArithmeticError) as why:
            issue = f"It cannot be recomputed: {why}"
        return [*found, *([rules.TOTALS.finding("data_result", issue, fix)] if issue else [])]

    def figure_faults(self) -> Iterator[Finding]:
        fix = "Derive the figure again, and cite the new one."
        if len(self.figures) < len(self.content.figures):
            yield rules.FIGURE.finding("figures", "Two figures have one id.", fix)
        for figure in self.content.figures:
            try:
                value, unit = self.measure(figure)
            except Unverifiable as why:
                yield rules.FIGURE.finding(f"figures.{figure.id}", f"{figure.id} cannot be recomputed. {why}", fix)
                continue
            alike = unit == figure.unit or (figure.unit in _PLAIN and unit in (*_PLAIN, "plain"))
            if abs(value - Fraction(figure.value)) > self.tolerance(figure) or not alike:
                issue = f"{figure.id} is recorded as {figure.value:f} ({figure.unit}), which the rows do not give."
                yield rules.FIGURE.finding(f"figures.{figure.id}", issue, fix)

    def findings(self, document: Callable[[], Document], html: str) -> list[Finding]:
        # Prose is judged against the data, so nothing is said of it while the data is at fault.
        if unsound := self.unsound():
            return unsound
        private = list(confidentiality.texts(self.places))
        hidden = {finding.place for finding in private}
        quoting = [f for place, each in self._judged if place not in hidden for f in self._of_sentence(place, each)]
        told = {what for place, each in self._judged if place == "executive_summary" for what in each.tells}
        facts = Facts([(part.query, part.summary) for part in self.dossier.parts], self.currency, self.own)
        shown = rendered(document(), html, facts, self.content, self.places)
        return list(dict.fromkeys([*private, *self.figure_faults(), *quoting, *self.duties(told), *shown]))

    @cached_property
    def _judged(self) -> list[tuple[str, Judged]]:
        return [(at, each) for at, text in self.places.items() for each in judge(self, text, self.home(at))]

    def _of_sentence(self, place: str, judged: Judged) -> Iterator[Finding]:
        said = quote(judged.text)
        wrong = [claim.reason for claim in judged.claims if claim.verdict == "contradicted"]
        doubts = [claim.reason for claim in judged.claims if claim.verdict == "unverifiable"]
        if place == "title" and self.content.title == self.ask.title and not wrong:
            return  # the name that was asked for
        if judged.checked and judged.part is not None:
            yield from integrity.of_sentence(self.papers[judged.part], place, judged.checked)
            yield from integrity.cause(place, judged.checked)
        elif wrong:
            yield rules.CONTRADICTED.finding(
                place, f"{said} is contradicted by the rows.", " ".join([*wrong, "Say so."])
            )
        elif doubts:
            yield rules.UNVERIFIED.finding(place, f"{said} cannot be verified.", doubts[0])

    def _figures_of(self, part: int) -> tuple[PartFigure, ...]:
        return tuple(figure for figure in self.content.figures if figure.part == part and not figure.aspect)
