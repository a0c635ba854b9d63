"""A loan tape as an import describes one: a stock with every column, and its flow by origination."""

from datetime import date, timedelta
from decimal import Decimal
from functools import cache
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import NamedTuple

from iris_wot.questions import Decline, read_question
from tests.support.warehouse import answer, load_files, metric, source

AS_OF = date(2026, 8, 31)


class Loan(NamedTuple):
    day: date
    loan: int
    branch: str
    currency: str
    secured: str
    defaulted: int
    granted: date | None
    maturity: date
    original: Decimal
    balance: Decimal
    term: int
    late: int


def _loans():
    chance = Random(14)
    for number in range(1, 121):
        granted = date(2022, 1, 1) + timedelta(days=chance.randrange(1650))
        original = Decimal(chance.randrange(10, 900) * 100)
        yield Loan(
            AS_OF,
            number,
            chance.choice(["Lyon", "Nice", "Metz"]),
            chance.choice(["EUR", "EUR", "USD", "JPY"]),
            chance.choice("YN"),
            int(chance.random() < 0.2),
            granted if number % 30 else None,
            granted + timedelta(days=chance.randrange(1700, 4000)),
            original,
            original * chance.randrange(20, 100) / 100,
            (36, 60, 120, 240)[number % 4],
            (0, 0, 0, 0, 15, 60, 120)[number % 7],
        )


LOANS = list(_loans())


def load_loan_tape(into, name, loans=LOANS, apart=None, **more):
    kinds = ["date", "integer", *["text"] * 3, "integer", "date", "date", "decimal", "decimal", "integer", "integer"]
    record = {"key": "loan", "label": {"en": "loan", "fr": "prêt"}, "plural": {"en": "loans", "fr": "prêts"}}
    cuts = {cut: cut for cut in ("branch", "currency", "secured", "defaulted")} | {"rating": "loan % 8"}
    fact = {"table": "loans", "record": record, "dimensions": cuts}
    fact["columns"] = {
        "granted": "granted",
        "maturity": "maturity",
        "term": "term",
        "late": "late",
        "age": "20 + loan % 50",
    }
    money, loans_word = {"apart": apart} if apart else {}, {"en": "loans", "fr": "prêts"}

    def named(en, fr, fact="book", *kind, **rest):
        return metric(fact, *kind, label={"en": en, "fr": fr}, **rest)

    catalog = {
        "name": name,
        "title": "A tape",
        "currency": "XXX" if apart == "currency" else "EUR",
        "as_of": str(AS_OF),
        "tables": {"loans": {"file": "loans.csv", "columns": dict(zip(Loan._fields, kinds, strict=True))}},
        "facts": {
            "book": {**fact, "kind": "stock", "date": "day", "originated": "granted"},
            "lending": {**fact, "kind": "flow", "date": "granted", "where": "granted IS NOT NULL", "once": "day"},
        },
        "dimensions": {
            "branch": {"label": {"en": "branch", "fr": "agence"}, "plural": {"en": "branches", "fr": "agences"}},
            "currency": {"label": {"en": "currency", "fr": "devise"}, "plural": {"en": "currencies", "fr": "devises"}},
            "rating": {"label": "rating", "order": "natural"},
            "secured": {
                "label": {"en": "secured", "fr": "garanti"},
                "synonyms": ["RealEstate", "IsGroupLoan"],
                "flag": "Y",
            },
            "defaulted": {"label": {"en": "default", "fr": "défaut"}, "flag": "1", "default": "1"},
        },
        "columns": {
            "granted": {
                "label": {"en": "origination date", "fr": "date d'octroi"},
                "synonyms": ["ApprovalDate", "issue_d"],
                "unit": "date",
            },
            "maturity": {"label": {"en": "maturity date", "fr": "date d'échéance"}, "unit": "date"},
            "age": {"label": "borrower age"},
            "term": {"label": {"en": "term", "fr": "durée"}},
            "late": {"label": {"en": "days past due", "fr": "jours de retard"}},
        },
        "metrics": {
            "balance": named(
                "outstanding balance",
                "encours",
                synonyms=["outstanding"],
                value="balance",
                each={"label": "loan balance"},
                **money,
            ),
            "original": named("original amount", "montant initial", value="original", flow="lent", **money),
            "loans": named(
                "number of loans", "nombre de prêts", "book", "count", "count", counts=loans_word, flow="new_loans"
            ),
            "default_rate": named(
                "default rate", "taux de défaut", "book", "ratio", "percent", value="defaulted", per="1", worse="high"
            ),
            "guarantors": named(
                "number of guarantors",
                "nombre de garants",
                "book",
                "sum",
                "count",
                value="loan % 3",
                counts="guarantors",
            ),
            "lent": named("amount lent", "montant prêté", "lending", value="original", **money),
            "new_loans": named(
                "number of new loans",
                "nombre de nouveaux prêts",
                *("lending", "count", "count"),
                counts={"en": "new loans", "fr": "nouveaux prêts"},
            ),
        },
        **more,
    }
    catalog["metrics"]["balance"]["companions"] = ["default_rate", "loans"]
    lines = [",".join(Loan._fields), *(",".join("" if v is None else str(v) for v in loan) for loan in loans)]
    load_files(into, catalog, loans="\n".join(lines) + "\n")
    return name


@cache
def plain_tape():
    with TemporaryDirectory() as folder:
        return load_loan_tape(Path(folder), "one_date")


def read(question, name, **more):
    return read_question(question, source(name), **more)


def asked(question, name, **more):
    """The first metric: by group, or alone where there is no breakdown."""
    query = read(question, name, **more)
    assert not isinstance(query, Decline), query
    rows = answer(query)[0].rows
    found = {" ".join(row[d] for d in query.dimensions): Decimal(row[query.metrics[0]]) for row in rows}
    return found if query.dimensions else found[""]
