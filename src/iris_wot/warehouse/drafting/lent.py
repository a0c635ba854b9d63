"""A tape's loans as a flow, dated by origination: what was lent, and how many loans were granted."""

from dataclasses import replace

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.books import Seen
from iris_wot.warehouse.drafting.draft import LENDING, Called, Entry
from iris_wot.warehouse.drafting.interview import both
from iris_wot.warehouse.drafting.measures import Measures
from iris_wot.warehouse.drafting.naming import the_one

#: What a loan was granted on, and so belongs with its origination.
_TERMS = ("rate", "term", "origination", "maturity")
_LENT = (
    *("lent", "lending", "new lending", "originations", "amount originated", "new production", "disbursements"),
    *("production", "production de crédits", "production nouvelle", "décaissements", "prêté"),
)
_NEW = (
    *("new loans", "loans granted", "loans issued", "loans originated", "number of loans granted"),
    *("number of loans issued", "number of loans originated", "nouveaux prêts", "prêts accordés", "prêts octroyés"),
    *("nombre de prêts accordés", "nombre de prêts octroyés"),
)


def add_lending(measures: Measures, columns: dict[Seen, Entry]) -> None:
    book, draft, table = measures.book, measures.draft, measures.book.table
    origin, several = the_one("origination", book, draft), len(table.days) > 1
    if (
        not origin
        or origin.column.type != "date"
        or measures.kind != "stock"
        or table.row not in ("record", "snapshot")
    ):
        return
    if (several and not (table.keyed and not table.unsure)) or measures.amounts.scenarios:
        return
    day = table.day
    fact = draft.fact(
        book,
        "flow",
        tests={"dated": f"{origin.sql} IS NOT NULL"},
        name=table.name + LENDING,
        # A month stands for its last day, which may be after the tape's.
        date=f"if({origin.sql} > {day}, {day}, {origin.sql})",
        once=table.date if several else None,
        columns={
            entry.name: book.columns[entry.name]
            for each, entry in columns.items()
            if not several or each.meaning in _TERMS
        },
        originated=None,
    )
    gone = (
        ("before the first tape", "avant le premier arrêté")
        if several
        else ("by the tape's date", "à la date du fichier")
    )
    missing = Text(
        en=f" Loans that were closed {gone[0]} are missing.", fr=f" Les prêts soldés {gone[1]} n'y figurent pas."
    )

    def described(text: Text) -> Text:
        return Text(en=text.en + missing.en, fr=text.to("fr") + missing.to("fr"))

    things = book.thing.plural()
    name = Called(
        Text(en=f"number of new {things.en}", fr=f"nombre de nouveaux {things.fr}"), (), (f"new {things.en}",)
    )
    text = described(both("Counts the rows by {}.", "Compte les lignes selon {}.", origin.heading))
    how = {"kind": "count", "unit": "count", "counts": {"en": f"new {things.en}", "fr": f"nouveaux {things.fr}"}}
    name = replace(name, loose=_NEW if book.is_lending else ())
    new = measures.metric(f"new {things.en}", name, text, how, on=[origin], fact=fact)
    measures.bound["new"] = new
    if measures.count:
        measures.count.declared["flow"] = new.name
    if not (lent := the_one("lent", book, draft)) or "lent" not in measures.bound or lent.lacking:
        return
    stock = measures.bound["lent"]
    headed = any(text.casefold() == "amount lent" for _, text in stock.called.claims)
    name = Called(
        Text(en="new lending" if headed else "amount lent", fr="production de crédits"), (), ("montant prêté", *_LENT)
    )
    text = described(both("The sum of {}, by {}.", "La somme de {}, selon {}.", lent.heading, origin.heading))
    summed = measures.amounts.summed(lent)
    flow = measures.metric(name.label.en, name, text, summed | {"companions": [new.name]}, on=[lent, origin], fact=fact)
    measures.bound["lending"], stock.declared["flow"] = flow, flow.name
