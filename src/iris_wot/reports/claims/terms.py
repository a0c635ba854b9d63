"""Terms, and rules that rewrite runs of them. A rule's pattern is a regular expression over the terms' kinds."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any


@dataclass(frozen=True, eq=False)
class Term:
    kind: str
    value: Any = None
    start: int = 0
    end: int = 0
    cites: tuple[str | None, ...] = ()
    """For amounts, the figure that each cites."""


class Found:
    """One match of a pattern. Its parts go by the names in the pattern."""

    def __init__(self, terms: Sequence[Term], match: re.Match[str]) -> None:
        self._terms, self._match = terms, match
        self.terms = terms[match.start() : match.end()]

    @property
    def first(self) -> bool:
        return self._match.start() == 0

    @property
    def opening(self) -> bool:
        """At most one term comes before it."""
        return self._match.start() <= 1

    def all(self, *kinds: str) -> list[Term]:
        return [term for term in self.terms if term.kind in kinds]

    def get(self, kind: str, default: Any = None) -> Any:
        """The value of the first term of a kind."""
        return next((term.value for term in self.terms if term.kind == kind), default)

    def has(self, *kinds: str) -> bool:
        return any(term.kind in kinds for term in self.terms)

    def becomes(self, kind: str, value: Any = None, cites: tuple[str | None, ...] = ()) -> list[Term]:
        return [Term(kind, value, self.terms[0].start, self.terms[-1].end, cites)]


Action = Callable[[Found], Sequence[Term] | None]


def rewrite(terms: list[Term], pattern: str, action: Action) -> list[Term]:
    """Replace each match by what the action makes of it. An action that returns None leaves the match as it is."""
    compiled, text = _compile(pattern), "".join(_letter(term.kind) for term in terms)
    done: list[Term] = []
    kept = at = 0
    while (match := compiled.search(text, at)) and match.group():
        made = action(Found(terms, match))
        if made is None:
            at = match.start() + 1
            continue
        done += [*terms[kept : match.start()], *made]
        kept = at = match.end()
    return done + terms[kept:]


def matches(terms: Sequence[Term], pattern: str) -> bool:
    return bool(_compile(pattern).search("".join(_letter(term.kind) for term in terms)))


_LETTERS: dict[str, str] = {}
_NEXT = iter(range(0xE000, 0xF8FF))


def _letter(kind: str) -> str:
    return _LETTERS.get(kind) or _LETTERS.setdefault(kind, chr(next(_NEXT)))


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"[a-z_]+", lambda name: _letter(name.group()), pattern).replace(" ", ""))
