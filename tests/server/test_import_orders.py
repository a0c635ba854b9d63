"""Several files at once, answers with no file, and open questions that are settled in a conversation."""

import json
from contextlib import closing

import pytest

from iris_wot.cli.importing import shortened
from iris_wot.client import Client
from iris_wot.errors import Forbidden, NotFound
from iris_wot.home import Home
from tests.support.shared import shared

#: Fees at two month ends, which may be a stock or a flow.
FEES = "month,branch,fees\n2024-11-30,Lyon,10\n2024-11-30,Nice,20\n2024-12-31,Lyon,30\n2024-12-31,Nice,40\n"


@pytest.fixture
def ana(server):
    return server.user("analyst", "engineer")


def send(api, *answers, append=False, **files):
    parts = [("file", (f"{name}.csv", content)) for name, content in files.items()]
    given = {"name": api.name, "answer": ["currency=EUR", *answers], "append": append}
    return api.post("/api/imports", params=given, files=parts)


def totals(data):
    return {(each["metric"], each["part"]): each["value"] for each in data["totals"]}


def rows(run):
    assert run["state"] == "parked", run["message"]
    return run["bag"]["data_result"]["rows"]


def test_the_command_takes_a_years_tapes_then_next_months_and_then_answers(server, ana):
    folder = shared("data/tapes")
    *earlier, august = sorted(folder.glob("tape_*.csv"))
    name, others = f"for-{ana.name}", (folder / "branches.csv", folder / "budget.csv")
    done = server.cli("import", *earlier, *others, "--name", name, "--answer", "currency=EUR")
    assert done.returncode == 0 and "Likewise for" in done.stdout and len(done.stdout.splitlines()) < 67, done.stderr
    added = server.cli("import", august, "--name", name, "--append")
    assert "has taken in 391 rows" in added.stdout and "36,887,911.49 EUR" in added.stdout

    again = server.cli("import", august, "--name", name, "--append")
    assert again.returncode == 1 and "--replace  " in again.stderr and "--answer replace=add" in again.stderr
    wrong = server.cli("import", "--name", name, "--answer", "control=36887911.00")
    assert wrong.returncode == 1 and "a difference of +0.49" in wrong.stderr
    named = server.cli("import", "--name", name, "--answer", "name.provision=reserve", "--json")
    assert json.loads(named.stdout)["loaded"]
    shown = server.cli("catalog", "data", name).stdout
    assert "reserve" in shown
    assert rows(server.owner.ask("Outstanding balance in January 2026", catalog=name))[0]["outstanding_balance"] == (
        "29732747.28"
    )
    assert "With no file" in server.cli("import", "--name", name).stderr


def test_currencies_are_totalled_apart_until_there_are_rates(server, ana):
    folder = shared("data/tapes")
    sent = server.cli("import", folder / "multi_currency_2026-08-31.csv", "--name", ana.name, "--token", ana.token)
    with closing(Client(server.url, ana.token)) as client:
        found = {part: value for (key, part), value in totals(client.imported(ana.name)).items() if "outstand" in key}
        assert found == {"EUR": "1597634.83", "USD": "427457.42", "CHF": "675188.21"}, sent.stderr
        assert client.import_files(ana.name, [folder / "rates.csv"], append=True)["loaded"]
        assert totals(data := client.imported(ana.name))["outstanding_balance", None] == "2710153.26"
        assert list(data["tables"][0]["files"][0]["controls"].values()) == ["Number of rows"]


def test_actual_and_budget_are_never_one_total(ana):
    send(ana, costs="branch,scenario,amount\nLyon,Actual,10.5\nLyon,Budget,20.5\nNice,Actual,1.5\nNice,Budget,2.5\n")
    found = totals(ana.get(f"/api/catalogs/{ana.name}/data").json())
    assert (found["amount", "Actual"], found["amount", "Budget"]) == ("12.00", "23.00")
    assert "35.00" not in found.values()


def test_an_order_is_loaded_whole_or_not_at_all(server, ana):
    good = "loan_id,branch,balance\nL1,Lyon,10.5\nL2,Nice,20.5\n"
    assert send(ana, **{"tape_2024-10-31": good}).json()["loaded"]
    bad = send(ana, append=True, **{"tape_2024-11-30": good, "tape_2024-12-31": good + "L3,Nice,x\n"})
    assert bad.status_code == 422 and "tape_2024-12-31.csv" in bad.text
    assert ana.get(f"/api/catalogs/{ana.name}/data").json()["as_of"] == "2024-10-31"

    dated = [("file", ("../é=1.csv", f"loan_id,as_of,balance\nL1,2025-0{n}-28,{n}.5\n")) for n in (1, 2)]
    assert ana.post("/api/imports", params={"name": f"{ana.name}-2"}, files=dated).json()["loaded"]
    (table,) = ana.get(f"/api/catalogs/{ana.name}-2/data").json()["tables"]
    assert {file["name"] for file in table["files"]} == {"é_1.csv", "é_1 (2).csv"}

    form = {"Content-Type": "multipart/form-data; boundary=b"}
    cut = b'--b\r\nContent-Disposition: form-data; name="file"; filename="a.csv"\r\n\r\n' + good.encode()
    faults = {cut: "cut short", b"--b\r\n?? ?\r\n": "cannot be read", cut.replace(b"filename", b"x"): "name"}
    for body, said in faults.items():
        refused = ana.post("/api/imports", params={"name": ana.name}, headers=form, content=body)
        assert refused.status_code == 422 and said in refused.text
    many = [("file", (f"{n}.csv", "a")) for n in range(601)]
    assert "at most 600 files" in ana.post("/api/imports", params={"name": ana.name}, files=many).text
    assert not list(Home(server.home).scratch.iterdir())


def test_only_its_importer_sees_an_import_or_answers_for_it(server, ana):
    send(ana, fees=FEES)
    with closing(Client(server.url, server.user("analyst").token)) as bob:
        for refusal in (NotFound, Forbidden):
            with pytest.raises(refusal):
                bob.imported(ana.name)
            with pytest.raises(refusal):
                bob.correct_import(ana.name, ["kind=flow"])
            ana.post(f"/api/catalogs/{ana.name}/share").raise_for_status()
    assert server.owner.get(f"/data/{ana.name}").status_code == 403
    assert "no import" in ana.get("/data/demo").text
    assert ana.post(f"/api/catalogs/{ana.name}/proposals", json={"agreed": True}).status_code == 422


def test_a_scoped_importer_gets_their_scopes_totals_and_no_samples(server):
    lyon = server.user("analyst", branch=["Lyon"])
    send(lyon, "kind=flow", fees=FEES)
    data = lyon.get(f"/api/catalogs/{lyon.name}/data")
    assert totals(data.json())["fees", None] == "40.00"
    assert "Nice" not in data.text + lyon.get(f"/data/{lyon.name}").raise_for_status().text
    assert lyon.post(f"/api/catalogs/{lyon.name}/answers", json={"answers": ["control=1"]}).status_code == 403


def test_the_importers_reply_settles_an_open_question_once(server, ana):
    bob = server.user("analyst", "engineer")
    (waiting,) = send(ana, fees=FEES).json()["questions"]
    assert (waiting["key"], waiting["waits"]) == ("kind.fees", True)
    ana.post(f"/api/catalogs/{ana.name}/share", json={"min_cell": 1}).raise_for_status()
    theirs = bob.ask("Fees in Q4 2024", catalog=ana.name)
    assert (theirs["state"], theirs["choices"]) == ("needs_input", []) and f"Ask {ana.name}." in theirs["message"]

    asked = ana.ask("Fees in Q4 2024", catalog=ana.name)
    assert asked["state"] == "needs_input"
    refused = bob.post("/api/runs", json={"question": "flow", "follows": asked["id"]})
    assert refused.status_code == 403 and f"Only {ana.name}" in refused.text
    assert rows(ana.ask("Fees in December 2024", follows=asked["id"]))[0]["fees"] == "70.00"
    assert ana.get(f"/api/catalogs/{ana.name}/data").json()["questions"]

    done = server.cli("ask", "it is a flow", "--follows", asked["id"], "--json", "--token", ana.token)
    assert rows(json.loads(done.stdout)) == [{"fees": "100.00"}]
    assert rows(bob.ask("Fees in Q4 2024", catalog=ana.name)) == [{"fees": "100.00"}]


def test_notes_are_shortened_only_where_files_were_read_alike():
    notes = ["a: As of 2026-01-31.", "b: As of 2026-02-28.", "a: In 'r', 5 means 5%.", "b: In 'r', 0.05 means 5%."]
    assert [line.strip() for line in shortened(notes, ["a", "b"])] == [
        *("a:", "- As of 2026-01-31. Likewise for 1 more file.", "- In 'r', 5 means 5%."),
        *("b:", "- In 'r', 0.05 means 5%."),
    ]
