import re

import pytest

from iris_wot.reports.citations import CITATION, prose
from tests.support.documents import write_report
from tests.support.summaries import awkward, made

CASES = {language: awkward(language) for language in ("en", "fr")}


def said(case):
    text = "\n".join(words for _, words in prose(write_report(case.query, case.summary)))
    return re.sub(r" \[F\d+\]", "", text).replace("\u00a0", " ").replace("\u202f", " ")


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("five", "came to €1,000 in 2025, up 1.0% from €990 in 2024"),
        ("five", "The three largest branches accounted for 92.0%"),
        ("five", "loss rate belonged to South, at 10.0%, against 4.20% overall, a gap of 5.80 percentage points"),
        ("five", "South had the largest decrease in amount lent, down €80 from €380 in 2024"),
        ("ties", "North and South shared the highest amount lent, at €50 each"),
        ("near tie", "€412.51m against €412.49m"),
        ("from zero", "up €9 from €0"),
        ("negatives", "came to −€30 in 2025, up €5 from −€35"),
        ("top", "The two largest branches accounted for 80.0%"),
        ("bottom", "Centre had the lowest amount lent"),
        ("bottom", "South had the highest loss rate"),
        ("none pass", "No branch had an amount lent above €1,000"),
        ("unfinished", "€28 in 2024, up 12.0% from €25 in 2023"),
        ("unfinished", "In 2025 (incomplete period), the amount lent came to €4"),
        ("suppressed", "Centre had the lowest amount lent among the branches shown"),
        ("one row", "The amount lent for North came to €10"),
    ],
)
def test_what_is_said(name, words):
    assert words in said(CASES["en"][name])


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("ties", r"led|had the (highest|lowest)"),
        ("all equal", r"highest|lowest|led|rose|fell"),
        ("one row", r"highest|lowest|of the total"),
        ("negatives", r"%"),
        ("nulls", r"South|largest (in|de)crease"),
        ("unfinished", r"fell|down|lowest"),
        ("stock trend", r"of the total"),
        ("top", r"lowest amount"),
    ],
)
def test_what_is_not_said(name, words):
    assert not re.search(words, said(CASES["en"][name]))


def test_french():
    words = said(CASES["fr"]["five"])
    assert "le montant prêté s’élève à 1 000 € en 2025, contre 990 € en 2024, soit une hausse de 1,0 %" in words
    assert "L’agence South affiche le taux de perte le plus élevé" in words


def test_part_of_a_year_is_not_held_against_a_whole_one():
    case = made({"North": 5, "South": 3}, prior={"North": 9, "South": 8})
    half = case.summary.current.period.model_copy(update={"end": case.summary.current.period.start.replace(month=7)})
    current = case.summary.current.model_copy(update={"complete": False, "period": half})
    case.summary = case.summary.model_copy(update={"current": current})
    assert "(incomplete period)" in said(case)
    assert "2024" not in said(case)


@pytest.mark.parametrize("name", [name for name in CASES["en"] if name != "odd names"])
def test_figures_are_numbered_as_they_are_read(name):
    case = CASES["en"][name]
    content = write_report(case.query, case.summary)
    cited = list(dict.fromkeys(id for _, text in prose(content) for id in CITATION.findall(text)))
    assert cited == [figure.id for figure in content.figures] == [f"F{n}" for n in range(1, len(cited) + 1)]
