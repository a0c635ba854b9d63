"""How `interpret` sets about a run. A deal, a pack, a "why" or a name to save is read by code, and needs no model."""

from iris_wot.jobs import interpret
from iris_wot.jobs.carrying import carried_reading
from iris_wot.jobs.naming import take_naming
from iris_wot.jobs.pack import open_questions
from iris_wot.jobs.registry import JOBS, job_class
from iris_wot.wot.agent.desk import Desk


async def recognise(desk: Desk) -> None:
    if (parsed := await carried_reading(desk)) is not None:
        desk.put("parsed_query", parsed)
        return
    await take_naming(desk)
    for job in JOBS:
        if (parsed := await job_class(job).recognise(desk)) is not None:
            desk.put("parsed_query", parsed)
            return


async def rules(desk: Desk) -> None:
    await (desk.call("submit_overview") if await open_questions.is_open(desk) else interpret.rules(desk))


async def briefing(desk: Desk) -> str:
    return await (open_questions.briefing if await open_questions.is_open(desk) else interpret.briefing)(desk)
