"""Removing old payloads, old spans, and those of runs that are gone. The ledger and the bundles are not touched."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from iris_wot.tracing.settings import TraceSettings
from iris_wot.tracing.spans import PAYLOADS

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

#: Left on a span in place of its payloads, so that their absence is not taken for an empty input.
EXPIRED = "iris.payloads_expired"

_DAY = 86_400
_KEYS = f"[{', '.join(map(repr, PAYLOADS))}]"
# An error's words can quote the data, so they go with the payloads.
_STRIP = (
    f"UPDATE SpanAttributes = mapUpdate(mapFilter((key, _) -> NOT has({_KEYS}, key), SpanAttributes), "
    f"map('{EXPIRED}', 'true')), StatusMessage = ''"
)


def remove(client: "Client", traces: Sequence[str]) -> None:
    """A mutation, and no mere mask over the rows, so that they leave the disk."""
    own = "WHERE ScopeName = 'iris_wot' AND TraceId IN {traces:Array(String)}"
    client.command(f"ALTER TABLE otel_traces DELETE {own}", {"traces": list(traces)}, settings={"mutations_sync": 1})


def expire(client: "Client", settings: TraceSettings, now: float) -> None:
    """Other services may share the table, so only IRIS's own spans are changed."""
    for days, change, more in (
        (settings.span_days, "DELETE", ""),
        (settings.payload_days, _STRIP, f" AND (hasAny(mapKeys(SpanAttributes), {_KEYS}) OR StatusMessage != '')"),
    ):
        if days is None:
            continue
        old = f"WHERE ScopeName = 'iris_wot' AND Timestamp < toDateTime({max(int(now - days * _DAY), 0)}){more}"
        if client.query(f"SELECT 1 FROM otel_traces {old} LIMIT 1").result_rows:
            client.command(f"ALTER TABLE otel_traces {change} {old}", settings={"mutations_sync": 1})
