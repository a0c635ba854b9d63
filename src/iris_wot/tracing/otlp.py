"""A copy of each span for an OTLP collector. It is best effort: ClickHouse keeps the record."""

from collections.abc import Iterable

from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import ReadableSpan
from opentelemetry.sdk.trace.export import BatchSpanProcessor
from opentelemetry.sdk.util.instrumentation import InstrumentationScope
from opentelemetry.trace import SpanContext, SpanKind, Status, StatusCode, TraceFlags

from iris_wot.tracing.conventions import typed
from iris_wot.tracing.settings import Otlp
from iris_wot.tracing.spans import PAYLOADS, SpanRow
from iris_wot.tracing.table import FORMAT

_RESOURCE = Resource({"service.name": "iris"})
_SCOPE = InstrumentationScope("iris_wot", FORMAT)


class Forwarder:
    def __init__(self, settings: Otlp) -> None:
        headers = {name: value.get_secret_value() for name, value in settings.headers.items()}
        exporter = OTLPSpanExporter(endpoint=str(settings.url), headers=headers)
        self._batches = BatchSpanProcessor(exporter, max_queue_size=50_000, schedule_delay_millis=500)
        self._payloads = settings.payloads

    def send(self, rows: Iterable[SpanRow]) -> None:
        for row in rows:
            self._batches.on_end(self._span(row))

    def flush(self) -> None:
        self._batches.force_flush()

    def _span(self, row: SpanRow) -> ReadableSpan:
        def context(span_id: str) -> SpanContext:
            return SpanContext(int(row["trace_id"], 16), int(span_id, 16), False, TraceFlags(TraceFlags.SAMPLED))

        # An error's words can quote the data, so they count as a payload.
        message = row["status_message"] if self._payloads else ""
        return ReadableSpan(
            name=row["name"],
            context=context(row["span_id"]),
            parent=context(row["parent_span_id"]) if row["parent_span_id"] else None,
            resource=_RESOURCE,
            attributes={
                key: typed(key, value)
                for key, value in row["attributes"].items()
                if self._payloads or key not in PAYLOADS
            },
            kind=SpanKind[row["kind"].upper()],
            status=Status(StatusCode[row["status"].upper()], message or None),
            start_time=row["start_ns"],
            end_time=row["start_ns"] + row["duration_ns"],
            instrumentation_scope=_SCOPE,
        )
