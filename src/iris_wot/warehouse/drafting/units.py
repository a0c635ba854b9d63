"""What numbers are in: their currency, their scale, and whether a percentage is written as 4.5 or 0.045."""

import re
from collections.abc import Sequence
from decimal import Decimal
from functools import cache

from babel import Locale
from babel.numbers import get_currency_name, is_currency

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import NO_CURRENCY, Text
from iris_wot.warehouse.drafting.cells import number
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, both, listed
from iris_wot.warehouse.drafting.lending import Lending
from iris_wot.warehouse.drafting.studied import CURRENCY
from iris_wot.warehouse.drafting.words import words

USUAL = ("EUR", "USD", "GBP", "CHF", "CAD", "JPY", "CZK")
SCALES = ("1", "1000", "1000000", "1000000000")

_SYMBOLS = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "$": "USD", "£": "GBP", "¥": "JPY", "KČ": "CZK", "YEN": "JPY"}
_CODE = rf"euros?|kč|{'|'.join(USUAL)}"
_CURRENCY = re.compile(rf"(?i)([€$£¥])|(?<![a-z])[km]?({_CODE})(?![a-z])")
_DUST = r"[0-9][eE]-[0-9]|[.,][0-9]*(0000|9999)[0-9]{3}"
_SIGN = rf"([€$£]|{_CODE})"
_SCALES = {
    factor: re.compile(rf"(?i)(?<![a-z0-9])({words}|{short} ?{_SIGN}|{_SIGN} ?{short}|\({short}\))(?![a-z0-9])")
    for factor, words, short in (
        (1000, "thousands|milliers|'000s?|000s", "(k|(?<![0-9][ ,.])000)"),
        (1_000_000, "millions", "(m|mn|mio)"),
        (1_000_000_000, "billions|milliards", "(bn|mds?)"),
    )
}
#: A rate of interest below this is not in points, and none above it is a fraction.
_HIGHEST_FRACTION = 0.4


def read_units(fields: Sequence[Field], title: str, lending: Lending, interview: Interview) -> str | None:
    """Gives the one currency that the file names for its amounts, if it does."""
    amounts = [each for each in fields if each.role == "amount"]
    # One format over every amount says less than a column that gives each row's currency.
    alike = len({tuple(each.tally.currencies) for each in amounts}) == 1
    by_row = alike and any((each.says("currency") or each.meaning == CURRENCY) and each.distinct > 1 for each in fields)
    for each in amounts:
        own, told = _own_currency(each, by_row=by_row), interview.answer(f"unit.{each.name}", ("money", "number"))
        priced = told == "money" if told else bool(own or each.told or each.meaning or _is_money(each))
        each.found |= {"currency": own, "priced": priced, "dusty": bool(each.tally.matching(_DUST))}
    _read_scales(amounts, title, interview)
    for each in fields:
        if each.role == "percent":
            _read_percentage(each, lending, interview)
        elif each.role == "dimension" and each.declared["type"] == "text" and each.distinct <= 200:
            _read_currencies(each)
    return next(filter(None, (each.found["currency"] for each in amounts)), None) or next(iter(named_in(title)), None)


def code_of(text: str) -> str | None:
    """`€`, `eur` and `Euro` are all EUR."""
    code = _SYMBOLS.get(text.upper(), text.upper())
    return code if is_currency(code) else _by_name().get(words(text).removesuffix("s"))


def currency_names(values: Sequence[str]) -> dict[str, list[str]]:
    """By code, as a question says them: `euros`, `Swiss francs`, `francs suisses`."""
    return {
        code: sorted({get_currency_name(code, count, language) for count in (1, 2) for language in ("en", "fr")})
        for code in values
        if is_currency(code)
    }


def named_in(text: str) -> list[str]:
    found = ((sign or code).upper() for sign, code in _CURRENCY.findall(text))
    return list(dict.fromkeys(_SYMBOLS.get(each, each) for each in found))


@cache
def _by_name() -> dict[str, str]:
    named = (pair for language in ("en", "fr") for pair in Locale(language).currencies.items())
    return {words(name).removesuffix("s"): code for code, name in named}


def _is_money(each: Field) -> bool:
    return each.says("money") or not each.is_whole or max(each.numbers, default=0) > 999


def _own_currency(each: Field, *, by_row: bool) -> str | None:
    """None too where its cells have several, which the survey then gives in a column of their own."""
    written = each.tally.currencies
    named = named_in(each.tally.heading.replace("_", " ")) + ([] if by_row else written)
    return None if len(written) > 1 else next((code for code in named if code != NO_CURRENCY), None)


def _read_currencies(each: Field) -> None:
    spelt = each.declared.get("respell", {})
    headed = each.says("currency") or each.meaning == CURRENCY
    if each.meaning not in ("", CURRENCY) or not (headed or each.distinct <= 40):
        return
    values = [value for value in each.tally.seen if value]
    codes = {value: code_of(value) for value in values if headed or len(value) == 3 or value.upper() in _SYMBOLS}
    # Under another heading, `ALL` and `TOP` are as likely to be anything else.
    if headed or (len(codes) == len(values) and all(codes.values()) and set(codes.values()) & set(USUAL)):
        each.meaning = CURRENCY
        respell = spelt | {value: code for value, code in codes.items() if code}
        each.declared |= {"respell": {value: code for value, code in respell.items() if value != code}}


def _read_scales(amounts: Sequence[Field], title: str, interview: Interview) -> None:
    everything = interview.answer("scale", SCALES)
    scaled: dict[int, list[str]] = {}
    for each in amounts:
        told, heading = interview.answer(f"scale.{each.name}", SCALES) or everything, each.tally.heading
        texts = [heading.replace("_", " "), *([] if named_in(heading) else [title])]
        shown = next((factor for text in texts for factor, words in _SCALES.items() if words.search(text)), 1)
        if (factor := int(told or shown)) > 1:
            each.declared["times"] = Decimal(factor)
            scaled.setdefault(factor, []).append(heading)
    for factor, headings in scaled.items():
        interview.assume(f"Multiplied by {factor:,}: {listed(headings)}. To change it: scale=1.")


def _read_percentage(each: Field, lending: Lending, interview: Interview) -> None:
    """Of the cells that have no `%`."""
    key = f"percent.{each.name}"
    told = interview.answer(key, ("points", "fraction", "mixed"))
    bare = (value for value in each.tally.seen[:3000] if "%" not in value and value not in each.found.get("codes", ()))
    sizes = sorted(abs(found) for value in bare if (found := number(value)))
    if not sizes:
        return
    steep = each.says("steep") or (each.meaning in lending.meanings and lending.meanings[each.meaning].steep)
    reading, rivals = (told, []) if told else _likely(each, sizes, 2.5 if steep else 1)
    each.found |= {"points": reading == "points", "mixed": reading == "mixed"}
    if reading == "points":
        each.declared["times"] = Decimal("0.01")
    sample = sizes[0] if "mixed" in rivals else sizes[len(sizes) * 9 // 10]
    choices = {
        "points": Text(en=f"{sample:g}%"),
        "fraction": Text(en=f"{sample * 100:g}%"),
        "mixed": Text(
            en=f"{sample * 100:g}%, and {sizes[-1]:g} is {sizes[-1]:g}%",
            fr=f"{sample * 100:g}%, et {sizes[-1]:g} vaut {sizes[-1]:g}%",
        ),
    }
    if rivals:
        text = both("What does {1} mean in {0}?", "Que signifie {1} dans {0} ?", each.heading, f"{sample:g}")
        interview.doubt(key, text, {name: choices[name] for name in (reading, *rivals)}, [each.name])
    elif not told:
        interview.assume(f"In {each.heading!r}, {sample:g} means {choices[reading].en}.")


def _likely(each: Field, sizes: list[float], highest: float) -> tuple[str, list[str]]:
    """The likeliest reading, and the others that cannot be ruled out."""
    signed, usual = bool(each.tally.matching("%")), sizes[len(sizes) * 9 // 10]
    if usual > highest or (signed and sizes[-1] > highest):
        # 0.045 among 4.5 and 5.1 is either a tiny rate or another way to write one.
        small, gap = sizes[0] < 0.2 * highest, not any(0.2 * highest <= size <= highest for size in sizes)
        return "points", ["mixed"] if small and gap and not signed else ["fraction"] if small and signed else []
    if sizes[-1] > highest and each.meaning == "rate":
        return "points", ["mixed"]
    if each.like and each.like.points is not None:
        return "points" if each.like.points else "fraction", []
    headed = "%" in each.heading or each.says("points")
    sure = usual <= (_HIGHEST_FRACTION if each.meaning == "rate" else highest if highest > 1 else 0.2)
    return "fraction", ["points"] if signed or (headed and highest == 1) or not sure else []


def one_currency(codes: set[str], what: str) -> str | None:
    if len(codes) > 1:
        raise Invalid(
            f"{what} are in {' and '.join(sorted(codes))}, and are never added up. Give each row its currency in a "
            "column, or import them under different names."
        )
    return next(iter(codes), None)
