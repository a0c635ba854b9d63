"""`otel_traces`, laid out as the OpenTelemetry Collector's ClickHouse exporter lays it out."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from pydantic_core import to_json

from iris_wot.tracing.spans import PAYLOADS, SpanRow
from iris_wot.tracing.tree import as_tree

if TYPE_CHECKING:
    from clickhouse_connect.driver import Client

_ATTRIBUTES = "Map(LowCardinality(String), String)"
_CREATE = f"""
CREATE TABLE IF NOT EXISTS otel_traces (
    Timestamp DateTime64(9),
    TraceId String,
    SpanId String,
    ParentSpanId String,
    TraceState String,
    SpanName LowCardinality(String),
    SpanKind LowCardinality(String),
    ServiceName LowCardinality(String),
    ResourceAttributes {_ATTRIBUTES},
    ScopeName String,
    ScopeVersion String,
    SpanAttributes {_ATTRIBUTES} CODEC(ZSTD(1)),
    Duration UInt64,
    StatusCode LowCardinality(String),
    StatusMessage String,
    Events Nested(Timestamp DateTime64(9), Name LowCardinality(String), Attributes {_ATTRIBUTES}),
    Links Nested(TraceId String, SpanId String, TraceState String, Attributes {_ATTRIBUTES}),
    INDEX idx_trace_id TraceId TYPE bloom_filter(0.001) GRANULARITY 1
)
ENGINE = MergeTree
PARTITION BY toDate(Timestamp)
ORDER BY (ServiceName, SpanName, toDateTime(Timestamp))
SETTINGS fsync_after_insert = 1, fsync_part_directory = 1
COMMENT 'iris traces format 1'
"""

#: Stored as each span's ScopeVersion: the version of the attribute names in docs/traces.md.
FORMAT = "1"


class Unreadable(Exception):
    """ClickHouse's own words for a read that failed. They can name its server, so they are for the operator."""


def create(client: "Client") -> None:
    client.command(_CREATE)


def write(client: "Client", rows: Sequence[SpanRow], *, maybe_written: bool = False) -> None:
    """Insert spans. After a crash or an error some may be there already, and those are left out."""
    # A visit's spans arrive together, so here each can be given its agent, and no query needs a join to find it.
    agents = {node.row["span_id"]: node.agent for node in as_tree(rows)}
    if maybe_written:
        traces = sorted({row["trace_id"] for row in rows})
        found = client.query(
            "SELECT TraceId, SpanId FROM otel_traces WHERE TraceId IN {traces:Array(String)}", {"traces": traces}
        )
        written = {tuple(pair) for pair in found.result_rows}
        rows = [row for row in rows if (row["trace_id"], row["span_id"]) not in written]
    lines = (
        to_json(
            {
                "Timestamp": "{}.{:09}".format(*divmod(row["start_ns"], 10**9)),
                "TraceId": row["trace_id"],
                "SpanId": row["span_id"],
                "ParentSpanId": row["parent_span_id"],
                "SpanName": row["name"],
                "SpanKind": row["kind"],
                "ServiceName": "iris",
                "ResourceAttributes": {"service.name": "iris", "iris.agent": agents.get(row["span_id"], "")},
                "ScopeName": "iris_wot",
                "ScopeVersion": FORMAT,
                "SpanAttributes": row["attributes"],
                "Duration": row["duration_ns"],
                "StatusCode": row["status"],
                "StatusMessage": row["status_message"],
            }
        )
        for row in rows
    )
    if rows:
        client.raw_insert("otel_traces", insert_block=b"\n".join(lines), fmt="JSONEachRow")


def read(
    client: "Client", trace_id: str, *, payloads: bool, span_id: str = "", holding: Sequence[str] = ()
) -> list[SpanRow]:
    """With `holding`, only the spans that have one of those texts in an attribute, in any letter case."""
    found = client.query(
        """
        SELECT TraceId, SpanId, ParentSpanId, SpanName, SpanKind, toUnixTimestamp64Nano(Timestamp), Duration,
               StatusCode, StatusMessage, mapFilter((key, _) -> NOT has({hidden:Array(String)}, key), SpanAttributes)
        FROM otel_traces
        WHERE TraceId = {trace:String} AND ({span:String} = '' OR SpanId = {span:String})
          AND (empty({texts:Array(String)}) OR arrayExists(
              text -> arrayExists(value -> positionCaseInsensitiveUTF8(value, text) > 0, mapValues(SpanAttributes)),
              {texts:Array(String)}))
        """,
        {"trace": trace_id, "span": span_id, "texts": list(holding), "hidden": [] if payloads else list(PAYLOADS)},
    )
    return [SpanRow(**dict(zip(SpanRow.__annotations__, row, strict=True))) for row in found.result_rows]  # type: ignore[typeddict-item]
