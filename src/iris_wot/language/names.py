"""The ways in which people write the name of a value: in full, shortened, translated."""

import re
from collections.abc import Iterator
from enum import IntEnum
from functools import cache
from pathlib import Path
from typing import NamedTuple

from iris_wot.documents import read_yaml
from iris_wot.language.tokens import Phrase, fold, phrase
from iris_wot.warehouse.catalog import Dimension
from iris_wot.warehouse.source import Value

_LEGAL_FORM = re.compile(
    r"[ ,]+(national association|n\.? ?a|inc|ltd|llc|plc|f\.?s\.?b|s\.?s\.?b|s\.?a\.?s?|ag|gmbh)\.?$", re.IGNORECASE
)


_PUNCTUATION = frozenset(",-()")
_JOINTS: dict[str, list[Phrase]] = {
    "and": [("&",), ("and", "the")],
    "&": [("and",)],
    "et": [("et", "le"), ("et", "la"), ("et", "les")],
}


class Fit(IntEnum):
    """How surely a phrase names a value. The surest wins."""

    EXACT = 0
    ALIAS = 1
    """Given by the catalog. One alias on several values names them all."""
    FORMAL = 2
    """The name without its legal form or article, in another language, or as it used to be."""
    SHORT = 3
    """The part before a comma or a dash."""
    GUESS = 4
    """The part before the dimension's own noun ("Essex" for Essex Bank). It is always asked about."""


class Pick(NamedTuple):
    """The values of one dimension that some words name."""

    dimension: str
    values: tuple[Value, ...]
    fit: Fit = Fit.EXACT
    either: bool = False
    """The words mean one of `values` and do not say which, as with a name that several banks share."""
    listed: bool = False
    """They were named one by one."""


def spellings(dimension: Dimension, value: Value) -> Iterator[tuple[Phrase, Fit]]:
    name, aliases = value.name, dimension.aliases.get(value.name, ())
    plain = _LEGAL_FORM.sub("", name)
    head, *rest = re.split(r",| - | \(", plain, maxsplit=1)
    forms = [(name, Fit.EXACT), *((alias, Fit.ALIAS) for alias in aliases)]
    forms += [(other, Fit.FORMAL) for other in {plain, plain.removeprefix("The "), *value.former_names} - {name}]
    forms += [(other, Fit.FORMAL) for known in (head, *aliases) for other in _translations().get(fold(known), ())]
    if plain != name:
        forms += [(f"{plain}{form}", Fit.FORMAL) for form in (", N.A.", ", NA") if "ssociation" in name]
    if rest:
        forms.append((head, Fit.SHORT))
        if "," in plain:
            forms.append((f"{rest[0]} {head}", Fit.FORMAL))
    for text, fit in forms:
        words = phrase(text)
        yield from ((variant, fit) for variant in _variants(words))
        if fit <= Fit.ALIAS and not dimension.key_label and words and len(words[-1]) > 3 and words[-1].isalpha():
            yield (*words[:-1], words[-1].removesuffix("s") if words[-1].endswith("s") else words[-1] + "s"), Fit.FORMAL
    words = phrase(plain.removeprefix("The "))
    if (noun := fold(dimension.label.en)) in words[1:]:
        yield words[: words.index(noun, 1)], Fit.GUESS


def _variants(words: Phrase) -> set[Phrase]:
    """Without its punctuation, and with its two halves joined in the other ways that people join them."""
    bare = tuple(word for word in words if word not in _PUNCTUATION)
    joints = (at for at, word in enumerate(bare) if word in _JOINTS)
    return {words, bare, *((*bare[:at], *other, *bare[at + 1 :]) for at in joints for other in _JOINTS[bare[at]])}


@cache
def places() -> frozenset[str]:
    """Every word in the name of a country or a large city. None is ever corrected into another."""
    from babel import Locale
    from babel.core import get_global

    names = [name for language in ("en", "fr") for name in Locale(language).territories.values()]
    return frozenset(word for name in (*names, *get_global("zone_territories")) for word in phrase(name))


@cache
def _translations() -> dict[str, list[str]]:
    from babel import Locale

    french = Locale("fr").territories
    names = {
        fold(name.replace("&", "and").replace("’", "'")): [french[code]]
        for code, name in Locale("en").territories.items()
        if code.isalpha() and code in french
    }
    for name, others in read_yaml(Path(__file__).with_name("places.yaml")).items():
        names.setdefault(fold(name), []).extend(others)
    return names
