"""What an operator relies on: backups, metrics, logs, OTLP, retention, a gentle stop and the doctor."""

import json
import zipfile

import httpx
import pytest
from prometheus_client.parser import text_string_to_metric_families

from iris_wot.errors import Invalid
from iris_wot.hive.backup.restoring import restore
from iris_wot.home import Home
from tests.support.archives import mislabelled
from tests.support.collector import collecting
from tests.support.papers import tie_out
from tests.support.server import DIAMOND, Api, Server, assert_whole_trace, eventually, iris

QUESTION = "Deposit balance by region"


@pytest.fixture(scope="module")
def collector():
    with collecting() as found:
        yield found


@pytest.fixture(scope="module")
def before(server):
    analyst = server.user("analyst")
    run = analyst.ask(QUESTION)
    assert server.user("reviewer").decide(run, "publish").status_code == 200
    assert analyst.ask("call branches outlets")["state"] == "done"
    return analyst, run


@pytest.fixture(scope="module")
def paperwork(server):
    """Someone with a saved pack that runs by itself, and a paper with a tie."""
    analyst = server.user("analyst")
    pack = {"title": "Dépôts", "sections": [QUESTION]}
    saved = analyst.post("/api/packs", json={"pack": pack, "automatic": True}).raise_for_status().json()
    run = tie_out(analyst, b"Inflation ran at 2.1%.", period="2025")
    said = {"report_sha256": run["report_sha256"], "ties": [{"number": "N1", "source": "INSEE"}]}
    return analyst, saved, analyst.wait(analyst.post(f"/api/runs/{run['id']}/ties", json=said).json())


@pytest.fixture(scope="module")
def backup(server, before, paperwork, berka, tmp_path_factory):
    path = tmp_path_factory.mktemp("backups") / "iris.zip"
    (tape := path.with_name("tape_2026-02-28.csv")).write_text("loan_id,balance\nL1,90\nL2,190\n")
    assert server.cli("import", tape, "--name", "backed_up").returncode == 0
    assert server.cli("backup", path).returncode == 0
    return path


@pytest.fixture(scope="module")
def restored(backup, tmp_path_factory, new_database, collector):
    """From SQLite onto PostgreSQL."""
    home, ledger = tmp_path_factory.mktemp("restored"), new_database()
    done = iris("restore", backup, "--home", home, env={"IRIS_LEDGER_URL": ledger})
    assert done.returncode == 0, done.stderr
    (Home(home).scratch / "upload-left-by-a-crash").touch()
    traces = {"otlp": {"url": collector[0], "headers": {"x-key": "k"}}}
    with Server(home, ledger_url=ledger, logs="json", traces=traces) as running:
        yield running


def test_a_restored_home_is_whole(server, before, backup, restored):
    analyst, run = before
    assert backup.stat().st_mode & 0o077 == 0
    for part in ("", "report", "bundle", "spans", "laps"):
        assert restored.owner.of(run, part).content == server.owner.of(run, part).content, part
    assert not list(Home(restored.home).scratch.iterdir())
    assert restored.cli("key").stdout == server.cli("key").stdout
    known = httpx.get(f"{restored.url}/api/runs/{run['id']}", headers=analyst.headers, trust_env=False)
    assert known.status_code == 200
    saved = restored.owner.get("/api/catalogs/demo/definitions").json()["definitions"]
    assert ("outlets", analyst.name) in {(each["name"], each["by"]) for each in saved}
    again = restored.owner.ask("Loan count in 1997", catalog="berka")
    assert again["bag"]["data_result"]["rows"][0]["loan_count"] == 196
    assert_whole_trace(restored.owner.spans(again))


def test_a_restored_import_has_its_files_and_takes_an_earlier_month(restored, tmp_path):
    (tape := tmp_path / "tape_2026-01-31.csv").write_text("loan_id,balance\nL1,100\nL2,200\n")
    assert restored.cli("import", tape, "--name", "backed_up", "--append").returncode == 0
    rows = restored.owner.ask("Balance by month", catalog="backed_up")["bag"]["data_result"]["rows"]
    assert [float(row["balance"]) for row in rows[-2:]] == [300, 280]


def test_packs_papers_ties_and_the_library_work_on_postgresql(paperwork, restored):
    analyst, saved, tied = Api(restored.url, paperwork[0].token), *paperwork[1:]
    assert b"Inflation ran at 2.1%." in analyst.of(tied, "paper").content
    run = tie_out(analyst, b"Inflation ran at 1.8%.", period="2026")
    assert "INSEE" in run["bag"]["data_result"]["rows"][0]["note"]
    said = {"report_sha256": run["report_sha256"], "ties": [{"number": "N1", "forget": True}]}
    analyst.wait(analyst.post(f"/api/runs/{run['id']}/ties", json=said).raise_for_status().json())

    reviewer = restored.user("reviewer")
    for period in ("2026-Q1", "2026-Q2"):
        run = analyst.wait(analyst.post("/api/runs", json={"saved_pack": saved["id"], "period": period}).json())
        assert reviewer.decide(run, "publish").status_code == 200
    assert run["bag"]["data_summary"]["since"]["period"]["label"] == "2026-Q1"
    assert "2 editions" in reviewer.get("/library", params={"q": "DEPOTS"}).text
    assert analyst.delete(f"/api/packs/{saved['id']}").status_code == 200


def test_a_backup_leaves_out_the_databases_and_the_servers_own_files_and_no_other(tmp_path):
    kept = ["clickhouse-ca.pem", "ledger.sqlite-notes", "poetry.lock", "server.json-old"]
    for name in (*kept, "clickhouse", "ledger.sqlite", "ledger.sqlite-wal", "ledger.sqlite-shm", "server.json"):
        (tmp_path / name).touch()
    assert [file.name for file in Home(tmp_path).kept_files()] == kept


def test_neither_a_backup_nor_a_restore_replaces_anything(server, backup, restored, tmp_path):
    assert "replaces nothing" in server.cli("backup", backup).stderr
    assert "outside the home" in server.cli("backup", server.home / "inside.zip").stderr
    assert server.user("engineer").post("/api/backups", json={"path": str(tmp_path / "x")}).status_code == 403
    assert "A server is running" in restored.cli("restore", backup).stderr
    assert iris("user", "add", "ana", "--role=analyst", "--home", tmp_path).returncode == 0
    assert "holds data already" in iris("restore", backup, "--home", tmp_path).stderr


def test_a_damaged_or_newer_backup_is_refused(backup, tmp_path):
    whole = backup.read_bytes()
    (tmp_path / "cut").write_bytes(whole[: len(whole) // 2])
    (tmp_path / "changed").write_bytes(whole[:5_000] + bytes(50) + whole[5_050:])
    with zipfile.ZipFile(tmp_path / "newer", "w") as newer:
        newer.writestr("manifest.json", '{"format": 2}')
    for name, cause in {"cut": "damaged", "changed": "damaged", "newer": "Upgrade", "absent": "Cannot read"}.items():
        assert cause in iris("restore", tmp_path / name, "--home", tmp_path / "home").stderr
    for content in mislabelled(whole):
        (tmp_path / "changed").write_bytes(content)
        with pytest.raises(Invalid, match="damaged"):
            restore(tmp_path / "changed", Home(tmp_path / "home"))
    assert [path.name for path in (tmp_path / "home").iterdir()] == ["server.lock"]


def test_a_home_whose_restore_was_cut_short_does_not_serve(tmp_path):
    (tmp_path / "restore.lock").touch()
    assert "did not finish" in iris("serve", "--port=0", "--home", tmp_path).stderr


def test_metrics_logs_and_otlp_tell_of_a_run_and_keep_its_words(restored, collector, tmp_path):
    def metrics():
        text = restored.owner.get("/api/metrics").raise_for_status().text
        found = [sample for family in text_string_to_metric_families(text) for sample in family.samples]
        return {(sample.name, *sample.labels.values()): sample.value for sample in found}

    parked = metrics()["iris_runs", "parked"]
    run = restored.owner.ask(QUESTION)
    restored.owner.ask("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), "long": "swap tokens"})
    eventually(lambda: metrics()["iris_denials_total",] == 1)
    assert (metrics()["iris_runs", "parked"], metrics()["iris_redeliveries_total",]) == (parked + 2, 1)
    for user in (restored.user("analyst"), restored.user("engineer", region=["Bretagne"])):
        assert user.get("/api/metrics").status_code == 403

    [line] = [json.loads(line) for line in restored.log.splitlines() if run["id"] in line]
    assert (line["run"], line["state"], line["levelname"]) == (run["id"], "parked", "INFO")

    def sent():
        return [span for span in collector[1] if span.trace_id.hex() == run["id"]]

    eventually(lambda: {s.span_id.hex() for s in sent()} == {s["span_id"] for s in restored.owner.spans(run)})
    assert QUESTION not in f"{sent()}{restored.log}"


def test_the_doctor_names_each_fault(restored, tmp_path):
    assert json.loads(restored.cli("doctor", "--json").stdout)["ok"]
    (tmp_path / "iris.yaml").write_text("model: claude\nray_address: auto\n")
    (tmp_path / "ledger.sqlite").write_text("no database" * 100)
    done = iris("doctor", "--json", "--home", tmp_path, env={"IRIS_MODEL_KEY": ""})
    faults = [check["check"] for check in json.loads(done.stdout)["checks"] if not check["ok"]]
    assert (done.returncode, faults) == (1, ["ledger", "ray", "model"])


def test_a_run_at_work_ends_before_the_server_does(restored, tmp_path):
    run = restored.owner.start("Go", web=str(DIAMOND), inputs={"folder": str(tmp_path), "long": "wait"})
    eventually(lambda: [*tmp_path.glob("*.long")])
    restored.process.terminate()
    eventually(lambda: not (restored.home / "server.json").exists())
    (tmp_path / "go").touch()
    assert restored.process.wait(60) == 0
    with restored.engine().connect() as ledger:
        assert ledger.exec_driver_sql("SELECT state FROM runs WHERE id = %s", (run["id"],)).scalar() == "parked"
        assert ledger.exec_driver_sql("SELECT count(*) FROM outbox").scalar() == 0
