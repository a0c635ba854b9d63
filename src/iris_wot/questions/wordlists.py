"""The words that do not depend on a catalog, read once from words/."""

import re
from collections.abc import Iterator
from decimal import Decimal
from functools import cache
from pathlib import Path

from iris_wot.documents import read_yaml
from iris_wot.questions.items import Sense
from iris_wot.questions.tokens import Phrase, phrase
from iris_wot.warehouse.catalog import Language

Table = dict[Phrase, tuple[Sense, ...]]

_ORDINAL_ENDINGS = {"en": ("st", "nd", "rd", "th"), "fr": ("er", "ere", "re", "e", "eme", "nd", "nde")}


@cache
def grammar(language: Language) -> Table:
    """Both languages, since people mix them. Where a phrase is in both, `language` decides."""
    return {**own("fr" if language == "en" else "en"), **own(language)}


@cache
def own(language: Language) -> Table:
    table: Table = {(",",): (Sense("comma"),), (".",): (Sense("stop"),)}
    for words, sense in _entries(language):
        if sense.kind != "agree" and sense not in table.get(words, ()):
            table[words] = (*table.get(words, ()), sense)
    for number in range(1, 32):
        table |= {(str(number), ending): (Sense("ordinal", number),) for ending in _ORDINAL_ENDINGS[language]}
    return table


@cache
def agreements() -> frozenset[Phrase]:
    return frozenset(words for words, sense in (*_entries("en"), *_entries("fr")) if sense.kind == "agree")


@cache
def _entries(language: Language) -> list[tuple[Phrase, Sense]]:
    entries = []
    for key, listed in read_yaml(Path(__file__).parent / "words" / f"{language}.yaml").items():
        if isinstance(listed, dict):
            entries += [(phrase(word), Sense(key, Decimal(n) if key == "number" else n)) for word, n in listed.items()]
            continue
        kind, _, meaning = key.partition(" ")
        # Aspects and families are both words that name a metric; an aspect is told by its mark.
        sense = {
            "aspect": Sense("word", frozenset({f"#{meaning}"})),
            "family": Sense("word", frozenset({meaning})),
        }.get(kind, Sense(kind, int(meaning) if meaning.isdigit() else meaning or None))
        entries += [(phrase(text), sense) for entry in listed.split(",") for text in _expand(entry)]
    return entries


def _expand(entry: str) -> Iterator[str]:
    if not (choice := re.search(r"\{([^{}]*)\}", entry)):
        yield entry
        return
    for option in choice[1].split("|"):
        yield from _expand(entry[: choice.start()] + option + entry[choice.end() :])
