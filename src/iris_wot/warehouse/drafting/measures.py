"""The metrics that a book's columns make: sums, counts and averages."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, cast

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.amounts import Amounts
from iris_wot.warehouse.drafting.books import Seen
from iris_wot.warehouse.drafting.defaults import is_yes
from iris_wot.warehouse.drafting.dimensions import percentage
from iris_wot.warehouse.drafting.draft import Called, Draft, Entry, Kind, as_written
from iris_wot.warehouse.drafting.interview import both, listed
from iris_wot.warehouse.drafting.naming import called, meaning_called, qualified, the_one
from iris_wot.warehouse.drafting.studied import SUMMED
from iris_wot.warehouse.drafting.words import Names, counted, label, names, says, subject, words

_WHEN = {"stock": ("at the closing date", "à la date d'arrêté"), "flow": ("over the period", "sur la période")}
_KINDS = {
    "stock": both(
        "A balance at each date: a period shows its closing value", "Un solde : une période montre sa valeur de clôture"
    ),
    "flow": both(
        "What happened in each period: a period shows the sum", "Un flux : une période montre la somme de ses dates"
    ),
}
_LOANS = ("loans", "accounts", "contracts", "facilities", "prêts", "crédits", "comptes", "contrats", "dossiers")
_LENT = ("amount lent", "lent", "lending", "new lending", "originations", "montant prêté", "production")
_NEW = ("new loans", "loans granted", "loans issued", "loans originated", "nouveaux prêts", "prêts accordés")


class Measures:
    def __init__(self, amounts: Amounts, draft: Draft, rows: Mapping[str, str] | None = None) -> None:
        """`rows` are tests that narrow every fact of the book."""
        self.amounts, self.book, self.draft, self._rows = amounts, amounts.book, draft, dict(rows or {})
        self.sums: dict[Seen, Entry] = {}
        self.bound: dict[str, Entry] = {}
        """By meaning, the metric that its words lead to."""
        self.added: list[Entry] = []
        self._kinds: dict[Seen, tuple[Kind, tuple[str, ...]]] = {}
        self._told = cast(Kind | None, draft.interview.answer("kind", _KINDS))
        self.kind: Kind = self._told or ("flow" if self.book.table.row == "event" else "stock")
        self.count: Entry | None = None
        self._doubts = self._table_doubts()

    def add_sums(self, kinds: Mapping[Seen, Kind] | None = None) -> None:
        """`kinds` are known from elsewhere, as a budget's is from what it is the budget of."""
        book = self.book
        order = [name for name, meaning in self.draft.lending.meanings.items() if meaning.holds == "money"]
        # The column that is most surely the book's size leads.
        amounts = sorted(
            book.of("amount"),
            key=lambda each: (
                each.is_nil,
                order.index(each.meaning) if each.meaning in order[:3] else 3,
                each.says("undrawn"),
                not each.says("stock"),
                not each.says("money"),
            ),
        )
        for each in (*amounts, *book.of("count")):
            self._kinds[each] = self._kind(each, (kinds or {}).get(each))
            self.sums[each] = self.sum(each, self._sum_called(each), label(each.heading), owner=each.name)
        for meaning in order:
            if (one := the_one(meaning, book, self.draft)) and one.column.role == "amount":
                name = qualified(meaning_called(meaning, book, self.draft), book)
                alone = self.sums.get(one) if len(book.meaning(meaning)) == 1 else None
                self.bound[meaning] = alone or self.sum(one, name, name.label.en)
        for kind, how in (("stock", "read at a period's last date"), ("flow", "added up over time")):
            sure = [each.heading for each in self.sums if self._kinds[each] == (kind, ())]
            if sure and len(book.table.days) > 1:
                self.draft.interview.assume(f"These are {kind}s, {how}: {listed(sure)}.")

    def add_counts(self) -> None:
        book, thing = self.book, self.book.thing
        others = ["number of rows", "number of records"]
        if book.is_lending and not says(thing.en, "party"):
            others += [*_LOANS, *(f"number of {text}" for text in _LOANS[:4]), *(f"nombre de {t}" for t in _LOANS[4:])]
            others += _NEW * (self.kind == "flow")
        doubted = [each for each in filter(None, [book.own(book.table.own)]) if each.doubts]
        text = both("Counts the rows", "Compte les lignes")
        self.count = self._counting(thing, {"kind": "count"}, text, others, doubted)
        seen = {thing.en}
        borrowers = sorted(book.meaning("borrower"), key=lambda each: each.name != book.table.customer)[:1]
        for each in (*borrowers, *(each for each in book.of("identifier") if each.meaning != "borrower")):
            what = names(subject(each.heading) or ("borrower" if each.meaning else ""))
            if what.en and what.en not in seen and each is not book.own(book.table.own):
                seen.add(what.en)
                spoken = self.draft.lending.meanings["borrower"].spoken if each.meaning == "borrower" else ()
                plurals = [text for word in spoken for text in names(word).plural()[:2]]
                text = both("Counts the distinct values of {}", "Compte les valeurs distinctes de {}", each.heading)
                others = [*plurals, *(f"number of {word}" for word in plurals)]
                self._counting(what, {"kind": "distinct", "value": each.plain}, text, others, (each,))

    def add_averages(self, dimensions: Mapping[Seen, Entry]) -> None:
        book, usual = self.book, self._weight()
        for each in book.of("percent"):
            # A rate of each loan says little of the book until it is weighted. A share of an income or of a limit is
            # no share of the loan, so the loan's size is no weight for it.
            alike = each.says("unweighted") and book.table.row != "total" and not self.draft.interview.answer("weight")
            weight = None if alike else usual
            self.average(each, percentage(each), weight)
            basis = f"weighted by {weight.heading!r}" if weight else "with each row counting alike"
            self.draft.interview.assume(f"The average of {each.heading!r} is {basis}.")
        for each in book.of("average"):
            self.average(each, each.sql, None)
        for each, entry in dimensions.items():
            if "flag" in entry.declared and not each.meaning:
                own = entry.called.label
                name = Called(Text(en=f"{own.en} rate", fr=f"taux de {own.to('fr')}"), (f"{each.heading} rate",))
                text = both("The share of rows where {} says yes", "La part des lignes où {} vaut oui", each.heading)
                how = {"kind": "ratio", "value": f"if({is_yes(each.column, each.sql)}, 1, 0)", "per": 1}
                self.metric(name.label.en, name, text, how | {"unit": "percent"}, on=[each])

    def size(self) -> Seen | None:
        """The amount that says how large a loan is."""
        found = (the_one(meaning, self.book, self.draft) for meaning in ("balance", "exposure", "lent"))
        return next((each for each in found if each and each.column.role == "amount" and not each.is_nil), None)

    def kind_of(self, each: Seen) -> tuple[Kind, tuple[str, ...]]:
        """With the doubts about it."""
        return next((found for other, found in self._kinds.items() if other.column is each.column), (self.kind, ()))

    def sum(self, each: Seen, name: Called, base: str, *, owner: str = "", **more: Any) -> Entry:
        kind, doubts = self.kind_of(each)
        text = both("The sum of {}", "La somme de {}", each.heading)
        how = self.amounts.summed(each)
        if each.column.role == "count":
            how["counts"] = names(counted(each.heading) or label(each.heading)).plural().text
        how |= self._worse(each)
        return self.metric(base, name, text, how, on=[each], kind=kind, doubts=doubts, owner=owner, **more)

    def average(self, each: Seen, value: str, weight: Seen | None) -> Entry:
        own = called(each, self.book, self.draft)
        en, fr = own.label.en, own.label.to("fr")
        text = both("The mean of {}", "La moyenne de {}", each.heading)
        shown = Text(en=f"average {en}", fr=f"{fr} en moyenne")
        if weight:
            text = both(
                "The mean of {}, weighted by {}", "La moyenne de {}, pondérée par {}", each.heading, weight.heading
            )
            shown = Text(en=f"weighted average {en}", fr=f"{fr} en moyenne pondérée")
        if each.says("mean") or (each.column.role == "percent" and self.book.table.row == "total"):
            shown = own.label

        def averaged(texts: Iterable[str]) -> list[str]:
            forms = (
                "{}",
                "average {}",
                "{} moyen",
                "{} moyenne",
                *["weighted average {}", "{} moyen pondéré"] * bool(weight),
            )
            return [form.format(text) for text in texts for form in forms]

        usual = averaged(own.usual) + ["WAC"] * bool(weight and each.meaning == "rate" and own.usual)
        name = Called(shown, averaged((en, fr, *own.headings)), usual, own.loose)
        how: dict[str, Any] = {
            "kind": "ratio",
            "value": f"{value} * {self.amounts.sql(weight)}" if weight else value,
            "per": self.amounts.value(weight) if weight else 1,
            "unit": "percent" if each.column.role == "percent" else "number",
        }
        how |= self._worse(each)
        kind, doubts = self.kind_of(weight) if weight else (self.kind, ())
        on = [each, *filter(None, [weight])]
        entry = self.metric(
            f"avg {label(each.heading)}", name, text, how, on=on, kind=kind, doubts=doubts, owner=each.name
        )
        if each.meaning and self.book.meaning(each.meaning) == [each]:
            self.bound[each.meaning] = entry
        return entry

    def metric(
        self,
        base: str,
        name: Called,
        text: Text,
        how: Mapping[str, Any],
        *,
        on: Sequence[Seen] = (),
        kind: Kind | None = None,
        doubts: Iterable[str] = (),
        owner: str = "",
        scenario: str = "",
        fact: str = "",
    ) -> Entry:
        """`text` is its description, but for the date that it is read at. `on` are the columns that it reads."""
        book, kind = self.book, kind or self.kind
        # A date that lacks a column has no figure, where it would otherwise have one of 0.
        tests = self._rows | {each.name: book.table.without(each.lacking) for each in on if each.lacking}
        more = {}
        if scenario:
            tests[scenario] = self.amounts.scenarios[scenario]
            more["dimensions"] = {name: sql for name, sql in book.cuts.items() if name != self.amounts.split_by[False]}
        summed = [each for each in on if each.column.role in SUMMED]
        converted, when = self.amounts.converted(*summed), _WHEN[kind]
        description = Text(
            en=f"{text.en}{f', {when[0]}.' * (not fact)}{converted.en}",
            fr=f"{text.to('fr')}{f', {when[1]}.' * (not fact)}{converted.to('fr')}",
        )
        declared = {
            "description": as_written(description),
            "fact": fact or self.draft.fact(book, kind, tests=tests, **more),
            **how,
            **self.amounts.apart(*summed, in_scenario=bool(scenario)),
        }
        for key in self._doubts:
            self.draft.questions[key].facts.append(str(declared["fact"]))
        resting = [*doubts, *self._doubts, *self.amounts.doubts(*summed)]
        base = base if book.qualifier in base else f"{book.qualifier} {base}"
        owner = owner and f"{book.qualifier} {owner}".strip()
        entry = self.draft.add("metrics", base, qualified(name, book), declared, owner=owner, on=on, doubts=resting)
        self.added.append(entry)
        return entry

    def _worse(self, each: Seen) -> dict[str, str]:
        meaning = self.draft.lending.meanings.get(each.meaning)
        return {"worse": meaning.worse} if meaning and meaning.worse else {}

    def _table_doubts(self) -> list[str]:
        """Those about what dates the rows, which no figure for the whole table depends on."""
        table, draft = self.book.table, self.draft
        keys = [draft.key(table.name, key) for key in table.doubts_about_time]
        if table.unsure and not self._told:
            text = both(
                "Is this the same book at each of its dates, or does each row stand once?",
                "Est-ce le même portefeuille à chacune de ses dates, ou chaque ligne ne figure-t-elle qu'une fois ?",
            )
            choices = {
                "snapshot": both(
                    "The same book: a period shows its last date", "Le même : une période montre sa dernière date"
                ),
                "record": both("Each stands once: add them all", "Chaque ligne figure une fois : tout additionner"),
            }
            keys.append(draft.doubt(table.name, "row", text, choices, "across_dates"))
        return keys

    def _kind(self, each: Seen, known: Kind | None) -> tuple[Kind, tuple[str, ...]]:
        """Values cannot tell a stock from a flow: 10 in November and 12 in December make a quarter of 12, or of 22."""
        table, key = self.book.table, f"kind.{each.name}"
        if told := cast(Kind | None, self.draft.interview.answer(key, _KINDS)) or self._told or known:
            return told, ()
        balance = each.says("stock") and not each.says("change")
        meaning = self.draft.lending.meanings.get(each.meaning)
        text = both("Is {} a stock or a flow?", "{} est-il un stock ou un flux ?", each.heading)
        if table.row == "event":
            # A balance beside each of an account's payments is neither added up nor the book at a date.
            return ("flow", (self.draft.doubt(table.name, key, text, _KINDS),)) if balance else ("flow", ())
        sure = balance or each.column.steady or each.says("since") or bool(meaning and meaning.kind == "stock")
        # A month's total of these may as well be what was lent, or charged, in it.
        charged = each.meaning == "provision" and not (balance or self.book.meaning("balance"))
        sure = sure and not (table.row == "total" and (each.meaning == "lent" or charged))
        if sure or len(table.days) == 1:
            return "stock", ()
        return "stock", (self.draft.doubt(table.name, key, text, _KINDS, "across_dates"),)

    def _sum_called(self, each: Seen) -> Called:
        book, name = self.book, called(each, self.book, self.draft)
        thing = book.thing.en
        if each.column.role == "count" and not each.called:
            things = names(counted(each.heading) or name.label.en).plural()
            text = Text(en=f"number of {things.en}", fr=f"nombre {_of(things.fr)}")
            return Called(text, (name.label.en, *name.headings), (things.en, things.fr))
        loose = [*name.loose, *([] if thing.endswith("row") else [f"{thing} {name.label.en}"])]
        if self.amounts.unit(each) != "money":
            loose.append(f"{name.label.en} amount")
        if alone := [each] == book.of("amount"):
            loose += ["amount", "montant", *([] if thing.endswith("row") else [f"{thing} amount"])]
        if (
            book.is_lending
            and self._kinds[each][0] == "flow"
            and (each.meaning == "lent" or alone or name.label.en == "amount")
        ):
            loose += _LENT
        if each.column.currency not in (None, self.amounts.currency, self.amounts.exchange.overruled):
            name = replace(name, label=Text(en=f"{name.label.en} in {each.column.currency}"))
        return replace(name, loose=loose)

    def _counting(
        self, thing: Names, how: dict[str, Any], text: Text, others: Sequence[str], on: Sequence[Seen]
    ) -> Entry:
        things = thing.plural()
        name = Called(Text(en=f"number of {things.en}", fr=f"nombre {_of(things.fr)}"), (), things[:2], others)
        return self.metric(f"{thing.en} count", name, text, how | {"unit": "count", "counts": things.text}, on=on)

    def _weight(self) -> Seen | None:
        amounts = {each.heading: each for each in self.sums if each.column.role == "amount"}
        told = self.draft.interview.answer("weight", [*amounts, "none"])
        if told or not self.book.of("percent"):
            return amounts.get(told or "")
        if (size := self.size()) or len(amounts) < 2:
            return size or next(iter(amounts.values()), None)
        text = both("What should rates be weighted by?", "Par quoi pondérer les taux ?")
        choices = {heading: Text(en=heading) for heading in list(amounts)[:8]}
        choices["none"] = both("Nothing: each row counts alike", "Rien : chaque ligne compte autant")
        first, key = next(iter(amounts.values())), self.draft.doubt(self.book.table.name, "weight", text, choices)
        return replace(first, doubts=(*first.doubts, key))


def _of(french: str) -> str:
    return f"d'{french}" if words(french)[:1] in tuple("aeiou") else f"de {french}"
