"""The member `charts`, for any job: it settles a chart for each section and renders the document."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import Any

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs.job import Job
from iris_wot.jobs.registry import gather
from iris_wot.reports.briefing import plain
from iris_wot.reports.cells import Cells
from iris_wot.reports.content import ChartType, Presentation, ReportContent, ReportHtml, Section
from iris_wot.reports.document.charts.fit import dimensions_of, groups_of, objection
from iris_wot.reports.document.html import as_html
from iris_wot.wot.agent.desk import Desk
from iris_wot.wot.agent.frames import sample

#: How many of a section's groups a model sees.
GLIMPSE = 8

#: The job, its text, and the kinds that fit each section.
Gathered = tuple[Job[Any], ReportContent, list[list[ChartType]]]


class Choice(Record):
    charts: tuple[ChartType, ...] = Field(description="One kind for each section, in order.")


async def rules(desk: Desk) -> None:
    """The author's choice stands wherever it fits."""
    _, content, fitting = await _gathered(desk)
    pairs = zip(content.sections, fitting, strict=True)
    await desk.call("render_report", charts=[s.chart_type if s.chart_type in fit else fit[0] for s, fit in pairs])


async def routine(desk: Desk) -> None:
    """Where one kind fits each section, there is nothing for a model to choose."""
    _, _, fitting = await _gathered(desk)
    if all(len(fit) == 1 for fit in fitting):
        await rules(desk)


async def briefing(desk: Desk) -> str:
    job, content, fitting = await _gathered(desk)

    def describe(index: int, section: Section) -> str:
        facts: dict[str, Any] = {"kinds_that_fit": fitting[index], "author_suggests": section.chart_type}
        facts |= {"title": section.title, "text": section.content}
        if part := job.part_of(index):
            facts |= _glimpse(section, part.cells)
        return f"Section {index}: {sample(facts, 3_000)}"

    return await asyncio.to_thread(lambda: "\n".join(describe(*pair) for pair in enumerate(content.sections)))


async def render_report(desk: Desk, args: Choice) -> str:
    """Draw one chart for each section and set the document in the house template. The text is not changed."""
    job, content, fitting = await _gathered(desk)
    if len(args.charts) != len(fitting):
        raise Refusal(f"The report has {len(fitting)} sections, so give that many charts, not {len(args.charts)}.")
    faults = []
    for index, (kind, section, fit) in enumerate(zip(args.charts, content.sections, fitting, strict=True)):
        if kind not in fit:
            why = (part := job.part_of(index)) and objection(kind, section, part.cells)
            faults.append(f"Section {index}: no {kind}{f', as {why}' if why else ''}. Use: {', '.join(fit)}.")
    if faults:
        raise Refusal("\n".join(faults))
    return await present(desk, args.charts)


async def present(desk: Desk, charts: Sequence[ChartType], drawings: Mapping[int, str] | None = None) -> str:
    """Produces `report_html`."""
    shown = Presentation(
        question=desk.will,
        charts=dict(enumerate(charts)),
        drawings=dict(drawings or {}),
        run=desk.run,
        lap=desk.lap,
        authors={**desk.authors, "report_html": desk.mind},
        stand_ins=desk.stand_ins,
        notes=desk.notes,
        revision=desk.inputs.get("revision"),
    )
    job, content, _ = await _gathered(desk)
    html = await asyncio.to_thread(lambda: as_html(job.layout(content, shown)))
    desk.put("report_html", ReportHtml(html=html, presentation=shown))
    return f"report_html is in the bag: {len(html):,} characters."


def _glimpse(section: Section, cells: Cells) -> dict[str, Any]:
    groups, metrics = groups_of(section, cells), section.chart_columns
    return {
        "metrics": metrics,
        "by": dimensions_of(section, cells),
        "beside_prior_period": section.chart_prior,
        "groups": len(groups),
        "first_rows": [
            group.keys | {name: plain(group.values.get(name)) for name in metrics} for group in groups[:GLIMPSE]
        ],
    }


async def _gathered(desk: Desk) -> Gathered:
    def read() -> Gathered:
        job = gather(desk.bag, desk.inputs)
        content: ReportContent = job.content(desk.bag)
        return job, content, [job.charts_for(*pair) for pair in enumerate(content.sections)]

    if "gathered" not in desk.scratch:
        desk.scratch["gathered"] = await asyncio.to_thread(read)
    gathered: Gathered = desk.scratch["gathered"]
    return gathered
