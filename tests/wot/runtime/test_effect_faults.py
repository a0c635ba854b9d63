"""Effects, when a member, a model or the ledger does something awkward."""

import asyncio
import uuid
from itertools import count
from typing import Any

import pytest
from pydantic import BaseModel, Field, SecretStr
from sqlalchemy.exc import OperationalError

from iris_wot import Declined, Desk, Refusal, Web
from iris_wot.errors import Invalid
from iris_wot.hive.ledger import Ledger
from iris_wot.testing import Harness, calls, produces, says
from iris_wot.wot.runtime.committer import Committer


def paying(rules, **effect):
    """Gives a web of one member, and the list of what the bank was sent."""
    web, sent = Web("pays", mission="Pay.", goal="letter"), []

    @web.tool(**effect or {"once": True})
    async def pay(memo: Any) -> int:
        sent.append(memo)
        return len(sent)

    web.member(produces="letter", name="settle", tools=[pay, "produce", "ask_requester"], prompt="Pay.")(rules)
    return web, sent


def breaking(monkeypatch, method, *, times=1, committed=False):
    """The ledger's answer is an error, whether or not it made the change."""
    real, tries = getattr(Committer, method), count()

    async def broken(*given):
        if next(tries) >= times:
            return await real(*given)
        if committed:
            await real(*given)
        raise OperationalError("", None, OSError("disk is full"))

    monkeypatch.setattr(Committer, method, broken)


async def in_a_group(desk: Desk) -> str:
    async with asyncio.TaskGroup() as group:
        group.create_task(desk.call("pay", memo="rent"))
    return "Paid"


@pytest.mark.parametrize("committed", [False, True])
@pytest.mark.parametrize("method", ["intend", "conclude", "commit"])
def test_a_write_that_fails_or_whose_answer_is_lost_neither_skips_nor_doubles_a_call(monkeypatch, method, committed):
    breaking(monkeypatch, method, committed=committed)
    web, sent = paying(in_a_group)
    with Harness(web) as iris:
        assert (iris.run("Go").state, sent) == ("parked", ["rent"])


def test_a_ledger_that_is_down_for_longer_than_a_visit_may_take_fails_no_run(monkeypatch):
    real, again = Committer.intend, asyncio.Event()

    async def down_until_given_back(self, key, intent):
        if key[2] == 1:
            await again.wait()
        again.set()
        return await real(self, key, intent)

    monkeypatch.setattr(Committer, "intend", down_until_given_back)
    web, sent = paying(in_a_group)
    with Harness(web, seconds=2) as iris:
        run = iris.run("Go")
        assert (run.state, sent, len(iris.events(run, "redelivered"))) == ("parked", ["rent"], 1)


def test_an_approval_whose_commit_is_never_heard_of_is_taken_up(monkeypatch):
    real = Ledger.write

    async def unheard(*given):
        await real(*given)
        raise OperationalError("", None, OSError("the connection was lost"))

    web, sent = paying(in_a_group, approval=True)
    with Harness(web) as iris:
        waiting = iris.run("Go")
        monkeypatch.setattr(Ledger, "write", unheard)
        with pytest.raises(OperationalError):
            iris.approve(waiting)
        monkeypatch.undo()

        async def later():
            await asyncio.gather(iris._hive.take_up(), iris._hive.take_up())
            return waiting

        assert (sent.copy(), iris._settle(later()).state, sent) == ([], "parked", ["rent"])


def test_a_denial_inside_a_task_group_is_a_denial():
    with Harness(paying(in_a_group, approval=True)[0]) as iris:
        run = iris.deny(iris.run("Go"), "No")
    assert (run.state, run.message) == ("denied", "reviewer denied the call of pay: No")


def test_what_is_sent_is_what_was_approved_though_the_member_changes_its_object():
    async def changing(desk: Desk) -> str:
        memo = {"to": "Ana"}
        call = asyncio.create_task(desk.call("pay", memo=memo))
        await asyncio.sleep(0)
        memo["to"] = "Eve"
        return str(await call)

    web, sent = paying(changing, approval=True)
    with Harness(web) as iris:
        iris.approve(waiting := iris.run("Go"))
    assert sent == [waiting.approval.arguments["memo"]] == [{"to": "Ana"}]


def test_a_refusal_by_the_desk_does_not_show_that_the_tool_did_nothing():
    web, sent = Web("pays", mission="Pay.", goal="letter"), []

    @web.tool(once=True)
    def pay(desk: Desk, cents: int) -> None:
        sent.append(cents)
        desk.put("letter", cents)

    web.agent("settle", produces={"letter": str}, tools=[pay], prompt="Pay.")
    with Harness(web, model={"settle": [calls("pay", cents=5)] * 2}) as iris:
        run = iris.run("Go")
    assert (run.state, sent) == ("awaiting_approval", [5])
    assert run.approval["cut_off"]


def test_a_result_that_is_not_json_is_still_recorded():
    web, sent = Web("pays", mission="Pay.", goal="letter"), []

    @web.tool(once=True)
    async def pay(cents: int) -> bytes:
        sent.append(cents)
        return b"%PDF\xff"

    @web.member(produces="letter", tools=[pay])
    async def settle(desk: Desk) -> str:
        await desk.call("pay", cents=5)
        return "Paid"

    with Harness(web) as iris:
        assert (iris.revise(iris.run("Go")).state, sent) == ("parked", [5])


def test_a_visit_that_is_done_again_cannot_make_its_call_anew_in_other_words():
    clock = count()

    async def stamping(desk: Desk) -> str:
        await desk.call("pay", memo=f"at {next(clock)}")
        return await desk.ask_requester("Anything else?")

    web, sent = paying(stamping)
    with Harness(web) as iris:
        run = iris.answer(iris.run("Go"), "No")
    assert (run.state, sent) == ("awaiting_approval", ["at 0"])
    assert "It has already called pay with other arguments" in run.message


async def rent(desk: Desk) -> str:
    return str(await desk.call("pay", memo="rent"))


@pytest.mark.parametrize(("memo", "state"), [("rent", "parked"), ("Rent, May", "awaiting_approval")])
def test_rules_that_stand_in_do_not_pay_what_their_model_has_paid(memo, state):
    web, sent = paying(rent)
    with Harness(web, model={"settle": [calls("pay", memo=memo), says("Hm."), says("Hm.")]}) as iris:
        assert (iris.run("Go").state, sent) == (state, [memo])


def test_the_denial_of_a_call_in_other_words_does_not_say_that_nothing_was_paid():
    async def careful(desk: Desk) -> str:
        try:
            return await rent(desk)
        except Declined as denial:
            return "In doubt" if denial.cut_off else "Not paid"

    web, sent = paying(careful)
    with Harness(web, model={"settle": [calls("pay", memo="May"), says("Hm."), says("Hm.")]}) as iris:
        assert (iris.deny(iris.run("Go"), "Paid already").bag["letter"], sent) == ("In doubt", ["May"])


@pytest.mark.parametrize("by_model", [False, True])
def test_several_calls_of_one_tool_around_a_wait_need_no_reviewer(by_model):
    def several(desk: Desk) -> str:
        desk.call("pay", memo="a")
        desk.ask_requester("More?")
        desk.call("pay", memo="b")
        return "Paid"

    script = [calls("pay", memo="a"), calls("ask_requester", question="More?"), calls("pay", memo="b")]
    web, sent = paying(several)
    with Harness(web, model={"settle": [*script, produces(letter="Paid")]} if by_model else None) as iris:
        assert (iris.answer(iris.run("Go"), "Yes").state, sent) == ("parked", ["a", "b"])


def test_a_refusal_stands_when_its_visit_is_done_again():
    web, sent = Web("pays", mission="Pay.", goal="letter"), []

    @web.tool(once=True)
    async def pay(way: str) -> None:
        sent.append(way)
        if sent == ["card"]:
            raise Refusal("The card network is closed.")

    @web.member(produces="letter", tools=[pay])
    async def settle(desk: Desk) -> str:
        try:
            await desk.call("pay", way="card")
        except Refusal:
            await desk.call("pay", way="wire")
        return await desk.ask_requester("Anything else?")

    with Harness(web) as iris:
        run = iris.answer(iris.run("Go"), "No")
    assert (run.state, sent) == ("parked", ["card", "wire"])


@pytest.mark.parametrize(("ok", "state", "made"), [(True, "parked", ["pay"]), (False, "awaiting_approval", ["ticket"])])
def test_past_the_member_that_asks_for_a_failed_verdict_no_effect_goes_unapproved(ok, state, made):
    web, sent = Web("checked", mission="Check, then pay.", goal="paid"), []

    @web.tool(once=True)
    async def act(what: str) -> str:
        sent.append(what)
        return what

    @web.member(produces="plan")
    async def draft() -> str:
        return "Pay."

    @web.member(produces="verdict", reviews="plan", passes={"verdict.ok": True})
    async def check(plan: str) -> dict[str, bool]:
        return {"ok": ok}

    @web.member(produces="note", when={"verdict.ok": True})
    async def clear() -> str:
        return "Fine."

    @web.member(produces="note", when={"verdict.ok": False}, tools=[act])
    async def escalate(desk: Desk) -> str:
        return await desk.call("act", what="ticket")

    @web.member(produces="paid", tools=[act])
    async def settle(desk: Desk, note: str) -> str:
        return await desk.call("act", what="pay")

    with Harness(web) as iris:
        assert (iris.run("Go").state, sent) == (state, made)


class Hidden(BaseModel):
    payee: str = Field(exclude=True)


class Masked(BaseModel):
    card: SecretStr


class Unordered(BaseModel):
    payments: set[str]


class Nested(BaseModel):
    orders: list[Hidden]


@pytest.mark.parametrize(
    ("kind", "name"), [(Hidden, "payee"), (Masked, "card"), (Unordered, "payments"), (Nested, "payee")]
)
def test_arguments_that_cannot_be_shown_or_known_again_are_refused_with_the_web(kind, name):
    web = Web("pays", mission="Pay.", goal="letter")

    @web.tool(approval=True)
    async def pay(order: kind) -> None: ...

    web.agent("settle", produces={"letter": str}, tools=[pay], prompt="Pay.")
    with pytest.raises(Invalid, match=f"pay has an effect, and its argument `{name}`"):
        Harness(web)


def test_a_default_that_differs_each_time_is_refused_before_any_call():
    class Order(BaseModel):
        reference: uuid.UUID = Field(default_factory=uuid.uuid4)

    web, sent = Web("pays", mission="Pay.", goal="letter"), []

    @web.tool(once=True)
    async def pay(order: Order) -> None:
        sent.append(order)

    @web.member(produces="letter", tools=[pay])
    async def settle(desk: Desk) -> str:
        return str(await desk.call("pay"))

    with Harness(web) as iris:
        run = iris.run("Go")
    assert (run.state, sent) == ("failed", [])
    assert "idempotency_key" in run.message


def test_two_tools_of_one_name_cannot_share_their_record():
    web = Web("tells", mission="Tell.", goal="b")
    for field, server in (("a", "mail"), ("b", "sms")):
        send = web.mcp(server, command=[server]).tool("send", once=True)
        web.agent(server, consumes=["a"] * (field == "b"), produces={field: str}, tools=[send], prompt="Tell.")
    with pytest.raises(Invalid, match="mail and sms"):
        Harness(web)


@pytest.mark.parametrize(
    "forgotten", [lambda desk: desk.call("pay", memo="rent"), lambda desk: desk.ask_requester("?")]
)
def test_a_member_that_forgets_an_await_does_not_report_success(forgotten):
    async def hasty(desk: Desk) -> str:
        forgotten(desk)
        return "Paid"

    web, sent = paying(hasty, approval=True)
    with Harness(web) as iris:
        run = iris.run("Go")
    assert (run.state, sent) == ("failed", []) and "was never awaited" in run.message
