"""A job is one kind of document. `generate`, `charts`, `compliance` and the evidence of a run serve any of them.

    recognise -> (the job's members fetch) -> gather -> state -> layout -> check

See "Adding a job" in docs/jobs.md.
"""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, ClassVar, Generic, Self, TypeVar

from iris_wot.documents import Record, parse
from iris_wot.errors import Invalid
from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.facts import Facts
from iris_wot.reports.compliance import RULES, UnderReview
from iris_wot.reports.compliance.rules import Rule
from iris_wot.reports.composing import Composer, Text
from iris_wot.reports.content import ChartType, Finding, Presentation, ReportContent, Section
from iris_wot.reports.document.blocks import Document
from iris_wot.reports.document.charts.fit import best_chart, fit_charts, form_faults
from iris_wot.reports.draft import Draft
from iris_wot.reports.material import Material
from iris_wot.warehouse.access import Pin
from iris_wot.wot.agent.desk import Desk

Bag = Mapping[str, Any]
Content = TypeVar("Content", bound=ReportContent)


@dataclass(frozen=True)
class Reread:
    """A document's data as it is today."""

    facts: Facts
    rows_changed: int
    gone: frozenset[int] = frozenset()
    """The parts that can no longer be read. What `facts` has in their place is passed over."""


@dataclass(frozen=True)
class OwnValue:
    """A value that a document shows and that is none of its figures, such as what a paper's number was held against."""

    id: str
    label: str
    unit: str
    value: Decimal | None


class Job(ABC, Generic[Content]):
    """An instance is one run's document: its data, and what is particular about writing and checking it."""

    query_schema: ClassVar[type[Record]]
    """Of `parsed_query`, whose `job` is the name that the job is registered under."""
    content_schema: type[Content]
    """Of `report_content`."""
    purpose: ClassVar[str] = ""
    """For a model that writes or reviews it: what it is, and what it must say."""
    guide: ClassVar[str] = ""
    """For a model that writes it: each aspect that its claims can have."""
    rules: ClassVar[Mapping[str, Rule]] = RULES
    """All that its findings may cite."""
    badges: tuple[str, ...] = ()
    """What must head its page, such as `Restricted`."""
    max_sections: ClassVar[int | None] = None
    """With none, an author keeps the draft's sections, in their order."""
    authored: ClassVar[bool] = True
    """If not, its words are all code's own, and no model writes or reviews it."""

    material: Material
    beside: Sequence[Answer] = ()
    """Answers that it holds as evidence, and that no sentence is read against."""

    @classmethod
    def accept(cls, document: Mapping[str, Any]) -> tuple[str, dict[str, Any]]:
        """The will and the inputs of a run on a file that came with the request."""
        raise Invalid("This job takes no file.")

    @classmethod
    async def recognise(cls, desk: Desk) -> Record | None:
        """The `parsed_query`, if code can tell that the run is this job's. What no job recognises is a report."""
        return None

    @classmethod
    @abstractmethod
    def gather(cls, bag: Bag, inputs: Mapping[str, Any]) -> Self:
        """From `parsed_query`, `data_result` and `data_summary`. `inputs` are the run's; a bundle has none."""

    @abstractmethod
    def state(self) -> Draft:
        """What the rules say, as typed claims. A model starts from it."""

    def annotated(self, text: Text, composer: Composer) -> Text:
        """With any words that came with the request. No author is asked about them."""
        return text

    @abstractmethod
    def layout(self, content: Content, shown: Presentation) -> Document: ...

    @abstractmethod
    def check(self, review: UnderReview) -> Iterable[Finding]:
        """What it must say and does not. Every figure, claim and sentence is checked for it."""

    def check_data(self, content: Content | None) -> Iterable[Finding]:
        """Faults in the job's own arithmetic. A bundle is verified by this, so it must not depend on any wording."""
        return ()

    @abstractmethod
    async def reread(self, warehouse: Any, pin: Pin) -> Reread:
        """For a recheck of what was published."""

    def own_values(self, today: Reread | None = None) -> list[OwnValue]:
        """From its own data, or else from `today`. `check_data` must recompute them."""
        return []

    def describe(self) -> Mapping[str, Any]:
        """What a model is shown beside the parts, as JSON."""
        return {}

    def known_risks(self) -> str:
        """For the summary of its compliance result: what is wrong with its subject, and is no fault of its own."""
        return ""

    def part_of(self, index: int) -> Answer | None:
        """The part that a section's chart draws. None where the job draws its own."""
        return self.material.parts[0] if self.material.parts else None

    def chart_faults(self, index: int, section: Section) -> list[str]:
        """What keeps any chart of a section from being drawn."""
        return form_faults(section, part.cells) if (part := self.part_of(index)) else []

    def charts_for(self, index: int, section: Section) -> list[ChartType]:
        """The kinds that fit a section, the best first."""
        if (part := self.part_of(index)) is None:
            return ["table"]
        return list(dict.fromkeys([best_chart(section, part.cells), *fit_charts(section, part.cells)]))

    def content(self, bag: Bag) -> Content:
        return parse(self.content_schema, bag["report_content"], "report_content")
