"""The job of a tie-out. Its document is the paper itself, so it has no author."""

from collections.abc import Iterable, Iterator, Mapping
from decimal import Decimal
from typing import Any, Self

from iris_wot.documents import parse
from iris_wot.jobs.job import Bag, Job, OwnValue, Reread
from iris_wot.jobs.multipart import read_again
from iris_wot.jobs.tieout.fields import Errand, TieOutContent, TieOutSummary, reference, table_of
from iris_wot.jobs.tieout.layout import lay_out
from iris_wot.jobs.tieout.words import phrases
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.reasons import decimal
from iris_wot.reports.compliance import UnderReview, rules
from iris_wot.reports.content import Finding, Presentation
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.draft import Draft, Submission
from iris_wot.reports.material import Material
from iris_wot.reports.words import words
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.result import DataResult
from iris_wot.wot.agent.desk import Desk


class TieOutJob(Job[TieOutContent]):
    query_schema = Errand
    content_schema = TieOutContent
    authored = False

    def __init__(self, errand: Errand, summary: TieOutSummary, result: DataResult) -> None:
        self.errand, self.summary, self.result = errand, summary, result
        answers = [Answer(part.query, part.result, part.summary, at) for at, part in enumerate(summary.parts)]
        currency = summary.origin.currency
        self.material = Material(errand.language, currency, answers, proper_names=[errand.file], filters_in_title=False)
        self.badges = (words(errand.language)["restricted"],) * summary.origin.restricted

    @classmethod
    async def recognise(cls, desk: Desk) -> Errand | None:
        if "paper" not in desk.inputs:
            return None
        # Every run passes here, and the engine brings the readers of Word and PowerPoint with it.
        from iris_wot.jobs.tieout.member import errand_of

        return await errand_of(desk)

    @classmethod
    def gather(cls, bag: Bag, inputs: Mapping[str, Any]) -> Self:
        return cls(
            parse(Errand, bag.get("parsed_query"), "parsed_query"),
            parse(TieOutSummary, bag.get("data_summary"), "data_summary"),
            parse(DataResult, bag.get("data_result"), "data_result"),
        )

    def state(self) -> Draft:
        say = phrases(self.errand.language)
        section = {"title": say["the_paper"], "content": say["how"], "chart_columns": ()}
        draft = {"title": self.errand.title, "executive_summary": say["lead"], "sections": [section]}
        return Draft(Submission.model_validate(draft))

    def part_of(self, index: int) -> None:
        return None

    def layout(self, content: TieOutContent, shown: Presentation) -> Document:
        return lay_out(self.errand, self.summary, self.material, content, shown)

    def check(self, review: UnderReview) -> Iterable[Finding]:
        """A faithful tie-out of a faulty paper passes."""
        return ()

    def known_risks(self) -> str:
        counts = self.summary.counts
        left = {"differing from the data": counts["differs"], "untied": counts["untied"]}
        told = ", ".join(f"{count:,} {how}" for how, count in left.items() if count)
        return told and f"Of the paper's numbers: {told}."

    def check_data(self, content: TieOutContent | None) -> Iterable[Finding]:
        return [
            rules.TOTALS.finding("data_summary", issue, "No wording can mend this. Send the paper again.")
            for issue in self._faults()
        ]

    def own_values(self, today: Reread | None = None) -> list[OwnValue]:
        facts, gone = (today.facts, today.gone) if today else (self.material.facts, frozenset())

        def value(at: int) -> Decimal | None:
            basis = self.summary.numbers[at].basis
            try:
                known = basis and gone.isdisjoint(basis.parts)
                return decimal(basis.value(lambda claim: facts.measure(claim).value)) if basis and known else None
            except Unverifiable:
                return None

        return [
            OwnValue(reference(at), number.reading or number.place, number.unit, value(at))
            for at, number in enumerate(self.summary.numbers)
            if number.value is not None
        ]

    async def reread(self, warehouse: Any, pin: Pin) -> Reread:
        now, changed = await read_again(self.summary.parts, warehouse, pin) if self.summary.parts else ([], 0)
        kept = [new or old for old, new in zip(self.summary.parts, now, strict=True)]
        facts = Facts([(part.query, part.summary) for part in kept], self.summary.origin.currency)
        return Reread(facts, changed, frozenset(at for at, part in enumerate(now) if part is None))

    def _faults(self) -> Iterator[str]:
        from iris_wot.jobs.tieout import tying

        numbers, passages = self.summary.numbers, self.summary.paper.passages
        yield from tying.faults(numbers, self.summary.parts)
        reached = (0, 0)
        for each in numbers:
            text = passages[each.passage].text if 0 <= each.passage < len(passages) else ""
            if (each.passage, each.start) < reached or not each.text or text[each.start : each.end] != each.text:
                yield f"{each.place}: {each.text} does not stand there in the paper."
            if each.status in ("tied", "differs") and each.value is None:
                yield f"{each.place}: {each.text} is marked {each.status}, and was held against no figure."
            reached = (each.passage, each.end)
        if self.result != table_of(numbers):
            yield "data_result does not list these numbers."
