"""The job of a committee pack, and of an overview."""

import asyncio
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, Literal, Self

from pydantic import field_validator

from iris_wot.documents import parse
from iris_wot.jobs.job import Bag
from iris_wot.jobs.multipart import MultipartJob
from iris_wot.jobs.pack import commentary, figures, whole
from iris_wot.jobs.pack.agenda import Agenda, Item
from iris_wot.jobs.pack.appetite import Standing, standing
from iris_wot.jobs.pack.checking import Reassessed
from iris_wot.jobs.pack.claims import GUIDE, PURPOSE, about_limit, limit_of
from iris_wot.jobs.pack.dialect import dialect_of
from iris_wot.jobs.pack.file import PackFile
from iris_wot.jobs.pack.items import items_of
from iris_wot.jobs.pack.layout import lay_out
from iris_wot.jobs.pack.live import LiveFigures
from iris_wot.jobs.pack.narration import submission
from iris_wot.jobs.pack.open_questions import revised
from iris_wot.jobs.pack.reading import agenda_of, denials
from iris_wot.jobs.pack.since_checking import ASPECTS, Rechecked
from iris_wot.jobs.pack.wording import word
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.jobs.sources import glossary_over, open_glossary, open_source, pin_in, source_if_granted
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import Claim
from iris_wot.reports.claims.facts import Measured
from iris_wot.reports.claims.notation import write
from iris_wot.reports.claims.wording import Phrased, Wording
from iris_wot.reports.compliance import UnderReview, rules
from iris_wot.reports.composing import Composer, Text
from iris_wot.reports.content import Finding, Presentation, ReportContent
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.draft import Draft
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Cell, Figure, Recipe
from iris_wot.reports.series import Defined
from iris_wot.warehouse.result import DataResult
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Desk, Stop


class PackContent(ReportContent):
    job: Literal["pack"] = "pack"

    @field_validator("figures")
    @classmethod
    def _limits_by_key(cls, given: tuple[Figure, ...]) -> tuple[Figure, ...]:
        """Format 1 kept a limit's place in `count`."""
        return tuple(
            each.model_copy(update={"of": Cell(keys={"limit": str(each.count)}), "count": None})
            if each.aspect == "limit" and each.count is not None
            else each
            for each in given
        )


class PackJob(MultipartJob[Agenda, PackContent]):
    query_schema = Agenda
    content_schema = PackContent
    purpose = PURPOSE
    guide = GUIDE

    def __init__(self, ask: Agenda, summary: MultipartSummary, result: DataResult) -> None:
        super().__init__(ask, summary, result)
        parts, names = summary.answers(), [limit.name for limit in ask.limits]
        currency = parts[0].catalog.currency
        self.material = Material(ask.language, currency, parts, self, dialect_of(ask), names, filters_in_title=False)
        self._reassessed = Reassessed(ask, summary, result)
        self._rechecked = Rechecked(summary, self._reassessed)
        self.beside = summary.since.answers() if summary.since else ()
        self._remarks: Sequence[commentary.Remark] | None = None

    @classmethod
    def gather(cls, bag: Bag, inputs: Mapping[str, Any]) -> Self:
        job = super().gather(bag, inputs)
        job._remarks = commentary.remarks_in(inputs) if "commentary" in inputs else None
        return job

    @classmethod
    def accept(cls, document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        pack = parse(PackFile, document, "The pack")
        inputs = {"pack": pack.model_dump(mode="json"), **({"catalog": pack.catalog} if pack.catalog else {})}
        return f"{pack.title.to(pack.language)}, {pack.period}", inputs

    @classmethod
    async def recognise(cls, desk: Desk) -> Agenda | None:
        """By the rules alone, so that a saved pack asks the same thing every quarter."""
        if "pack" not in desk.inputs:
            return await revised(desk)
        pack, glossary = PackFile.model_validate(desk.inputs["pack"]), await open_glossary(desk)
        denied = await asyncio.to_thread(denials, pack, glossary.source, await _as_if_granted(desk, glossary.source))
        for question in (*(each.ask for each in pack.sections), *(each.ask for each in pack.limits)):
            if question not in denied and (unusable := glossary.unusable_in(question, pack.language)):
                raise Stop(unusable.outcome, unusable.reason)
        return await asyncio.to_thread(agenda_of, pack, glossary.source, denied)

    @cached_property
    def items(self) -> list[Item]:
        return items_of(self.ask, self.material.parts)

    @cached_property
    def standings(self) -> list[Standing]:
        return [standing(limit, self.material.parts[limit.part]) for limit in self.ask.limits]

    @cached_property
    def live(self) -> LiveFigures:
        return LiveFigures(self.ask, self.material, self.standings)

    def annotated(self, text: Text, composer: Composer) -> Text:
        return text if self._remarks is None else commentary.annotated(text, self._remarks, self.live, composer)

    def state(self) -> Draft:
        return Draft(submission(self.ask, self.material.parts, self.items, self.standings))

    def known_risks(self) -> str:
        breaches = sum(own.status == "breach" for own in self.standings)
        return f"Limits in breach: {breaches}." * bool(breaches)

    def describe(self) -> Mapping[str, Any]:
        limits = [
            {**row, "claim": write(about_limit(self.ask, own.status, at))}
            for at, (row, own) in enumerate(zip(self.result.rows, self.standings, strict=False))
        ]
        sections = [{"heading": item.heading, "part": item.part} for item in self.items]
        overview = {"overview": self.ask.overview.model_dump(include={"whole"})} if self.ask.overview else {}
        return {"reading": self.ask.reading, "limits": limits, "sections": sections, **overview}

    def part_of(self, index: int) -> Answer:
        return self.material.parts[self.items[index].part]

    def layout(self, content: PackContent, shown: Presentation) -> Document:
        return lay_out(self.ask, self.material, self.items, self.standings, content, shown, self.summary.since)

    def check(self, review: UnderReview) -> Iterable[Finding]:
        told = {limit_of(self.ask, claim) for claim in review.claims("executive_summary") if claim.aspect == "breach"}
        for at, (limit, own) in enumerate(zip(self.ask.limits, self._reassessed.limits, strict=True)):
            if own.status == "breach" and at not in told:
                issue = f"The breach of {rules.quote(limit.name)} is not among the key messages."
                fix = f"Keep the draft's claim, or write: {rules.quote(limit.name)} is in breach."
                yield rules.BREACH.finding("executive_summary", issue, fix)
        yield from commentary.findings(review, self.live)

    def result_faults(self) -> Iterator[str]:
        yield from self._reassessed.faults()
        yield from self._rechecked.faults()

    def recipe(self, claim: Claim) -> Recipe | None:
        if claim.aspect == whole.WHOLE:
            return whole.recipe(claim)
        return figures.recipe_of(self.ask, self.standings, claim)

    def define(self, recipe: Recipe) -> Defined:
        return figures.define(self.ask, self.standings, self.material.formats, recipe)

    def measure(self, claim: Claim) -> Measured:
        if claim.aspect == whole.WHOLE:
            return whole.measure(self.ask, self.material.facts, claim)
        return (self._rechecked if claim.aspect in ASPECTS else self._reassessed).measure(claim)

    def word(self, claims: Sequence[Claim], wording: Wording, heading: bool) -> Phrased | None:
        return (whole.word if claims[0].aspect == whole.WHOLE else word)(self.ask, claims, wording)


async def _as_if_granted(desk: Desk, source: Source) -> Source:
    """It only tells what is denied from what does not exist. Nothing that is read against it is run."""
    if source.records:
        return source
    pin = pin_in(desk.inputs) or await desk.service("warehouse").pin(source.catalog.name)
    wider = await source_if_granted(desk.service("warehouse"), pin, source.scope)
    return (await glossary_over(desk, wider or (await open_source(desk)).model_copy(update={"records": True}))).source
