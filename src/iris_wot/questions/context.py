"""What the stages of one reading share, and the two ways in which a stage gives up."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Literal, NoReturn, TypeVar

from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.numbers import NUMBERS
from iris_wot.language.tokens import phrase
from iris_wot.questions.formulas import Cut, Formula, opened
from iris_wot.questions.lexicon import Lexicon, lexicon_of
from iris_wot.warehouse.catalog import Catalog, Language
from iris_wot.warehouse.fetching.algebra.binding import Binding, bind
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import scope_name
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Term
from iris_wot.wot.agent.desk import Stop

T = TypeVar("T")

MAX_CHOICES = 30
_YES = frozenset({"yes", "yeah", "yep", "ok", "okay", "sure", "oui"})
#: What a reply may have around the words that pick a choice: `I mean the second one, please`.
_REPLY = frozenset({",", "!", "i", "mean", "meant", "the", "one", "please", "le", "la", "merci"})


@dataclass(frozen=True)
class Suggestion:
    """A whole reading that is near to a question."""

    query: Query
    sentence: str
    """It reads as `query`."""
    left_out: tuple[str, ...]
    """The question's words that it does not take in."""
    instead: tuple[str, ...] = ()
    """Names of the catalog's that it has in their place."""


@dataclass(frozen=True)
class Decline:
    """Why a question has no query. Any of `choices` can be sent as a follow-up."""

    outcome: Literal["unsupported", "needs_input", "denied"]
    reason: str
    choices: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    """Where the grammar has no reading, the words that it stumbled on."""
    suggestions: tuple[Suggestion, ...] = ()
    """With `unsupported`, one for each of `choices`."""


class Declined(Exception):
    def __init__(self, decline: Decline) -> None:
        super().__init__(decline.reason)
        self.decline = decline

    @classmethod
    def of(cls, stop: Stop) -> "Declined":
        outcome = stop.outcome if stop.outcome in ("needs_input", "denied") else "unsupported"
        return cls(Decline(outcome, stop.reason, tuple(stop.choices)))


@dataclass
class Context:
    source: Source
    language: Language
    answers: list[str] = field(default_factory=list)
    """Replies to earlier doubts about this same text, in the order in which the doubts arise."""
    assumptions: list[str] = field(default_factory=list)
    guessing: bool = False
    """Each doubt takes its first choice. Only for a reading that is offered, and not run."""
    binding: Binding | None = None

    @cached_property
    def catalog(self) -> Catalog:
        return self.binding.catalog if self.binding else opened(self.source.catalog)

    def formula(self, term: Term) -> str:
        try:
            return term if isinstance(term, str) else Formula.of(term, self.source, self.language)
        except Stop as stop:
            raise Declined(Decline("unsupported", stop.reason)) from None

    def about(self, query: Query) -> "Context":
        """One whose catalog has the query's own measures and groupings. It declines what the algebra refuses."""
        try:
            return replace(self, binding=bind(query.model_copy(update={"language": self.language}), self.source))
        except Stop as stop:
            raise Declined.of(stop) from None

    @property
    def lexicon(self) -> Lexicon:
        return lexicon_of(self.source)

    def say(self, en: str, fr: str) -> str:
        return fr if self.language == "fr" else en

    def quoted(self, text: str, whole: bool = False) -> str:
        text = " ".join(text.split())
        text = text if whole or len(text) <= 80 else text[:79] + "…"
        return self.say(f"“{text}”", f"« {text} »")

    def metric(self, name: str) -> str:
        return self.catalog.metrics[name].label.to(self.language)

    def dimension(self, name: str) -> str:
        known = name.entry if isinstance(name, Cut) else self.catalog.dimensions.get(name)
        return known.label.to(self.language) if known else self.say("period", "période")

    def assume(self, en: str, fr: str) -> None:
        if (note := self.say(en, fr)) not in self.assumptions:
            self.assumptions.append(note)

    def refuse(self, en: str, fr: str) -> NoReturn:
        raise Declined(Decline("unsupported", self.say(en, fr)))

    def choose(self, en: str, fr: str, options: Mapping[str, T], most: int = MAX_CHOICES) -> T:
        """The option that the user has picked. If there is none yet, the reading ends here and asks."""
        if self.answers and (label := picked(self.answers[0], tuple(options))) is not None:
            self.answers.pop(0)
            return options[label]
        if self.guessing:
            return next(iter(options.values()))
        reason = self.say(en, fr)
        if len(options) > most:
            reason += self.say(
                f" The first {most} of {len(options)} are listed.",
                f" Voici les {most} premiers sur {len(options)}.",
            )
        raise Declined(Decline("needs_input", reason, tuple(options)[:most]))

    def within(self) -> str:
        """To end a reading with, so that a part of the bank never reads as the whole."""
        scope = scope_name(self.source.scope, self.source.catalog, self.language)
        return self.say(f"; within {scope}", f" ; périmètre : {scope}") if scope else ""

    def limits(self) -> str:
        if not self.source.scope:
            return ""
        scope = "; ".join(f"{self.dimension(name)} {', '.join(values)}" for name, values in self.source.scope.items())
        return self.say(f" Your access is limited to {scope}.", f" Votre accès est limité à : {scope}.")


def picked(answer: str, choices: tuple[str, ...], by_part: bool = True) -> str | None:
    """The choice that a reply means: the choice itself, words found in it alone, its rank, or yes to the only one."""
    words = phrase(answer)
    spelt = {choice: phrase(choice) for choice in choices}
    if same := [choice for choice in choices if spelt[choice] == words]:
        return answer if answer in same else same[0]
    core = tuple(word for word in words if word not in _REPLY)
    if len(choices) == 1 and core and _YES.issuperset(core):
        return choices[0]
    if by_part and core and len(holding := [choice for choice in choices if set(core) <= set(spelt[choice])]) == 1:
        return holding[0]
    senses = (sense for each in LANGUAGES for sense in NUMBERS.compiled(each).lexicon.senses.get(core, ()))
    rank = next((value for category, value in senses if category == "nth"), 0)
    return choices[rank - 1] if 0 < rank <= len(choices) else None
