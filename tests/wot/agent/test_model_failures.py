import asyncio
from dataclasses import replace
from decimal import Decimal
from types import SimpleNamespace

import pytest
from pydantic import ValidationError

from iris_wot.wot.agent.gateway import ModelFailure, ModelGateway
from iris_wot.wot.agent.model import Conversation
from iris_wot.wot.agent.settings import ModelSettings
from tests.support.desk import work
from tests.support.model import MODEL, Reply, ScriptedModel, calls, fails, says
from tests.support.plans import plan

GOOD = calls(produce={"field": "a_out", "result": {}})
PRICES = {MODEL: {"input": 3, "output": 15, "cache_read": "0.3", "cache_write": "3.75"}}
HELLO = {"model": MODEL, "max_tokens": 9, "messages": [{"role": "user", "content": "Hello"}]}


def play(*replies, seconds=60, **settings):
    with ScriptedModel(a=list(replies)) as model:
        return work("a", plan=plan("a > b"), model=model, settings=settings, seconds=seconds), model


@pytest.mark.parametrize("status", [408, 429, 500, 529])
def test_a_passing_fault_is_retried(status):
    done, model = play(fails(status), GOOD)
    assert (done.author, len(model.requests), done.usage.calls) == (MODEL, 2, 1)
    told = done.named("chat")[0]["attributes"]
    assert told["iris.retries"] == "1"
    assert [key for key, value in told.items() if f"HTTP {status}" in value] == ["iris.retry_errors"]


@pytest.mark.parametrize(
    ("reply", "requests", "cause"),
    [
        (fails(400), 1, "HTTP 400"),
        (fails(401), 1, "Set IRIS_MODEL_KEY"),
        (fails(404), 1, "Check the model's name"),
        (fails(429, retry_after="86400"), 1, "HTTP 429"),
        (says("", "refusal"), 1, "refused to answer"),
        (says("", "model_context_window_exceeded"), 1, "context window"),
        (Reply(raw=b"<html>"), 1, "no Messages API reply"),
        (Reply(raw=b'{"content": [1]}'), 1, "no Messages API reply"),
    ],
)
def test_a_lasting_fault_ends_the_run_with_its_cause(reply, requests, cause):
    done, model = play(reply)
    assert (done.stop.outcome, len(model.requests)) == ("failed", requests)
    assert cause in done.stop.reason


@pytest.mark.parametrize("last", [fails(529), fails(400)])
def test_a_call_that_fails_in_the_end_keeps_its_retries_and_is_counted(last):
    done, model = play(fails(500), last, attempts=2)
    assert (len(model.requests), done.usage.calls, done.usage.unanswered) == (2, 1, 1)
    [call] = done.named("chat")
    assert (call["status"], call["attributes"]["iris.retries"]) == ("Error", "1")
    assert "HTTP 500" in call["attributes"]["iris.retry_errors"] and f"HTTP {last.status}" in call["status_message"]


def test_a_call_that_is_called_off_is_counted():
    async def cancel(*_):
        raise asyncio.CancelledError

    settings = ModelSettings(model=MODEL)
    conversation = Conversation(SimpleNamespace(create=cancel), settings, settings.mind("a"), "Work.")
    with pytest.raises(asyncio.CancelledError):
        asyncio.run(conversation.ask("Hello"))
    assert (conversation.usage.calls, conversation.usage.unanswered) == (1, 1)


def on_a_clock(*replies, **settings):
    """A call whose waits take no time. Gives its reply or failure, and the waits."""
    waits = []

    async def sleep(seconds):
        waits.append(seconds)

    with ScriptedModel(other=list(replies)) as model:
        gateway = ModelGateway(ModelSettings(**{"url": model.url} | settings), None, lambda: 1 + sum(waits), sleep)
        try:
            return asyncio.run(gateway.create(HELLO))[0], waits
        except ModelFailure as failure:
            return failure, waits


def test_an_overloaded_server_is_tried_until_the_deadline_with_growing_waits():
    failure, waits = on_a_clock(fails(529))
    assert f"{len(waits) + 1} attempt(s): HTTP 529" in str(failure)
    assert 270 <= sum(waits) < 300 and waits[:6] == sorted(waits[:6]) and max(waits) <= 30
    assert on_a_clock(*[fails(529)] * 9, says("Hi"))[0]["content"][-1]["text"] == "Hi"
    assert on_a_clock(fails(429, retry_after="45"), says("Hi"))[1] == [45]
    assert "3 attempt(s)" in str(on_a_clock(fails(529), attempts=3)[0])


def test_a_server_that_was_never_reached_is_not_waited_for():
    with ScriptedModel() as stopped:
        pass
    assert "4 attempt(s): cannot reach 127.0.0.1" in str(on_a_clock(url=stopped.url)[0])


@pytest.mark.parametrize("effort", ["low", "max"])
def test_a_time_out_is_retried(effort):
    done, _ = play(replace(GOOD, delay=600), GOOD, silence_seconds=0.5, effort=effort)
    assert done.author == MODEL
    assert "model.silence_seconds" in done.named("chat")[0]["attributes"]["iris.retry_errors"]


def test_by_default_a_time_out_leaves_room_for_another_attempt():
    assert play(replace(GOOD, delay=600), GOOD, call_seconds=5)[0].author == MODEL


@pytest.mark.parametrize("how", ["overloaded_error", "hang up"])
def test_a_stream_that_breaks_off_is_retried_and_its_half_is_not_used(how):
    half = replace(calls(produce={"field": "a_out", "result": {"half": True}}), breaks=how)
    done, model = play(half, GOOD, effort="max")
    assert (done.fields, len(model.requests)) == ({"a_out": {}}, 2)


def test_a_stream_that_faults_the_request_is_not_retried():
    done, model = play(replace(GOOD, breaks="invalid_request_error"), effort="max")
    assert (done.stop.outcome, len(model.requests)) == ("failed", 1)


@pytest.mark.parametrize(
    ("settings", "effort", "tokens", "streamed"),
    [
        ({}, "medium", 16_000, False),
        ({"effort": "none"}, None, 16_000, False),
        ({"effort": None}, None, 16_000, False),
        ({"effort": "max", "members": {"a": {"effort": "none"}}}, None, 16_000, False),
        ({"effort": "high"}, "high", 32_000, True),
        ({"members": {"a": {"effort": "xhigh"}}}, "xhigh", 64_000, True),
        ({"effort": "max", "max_tokens": 900}, "max", 900, False),
        ({"max_tokens": 16_001}, "medium", 16_001, True),
    ],
)
def test_the_token_limit_fits_the_effort_and_a_long_reply_is_streamed(settings, effort, tokens, streamed):
    first = Reply([*says("Un été à Brest.").content, *calls(bag_read={"field": "é"}).content], "tool_use")
    done, model = play(first, GOOD, **settings)
    sent = model.asked("a")[1]
    assert (sent.get("output_config"), sent["max_tokens"]) == (effort and {"effort": effort}, tokens)
    assert sent.get("stream", False) == streamed
    thinking, text, call = sent["messages"][1]["content"]
    assert (sorted(thinking), text) == (["signature", "thinking", "type"], first.content[0])
    assert call == {"id": call["id"], **first.content[1]}
    assert (done.author, done.usage.input_tokens, done.usage.output_tokens) == (MODEL, 200, 40)


def test_a_server_that_does_not_stream_is_still_understood():
    whole = b'{"content": [{"type": "text", "text": "No."}], "stop_reason": "refusal"}'
    assert "refused to answer" in play(Reply(raw=whole), effort="max")[0].stop.reason


def test_the_defaults_work_on_a_model_that_refuses_effort_and_a_chosen_effort_is_never_dropped():
    done, model = play(says("Hmm."), GOOD, model="claude-haiku-4-5")
    assert (done.author, model.efforts_refused, len(model.requests)) == ("claude-haiku-4-5", 1, 2)
    done, model = play(GOOD, model="claude-haiku-4-5", effort="high")
    assert "Set its `effort` to another, or to none" in done.stop.reason and not model.requests


def test_time_limits_name_their_setting():
    slow = replace(GOOD, delay=2)
    assert "model.call_seconds" in play(slow, call_seconds=0.2)[0].stop.reason
    assert "visit_seconds" in play(slow, seconds=0.2)[0].stop.reason


def test_the_rules_stand_in_for_a_failed_model_only_if_configured():
    done, _ = play(fails(400), fall_back_to_rules=True)
    assert done.author == "rules"
    assert "HTTP 400" in done.events[0]["message"]


def test_cached_tokens_are_counted_and_priced_once():
    usage = {"input_tokens": 1000, "cache_read_input_tokens": 20000, "cache_creation_input_tokens": 4000}
    done, _ = play(replace(GOOD, usage=usage | {"output_tokens": 500}), prices=PRICES)
    # 0.003 + 0.006 + 0.015 + 0.0075
    assert (done.usage.input_tokens, done.usage.cost) == (25_000, Decimal("0.0315"))
    assert done.named("chat")[0]["attributes"]["iris.cost"] == "0.0315"


def test_no_call_is_made_past_the_cost_cap():
    done, model = play(says("Hmm."), GOOD, prices=PRICES, run_cost="0.0005")
    assert (len(model.requests), done.usage.cost) == (1, Decimal("0.0006"))
    assert "model.run_cost is 0.0005" in done.stop.reason
    with pytest.raises(ValidationError, match="needs `prices` for m"):
        ModelSettings(model="m", run_cost=1)


def test_model_and_effort_are_set_for_each_member():
    _, model = play(GOOD, members={"a": {"model": "claude", "effort": "low"}})
    assert (model.asked("a")[0]["model"], model.asked("a")[0]["output_config"]) == (
        "claude-sonnet-5-6",
        {"effort": "low"},
    )
    assert play(GOOD, members={"a": {"model": "rules"}})[1].requests == []


def test_concurrent_calls_are_limited():
    async def burst(gateway):
        await asyncio.gather(*(gateway.create(HELLO) for _ in range(8)))

    with ScriptedModel(other=[replace(says("Hi"), delay=0.05)]) as model:
        asyncio.run(burst(ModelGateway(ModelSettings(url=model.url, concurrent_calls=2))))
    assert (len(model.requests), model.busiest <= 2) == (8, True)


def test_the_environment_chooses_neither_headers_nor_key_for_another_server(monkeypatch):
    monkeypatch.delenv("IRIS_MODEL_KEY")
    with pytest.raises(ModelFailure, match="no key"):
        _ = ModelGateway(ModelSettings())._client
    monkeypatch.setenv("ANTHROPIC_API_KEY", "dummy-for-anthropic")
    monkeypatch.setenv("ANTHROPIC_CUSTOM_HEADERS", "x-leak: 1")
    _, model = play(GOOD)
    assert "dummy-for-anthropic" not in str(model.headers)
    assert "x-leak" not in model.headers[0]
