"""A web as typed functions: the contracts that it compiles to, and its members on the real rail."""

import asyncio
import threading
from datetime import date
from decimal import Decimal
from enum import StrEnum

import pytest
from pydantic import BaseModel, ConfigDict, Field, SecretStr

from iris_wot import Desk, Web
from iris_wot.errors import Invalid
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.architect.architect import draft
from iris_wot.wot.architect.inputs import admitted
from iris_wot.wot.architect.loading import compiled
from iris_wot.wot.design import flow
from iris_wot.wot.design.code import resolve
from iris_wot.wot.design.plan import Plan
from tests.support.desk import work
from tests.support.model import ScriptedModel, calls


class Kind(StrEnum):
    FRAUD = "fraud"
    TWICE = "twice"


class Dispute(BaseModel):
    payment: str
    cents: int = Field(gt=0)
    language: str = "en"


class Case(BaseModel):
    model_config = ConfigDict(strict=True)
    kind: Kind
    opened: date
    amount: Decimal


class Refund(BaseModel):
    payment: str
    cents: int


CASE = {"kind": "fraud", "opened": "2026-01-31", "amount": "12.50"}


def new(goal="letter", **keys):
    return Web("refunds", mission="Settle a disputed payment.", goal=goal, **keys)


def with_case(goal="letter"):
    web = new(goal, inputs=Dispute)

    @web.member(produces="case")
    async def intake(inputs: Dispute) -> Case:
        return Case(kind=Kind.FRAUD, opened=date(2026, 1, 31), amount=Decimal(inputs.cents).scaleb(-2))

    return web


def planned(web):
    made = compiled(web)
    return Plan.of(asyncio.run(draft(made, ModelSettings(), None)).design, made.members)


def edges(plan):
    return {f"{edge.source} {edge.pattern} {edge.target}" for edge in plan.design.edges}


@pytest.fixture
def refunds():
    web = with_case()
    web.agent("draft", consumes=["case"], produces={"reply": str}, prompt="Write to the customer.")

    @web.tool(approval=True, once=lambda refund: refund.payment)
    async def pay(desk: Desk, refund: Refund) -> str:
        """Pay the customer back."""
        return "paid"

    @web.member(produces="letter", tools=[pay], own_host=True)
    async def settle(desk: Desk, case: Case, reply: str) -> str:
        """Pays, and writes the letter."""
        return await pay(desk, Refund(payment="p", cents=1))

    return web


def test_functions_compile_to_contracts_and_the_architect_draws_the_edges(refunds):
    plan = planned(refunds)
    assert edges(plan) == {"intake chain draft", "draft chain settle"}
    settle = plan.members["settle"]
    assert (settle.consumes, settle.description) == (("case", "reply"), "Pays, and writes the letter.")
    assert settle.own_host and settle.tool_names[:3] == ("produce", "bag_read", "pay")
    assert settle.effects["pay"].approval
    assert resolve(settle.effects["pay"].once)(Refund(payment="p-1", cents=5)) == "p-1"


def test_values_leave_as_json_and_arrive_as_their_types():
    web = with_case()

    @web.member(produces="letter")
    def write(case: Case, inputs: Dispute) -> list[str]:
        return [case.opened.strftime("%d/%m"), str(case.amount * 2), case.kind.name, inputs.language]

    plan, inputs = planned(web), {"payment": "p", "cents": 1250}
    assert work("intake", plan=plan, inputs=inputs).fields == {"case": CASE}
    assert work("write", plan=plan, inputs=inputs, bag={"case": CASE}).fields["letter"] == [
        "31/01",
        "25.00",
        "FRAUD",
        "en",
    ]
    assert "`case` does not fit its type in write" in work("write", plan=plan, bag={"case": {}}).stop.reason


def test_an_agents_model_is_held_to_the_type(refunds):
    wrong, right = (calls(produce={"field": "reply", "result": result}) for result in (5, "Dear Ada"))
    with ScriptedModel(draft=[wrong, right]) as model:
        done = work("draft", plan=planned(refunds), bag={"case": CASE}, model=model)
    assert done.fields == {"reply": "Dear Ada"}
    assert model.asked("draft")[0]["tools"][0]["input_schema"]["properties"]["result"]["type"] == "string"


def test_a_member_cannot_skip_an_approval_by_calling_the_function(refunds):
    done = work("settle", plan=planned(refunds), bag={"case": CASE, "reply": ""})
    assert 'call it with `desk.call("pay", ...)`' in done.stop.reason


def test_a_plain_def_runs_in_a_thread_and_calls_a_tool_without_await():
    web = new()

    @web.tool
    def rate(currency: str, day: date, digits: int = 2) -> str:
        """Look up a rate."""
        return f"{currency} {day.year} {digits} {threading.current_thread() is threading.main_thread()}"

    @web.member(produces="letter", tools=[rate])
    def write(desk: Desk) -> str:
        return f"{desk.will}: {desk.call('rate', currency='EUR', day='2026-01-31')}"

    plan = planned(web)
    done = work("write", plan=plan, will="Rate")
    assert done.fields == {"letter": "Rate: EUR 2026 2 False"} and done.named("execute_tool rate")
    assert plan.members["write"].effects == {}


class Pair(BaseModel):
    letter: str
    pages: int


def as_tuple() -> tuple[str, int]:
    return "Hi", 1


def as_model() -> Pair:
    return Pair(letter="Hi", pages=1)


def as_dict():
    return {"pages": 1, "letter": "Hi"}


@pytest.mark.parametrize("function", [as_tuple, as_model, as_dict])
@pytest.mark.parametrize("produces", [["letter", "pages"], {"letter": str, "pages": {"type": "integer"}}])
def test_several_fields(function, produces):
    (web := new()).member(produces=produces, name="write")(function)
    assert work("write", plan=planned(web)).fields == {"letter": "Hi", "pages": 1}


def test_every_pattern_has_a_python_spelling():
    web = with_case(goal="verdict")

    @web.member(produces="lines", splits=True, when={"case.kind": Kind.FRAUD})
    def split() -> list[Refund]: ...

    @web.member(produces="checked")
    def check(part: Refund) -> bool: ...

    @web.member(produces="shorter")
    def shorten(letter: str) -> str: ...

    @web.member(produces="letter", consults=[shorten])
    def write(checked: list[bool], shorter: str = "") -> str: ...

    @web.member(produces="verdict", reviews="letter", passes={"verdict": True})
    def judge() -> bool: ...

    assert edges(planned(web)) == {
        "intake route split",
        "split orchestrate check",
        "check chain write",
        "write autonomous shorten",
        "shorten autonomous write",
        "write chain judge",
        "judge evaluate_optimize write",
    }


def branching(**produces):
    web = with_case()
    for name, (kind, fields) in produces.items():
        web.agent(name, when={"case.kind": kind}, produces=dict.fromkeys(fields.split(), str), prompt="Look.")
    web.agent("join", consumes=["card", "device"], produces={"letter": str}, prompt="Write.")
    return planned(web)


def test_members_with_the_same_when_start_together_and_their_join_runs_once():
    plan = branching(card=("fraud", "card"), device=(["fraud"], "device"), plain=("twice", "card device"))
    move = work("intake", plan=plan, inputs={"payment": "p", "cents": 1}).move
    assert move == flow.Move("route", ("card", "device"))
    both = flow.advance(plan, flow.begin(plan), 1, move)
    assert [visit.agent for visit in both.open.values()] == ["card", "device"]
    joined = flow.advance(
        plan, flow.advance(plan, both, 2, flow.Move("chain", ("join",))), 3, flow.Move("chain", ("join",))
    )
    assert [visit.senders for visit in joined.open.values()] == [(("card", "chain"), ("device", "chain"))]


def test_members_with_the_same_when_and_the_same_field_stay_alternatives():
    plan = branching(quick=("fraud", "card device"), careful=("fraud", "card device"))
    assert plan.routes["intake"] == [("quick",), ("careful",)]


def test_inputs_are_checked_and_gain_their_defaults(refunds):
    brief = compiled(refunds).brief
    assert admitted(brief, {"payment": "p", "cents": 5}) == {"payment": "p", "cents": 5, "language": "en"}
    with pytest.raises(Invalid, match="cents: Input should be greater than 0"):
        admitted(brief, {"payment": "p", "cents": 0})


def test_a_default_that_json_would_change_is_left_to_the_model():
    class Options(BaseModel):
        key: SecretStr = SecretStr("open")
        days: int = None
        pages: int = 2

    (web := new(inputs=Options)).member(produces="letter")(as_dict)
    assert admitted(compiled(web).brief, {}) == {"pages": 2}


def letter(case: Case) -> str: ...
def misspelt(kase: Case) -> str: ...
def untyped_tool(payment): ...
def starred(*fields) -> str: ...
def not_json(case: Case) -> threading.Thread: ...
def unknown_type(case: "Missing") -> str: ...  # noqa: F821
def worker(part: str) -> str: ...


@pytest.mark.parametrize(
    ("function", "keys", "told"),
    [
        (misspelt, {}, "no produced field named 'kase'. Known: case, letter"),
        (letter, {"produces": ()}, "Say what it produces"),
        (letter, {"produces": ["letter", "pages"]}, "must return a tuple of as many"),
        (letter, {"promt": "Write."}, "promt: unknown key"),
        (letter, {"when": "case.kind == 'fraud'"}, "`when` takes one path"),
        (letter, {"when": {"case.knd": "fraud"}}, "no field of Case named 'knd'"),
        (letter, {"reviews": "case"}, "`passes` takes one path"),
        (letter, {"inputs": ["langauge"]}, "no input named 'langauge'"),
        (letter, {"consults": ["nobody"]}, "no member named 'nobody'"),
        (letter, {"tools": [untyped_tool]}, "needs a type for `payment`"),
        (letter, {"tools": ["pay"]}, "no tool named 'pay'"),
        (letter, {"name": "intake"}, "intake is declared a second time"),
        (starred, {}, "cannot take `*fields`"),
        (not_json, {}, "type Thread, which JSON cannot hold"),
        (unknown_type, {}, "name 'Missing' is not defined"),
        (worker, {}, "It takes a `part`"),
    ],
)
def test_a_mistake_is_named_with_its_fix(function, keys, told):
    web = with_case()
    with pytest.raises(Invalid) as error:
        web.member(**{"produces": "letter", **keys})(function)
        compiled(web)
    assert told in str(error.value)
