"""Opening the catalog that a run is about, as its requester may see it."""

import json

from iris_wot.errors import NotFound
from iris_wot.warehouse.scope import normalized, unscoped
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.store import DEMO
from iris_wot.wot.agent.desk import Desk, Stop

MAX_CACHED = 64

# By version and scope. A source may hold many thousand values, and would otherwise cross processes on every visit.
_sources: dict[tuple[str, str], Source] = {}


async def open_source(desk: Desk) -> Source:
    warehouse = desk.service("warehouse")
    name = desk.inputs.get("catalog") or DEMO
    scope = normalized(desk.scope)
    try:
        source = _sources.get((await warehouse.version(name), json.dumps(scope)))
    except NotFound as error:
        raise Stop("unsupported", str(error)) from error
    if source is None:
        source = await warehouse.source(name, scope)
        if len(_sources) >= MAX_CACHED:
            del _sources[next(iter(_sources))]
        _sources[source.version, json.dumps(scope)] = source
    closed = all(unscoped(source.catalog, fact, scope) for fact in source.catalog.facts)
    if closed or not all(source.values[dimension] for dimension in scope):
        shown = "; ".join(f"{dimension} = {', '.join(values)}" for dimension, values in scope.items())
        raise Stop("denied", f"Your scope ({shown}) covers nothing in catalog {name}. Ask an operator to change it.")
    return source
