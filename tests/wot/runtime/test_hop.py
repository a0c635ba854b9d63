"""The receiver's side of the gate."""

import asyncio
import json
import uuid
from datetime import UTC, datetime, timedelta
from types import SimpleNamespace

import pytest

from iris_wot.wot.agent.mcp.sessions import Sessions
from iris_wot.wot.agent.rail import Assignment
from iris_wot.wot.agent.settings import ModelSettings
from iris_wot.wot.design.flow import Visit
from iris_wot.wot.runtime import hop
from iris_wot.wot.runtime.packet import Committed, Packet
from iris_wot.wot.runtime.settings import RuntimeSettings, Setup
from iris_wot.wot.trust.gate import Gate
from iris_wot.wot.trust.keys import SigningKey
from iris_wot.wot.trust.tokens import mint_all
from tests.support.plans import plan, sign

KEY, RUN, PLAN = SigningKey(), uuid.uuid4().hex, plan("a > b, b > c")


def tokens(key=KEY, run=RUN, hours=1):
    return mint_all(key, PLAN, run, {}, datetime.now(UTC) + timedelta(hours=hours))


def arrive(carried, senders=(("a", "chain"),), made=PLAN):
    results = []

    async def commit(_, result):
        results.append(result)
        return Committed((), True)

    setup = Setup("test", KEY.public, RuntimeSettings(), ModelSettings(), {})
    station = hop.Station(setup, Gate(KEY.public), {}, SimpleNamespace(commit=commit), Sessions())
    packet = Packet(Assignment(RUN, "will", Visit(2, "b", 1, senders)), PLAN.digest, carried, 1)
    asyncio.run(hop.receive(station, made, packet, lambda work: work()))
    [result] = results
    return result


@pytest.mark.parametrize(
    ("code", "carried", "senders"),
    [
        ("missing", {"b": tokens()["b"]}, (("a", "chain"),)),
        ("missing", {"a": tokens()["a"]}, (("a", "chain"),)),
        ("expired", tokens(hours=-1), (("a", "chain"),)),
        ("forged", tokens(key=SigningKey()), (("a", "chain"),)),
        ("run", tokens(run="another"), (("a", "chain"),)),
        ("agent", {**tokens(), "a": tokens()["c"]}, (("a", "chain"),)),
        ("edge", tokens(), (("c", "chain"),)),
        ("edge", tokens(), (("a", "route"),)),
        ("edge", tokens(), ()),
    ],
)
def test_a_denied_hop_does_no_work_and_is_a_span_and_an_event(code, carried, senders):
    result = arrive(carried, senders)
    [span] = json.loads(result.spans)
    assert (result.entry, [event["code"] for event in result.events]) == (None, [code])
    assert (span["name"], span["status"], span["attributes"]["iris.denied"]) == ("gate b", "Error", code)


def test_a_passing_gate_names_the_sender_the_edge_and_the_token():
    carried = tokens()
    [gate] = [span["attributes"] for span in json.loads(arrive(carried).spans) if span["name"] == "gate b"]
    sender = Gate(KEY.public).admit(carried["a"], run=RUN, design=PLAN.digest, agent="a")
    assert [gate[f"iris.{key}"] for key in ("hop.from", "hop.pattern", "token")] == ["a", "chain", sender.id]


def test_the_watchdog_checks_what_leaves_and_routes_nothing(monkeypatch):
    async def smuggle(desk):
        desk.produced["b_out"] = "no object"

    watched = PLAN.model_copy(update={"design": PLAN.design.model_copy(update={"coordinator": "supervise"})})
    clean = arrive(tokens(), made=watched)
    assert (clean.move.targets, "supervise" in {span["name"] for span in json.loads(clean.spans)}) == (("c",), True)
    monkeypatch.setattr(f"{sign.__module__}.sign", smuggle)
    assert "b_out does not fit its schema" in arrive(tokens(), made=watched).stop[1]
