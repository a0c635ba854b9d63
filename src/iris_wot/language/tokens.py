"""Text to tokens. Sentences, productions and the names in the data all pass through here, so that they meet."""

import re
import unicodedata
from collections.abc import Iterator
from typing import NamedTuple

from iris_wot.documents import fold as fold

Phrase = tuple[str, ...]

#: A hyphen that is a number's sign, and one that stands between two things.
MINUS, DASH = "−", "-"

_LETTERS = r"(?:[^\W\d_][\u0300-\u036f]*)+"
_TOKEN = re.compile(
    rf"""
      \[F[1-9][0-9]*\]
    | [0-9]{{4}}(?=,[0-9]{{4}}) | [0-9]+(?:[.,][0-9]+)* | (?<![\w.])\.[0-9]+
    | {_LETTERS}(?:'{_LETTERS})* | (?<=[sS])'(?=\s) | (?<=[0-9])'s\b
    | [<>!]= | \n | \S
    """,
    re.VERBOSE,
)
# Each keeps the text's length, so that offsets hold in the original.
_PLAIN = str.maketrans("’‘`´ʼ‑‐", "'''''--")
_ELIDED = {"d": "de", "l": "le", "j": "je", "m": "me", "n": "ne", "s": "se", "c": "ce", "t": "te", "qu": "que"}
_ELIDED |= {"jusqu": "jusque", "lorsqu": "lorsque"}
_CONTRACTED = {"s": "'s", "d": "would", "ll": "will", "ve": "have", "re": "are", "m": "am"}
_NEGATED = {"won": "will", "can": "can"}
#: Without their accents these would be other words: `montant dû` any amount, and `dès 1996` that year alone.
_ACCENTED = frozenset({"dû", "dès", "où"})
_SHORTENED = frozenset(
    re.findall(r"\w+", "approx apr aug avg avr dec env excl feb fev fevr jan janv juil jul jun mar nov oct sep sept vs")
)
_UNSPOKEN = frozenset("_'\"«»“”*")


class Token(NamedTuple):
    text: str
    """Without case or accents."""
    raw: str
    start: int
    end: int


def tokenize(text: str) -> list[Token]:
    """Only quotation marks, emphasis and the hyphens within a compound leave no token."""
    text, tokens = text.translate(_PLAIN), list[Token]()
    for match in _TOKEN.finditer(text):
        raw, start, end = match[0], *match.span()
        if raw[0].isalpha():
            words = _spelt_out(raw.lower() if raw.lower() in _ACCENTED else fold(raw))
            # In `d'Ivoire` the capital belongs to the last word.
            raws = raw.split("'", 1) if len(words) == 2 and "'" in raw else [raw] * len(words)
            tokens += (Token(word, own, start, end) for word, own in zip(words, raws, strict=True))
        elif raw in "-–—":
            tokens += (Token(mark, raw, start, end) for mark in _hyphen(text, start))
        elif raw == "'" and text[start - 1 : start] in ("s", "S") and text[end : end + 1].isspace():
            tokens.append(Token("'s", raw, start, end))
        elif raw == "." and tokens and tokens[-1].text in _SHORTENED and tokens[-1].end == start < len(text) - 1:
            continue
        elif raw not in _UNSPOKEN and unicodedata.category(raw[0]) != "Cf":
            tokens.append(Token(raw, raw, start, end))
    return tokens


def phrase(text: str) -> Phrase:
    """A name's words. Its full stops do not count, since people leave them out."""
    if text.isascii() and all(word.isalpha() or word.isdigit() for word in text.split()):
        return tuple(text.lower().split())
    return tuple(token.text for token in tokenize(text) if token.text not in (".", "\n"))


def expand(entry: str) -> Iterator[str]:
    """`prêté{|s}` is `prêté` and `prêtés`."""
    if not (choice := re.search(r"\{([^{}]*)\}", entry)):
        yield entry
        return
    for option in choice[1].split("|"):
        yield from expand(entry[: choice.start()] + option + entry[choice.end() :])


def _hyphen(text: str, at: int) -> Phrase:
    before, after = text[max(0, at - 3) : at], text[at + 1 : at + 5]
    left, right = before[-1:], after[:1]
    numeric = re.match(r"[0-9]|[A-Z]{0,3}[$€£¥]|[A-Z]{3}[\s0-9]", after)
    in_money = left in ("$", "€", "£", "¥") or (right.isdigit() and re.fullmatch("[A-Z]{3}", before))
    if text[at] != "—" and numeric and (not left.strip() or left in "(:=" or in_money):
        return (MINUS,)
    ranged = left.isdigit() and re.match(r"[A-Za-z]{0,2}[0-9]", after)
    compound = text[at] == "-" and left.isalnum() and (right.isalnum() or (left.isdigit() and not right.strip(" ,")))
    return () if compound and not ranged else (DASH,)


def _spelt_out(word: str) -> Phrase:
    if "'" not in word:
        return (word,)
    head, *middle, tail = word.split("'")
    if head in _ELIDED and (head, tail) != ("s", "s"):
        return (_ELIDED[head], "".join((*middle, tail)))
    if tail == "t" and head.endswith("n"):
        return (_NEGATED.get(head, head[:-1]), "not")
    stem = "".join((head, *middle))
    return (stem, _CONTRACTED[tail]) if tail in _CONTRACTED else (stem + tail,)
