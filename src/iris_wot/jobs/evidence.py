"""What can be asked of any finished document, given its bag: is this prose true, do its figures hold, do they still?"""

import asyncio
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import cached_property
from typing import Any

from iris_wot.documents import Record
from iris_wot.jobs.job import Reread
from iris_wot.jobs.registry import gather
from iris_wot.reports import shapes
from iris_wot.reports.claims import Checker, TextCheck
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.claims.figures import as_claim
from iris_wot.reports.claims.model import Ask, check_text_with_model
from iris_wot.reports.claims.reasons import decimal
from iris_wot.reports.compliance import integrity, of_arithmetic
from iris_wot.reports.content import ReportContent
from iris_wot.reports.material import Material
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import Statement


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
    def __init__(self, bag: Mapping[str, Any]) -> None:
        self._job, self._asked = gather(bag), bag["parsed_query"]
        self._material = self._job.material
        self._content: ReportContent | None = self._job.content(bag) if "report_content" in bag else None
        self._figures = self._content.figures if self._content else ()

    @property
    def statements(self) -> tuple[Statement, ...]:
        parts = (*self._material.parts, *self._job.beside)
        found = (statement for each in parts for statement in each.summary.statements)
        return tuple({statement.model_dump_json(): statement for statement in found}.values())

    @property
    def material(self) -> Material:
        return self._material

    @property
    def figures(self) -> Sequence[Figure]:
        return self._figures

    @property
    def default(self) -> Period | Query | None:
        """What goes without saying in prose about it: its period if it has one of its own, else its first query."""
        if "period" in self._asked:
            return Period.model_validate(self._asked["period"]) if self._asked["period"] else None
        return self._material.parts[0].query if self._material.parts else None

    @property
    def figure_count(self) -> int:
        return len(self._figures) + len(self._job.own_values())

    @cached_property
    def checker(self) -> Checker:
        return self._material.checker(self._figures)

    def check(self, text: str) -> TextCheck:
        return self.checker.check(text)

    async def check_with(self, text: str, ask: Ask) -> TextCheck:
        """A model translates only what is said of a single query."""
        if len(self._material.parts) != 1 or self._material.aspects:
            return await asyncio.to_thread(self.check, text)
        answer = self._material.parts[0]
        return await check_text_with_model(text, answer.query, answer.summary, ask, self._figures)

    def faults(self) -> list[str]:
        """Arithmetic alone, so that a bundle verifies whatever later versions make of its wording."""
        found = of_arithmetic(self._material) or list(self._job.check_data(self._content))
        found += integrity.figures(self._material, self._figures)
        return [f"{finding.place}: {finding.issue}" for finding in found]

    def caveats(self) -> tuple[str, ...]:
        """The figures that match the bundle's rows, where those rows are all that can be had of them."""
        parts, found = self._material.parts, dict[str, list[str]]()
        for figure in (each for each in self._figures if not each.aspect and each.part < len(parts)):
            catalog = parts[figure.part].catalog
            if figure.metric in catalog.metrics and shapes.is_taken_as_read(catalog, figure.metric):
                found.setdefault(catalog.metrics[figure.metric].label.en, []).append(figure.id)
        return tuple(
            f"The {label} ({', '.join(ids)}) cannot be recomputed from the bundle's rows, and is taken as the "
            "warehouse gave it. `iris recheck` reads it again."
            for label, ids in found.items()
        )

    async def recheck(self, warehouse: Any, pin: Pin) -> Recheck:
        return await asyncio.to_thread(self._compare, await self._job.reread(warehouse, pin))

    def _compare(self, today: Reread) -> Recheck:
        restated = []
        for figure in self._figures:
            now = None if figure.part in today.gone else _value(figure, today.facts)
            if now != _value(figure, self._material.facts):
                own = {"id": figure.id, "label": figure.label, "unit": figure.unit}
                restated.append(Restated(**own, published=figure.value, now=now))
        for old, new in zip(self._job.own_values(), self._job.own_values(today), strict=True):
            if old.value is not None and new.value != old.value:
                restated.append(Restated(id=old.id, label=old.label, unit=old.unit, published=old.value, now=new.value))
        return Recheck(figures=self.figure_count, restated=tuple(restated), rows_changed=today.rows_changed)


def _value(figure: Figure, facts: Facts) -> Decimal | None:
    try:
        return decimal(facts.measure(as_claim(figure)).value)
    except Unverifiable:
        return None
