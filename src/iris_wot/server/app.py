"""The HTTP application: its routes, and how errors become statuses."""

from fastapi import APIRouter, Depends, FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse

from iris_wot import errors
from iris_wot.documents import explain
from iris_wot.hive.hive import Hive
from iris_wot.server import catalogs, runs
from iris_wot.server.access import caller
from iris_wot.server.guard import Guard

_STATUS = {
    errors.Invalid: 422,
    errors.NotFound: 404,
    errors.Forbidden: 403,
    errors.Conflict: 409,
    errors.Overloaded: 429,
    errors.Unavailable: 503,
}


def create_app(hive: Hive, owner_token: str) -> FastAPI:
    # No documentation pages: they load their scripts from another host.
    app = FastAPI(title="IRIS", openapi_url=None)
    app.state.hive, app.state.owner_token = hive, owner_token
    api = APIRouter(prefix="/api", dependencies=[Depends(caller)])
    api.include_router(runs.router)
    api.include_router(catalogs.router)
    app.include_router(api)
    app.add_middleware(Guard)

    @app.get("/healthz")
    async def healthz() -> dict[str, str]:
        return {"status": "ok"}

    @app.exception_handler(errors.IrisError)
    async def plain(_: Request, error: errors.IrisError) -> JSONResponse:
        return _failure(str(error), next((code for kind, code in _STATUS.items() if isinstance(error, kind)), 400))

    @app.exception_handler(RequestValidationError)
    async def invalid(_: Request, error: RequestValidationError) -> JSONResponse:
        return _failure(f"The request is not valid:\n{explain(error)}", 422)

    return app


def _failure(message: str, status: int) -> JSONResponse:
    return JSONResponse({"detail": message.encode(errors="replace").decode()}, status)
