"""The vocabulary of lending: what a column can mean, and the words that come with each meaning."""

import re
from collections.abc import Sequence
from functools import cache, cached_property
from itertools import combinations
from pathlib import Path
from typing import Any, Literal

from pydantic import Field

from iris_wot.documents import Record, parse, read_yaml
from iris_wot.errors import Invalid, unknown
from iris_wot.warehouse.catalog import Text, Word
from iris_wot.warehouse.drafting.words import LINKS, label, words
from iris_wot.warehouse.terms import Quantity

Holds = Literal["money", "percent", "number", "flag", "group", "party", "date"]

#: A heading with more fillers than this is no plain name of anything.
_MAX_FILLERS = 5
_SCENARIOS = ("actual", "budget", "forecast")


class Meaning(Record):
    holds: Holds
    en: tuple[Word, ...]
    fr: tuple[Word, ...] = ()
    headings: tuple[Word, ...] = ()
    words: tuple[Word, ...] = ()
    fillers: tuple[Word, ...] = ()
    kind: Literal["stock", "flow"] | None = None
    worse: Literal["high", "low"] | None = None
    bands: tuple[Quantity, ...] = ()
    steep: bool = False
    """As a fraction it may pass 1."""
    instead: str = ""
    """The meaning that takes its words where no column has this one."""

    @property
    def spoken(self) -> tuple[str, ...]:
        return (*self.en, *self.fr, *self.words)

    def label(self, heading: str = "") -> Text:
        """In each language, the file's own name for it where that is one of its names."""
        own = words(label(heading))
        en, fr = (next((n for n in names if words(n) == own), names[0]) for names in (self.en, self.fr or self.en))
        return Text(en=en, fr=fr)


class Measure(Record):
    """What is worked out from columns of several meanings."""

    en: tuple[Word, ...] = Field(min_length=1)
    fr: tuple[Word, ...] = Field(min_length=1)
    worse: Literal["high", "low"] | None = None

    @property
    def spoken(self) -> tuple[str, ...]:
        return (*self.en, *self.fr)

    @property
    def label(self) -> Text:
        return Text(en=self.en[0], fr=self.fr[0])


class Lending(Record):
    abbreviations: dict[Word, Word]
    fillers: tuple[Word, ...]
    meanings: dict[str, Meaning]
    measures: dict[str, Measure]
    values: dict[str, str]

    def meanings_of(self, heading: str) -> list[str]:
        """The closest first. A heading with any other word has none: `revolving balance` is not the balance."""
        said, found = self._words(label(heading)), []
        for name, meaning in self.meanings.items():
            spare = sorted(said & {*self.fillers, *meaning.fillers})[:_MAX_FILLERS]
            drops = (drop for count in range(len(spare) + 1) for drop in combinations(spare, count))
            if (drop := next((each for each in drops if said - set(each) in self._headings[name]), None)) is not None:
                found.append((len(drop), name))
        return [name for _, name in sorted(found, key=lambda pair: pair[0])]

    def is_value(self, value: str, kind: str) -> bool:
        return bool(re.fullmatch(self.values[kind], words(value)))

    def scenarios(self, values: Sequence[str]) -> dict[str, list[str]]:
        """Those that say actual, budget or forecast, by which they say."""
        found = {kind: [value for value in values if self.is_value(value, kind)] for kind in _SCENARIOS}
        return {kind: own for kind, own in found.items() if own}

    @cached_property
    def _headings(self) -> dict[str, set[frozenset[str]]]:
        return {
            name: {self._words(text) for text in (*each.en, *each.fr, *each.headings)}
            for name, each in self.meanings.items()
        }

    def _words(self, text: str) -> frozenset[str]:
        said = words(text).split()
        # `d` is a link in `taux d'intérêt`, and a date in `issue_d`.
        said = [word for word in said[:-1] if word not in LINKS] + said[-1:]
        return frozenset(" ".join(self.abbreviations.get(word, word) for word in said).split()) - LINKS


@cache
def built_in() -> Lending:
    return parse(Lending, _written(), "The vocabulary of lending")


def vocabulary(own: Path | None) -> Lending:
    """A bank's own file adds names to a meaning, before the built-in ones, and patterns to a kind of value."""
    if own is None or not own.is_file():
        return built_in()
    merged = parse(Lending, _added(_written(), read_yaml(own) or {}, str(own)), str(own))
    for kind, pattern in merged.values.items():
        try:
            re.compile(pattern)
        except re.error as error:
            raise Invalid(f"{own}: values.{kind} is no regular expression: {error}.") from None
    for name, meaning in merged.meanings.items():
        if not meaning.en or (meaning.instead and meaning.instead not in merged.meanings):
            raise Invalid(f"{own}: meanings.{name} needs a name under `en`, and its `instead` must be a meaning.")
    if extra := merged.values.keys() - built_in().values.keys():
        raise Invalid(f"{own}: {unknown('kind of value', min(extra), built_in().values)}")
    return merged


def _added(base: Any, more: Any, source: str, key: str = "") -> Any:
    if isinstance(base, dict):
        if not isinstance(more, dict):
            raise Invalid(f"{source}: {key or 'the file'} must hold `key: value` lines.")
        return base | {
            k: _added(base[k], v, source, f"{key}.{k}".lstrip(".")) if k in base else v for k, v in more.items()
        }
    if isinstance(base, list) and isinstance(more, list) and not key.endswith(".bands"):
        return [*more, *base]
    return f"{more}|{base}" if key.startswith("values.") else more


@cache
def _written() -> Any:
    return read_yaml(Path(__file__).with_name("lending.yaml"))
