"""Beside withheld groups, the evaluator's verdict is the one that the whole data would give, or none."""

from dataclasses import replace
from decimal import Decimal
from itertools import product
from random import Random

import pytest

from iris_wot.reports.claims import Checker
from iris_wot.reports.claims.claim import Amount, Claim, Key, Subject, whole
from iris_wot.reports.claims.evaluate import Evaluator
from iris_wot.warehouse.result import DataSummary
from tests.support.books import load_book
from tests.support.claims import stored
from tests.support.relay import relay
from tests.support.warehouse import answer, query

BRANCHES, SEGMENTS = ("Brest", "Lyon", "Metz", "Nice", "Pau"), ("Firms", "Homes")


@pytest.fixture(scope="module")
def segments(tmp_path_factory):
    """Corporate is two customers and most of the book. Retail is withheld with it."""
    book = [("Corporate", "Lyon", 2, 900_000, 0), ("Retail", "Lyon", 4, 10_000, 0)]
    book += [("SME", "Lyon", 6, 100_000, 0), ("Private", "Lyon", 5, 50_000, 0)]
    return load_book(tmp_path_factory.mktemp("segments"), "segments", book, book, min_cell=3)


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("No segment had a balance over €800,000.", "unverifiable"),
        ("Every segment had a loan balance above €200,000.", "unverifiable"),
        ("SME had the highest loan balance.", "unverifiable"),
        ("Private had the lowest loan balance.", "unverifiable"),
        ("One segment had a loan balance above €500,000.", "unverifiable"),
        ("The top two segments had a loan balance of €850,000.", "unverifiable"),
        ("Of the total shown, SME had the highest loan balance.", "unverifiable"),
        (
            "Among the segments shown, SME had the highest loan balance, and no segment had one above €800,000.",
            "unverifiable",
        ),
        ("Private had the highest loan balance.", "contradicted"),
        ("No segment had a loan balance over €500,000.", "contradicted"),
        ("Every segment had a loan balance above €300,000.", "contradicted"),
        ("At least one segment had a loan balance above €500,000.", "supported"),
        ("Among the segments shown, SME had the highest loan balance.", "supported"),
        ("SME had a loan balance of €600,000.", "supported"),
        ("SME had a higher loan balance than Private.", "supported"),
    ],
)
def test_sentences_beside_a_large_withheld_group(segments, text, verdict):
    asked = query(segments, "balance", "segment")
    assert Checker(asked, answer(asked)[1]).check(text).verdict == verdict


@pytest.mark.parametrize(
    "question", ["Segments with a loan balance over 800,000", "Top 2 segments by loan balance", "Encours par segment"]
)
def test_a_report_says_nothing_of_all_groups_while_one_is_withheld(segments, question):
    run = relay(question, segments)
    assert run.findings == []
    assert [said for said in ("No group meets", "Top 2 segments by loan balance,", " led ") if said in run.html] == []


@pytest.mark.parametrize(
    ("question", "opening"),
    [
        ("NPL ratio by quarter", "The NPL ratio cannot be shown in Q4 2024."),
        ("Taux de douteux par trimestre", "Le taux de douteux ne peut pas être affiché au T4"),
    ],
)
def test_a_trend_says_first_that_its_latest_step_is_withheld(tmp_path, question, opening):
    sound = ("Homes", "Lyon", 9, 100, 0)
    run = relay(question, load_book(tmp_path, "latest", [sound], [sound, ("Homes", "Lyon", 1, 70, 70)], min_cell=3))
    assert run.bag["report_content"]["executive_summary"].startswith(opening) and run.findings == []


def claims(dimensions, chance):
    """About the first dimension: in all, and within each value of the second."""
    along, *other = dimensions
    seconds = {"segment": SEGMENTS, "period": ("2024-Q3", "2024-Q4")}
    for metric, name, within in product(("balance", "npl"), BRANCHES, [None, *(seconds[other[0]] if other else ())]):
        field = Subject().at(other[0], within) if within else Subject()
        one, end = field.at(along, name), chance.choice(["high", "low"])
        count = whole(chance.randint(0, 4), chance.choice(["=", "=", ">=", "<"]))
        level = Decimal(chance.randint(0, 3000)) if metric == "balance" else Decimal(chance.randint(0, 10)) / 100
        bound = Amount(level, Decimal(0), "money" if metric == "balance" else "percent", relation=chance.choice("<>"))
        rest = replace(field, keys=(*field.keys, Key(along, (name,), exclude=True)))
        for negated in (False, True):
            made = [
                *(Claim("rank", metric, count, one, along=along, end=end, by=by) for by in ("value", "gap", "growth")),
                *(Claim(kind, metric, count, one, along=along, end=end) for kind in ("ties", "margin")),
                Claim("follows", metric, count, one, field.at(along, "Lyon"), along=along),
                Claim("count", metric, count, field, along=along),
                Claim("value", metric, bound, field, each=along),
                Claim("value", metric, bound, field, each=along, tally=count),
                Claim("gap", metric, whole(0, ">"), field, each=along, over_time=True, tally=count),
                Claim("value", metric, bound, rest),
                Claim("value", metric, bound, field.at(along, *dict.fromkeys([name, "Nice"]))),
                Claim("value", metric, bound, replace(field, along=along, top=2, end=end)),
                Claim("value", metric, bound, replace(field, along=along, mean=True)),
                *(Claim("rank", metric, count, one, along=along, across=each) for each in other if within),
                *(Claim("rank", metric, whole(1), Subject().at(along, name), along=along, each=each) for each in other),
            ]
            yield from (replace(claim, negated=negated) for claim in made)


@pytest.mark.parametrize("seed", range(4))
def test_no_verdict_differs_from_that_on_the_whole_data(tmp_path, seed):
    chance, given = Random(seed), 0

    def day():
        cells = product(SEGMENTS, BRANCHES)
        return [(*cell, chance.choice([1, 3, 4, 6]), chance.randint(50, 500), chance.choice([0, 9])) for cell in cells]

    books = day(), day()
    names = load_book(tmp_path, f"open{seed}", *books), load_book(tmp_path, f"shut{seed}", *books, min_cell=3)
    for dimensions in ("branch", "branch segment", "branch period"):
        grain = "quarter" if "period" in dimensions else None
        truth, guarded = (Evaluator(answer(query(n, "balance npl", dimensions, grain=grain))[1]) for n in names)
        for claim in claims(dimensions.split(), chance):
            if (verdict := guarded.judge(claim)[0]) != "unverifiable":
                assert truth.judge(claim)[0] == verdict, claim
                given += guarded.cells.summary.withholds()
    assert given > 50


def test_a_summary_of_format_1_still_withholds_what_it_counted():
    whole_answer = stored("NPL ratio and outstanding balance by segment").summary
    assert not whole_answer.withholds()
    kept = whole_answer.model_dump(mode="json") | {"format": 1, "suppressed": 2, "shown": [0, 1]}
    for window in ("current", "prior"):
        kept[window]["groups"] = kept[window]["groups"][:2]
        del kept[window]["withheld"]
    summary = DataSummary.model_validate(kept)
    assert summary.current.withholds("npl_ratio", ["customer_segment"])
    assert summary.prior.withholds("outstanding_balance", ["customer_segment"])
    assert summary.current.groups == whole_answer.current.groups[:2]


def test_a_prior_subtotal_that_format_1_left_out_is_withheld_and_no_fault():
    kept = stored("Outstanding balance and NPL ratio by segment and product").summary.model_dump(mode="json")
    del kept["prior"]["withheld"], kept["prior"]["subtotals"]["product_type"][-2:]
    summary = DataSummary.model_validate(kept | {"format": 1})
    assert summary.prior.withholds("outstanding_balance", ["product_type"])
