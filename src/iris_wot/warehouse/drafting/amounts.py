"""What must be done to a book's amounts before they are added: signs, conversion, and what is never added at all."""

from dataclasses import dataclass, field
from typing import Any

from iris_wot.warehouse.catalog import NO_CURRENCY, Text
from iris_wot.warehouse.drafting.books import Book, Seen
from iris_wot.warehouse.drafting.defaults import is_among
from iris_wot.warehouse.drafting.draft import Called, Draft, Entry
from iris_wot.warehouse.drafting.exchange import Exchange
from iris_wot.warehouse.drafting.interview import both, listed
from iris_wot.warehouse.drafting.units import currency_names


@dataclass
class Amounts:
    book: Book
    currency: str
    exchange: Exchange
    scenarios: dict[str, str] = field(default_factory=dict)
    """For a table that holds actual and budget rows, the test for each."""
    sign: str = ""
    sign_doubts: tuple[str, ...] = ()
    split_by: dict[bool, str] = field(default_factory=dict)
    by_currency: str | None = None

    def value(self, each: Seen) -> str:
        sql = each.sql
        if each.column.dusty and self.unit(each) != "money":
            # Money is rounded to the cent, and a plain number is not, so it would show what floats left in the file.
            sql = f"round({sql}, 6)"
        if self._is_signed(each) and self.sign:
            sql = f"{sql} * {self.sign}"
        if self._is_foreign(each) and self.exchange.factor:
            sql = f"({sql} {self.exchange.factor})"
        return each.plain if sql == each.sql else sql

    def sql(self, each: Seen) -> str:
        """For use inside an expression."""
        value = self.value(each)
        return each.sql if value == each.plain else f"({value})"

    def unit(self, each: Seen) -> str:
        """A currency's sign stands only beside amounts in that currency."""
        column = each.column
        if column.role == "count":
            return "count"
        known = self.currency != NO_CURRENCY and column.currency in (None, self.currency, self.exchange.overruled)
        return "money" if column.priced and known and not (self._is_foreign(each) and self.by_currency) else "number"

    def summed(self, each: Seen) -> dict[str, Any]:
        """What a metric declares to be its sum."""
        unit = self.unit(each)
        priced = {"priced": True} if unit == "number" and each.column.priced else {}
        return {"kind": "sum", "value": self.value(each), "unit": unit, **priced}

    def are_alike(self, *used: Seen) -> bool:
        """Whether they are in one currency, so that one can be divided by another."""
        own = "" if self.by_currency else self.currency
        return len({own if self._is_foreign(each) else each.column.currency or own for each in used}) == 1

    def doubts(self, *used: Seen) -> list[str]:
        signed = self.sign_doubts if any(map(self._is_signed, used)) else ()
        return [*signed, *(self.exchange.doubts if any(map(self._is_foreign, used)) else ())]

    def apart(self, *used: Seen, in_scenario: bool = False) -> dict[str, str]:
        foreign = any(map(self._is_foreign, used))
        found = (self.by_currency if foreign else None) if in_scenario else self.split_by.get(foreign)
        return {"apart": found} if found else {}

    def converted(self, *used: Seen) -> Text:
        """A sentence for a metric's description."""
        return self.exchange.words if any(map(self._is_foreign, used)) else Text(en="")

    def _is_foreign(self, each: Seen) -> bool:
        return each.column.priced and each.column.currency in (None, self.exchange.overruled)

    def _is_signed(self, each: Seen) -> bool:
        return each.column.role == "amount" and not each.meaning and not each.says("stock")


def read_amounts(book: Book, currency: str, exchange: Exchange, dimensions: dict[Seen, Entry], draft: Draft) -> Amounts:
    amounts = Amounts(book, currency, exchange)
    _read_signs(amounts, draft)
    kinds = [each for each in dimensions if _names_what_is_measured(each, amounts, draft)]
    money = [each for each in dimensions if exchange.apart and each.name == exchange.apart]
    amounts.by_currency = dimensions[money[0]].name if money else None
    for each in money:  # where amounts are converted, `in euros` keeps every row
        dimensions[each].declared["aliases"] = currency_names(each.column.values or ())
    for foreign, parts in ((False, kinds), (True, [*kinds, *money])):
        if len(parts) == 1:
            amounts.split_by[foreign] = dimensions[parts[0]].name
        elif parts:
            labels = [dimensions[each].called.label for each in parts]
            text = Text(en=" and ".join(each.en for each in labels), fr=" et ".join(each.to("fr") for each in labels))
            entry = draft.add("dimensions", text.en, Called(text), {}, owner=text.en, on=parts)
            book.cuts[entry.name] = " || ' / ' || ".join(f"coalesce({each.sql}, '')" for each in parts)
            amounts.split_by[foreign] = entry.name
    for each in kinds:
        draft.interview.assume(
            f"Rows of different {each.heading!r} are never added: {listed(each.column.values or ())}."
        )
    if len(kinds) != 1:
        amounts.scenarios = {}
    return amounts


def _names_what_is_measured(each: Seen, amounts: Amounts, draft: Draft) -> bool:
    values = each.column.values or ()
    if each.column.type != "text" or each.meaning or len(values) < 2:
        return False
    found = draft.lending.scenarios(values)
    told = draft.interview.answer(f"apart.{each.name}", ("yes", "no"))
    if told != "no" and len(found) > 1:
        # Two budgets, as the first and the revised, are no more to be added than a budget and what was done.
        amounts.scenarios = {kind: is_among(each.column, each.sql, own) for kind, own in found.items() if not own[1:]}
    return told == "yes" if told else len(found) > 1 or each.says("measure")


def _read_signs(amounts: Amounts, draft: Draft) -> None:
    book = amounts.book
    for each in book.of("dimension"):
        values = each.column.values or ()
        debits, credits = ([v for v in values if draft.lending.is_value(v, side)] for side in ("debit", "credit"))
        spelt_out = each.says("side") or (all(len(value) > 1 for value in values) and not each.meaning)
        if not (debits and credits and len(debits + credits) == len(values) and spelt_out):
            continue
        choices = {
            "credit": both("Credits less debits", "Les crédits moins les débits"),
            "debit": both("Debits less credits", "Les débits moins les crédits"),
            "none": both("No: add them as they are written", "Non : les additionner tels qu'ils sont écrits"),
        }
        told = draft.interview.answer("signs", choices)
        if told is None:
            text = both("Does {} give the amounts their sign?", "{} donne-t-il leur signe aux montants ?", each.heading)
            amounts.sign_doubts = (draft.doubt(book.table.name, "signs", text, choices),)
        elif told != "none":
            amounts.sign = f"if({is_among(each.column, each.sql, credits if told == 'credit' else debits)}, 1, -1)"
        return
