"""The web's own tests. They need no server and no model: `pytest examples/disputes`."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from iris_wot import IrisError
from iris_wot.testing import Harness, produces

FOLDER = Path(__file__).parent
TWICE = {"payment": "P-1002", "kind": "duplicate"}


@pytest.fixture(autouse=True)
def paid(tmp_path, monkeypatch):
    """Gives the refunds that the bank has made."""
    monkeypatch.setenv("DISPUTES_BANK", str(books := tmp_path / "bank.sqlite"))

    def refunds():
        if not books.exists():
            return []
        with closing(sqlite3.connect(books)) as connection:
            return connection.execute("SELECT payment, cents FROM refunds").fetchall()

    return refunds


@pytest.fixture
def iris():
    with Harness(FOLDER) as harness:
        yield harness


def test_nothing_is_paid_until_a_reviewer_approves(iris, paid):
    run = iris.run("Charged twice", TWICE)
    assert (run.state, run.approval.tool) == ("awaiting_approval", "refund")
    assert run.approval.arguments == {"payment": "P-1002", "cents": 4250}
    assert paid() == []
    run = iris.approve(run)
    assert run.state == "parked" and "€42.50 (reference R-0001)" in run.bag["letter"]
    assert paid() == [("P-1002", 4250)]


def test_a_denied_refund_is_not_paid_and_the_note_stays_out_of_the_letter(iris, paid):
    run = iris.deny(iris.run("Charged twice", TWICE), "She had two lunches.")
    assert run.state == "parked" and paid() == []
    assert "no refund" in run.bag["letter"] and "lunches" not in run.bag["letter"]


def test_a_revision_a_fork_and_a_second_dispute_pay_nothing_more(iris, paid):
    run = iris.approve(iris.run("Charged twice", TWICE))
    for again in (iris.revise(run, "Shorter"), iris.fork(run, at="settle"), iris.run("Still charged twice", TWICE)):
        assert again.state == "parked" and "R-0001" in again.bag["letter"]
    assert paid() == [("P-1002", 4250)]


@pytest.mark.parametrize(("payment", "state"), [("P-1004", "awaiting_approval"), ("P-1003", "parked")])
def test_fraud_is_weighed_from_two_checks_side_by_side(iris, payment, state):
    run = iris.run("Not mine", {"payment": payment, "kind": "unauthorized"})
    assert run.state == state
    assert {hop["to"] for hop in run.hops if hop["from"] == "intake"} == {"check_device", "check_habits"}


@pytest.mark.parametrize(("answer", "state"), [("Yes", "awaiting_approval"), ("No", "parked")])
def test_the_requester_is_asked_until_the_answer_will_do(iris, answer, state):
    run = iris.run("No bicycle came", {"payment": "P-103", "kind": "not_received"})
    assert (run.state, run.message) == ("needs_input", "There is no payment P-103. What is its reference?")
    run = iris.answer(iris.answer(run, "P-1003"), "Perhaps")
    assert (run.state, run.choices) == ("needs_input", ["Yes", "No"])
    assert iris.answer(run, answer).state == state


def test_a_refund_over_the_limit_is_held_before_anyone_is_asked_to_approve_it(iris, paid):
    run = iris.answer(iris.run("No necklace came", {"payment": "P-2001", "kind": "not_received"}), "Yes")
    assert run.state == "held" and "claims team" in run.bag["verdict"]["faults"][0]
    assert "outcome" not in run.bag and paid() == []


def test_a_models_letter_is_sent_back_until_it_quotes_the_refund(paid):
    letters = ["We have refunded €425.", "We have refunded €42.50, as R-0001."]
    with Harness(FOLDER, model={"reply": [produces(letter=letter) for letter in letters]}) as iris:
        run = iris.approve(iris.run("Charged twice", TWICE))
        assert (run.state, run.bag["letter"]) == ("parked", letters[1])
        assert "Quote €42.50." in str(iris.requests("reply")[1])
    assert paid() == [("P-1002", 4250)]


def test_inputs_are_checked_at_the_door(iris):
    with pytest.raises(IrisError, match="kind"):
        iris.run("Help", {"payment": "P-1002", "kind": "regret"})
