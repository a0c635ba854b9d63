"""Latency, cost, revisions and denials for each agent, worked out by ClickHouse."""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: The longest list of traces that fits in one parameter of a request to a ClickHouse server.
MAX_TRACES = 2_000

_QUERY = """
WITH startsWith(SpanName, 'invoke_agent ') OR SpanName = 'design' AS visit, startsWith(SpanName, 'chat ') AS call
SELECT ResourceAttributes['iris.agent'] AS agent,
       countIf(visit) AS visits,
       if(visits > 0, quantileExactIf(0.5)(Duration, visit), 0) / 1e9,
       if(visits > 0, quantileExactIf(0.95)(Duration, visit), 0) / 1e9,
       countIf(visit AND toUInt32OrZero(SpanAttributes['iris.lap']) > 1),
       countIf(mapContains(SpanAttributes, 'iris.denied')),
       countIf(visit AND StatusCode = 'Error'),
       countIf(call),
       sum(toUInt64OrZero(SpanAttributes['gen_ai.usage.input_tokens'])
           + toUInt64OrZero(SpanAttributes['gen_ai.usage.output_tokens'])),
       sum(toDecimal128OrNull(SpanAttributes['iris.cost'], 12))
FROM otel_traces
WHERE ServiceName = 'iris' AND agent != '' AND (visit OR call OR StatusCode = 'Error')
  AND Timestamp >= toDateTime64({since:Float64}, 9) AND ({all:Bool} OR TraceId IN {traces:Array(String)})
GROUP BY agent
ORDER BY visits DESC, min(Timestamp)
"""


@dataclass(frozen=True)
class AgentStats:
    agent: str
    visits: int
    median_seconds: float
    p95_seconds: float
    revisions: int
    """Visits in a lap after the first."""
    denials: int
    failures: int
    model_calls: int
    tokens: int
    cost: Decimal | None
    """None where no call had a price."""


def agent_stats(client: "Client", since: float, traces: Sequence[str] | None = None) -> list[AgentStats]:
    """Over the given traces, or over all."""
    found = client.query(_QUERY, {"since": since, "all": traces is None, "traces": list(traces or ())})
    return [AgentStats(*row) for row in found.result_rows]
