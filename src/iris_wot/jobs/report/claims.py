"""Claims about the cells of an answer, with their amounts left for code to fill in."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal

from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import Claim, Kind
from iris_wot.reports.claims.figures import as_recipe, subject_of
from iris_wot.reports.claims.wording.headings import of_chart
from iris_wot.reports.document.charts.fit import best_chart
from iris_wot.reports.draft import DraftSection, Point
from iris_wot.reports.recipes import Cell


def about(answer: Answer, kind: Kind, metric: str, of: Cell, against: Cell | None = None) -> Claim:
    return Claim(kind, metric, of=subject_of(of), against=subject_of(against) if against else None, part=answer.part)


def first_place(answer: Answer, metric: str, cell: Cell, lowest: bool, along: str | None = None) -> Claim:
    """Among all groups or, with `along`, among those that differ from it in that dimension alone."""
    end: Literal["high", "low"] = "low" if lowest else "high"
    return replace(about(answer, "rank", metric, cell), end=end, along=along)


def amount(answer: Answer, claim: Claim) -> Decimal | None:
    """None where the data gives it no meaningful one."""
    return answer.value(recipe) if (recipe := as_recipe(claim)) else None


def point(*claims: Claim) -> list[Point]:
    """One sentence."""
    return [Point(claims=claims)]


def in_paragraphs(*paragraphs: list[Point]) -> tuple[Point, ...]:
    """A point that two paragraphs make, or one makes twice, stands where it first comes."""
    said: list[Point] = []
    points: list[Point] = []
    for lines in paragraphs:
        start = len(points)
        for line in lines:
            if line not in said:
                said.append(line)
                points.append(line.model_copy(update={"opens": len(points) == start}))
    return tuple(points)


def section(
    answer: Answer,
    finding: Claim | None,
    lines: list[Point],
    metrics: tuple[str, ...],
    dimensions: tuple[str, ...],
    prior: bool = False,
) -> DraftSection:
    """Its title is its `finding`, or else says what its chart shows."""
    title = Point(claims=(finding,)) if finding else Point(text=of_chart(answer, metrics, dimensions, prior))
    drafted = DraftSection(
        title=(title,), content=tuple(lines), chart_columns=metrics, chart_dimensions=dimensions, chart_prior=prior
    )
    return drafted.model_copy(update={"chart_type": best_chart(drafted.chart(), answer.cells)})
