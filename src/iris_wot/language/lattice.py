"""Every sense of every stretch of a text. No sense is chosen here: the parser keeps those that fit a derivation."""

from collections.abc import Hashable, Iterator, Sequence
from typing import Any, NamedTuple

from iris_wot.language.tokens import Phrase, Token


class Edge(NamedTuple):
    """Tokens from `start` up to `end` can be read as this value of this category."""

    start: int
    end: int
    category: str
    value: Any = None


class Phrases:
    """Senses by phrase. A look-up costs the same however many there are."""

    def __init__(self) -> None:
        self.senses: dict[Phrase, list[tuple[str, Any]]] = {}
        self._longest: dict[str, int] = {}

    def add(self, words: Phrase, category: str, value: Hashable = None) -> None:
        if words and (category, value) not in (known := self.senses.setdefault(words, [])):
            known.append((category, value))
            self._longest[words[0]] = max(len(words), self._longest.get(words[0], 0))

    def edges(self, tokens: Sequence[Token]) -> Iterator[Edge]:
        """A phrase passes over the full stops inside it: `U.S. Bank`."""
        for start, token in enumerate(tokens):
            words: Phrase = ()
            longest, end = self._longest.get(token.text, 0), start
            while len(words) < longest and end < len(tokens):
                end += 1
                if tokens[end - 1].text != ".":
                    words += (tokens[end - 1].text,)
                    for category, value in self.senses.get(words, ()):
                        yield Edge(start, end, category, value)
