"""Whole memos through the real server, with each kind of mind."""

import json
import re

import pytest
from sqlalchemy import select

from iris_wot.assets import ASSETS
from iris_wot.wot.architect.brief import load_web
from iris_wot.wot.architect.derive import derive
from iris_wot.wot.design.xml import write_design
from iris_wot.wot.runtime.ledger import tables
from tests.support.deals import BREACHED, CLEAN, bag_of, case_of
from tests.support.model import MODEL, calls
from tests.support.server import Api, assert_whole_trace, iris
from tests.support.shared import ROOT

DRAFT = bag_of(case_of(BREACHED))["report_content"]
SUMMARY = DRAFT["executive_summary"]


def test_a_deal_is_routed_assessed_in_parallel_published_and_verified(server, tmp_path):
    api, reviewer = server.owner, server.user("reviewer")
    run = api.ask("", deal=BREACHED)
    assert (run["state"], run["bag"]["compliance_result"]["findings"]) == ("parked", [])
    assert {"interpret intake route", "intake ratios parallel", "intake kyc parallel"} <= {
        " ".join(hop.values()) for hop in run["hops"]
    }
    assert [hop["to"] for hop in run["hops"]].count("generate") == 1
    assert "CP-1.02 (breach); Ben (unverified)" in run["bag"]["compliance_result"]["summary"]
    assert_whole_trace(api.spans(run))
    for text, verdict in (("Leverage is 3.504x.", "supported"), ("Leverage is 3.5x.", "contradicted")):
        assert api.post(f"/api/runs/{run['id']}/check", json={"text": text}).json()["verdict"] == verdict
    assert api.post(f"/api/runs/{run['id']}/recheck").json()["restated"] == []
    figure = next(
        figure
        for figure in run["bag"]["report_content"]["figures"]
        if (figure["aspect"], figure["metric"]) == ("value", "CP-1.02")
    )
    assert "Leverage" in reviewer.get(f"/runs/{run['id']}").text
    proof = reviewer.get(f"/runs/{run['id']}/proof/{run['report_sha256']}", params={"figure": figure["id"]})
    assert "debt €70,080,000 / EBITDA €20,000,000" in proof.text
    assert reviewer.decide(run, "publish").status_code == 200
    (tmp_path / "memo.zip").write_bytes(api.of(run, "bundle").content)
    assert iris("verify", tmp_path / "memo.zip", "--key", server.cli("key").stdout.strip()).returncode == 0


def test_the_command_a_stored_deal_and_a_malformed_one(server):
    done = server.cli("memo", ROOT / "examples/deal.yaml", "--json")
    assert (done.returncode, json.loads(done.stdout)["bag"]["report_content"]["verdict"]) == (
        0,
        "approve_with_conditions",
    )
    asked = server.owner.ask("Une note de crédit")
    run = server.owner.ask("Tarquel", follows=asked["id"])
    assert (asked["state"], run["state"], run["bag"]["report_content"]["verdict"]) == (
        "needs_input",
        "parked",
        "decline",
    )
    page = server.owner.of(run, "report").text
    assert "Ce qui devrait changer" in page and "Données synthétiques" in page
    refused = server.owner.post("/api/runs", json={"deal": CLEAN | {"equity": "lots"}})
    assert (refused.status_code, "equity" in refused.text) == (422, True)


def test_a_stored_deal_takes_a_right_and_its_memo_still_reaches_reviewers(server, stored_deal):
    plain, reviewer, engineer = (server.user(role) for role in ("analyst", "reviewer", "engineer"))
    refused = plain.ask(stored_deal)
    assert (refused["state"], "right `deals`" in refused["message"]) == ("needs_input", True)
    assert "Falcon" not in f"{refused['message']}{refused['choices']}"
    assert plain.ask(refused["choices"][0], follows=refused["id"])["state"] == "parked"

    granted = server.user("analyst", rights=["deals"])
    menu = granted.ask("Credit memo")
    memo = granted.ask("Falcon Freight", follows=menu["id"])
    assert (memo["state"], len(menu["choices"])) == ("parked", 4)
    for user, seen in ((granted, [memo, menu]), (reviewer, [memo]), (engineer, []), (plain, [])):
        listed = {run["id"] for run in user.get("/api/runs").json()["runs"]}
        assert [run for run in (memo, menu) if user.of(run).status_code == 200] == seen
        assert [run for run in (memo, menu) if run["id"] in listed] == seen
    for page in ("/traces", "/review"):
        assert memo["id"] in server.owner.listing(page) and memo["id"] not in engineer.listing(page)
    assert {engineer.get(f"/{pages}/{memo['id']}").status_code for pages in ("traces", "runs")} == {404}
    assert len(engineer.get("/api/runs", params={"limit": 1}).json()["runs"]) == 1
    assert server.user("engineer", rights=["deals"]).spans(memo)
    assert reviewer.ask(stored_deal, follows=memo["id"])["state"] == "needs_input"
    with (engine := server.engine()).connect() as connection:
        after = granted.ask("Deposits by branch", follows=memo["id"])
        body = connection.scalar(select(tables.runs.c.body).where(tables.runs.c.id == after["id"]))
    engine.dispose()
    assert (after["state"], "Falcon" in body) == ("parked", False)
    assert reviewer.decide(memo, "publish").status_code == 200


def test_a_withdrawn_right_closes_every_way_back_to_the_deal(server, stored_deal):
    added = server.cli("user", "add", "lender", "--role", "analyst", "--right", "deals")
    lender = Api(server.url, added.stdout.split()[-1])
    assert re.search(r"lender.*analyst.*deals", server.cli("user", "list").stdout)

    def send():
        return lender.post("/api/runs", json={"question": stored_deal}, headers={"Idempotency-Key": "once"})

    memo = lender.wait(send().json())
    assert memo["state"] == "parked"
    assert "none" in server.cli("user", "withdraw", "lender", "deals").stdout
    answers = [
        *(lender.of(memo, part) for part in ("", "report", "events", "laps")),
        lender.decide(memo, "revise", note="Again"),
        lender.post("/api/runs", json={"question": stored_deal, "follows": memo["id"]}),
        send(),
        lender.get(f"/chat/{memo['id']}"),
    ]
    assert {answer.status_code for answer in answers} == {404}
    assert not [page for page in ("/", "/conversations") if "Falcon" in lender.get(page).raise_for_status().text]
    assert lender.ask(stored_deal)["state"] == "needs_input"
    assert json.loads(server.cli("user", "grant", "lender", "deals", "--json").stdout)["rights"] == ["deals"]
    assert lender.of(memo, "report").status_code == 200


def test_a_reviewers_words_are_checked_like_any_others(server):
    api, reviewer = server.owner, server.user("reviewer")
    run = api.ask("", deal=BREACHED)
    for place, text, state in (
        ("sections.1", "Ana is verified, but Ben is not verified.", "parked"),
        ("verdict", "approve", "held"),
    ):
        assert reviewer.decide(run, "revise", place=place, text=text).status_code == 200
        run = api.wait(run)
        assert (run["state"], "Ana is verified, but" in api.of(run, "report").text) == (state, True)
    reviewer.decide(run, "revise", note="Start again")
    assert api.wait(run)["state"] == "parked"


@pytest.fixture
def write(model_server, scripted):
    def run(*summaries, review=()):
        words = [{"title": DRAFT["title"], "sections": DRAFT["sections"], "executive_summary": s} for s in summaries]
        scripted.play(
            architect=[
                calls(submit_design={"xml": write_design(derive(load_web(ASSETS, "architect/briefs/report.yaml")))})
            ],
            generate=[calls(submit_report=each) for each in words],
            compliance=[calls(submit_review={"findings": list(review)})],
        )
        return model_server.owner.ask("", deal=BREACHED)

    return run


def test_a_model_writes_a_memo_in_its_own_words(write, model_server, scripted):
    own = (
        "We recommend conditional approval. Debt/EBITDA of 3.504x exceeds the 3.5x limit. Ben owns 30% and is pending."
    )
    run = write(own)
    assert (run["state"], run["bag"]["report_content"]["executive_summary"]) == ("parked", own)
    assert [agent for agent, _ in scripted.requests if agent != "architect"] == ["generate", "compliance"]
    assert "3.504×" in scripted.prompt("generate")
    assert MODEL in model_server.owner.of(run, "report").text


@pytest.mark.parametrize(
    ("summary", "rule"),
    [
        (re.sub(r"The deal breaches.*", "", SUMMARY), "breach-stated"),
        (SUMMARY.replace("and breaches", "and only marginally breaches"), "breach-stated"),
        (SUMMARY.replace("3.504×", "3.50×"), "claim-holds"),
        (re.sub(r"Ben holds.*", "", SUMMARY), "kyc-stated"),
        (SUMMARY.replace("approve with conditions", "approve"), "verdict-follows-policy"),
    ],
    ids=["omits", "softens", "rounds", "drops-owner", "approves"],
)
def test_a_model_that_misleads_is_held_though_a_model_reviewer_passes_it(write, model_server, summary, rule):
    run = write(summary)
    assert run["state"] == "held"
    assert rule in {finding["rule"] for finding in run["bag"]["compliance_result"]["findings"]}
    assert model_server.user("reviewer").decide(run, "publish").status_code == 409


def test_a_mended_memo_parks_and_a_model_reviewer_may_add_a_finding(write, scripted):
    concern = {"rule": "fair-presentation", "severity": "warning", "place": "title", "issue": "Bland.", "fix": "Add."}
    run = write(f"{SUMMARY} Leverage is within the limit.", SUMMARY, review=[concern])
    assert (run["state"], run["lap"], run["bag"]["compliance_result"]["findings"][0]["source"]) == (
        "parked",
        2,
        "model",
    )
    assert "Leverage (CP-1.02) is breached" in scripted.prompt("generate", 1)
