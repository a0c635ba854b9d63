"""What the trace pages work out, over spans whose answers are known."""

import asyncio
import re
import time
import uuid
from decimal import Decimal
from itertools import count
from types import SimpleNamespace
from unittest.mock import patch

import pytest
from clickhouse_connect.driver.exceptions import DatabaseError

from iris_wot.cli.waterfall import say_waterfall
from iris_wot.errors import Unavailable
from iris_wot.hive.clickhouse import Traces
from iris_wot.hive.traces import Tracer
from iris_wot.server.pages.traces import bars
from iris_wot.tracing import overview, search, table
from iris_wot.tracing.overview import AgentStats, Sums
from iris_wot.tracing.settings import TraceSettings
from iris_wot.tracing.spans import CALLED_OFF, MAX_PAYLOAD_CHARS, SET_ASIDE, WAITING, as_text
from iris_wot.wot.runtime.ledger.run import Run
from tests.support.server import eventually
from tests.support.warehouse import connect

VOID = CALLED_OFF, SET_ASIDE, WAITING
_numbers = count(1)


def row(name, parent=None, seconds=1, failed=False, trace="t", **attributes):
    number = next(_numbers)
    return {
        "trace_id": trace,
        "span_id": f"{number:016x}",
        "parent_span_id": parent["span_id"] if parent else "",
        "name": name,
        "kind": "Internal",
        "start_ns": 10**18 + number,
        "duration_ns": seconds * 10**9,
        "status": "Error" if failed else "Unset",
        "status_message": "",
        "attributes": {key.replace("__", "."): as_text(value) for key, value in attributes.items()},
    }


def visit(agent, lap, root=None, **more):
    return row(f"invoke_agent {agent}", root, gen_ai__agent__name=agent, iris__lap=lap, **more)


def told(text):
    return row("chat m", gen_ai__input__messages=[{"role": "user", "content": text}])


@pytest.mark.parametrize(
    ("value", "text", "found"),
    [
        ("1234.5", "it is 1,234.50 now", True),
        ("1,234,567", '{"total": "1234567.00"}', True),
        ("1 234", "1\u202f234 €", True),
        ("1234", "1234,5", True),
        ("234", "12345 and 1,234 and 0.234 and 234.5 and 234,000", False),
        ("12.5", "12.55", False),
        ("100", "1000", False),
        ("côte d'azur", "CÔTE D'AZUR", True),
        ("Côte", '"C\\u00f4te"', True),
        ('say "no"', 'they say "no"', True),
        ("a.c", "abc", False),
    ],
)
def test_a_value_is_found_however_it_is_spelt_and_only_whole(value, text, found):
    assert [hit.model_input for hit in search.hits([told(text)], value)] == [True] * found


def test_an_input_that_was_cut_is_counted():
    assert search.cut_inputs([told("x" * MAX_PAYLOAD_CHARS), told("short")]) == 1


def test_laps_open_at_their_gate_and_trouble_is_marked():
    root = row("run")
    spans = [root, row("design", root), first := visit("a", 1, root), row("chat m", first, iris__retries=2)]
    spans += [row("gate a", root, iris__fence=2), second := visit("a", 2, root)]
    spans += [row("execute_tool x", second, failed=True, iris__denied="tool")]
    shown = [(bar.lap, [text for text, _ in bar.marks]) for bar in bars(spans)]
    assert shown == [(0, []), (1, []), (0, []), (0, ["retried ×2"]), (2, ["redelivered"]), (0, []), (0, ["denied"])]


@pytest.mark.parametrize(
    ("outcome", "said"), [(CALLED_OFF, "called off"), (SET_ASIDE, "set aside"), (WAITING, "waited for a person")]
)
def test_work_that_came_to_nothing_is_neither_an_error_nor_a_success(outcome, said, capsys):
    spans = [visit("a", 1, iris__outcome=outcome)]
    assert bars(spans)[0].marks == ((said, "void"),)
    say_waterfall(spans, None)
    drawn = capsys.readouterr().out
    assert f"~ {said}" in drawn and "░" in drawn and "█" not in drawn and "!" not in drawn


def test_the_overview_gives_each_agent_its_own_calls_and_denials():
    embedded = connect()
    table.create(embedded)
    trace, other = uuid.uuid4().hex, uuid.uuid4().hex
    visits = [visit("writer", lap, seconds=seconds, trace=trace) for lap, seconds in ((1, 1), (1, 2), (2, 9))]
    usage = {"gen_ai__usage__input_tokens": 100, "gen_ai__usage__output_tokens": 20, "iris__cost": "0.0001"}
    tool = row("execute_tool handoff_agent", visits[0], failed=True, trace=trace)
    spans = [*visits, tool, row("hop writer -> x", tool, failed=True, trace=trace, iris__denied="edge")]
    spans += [row("chat m", each, trace=trace, **usage) for each in visits]
    spans += [row("chat m", visits[0], failed=True, trace=trace)]
    spans += [visit("writer", 1, seconds=99, trace=trace, iris__outcome=each) for each in VOID]
    spans += [visit(agent, 1, failed=True, trace=trace, iris__outcome="failed") for agent in ("judge", "second")]
    table.write(embedded, [*spans, visit("stranger", 1, trace=other)])
    assert overview.agent_stats(embedded, 0, {trace: "failed"}) == [
        AgentStats("writer", 3, 2, 2, 9, 1, Sums(1, 0, 0, 4, 1, 360, Decimal("0.0003"))),
        AgentStats("judge", 1, 0, 1, 1, 0, Sums(runs_failed=1)),
        AgentStats("second", 1, 0, 1, 1, 0, Sums()),
    ]
    # A revision that failed was dropped, and the run stands. These runs take two queries.
    many = {trace: "parked", **{uuid.uuid4().hex: "parked" for _ in range(2_000)}, other: "parked"}
    failures = {each.agent: each.sums.runs_failed for each in overview.agent_stats(embedded, 0, many)}
    assert failures == {"writer": 0, "judge": 0, "second": 0, "stranger": 0}
    assert overview.agent_stats(embedded, 0, {}) == overview.agent_stats(embedded, time.time(), {trace: "failed"}) == []
    assert len(table.read(embedded, trace, payloads=True, holding=["EDGE", "nowhere"])) == 1


def test_the_search_says_whether_a_model_was_given_a_value(model_server, scripted):
    scripted.play()
    run = model_server.owner.ask("Loan portfolio by branch Q4")
    value = run["bag"]["data_result"]["rows"][0]["outstanding_balance"]

    def answer(text):
        page = model_server.owner.get(f"/traces/{run['id']}/search", params={"q": text}).raise_for_status()
        return re.search("<b>(.*?)</b>", page.text)[1]

    eventually(lambda: "compliance" in model_server.owner.get("/traces/overview").text)
    assert (answer(f"{Decimal(value):,.2f}"), answer("Marseille"), answer("Atlantis")) == ("Yes.", "Yes.", "No.")
    assert value not in model_server.owner.get(f"/traces/{run['id']}").text


def test_what_clickhouse_said_goes_to_the_servers_log_and_not_to_the_user(caplog):
    async def nothing_waits(*_):
        return []

    async def read(*args, **options):
        return traces.read(*args, **options)

    client = connect()
    traces = Traces(lambda: client, TraceSettings())
    tracer = Tracer(SimpleNamespace(read=nothing_waits), None, SimpleNamespace(read=read), None)
    with patch.object(client, "query", side_effect=DatabaseError("ch-7 is full")), pytest.raises(Unavailable) as told:
        asyncio.run(tracer.spans(Run(requester="a", will="b")))
    assert "ch-7" in caplog.text and "ch-7" not in str(told.value)
