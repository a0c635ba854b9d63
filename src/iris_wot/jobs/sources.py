"""Opening the data that a run is pinned to, as its requester may see it."""

import asyncio
import json
from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from iris_wot.errors import NotFound
from iris_wot.warehouse.access import Pin, View
from iris_wot.warehouse.layout import DEMO
from iris_wot.warehouse.scope import Scope, normalized, unscoped
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Desk, Stop

if TYPE_CHECKING:
    from iris_wot.questions.glossary import Glossary

MAX_CACHED = 64

# By view and scope. A source may hold many thousand values, and would otherwise cross processes on every visit.
_sources: dict[tuple[View, str], Source] = {}


def pin_in(inputs: Mapping[str, Any]) -> Pin | None:
    return Pin.model_validate(inputs["pin"]) if "pin" in inputs else None


async def open_source(desk: Desk, *, granted: bool = True) -> Source:
    """Unless `granted`, without a right to records that the requester has and a reviewer may lack."""
    scope = normalized(desk.scope)
    source = await source_within(desk, scope, granted=granted)
    closed = all(unscoped(source.catalog, fact, scope) for fact in source.catalog.facts)
    if closed or not all(source.values[dimension] for dimension in scope):
        shown = "; ".join(f"{dimension} = {', '.join(values)}" for dimension, values in scope.items())
        name = source.catalog.name
        raise Stop("denied", f"Your scope ({shown}) covers nothing in catalog {name}. Ask an operator to change it.")
    return source


async def open_glossary(desk: Desk, *, granted: bool = True) -> "Glossary":
    """What the will is read against: the source, with the names that were saved when the run was accepted."""
    return await glossary_over(desk, await open_source(desk, granted=granted))


async def glossary_over(desk: Desk, source: Source) -> "Glossary":
    warehouse, pin = desk.service("warehouse"), pin_in(desk.inputs)
    until = desk.inputs.get("saved", 0) if pin else None
    return await _glossary(warehouse, pin or await warehouse.pin(source.catalog.name), source, until)


async def glossary_at(warehouse: Any, pin: Pin, scope: Scope, until: int | None = None) -> "Glossary":
    return await _glossary(warehouse, pin, await source_at(warehouse, pin, scope), until)


async def _glossary(warehouse: Any, pin: Pin, source: Source, until: int | None) -> "Glossary":
    from iris_wot.questions.glossary import glossary_of

    if until == 0:
        return glossary_of(source, (), None)
    return await asyncio.to_thread(glossary_of, source, await warehouse.saved(pin, until), pin.reader)


async def source_within(desk: Desk, scope: Scope, *, granted: bool = True) -> Source:
    """A run of another web has no pin, and gets today's version of what is open to all."""
    warehouse = desk.service("warehouse")
    try:
        pin = pin_in(desk.inputs) or await warehouse.pin(desk.inputs.get("catalog") or DEMO)
        return await source_at(warehouse, pin, scope, granted=granted)
    except NotFound as error:
        raise Stop("unsupported", str(error)) from error


async def source_at(warehouse: Any, pin: Pin, scope: Scope, *, granted: bool = True) -> Source:
    # The view is asked for every time, since an upload can be taken back.
    view: View = await warehouse.view(pin)
    view = view if granted else view.ungranted()
    if (source := _sources.get(key := (view, json.dumps(scope)))) is None:
        source = _kept(key, await warehouse.read(view, scope))
    return source


async def source_if_granted(warehouse: Any, pin: Pin, scope: Scope) -> Source | None:
    """See `Pins.as_if_granted`. Nothing that is read against it is run or shown."""
    key = await warehouse.view(pin), f"if granted {json.dumps(scope)}"
    source: Source | None = _sources.get(key) or await warehouse.as_if_granted(pin, scope)
    return source if source is None or key in _sources else _kept(key, source)


def _kept(key: tuple[View, str], source: Source) -> Source:
    """Runs that read it side by side all get the first copy, and so share what is built from it."""
    if key not in _sources and len(_sources) >= MAX_CACHED:
        del _sources[next(iter(_sources))]
    return _sources.setdefault(key, source)
