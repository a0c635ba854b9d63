"""The member `probe`: at the end of the trail, it tries every remaining dimension. No model has a say in it."""

import asyncio

from iris_wot.jobs.explanation.choice import Lead, lead_of
from iris_wot.jobs.explanation.contributions import split
from iris_wot.jobs.explanation.inquiry import Inquiry
from iris_wot.jobs.explanation.trail import Survey, Trail, read_cut, read_cuts
from iris_wot.jobs.fetch import Nothing
from iris_wot.jobs.parts import Part
from iris_wot.jobs.sources import open_source
from iris_wot.wot.agent.desk import Desk, Stop

#: A survey reads two statements for each dimension.
MAX_DIMENSIONS = 24


async def survey_cuts(desk: Desk, args: Nothing) -> dict[str, int]:
    """Cut the change by each dimension that is left, within the requester's scope. Produces survey."""
    ask, trail = Inquiry.model_validate(desk.bag["parsed_query"]), Trail.model_validate(desk.bag["trail"])
    source, select = await open_source(desk), desk.service("warehouse").select
    whole = await read_cut(ask, (), None, source, select)
    catalog = whole.summary.catalog
    if not all(
        each and each.total.values[ask.metric] is not None for each in (whole.summary.prior, whole.summary.current)
    ):
        label = catalog.metrics[ask.metric].label.en
        raise Stop("unsupported", f"The {label} cannot be given for both periods, so there is no change to explain.")
    taken = {step.dimension for step in trail.steps}
    # A survey reaches reviewers and spans, so it cuts by people only where the question does.
    own = [name for name in catalog.cuts(ask.metric) if name in source.catalog.dimensions]
    unasked = trail.views if trail.steps else own
    known = (*ask.query.dimensions[:-1], *(name for name in unasked if not catalog.dimensions[name].personal))
    left = [name for name in dict.fromkeys(known) if name not in taken][:MAX_DIMENSIONS]
    parts = await read_cuts(ask, trail.steps, left, source, select)
    leads = await asyncio.to_thread(lambda: [lead for part in parts if (lead := _lead(part, whole))])
    leads.sort(key=lambda lead: (lead.restates, not lead.paradox, -lead.surprise, lead.withheld))
    desk.put("survey", Survey(leads=tuple(leads)))
    return {lead.dimension: lead.surprise for lead in leads}


async def rules(desk: Desk) -> None:
    await desk.call("survey_cuts")


def _lead(part: Part, whole: Part) -> Lead | None:
    own, metric = part.summary, part.summary.metrics[0]
    if own.catalog.metrics[metric].kind == "distinct":
        # One customer may be in several groups. Such a cut has no contributions.
        for each in filter(None, (own.prior, own.current)):
            if part.withheld or sum(group.values[metric] or 0 for group in each.groups) != each.total.values[metric]:
                return None
    shares = split(part, whole.summary)
    return lead_of(part, shares) if shares.named and len(shares.lines) > 1 else None
