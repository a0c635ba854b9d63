"""One sentence, as it is being read: what it is about so far, and what it has claimed."""

import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field

from iris_wot.credit.audit import Audit, Financials
from iris_wot.credit.policy import Rule
from iris_wot.jobs.memo.checks.facts import Fact, fact
from iris_wot.jobs.memo.checks.scan import Term, Written
from iris_wot.jobs.memo.fields import Figure
from iris_wot.reports.claims import ClaimCheck


class Unread(Exception):
    """Why the sentence can be neither supported nor contradicted."""


class Span(list[Term]):
    """The terms that one form matched."""

    def all(self, code: str) -> list[Term]:
        return [term for term in self if term.code == code]

    def means(self, code: str) -> str | None:
        return next((term.means for term in self.all(code)), None)


@dataclass
class Reading:
    text: str
    audit: Audit
    figures: Mapping[str, Figure]
    downside: bool = False
    rules: list[Rule] = field(default_factory=list)
    owners: list[str] = field(default_factory=list)
    pending: bool = False
    """A subject has been named, and nothing said of it yet."""
    claims: list[ClaimCheck] = field(default_factory=list)
    told: set[str] = field(default_factory=set)
    """What it says truly of the deal as it stands. Compliance looks here for what a memo must not leave out."""

    @property
    def books(self) -> Financials:
        return self.audit.downside if self.downside else self.audit.base

    @property
    def rule(self) -> Rule:
        if len(self.rules) != 1:
            raise Unread("It does not say which one ratio it means. Name it in this sentence.")
        return self.rules[0]

    @property
    def owner(self) -> str:
        if len(self.owners) != 1:
            raise Unread("It does not say which one owner it means. Name them in this sentence.")
        return self.owners[0]

    def turn_to(self, span: Span | None = None) -> None:
        """Take the span's rules or owners as the subject. With none, the subject is the whole deal."""
        if self.pending:
            raise Unread("It names something and says nothing of it.")
        span = span or Span()
        self.rules = [self.audit.rules[name] for name in dict.fromkeys(term.means for term in span.all("R"))]
        self.owners = list(dict.fromkeys(term.means for term in span.all("O")))

    def claim(self, holds: bool, truth: str, tells: str = "") -> None:
        self.pending = False
        reason = f"In the downside case: {truth}" if self.downside else truth
        self.claims.append(ClaimCheck(text=self.text, verdict="supported" if holds else "contradicted", reason=reason))
        if holds and tells and not self.downside:
            self.told.add(tells)

    def states(self, term: Term, about: str, name: str, found: Fact | None = None) -> None:
        """The term is the number of that fact."""
        found = found or fact(self.audit, about)
        self.claim(found.fits(self.written(term, about, found)), f"{name} is {found}.", about)

    def written(self, term: Term, about: str, found: Fact) -> Written:
        assert term.number
        if not found.takes(term.number):
            raise Unread(f"{term.text} is not in the unit of what it measures.")
        if term.cites and not ((figure := self.figures.get(term.cites)) and figure.about == about):
            self.claim(False, f"{term.text} cites {term.cites}, which is {figure.label if figure else 'no figure'}.")
        return term.number


Handler = Callable[[Reading, Span], None]


class Forms(list[tuple[re.Pattern[str], Handler]]):
    """The forms that a clause may take, each with what it claims. The first that fits is taken.

    A form is a pattern over the letters of words.yaml, with `R` for a rule, `O` for a person or company and `N` for a
    number. `^` and `$` are the ends of a clause.
    """

    def __call__(self, pattern: str) -> Callable[[Handler], Handler]:
        def register(handler: Handler) -> Handler:
            self.append((re.compile(pattern.replace("^", "(?<![^,])").replace("$", "(?![^,])")), handler))
            return handler

        return register
