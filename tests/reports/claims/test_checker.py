import random
from decimal import Decimal

import pytest

from iris_wot.errors import Invalid
from iris_wot.reports.claims import MAX_TEXT, Checker, check_text, recompute
from iris_wot.reports.recipes import Cell, Recipe
from iris_wot.warehouse.catalog import Text
from tests.support.claims import checker, sentences
from tests.support.documents import write_report
from tests.support.summaries import CATALOG, awkward, made

BANK = made(
    {"North": (412_460_000, 4_124_600), "South": (87_540_000, 8_754_000)},
    prior={"North": (400_000_000, 0), "South": (100_000_000, 5_000_000)},
)


def check(text, case=BANK, figures=()):
    return check_text(text, case.query, case.summary, figures)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("North lent €412.5m.", "supported"),
        ("North lent €412.4m.", "contradicted"),
        ("North lent €412m.", "supported"),
        ("North lent €410m.", "contradicted"),
        ("North lent about €410m.", "supported"),
        ("North lent just over €412.5m.", "contradicted"),
        ("North a prêté 412,46 M€.", "supported"),
        ("North a prêté 412 460 000 EUR.", "supported"),
        ("North lent $412.5m.", "contradicted"),
        ("South's loss rate rose by 5 points.", "supported"),
        ("South's loss rate rose by 5%.", "unverifiable"),
        ("South's loss rate doubled.", "supported"),
        ("North lent €400m in 2024.", "supported"),
        ("North lent €400m in 2023.", "unverifiable"),
        ("North lent €412.5m and South lent €1m.", "contradicted"),
        ("North has a balance of €412.5m.", "unverifiable"),
        ("Eastwick lent €412.5m.", "unverifiable"),
        ("North lent €412.5m illegally.", "unverifiable"),
        ("North lent €412.5m [F9].", "unverifiable"),
        ("North is doing wonderfully.", "unverifiable"),
        ("North leads. It lent €412.5m.", "supported"),
        ("North leads. The bank lent €412.5m.", "contradicted"),
        ("Amount lent by branch, 2025", "no_claims"),
        ("Thank you for reading this report.", "no_claims"),
        ("", "no_claims"),
    ],
)
def test_verdicts(text, verdict):
    assert check(text).verdict == verdict


def test_a_reason_gives_the_right_value_and_the_right_holder():
    assert "EUR 87,540,000" in check("South lent €412.5m.").claims[0].reason
    assert "goes to North" in check("South lent the most.").claims[0].reason


def test_a_stock_is_never_summed_over_time():
    (claim,) = check("Over 2021 to 2025 the balance totalled €97.", awkward()["stock trend"]).claims
    assert claim.verdict == "contradicted"
    assert "is EUR 4." in claim.reason


@pytest.mark.parametrize("label", ["Payments", "Balance", "Loans", "Deposits", "Amount", "Provisions", "Revenue"])
def test_a_one_word_english_label_is_read_in_a_french_report(label):
    case = made({"Nord": 500, "Sud": 300}, prior={"Nord": 400, "Sud": 350}, language="fr")
    metric = CATALOG.metrics["lent"].model_copy(update={"label": Text(en=label)})
    summary = case.summary.model_copy(update={"catalog": CATALOG.model_copy(update={"metrics": {"lent": metric}})})
    content = write_report(case.query, summary)
    checking = Checker(case.query, summary, content.figures)
    assert label.lower() in content.executive_summary.lower()
    assert checking.check(content.executive_summary).verdict == "supported"
    assert checking.check(f"Le total de {label} est de 900 €.").verdict == "contradicted"


def test_missing_is_not_zero():
    assert check("South lent €0.", awkward()["nulls"]).verdict == "unverifiable"


def test_withheld_groups_are_not_taken_for_the_rest():
    case = awkward()["suppressed"]
    assert check("Excluding North, the amount lent was €500.", case).verdict == "unverifiable"


def test_a_true_number_must_also_be_the_figure_that_it_cites():
    figures = write_report(BANK.query, BANK.summary).figures
    own = next(f.id for f in figures if (f.kind, f.metric, f.of) == ("value", "lent", Cell(keys={"branch": "North"})))
    assert check(f"North lent €412.5m [{own}].", figures=figures).verdict == "supported"
    assert check("North lent €412.5m [F1].", figures=figures).verdict == "contradicted"


def test_recompute_works_from_the_summary_alone():
    south = Cell(keys={"branch": "South"})
    growth = Recipe(kind="growth", metric="lent", of=south, against=Cell(keys=south.keys, prior=True))
    assert recompute(growth, BANK.summary) == Decimal("-0.1246")
    assert recompute(Recipe(kind="rank", metric="loss_rate", of=south), BANK.summary) == 1
    with pytest.raises(Invalid, match="nothing for Mars"):
        recompute(Recipe(kind="value", metric="lent", of=Cell(keys={"branch": "Mars"})), BANK.summary)


def test_a_text_over_the_limit_is_refused():
    with pytest.raises(Invalid, match="20,000"):
        check("a" * (MAX_TEXT + 1))


@pytest.mark.parametrize(
    "piece", ["9", "1,", "North and ", "€5m ", "not ", "(", "[F1]", "twenty ", "2025-", "٣ ", "\n."]
)
def test_a_long_run_of_anything_gets_a_verdict(piece):
    assert check(piece * (MAX_TEXT // len(piece))).verdict in ("unverifiable", "no_claims")


def test_spliced_sentences_always_get_a_verdict():
    chance = random.Random(4)
    split = [(run, text.split()) for run, _, text in sentences() if run in ("years", "regions", "cards", "durations")]
    for _ in range(1_500):
        (run, first), (_, second) = chance.choice(split), chance.choice(split)
        words = first[: chance.randrange(len(first) + 1)] + second[chance.randrange(len(second)) :]
        result = checker(run).check(" ".join(words))
        assert all(claim.reason for claim in result.claims)


def test_thousands_of_groups():
    case = made({f"Branch {number}x": number for number in range(1, 4001)})
    text = " ".join(f"Branch {4001 - place}x ranks {place}th." for place in range(4, 500))
    assert Checker(case.query, case.summary).check(text).verdict == "supported"
