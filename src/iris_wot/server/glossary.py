"""What a catalog can be asked, as far as the caller may see."""

import asyncio
from typing import Any

from fastapi import APIRouter

from iris_wot.documents import Body
from iris_wot.hive.requests import PlainText
from iris_wot.jobs.sources import source_at
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.source import Source

router = APIRouter()


class Unfinished(Body):
    text: PlainText


@router.post("/catalogs/{name}/completions")
async def completions(name: PlainText, body: Unfinished, user: Caller, hive: TheHive) -> dict[str, Any]:
    """A POST, so that half-typed questions stay out of the logs of proxies."""
    from iris_wot.questions import complete

    source = await source_at(warehouse_of(hive), await warehouse_of(hive).pin(name, user.name), user.scope)
    return {"completions": await asyncio.to_thread(complete, body.text, source)}


@router.get("/catalogs/{name}/metrics")
async def metrics(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    source: Source = await warehouse_of(hive).source(name, user.scope, user.name)
    catalog = source.catalog
    return {
        "catalog": catalog.name,
        "title": catalog.title.en,
        "currency": catalog.currency,
        "as_of": catalog.as_of,
        "synthetic": catalog.synthetic,
        "scope": source.scope,
        "metrics": [
            {
                "name": key,
                "label": metric.label.en,
                "description": metric.description.en,
                "unit": metric.unit,
                "nature": "stock" if catalog.is_stock(key) else "flow",
                "dimensions": [*catalog.cuts(key), PERIOD],
                "first": covered.first,
                "last": covered.last,
            }
            for key, metric in catalog.metrics.items()
            if (covered := source.coverage.get(metric.fact)) and source.scope.keys() <= set(catalog.cuts(key))
        ],
    }
