"""Misspellings. A word is corrected only if it is no real word or place, and one correction stands out."""

from collections.abc import Callable, Collection
from functools import cache

from rapidfuzz import fuzz, process
from rapidfuzz.distance import OSA

from iris_wot.questions.context import Context
from iris_wot.questions.names import Fit, places
from iris_wot.questions.tokens import Token, fold, phrase
from iris_wot.questions.vocabulary import Vocabulary
from iris_wot.warehouse.catalog import Language

#: Past this many strange words the text is not a question with typos in it.
MAX_CORRECTIONS = 6


def correction(token: Token, opens: bool, context: Context, meaning: Callable[[str], object]) -> str | None:
    """`meaning` tells which candidates come to the same thing, such as a singular and its plural."""
    word, vocabulary = token.text, context.vocabulary
    if len(word) < 3 or not word.isalpha() or (token.raw.isupper() and len(word) < 6):
        return None
    # A capital in mid-sentence marks a name, which only another name or a month can stand for.
    proper = token.raw[0].isupper() and not opens
    common = _near(word, vocabulary.words)
    named = [near for near in _near(word, vocabulary.name_words) if len(word) >= 5 or sorted(near) == sorted(word)]
    found = named if proper and named else common or named
    if len(word) <= 4:
        found = [near for near in found if sorted(near) == sorted(word) or (len(near) > len(word) and not proper)]
    if not found or _is_real(word, context.language):
        return None
    if len({meaning(near) for near in found}) > 1:
        found = [near for near in found if sorted(near) == sorted(word)]
    return min(found) if len({meaning(near) for near in found}) == 1 else None


def nearest_values(text: str, vocabulary: Vocabulary, limit: int = 4) -> list[tuple[str, str]]:
    """Dimensions and values whose names look like `text`, for a message. Never used to answer."""
    wanted = phrase(text)
    names = {
        " ".join(words): sense.value
        for words, senses in vocabulary.table.items()
        for sense in senses
        if sense.kind == "value"
    }
    close = [name for name, *_ in process.extract(" ".join(wanted), list(names), scorer=fuzz.ratio, score_cutoff=80)]
    holding = sorted((name for name in names if len(text) > 3 and f" {' '.join(wanted)} " in f" {name} "), key=len)
    found = (named for name in (*holding, *close) for named in names[name] if named.fit < Fit.GUESS)
    return list(dict.fromkeys((named.dimension, named.value.name) for named in found))[:limit]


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
