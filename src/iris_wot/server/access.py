"""Who is calling: the bearer of a token, or a browser with a session's cookie."""

import hashlib
import secrets
from typing import Annotated
from urllib.parse import urlsplit

from fastapi import Depends, HTTPException, Request

from iris_wot.hive.hive import Hive
from iris_wot.hive.users import OWNER, User, holder_of
from iris_wot.wot.runtime.ledger.run import Run

COOKIE = "iris_session"
CSRF_HEADER = "x-csrf-token"
MAX_SESSIONS = 4


async def _hive(request: Request) -> Hive:
    hive: Hive = request.app.state.hive
    return hive


TheHive = Annotated[Hive, Depends(_hive)]


def sessions_of(request: Request) -> list[str]:
    """The browser's session tokens. The first is in use; the others are first-start users to switch to."""
    return [token for token in request.cookies.get(COOKIE, "").split(".")[:MAX_SESSIONS] if token]


def csrf_token(request: Request) -> str:
    """Only a page of this session can know it, and it does not give the session away."""
    return hashlib.sha256(f"csrf {sessions_of(request)[:1]}".encode()).hexdigest()


def require_own_page(request: Request) -> None:
    """SameSite lets a sibling host or another port through, so the browser's word on the origin is checked too."""
    site, origin = request.headers.get("sec-fetch-site"), request.headers.get("origin")
    own = (request.headers.get("host"), urlsplit(request.app.state.hive.config.server.public_url or "-").netloc or None)
    if site not in ("same-origin", "none") if site else origin and origin.partition("://")[2] not in own:
        raise HTTPException(403, "This request came from another site, so it was not carried out.")


async def caller(request: Request, hive: TheHive) -> User:
    if "authorization" in request.headers:
        scheme, _, token = request.headers["authorization"].partition(" ")
        if scheme.lower() == "bearer" and (token := token.strip()):
            if secrets.compare_digest(token.encode(), request.app.state.owner_token.encode()):
                return OWNER
            if user := await hive.ledger.read(holder_of, token):
                return user
    elif (sessions := sessions_of(request)) and (user := await hive.ledger.read(holder_of, sessions[0], "cookie")):
        if request.method not in ("GET", "HEAD"):
            require_own_page(request)
            if not secrets.compare_digest(request.headers.get(CSRF_HEADER, "").encode(), csrf_token(request).encode()):
                raise HTTPException(403, "This page belongs to another session. Reload it, and try again.")
        return user
    message = "Send `Authorization: Bearer TOKEN` with a valid token. `iris user add` makes one."
    if hive.config.server.oidc:
        message += " If you use single sign-on, sign in again: your tokens work only as long as a sign-in lasts."
    raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


Caller = Annotated[User, Depends(caller)]


async def admit(request: Request, user: Caller) -> None:
    """Stands before every route but those of signing in."""
    request.state.user = user
    request.app.state.requests.spend(user.name)


async def _visible(run_id: str, user: Caller, hive: TheHive) -> Run:
    return await hive.visible(run_id, user)


VisibleRun = Annotated[Run, Depends(_visible)]
