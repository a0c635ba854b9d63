"""One real server as a bank sets it up: single sign-on, Bedrock and a collector, each on loopback."""

import json
from dataclasses import replace
from types import SimpleNamespace

import httpx
import pytest
import yaml

from tests.support.collector import collecting
from tests.support.model import ScriptedModel, calls, fails
from tests.support.provider import CLIENT, SECRET, Provider
from tests.support.server import Server, eventually

SONNET, HAIKU = "eu.anthropic.claude-sonnet-5-6", "eu.anthropic.claude-haiku-4-5"
INPUTS = {"card": "4000-SECRET", "language": "Breton"}
MEMBERS = {
    "intake": {"inputs": ["card"], "produces": {"file": {"type": "string"}, "case": {"type": "string"}}},
    "reply": {"inputs": ["language"], "consumes": ["case"], "produces": {"letter": {"type": "string"}}},
}
INTAKE = calls(
    ("produce", {"field": "file", "result": "Card 4000-SECRET"}), ("produce", {"field": "case", "result": "Paid twice"})
)
LETTER = calls(produce={"field": "letter", "result": "Demat."})


@pytest.fixture(scope="module")
def bank(tmp_path_factory):
    with ScriptedModel() as model, Provider() as provider, collecting() as (collector, spans):
        provider.userinfo = {"sub": "1", "preferred_username": "grace", "roles": ["analyst", "lending"]}
        oidc = {"issuer": provider.url, "client_id": CLIENT, "client_secret": SECRET, "rights": {"lending": "deals"}}
        bedrock = {"provider": "bedrock", "region": "eu-west-3", "url": model.url, "model": HAIKU}
        minds = {"architect": {"model": "rules"}, "reply": {"model": SONNET, "effort": "max"}}
        with Server(
            tmp_path_factory.mktemp("home"),
            env={"AWS_EC2_METADATA_DISABLED": "true"},
            server={"oidc": oidc},
            model=bedrock | {"members": minds, "silence_seconds": 3},
            traces={"otlp": {"url": collector, "headers": {"x-key": "k"}}},
        ) as server:
            yield SimpleNamespace(server=server, model=model, provider=provider, spans=spans)


@pytest.fixture(scope="module")
def web(tmp_path_factory):
    folder = tmp_path_factory.mktemp("web")
    (folder / "members").mkdir()
    (folder / "brief.yaml").write_text("{name: disputes, mission: Answer a dispute., goal: [letter]}")
    for name, contract in MEMBERS.items():
        member = {"name": name, "description": "Works.", "prompt": "Do it.", **contract}
        (folder / f"members/{name}.yaml").write_text(yaml.safe_dump(member))
    return str(folder)


def test_each_model_sees_only_what_its_member_declares_in_a_revision_too(bank, web):
    pry = calls(("bag_read", {"field": "file"}), ("bag_read", {"field": "card"}))
    bank.model.play(intake=[INTAKE], reply=[pry, LETTER, pry, LETTER])
    api = bank.server.owner
    run = api.ask("A dispute", web=web, inputs=INPUTS)
    api.decide(run, "revise", note="Be warmer").raise_for_status()
    run = api.wait(run)
    assert (run["state"], run["lap"], len(bank.model.asked("reply"))) == ("parked", 2, 4)
    intake, reply = (json.dumps(bank.model.asked(name)) for name in MEMBERS)
    assert "4000-SECRET" in bank.model.prompt("intake") and "Breton" not in intake
    assert "Breton" in reply and "Paid twice" in reply and "SECRET" not in reply


def test_a_run_on_bedrock_outlasts_overload_a_time_out_and_a_broken_stream(bank, web):
    faults = [fails(529), replace(LETTER, breaks="overloaded_error")]
    bank.model.play(intake=[replace(INTAKE, delay=60), INTAKE], reply=[*faults, LETTER])
    run = bank.server.owner.ask("A dispute", web=web, inputs=INPUTS)
    assert (run["state"], run["bag"]["letter"], run["usage"]["calls"]) == ("parked", "Demat.", 2)
    assert set(bank.model.paths) == {f"/model/{HAIKU}/invoke", f"/model/{SONNET}/invoke-with-response-stream"}
    intake, reply = (bank.model.asked(name)[-1] for name in MEMBERS)
    assert "output_config" not in intake
    assert (reply["output_config"], reply["max_tokens"]) == ({"effort": "max"}, 64_000)

    def exported():
        return [span for span in bank.spans if (span.trace_id.hex(), span.name) == (run["id"], f"chat {SONNET}")]

    chat = {each.key: each.value for each in eventually(exported)[0].attributes}
    assert chat["gen_ai.provider.name"].string_value == "aws.bedrock"
    assert (chat["gen_ai.request.max_tokens"].int_value, chat["iris.retries"].int_value) == (64_000, 2)


def test_a_thin_id_token_signs_in_through_userinfo(bank):
    def sign_in(subject):
        bank.provider.claims = {"sub": subject}
        with httpx.Client(base_url=bank.server.url, follow_redirects=True, trust_env=False, timeout=60) as browser:
            browser.get("/sso/start")
            return browser.get("/api/runs").status_code

    assert (sign_in("someone else"), sign_in("1")) == (401, 200)
    [user] = json.loads(bank.server.cli("user", "list", "--json").stdout)["users"]
    assert (user["name"], user["roles"], user["rights"]) == ("grace", ["analyst"], ["deals"])


def test_a_server_that_others_reach_writes_no_sign_in_link_to_its_log(tmp_path):
    with Server(tmp_path, server={"public_url": "https://iris.test"}) as server:
        eventually(lambda: "iris user link NAME" in server.log)
        assert "link=" not in server.log and "link=" in server.cli("user", "link", "demo-analyst").stdout
