"""What a catalog and its data add to a grammar's words.

| Category | Value | Example |
| --- | --- | --- |
| `metric`, `thing` | see metrics.py | `NPL ratio`, `loans` |
| `dimension` | Axis | `branches`, `regional` |
| `name` | Pick | `Prague`, `women` |
| `code` | Pick, which is a value only beside its dimension or its unit | `A`, `24`, `in` for Indiana |
| `unit_of`, `key_of` | a dimension's name | `months`, `CERT` |
| `title` | None. A word of the catalog's title is true of all its data | `IBRD`, `US` |
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import product
from typing import NamedTuple

from babel.numbers import get_currency_symbol

from iris_wot.language.lattice import Edge, Phrases
from iris_wot.language.metrics import MetricIndex, singular, spoken
from iris_wot.language.names import Fit, Pick, spellings
from iris_wot.language.tokens import Phrase, Token, phrase
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.source import Value

#: French writes these against the currency's sign: `MF CFA`.
_FRENCH_SCALES = {"k": 3, "M": 6, "Md": 9, "Bn": 12}
_ADJECTIVES = ("al", "ale", "ales", "aux", "ally", "ic")


class Axis(NamedTuple):
    """A dimension, as some words name it."""

    name: str
    plural: bool = False
    adjective: bool = False


class Vocabulary:
    """Built once for any number of texts. `values` are those that the reader may see, by dimension."""

    def __init__(self, catalog: Catalog, values: Mapping[str, Iterable[Value]]) -> None:
        self.catalog, self.metrics, self.phrases = catalog, MetricIndex(catalog), Phrases()
        self.values = {name: tuple(each) for name, each in values.items() if name in catalog.dimensions}
        self.numbered: dict[str, dict[int, Value]] = defaultdict(dict)
        """For each dimension whose values are bare numbers."""
        for name in catalog.dimensions:
            self._add_dimension(name)
            self._add_values(name)
        for text in (catalog.currency, *(get_currency_symbol(catalog.currency, each) for each in ("en", "fr"))):
            if text not in ("$", "¥"):
                self.phrases.add(phrase(text), "currency", catalog.currency)
                for scale, power in _FRENCH_SCALES.items():
                    self.phrases.add(phrase(scale + text), "scaled_currency", (power, catalog.currency))
        for title in spoken(catalog.title):
            for word in title.replace("-", " ").replace("(", "").replace(")", "").split():
                if word.isupper():
                    self.phrases.add(phrase(word), "title")

    def edges(self, tokens: Sequence[Token]) -> Iterator[Edge]:
        yield from self.metrics.edges(tokens)
        for edge in self.phrases.edges(tokens):
            raw = tokens[edge.start].raw
            if edge.category == "title" and not raw.isupper():
                continue
            if edge.category == "code" and len(raw) == 2 and raw.isupper():
                yield edge._replace(category="name")
            yield edge
            # The full stop of `Inc.` is the name's, unless it also ends the sentence.
            after = tokens[edge.end : edge.end + 2]
            stop = (
                edge.category == "name" and len(after) == 2 and after[0].text == "." and not after[1].raw[0].isupper()
            )
            if stop and edge.value.values[0].name.endswith("."):
                yield edge._replace(end=edge.end + 1)

    def _add_dimension(self, name: str) -> None:
        dimension = self.catalog.dimensions[name]
        ones = {phrase(text) for text in (name, *spoken(dimension.label))}
        listed = ones | set(map(phrase, dimension.synonyms))
        many = {*map(phrase, spoken(dimension.plural)), *(each for words in listed for each in plurals(words))}
        for words in listed | many:
            adjective = len(words) == 1 and words[0].endswith(_ADJECTIVES) and words not in ones
            self.phrases.add(words, "dimension", Axis(name, words in many and not adjective, adjective))
            if words in ones:
                self.phrases.add(words, "dimension", Axis(name))
        for words in map(phrase, spoken(dimension.unit)):
            self.phrases.add(words, "unit_of", name)
            self.phrases.add(tuple(map(singular, words)), "unit_of", name)
        if dimension.key_label:
            self.phrases.add(phrase(dimension.key_label), "key_of", name)

    def _add_values(self, name: str) -> None:
        dimension, best = self.catalog.dimensions[name], dict[Phrase, tuple[Fit, list[Value]]]()
        for value in self.values.get(name, ()):
            if value.name.isascii() and value.name.isdigit() and len(value.name) < 20:
                self.numbered[name][int(value.name)] = value
            for words, fit in spellings(dimension, value):
                if words not in best or fit < best[words][0]:
                    best[words] = fit, [value]
                elif fit == best[words][0] and best[words][1][-1] is not value:
                    best[words][1].append(value)
        for words, (fit, values) in best.items():
            text = "".join(words)
            category = "code" if len(text) <= 2 or not any(map(str.isalpha, text)) else "name"
            self.phrases.add(words, category, Pick(name, tuple(values), fit, len(values) > 1 and fit != Fit.ALIAS))


def plurals(words: Phrase) -> set[Phrase]:
    """With the first word in the plural (French), the last (English), or both."""

    def plural(word: str) -> set[str]:
        if word.endswith(("us", "ch", "ss", "x")):
            return {word + "es"}
        return {word} if word.endswith("s") else {word + "s", word[:-1] + "ies" if word.endswith("y") else word + "s"}

    if len(words) <= 1:
        return {(many, *words[1:]) for word in words for many in plural(word)} - {words}
    ends = product({words[0], *plural(words[0])}, {words[-1], *plural(words[-1])})
    return {(first, *words[1:-1], last) for first, last in ends} - {words}
