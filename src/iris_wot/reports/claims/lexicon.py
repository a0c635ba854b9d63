"""Tokens, and the general words of banking prose, read from `words/`."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from pathlib import Path
from typing import Any, Generic, TypeVar

from babel.dates import get_month_names

from iris_wot.documents import read_yaml
from iris_wot.warehouse.catalog import Language

WORDS = Path(__file__).parent / "words"
LANGUAGES: tuple[Language, ...] = ("en", "fr")

Meaning = tuple[tuple[str, Any], ...]
T = TypeVar("T")

_TOKEN = re.compile(
    r"""(?P<cite>\[\s*F[0-9]{1,9}(?:\s*[,;]\s*F[0-9]{1,9})*\s*\])
      | (?P<date>(?<![0-9])[12][0-9]{3}-[01][0-9](?:-[0-3][0-9])?(?![0-9]))
      | (?P<digits>[0-9]{1,3}(?:[ \u00a0\u202f\u2009][0-9]{3}(?![0-9]))+(?:[.,][0-9]+)?
                 | [0-9]+(?:[.,][0-9]+)*|(?<![\w.])\.[0-9]+)
      | (?P<word>(?i:(?<![^\W\d_])(?:[ldnsjc]|qu|jusqu|lorsqu|aujourd)'|(?<![^\w.)])'s\b|[a-z]+n't)
               | (?:[^\W\d_]|[\u0300-\u036f])+)
      | (?P<sign>(?:(?<![\w%)\]])[-–+]|−)(?=[0-9$€£]|[A-Z]{3}\s?[0-9]))
      | (?P<to>(?<=[0-9%])[-–](?=[0-9$€£])|(?<=[0-9])\.\.(?=[0-9])|→)
      | (?P<skip>(?<=\w)[-‑]|['"«»“”*_`])
      | (?P<line>\n)
      | (?P<mark>\S)""",
    re.VERBOSE,
)
#: Without their accents these would be other words.
_ACCENTED = {
    "à",
    "dû",
    "où",
    "crû",
    "sûr",
    "là",
    "prêté",
    "prêtés",
    "marché",
    "marchés",
    "côté",
    "doublé",
    "triplé",
    "quadruplé",
}


@dataclass(frozen=True, slots=True)
class Token:
    kind: str
    text: str
    key: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    return [
        Token(match.lastgroup or "", match.group(), fold(match.group()), match.start(), match.end())
        for match in _TOKEN.finditer(text.replace("’", "'"))
        if match.lastgroup != "skip"
    ]


@lru_cache(maxsize=50_000)
def fold(word: str) -> str:
    word = unicodedata.normalize("NFC", word).casefold()
    if word.isascii() or word in _ACCENTED:
        return word
    return "".join(char for char in unicodedata.normalize("NFD", word) if not unicodedata.combining(char))


def keys_of(phrase: str) -> tuple[str, ...]:
    return tuple(token.key for token in tokenize(phrase))


class Phrases(Generic[T]):
    """Finds the longest phrase that starts at a token."""

    def __init__(self) -> None:
        self.entries: dict[tuple[str, ...], T] = {}
        self._lengths: dict[str, set[int]] = {}

    def add(self, keys: tuple[str, ...], value: T) -> None:
        if keys:
            self.entries[keys] = value
            self._lengths.setdefault(keys[0], set()).add(len(keys))

    def longest(self, keys: Sequence[str], at: int) -> tuple[int, T | None]:
        for length in sorted(self._lengths.get(keys[at], ()), reverse=True):
            if at + length <= len(keys) and (found := self.entries.get(tuple(keys[at : at + length]))) is not None:
                return length, found
        return 0, None


@cache
def lexicon(language: Language) -> Phrases[Meaning]:
    """Where a phrase is listed twice, one that is spelt out beats an inflection, and then the earlier wins."""
    phrases: Phrases[Meaning] = Phrases()
    entries = [
        (
            phrase.strip(),
            tuple((kind, value or None) for kind, _, value in (tag.partition(":") for tag in tags.split())),
        )
        for tags, listed in read_yaml(WORDS / f"{language}.yaml").items()
        for phrase in listed.split(",")
    ]
    for inflected in (True, False):
        for phrase, meaning in reversed(entries):
            if inflected == bool(re.search(r"\w[*+]", phrase)):
                for form in _forms(phrase, language):
                    phrases.add(keys_of(form), meaning)
    for form, kind, number in _counting(language):
        phrases.add(keys_of(form), ((kind, number),))
    return phrases


def _counting(language: Language) -> Iterator[tuple[str, str, int]]:
    words = read_yaml(WORDS / "counting.yaml")[language]
    series = (("cardinals", "spelt", 0, 1), ("tens", "spelt", 20, 10), ("ordinals", "ordinal", 1, 1))
    for name, kind, first, step in series:
        for place, forms in enumerate(words[name].split()):
            yield from ((form, kind, first + place * step) for form in forms.split("|") if form != "-")
    yield from ((form, "spelt", number) for form, number in words["more"].items())
    for number, name in get_month_names("abbreviated", locale=language).items():
        if name != "sept.":  # which is also seven
            yield name.rstrip("."), "month", number
    yield from ((name, "month", number) for number, name in get_month_names("wide", locale=language).items())


def _forms(phrase: str, language: Language) -> Iterable[str]:
    choices = [part.split("|") for part in re.split(r"[()]", phrase)]
    for parts in product(*choices):
        yield from map(" ".join, product(*(_inflect(word, language) for word in "".join(parts).split())))


def _inflect(word: str, language: Language) -> list[str]:
    stem = word[:-1]
    if word.endswith("+") and stem:
        return [stem + ending for ending in ("", "e", "s", "es")]
    if not word.endswith("*"):
        return [word]
    if language == "fr":
        return [stem[:-2] + end for end in ("er", "e", "ent", "é", "ée", "és", "ées", "ait", "aient", "ant", "eant")]
    root = stem.removesuffix("e")
    return [stem, stem + ("es" if stem.endswith(("s", "sh", "ch")) else "s"), root + "ed", root + "ing"]
