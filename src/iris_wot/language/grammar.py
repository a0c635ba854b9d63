'''Named productions. Each has a pattern for each language, an action that builds a value, and an example.

    @grammar.rule("amount", en="<hedge> <quantity>", fr="<hedge> [de] <quantity>")
    def hedged(m: Match, hedge: Relation, quantity: Amount) -> Amount:
        """about 5m | près de 5 M€"""

| In a pattern | Matches |
| --- | --- |
| `word`, `prêté{|s}`, `\\(` | Those words, whatever their case and accents |
| `<amount>`, `<low:amount>` | That category. The action gets its value if it has a parameter of that name |
| `<word>` | Any one token |
| `(a | b c)`, `[a | b]` | One of them; one or none |

An action with `**parts` gets there, in order, the values that no other parameter takes.
An action returns a hashable value, or a list of them where the words have several readings. It returns None where the
values do not go together, or raises `Unfit` to say why. The docstring's first line has the examples, parted by ` | `,
and a test shows that each needs its production.
'''

import re
import threading
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from inspect import CO_VARKEYWORDS
from typing import Any, NamedTuple, TypeVar

from iris_wot.language.lattice import Phrases
from iris_wot.language.tokens import Token, expand, phrase, tokenize
from iris_wot.warehouse.catalog import Language

Action = TypeVar("Action", bound=Callable[..., Any])
LANGUAGES: tuple[Language, ...] = ("en", "fr")

_PIECE = re.compile(r"<[\w:]+>|[()\[\]|]|(?:\\.|\{[^{}]*\}|[^\s()\[\]|<])+")


class Unfit(Exception):
    """The words fit a production, and their values do not. The message can be shown."""


class Match(NamedTuple):
    """Where a production matched."""

    world: Any
    """What the text is read against. It has a `vocabulary`."""
    language: Language
    source: str
    tokens: Sequence[Token]
    start: int
    end: int

    @property
    def text(self) -> str:
        return self.source[self.tokens[self.start].start : self.tokens[self.end - 1].end]


@dataclass(frozen=True, eq=False)
class Production:
    name: str
    makes: str
    patterns: dict[Language, str]
    action: Callable[..., Any]

    @property
    def examples(self) -> list[str]:
        return (self.action.__doc__ or "").strip().partition("\n")[0].split(" | ")


@dataclass(eq=False, slots=True)
class Step:
    """One place in a pattern: a word, or a `<category>`."""

    production: Production
    makes: str
    symbol: str
    capture: str | None = None
    final: bool = False
    following: list["Step"] = field(default_factory=list)


class Grammar:
    def __init__(self, *included: "Grammar") -> None:
        self._included = included
        self.own: list[Production] = []
        self._words: list[tuple[str, Hashable, dict[Language, str]]] = []
        self._compiled: dict[Language, Compiled] = {}

    def rule(self, makes: str, both: str = "", *, en: str = "", fr: str = "") -> Callable[[Action], Action]:
        def add(action: Action) -> Action:
            patterns: dict[Language, str] = {"en": _either(both, en), "fr": _either(both, fr)}
            self.own.append(Production(action.__name__, makes, patterns, action))
            return action

        return add

    def words(self, category: str, value: Hashable = None, both: str = "", *, en: str = "", fr: str = "") -> None:
        """Phrases, parted by commas, that all have this one sense."""
        self._words.append((category, value, {"en": f"{both},{en}", "fr": f"{both},{fr}"}))

    @property
    def parts(self) -> list["Grammar"]:
        return [*dict.fromkeys(part for each in self._included for part in each.parts), self]

    @property
    def productions(self) -> list[Production]:
        return [production for part in self.parts for production in part.own]

    def compiled(self, language: Language) -> "Compiled":
        if language not in self._compiled:
            with _compiling:
                self._compiled[language] = self._compiled.get(language) or self._compile(language)
        return self._compiled[language]

    def _compile(self, language: Language) -> "Compiled":
        lexicon = Phrases()
        for category, value, lists in (entry for part in self.parts for entry in part._words):
            for text in (text for entry in lists[language].split(",") for text in expand(entry)):
                lexicon.add(phrase(text), category, value)
        return Compiled(self.productions, lexicon, language)


# A burst of runs on a new host would otherwise each compile the same grammar.
_compiling = threading.Lock()


class Compiled:
    """A grammar in one language, as the parser uses it."""

    def __init__(self, productions: Iterable[Production], lexicon: Phrases, language: Language) -> None:
        self.lexicon = lexicon
        self.words = {word for words in lexicon.senses for word in words}
        self.opening: dict[str, list[Step]] = defaultdict(list)
        """By symbol, the steps that open a production with it."""
        for production in productions:
            if pattern := production.patterns[language]:
                for step in _Pattern(production, pattern, self.words).first:
                    self.opening[step.symbol].append(step)
        self._opens = {symbol: {step.makes for step in steps} for symbol, steps in self.opening.items()}
        self._opened_by: dict[str, set[str]] = defaultdict(set)
        for symbol, made in self._opens.items():
            for category in made if symbol.startswith("<") else ():
                self._opened_by[category].add(symbol)
        self._above: dict[str, frozenset[str]] = {}
        self._below: dict[str, frozenset[str]] = {}

    def above(self, symbol: str) -> frozenset[str]:
        """The symbol, and every category that can begin with it."""
        return _reach(symbol, self._opens, self._above)

    def below(self, symbol: str) -> frozenset[str]:
        """The symbol, and every category that it can begin with."""
        return _reach(symbol, self._opened_by, self._below)


def _reach(symbol: str, links: dict[str, set[str]], known: dict[str, frozenset[str]]) -> frozenset[str]:
    if symbol not in links:
        return frozenset((symbol,))
    if symbol not in known:
        found, fresh = {symbol}, {symbol}
        while fresh := {other for each in fresh for other in links.get(each, ())} - found:
            found |= fresh
        known[symbol] = frozenset(found)
    return known[symbol]


def _either(*patterns: str) -> str:
    return " | ".join(filter(None, patterns))


#: Whether a piece of a pattern may match nothing, and the steps that open and close it.
_Piece = tuple[bool, list[Step], list[Step]]


class _Pattern:
    """Reads a pattern into steps, each linked to those that may follow it."""

    def __init__(self, production: Production, text: str, words: set[str]) -> None:
        code = production.action.__code__
        self._production, self._parameters, self._words = production, code.co_varnames[: code.co_argcount], words
        self._takes_all = bool(code.co_flags & CO_VARKEYWORDS)
        self._pieces = _PIECE.findall(text)[::-1]
        empty, self.first, last = self._choice()
        if empty or self._pieces:
            raise ValueError(f"The pattern of {production.name} matches nothing, or its brackets do not pair.")
        for step in last:
            step.final = True

    def _choice(self) -> _Piece:
        options = [_chain(self._items())]
        while self._pieces[-1:] == ["|"]:
            self._pieces.pop()
            options.append(_chain(self._items()))
        return _any(options)

    def _items(self) -> Iterator[_Piece]:
        while self._pieces and self._pieces[-1] not in ("|", ")", "]"):
            piece = self._pieces.pop()
            if piece in ("(", "["):
                empty, first, last = self._choice()
                self._pieces.pop()
                yield empty or piece == "[", first, last
            elif piece.startswith("<"):
                names = piece[1:-1].split(":")
                other = f"_{len(self._pieces)}" if self._takes_all else None
                yield self._step(f"<{names[-1]}>", names[0] if names[0] in self._parameters else other)
            else:
                spellings = dict.fromkeys(
                    tuple(token.text for token in tokenize(text)) if text != "'s" else (text,)
                    for text in expand(piece.replace("\\", ""))
                )
                self._words.update(*spellings)
                yield _any([_chain(map(self._step, words)) for words in spellings])

    def _step(self, symbol: str, capture: str | None = None) -> _Piece:
        step = Step(self._production, f"<{self._production.makes}>", symbol, capture)
        return False, [step], [step]


def _chain(pieces: Iterable[_Piece]) -> _Piece:
    empty, first, last = True, list[Step](), list[Step]()
    for optional, opening, closing in pieces:
        for step in last:
            step.following += opening
        first = first + opening if empty else first
        last = last + closing if optional else closing
        empty &= optional
    return empty, first, last


def _any(options: list[_Piece]) -> _Piece:
    return any(o[0] for o in options), [s for o in options for s in o[1]], [s for o in options for s in o[2]]
