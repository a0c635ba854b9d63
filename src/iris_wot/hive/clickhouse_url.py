"""Reading `clickhouse_url`. It holds a password, so no message quotes any part of it."""

from typing import Any
from urllib.parse import parse_qs, urlsplit

_FORM = "Write it as https://user:password@host:port/database, and percent-encode signs in the password: %2F for /."
#: ClickHouse serves only TLS on these, so a password is never sent to them in plain text.
_TLS_PORTS = (443, 8443)
_TLS_OPTIONS = ("ca_cert", "client_cert", "client_cert_key", "server_host_name")
_OPTIONS = (*_TLS_OPTIONS, "compress", "connect_timeout", "send_receive_timeout")


def client_options(url: str) -> dict[str, Any]:
    """For clickhouse-connect, which ignores a URL's scheme unless it is also given as `interface`."""
    try:
        parts = urlsplit(url)
        port = parts.port
    except ValueError:
        raise ValueError(f"has a host or a port that cannot be read. {_FORM}") from None
    if parts.scheme not in ("http", "https"):
        raise ValueError(f"must start with https:// or http://. {_FORM}")
    # A later @ means that a sign in the password ended the host, and that part of the password stands in its place.
    if not parts.hostname or url.count("@") != parts.netloc.count("@"):
        raise ValueError(f"has a host that cannot be read. {_FORM}")
    secure, options = parts.scheme == "https" or port in _TLS_PORTS, parse_qs(parts.query)
    if "verify" in options:
        raise ValueError("takes no `verify`: the certificate is always checked. Name a private CA with ?ca_cert=PATH.")
    if options.keys() - _OPTIONS:
        raise ValueError(f"has an unknown option after its ?. The options are: {', '.join(_OPTIONS)}.")
    if not secure and options.keys() & _TLS_OPTIONS:
        raise ValueError("has an option of TLS, so it must start with https://.")
    return {"dsn": url, "interface": "https" if secure else "http"}
