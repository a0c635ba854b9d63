"""`generate`, for a dossier. The sections are set by its data, and the author words them."""

import asyncio
from dataclasses import dataclass
from typing import Any

from iris_wot.errors import Refusal
from iris_wot.jobs.dossier.author import Author
from iris_wot.jobs.dossier.papers import author_of
from iris_wot.jobs.dossier.worded.book import fill
from iris_wot.jobs.dossier.worded.submission import Submission, as_text, revised, wording_faults
from iris_wot.jobs.revising import Revision
from iris_wot.reports import briefing as layout
from iris_wot.reports.content import ReportContent
from iris_wot.reports.dossier.parts import Content
from iris_wot.reports.draft import Submission as Given
from iris_wot.reports.figures import Undefined
from iris_wot.reports.recipes import Recipe
from iris_wot.wot.agent.desk import Desk
from iris_wot.wot.agent.frames import quote, sample

__all__ = ["briefing", "derive_figure", "rules", "submit_report"]

#: How many figures are offered beyond the draft's, over all parts.
MORE_FIGURES = 240


@dataclass(frozen=True)
class Papers:
    author: Author
    draft: ReportContent
    earlier: Content | None
    renamed: dict[str, str]


async def rules(desk: Desk) -> None:
    draft = (await _papers(desk)).draft
    await desk.call("submit_report", **draft.model_dump(mode="json", include=set(Submission.model_fields)))


async def briefing(desk: Desk) -> str:
    papers = await _papers(desk)
    author, draft = papers.author, papers.draft

    def lay_out() -> str:
        for pen in author.pens:
            fill(pen.book, len(pen.book.figures) + MORE_FIGURES // len(author.pens))
        about = {"language": "French" if author.ask.language == "fr" else "English", "reading": author.ask.reading}
        figures = (quote([name, author.written(figure), figure.label]) for name, figure in author.figures.items())
        blocks = [
            f"{author.guide} Keep the draft's title, and its {len(draft.sections)} sections in their order. A sentence "
            "may cite the figures of one table only, and must name the filter that a figure's label names.",
            f"The request: {sample(about)}",
            "Figures that you may cite, as [id, as written, what it is]:\n"
            + "\n".join(layout.within(figures, 2 * layout.FIGURES_ROOM)),
            f"A plain draft by the rules, in sentences that can be verified: {sample(_words(draft), 40_000)}",
        ]
        if papers.earlier:
            findings = desk.previous.get("compliance_result", {}).get("findings", ())
            blocks.append(layout.sent_back(_words(papers.earlier), findings, papers.renamed))
        if revision := Revision.of(desk):
            blocks.append(revision.briefing() + quote(revision.note))
        return "\n\n".join(blocks)

    return await asyncio.to_thread(lay_out)


async def derive_figure(desk: Desk, args: Recipe) -> dict[str, Any]:
    """From the first part that has it, the widest first. Its label says which that was."""
    author, reasons = (await _papers(desk)).author, []
    for pen in sorted(author.pens, key=lambda pen: (len(pen.query.filters), bool(pen.query.grain))):
        if args.metric in pen.cells.summary.metrics:
            try:
                figure = author.figures[pen.book.add(args).id]
            except Undefined as why:
                reasons.append(str(why))
                continue
            return {"id": figure.id, "write": author.cite(figure), "is": figure.label, "formula": figure.formula}
    raise Refusal(" ".join(dict.fromkeys(reasons)) or f"No table here has the metric {args.metric!r}.")


async def submit_report(desk: Desk, given: Given) -> str:
    args = as_text(given)
    papers = await _papers(desk)
    author, count = papers.author, len(papers.draft.sections)
    if (revision := Revision.of(desk)) and papers.earlier and len(papers.earlier.sections) == count:
        earlier = papers.earlier.model_dump(mode="json", include=set(Submission.model_fields))
        args = Submission.model_validate(revised(revision, earlier, args.model_dump(mode="json"), papers.renamed))
    if len(args.sections) != count:
        raise Refusal(
            f"This {author.job} has {count} sections, in the draft's order, and you gave {len(args.sections)}."
        )
    if faults := wording_faults(args, author.form_faults):
        raise Refusal("\n- ".join(["The form is wrong:", *faults]))
    content = author.finish(ReportContent(**dict(args)))
    desk.put("report_content", content)
    return f"report_content is in the bag, with {len(content.figures)} cited figures."


def _words(content: ReportContent) -> dict[str, Any]:
    return content.model_dump(mode="json", include=set(Submission.model_fields))


async def _papers(desk: Desk) -> Papers:
    def gather() -> Papers:
        author = author_of(desk.bag)
        draft, sent_back = author.draft(), desk.previous.get("report_content")
        if not sent_back:
            return Papers(author, draft, None, {})
        earlier = Content.model_validate(sent_back)
        # A figure names its part by place, which means the same only while the parts ask the same.
        then, now = (
            [p["query"] for p in bag["data_summary"]["parts"]] for bag in ({**desk.bag, **desk.previous}, desk.bag)
        )
        return Papers(author, draft, earlier, author.carry_over(earlier, same_parts=then == now))

    if "papers" not in desk.scratch:
        desk.scratch["papers"] = await asyncio.to_thread(gather)
    papers: Papers = desk.scratch["papers"]
    return papers
