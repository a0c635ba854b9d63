"""A run keeps its catalog's identity and version, whatever is loaded after it."""

import io
import json
import re
from zipfile import ZipFile

import pytest

from tests.support.tapes import PACK, by_branch, figures, load_book, revised, tape, upload

JOBS = {
    "report": lambda name: {"question": "Loan balance by branch", "catalog": name},
    "explanation": lambda name: {"question": "Why did the NPL ratio rise in Q4 2024?", "catalog": name},
    "pack": lambda name: {"question": "", "pack": {**PACK, "catalog": name}},
}


@pytest.fixture
def ana(server):
    return server.user("analyst")


@pytest.fixture
def reviewer(server):
    return server.user("reviewer")


@pytest.mark.parametrize("job", JOBS)
def test_a_revision_keeps_its_figures_and_a_refresh_takes_the_new_ones(server, ana, reviewer, tmp_path, job):
    first = load_book(server, tmp_path, ana.name)["version"]
    run = ana.ask(**JOBS[job](ana.name))
    assert (run["data"]["state"], run["data"]["warning"]) == ("current", None)
    assert reviewer.decide(run, "revise", refresh=True).status_code == 409
    second = load_book(server, tmp_path, ana.name, factor=2)["version"]

    again = revised(reviewer, run, note="Make it shorter")
    assert again["lap"] == 2 and figures(again) == figures(run)
    data = again["data"]
    assert (data["state"], data["version"], data["can_refresh"]) == ("replaced", first, True)
    assert "Newer data exists" in reviewer.get(f"/runs/{run['id']}").text

    fresh = revised(reviewer, again, refresh=True)
    assert (fresh["data"]["state"], fresh["data"]["version"]) == ("current", second)
    assert figures(fresh) == figures(ana.ask(**JOBS[job](ana.name))) != figures(run)
    now = {each["label"]: float(each["value"]) for each in fresh["bag"]["report_content"]["figures"]}
    foretold = {each["label"]: float(each["now"]) for each in data["changes"]["restated"] if each["label"] in now}
    assert foretold and foretold == pytest.approx({label: now[label] for label in foretold})
    assert reviewer.decide(fresh, "publish").json()["state"] == "published"


def test_a_note_that_changes_the_query_reads_the_pinned_version(server, ana, reviewer, tmp_path):
    load_book(server, tmp_path, ana.name)
    run = ana.ask(**JOBS["report"](ana.name))
    load_book(server, tmp_path, ana.name, factor=2)
    again = revised(reviewer, run, note="excluding Lyon")
    assert by_branch(again) == {branch: value for branch, value in by_branch(run).items() if branch != "Lyon"}
    assert by_branch(ana.ask("only in Metz", follows=run["id"])) == {"Metz": "260.00"}

    told = server.cli("review", run["id"], "--out", tmp_path / "report.html").stdout
    assert "has since been replaced" in told and re.search(r"Nice.*: 1165\S* -> 2330", told), told
    done = server.cli("review", run["id"], "revise", "--refresh", "--sha256", again["report_sha256"], "--json")
    assert by_branch(json.loads(done.stdout)) == {"Nice": "2330.00", "Lille": "2008.00", "Metz": "260.00"}


def test_publishing_on_replaced_data_is_a_warning(server, ana, reviewer, tmp_path):
    load_book(server, tmp_path, ana.name)
    run = ana.ask(**JOBS["report"](ana.name))
    load_book(server, tmp_path, ana.name, factor=2)
    refused = reviewer.decide(run, "publish")
    assert refused.status_code == 409 and "has since been replaced" in refused.text
    waivers = [{"finding": 0, "reason": "The minutes quote it."}]
    assert reviewer.decide(run, "publish", waivers=waivers).json()["state"] == "published"
    (bundle := tmp_path / "bundle.zip").write_bytes(reviewer.of(run, "bundle").content)
    assert "data-current" in ZipFile(io.BytesIO(bundle.read_bytes())).read("decisions.json").decode()
    assert server.cli("verify", bundle, "--key", server.cli("key").stdout.strip()).returncode == 0


@pytest.mark.parametrize("taker", ["another user", "the same user"])
def test_a_name_that_is_taken_again_is_another_catalog(server, ana, reviewer, taker):
    upload(ana, ana.name, tape())
    run = ana.ask("Balance by branch", catalog=ana.name)
    ana.delete(f"/api/catalogs/{ana.name}").raise_for_status()
    other = server.user("analyst") if taker == "another user" else ana
    upload(other, ana.name, tape(amount=777))
    other.post(f"/api/catalogs/{ana.name}/share").raise_for_status()

    for note in ("Make it shorter", "by status"):
        assert figures(again := revised(ana, ana.wait(run), note=note)) == figures(run)
    assert (again["data"]["state"], again["data"]["changes"]) == ("removed", None)
    assert ana.decide(again, "revise", refresh=True).status_code == 404
    assert ana.post(f"/api/runs/{run['id']}/recheck").status_code == 404
    assert ana.post("/api/runs", json={"question": "and by status?", "follows": run["id"]}).status_code == 422
    assert reviewer.decide(again, "publish").status_code == 409


def test_later_days_are_announced_and_a_refresh_moves_to_them(ana):
    upload(ana, ana.name, tape(days=["2024-10-31", "2024-11-30"]))
    run = ana.ask("Balance by branch", catalog=ana.name)
    upload(ana, ana.name, tape(days=["2024-10-31", "2024-11-30", "2024-12-31"]))
    data = ana.wait(run)["data"]
    assert (data["changes"]["restated"], data["later"]) == ([], "2024-12-31")
    assert revised(ana, run, refresh=True)["bag"]["data_summary"]["current"]["closing"] == "2024-12-31"
