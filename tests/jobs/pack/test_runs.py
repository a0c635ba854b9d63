import asyncio
import copy
import json
from decimal import Decimal

import pytest

from iris_wot.errors import Invalid
from iris_wot.jobs.evidence import Evidence
from iris_wot.jobs.pack.file import amount, read_pack
from iris_wot.jobs.pack.job import PackJob
from iris_wot.reports.composing import opening
from tests.support.books import load_book, paradox
from tests.support.desk import Threaded, work
from tests.support.documents import rules_broken, tables_of
from tests.support.model import MODEL, ScriptedModel, calls, draft_in
from tests.support.relay import relay, revise
from tests.support.shared import ROOT
from tests.support.warehouse import answer, query, store

CREDIT_RISK = ROOT / "examples/packs/credit-risk.yaml"
SMALL = {
    "title": "Small pack",
    "catalog": "packed",
    "period": "Q4 2024",
    "sections": ["NPL ratio by segment", {"ask": "Loan balance by branch", "show": "change"}, "NPL ratio in Lyon"],
    "limits": [
        {"title": "Book", "ask": "NPL ratio", "max": "4.5%"},
        {"title": "Any segment", "ask": "NPL ratio by segment", "max": "7,5 %"},
        {"title": "Largest branch", "ask": "Loan balance by branch", "share_of_top": 1, "max": "70%", "watch": "55%"},
        {"title": "Nice", "ask": "Loan balance by branch", "share_of": "nice", "min": "25%"},
        {"title": "Size", "ask": "Loan balance", "min": "0.9k"},
    ],
}


def run_pack(document, **more):
    will, inputs = PackJob.accept(document)
    return relay(will, inputs=inputs, **more)


@pytest.fixture(scope="module")
def credit_risk():
    return run_pack(read_pack(CREDIT_RISK, period="2026-Q3"))


@pytest.fixture(scope="module")
def small(tmp_path_factory):
    paradox(tmp_path_factory.mktemp("packed"), "packed")
    return run_pack(SMALL)


def part_on(run, metric):
    return next(part["summary"] for part in run.bag["parts"] if part["query"]["metrics"][0] == metric)


def appetite(run):
    def number(cell):
        return cell and f"{Decimal(cell).normalize():f}"

    rows = run.bag["data_result"]["rows"]
    return {
        r["measure"]: [r["group"], *(number(r[n]) for n in ("current", "prior", "headroom")), r["status"]] for r in rows
    }


def test_the_credit_risk_pack_fans_out_and_passes(credit_risk):
    assert credit_risk.hops[:2] == [("interpret", "outline", "route"), ("outline", "section", "orchestrate")]
    assert (len(credit_risk.bag["report_content"]["sections"]), credit_risk.findings) == (13, [])
    worst = answer(query("demo", "npl_ratio", "branch", "2026-Q3"))[0].rows[0]
    group, current, _, _, status = appetite(credit_risk)["NPL ratio of any branch"]
    assert (group, Decimal(current), status) == (worst["branch"], Decimal(worst["npl_ratio"]), "breach")
    assert [step["label"] for step in part_on(credit_risk, "delinquency_rate")["steps"]][::7] == ["2024-Q4", "2026-Q3"]
    assert Evidence(credit_risk.bag).faults() == []
    messages = credit_risk.bag["report_content"]["executive_summary"]
    assert Evidence(credit_risk.bag).check(messages).verdict == "supported"


def test_what_takes_the_right_to_records_is_withheld_and_costs_nothing_else(credit_risk):
    agenda, html = credit_risk.bag["parsed_query"], credit_risk.html
    assert [(each["number"], each["name"]) for each in agenda["withheld_sections"]] == [(13, "Largest exposures")]
    assert "This section is withheld. It takes the right to records" in html and 'id="section-14"' in html
    assert appetite(credit_risk)["Top 10 borrowers' share of the book"] == [None, None, None, None, "unknown"]
    assert credit_risk.bag["report_content"]["executive_summary"].startswith("At least 2 [F1] of the 10 [F2] limits")
    assert "Famille" not in json.dumps(credit_risk.bag) and ">Restricted<" not in html


def test_a_movement_is_drawn_as_such_and_no_text_leads_with_the_sound_book(credit_risk):
    sections = credit_risk.bag["report_content"]["sections"]
    kinds = [section["chart_type"] for section in sections]
    assert [kinds.count(kind) for kind in ("heatmap", "waterfall", "curves")] == [1, 2, 1]
    stages = next(section for section in sections if section["chart_dimensions"] == ["ifrs9_stage"])
    assert "Stage 1" not in stages["title"] + stages["content"]
    assert stages["content"].index("Stage 3") < stages["content"].index("Stage 2")


def test_no_two_sections_open_alike(credit_risk):
    openings = [opening(section["content"]) for section in credit_risk.bag["report_content"]["sections"]]
    assert len(set(openings)) == len(openings), openings


def test_in_french_for_a_period_that_is_not_over():
    run = run_pack(read_pack(CREDIT_RISK, period="T4 2026", language="fr"))
    assert run.bag["report_content"]["title"] == "Dossier du comité des risques, T4 2026"
    assert "Default is" not in run.html and "Période incomplète" in run.html and run.findings == []


def test_each_kind_of_limit(small):
    assert appetite(small) == {
        "Book": [None, "0.045", "0.036", "0", "within"],
        "Any segment": ["Risky", "0.08", "0.1", "-0.005", "breach"],
        "Largest branch": [None, "0.6", "0.6", "0.1", "watch"],
        "Nice": [None, "0.4", "0.4", "0.15", "within"],
        "Size": [None, "1000", "1000", "100", "within"],
    }
    assert small.findings == []
    tables = tables_of(small.bag)
    assert [list(row.values()) for row in tables["NPL ratio by segment"]] == [
        ["Risky", Decimal("0.08")],
        ["Safe", Decimal("0.01")],
    ]
    assert [(row["Limit"], row["Unit"]) for row in tables["Risk appetite"][3:]] == [
        (Decimal("0.25"), "fraction"),
        (900, "EUR"),
    ]


def test_a_breach_too_small_to_round_to_is_shown(tmp_path):
    book = [("Homes", "Lyon", 1, 1_000_000, "30000.01")]
    name = load_book(tmp_path, "narrow", book, book)
    run = run_pack(SMALL | {"catalog": name, "sections": ["NPL ratio"], "limits": [{"ask": "NPL ratio", "max": "3%"}]})
    assert "is in breach, at 3.000001%" in run.bag["report_content"]["executive_summary"]
    assert run.findings == []


def test_a_limit_is_not_called_met_while_a_group_is_withheld(tmp_path):
    book = [("Firms", "Lyon", 9, 100, 1), ("Homes", "Paris", 8, 100, 1), ("Homes", "Nice", 4, 100, 2)]
    name = load_book(tmp_path, "hidden", book, [*book, ("Firms", "Metz", 1, 777, 700)], min_cell=3)
    limits = [{"title": "Any branch", "ask": "NPL ratio by branch", "max": "5%"}]
    run = run_pack(SMALL | {"catalog": name, "sections": ["NPL ratio by segment"], "limits": limits})
    assert appetite(run)["Any branch"][-1] == "unknown" and "Metz" not in json.dumps(run.bag)
    assert run.bag["report_content"]["executive_summary"].startswith("No limit is known to be breached.")
    # The segment Firms is shown, so Lyon must not be: the difference would be Metz.
    shown = [{next(iter(row.values())) for row in part["result"]["rows"]} for part in run.bag["data_summary"]["parts"]]
    assert (shown, run.findings) == ([{"Firms", "Homes"}, {"Paris", "Nice"}], [])


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_top_share_and_a_count_of_breaches_are_floors_while_a_group_is_withheld(tmp_path, language):
    book = [("Homes", "Lyon", 4, 900, 1), ("Homes", "Paris", 8, 300, 1), ("Homes", "Nice", 6, 100, 2)]
    name = load_book(tmp_path, "floors", book, [*book, ("Homes", "Metz", 1, 77, 7)], min_cell=3)
    top = {"ask": "Loan balance by branch", "share_of_top": 1}
    limits = [{"title": "Ceiling", "max": "20%"} | top, {"title": "Floor", "min": "50%"} | top]
    run = run_pack(SMALL | {"catalog": name, "sections": ["Loan balance"], "limits": limits, "language": language})
    assert [row[-1] for row in appetite(run).values()] == ["breach", "unknown"] and run.findings == []
    words = {
        "en": ("At least 1 [F1] of the 2 [F2] limits", " or more "),
        "fr": ("Au moins 1 [F1] limite sur 2", " ou plus "),
    }
    assert all(each in run.bag["report_content"]["executive_summary"] for each in words[language])
    assert Evidence(run.bag).check("1 of the 2 limits is breached.").verdict == "unverifiable"


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_limit_or_a_section_that_is_wholly_withheld_does_not_cost_the_pack(tmp_path, language):
    book = [("Homes", "Lyon", 20, 100, 0), ("Homes", "Lyon", 1, 611, 611), ("Firms", "Nice", 1, 433, 433)]
    asked = {"sections": ["Loan balance", "NPL ratio", "NPL ratio by branch"], "limits": SMALL["limits"][:2]}
    run = run_pack(
        SMALL | asked | {"catalog": load_book(tmp_path, "two", book, book, min_cell=3), "language": language}
    )
    assert [row[-1] for row in appetite(run).values()] == ["unknown", "unknown"] and run.findings == []
    assert Evidence(run.bag).faults() == [] and "1044" not in json.dumps(run.bag)
    assert "conditions" not in run.html


def test_scope_holds_in_every_section(small):
    run = run_pack(SMALL | {"limits": SMALL["limits"][4:]}, scope={"branch": ["Lyon"]})
    assert appetite(run)["Size"] == [None, "600", "600", "-300", "breach"]
    assert "Nice" not in run.html and run.findings == []


@pytest.mark.parametrize(
    ("asked", "message"),
    [
        ("NPL ratio in Lyon", "The NPL ratio for Lyon stood at 6.83%"),
        ("NPL ratio excluding Lyon", "The NPL ratio excluding Lyon"),
    ],
)
def test_a_pack_on_part_of_the_book_has_a_key_message_that_says_so(small, asked, message):
    run = run_pack(SMALL | {"sections": [asked], "limits": []})
    assert run.bag["report_content"]["executive_summary"].startswith(message)
    assert run.findings == []


def test_a_load_during_the_run_stops_it(tmp_path):
    name = paradox(tmp_path, "reloaded")

    class Reloading:
        def __getattr__(self, method):
            return getattr(store(), method)

        def select(self, statement):
            rows = store().select(statement)
            load_book(tmp_path, name, *[[("Safe", "Lyon", 1, 5, 1)]] * 2)
            return rows

    run = run_pack(SMALL | {"catalog": name, "period": "2024-Q3"}, warehouse=Reloading())
    assert run.stop.outcome == "failed" and "loaded again" in run.stop.reason


@pytest.mark.parametrize(
    ("text", "verdict"),
    [
        ("The NPL ratio was 4.5%. The loan balance for Nice was €400.", "supported"),
        ("The NPL ratio in Lyon was 6.83%.", "supported"),
        ("“Any segment” is in breach, at 8% (Risky) against a limit of 7.5%.", "supported"),
        ("Largest branch is on watch. 1 of the 5 limits is breached.", "supported"),
        ("“Book” is within appetite, at 4.5% against a limit of 4.5%.", "supported"),
        ("“Book” cannot be assessed.", "contradicted"),
        ("In 2019, “Any segment” is in breach.", "unverifiable"),
        ("The NPL ratio was 6.83%.", "contradicted"),
        ("No limit is breached.", "contradicted"),
        ("“Any segment” is within appetite.", "contradicted"),
        ("“Any segment” is in breach, at 8% (Safe) against a limit of 7.5%.", "contradicted"),
        ("“Any segment” is in breach, at 7.5% against a limit of 8%.", "contradicted"),
        ("The NPL ratio is comfortably within its limit.", "unverifiable"),
    ],
)
def test_any_prose_is_checked(small, text, verdict):
    assert Evidence(small.bag).check(text).verdict == verdict


def test_a_trend_answers_only_for_a_sentence_that_names_its_period(credit_risk):
    whole = Decimal(part_on(credit_risk, "cost_of_risk")["current"]["total"]["values"]["cost_of_risk"])
    check = Evidence(credit_risk.bag).check
    assert check(f"The cost of risk was €{whole:,} between October 2024 and September 2026.").verdict == "supported"
    assert check(f"The cost of risk was €{whole:,}.").verdict != "supported"
    assert check(f"The cost of risk was €{whole:,} over the period.").verdict != "supported"


@pytest.mark.usefixtures("small")
def test_a_filter_never_goes_without_saying():
    run = run_pack(SMALL | {"sections": ["NPL ratio in Lyon"], "limits": []})
    check = Evidence(run.bag).check
    assert check("The NPL ratio in Lyon was 6.83%.").verdict == "supported"
    assert check("The NPL ratio was 6.83%.").verdict == check("The NPL ratio was 4.5%.").verdict == "unverifiable"


def test_a_rank_among_some_groups_is_no_rank_among_all():
    sections = ["Amount disbursed by branch in Rennes and Rouen"]
    run = run_pack({"title": "West", "catalog": "demo", "period": "2025", "sections": sections})
    first, second = (group["keys"]["branch"] for group in run.bag["parts"][0]["summary"]["current"]["groups"])
    check = Evidence(run.bag).check
    assert check(f"{first} lent more than {second}.").verdict == "supported"
    assert check(f"{first} lent the most.").verdict == "unverifiable"
    assert check(f"{first} lent more than any other branch.").verdict == "unverifiable"


def test_tampering_is_found(small):
    bag = copy.deepcopy(small.bag)
    bag["data_result"]["rows"][1]["status"] = "within"
    assert Evidence(bag).faults()
    changes = {
        '">Breach<': '">Within<',
        '"headroom">€100': '"headroom">€900',
        '"npl">8': '"npl">7',
    }
    for old, new in changes.items():
        assert old in small.html
        assert rules_broken(small.bag, small.html.replace(old, new)) == ["document-matches"], old


def test_a_limit_that_format_1_placed_by_its_count_verifies(small):
    bag = copy.deepcopy(small.bag)
    limits = [figure for figure in bag["report_content"]["figures"] if figure["aspect"] == "limit"]
    for figure in limits:
        figure |= {"kind": "value", "count": int(figure["of"]["keys"].pop("limit"))}
    assert len(limits) == 2 and Evidence(bag).faults() == []
    limits[1]["count"] += 1
    assert Evidence(bag).faults()


def test_a_breach_cannot_be_worded_away(small):
    run = revise(copy.deepcopy(small), place="executive_summary", text="The NPL ratio was 4.5%.")
    assert [finding["rule"] for finding in run.findings] == ["breach-reported"]
    revise(run, place="executive_summary", text="“Any segment” is in breach.")
    assert run.findings == []


def test_recheck(tmp_path):
    run = run_pack(SMALL | {"catalog": paradox(tmp_path, "repacked")})
    assert asyncio.run(Evidence(run.bag).recheck(Threaded(store()), store().pin("repacked"))).restated == ()
    load_book(tmp_path, "repacked", *[[("Risky", "Lyon", 1, 100, 9), ("Safe", "Nice", 1, 100, 1)]] * 2)
    restated = asyncio.run(Evidence(run.bag).recheck(Threaded(store()), store().pin("repacked"))).restated
    assert [(each.published, each.now) for each in restated[:2]] == [(1, 3), (Decimal("0.08"), Decimal("0.09"))]


def test_a_model_writes_the_whole_pack_in_three_calls(small):
    def write(request):
        return calls(submit_report=draft_in(request) | {"executive_summary": "“Any segment” is in breach."})

    script = {"generate": [write], "charts": [calls(render_report={"charts": ["table"] * 3})]}
    with ScriptedModel(**script, compliance=[calls(submit_review={})]) as model:
        run = run_pack(SMALL, model=model)
        assert [agent for agent, _ in model.requests] == ["generate", "charts", "compliance"]
    assert MODEL in run.html and "<svg" not in run.html and run.findings == []


def test_a_model_derives_a_figure_and_keeps_the_sections(small):
    one = {"title": "T", "content": "C", "chart_type": "table", "chart_columns": ["npl"]}
    script = [
        calls(derive_figure={"kind": "value", "metric": "npl"}),
        calls(submit_report={"title": "T", "executive_summary": "S", "sections": [one]}),
    ]
    with ScriptedModel(generate=script) as model:
        work(
            "generate",
            bag={name: small.bag[name] for name in ("parsed_query", "data_result", "data_summary")},
            model=model,
        )
        assert '"write": "4.50% [F' in model.prompt("generate", 1).replace('":"', '": "')
        assert "has 3 sections" in model.prompt("generate", 2)


def test_every_question_that_cannot_be_answered_is_named_at_once(small):
    limits = [{"ask": "NPL ratio", "max": 4}, {"ask": "Loan balance", "max": "4%"}]
    stop = run_pack(SMALL | {"sections": ["Profit by branch", "NPL ratio in 2024"], "limits": limits}).stop
    assert stop.outcome == "unsupported"
    for words in ("Section 1", "“Profit”", "names a period", "4 alone could be either", "is no rate"):
        assert words in stop.reason
    assert "is not one period" in run_pack(SMALL | {"period": "soon"}).stop.reason


@pytest.mark.parametrize(
    ("change", "words"),
    [
        ({"sections": []}, "sections"),
        ({"limit": []}, "limit: unknown key"),
        ({"limits": [{"ask": "NPL ratio"}]}, "either `max` or `min`"),
        ({"limits": [{"ask": "NPL ratio", "max": "3%", "watch": "4%"}]}, "below it"),
        ({"limits": [{"ask": "Loan balance", "max": "1,500"}]}, "may be 1500 or 1.500"),
        ({"limits": [{"ask": "NPL ratio", "max": "3%"}] * 2}, "two limits are called"),
    ],
)
def test_a_mistake_in_the_file_is_named(change, words):
    with pytest.raises(Invalid, match=words):
        PackJob.accept(SMALL | change)


def test_amounts_as_people_write_them():
    assert {amount(text) for text in ("3.5%", "3,5 %", "350bp", "350 BPS")} == {(Decimal("0.035"), True)}
    assert {amount(text)[0] for text in ("2500000", "2 500 000", "2,500,000", "2.5m", "2,5 M")} == {2_500_000}
