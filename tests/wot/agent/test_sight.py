"""What reaches a model, judged by the requests that its server received."""

import json

import pytest

from iris_wot.documents import Record, digest
from iris_wot.wot.agent import prompt
from iris_wot.wot.design.design import Condition, Frame, Slot
from iris_wot.wot.design.plan import Plan
from tests.support.desk import work
from tests.support.model import ScriptedModel, calls
from tests.support.plans import plan

INPUTS = {"card": "SECRET-card", "language": "Breton"}
DONE = calls(produce={"field": "a_out", "result": {}})


def sent(made, *replies, **given):
    with ScriptedModel(a=[*replies, DONE]) as model:
        done = work("a", plan=made, model=model, inputs=INPUTS, **given)
    assert done.author != "rules" and not done.stop
    return json.dumps(model.asked("a"))


def test_a_model_sees_only_the_inputs_that_its_member_declares():
    none, one = sent(plan("a > b")), sent(plan("a > b", a={"inputs": ["language", "absent"]}))
    assert "Breton" in one and "Breton" not in none and "SECRET" not in none + one


def test_a_reviewed_member_sees_its_verdict_and_its_earlier_work_and_no_other_field_of_that_lap():
    judge = {
        "consumes": ["a_out"],
        "produces": {"verdict": {}, "faults": {}, "file": {}},
        "reviews": {"field": "a_out", "passes": {"path": "verdict.ok", "is": [True]}, "findings": "faults"},
    }
    loop = plan("a > b, b > c, c evaluate_optimize a", goal="verdict", c=judge)
    lap = {"a_out": "my draft", "b_out": "SECRET", "verdict": "not yet", "faults": "too long", "file": "SECRET"}
    text = sent(loop, calls(bag_read={"field": "file"}), previous=lap)
    assert all(part in text for part in ("my draft", "not yet", "too long")) and "SECRET" not in text


def test_bag_read_neither_gives_nor_names_an_undeclared_field():
    reads = calls(*(("bag_read", {"field": name}) for name in ("kyc", "kyc.name", "inputs.card", "nothing")))
    text = sent(plan("a > b", a={"reads": ["rows"]}), reads, bag={"kyc": {"name": "SECRET"}, "SECRETS": 1, "rows": 2})
    assert text.count("Known: rows.") == 4 and "SECRET" not in text


def test_no_frame_or_edge_of_a_design_shows_an_undeclared_field():
    frames = (
        Frame(when_bag="kyc", body=("Look:", Slot(domain="bag", name="kyc"), Slot(domain="bag"))),
        Frame(body=(Condition(domain="bag", name="kyc", body=("SECRET: it is flagged.",)),)),
    )
    designed = plan("a > b, b evaluate_optimize a", frames={"a": frames})
    text = sent(designed, bag={"kyc": "SECRET"}, previous={"b_out": "SECRET"})
    assert "Look: [kyc is not among your fields]" in text and "SECRET" not in text


@pytest.mark.parametrize("consumes", [[], ["items"]])
def test_a_part_and_a_fields_history_show_only_to_a_member_that_takes_the_field(consumes, monkeypatch):
    opening = prompt.opening

    async def as_a_worker(made, visit, desk, moves):
        desk.part, desk.history = "the part", {"items": ["an older list", "a newer list"]}
        return await opening(made, visit, desk, moves)

    monkeypatch.setattr(prompt, "opening", as_a_worker)
    splitter = {"produces": {"items": {}}, "splits": "items"}
    text = sent(plan("before orchestrate a", before=splitter, a={"consumes": consumes}))
    assert ("the part" in text, "an older list" in text) == (bool(consumes), bool(consumes))


class Nothing(Record):
    pass


async def file_card(desk, args: Nothing):
    desk.put("a_out", desk.inputs["card"])


def test_a_tools_value_that_does_not_fit_is_not_quoted_to_the_model(monkeypatch):
    monkeypatch.setattr("tests.support.plans.file_card", file_card, raising=False)
    text = sent(plan("a > b", a={"tools": ["produce", "tests.support.plans:file_card"]}), calls(file_card={}))
    assert "does not fit its schema" in text and "object" in text and "SECRET" not in text


async def brief(desk):
    return f"The card ends in {desk.inputs['card'][-4:]}."


async def copy(desk):
    return {"a_out": {"card": desk.inputs["card"], "kyc": await desk.call("bag_read", field="kyc")}}


def test_rules_and_briefings_have_everything(monkeypatch):
    monkeypatch.setattr("tests.support.plans.brief", brief, raising=False)
    monkeypatch.setattr("tests.support.plans.copy", copy, raising=False)
    assert "ends in card" in sent(plan("a > b", a={"briefing": "tests.support.plans:brief"}))
    done = work("a", plan=plan("a > b", a={"rules": "tests.support.plans:copy"}), inputs=INPUTS, bag={"kyc": 1})
    assert done.fields == {"a_out": {"card": "SECRET-card", "kyc": 1}}


def test_a_plan_that_declares_no_inputs_keeps_the_digest_that_version_0_1_gave_it():
    assert plan("a > b").digest == "44c67afb304cdbaba57d53b643590df73fe951c0d00f612c7cbac29395191d72"
    declaring = plan("a > b", a={"inputs": ["language"]})
    stored = declaring.model_dump_json()
    assert Plan.model_validate_json(stored).members["a"].inputs == ("language",)
    assert digest(json.loads(stored)) == declaring.digest != plan("a > b").digest
