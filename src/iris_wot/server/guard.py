"""What holds for every request, whatever its route: a known host, a limit on its size, and safe headers."""

import re
from collections.abc import Sequence
from fnmatch import fnmatchcase
from ipaddress import ip_address

from fastapi import HTTPException
from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from iris_wot.addresses import is_loopback
from iris_wot.documents import MAX_PAPER_BYTES

MAX_BODY_BYTES = 1_000_000
#: Routes that take more. They must stream their body, so that nothing is read before the caller is known.
BODY_LIMITS = {"/api/imports": 200 * 2**20, "/api/tieouts": MAX_PAPER_BYTES, "/api/runs/with-files": 36 * 2**20}

_HEADERS = {
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([a-z0-9_.-]+?)\.?)(?::\d{1,5})?")


def known_host(header: str, names: Sequence[str]) -> bool:
    """A name that someone else points at this server is refused. A bare address is nobody's to point."""
    if not (match := _HOST.fullmatch(header.lower())):
        return False
    host = match[1] or match[2]
    try:
        ip_address(host)
    except ValueError:
        return is_loopback(host) or any(fnmatchcase(host, name.lower().partition(":")[0]) for name in names)
    return True


class Guard:
    def __init__(self, app: ASGIApp, hosts: Sequence[str] = ()) -> None:
        self._app, self._hosts = app, hosts

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        path, given = scope["path"], Headers(scope=scope)
        limit, received = BODY_LIMITS.get(path, MAX_BODY_BYTES), 0

        def weigh(size: int) -> None:
            if size > limit:
                raise HTTPException(413, f"The request is over the limit of {limit:,} bytes. Send less.")

        async def limited() -> Message:
            nonlocal received
            weigh(int(given.get("content-length", 0)))
            message = await receive()
            weigh(received := received + len(message.get("body", b"")))
            return message

        async def safe(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.setdefault("Cache-Control", "no-cache" if path.startswith("/static/") else "no-store")
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        if path == "/healthz" or known_host(given.get("host", ""), self._hosts):
            return await self._app(scope, limited, safe)
        detail = (
            "IRIS does not answer under this host name. Its operator can add the name to server.hosts in iris.yaml."
        )
        return await JSONResponse({"detail": detail}, 400)(scope, receive, safe)
