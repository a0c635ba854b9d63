"""An explanation's `parsed_query`."""

from typing import Literal

from iris_wot.jobs.parts import MultipartQuery, MultipartSummary
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query

Exhibit = Literal["bridge", "effects", "views"]


class Inquiry(MultipartQuery):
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


def exhibits_of(summary: MultipartSummary) -> list[tuple[Exhibit, int]]:
    """What each section shows, and of which part."""
    first = summary.parts[0].summary
    effects: list[tuple[Exhibit, int]] = [("effects", 0)] * (first.catalog.metrics[first.metrics[0]].kind == "ratio")
    views: list[tuple[Exhibit, int]] = [("views", summary.levels)] * (len(summary.parts) > summary.levels)
    return [("bridge", 0), *effects, *(("bridge", level) for level in range(1, summary.levels)), *views]
