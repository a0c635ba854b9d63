"""What the stages of one reading share, and the two ways in which a stage gives up."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Literal, NoReturn, TypeVar

from iris_wot.questions.items import Item
from iris_wot.questions.tokens import Phrase, phrase
from iris_wot.questions.vocabulary import Vocabulary, vocabulary_of
from iris_wot.questions.wordlists import agreements, grammar
from iris_wot.warehouse.catalog import Catalog, Language
from iris_wot.warehouse.source import Source

T = TypeVar("T")

MAX_CHOICES = 30


@dataclass(frozen=True)
class Decline:
    """Why a question has no query. With `needs_input`, any of `choices`, sent as a follow-up, settles the doubt."""

    outcome: Literal["unsupported", "needs_input"]
    reason: str
    choices: tuple[str, ...] = ()
    unread: tuple[str, ...] = ()
    """The words that the rules could not account for."""
    firm: bool = False
    """The question was understood, and no other reading of it can be answered either."""


class Declined(Exception):
    def __init__(self, decline: Decline) -> None:
        super().__init__(decline.reason)
        self.decline = decline


@dataclass
class Context:
    source: Source
    language: Language
    text: str = ""
    answers: list[str] = field(default_factory=list)
    """Replies to earlier doubts about this same text, in the order in which the doubts arise."""
    assumptions: list[str] = field(default_factory=list)
    explaining: bool = False
    """The question asks why something moved, so a range stands for its two ends."""

    @property
    def catalog(self) -> Catalog:
        return self.source.catalog

    @property
    def vocabulary(self) -> Vocabulary:
        return vocabulary_of(self.source)

    def say(self, en: str, fr: str) -> str:
        return fr if self.language == "fr" else en

    def quote(self, *items: Item) -> str:
        return self.quoted(self.text[items[0].start : items[-1].end])

    def quoted(self, text: str) -> str:
        text = " ".join(text.split())
        text = text if len(text) <= 80 else text[:79] + "…"
        return self.say(f"“{text}”", f"« {text} »")

    def metric(self, name: str) -> str:
        return self.catalog.metrics[name].label.to(self.language)

    def dimension(self, name: str) -> str:
        known = self.catalog.dimensions.get(name)
        return known.label.to(self.language) if known else self.say("period", "période")

    def assume(self, en: str, fr: str) -> None:
        if (note := self.say(en, fr)) not in self.assumptions:
            self.assumptions.append(note)

    def refuse(self, en: str, fr: str, *, unread: Iterable[str] = (), firm: bool = False) -> NoReturn:
        raise Declined(Decline("unsupported", self.say(en, fr), unread=tuple(unread), firm=firm))

    def choose(self, en: str, fr: str, options: Mapping[str, T]) -> T:
        """The option that the user has picked. If there is none yet, the reading ends here and asks."""
        if self.answers and (label := picked(self.answers[0], tuple(options))) is not None:
            self.answers.pop(0)
            return options[label]
        reason = self.say(en, fr)
        if len(options) > MAX_CHOICES:
            reason += self.say(
                f" The first {MAX_CHOICES} of {len(options)} are listed.",
                f" Voici les {MAX_CHOICES} premiers sur {len(options)}.",
            )
        raise Declined(Decline("needs_input", reason, tuple(options)[:MAX_CHOICES]))

    def apart_or_together(self, name: str) -> dict[str, bool]:
        return {self.say("by ", "par ") + self.dimension(name): True, self.say("one total", "un seul total"): False}

    def offer(self) -> str:
        """What the catalog can answer. It names no value, so it is safe under any scope."""
        metrics = ", ".join(map(self.metric, self.catalog.metrics))
        dimensions = ", ".join(map(self.dimension, self.catalog.dimensions)) or self.dimension("period")
        return self.say(
            f"This catalog reports {metrics}; by {dimensions}.", f"Ce catalogue fournit : {metrics} ; par {dimensions}."
        )

    def limits(self) -> str:
        if not self.source.scope:
            return ""
        scope = "; ".join(f"{self.dimension(name)} {', '.join(values)}" for name, values in self.source.scope.items())
        return self.say(f" Your access is limited to {scope}.", f" Votre accès est limité à : {scope}.")


def picked(answer: str, choices: tuple[str, ...]) -> str | None:
    """The choice that a reply means: the choice itself, words found in it alone, its rank, or yes to the only one."""
    words, table = phrase(answer), grammar("en")
    spelt = {choice: phrase(choice) for choice in choices}
    if same := [choice for choice in choices if spelt[choice] == words]:
        return answer if answer in same else same[0]
    if len(choices) == 1 and words in agreements():
        return choices[0]
    core: Phrase = tuple(
        word
        for word in words
        if word not in (",", "one") and (word == "a" or (word,) not in table or table[word,][0].kind != "filler")
    )
    if core and len(holding := [choice for choice in choices if set(core) <= set(spelt[choice])]) == 1:
        return holding[0]
    rank = next((sense.value for sense in table.get(core, ()) if sense.kind == "ordinal"), 0)
    return choices[rank - 1] if 0 < rank <= len(choices) else None
