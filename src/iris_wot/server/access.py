"""Who is calling."""

import secrets
from typing import Annotated

from fastapi import Depends, HTTPException, Request

from iris_wot.hive.hive import Hive
from iris_wot.hive.users import OWNER, User, holder_of
from iris_wot.wot.runtime.ledger.run import Run


async def _hive(request: Request) -> Hive:
    hive: Hive = request.app.state.hive
    return hive


TheHive = Annotated[Hive, Depends(_hive)]


async def caller(request: Request, hive: TheHive) -> User:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer" and (token := token.strip()):
        if secrets.compare_digest(token.encode(), request.app.state.owner_token.encode()):
            return OWNER
        if user := await hive.ledger.read(holder_of, token):
            return user
    message = "Send `Authorization: Bearer TOKEN` with a valid token. `iris user add` makes one."
    raise HTTPException(401, message, {"WWW-Authenticate": "Bearer"})


Caller = Annotated[User, Depends(caller)]


async def _visible(run_id: str, user: Caller, hive: TheHive) -> Run:
    return await hive.visible(run_id, user)


VisibleRun = Annotated[Run, Depends(_visible)]
