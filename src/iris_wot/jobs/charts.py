"""The member `charts`: it settles a chart for each section and renders the document."""

import asyncio
from dataclasses import dataclass

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs.jobs import by_job
from iris_wot.reports.cells import Cells
from iris_wot.reports.content import ChartType, ReportContent, ReportHtml, Section
from iris_wot.reports.document.charts.fit import best_chart, dimensions_of, fit_charts, groups_of, objection
from iris_wot.reports.document.html import Provenance, render
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary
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


def settle(section: Section, cells: Cells) -> ChartType:
    """The author's choice stands wherever it fits."""
    return best_chart(section, cells) if objection(section.chart_type, section, cells) else section.chart_type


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
    html = await asyncio.to_thread(_render, desk, papers, args.charts)
    desk.put("report_html", ReportHtml(html=html))
    return f"report_html is in the bag: {len(html):,} characters."


def _render(desk: Desk, papers: Papers, kinds: tuple[ChartType, ...]) -> str:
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
    return render(
        desk.will,
        Query.model_validate(desk.bag["parsed_query"]),
        DataResult.model_validate(desk.bag["data_result"]),
        cells.summary,
        content.model_copy(update={"sections": tuple(sections)}),
        provenance(desk),
    )


def provenance(desk: Desk) -> Provenance:
    authors = {**desk.authors, "report_html": desk.mind}
    return Provenance(desk.run, desk.lap, authors, desk.stand_ins, desk.notes, desk.inputs.get("revision"))


async def _papers(desk: Desk) -> Papers:
    def gather() -> Papers:
        summary = DataSummary.model_validate(desk.bag["data_summary"])
        return Papers(ReportContent.model_validate(desk.bag["report_content"]), Cells(summary))

    if "papers" not in desk.scratch:
        desk.scratch["papers"] = await asyncio.to_thread(gather)
    papers: Papers = desk.scratch["papers"]
    return papers
