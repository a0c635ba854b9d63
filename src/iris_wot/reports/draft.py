"""What an author hands in: typed claims, which code words, and free text, which is proved or else commentary.

[{"claims": [{"kind": "value", "metric": "lent"}, {"kind": "growth", "metric": "lent"}]}, "Worth a closer look."]
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Annotated

from pydantic import BeforeValidator, Field

from iris_wot.documents import Record
from iris_wot.reports.claims.notation import JsonClaim
from iris_wot.reports.content import ChartType, Section

MAX_CLAIMS, MAX_POINTS, MAX_TEXT = 16, 200, 20_000
#: Of any job. A report has fewer.
MAX_SECTIONS = 24


class Point(Record):
    """Claims that belong in one sentence, or your own words. With both, the words follow the claims."""

    claims: tuple[JsonClaim, ...] = Field(default=(), max_length=MAX_CLAIMS)
    text: str = Field(default="", max_length=MAX_TEXT)
    opens: bool = Field(default=False, description="It starts a new paragraph.")


def _as_points(value: object) -> object:
    items = value if isinstance(value, list | tuple) else [value]
    return [{"text": item} if isinstance(item, str) else item for item in items]


Passage = Annotated[
    tuple[Point, ...],
    Field(max_length=MAX_POINTS),
    BeforeValidator(_as_points, json_schema_input_type=list[Point | str] | Point | str),
]


class DraftSection(Record):
    title: Passage = Field(description="One claim, such as a rank, or a few words.")
    content: Passage
    chart_type: ChartType = "table"
    chart_columns: tuple[str, ...] = Field(description="The metrics to draw: one, except in a table.")
    chart_dimensions: tuple[str, ...] = Field(default=(), description="Part of the breakdown; empty for all of it.")
    chart_prior: bool = Field(default=False, description="Draw the prior period beside this one.")

    def chart(self) -> Section:
        """The section, with no words yet."""
        return Section(**{**dict(self), "title": "", "content": ""})


class Submission(Record):
    title: Passage = Field(default=(), description="Leave it out to keep the draft's.")
    executive_summary: Passage
    sections: tuple[DraftSection, ...] = Field(min_length=1, max_length=MAX_SECTIONS, description="One to a chart.")
    methodology_note: Passage = Field(default=(), description="Usually left out: the document prints its method.")

    def places(self) -> dict[str, tuple[Point, ...]]:
        """In the order of reading."""
        places = {"title": self.title, "executive_summary": self.executive_summary}
        for index, section in enumerate(self.sections):
            places |= {f"sections.{index}.title": section.title, f"sections.{index}.content": section.content}
        return places | {"methodology_note": self.methodology_note}


@dataclass(frozen=True)
class Draft:
    """What a job's rules state. Its free text is code's own and is never read, so it must claim nothing."""

    submission: Submission
    lists: Mapping[str, tuple[tuple[Point, ...], ...]] = field(default_factory=dict)
    """Fields of the job's content that code words whoever the author is. The first `conditions` is at the place
    `conditions.0`."""
    fields: Mapping[str, str] = field(default_factory=dict)
    """Its other fields, such as a `verdict`."""


def is_heading(place: str) -> bool:
    return place.rpartition(".")[2] == "title"
