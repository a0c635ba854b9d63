"""The member `generate`, for any job. An author states claims, and code supplies their words and numbers."""

import asyncio
from typing import Any

from pydantic import Field

from iris_wot.errors import Refusal
from iris_wot.jobs.registry import REPORT, gather, job_class, job_of
from iris_wot.jobs.revising import COMMENTARY, EarlierLap, Revision
from iris_wot.jobs.writing import Writing
from iris_wot.reports import briefing as blocks
from iris_wot.reports.compliance import UnderReview, of_text, verdict
from iris_wot.reports.composing import Faulty
from iris_wot.reports.content import ReportContent, Writer
from iris_wot.reports.draft import Submission
from iris_wot.reports.figures import Undefined, style
from iris_wot.reports.recipes import Recipe
from iris_wot.wot.agent.desk import RULES, Desk
from iris_wot.wot.agent.frames import quote, sample


class Trial(Submission):
    submit_if_clean: bool = Field(default=True, description="Hand it in at once if nothing is found.")


async def rules(desk: Desk) -> None:
    draft = (await _writing(desk)).draft.submission
    await desk.call("submit_report", **draft.model_dump(mode="json", exclude_defaults=True))


async def routine(desk: Desk) -> None:
    """A reviewer's own words need no author, and some jobs have none."""
    if not job_class(job_of(desk.bag["parsed_query"])).authored:
        await rules(desk)
    elif (revision := Revision.of(desk)) and (revision.text is not None or revision.place == COMMENTARY):
        await rules(desk)
        desk.mind = desk.authors.get("report_content", desk.mind)


async def briefing(desk: Desk) -> str:
    writing = await _writing(desk)
    job, revision = writing.job, Revision.of(desk)

    def lay_out() -> str:
        fixed = f"Keep the draft's {len(writing.draft.submission.sections)} sections, in their order."
        parts = [job.purpose, job.guide, fixed * (job.max_sections is None), *blocks.data(job.material)]
        if about := job.describe():
            parts.append(f"About this document: {sample(dict(about), 20_000)}")
        parts += [blocks.figures(job.material), blocks.draft(writing.draft.submission, writing.composer.by_rules)]
        if earlier := writing.earlier:
            findings = desk.previous.get("compliance_result", {}).get("findings", ())
            words = writing.job.content(desk.previous).places()
            parts.append(blocks.sent_back(words, findings, earlier.renamed))
        parts.append(f"{revision.briefing()}{quote(revision.note)}" if revision else "")
        return "\n\n".join(filter(None, parts))

    return await asyncio.to_thread(lay_out)


async def derive_figure(desk: Desk, args: Recipe) -> dict[str, Any]:
    """Have code compute a figure that the list lacks, to cite in your own words. A typed claim never needs this.

    A cell's `keys` map dimensions to values, spelled as in the rows; no keys is the total, and `prior` is the prior
    window. A step of a trend is the key `period`.
    """
    material = (await _writing(desk)).job.material
    try:
        figure = await asyncio.to_thread(material.figures.add, args)
    except Undefined as why:
        raise Refusal(str(why)) from why
    written = material.formats.short(figure.value, style(figure))
    return {"id": figure.id, "write": f"{written} [{figure.id}]", "is": figure.label, "formula": figure.formula}


async def try_report(desk: Desk, args: Trial) -> dict[str, Any] | str:
    """See how a report reads, which sentences are commentary, and what compliance would find in its text.

    If it finds nothing the report is handed in, and you are done. Otherwise mend it and try again.
    """
    writing = await _writing(desk)
    try:
        content = await _content(desk, writing, args)
    except Faulty as faults:
        return f"Nothing was handed in. {faults}"
    review = UnderReview(writing.job.material, content)
    found = await asyncio.to_thread(lambda: verdict([*of_text(review), *writing.job.check(review)]).findings)
    if args.submit_if_clean and not found:
        return _hand_in(desk, content)
    return {
        "handed_in": False,
        "findings": [finding.model_dump(exclude={"source"}) for finding in found],
        "commentary": [sentence.text for _, sentence in review.sentences if sentence.commentary],
        "reads": content.places(),
    }


async def submit_report(desk: Desk, args: Submission) -> str:
    """Hand in the whole report as it is, such as one whose warnings you accept. A blocker will send it back."""
    try:
        return _hand_in(desk, await _content(desk, await _writing(desk), args))
    except Faulty as faults:
        raise Refusal(str(faults)) from faults


def _hand_in(desk: Desk, content: ReportContent) -> str:
    desk.put("report_content", content)
    return f"report_content is in the bag, with {len(content.figures)} cited figures."


async def _content(desk: Desk, writing: Writing[ReportContent], submission: Submission) -> ReportContent:
    by = None if desk.mind == RULES else Writer(kind="model", name=desk.mind)
    return await asyncio.to_thread(writing.content, submission, by)


async def _writing(desk: Desk) -> Writing[ReportContent]:
    def begin() -> Writing[ReportContent]:
        plain = desk.mind == RULES and not desk.previous and job_of(desk.bag["parsed_query"]) == REPORT
        writing, revision = Writing(gather(desk.bag, desk.inputs), drafted_only=plain), Revision.of(desk)
        if desk.previous.get("report_content"):
            author = desk.authors.get("report_content", RULES)
            writing.earlier = EarlierLap(writing.job.content(desk.previous), author, writing.composer, revision)
            writing.applied = bool(revision and revision.is_applied(desk.previous))
        return writing

    if "writing" not in desk.scratch:
        desk.scratch["writing"] = await asyncio.to_thread(begin)
    writing: Writing[ReportContent] = desk.scratch["writing"]
    return writing
