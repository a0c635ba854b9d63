"""The member `reconcile`: it reads the cuts of a finished trail, and works out the contributions."""

import asyncio

from iris_wot.jobs.carrying import carry_data
from iris_wot.jobs.explanation.choice import lead_of
from iris_wot.jobs.explanation.contributions import split
from iris_wot.jobs.explanation.figures import first_cut
from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.jobs.explanation.trail import Trail, read_cut, read_cuts
from iris_wot.jobs.fetch import Nothing
from iris_wot.jobs.multipart import put_data
from iris_wot.jobs.parts import MultipartSummary, Part
from iris_wot.jobs.sources import open_source
from iris_wot.wot.agent.desk import Desk

MAX_VIEWS = 5


async def reconcile_change(desk: Desk, args: Nothing) -> dict[str, int]:
    """Read each level of the trail, within the requester's scope. Produces data_result and data_summary."""
    if carry_data(desk):
        return {"levels": desk.produced["data_summary"]["levels"]}
    ask, trail = Inquiry.model_validate(desk.bag["parsed_query"]), Trail.model_validate(desk.bag["trail"])
    source, select = await open_source(desk), desk.service("warehouse").select
    levels = [
        await read_cut(ask, trail.steps[:depth], step.dimension, source, select)
        for depth, step in enumerate(trail.steps)
    ]
    views = await read_cuts(ask, (), _beside(trail), source, select)
    views = await asyncio.to_thread(lambda: [view for view in views if not view.withheld and _tells(view)])
    summary = MultipartSummary.of([*levels, *views], len(levels))
    await put_data(desk, summary, lambda: first_cut(summary))
    return {"levels": len(levels), "other cuts": len(views)}


async def rules(desk: Desk) -> None:
    await desk.call("reconcile_change")


def _tells(view: Part) -> bool:
    return lead_of(view, split(view, view.summary)).surprise > 0


def _beside(trail: Trail) -> list[str]:
    """Other cuts of the whole."""
    return [name for name in trail.views if name != trail.steps[0].dimension][:MAX_VIEWS]
