import asyncio
import copy
import json
from decimal import Decimal
from random import Random

import pytest

from iris_wot.jobs.evidence import Evidence
from tests.support.books import load_book, paradox
from tests.support.desk import Threaded
from tests.support.documents import rules_broken, tables_of
from tests.support.model import MODEL, ScriptedModel, calls, draft_in
from tests.support.relay import relay, revise
from tests.support.warehouse import answer, query, store

MARSEILLE = "Why did the NPL ratio rise between Q1 2025 and Q4 2025?"


@pytest.fixture(scope="module")
def simpson(tmp_path_factory):
    return relay("Why did the NPL ratio rise?", paradox(tmp_path_factory.mktemp("paradox")))


@pytest.fixture(scope="module")
def marseille():
    return relay(MARSEILLE)


def rows(run):
    found = run.bag["data_result"]
    return {row[found["columns"][0]]: row for row in found["rows"]}


def total(run, column="contribution"):
    return sum(Decimal(row[column]) for row in rows(run).values())


def summary(run):
    return run.bag["report_content"]["executive_summary"].replace("\u00a0", " ")


def test_every_segment_improves_while_the_total_worsens(simpson):
    effects = {
        key: [Decimal(row[name]) for name in ("rate_effect", "mix_effect")] for key, row in rows(simpson).items()
    }
    assert effects == {
        "Safe": [Decimal("-0.0065"), Decimal("0.00765")],
        "Risky": [Decimal("-0.007"), Decimal("0.01485")],
    }
    assert total(simpson) == Decimal("0.009")
    assert "The NPL ratio fell in every segment, yet rose overall." in summary(simpson)
    assert "the rate effect was −1.35 percentage points" in summary(simpson)
    assert simpson.findings == []


def test_it_drills_over_autonomous_edges_to_where_the_demo_hid_its_story(marseille):
    steps = [(step["dimension"], step["into"]) for step in marseille.bag["trail"]["steps"]]
    assert steps[:2] == [("sector", "Construction"), ("region", "Provence-Alpes-Côte d'Azur")]
    assert marseille.hops[:3] == [
        ("interpret", "investigate", "route"),
        ("investigate", "probe", "autonomous"),
        ("probe", "investigate", "autonomous"),
    ]
    before, now = (answer(query("demo", "npl_ratio", "", period))[0].rows[0] for period in ("2025-Q1", "2025-Q4"))
    assert total(marseille) == Decimal(now["npl_ratio"]) - Decimal(before["npl_ratio"])
    assert total(marseille, "rate_effect") + total(marseille, "mix_effect") == total(marseille)
    within = list(tables_of(marseille.bag).values())[1]
    assert sum(row["Contribution (fraction)"] for row in within) == Decimal(
        rows(marseille)["Construction"]["contribution"]
    )
    assert marseille.findings == []


@pytest.mark.parametrize(("hops", "levels"), [(2, 1), (4, 2)])
def test_the_budget_bounds_the_depth(hops, levels):
    run = relay(MARSEILLE, budgets={"autonomous_hops": hops})
    assert (run.bag["data_summary"]["levels"], run.findings) == (levels, [])
    assert sum(pattern == "autonomous" for _, _, pattern in run.hops) == hops


@pytest.mark.parametrize("seed", range(4))
def test_contributions_add_up_in_any_book(tmp_path, seed):
    """Groups come and go, and amounts may be negative or nil."""
    draw = Random(seed)

    def book():
        places = [(segment, f"Town {n}") for segment in ("Firms", "Homes", "Shops") for n in range(11)]
        return [
            (*p, draw.randint(1, 3), draw.randint(0, 9999) / 100, draw.randint(-5, 30)) for p in draw.sample(places, 18)
        ]

    name = load_book(tmp_path, "random", book(), book(), min_cell=2 * (seed % 2))
    asked, metric = [
        ("Why did the NPL ratio change by branch?", "npl"),
        ("Pourquoi l'encours a-t-il varié ?", "balance"),
    ][seed // 2]
    run = relay(asked, name)
    before, now = (answer(query(name, metric, "", period))[0].rows[0][metric] for period in ("2024-09", "2024-12"))
    assert (total(run), run.findings) == (Decimal(now) - Decimal(before), [])


@pytest.mark.parametrize(
    ("asked", "opening"),
    [
        (
            "Why did the NPL ratio fall?",
            "The NPL ratio did not fall. The increase in NPL ratio came to 0.90 percentage points",
        ),
        (
            "Pourquoi le taux de douteux s'est-il amélioré ?",
            "Le taux de douteux ne diminue pas. La hausse du taux de douteux",
        ),
        (
            "Why did the loan balance rise?",
            "The loan balance did not rise. At 31 December 2024, the loan balance stood at €1,000",
        ),
    ],
)
def test_a_false_premise_is_denied(simpson, asked, opening):
    run = relay(asked, "paradox")
    assert summary(run).startswith(opening)
    assert run.findings == []
    revise(run, place="executive_summary", text=summary(run).partition(". ")[2])
    assert [finding["rule"] for finding in run.findings] == ["premise-answered"]


def test_a_group_withheld_at_either_date_has_no_contribution(tmp_path):
    others = [("Homes", "Lyon", 9, 100, 1), ("Homes", "Paris", 8, 100, 1)]
    before = [*others, ("Homes", "Nice", 4, 100, 2), ("Homes", "Metz", 1, 7777, 5)]
    now = [*others, ("Homes", "Nice", 4, 100, 9), ("Homes", "Metz", 5, 100, 50)]
    run = relay("Why did the loan balance change by branch?", load_book(tmp_path, "small", before, now, min_cell=3))
    assert {key: row["contribution"] for key, row in rows(run).items()} == {
        "Lyon": "0.00",
        "Paris": "0.00",
        None: "-7277.00",
    }
    assert "7777" not in json.dumps(run.bag).replace(",", "")
    assert "Metz" not in run.html and "Nice" not in run.html
    assert run.findings == []
    assert Evidence(run.bag).check("Metz contributed −€7,277.").verdict == "unverifiable"


def test_another_cut_does_not_give_a_withheld_group_away(tmp_path):
    """The segment Firms, less Lyon, would be Metz."""
    book = [("Firms", "Lyon", 9, 100, 1), ("Homes", "Paris", 8, 100, 1), ("Homes", "Nice", 4, 100, 2)]
    before, now = ([*book, ("Firms", "Metz", 1, amount, 5)] for amount in (50, 900))
    run = relay("Why did the loan balance rise by branch?", load_book(tmp_path, "small", before, now, min_cell=3))
    by_branch, by_segment = (part["result"]["rows"] for part in run.bag["data_summary"]["parts"])
    assert {row["branch"] for row in by_branch} == {"Paris", "Nice"}
    assert {row["segment"] for row in by_segment} == {"Firms", "Homes"}


def test_no_overall_rate_or_mix_effect_is_given_beside_withheld_groups(tmp_path):
    """No ratio moves. The rise is all mix, between two groups that are withheld together."""
    steady = [("Homes", "Lyon", 9, 100, 2), ("Shops", "Lyon", 8, 100, 3)]
    before = [*steady, ("Firms", "Lyon", 2, 100, 50), ("Cars", "Lyon", 6, 100, 1)]
    now = [*steady, ("Firms", "Lyon", 2, 400, 200), ("Cars", "Lyon", 3, 100, 1)]
    run = relay("Why did the NPL ratio rise?", load_book(tmp_path, "lumped", before, now, min_cell=3))
    assert run.findings == [] and "outweighed" not in run.html and "rate effect was" not in run.html
    assert Evidence(run.bag).check("The rate effect outweighed the mix effect.").verdict == "unverifiable"


def test_a_group_that_went_takes_all_of_itself_off(tmp_path):
    lyon = ("Homes", "Lyon", 2, 100, 1)
    run = relay(
        "Why did the loan balance fall?", load_book(tmp_path, "gone", [lyon, ("Homes", "Nice", 1, 70, 1)], [lyon])
    )
    assert rows(run)["Nice"] == {"branch": "Nice", "before": "70.00", "now": None, "contribution": "-70.00"}
    assert "absent from the later period" in run.html and run.findings == []
    assert (
        Evidence(run.bag).check("Nice took off €70; it was absent from the earlier period.").verdict == "contradicted"
    )


def test_scope_holds_at_every_level():
    run = relay("Why did deposits rise in 2025?", scope={"region": ["Occitanie"]})
    seen = json.dumps([part["result"] for part in run.bag["data_summary"]["parts"]]) + run.html
    before, now = (
        answer(query("demo", "deposit_balance", "", y, region=["Occitanie"]))[0].rows[0] for y in ("2024", "2025")
    )
    assert total(run) == Decimal(now["deposit_balance"]) - Decimal(before["deposit_balance"])
    assert "Marseille" not in seen and run.findings == []
    assert relay("Why did deposits rise in Lyon?", scope={"region": ["Occitanie"]}).stop.outcome == "denied"


def test_names_stay_text(tmp_path):
    odd = ["<script>alert(1)</script>", "St. John, N.A. [F1]", "=1+1 {m}"]
    before, now = ([("Homes", name, 2, 100, bad * at) for at, name in enumerate(odd)] for bad in (1, 7))
    run = relay("Why did the NPL ratio rise?", load_book(tmp_path, "odd", before, now))
    assert (set(rows(run)), run.findings) == (set(odd), [])
    assert "<script" not in run.html


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("Risky contributed +0.785 percentage points, or 87% of the rise.", "supported"),
        ("Risky accounted for 87.2% of the increase in the NPL ratio.", "supported"),
        ("Le segment Risky contribue pour +0,79 point.", "supported"),
        ("The mix effect was 225bp and the rate effect was -135bp.", "supported"),
        ("The mix effect outweighed the rate effect. The NPL ratio rose from 3.6% to 4.5%.", "supported"),
        ("The NPL ratio for Risky fell to 8%.", "supported"),
        ("Risky added 0.785 points. Risky contributed most to the rise.", "supported"),
        ("Risky had a rate effect of -0.7 points and a mix effect of +1.485 points.", "supported"),
        ("By segment, the rate effect was -1.35 points and the mix effect was +2.25 points.", "supported"),
        ("The NPL ratio fell in every segment, yet rose overall. The NPL ratio did not fall.", "supported"),
        ("Safe contributed +0.785 percentage points.", "contradicted"),
        ("Risky contributed +0.785%.", "contradicted"),
        ("Risky took off 0.785 points.", "contradicted"),
        ("Risky accounted for 87% of the fall.", "contradicted"),
        ("In the other direction, Safe contributed +0.115 points.", "contradicted"),
        ("Safe contributed most to the rise.", "contradicted"),
        ("The rate effect was 1.35 points.", "contradicted"),
        ("The NPL ratio rose in every segment.", "contradicted"),
        ("The NPL ratio did not rise.", "contradicted"),
        ("Risky contributed +0.785 points [F1].", "contradicted"),
        ("Within Lyon, Risky contributed +0.785 points.", "unverifiable"),
        ("Risky contributed +0.785 points in 2019.", "unverifiable"),
        ("In 2019, Risky contributed +0.785 points.", "unverifiable"),
        ("Risky contributed an NPL ratio of 8%.", "unverifiable"),
        ("Risky added 0.785 points in Lyon.", "unverifiable"),
        ("The NPL ratio rose because underwriting was lax.", "unverifiable"),
    ],
)
def test_any_prose_is_checked(simpson, text, verdict):
    assert Evidence(simpson.bag).check(text).verdict == verdict


def test_a_figure_within_a_group_does_not_pass_for_the_whole(marseille):
    inner = list(list(tables_of(marseille.bag).values())[1][0].values())
    said, check = f"the NPL ratio for {inner[0]} was {inner[2]:.2%}.", Evidence(marseille.bag).check
    assert check(f"In Construction, {said}").verdict == "supported"
    assert check(said.capitalize()).verdict != "supported"


def test_tampering_is_found(simpson):
    assert Evidence(simpson.bag).faults() == []
    for field, key, name in (("data_result", "rows", "mix_effect"), ("report_content", "figures", "value")):
        bag = copy.deepcopy(simpson.bag)
        bag[field][key][-1][name] = "0.5"
        assert Evidence(bag).faults(), field
    for old in ('data-is="contribution">+0.79', 'aria-label="Risky: +0.79', 'data-is="weight_now">50'):
        assert old in simpson.html
        assert rules_broken(simpson.bag, simpson.html.replace(old, old[:-1] + "3")) == ["document-matches"], old


def test_recheck_finds_what_a_reload_restates(tmp_path):
    run = relay("Why did the NPL ratio rise?", paradox(tmp_path, "restated"))

    def recheck():
        return asyncio.run(
            Evidence(run.bag).recheck(Threaded(store()), store().pin(run.bag["parsed_query"]["query"]["catalog"]))
        )

    assert (recheck().restated, recheck().rows_changed) == ((), 0)
    before = [("Safe", "Lyon", 8, 100, 2), ("Risky", "Lyon", 2, 100, 10)]
    load_book(tmp_path, "restated", before, [("Safe", "Lyon", 5, 100, 1), ("Risky", "Lyon", 5, 100, 10)])
    assert {each.label: each.now for each in recheck().restated}["Rate effect: by segment"] == Decimal("-0.0065")


def test_follow_ups_and_notes_keep_asking_why():
    why = relay("Why?", follows=relay("Deposits Q2 2026"))
    assert why.bag["parsed_query"]["reading"] == "Change in the deposit balance; 30 June 2026 against 31 March 2026."
    cut = relay("And by region?", follows=why)
    assert cut.bag["data_result"]["columns"][0] == "region" and total(cut) == total(why)
    assert revise(cut, "by branch instead").bag["data_result"]["columns"][0] == "branch"
    assert "job" not in relay("Cost of risk in 2025", follows=why).bag["parsed_query"]


def test_a_reviewer_rewords_one_place(simpson):
    run = revise(copy.deepcopy(simpson), place="sections.0.content", text="Risky accounted for 87% of the rise.")
    assert (run.bag["report_content"]["sections"][0]["content"], run.findings) == (
        "Risky accounted for 87% of the rise.",
        [],
    )
    assert summary(run) == summary(simpson)
    revise(run, place="sections.0.content", text="Risky accounted for 97% of the rise.")
    assert [finding["rule"] for finding in run.findings] == ["claim-holds"]


def test_a_model_reads_picks_the_cuts_and_mends_its_text():
    def write(group):
        def reply(request):
            draft = draft_in(request)
            largest = {"kind": "value", "metric": "npl_ratio", "of": {"sector": group}, "aspect": "largest"}
            draft["executive_summary"] += [{"claims": [largest]}, "The committee should hear from the branch."]
            return calls(submit_report=draft)

        return reply

    script = {
        "interpret": [calls(submit_reading={"metrics": ["npl_ratio"], "periods": ["2025"]})],
        "investigate": [
            calls(choose_cut={"dimension": "performance"}),
            calls(choose_cut={"dimension": "sector", "into": "Construction"}),
            calls(choose_cut={"dimension": "branch"}),
        ],
        "generate": [write("Trade"), write("Construction")],
        "compliance": [calls(submit_review={})],
    }
    with ScriptedModel(**script) as model:
        run = relay("Why did the NPL ratio balloon in 2025?", model=model)
        assert model.asked("charts") == []
        assert all(each in model.prompt("generate") for each in ("smaller_groups_not_listed", "as in part 0"))
        assert "`aspect`" not in model.prompt("compliance")
        assert "Construction contributed most, or" in model.prompt("generate", 1)
    assert [step["dimension"] for step in run.bag["trail"]["steps"]] == ["sector", "branch"]
    assert {entry.author for entry in run.entries if entry.agent in script and entry.visit != 2} == {MODEL}
    *_, typed, remark = run.bag["report_content"]["sentences"]["executive_summary"]
    assert (typed["text"], typed["by"]) == ("Construction contributed most to the change.", None)
    assert (remark["by"]["name"], remark["proved"], run.findings) == (MODEL, False, [])
