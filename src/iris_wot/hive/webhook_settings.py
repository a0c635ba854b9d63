"""The `webhook` part of the configuration."""

import base64
from typing import Annotated, Literal, get_args
from urllib.parse import urlsplit

from pydantic import Field, SecretStr, field_validator

from iris_wot.addresses import is_loopback
from iris_wot.documents import Record

EventType = Literal["report.parked", "report.held", "limit.breached", "approval.requested"]

MIN_KEY_BYTES = 24


class WebhookSettings(Record):
    url: SecretStr
    """Some receivers have a token in their address."""
    secret: SecretStr
    events: tuple[EventType, ...] = get_args(EventType)
    timeout_seconds: float = Field(default=15, gt=0)
    retry_seconds: tuple[Annotated[float, Field(ge=0)], ...] = (5, 60, 300, 1_800, 7_200, 18_000, 36_000, 86_400)
    """The wait after each attempt that fails. After the last, the notice is given up."""

    @field_validator("url")
    @classmethod
    def _private(cls, url: SecretStr) -> SecretStr:
        try:
            parts = urlsplit(url.get_secret_value())
            plain = parts.scheme == "http" and is_loopback(parts.hostname or "")
            usable = parts.hostname and parts.port != 0 and (parts.scheme == "https" or plain) and not parts.username
        except ValueError:
            usable = False
        if not usable:
            raise ValueError("give an https:// address with no user name; http:// is only for this machine")
        return url

    @field_validator("secret")
    @classmethod
    def _strong(cls, secret: SecretStr) -> SecretStr:
        if len(_decoded(secret)) < MIN_KEY_BYTES:
            raise ValueError(f"give whsec_ and then at least {MIN_KEY_BYTES} random bytes in base64")
        return secret

    @property
    def key(self) -> bytes:
        return _decoded(self.secret)


def _decoded(secret: SecretStr) -> bytes:
    try:
        return base64.b64decode(secret.get_secret_value().removeprefix("whsec_"), validate=True)
    except ValueError:
        return b""
