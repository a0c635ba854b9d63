"""Telling how a table is laid out: labels written once for a group, periods across the header, currencies in cells."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pyarrow.compute as pc  # type: ignore[import-untyped]

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.reconciling import Page
from iris_wot.warehouse.drafting.survey import Codes, Mask, Survey, Tally, distinct
from iris_wot.warehouse.drafting.words import says
from iris_wot.warehouse.files.columns import currencies_of
from iris_wot.warehouse.files.headings import folded
from iris_wot.warehouse.files.reshaping import periods_of
from iris_wot.warehouse.files.sheets import Sheet

_ANY_YEAR = 2000
_MEASURE = re.compile(r"(?i)([^\W\d][^\d,;:]{2,40}?) (by|per|par) ")


def unnamed(survey: Survey, sheet: Sheet, interview: Interview) -> list[str]:
    """Of the columns with no heading, those that are empty, number the rows, or hold a few jottings."""
    useless = []
    for column in survey.columns:
        if sheet.header[sheet.names.index(column.heading)]:
            continue
        share = 1 - column.holding([""]).mean()
        numbers = column.numbers[column.codes] if column.is_numeric() else np.array([np.nan])
        steps = np.diff(numbers[~np.isnan(numbers)])
        counter = len(steps) and (steps > 0).all() and (steps % 1 == 0).all() and np.median(steps) <= 2
        if counter or (share < 0.5 and (column is not survey.columns[0] or not share or column.is_numeric())):
            useless.append(column.heading)
            if share and not counter:
                interview.assume(f"{column.heading} has no heading and few values, and is left out.")
        else:
            interview.assume(f"A column with no heading is called {column.heading!r}.")
    return useless


def written_once(pages: Sequence[Page], interview: Interview) -> list[str]:
    """The headings of the columns to fill down. Rows that only name a group are taken out of the data."""
    filled: list[str] = []
    for place, column in enumerate(pages[0].survey.columns):
        told = interview.answer(f"fill.{column.heading}", ("yes", "no"))
        signs = [_is_written_once(page, place, filled) for page in pages]
        if told == "yes" or (not told and all(sign is not False for sign in signs) and any(signs)):
            filled.append(column.heading)
            for page in pages:
                page.data &= ~_alone(page.survey, place)
            interview.assume(
                f"In {column.heading!r}, an empty cell repeats the label above it. "
                f"To leave it empty, answer fill.{_key(column.heading)}=no."
            )
    return filled


def _key(heading: str) -> str:
    return re.sub(r"\W+", "_", heading).strip("_").lower() or heading


def _alone(survey: Survey, place: int) -> Mask:
    others = (column.holding([""]) for at, column in enumerate(survey.columns) if at != place)
    alone: Mask = np.logical_and.reduce([~survey.columns[place].holding([""]), *others])
    return alone


def _is_written_once(page: Page, place: int, filled: Sequence[str]) -> bool | None:
    """None where it has no blank. A column that is only sparse repeats its values, or stands after the other labels."""
    columns, data = page.survey.columns, page.data
    column = columns[place]
    if not ((blank := column.holding([""])) & data).any():
        return None
    if column not in page.labels or says(column.heading, "prose") or blank[: data.argmax() + 1].all():
        return False
    written = ~blank & data
    if not written.any():  # the groups are named by their subtotals, above them
        return place == 0 or columns[place - 1].heading in filled
    before = [each for each in columns[:place] if each.heading not in filled]
    outer = [each.codes for each in before if _runs(each.codes[data]) < written.sum()]
    outer += [_groups(each) for each in columns[:place] if each.heading in filled]
    if distinct(column.codes[written], *(codes[written] for codes in outer)) < written.sum():
        return False
    if any((np.diff(codes[data]) != 0)[blank[data][1:]].any() for codes in outer):
        return False  # a group starts without one
    share, later = blank[data].mean(), [each for each in columns[place + 1 :] if each in page.labels]
    if len(outer) == place:
        # One blank alone is as likely to be an oversight, unless other labels tell its group's rows apart.
        several = (blank & data).sum() > 1 or (later and written.sum() > 1 and not says(column.heading, "identifier"))
        return bool(several and share >= (0.25 if later else 0.5))
    dense = any(each.holding([""])[data].mean() < 0.1 for each in later)
    grouping = any(says(column.heading, cue) for cue in ("category", "place", "grouping"))
    return bool(dense and grouping and share >= 0.5 and written.sum() > 1)


def _runs(codes: Codes) -> int:
    return int(np.count_nonzero(np.diff(codes))) + 1


def _groups(column: Tally) -> Codes:
    return np.cumsum(~column.holding([""]))


def across(page: Page, sheet: Sheet, title: str, interview: Interview) -> tuple[dict[str, Any], list[str]] | None:
    """The table's `across`, and the columns of numbers that are no period's, which each period would repeat."""
    told, year = interview.answer("across"), interview.answer("year")
    if year and not re.fullmatch("(19|2[01])[0-9]{2}", year):
        raise Invalid(f"year cannot be {year[:40]!r}. Give four digits, such as 2025.")
    periods, yearless = periods_of(sheet.names, None), periods_of(sheet.names, _ANY_YEAR)
    if needs_year := len(yearless) > len(periods) + 1:
        periods = yearless
    by_place = {sheet.names.index(column.heading): column for column in page.survey.columns}
    cells = [by_place[place] for place in periods if place in by_place and by_place[place].judged()]
    if told == "no" or len({each.day for each in periods.values()}) < 2 or not any(c.is_numeric() for c in cells):
        return None
    measures = list(dict.fromkeys(period.measure for period in periods.values()))
    spare = [
        column.heading
        for place, column in by_place.items()
        if place not in periods and column.is_numeric() and (column not in page.labels or place > min(periods))
    ]
    # A tape with `Balance 2024` and `Balance 2025` among its other amounts is still one row for each loan.
    derived = all(re.search(r"(?i)total|var|change|[ée]cart|[ée]vol|%|[0-9]{4}", heading) for heading in spare)
    if "" not in measures and not derived and not told:
        return None
    taken = {folded(name) for place, name in enumerate(sheet.names) if place not in periods} | set(
        map(folded, measures)
    )
    named = (found := _MEASURE.match(title)) and found[1]
    values = [name for name in (told if told != "yes" else None, named, "Amount", "Value", "Figure") if name]
    keys: dict[str, Any] = {"date": _free(("Date", "Period", "As of"), taken), "value": _free(values, taken)}
    if needs_year:
        days = list(dict.fromkeys(each.day for each in periods.values()))
        if sorted(days) not in (days, days[::-1]):
            raise Invalid("The months across the header run over a year's end. Write the year in each, as in Jan 2025.")
        keys["year"] = int(year or _year(f"{title} {sheet.grid.origin}", interview))
    first, last = (sheet.names[place] for place in (min(periods), max(periods)))
    interview.assume(
        f"The columns from {first!r} to {last!r} are periods. Each becomes rows, with its last day as {keys['date']!r} "
        f"and its cells as {listed(measure or keys['value'] for measure in measures)}."
        + " To name them otherwise, answer across=NAME."
        * ("" in measures)
    )
    if spare:
        interview.assume(f"Left out (numbers of no single period): {listed(spare)}.")
    return keys, spare


def _year(title: str, interview: Interview) -> str:
    years = list(dict.fromkeys(re.findall(r"(?<![0-9])(?:19|20)[0-9]{2}(?![0-9])", title)))
    if len(years) != 1:
        text = "The periods across the header name no year. Which is it? Answer with its four digits."
        interview.block("year", text, {year: year for year in years})
    return str(years[0])


def _free(names: Sequence[str], taken: set[str]) -> str:
    return next((name for name in names if folded(name) not in taken), f"{names[0]} of the column")


def currency_column(survey: Survey, interview: Interview) -> dict[str, Any] | None:
    """The table's `currency_column`, where a column's cells are in several and no other column says which."""
    mixed, shown = [], []
    for column in survey.columns:
        if column.is_numeric() and len(column.currencies) > 1:
            signed = ~np.isnan(column.numbers)[column.codes]
            rows = pc.dictionary_encode(currencies_of(column.values)).indices.to_numpy()[column.codes[signed]]
            stated = (each.codes[signed] for each in survey.columns if says(each.heading, "currency"))
            if not any(distinct(own, rows) == distinct(own) for own in stated):
                mixed.append(column.heading)
                shown += column.currencies
    if not mixed:
        return None
    header = _free(("Currency", "Currency code"), {folded(column.heading) for column in survey.columns})
    interview.assume(
        f"The cells of {listed(mixed)} are in {', '.join(dict.fromkeys(shown))}. {header!r} gives each row's currency."
    )
    return {"of": mixed, "header": header}
