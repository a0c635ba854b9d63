"""`report_content`, `report_html` and `compliance_result`."""

import re
from collections.abc import Iterable
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record, optional
from iris_wot.reports.claims.notation import JsonClaim
from iris_wot.reports.recipes import Figure

ChartType = Literal["bar", "line", "pie", "table", "heatmap", "waterfall", "curves", "concentration"]


class Writer(Record):
    kind: Literal["person", "model"]
    name: str
    """A user's name, or a model's id."""
    in_pack: bool = optional(False)
    """They wrote it into a pack, where it outlives the period. No number of theirs is tied by its value alone."""
    carried_from: str = optional("")
    """The other period that they wrote it for, until someone has reread it."""


class Number(Record):
    """A number in commentary."""

    text: str
    status: Literal["cited", "tied", "asked", "outside", "unchecked", "untied"]
    """`asked` is the query's own threshold or top N. `outside` is a person's word that it is not from the data, which
    a second person accepts, as they do one that is `unchecked`. `untied` is held."""
    figure: str | None = None


class Sentence(Record):
    """Proved if its whole meaning is claims that hold. Any other sentence is commentary."""

    text: str
    """As it is shown, citations included."""
    claims: tuple[JsonClaim, ...] = ()
    by: Writer | None = None
    """Who chose the words. None where code did: it worded the claims, or made a heading from the query."""
    proved: bool = False
    """Of a writer's words: the checker read them whole, and found them true."""
    numbers: tuple[Number, ...] = ()
    opens: bool = False
    """It starts a new paragraph."""

    @property
    def commentary(self) -> bool:
        return self.by is not None and not (self.proved or self.claims)


class Section(Record):
    title: str
    content: str
    chart_type: ChartType
    chart_columns: tuple[str, ...]
    """The metrics to draw."""
    chart_dimensions: tuple[str, ...] = ()
    """The breakdown to draw them by; empty for the query's own."""
    chart_prior: bool = False
    """Draw the prior period beside this one."""


class ReportContent(Record):
    format: Literal[1, 2] = 1
    """Format 1 has no `sentences`."""
    title: str
    executive_summary: str
    sections: tuple[Section, ...]
    methodology_note: str = ""
    """The author's own words. The document adds the window, definitions and sources itself."""
    figures: tuple[Figure, ...] = ()
    """Those that the text cites."""
    sentences: dict[str, tuple[Sentence, ...]] = Field(default_factory=dict)
    """By place, the sentences that its text is made of."""

    def places(self) -> dict[str, str]:
        """The text, by place."""
        places = {"title": self.title, "executive_summary": self.executive_summary}
        for index, section in enumerate(self.sections):
            places |= {f"sections.{index}.title": section.title, f"sections.{index}.content": section.content}
        return places | {"methodology_note": self.methodology_note}

    def passage(self, place: str, text: str) -> tuple[Sentence, ...]:
        """A place's sentences. Format 1 kept its checked text alone, which stands as one for each paragraph."""
        if (sentences := self.sentences.get(place)) and joined(sentences) == text:
            return sentences
        return tuple(Sentence(text=each, opens=True) for each in paragraphs(text))


def paragraphs(text: str) -> list[str]:
    return [each for each in map(str.strip, re.split(r"\n\s*\n", text)) if each]


def joined(sentences: Iterable[Sentence]) -> str:
    return "".join(("\n\n" if each.opens else " ") + each.text for each in sentences).lstrip()


class Presentation(Record):
    """What a document holds beyond its data and its text. With those, it is enough to lay the document out again."""

    question: str = ""
    charts: dict[int, ChartType] = Field(default_factory=dict)
    """By section, the kind that was chosen. Elsewhere the author's own stands if it fits, and else the best one."""
    drawings: dict[int, str] = Field(default_factory=dict)
    """By section, the SVG that a model's code drew."""
    run: str = ""
    lap: int = 1
    authors: dict[str, str] = Field(default_factory=dict)
    """Who wrote each field: a model's id, or `rules`."""
    stand_ins: dict[str, str] = Field(default_factory=dict)
    """For each agent whose rules stood in for its model, why."""
    notes: tuple[str, ...] = ()
    revision: dict[str, str | None] | None = None
    """What a reviewer asked of one place: `by`, `place`, `text` and `note`."""


class ReportHtml(Record):
    """`report_html`: the self-contained document."""

    html: str = Field(min_length=1)
    presentation: Presentation | None = None
    """Format 1 kept none."""


class Finding(Record):
    rule: str
    severity: Literal["blocker", "warning"]
    place: str
    """`title`, `executive_summary`, `sections.0.content`, `report_html` and so on."""
    issue: str
    fix: str
    source: Literal["code", "model"] = "code"


class ComplianceResult(Record):
    format: Literal[1] = 1
    status: Literal["pass", "revise", "reject"]
    """`pass` exactly when no finding is a blocker."""
    findings: tuple[Finding, ...] = ()
    summary: str = ""
    known_risks: str = optional("")
    """What is wrong with the report's subject, and is no fault of its own. The summary ends with it."""
