"""A text as a row of marks: each stretch of words with every sense that it has, the longest first."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from itertools import pairwise
from typing import Any

from iris_wot.jobs.tieout.engine.cues import CUES, Time
from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.lattice import Edge
from iris_wot.language.metrics import singular
from iris_wot.language.names import Fit
from iris_wot.language.numbers import Amount
from iris_wot.language.sentences import split
from iris_wot.language.tokens import Token, phrase, tokenize
from iris_wot.questions.lexicon import Lexicon
from iris_wot.reports.claims.mentions import POINTERS
from iris_wot.warehouse.catalog import Language

#: A longer sentence is marked in pieces, which keeps the time linear in the text.
MAX_TOKENS = 150

_MADE = ("amount", "time", "groups", "top", "label", "scaled", "measure", "ordinal")
#: Pieces of longer senses, which say nothing alone.
_PIECES = frozenset(
    re.findall(
        r"\w+",
        "digits year number integer spelt ones tens nth denominator quantity mentioned scale unit currency zeros hedge "
        "bound after month part date dates range open_range whole_year letter kind_of_year until name code codes group "
        "integers unit_of numbered lasting scaled_currency sign quoted column date_column named_topic",
    )
)
_ALWAYS_TRUE = ("title", "true_of_all", "own_name", "title_country", "cite", "hedge", "category")
_SPREAD = {(word,) for word in ("spread", "split", "distributed", "divided", "shared", "scattered")}
_SHORT_YEAR = re.compile(r"[^\W\d_]\.?[-'’]\d\d$")
_LIST_NUMBER = re.compile(r"\s*(?:[#>*•-]+\s*)?(?:\(?\d{1,2}[.)]|\d{1,2}(?:\.\d{1,2})+[.)])(?=\s|$)")
_HEADING_NUMBER = re.compile(r"\s*\d{1,2}(?:\.\d{1,2})*(?=\s+[-–—]?\s*[A-ZÀ-Ý][^\W\d_]*[a-zà-ÿ])")
#: Clock times, addresses, and codes that mix letters with digits: `CP-1.01`, `CET1`, a digest.
_CODE = re.compile(
    r"\b\d{1,2}[:h]\d{2}(?::\d{2})?\b|\S+@\S+|https?://\S+|\b\d+(?:\.\d+){2,}\b|\b(?=\d*[a-f])[0-9a-f]{8,}\b"
    r"|\b(?:SHA-256|IRIS) [0-9a-f]{8,}\b|(?<=· )\d{1,2}\.(?= |$)|\b[^\W\d_]+-?\d[\w.]*(?<!\.)"
)


@dataclass(eq=False)
class Mark:
    text: str
    start: int
    end: int
    words: tuple[str, ...]
    senses: dict[str, list[Any]] = field(default_factory=dict)
    """With none, it is unknown."""

    def has(self, *categories: str) -> bool:
        """A mark of punctuation is its own category."""
        return any(each in self.senses for each in categories)

    def __getitem__(self, category: str) -> Any:
        return self.senses[category][0]

    @property
    def is_figure(self) -> bool:
        return "figure" in self.senses

    @property
    def amount(self) -> Amount | None:
        """None for digits that make no number."""
        return self.senses["figure"][0]  # type: ignore[no-any-return]


NO_MARK = Mark("", 0, 0, (), {"edge": [None]})


class Marker:
    def __init__(self, lexicon: Lexicon, proper: Callable[[Sequence[Token]], Iterable[Edge]] | None = None) -> None:
        """`proper` finds the names that only a document has, such as its limits'."""
        self.lexicon, self._proper = lexicon, proper
        self.language: Language = "en"
        """For a text that shows none."""
        self._stopped = [v.name for each in lexicon.vocabulary.values.values() for v in each if ". " in v.name]
        self._known: dict[tuple[str, bool, Language], list[Mark]] = {}

    def lean(self, text: str) -> int:
        """Above zero for French."""
        tokens = tokenize(text)
        named = self.lexicon.vocabulary.phrases.edges(tokens)
        inside = {at for edge in named if edge.category == "name" for at in range(edge.start, edge.end)}
        english, french = map(_words, LANGUAGES)
        own = (token.text for at, token in enumerate(tokens) if at not in inside and len(token.text) > 1)
        return sum((word in french) - (word in english) for word in own)

    def sentences(self, text: str) -> Iterator[tuple[int, str]]:
        """Each with where it starts."""
        done = 0
        for sentence in (each for line in text.splitlines() for each in split(line, self._stopped)):
            yield (start := text.index(sentence, done)), sentence
            done = start + len(sentence)

    def code(self, text: str) -> list[Mark]:
        """A header that is a group's whole name, which in a sentence would be none: `24`, `B`."""
        senses = self.lexicon.vocabulary.phrases.senses.get(words := phrase(text), ())
        picks = [pick for kind, pick in senses if kind == "code"]
        return [Mark(text, 0, len(text), words, {"lone_code": picks})] if picks and not self._is_a_date(text) else []

    def _is_a_date(self, text: str) -> bool:
        return any(mark.has("time") for mark in self.marks(text))

    def marks(self, text: str, heading: bool = False, language: Language | None = None) -> list[Mark]:
        if (key := (text, heading, language or self.language)) not in self._known:
            lean, tokens = self.lean(text), tokenize(text)
            language = language or ("fr" if lean > 0 else "en" if lean < 0 else self.language)
            pieces = (tokens[at : at + MAX_TOKENS] for at in range(0, len(tokens), MAX_TOKENS))
            found = [mark for piece in pieces for mark in self._marks(text, piece, language)]
            self._known[key] = _with_figures(text, self._completed(found), heading)
        return self._known[key]

    def _marks(self, text: str, tokens: Sequence[Token], language: Language) -> Iterator[Mark]:
        senses = self.lexicon.senses(text, tokens, _small_words(language))
        # A catalog may give a name in the singular alone: `prêts professionnels`.
        singly = self.lexicon.vocabulary.phrases.edges([each._replace(text=singular(each.text)) for each in tokens])
        senses += [edge for edge in singly if edge.category == "name" and edge.end > edge.start + 1]
        senses = [edge for edge in dict.fromkeys(senses) if self._is_meant(edge, tokens)]
        senses += [edge for edge in self._proper(tokens) if edge.category == "proper"] if self._proper else ()
        chart = Chart(CUES, language, text, tokens, senses, self.lexicon, "time", anywhere=_MADE)
        spans: dict[int, dict[int, dict[str, list[Any]]]] = defaultdict(lambda: defaultdict(dict))
        for start, end, category, value in dict.fromkeys([*chart.lattice, *chart.edges]):
            own = [token.text for token in tokens[start:end]]
            if category == "groups" and value.listed and not {"and", "et", "&"}.intersection(own):
                continue
            if category == "time" and own == ["may"] and tokens[start].raw.islower():
                category = "unreal"
            if category in _ALWAYS_TRUE:
                category = "plain"
            if category not in _PIECES and category != "word":
                spans[start][end].setdefault(category, []).append(value)
        at = 0
        while at < len(tokens):
            end = max(spans[at], default=at + 1)
            # A filler gives way to the name or the number that its last word begins: `the bank | count`.
            while (shorter := [each for each in spans[at] if each < end]) and _gives_way(spans, at, end):
                end = max(shorter)
            found, words = dict(spans[at].get(end, {})), tuple(token.text for token in tokens[at:end])
            if words[0] in (",", ":", "(", ")", "-", "\n") and end == at + 1:
                found = {words[0]: [None], "stop": [None]}
            elif words in ((".",), ("'s",)):
                found = {"plain" if words == (".",) else "article": [None]}
            elif words == ("a",) and language == "fr":
                found = {each: [None] for each in (("be",) if tokens[at].raw == "a" else ("at", "to"))}
            start, stop = tokens[at].start, tokens[end - 1].end
            if len(found.get("time", ())) > 1 and _SHORT_YEAR.search(text[start:stop]):
                found["time"].sort(key=self._is_unlikely)
            yield Mark(text[start:stop], start, stop, words, found)
            at = end

    def _is_unlikely(self, time: Time) -> bool:
        """`Sep-26` is a month, and `Sep-30` a day while 2030 is far off."""
        last = self.lexicon.catalog.as_of.year + 1
        return any((when.year or 0) > last for when in time.whens) or (
            any(when.day and (when.day + 2000) <= last for when in time.whens)
        )

    def _completed(self, marks: list[Mark]) -> list[Mark]:
        """`The south`, after `Moravia`, is south Moravia. `The stage 2 ratio` is that stage's share of the book."""
        senses, last = self.lexicon.vocabulary.phrases.senses, ""
        for before, mark in pairwise([NO_MARK, *marks]):
            if mark.has("groups"):
                last = mark.words[-1]
            elif mark.words == ("against",) and before.has("metric") and _is_held_against(marks, mark):
                mark.senses = {"on": [None]}
            elif mark.words == ("ratio",) and before.has("groups") and self._is_a_state(before):
                if book := self.lexicon.vocabulary.metrics.find((), "outstanding"):
                    mark.senses = {"share": [None], "measure": [book]}
            elif before.has("article") and not mark.senses:
                picks = [pick for kind, pick in senses.get((*mark.words, last), ()) if kind == "name"]
                mark.senses = {"groups": picks} if picks else {}
        return marks

    def _is_a_state(self, groups: Mark) -> bool:
        return bool(self.lexicon.catalog.dimensions[groups["groups"].dimension].default)

    def _is_meant(self, edge: Edge, tokens: Sequence[Token]) -> bool:
        """Among thousands of banks, some have the name of any common word."""
        if edge.category != "name":
            return True
        dimension = self.lexicon.catalog.dimensions[edge.value.dimension]
        many = dimension.key_label or dimension.personal
        lower = tokens[edge.start].raw.islower() or tokens[edge.end - 1].raw.islower()
        return edge.value.fit < Fit.GUESS and not (many and lower)


def _is_held_against(marks: Sequence[Mark], against: Mark) -> bool:
    """`Provisions against mortgages` compares nothing."""
    at = marks.index(against)
    after = next((mark for mark in marks[at + 1 :] if not mark.has("article")), NO_MARK)
    is_subject = not any(mark.has("amount", "be", "verb", "moves", "up") for mark in marks[:at])
    return is_subject and after.has("groups", "thing", "metric") and not after.has("budget")


def _gives_way(spans: dict[int, dict[int, dict[str, list[Any]]]], start: int, end: int) -> bool:
    if spans[start][end].keys() & {"amount", "time", "groups", "metric", "label", "top", "proper", "measure"}:
        return False
    later = (senses for at in range(start + 1, end) for stop, senses in spans[at].items() if stop > end)
    return any(senses.keys() & {"metric", "groups", "time", "everyone"} for senses in later)


@cache
def _words(language: Language) -> frozenset[str]:
    return frozenset(word for word in CUES.compiled(language).words if word.isalpha())


@cache
def _small_words(language: Language) -> frozenset[str]:
    """One of these is a group's name only where it is written as one."""
    closed = {"article", "of", "in", "at", "to", "by", "on", "or", "be", "pronoun", "that", "rest", "whole", "comment"}
    senses = CUES.compiled(language).lexicon.senses.items()
    return frozenset(word for words, kinds in senses if any(kind in closed for kind, _ in kinds) for word in words)


def _with_figures(text: str, marks: list[Mark], heading: bool) -> list[Mark]:
    """Gives the sense `figure` to the numbers that are no date, label, name or place in a list."""
    opening = _LIST_NUMBER.match(text) or (_HEADING_NUMBER.match(text) if heading else None)
    codes = [match.span() for match in (*_CODE.finditer(text), *filter(None, [opening]))]
    for at, mark in enumerate(marks):
        before, after = marks[at - 1] if at else NO_MARK, marks[at + 1] if at + 1 < len(marks) else NO_MARK
        digits = any(map(str.isdigit, mark.text))
        if mark.has("time", "groups", "label", "top", "proper", "metric", "ordinal", "plain"):
            continue
        if not (mark.has("amount") or (digits and not mark.senses)) or (
            mark.has("scaled") and not (mark.has("amount") and mark["amount"].value)
        ):
            continue
        amount = mark["amount"] if mark.has("amount") else None
        in_code = any(start < mark.end and mark.start < end for start, end in codes)
        if in_code and not (amount and amount.currency):
            mark.senses = {"label": [True]}
        elif digits or (amount and _counts(amount, before, after)):
            if amount and mark.words[0] == "over" and before.words in _SPREAD:
                amount = replace(amount, relation="=")
            if not before.senses and at > 1 and marks[at - 2].words in (("a",), ("an",)):
                before.senses = {"plain": [None]}  # `a meagre 1.5%`
            mark.senses = {"figure": [amount]}
        else:
            mark.senses.setdefault("plain", [None])
    return marks


def _counts(amount: Amount, before: Mark, after: Mark) -> bool:
    """Whether a number in words is a figure. `The two regions` only says which are meant."""
    if amount.loose:
        return after.has("of", "article", "that") or amount.relation != "="
    if amount.unit != "plain":
        return True
    pointed = bool(before.words) and (before.words[-1] in POINTERS or before.has("pronoun", "rest", "article"))
    return not pointed and amount.value != 1 and (amount.value > 10 or after.has("thing", "dimension", "metric"))
