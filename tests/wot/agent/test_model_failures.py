import asyncio
from dataclasses import replace
from decimal import Decimal

import pytest
from pydantic import ValidationError

from iris_wot.wot.agent.gateway import ModelFailure, ModelGateway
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
        (fails(529), 4, "4 attempt(s): HTTP 529"),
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


@pytest.mark.parametrize(
    ("provider", "path"),
    [
        ("bedrock", f"/model/{MODEL}/invoke"),
        ("vertex", f"/projects/p/locations/r/publishers/anthropic/models/{MODEL}:rawPredict"),
    ],
)
def test_other_providers_get_their_own_form_of_the_call(provider, path):
    done, model = play(GOOD, provider=provider, region="r", project="p")
    assert (done.author, model.paths) == (MODEL, [path])
