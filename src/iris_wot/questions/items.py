"""Items: the pieces of a question. Each stage of the reader rewrites a list of them into fewer, larger ones.

An item's kind comes from the word lists (words/en.yaml), from the catalog (`dimension`, `value`, `word`, `key`), or
from a stage (`year`, `when`, `period`, `threshold`, `metric`). Whatever no stage takes up makes the question decline.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, NamedTuple


class Sense(NamedTuple):
    kind: str
    value: Any = None


@dataclass(frozen=True)
class Item:
    kind: str
    value: Any = None
    text: str = ""
    """Folded, as matched."""
    start: int = 0
    end: int = 0
    lead: tuple[str, ...] = ()
    """The fillers just before it, and `-` for a hyphen. They settle ranges ("to") and places ("in")."""
    others: tuple[Sense, ...] = ()
    """What else the same words can mean."""

    def be(self, kind: str, value: Any = None) -> "Item":
        return replace(self, kind=kind, value=value)

    def other(self, kind: str) -> Any:
        return next((sense.value for sense in self.others if sense.kind == kind), None)

    def led(self, words: frozenset[str]) -> bool:
        return not words.isdisjoint(self.lead)

    @property
    def touching(self) -> bool:
        """Nothing but articles and "of" parts it from the item before."""
        return GLUE.issuperset(self.lead)


NOTHING = Item("nothing")

ARTICLES = frozenset({"the", "a", "an", "le", "la", "les", "l", "un", "une", "our", "nos", "notre", "its", "their"})
GLUE = ARTICLES | {"-", "of", "de", "du", "des"}
PLACING = frozenset({"in", "within", "inside", "en", "dans", "au", "aux"})

Rule = Callable[[list[Item]], Sequence[Item] | None]


def at(items: Sequence[Item], place: int) -> Item:
    return items[place] if 0 <= place < len(items) else NOTHING


def join(parts: Sequence[Item], kind: str, value: Any = None) -> Item:
    """One item in place of several."""
    return Item(kind, value, " ".join(part.text for part in parts), parts[0].start, parts[-1].end, parts[0].lead)


def rewrite(items: list[Item], pattern: str, rule: Rule) -> list[Item]:
    """Apply `rule` wherever the kinds match `pattern`, a regular expression over names of kinds.

    A rule that returns None leaves its items as they are.
    """
    kinds = "".join(_letter(item.kind) for item in items)
    result: list[Item] = []
    done = 0
    while match := _compile(pattern).search(kinds, done):
        made = rule(items[match.start() : match.end()])
        if made is None:
            result += items[done : match.start() + 1]
            done = match.start() + 1
        else:
            result += [*items[done : match.start()], *made]
            done = match.end()
    return result + items[done:]


def matches(items: Sequence[Item], pattern: str) -> bool:
    return bool(_compile(pattern).search("".join(_letter(item.kind) for item in items)))


_LETTERS: dict[str, str] = {}


def _letter(kind: str) -> str:
    return _LETTERS.get(kind) or _LETTERS.setdefault(kind, chr(0xE000 + len(_LETTERS)))


@cache
def _compile(pattern: str) -> re.Pattern[str]:
    return re.compile(re.sub(r"[a-z]+", lambda name: _letter(name[0]), pattern).replace(" ", ""))
