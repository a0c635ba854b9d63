"""Saved packs and their cycle, on a real server."""

import json
import uuid
from zipfile import ZipFile

import pytest
import yaml
from sqlalchemy import select

from iris_wot.client import Client
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound
from iris_wot.hive.bundle.keys import public_key
from iris_wot.hive.bundle.verify import verify
from iris_wot.hive.users import require_user, revoke_tokens, update_user
from iris_wot.jobs.web.bundles import BankingEvidence
from iris_wot.wot.runtime.ledger import tables
from iris_wot.wot.runtime.ledger.database import writing
from tests.support.quarters import PACK, write_book
from tests.support.receiver import SECRET, Receiver
from tests.support.server import Server, eventually, iris
from tests.support.shared import shared

WORDS = "Collections are watching {{NPL ratio | Lyon}}."


def client(server, *roles, **scope):
    api = server.user(*roles, **scope)
    made = Client(server.url, api.token)
    made.api, made.name = api, api.name
    return made


@pytest.fixture
def book(server, tmp_path):
    """Loads so many quarters, and gives the catalog's name."""
    name = f"q{uuid.uuid4().hex[:8]}"

    def load(quarters, **restated):
        body = {"catalog": str(write_book(tmp_path, name, quarters, **restated)), "directory": str(tmp_path)}
        server.owner.post("/api/catalogs", json=body).raise_for_status()
        return name

    return load


def newest(ana, saved, count):
    eventually(lambda: len(ana.saved_pack(saved["id"])["editions"]) == count)
    return ana.wait(ana.saved_pack(saved["id"])["editions"][0]["id"])


def rules_of(run):
    return [each["rule"] for each in run["bag"]["compliance_result"]["findings"]]


def test_from_an_answer_to_the_next_editions_bundle(server, book, tmp_path):
    ana, committee, name = client(server, "analyst"), client(server, "reviewer"), book(2)
    answer = ana.wait(ana.ask("NPL ratio by branch in Q1 2024", catalog=name)["id"])
    saved = ana.add_to_pack(answer["id"], title="Risk")
    assert (saved["period"], saved["added"]) == ("last quarter", ["NPL ratio by branch"])
    assert ana.add_to_pack(answer["id"], to=saved["id"])["added"] == []
    ana.change_pack(saved["id"], saved["pack"] | {"limits": PACK["limits"]}, automatic=True, version=1)
    with pytest.raises(Conflict, match="changed since"):
        ana.change_pack(saved["id"], saved["pack"], version=1)

    first = ana.wait(ana.run_pack(saved["id"])["id"])
    with pytest.raises(Invalid, match="no group in that section named 'Metz'"):
        ana.write(first["id"], first["report_sha256"], {1: "{{NPL ratio | Metz}}"})
    with pytest.raises(Forbidden):
        committee.write(first["id"], first["report_sha256"], {1: "Mine."})
    written = ana.wait(ana.write(first["id"], first["report_sha256"], {1: WORDS})["id"])
    assert (written["state"], rules_of(written)) == ("parked", []) and written["report_sha256"] != first[
        "report_sha256"
    ]
    committee.decide(written["id"], "publish", written["report_sha256"])

    book(3, Nice=25)
    second = newest(ana, saved, 2)
    since = second["bag"]["data_summary"]["since"]
    assert (second["question"], second["requester"], since["run"]) == ("Risk, 2024-Q3", ana.name, first["id"])
    assert [each["change"] for each in since["limits"]] == ["new_breach", "cured"] and since["restated"]
    assert rules_of(second) == ["commentary-reread"] and b"written for 2024-Q2" in ana.report(second["id"])
    with pytest.raises(Conflict, match="nobody has reread it"):
        committee.decide(second["id"], "publish", second["report_sha256"])
    second = ana.wait(committee.write(second["id"], second["report_sha256"], reread=[1])["id"])
    assert rules_of(second) == [] and second["bag"]["data_summary"]["since"] == since
    committee.decide(second["id"], "publish", second["report_sha256"])
    (bundle := tmp_path / "bundle.zip").write_bytes(ana.bundle(second["id"]))
    assert verify(bundle, public_key(server.cli("key").stdout.strip()), BankingEvidence()).ok
    page = ZipFile(bundle).read("report.html").decode()
    assert "Collections are watching" in page and f"Commentary by {ana.name}" in page and "To reread" not in page

    book(3, Nice=26)  # the same period again
    book(4)
    assert [each["carried_from"] for each in ana.commentary(newest(ana, saved, 3)["id"])] == [None, "2024-Q3"]
    assert [each["period"] for each in ana.saved_pack(saved["id"])["editions"]] == ["2024-Q4", "2024-Q3", "2024-Q2"]


def test_it_runs_as_its_owner_is_today_and_not_at_all_once_they_are_revoked(server, book):
    ana, bob, name = client(server, "analyst"), client(server, "analyst"), book(2)
    packs = [
        each.save_pack(PACK | {"catalog": name, "limits": [], "commentary": "Lyon is a worry."}, automatic=True)
        for each in (ana, bob)
    ]
    with writing(engine := server.engine()) as connection:
        update_user(connection, require_user(connection, ana.name).model_copy(update={"scope": {"branch": ["Nice"]}}))
        revoke_tokens(connection, bob.name)
    engine.dispose()
    book(3)
    run = newest(ana, packs[0], 1)
    assert run["state"] == "parked" and "Lyon" not in json.dumps(run["bag"]["data_summary"]["parts"][0]["result"])
    assert b"worry" not in ana.report(run["id"])
    waiting = eventually(lambda: (now := server.owner.get(f"/api/packs/{packs[1]['id']}").json())["waiting"] and now)
    assert "no valid token" in waiting["waiting"] and waiting["editions"] == []


def test_a_pack_is_no_more_visible_than_its_catalog_and_only_its_owner_changes_it(server, book):
    ana, bob, committee = (client(server, role) for role in ("analyst", "analyst", "reviewer"))
    regional, name = client(server, "reviewer", branch=["Lyon"]), f"u{uuid.uuid4().hex[:8]}"

    def upload(user):
        rows = "".join(f"2024-06-30,{branch},{100 + at}\n" for at, branch in enumerate(["Lyon", "Nice"] * 6))
        reply = user.api.post(
            "/api/imports", params={"name": name, "filename": "t.csv"}, content=f"date,branch,balance\n{rows}"
        )
        assert reply.json()["loaded"], reply.text

    upload(ana)
    own = {"title": "Mine", "catalog": name, "sections": ["Balance by branch"]}
    private, common = ana.save_pack(own), ana.save_pack(PACK | {"catalog": book(2)})
    seen = [
        {each["id"] for each in user.packs()} & {private["id"], common["id"]} for user in (bob, regional, committee)
    ]
    assert seen == [set(), set(), {common["id"]}]
    for deed in (Client.saved_pack, Client.run_pack, Client.remove_pack, Client.change_pack):
        with pytest.raises(NotFound):
            deed(committee, private["id"])
    for deed in (Client.run_pack, Client.remove_pack, Client.change_pack):
        with pytest.raises(Forbidden):
            deed(committee, common["id"])
    with pytest.raises(Invalid, match="no catalog"):
        bob.save_pack(own)
    ana.api.delete(f"/api/catalogs/{name}").raise_for_status()
    upload(ana)
    with pytest.raises(Invalid, match="has been removed"):
        ana.run_pack(private["id"])
    ana.remove_pack(private["id"])
    with pytest.raises(Invalid, match="never moves on"):
        ana.change_pack(common["id"], common["pack"] | {"period": "2024-Q2"}, automatic=True)
    with pytest.raises(Invalid, match="Section 1"):
        ana.change_pack(common["id"], common["pack"] | {"sections": ["The weather"]})


def test_a_tape_that_is_appended_gives_an_edition(server):
    ana, name = client(server, "analyst"), f"u{uuid.uuid4().hex[:8]}"

    def upload(day, **more):
        given = {"name": name, "filename": f"tape_{day}.csv", **more}
        reply = ana.api.post("/api/imports", params=given, content=shared(f"data/tapes/tape_{day}.csv").read_bytes())
        assert reply.json()["loaded"], reply.text

    upload("2026-01-31")
    pack = {"title": "Monthly", "catalog": name, "period": "last month", "sections": ["Outstanding balance by product"]}
    saved = ana.save_pack(pack, automatic=True)
    upload("2026-02-28", append=True)
    run = newest(ana, saved, 1)
    assert (run["question"], run["state"]) == ("Monthly, 2026-02", "parked")


def test_a_period_that_is_taken_back_holds_up_no_earlier_one_and_older_words_replace_no_newer(server, book):
    ana = client(server, "analyst")
    saved = ana.save_pack(PACK | {"catalog": book(2), "limits": []}, automatic=True)
    book(4)
    latest = newest(ana, saved, 1)
    book(2)
    with server.engine().connect() as ledger:
        query = select(tables.packs.c.body).where(tables.packs.c.id == saved["id"])
        eventually(lambda: '"through":"2024-07-01"' in ledger.scalar(query) or ledger.rollback())
    book(3)
    newest(ana, saved, 2)
    editions = ana.saved_pack(saved["id"])["editions"]
    assert [each["period"] for each in editions] == ["2024-Q4", "2024-Q3"]

    earlier = ana.wait(editions[1]["id"])
    ana.wait(ana.write(latest["id"], latest["report_sha256"], {1: "Newer."})["id"])
    ana.write(earlier["id"], earlier["report_sha256"], {1: "Older.", 2: "The only words."})
    kept = [each["commentary"]["en"] for each in ana.saved_pack(saved["id"])["pack"]["sections"]]
    assert kept == ["Newer.", "The only words."]


def test_a_files_words_are_marked_once_they_are_run_for_another_period(server, book):
    ana, pack = client(server, "analyst"), PACK | {"catalog": book(3), "commentary": "A quiet quarter."}
    runs = [{"period": "2024-Q2"}, {}, {"written_for": "Q3 2024"}]
    assert [rules_of(ana.wait(ana.pack(pack | more)["id"])) for more in runs] == [[], ["commentary-reread"], []]


def test_a_refresh_fills_live_figures_anew_and_does_not_bring_back_what_a_reviewer_cut(server, book):
    ana, committee = client(server, "analyst"), client(server, "reviewer")
    sections = [{"ask": "NPL ratio by branch", "commentary": WORDS}]
    pack = PACK | {"catalog": book(2), "sections": sections, "limits": [], "commentary": "Cut this."}
    run = ana.wait(ana.pack(pack)["id"])
    text = run["bag"]["report_content"]["executive_summary"].replace("Cut this.", "")
    run = ana.wait(
        committee.decide(run["id"], "revise", run["report_sha256"], place="executive_summary", text=text)["id"]
    )
    book(2, Lyon=70)
    run = ana.wait(committee.decide(run["id"], "revise", run["report_sha256"], refresh=True)["id"])
    content = run["bag"]["report_content"]
    assert "watching 7.00%" in content["sections"][0]["content"] and "Cut this" not in content["executive_summary"]
    assert rules_of(run) == []


def test_a_load_with_no_server_gives_one_edition_and_one_notice_and_a_backup_keeps_the_pack(tmp_path):
    (home := tmp_path / "home").mkdir()
    (file := tmp_path / "pack.yaml").write_text(yaml.safe_dump(PACK | {"catalog": "book"}))
    with Receiver() as receiver:
        with Server(home, webhook={"url": receiver.url, "secret": SECRET}) as server:
            assert server.cli("load", write_book(tmp_path, "book", 2)).returncode == 0
            saved = json.loads(server.cli("packs", "save", file, "--automatic", "--json").stdout)
        assert server.cli("load", write_book(tmp_path, "book", 3)).returncode == 0
        server.start()
        with server:
            [run] = eventually(lambda: server.owner.get(f"/api/packs/{saved['id']}").json()["editions"])
            assert (run["period"], server.owner.wait(run)["state"]) == ("2024-Q3", "parked")
            eventually(lambda: {each["body"]["type"] for each in receiver.got} == {"report.parked", "limit.breached"})
            assert len({each["id"] for each in receiver.got}) == 2 and all(each["valid"] for each in receiver.got)
            # As a crash between the run and the pack's own record of it leaves the ledger.
            with writing(engine := server.engine()) as connection:
                connection.exec_driver_sql("UPDATE packs SET body = replace(body, '2024-10-01', '2024-07-01')")
            assert server.cli("load", write_book(tmp_path, "book", 3, Nice=21)).returncode == 0
            eventually(lambda: "2024-10-01" in engine.connect().exec_driver_sql("SELECT body FROM packs").scalar())
            assert server.cli("packs", "show", "quarterly risk").stdout.count("Edition 2024-Q3") == 1
            assert server.cli("backup", tmp_path / "iris.zip").returncode == 0
    assert iris("restore", tmp_path / "iris.zip", "--home", tmp_path / "restored").returncode == 0
    server.home = tmp_path / "restored"
    with server.engine().connect() as connection:
        assert connection.exec_driver_sql("SELECT id FROM packs").scalars().all() == [saved["id"]]
