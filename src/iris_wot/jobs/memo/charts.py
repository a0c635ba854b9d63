"""The member `charts`, for a memo. Its exhibits are always the same, so there is nothing to choose."""

import asyncio

from iris_wot.credit.assessment import Assessment
from iris_wot.jobs.charts import Choice, provenance
from iris_wot.jobs.memo.document import render
from iris_wot.jobs.memo.fields import Content, ParsedQuery
from iris_wot.wot.agent.desk import Desk


async def rules(desk: Desk) -> None:
    await desk.call("render_report", charts=[])


async def briefing(desk: Desk) -> str:
    return "This is a credit memo, whose exhibits are fixed. Call render_report with an empty list of charts."


async def render_report(desk: Desk, args: Choice) -> str:
    def set_out() -> str:
        query, content = ParsedQuery.model_validate(desk.bag["parsed_query"]), desk.bag["report_content"]
        assessment = Assessment.model_validate(desk.bag["data_summary"])
        return render(desk.will, query, assessment, Content.model_validate(content), provenance(desk))

    html = await asyncio.to_thread(set_out)
    desk.put("report_html", {"html": html})
    return f"report_html is in the bag: {len(html):,} characters."
