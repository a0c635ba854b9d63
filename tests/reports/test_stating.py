"""Claims as an author may give them, and what code makes of each."""

import re

import pytest

from iris_wot.jobs.writing import Writing
from iris_wot.reports.composing import Faulty
from iris_wot.reports.content import Writer
from iris_wot.reports.draft import Submission
from tests.support.documents import job_for
from tests.support.summaries import awkward

NORTH, SOUTH, EAST, WEST = ({"branch": name} for name in ("North", "South", "East", "West"))


def claim(kind, of=None, metric="lent", **more):
    return {"kind": kind, "metric": metric, "of": of or {}, **more}


def said(name, claims, language="en"):
    section = {"title": "Lending", "content": "Worth a look.", "chart_columns": ["lent"]}
    submission = Submission.model_validate({"executive_summary": {"claims": claims}, "sections": [section]})
    content = Writing(job_for(awkward(language)[name])).content(submission, Writer(kind="model", name="m"))
    return " ".join(re.sub(r" \[F\d+\]", "", content.executive_summary).split())


@pytest.mark.parametrize(
    ("name", "claims", "words"),
    [
        ("five", [claim("value"), claim("growth")], "Overall, the amount lent came to €1,000 in 2025, up 1.0%."),
        (
            "five",
            [claim("rank", SOUTH, place=2), claim("value", SOUTH)],
            "South had the second highest amount lent, at €300.",
        ),
        (
            "five",
            [claim("rank", SOUTH, by="gap", end="low"), claim("gap", SOUTH)],
            "South had the largest decrease in amount lent in 2025, down €80.",
        ),
        ("five", [claim("gap", NORTH, above=0)], "The amount lent for North rose in 2025."),
        (
            "five",
            [claim("ratio", EAST, against=WEST)],
            "The amount lent for East came to 2.00 times the amount lent for West.",
        ),
        (
            "five",
            [claim("share", {"branch": {"top": 2}})],
            "The two largest branches accounted for 80.0% of the amount lent.",
        ),
        (
            "five",
            [claim("value", metric="loss_rate", each="branch", above=0.04, tally=3)],
            "Three branches had a loss rate above 4%.",
        ),
        ("ties", [claim("rank", NORTH)], "North had the joint highest amount lent."),
        ("suppressed", [claim("rank", NORTH)], "Among the branches shown, North had the highest amount lent."),
        ("unfinished", [claim("value", {"period": "2025"})], "The amount lent came to €4 in 2025 (incomplete period)."),
        ("unfinished", [claim("rank", {"period": "2022"})], "The amount lent peaked in 2022."),
    ],
)
def test_code_completes_and_words_a_claim(name, claims, words):
    assert said(name, claims) == words


def test_claims_that_fit_no_one_sentence_take_several():
    words = said("five", [claim("rank", NORTH), claim("value", metric="loss_rate"), claim("value", NORTH)], "fr")
    assert (
        words == "L’agence North affiche le montant prêté le plus élevé, avec 500 €. "
        "Le taux de perte se situe à 4,20 % en 2025."
    )


@pytest.mark.parametrize(
    ("name", "given", "why"),
    [
        ("five", claim("rank", SOUTH), "Place 1 goes to North"),
        ("five", claim("gap", SOUTH, above=0), "is contradicted by the rows"),
        ("five", claim("missing", {"branch": "Gotham"}), "There is no branch 'Gotham'"),
        ("five", claim("value", {"region": "North"}), "Known: branch"),
        ("five", claim("value", metric="profit"), "Known: lent, loss_rate"),
        ("five", claim("share", NORTH, metric="loss_rate"), "has no shares"),
        ("five", claim("value", part=1), "no part 1"),
        ("five", claim("value", aspect="limit"), "has no limit"),
        ("five", claim("rank", NORTH, negated=True), "no wording"),
        ("ties", claim("growth"), "no earlier period"),
        ("unfinished", claim("growth", {"period": "2025"}), "incomplete"),
        ("unfinished", claim("gap", {"period": "2025"}, below=0), "incomplete"),
    ],
)
def test_a_claim_that_is_false_or_would_mislead_is_refused_with_the_reason(name, given, why):
    with pytest.raises(Faulty, match=why):
        said(name, [given])
