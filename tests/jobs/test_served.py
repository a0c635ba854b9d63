"""Both jobs through a real server, from the request to a verified bundle."""

import json

import pytest

from iris_wot.hive.bundle.keys import signing_key
from iris_wot.hive.bundle.verify import verify
from iris_wot.home import Home
from iris_wot.jobs.pack.file import read_pack
from iris_wot.jobs.web.bundles import BankingEvidence
from tests.support.server import assert_whole_trace
from tests.support.shared import ROOT

CREDIT_RISK = ROOT / "examples/packs/credit-risk.yaml"


@pytest.mark.parametrize(
    ("pattern", "question"),
    [
        ("autonomous", "Why did the NPL ratio rise in 2025?"),
        ("orchestrate", "How is Lille doing?"),
        ("orchestrate", None),
    ],
)
def test_it_parks_is_published_and_verifies(server, tmp_path, pattern, question):
    if question:
        run = server.owner.ask(question)
    else:
        done = server.cli("pack", CREDIT_RISK, "--period", "2026-Q3", "--json", "--out", tmp_path / "pack.html")
        run = json.loads(done.stdout)
        assert done.returncode == 0 and "Risk appetite" in (tmp_path / "pack.html").read_text()
    assert run["state"] == "parked", run["message"]
    assert pattern in {hop["pattern"] for hop in run["hops"]}
    assert_whole_trace(server.owner.spans(run))
    text = run["bag"]["report_content"]["executive_summary"]
    assert server.owner.post(f"/api/runs/{run['id']}/check", json={"text": text}).json()["verdict"] == "supported"
    assert server.owner.post(f"/api/runs/{run['id']}/recheck").json()["restated"] == []
    assert server.user("reviewer").decide(run, "publish").json()["state"] == "published"
    (tmp_path / "bundle.zip").write_bytes(server.owner.of(run, "bundle").content)
    verified = verify(tmp_path / "bundle.zip", signing_key(Home(server.home)).public_key(), BankingEvidence())
    assert verified.ok and verified.figures == len(run["bag"]["report_content"]["figures"])


def test_a_faulty_pack_is_refused_before_it_is_queued(server):
    response = server.owner.post("/api/runs", json={"pack": read_pack(CREDIT_RISK) | {"sections": []}})
    assert response.status_code == 422 and "sections" in response.text
