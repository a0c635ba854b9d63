"""The committee's pages: the queue, a report beside its evidence, and the library."""

from fastapi import APIRouter, Response

from iris_wot.errors import Conflict
from iris_wot.hive import views
from iris_wot.server.access import TheHive, VisibleRun

#: The frame runs no script at all. It keeps its origin only so that the page around it can listen for clicks.
FRAME_POLICY = (
    "sandbox allow-same-origin; default-src 'none'; style-src 'unsafe-inline'; img-src data:; frame-ancestors 'self'"
)

router = APIRouter()


@router.get("/runs/{run_id}/document/{sha256}")
async def document(run: VisibleRun, hive: TheHive, sha256: str) -> Response:
    """The very bytes that a decision will name. A page can never frame a later report than the one that it is about."""
    if sha256 != run.report_sha256:
        raise Conflict("This report has been revised. Reload the page.")
    content, kind = await hive.ledger.read(views.document, run)
    return Response(
        content, 200, {"Content-Security-Policy": FRAME_POLICY}, kind if kind == "text/html" else "text/plain"
    )
