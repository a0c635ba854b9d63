"""A home that the last release filled, opened by today's code. `make_home.py` says what is in it."""

import csv
import hashlib
import json
import re
from decimal import Decimal
from pathlib import Path
from zipfile import ZipFile

import pytest

from iris_wot.client import Client
from iris_wot.documents import digest
from iris_wot.hive.bundle.keys import public_key
from iris_wot.hive.bundle.verify import verify
from iris_wot.jobs.web.bundles import BankingEvidence
from tests.support.exports import csv_files, pages, sheets, squeezed
from tests.support.server import Api, Server, iris
from tests.support.tapes import NAME, by_branch, figures, load_book, revised

RELEASE = Path(__file__).parent / "57ab202"
RUNS = json.loads((RELEASE / "runs.json").read_text())
TABLES = json.loads((RELEASE / "tables.json").read_text())
JOBS = ("report", "explanation", "pack")


@pytest.fixture(scope="module")
def upgraded(tmp_path_factory):
    home = tmp_path_factory.mktemp("upgraded")
    assert iris("restore", RELEASE / "home.zip", "--home", home).returncode == 0
    with Server(home) as server:
        for name in ("ana", "bob", "committee"):
            setattr(server, name, Api(server.url, server.cli("user", "token", name).stdout.split()[-1]))
        server.key = public_key(server.cli("key").stdout.strip())
        yield server


def verifies(server, run, folder):
    (bundle := folder / "bundle.zip").write_bytes(server.owner.of(run, "bundle").content)
    found = verify(bundle, server.key, BankingEvidence())
    assert found.ok and found.figures, found.faults
    return bundle


def written_in(ana, run):
    figure = ana.live_figures(run["id"], 1)[0]
    run = ana.wait(ana.write(run["id"], run["report_sha256"], {1: f"We note {figure['write']}."})["id"])
    assert run["state"] == "parked"
    assert f"We note {figure['shown']}" in run["bag"]["report_content"]["sections"][0]["content"]


def numbers(lines):
    """By row and column. A memo's stakes were percentages, and are now fractions like every other rate."""
    head, *rows = csv.reader(lines)
    return {
        (at, column): Decimal(cell) / (100 if head[column] == "Percent" else 1)
        for at, row in enumerate(rows)
        for column, cell in enumerate(row)
        if re.fullmatch(r"-?[\d.]+", cell)
    }


def test_reports_keep_their_bytes(upgraded):
    for run in RUNS.values():
        if run["report_sha256"]:
            assert upgraded.owner.of(run).json()["state"] == run["state"]
            assert hashlib.sha256(upgraded.owner.of(run, "report").content).hexdigest() == run["report_sha256"]
            assert upgraded.committee.get(f"/runs/{run['id']}").status_code == 200


@pytest.mark.parametrize("name", TABLES)
def test_a_published_run_verifies_and_exports_its_numbers_where_they_were(upgraded, name, tmp_path):
    run = RUNS[name]
    verifies(upgraded, run, tmp_path)
    files = csv_files(upgraded.committee, run)
    for then, now in zip(TABLES[name], files[: len(TABLES[name])], strict=True):
        assert numbers(now) == numbers(then) != {}
    if name == "published_report":
        assert files == TABLES[name]
    summary = upgraded.committee.of(run).json()["bag"]["report_content"]["executive_summary"]
    book = sheets(upgraded.committee.of(run, "export", format="xlsx").content)
    assert squeezed(summary) in squeezed("".join(row[1] for row in book["Text"]))
    assert squeezed(summary) in pages(upgraded.committee.of(run, "export", format="pdf").content)[0].replace("•", "")


def test_an_earlier_report_is_found_by_its_title(upgraded):
    run = upgraded.committee.of(RUNS["published_report"]).json()
    assert run["title"].split() == run["bag"]["report_content"]["title"].split()
    assert run["id"] in upgraded.committee.get("/library", params={"q": run["title"].upper()}).text


def test_runs_that_were_at_work_go_on_and_their_bundles_say_what_ran(upgraded, tmp_path):
    run = upgraded.ana.wait(RUNS["running"])
    assert (by_branch(run)["Metz"], run["lap"]) == ("600.00", 1)
    assert upgraded.ana.wait(RUNS["queued"])["state"] == "parked"

    upgraded.committee.decide(run, "publish", note="Read.").raise_for_status()
    with ZipFile(verifies(upgraded, run, tmp_path)) as files:
        hops, authors = json.loads(files.read("hops.json")), json.loads(files.read("manifest.json"))["authors"]
        assert {hop["design"] for hop in hops} == {run["design"]}
        for hop in hops:
            member = json.loads(files.read(f"plan-{hop['design'][:16]}.json"))["members"][hop["source"]]
            assert authors[hop["source"]]["prompt_sha256"] == digest([member["prompt"], member["method"]])


@pytest.mark.parametrize("name", ["upload", "demo", *(f"{data}_{job}" for data in ("book", "swept") for job in JOBS)])
def test_a_parked_run_is_revised_with_the_same_figures_and_published(upgraded, name, tmp_path):
    run = upgraded.committee.wait(RUNS[name])
    if written := name == "swept_pack":
        written_in(Client(str(upgraded.ana.base_url), upgraded.ana.token), run)
    again = revised(upgraded.committee, upgraded.committee.wait(run), note="Make it shorter")
    (rows, cited), (rows_then, cited_then) = figures(again), figures(run)
    assert (again["lap"], rows) == (2 + written, rows_then)
    assert ("We note" in str(again["bag"]["report_content"])) == written
    assert again["bag"]["data_summary"]["version"] == run["bag"]["data_summary"]["version"]
    # Today's author may choose other figures to cite.
    both = {label: value for label, value in cited if label in dict(cited_then)}
    assert len(both) > 2 and both.items() <= set(cited_then)
    if name.startswith(("swept", "demo")):
        assert again["data"]["state"] == "replaced" and upgraded.committee.decide(again, "publish").status_code == 409
    assert upgraded.committee.decide(again, "publish", note="Read.").json()["state"] == "published"
    verifies(upgraded, again, tmp_path)


def test_a_parked_memo_is_revised_with_the_same_ratios_and_published(upgraded, tmp_path):
    run = upgraded.committee.wait(RUNS["memo"])
    was, remark = run["bag"]["report_content"], "The committee noted the memo."
    audit = BankingEvidence().audit(run["bag"])
    assert ("about" in was["figures"][0], audit.faults, audit.recomputed) == (True, (), len(was["figures"]))
    assert "Ratios" in sheets(upgraded.committee.of(run, "export", format="xlsx").content)
    proof = f"/runs/{run['id']}/proof/{run['report_sha256']}"
    assert was["figures"][0]["label"] in upgraded.committee.get(proof, params={"figure": was["figures"][0]["id"]}).text
    now = revised(upgraded.committee, run, place="executive_summary", text=f"{was['executive_summary']} {remark}")
    written = [each["text"] for own in now["bag"]["report_content"]["sentences"].values() for each in own if each["by"]]
    assert (written, now["bag"]["compliance_result"]["findings"]) == ([remark], [])
    again = revised(upgraded.committee, now, note="Again")
    assert (again["lap"], figures(again)[0]) == (3, figures(run)[0])
    assert again["bag"]["report_content"]["executive_summary"].endswith(remark)
    assert again["bag"]["report_content"]["verdict"] == run["bag"]["report_content"]["verdict"]
    assert upgraded.committee.decide(again, "publish", note="Read.").json()["state"] == "published"
    verifies(upgraded, again, tmp_path)


def test_a_remark_is_added_to_a_parked_report_whose_other_words_stay_proved(upgraded):
    run = upgraded.committee.wait(RUNS["others_upload"])
    was = run["bag"]["report_content"]
    text = f"{was['executive_summary']} The committee noted the memo."
    now = revised(upgraded.committee, run, place="executive_summary", text=text)["bag"]
    written = [each for own in now["report_content"]["sentences"].values() for each in own if each["by"]]
    assert [each["text"] for each in written if not each["proved"]] == ["The committee noted the memo."]
    assert (was["format"], now["compliance_result"]["findings"]) == (1, [])


def test_a_stored_catalog_takes_the_analyses_that_its_tables_allow_and_asks_to_be_loaded_for_the_rest(upgraded):
    def asked(term, *dimensions):
        query = {"metrics": ["it"], "measures": {"it": {"term": term}}, "dimensions": dimensions}
        return upgraded.ana.post("/api/runs", json={"catalog": "book", "query": query})

    median = upgraded.ana.wait(asked({"op": "percentile", "percent": 50, "of": "balance"}).json())
    assert (median["state"], median["bag"]["data_result"]["rows"]) == ("parked", [{"it": "115.00"}])
    refused = asked({"op": "moved", "of": "balance", "along": "segment"}, "from", "to")
    assert refused.status_code == 422 and "Load it again" in refused.text


def test_a_held_report_is_revised(upgraded, tmp_path):
    rows = upgraded.ana.wait(RUNS["held"])["bag"]["data_result"]["rows"]
    load_book(upgraded, tmp_path, "book", factor=3, min_cell=3)
    again = revised(upgraded.committee, RUNS["held"], note="only Risky")
    assert again["state"] == "parked" and again["bag"]["data_result"]["rows"] == rows[:1]


def test_a_sweep_keeps_a_version_that_was_replaced_long_ago_while_a_run_pins_it(upgraded, tmp_path):
    load_book(upgraded, tmp_path, "another")
    again = revised(upgraded.committee, RUNS["moved"], note="excluding Lyon")
    assert by_branch(again) == {"Nice": "1165.00", "Lille": "1004.00", "Metz": "130.00"}


def test_an_upload_has_become_private_and_can_be_shared(upgraded):
    ana, bob = upgraded.ana, upgraded.bob
    assert {"anas", "owners"} & set(bob.get("/api/catalogs").json()["catalogs"]) == {"owners"}
    run = bob.wait(RUNS["others_upload"])
    assert figures(revised(bob, run, note="by borrower")) == figures(run)
    assert bob.post("/api/runs", json={"question": "and by borrower?", "follows": run["id"]}).status_code == 422

    shared = ana.post("/api/catalogs/anas/share").raise_for_status().json()
    assert (shared["hidden"], shared["counts"]) == (["borrower"], "customers")
    # Metz has six rows, and two customers.
    seen = by_branch(bob.ask("Balance by branch", catalog="anas"))
    assert "Metz" not in seen and seen["Nice"] == "1600.00"
    median = {"metrics": ["it"], "measures": {"it": {"term": {"op": "percentile", "percent": 50, "of": "balance"}}}}
    typed = bob.post("/api/runs", json={"catalog": "anas", "query": median | {"dimensions": ["branch"]}}).json()
    assert {row["branch"] for row in bob.wait(typed)["bag"]["data_result"]["rows"]} == seen.keys()
    assert bob.ask("Balance by borrower", catalog="anas")["state"] == "unsupported"
    assert NAME in json.dumps(ana.ask("Balance by borrower", catalog="anas"))


def test_an_earlier_upload_shows_its_totals_and_says_how_to_correct_it(upgraded):
    data = upgraded.ana.get("/api/catalogs/anas/data").json()
    assert (data["kept"], {each["metric"]: each["value"] for each in data["totals"]}["balance"]) == (False, "4000.00")
    assert "import all its files again" in upgraded.ana.get("/data/anas").text
    assert "--replace" in upgraded.ana.post("/api/catalogs/anas/answers", json={"answers": ["kind=flow"]}).text


def test_the_owners_import_stays_open_and_shows_no_more_names(upgraded):
    bob = upgraded.bob
    assert by_branch(bob.ask("Balance by branch", catalog="owners"))["Nice"] == "1600.00"
    assert bob.ask("Balance by borrower", catalog="owners")["state"] == "unsupported"
    assert bob.ask("only the top 3", follows=RUNS["names"]["id"])["state"] == "unsupported"
    run = bob.wait(RUNS["names"])
    assert figures(revised(bob, run, note="only Defaulted"))[0] == figures(run)[0]


def test_a_published_pack_is_saved_and_its_next_edition_is_written_in(upgraded):
    ana = Client(str(upgraded.ana.base_url), upgraded.ana.token)
    saved = ana.add_to_pack(RUNS["published_pack"]["id"], title="Kept")
    assert (saved["period"], len(saved["pack"]["limits"])) == ("last quarter", 1)
    written_in(ana, ana.wait(ana.run_pack(saved["id"])["id"]))


def test_every_earlier_run_can_be_compared_and_a_published_one_forked(upgraded, tmp_path):
    for run in RUNS.values():
        rows = upgraded.owner.of(upgraded.owner.wait(run), f"compare/{run['id']}").json()["visits"]
        assert rows and all(row["same"] for row in rows)
    source = RUNS["published_report"]
    made = upgraded.owner.post(f"/api/runs/{source['id']}/fork", json={"at": "generate"})
    assert made.status_code == 202, made.text
    made = upgraded.owner.wait(made.json())
    assert upgraded.committee.decide(made, "publish", note="As before.").status_code == 200, made["message"]
    verifies(upgraded, made, tmp_path)
