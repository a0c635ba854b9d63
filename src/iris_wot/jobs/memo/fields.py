"""A memo's `parsed_query` and `report_content`."""

from collections.abc import Iterator
from typing import Literal

from iris_wot.documents import Record
from iris_wot.reports.content import ReportContent
from iris_wot.warehouse.result import Number

#: What a section's `chart_columns` may name. The document shows each of them once, whether or not one does.
EXHIBITS = ("ratios", "ownership", "downside")


class ParsedQuery(Record):
    format: Literal[1] = 1
    job: Literal["memo"] = "memo"
    domain: Literal["credit"] = "credit"
    language: Literal["en"] = "en"
    borrower: str
    reading: str
    assumptions: tuple[str, ...] = ()


class Figure(Record):
    id: str
    about: str
    """What it is, as `kind:subject`: `value:CP-1.02`, `amount:ebitda`, `stake:Owner A`."""
    label: str
    value: Number
    unit: Literal["money", "times", "percent", "points"]
    formula: str


class Content(ReportContent):
    job: Literal["memo"] = "memo"
    verdict: str
    """Set by code. It is any text here, so that a reviewer's change to it meets compliance and not a schema."""
    conditions: tuple[str, ...] = ()
    kyc_red_flags: tuple[str, ...] = ()
    figures: tuple[Figure, ...] = ()  # type: ignore[assignment]

    def prose(self) -> Iterator[tuple[str, str]]:
        yield "title", self.title
        yield "executive_summary", self.executive_summary
        yield from ((f"conditions.{index}", text) for index, text in enumerate(self.conditions))
        yield from ((f"kyc_red_flags.{index}", text) for index, text in enumerate(self.kyc_red_flags))
        for index, section in enumerate(self.sections):
            yield f"sections.{index}.title", section.title
            yield f"sections.{index}.content", section.content
        yield "methodology_note", self.methodology_note
