import asyncio
import copy
import json
from decimal import Decimal

import pytest

from iris_wot.errors import Invalid
from iris_wot.jobs.evidence import Evidence
from iris_wot.questions.parse import parse
from iris_wot.warehouse.topics import headlines_of, topics_of
from tests.support.books import load_book, paradox
from tests.support.desk import Threaded, work
from tests.support.documents import rules_broken, tables_of
from tests.support.model import ScriptedModel, calls
from tests.support.relay import relay, revise
from tests.support.warehouse import answer, load_files, query, small_catalog, source, store


def interpret(will, catalog="demo", follows=None, **more):
    inputs = {"catalog": catalog, **({"follows": follows} if follows else {})}
    return work("interpret", will=will, inputs=inputs, services={"warehouse": store(catalog)}, **more)


def covers(done):
    """An overview's topic, groups and period. For a report, its metrics; for no reading, the outcome."""
    if done.stop:
        return done.stop.outcome
    parsed = done.fields["parsed_query"]
    if "overview" not in parsed:
        return parsed["metrics"]
    groups = ["not " * each["exclude"] + value for each in parsed["query"]["filters"] for value in each["values"]]
    return " ".join([parsed["overview"]["topic"], *groups, parsed["period"]["label"]]).strip()


@pytest.fixture(scope="module")
def marseille():
    return relay("How is Marseille doing?")


@pytest.fixture(scope="module")
def book(tmp_path_factory):
    return paradox(tmp_path_factory.mktemp("overviewed"), "overviewed")


@pytest.mark.parametrize(
    ("will", "covered"),
    [
        ("Brief me on credit risk in Q3", "credit_risk 2026-Q3"),
        ("Give me an overview of SME lending in 2025", "lending SME 2025"),
        ("Où en est Lyon ?", "Lyon 2026-Q3"),
        ("Fais-moi un point sur les dépôts", "deposits 2026-Q3"),
        ("Hi, how are we doing? Thanks!", "2026-Q3"),
        ("How did the Lille branch do in March 2026?", "Lille 2026-03"),
        ("Could you update me on asset quality excluding Marseille", "credit_risk not Marseille 2026-Q3"),
        ("Comment se porte le risque de crédit à Lyon en 2025 ?", "credit_risk Lyon 2025"),
        ("Give me an overview of the NPL ratio", ["npl_ratio"]),
        ("How is the NPL ratio doing?", ["npl_ratio"]),
        ("How are deposits doing?", ["deposit_balance"]),
        ("How is Marseille doing on fraud?", "unsupported"),
        ("How is Atlantis doing?", "unsupported"),
        ("Brief me on credit risk in 2024 versus 2025", "unsupported"),
        ("Brief me on credit risk by month", "unsupported"),
        ("Brief me on credit risk in 2010", "unsupported"),
    ],
)
def test_what_an_open_question_covers(will, covered):
    assert covers(interpret(will)) == covered


def test_no_word_of_an_open_question_is_skipped():
    words = ["Brief", "me", "on", "credit", "risk", "in", "Lyon"]
    for at in range(len(words) + 1):
        text = " ".join([*words[:at], "underwater", *words[at:]])
        assert parse(text, source("demo"), goal="open_turn").chart.readings == [], text


def test_a_group_stands_against_its_past_and_beside_the_whole(marseille):
    assert marseille.hops[:2] == [("interpret", "outline", "route"), ("outline", "section", "orchestrate")]
    assert (marseille.findings, Evidence(marseille.bag).faults()) == ([], [])
    now, then, whole = (
        Decimal(answer(query("demo", "npl_ratio", "", period, **where))[0].rows[0]["npl_ratio"])
        for period, where in [*((each, {"branch": ["Marseille"]}) for each in ("2026-Q3", "2026-Q2")), ("2026-Q3", {})]
    )
    row = next(row for row in tables_of(marseille.bag)["Headline measures"] if row["Measure"].startswith("NPL ratio"))
    assert (row["Current"], row["Prior"], row["All branches"]) == (now, then, whole)
    first = marseille.bag["report_content"]["executive_summary"].split("\n\n")[0]
    assert first.startswith(f"The NPL ratio for Marseille stood at {now:.1%}")
    assert f"Across all branches, the NPL ratio came to {whole:.2%}" in first
    sections = marseille.bag["report_content"]["sections"]
    assert [each["chart_dimensions"] for each in sections[:2]] == [["period"], ["sector"]]


def test_a_group_s_figure_cannot_pass_for_the_whole_s(marseille):
    bag = copy.deepcopy(marseille.bag)
    sentences = bag["report_content"]["sentences"]["executive_summary"]
    next(each for each in sentences if each["text"].startswith("Across all"))["claims"][0]["part"] = 0
    assert rules_broken(bag, marseille.html)


def test_the_summary_leads_with_what_moved_most_for_the_worse(tmp_path):
    sound, sour = ([("Homes", "Lyon", 4, 100, late), ("Firms", "Nice", 4, 100, 1)] for late in (1, 9))
    worse, better = (load_book(tmp_path, *each) for each in (("worse", sound, sour), ("better", sour, sound)))
    runs = [relay("How are we doing?", name) for name in (worse, better)]
    firsts = [run.bag["report_content"]["sentences"]["executive_summary"][0]["claims"][0]["metric"] for run in runs]
    metrics = source(worse).catalog.metrics
    assert [metrics[name].worse for name in firsts] == ["high", None]
    assert [run.findings for run in runs] == [[], []]


def test_a_follow_up_is_another_overview_or_a_report_on_the_same_groups(marseille):
    follows = {"question": marseille.will, "parsed_query": marseille.bag["parsed_query"]}
    turns = {
        "And Lyon?": "Lyon 2026-Q3",
        "what about 2025": "Marseille 2025",
        "and credit risk?": "credit_risk Marseille 2026-Q3",
        "and the bank?": "2026-Q3",
        "Brief me on payments": "payments 2026-Q3",
    }
    assert {will: covers(interpret(will, follows=follows)) for will in turns} == turns
    report = interpret("and the NPL ratio by sector", follows=follows).fields["parsed_query"]
    assert (report["metrics"], report["filters"][0]["values"]) == (["npl_ratio"], ["Marseille"])
    assert report["periods"][0]["label"] == "2026-Q3"


def test_a_note_changes_its_period_and_any_other_keeps_its_figures(book):
    run = relay("How is Lyon doing?", book)
    figures = run.bag["report_content"]["figures"]
    assert revise(run, "Too terse.").bag["report_content"]["figures"] == figures
    agenda = revise(run, "Too terse.", "Use Q3 2024 instead").bag["parsed_query"]
    assert (agenda["title"], agenda["notes_applied"]) == ("Overview: Lyon, Q3 2024", ["Use Q3 2024 instead"])
    assert run.findings == []


def test_the_whole_is_the_user_s_scope_and_the_rest_is_denied():
    scope = {"branch": ["Lyon", "Lille"]}
    run = relay("Où en est Lyon ?", scope=scope)
    rows = answer(query("demo", "outstanding_balance", "", "2026-Q3"), scope)[0].rows
    first = tables_of(run.bag)["Indicateurs clés"][0]
    assert first["L’ensemble des agences du périmètre"] == Decimal(rows[0]["outstanding_balance"])
    assert run.findings == [] and "Marseille" not in json.dumps(run.bag)
    assert covers(interpret("How is Marseille doing?", scope=scope)) == "denied"


def test_a_small_group_is_withheld_from_it(tmp_path):
    rows = [("Homes", "Lyon", 9, 100, 1), ("Homes", "Paris", 8, 100, 1), ("Firms", "Metz", 1, 777, 700)]
    name = load_book(tmp_path, "tiny", rows, rows, min_cell=3)
    for will in ("How is Metz doing?", "How are we doing?"):
        run = relay(will, name)
        assert run.findings == [] and "777" not in run.bag["report_content"]["executive_summary"]
        assert '"777' not in json.dumps(run.bag["data_summary"])


def test_a_recheck_finds_what_was_restated(tmp_path):
    name = paradox(tmp_path, "restated_overview")
    evidence = Evidence(relay("How is Lyon doing?", name).bag)

    def recheck():
        return asyncio.run(evidence.recheck(Threaded(store()), store().pin(name)))

    assert recheck().restated == ()
    load_book(tmp_path, name, *[[("Safe", "Lyon", 1, 5, 1), ("Safe", "Nice", 1, 5, 1)]] * 2)
    assert recheck().restated


def test_a_catalog_with_no_headlines_gets_its_sizes_and_its_rates_of_risk():
    plain = source("demo").catalog.model_copy(update={"headlines": (), "topics": {}})
    assert headlines_of(plain)[:4] == ("outstanding_balance", "total_disbursed", "deposit_balance", "npl_ratio")
    (risk,) = topics_of(plain).values()
    assert risk.metrics[0] == "npl_ratio" and "credit risk" in risk.synonyms


def test_a_topic_names_only_what_the_catalog_has(tmp_path):
    topics = {"growth": {"label": "growth", "metrics": ["lent"], "by": ["town"]}}
    with pytest.raises(Invalid, match=r"(?s)headlines: .*lend.*topics.growth.by: .*town"):
        load_files(
            tmp_path, small_catalog("topical", headlines=["lend"], topics=topics), loans="id,day,branch,amount\n"
        )


def test_a_model_plans_the_sections_and_code_checks_each(book):
    lyon = {"filters": [{"dimension": "branch", "values": ["Lyon"]}]}
    ratio = next(name for name, metric in source(book).catalog.metrics.items() if metric.kind == "ratio")
    good = [{"metrics": [ratio], "dimensions": ["segment"], **lyon}, {"metrics": [ratio], "dimensions": ["branch"]}]
    plans = [[good[0], {"metrics": ["fraud"]}, {"metrics": [ratio]}], good]
    with ScriptedModel() as model:
        model.play(interpret=[calls(submit_overview={"queries": each}) for each in plans])
        done = interpret("How is Lyon doing?", book, model=model)
        told = json.dumps(model.requests[-1])
    assert "Query 2: " in told and "Query 3: It must keep the filter on Lyon" in told
    agenda = done.fields["parsed_query"]
    planned = [agenda["queries"][item["part"]] for item in agenda["sections"]]
    assert [(each["dimensions"], each["periods"][0]["label"]) for each in planned] == [
        (["segment"], "2024-Q4"),
        (["branch"], "2024-Q4"),
    ]


def test_a_model_cannot_make_an_overview_of_one_figure_and_the_rules_stand_in(book):
    plan = calls(submit_overview={"queries": [{"metrics": ["fraud"]}]})
    with ScriptedModel() as model:
        model.play(interpret=[plan] * 12)
        assert "overview" not in interpret("NPL ratio by branch", book, model=model).fields["parsed_query"]
        model.play(interpret=[plan] * 12)
        assert covers(interpret("How is Lyon doing?", book, model=model)) == "Lyon 2024-Q4"
