"""Marks for the routes that compute. The caller and their rights are checked first, in the server."""

import functools
import inspect
import sys
from collections.abc import Awaitable, Callable
from typing import Annotated, Any

from fastapi import Depends, Request, Response
from pydantic_core import to_json

from iris_wot.hive.hive import Hive
from iris_wot.hive.slots import Slots
from iris_wot.hive.workers import LARGE_REQUEST_BYTES

Route = Callable[..., Awaitable[Any]]

#: The parts of a request that a page is drawn from.
_SENT = ("type", "method", "scheme", "server", "root_path", "path", "query_string", "headers", "state")


def turns() -> Slots:
    """For `bounded` routes that run here. A user has two, so that one wait for ClickHouse does not stop their pages."""
    return Slots(sys.maxsize, share=2)


def heavy(route: Route) -> Route:
    """It always runs in a worker, so it may use only what `WorkersHive` has."""
    return _marked(route, always=True)


def bounded(route: Route) -> Route:
    """As `heavy` where its `run` or its body is large. Otherwise it runs here, in one of the user's `turns`."""
    return _marked(route, always=False)


def _marked(route: Route, *, always: bool) -> Route:
    @functools.wraps(route)
    async def marked(whole_request: Request, **arguments: Any) -> Any:
        state, user = whole_request.app.state, whole_request.state.user.name
        hive: Hive = state.hive
        if not (always or await _is_large(hive, whole_request, arguments)):
            async with state.turns.take(user):
                return await route(**arguments)
        hive.workers.require_room(user)
        scope = {key: whole_request.scope[key] for key in _SENT if key in whole_request.scope}
        own = scope if arguments.pop("request", None) else None
        status = whole_request.scope["route"].status_code or 200
        return await hive.workers.run(user, _answer, marked, own, status, **arguments)

    signature = inspect.signature(route)
    first = inspect.Parameter("whole_request", inspect.Parameter.KEYWORD_ONLY, annotation=_WholeRequest)
    rest = (each.replace(kind=each.KEYWORD_ONLY) for each in signature.parameters.values())
    vars(marked)["__signature__"] = signature.replace(parameters=[first, *rest])
    return marked


async def _whole(request: Request) -> Request:
    return request


# As a dependency, since FastAPI fills only one parameter with the request, and the route may have its own.
_WholeRequest = Annotated[Request, Depends(_whole)]


async def _is_large(hive: Hive, request: Request, arguments: dict[str, Any]) -> bool:
    if "body" in arguments and len(await request.body()) > LARGE_REQUEST_BYTES:
        return True
    return "run" in arguments and await hive.workers.is_large(arguments["run"])


async def _answer(marked: Route, scope: dict[str, Any] | None, status: int, /, **arguments: Any) -> Response:
    """In the worker. Only finished bytes go back, so that the server has nothing to walk."""
    result = await inspect.unwrap(marked)(**arguments, **({"request": Request(scope)} if scope else {}))
    return result if isinstance(result, Response) else Response(to_json(result), status, media_type="application/json")
