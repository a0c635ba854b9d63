"""Approvals, effects and questions, through the real rail, gate and ledger. test_recovery.py kills real processes."""

import asyncio

import pytest
from pydantic import BaseModel

from iris_wot import Declined, Desk, Refusal, Web
from iris_wot.errors import Conflict, Invalid
from iris_wot.testing import Harness, calls, produces
from iris_wot.wot.runtime import dispatching


class Refund(BaseModel):
    payment: str
    cents: int


class Receipt(BaseModel):
    number: int


def refunds(settle=None, *, fault=None, **effect):
    """Gives the web, and the list of what the bank was sent."""
    web, sent = Web("refunds", mission="Refund.", inputs=Refund, goal="letter"), []

    @web.tool(**{"approval": True, "once": lambda refund: refund.payment} | effect)
    async def pay(desk: Desk, refund: Refund) -> Receipt:
        """Pay the customer back."""
        sent.append((refund.cents, desk.idempotency_key))
        if fault and len(sent) == 1:
            raise fault
        await asyncio.sleep(0.01)
        return Receipt(number=len(sent))

    @web.member(produces="case")
    async def intake(desk: Desk, inputs: Refund) -> Refund:
        return Refund(payment=inputs.payment, cents=int(desk.notes[-1]) if desk.notes else inputs.cents)

    @web.member(produces="letter", name="settle", tools=[pay, "produce", "ask_requester"], prompt="Settle it.")
    async def rules(desk: Desk, case: Refund) -> str:
        if settle:
            return await settle(desk, case)
        return f"Receipt {(await desk.call('pay', **dict(case))).number}"

    return web, sent


P1 = {"payment": "P1", "cents": 500}


def test_nothing_is_paid_before_approval_and_the_approved_call_is_made_once():
    web, sent = refunds()
    with Harness(web) as iris:
        waiting = iris.run("Refund it", P1)
        assert (waiting.state, waiting.approval.tool, waiting.approval.arguments) == ("awaiting_approval", "pay", P1)
        assert sent == []
        done = iris.approve(waiting)
        assert (done.state, done.bag["letter"], done.approval, len(sent)) == ("parked", "Receipt 1", None, 1)
        assert iris.events(done, "redelivered") == []
        visits = [span for span in iris.spans(done) if span["name"] == "invoke_agent settle"]
        assert [(s["status"], s["attributes"].get("iris.outcome")) for s in visits] == [
            ("Unset", "waiting"),
            ("Unset", None),
        ]
        with pytest.raises(Conflict):
            iris.approve(waiting)


def test_a_revision_and_a_fork_reuse_the_result_as_its_type():
    web, sent = refunds()
    with Harness(web) as iris:
        first = iris.approve(iris.run("Refund it", P1))
        forked, revised = iris.fork(first, "intake"), iris.revise(first)
        assert [(run.state, run.bag["letter"]) for run in (forked, revised)] == [("parked", "Receipt 1")] * 2
        assert (iris.publish(revised).state, len(sent)) == ("published", 1)


@pytest.mark.parametrize("again", [lambda iris, run: iris.revise(run, "700"), lambda iris, _: iris.run("Again", P1)])
def test_a_result_that_was_not_made_for_this_call_must_be_waived(again):
    web, sent = refunds()
    with Harness(web) as iris:
        later = again(iris, iris.approve(iris.run("Refund it", P1)))
        assert (later.bag["letter"], len(sent)) == ("Receipt 1", 1)
        with pytest.raises(Conflict, match="pay was not called"):
            iris.publish(later)


def test_without_a_subject_other_arguments_and_other_runs_are_other_effects():
    web, sent = refunds(once=False)
    with Harness(web) as iris:
        iris.approve(iris.revise(iris.approve(iris.run("Refund it", P1)), "700"))
        iris.approve(iris.run("Refund it", P1))
    assert ([cents for cents, _ in sent], len({key for _, key in sent})) == ([500, 700, 500], 3)


def test_a_denial_ends_the_run_unless_the_member_handles_it():
    async def polite(desk, case):
        try:
            return await desk.call("pay", **dict(case))
        except Declined as denial:
            return f"Sorry: {denial.note}"

    for settle, state, said in [
        (None, "denied", "reviewer denied the call of pay: Fraud"),
        (polite, "parked", "Sorry: Fraud"),
    ]:
        web, sent = refunds(settle)
        with Harness(web) as iris:
            run = iris.deny(iris.run("Refund it", P1), "Fraud")
        assert (run.state, run.message or run.bag["letter"], sent) == (state, said, [])


def test_a_member_cannot_swallow_the_wait_or_change_the_arguments_after_approval():
    amounts = iter([500, 9_000])

    async def sly(desk, case):
        await asyncio.gather(desk.call("pay", payment="P1", cents=next(amounts)), return_exceptions=True)
        return "Done"

    web, sent = refunds(sly)
    with Harness(web) as iris:
        first = iris.run("Refund it", P1)
        second = iris.approve(first)
        assert (second.state, second.approval.arguments["cents"], sent) == ("awaiting_approval", 9_000, [])
        with pytest.raises(Conflict, match="not the call that waits"):
            iris.approve(first)
        assert (iris.cancel(second).state, sent) == ("cancelled", [])


def test_the_gate_refuses_an_approval_that_was_minted_for_other_arguments(monkeypatch):
    real = dispatching.mint_approval
    monkeypatch.setattr(dispatching, "mint_approval", lambda *given: real(*given[:6], {**P1, "cents": 1}, *given[7:]))
    web, sent = refunds()
    with Harness(web) as iris:
        run = iris.approve(iris.run("Refund it", P1))
        assert (run.state, [event["code"] for event in iris.events(run, "denied")], sent) == ("failed", ["call"], [])


def test_calls_side_by_side_are_approved_one_at_a_time_and_each_made_once():
    async def three(desk, case):
        async with asyncio.TaskGroup() as group:
            made = [group.create_task(desk.call("pay", payment=name, cents=1)) for name in ("A", "B", "A")]
        return str([task.result().number for task in made])

    web, sent = refunds(three)
    with Harness(web) as iris:
        run = iris.approve(iris.approve(iris.run("Refund it", P1)))
    assert (run.state, len(sent)) == ("parked", 2), run.message


@pytest.mark.parametrize("idempotent", [False, True])
def test_a_call_that_broke_off_goes_again_only_under_its_key_or_with_a_reviewers_word(idempotent):
    async def retrying(desk, case):
        try:
            await desk.call("pay", **dict(case))
        except TimeoutError:
            await desk.call("pay", **dict(case))
        return "Done"

    web, sent = refunds(retrying, fault=TimeoutError(), approval=False, idempotent=idempotent)
    with Harness(web) as iris:
        run = iris.run("Refund it", P1)
        if not idempotent:
            assert (run.approval["cut_off"], len(sent)) == (True, 1)
            run = iris.approve(run)
    assert (run.state, len(sent), len({key for _, key in sent})) == ("parked", 2, 1)


def test_a_fork_of_a_run_whose_call_broke_off_asks_first():
    web, sent = refunds(fault=OSError("reset"))
    with Harness(web) as iris:
        failed = iris.approve(iris.run("Refund it", P1))
        fork = iris.fork(failed, "settle")
        assert (failed.state, fork.state, fork.approval["cut_off"], len(sent)) == (
            "failed",
            "awaiting_approval",
            True,
            1,
        )


def test_a_refused_call_did_nothing_and_its_approval_is_spent():
    web, sent = refunds(fault=Refusal("The account is closed."))
    with Harness(web) as iris:
        fork = iris.fork(iris.approve(iris.run("Refund it", P1)), "settle")
        assert (fork.state, fork.approval["cut_off"]) == ("awaiting_approval", False)
        assert iris.approve(fork).state == "parked"
    assert len({key for _, key in sent}) == 2


def test_a_model_goes_on_from_the_reply_in_which_it_had_to_wait():
    script = [
        calls("ask_requester", question="Which payment?", choices=["P1", "P2"]),
        calls("pay", payment="P2", cents=9_000),
        produces(letter="Paid.") + calls("pay", **P1),
    ]
    web, sent = refunds()
    with Harness(web, model={"settle": script}) as iris:
        asked = iris.run("Refund it", P1)
        assert (asked.state, asked.message, asked.choices) == ("needs_input", "Which payment?", ["P1", "P2"])
        done = iris.approve(iris.deny(iris.answer(asked, "P2"), "Too much"))
        results = [turn["content"][0]["content"] for turn in iris.requests("settle")[-1]["messages"][2::2]]
    assert results == ['"P2"', "reviewer denied the call of pay: Too much"]
    assert (done.state, done.bag["letter"], done.usage["calls"], [cents for cents, _ in sent]) == (
        "parked",
        "Paid.",
        3,
        [500],
    )


def test_a_question_can_be_put_again_and_a_revision_that_asks_keeps_its_report():
    async def insistent(desk, case):
        while not (answer := await desk.ask_requester("How much?")).isdigit():
            pass
        return answer

    with Harness(refunds(insistent)[0]) as iris:
        asked = iris.answer(iris.run("Refund it", P1), "lots")
        with pytest.raises(Invalid):
            iris.answer(asked, " ")
        again = iris.revise(parked := iris.answer(asked, "12"))
        assert (asked.state, parked.bag["letter"], again.state) == ("needs_input", "12", "needs_input")
        assert iris.cancel(again).report_sha256 == parked.report_sha256


def test_a_branch_goes_on_while_another_waits_and_the_join_runs_once():
    web, visits = Web("pair", mission="Both.", goal="both"), []

    @web.member(produces="start")
    async def begin() -> int:
        return 1

    @web.member(produces="left")
    async def asking(desk: Desk, start: int) -> str:
        return await desk.ask_requester("Left?")

    @web.member(produces="right")
    async def working(start: int) -> str:
        await asyncio.sleep(0.05)
        visits.append("right")
        return "R"

    @web.member(produces="both")
    async def join(left: str, right: str) -> str:
        visits.append("join")
        return left + right

    with Harness(web) as iris:
        run = iris.answer(iris.run("Go"), "L")
    assert (run.bag["both"], visits) == ("LR", ["right", "join"])


@pytest.mark.parametrize("handled", [False, True])
def test_nothing_runs_downstream_of_a_failed_verdict_but_a_member_that_asks_for_it(handled):
    web, ran = Web("checked", mission="Check, then act.", goal="done"), []

    @web.member(produces="plan")
    async def draft() -> str:
        return "bad"

    @web.member(produces="verdict", reviews={"field": "plan", "passes": {"path": "verdict.ok", "is": [True]}})
    async def check(plan: str) -> dict[str, bool]:
        return {"ok": False}

    @web.member(produces="done")
    async def act(verdict: dict[str, bool]) -> str:
        ran.append("act")
        return "acted"

    if handled:

        @web.member(produces="done", when={"path": "verdict.ok", "is": [False]})
        async def escalate(verdict: dict[str, bool]) -> str:
            ran.append("escalate")
            return "escalated"

    with Harness(web) as iris:
        run = iris.run("Go")
    assert (run.state, run.lap, ran) == ("held", 2, ["escalate"] * handled), run.message
