"""What can be asked of a finished report, given its bag: is this prose true, do its figures hold, do they still?"""

from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from iris_wot.documents import Record, parse
from iris_wot.errors import Invalid
from iris_wot.reports.claims import TextCheck, check_text, recompute
from iris_wot.reports.claims.model import Ask, check_text_with_model
from iris_wot.reports.compliance import Papers, data, integrity
from iris_wot.reports.content import ReportContent
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.fetching import fetch
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Statement
from iris_wot.wot.agent.desk import Stop

_BLANK = {"title": "", "executive_summary": "", "sections": ()}


class Restated(Record):
    id: str
    label: str
    unit: str
    published: Decimal
    now: Decimal | None
    """None where today's data no longer gives the figure."""


class Recheck(Record):
    figures: int
    restated: tuple[Restated, ...]
    rows_changed: int
    """Groups that were added, removed or changed, whether or not the text cites them."""


class Evidence:
    """For a report on one query. Other jobs offer the same methods."""

    def __init__(self, bag: Mapping[str, Any]) -> None:
        self.query = parse(Query, bag.get("parsed_query"), "parsed_query")
        self.result = parse(DataResult, bag.get("data_result"), "data_result")
        self.summary = parse(DataSummary, bag.get("data_summary"), "data_summary")
        self.content = parse(ReportContent, bag.get("report_content", _BLANK), "report_content")

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self.summary.statements

    @property
    def figure_count(self) -> int:
        return len(self.content.figures)

    def check(self, text: str) -> TextCheck:
        return check_text(text, self.query, self.summary, self.content.figures)

    async def check_with(self, text: str, ask: Ask) -> TextCheck:
        return await check_text_with_model(text, self.query, self.summary, ask, self.content.figures)

    def faults(self) -> list[str]:
        """Arithmetic alone, so that a bundle verifies whatever later versions make of its wording."""
        papers = Papers(self.query, self.result, self.summary, self.content, "")
        found = [*data.rows(papers), *data.totals(papers), *integrity.figures(papers)]
        return [f"{finding.place}: {finding.issue}" for finding in found]

    async def recheck(self, warehouse: Any, pin: Pin) -> Recheck:
        then, now = self.summary, await self._fetch_again(warehouse, pin)
        values = [(figure, _value(figure, then), now and _value(figure, now)) for figure in self.content.figures]
        restated = [
            Restated(id=figure.id, label=figure.label, unit=figure.unit, published=figure.value, now=new)
            for figure, old, new in values
            if old != new
        ]
        before, after = _groups(then), _groups(now) if now else {}
        changed = sum(before.get(keys) != after.get(keys) for keys in before.keys() | after.keys())
        return Recheck(figures=len(values), restated=tuple(restated), rows_changed=changed)

    async def _fetch_again(self, warehouse: Any, pin: Pin) -> DataSummary | None:
        """Over the days that the report covered. That later days have come is no restatement."""
        source = await warehouse.read(await warehouse.view(pin), self.summary.scope)
        then = self.summary
        steps = then.steps if len(self.query.periods) > 1 and not self.query.grain else (then.current.period,)
        try:
            now = (await fetch(self.query, source, warehouse.select))[1]
            if (now.current.period, now.current.closing) == (then.current.period, then.current.closing):
                return now
            now = (await fetch(self.query.model_copy(update={"periods": steps}), source, warehouse.select))[1]
        except Stop:
            return None
        if then.prior is None:
            return now
        try:
            earlier = self.query.model_copy(update={"periods": (then.prior.period,)})
            prior = (await fetch(earlier, source, warehouse.select))[1].current
        except Stop:
            prior = None
        return now.model_copy(update={"prior": prior})


def _value(figure: Figure, summary: DataSummary) -> Decimal | None:
    try:
        return recompute(figure, summary)
    except Invalid:
        return None


def _groups(summary: DataSummary) -> dict[tuple[str, ...], Mapping[str, Decimal | None]]:
    return {tuple(group.keys.values()): group.values for group in summary.current.groups or (summary.current.total,)}
