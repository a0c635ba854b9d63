"""The named rules that every finding cites, and the papers that they are applied to."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

from iris_wot.reports.claims import MAX_TEXT, Checker
from iris_wot.reports.claims.checker import Checked
from iris_wot.reports.content import Finding, ReportContent
from iris_wot.reports.document.blocks import Document
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary

MAX_QUOTE = 300


@dataclass(frozen=True)
class Rule:
    name: str
    severity: Literal["blocker", "warning"]
    requires: str
    mendable: bool = True
    """False where no rewording can help, so that the report is rejected."""

    def finding(self, place: str, issue: str, fix: str) -> Finding:
        return Finding(rule=self.name, severity=self.severity, place=place, issue=issue, fix=fix)


FIGURE = Rule("figure-recomputes", "blocker", "Each figure equals its recomputation from the rows.")
CITATION = Rule("citation-matches", "blocker", "Each citation names a figure, and the number before it is that figure.")
CONTRADICTED = Rule("claim-holds", "blocker", "No claim is contradicted by the rows.")
UNVERIFIED = Rule("claim-verifiable", "blocker", "No number, ranking or direction is left without proof.")
INVENTED = Rule("entity-exists", "blocker", "Everything named is in the data.")
WORDING = Rule("wording-readable", "warning", "Code can account for every word of a sentence.")
TOTALS = Rule("totals-add-up", "blocker", "Groups add up to their total, and a rate equals its parts.", False)
ROWS = Rule("rows-match-summary", "blocker", "The rows shown are the rows that figures come from.", False)
SMALL_CELLS = Rule("small-cells", "blocker", "A withheld group cannot be worked out from the rest.", False)
PRIVATE_DATA = Rule("data-confidential", "blocker", "No group identifies a customer or lies out of scope.", False)
PRIVATE_TEXT = Rule("text-confidential", "blocker", "The prose holds no account, card or contact detail.")
DISCLOSURE = Rule("method-disclosed", "blocker", "The document states its window, definitions and limits.", False)
RISK = Rule("risk-presented", "warning", "A material risk in the data is not left out.")
CAUSE = Rule("cause-flagged", "warning", "The prose claims no cause, since the rows hold none.")
PREMISE = Rule(
    "premise-answered", "blocker", "Where a “why” assumes a change that did not happen, the summary says so."
)
BREACH = Rule("breach-reported", "blocker", "A pack's key messages name every limit that is breached.")
RENDERING = Rule("document-matches", "blocker", "The document's prose, cells and marks are the checked ones.")
INERT = Rule("document-inert", "blocker", "The document runs no script and refers to nothing outside.")

RULES = {rule.name: rule for rule in list(globals().values()) if isinstance(rule, Rule)}


@dataclass(frozen=True)
class Papers:
    query: Query
    result: DataResult
    summary: DataSummary
    content: ReportContent
    html: str
    document: Callable[[], Document] | None = None
    """Lays it out, which needs sound data."""

    @cached_property
    def checker(self) -> Checker:
        return Checker(self.query, self.summary, self.content.figures)

    @cached_property
    def prose(self) -> dict[str, str]:
        """The author's words, by place."""
        content = self.content
        places = {"title": content.title, "executive_summary": content.executive_summary}
        for index, section in enumerate(content.sections):
            places |= {f"sections.{index}.title": section.title, f"sections.{index}.content": section.content}
        return places | {"methodology_note": content.methodology_note}

    @cached_property
    def sentences(self) -> list[tuple[str, Checked]]:
        def read() -> Iterator[tuple[str, Checked]]:
            for place, text in self.prose.items():
                if len(text) <= MAX_TEXT:
                    yield from ((place, sentence) for sentence in self.checker.sentences(text))

        return list(read())


def quote(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + '…'}”"
