"""The claim checker: any prose, in English or French, against one run's data. See docs/claims.md."""

from collections.abc import Sequence

from iris_wot.reports.claims.checker import MAX_TEXT, Checker, ClaimCheck, TextCheck
from iris_wot.reports.claims.figures import recompute
from iris_wot.reports.claims.model import check_text_with_model
from iris_wot.reports.recipes import Figure
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary

__all__ = ["MAX_TEXT", "Checker", "ClaimCheck", "TextCheck", "check_text", "check_text_with_model", "recompute"]


def check_text(text: str, query: Query, summary: DataSummary, figures: Sequence[Figure] = ()) -> TextCheck:
    """`figures` are those that the text may cite. Raises `Invalid` past `MAX_TEXT` characters."""
    return Checker(query, summary, figures).check(text)
