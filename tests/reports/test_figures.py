from decimal import Decimal

import pytest

from iris_wot.jobs.writing import Writing
from iris_wot.reports.figures import Undefined
from iris_wot.reports.recipes import Recipe
from iris_wot.reports.standard import MAX_FIGURES
from tests.support.documents import job_for
from tests.support.summaries import awkward, made

CASES = awkward()


def branch(name, prior=False, **more):
    return {"keys": {"branch": name, **more}, "prior": prior}


def year(label):
    return {"keys": {"period": label}}


def figure(case, kind, metric="lent", **recipe):
    return job_for(CASES[case]).material.figures.add(Recipe(kind=kind, metric=metric, **recipe))


@pytest.mark.parametrize(
    ("case", "kind", "recipe", "value", "unit"),
    [
        ("five", "value", {}, "1000", "money"),
        ("five", "share", {"of": branch("South")}, "0.3", "percent"),
        ("top", "top_share", {"dimension": "branch", "count": 2}, "0.8", "percent"),
        ("five", "growth", {"of": branch("East"), "against": branch("East", True)}, "0.2", "percent"),
        ("five", "multiple", {"of": branch("East"), "against": branch("West")}, "2", "times"),
        ("five", "difference", {"metric": "loss_rate", "of": branch("North"), "against": {}}, "-0.032", "points"),
        ("ties", "rank", {"of": branch("South")}, "1", "rank"),
        ("ties", "rank", {"of": branch("West")}, "3", "rank"),
        ("nulls", "count", {"dimension": "branch"}, "2", "count"),
        ("negatives", "difference", {"of": branch("East"), "against": branch("East", True)}, "-70", "money"),
        (
            "two dimensions",
            "share",
            {"of": branch("South", product="Cards"), "against": branch("South")},
            "0.875",
            "percent",
        ),
    ],
)
def test_each_kind_of_figure(case, kind, recipe, value, unit):
    found = figure(case, kind, **recipe)
    assert (found.value, found.unit) == (Decimal(value), unit)


@pytest.mark.parametrize(
    ("case", "kind", "recipe", "why"),
    [
        ("five", "share", {"metric": "loss_rate", "of": branch("North")}, "do not add up"),
        ("stock trend", "share", {"metric": "balance", "of": year("2022")}, "is a stock"),
        ("stock trend", "top_share", {"metric": "balance", "dimension": "period", "count": 2}, "is a stock"),
        ("negatives", "share", {"of": branch("North")}, "means nothing"),
        ("zeros", "share", {"of": branch("North")}, "means nothing"),
        ("five", "share", {"of": branch("South"), "against": branch("North")}, "whole that contains it"),
        ("from zero", "growth", {"against": {"prior": True}}, "from zero"),
        ("negatives", "growth", {"of": branch("North"), "against": branch("North", True)}, "negative"),
        ("nulls", "value", {"of": branch("South")}, "missing is not zero"),
        ("five", "difference", {"of": branch("Centre"), "against": branch("Centre", True)}, "no branch 'Centre'"),
        ("five", "value", {"of": branch("Nrth")}, r"nearest are \['North'"),
        ("five", "value", {"metric": "profit"}, "Known: lent, loss_rate"),
        ("five", "value", {"of": year("2025")}, "Known: branch"),
        ("five", "top_share", {"dimension": "branch", "count": 9}, "from 1 to 5"),
        ("five", "difference", {}, "needs `against`"),
        ("ties", "value", {"of": {"prior": True}}, "no prior period"),
        ("unfinished", "growth", {"of": year("2025"), "against": year("2024")}, "incomplete"),
    ],
)
def test_a_figure_that_would_mislead_is_refused(case, kind, recipe, why):
    with pytest.raises(Undefined, match=why):
        figure(case, kind, **recipe)


def test_a_figure_carries_its_formula_and_sources():
    found = figure("five", "difference", of=branch("North"), against=branch("East"))
    assert (found.formula, found.rows, found.period) == ("500 − 120", (0, 2), "2025")


def test_a_recipe_keeps_its_id_however_it_is_spelled():
    series = job_for(CASES["five"]).material.figures
    spellings = [{}, {"against": {}}, {"count": 3}]
    assert {series.add(Recipe(kind="share", metric="lent", of=branch("North"), **more)).id for more in spellings} == {
        "F1"
    }


def test_the_standard_set_is_bounded_and_its_totals_use_every_row():
    case = made({f"Branch {n}": (n, 1) for n in range(1, 4001)})
    writing = Writing(job_for(case))
    figures = writing.job.material.figures.by_id
    assert len(writing.content().figures) < len(figures) <= MAX_FIGURES
    assert figures["F1"].value == 4000 * 4001 // 2
