"""The named rules that findings cite. A job may add its own."""

from dataclasses import dataclass
from typing import Literal

from iris_wot.reports.content import Finding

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
UNVERIFIED = Rule("claim-verifiable", "blocker", "Every claim is proved, and every number is accounted for.")
INVENTED = Rule("entity-exists", "blocker", "Everything named is in the data.")
AGREES = Rule("commentary-agrees", "warning", "Commentary names the groups, metric and direction of its figures.")
OUTSIDE = Rule("number-accepted", "warning", "A second person accepts each number that is not from the data.")
TOTALS = Rule("totals-add-up", "blocker", "Groups add up to their total, and a rate equals its parts.", False)
ROWS = Rule("rows-match-summary", "blocker", "The rows shown are the rows that figures come from.", False)
SMALL_CELLS = Rule("small-cells", "blocker", "A withheld group cannot be worked out from the rest.", False)
PRIVATE_DATA = Rule("data-confidential", "blocker", "No group identifies a customer or lies out of scope.", False)
PRIVATE_TEXT = Rule("text-confidential", "blocker", "The prose holds no account, card or contact detail.")
DISCLOSURE = Rule("method-disclosed", "blocker", "The document states its window, definitions and limits.", False)
RISK = Rule("risk-presented", "warning", "A material risk in the data is not left out.")
CAUSE = Rule("cause-flagged", "warning", "A model's commentary claims no cause, since the rows hold none.")
MISLEADING = Rule("wording-fair", "blocker", "No wording leaves a false picture, even where each figure is true.")
ANSWERS = Rule("request-answered", "blocker", "The document answers what was asked, or says what it cannot answer.")
PREMISE = Rule(
    "premise-answered", "blocker", "Where a “why” assumes a change that did not happen, the summary says so."
)
BREACH = Rule("breach-reported", "blocker", "A pack's key messages name every limit that is breached.")
REREAD = Rule("commentary-reread", "warning", "Commentary that was written for another period has been reread.")
RENDERING = Rule("document-matches", "blocker", "The document's prose, cells and marks are the checked ones.")
INERT = Rule("document-inert", "blocker", "The document runs no script and refers to nothing outside.")

RULES = {rule.name: rule for rule in list(globals().values()) if isinstance(rule, Rule)}


def quote(text: str) -> str:
    text = " ".join(text.split())
    return f"“{text if len(text) <= MAX_QUOTE else text[:MAX_QUOTE] + '…'}”"
