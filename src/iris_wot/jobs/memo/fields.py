"""A memo's `parsed_query` and `report_content`."""

from collections.abc import Mapping
from typing import Any, Literal

from pydantic import field_validator

from iris_wot.documents import Record
from iris_wot.jobs.memo.claims import source
from iris_wot.reports.content import ReportContent
from iris_wot.warehouse.catalog import Language

#: What a section's `chart_columns` may name. The document shows each of them once, whether or not one does.
EXHIBITS = ("ratios", "ownership", "downside")


class ParsedQuery(Record):
    format: Literal[1] = 1
    job: Literal["memo"] = "memo"
    domain: Literal["credit"] = "credit"
    language: Language = "en"
    borrower: str
    reading: str
    assumptions: tuple[str, ...] = ()


class Content(ReportContent):
    job: Literal["memo"] = "memo"
    verdict: str
    """Set by code. It is any text here, so that a reviewer's change to it meets compliance and not a schema."""
    conditions: tuple[str, ...] = ()
    kyc_red_flags: tuple[str, ...] = ()

    @field_validator("figures", mode="before")
    @classmethod
    def _migrate(cls, figures: Any) -> Any:
        return [migrated(each) for each in figures] if isinstance(figures, list | tuple) else figures

    def places(self) -> dict[str, str]:
        places = super().places()
        opening = {place: places[place] for place in ("title", "executive_summary")}
        lists = {"conditions": self.conditions, "kyc_red_flags": self.kyc_red_flags}
        return opening | {f"{name}.{at}": text for name in lists for at, text in enumerate(lists[name])} | places


def migrated(figure: Any) -> Any:
    """A figure of format 1 had `about` in place of a recipe."""
    if not (isinstance(figure, Mapping) and isinstance(figure.get("about"), str)):
        return figure
    kept = {name: value for name, value in figure.items() if name != "about"}
    return {**source(figure["about"]).model_dump(mode="json"), "period": "", **kept}
