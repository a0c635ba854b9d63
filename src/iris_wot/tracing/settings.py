"""What an operator can set about traces: how long they are kept, and where else they go."""

from pydantic import Field, HttpUrl, SecretStr

from iris_wot.documents import Record


class Otlp(Record):
    url: HttpUrl
    """The whole address of a collector's OTLP/HTTP traces route, which ends in /v1/traces."""
    headers: dict[str, SecretStr] = Field(default_factory=dict)
    payloads: bool = False
    """Payloads hold questions and rows, so they stay at home unless this says otherwise."""


class TraceSettings(Record):
    payload_days: float | None = Field(default=None, gt=0, le=36_500)
    span_days: float | None = Field(default=None, gt=0, le=36_500)
    otlp: Otlp | None = None
