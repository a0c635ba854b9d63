"""One document's checker: text in, a verdict on each of its claims out."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal, Self

from iris_wot.documents import Record
from iris_wot.errors import Invalid
from iris_wot.language.sentences import split
from iris_wot.reports.claims.claim import Claim, Unverifiable, Verdict
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.figures import as_claim, writes
from iris_wot.reports.claims.mentions import Mentions, mentions
from iris_wot.reports.claims.prose.proof import claims_of, verdicts
from iris_wot.reports.claims.prose.reader import Reader, Unread
from iris_wot.reports.claims.prose.said import NOTHING, Ref
from iris_wot.reports.claims.prose.world import Dialect, World
from iris_wot.reports.claims.reasons import show
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary

MAX_TEXT = 20_000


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


@dataclass(frozen=True)
class Checked:
    """A sentence, with what was made of it."""

    text: str
    claims: tuple[ClaimCheck, ...] = ()
    citations: tuple[ClaimCheck, ...] = ()
    """What is wrong with its citations."""
    read: bool = False
    """One derivation covers it."""
    typed: tuple[Claim, ...] = ()
    """The claims of all its readings."""


class Checker:
    """Indexes the data once, for any number of texts."""

    def __init__(self, query: Query, summary: DataSummary, figures: Sequence[Figure] = ()) -> None:
        self._index(Facts.of(query, summary), figures, query.language, None)

    @classmethod
    def of(cls, facts: Facts, figures: Sequence[Figure], language: Language, dialect: Dialect | None = None) -> Self:
        """For a document of any job."""
        checker = cls.__new__(cls)
        checker._index(facts, figures, language, dialect)
        return checker

    def _index(self, facts: Facts, figures: Sequence[Figure], language: Language, dialect: Dialect | None) -> None:
        self.facts, self.language, self.figures = facts, language, {figure.id: figure for figure in figures}
        self.world = World(facts, dialect)
        self._stopped = [v.name for each in self.world.vocabulary.values.values() for v in each if ". " in v.name]
        self._reader = Reader(self.world, language, {name: figure.metric for name, figure in self.figures.items()})

    def check(self, text: str) -> TextCheck:
        return TextCheck.of(claim for each in self.sentences(text) for claim in (*each.claims, *each.citations))

    def mentions(self, text: str) -> Mentions:
        """Of one sentence."""
        return mentions(text, self.world, self.language)

    def sentences(self, text: str) -> Iterator[Checked]:
        if len(text) > MAX_TEXT:
            raise Invalid(f"The text has {len(text):,} characters, over the limit of {MAX_TEXT:,}. Check it in parts.")
        subject = NOTHING
        for sentence in (each for line in text.splitlines() for each in split(line, self._stopped)):
            checked, subject = self._sentence(sentence, subject)
            yield checked

    def _sentence(self, text: str, before: Ref) -> tuple[Checked, Ref]:
        citations = tuple(self._citations(text)) if "[F" in text else ()
        try:
            proof, subject = self._reader.read(text, before)
        except Unverifiable as why:
            # With no parts there is no catalog to tell which words are the data's, so any may be.
            claiming = not (isinstance(why, Unread) and self.facts.parts) or self.mentions(text).about_data
            claims = [ClaimCheck(text=text, verdict="unverifiable", reason=str(why))] * claiming
            return Checked(text, tuple(claims), citations), NOTHING
        if proof is None:
            return Checked(text, (), citations, True), NOTHING
        found = dict.fromkeys(verdicts(proof, self.facts.judge))
        checks = tuple(ClaimCheck(text=text, verdict=verdict, reason=reason) for verdict, reason in found)
        return Checked(text, checks, citations, True, tuple(dict.fromkeys(claims_of(proof)))), subject

    def _citations(self, text: str) -> Iterator[ClaimCheck]:
        """The number before a citation must be that figure, as the data has it."""
        found = self.mentions(text)
        numbers = [each for each in found.numbers if each.cite]
        for name in dict.fromkeys(found.cites):
            if name not in self.figures:
                yield ClaimCheck(text=f"[{name}]", verdict="unverifiable", reason=f"There is no figure {name}.")
        for number in numbers:
            if (figure := self.figures.get(number.cite or "")) is None or number.amount is None:
                continue
            words = f"{number.text} [{figure.id}]"
            try:
                claim = as_claim(figure)
                own = self.facts.measure(claim)
            except Unverifiable as why:
                yield ClaimCheck(text=words, verdict="unverifiable", reason=str(why))
                continue
            signed = claim.kind not in ("gap", "growth")
            if not writes(number.amount, own.value, own.unit, self.facts.currency, signed):
                reason = (
                    f"{figure.id} ({figure.label}) is {show(own.value, own.unit, self.facts.currency, number.amount)}."
                )
                yield ClaimCheck(text=words, verdict="contradicted", reason=reason)
