"""What the investigation has chosen so far, what the last probe found, and how one cut is read."""

import asyncio

from iris_wot.documents import Record
from iris_wot.jobs.explanation.choice import Lead
from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.jobs.parts import Part
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.query import Filter
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop


class Step(Record):
    dimension: str
    into: str | None = None
    """The group that the next step looks into."""


class Trail(Record):
    """`trail`."""

    version: str
    steps: tuple[Step, ...] = ()
    views: tuple[str, ...] = ()
    """The dimensions that are worth a look, the most telling first."""


class Survey(Record):
    """`survey`: every cut that could come next."""

    leads: tuple[Lead, ...]


async def read_cut(ask: Inquiry, path: tuple[Step, ...], dimension: str | None, source: Source, select: Select) -> Part:
    within = tuple((step.dimension, step.into or "") for step in path)
    filters = (*ask.query.filters, *(_filter(*step, source) for step in within))
    shape = {"dimensions": (dimension,) if dimension else (), "periods": (ask.now,), "filters": filters, "reading": ""}
    part = await Part.read(ask.query.model_copy(update=shape), source, select, ask.before)
    return part.model_copy(update={"within": within})


async def read_cuts(
    ask: Inquiry, path: tuple[Step, ...], dimensions: list[str], source: Source, select: Select
) -> list[Part]:
    """Side by side. A cut that is too large, or whose groups or total are withheld, is left out."""

    async def read(dimension: str) -> Part | None:
        try:
            part = await read_cut(ask, path, dimension, source, select)
        except Stop:
            return None
        return part if part.summary.prior and not part.summary.withholds(by=()) else None

    return [part for part in await asyncio.gather(*map(read, dimensions)) if part]


def _filter(dimension: str, shown: str, source: Source) -> Filter:
    """A report tells namesakes apart by adding their key."""
    if dimension in source.catalog.dimensions and (label := source.catalog.dimensions[dimension].key_label):
        value = next(v for v in source.values[dimension] if shown in (v.name, f"{v.name} ({label} {v.key})"))
        return Filter(dimension=dimension, values=(value.name,), keys=(value.key or "",))
    return Filter(dimension=dimension, values=(shown,))
