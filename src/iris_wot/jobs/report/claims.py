"""Claims about the cells of an answer, with their amounts left for code to fill in."""

from dataclasses import replace
from decimal import Decimal
from typing import Literal

from iris_wot.reports.answer import Answer
from iris_wot.reports.claims.claim import Claim, Kind
from iris_wot.reports.claims.figures import as_recipe, subject_of
from iris_wot.reports.draft import Point
from iris_wot.reports.recipes import Cell


def about(answer: Answer, kind: Kind, metric: str, of: Cell, against: Cell | None = None) -> Claim:
    return Claim(kind, metric, of=subject_of(of), against=subject_of(against) if against else None, part=answer.part)


def first_place(answer: Answer, metric: str, cell: Cell, lowest: bool) -> Claim:
    end: Literal["high", "low"] = "low" if lowest else "high"
    return replace(about(answer, "rank", metric, cell), end=end)


def amount(answer: Answer, claim: Claim) -> Decimal | None:
    """None where the data gives it no meaningful one."""
    return answer.value(recipe) if (recipe := as_recipe(claim)) else None


def point(*claims: Claim) -> list[Point]:
    """One sentence."""
    return [Point(claims=claims)]


def in_paragraphs(*paragraphs: list[Point]) -> tuple[Point, ...]:
    return tuple(line.model_copy(update={"opens": at == 0}) for lines in paragraphs for at, line in enumerate(lines))
