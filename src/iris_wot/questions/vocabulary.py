"""What one source adds to the grammar: the words of its metrics and dimensions, and the names in its data."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import groupby, product
from typing import NamedTuple

from iris_wot.questions.items import ARTICLES, Sense
from iris_wot.questions.names import Fit, Named, spellings
from iris_wot.questions.tokens import Phrase, phrase
from iris_wot.questions.wordlists import Table, grammar
from iris_wot.warehouse.catalog import Metric, Text
from iris_wot.warehouse.source import Source

Bag = frozenset[str]

#: Verbs that tell of something happening ("granted"). They fit any flow, and say too much for a stock.
EVENTS = frozenset({"grant", "new"})
_LINKS = ARTICLES | {"with", "from", "pour", "dans", "that", "have", "were", "sont", "avec"}
_CACHED = 16


class Axis(NamedTuple):
    """A dimension, as a question names it."""

    name: str
    plural: bool = False
    adjective: bool = False


@dataclass
class Vocabulary:
    table: Table = field(default_factory=dict)
    bags: dict[str, list[Bag]] = field(default_factory=dict)
    """By metric, the words of each of its names. Their order in a question does not matter."""
    counted: set[str] = field(default_factory=set)
    """The nouns that some metric counts."""
    measuring: set[str] = field(default_factory=set)
    """Every word of every metric, but for the optional ones."""
    optional: set[str] = field(default_factory=lambda: set(EVENTS))
    """Words that may help to name a metric, and are harmless beside any other."""
    longest: dict[str, int] = field(default_factory=dict)
    """By first word, the length of the longest phrase of this table and the grammar."""
    words: set[str] = field(default_factory=set)
    name_words: set[str] = field(default_factory=set)

    def add(self, words: Phrase, sense: Sense) -> None:
        if words and sense.kind not in (known.kind for known in self.table.get(words, ())):
            self.table[words] = (*self.table.get(words, ()), sense)


# By the source itself, since users get different ones of a version. Each is held, so that no other takes its id.
_cache: dict[int, tuple[Source, Vocabulary]] = {}


def vocabulary_of(source: Source) -> Vocabulary:
    if (known := _cache.get(id(source))) is None:
        if len(_cache) >= _CACHED:
            _cache.pop(next(iter(_cache)), None)
        known = _cache[id(source)] = source, _build(source)
    return known[1]


def _build(source: Source) -> Vocabulary:
    catalog, made = source.catalog, Vocabulary()
    for name, dimension in catalog.dimensions.items():
        singular = [phrase(text) for text in (name, *_both(dimension.label))]
        for words in singular:
            made.add(words, Sense("dimension", Axis(name)))
        for text in _both(dimension.plural):
            made.add(phrase(text), Sense("dimension", Axis(name, plural=True)))
        listed = singular + [phrase(text) for text in dimension.synonyms]
        plurals = {variant for words in listed for variant in _plurals(words)}
        for words in (*listed, *plurals):
            adjective = len(words) == 1 and words[0].endswith(("al", "ale", "ales", "aux", "ally", "ic"))
            made.add(words, Sense("dimension", Axis(name, words in plurals and not adjective, adjective)))
        if dimension.key_label:
            made.add(phrase(dimension.key_label), Sense("key", name))
    for name, metric in catalog.metrics.items():
        _add_metric(made, name, metric)
    made.measuring = {word for bags in made.bags.values() for bag in bags for word in bag} - made.optional
    _add_title(made, (catalog.name, *_both(catalog.title)))
    made.words = {word for words in (*made.table, *grammar("en")) for word in words}

    named: dict[Phrase, dict[tuple[str, str, str | None], Named]] = defaultdict(dict)
    for name, values in source.values.items():
        for value in values if name in catalog.dimensions else ():
            for words, fit in spellings(catalog.dimensions[name], value):
                known = named[words].get(identity := (name, value.name, value.key))
                if known is None or fit < known.fit:
                    named[words][identity] = Named(name, value, fit)
    for words, candidates in named.items():
        if not "".join(words).isdigit():  # a bare number is a value only beside its unit or its dimension
            made.add(words, Sense("value", tuple(candidates.values())))
        if any(candidate.fit <= Fit.FORMAL for candidate in candidates.values()):
            made.name_words.update(words)
    for words in (*made.table, *grammar("en")):
        made.longest[words[0]] = max(len(words), made.longest.get(words[0], 0))
    return made


def _add_metric(made: Vocabulary, name: str, metric: Metric) -> None:
    bags = [_bag(made, phrase(text)) for text in (name, *_both(metric.label), *metric.synonyms)]
    for text in _both(metric.counts):
        noun = _bag(made, phrase(text))
        made.counted |= noun - EVENTS
        bags.append(noun | {"#count"})
    if metric.unit == "count":
        made.counted.update(*(bag - {"#count"} - made.optional for bag in bags if len(bag - {"#count"}) == 1))
    made.bags[name] = [bag for bag in dict.fromkeys(bags) if bag]


def _bag(made: Vocabulary, words: Phrase) -> Bag:
    """The words of one name of a metric, which enter the table as they are met."""
    bag: set[str] = set()
    whole = False
    for plain, group in groupby(_split(words), key=lambda part: part[1].kind in ("word", "filler", "total")):
        parts = list(group)
        if plain:
            for text, sense in parts:
                if sense.kind == "word":
                    bag |= {"#amount"} if "#size" in sense.value else sense.value
                elif sense.kind == "filler" and len(" ".join(text)) > 3 and text[0] not in _LINKS:
                    bag.add(_enter(made, text))
                    made.optional.add(_stem(text))
        elif all(sense.kind in ("unknown", "beyond", "party") for _, sense in parts):
            bag.update(_enter(made, text) for text, _ in parts)
        elif any(sense.kind == "unknown" for _, sense in parts):
            # "non performing": grammar inside a name means nothing by itself.
            bag.add(_enter(made, tuple(word for text, _ in parts for word in text)))
        else:
            whole = True
            bag.update(_stem(text) for text, _ in parts)
    if whole:
        for variant in (words, *_plurals(words)):
            made.add(variant, Sense("word", frozenset(bag)))
    return frozenset(bag)


def _enter(made: Vocabulary, words: Phrase) -> str:
    stem = _stem(words)
    for variant in (words, tuple(stem.split()), *_plurals(words)):
        if variant == words or variant not in grammar("en"):
            made.add(variant, Sense("word", frozenset({stem})))
    return stem


def _add_title(made: Vocabulary, titles: tuple[str, ...]) -> None:
    """What the title says holds for all the data ("World Bank", "in the US"), so saying it filters nothing."""
    for title in titles:
        parts = list(_split(phrase(title)))
        for first, (text, sense) in enumerate(parts):
            if sense.kind == "word" and not sense.value & made.measuring and not min(sense.value).startswith("#"):
                made.optional |= sense.value
            elif sense.kind != "unknown" or text in made.table or not text[0].isalpha():
                continue
            elif sense.kind == "unknown":
                made.add(text, Sense("filler"))
            for after, following in parts[first + 1 : first + 2]:
                if following.kind == "unknown" and after not in made.table:
                    made.add((*text, *after), Sense("filler"))


def _split(words: Phrase) -> Iterator[tuple[Phrase, Sense]]:
    table, start = grammar("en"), 0
    while start < len(words):
        end = next((end for end in range(len(words), start, -1) if words[start:end] in table), start + 1)
        yield words[start:end], table.get(words[start:end], (Sense("unknown"),))[0]
        start = end


def _stem(words: Phrase) -> str:
    def singular(word: str) -> str:
        for ending, rest in (("ies", "y"), ("ches", "ch"), ("sses", "ss"), ("ss", "ss"), ("us", "us"), ("s", "")):
            if word.endswith(ending) and len(word) > 3:
                return word.removesuffix(ending) + rest
        return word

    return " ".join(map(singular, words))


def _plurals(words: Phrase) -> set[Phrase]:
    """With the first word in the plural (French), the last (English), or both."""

    def plural(word: str) -> set[str]:
        if word.endswith(("us", "ch", "ss", "x")):
            return {word + "es"}
        return {word} if word.endswith("s") else {word + "s", word[:-1] + "ies" if word.endswith("y") else word + "s"}

    if len(words) <= 1:
        return {(many, *words[1:]) for word in words for many in plural(word)} - {words}
    ends = product({words[0], *plural(words[0])}, {words[-1], *plural(words[-1])})
    return {(first, *words[1:-1], last) for first, last in ends} - {words}


def _both(text: Text | None) -> tuple[str, ...]:
    return () if text is None else (text.en, text.fr) if text.fr else (text.en,)
