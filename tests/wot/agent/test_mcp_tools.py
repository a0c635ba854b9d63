"""Against a real MCP server: one on HTTP for most, since each start of one takes a second or two."""

import asyncio
import json
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import psutil
import pytest

from iris_wot import Desk, IrisError, Web
from iris_wot.testing import Harness, calls, produces
from iris_wot.wot.agent.mcp.calls import Endpoint
from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.architect.loading import compiled
from tests.support.server import alive
from tests.support.shared import ROOT

BANK = str(ROOT / "tests/support/bank.py")
SECRETS = {"BANK_KEY": "bank-Yt73-key"}


@contextmanager
def on_http(journal, port=0):
    with socket.create_server(("127.0.0.1", port)) as listener:
        command, port = [sys.executable, BANK, journal, str(listener.fileno())], listener.getsockname()[1]
        process = subprocess.Popen(command, pass_fds=[listener.fileno()], env={"KEY": SECRETS["BANK_KEY"]})
    try:
        yield port
    finally:
        process.kill()
        process.wait()


def at(port):
    return {"url": f"http://127.0.0.1:{port}/mcp", "headers": {"Authorization": "Bearer ${BANK_KEY}"}}


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with on_http(journal := tmp_path_factory.mktemp("bank") / "journal") as port:
        yield at(port), journal


@pytest.fixture
def http(served):
    served[1].write_text("")
    return served[0]


@pytest.fixture
def paid(served):
    return lambda: list(map(json.loads, served[1].read_text().splitlines()))


def teller(server, *names, secrets=SECRETS, model=None, **effect):
    """Its rules call the tool that the will names, with the run's inputs."""
    web = Web("teller", mission="Serve.", goal="out")
    bank = web.mcp("bank", **server)
    tools = [*map(bank.tool, names), bank.tool("payments.refund", name="refund", **(effect or {"once": True}))]

    @web.member(produces={"out": {}}, tools=tools, prompt="Serve the customer.")
    async def serve(desk: Desk):
        return await desk.call(desk.will, **desk.inputs)

    return Harness(web, secrets=secrets, model=model)


def endings(harness, run):
    return [event["ending"] for event in harness.events(run, "effect_ended")]


def test_a_named_tool_is_traced_and_any_other_is_denied(http):
    with teller(http, "balance") as harness:
        run = harness.run("balance", {"account": "A1"})
        [call] = [each["attributes"] for each in harness.spans(run) if each["name"] == "execute_tool balance"]
        assert run.bag["out"]["cents"] == json.loads(call["gen_ai.tool.call.result"])["cents"] == 1_200
        assert call["iris.mcp.server"] == "bank"
        other = harness.run("environment")
        assert (other.state, [event["code"] for event in harness.events(other, "denied")]) == ("failed", ["tool"])


def test_a_model_sees_only_the_named_tools_and_is_told_their_errors(http):
    script = [calls("balance", account="closed"), calls("balance", account="A1"), produces(out=12)]
    with teller(http, "balance", model={"serve": script}) as harness:
        assert harness.run("How much?").bag == {"out": 12}
        last = harness.requests("serve")[-1]
    tools = {tool["name"]: tool for tool in last["tools"]}
    assert tools.keys() == {"produce", "bag_read", "stop", "handoff_agent", "balance", "refund"}
    assert tools["refund"]["description"] == "Pay a customer back."
    assert tools["refund"]["input_schema"]["required"] == ["payment", "cents"]
    failed, answered = (message["content"][0] for message in last["messages"][2::2])
    assert failed["is_error"] and "That account is closed." in failed["content"] and "1200" in answered["content"]


@pytest.mark.parametrize("more", [{}, {"memo": None}, {"memo": "é\n"}])
def test_what_is_approved_is_exactly_what_is_sent_and_once(http, paid, more):
    arguments = {"payment": "P1", "cents": 500, **more}
    with teller(http, approval=True, once=lambda given: given.pop("payment")) as harness:
        waiting = harness.run("refund", arguments)
        assert (waiting.approval.arguments, paid()) == (arguments, [])
        assert harness.approve(waiting).bag == harness.run("refund", arguments).bag == {"out": {"receipt": "R-P1"}}
        assert harness.deny(harness.run("refund", {"payment": "P2", "cents": 1})).state == "denied"
    [sent] = paid()
    assert sent["arguments"] == arguments and len(sent["_meta"]["iris/idempotency-key"]) == 32


@pytest.mark.parametrize(
    ("arguments", "fault"),
    [
        ({"payment": "P1"}, "'cents' is a required property"),
        ({"payment": "P1", "cents": "5"}, '$.cents: it must meet {"type": "integer"}'),
        ({"payment": "P1", "cents": 5, "dry_run": True}, "dry_run: unknown key"),
    ],
)
def test_arguments_that_misfit_reach_no_reviewer_and_no_server(http, paid, arguments, fault):
    with teller(http, approval=True) as harness:
        run = harness.run("refund", arguments)
    assert (run.state, paid()) == ("failed", []) and fault in run.message


@pytest.mark.parametrize(
    ("payment", "keys", "ending", "message"),
    [
        ("unfunded", {"refusals": ["Insufficient funds"]}, "refused", "Insufficient funds."),
        ("error", {"refusals": ["Insufficient funds"]}, "unknown", "could not be printed. The call of"),
        ("slow", {"seconds": 0.2}, "unknown", "did not answer within its `seconds`, 0.2 s. The call of"),
    ],
)
def test_only_a_sure_refusal_means_that_nothing_happened(http, payment, keys, ending, message):
    with teller(http | keys, once=lambda given: given["payment"]) as harness:
        run = harness.run("refund", {"payment": payment, "cents": 1})
        assert (run.state, endings(harness, run)) == ("failed", [ending]) and message in run.message
        again = harness.run("refund", {"payment": payment, "cents": 1})
        assert again.state == {"refused": "failed", "unknown": "awaiting_approval"}[ending]


def test_a_missing_tool_and_a_wrong_key_are_named(http):
    with teller(http, "balanse") as harness:
        assert "no tool named 'balanse'. Known: balance, " in harness.run("balanse").message
    with teller(http, "balance", secrets={"BANK_KEY": "not-the-key"}) as harness:
        assert "bank cannot be reached: it turned down the credentials" in harness.run("balance").message


def test_a_server_that_is_down_leaves_no_call_in_doubt_and_is_used_again_when_it_is_back(tmp_path):
    refund = "refund", {"payment": "P1", "cents": 1}
    with socket.socket() as held:
        held.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        held.bind(("127.0.0.1", 0))  # bound and not listening, so the port stays this test's
        with teller(at(port := held.getsockname()[1]), "balance") as harness:
            assert "The MCP server bank cannot be reached: " in harness.run(*refund).message
            with on_http(tmp_path / "journal", port):
                assert harness.run(*refund).state == "parked"
            down = harness.run(*refund)
            assert "bank cannot be reached: " in down.message and harness.events(down, "effect_begun") == []


@pytest.mark.parametrize(
    ("server", "message"),
    [
        ({"command": ["no-such-program"]}, "It last wrote: Cannot run no-such-program: No such file"),
        ({"command": ["sh", "-c", "echo bad $KEY >&2"], "env": {"KEY": "${BANK_KEY}"}}, "bad [secret BANK_KEY]."),
        ({"command": ["cat"], "folder": "absent"}, "No such file or directory"),
        ({"command": ["sh", "-c", "cat >/dev/null"], "start_seconds": 0.2}, "within its `start_seconds`, 0.2 s."),
    ],
    ids=["absent", "ends", "no folder", "silent"],
)
def test_a_command_that_does_not_serve_says_why(server, message):
    with teller(server, "balance") as harness:
        assert message in harness.run("balance").message


def test_a_process_has_only_its_own_variables_is_reused_is_replaced_and_ends(tmp_path, monkeypatch, caplog):
    monkeypatch.setenv("UNRELATED", "value")
    server = {"command": ["python", BANK, str(tmp_path / "journal")], "env": {"KEY": "${BANK_KEY}"}}
    with teller(server, "environment", "balance") as harness:
        found = harness.run("environment").bag["out"]
        assert found["KEY"] == "[secret BANK_KEY]"
        assert found.keys() <= {"KEY", "PATH", "HOME", "LOGNAME", "SHELL", "TERM", "USER", "LC_CTYPE"}
        first, second = (harness.run("balance", {"account": "A1"}).bag["out"]["pid"] for _ in range(2))
        crashed = harness.run("refund", {"payment": "crash", "cents": 1})
        assert endings(harness, crashed) == ["unknown"] and "closed the connection" in crashed.message
        process = psutil.Process(harness.run("balance", {"account": "A1"}).bag["out"]["pid"])
    assert first == second != process.pid and not alive(process)
    assert "bank wrote: The key is [secret BANK_KEY]" in caplog.text


def test_several_event_loops_share_one_session(tmp_path):
    sessions, endpoint = Sessions(), Endpoint("bank", (sys.executable, BANK), str(tmp_path), "", (), ())

    async def lane():
        return await asyncio.gather(*(sessions.call(endpoint, "balance", {"account": "A"}, None, 90) for _ in range(5)))

    try:
        with ThreadPoolExecutor(4) as threads:
            pids = [
                reply["pid"] for replies in threads.map(lambda _: asyncio.run(lane()), range(4)) for reply in replies
            ]
    finally:
        sessions.close()
    assert (len(pids), len(set(pids))) == (20, 1)


@pytest.mark.parametrize(
    ("server", "tool", "fault"),
    [
        ({}, "a", "either a `command` or a `url`"),
        ({"url": "ftp://bank.example"}, "a", "http:// or https://"),
        ({"url": "https://me:word@bank.example"}, "a", "no user name"),
        ({"url": "http://bank.example", "headers": {"Key": "${KEY}"}}, "a", "must be https://"),
        ({"url": "https://bank.example", "headers": {"Key": "${key}"}}, "a", "in capitals"),
        ({"command": ["bank", "--key=${KEY}"]}, "a", "pass its secrets in `env`"),
        ({"command": ["bank"]}, "stop", "the name stop is taken"),
        ({"command": ["bank"]}, "a.b", "give it another name"),
    ],
)
def test_a_wrong_declaration_is_refused(server, tool, fault):
    web = Web("wrong", mission="Fail.", goal="out")
    web.agent("one", produces={"out": str}, prompt="Work.", tools=[web.mcp("bank", **server).tool(tool)])
    with pytest.raises(IrisError, match=fault):
        compiled(web)
