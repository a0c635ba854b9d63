"""`charts`, for a dossier."""

import asyncio

from iris_wot.errors import Refusal
from iris_wot.jobs.charts import Choice, present
from iris_wot.jobs.dossier.author import Author
from iris_wot.jobs.dossier.papers import author_of
from iris_wot.reports.content import ChartType
from iris_wot.reports.dossier.parts import Content
from iris_wot.wot.agent.desk import Desk
from iris_wot.wot.agent.frames import sample

__all__ = ["briefing", "render_report", "rules"]


async def rules(desk: Desk) -> None:
    _, content, fitting = await _papers(desk)
    pairs = zip(content.sections, fitting, strict=True)
    await desk.call("render_report", charts=[s.chart_type if s.chart_type in fit else fit[0] for s, fit in pairs])


async def briefing(desk: Desk) -> str:
    _, content, fitting = await _papers(desk)
    return "\n".join(
        f"Section {index}: "
        + sample({"kinds_that_fit": fit, "author_suggests": own.chart_type, "title": own.title, "text": own.content})
        for index, (own, fit) in enumerate(zip(content.sections, fitting, strict=True))
    )


async def render_report(desk: Desk, args: Choice) -> str:
    _, _, fitting = await _papers(desk)
    if len(args.charts) != len(fitting):
        raise Refusal(f"There are {len(fitting)} sections, so give that many charts, not {len(args.charts)}.")
    if faults := [
        f"Section {index}: no {kind}. Use: {', '.join(fit)}."
        for index, (kind, fit) in enumerate(zip(args.charts, fitting, strict=True))
        if kind not in fit
    ]:
        raise Refusal("\n".join(faults))
    return await present(desk, args.charts)


async def _papers(desk: Desk) -> tuple[Author, Content, list[list[ChartType]]]:
    def gather() -> tuple[Author, Content, list[list[ChartType]]]:
        author, content = author_of(desk.bag), Content.model_validate(desk.bag["report_content"])
        return author, content, [author.charts_for(*pair) for pair in enumerate(content.sections)]

    if "papers" not in desk.scratch:
        desk.scratch["papers"] = await asyncio.to_thread(gather)
    papers: tuple[Author, Content, list[list[ChartType]]] = desk.scratch["papers"]
    return papers
