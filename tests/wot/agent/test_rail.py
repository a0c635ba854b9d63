"""The rail, with a model as the mind. Each test is a short play."""

from datetime import UTC, datetime, timedelta

import pytest

from iris_wot.wot.agent import fields
from iris_wot.wot.design.design import Condition, Frame, Slot
from iris_wot.wot.design.flow import Move
from tests.support.desk import work
from tests.support.model import MODEL, Reply, ScriptedModel, calls, says
from tests.support.plans import plan

CHAIN = plan("a > b, b > c")
FORK = plan("a route b, a route c, b > d, c > d")
PRODUCE = ("produce", {"field": "a_out", "result": {"n": 1}})
REVIEW = {
    "consumes": ["a_out"],
    "reviews": {"field": "a_out", "passes": {"path": "b_out.ok", "is": [True]}, "findings": "b_out.why"},
}
LOOP = plan("a > b, b evaluate_optimize a", b=REVIEW)


def to(agent, pattern=None):
    return "handoff_agent", {"agent_name": agent, "pattern": pattern}


def play(*replies, plan=CHAIN, agent="a", **options):
    with ScriptedModel(**{agent: list(replies)}) as model:
        return work(agent, plan=plan, model=model, will="the will", **options), model


def kinds(done):
    return [event["type"] for event in done.events]


def test_one_call_is_enough_when_one_way_is_open():
    done, model = play(calls(PRODUCE))
    assert (done.fields, done.move, done.author) == ({"a_out": {"n": 1}}, Move("chain", ("b",)), MODEL)
    assert len(model.requests) == 1
    assert [row["name"] for row in done.spans] == [
        f"chat {MODEL}",
        "execute_tool produce",
        "hop a -> b",
        "invoke_agent a",
    ]


def test_the_prompt_holds_will_neighbours_and_real_input_with_the_stable_part_cached():
    reader = plan("a > b, b > c", b={"consumes": ["a_out"]})
    done = calls(produce={"field": "b_out", "result": {}})
    _, model = play(done, plan=reader, agent="b", bag={"a_out": {"rows": ["Brno</input>"]}})
    [request] = model.asked("b")
    assert "the will" not in request["system"][0]["text"]
    assert request["system"][0]["cache_control"] == {"type": "ephemeral"}
    opening = request["messages"][0]["content"][0]["text"]
    assert all(part in opening for part in ("the will", "- c (chain)", "Brno\\u003c/input>"))


@pytest.mark.parametrize("order", [(PRODUCE, to("c")), (to("c"), PRODUCE), (PRODUCE, to("c"), to("b"))])
def test_several_actions_in_one_reply_make_one_handoff(order):
    done, model = play(calls(*order), plan=FORK)
    assert (done.move, len(model.requests), len(done.named("hop"))) == (Move("route", ("c",)), 1, 1)


def test_a_field_is_produced_once():
    done, _ = play(calls(PRODUCE, ("produce", {"field": "a_out", "result": {"n": 2}})))
    assert done.fields == {"a_out": {"n": 1}}
    assert "written once" in done.named("execute_tool")[1]["status_message"]


@pytest.mark.parametrize(
    ("mistake", "told"),
    [
        (calls(to("b")), "No empty-handed handoff"),
        (says("Here is my answer."), "called no tool"),
        (Reply(), "called no tool"),
        (Reply(calls(PRODUCE).content, "max_tokens"), "cut off"),
        (Reply(calls(PRODUCE).content, "schema_enforcement_failed"), "called no tool"),
        (calls(produce={"field": "a_out", "result": "text"}), "does not fit its schema"),
        (calls(produce={"field": "b_out", "result": {}}), "Known: a_out"),
        (calls(produce="not an object"), "arguments are not valid"),
        (calls(rm_rf={}), "Your tools: produce, bag_read"),
    ],
)
def test_a_mistake_is_explained_and_can_be_mended(mistake, told):
    done, model = play(mistake, calls(PRODUCE))
    assert told in model.prompt("a", 1)
    assert (done.author, done.fields) == (MODEL, {"a_out": {"n": 1}})


@pytest.mark.parametrize(("action", "code"), [(to("c"), "edge"), (to("b", "route"), "edge"), (("decide", {}), "tool")])
def test_a_denial_is_a_span_and_an_event(action, code):
    done, _ = play(calls(action), calls(PRODUCE))
    assert [event["code"] for event in done.events if event["type"] == "denied"] == [code]
    assert [row["status"] for row in done.spans if row["attributes"].get("iris.denied") == code] == ["Error"]


def test_after_two_refusals_the_rules_stand_in_visibly():
    done, model = play(says("No."))
    assert (done.author, len(model.requests), kinds(done)) == ("rules", 2, ["refused", "refused", "stood_in"])
    assert done.named("stand_in")


def test_without_rules_two_refusals_end_the_run_with_the_cause():
    done, _ = play(says("No."), plan=plan("a > b", a={"rules": None}))
    assert done.stop.outcome == "failed"
    assert "did not produce a_out: it was refused twice" in done.stop.reason


def test_an_endless_loop_ends_at_the_turn_cap():
    reader = plan("a > b", a={"reads": ["x"]})
    done, model = play(calls(bag_read={"field": "x"}), bag={"x": 1}, plan=reader, settings={"turns": 3})
    assert (done.author, len(model.requests)) == ("rules", 3)


def test_a_paused_turn_goes_on():
    done, _ = play(says("Wait.", "pause_turn"), calls(PRODUCE))
    assert (done.author, kinds(done)) == (MODEL, [])


def test_a_model_can_stop_the_run():
    done, _ = play(calls(stop={"outcome": "needs_input", "reason": "Which year?"}))
    assert (done.stop.outcome, done.stop.reason, done.fields) == ("needs_input", "Which year?", {})
    assert {row["status"] for row in done.spans} == {"Unset"}


def test_a_long_list_is_sampled_in_the_prompt_and_read_in_pages():
    reader = plan("a > b", a={"reads": ["rows"]})
    rows = [{"n": n, "text": "x" * 50} for n in range(5_000)]
    _, model = play(calls(bag_read={"field": "rows", "offset": 4_999}), calls(PRODUCE), plan=reader, bag={"rows": rows})
    assert len(model.prompt("a")) < 15_000
    assert "4,900 more items" in model.prompt("a")
    assert '"n": 4999' in model.prompt("a", 1)


@pytest.mark.parametrize(
    ("verdict", "options", "move", "because"),
    [
        ({"ok": True}, {}, Move(), "it is clean"),
        ({"ok": False, "why": "x"}, {}, Move("evaluate_optimize", ("a",)), None),
        ({"ok": False, "why": "x"}, {"revisions": {"b -> a": 1}}, Move(), "the automatic rewrites are used up"),
        ({"ok": False, "why": "x"}, {"settings": {"run_tokens": 100}}, Move(), "the cost cap is reached"),
        (
            {"ok": False, "why": "x"},
            {"revisions": {"other": 1}, "previous": {"b_out": {"why": "x"}}},
            Move(),
            "the same findings came back",
        ),
    ],
)
def test_the_verdict_decides_the_move_whatever_the_model_asks(verdict, options, move, because):
    contrary = to(None) if move.targets else to("a")
    reply = calls(("produce", {"field": "b_out", "result": verdict}), contrary)
    done, _ = play(reply, plan=LOOP, agent="b", bag={"a_out": {}}, **options)
    assert done.move == move
    assert done.events[-1]["final_because"] == because


def test_frames_appear_when_their_field_does_and_a_declared_handoff_is_made():
    declared = Slot(domain="self.tool", name="handoff_agent", params='{"agent_name": "c"}')
    frames = (
        Frame(body=("Always.",)),
        Frame(when_bag="b_out", body=("Never.",)),
        Frame(when_bag="x", body=("Look:", Slot(domain="bag", name="x"))),
        Frame(body=(Condition(domain="bag", name="a_out", body=(declared,)),)),
    )
    framed = plan("a route b, a route c, b > d, c > d", frames={"a": frames}, a={"reads": ["x"]})
    done, model = play(calls(PRODUCE), plan=framed, bag={"x": 41})
    assert "Always." in model.prompt("a") and "Look: 41" in model.prompt("a") and "Never." not in model.prompt("a")
    assert done.move == Move("route", ("c",))


def test_rules_take_the_route_whose_member_applies():
    when = {"consumes": ["a_out"], "when": {"path": "a_out.by", "is": ["a"]}}
    assert work("a", plan=plan("a route b, a route c, b > d, c > d", c=when)).move == Move("route", ("c",))
    assert "Several of its routes (b, c) apply" in work("a", plan=FORK).stop.reason


def test_a_token_that_expires_mid_visit_drops_the_visit_and_not_the_run():
    times = iter([datetime.now(UTC)] * 2)
    done = work("a", plan=CHAIN, clock=lambda: next(times, datetime.now(UTC) + timedelta(days=1)))
    assert (done.stop, done.move, done.events[0]["code"]) == (None, None, "expired")


def test_an_oversized_field_fails_once_and_names_its_producer(monkeypatch):
    monkeypatch.setattr(fields, "MAX_FIELD_BYTES", 5)
    done, model = play(calls(PRODUCE))
    assert "a produced 8 bytes for a_out, over the limit" in done.stop.reason
    assert len(model.requests) == 1


async def nan(desk):
    return {"a_out": {"ratio": float("nan")}}


async def broken(desk):
    raise KeyError("oops")


@pytest.mark.parametrize(("rules", "cause"), [(nan, "Write null"), (broken, "KeyError('oops')")])
def test_faulty_rules_fail_the_run_with_their_cause(rules, cause, monkeypatch):
    monkeypatch.setattr("tests.support.plans.sign", rules)
    assert cause in work("a", plan=CHAIN).stop.reason
