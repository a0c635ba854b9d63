"""What some runs add up to, and each agent's share of it. The totals are the ledger's, and the shares ClickHouse's."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import astuple, dataclass, replace
from decimal import Decimal
from typing import TYPE_CHECKING, Any

from iris_wot.tracing.spans import CALLED_OFF, SET_ASIDE, WAITING

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

MAX_RUNS = 10_000
#: The longest list of traces that fits in one parameter of a request to a ClickHouse server.
_TRACES_IN_A_QUERY = 2_000
#: The clock of a node that runs an agent may be behind the server's.
_SKEW_SECONDS = 3_600

_QUERY = f"""
WITH startsWith(SpanName, 'invoke_agent ') OR SpanName = 'design' AS visit,
     startsWith(SpanName, 'chat ') AS call,
     mapContains(SpanAttributes, 'iris.denied') AS denial,
     SpanAttributes['iris.outcome'] AS outcome,
     visit AND outcome IN ('{CALLED_OFF}', '{SET_ASIDE}') AS dropped,
     visit AND NOT dropped AND outcome != '{WAITING}' AS ended
SELECT ResourceAttributes['iris.agent'] AS agent,
       groupArrayIf(Duration, ended) AS durations,
       countIf(ended AND toUInt32OrZero(SpanAttributes['iris.lap']) > 1) AS revisions,
       countIf(dropped) AS called_off,
       groupArrayIf((toUnixTimestamp64Nano(Timestamp), TraceId, outcome), visit AND outcome IN ('failed', 'denied'))
           AS stops,
       countIf(denial) AS denials,
       countIf(call) AS calls,
       countIf(call AND NOT mapContains(SpanAttributes, 'gen_ai.usage.output_tokens')) AS unanswered,
       sum(toUInt64OrZero(SpanAttributes['gen_ai.usage.input_tokens'])
           + toUInt64OrZero(SpanAttributes['gen_ai.usage.output_tokens'])) AS tokens,
       sum(toDecimal128OrNull(SpanAttributes['iris.cost'], 18)) AS cost
FROM otel_traces
WHERE ServiceName = 'iris' AND agent != '' AND (visit OR call OR denial)
  AND Timestamp >= toDateTime64({{since:Float64}}, 9) AND TraceId IN {{traces:Array(String)}}
GROUP BY agent
ORDER BY min(Timestamp)
"""


@dataclass(frozen=True)
class Sums:
    """What both the ledger and the spans know."""

    denials: int = 0
    """Hops and tool calls that the gate denied."""
    runs_denied: int = 0
    runs_failed: int = 0
    model_calls: int = 0
    unanswered: int = 0
    tokens: int = 0
    cost: Decimal | None = None
    """None where no call had a price."""


@dataclass(frozen=True)
class AgentStats:
    agent: str
    visits: int
    """Those that came to an end. One that waits for a person counts once it has gone on."""
    called_off: int
    """Visits that were called off or set aside. They are in no latency, and are no failures."""
    median_seconds: float
    p95_seconds: float
    revisions: int
    """Visits in a lap after the first."""
    sums: Sums


@dataclass(frozen=True)
class Overview:
    states: Counter[str]
    total: Sums
    agents: tuple[AgentStats, ...]

    @property
    def rest(self) -> Sums | None:
        """What no agent's span accounts for: a run that failed outside a visit, or spans that are not in ClickHouse."""
        columns = zip(astuple(self.total), *(astuple(each.sums) for each in self.agents), strict=True)
        # A run that is at work may have moved on since the ledger was read.
        left: list[Any] = [max((whole or 0) - sum(filter(None, shares)), 0) for whole, *shares in columns]
        return replace(Sums(*left), cost=left[-1] or None) if any(left) else None


def agent_stats(client: "Client", since: float, states: Mapping[str, str]) -> list[AgentStats]:
    """Over the runs whose states are given, by id. None of them began before `since`."""
    traces, rows = list(states), defaultdict(list)
    for start in range(0, len(traces), _TRACES_IN_A_QUERY):
        given = {"since": max(since - _SKEW_SECONDS, 0), "traces": traces[start : start + _TRACES_IN_A_QUERY]}
        for row in client.query(_QUERY, given).named_results():
            rows[row["agent"]].append(row)
    # A run counts once, for the first visit that ended as the run did.
    stops = sorted((*stop, agent) for agent, own in rows.items() for row in own for stop in row["stops"])
    ends = Counter({trace: (agent, end) for _, trace, end, agent in reversed(stops) if states[trace] == end}.values())
    found = [_merged(agent, own, ends[agent, "denied"], ends[agent, "failed"]) for agent, own in rows.items()]
    return sorted(found, key=lambda each: -each.visits)


def _merged(agent: str, rows: Sequence[Mapping[str, Any]], denied: int, failed: int) -> AgentStats:
    def total(name: str) -> int:
        return sum(row[name] for row in rows)

    seconds = sorted(duration / 1e9 for row in rows for duration in row["durations"])
    median, p95 = (seconds[int(share * len(seconds))] if seconds else 0 for share in (0.5, 0.95))
    cost = _priced(row["cost"] for row in rows)
    sums = Sums(total("denials"), denied, failed, total("calls"), total("unanswered"), total("tokens"), cost)
    return AgentStats(agent, len(seconds), total("called_off"), median, p95, total("revisions"), sums)


def _priced(costs: Iterable[Decimal | None]) -> Decimal | None:
    known = [cost for cost in costs if cost is not None]
    return sum(known, Decimal()) if known else None
