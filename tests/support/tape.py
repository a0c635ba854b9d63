"""Random loan books with entries, exits, empty cells and negatives, and their rows for working answers out by hand."""

from datetime import date
from decimal import Decimal
from fractions import Fraction
from random import Random
from typing import NamedTuple

from iris_wot.warehouse.periods import add_months
from iris_wot.warehouse.query import Definition
from tests.support.warehouse import answer, load_files, metric, query

#: The ends of the twelve months of 2024.
DAYS = [date.fromordinal(add_months(date(2024, 2, 1), month).toordinal() - 1) for month in range(12)]
BRANCHES = {"Lyon": "South", "Nice": "South", "Lille": "North", "Metz": "North"}
STAGES = ("Stage 1", "Stage 2", "Stage 3")
BLANK = "(blank)"


class Row(NamedTuple):
    day: date
    loan: int
    customer: int
    branch: str
    region: str
    stage: str
    granted: date
    balance: Fraction | None
    late: int | None
    rate: Fraction | None
    paid: Fraction
    lost: Fraction
    open: bool
    """False in the month in which it goes, when only its flows are recorded."""


def random_book(seed, loans=150):
    chance, rows = Random(seed), []
    for loan in range(1, loans + 1):
        born = chance.randrange(-8, 12)
        granted = add_months(date(2024, 1, 1 + chance.randrange(28)), born)
        branch, stage, customer = chance.choice(list(BRANCHES)), STAGES[0], chance.randrange(loans // 2)
        balance = Fraction(chance.randrange(-20_000, 900_000), 1000)
        for day in DAYS[max(born, 0) :]:
            branch = chance.choice(list(BRANCHES)) if chance.random() < 0.05 else branch
            stage = chance.choice([*STAGES, BLANK]) if chance.random() < 0.25 else stage
            balance += Fraction(chance.choice([0, chance.randrange(-30_000, 15_000)]), 1000)
            held, late, rate = (
                None if chance.random() < 0.05 else value
                for value in (balance, chance.choice([0, 0, 5, 30, 31, 95]), Fraction(chance.randrange(1, 90), 1000))
            )
            goes = chance.random() < 0.07
            lost = Fraction(chance.randrange(1, 9_000), 100) * (chance.random() < (0.4 if goes else 0.03))
            paid = Fraction(chance.randrange(-100, 5_000), 100)
            place = (branch, BRANCHES[branch], stage)
            rows.append(Row(day, loan, customer, *place, granted, held, late, rate, paid, lost, not goes))
            if goes:
                break
    return rows


def load_tape(into, name, rows, **more):
    def cell(value):
        if isinstance(value, Fraction):
            return str(Decimal(value.numerator) / value.denominator)
        return "" if value in (None, BLANK) else str(value)

    kinds = ["date", *["integer"] * 2, *["text"] * 3, "date", "decimal", "integer", *["decimal"] * 3, "boolean"]
    record = {"key": "loan", "label": {"en": "loan", "fr": "prêt"}, "plural": {"en": "loans", "fr": "prêts"}}
    cuts = {"branch": "branch", "region": "region"}
    fact = {"table": "loans", "date": "day", "subject": "customer", "record": record}
    catalog = {
        "name": name,
        "title": "A random book",
        "currency": "EUR",
        "as_of": str(DAYS[-1]),
        "tables": {"loans": {"file": "loans.csv", "columns": dict(zip(Row._fields, kinds, strict=True))}},
        "facts": {
            "book": {
                **fact,
                "kind": "stock",
                "where": "open",
                "dimensions": cuts | {"stage": "stage", "borrower": "'Borrower ' || customer"},
                "columns": {"late": "late", "rate": "rate", "granted": "granted"},
                "originated": "granted",
            },
            "flows": {**fact, "kind": "flow", "dimensions": cuts, "columns": {}},
        },
        "dimensions": {
            "branch": {"label": {"en": "branch", "fr": "agence"}, "plural": {"en": "branches", "fr": "agences"}},
            "region": {"label": {"en": "region", "fr": "région"}, "plural": {"en": "regions", "fr": "régions"}},
            "stage": {"label": {"en": "stage", "fr": "stade"}, "order": list(STAGES), "default": "Stage 3"},
            "borrower": {"label": "borrower", "plural": "borrowers", "personal": True},
        },
        "columns": {
            "late": {"label": "days past due", "bands": [1, 31, 91], "worse": "high"},
            "rate": {"label": {"en": "interest rate", "fr": "taux d'intérêt"}, "unit": "percent"},
            "granted": {"label": "origination date", "unit": "date"},
        },
        "metrics": {
            "balance": metric("book", value="balance", write_offs="lost", label={"en": "balance", "fr": "encours"}),
            "overdue": metric("book", value="balance", where="late > 30", label="overdue balance", worse="high"),
            "loans": metric("book", "count", "count", label="number of loans", counts="loans"),
            "paid": metric("flows", value="paid", label={"en": "amount paid", "fr": "montant payé"}),
            "lost": metric("flows", value="lost", label={"en": "write-offs", "fr": "pertes"}, worse="high"),
        },
        **more,
    }
    lines = [",".join(Row._fields), *(",".join(map(cell, row)) for row in rows)]
    load_files(into, catalog, loans="\n".join(lines) + "\n")
    return name


def analysis(catalog, terms, dimensions="", *periods, **more):
    """As `query`, for one term, which is named `it`, or for several by name."""
    terms = terms if isinstance(terms, dict) else {"it": terms}
    measures = {name: Definition(term=term) for name, term in terms.items()}
    return query(catalog, " ".join(terms), dimensions, *periods, measures=measures, **more)


def values(asked, scope=None, name="it", reader=None):
    """By the tuple of each row's dimensions."""
    rows = answer(asked, scope, reader)[0].rows
    return {tuple(row[d] for d in asked.dimensions): row[name] and Fraction(row[name]) for row in rows}
