"""Text to tokens. Questions, word lists and the names in the data all pass through here, so that they meet."""

import re
import unicodedata
from typing import NamedTuple

Phrase = tuple[str, ...]

_TOKEN = re.compile(
    r"""
      \d{4}-\d\d-\d\d | \d\d?[/.]\d\d?[/.]\d{4}                  # a date
    | \d{1,3}(?:[,\ \u00a0\u202f]\d{3})+(?!\d)(?:\.\d+)?         # 1,200,000
    | \d+\.\d+ | (?<![\d,])\d+,\d\d?(?!,?\d) | \d+
    | [^\W\d_]+(?:'[^\W\d_]+)*
    | [<>]= | != | \n | [^\s]
    """,
    re.VERBOSE,
)
_APOSTROPHES = str.maketrans("’‘`´ʼ–—−‑", "'''''----")
_ELIDED = {"d": "de", "l": "le", "j": "je", "m": "me", "n": "ne", "s": "se", "c": "ce", "t": "te", "qu": "que"}
_ELIDED |= {"jusqu": "jusque"}
_CONTRACTED = {"s", "d", "ll", "ve", "re", "m"}
_NEGATED = {"won": "will", "can": "can"}
_ABBREVIATIONS = {"avg", "excl", "inc", "etc", "num", "amt", "qtr", "approx", "janv", "fevr", "fev", "avr", "juil"}
_ABBREVIATIONS |= {"jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "sept", "oct", "nov", "dec", "rep"}
#: Without their accents these would be other words: "montant dû" any amount, and "dès 1996" that year alone.
_ACCENTED = {"dû": "dus", "dès": "depuis", "où": "where"}
_SILENT = frozenset("-_'\"«»“”*()[]{}…•·")
_STOPS = frozenset(".?!;:\n")


class Token(NamedTuple):
    text: str
    """Without case or accents. A break between sentences is `.`."""
    raw: str
    start: int
    end: int
    dashed: bool
    """A hyphen stands before it."""


def fold(text: str) -> str:
    return "".join(c for c in unicodedata.normalize("NFKD", text.casefold()) if not unicodedata.combining(c))


def tokenize(text: str) -> list[Token]:
    tokens: list[Token] = []
    dashed = False
    for match in _TOKEN.finditer(text.translate(_APOSTROPHES)):
        raw = match[0]
        if raw in _STOPS:
            last = tokens[-1].text if tokens else "."
            shortened = raw == "." and last.isalpha() and (len(last) <= 2 or last in _ABBREVIATIONS)
            glued = raw == "." and text[match.end() : match.end() + 1].isalpha()
            words: Phrase = () if last == "." or shortened or glued else (".",)
        elif raw in _SILENT or unicodedata.category(raw[0]) in ("So", "Cf", "Mn"):
            dashed = dashed or raw == "-"
            continue
        else:
            words = _spell_out(raw.lower() if raw.isascii() else _ACCENTED.get(raw.lower()) or fold(raw))
        for place, word in enumerate(words, 1):
            # In "d'Ivoire" the capital belongs to the last word.
            shown = raw.rpartition("'")[2] if place == len(words) > 1 and word != "not" else raw
            tokens.append(Token(word, shown, match.start(), match.end(), dashed))
            dashed = False
    return tokens


def phrase(text: str) -> Phrase:
    return tuple(token.text for token in tokenize(text) if token.text != ".")


def _spell_out(word: str) -> Phrase:
    if "'" not in word:
        return (word,)
    head, *middle, tail = word.split("'")
    if head in _ELIDED:
        return (_ELIDED[head], "".join((*middle, tail)))
    if tail == "t" and head.endswith("n"):
        return (_NEGATED.get(head, head[:-1]), "not")
    return ("".join((head, *middle)) + ("" if tail in _CONTRACTED else tail),)
