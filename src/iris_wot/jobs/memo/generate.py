"""The member `generate`, for a memo. The author has the prose; code sets the verdict, conditions and red flags."""

import asyncio
from dataclasses import dataclass

from iris_wot.credit.assessment import Assessment
from iris_wot.errors import Refusal
from iris_wot.jobs.dossier.worded.submission import Submission, as_text, revised, wording_faults
from iris_wot.jobs.memo.author import Author
from iris_wot.jobs.memo.checks.scan import phrases
from iris_wot.jobs.memo.fields import EXHIBITS, Content
from iris_wot.jobs.memo.figures import Figures
from iris_wot.jobs.revising import Revision
from iris_wot.reports.citations import CITATION
from iris_wot.reports.content import Section
from iris_wot.reports.draft import Submission as Given
from iris_wot.wot.agent.desk import Desk
from iris_wot.wot.agent.frames import quote, sample

_GUIDE = f"""\
This is a credit memo, in English, for a credit committee. Code has decided the verdict, and adds the conditions, the \
KYC red flags and all tables itself. You write the title, the summary and the sections, and hand them in with \
submit_report. Do not call derive_figure.

The summary must give the verdict, each breach with its value and whether it is severe, each rule that cannot be \
assessed, and each KYC finding. Put first what weighs most. Never qualify, excuse or play down a breach or a finding.

Code reads a memo more strictly than a report. Use only the words listed below, numbers as the figures give them, and \
names as the draft spells them; any other word sends the memo back. Name the ratio or owner in each sentence. Begin a \
sentence on the downside with "In the downside case". Beside the draft's forms you may write:
- "RATIO is N against a minimum of N, with headroom of N." "RATIO and RATIO pass." "RATIO needs N less debt."
- "EBITDA is N." "OWNER directly holds N of COMPANY." "OWNER and OWNER are verified."

A section's chart_columns names the exhibit that goes under it, one of {", ".join(EXHIBITS)}, or is empty."""


@dataclass(frozen=True)
class Papers:
    assessment: Assessment
    figures: Figures
    draft: Content


async def rules(desk: Desk) -> None:
    await desk.call("submit_report", **_own((await _papers(desk)).draft))


async def briefing(desk: Desk) -> str:
    papers = await _papers(desk)
    figures = {figure.label: papers.figures.cited(about) for about, figure in papers.figures.by_about.items()}
    facts = papers.assessment.model_dump(mode="json", include={"verdict", "ratios", "breaches", "kyc_findings"})
    parts = [
        _GUIDE,
        f"Words: {quote([phrase for listed in phrases().values() for phrase in listed])}",
        f"The assessment: {sample(facts, 20_000)}",
        f"Figures: {sample(figures, 20_000)}",
        f"A plain draft, which passes: {quote(_own(papers.draft))}",
    ]
    if earlier := desk.previous.get("report_content"):
        findings = desk.previous.get("compliance_result", {}).get("findings", [])
        parts.append(f"The memo that was sent back: {quote(_own(Content.model_validate(earlier)))}")
        parts.append(f"Its findings: {sample(findings, 20_000)}")
    if revision := Revision.of(desk):
        parts.append(revision.briefing() + quote(revision.note))
    return "\n\n".join(parts)


async def submit_report(desk: Desk, given: Given) -> str:
    args = as_text(given)
    papers = await _papers(desk)
    named = [name for section in args.sections for name in section.chart_columns]

    def of_exhibit(index: int, section: Section) -> list[str]:
        wrong = any(name not in EXHIBITS or named.count(name) > 1 for name in section.chart_columns)
        return [f"chart_columns may name only {', '.join(EXHIBITS)}, each once in the memo."] * wrong

    if faults := wording_faults(args, of_exhibit):
        raise Refusal("\n- ".join(["The memo's form is wrong:", *faults]))
    content = papers.draft.model_copy(update=dict(args))
    if revision := Revision.of(desk):
        content = Content.model_validate(
            revised(revision, desk.previous["report_content"], content.model_dump(mode="json"), {})
        )
    cited = {id for _, text in content.prose() for id in CITATION.findall(text)}
    figures = tuple(figure for figure in papers.figures.by_about.values() if figure.id in cited)
    desk.put("report_content", content.model_copy(update={"figures": figures}).model_dump(mode="json"))
    return f"report_content is in the bag, with {len(figures)} cited figures."


def _own(content: Content) -> dict[str, object]:
    return content.model_dump(mode="json", include=set(Submission.model_fields))


async def _papers(desk: Desk) -> Papers:
    def gather() -> Papers:
        assessment = Assessment.model_validate(desk.bag["data_summary"])
        figures = Figures(assessment)
        return Papers(assessment, figures, Author(assessment, figures).draft())

    if "papers" not in desk.scratch:
        desk.scratch["papers"] = await asyncio.to_thread(gather)
    papers: Papers = desk.scratch["papers"]
    return papers
