"""The member `charts`: it settles a chart for each section and renders the document."""

import asyncio
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs.documents import document_of
from iris_wot.jobs.jobs import by_job
from iris_wot.reports.cells import Cells
from iris_wot.reports.content import ChartType, Presentation, ReportContent, ReportHtml, Section
from iris_wot.reports.document.charts.fit import dimensions_of, fit_charts, groups_of, objection, settle
from iris_wot.reports.document.html import as_html
from iris_wot.warehouse.result import DataSummary
from iris_wot.wot.agent.desk import Desk
from iris_wot.wot.agent.frames import sample

#: How many of a section's groups a model sees.
GLIMPSE = 8


@dataclass(frozen=True)
class Papers:
    content: ReportContent
    cells: Cells


class Choice(Record):
    charts: tuple[ChartType, ...] = Field(description="One kind for each section, in order.")


@by_job
async def rules(desk: Desk) -> None:
    papers = await _papers(desk)
    kinds = await asyncio.to_thread(lambda: [settle(section, papers.cells) for section in papers.content.sections])
    await desk.call("render_report", charts=kinds)


@by_job
async def briefing(desk: Desk) -> str:
    papers = await _papers(desk)

    def describe(index: int, section: Section) -> str:
        groups = groups_of(section, papers.cells)
        facts = {
            "kinds_that_fit": fit_charts(section, papers.cells),
            "author_suggests": section.chart_type,
            "metrics": section.chart_columns,
            "by": dimensions_of(section, papers.cells),
            "beside_prior_period": section.chart_prior,
            "groups": len(groups),
            "title": section.title,
            "text": section.content,
            "first_rows": [
                group.keys
                | {name: None if (v := group.values.get(name)) is None else str(v) for name in section.chart_columns}
                for group in groups[:GLIMPSE]
            ],
        }
        return f"Section {index}: {sample(facts, 3_000)}"

    return await asyncio.to_thread(lambda: "\n".join(describe(*pair) for pair in enumerate(papers.content.sections)))


@by_job
async def render_report(desk: Desk, args: Choice) -> str:
    """Draw one chart for each section and set the document in the house template. The text is not changed."""
    papers = await _papers(desk)
    await asyncio.to_thread(_require_fit, papers, args.charts)
    return await present(desk, args.charts)


def _require_fit(papers: Papers, kinds: tuple[ChartType, ...]) -> None:
    content, cells = papers.content, papers.cells
    if len(kinds) != len(content.sections):
        raise Refusal(f"The report has {len(content.sections)} sections, so give that many charts, not {len(kinds)}.")
    sections = [old.model_copy(update={"chart_type": kind}) for old, kind in zip(content.sections, kinds, strict=True)]
    if faults := [
        f"Section {index}: no {section.chart_type}, as {why}. Use: {', '.join(fit_charts(section, cells))}."
        for index, section in enumerate(sections)
        if (why := objection(section.chart_type, section, cells))
    ]:
        raise Refusal("\n".join(faults))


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
    html = await asyncio.to_thread(lambda: as_html(document_of(desk.bag, shown)))
    desk.put("report_html", ReportHtml(html=html, presentation=shown))
    return f"report_html is in the bag: {len(html):,} characters."


async def _papers(desk: Desk) -> Papers:
    def gather() -> Papers:
        summary = DataSummary.model_validate(desk.bag["data_summary"])
        return Papers(ReportContent.model_validate(desk.bag["report_content"]), Cells(summary))

    if "papers" not in desk.scratch:
        desk.scratch["papers"] = await asyncio.to_thread(gather)
    papers: Papers = desk.scratch["papers"]
    return papers
