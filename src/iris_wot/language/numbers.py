"""Numbers, in digits or words, with their scale, unit and hedge.

| Category | Value | Example |
| --- | --- | --- |
| `number` | Decimal, with the digits as written | `1,200.50`, `eighty-eight` |
| `integer`, `ordinal`, `year` | int | `three`, `4th`, `1997` |
| `quantity` | Amount | `€5.2m`, `12%`, `40bp`, `a third`, `twice` |
| `amount` | Amount, perhaps hedged | `just under 5m`, `80 or more` |
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Literal

from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.lattice import Edge
from iris_wot.language.tokens import Token
from iris_wot.warehouse.catalog import Language

Unit = Literal["plain", "money", "percent", "points", "times"]
Relation = Literal["=", "about", "nearly", "just_under", "just_over", ">", ">=", "<", "<="]
BOUNDS = (">", ">=", "<", "<=")
MAX_DIGITS = 40
YEARS = range(1900, 2101)

_WRITTEN = {
    "en": re.compile(r"(?:[1-9][0-9]{0,2}(?:,[0-9]{3})+|[0-9]*)(?:\.[0-9]+)?"),
    # A point is a decimal mark in French too, unless it could part thousands.
    "fr": re.compile(r"[0-9]+(?:,[0-9]+|\.(?![0-9]{3}$)[0-9]+)?"),
}
_GROUP = re.compile(r"[0-9]{3}(?![0-9])")


@dataclass(frozen=True)
class Amount:
    """A number as it was written: `12.5%` is 0.125 with a step of 0.001."""

    value: Decimal
    step: Decimal = Decimal(1)
    """The place of the last digit."""
    unit: Unit = "plain"
    currency: str | None = None
    """A sign that several share has them all: `USD/CAD`."""
    relation: Relation = "="
    loose: bool = False
    """`a third` and `doubled` have no last digit."""


def digit_edges(tokens: Sequence[Token], language: Language) -> Iterator[Edge]:
    """Thousands may be parted by spaces, in either language."""
    for start, token in enumerate(tokens):
        text, end = token.text, start + 1
        if text.startswith("[F"):
            yield Edge(start, end, "cite", text[1:-1])
        if not (text[-1].isdigit() and text.isascii()):
            continue
        if len(text) == 4 and text.isdigit() and int(text) in YEARS:
            yield Edge(start, end, "year", int(text))
        grouped = len(text) <= 3 and text[0] != "0"
        while len(text) <= MAX_DIGITS and _WRITTEN[language].fullmatch(text):
            yield Edge(start, end, "digits", Decimal(text.replace(",", "" if language == "en" else ".")))
            if not (grouped and text.isdigit() and end < len(tokens) and _GROUP.match(tokens[end].text)):
                break
            text, end = text + tokens[end].text, end + 1


NUMBERS = Grammar()
rule, words = NUMBERS.rule, NUMBERS.words

_CARDINALS = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen sixteen seventeen "
    "eighteen nineteen",
    "zéro un{|e} deux trois quatre cinq six sept huit neuf dix onze douze treize quatorze quinze seize dix-sept "
    "dix-huit dix-neuf",
)
_TENS = (
    "twenty thirty forty fifty sixty seventy eighty ninety",
    "vingt trente quarante cinquante soixante - quatre-vingt{|s} -",
)
_ORDINALS = (
    "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth thirteenth fourteenth "
    "fifteenth sixteenth seventeenth eighteenth nineteenth twentieth",
    "premi{er|ers|ère|ères} {deuxième|second|seconde} troisième quatrième cinquième sixième septième huitième neuvième "
    "dixième onzième douzième treizième quatorzième quinzième seizième dix-septième dix-huitième "
    "dix-neuvième vingtième",
)
for _category, _lists, _first, _step in (("ones", _CARDINALS, 0, 1), ("tens", _TENS, 20, 10), ("nth", _ORDINALS, 1, 1)):
    for _at, (_en, _fr) in enumerate(zip(*map(str.split, _lists), strict=True)):
        words(_category, _first + _at * _step, en=_en, fr=_fr.strip("-"))
        if _category == "nth" and _at > 1:
            words("denominator", _at + 1, en=f"{_en}{{|s}}", fr=f"{_fr}{{|s}}" * (_at > 3))
words("denominator", 3, fr="tiers")
words("denominator", 4, en="quarter{|s}", fr="quart{|s}")
words("ones", 1, en="a single", fr="un seul, une seule")
words("ones", 12, en="a dozen", fr="une douzaine de")

words("scale", 3, "k", en="thousand", fr="mille, millier{|s}")
words("scale", 6, "m, mn, mio, million{|s}", en="mm, mln")
words("scale", 9, "bn, md, mds", en="b, bln, billion{|s}", fr="milliard{|s}, mrd")
words("scale", 12, "tn", en="trn, trillion{|s}")
words("unit", ("percent", -2), "%", en="percent, per cent, pct", fr="pour cent")
words("unit", ("points", -2), "pp, pt, pts, point{|s}", en="percentage point{|s}, ppt", fr="point{|s} de pourcentage")
words("unit", ("points", -4), "bp, bps", en="basis point{|s}", fr="pb, point{|s} de base")
words("unit", ("times", 0), "x, ×", en="times, fold", fr="fois")
words("currency", "EUR", "€, eur, euro{|s}")
words("currency", "USD", "usd, us$, $us, us dollar{|s}")
words("currency", "USD/CAD/AUD/NZD/SGD/HKD/TWD/MXN", "$")
words("currency", "USD/CAD/AUD/NZD/SGD/HKD/TWD", "dollar{|s}")
words("currency", "GBP", "£, gbp", en="pound{|s}{| sterling}, sterling", fr="livre{|s}{| sterling}")
words("currency", "CZK", "czk, kč", en="{|czech }{koruna|korunas|korun|crowns}", fr="couronne{|s}{| tchèques}")
words("currency", "CHF", "chf", en="{|swiss }franc{|s}", fr="franc{|s}{| suisses}")
words("currency", "JPY/CNY", "¥")
words("currency", "JPY", "jpy, yen{|s}")

words("hedge", "=", en="exactly, precisely, only, just, a mere, fully", fr="exactement, seulement, à peine")
words(
    "hedge",
    "about",
    "~",
    en="about, around, roughly, approximately, approx, some, close to, circa",
    fr="environ, env, quelque, autour de, à peu près, près de",
)
words("hedge", "nearly", en="nearly, almost", fr="presque, quasiment")
words(
    "hedge",
    "just_under",
    en="{just|a little|slightly|a shade} {under|below|short of|less than}",
    fr="un peu moins de, juste sous",
)
words(
    "hedge",
    "just_over",
    en="{just|a little|slightly|a shade} {over|above|more than}",
    fr="un peu plus de, juste au-dessus de",
)
words(
    "bound",
    ">",
    ">",
    en="over, above, {more|greater|higher} than, in excess of, upwards of",
    fr="plus de, au-dessus de, supérieur{|s|e|es} à",
)
words(
    "bound",
    "<",
    "<",
    en="under, below, {less|fewer|lower} than",
    fr="moins de, {en |au-}dessous de, inférieur{|s|e|es} à",
)
words("bound", ">=", ">=, ≥", en="at least, no {less|fewer} than", fr="au moins, pas moins de")
words("bound", "<=", "<=, ≤", en="at most, no more than", fr="au plus, pas plus de")
words("after", ">=", en="or {more|above|higher|over}", fr="{ou|et} plus")
words("after", "<=", en="or {less|fewer|below|lower|under}", fr="ou moins")
words("after", "about", en="or so", fr="environ")


def loosely(value: Decimal, unit: Unit) -> Amount:
    return Amount(value, Decimal(0), unit, loose=True)


words("quantity", loosely(Decimal("0.5"), "percent"), en="{|a |one }half", fr="la moitié")
words("quantity", loosely(Decimal(2), "times"), en="twice, double", fr="le double")
words("quantity", loosely(Decimal(3), "times"), en="triple", fr="le triple")


@rule("spelt", "<ones> | <tens> [<ones>]", fr="<tens> et <ones>")
def below_a_hundred(m: Match, tens: int = 0, ones: int = 0) -> int | None:
    """eighty-eight | vingt et un"""
    return tens + ones if not tens or ones < (20 if m.language == "fr" and tens in (60, 80) else 10) else None


@rule("spelt", en="(a | <ones>) hundred [[and] <spelt>]", fr="[<ones>] cent{|s} [<spelt>]")
def hundreds(m: Match, ones: int = 1, spelt: int = 0) -> int | None:
    """one hundred and five | deux cents"""
    return 100 * ones + spelt if spelt < 100 else None


@rule("number", "<digits> | <spelt>")
def number(m: Match, digits: Decimal | None = None, spelt: int = 0) -> Decimal:
    """1,200.50 | fourteen"""
    return Decimal(spelt) if digits is None else digits


@rule("number", en="<spelt> and a half")
def and_a_half(m: Match, spelt: int) -> Decimal:
    """one and a half"""
    return spelt + Decimal("0.5")


@rule("integer", "<number>")
def integer(m: Match, number: Decimal) -> int | None:
    """three"""
    return int(number) if number.as_tuple().exponent == 0 else None


@rule(
    "ordinal",
    "<nth> | <tens> <nth>",
    en="<integer> (st | nd | rd | th)",
    fr="<integer> (er | re | ère | e | ème | nd | nde)",
)
def ordinal(m: Match, nth: int = 0, tens: int = 0, integer: int = 0) -> int | None:
    """fourth | 21st | 2e"""
    return (tens + nth + integer) or None


@rule("quantity", "[<sign>] [<currency>] [<sign>] <number> [<scale>]", en="[<currency>] a <scale>", fr="<scale>")
def counted(
    m: Match, sign: int = 1, currency: str | None = None, number: Decimal | None = None, scale: int = 0
) -> Amount | None:
    """−€5.2m | 892 thousand | 25"""
    if number is None and len(m.text) < 5:
        return None
    if len(m.text) == 4 and m.text.isdigit() and int(m.text) in YEARS:
        return None
    return _scaled(sign * (Decimal(1) if number is None else number), scale, "money" if currency else "plain", currency)


@rule("quantity", "[<sign>] <number> [<scale>] <currency>", fr="[<sign>] <number> <scale> de <currency>")
def money_after(m: Match, number: Decimal, currency: str, sign: int = 1, scale: int = 0) -> Amount:
    """412,5 M€ | 5 million koruna"""
    return _scaled(sign * number, scale, "money", currency)


@rule("quantity", fr="[<sign>] <number> <scaled_currency>")
def money_in_one_word(m: Match, number: Decimal, scaled_currency: tuple[int, str], sign: int = 1) -> Amount:
    """412,5 MCZK"""
    return _scaled(sign * number, scaled_currency[0], "money", scaled_currency[1])


@rule("quantity", "[<sign>] <number> <unit>")
def with_a_unit(m: Match, number: Decimal, unit: tuple[Unit, int], sign: int = 1) -> Amount:
    """12.5% | 51bp | 4,5 fois"""
    return _scaled(sign * number, unit[1], unit[0])


words("sign", 1, "+")
words("sign", -1, "−", en="minus")


@rule("quantity", en="(a | <spelt>) <denominator>", fr="(le | [les] <spelt>) <denominator>")
def fraction(m: Match, denominator: int, spelt: int = 1) -> Amount | None:
    """a third | les trois quarts"""
    return loosely(Decimal(spelt) / denominator, "percent") if 0 < spelt < denominator else None


@rule("amount", "[<hedge> | <bound>] <quantity> | <quantity> <after>")
def hedged(m: Match, quantity: Amount, hedge: Relation = "=", bound: Relation = "=", after: Relation = "=") -> Amount:
    """just under 5m | plus de la moitié | 80 or more"""
    relation = next((each for each in (hedge, bound, after) if each != "="), None)
    return replace(quantity, relation=relation) if relation else quantity


def _scaled(number: Decimal, power: int, unit: Unit, currency: str | None = None) -> Amount:
    # A bare zero is exact. Rounded to its last digit, it would be true of any rate below 50%.
    exact = not number and unit == "plain" and not power
    step = Decimal(0) if exact else Decimal(1).scaleb(int(number.as_tuple().exponent) + power)
    return Amount(number.scaleb(power), step, unit, currency)
