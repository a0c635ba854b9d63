"""Who gets what of an import, and when one may replace another."""

import asyncio
import json

import pytest
from mcp import Client, StdioServerParameters

from tests.support.server import IRIS
from tests.support.tapes import HEADINGS, NAME, by_branch, figures, revised, tape, upload

BY_BRANCH = "Balance by branch"
WHOLE = {"Nice": "1600.00", "Lyon": "1200.00", "Lille": "600.00", "Metz": "600.00"}
#: The importer's leave to keep the names as a dimension.
NAMED = "role.borrower_name=dimension"
NAMING = ("Balance by borrower", "Balance by borrower name for Defaulted", "Top 3 borrowers by balance")


@pytest.fixture
def ana(server):
    return server.user("analyst")


@pytest.fixture
def bob(server):
    return server.user("analyst", "engineer")


def roads(name):
    """Every request that names a catalog."""
    pack = {"title": "A pack", "catalog": name, "sections": [BY_BRANCH]}
    return [
        *(("GET", path, None) for path in (f"/api/catalogs/{name}", f"/api/catalogs/{name}/metrics")),
        ("GET", f"/?catalog={name}", None),
        ("POST", "/api/runs", {"question": BY_BRANCH, "catalog": name}),
        ("POST", "/api/runs", {"pack": pack}),
        ("POST", f"/api/catalogs/{name}/share", {}),
        *(("DELETE", path, None) for path in (f"/api/catalogs/{name}/share", f"/api/catalogs/{name}")),
    ]


def all_that_is_told(api, name):
    runs = [api.ask(question, catalog=name) for question in (BY_BRANCH, *NAMING, "Balance for Zorbla")]
    pages = [path for method, path, _ in roads(name) if method == "GET"]
    pages += [f"/api/runs/{run['id']}{part}" for run in runs for part in ("", "/spans")]
    return "".join(api.get(path).raise_for_status().text for path in pages) + api.of(runs[0], "report").text


def test_an_upload_is_to_others_as_if_it_were_not_there(server, ana, bob):
    assert "Only you can ask about it" in upload(ana, ana.name, tape(), NAMED)["assumptions"][-1]
    assert NAME in ana.of(ana.ask(NAMING[0], catalog=ana.name), "report").text
    assert ana.name in ana.get("/api/catalogs").json()["catalogs"]
    assert ana.name not in bob.get("/api/catalogs").text + bob.get("/").text
    absent = ana.name[:-1] + "z"
    for (method, path, body), (_, other_path, other_body) in zip(roads(ana.name), roads(absent), strict=True):
        hidden, missing = bob.request(method, path, json=body), bob.request(method, other_path, json=other_body)
        assert hidden.status_code in (404, 422), path
        assert hidden.text.replace(ana.name, absent) == missing.text, path
    assert "private upload" in server.cli("ask", BY_BRANCH, "--catalog", ana.name).stderr

    async def assistant():
        command = {"command": IRIS[0], "args": [*IRIS[1:], "mcp", "--url", server.url]}
        async with Client(StdioServerParameters(**command, env={"IRIS_TOKEN": bob.token})) as mcp:
            assert ana.name not in (await mcp.call_tool("list_metrics", {})).structured_content["catalogs"]
            assert (await mcp.call_tool("list_metrics", {"catalog": ana.name})).is_error
            assert (await mcp.call_tool("ask", {"question": BY_BRANCH, "catalog": ana.name})).is_error

    asyncio.run(assistant())


def test_a_private_uploads_report_reaches_a_reviewer_and_gives_them_no_more(server, ana):
    reviewer = server.user("reviewer", "analyst")
    upload(ana, ana.name, tape(), NAMED)
    run = ana.ask(BY_BRANCH, catalog=ana.name)
    assert run["id"] in reviewer.listing("/review")
    assert reviewer.post("/api/runs", json={"question": "and by borrower?", "follows": run["id"]}).status_code == 422
    assert reviewer.post(f"/api/runs/{run['id']}/recheck").status_code == 403
    guess = {"text": f"{NAME} Aax had a balance of EUR 100."}
    assert reviewer.post(f"/api/runs/{run['id']}/check", json=guess).json()["verdict"] == "unverifiable"

    again = revised(reviewer, run, note="by borrower")
    assert figures(again) == figures(run) and "was not acted on" in again["notice"]
    # Nor is that note acted on later, in the uploader's name.
    again = revised(ana, again, note="excluding Lyon")
    assert by_branch(again).keys() == {"Nice", "Lille", "Metz"}
    assert reviewer.decide(again, "publish").json()["state"] == "published"
    told = [reviewer.get(path).raise_for_status().text for path in (f"/runs/{run['id']}", f"/api/runs/{run['id']}")]
    assert NAME not in "".join(told)


@pytest.mark.parametrize(
    "headings", [HEADINGS, HEADINGS.replace("Borrower Name", "Label 2")], ids=["by_heading", "one_to_one"]
)
def test_sharing_hides_names_and_counts_customers(server, ana, bob, headings):
    column = headings.split(",")[2]
    upload(ana, ana.name, tape(headings), f"role.{column}=dimension")
    shared = ana.post(f"/api/catalogs/{ana.name}/share").raise_for_status().json()
    assert (shared["access"], shared["min_cell"], shared["counts"]) == ("shared", 5, "customers")
    assert bob.get(f"/api/catalogs/{ana.name}").json()["dimensions"] == ["branch", "status"]
    assert set(shared["hidden"]) == set(shared["dimensions"]) - {"branch", "status"} != set()
    assert NAME not in all_that_is_told(bob, ana.name)
    assert bob.ask(f"Balance by {column}", catalog=ana.name)["state"] == "unsupported"
    assert bob.ask(f"Balance for {NAME} Aax", catalog=ana.name)["state"] == "unsupported"
    # Metz has six rows, and two customers.
    seen = by_branch(bob.ask(BY_BRANCH, catalog=ana.name))
    assert "Metz" not in seen and seen["Nice"] == WHOLE["Nice"]
    assert by_branch(ana.ask(BY_BRANCH, catalog=ana.name)) == WHOLE


@pytest.mark.parametrize("first", ["uploader", "other"])
def test_who_asks_first_changes_nothing_that_either_gets(ana, bob, first):
    upload(ana, ana.name, tape())
    ana.post(f"/api/catalogs/{ana.name}/share").raise_for_status()
    for api in (ana, bob) if first == "uploader" else (bob, ana):
        whole, part = (api.ask(f"Balance for {name}", catalog=ana.name) for name in (f"{NAME} Aax", "Zorbla Ax"))
        assert whole["state"] == ("parked" if api is ana else "unsupported")
        assert (NAME in part["message"]) == (api is ana)


def test_a_why_is_cut_by_names_only_if_it_says_so(ana):
    later = tape(days=["2024-12-31"]).replace(",100\n", ",900\n", 1).partition("\n")[2]
    upload(ana, ana.name, tape(days=["2024-11-30"]) + later)
    for cut in ("", " by borrower"):
        run = ana.ask(f"Why did the balance{cut} rise in December 2024?", catalog=ana.name)
        assert run["state"] == "parked", run["message"]
        assert (NAME in json.dumps(run) + ana.get(f"/api/runs/{run['id']}/spans").text) == bool(cut)


def test_the_commands_share_and_take_back(server, ana, bob):
    upload(ana, ana.name, tape())
    done = server.cli("catalog", "share", ana.name, "--min-cell=2", "--hide=Status", "--token", ana.token)
    assert "fewer than 2 customers" in done.stdout and "They see the values of: branch." in done.stdout
    run = bob.ask(BY_BRANCH, catalog=ana.name)
    assert by_branch(run) == WHOLE
    assert bob.ask("Balance by status", catalog=ana.name)["state"] == "unsupported"
    assert bob.post(f"/api/catalogs/{ana.name}/share", json={"min_cell": 1}).status_code == 403
    assert ana.post(f"/api/catalogs/{ana.name}/share", json={"hide": ["nothing"]}).status_code == 422

    assert "--show COLUMN" in done.stdout
    assert "cannot be shown" in server.cli("catalog", "share", ana.name, "--show=Borrower Name").stderr

    assert "It stays shared" in upload(ana, ana.name, tape(amount=200))["assumptions"][-1]
    assert bob.ask("Balance by status", catalog=ana.name)["state"] == "unsupported"
    assert json.loads(server.cli("catalog", "unshare", ana.name, "--json").stdout)["access"] == "private"
    assert bob.post("/api/runs", json={"question": "and by status?", "follows": run["id"]}).status_code == 422
    assert bob.wait(run)["data"]["changes"] is None
    assert bob.decide(run, "revise", refresh=True).status_code == 403
    assert figures(revised(bob, run, note="by status")) == figures(run)


def test_other_columns_are_not_shared_unasked(ana, bob):
    upload(ana, ana.name, tape())
    ana.post(f"/api/catalogs/{ana.name}/share").raise_for_status()
    told = upload(ana, ana.name, tape(HEADINGS.replace("Status", "Health")))
    assert "no longer shared" in told["assumptions"][-1]
    assert bob.get(f"/api/catalogs/{ana.name}").status_code == 404


def test_the_owners_import_is_open_to_all_with_no_names(server, bob, tmp_path):
    name, file, draft = f"for-{bob.name}", tmp_path / "tape.csv", tmp_path / "draft.yaml"
    file.write_text(tape())
    done = server.cli("import", file, "--name", name, "--answer", NAMED, "--answer=currency=EUR", "--out", draft)
    assert "shown to no other user: 'borrower'" in done.stdout and "--min-cell N" in done.stdout
    assert NAME not in all_that_is_told(bob, name)
    assert NAME in json.dumps(server.owner.ask(NAMING[0], catalog=name))
    assert by_branch(bob.ask(BY_BRANCH, catalog=name)) == WHOLE
    assert server.cli("catalog", "share", name).returncode == 0
    assert by_branch(server.owner.ask(BY_BRANCH, catalog=name)) == WHOLE
    assert "Metz" not in by_branch(bob.ask(BY_BRANCH, catalog=name))
    assert server.owner.delete(f"/api/catalogs/{name}/share").status_code == 422

    draft.write_text(draft.read_text().replace(f"title: {name}", "title: Edited"))
    assert "shown to nobody: borrower" in server.cli("load", draft).stdout
    assert NAME not in all_that_is_told(bob, name)
    assert "Metz" not in by_branch(bob.ask(BY_BRANCH, catalog=name))
    server.owner.post(f"/api/catalogs/{name}/share", json={"min_cell": 1}).raise_for_status()
    assert by_branch(bob.ask(BY_BRANCH, catalog=name)) == WHOLE


def test_a_load_does_not_take_an_uploads_name_unasked(server, ana, bob, tmp_path):
    upload(ana, ana.name, tape())
    (tmp_path / "tape.csv").write_text(tape())
    (draft := tmp_path / "draft.yaml").write_text(ana.get(f"/api/catalogs/{ana.name}").json()["text"])
    assert "--replace" in server.cli("load", draft).stderr
    assert bob.get(f"/api/catalogs/{ana.name}").status_code == 404
    assert server.cli("load", draft, "--replace").returncode == 0
    assert bob.get(f"/api/catalogs/{ana.name}").json()["access"] == "open"


def test_an_import_that_would_drop_dates_must_be_asked_for(server, ana, tmp_path):
    def months():
        rows = ana.ask("Balance by month in 2024", catalog=ana.name)["bag"]["data_result"]["rows"]
        return {row["period"]: row["balance"] for row in rows}

    upload(ana, ana.name, tape(days=["2024-10-31", "2024-11-30"]))
    refused = upload(ana, ana.name, tape(days=["2024-11-30", "2024-12-31"], amount=1))
    (question,) = refused["questions"]
    assert (refused["loaded"], question["key"]) == (False, "replace") and "lacks: 2024-10-31." in question["text"]
    assert months() == {"2024-10": "4000.00", "2024-11": "4000.00"}

    assert upload(ana, ana.name, tape(days=["2024-10-31", "2024-11-30", "2024-12-31"], amount=2))["loaded"]
    (file := tmp_path / "december.csv").write_text(tape(amount=3))
    command = ("import", file, "--name", ana.name, "--answer=currency=EUR", "--token", ana.token)
    asked = server.cli(*command)
    assert asked.returncode == 1 and "2024-10-31, 2024-11-30" in asked.stderr and "--replace" in asked.stderr
    assert months() == dict.fromkeys(["2024-10", "2024-11", "2024-12"], "80.00")
    assert server.cli(*command, "--replace").returncode == 0
    assert by_branch(ana.ask(BY_BRANCH, catalog=ana.name))["Nice"] == "48.00"
    assert ana.ask("Balance in October 2024", catalog=ana.name)["state"] == "unsupported"
    assert upload(ana, ana.name, tape(days=["2024-09-30"]), "replace=yes")["loaded"]
