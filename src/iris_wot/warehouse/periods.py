"""Periods: half-open ranges of days. Only code resolves them, never a model."""

import calendar
from datetime import date, timedelta
from typing import Literal

from iris_wot.documents import Record

Grain = Literal["year", "half", "quarter", "month"]

MONTHS: dict[Grain, int] = {"year": 12, "half": 6, "quarter": 3, "month": 1}


class Period(Record):
    start: date
    end: date
    """The first day after it."""
    label: str
    """`1997`, `1997-H2`, `1997-Q4`, `1997-10`, `FY1997-Q1`, or `1996-11-01..1997-02-28` for any other range."""

    @property
    def last_day(self) -> date:
        return self.end - timedelta(days=1)


def add_months(day: date, months: int) -> date:
    year, month = divmod(day.year * 12 + day.month - 1 + months, 12)
    return date(year, month + 1, min(day.day, calendar.monthrange(year, month + 1)[1]))


def containing(day: date, grain: Grain, year_start: int = 1) -> Period:
    """The year, half, quarter or month that holds a day. A fiscal year is named for the year in which it ends."""
    size = MONTHS[grain]
    index, elapsed = divmod((day.month - year_start) % 12, size)
    start = add_months(day.replace(day=1), -elapsed)
    year = f"{day.year}" if year_start == 1 else f"FY{day.year + (day.month >= year_start)}"
    labels = {"year": year, "half": f"{year}-H{index + 1}", "quarter": f"{year}-Q{index + 1}", "month": f"{day:%Y-%m}"}
    return Period(start=start, end=add_months(start, size), label=labels[grain])


def between(start: date, end: date, year_start: int = 1) -> Period:
    """Any range, under its short name if it has one."""
    for grain in MONTHS:
        if ((named := containing(start, grain, year_start)).start, named.end) == (start, end):
            return named
    return Period(start=start, end=end, label=f"{start}..{end - timedelta(days=1)}")
