"""What a column's values read as, whatever its heading."""

import re
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache
from heapq import nsmallest
from zlib import crc32

from iris_wot.warehouse.drafting.words import says, words

#: More values than this are no handful of categories.
HANDFUL = 12
_SAMPLE = 400


@dataclass(frozen=True)
class Looks:
    """Each is true of most of the values."""

    names: bool
    """Two capitalised words."""
    phrases: bool
    """A few words with no capital, which could be anything."""
    firms: bool
    serials: bool
    public: bool
    """Banks, their offices, or towns with their state."""
    countries: bool
    categories: bool


def looks(values: Collection[str]) -> Looks:
    sample = [value[:200] for value in nsmallest(_SAMPLE, values, key=lambda text: crc32(ascii(text).encode()))]

    def most(test: Callable[[str], object], share: float) -> bool:
        return bool(sample) and sum(bool(test(value)) for value in sample) >= share * len(sample)

    return Looks(
        names=most(lambda value: _is_name(value) or _is_firm(value), 0.8),
        phrases=most(lambda value: value.islower() and re.fullmatch("[a-z]+( [a-z]+){1,4}", words(value)), 0.8),
        firms=most(_is_firm, 0.5),
        serials=most(lambda value: re.fullmatch(r"(?!(19|20)\d\d$)[^\W\d]*[-/ ]?\d{3,}[^\W\d]?", value), 0.8),
        public=most(lambda value: says(value, "public") or re.search(r", [A-Z]{2}(-[A-Z]{2})*$", value), 0.6),
        countries=most(lambda value: words(value.partition(",")[0]) in _countries(), 0.7),
        categories=len(values) <= HANDFUL and most(_is_category, 0.6) and not any(map(_could_be_party, sample)),
    )


def _is_name(value: str) -> bool:
    return sum(word[0].isupper() for word in value.split()) > 1


def _is_firm(value: str) -> bool:
    """A legal form alone is a category."""
    return says(value.replace(".", ""), "legal") and len(value.split()) > 1


def _is_category(value: str) -> bool:
    """`Retail desk` is one, and `Acme Retail` is not."""
    known = [says(word, "kind") for word in value.split() if not word.islower() and words(word)]
    return (says(value, "kind") and all(known)) or (len(value) == 1 and not value.isdigit())


def _could_be_party(value: str) -> bool:
    return _is_firm(value) or (_is_name(value) and not _is_category(value))


@cache
def _countries() -> frozenset[str]:
    from babel import Locale

    return frozenset(words(name) for language in ("en", "fr") for name in Locale(language).territories.values())
