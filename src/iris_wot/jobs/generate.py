"""The member `generate`: it writes the report, and code supplies every number."""

import asyncio
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs.jobs import by_job
from iris_wot.jobs.report.standard import standard_figures
from iris_wot.jobs.revising import Revision
from iris_wot.reports import briefing as layout
from iris_wot.reports.citations import with_figures
from iris_wot.reports.content import ReportContent, Section
from iris_wot.reports.document.charts.fit import form_faults
from iris_wot.reports.figures import Book, Undefined, style
from iris_wot.reports.recipes import Recipe
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary
from iris_wot.wot.agent.desk import Desk
from iris_wot.wot.agent.frames import quote

MAX_SECTIONS = 12
MAX_TITLE = 2_000
MAX_TEXT = 20_000


@dataclass(frozen=True)
class Papers:
    query: Query
    book: Book
    draft: ReportContent
    earlier: ReportContent | None
    renamed: dict[str, str]


class Submission(Record):
    title: str = Field(max_length=MAX_TITLE, description="Specific and dated.")
    executive_summary: str = Field(max_length=MAX_TEXT, description="Plain text; a blank line starts a paragraph.")
    sections: tuple[Section, ...] = Field(
        min_length=1,
        max_length=2 * MAX_SECTIONS,  # a pack may have more than a report
        description="One for each chart. chart_columns are metric names. chart_dimensions picks part of the query's "
        "breakdown, or is empty for all of it. chart_prior draws the prior period beside this one.",
    )
    methodology_note: str = Field(
        default="", max_length=MAX_TEXT, description="Usually empty: the document prints the window and definitions."
    )


@by_job
async def rules(desk: Desk) -> None:
    draft = (await _papers(desk)).draft
    await desk.call("submit_report", **draft.model_dump(mode="json", include=set(Submission.model_fields)))


async def routine(desk: Desk) -> None:
    """A reviewer's own words need no author."""
    if (revision := Revision.of(desk)) and revision.text is not None:
        await rules(desk)
        desk.mind = desk.authors.get("report_content", desk.mind)


@by_job
async def briefing(desk: Desk) -> str:
    papers = await _papers(desk)

    def lay_out() -> str:
        result = DataResult.model_validate(desk.bag["data_result"])
        text = layout.briefing(papers.query, result, papers.book, papers.draft)
        if papers.earlier is None:
            return text
        findings = desk.previous.get("compliance_result", {}).get("findings", ())
        text = f"{text}\n\n{layout.revision(papers.earlier, findings, papers.renamed)}"
        return f"{text}\n\n{revision.briefing()}{quote(revision.note)}" if (revision := Revision.of(desk)) else text

    return await asyncio.to_thread(lay_out)


@by_job
async def derive_figure(desk: Desk, args: Recipe) -> dict[str, Any]:
    """Have code compute a figure that the list lacks, and get the id to cite it by.

    A cell's `keys` map dimensions to values, spelled as in the rows; no keys is the total, and `prior` is the prior
    window. A step of a trend is the key `period`.
    """
    book = (await _papers(desk)).book
    try:
        figure = await asyncio.to_thread(book.add, args)
    except Undefined as why:
        raise Refusal(str(why)) from why
    written = book.names.formats.short(figure.value, style(figure))
    return {"id": figure.id, "write": f"{written} [{figure.id}]", "is": figure.label, "formula": figure.formula}


@by_job
async def submit_report(desk: Desk, args: Submission) -> str:
    """Hand in the whole report. The figures that it cites are attached for you; compliance checks each claim."""
    papers = await _papers(desk)
    book = papers.book
    if revision := Revision.of(desk):
        earlier = {name: desk.previous["report_content"][name] for name in Submission.model_fields}
        args = Submission.model_validate(revision.apply(earlier, args.model_dump(mode="json"), papers.renamed))
    faults = wording_faults(args, lambda _, section: form_faults(section, book.cells))
    faults += [f"A report has at most {MAX_SECTIONS} sections."] * (len(args.sections) > MAX_SECTIONS)
    if faults:
        raise Refusal("\n- ".join(["The report's form is wrong:", *faults]))
    content = with_figures(ReportContent(**dict(args)), book.figures)
    desk.put("report_content", content)
    return f"report_content is in the bag, with {len(content.figures)} cited figures."


def wording_faults(args: Submission, of_chart: Callable[[int, Section], list[str]]) -> list[str]:
    faults = [f"{name} is empty." for name in ("title", "executive_summary") if not getattr(args, name).strip()]
    for index, section in enumerate(args.sections):
        own = of_chart(index, section)
        if not (section.title.strip() and section.content.strip()):
            own.append("It needs a title and content.")
        if len(section.title) > MAX_TITLE or len(section.content) > MAX_TEXT:
            own.append(f"Shorten it: a title may have {MAX_TITLE:,} characters, and content {MAX_TEXT:,}.")
        faults += [f"sections.{index}: {fault}" for fault in own]
    return faults


async def _papers(desk: Desk) -> Papers:
    def gather() -> Papers:
        query = Query.model_validate(desk.bag["parsed_query"])
        book, draft = standard_figures(query, DataSummary.model_validate(desk.bag["data_summary"]))
        sent_back = desk.previous.get("report_content")
        earlier = ReportContent.model_validate(sent_back) if sent_back else None
        return Papers(query, book, draft, earlier, layout.carry_over(earlier, book) if earlier else {})

    if "papers" not in desk.scratch:
        desk.scratch["papers"] = await asyncio.to_thread(gather)
    papers: Papers = desk.scratch["papers"]
    return papers
