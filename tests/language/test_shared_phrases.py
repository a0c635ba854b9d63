from datetime import date
from decimal import Decimal
from functools import cache
from types import SimpleNamespace

import pytest

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import Grammar
from iris_wot.language.groups import SHARED
from iris_wot.language.tokens import tokenize
from iris_wot.language.vocabulary import Vocabulary
from tests.support.grammar import idle_examples, values
from tests.support.warehouse import source


@cache
def world(name="berka"):
    return SimpleNamespace(vocabulary=Vocabulary(source(name).catalog, source(name).values))


def read(category, text, language="en", catalog="berka"):
    return values(SHARED, category, text, world(catalog), languages=[language])


def test_each_example_needs_its_production():
    assert idle_examples(SHARED, SHARED.productions, [world()]) == []


@pytest.mark.parametrize(
    ("language", "text", "value", "step", "unit"),
    [
        ("en", "€412.5m", "412500000", "100000", "money"),
        ("fr", "412,5\u00a0M€", "412500000", "100000", "money"),
        ("fr", "2 619 276 CZK", "2619276", "1", "money"),
        ("en", "1,234", "1234", "1", "plain"),
        ("fr", "1,234", "1.234", "0.001", "plain"),
        ("en", "-$5bn", "-5e9", "1e9", "money"),
        ("en", "CZK-5m", "-5e6", "1e6", "money"),
        ("en", "51bp", "0.0051", "0.0001", "points"),
        ("en", "two hundred and twenty-one", "221", "1", "plain"),
        ("fr", "quatre-vingt-douze %", "0.92", "0.01", "percent"),
        ("en", "three quarters", "0.75", "0", "percent"),
    ],
)
def test_an_amount_keeps_its_precision(language, text, value, step, unit):
    (amount,) = read("amount", text, language)
    assert (amount.value, amount.step, amount.unit) == (Decimal(value), Decimal(step), unit)


@pytest.mark.parametrize(("language", "text"), [("fr", "1.234"), ("en", "12,34"), ("en", "1997"), ("en", "9" * 41)])
def test_what_could_be_misread_is_no_amount(language, text):
    assert not read("amount", text, language)


@pytest.mark.parametrize(
    ("text", "year_start", "days"),
    [
        ("Q1 2025", 1, ["2025-01-01 to 2025-03-31"]),
        ("FY2025-Q1", 4, ["2024-04-01 to 2024-06-30"]),
        ("calendar year 2025", 4, ["2025-01-01 to 2025-12-31"]),
        ("March 2025", 4, ["2025-03-01 to 2025-03-31"]),
        ("01/02/2021", 1, ["2021-01-02 to 2021-01-02", "2021-02-01 to 2021-02-01"]),
        ("30 February 2021", 1, ["None"]),
    ],
)
def test_the_days_of_a_date(text, year_start, days):
    assert sorted(str(when.days(year_start)) for when in read("date", text)) == days


def test_a_range_lends_its_year_backwards():
    ((first, _),) = read("range", "November to February 1997")
    assert first.days(1).start == date(1996, 11, 1)


@pytest.mark.parametrize(
    ("text", "metrics"),
    [
        ("lending volume", {"total_disbursed"}),
        ("montant prêté", {"total_disbursed"}),
        ("number of loans granted", {"new_loans"}),
        ("number of loans", {"loan_count"}),
        ("deposits of customers", {"deposit_balance"}),
        ("deposit customers", set()),
        ("NPL ratio ceiling", set()),
    ],
)
def test_a_metric_is_found_by_its_signature(text, metrics):
    assert set().union(*read("metric", text, catalog="demo")) == metrics


def test_no_text_can_blow_up_the_chart():
    grammar = Grammar()
    grammar.rule("tree", "x | <left:tree> <right:tree>")(lambda m, left=None, right=None: (left, right))
    few, many = (Chart(grammar, "en", text, tokenize(text), (), None, "tree") for text in ("x " * 5, "x " * 200))
    assert len(few.readings) == 14
    assert many.exhausted and many.readings == []
