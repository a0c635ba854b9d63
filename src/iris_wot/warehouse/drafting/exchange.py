"""Amounts in several currencies are converted by a table of rates, or kept apart. They are never added."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from iris_wot.errors import Invalid
from iris_wot.warehouse.catalog import NO_CURRENCY, Reference, Text
from iris_wot.warehouse.drafting.books import Book
from iris_wot.warehouse.drafting.defaults import literal
from iris_wot.warehouse.drafting.draft import Draft
from iris_wot.warehouse.drafting.interview import Interview, both, listed
from iris_wot.warehouse.drafting.studied import CURRENCY, MEASURES, StudiedColumn, StudiedTable
from iris_wot.warehouse.drafting.units import USUAL, code_of, named_in, one_currency
from iris_wot.warehouse.drafting.words import term, words

_WAYS = {
    "multiply": ("{} for one unit of the other currency", "Des {} pour une unité de l'autre devise"),
    "divide": ("Units of the other currency for one {}", "Des unités de l'autre devise pour un {}"),
}
#: By whether they are dated.
_RATES_OF = {True: ("of each row's date", "de la date de chaque ligne"), False: ("of one date", "d'une seule date")}


@dataclass(frozen=True)
class Exchange:
    """For one table."""

    apart: str = ""
    """Its column of currencies, where amounts stay in their own."""
    factor: str = ""
    """What follows an amount to convert it."""
    reference: dict[str, Reference] = field(default_factory=dict)
    words: Text = field(default_factory=lambda: Text(en=""))
    doubts: tuple[str, ...] = ()
    kept: str = ""
    """The test for its rows, where only one currency is wanted."""
    overruled: str | None = None
    """The currency that its file names, where the user has said another."""


def currency_column(table: StudiedTable) -> StudiedColumn | None:
    return next((each for each in table.of("dimension") if each.meaning == CURRENCY), None)


def currencies_in(table: StudiedTable) -> set[str]:
    return {code for file in table.files for code in file.currencies}


def catalog_currency(tables: Sequence[StudiedTable], rates: StudiedTable | None, interview: Interview) -> str:
    """That of the reports."""
    told = interview.answer("currency")
    if told is not None and not (told.upper() == NO_CURRENCY or code_of(told)):
        raise Invalid(f"currency cannot be {told[:40]!r}. Give an ISO 4217 code, such as EUR.")
    named = {file.currency for table in tables for file in table.files if file.currency}
    found = one_currency(named, "The files") or (rates and _base(rates))
    first, *others = {code for table in tables for code in _kept(table)} or {""}
    found = found or (first if first and not others and code_of(first) else None)
    priced = any(each.priced for table in tables for each in table.of("amount"))
    several = any(len(_kept(table)) > 1 and not _is_converted(table) for table in tables)
    if priced and not (told or found or several):
        interview.ask("currency", "Which currency are the amounts in?", {code: code for code in USUAL})
    return (told and code_of(told)) or (None if told else found) or NO_CURRENCY


def read_exchange(book: Book, rates: StudiedTable | None, currency: str, draft: Draft) -> Exchange:
    table = book.table
    interview, column, codes = draft.interview, currency_column(table), currencies_in(table)
    joined = next((each for each in book.meaning(CURRENCY) if (each.column.values or ())[1:]), None)
    if joined and not column and interview.answer("currencies", ["apart", "converted"]) != "converted":
        interview.assume(f"Amounts are never added across {joined.heading!r}, unless you answer currencies=converted.")
        return Exchange(apart=joined.name)
    overruled = next((file.currency for file in table.files if file.currency not in (None, currency)), None)
    told = interview.answer("currencies", ["apart", "converted", *sorted(codes - {""})] if column else None)
    if column and not all(file.currencies for file in table.files):
        codes.add(currency if currency != NO_CURRENCY else "")
        if currency != NO_CURRENCY:
            interview.assume(f"The files that have no {column.heading!r} are taken to be in {currency}.")
    foreign = any(each.priced and each.currency is None for each in table.of("amount"))
    alone = len(codes) == 1 and currency in (*codes, NO_CURRENCY)
    if not column or alone or told == "converted" or not (foreign or told):
        return Exchange(overruled=overruled)
    if told in codes:
        interview.assume(f"Only the rows in {told} are loaded, as you said.")
        kept = f"{term(column.name)} = {literal(told)}"
        return Exchange(kept=kept, apart=column.name * (currency not in (told, NO_CURRENCY)))
    if rates and not told and not (why := _unconvertible(table, rates, codes, currency)):
        return _converted(table, column, rates, currency, draft)
    shown = listed(sorted(code or "none" for code in codes))
    how = why if rates and not told else "To convert them, add a file of rates: a currency, a date and a rate."
    interview.assume(f"Amounts are in several currencies ({shown}), and are never added across them. {how}")
    if not told:
        choices = {"apart": "Keep them apart", "converted": "They are all converted already"}
        choices |= {code: f"Load only the rows in {code}" for code in sorted(codes - {""})[:8]}
        text = f"{column.heading!r} names several currencies. What is to be done with the amounts?"
        interview.ask(draft.key(table.name, "currencies"), text, choices)
    return Exchange(apart=column.name)


def _is_converted(table: StudiedTable) -> bool:
    return table.answers.get("currencies", "").casefold() == "converted"


def _kept(table: StudiedTable) -> set[str]:
    told, codes = table.answers.get("currencies", "").upper(), currencies_in(table)
    return {told} if told in codes - {""} else codes


def _quote(rates: StudiedTable) -> StudiedColumn:
    return next(rates.of(*MEASURES))


def _base(rates: StudiedTable) -> str | None:
    return rates.base or next(iter(named_in(_quote(rates).heading.replace("_", " "))), None)


def _unconvertible(table: StudiedTable, rates: StudiedTable, codes: set[str], currency: str) -> str:
    """A row with no rate would drop out of every total."""
    if currency == NO_CURRENCY:
        return "The rates do not say which currency they lead to. Answer currency=CODE."
    if _base(rates) not in (None, currency):
        return f"The rates lead to {_base(rates)}, and the reports are in {currency}."
    if "" in codes:
        return "Some rows have no currency, so they cannot be converted."
    by_day = all(len(each.clock) == 1 and each.date == each.clock[0] for each in (table, rates))
    if rates.is_dated and not by_day:
        return "Rates are matched by day, and these rows are dated by year."
    known = {(code, day if rates.is_dated else None) for code, day in rates.rates}
    needed = {
        (code, day if rates.is_dated else None)
        for file in table.files
        for code in set(file.currencies) - {currency}
        for day in file.kept_days
    }
    if lacking := sorted(needed - known, key=str):
        return f"The rates lack {listed((f'{code} {day or str()}'.strip() for code, day in lacking), 4)}."
    return ""


def _headed_way(heading: str, code: str) -> str | None:
    said = re.sub("euros?", "eur", words(heading))
    if re.search(rf"\b(per|par|per 1|pour 1) {code}$", said):
        return "divide"
    return "multiply" if re.search(rf"^{code} (per|par|pour)\b|\b(in|en|to) {code}$", said) else None


def _converted(
    table: StudiedTable, column: StudiedColumn, rates: StudiedTable, currency: str, draft: Draft
) -> Exchange:
    quote = _quote(rates)
    choices = {way: both(en.format(currency), fr.format(currency)) for way, (en, fr) in _WAYS.items()}
    way = draft.interview.answer("rates", choices) or _headed_way(quote.heading, currency.lower())
    text = both("What does {} give?", "Que donne {} ?", quote.heading)
    doubts = () if way else (draft.doubt(table.name, "rates", text, choices),)
    rate = f"if({term(column.name)} = '{currency}', 1, {term(rates.name)}.{term(quote.name)})"
    day = _RATES_OF[rates.is_dated]
    draft.interview.assume(f"Amounts are converted to {currency} by {quote.heading!r}, at the rate {day[0]}.")
    return Exchange(
        factor=f"{'/' if way == 'divide' else '*'} {rate}",
        reference={rates.name: Reference(table=rates.name, by=(column.name, *table.clock * rates.is_dated))},
        words=Text(
            en=f" It is converted to {currency} at the rates {day[0]}.",
            fr=f" Conversion en {currency} aux cours {day[1]}.",
        ),
        doubts=doubts,
    )
