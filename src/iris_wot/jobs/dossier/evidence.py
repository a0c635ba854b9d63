"""What can be asked of a finished dossier, given its bag. It answers as a report's evidence does."""

import asyncio
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from iris_wot.jobs.dossier.papers import auditor_of
from iris_wot.jobs.evidence import Recheck, Restated
from iris_wot.reports.claims import TextCheck
from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.reasons import decimal
from iris_wot.reports.dossier.auditor import Auditor
from iris_wot.reports.dossier.parts import Dossier, Part, PartFigure
from iris_wot.warehouse.access import Pin
from iris_wot.warehouse.result import Statement
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop

__all__ = ["Evidence"]


class Evidence:
    def __init__(self, bag: Mapping[str, Any]) -> None:
        self._bag, self._auditor = bag, auditor_of(bag)

    @property
    def statements(self) -> tuple[Statement, ...]:
        return self._auditor.dossier.statements

    @property
    def figure_count(self) -> int:
        return len(self._auditor.content.figures)

    def check(self, text: str) -> TextCheck:
        return self._auditor.check(text)

    def faults(self) -> list[str]:
        """Arithmetic alone, so that a bundle verifies whatever later versions make of its wording."""
        found = self._auditor.unsound(private=False) or self._auditor.figure_faults()
        return [f"{finding.place}: {finding.issue}" for finding in found]

    async def recheck(self, warehouse: Any, pin: Pin) -> Recheck:
        then = self._auditor
        source = await warehouse.read(await warehouse.view(pin), then.dossier.parts[0].summary.scope)
        parts = [await _again(part, source, warehouse) for part in then.dossier.parts]
        return await asyncio.to_thread(self._compare, parts)

    def _compare(self, parts: list[Part | None]) -> Recheck:
        then = self._auditor
        pairs = list(zip(then.dossier.parts, parts, strict=True))
        now = auditor_of(
            {**self._bag, "data_summary": Dossier.of((new or old for old, new in pairs), then.dossier.levels)}
        )
        restated = []
        for figure in then.content.figures:
            gone = parts[figure.part] is None or (bool(then.dossier.levels) and parts[0] is None)
            if (new := None if gone else _value(now, figure)) != _value(then, figure):
                own = {"id": figure.id, "label": figure.label, "unit": figure.unit}
                restated.append(Restated(**own, published=figure.value, now=new))
        changed = 0
        for before, after in ((_groups(old), _groups(new)) for old, new in pairs):
            changed += sum(before.get(keys) != after.get(keys) for keys in before.keys() | after.keys())
        return Recheck(figures=self.figure_count, restated=tuple(restated), rows_changed=changed)


async def _again(part: Part, source: Source, warehouse: Any) -> Part | None:
    """Over the days that it covered. That later days have come is no restatement."""
    query, prior = part.query.model_copy(update={"periods": (part.summary.current.period,)}), part.summary.prior
    try:
        now = await Part.read(query, source, warehouse.select, prior.period if prior else None)
    except Stop:
        return None
    return now.model_copy(update={"within": part.within})


def _value(auditor: Auditor, figure: PartFigure) -> Decimal | None:
    try:
        return decimal(auditor.measure(figure)[0])
    except (Unverifiable, ZeroDivisionError):
        return None


def _groups(part: Part | None) -> dict[tuple[Any, ...], Mapping[str, Decimal | None]]:
    slices = filter(None, (part.summary.current, part.summary.prior)) if part else ()
    return {(at, *g.keys.values()): g.values for at, each in enumerate(slices) for g in each.groups or (each.total,)}
