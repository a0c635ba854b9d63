"""What a catalog can be asked, as far as the caller may see."""

import asyncio
from typing import Any

from fastapi import APIRouter

from iris_wot.documents import Body
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.sources import glossary_at
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive
from iris_wot.server.heavy import bounded
from iris_wot.warehouse.catalog import PERIOD, Fact
from iris_wot.warehouse.scope import unscoped
from iris_wot.warehouse.source import Source

MAX_ORDERED = 60

router = APIRouter()


class Unfinished(Body):
    text: PlainText


async def source_for(hive: Hive, user: User, catalog: str) -> Source:
    """With the names that are saved for them."""
    warehouse = warehouse_of(hive)
    return (await glossary_at(warehouse, await warehouse.pin(catalog, user.name), user.scope)).source


@router.post("/catalogs/{name}/completions")
@bounded
async def completions(name: PlainText, body: Unfinished, user: Caller, hive: TheHive) -> dict[str, Any]:
    """A POST, so that half-typed questions stay out of the logs of proxies."""
    from iris_wot.questions import complete

    source = await source_for(hive, user, name)
    return {"completions": await asyncio.to_thread(complete, body.text, source)}


@router.get("/catalogs/{name}/metrics")
async def metrics(name: PlainText, user: Caller, hive: TheHive) -> dict[str, Any]:
    source = await source_for(hive, user, name)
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
                **({"saved": True, "governed": not metric.derived.by} if metric.derived else {}),
            }
            for key, metric in catalog.metrics.items()
            if (covered := source.coverage.get(metric.fact)) and source.scope.keys() <= set(catalog.cuts(key))
        ],
        "columns": columns_of(source),
        "followed": [fact.record.plural.en for fact in _open(source, recurring=True).values() if fact.record],
        "ordered": {
            key: sorted((value.name for value in source.values.get(key, ())), key=dimension.position)[:MAX_ORDERED]
            for key, dimension in catalog.dimensions.items()
            if dimension.order and not dimension.personal
        },
        "right_to_records": source.records,
    }


def columns_of(source: Source) -> list[dict[str, Any]]:
    """What a median, a band, a filter on records or a vintage can be of."""
    catalog = source.catalog
    names = dict.fromkeys(name for fact in _open(source) for name in catalog.columns_of(fact))
    return [
        {"name": name, "label": own.label.en, "unit": own.unit, "bands": [f"{edge:f}" for edge in own.bands]}
        for name in names
        if (name in catalog.columns or catalog.metrics[name].each) and (own := catalog.column(name))
    ]


def _open(source: Source, recurring: bool = False) -> dict[str, Fact]:
    return {
        name: source.catalog.facts[name]
        for name, covered in source.coverage.items()
        if not unscoped(source.catalog, name, source.scope) and (covered.recurs or not recurring)
    }
