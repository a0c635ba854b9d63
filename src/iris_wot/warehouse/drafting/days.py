"""How each column of dates is to be read: the order of day and month, the century, the day that numbers count from."""

from collections.abc import Sequence
from datetime import date
from functools import partial
from typing import Any

import numpy as np
from babel.dates import format_date
from numpy.typing import NDArray

from iris_wot.warehouse.catalog import Text
from iris_wot.warehouse.drafting.cells import MARKERS, date_readings, number
from iris_wot.warehouse.drafting.fields import BARE_DATES, Field
from iris_wot.warehouse.drafting.interview import Interview, both, listed
from iris_wot.warehouse.files.dates import DAY_FIRST, EPOCHS, MONTH_FIRST, in_century, is_short

#: Each row's ordinal, or 0 where it has none.
Days = NDArray[np.int64]

_ORDERS = {DAY_FIRST: "dmy", MONTH_FIRST: "mdy"}
_ANSWERS = ("dmy", "mdy", "ymd", "ym", "my", *EPOCHS)
#: No counted day of a loan is before this year, and no maturity more than so many years ahead.
_EARLIEST, _AHEAD = 1950, 55
_MAX_UNREAD = 20


def read_days(fields: Sequence[Field], today: date, interview: Interview) -> dict[Field, Days]:
    """For each column that holds days or months. One of years, or of the names of months, has none."""
    dated = [each for each in fields if each.role == "date" and not each.is_year and _is_readable(each)]
    everywhere, epochs = interview.answer("dates", _ANSWERS), _epochs(dated, fields, today)
    found = {}
    for each in dated:
        each.declare("date")
        told = interview.answer(f"dates.{each.name}", _ANSWERS) or everywhere
        if pattern := _pattern(each, _forms(each, dated, epochs, told), told, interview):
            each.declared["format"] = pattern
        if latest := _latest_year(each, pattern, today, interview):
            each.declared["latest_year"] = latest
        found[each] = each.tally.by_row(partial(ordinal, pattern=pattern, latest=latest)).astype(np.int64)
    return found


def pass_over_unread(each: Field, interview: Interview) -> None:
    """For a column that dates no row, where `9999-12-31` or `open` stands for no date."""
    pattern = each.declared.get("format")
    unread = [value for value in each.tally.seen if value and value not in MARKERS and not ordinal(value, pattern)]
    if len(unread) > _MAX_UNREAD and not each.like:
        each.role, each.meaning, each.declared = "dimension", "", {"type": "text"}
        interview.assume(
            f"{each.heading!r} is read as text, since many of its cells are no dates: {listed(unread, 3)}."
        )
    elif 0 < len(unread) <= _MAX_UNREAD:
        each.declared["missing"] = sorted({*each.declared.get("missing", ()), *unread})
        count = int(each.tally.holding(unread).sum())
        interview.assume(f"Rows with no {each.heading!r} that can be read ({listed(unread, 3)}): {count:,}.")


def ordinal(text: str, pattern: str | None = None, latest: int | None = None) -> int:
    options = date_readings(text, pattern)
    day = options.get(pattern or "") or next(iter(options.values()), None)
    if day and latest and is_short(text, day, pattern):
        day = in_century(day, latest)
    return date.fromisoformat(day).toordinal() if day else 0


def in_words(day: date) -> Text:
    return Text(en=f"{day.day} {day:%B %Y}", fr=format_date(day, "long", "fr"))


def _is_readable(each: Field) -> bool:
    return each.tally.share(date_readings) >= 0.5 or bool(each.bare_formats) or getattr(each.like, "type", "") == "date"


def _forms(each: Field, dated: Sequence[Field], epochs: list[str], told: str | None) -> dict[str, str]:
    """The patterns that could read it, by the answer that picks each. None where every cell has one reading."""
    if each.tally.share(date_readings) < 0.5:
        forms = [form for form in each.bare_formats if form not in EPOCHS or form in epochs or form == told]
        return {BARE_DATES[form]: form for form in forms or each.bare_formats}
    if not any(len(set(date_readings(value).values())) > 1 for value in each.tally.seen):
        return {}
    own = _orders(each)
    shown = own or (set() if told in _ORDERS.values() else set().union(*map(_orders, dated)))
    # Where the cells contradict each other, the load names the line.
    return {name: form for form, name in _ORDERS.items() if {form} == shown or (not own and len(shown) != 1)}


def _orders(each: Field) -> set[str]:
    """Those that some cell allows alone."""
    return {next(iter(options)) for value in each.tally.seen if len(options := date_readings(value)) == 1}


def _pattern(each: Field, forms: dict[str, str], told: str | None, interview: Interview) -> str | None:
    if told in forms:
        return forms[told]
    pattern = next(iter(forms.values()), None)
    torn = (value for value in each.tally.seen if len({ordinal(value, form) for form in forms.values()} - {0}) > 1)
    if len(forms) > 1 and (cell := next(torn, None)):
        days = {name: date.fromordinal(day) for name, form in forms.items() if (day := ordinal(cell, form))}
        text = both(
            "The dates in {} can be read in several ways. Which day is {}?",
            "Les dates de {} se lisent de plusieurs façons. Quel jour est {} ?",
            each.heading,
            cell,
        )
        interview.doubt("dates", text, {name: in_words(day) for name, day in days.items()}, [each.name])
    elif pattern:
        sample = next((value for value in each.tally.seen if len(date_readings(value)) == 1), each.tally.judged()[0])
        if day := ordinal(sample, pattern):
            interview.assume(f"In {each.heading!r}, {sample} is {date.fromordinal(day)}: only that reading fits all.")
    return pattern


def _epochs(dated: Sequence[Field], fields: Sequence[Field], today: date) -> list[str]:
    """The days 0 under which every column of day numbers is believable, and one agrees with a column of years."""
    counted = [each for each in dated if each.tally.share(date_readings) < 0.5 and set(each.bare_formats) & set(EPOCHS)]
    numbers = [(each, each.tally.by_row(number)) for each in counted]
    stated = [each.tally.by_row(number) for each in fields if counted and each.is_year]
    believable, agreeing = [], []
    for name, start in EPOCHS.items():
        years = [(each, start.year + (start.month > 1) + days / 365.25, days != 0) for each, days in numbers]
        if all(_is_believable(each, own[given], today) for each, own, given in years):
            believable.append(name)
        # A fiscal year may be named for the year in which it ends.
        if any((abs(own - year) < 1.5)[given].mean() > 0.9 for _, own, given in years for year in stated):
            agreeing.append(name)
    return agreeing or believable or list(EPOCHS)


def _is_believable(each: Field, years: NDArray[Any], today: date) -> bool:
    latest = today.year + (2 if _is_past(each) else _AHEAD)
    return bool(((years >= _EARLIEST) & (years <= latest)).mean() > 0.95)


def _is_past(each: Field) -> bool:
    return each.meaning in ("origination", "reporting") or (each.says("past") and each.meaning != "maturity")


def _latest_year(each: Field, pattern: str | None, today: date, interview: Interview) -> int | None:
    """Two digits stand for a past year where a thing began, and may be far ahead where it ends."""
    limits = {"past": today.year + 1, "future": today.year + _AHEAD + 10}
    told = interview.answer(f"century.{each.name}", limits)
    read = ((value, date.fromordinal(day)) for value in each.tally.seen if (day := ordinal(value, pattern)))
    if not (short := [value for value, day in read if is_short(value, day.isoformat(), pattern)]):
        return None
    known = told or ("past" if _is_past(each) else "future" if each.meaning == "maturity" else None)
    torn = (value for value in short if len({ordinal(value, pattern, limit) for limit in limits.values()}) > 1)
    if not known and (cell := next(torn, None)):
        days = {name: date.fromordinal(ordinal(cell, pattern, limit)) for name, limit in limits.items()}
        text = both("Which day is {1} in {0}?", "Quel jour est {1} dans {0} ?", each.heading, cell)
        interview.doubt(f"century.{each.name}", text, {name: in_words(day) for name, day in days.items()}, [each.name])
    return limits[known or "past"]
