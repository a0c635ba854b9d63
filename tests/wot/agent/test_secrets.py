import io
import json
import os
import zipfile

import pytest

from iris_wot import Desk, IrisError, Refusal, Stop, Web, environment
from iris_wot.home import Home
from iris_wot.testing import Harness, calls, produces
from iris_wot.wot.trust.vault import Vault

KEY, OTHER = "sk-Qz81/vault+key", "other-Wm55-value"
SECRETS = {"KEY": KEY, "OTHER": OTHER}


def web_of(rules=None, **keys):
    web = Web("keys", mission="Use a key.", goal="out")

    @web.member(produces="first", secrets="OTHER")
    def before() -> str:
        return "first"

    if rules:
        web.member(produces={"out": str}, consumes="first", secrets=["KEY"], name="user", **keys)(rules)
    return web


def all_of(harness, run):
    return json.dumps([dict(run), harness.events(run), harness.spans(run)], default=str)


def test_a_member_gets_its_own_secrets_and_no_other():
    seen = []

    def rules(desk: Desk):
        seen.extend([dict(desk.secrets), "OTHER" in desk.secrets, "Qz81" in repr(desk)])
        return desk.secrets["OTHER"]

    with Harness(web_of(rules), secrets=SECRETS) as harness:
        run = harness.run("go")
    assert seen == [{"KEY": KEY}, False, False]
    assert run.message == "user failed. It does not declare the secret 'OTHER'. Add it to its `secrets`. Declared: KEY."


def test_the_harness_names_the_secrets_that_it_lacks():
    with pytest.raises(IrisError, match="KEY, OTHER"):
        Harness(web_of(lambda: "x"))


def test_a_run_fails_before_its_first_member_if_a_secret_has_gone():
    given = dict(SECRETS)
    with Harness(web_of(lambda: "x"), secrets=given) as harness:
        del given["KEY"]
        run = harness.run("go")
    assert (run.state, run.bag) == ("failed", {}) and "`iris secret set KEY`" in run.message


def _raises(error):
    raise error


@pytest.mark.parametrize(
    "leak",
    [
        lambda desk, key: f"Sent {key}",
        lambda desk, key: desk.produced.update(out=key),
        lambda desk, key: _raises(OSError(f"https://bank.example/?key={key}")),
        lambda desk, key: _raises(OSError("x" * 982 + key)),
        lambda desk, key: _raises(Refusal(key)),
        lambda desk, key: _raises(Stop("needs_input", key, (key,))),
        lambda desk, key: desk.ask_requester(f"Is {key} yours?", [key]),
        lambda desk, key: desk.call(key, key=key),
    ],
    ids=["field", "changed field", "error", "error that is cut", "refusal", "stop", "question", "denial"],
)
def test_no_record_of_a_run_holds_a_secret(leak, caplog):
    def rules(desk: Desk):
        return leak(desk, desk.secrets["KEY"])

    with Harness(web_of(rules), secrets=SECRETS) as harness:
        kept = all_of(harness, harness.run("go"))
    assert "[secret KEY]" in kept and "Qz81" not in kept + caplog.text


def test_nor_does_a_model_an_approval_or_a_bundle_and_yet_the_tool_gets_the_value():
    web, sent = web_of(), []

    @web.tool
    def look(desk: Desk) -> str:
        desk.scratch["key"] = desk.secrets["KEY"]
        return f"200 for {desk.secrets['KEY']}"

    @web.tool(approval=True)
    def send(header: str) -> str:
        sent.append(header)
        return f"sent with {header}"

    @web.tool
    def relay(desk: Desk) -> str:
        return desk.call("send", header=f"Bearer {desk.secrets['KEY']}")

    def briefing(desk: Desk) -> str:
        return f"The key is {desk.secrets['KEY']}."

    keys = {"tools": [look, send, relay], "briefing": briefing, "secrets": ["KEY"], "consumes": ["first"]}
    web.agent("user", produces={"out": str}, prompt="Work.", **keys)
    script = {"user": [calls("look"), calls("relay"), produces(out="done")]}
    with Harness(web, model=script, secrets=SECRETS) as harness:
        waiting = harness.run("go")
        assert waiting.approval.arguments == {"header": "Bearer [secret KEY]"}
        run = harness.publish(harness.approve(waiting))
        told = json.dumps(harness.requests("user")[-1])
        with zipfile.ZipFile(io.BytesIO(harness.bundle(run))) as bundle:
            files = b"".join(map(bundle.read, bundle.namelist())).decode(errors="replace")
        assert "Qz81" not in told + files + all_of(harness, run)
    assert (sent, told.count("[secret KEY]")) == ([f"Bearer {KEY}"], 3)
    assert "[secret KEY]" in files


def test_the_vault_is_private_outranked_by_variables_and_in_no_backup(tmp_path, monkeypatch):
    home = Home(tmp_path)
    Vault.of(home).store("KEY", f"{KEY}\n")
    assert (Vault.of(home).read(["KEY"]), home.kept_files()) == ({"KEY": KEY}, [])
    assert [path.stat().st_mode & 0o777 for path in (home.secrets, home.secrets / "KEY")] == [0o700, 0o600]
    monkeypatch.setenv("IRIS_SECRET_KEY", OTHER)
    assert Vault.of(home).read(["KEY"]) == {"KEY": OTHER}


@pytest.mark.parametrize(
    ("name", "value", "fault"),
    [
        ("../KEY", KEY, "capitals"),
        ("KEY", "short", "8 to 16,000"),
        ("KEY", " " * 9, "8 to 16,000"),
        ("KEY", "x" * 16_001, "8 to 16,000"),
        ("KEY", "binary\udcff\0data", "UTF-8"),
    ],
    ids=["name", "short", "blank", "long", "binary"],
)
def test_a_secret_that_will_not_do_is_refused(tmp_path, name, value, fault):
    with pytest.raises(IrisError, match=fault):
        Vault.of(Home(tmp_path)).store(name, value)


def test_the_servers_own_secrets_leave_its_environment(monkeypatch):
    names = "IRIS_SECRET_A", "IRIS_MODEL_KEY", "iris_ledger_url", "IRIS_CLICKHOUSE_URL", "IRIS_WEBHOOK__SECRET"
    given = dict.fromkeys([*names, "IRIS_SERVER__OIDC__CLIENT_SECRET", "IRIS_TOKEN", "IRIS_HOME"], "value")
    monkeypatch.setattr(os, "environ", dict(given))
    monkeypatch.setattr(environment, "_withheld", {})
    environment.withhold()
    assert (os.environ, environment.variables()) == ({"IRIS_HOME": "value"}, given)
