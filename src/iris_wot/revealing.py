"""Text that a person must judge, written so that it cannot pass for other text."""

import json
import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby
from typing import Any, Literal

#: `hidden` is written as its escapes. `reversed` is of a right-to-left script, and would reorder the digits near it.
Kind = Literal["plain", "hidden", "reversed"]

#: Letters, marks and symbols that draw nothing.
_BLANK = re.compile(
    "[\u034f\u115f\u1160\u17b4\u17b5\u180b-\u180f\u2800\u3164\ufe00-\ufe0f\uffa0\ufffc\U0001d159\U000e0100-\U000e01ef]"
)
_WORD = re.compile(r"(?:(?!(?<=\\)[a-z])[^\W\d_])+")  # the letter of an escape such as \n is no part of one
_RIGHT_TO_LEFT = ("R", "AL", "AN")
_MARKS_ON_A_LETTER = 3


def as_json(value: Any) -> str:
    """In JSON, a backslash of the text is doubled, so no text can imitate an escape."""
    return json.dumps(value, indent=2, ensure_ascii=False)


def pieces(text: str) -> list[tuple[Kind, str]]:
    if text.isascii() and text.replace("\n", "").isprintable():
        return [("plain", text)]
    grouped = groupby(zip(_kinds(text), text, strict=True), key=lambda pair: pair[0])
    runs = ((kind, "".join(each for _, each in own)) for kind, own in grouped)
    return [(kind, _escaped(run) if kind == "hidden" else run) for kind, run in runs]


def for_terminal(text: str) -> str:
    """A terminal has no way to keep a direction to one word."""
    return "".join(_escaped(run) if kind == "reversed" else run for kind, run in pieces(text))


def hides(text: str) -> bool:
    return any(kind == "hidden" for kind, _ in pieces(text))


def _kinds(text: str) -> list[Kind]:
    kinds: list[Kind] = []
    room = 0
    for each in text:
        category = unicodedata.category(each)[0]
        if _BLANK.match(each) or (category in "CZ" and each not in " \n") or (category == "M" and room <= 0):
            kinds.append("hidden")
        elif category == "M":
            kinds.append(kinds[-1])
        else:
            kinds.append("reversed" if unicodedata.bidirectional(each) in _RIGHT_TO_LEFT else "plain")
        room = _MARKS_ON_A_LETTER if category == "L" else room - 1 if category == "M" else 0
    for at in _lookalikes(text):
        kinds[at] = "hidden"
    for space in re.finditer(r"(?<=[^\W\d]) (?=[^\W\d])", text):
        if kinds[space.start() - 1] == kinds[space.end()] == "reversed":
            kinds[space.start()] = "reversed"
    return kinds


def _lookalikes(text: str) -> Iterator[int]:
    """Where a word in Latin letters has a Cyrillic or a Greek one."""
    for word in _WORD.finditer(text):
        scripts = [] if word[0].isascii() else [unicodedata.name(each, "").partition(" ")[0] for each in word[0]]
        if "LATIN" in scripts:
            yield from (word.start() + at for at, script in enumerate(scripts) if script in ("CYRILLIC", "GREEK"))


def _escaped(text: str) -> str:
    return json.dumps(text)[1:-1]
