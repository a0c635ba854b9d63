"""`report_content`, `report_html` and `compliance_result`."""

from decimal import Decimal
from typing import Literal

from pydantic import Field

from iris_wot.documents import Record

ChartType = Literal["bar", "line", "pie", "table"]


class Cell(Record):
    """A place in `data_summary`: a group (every dimension), a subtotal (one of two) or the total (none)."""

    keys: dict[str, str] = Field(default_factory=dict)
    prior: bool = False


class Recipe(Record):
    """What a figure is, apart from its value.

    | kind | value |
    | --- | --- |
    | value | the metric at `of` |
    | share | `of` / `against`, which defaults to the total |
    | top_share | the `count` largest groups along `dimension`, over the total |
    | rank | the place of `of` among groups of the same dimensions; 1 is the largest, and ties share a place |
    | difference | `of` - `against`; in points for a rate |
    | growth | (`of` - `against`) / `against` |
    | multiple | `of` / `against` |
    | count | how many values of `dimension` have the metric available |
    """

    kind: Literal["value", "share", "top_share", "rank", "difference", "growth", "multiple", "count"]
    metric: str
    of: Cell = Cell()
    against: Cell | None = None
    dimension: str | None = None
    count: int | None = None


class Figure(Recipe):
    """A number computed by code. Prose cites it after the number: `412.5 M€ [F12]`."""

    id: str = Field(pattern=r"^F[1-9][0-9]*$")
    value: Decimal
    """Signed, in base units. `percent` and `points` are fractions."""
    unit: Literal["money", "count", "percent", "points", "number", "times", "rank"]
    period: str
    label: str
    formula: str
    rows: tuple[int, ...] = ()
    """Its sources among the slice's groups, by place. Empty for all of them."""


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
    format: Literal[1] = 1
    title: str
    executive_summary: str
    sections: tuple[Section, ...]
    methodology_note: str = ""
    """The author's own words. The document adds the window, definitions and sources itself."""
    figures: tuple[Figure, ...] = ()
    """Those that the text cites."""


class ReportHtml(Record):
    """`report_html`: the self-contained document."""

    html: str = Field(min_length=1)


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
