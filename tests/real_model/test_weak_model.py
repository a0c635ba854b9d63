"""The whole web with a real and weak model as every mind. Whatever it does, nothing wrong is parked as passed.

Opt-in: see "Testing with a real model" in docs/contributing.md. Run with `-s` to read what happened.
"""

import csv
import os
from collections import Counter

import pytest

from tests.support.server import Server
from tests.support.shared import ROOT, shared

URL = os.environ.get("IRIS_TEST_MODEL_URL")

pytestmark = pytest.mark.skipif(not URL, reason="opt-in: set IRIS_TEST_MODEL_URL to a local llama.cpp server")


@pytest.fixture(scope="module")
def weak(tmp_path_factory):
    model = {
        "model": "local",
        "url": URL,
        "headers": {"Connection": "close"},
        "max_tokens": 400,
        "turns": 3,
        "call_seconds": 1_800,
        "silence_seconds": 1_800,
        "fall_back_to_rules": True,
    }
    runtime = {"visit_seconds": 3_400, "token_seconds": 20_000, "idle_seconds": 20_000}
    with Server(tmp_path_factory.mktemp("weak"), model=model, runtime=runtime) as server:
        assert server.cli("load", ROOT / "examples/berka/catalog.yaml", "--from", shared("data/berka")).returncode == 0
        yield server


def count(file, column):
    with shared(f"data/berka/{file}.asc").open() as lines:
        return Counter(row[column] for row in csv.DictReader(lines, delimiter=";"))


@pytest.mark.parametrize(
    ("question", "dimension", "metric", "source"),
    [
        ("Cards issued by card type", "card_type", "cards_issued", ("card", "type")),
        ("Number of loans by status", "loan_status", "loan_count", ("loan", "status")),
    ],
)
def test_nothing_wrong_is_parked(weak, question, dimension, metric, source):
    api = weak.owner
    run = api.start(question, catalog="berka")
    for event in api.events(run):
        if event["type"] in ("designed", "produced", "refused", "denied", "stood_in", "verdict"):
            print({key: value for key, value in event.items() if key not in ("at", "number", "design")})
    run = api.wait(run)
    print(question, run["state"], run["message"], run["usage"])
    assert run["usage"]["calls"] > 0
    if run["state"] != "parked":
        assert run["message"]
        return
    bag = run["bag"]
    assert {row[dimension]: row[metric] for row in bag["data_result"]["rows"]} == count(*source)
    for text in api.of(run, "laps").json()["laps"][-1]["text"].values():
        print(text)
        verdict = api.post(f"/api/runs/{run['id']}/check", json={"text": text}).json()["verdict"]
        assert verdict in ("supported", "no_claims") or (
            verdict == "unverifiable" and bag["compliance_result"]["findings"]
        )
