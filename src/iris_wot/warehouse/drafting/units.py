"""What numbers are in: their currency, their scale, and whether a percentage is written as 4.5 or 0.045."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from babel.numbers import is_currency

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import NO_CURRENCY
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.words import term

#: ISO 4217's code for no currency.

_USUAL = ("EUR", "USD", "GBP", "CHF", "CAD", "JPY", "CZK")
_SYMBOLS = {"€": "EUR", "EURO": "EUR", "EUROS": "EUR", "$": "USD", "£": "GBP", "¥": "JPY", "KČ": "CZK"}
_CODE = rf"euros?|kč|{'|'.join(_USUAL)}"
_CURRENCY = re.compile(rf"(?i)([€$£¥])|(?<![a-z])[km]?({_CODE})(?![a-z])")
_DUST = re.compile(r"[0-9][eE]-[0-9]|[.,][0-9]*(0000|9999)[0-9]{3}")
_SIGN = rf"([€$£]|{_CODE})"
_SCALES = {
    factor: re.compile(rf"(?i)(?<![a-z0-9])({words}|{short} ?{_SIGN}|{_SIGN} ?{short}|\({short}\))(?![a-z0-9])")
    for factor, words, short in (
        (1000, "thousands|milliers|'000s?|000s", "(k|(?<![0-9][ ,.])000)"),
        (1_000_000, "millions", "(m|mn|mio)"),
        (1_000_000_000, "billions|milliards", "(bn|mds?)"),
    )
}


@dataclass
class Units:
    currency: str = NO_CURRENCY
    money: set[Field] = field(default_factory=set)
    values: dict[Field, str] = field(default_factory=dict)
    """For a column that is not in base units, the expression that is."""
    kept: tuple[Field, str] | None = None
    """The column of currencies, and the one whose rows are kept."""


def read_units(fields: Sequence[Field], title: str, interview: Interview) -> Units:
    amounts = [each for each in fields if each.role == "amount"]
    own = {each: _own_currency(each) for each in amounts}
    units = Units()
    told = interview.answer("currency")
    if told is not None and not is_currency(told := _SYMBOLS.get(told.upper(), told.upper())):
        raise Invalid(f"currency cannot be {told[:20]!r}. Give an ISO 4217 code, such as EUR.")
    column = _currency_column(fields, own, units, interview)
    found = column or next(filter(None, own.values()), None) or next(iter(_currencies(title)), None)
    units.currency = told or found or NO_CURRENCY
    priced = [each for each in amounts if each.role == "amount" and (own[each] or each.told or _is_money(each))]
    if units.currency != NO_CURRENCY:
        units.money = {each for each in priced if own[each] in (None, found, units.currency)}
        if priced and not told:
            interview.assume(f"Amounts are in {units.currency}, as the file says.")
    elif priced and not told:
        interview.assume("The file names no currency, so amounts show as plain numbers until you name one.")
        interview.ask("currency", "Which currency are the amounts in?", {code: code for code in _USUAL})
    _read_scales(amounts, title, units, interview)
    for each in priced:
        # Money is rounded to the cent, and a plain number is not, so it would show what floats left in the file.
        if each not in units.money and each not in units.values and _DUST.search(" ".join(each.tally.seen)):
            units.values[each] = f"round({term(each.name)}, 6)"
    _read_percentages([each for each in fields if each.role == "percent"], units, interview)
    return units


def _is_money(each: Field) -> bool:
    numbers = each.numbers()
    return each.says("money") or not all(number.is_integer() for number in numbers) or max(numbers, default=0) > 999


def _currencies(text: str) -> list[str]:
    found = ((sign or code).upper() for sign, code in _CURRENCY.findall(text))
    return list(dict.fromkeys(_SYMBOLS.get(each, each) for each in found))


def _own_currency(each: Field) -> str | None:
    written = _currencies(" ".join(set(re.sub(r"[0-9.,]+", " ", " ".join(each.tally.seen)).split())))
    if len(written) > 1:
        raise Invalid(f"Column {each.heading!r} mixes {' and '.join(sorted(written))}. Convert it to one currency.")
    return next(iter(_currencies(each.heading) + written), None)


def _currency_column(
    fields: Sequence[Field], own: dict[Field, str | None], units: Units, interview: Interview
) -> str | None:
    column = next((each for each in fields if each.role == "dimension" and each.says("currency")), None)
    if column is None:
        return None
    codes = {value: _SYMBOLS.get(value.upper(), value.upper()) for value in column.tally.seen if value}
    codes = {value: code for value, code in sorted(codes.items()) if is_currency(code)}
    unmarked = [each for each, currency in own.items() if not currency]
    if len(set(codes.values())) < 2 or not unmarked:
        return next(iter(codes.values()), None) if unmarked else None
    choices = {code: f"Keep only the rows in {code}" for code in codes.values()}
    choices["converted"] = "Keep all: the amounts are already converted to one currency"
    answer = interview.answer("currencies", choices)
    if answer is None and len(unmarked) < len(own):
        for each in unmarked:
            each.leave_out("in several currencies")
    elif answer is None:
        text = f"{column.heading!r} holds several currencies, which cannot be added up. Which rows are wanted?"
        interview.block("currencies", text, choices)
    elif answer != "converted":
        units.kept = column, ", ".join(f"'{value}'" for value, code in codes.items() if code == answer)
        interview.assume(f"Rows that are not in {answer} are left out.")
        return answer
    return None


def _read_scales(amounts: Sequence[Field], title: str, units: Units, interview: Interview) -> None:
    options = ("1", *map(str, _SCALES))
    everything = interview.answer("scale", options)
    scaled: dict[int, list[str]] = {}
    for each in amounts:
        told = interview.answer(f"scale.{each.name}", options) or everything
        texts = [each.heading.replace("_", " "), *([] if _currencies(each.heading) else [title])]
        shown = next((factor for text in texts for factor, words in _SCALES.items() if words.search(text)), 1)
        if (factor := int(told or shown)) > 1:
            units.values[each] = f"{term(each.name)} * {factor}"
            scaled.setdefault(factor, []).append(each.heading)
    for factor, headings in scaled.items():
        interview.assume(f"Multiplied by {factor:,}: {listed(headings)}. To change it: scale=1.")


def _read_percentages(rates: Sequence[Field], units: Units, interview: Interview) -> None:
    for each in rates:
        if each.tally.share(lambda value: "%" in value) > 0.5:
            continue
        sizes = sorted(map(abs, each.numbers())) or [0]
        sample = sizes[len(sizes) * 9 // 10]
        choices = {"points": f"{sample:g}%", "fraction": f"{sample * 100:g}%"}
        told = interview.answer(f"percent.{each.name}", choices)
        # Only a loan-to-value or the like passes 1 as a fraction.
        reading = told or ("points" if sample > (2.5 if each.says("steep") else 1) else "fraction")
        if reading == "points":
            units.values[each] = f"{term(each.name)} / 100"
        if not told:
            interview.assume(f"In {each.heading!r}, {sample:g} means {choices[reading]}.")
            if reading == "fraction" and (sample > 0.2 or "%" in each.heading):
                interview.ask(f"percent.{each.name}", f"What does {sample:g} mean in {each.heading!r}?", choices)
