"""Recording spans, as the rows of OpenTelemetry's table. They ride the next ledger commit, so a crash cannot part them.

They are apart from the SDK's current span, which a member's own libraries may set, and no OTEL_* variable can sample
or cut them.
"""

import json
import random
import time
import traceback
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any, NamedTuple, Self, TypedDict

from pydantic_core import to_json

from iris_wot.documents import jsonable
from iris_wot.errors import IrisError
from iris_wot.tracing.redaction import redact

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


class _Place(NamedTuple):
    rows: list[SpanRow]
    trace_id: str
    parent: str


_place = ContextVar[_Place | None]("span", default=None)
# Not the module's own, which a member may seed.
_ids = random.Random()


class Span:
    """A context manager. Outside a `recording`, it is not kept."""

    def __init__(self, name: str, kind: str, attributes: Mapping[str, Any]) -> None:
        self.id = f"{_ids.getrandbits(64) or 1:016x}"
        self._name, self._kind = name, kind
        self._fault: str | None = None
        self._attributes: dict[str, str] = {}
        self._around = _place.get() or _Place([], "", "")
        self._start = time.time_ns()
        self.set(attributes)

    def set(self, attributes: Mapping[str, Any]) -> None:
        for key, value in attributes.items():
            if value is not None:
                self._attributes[key] = as_text(value)

    def fail(self, message: str, error: BaseException | None = None) -> None:
        """An error that IRIS has no words for is a fault in code, so its traceback is kept."""
        if error is not None:
            self.set({"error.type": type(error).__name__})
            if not isinstance(error, IrisError):
                self.set({"exception.stacktrace": "".join(traceback.format_exception(error))})
        self._fault = as_text(message)

    def __enter__(self) -> Self:
        self._reset = _place.set(_Place(self._around.rows, self._around.trace_id, self.id))
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        _place.reset(self._reset)
        if isinstance(error, Exception):
            self.fail(str(error) or type(error).__name__, error)
        elif error:
            self.set({"iris.outcome": getattr(error, "outcome", CALLED_OFF)})
        self._around.rows.append(
            {
                "trace_id": self._around.trace_id,
                "span_id": self.id,
                "parent_span_id": self._around.parent,
                "name": self._name,
                "kind": self._kind,
                "start_ns": self._start,
                "duration_ns": max(time.time_ns() - self._start, 0),
                "status": "Unset" if self._fault is None else "Error",
                "status_message": self._fault or "",
                "attributes": self._attributes,
            }
        )


@contextmanager
def recording(trace_id: str) -> Iterator[list[SpanRow]]:
    """Collect the spans that end inside this block, under the root of a trace."""
    rows: list[SpanRow] = []
    reset = _place.set(_Place(rows, trace_id, root_span_id(trace_id)))
    try:
        yield rows
    finally:
        _place.reset(reset)


def span(name: str, attributes: Mapping[str, Any] | None = None, *, client: bool = False) -> Span:
    return Span(as_text(name), "Client" if client else "Internal", attributes or {})


def written(rows: list[SpanRow]) -> str:
    """As the ledger's outbox holds them."""
    return to_json(rows, ensure_ascii=True).decode()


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
    value = redact(value)
    text = str(value) if isinstance(value, str) or type(value) is int else _JSON.encode(value)
    if len(text) > MAX_PAYLOAD_CHARS:
        text = f"{text[:MAX_PAYLOAD_CHARS]}… [cut: {len(text) - MAX_PAYLOAD_CHARS:,} more characters]"
    return text if text.isascii() else text.encode(errors="replace").decode()


_JSON = json.JSONEncoder(ensure_ascii=False, default=jsonable)
