"""The screen for an import: what IRIS understood of it and the totals that it read, for its importer to correct."""

from decimal import Decimal
from typing import Any

from fastapi import APIRouter, Request, Response

from iris_wot.hive.requests import PlainText
from iris_wot.server import imports
from iris_wot.server.access import Caller, TheHive
from iris_wot.server.heavy import bounded
from iris_wot.server.pages.render import render

router = APIRouter()


@router.get("/data/{name}")
@bounded
async def page(request: Request, name: PlainText, user: Caller, hive: TheHive) -> Response:
    data = await imports.understood(hive, user, name)
    by_table: dict[str, list[dict[str, Any]]] = {}
    for total in data["totals"]:
        by_table.setdefault(total["table"], []).append(total)
    dates = {table: sorted({day for each in own for day in each["by_date"]}) for table, own in by_table.items()}
    return render(request, "data/page.html", data=data, totals=by_table, dates=dates, exact=_exact)


def _exact(value: str | int | None) -> str:
    """To the cent, as a control total is."""
    return "–" if value is None else f"{Decimal(value):,f}"
