"""The job of any question that no other job recognises."""

from collections.abc import Iterable, Mapping
from decimal import Decimal
from typing import Any, Self

from iris_wot.documents import parse
from iris_wot.jobs.job import Bag, Job, Reread
from iris_wot.jobs.report import currencies, opening
from iris_wot.jobs.report.layout import lay_out
from iris_wot.jobs.report.outline import outline
from iris_wot.jobs.report.sections import sections
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.compliance import UnderReview, fairness
from iris_wot.reports.content import Finding, Presentation, ReportContent
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.draft import Draft, Point, Submission
from iris_wot.reports.material import Material
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Slice
from iris_wot.wot.agent.desk import Desk, Stop


class ReportJob(Job[ReportContent]):
    query_schema = Query
    content_schema = ReportContent
    max_sections = 12

    def __init__(self, answer: Answer) -> None:
        self.answer = answer
        self.material = Material(answer.query.language, answer.catalog.currency, [answer])

    @classmethod
    async def recognise(cls, desk: Desk) -> Query | None:
        from iris_wot.jobs.interpret import chosen

        return await chosen(desk)

    @classmethod
    def gather(cls, bag: Bag, inputs: Mapping[str, Any]) -> Self:
        query = parse(Query, bag.get("parsed_query"), "parsed_query")
        result = parse(DataResult, bag.get("data_result"), "data_result")
        return cls(Answer(query, result, parse(DataSummary, bag.get("data_summary"), "data_summary")))

    def state(self) -> Draft:
        answer, plan = self.answer, outline(self.answer)
        summary, body = currencies.told(answer, plan) or (opening.summary(answer, plan), sections(answer, plan))
        title = (Point(text=opening.title(answer, plan)),)
        return Draft(Submission(title=title, executive_summary=summary, sections=body))

    def layout(self, content: ReportContent, shown: Presentation) -> Document:
        return lay_out(self.answer, content, shown)

    def check(self, review: UnderReview) -> Iterable[Finding]:
        return fairness.risks(review)

    async def reread(self, warehouse: Any, pin: Pin) -> Reread:
        now = await self._fetch_again(warehouse, pin)
        before, after = _groups(self.answer.summary), _groups(now) if now else {}
        changed = sum(before.get(keys) != after.get(keys) for keys in before.keys() | after.keys())
        facts = Facts.of(self.answer.query, now or self.answer.summary)
        return Reread(facts, changed, gone=frozenset(() if now else (0,)))

    async def _fetch_again(self, warehouse: Any, pin: Pin) -> DataSummary | None:
        """Over the days that the report covered. That later days have come is no restatement."""
        query, then = self.answer.query, self.answer.summary
        source = await warehouse.read(await warehouse.view(pin), then.scope)
        steps = then.steps if len(query.periods) > 1 and not query.grain else (then.current.period,)
        try:
            now = (await fetch(query, source, warehouse.select))[1]
            if _ends(now.current) == _ends(then.current):
                return now
            now = (await fetch(query.model_copy(update={"periods": steps}), source, warehouse.select))[1]
        except Stop:
            return None
        if then.prior is None or (now.prior and _ends(now.prior) == _ends(then.prior)):
            return now
        try:
            earlier = query.model_copy(update={"periods": (then.prior.period,)})
            prior = (await fetch(earlier, source, warehouse.select))[1].current
        except Stop:
            prior = None
        return now.model_copy(update={"prior": prior})


def _ends(part: Slice) -> tuple[object, ...]:
    return part.period, part.opening, part.closing


def _groups(summary: DataSummary) -> dict[tuple[str, ...], Mapping[str, Decimal | None]]:
    return {tuple(group.keys.values()): group.values for group in summary.current.groups or (summary.current.total,)}
