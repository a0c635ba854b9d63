"""From a template to a response. All that is put in is escaped, and the policy allows no inline script or style."""

import contextlib
import json
import time
from datetime import UTC, datetime
from decimal import Decimal
from functools import cache
from typing import Any
from urllib.parse import urlencode

from fastapi import Request
from fastapi.responses import HTMLResponse
from jinja2 import Environment, FileSystemLoader, StrictUndefined

from iris_wot import revealing
from iris_wot.assets import ASSETS
from iris_wot.hive.views import moment
from iris_wot.reports.places import place_name
from iris_wot.server.access import csrf_token
from iris_wot.server.pages.web_inputs import given
from iris_wot.warehouse.catalog import NO_CURRENCY

STATIC = ASSETS / "ui" / "static"
POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; frame-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)
#: Rows on one page of a list.
PAGE = 50


def render(request: Request, template: str, status: int = 200, **values: Any) -> HTMLResponse:
    def here(**changes: Any) -> str:
        """This page's address, with some of its parameters changed."""
        kept = {key: value for key, value in {**request.query_params, **changes}.items() if value}
        return request.url.path + (f"?{urlencode(kept)}" if kept else "")

    common = {
        "user": getattr(request.state, "user", None),
        "others": getattr(request.state, "others", ()),
        "csrf": csrf_token(request),
        "here": here,
    }
    html = _environment().get_template(template).render({**common, **values})
    return HTMLResponse(html.encode(errors="replace"), status, {"Content-Security-Policy": POLICY})


def age(then: float) -> str:
    seconds = time.time() - then
    for unit, size in (("d", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= size:
            return f"{int(seconds // size)} {unit} ago"
    return "just now"


def duration(seconds: float) -> str:
    if seconds < 0.9995:
        return f"{seconds * 1e3:.{1 if seconds < 0.01 else 0}f} ms"
    for unit, size in (("d", 86_400), ("h", 3_600), ("min", 60)):
        if seconds >= 2 * size:
            return f"{seconds / size:.1f} {unit}"
    return f"{seconds:.2f} s"


def cost(amount: Decimal | None) -> str:
    """In the currency of the configured prices, which IRIS is not told."""
    return "–" if amount is None else f"{amount:,.4f}"


def pretty(value: Any) -> str:
    """JSON with an indent. Text that is not JSON is left as it is, and so is JSON whose numbers would be respelt."""
    if not isinstance(value, str):
        return json.dumps(value, indent=2, ensure_ascii=False)
    if value.startswith(("{", "[")):
        with contextlib.suppress(ValueError, RecursionError):
            if json.dumps(parsed := json.loads(value), ensure_ascii=False) == value:
                return pretty(parsed)
    return value


@cache
def _environment() -> Environment:
    loader = FileSystemLoader(ASSETS / "ui" / "pages")
    environment = Environment(
        loader=loader, autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True
    )
    environment.globals.update(PAGE=PAGE, NO_CURRENCY=NO_CURRENCY, place_name=place_name)
    environment.filters.update(
        age=age,
        duration=duration,
        cost=cost,
        pretty=pretty,
        given=given,
        as_json=revealing.as_json,
        pieces=revealing.pieces,
        moment=moment,
        utc=lambda seconds: f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%d %H:%M:%S} UTC",
        count=lambda number, noun="": f"{number:,} {noun}{'s' if noun and number != 1 else ''}".strip(),
        words=lambda name: str(name).replace("_", " "),
        sentence=lambda text: text[:1].upper() + text[1:],
    )
    return environment
