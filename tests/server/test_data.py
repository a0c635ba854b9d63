import json
from decimal import Decimal

from iris_wot.home import Home
from tests.support.server import eventually

BOOK = "date,branch,balance\n01/02/2024,Lyon,10\n01/02/2024,Nice,20\n01/03/2024,Lyon,30\n01/03/2024,Nice,40\n"


def upload(api, name, *answers, content=BOOK, filename="book.csv"):
    return api.post("/api/imports", params={"name": name, "filename": filename, "answer": answers}, content=content)


def test_an_upload_asks_then_loads_and_stays_its_senders(server):
    ana, other = server.user("analyst"), server.user("analyst")
    asked = upload(ana, "anas").json()
    assert (asked["loaded"], asked["rows"], asked["questions"][0]["key"]) == (False, 0, "dates")
    assert asked["questions"][0]["choices"][0] == {"value": "dmy", "label": "1 February 2024"}
    done = upload(ana, "anas", "dates=dmy", "currency=EUR", filename="../../book.csv").json()
    assert (done["loaded"], done["rows"], done["questions"]) == (True, 4, [])
    request = {"json": {"question": done["examples"][0], "catalog": "anas"}, "headers": {"Idempotency-Key": "k"}}
    run = ana.wait(ana.post("/api/runs", **request).json())
    assert run["state"] == "parked", run
    assert [(row["branch"], row["balance"]) for row in run["bag"]["data_result"]["rows"]] == [
        ("Nice", "40.00"),
        ("Lyon", "30.00"),
    ]
    assert f"book.csv, imported by {ana.name}" in ana.of(run, "report").text

    bad = upload(ana, "anas", "dates=dmy", content=BOOK + "01/03/2024,Metz,x\n")
    assert bad.status_code == 422 and bad.json()["detail"].startswith("book.csv, line 6")
    assert [upload(other, name, "dates=dmy").status_code for name in ("anas", "demo", "a b")] == [422] * 3
    assert upload(server.user("reviewer"), "theirs").status_code == 403
    assert other.post("/api/imports/local", json={"name": "x", "tables": ["t"]}).status_code == 403
    assert other.post("/api/catalogs/check", json={"catalog": "a", "directory": "b"}).status_code == 403
    assert [api.delete("/api/catalogs/anas").status_code for api in (other, ana, ana)] == [404, 200, 404]
    assert ana.post("/api/runs", **request).json()["id"] == run["id"]
    conversation = ana.get(f"/chat/{run['id']}")
    assert conversation.status_code == 200 and f"/{run['id']}/report" in conversation.text
    assert not list(Home(server.home).scratch.iterdir())


def test_an_upload_holds_its_senders_slot_from_its_first_byte(server):
    ana, home = server.user("analyst"), Home(server.home)

    def slowly():
        yield BOOK[:20].encode()
        [arriving] = eventually(lambda: list(home.scratch.iterdir()))
        assert upload(ana, "second").status_code == 429
        assert arriving not in home.kept_files()
        yield BOOK[20:].encode()

    assert upload(ana, "first", content=slowly()).status_code == 200
    assert upload(ana, "second").status_code == 200


def test_an_upload_widens_no_scope(server):
    lyon = server.user("analyst", branch=["Lyon"])
    assert upload(lyon, "lyons", "dates=dmy").json()["loaded"]
    rows = lyon.ask("Balance by branch", catalog="lyons")["bag"]["data_result"]["rows"]
    assert [row["branch"] for row in rows] == ["Lyon"]
    closed = upload(lyon, "lyons", "dates=dmy", content=BOOK.replace("branch", "shop")).json()
    assert not closed["examples"] and "Your scope is branch = Lyon" in closed["assumptions"][-1]
    assert "text" in lyon.get("/api/catalogs/lyons").json() and "text" not in lyon.get("/api/catalogs/demo").json()
    assert lyon.delete("/api/catalogs/lyons").is_success


def test_the_commands_import_check_list_and_show(server, tmp_path):
    (file := tmp_path / "book.csv").write_text(BOOK)
    asked = server.cli("import", file, "--name", "typed")
    assert asked.returncode == 1 and "--answer dates=mdy  2 January 2024" in asked.stderr
    done = server.cli("import", file, "--name", "typed", "--answer", "dates=dmy", "--out", tmp_path / "c.yaml")
    assert done.returncode == 0 and "iris ask --catalog typed 'Balance by branch'" in done.stdout
    rows = server.owner.ask("Balance in Q1 2024", catalog="typed")["bag"]["data_result"]["rows"]
    assert Decimal(rows[0]["balance"]) == 70
    assert server.cli("catalog", "show", "typed").stdout == (tmp_path / "c.yaml").read_text()
    listed = json.loads(server.cli("catalog", "list", "--json").stdout)["catalogs"]
    assert {each["name"]: each["importer"] for each in listed}["typed"] == "local"
    file.write_text(BOOK.replace("balance", "solde"))
    checked = server.cli("catalog", "check", tmp_path / "c.yaml")
    assert checked.returncode == 1 and "unknown_column at tables.book" in checked.stdout

    lyon = server.user("analyst", branch=["Lyon"])
    theirs = {"env": {"IRIS_TOKEN": lyon.token}}
    assert "Only the home's owner" in server.cli("catalog", "remove", "typed", **theirs).stderr
    assert "Only the home's owner" in server.cli("backup", tmp_path / "b.zip", **theirs).stderr
    assert "outside your scope" in server.cli("catalog", "show", "typed", **theirs).stderr
    assert server.cli("import", file, "--name", "sent", "--answer", "dates=dmy", **theirs).returncode == 0
    assert lyon.get("/api/catalogs/sent").json()["importer"] == lyon.name
    assert server.cli("catalog", "remove", "typed").returncode == 0
