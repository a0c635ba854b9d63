"""The measures of credit risk that come with a tape's columns: default, arrears, coverage, LTV and utilisation."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.books import Seen
from iris_wot.warehouse.drafting.defaults import DAYS, Default, definitions
from iris_wot.warehouse.drafting.draft import Called, Entry, as_written
from iris_wot.warehouse.drafting.interview import both
from iris_wot.warehouse.drafting.measures import Measures
from iris_wot.warehouse.drafting.naming import meaning_called, the_one
from iris_wot.warehouse.drafting.words import YES, words

#: Arrears beyond so many days make a loan delinquent.
_DELINQUENT = 30
_BUCKETS = (
    ("< 1", "Up to date"),
    ("< 30", "1-29 days"),
    ("< 60", "30-59 days"),
    (f"< {DAYS}", f"60-{DAYS - 1} days"),
    (f">= {DAYS}", f"{DAYS} days or more"),
)
_BLANKS = {
    "sound": both("A sound one", "Un prêt sain"),
    "unknown": both("Not known: leave it out of the rates", "Inconnu : l'écarter des taux"),
}


class Risk:
    def __init__(self, measures: Measures, dimensions: dict[Seen, Entry]) -> None:
        self._measures, self._dimensions = measures, dimensions
        self._book, self._draft, self._amounts = measures.book, measures.draft, measures.amounts
        size = measures.size()
        self._balance = size if size and size.meaning != "lent" else None

    def add(self) -> None:
        default = self._default() if self._book.table.row != "total" else None
        npl = self._add_default(*default) if default else None
        if self._book.table.row != "total":
            self._add_arrears()
        self._add_coverage(npl)
        self._add_ratio_of("utilisation", "limit")
        if not self._book.meaning("ltv") and self._book.table.row != "total":
            self._add_ratio_of("ltv", "collateral")

    def _default(self) -> tuple[Default, Seen] | None:
        book, draft = self._book, self._draft
        ways = definitions((each.column for each in book.seen if not each.column.repeats), draft.lending)
        if not ways:
            return None
        told = draft.interview.answer("default", ways)
        way = ways[told] if told else next(iter(ways.values()))
        (seen,) = (each for each in book.seen if each.column is way.column)
        joined = any(each.route for each in book.seen if any(each.column is other.column for other in ways.values()))
        if told or len(ways) == 1 or (book.table.agreed and not joined):
            draft.interview.assume(f"A loan is in default where {way.words.en}.")
            return way, seen
        text = both("When is a loan in default?", "Quand un prêt est-il en défaut ?")
        key = draft.doubt(book.table.name, "default", text, {k: each.words for k, each in ways.items()}, of_data=False)
        return way, replace(seen, doubts=(*seen.doubts, key))

    def _add_default(self, way: Default, seen: Seen) -> tuple[str, Text, Seen]:
        """Gives the test for a non-performing loan, its words, and the column that it reads."""
        things, why = self._book.thing.plural(), way.words
        own = self._dimensions.get(seen)
        test, judged = self._of_blanks(way.test(seen.sql), seen)
        if own and way.values:
            own.declared |= {"default": list(way.values)}
            if seen.meaning in ("default", "npl"):
                own.declared.setdefault(
                    "order", [*(v for v in seen.column.values or () if v not in way.values), *way.values]
                )
        else:
            name = Called(Text(en="default status", fr="statut de défaut"))
            values = ["Not in default", "In default"]
            declared = {
                "order": values,
                "default": values[1],
                "description": as_written(_where("In default", "En défaut", why)),
            }
            entry = self._draft.add("dimensions", "default status", name, declared, owner="default status", on=[judged])
            self._book.cuts[entry.name] = f"if({test}, '{values[1]}', '{values[0]}')"
        counts = {"en": f"{things.en} in default", "fr": f"{things.fr} en défaut"}
        how: dict[str, Any] = {"kind": "count", "where": test, "unit": "count", "counts": counts}
        count = self._metric("default_count", _where("Counts the rows", "Compte les lignes", why), how, [seen])
        text = _where("The share of rows, by number,", "La part des lignes, en nombre,", why)
        how = {"kind": "ratio", "value": f"if({test}, 1, 0)", "per": 1, "unit": "percent", "companions": [count.name]}
        self._metric("default_rate", text, how, [judged])
        if flag := the_one("npl", self._book, self._draft):
            way, seen = Default(flag.column), flag
            (test, judged), why = self._of_blanks(way.test(flag.sql), flag), way.words
        if balance := self._balance:
            amount = self._part("npl_balance", balance, test, why, seen)
            self._share("npl_ratio", balance, test, why, judged).declared["companions"] = [amount.name]
        return test, why, judged

    def _of_blanks(self, test: str, seen: Seen) -> tuple[str, Seen]:
        """A tape may fill a column for its bad loans alone. A share of the filled rows would then be far too high."""
        column, key = seen.column, f"blank.{seen.name}"
        told = self._draft.interview.answer(key, _BLANKS)
        # An empty stage or status is one that is not known.
        gaps = seen.sparse or (column.empty and seen.meaning in ("default", "npl", "arrears"))
        ticked = seen.meaning in ("default", "npl") and all(v.casefold() in YES for v in column.values or ())
        if told == "sound" or (gaps and ticked and not told):
            self._draft.interview.assume(f"A loan with no {seen.heading!r} is taken as sound.")
            return f"coalesce({test}, false)", seen
        if gaps and not told:
            text = both("What is a loan with no {}?", "Qu'est-ce qu'un prêt sans {} ?", seen.heading)
            seen = replace(seen, doubts=(*seen.doubts, self._draft.doubt(self._book.table.name, key, text, _BLANKS)))
        return test, seen

    def _add_arrears(self) -> None:
        if not (days := the_one("arrears", self._book, self._draft)):
            return
        if not self._book.meaning("bucket"):
            name = meaning_called("bucket", self._book, self._draft)
            taken = any("bucket" in words(each.heading).split() for each in self._book.seen)
            name = replace(
                name, usual=(*name.usual, "DPD bucket", "days past due bucket"), loose=["bucket"] * (not taken)
            )
            order = [value for _, value in _BUCKETS]
            declared = {"plural": {"en": "arrears buckets", "fr": "tranches de retard"}, "order": order}
            entry = self._draft.add("dimensions", "arrears bucket", name, declared, owner="arrears bucket", on=[days])
            cases = " ".join(f"WHEN {days.sql} {test} THEN '{value}'" for test, value in _BUCKETS)
            self._book.cuts[entry.name] = f"CASE {cases} END"

        def over(limit: int) -> tuple[str, Text, Seen]:
            return f"{days.sql} > {limit}", both(f"{{}} is over {limit}", f"{{}} dépasse {limit}", days.heading), days

        if self._balance:
            self._part("arrears_balance", self._balance, *over(0))
            test, why, _ = over(_DELINQUENT)
            test, judged = self._of_blanks(test, days)
            self._share("delinquency_rate", self._balance, test, why, judged)

    def _add_coverage(self, npl: tuple[str, Text, Seen] | None) -> None:
        provision, balance = the_one("provision", self._book, self._draft), self._balance
        if not (provision and balance and self._is_comparable(provision, balance)):
            return
        held, owed = self._amounts.sql(provision), self._amounts.sql(balance)
        pair, on = (provision.heading, balance.heading), [provision, balance]
        ratio: dict[str, Any] = {"kind": "ratio", "value": held, "per": owed, "unit": "percent"}
        ways = {"all": (both("{} over {}, of all loans", "{} rapporté à {}, pour tous les prêts", *pair), ratio)}
        self._metric("provision_rate", *ways["all"], on)
        if npl:
            text = both("{} over {}, of the loans in default", "{} rapporté à {}, pour les prêts en défaut", *pair)
            ways["defaulted"] = text, ratio | {"where": npl[0]}
            text = both("All of {} over {} of the loans in default", "Tout {} rapporté à {} des prêts en défaut", *pair)
            ways["total"] = text, ratio | {"per": f"if({npl[0]}, {owed}, 0)"}
        told, doubts = self._draft.interview.answer("coverage", ways), []
        if npl and not told:
            text = both("What is the coverage ratio here?", "Qu'est-ce ici que le taux de couverture ?")
            choices = {name: words for name, (words, _) in ways.items()}
            doubts = [self._draft.doubt(self._book.table.name, "coverage", text, choices, of_data=False)]
        self._metric(
            "coverage_ratio",
            *ways[told or "all"],
            [*on, npl[2]] if npl and told in ("defaulted", "total") else on,
            doubts,
        )

    def _add_ratio_of(self, name: str, meaning: str) -> None:
        """The balance over another amount, for the loans that have one."""
        book, whole, balance = self._book, the_one(meaning, self._book, self._draft), self._balance
        said = (each for each in book.of("percent") if name == "utilisation" and each.says("utilisation"))
        if any(said) or not (whole and balance and self._is_comparable(whole, balance)):
            return
        part, of, on = self._amounts.sql(balance), self._amounts.sql(whole), [balance, whole]
        text = both(
            "{} over {}, where there is one", "{} rapporté à {}, là où il y en a", balance.heading, whole.heading
        )
        how = {"kind": "ratio", "value": part, "per": of, "where": f"{whole.sql} > 0", "unit": "percent"}
        entry = self._metric(name, text, how, on, base=f"avg {name}")
        declared = {"unit": "percent", "bands": [0.5, 0.6, 0.7, 0.8, 0.9, 1], "worse": "high"}
        own = self._draft.lending.measures[name]
        column = self._draft.add("columns", name, Called(own.label, (), own.spoken), declared, owner=entry.owner, on=on)
        unconverted = balance.column.currency == whole.column.currency
        book.columns[column.name] = f"{balance.sql} / {whole.sql}" if unconverted else f"{part} / {of}"

    def _is_comparable(self, each: Seen, balance: Seen) -> bool:
        return each.column.role == "amount" and self._amounts.are_alike(each, balance)

    def _part(self, name: str, balance: Seen, test: str, why: Text, seen: Seen) -> Entry:
        text = both("The sum of {}", "La somme de {}", balance.heading)
        how = self._amounts.summed(balance) | {"where": test}
        return self._metric(name, _where(text.en, text.to("fr"), why), how, [balance, seen])

    def _share(self, name: str, balance: Seen, test: str, why: Text, seen: Seen) -> Entry:
        text, sql = both("The share of {}", "La part de {}", balance.heading), self._amounts.sql(balance)
        how = {"kind": "ratio", "value": f"if({test}, {sql}, 0)", "per": sql, "unit": "percent"}
        return self._metric(name, _where(text.en, text.to("fr"), why), how, [balance, seen])

    def _metric(
        self, name: str, text: Text, how: dict[str, Any], on: Sequence[Seen], doubts: Sequence[str] = (), base: str = ""
    ) -> Entry:
        """One of the vocabulary's measures. A column that is headed as it is keeps that name."""
        measure = self._draft.lending.measures[name]
        label, taken = measure.label, {each.called.label.en.casefold() for each in self._measures.added}
        if label.en.casefold() in taken:
            label = Text(en=f"computed {label.en}", fr=f"{label.to('fr')} calculé")
        kind, resting = self._measures.kind_of(on[0])
        worse = {"worse": measure.worse} if measure.worse else {}
        called = Called(label, (), measure.spoken)
        entry = self._measures.metric(
            base or name, called, text, how | worse, on=on, kind=kind, doubts=[*doubts, *resting]
        )
        self._measures.bound[name] = entry
        return entry


def _where(en: str, fr: str, why: Text) -> Text:
    return Text(en=f"{en} where {why.en}", fr=f"{fr} où {why.to('fr')}")
