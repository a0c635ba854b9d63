"""The SDK's own clients for each provider, against the scripted server."""

import os
from types import SimpleNamespace

import pytest

from iris_wot.home import Home
from iris_wot.server.doctor import examine
from iris_wot.wot.agent import providers
from iris_wot.wot.agent.settings import ModelSettings
from tests.support.desk import work
from tests.support.model import ScriptedModel, calls
from tests.support.plans import plan

BEDROCK = {"provider": "bedrock", "region": "eu-west-3", "model": "eu.anthropic.claude-sonnet-5-6"}
VERTEX = {"provider": "vertex", "region": "r", "project": "p", "model": "claude"}
AT_VERTEX = "/projects/p/locations/r/publishers/anthropic/models/claude-sonnet-5-6"
SIGN = "anthropic._cloud_clients.bedrock._client.get_auth_headers"


@pytest.fixture(autouse=True)
def no_cloud(monkeypatch):
    """The two functions by which the SDK looks for a cloud's credentials. If either moves, no test here runs."""
    credentials = SimpleNamespace(expired=False, token="of-the-cloud")
    monkeypatch.setattr(SIGN, lambda **_: {"Authorization": "Bearer of-the-cloud"})
    monkeypatch.setattr("anthropic._cloud_clients.vertex._client.load_auth", lambda **_: (credentials, "p"))
    for name in [name for name in os.environ if name.startswith(("AWS_", "GOOGLE_"))]:
        monkeypatch.delenv(name)


def play(settings):
    with ScriptedModel(a=[calls(produce={"field": "a_out", "result": {"n": 1}})]) as model:
        return work("a", plan=plan("a > b"), model=model, settings=settings), model


@pytest.mark.parametrize(
    ("settings", "path", "name"),
    [
        ({}, "/v1/messages", "anthropic"),
        (BEDROCK, "/model/eu.anthropic.claude-sonnet-5-6/invoke", "aws.bedrock"),
        (BEDROCK | {"effort": "max"}, f"/model/{BEDROCK['model']}/invoke-with-response-stream", "aws.bedrock"),
        (
            BEDROCK | {"model": "us.anthropic.claude-haiku-4-5"},
            "/model/us.anthropic.claude-haiku-4-5/invoke",
            "aws.bedrock",
        ),
        (VERTEX, f"{AT_VERTEX}:rawPredict", "gcp.vertex_ai"),
        (VERTEX | {"effort": "max"}, f"{AT_VERTEX}:streamRawPredict", "gcp.vertex_ai"),
    ],
)
def test_each_provider_gets_its_own_form_of_the_call_and_its_conventional_name(settings, path, name):
    done, model = play(settings)
    assert (done.fields, model.paths) == ({"a_out": {"n": 1}}, [path])
    assert done.named("chat")[0]["attributes"]["gen_ai.provider.name"] == name
    assert "dummy" in str(model.headers)


@pytest.mark.parametrize("named", [{"model": "claude"}, {"members": {"a": {"model": "claude-opus-5-6"}}}])
def test_on_bedrock_the_operator_chooses_where_data_may_go(named):
    done, model = play(BEDROCK | named)
    assert "eu.anthropic.claude-" in done.stop.reason and not model.requests


@pytest.mark.parametrize("settings", [BEDROCK, VERTEX])
@pytest.mark.parametrize("empty", ["", " \n"])
def test_with_an_empty_key_a_cloud_uses_its_own_credentials(settings, empty, monkeypatch):
    monkeypatch.setenv("IRIS_MODEL_KEY", empty)
    monkeypatch.setenv("AWS_BEARER_TOKEN_BEDROCK", empty)
    assert play(settings)[1].headers[0]["authorization"] == "Bearer of-the-cloud"


def test_a_cloud_with_no_credentials_is_a_model_failure(monkeypatch):
    def none(**_):
        raise RuntimeError("could not resolve credentials")

    monkeypatch.delenv("IRIS_MODEL_KEY")
    monkeypatch.setattr(SIGN, none)
    done, _ = play(BEDROCK | {"fall_back_to_rules": True})
    assert done.author == "rules" and "could not resolve credentials" in done.events[0]["message"]


def test_empty_variables_are_no_key_for_anthropic(monkeypatch):
    for name in ("IRIS_MODEL_KEY", "ANTHROPIC_API_KEY"):
        monkeypatch.setenv(name, "")
    settings = ModelSettings(model="claude")
    assert "no key" in providers.fault(settings, providers.key_for(settings))


@pytest.mark.parametrize(
    ("model", "told"), [("claude", "Bedrock has no model"), (BEDROCK["model"], "iris-wot[bedrock]")]
)
def test_the_doctor_names_a_wrong_id_and_a_missing_extra(model, told, tmp_path, monkeypatch):
    monkeypatch.setattr(providers, "find_spec", lambda _: None)
    monkeypatch.setattr("iris_wot.server.doctor._clickhouse", lambda *_: "")  # one process can open only one
    (tmp_path / "iris.yaml").write_text(f"model: {{provider: bedrock, region: eu-west-3, model: {model}}}")
    found = next(result for result in examine(Home(tmp_path)) if result.check == "model")
    assert not found.ok and told in found.message
