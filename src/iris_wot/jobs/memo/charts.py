"""The member `charts`, for a memo. Its exhibits are always the same, so there is nothing to choose."""

from iris_wot.jobs.charts import Choice, present
from iris_wot.wot.agent.desk import Desk


async def rules(desk: Desk) -> None:
    await desk.call("render_report", charts=[])


async def briefing(desk: Desk) -> str:
    return "This is a credit memo, whose exhibits are fixed. Call render_report with an empty list of charts."


async def render_report(desk: Desk, args: Choice) -> str:
    return await present(desk, ())
