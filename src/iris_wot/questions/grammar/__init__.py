"""The grammar of questions, follow-ups and notes. Its goal is a `turn`. docs/questions.md shows how to add to it.

| Files | Build |
| --- | --- |
| measures, phrases | `phrase`: a metric with the words before and after it |
| operands, aggregates, ratios, shares, changes, movements | `formula`: a measure that the catalog lacks |
| conditions, bands, ranges, records | Filters on records, and breakdowns that the catalog lacks |
| values, filters, exclusions, periods, times, breakdowns, views | `adjunct`: `in Lyon`, `since 2024`, `by branch` |
| rankings, thresholds, selections | `selection`: `the top 5 branches by deposits` |
| verbs, counts, amounts, clauses, comparisons, which, why | `clause`: a whole sentence |
| flags, tapes | The words of an imported file: `secured loans`, `60+ day delinquency rate` |
| overviews | `open_turn`: `how is Lyon doing`, `brief me on credit risk` |
| turns, courtesy | `turn`: clauses and fragments in a row, with courtesy at its edges |
"""

from importlib import import_module
from pkgutil import iter_modules

from iris_wot.questions.grammar.rules import QUESTIONS

for _file in iter_modules(__path__):
    import_module(f"{__name__}.{_file.name}")

__all__ = ["QUESTIONS"]
