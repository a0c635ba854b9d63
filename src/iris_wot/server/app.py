"""The HTTP application: its routes, and how errors become statuses."""

import logging
from urllib.parse import urlencode, urlsplit

from fastapi import Depends, FastAPI, Request, Response
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, RedirectResponse
from fastapi.staticfiles import StaticFiles
from sqlalchemy.exc import DBAPIError
from starlette.exceptions import HTTPException
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from iris_wot import errors
from iris_wot.documents import explain
from iris_wot.hive.health import outage
from iris_wot.hive.hive import Hive
from iris_wot.server import catalogs, debugging, definitions, glossary, packs, papers, runs, upkeep, webs
from iris_wot.server.access import CSRF_HEADER, admit
from iris_wot.server.guard import Guard
from iris_wot.server.heavy import turns
from iris_wot.server.limits import Allowance
from iris_wot.server.pages import chat, data_page, pack_pages, review, signin, ties, traces
from iris_wot.server.pages.render import STATIC, render

_STATUS = {
    errors.Invalid: 422,
    errors.NotFound: 404,
    errors.Forbidden: 403,
    errors.Conflict: 409,
    errors.Overloaded: 429,
    errors.Unavailable: 503,
}

_log = logging.getLogger(__name__)


def create_app(hive: Hive, owner_token: str, host: str = "localhost") -> FastAPI:
    settings = hive.config.server
    # No documentation pages: they load their scripts from another host.
    app = FastAPI(title="IRIS", openapi_url=None)
    app.state.hive, app.state.owner_token = hive, owner_token
    app.state.turns = turns()
    app.state.requests = Allowance(settings.requests_per_minute, "requests", "server.requests_per_minute")
    app.state.failures = Allowance(
        settings.failed_sign_ins_per_minute, "failed sign-ins", "server.failed_sign_ins_per_minute"
    )
    for routes in (runs, debugging, webs, packs, papers, catalogs, glossary, definitions):
        app.include_router(routes.router, prefix="/api", dependencies=[Depends(admit)])
    app.include_router(upkeep.router)
    for screen in (chat, data_page, pack_pages, review, ties, traces):
        app.include_router(screen.router, dependencies=[Depends(admit), Depends(signin.note_others)])
    app.include_router(signin.router)
    app.mount("/static", StaticFiles(directory=STATIC))
    if settings.oidc:
        from iris_wot.server.pages import sso

        sso.install(app, settings, settings.oidc)
    app.add_middleware(Guard, hosts=(*settings.hosts, host, urlsplit(settings.public_url or "").hostname or host))
    app.add_middleware(ProxyHeadersMiddleware, trusted_hosts=list(map(str, settings.trusted_proxies)))

    @app.get("/healthz")
    async def healthz() -> Response:
        if fault := await hive.health.fault():
            return JSONResponse({"status": "unavailable", "detail": fault}, 503)
        return JSONResponse({"status": "ok"})

    @app.exception_handler(errors.IrisError)
    async def plain(request: Request, error: errors.IrisError) -> Response:
        status = next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400)
        return _failure(request, str(error), status)

    @app.exception_handler(DBAPIError)
    @app.exception_handler(OSError)
    async def storage(request: Request, error: Exception) -> Response:
        if (cause := outage(error)) is None:
            raise error
        _log.warning("%s %s", cause, getattr(error, "orig", error))
        return _failure(request, cause, 503)

    @app.exception_handler(RequestValidationError)
    async def invalid(request: Request, error: RequestValidationError) -> Response:
        return _failure(request, f"The request is not valid:\n{explain(error)}", 422)

    @app.exception_handler(HTTPException)
    async def refused(request: Request, error: HTTPException) -> Response:
        response = _failure(request, error.detail, error.status_code)
        response.headers.update(error.headers or {})
        return response

    @app.exception_handler(Exception)
    async def broken(request: Request, _: Exception) -> Response:
        """The error itself goes on to the log."""
        return _failure(request, "IRIS failed on this request. The server's log has the cause.", 500)

    return app


def _failure(request: Request, message: str, status: int) -> Response:
    """JSON for a program, the pages' own modules among them, and a page for a person."""
    path, query = request.scope["path"], request.url.query
    if path.split("/")[1:2] == ["api"] or CSRF_HEADER in request.headers:
        return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
    if status == 401:
        back = urlencode({"next": f"{path}?{query}" if query else path})
        return RedirectResponse("/sign-in" if path == "/" else f"/sign-in?{back}", 303)
    return render(request, "error.html", status, code=status, message=message)
