"""The job of a question that asks why a figure changed."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal

from iris_wot.jobs import interpret
from iris_wot.jobs.explanation.checking import Recomputed
from iris_wot.jobs.explanation.claims import GUIDE, PURPOSE
from iris_wot.jobs.explanation.contributions import shown_lines
from iris_wot.jobs.explanation.dialect import dialect_of
from iris_wot.jobs.explanation.figures import Figures
from iris_wot.jobs.explanation.inquiry import Inquiry, exhibits_of
from iris_wot.jobs.explanation.layout import lay_out
from iris_wot.jobs.explanation.narration import Narration
from iris_wot.jobs.explanation.wording import word
from iris_wot.jobs.multipart import MultipartJob
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.reports.briefing import plain
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.facts import Measured
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.compliance import UnderReview, rules
from iris_wot.reports.content import ChartType, Finding, Presentation, ReportContent, Section
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.draft import Draft
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Recipe
from iris_wot.reports.series import Defined
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.desk import Desk


class ExplanationContent(ReportContent):
    job: Literal["explanation"] = "explanation"


class ExplanationJob(MultipartJob[Inquiry, ExplanationContent]):
    query_schema = Inquiry
    content_schema = ExplanationContent
    purpose = PURPOSE
    guide = GUIDE

    def __init__(self, ask: Inquiry, summary: MultipartSummary, result: DataResult) -> None:
        super().__init__(ask, summary, result)
        parts, dialect = summary.answers(), dialect_of(summary)
        self.material = Material(ask.language, parts[0].catalog.currency, parts, self, dialect)
        self._figures, self._recomputed = Figures(summary, parts[0].names), Recomputed(summary)

    @classmethod
    async def recognise(cls, desk: Desk) -> Inquiry | None:
        return await interpret.explanation(desk)

    def state(self) -> Draft:
        return Draft(Narration(self.ask, self.summary, self.material.parts, self._figures.splits).submission())

    def describe(self) -> Mapping[str, Any]:
        cuts = [
            {
                "part": at,
                "within": part.within,
                "contributions": {x.key: plain(x.contribution) for x in shown},
                "smaller_groups_not_listed": len(own.named) - len(shown),
                "some_are_withheld": part.withheld,
            }
            for at, (part, own) in enumerate(zip(self.summary.parts, self._figures.splits, strict=True))
            for shown in [shown_lines(own)]
        ]
        return {"reading": self.ask.reading, "assumes": self.ask.premise, "cuts": cuts}

    def part_of(self, index: int) -> None:
        return None

    def charts_for(self, index: int, section: Section) -> list[ChartType]:
        return ["table" if exhibits_of(self.summary)[index][0] == "views" else "bar"]

    def layout(self, content: ExplanationContent, shown: Presentation) -> Document:
        return lay_out(self.ask, self.summary, self.material, content, shown)

    def check(self, review: UnderReview) -> Iterable[Finding]:
        premise, said = self.ask.premise, {claim.aspect for claim in review.claims("executive_summary")}
        if premise != "change" and not self._recomputed.went(premise) and f"no_{premise}" not in said:
            issue = f"The question assumes a {premise}, there was none, and the summary does not say so."
            yield rules.PREMISE.finding("executive_summary", issue, f"Open with the draft's “… did not {premise}.”")

    def result_faults(self) -> Iterator[str]:
        return self._recomputed.faults(self.result)

    def recipe(self, claim: Claim) -> Recipe | None:
        return self._figures.recipe(claim)

    def define(self, recipe: Recipe) -> Defined:
        return self._figures.define(recipe)

    def measure(self, claim: Claim) -> Measured:
        return self._recomputed.measure(claim)

    def word(self, claims: Sequence[Claim], wording: Wording, heading: bool) -> Phrased | None:
        return word(self.summary, claims, wording)
