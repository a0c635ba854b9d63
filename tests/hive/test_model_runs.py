"""Whole runs with a scripted model as the mind, through the real server and the SDK."""

import re
from dataclasses import replace

import pytest

from iris_wot.assets import ASSETS
from iris_wot.wot.architect.brief import load_web
from iris_wot.wot.architect.derive import derive
from iris_wot.wot.design.xml import write_design
from tests.support.model import MODEL, calls, fails, text_of
from tests.support.server import assert_whole_trace, eventually
from tests.support.shared import ROOT

QUESTION = "Outstanding balance by branch in 2025"
DESIGN = write_design(derive(load_web(ASSETS, "architect/briefs/report.yaml")))
READING = calls(submit_reading={"metrics": ["outstanding_balance"], "dimensions": ["branch"], "periods": ["2025"]})


@pytest.fixture(scope="module")
def draft(server):
    """The rules' report on the same question, for the scripted author to start from."""
    bag = server.owner.ask(QUESTION)["bag"]
    words = {key: bag["report_content"][key] for key in ("title", "executive_summary", "sections")}
    return {"words": words, "rows": bag["data_result"]["rows"]}


@pytest.fixture
def play(model_server, scripted, draft):
    def writes(extra=""):
        return calls(submit_report={**draft["words"], "executive_summary": draft["words"]["executive_summary"] + extra})

    def cast(*extras, **script):
        scripted.play(
            **{
                "architect": [calls(submit_design={"xml": DESIGN})],
                "interpret": [READING],
                "generate": [writes(extra) for extra in extras or [""]],
                "charts": [calls(render_report={"charts": [s["chart_type"] for s in draft["words"]["sections"]]})],
                "compliance": [calls(submit_review={})],
                **script,
            }
        )
        return model_server.owner

    return cast


INVENTED = " Lyon Centre holds 735.0 M€."


def test_many_runs_at_once_share_one_architect_whose_bad_design_is_retried(model_server, scripted, tmp_path):
    web = ROOT / "examples/release-notes"
    good = write_design(derive(load_web(web)))
    bad = replace(calls(submit_design={"xml": good.replace('to="quiet"', 'to="ghost"')}), delay=0.5)
    scripted.play(architect=[bad, calls(submit_design={"xml": good})])
    runs = [model_server.owner.start(f"chore: secret {n}", web=str(web)) for n in range(4)]
    assert {model_server.owner.wait(run)["state"] for run in runs} == {"parked"}
    assert len(scripted.asked("architect")) == 2
    assert "undeclared-agent" in scripted.prompt("architect", 1)
    assert "secret" not in scripted.prompt("architect", 1)


def test_a_clean_report_costs_four_calls_and_its_author_sees_the_real_rows(play, scripted, draft):
    play().ask(QUESTION)
    api = play()
    run = api.ask(QUESTION)
    assert (run["state"], run["usage"]["calls"]) == ("parked", 4)
    assert [agent for agent, _ in scripted.requests] == ["interpret", "generate", "charts", "compliance"]
    assert all(row["branch"] in scripted.prompt("generate") for row in draft["rows"])
    largest = draft["rows"][0]["outstanding_balance"].removesuffix(".00")
    assert largest in scripted.prompt("generate")
    assert all(QUESTION in text_of(request) for _, request in scripted.requests)
    assert_whole_trace(api.spans(run))
    assert largest in api.spans(run, "chat")[1]["attributes"]["gen_ai.input.messages"]
    assert MODEL in api.of(run, "report").text


def test_an_invented_figure_and_branch_go_back_once_and_park_when_mended(play, scripted):
    api = play(INVENTED, "")
    run = api.ask(QUESTION)
    assert run["state"] == "parked"
    assert [hop["pattern"] for hop in run["hops"]].count("evaluate_optimize") == 1
    assert "735.0" in scripted.prompt("generate", 1)
    assert "735.0" not in api.of(run, "report").text
    diff = api.of(run, "laps").json()["laps"][1]["diff"]
    assert diff["findings"]["resolved"] and not diff["findings"]["new"]
    assert "735.0" in "".join(words for kind, words in diff["text"][0]["parts"] if kind == "removed")


def test_a_stubborn_author_is_held_until_a_human_sends_it_back(play, model_server, scripted):
    api, reviewer = play(INVENTED), model_server.user("reviewer")
    run = api.ask(QUESTION)
    assert (run["state"], len(scripted.asked("generate"))) == ("held", 2)
    assert "the automatic rewrites are used up" in run["message"]
    waiver = [{"finding": 0, "reason": "Trust me"}]
    assert reviewer.decide(run, "publish", waivers=waiver).status_code == 409
    assert "held by compliance" in api.of(run, "report", copy=True).text
    play(INVENTED, "")
    reviewer.decide(run, "revise", note="Drop the invented branch")
    run = api.wait(run)
    assert (run["state"], run["lap"]) == ("parked", 4)
    assert "Drop the invented branch" in scripted.prompt("generate")


def test_a_warning_needs_a_named_reviewers_reason(play, model_server):
    concern = {"rule": "cause-flagged", "severity": "warning", "place": "title", "issue": "Hm.", "fix": "Reword."}
    run = play(compliance=[calls(submit_review={"findings": [concern]})]).ask(QUESTION)
    reviewer = model_server.user("reviewer")
    assert (run["state"], reviewer.decide(run, "publish").status_code) == ("parked", 409)
    assert reviewer.decide(run, "publish", waivers=[{"finding": 1, "reason": "x"}]).status_code == 422
    assert reviewer.decide(run, "publish", waivers=[{"finding": 0, "reason": "It is fine"}]).status_code == 200
    [decision] = reviewer.events(run, "decision")
    assert (decision["by"], decision["waivers"][0]["reason"]) == (reviewer.name, "It is fine")


def test_a_model_that_only_talks_is_stood_in_for_and_the_report_says_so(play):
    api = play(generate=[])
    run = api.ask(QUESTION)
    assert (run["state"], [event["agent"] for event in api.events(run, "stood_in")]) == ("parked", ["generate"])
    assert "refused twice" in re.search(r'(?s)<footer id="provenance".*', api.of(run, "report").text)[0]


def test_a_model_that_is_down_fails_the_run_with_its_cause(play):
    run = play(interpret=[fails(401)]).ask(QUESTION)
    assert (run["state"], "HTTP 401" in run["message"]) == ("failed", True)


def test_runs_wait_for_a_slot_and_parked_ones_hold_none(play, scripted):
    api = play(interpret=[replace(READING, delay=1)])
    runs = [api.start(QUESTION) for _ in range(5)]
    assert {api.wait(run)["state"] for run in runs} == {"parked"}
    assert scripted.busiest <= 3


def test_a_restart_repeats_no_design_committed_call_or_query(play, model_server, scripted):
    play().ask(QUESTION)
    run = play(compliance=[replace(calls(submit_review={}), delay=60), calls(submit_review={})]).start(QUESTION)
    eventually(lambda: scripted.asked("compliance"))
    model_server.kill()
    model_server.start()
    api = model_server.owner
    run = api.wait(run)
    assert model_server.user("reviewer").decide(run, "publish").status_code == 200
    assert [agent for agent, _ in scripted.requests] == ["interpret", "generate", "charts", "compliance", "compliance"]
    assert len(api.spans(run, "execute_tool fetch_warehouse")) == 1
    api.ask(QUESTION)
    assert scripted.asked("architect") == []


def test_check_asks_the_model_only_about_what_the_grammar_cannot_read(play, scripted, draft):
    run = (api := play()).ask(QUESTION)

    def verdict(text):
        return api.post(f"/api/runs/{run['id']}/check", json={"text": text}).json()["verdict"]

    play(checker=[calls(submit_claims={"sentences": []}), fails(400)])
    assert (verdict("Lyon holds €735.0m."), scripted.requests) == ("contradicted", [])
    unread = "{branch} frobnicates a quux of €{outstanding_balance}.".format(**draft["rows"][0])
    assert [verdict(unread) for _ in range(2)] == ["unverifiable"] * 2
    assert (len(scripted.asked("checker")), len(api.spans(run, "check"))) == (2, 2)
    assert api.of(run).json()["usage"]["calls"] == run["usage"]["calls"] + 2
