import hashlib
import io
import json
import zipfile

import pytest
import yaml

from iris_wot.hive.bundle.keys import public_key, signing_key
from iris_wot.hive.bundle.verify import verify
from iris_wot.home import Home
from iris_wot.jobs.web.bundles import BankingEvidence
from tests.support.archives import mislabelled
from tests.support.server import iris
from tests.support.shared import ROOT
from tests.support.warehouse import small_catalog


def publish(server, question, **body):
    run = server.owner.ask(question, **body)
    assert server.owner.of(run, "bundle").status_code == 409
    assert server.user("reviewer").decide(run, "publish").json()["state"] == "published"
    archive = zipfile.ZipFile(io.BytesIO(server.owner.of(run, "bundle").content))
    return run, {name: archive.read(name) for name in archive.namelist()}


@pytest.fixture(scope="module")
def published(server):
    return publish(server, "NPL ratio by region last quarter")


@pytest.fixture(scope="module")
def key(server):
    return server.cli("key").stdout.strip()


@pytest.fixture
def judge(tmp_path, key):
    def packed(files):
        with zipfile.ZipFile(tmp_path / "bundle.zip", "w") as archive:
            for name, content in files.items():
                archive.writestr(name, content)
        return verify(tmp_path / "bundle.zip", public_key(key), BankingEvidence())

    return packed


def test_a_bundle_verifies_with_nothing_but_the_key(server, published, key, tmp_path):
    run, files = published
    assert hashlib.sha256(files["report.html"]).hexdigest() == run["report_sha256"]
    assert b"SELECT" in files["queries.sql"]
    server.cli("bundle", run["id"], "--out", tmp_path / "b.zip")
    done = iris("verify", tmp_path / "b.zip", "--key", key, "--json", env={"IRIS_HOME": str(tmp_path / "none")})
    found = json.loads(done.stdout)
    assert (done.returncode, found["hops"], found["figures"]) == (0, 4, len(run["bag"]["report_content"]["figures"]))
    assert not (tmp_path / "none").exists()
    other = iris("key", "--home", tmp_path / "other").stdout
    assert iris("verify", tmp_path / "b.zip", "--key", other).returncode == 1


def test_any_changed_added_or_missing_file_fails(published, judge):
    _, files = published
    assert judge(files).ok
    for name in files:
        assert not judge({**files, name: files[name] + b" "}).ok
        assert not judge({other: content for other, content in files.items() if other != name}).ok
    assert judge({**files, "extra.txt": b""}).faults == ("extra.txt was added.",)


@pytest.mark.parametrize(
    ("name", "change", "fault"),
    [
        ("field-report_content.json", lambda c: c["figures"][0].update(value="0.5"), "the rows do not give"),
        ("field-data_result.json", lambda c: c["rows"][0].update(npl_ratio="0.5"), "the summary has"),
        ("hops.json", lambda c: c[0].update(target="compliance"), "is not in the design"),
        ("hops.json", lambda c: c[0].update(token=c[1]["token"]), "was not authorized"),
        ("field-compliance_result.json", lambda c: c.update(status="revise"), "did not pass"),
    ],
)
def test_a_signature_does_not_excuse_wrong_content(server, published, judge, name, change, fault):
    files = dict(published[1])
    change(content := json.loads(files[name]))
    files[name] = json.dumps(content).encode()
    manifest = json.loads(files["manifest.json"])
    manifest["files"][name] = hashlib.sha256(files[name]).hexdigest()
    files["manifest.json"] = json.dumps(manifest).encode()
    files["manifest.sig"] = signing_key(Home(server.home)).sign(files["manifest.json"])
    assert fault in " ".join(judge(files).faults)


def test_what_is_no_bundle_is_told_so(server, published, key, tmp_path):
    for content in (b"hello", *mislabelled(server.owner.of(published[0], "bundle").content)):
        (tmp_path / "text.zip").write_bytes(content)
        assert "cannot be read as a zip" in verify(tmp_path / "text.zip", public_key(key), BankingEvidence()).faults[0]
    assert "no public key" in iris("verify", tmp_path / "text.zip", "--key", "abc").stderr


def test_a_revision_that_stops_short_leaves_the_report_to_revise_again_or_publish(server, judge):
    api, reviewer = server.owner, server.user("reviewer")

    def revised(run, note):
        return api.wait(reviewer.decide(run, "revise", note=note).raise_for_status().json())

    def dropped(run):
        after = revised(run, "only Agriculture on 2025-03-30")
        assert all(after[key] == run[key] for key in ("state", "report_sha256", "lap", "bag"))
        assert after["message"].startswith("The revision was dropped (unsupported)")
        return after

    first = dropped(api.ask("Amount disbursed by branch in 2025"))
    assert "The revision was dropped (unsupported)" in reviewer.get(f"/runs/{first['id']}").text
    second = revised(first, "excluding Lyon")
    assert (second["lap"], second["message"]) == (3, None)
    assert second["bag"]["parsed_query"]["notes_applied"] == ["excluding Lyon"]
    assert reviewer.decide(dropped(second), "publish").json()["message"] is None
    assert [(lap["lap"], bool(lap["diff"])) for lap in api.of(second, "laps").json()["laps"]] == [(1, False), (3, True)]
    assert [event["laps"] for event in api.events(second, "revision_dropped")] == [[2], [4]]
    archive = zipfile.ZipFile(io.BytesIO(api.of(second, "bundle").content))
    found = judge({name: archive.read(name) for name in archive.namelist()})
    assert found.ok and found.manifest.approval.report_sha256 == second["report_sha256"]


def test_a_web_of_ones_own_has_a_bundle_too(server, judge):
    _, files = publish(server, "fix: crash on start", web=str(ROOT / "examples/release-notes"))
    assert "crash on start" in json.loads(files["report.json"])["notes"]
    assert judge(files).ok


def test_recheck_shows_restatements_and_not_later_days(server, tmp_path):
    def load(*rows):
        (tmp_path / "loans.csv").write_text("\n".join(["id,day,branch,amount", *rows]))
        loaded = server.owner.post("/api/catalogs", json={"catalog": str(path), "directory": str(tmp_path)})
        assert loaded.is_success, loaded.text

    def recheck():
        return server.owner.post(f"/api/runs/{run['id']}/recheck").json()

    catalog = small_catalog("restated")
    catalog["metrics"] = {"balance": {**catalog["metrics"]["balance"], "label": "balance"}}
    del catalog["facts"]["lending"]
    (path := tmp_path / "catalog.yaml").write_text(yaml.safe_dump(catalog))
    rows = ["1,2024-01-31,Lyon,10", "2,2024-01-31,Nice,5", "3,2024-02-29,Lyon,12", "4,2024-02-29,Nice,7"]
    load(*rows)
    run, files = publish(server, "balance by branch", catalog="restated")
    load(*rows, "5,2024-03-31,Lyon,99")
    assert (recheck()["restated"], recheck()["rows_changed"]) == ([], 0)
    load(*rows[:3], "4,2024-02-29,Nice,8", "5,2024-03-31,Lyon,99")
    assert (19, 20) in {(float(figure["published"]), float(figure["now"])) for figure in recheck()["restated"]}
    assert "1 row(s) changed" in server.cli("recheck", run["id"]).stdout
    assert server.owner.of(run, "report").content == files["report.html"]
