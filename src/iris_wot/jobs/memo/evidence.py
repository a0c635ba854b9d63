"""What can be asked of a finished memo, given its bag."""

import asyncio
from collections.abc import Mapping
from typing import Any

from iris_wot.credit.assessment import Assessment, Case, assess
from iris_wot.credit.audit import Audit
from iris_wot.documents import parse
from iris_wot.jobs.evidence import Recheck, Restated
from iris_wot.jobs.memo.checks import arithmetic
from iris_wot.jobs.memo.checks.sentences import Checker
from iris_wot.jobs.memo.fields import Content
from iris_wot.jobs.memo.figures import Figures
from iris_wot.reports.claims import TextCheck
from iris_wot.warehouse.result import DataResult, Statement


class Evidence:
    #: A memo reads no warehouse.
    statements: tuple[Statement, ...] = ()

    def __init__(self, bag: Mapping[str, Any]) -> None:
        self.result = parse(DataResult, bag.get("data_result"), "data_result")
        self.summary = parse(Assessment, bag.get("data_summary"), "data_summary")
        self.content = parse(Content, bag["report_content"], "report_content") if "report_content" in bag else None
        self.figures = self.content.figures if self.content else ()
        self._audit = Audit(self.summary.deal, self.summary.policy)

    @property
    def figure_count(self) -> int:
        return len(self.figures)

    def check(self, text: str) -> TextCheck:
        return Checker(self._audit, self.figures).check(text)

    def faults(self) -> list[str]:
        """Arithmetic and the verdict alone, so that a bundle verifies whatever later versions make of its wording."""
        found = arithmetic.of_assessment(self._audit, self.summary, self.result)
        found += arithmetic.of_figures(self._audit, self.figures)
        faults = [f"{finding.place}: {finding.issue}" for finding in found]
        if self.content and self.content.verdict != self._audit.verdict:
            faults.append(f"verdict: The policy's verdict is {self._audit.verdict}.")
        return faults

    async def recheck(self, warehouse: Any, pin: None) -> Recheck:
        """The recorded deal and policy are assessed again. A changed deal or policy calls for a new memo."""
        then = self.summary
        now = await asyncio.to_thread(assess, Case(deal=then.deal, policy=then.policy))
        values = {about: figure.value for about, figure in Figures(now).by_about.items()}
        restated = [
            Restated(id=figure.id, label=figure.label, unit=figure.unit, published=figure.value, now=new)
            for figure in self.figures
            if (new := values.get(figure.about)) != figure.value
        ]
        changed = len(set(now.ratios) - set(then.ratios)) + len(set(now.owners) - set(then.owners))
        return Recheck(figures=len(self.figures), restated=tuple(restated), rows_changed=changed)
