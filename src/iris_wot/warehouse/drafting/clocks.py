"""What could date a table's rows: a column of days, a column of years with one of months, or the file's name."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

import numpy as np

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import date_readings, number
from iris_wot.warehouse.drafting.days import Days, ordinal
from iris_wot.warehouse.drafting.fields import Field
from iris_wot.warehouse.drafting.interview import Interview
from iris_wot.warehouse.drafting.words import term


@dataclass(frozen=True, eq=False)
class Clock:
    fields: tuple[Field, ...]
    expression: str
    days: Days
    month_end: bool = False
    """Its days have been moved to the ends of their months."""

    @property
    def first(self) -> Field:
        return self.fields[0]

    @property
    def says_snapshot(self) -> bool:
        return self.first.meaning == "reporting" or (self.first.says("snapshot") and not self.first.meaning)

    @property
    def is_plain(self) -> bool:
        """Its heading gives it no part in a loan's life, so it may be the rows' own date."""
        return self.says_snapshot or not (self.first.meaning or self.first.says("never"))

    def dates(self) -> list[date]:
        return [date.fromordinal(day) for day in np.unique(self.days).tolist() if day]

    def by_month(self) -> "Clock":
        values, places = np.unique(self.days, return_inverse=True)
        ends = [day and ordinal(f"{date.fromordinal(day):%Y-%m}") for day in values.tolist()]
        return replace(self, days=np.array(ends, np.int64)[places], month_end=True)

    def declare(self) -> None:
        if self.month_end:
            self.first.declared["month_end"] = True
        if self.first.is_year:
            self.first.declare("integer")
        for part in self.fields[1:]:
            months = {value: str(month) for value, month in _months(part).items() if month and value != str(month)}
            part.declared = {"type": "text"} | ({"respell": months} if months else {})


def clocks(fields: Sequence[Field], days: Mapping[Field, Days]) -> list[Clock]:
    """The likeliest first. The finer the better, but dates that stray from a column of years are of something else."""
    years = [each for each in fields if each.role == "date" and each.is_year]
    found = [Clock((each,), each.name, own) for each, own in days.items() if own.any()]
    found += [_by_year(each, [part for part in fields if part.role == "date" and part not in days]) for each in years]
    stated = {value[:4] for each in years for value in each.tally.seen}

    def rank(clock: Clock) -> tuple[bool, ...]:
        each = clock.first
        strays = bool(stated and {str(day.year) for day in clock.dates()} - stated)
        coarse = each.says("month") or each.says("quarter")
        return not clock.says_snapshot, strays, bool(each.empty), each.is_year, coarse, not each.says("clock")

    return sorted(found, key=rank)


def told_day(interview: Interview) -> date | None:
    if (given := interview.answer("as_of")) is None:
        return None
    if len(days := set(date_readings(given).values())) != 1:
        raise Invalid(f"as_of cannot be {given[:40]!r}. Write it as 2024-12-31.")
    return date.fromisoformat(days.pop())


def _by_year(year: Field, parts: Sequence[Field]) -> Clock:
    years = year.tally.by_row(number)
    for part in sorted(parts, key=lambda each: not each.says("month")):
        if 0 < len(months := _months(part)) <= 60 and any(months.values()):
            cases = " ".join(f"WHEN '{month}' THEN {month}" for month in range(1, 13))
            expression = f"month_end(make_date({term(year.name)}, CASE {term(part.name)} {cases} END, 1))"
            return Clock((year, part), expression, _month_ends(years * 100 + part.tally.by_row(months.get)))
    return Clock((year,), f"make_date({term(year.name)}, 12, 31)", _month_ends(years * 100 + 12))


def _months(part: Field) -> dict[str, int]:
    if not (part.says("month") or part.says("quarter")):
        return {}
    forms = ("2000-{}", "{} 2000") if part.says("month") else ("2000-Q{}", "2000-{}")
    read = {v: max(ordinal(form.format(v)) for form in forms[: 1 + (not v.isdigit())]) for v in part.tally.seen if v}
    return {v: date.fromordinal(day).month if day and re.fullmatch(r"[\w.]+", v) else 0 for v, day in read.items()}


def _month_ends(months: "np.typing.NDArray[np.float64]") -> Days:
    values, places = np.unique(months.astype(np.int64), return_inverse=True)
    return np.array([ordinal(f"{value // 100}-{value % 100}") for value in values.tolist()], np.int64)[places]
