"""One run's checker: text in, a verdict on each of its claims out."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from datetime import date
from typing import Literal

from iris_wot.documents import Record
from iris_wot.errors import Invalid
from iris_wot.reports.claims.claim import Unverifiable, Verdict
from iris_wot.reports.claims.evaluate import Evaluator
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.figures import as_claim, writes
from iris_wot.reports.claims.frame import Context, Reading, World
from iris_wot.reports.claims.grammar import Grammar
from iris_wot.reports.claims.lexicon import keys_of
from iris_wot.reports.claims.mentions import Mentions, mentions
from iris_wot.reports.claims.metrics import Binder
from iris_wot.reports.claims.phrases import Phrasing
from iris_wot.reports.claims.prose.world import World as ProseWorld
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.claims.scan import Sentence, scan
from iris_wot.reports.claims.terms import Term
from iris_wot.reports.claims.times import Calendar
from iris_wot.reports.claims.vocabulary import Vocabulary
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary

MAX_TEXT = 20_000
#: A longer sentence is not read, which keeps the time linear in the text.
MAX_TERMS = 200

_OF_SHOWN = re.compile(r"(?:among|of) the ([^,]+) shown,|parmi les ([^,]+) disponibles,", re.IGNORECASE)
_NEXT_CLAUSE = re.compile(r"[;:]| (?:and|but|while|whereas|et|mais|tandis) ", re.IGNORECASE)


class ClaimCheck(Record):
    text: str
    verdict: Verdict
    reason: str
    reader: Literal["grammar", "model"] = "grammar"


class TextCheck(Record):
    verdict: Verdict | Literal["no_claims"]
    claims: tuple[ClaimCheck, ...] = ()

    @classmethod
    def of(cls, claims: Iterable[ClaimCheck]) -> "TextCheck":
        claims = tuple(claims)
        order: tuple[Verdict, ...] = ("contradicted", "unverifiable", "supported")
        return cls(verdict=next((v for v in order if any(c.verdict == v for c in claims)), "no_claims"), claims=claims)


@dataclass
class Checked:
    """A sentence, with what was made of it."""

    text: str
    terms: list[Term] = field(default_factory=list)
    """Empty where not even its numbers could be read."""
    claims: list[ClaimCheck] = field(default_factory=list)
    citations: list[ClaimCheck] = field(default_factory=list)
    """What is wrong with its citations."""
    without_unknown: list[ClaimCheck] = field(default_factory=list)
    """What it would claim if its unknown words meant nothing. That is never a verdict."""
    metrics: set[str] = field(default_factory=set)
    """Those that it speaks of."""
    read: bool = False
    """The grammar accounted for all of it."""


class Checker:
    """Indexes the data once, for any number of texts."""

    def __init__(self, query: Query, summary: DataSummary, figures: Sequence[Figure] = ()) -> None:
        self.query, self.figures = query, {figure.id: figure for figure in figures}
        self.evaluator = Evaluator(summary)
        cells, calendar = self.evaluator.cells, Calendar(query, summary)
        self.world = World(cells, Vocabulary(query, cells), calendar, Binder(query, summary.catalog, summary.metrics))
        self._words = ProseWorld(Facts.of(query, summary))
        self._days: dict[str, tuple[date, date] | None] = {}
        self._phrasing = Phrasing(self.world.vocabulary, calendar, summary.catalog.is_stock(query.metrics[0]))

    def check(self, text: str) -> TextCheck:
        return TextCheck.of(claim for each in self.sentences(text) for claim in (*each.claims, *each.citations))

    def mentions(self, text: str) -> Mentions:
        """Of one sentence."""
        return mentions(text, self._words, self.query.language)

    def sentences(self, text: str) -> Iterator[Checked]:
        if len(text) > MAX_TEXT:
            raise Invalid(f"The text has {len(text):,} characters, over the limit of {MAX_TEXT:,}. Check it in parts.")
        grammar = Grammar(self.world, {name: figure.metric for name, figure in self.figures.items()}, text)
        for sentence in scan(text, self.world.vocabulary, self.query.language):
            yield self._sentence(sentence, text, grammar)

    def _sentence(self, sentence: Sentence, text: str, grammar: Grammar) -> Checked:
        checked = Checked(text[sentence.start : sentence.end])
        try:
            if len(sentence.terms) > MAX_TERMS:
                raise Unverifiable(f"The sentence has more than {MAX_TERMS} words. Split it.")
            checked.terms = self._phrasing.read(sentence, text)
            checked.citations = list(self._citations(checked.terms, text))
            readings = grammar.read(checked.terms)
        except Unverifiable as why:
            self._guess(checked, grammar)
            checked.claims.append(ClaimCheck(text=checked.text, verdict="unverifiable", reason=str(why)))
            return checked
        checked.read = True
        checked.claims = self.judge(checked.text, readings)
        checked.metrics = {reading.claim.metric for reading in readings}
        return checked

    def _guess(self, checked: Checked, grammar: Grammar) -> None:
        cited = (self.figures.get(name or "") for term in checked.terms for name in term.cites)
        checked.metrics = {figure.metric for figure in cited if figure}
        known = [term for term in checked.terms if term.kind not in ("unknown", "cause")]
        with suppress(Unverifiable):
            readings = grammar.read(known) if known != checked.terms else []
            checked.without_unknown = self.judge(checked.text, readings)
            checked.metrics |= {reading.claim.metric for reading in readings}
        grammar.context = Context()

    def days_in(self, text: str) -> tuple[date, date] | None:
        """The one period that a label names: its first day, and the day after its last."""
        if text not in self._days:
            self._days[text] = None
            with suppress(Unverifiable):
                sentences = scan(text.replace(".", ""), self.world.vocabulary, self.query.language)
                terms = [
                    term for sentence in sentences for term in self._phrasing.read(sentence, text.replace(".", ""))
                ]
                if len(terms) == 1 and terms[0].kind in ("period", "span"):
                    self._days[text] = terms[0].value[0].start, terms[0].value[-1].end
        return self._days[text]

    def judge(self, text: str, readings: Iterable[Reading]) -> list[ClaimCheck]:
        checks, shown = [], self._among_shown(text)
        readings = list(readings)
        for reading in readings:
            claim, first = reading.claim, readings[0].claim
            # The opening covers the first claim. "A and B shared the lowest" goes on to rank B, at the same place.
            covered = replace(claim, of=first.of, against=first.against) == first or not _NEXT_CLAUSE.search(text)
            of_shown = bool(shown & {claim.along, claim.across, claim.each, claim.of.along}) and (
                covered or claim.kind == "ties"
            )
            verdict, reason = self.evaluator.judge(replace(claim, of_shown=of_shown))
            if verdict == "contradicted" and not reading.firm:
                verdict, reason = "unverifiable", f"It can be read in several ways, and on one it is false. {reason}"
            checks.append(ClaimCheck(text=text, verdict=verdict, reason=reason))
        return list(dict.fromkeys(checks))

    def _among_shown(self, text: str) -> set[str]:
        """The dimensions that the sentence's opening narrows to the groups shown."""
        match = _OF_SHOWN.match(text)
        keys = list(keys_of(match[1] or match[2])) if match else []
        meanings = (self.world.vocabulary.phrases.longest(keys, at)[1] or () for at in range(len(keys)))
        return {name for meaning in meanings for kind, name in meaning if kind == "group"}

    def _citations(self, terms: list[Term], text: str) -> Iterator[ClaimCheck]:
        """The number before a citation must be that figure, as the data has it."""
        currency = self.world.cells.catalog.currency
        for term in terms:
            amounts = (term.value.tally,) if term.kind == "quantifier" else term.value
            words = text[term.start : term.end]
            for amount, name in zip(amounts if term.cites else (), term.cites, strict=True):
                if name is None:
                    continue
                try:
                    if name not in self.figures:
                        raise Unverifiable(f"There is no figure {name}.")
                    claim = as_claim(self.figures[name])
                    value, unit = self.evaluator.measure(claim), self.evaluator.unit(claim)
                except Unverifiable as why:
                    yield ClaimCheck(text=f"{words} [{name}]", verdict="unverifiable", reason=str(why))
                    continue
                if not writes(amount, value, unit, currency, signed=claim.kind not in ("gap", "growth")):
                    reason = f"{name} ({self.figures[name].label}) is {show(value, unit, currency, amount)}."
                    yield ClaimCheck(text=f"{words} [{name}]", verdict="contradicted", reason=reason)
