"""Misspellings. A word is corrected only if it is no real word or place, and one correction stands out."""

from collections.abc import Collection, Iterable, Sequence
from functools import cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from iris_wot.language.lattice import Edge
from iris_wot.language.metrics import singular
from iris_wot.language.names import places
from iris_wot.language.tokens import Token, fold, phrase
from iris_wot.questions.lexicon import Lexicon
from iris_wot.warehouse.catalog import Language

#: Past this many strange words the text is not a question with typos in it.
MAX_CORRECTIONS = 6


def corrected(
    tokens: list[Token],
    senses: Iterable[Edge],
    lexicon: Lexicon,
    language: Language,
    known: Collection[str],
    of_any_language: Collection[str],
) -> tuple[list[Token], tuple[tuple[str, str], ...]]:
    """The tokens as they were meant, and each change."""
    covered = {at for edge in senses for at in range(edge.start, edge.end)}
    strange = [
        at
        for at, token in enumerate(tokens)
        if at not in covered and token.text.isalpha() and token.text not in of_any_language
        if singular(token.text) not in lexicon.words and token.text not in lexicon.words
    ]
    tokens, changes = list(tokens), []
    for at in strange if len(strange) <= MAX_CORRECTIONS else ():
        if meant := _correction(tokens[at], not at, lexicon, language, [*known, *lexicon.words]):
            changes.append((tokens[at].raw, meant.capitalize() if tokens[at].raw[0].isupper() else meant))
            tokens[at] = tokens[at]._replace(text=meant)
    return tokens, tuple(changes)


def nearest_values(text: str, lexicon: Lexicon, limit: int = 4) -> list[tuple[str, str]]:
    """Dimensions and values whose names look like `text`, for a message. Never used to answer."""
    wanted, names = " ".join(phrase(text)), lexicon.names
    close = [name for name, *_ in process.extract(wanted, list(names), scorer=fuzz.ratio, score_cutoff=80)]
    holding = sorted((name for name in names if len(text) > 3 and f" {wanted} " in f" {name} "), key=len)
    found = ((names[name].dimension, value.name) for name in (*holding, *close) for value in names[name].values)
    return list(dict.fromkeys(found))[:limit]


def _correction(token: Token, opens: bool, lexicon: Lexicon, language: Language, known: Sequence[str]) -> str | None:
    word = token.text
    if len(word) < 3 or (token.raw.isupper() and len(word) < 6):
        return None
    # A capital in mid-sentence marks a name, which only another name or a month can stand for.
    proper = token.raw[0].isupper() and not opens
    named = [near for near in _near(word, lexicon.name_words) if len(word) >= 5 or sorted(near) == sorted(word)]
    found = named if proper and named else _near(word, known) or named
    if len(word) <= 4:
        found = [near for near in found if sorted(near) == sorted(word) or (len(near) > len(word) and not proper)]
    if not found or word in found or word in named or _is_real(word, language):
        return None
    if len(set(map(singular, found))) > 1:
        # Letters are swapped or dropped more often than they are changed.
        swapped = [near for near in found if sorted(near) == sorted(word)]
        found = swapped or [near for near in found if len(near) > len(word)]
    return min(found) if len(set(map(singular, found))) == 1 else None


def _near(word: str, known: Collection[str]) -> list[str]:
    matches = process.extract(word, known, scorer=OSA.distance, score_cutoff=1 + (len(word) >= 9), limit=None)
    kept = [(near, steps) for near, steps, _ in matches if near[0] == word[0] or sorted(near) == sorted(word)]
    return [near for near, steps in kept if steps == kept[0][1]]


def _is_real(word: str, language: Language) -> bool:
    return word in places() or word in _dictionary("en") or word in _dictionary(language)


@cache
def _dictionary(language: Language) -> frozenset[str]:
    from spellchecker import SpellChecker

    words = SpellChecker(language=language, distance=1).word_frequency.dictionary
    return frozenset(word if word.isascii() else fold(word) for word in words)
