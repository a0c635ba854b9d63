"""The words of one run: its catalog's metrics and dimensions, and the values in its data."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache

from babel import Locale

from iris_wot.documents import read_yaml
from iris_wot.reports.claims.cells import Cells
from iris_wot.reports.claims.lexicon import LANGUAGES, WORDS, Meaning, Phrases, keys_of, lexicon
from iris_wot.warehouse.catalog import PERIOD, Text
from iris_wot.warehouse.query import Query


@dataclass(frozen=True)
class Name:
    """A way to write a value of a dimension."""

    dimension: str
    value: str
    spelling: str


@dataclass(frozen=True)
class Named:
    """A phrase of the catalog for one metric or several."""

    metrics: frozenset[str]
    label: bool
    """A label always means its metric. A synonym gives way when the unit says otherwise."""
    concepts: Meaning


class Vocabulary:
    def __init__(self, query: Query, cells: Cells) -> None:
        self.catalog, self.dimensions = cells.catalog, cells.summary.dimensions
        self.fixed: dict[str, frozenset[str]] = {name: frozenset(v) for name, v in cells.summary.scope.items()}
        """The values that the run is filtered to."""
        self.fixed |= {each.dimension: frozenset(each.values) for each in query.filters if not each.exclude}
        self.excluded = {each.dimension: frozenset(each.values) for each in query.filters if each.exclude}
        self.names: Phrases[tuple[Name, ...]] = Phrases()
        self.numbered: dict[str, dict[str, str]] = {}
        """For dimensions whose values are bare numbers."""
        self.phrases: Phrases[Meaning] = Phrases()
        self.foreign: Phrases[Meaning] = Phrases()
        """Metrics named by a general word, for a sentence in the language that lacks the word."""
        self._add_catalog()
        for dimension in dict.fromkeys((*self.dimensions, *self.fixed, *self.excluded)):
            if dimension != PERIOD and dimension in self.catalog.dimensions:
                values = [*sorted(self.fixed.get(dimension, ())), *sorted(self.excluded.get(dimension, ()))]
                if dimension in self.dimensions:
                    values += cells.every(dimension)
                self._add_values(dimension, list(dict.fromkeys(values)))

    def _add_values(self, dimension: str, values: list[str]) -> None:
        """A value's own spelling comes first. A second-hand name is kept only where it fits one value."""
        aliases = self.catalog.dimensions[dimension].aliases
        others: dict[tuple[str, ...], list[Name]] = {}
        for value in values:
            if re.fullmatch(r"[0-9]+", value):
                self.numbered.setdefault(dimension, {})[value.lstrip("0") or "0"] = value
            else:
                keys = keys_of(value)
                own = (name for name in self.names.entries.get(keys, ()) if name.spelling == name.value)
                self.names.add(keys, (*own, Name(dimension, value, value)))
            spellings = (value, *aliases.get(value, ()), *_variants(value))
            for spelling in (*spellings[1:], *(form for each in spellings for form in _joined(each))):
                others.setdefault(keys_of(spelling), []).append(Name(dimension, value, spelling))
        for keys, names in others.items():
            if keys not in self.names.entries and len({name.value for name in names}) == 1:
                self.names.add(keys, (names[0],))

    def _add_catalog(self) -> None:
        for word in re.findall(r"\b[A-Z]{3,}\b", f"{self.catalog.title.en} {self.catalog.title.fr}"):
            self.phrases.add(keys_of(word), (("house", None),))
        for name, dimension in self.catalog.dimensions.items():
            words = [name.replace("_", " "), *_both(dimension.label), *_both(dimension.plural), *dimension.synonyms]
            for keys in {
                keys_of(form)
                for word in words
                for form in (word, re.sub("(?<=[^aeiou])y$|(?<=s)$", _plural, word) + "s")
            }:
                general = concepts(keys)
                if name in self.dimensions or name in self.fixed or not is_general(keys):
                    things = tuple(tag for tag in general if tag[0] in ("thing", "topic")) if len(keys) == 1 else ()
                    self.phrases.add(keys, (("group", name), *(("also", tag) for tag in things)))
        found: dict[tuple[str, ...], dict[bool, set[str]]] = {}
        for name, metric in self.catalog.metrics.items():
            labels = [(word, True) for word in (name.replace("_", " "), *_both(metric.label))]
            for word, label in (*labels, *((word, False) for word in (*metric.synonyms, *_both(metric.counts)))):
                for keys in (keys_of(word), keys_of(word + "s")):
                    found.setdefault(keys, {}).setdefault(label, set()).add(name)
        for keys, owners in found.items():
            label = True in owners
            meaning = (("metric", Named(frozenset(owners[label]), label, concepts(keys))),)
            # The general reading of one word, or of a phrase with grammar in it, is richer than a synonym's.
            if is_general(keys) and (len(keys) == 1 or (not label and not _only_concepts(keys))):
                self.foreign.add(keys, meaning)
            elif keys not in self.phrases.entries or label:
                self.phrases.add(keys, meaning)


CONCEPTS = ("topic", "thing", "facet", "average", "book", "risk")


def _meanings(keys: tuple[str, ...]) -> Iterator[Meaning | None]:
    """What the general lexicon makes of a phrase, in either language. None stands for a word that it lacks."""
    at = 0
    while at < len(keys):
        length, meaning = max((lexicon(language).longest(keys, at) for language in LANGUAGES), key=_richness)
        yield meaning
        at += length or 1


def _richness(found: tuple[int, Meaning | None]) -> tuple[int, bool]:
    return found[0], any(kind in CONCEPTS for kind, _ in found[1] or ())


def concepts(keys: tuple[str, ...]) -> Meaning:
    return tuple(tag for meaning in _meanings(keys) for tag in meaning or () if tag[0] in CONCEPTS)


def is_general(keys: tuple[str, ...]) -> bool:
    return None not in _meanings(keys)


def _only_concepts(keys: tuple[str, ...]) -> bool:
    plain = (*CONCEPTS, "of", "in", "the", "to", "on", "noun", "group")
    return all(kind in plain for meaning in _meanings(keys) for kind, _ in meaning or ())


def _plural(ending: re.Match[str]) -> str:
    return "ie" if ending.group() else "e"


def _both(text: Text | None) -> list[str]:
    return [word for word in (text.en, text.fr) if word] if text else []


def _variants(value: str) -> Iterator[str]:
    """`Egypt, Arab Republic of` is also `Egypt` and `Égypte`."""
    head = re.split(r",| \(", value)[0]
    if head != value:
        yield head
    if "_" in value or "&" in value:
        yield value.replace("&", "and")
    yield from _places().get(head.casefold(), ())


def _joined(name: str) -> Iterator[str]:
    """A name of two parts, as a sentence would join them."""
    for plain, forms in ((" and ", (" and the ", " & ")), (" et ", (" et l'", " et le ", " et la ", " et les "))):
        if plain in name.casefold():
            yield from (re.sub(plain, form, name, flags=re.IGNORECASE) for form in forms)


@cache
def _places() -> dict[str, list[str]]:
    french = Locale("fr").territories
    places = {name.casefold(): [french[code]] for code, name in Locale("en").territories.items() if code in french}
    for name, others in read_yaml(WORDS.parents[2] / "language/places.yaml").items():
        places.setdefault(name.casefold(), []).extend(others)
    return places
