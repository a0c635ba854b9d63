"""Whole runs on replies that a model wrote from the real prompts alone. See docs/models.md."""

import json
from dataclasses import dataclass
from functools import cache

import pytest
from lxml import html

from iris_wot.jobs.registry import gather
from tests.support.model import ScriptedModel, calls
from tests.support.relay import Relayed
from tests.support.replays import RUNS, replay

FILES = {path.stem: json.loads(path.read_text(encoding="utf-8")) for path in sorted(RUNS.glob("*.json"))}


@dataclass
class Replayed:
    run: Relayed
    asked: list[str]
    missing: list[str]


@cache
def replayed(name):
    missing = []

    def lacks(agent, request):
        missing.append(agent)
        return calls(stop={"outcome": "failed", "reason": "No reply is recorded."})

    with ScriptedModel() as model:
        run = replay(FILES[name], model, lacks)
        return Replayed(run, [agent for agent, _ in model.requests], missing)


def parks_at_once_with_commentary(run):
    if run.stop or [entry.agent for entry in run.entries].count("generate") != 1:
        return False
    content = gather(run.bag, run.inputs).content(run.bag)
    own = [each for place in content.sentences.values() for each in place if each.commentary]
    page = "".join(html.fromstring(run.html).text_content().split())
    # A citation is shown as a link, so the words before the first one stand for the sentence.
    kept = all(each.by.kind == "model" and "".join(each.text.partition("[F")[0].split()) in page for each in own)
    return run.bag["compliance_result"]["status"] == "pass" and bool(own) and kept


def test_every_file_is_labelled():
    assert {run["label"] for run in FILES.values()} == {"model-written"}


@pytest.mark.parametrize("name", FILES)
def test_a_run_asks_for_each_of_its_replies_and_no_other(name):
    done = replayed(name)
    assert (done.missing, done.run.stop) == ([], None)
    assert sorted(done.asked) == sorted(agent for agent, own in FILES[name]["replies"].items() for _ in own)


def test_the_runs_park_on_the_first_lap_with_their_commentary():
    assert len(FILES) >= 20
    assert [name for name in FILES if not parks_at_once_with_commentary(replayed(name).run)] == []


def test_a_clean_report_costs_at_most_four_calls():
    costs = {name: len(replayed(name).asked) for name in FILES if FILES[name]["job"] == "report"}
    assert max(costs.values()) <= 4, costs
