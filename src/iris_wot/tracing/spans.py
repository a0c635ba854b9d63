"""Recording spans. They are collected in memory and ride the next ledger commit, so a crash cannot part them."""

import json
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, TypedDict, cast

from opentelemetry import trace
from opentelemetry.context import Context
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan, SpanLimits, SpanProcessor, TracerProvider
from opentelemetry.sdk.trace.sampling import ALWAYS_ON
from opentelemetry.trace import NonRecordingSpan, SpanContext, SpanKind, Status, StatusCode, TraceFlags
from pydantic_core import to_jsonable_python

from iris_wot.errors import IrisError

MAX_PAYLOAD_CHARS = 200_000

#: Values of `iris.outcome` for work that neither failed nor counts: it was interrupted, its result came too late, or it
#: waits for a person and is taken up again in another span.
CALLED_OFF, SET_ASIDE, WAITING = "called_off", "set_aside", "waiting"

#: Attributes that can hold the words of a user, the warehouse, a model or its provider, and may be large.
#: A listing, the OTLP copy and retention leave them out, so no other attribute may hold such words.
PAYLOADS = (
    "gen_ai.system_instructions",
    "gen_ai.input.messages",
    "gen_ai.output.messages",
    "gen_ai.tool.call.arguments",
    "gen_ai.tool.call.result",
    "db.query.text",
    "exception.stacktrace",
    "iris.input",
    "iris.output",
    "iris.reason",
    "iris.retry_errors",
)


class SpanRow(TypedDict):
    trace_id: str
    span_id: str
    parent_span_id: str
    name: str
    kind: str
    start_ns: int
    duration_ns: int
    status: str
    status_message: str
    attributes: dict[str, str]


class Span:
    def __init__(self, inner: trace.Span) -> None:
        self._inner = inner

    @property
    def id(self) -> str:
        return trace.format_span_id(self._inner.get_span_context().span_id)

    def set(self, attributes: Mapping[str, Any]) -> None:
        self._inner.set_attributes({key: as_text(value) for key, value in attributes.items() if value is not None})

    def fail(self, message: str, error: BaseException | None = None) -> None:
        """An error that IRIS has no words for is a fault in code, so its traceback is kept."""
        if error is not None:
            self.set({"error.type": type(error).__name__})
            if not isinstance(error, IrisError):
                self.set({"exception.stacktrace": "".join(traceback.format_exception(error))})
        self._inner.set_status(Status(StatusCode.ERROR, as_text(message)))


@contextmanager
def recording(trace_id: str) -> Iterator[list[SpanRow]]:
    """Collect the spans that end inside this block, under the root of a trace."""
    rows: list[SpanRow] = []
    root = SpanContext(int(trace_id, 16), int(root_span_id(trace_id), 16), True, TraceFlags(TraceFlags.SAMPLED))
    reset, outer = _rows.set(rows), _parent.set(trace.set_span_in_context(NonRecordingSpan(root), Context()))
    try:
        yield rows
    finally:
        _rows.reset(reset)
        _parent.reset(outer)


@contextmanager
def span(name: str, attributes: Mapping[str, Any] | None = None, *, client: bool = False) -> Iterator[Span]:
    kind = SpanKind.CLIENT if client else SpanKind.INTERNAL
    around = _parent.get() or Context()
    inner = _tracer.start_span(name, around, kind)
    outer, current = _parent.set(trace.set_span_in_context(inner, around)), Span(inner)
    try:
        current.set(attributes or {})
        yield current
    except Exception as error:
        current.fail(str(error) or type(error).__name__, error)
        raise
    except BaseException as interruption:
        current.set({"iris.outcome": getattr(interruption, "outcome", CALLED_OFF)})
        raise
    finally:
        _parent.reset(outer)
        inner.end()


def root_span_id(trace_id: str) -> str:
    """Derived, so that any process can hang a span under the root before the root has ended."""
    return trace_id[16:]


def root_span(trace_id: str, start: float, end: float, attributes: Mapping[str, Any], error: str = "") -> SpanRow:
    return SpanRow(
        trace_id=trace_id,
        span_id=root_span_id(trace_id),
        parent_span_id="",
        name="run",
        kind="Internal",
        start_ns=int(start * 1e9),
        duration_ns=max(int((end - start) * 1e9), 0),
        status="Error" if error else "Unset",
        status_message=error,
        attributes={key: as_text(value) for key, value in attributes.items() if value is not None},
    )


def set_aside(rows: list[SpanRow]) -> list[SpanRow]:
    """The spans of a visit whose result came too late. Its work was done, and its hops never happened."""
    for row in rows:
        if row["attributes"].get("gen_ai.operation.name") == "invoke_agent":
            row["attributes"]["iris.outcome"] = SET_ASIDE
            row["status"], row["status_message"] = "Unset", ""
    return [row for row in rows if not row["name"].startswith("hop ") or row["status"] == "Error"]


def as_text(value: Any) -> str:
    """An attribute's value. A cut is always shown."""
    text = value if isinstance(value, str) else _JSON.encode(value)
    if len(text) > MAX_PAYLOAD_CHARS:
        text = f"{text[:MAX_PAYLOAD_CHARS]}… [cut: {len(text) - MAX_PAYLOAD_CHARS:,} more characters]"
    return text if text.isascii() else text.encode(errors="replace").decode()


def _plain(value: Any) -> Any:
    return to_jsonable_python(value, fallback=str)


_JSON = json.JSONEncoder(ensure_ascii=False, default=_plain)


class _Collector(SpanProcessor):
    def on_end(self, span: ReadableSpan) -> None:
        rows = _rows.get()
        if rows is None or span.context is None or span.parent is None:
            return
        rows.append(
            SpanRow(
                trace_id=trace.format_trace_id(span.context.trace_id),
                span_id=trace.format_span_id(span.context.span_id),
                parent_span_id=trace.format_span_id(span.parent.span_id),
                name=span.name,
                kind=span.kind.name.capitalize(),
                start_ns=span.start_time or 0,
                duration_ns=(span.end_time or 0) - (span.start_time or 0),
                status=span.status.status_code.name.capitalize(),
                status_message=span.status.description or "",
                attributes=cast(dict[str, str], dict(span.attributes or {})),
            )
        )


_rows: ContextVar[list[SpanRow] | None] = ContextVar("spans", default=None)
# Apart from OpenTelemetry's current span, which a member's own libraries may set to one that is not recorded here.
_parent: ContextVar[Context | None] = ContextVar("parent", default=None)
# A provider of our own, with sampling and limits spelt out: the audit trail must not depend on OTEL_* variables.
_provider = TracerProvider(
    ALWAYS_ON,
    Resource.get_empty(),
    shutdown_on_exit=False,
    span_limits=SpanLimits(max_span_attributes=128, max_span_attribute_length=SpanLimits.UNSET),
)
_provider.add_span_processor(_Collector())
_tracer = _provider.get_tracer("iris_wot")
