"""Rows of totals, which would count everything twice. `Total` is also a company, so a label alone is no proof."""

import re
from functools import partial
from typing import Any

import numpy as np

from iris_wot.warehouse.drafting.cells import number
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.survey import Mask, Survey, Tally

TOTAL = r"((grand|sous|sub)[- ]?)?tota(l|ls|ux)( g[ée]n[ée]ral)?"
_LABEL = rf"(?i)^(\W*{TOTAL}\b.{{0,90}}|.{{0,90}}\b{TOTAL}\W*)$"
_EXACT = re.compile(rf"(?i)\W*{TOTAL}\W*")
_MAX_LABELS = 2000
_MAX_CHECKED = 3


def drop_totals(survey: Survey, interview: Interview) -> dict[str, Any]:
    """Takes them out of the survey. Gives the keys of the catalog's table that leave them out."""
    answer = interview.answer("totals", ("skip", "keep"))
    if answer == "keep":
        return {}
    places = [at for at, column in enumerate(survey.columns) if not column.is_numeric() or column.matching(_LABEL)]
    skip = {}
    for place in places:
        column, labelling = survey.columns[place], [survey.columns[at] for at in places]
        if labels := _labels(survey, column, labelling, interview, trusted=answer == "skip"):
            skip[column.heading] = labels
            _drop(survey, column.holding(labels), f"{listed(labels, 3)} in {column.heading!r}", interview)
    labelling, lines = [survey.columns[at] for at in places if survey.columns[at].judged()], []
    if labelling and (bare := np.logical_and.reduce([column.holding([""]) for column in labelling]))[-1]:
        unknown = len(labelling) > 1 and not all(column.whole for column in survey.columns)
        if not bare.all() and (unknown or answer or _adds_up(survey, bare)):
            lines = survey.lines[bare].tolist()
            _drop(survey, bare, "numbers with no label", interview)
    return {"skip": skip, "skip_lines": lines}


def _labels(survey: Survey, column: Tally, labelling: list[Tally], interview: Interview, trusted: bool) -> list[str]:
    labels = sorted(column.matching(_LABEL))[:_MAX_LABELS]
    if not labels or (marked := column.holding(labels)).all() or not marked.any():
        return []
    labels = [label for label in labels if label in column.seen or not column.whole]
    # One `Total Energies` that equals the other rows is chance.
    if (len(labels) > 1 or _EXACT.fullmatch(labels[0])) and _adds_up(survey, marked):
        return labels
    empty = [other.holding([""]) for other in labelling if other is not column]
    empty = [mask for mask in empty if mask[~marked].mean() < 0.1]
    holes = sum((mask[marked] for mask in empty), np.zeros(marked.sum()))
    found = []
    for label in labels:
        fewest = holes[column.holding([label])[marked]].min(initial=len(empty) + 1)
        if _EXACT.fullmatch(label):
            if not (fewest or trusted or _adds_up(survey, column.holding([label]))):
                line = survey.lines[column.holding([label])][0]
                text = f"Line {line} has {label!r} in {column.heading!r}, and IRIS cannot tell that it sums the others."
                choices = {"skip": "It is a total: leave it out", "keep": "It is data: keep it"}
                interview.block("totals", f"{text} What is it?", choices)
            found.append(label)
        elif fewest > len(empty) / 2 or re.sub(rf"(?i)\W*\b{TOTAL}\b\W*", "", label) in column.seen:
            found.append(label)
    return found


def _adds_up(survey: Survey, marked: Mask) -> bool:
    """Whether they hold the sum of the other rows: once, or again at each level of subtotals."""
    numeric = [column for column in survey.columns if column.whole and column.is_numeric()]
    for column in sorted(numeric, key=lambda column: -len(column.seen))[:_MAX_CHECKED]:
        for mark in ".,":
            values = column.by_row(partial(number, mark=mark))
            total, rest = values[marked].sum(), values[~marked].sum()
            if rest and any(abs(total - levels * rest) <= abs(rest) * 1e-4 for levels in (1, 2, 3)[: marked.sum()]):
                return True
    return False


def _drop(survey: Survey, mask: Mask, how: str, interview: Interview) -> None:
    lines = survey.lines[mask]
    where = f"Line {lines[0]} is" if len(lines) == 1 else f"{len(lines):,} rows, the first at line {lines[0]}, are"
    interview.assume(f"{where} left out as totals: {how}. To keep totals, answer totals=keep.")
    survey.drop(mask)
