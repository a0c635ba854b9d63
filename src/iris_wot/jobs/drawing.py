"""`charts: generated`: the model writes the code that draws each chart. The document's text stays the house's."""

import asyncio
from typing import Any

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs import charts
from iris_wot.jobs.documents import document_of
from iris_wot.jobs.registry import REPORT, job_of
from iris_wot.reports import drawings
from iris_wot.reports.content import Presentation
from iris_wot.reports.document.blocks import Chart, walk
from iris_wot.wot.agent.desk import RULES, Desk
from iris_wot.wot.agent.frames import sample
from iris_wot.wot.agent.sandbox import run_sandboxed

MAX_FAILURES = 2
_DRAWN = ("bar", "column", "line", "pie")


class Code(Record):
    code: str = Field(max_length=50_000, description="Python that defines draw(chart).")


class Nothing(Record):
    pass


async def briefing(desk: Desk) -> str:
    if job_of(desk.bag["parsed_query"]) != REPORT or not (data := await _data(desk)):
        return f"No chart here is drawn by code: call render_report.\n{await charts.briefing(desk)}"
    return "\n".join(f"draw is called with: {sample(chart, 6_000)}" for chart in data.values())


async def generate_code(desk: Desk, args: Code) -> str:
    """Hand in the drawing code, in place of any before it. Then call run_code, in the same reply."""
    desk.scratch["code"] = args.code
    return "The code is kept."


async def run_code(desk: Desk, args: Nothing) -> str:
    """Run draw on each chart in a sandbox, check the labels, and produce the document."""
    if "code" not in desk.scratch or job_of(desk.bag["parsed_query"]) != REPORT:
        raise Refusal("There is no code to run. Call generate_code first, or render_report for the house charts.")
    try:
        drawn = await _draw(desk)
    except Refusal as failure:
        desk.scratch["failures"] = desk.scratch.get("failures", 0) + 1
        if desk.scratch["failures"] < MAX_FAILURES:
            raise
        desk.stand_ins[desk.agent] = f"{desk.mind}: its drawing code failed twice"
        desk.mind = RULES
        await charts.rules(desk)
        return f"{failure}\nThe house renderer has taken over."
    await charts.present(desk, (), drawn)
    return f"report_html is in the bag, with {len(drawn)} drawn charts."


async def _draw(desk: Desk) -> dict[int, str]:
    data = await _data(desk)
    code = f"{desk.scratch['code']}\n[draw(chart) for chart in charts]"
    svgs = await run_sandboxed(code, {"charts": list(data.values())})
    if not isinstance(svgs, list) or len(svgs) != len(data):
        raise Refusal("The code must leave `charts` as it is given.")
    return {index: drawings.accept(svg, chart) for (index, chart), svg in zip(data.items(), svgs, strict=True)}


async def _data(desk: Desk) -> dict[int, dict[str, Any]]:
    """By section. A table is not drawn, and the charts of analyses are the house's."""
    document = await asyncio.to_thread(document_of, desk.bag, Presentation())
    found = (block for block in walk(document.blocks) if isinstance(block, Chart))
    found = (chart for chart in found if chart.kind in _DRAWN and not chart.plot.colours)
    return {int(chart.spot["section"]): drawings.chart_data(chart) for chart in found}
