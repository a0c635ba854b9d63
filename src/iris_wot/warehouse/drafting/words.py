"""What a heading says: its cues, its name in a catalog, and what people call it in either language."""

import re
import unicodedata
from collections.abc import Collection, Container, Sequence
from functools import cache, lru_cache
from itertools import count
from pathlib import Path
from typing import Any, Literal, NamedTuple

from iris_wot.documents import read_yaml

#: The cells of a column that says yes or no.
YES, _NO = ("1", "y", "yes", "true", "t", "o", "oui", "vrai"), ("0", "n", "no", "false", "f", "non", "faux")
LINKS = {"de", "du", "des", "d", "la", "le", "l", "of", "the"}
_NAMING = re.compile(
    r"(?i)(ids?|uuid|key|r[ée]f\.?|r[ée]f[ée]rence|identifi(ant|er)|code|cd|no\.?|nr|nbr?|n[°º]?|num|num[ée]ro|number|#"
    r"|name|nom|libell[ée]|label|de|du|la|le|of)"
)
_MONEY = r"[€$£]|eur(os?)?|usd|gbp|chf|czk|cad|jpy"
_UNITS = re.compile(
    rf"(?i)\(.*?\)|\[.*?\]|(?<=\s)((in|en) )?([km]?({_MONEY})[km]?|%|pct|thousands|milliers|millions)(?=\s|$)"
)


class Names(NamedTuple):
    en: str
    fr: str
    others: tuple[str, ...] = ()

    @property
    def text(self) -> str | dict[str, str]:
        """As a catalog writes it."""
        return self.en if self.en == self.fr else {"en": self.en, "fr": self.fr}

    def plural(self) -> "Names":
        english = re.sub(r"(?<=[^aeiou])y$", "ie", self.en) + (
            "es" if self.en.endswith(("us", "ss", "ch", "x")) else "s"
        )
        head, gap, rest = self.fr.partition(" ")
        head = head if head.endswith(("s", "x")) else re.sub("al$", "aux", head) if head.endswith("al") else head + "s"
        english = self.en if re.search("[^us]s$", self.en) else english
        return Names(english, english if self.fr == self.en else head + gap + rest)


@lru_cache(maxsize=4096)
def words(heading: str) -> str:
    bare = re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", _spaced(heading).lower()))
    return " ".join(re.findall(r"[a-z0-9]+", bare))


def says(heading: str, cue: str) -> bool:
    return bool(_cue(cue).search(words(heading)))


def is_flag(values: Collection[str]) -> bool:
    said = {re.sub(r"[.,]0+$", "", value.casefold()) for value in values}
    return bool(said) and said <= {*YES, *_NO} and len(said & {*YES}) < 2 and len(said & {*_NO}) < 2


def whom(heading: str) -> Literal["customer", "related"] | None:
    """Whom its values name or number: `Nom de l'emprunteur` a customer, `Guarantor` another, `Client type` nobody."""
    rest = " ".join(word for word in words(heading).split() if not says(word, "naming"))
    return "customer" if says(rest, "customer") else "related" if says(rest, "related") else None


def may_name(heading: str) -> bool:
    """Whether its values could be parties: `Company name`, `Intitulé du compte`, `Client name / branch`."""
    head = re.split(r"(?i)[/(,&+]| - | (?:and|et) ", heading)[0]
    rest = " ".join(word for word in words(head).split() if not says(word, "naming"))
    return bool(whom(head)) or says(head, "entity") or says(rest, "entity")


def slug(heading: str, taken: Container[str] = ()) -> str:
    """A name that a catalog allows, and that SQL does not read as something else."""
    base = words(heading).replace(" ", "_")[:44].strip("_")
    base = base if base[:1].isalpha() and base not in ("true", "false", "null") else f"column_{base}".strip("_")
    return next(name for n in count(1) if (name := base if n == 1 else f"{base}_{n}") not in taken)


def label(heading: str) -> str:
    """As a sentence would have it, and without its unit: `Encours (k€)` is `encours`."""
    spaced = _spaced(heading)
    parts = (_UNITS.sub(" ", spaced).strip() or spaced).split()
    shouted = spaced.isupper() and len(spaced) > 4
    short = {part for part in parts if says(part, "acronym") or (part.isupper() and len(part) < 5 and not shouted)}
    return " ".join(part.upper() if part in short else part.lower() for part in parts)[:80]


def subject(heading: str) -> str:
    """What it names or numbers: `N° de prêt` is `prêt`, and `Branch name` is `branch`."""
    parts = label(heading).split()
    for end in (0, -1):
        while parts and _NAMING.fullmatch(parts[end]):
            del parts[end]
    return re.sub("^[dl]['’]", "", " ".join(parts))


def spelt_out(text: str) -> str:
    """A group's name as a core system cuts it short: `br` is the branch."""
    return " ".join(_lists()["terse"].get(word.casefold(), word) for word in text.split())


def states(heading: str, values: Sequence[str]) -> dict[str, list[str]]:
    """By code, the name of each state of the USA, if that is what the column holds."""
    names = _lists()["states"]
    known = {value: [names[value]] for value in values if value in names}
    return known if {"state", "st"} & set(words(heading).split()) and len(known) >= max(2, 0.9 * len(values)) else {}


def kind_of(heading: str) -> str:
    """What its values are kinds of: `Rate type` has a `fixed rate`, and `Nature du taux` a `taux fixe`."""
    found = re.fullmatch(r"(\w+) (?:type|kind)|(?:type|kind|nature) (?:of|de|du) (\w+)", label(heading))
    what = found and (found[1] or found[2])
    return what if what and not says(what, "thing") and not says(what, "holder") else ""


def without_span(text: str) -> str:
    """`age in years` is the age, and `fees in the month` are the fees. Empty if it names no span."""
    found = re.fullmatch(r"(.+) (in (the )?(years|months?|days|period)|en (années|mois|jours)|du mois|[0-9]+m)", text)
    return found[1] if found else ""


def counted(heading: str) -> str:
    """`Nb de prêts` counts `prêt`."""
    parts = [part for part in label(heading).replace("’", "'").split() if not says(part, "counting")]
    text = " ".join(parts).removeprefix("d'")
    return text.removesuffix("s") if names(text.removesuffix("s")).others else text


def term(name: str) -> str:
    """A column's name inside an expression, where it might be one of SQL's keywords."""
    from sqlglot import Tokenizer  # here, since every process imports this module and few draft a catalog

    return f'"{name}"' if name.upper() in Tokenizer.KEYWORDS or name in ("if", "any", "cast") else name


def names(text: str) -> Names:
    fitting = [alike for alike in _lists()["terms"] if _key(text) in map(_key, alike)]
    if not fitting:
        return Names(text, text)
    english, french, *others = min(fitting, key=lambda alike: list(map(_key, alike)).index(_key(text)))
    return Names(english, french, (text, *others))


def _key(text: str) -> tuple[str, ...]:
    return tuple(word for word in words(text).split() if word not in LINKS)


def _spaced(heading: str) -> str:
    return " ".join(
        re.sub(
            r"(?<=[a-z]{2})(?=[A-Z])|(?<=[A-Z][a-z])(?=[A-Z][a-z]{2})|[_\x00-\x1f]|(?<=\w)\.(?=\w{2})",
            " ",
            heading[:200],
        ).split()
    )


@cache
def _cue(name: str) -> re.Pattern[str]:
    return re.compile(rf"(?<![a-z])({_lists()['cues'][name]})(?![a-z])")


@cache
def _lists() -> Any:
    return read_yaml(Path(__file__).with_name("words.yaml"))
