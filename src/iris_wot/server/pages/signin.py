"""Signing in and out. Opening a link only shows a button, so a mail scanner or a prefetch cannot spend it."""

import asyncio
import re
from collections.abc import Callable
from typing import Annotated, TypeVar
from urllib.parse import parse_qsl

from fastapi import APIRouter, Depends, Query, Request, Response
from fastapi.responses import RedirectResponse
from sqlalchemy import Connection

from iris_wot.documents import Body
from iris_wot.errors import NotFound
from iris_wot.hive import sessions, users
from iris_wot.hive.hive import Hive
from iris_wot.hive.users import Role, User
from iris_wot.server.access import COOKIE, MAX_SESSIONS, TheHive, admit, require_own_page, sessions_of
from iris_wot.server.pages.render import render
from iris_wot.wot.runtime.ledger.database import writing

T = TypeVar("T")

_SPENT = "This link has been used, or has expired. Get a new one with `iris user link NAME`."
_FIRST = {user.name for user in users.FIRST_USERS}

router = APIRouter()


class Switch(Body):
    name: str


async def transact(hive: Hive, change: Callable[[Connection], T]) -> T:
    def committed() -> T:
        with writing(hive.ledger.engine) as connection:
            return change(connection)

    return await asyncio.to_thread(committed)


async def note_others(request: Request, hive: TheHive) -> None:
    """Stands before every page, for the menu that switches between the first-start users."""
    held = await hive.ledger.read(_holders, sessions_of(request)[1:]) if sessions_of(request)[1:] else {}
    request.state.others = [user.name for user in held.values()]


@router.get("/sign-in")
async def form(
    request: Request, hive: TheHive, link: str = "", to: Annotated[str, Query(alias="next")] = ""
) -> Response:
    if not link:
        return sign_in_page(request, to=to)
    request.app.state.failures.spend(address(request))
    if not (invited := await hive.ledger.read(users.holder_of, link, "link")):
        return sign_in_page(request, problem=_SPENT)
    request.app.state.failures.refund(address(request))
    return sign_in_page(request, invited=invited, link=link)


@router.post("/sign-in")
async def sign_in(request: Request, hive: TheHive) -> Response:
    require_own_page(request)
    # Paid first and given back on success, so that attempts made at once cannot outrun the limit.
    request.app.state.failures.spend(address(request))
    fields = dict(parse_qsl((await request.body())[:10_000].decode("ascii", "replace")))
    secret = (fields.get("link") or fields.get("token", "")).strip().rpartition("link=")[2]
    if not (user := await transact(hive, lambda connection: sessions.redeem(connection, secret))):
        problem = _SPENT if "link" in fields else "This token is not valid. It may be mistyped, or revoked."
        return sign_in_page(request, 401, problem=problem, to=fields.get("next", ""))
    request.app.state.failures.refund(address(request))
    return await begin(request, hive, user, fields.get("next", ""))


@router.post("/sign-out", dependencies=[Depends(admit)])
async def sign_out(request: Request, hive: TheHive) -> Response:
    await transact(hive, lambda connection: [users.revoke_token(connection, token) for token in sessions_of(request)])
    return _with_cookie(request, Response(status_code=204), [])


@router.post("/switch", dependencies=[Depends(admit)])
async def switch(body: Switch, request: Request, hive: TheHive) -> Response:
    held = await hive.ledger.read(_holders, sessions_of(request))
    if body.name not in {other.name for other in held.values()}:
        raise NotFound(f"This browser is no longer signed in as {body.name[:100]}. Use `iris user link`.")
    tokens = sorted(held, key=lambda token: held[token].name != body.name)
    return _with_cookie(request, Response(status_code=204, headers={"Location": landing(held[tokens[0]])}), tokens)


async def begin(request: Request, hive: Hive, user: User, to: str) -> Response:
    """A new session ends the browser's others. Only the first-start users may stay side by side, for a first walk."""

    def exchange(connection: Connection) -> list[str]:
        kept = []
        for token, other in _holders(connection, sessions_of(request)).items():
            if other.name != user.name and {other.name, user.name} <= _FIRST:
                kept.append(token)
            else:
                users.revoke_token(connection, token)
        seconds = hive.config.server.session_hours * 3600
        return [users.issue_token(connection, user.name, "cookie", seconds), *kept][:MAX_SESSIONS]

    own_page = re.fullmatch(r"/[a-z][!-\[\]-~]*", to)
    return _with_cookie(
        request, RedirectResponse(to if own_page else landing(user), 303), await transact(hive, exchange)
    )


def landing(user: User) -> str:
    return "/" if Role.ANALYST in user.roles else "/review" if Role.REVIEWER in user.roles else "/traces"


def sign_in_page(
    request: Request, status: int = 200, problem: str = "", to: str = "", invited: User | None = None, link: str = ""
) -> Response:
    sso = request.app.state.hive.config.server.oidc is not None
    return render(request, "sign-in.html", status, problem=problem, to=to, invited=invited, link=link, sso=sso)


def address(request: Request) -> str:
    return request.client.host if request.client else ""


def _holders(connection: Connection, tokens: list[str]) -> dict[str, User]:
    return {token: user for token in tokens if (user := users.holder_of(connection, token, "cookie"))}


def _with_cookie(request: Request, response: Response, tokens: list[str]) -> Response:
    settings = request.app.state.hive.config.server
    secure = request.url.scheme == "https" or (settings.public_url or "").startswith("https:")
    seconds = int(settings.session_hours * 3600) if tokens else 0
    response.set_cookie(COOKIE, ".".join(tokens), seconds, secure=secure, httponly=True, samesite="lax")
    return response
