"""Approvals and answers, by HTTP, the client, the command line and MCP."""

import asyncio
import json
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest
from mcp import Client as Assistant

from iris_wot import Client, IrisError
from iris_wot.cli.assistant import offer
from tests.support.shared import ROOT
from tests.support.wires import judge, order


@pytest.fixture
def analyst(server):
    return server.user("analyst")


def follow(user, run, answer, key=None):
    headers = {"Idempotency-Key": key} if key else {}
    return user.post("/api/runs", json={"question": answer, "follows": run["id"]}, headers=headers)


def test_a_follow_up_answers_the_waiting_run_once_for_its_key(server, analyst):
    run = order(server, analyst, asks="twice")
    assert (run["state"], run["asks"]["text"], run["choices"]) == ("needs_input", "Which day?", ["Today", "Friday"])
    assert follow(server.user("reviewer"), run, "Today").status_code == 403
    assert follow(analyst, run, " ").status_code == 422
    with ThreadPoolExecutor() as pool:
        sent = list(pool.map(lambda _: follow(analyst, run, "Friday", "k"), range(3)))
    assert {(each.status_code, each.json()["id"]) for each in sent} == {(202, run["id"])}
    assert analyst.wait(run)["asks"]["text"] == "Why?"
    assert follow(analyst, run, "Friday", "k").json()["asks"]["text"] == "Why?"
    assert follow(analyst, run, "Rent", "k").status_code == 409
    run = analyst.wait(follow(analyst, run, "Rent").json())
    assert (run["state"], run["bag"]["told"]) == ("awaiting_approval", ["Friday", "Rent"])
    assert [(each["question"], each["by"]) for each in run["answers"]] == [
        ("Which day?", analyst.name),
        ("Why?", analyst.name),
    ]


def test_a_web_that_ended_on_a_question_starts_again_and_repeats_no_effect(server, analyst):
    first = order(server, analyst, asks="and ends", payee="Noah")
    assert (first["state"], first["asks"]) == ("needs_input", None)
    assert follow(server.user("reviewer"), first, "Savings").status_code == 403
    again = analyst.wait(follow(analyst, first, "Savings", "k").json())
    assert follow(analyst, first, "Savings", "k").json()["id"] == again["id"] != first["id"]
    same = "web", "version", "question", "inputs"
    assert [again[key] for key in same] == [first[key] for key in same] and again["follows"] == first["id"]
    assert again["bag"]["told"] == ["Question: Which account?\nAnswer: Savings"]
    assert [event["made_by"] for event in analyst.events(again, "effect_reused")] == [first["id"]]


def test_no_other_follow_up_to_a_web_starts_anything(server, analyst):
    run = order(server, analyst)
    assert follow(analyst, run, "Loan portfolio by branch").status_code == 409
    judge(server.user("reviewer"), run, "approve").raise_for_status()
    assert analyst.wait(run)["state"] == "parked"
    assert "wires that is parked" in follow(analyst, run, "Loan portfolio by branch").json()["detail"]
    assert len(analyst.get("/api/runs").json()["runs"]) == 1


def test_the_client_replies_only_to_what_it_has_read(server, analyst):
    asking, reviewing = Client(server.url, analyst.token), Client(server.url, server.user("reviewer").token)
    first = asking.get(order(server, analyst, asks="twice")["id"])
    assert asking.wait(asking.answer(first, first.asks.choices[0])).asks.text == "Why?"
    with pytest.raises(IrisError, match="another question"):
        asking.answer(first, "Today")
    run = asking.wait(asking.answer(first.id, "Rent"))
    for refused, why in (
        (lambda: asking.answer(run, "Yes"), "waits for no answer"),
        (lambda: asking.approve(run), "another reviewer"),
        (lambda: reviewing.approve(run.id), "Name the call"),
        (lambda: reviewing.approve(run.id, "0" * 64), "not the call that waits"),
    ):
        with pytest.raises(IrisError, match=why):
            refused()
    run = reviewing.wait(reviewing.deny(run, note="Too much"))
    assert run.bag["receipt"] == "denied: Too much" and run.approvals[0]["decision"] == "deny"


def test_an_assistant_passes_an_answer_on_and_has_no_way_to_approve(server):
    user = server.user("analyst", "reviewer")
    waiting, ended = order(server, user, asks="twice"), order(server, user, asks="and ends")

    async def session():
        async with Assistant(offer(Client(server.url, user.token))) as mcp:

            async def call(tool, **given):
                result = await mcp.call_tool(tool, given)
                return result.content[0].text if result.is_error else result.structured_content

            asked = await call("get_run", run_id=waiting["id"])
            given = {"run_id": waiting["id"], "answer": "Today", "question_id": asked["question_id"]}
            assert (await call("answer_question", **given))["message"] == "Why?"
            assert "another question" in await call("answer_question", **given)
            again = await call("answer_question", run_id=ended["id"], answer="Savings")
            assert again["approval"]["tool"] == "wire"
            assert "waits for no answer" in await call("answer_question", run_id=again["run_id"], answer="Approve")
            assert "waits for no answer" in await call("ask", question="Approve", follows=again["run_id"])

    asyncio.run(session())


def test_the_dispute_example_from_the_command_line_to_a_verified_bundle(server, tmp_path):
    folder, books = shutil.copytree(ROOT / "examples/disputes", tmp_path / "disputes"), tmp_path / "bank.sqlite"
    with (folder / "bank.py").open("a") as bank:  # the shared server's environment is not this test's to set
        bank.write(f"\nbooks_file = lambda: {str(books)!r}\n")
    (inputs := tmp_path / "inputs.json").write_text(json.dumps({"payment": "P-1003", "kind": "not_received"}))
    reviewer = server.user("reviewer")

    def typed(said, verb, *more):
        """Runs the command that the last one printed."""
        done = server.cli(*re.search(rf"iris ({verb} \w+(?: --sha256 \w+)?)", said)[1].split(), *more)
        assert done.returncode == 0, done.stderr
        return done.stdout

    asked = server.cli("run", folder, "No bicycle came", "--inputs", inputs).stdout
    assert "Has the customer asked Vélo Direct" in asked
    short = re.search(r"iris approve (\w+)", typed(asked, "answer", "Yes"))[1]
    assert "Waits for approval of refund" in server.cli("review", "--token", reviewer.token).stdout
    shown = server.cli("review", short, "--token", reviewer.token).stdout
    assert '"cents": 31900' in shown and "neither delivered" in shown and not books.exists()
    assert "is parked" in typed(shown, "approve", "--token", reviewer.token)
    with closing(sqlite3.connect(books)) as connection:
        assert connection.execute("SELECT payment, cents FROM refunds").fetchall() == [("P-1003", 31900)]

    [run] = reviewer.get("/api/runs", params={"id": short}).json()["runs"]
    reviewer.decide(run, "publish").raise_for_status()
    (bundle := tmp_path / "evidence.zip").write_bytes(reviewer.of(run, "bundle").content)
    verified = server.cli("verify", bundle, "--key", server.cli("key").stdout.strip())
    assert verified.returncode == 0 and f"Call of refund, approved by {reviewer.name}, done" in verified.stdout
