"""The `server` part of the configuration: under which names IRIS answers, how people sign in, and how often."""

from ipaddress import ip_network
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, Field, IPvAnyNetwork, SecretStr

from iris_wot.accounts import Right
from iris_wot.addresses import is_loopback
from iris_wot.documents import Record


def _origin(url: str) -> str:
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or not parts.hostname or parts.path.strip("/") or parts.query:
        raise ValueError("give a scheme and a host with no path, such as https://iris.bank.example")
    return f"{parts.scheme}://{parts.netloc.lower()}"


def _issuer(url: str) -> str:
    parts = urlsplit(url)
    if not parts.hostname or parts.scheme not in ("https", "http" if is_loopback(parts.hostname) else "https"):
        raise ValueError("give the provider's https:// address, as its tokens spell it")
    return url


class Oidc(Record):
    issuer: Annotated[str, AfterValidator(_issuer)]
    client_id: str
    client_secret: SecretStr | None = None
    scopes: str = "openid profile email"
    name_claim: str = "preferred_username"
    roles_claim: str = "roles"
    roles: dict[str, Literal["analyst", "reviewer", "engineer"]] = {}  # noqa: RUF012
    """The role that each value of the claim gives. Without it, the values are the roles' own names."""
    rights: dict[str, Right] = {}  # noqa: RUF012
    """The right that each value of the roles' claim gives."""
    scope_claim: str | None = None
    """Holds `dimension=value` pairs, or `*`. Once it is named, whoever lacks it is turned away."""


class ServerSettings(Record):
    public_url: Annotated[str, AfterValidator(_origin)] | None = None
    """Where browsers reach IRIS, if that is through a proxy."""
    hosts: tuple[str, ...] = ()
    """Further names to answer under. `*.bank.example` and `*` are patterns."""
    trusted_proxies: tuple[IPvAnyNetwork, ...] = (ip_network("127.0.0.1"), ip_network("::1"))
    """The addresses or networks whose X-Forwarded-For and X-Forwarded-Proto are believed."""
    session_hours: float = Field(default=12, gt=0)
    requests_per_minute: int = Field(default=30_000, ge=1)
    """For each user. A whole minute's worth may come at once."""
    failed_sign_ins_per_minute: int = Field(default=10, ge=1)
    """For each client address."""
    oidc: Oidc | None = None
