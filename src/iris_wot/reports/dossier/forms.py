"""Sentences of a fixed form. Names and numbers become tokens, and a pattern must then match the whole of what is left:

    Within Lyon, Trade contributed +0.4 points [F2].   ->   within E0, E1 contributed N0

So no word goes unread, and a sentence in other words is never taken for one of these.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from functools import cache
from typing import Any

from babel.numbers import get_currency_symbol

from iris_wot.reports.claims.claim import Amount, Unit
from iris_wot.warehouse.catalog import Language

#: By spelling: a token's kind, which is one capital letter, and whatever it may mean.
Lexicon = Mapping[str, tuple[str, list[Any]]]

MAX_SENTENCE = 1_000

# Each keeps the text's length, so that offsets hold in the original.
_PLAIN = str.maketrans({"\u00a0": " ", "\u202f": " ", "'": "’", "−": "-", "\t": " "})
_DIGITS = {"en": r"(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?", "fr": r"(?:\d{1,3}(?: \d{3})+|\d+)(?:,\d+)?"}
_POWERS = {"k": 3, "m": 6, "M": 6, "million": 6, "millions": 6, "bn": 9, "Md": 9, "billion": 9, "tn": 12}
_UNITS: dict[str, tuple[Unit, int]] = {
    "%": ("percent", -2),
    "basis points?|points? de base|bps?": ("points", -4),
    "percentage points?|points? de pourcentage|points?|pp|pts?": ("points", -2),
}
_END = re.compile(r"(?<=[.!?])\s+(?=[^a-zà-ÿ])|\n\s*")


@dataclass(frozen=True)
class Number:
    amount: Amount
    cite: str | None
    text: str


@dataclass
class Skeleton:
    shape: str = ""
    tokens: dict[str, Any] = field(default_factory=dict)

    def all(self, text: str | None) -> list[Any]:
        """What the tokens in a piece of the shape stand for."""
        return [self.tokens[name] for name in re.findall(r"[A-Z]\d+", text or "")]


class Reader:
    """For one text, since only the names that it holds are looked for."""

    def __init__(self, text: str, lexicon: Lexicon, currency: str) -> None:
        folded = text.translate(_PLAIN).casefold()
        plain = ((name.translate(_PLAIN), sense) for name, sense in lexicon.items() if name.strip())
        self._known = {name: sense for name, sense in plain if name.casefold() in folded}
        spellings = "|".join(map(re.escape, sorted(self._known, key=len, reverse=True))) or "(?!)"
        self._names = rf"(?<!\w)(?P<name>{spellings})(?!\w)"
        self._currency = currency

    def split(self, text: str) -> Iterator[tuple[int, int]]:
        """Where each sentence starts and ends. A full stop inside a name ends none."""
        masked = re.sub(self._names, lambda match: "X" * len(match[0]), text.translate(_PLAIN))
        start = 0
        for end, following in [*(match.span() for match in _END.finditer(masked)), (len(text), 0)]:
            if text[start:end].strip():
                yield start, end
            start = following

    def skeleton(self, sentence: str, language: Language) -> Skeleton:
        text, found, done = " ".join(sentence.translate(_PLAIN).split()), Skeleton(), 0
        if len(text) > MAX_SENTENCE:
            return found
        for match in re.finditer(f"{self._names}|{_number(language, self._currency)}", text):
            kind, value = self._known[match["name"]] if match["name"] else ("N", self._number(match, language))
            name = f"{kind}{len(found.tokens)}"
            found.tokens[name] = value
            found.shape += text[done : match.start()].lower() + name
            done = match.end()
        found.shape = (found.shape + text[done:].lower()).removesuffix(".").replace(" :", ":").replace(" ;", ";")
        return found

    def _number(self, match: re.Match[str], language: Language) -> Number:
        digits = Decimal(match["digits"].replace(" ", "").replace(",", "." if language == "fr" else ""))
        money = bool(match["before"] or match["after"])
        units = (sense for words, sense in _UNITS.items() if re.fullmatch(words, match["unit"] or ""))
        unit, power = next(units, ("money" if money else "plain", 0))
        power += _POWERS.get(match["scale"], 0)
        value = (-digits if match["sign"] == "-" else digits).scaleb(power)
        step = Decimal(1).scaleb(int(digits.as_tuple().exponent) + power)
        return Number(Amount(value, step, unit, self._currency if money else None), match["cite"], match[0])


def form(pattern: str) -> re.Pattern[str]:
    """`<N:share>` is a token of kind N in the group `share`, and `<E>` one in no group."""
    named = re.sub(r"<([A-Z]):(\w+)>", r"(?P<\2>\1\\d+)", pattern)
    return re.compile(re.sub(r"<([A-Z])>", r"\1\\d+", named))


def enter(lexicon: dict[str, tuple[str, list[Any]]], kind: str, spellings: Iterable[str], meaning: Any) -> None:
    """Each spelling also as it would open a sentence. The kind that was entered first keeps a spelling."""
    for spelling in {form for each in spellings for form in (each, each[:1].upper() + each[1:])}:
        held, meanings = lexicon.setdefault(spelling, (kind, []))
        if held == kind and meaning not in meanings:
            meanings.append(meaning)


@cache
def _number(language: Language, currency: str) -> str:
    symbol = f"{re.escape(get_currency_symbol(currency, 'en'))}|{re.escape(currency)}"
    scales = "|".join(sorted(_POWERS, key=len, reverse=True))
    return (
        rf"(?P<sign>[-+])?(?:(?P<before>{symbol}) ?)?(?<![\w.,])(?P<digits>{_DIGITS[language]})"
        rf"(?: ?(?P<scale>{scales})(?![a-z]))?(?: ?(?:(?P<after>{symbol})|(?P<unit>{'|'.join(_UNITS)})(?!\w)))?"
        r"(?: ?\[(?P<cite>F[1-9]\d*)\])?"
    )
