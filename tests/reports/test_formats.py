from datetime import date
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from iris_wot.reports.dates import day_name, during
from iris_wot.reports.formats import Formats
from iris_wot.warehouse.nouns import capital, noun
from iris_wot.warehouse.periods import between


def plain(text):
    return text.replace("\u00a0", " ").replace("\u202f", " ")


@pytest.mark.parametrize(
    ("value", "unit", "currency", "english", "french"),
    [
        ("412450000", "money", "EUR", "€412.5m", "412,5 M€"),
        ("30731364", "money", "CZK", "CZK 30.7m", "30,7 M CZK"),
        ("2435000000000", "money", "USD", "$2.44tn", "2 435,0 Md$"),
        ("999950000", "money", "EUR", "€1.00bn", "1,00 Md€"),
        ("999999.50", "money", "EUR", "€1.00m", "1,00 M€"),
        ("9996000", "money", "EUR", "€10.0m", "10,0 M€"),
        ("53636.5", "money", "EUR", "€53,637", "53 637 €"),
        ("-12.345", "money", "EUR", "−€12.35", "−12,35 €"),
        ("0.001", "money", "EUR", "€0.001", "0,001 €"),
        ("0.03425", "percent", "EUR", "3.43%", "3,43 %"),
        ("0.1225", "share", "EUR", "12.3%", "12,3 %"),
        ("0.99999", "share", "EUR", "99.999%", "99,999 %"),
        ("0.0000004", "share", "EUR", "0.00004%", "0,00004 %"),
        ("0.015", "points", "EUR", "1.50 percentage points", "1,50 point de pourcentage"),
        ("0.025", "points", "EUR", "2.50 percentage points", "2,50 points de pourcentage"),
        ("1234567", "count", "EUR", "1,234,567", "1 234 567"),
        ("1.001", "times", "EUR", "1.001 times", "1,001 fois"),
    ],
)
def test_numbers_round_half_up_in_each_language(value, unit, currency, english, french):
    written = [plain(Formats(language, currency).short(Decimal(value), unit)) for language in ("en", "fr")]
    assert written == [english, french]


def test_missing_is_not_zero():
    assert Formats("en", "EUR").short(None, "percent") == Formats("en", "EUR").full(None, "money") == "not available"


@settings(derandomize=True, max_examples=200, deadline=None)
@given(
    st.decimals(-(10**14), 10**14, places=2),
    st.decimals("0.00000001", 10**6, places=8),
    st.sampled_from(["money", "percent", "share", "points", "number"]),
    st.sampled_from(["en", "fr"]),
)
def test_different_numbers_never_look_equal_and_none_looks_like_zero(value, step, unit, language):
    numbers = [value, value + step]
    first, second = Formats(language, "EUR").apart([(number, unit) for number in numbers])
    assert first != second
    for number, text in zip(numbers, (first, second), strict=True):
        assert bool(number) == any(digit in text for digit in "123456789")


def test_only_the_numbers_that_clash_get_more_digits():
    numbers = [(Decimal(n), "money") for n in (412_510_000, 412_490_000, 30_120_000)]
    assert Formats("en", "EUR").apart(numbers) == ["€412.51m", "€412.49m", "€30.1m"]


@pytest.mark.parametrize(
    ("start", "end", "english", "french"),
    [
        ("1997-01-01", "1998-01-01", "in 1997", "en 1997"),
        ("1997-10-01", "1998-01-01", "in Q4 1997", "au T4 1997"),
        ("1997-07-01", "1998-01-01", "in H2 1997", "au S2 1997"),
        ("1996-02-01", "1996-03-01", "in February 1996", "en février 1996"),
        ("1993-01-01", "1999-01-01", "between 1993 and 1998", "entre 1993 et 1998"),
        ("1996-08-01", "1997-03-01", "between August 1996 and February 1997", "entre août 1996 et février 1997"),
        (
            "1996-02-01",
            "1996-02-11",
            "between 1 February 1996 and 10 February 1996",
            "entre le 1er février 1996 et le 10 février 1996",
        ),
    ],
)
def test_periods_in_words(start, end, english, french):
    period = between(date.fromisoformat(start), date.fromisoformat(end))
    assert [during(period, "en"), during(period, "fr")] == [english, french]


def test_only_the_first_of_the_month_is_an_ordinal():
    assert [day_name(date(2025, 3, day), "fr") for day in (1, 11)] == ["1er mars 2025", "11 mars 2025"]


@pytest.mark.parametrize(
    ("label", "the", "of_the", "highest"),
    [
        ("taux de défaut", "le taux de défaut", "du taux de défaut", "le plus élevé"),
        ("encours", "l’encours", "de l’encours", "le plus élevé"),
        ("marge nette", "la marge nette", "de la marge nette", "la plus élevée"),
        ("provisions", "les provisions", "des provisions", "les plus élevées"),
        ("nouveaux clients", "les nouveaux clients", "des nouveaux clients", "les plus élevés"),
        ("green score", "l’indicateur « green score »", "de l’indicateur « green score »", "le plus élevé"),
    ],
)
def test_french_agrees_with_any_label(label, the, of_the, highest):
    word = noun(label, "fr")
    assert [plain(word.the), plain(word.of_the), f"{word.most} élevé{word.es}"] == [the, of_the, highest]


def test_english_articles_and_capitals():
    assert [noun(label, "en").a for label in ("NPL ratio", "loss rate", "write-offs")] == [
        "an NPL ratio",
        "a loss rate",
        "write-offs",
    ]
    assert [capital(text) for text in ("south Moravia", "eBank led", "l’État")] == [
        "South Moravia",
        "eBank led",
        "L’État",
    ]
