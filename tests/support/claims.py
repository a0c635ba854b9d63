"""The runs that sentences are checked against, by the question that they answer."""

import json
from datetime import date
from functools import cache

from iris_wot.questions import read_question
from iris_wot.reports.claims import Checker
from iris_wot.warehouse.periods import containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary
from tests.support.shapes import answered
from tests.support.shared import ROOT
from tests.support.summaries import Case
from tests.support.warehouse import source


def year(number):
    return (containing(date(number, 1, 1), "year"),)


BATCHES = sorted((ROOT / "tests/reports/claims/sentences").glob("*.txt"))
TEXAS = [{"dimension": "state", "values": ["Texas"]}]
RUNS = {
    "years": ("berka", ["total_disbursed"], ["period"], {"grain": "year"}),
    "regions": ("berka", ["total_disbursed", "loan_count", "default_rate"], ["region"], {"periods": year(1997)}),
    "durations": ("berka", ["loan_count", "avg_loan_amount"], ["duration"], {}),
    "cards": ("berka", ["cards_issued"], ["card_type"], {}),
    "states": ("fdic", ["deposit_balance"], ["state"], {"periods": year(2023)}),
    "texas": ("fdic", ["deposit_balance"], ["period"], {"grain": "year", "filters": TEXAS}),
    "world": ("ibrd", ["outstanding_balance"], ["region"], {}),
    "countries": ("ibrd", ["outstanding_balance"], ["country"], {}),
    "quarters": ("berka", ["accounts_opened"], ["period"], {"grain": "quarter", "periods": year(1996)}),
    "genders": ("berka", ["total_disbursed", "default_rate"], ["owner_gender"], {}),
    "offices": ("fdic", ["branch_count", "bank_count"], ["state"], {"periods": year(2022)}),
    "banks": ("fdic", ["deposit_balance"], ["bank"], {"periods": year(2023)}),
}


def stored(question):
    """An answer of a smaller demo bank, kept in format 1, since the sentences about it quote its numbers."""
    kept = json.loads((ROOT / "tests/reports/claims/sentences/stored.json").read_text(encoding="utf-8"))[question]
    summary = DataSummary.model_validate(kept | {"catalog": source("demo").catalog.model_dump(mode="json")})
    return Case(read_question(question, source("demo")), None, summary)


@cache
def run(name):
    if name.startswith("stored: "):
        return stored(name.removeprefix("stored: "))
    if ":" in name:
        catalog, question = name.split(": ")
        return answered(read_question(question, source(catalog)))
    catalog, metrics, dimensions, more = RUNS[name]
    source(catalog)
    return answered(Query(catalog=catalog, metrics=metrics, dimensions=dimensions, **more))


@cache
def checker(name):
    return Checker(run(name).query, run(name).summary)


def batch(path):
    """`[run]` or `[catalog: question]` starts the sentences about a run.

    Each is marked `T` (true, and proved), `U` (true, and beyond the grammar) or `F` (false).
    """
    name = None
    for line in path.read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            name = line.strip("[]")
        elif line:
            yield name, line[0], line[2:]


def sentences():
    return [each for path in BATCHES for each in batch(path)]
