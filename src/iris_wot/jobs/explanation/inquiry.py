"""An explanation's `parsed_query`."""

from typing import Literal

from iris_wot.reports.dossier.parts import Ask, Dossier
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query

Exhibit = Literal["bridge", "effects", "views"]


class Inquiry(Ask):
    job: Literal["explanation"] = "explanation"
    query: Query
    """The metric, its filters, the two periods, and any breakdown that the user chose."""
    before: Period
    now: Period
    premise: Literal["rise", "fall", "change"] = "change"
    """What the question takes for granted."""

    @property
    def metric(self) -> str:
        return self.query.metrics[0]


def layout(dossier: Dossier) -> list[tuple[Exhibit, int]]:
    """What each section shows, and of which part."""
    first = dossier.parts[0].summary
    effects: list[tuple[Exhibit, int]] = [("effects", 0)] * (first.catalog.metrics[first.metrics[0]].kind == "ratio")
    views: list[tuple[Exhibit, int]] = [("views", dossier.levels)] * (len(dossier.parts) > dossier.levels)
    return [("bridge", 0), *effects, *(("bridge", level) for level in range(1, dossier.levels)), *views]
