"""The grammar of questions, follow-ups and notes. Its goal is a `turn`. docs/questions.md shows how to add to it.

| File | Builds |
| --- | --- |
| measures.py | `phrase`: a metric with the words before and after it |
| filters.py, times.py, breakdowns.py | `adjunct`: `in Lyon`, `since 2024`, `by branch` |
| selections.py | top N and thresholds |
| clauses.py, why.py | `clause`: a whole sentence |
| turns.py, courtesy.py | `turn`: clauses and fragments in a row, with courtesy at its edges |
"""

from iris_wot.questions.grammar import breakdowns, clauses, courtesy, filters, measures, selections, times, turns, why
from iris_wot.questions.grammar.rules import QUESTIONS

__all__ = [
    "QUESTIONS",
    "breakdowns",
    "clauses",
    "courtesy",
    "filters",
    "measures",
    "selections",
    "times",
    "turns",
    "why",
]
