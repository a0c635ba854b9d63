"""What dates the rows, and how its cells are to be read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime

import numpy as np
from numpy.typing import NDArray

from iris_wot.errors import Invalid
from iris_wot.warehouse.drafting.cells import date_readings, number
from iris_wot.warehouse.drafting.fields import BARE_DATES, Field, bare_formats
from iris_wot.warehouse.drafting.interview import Interview, listed
from iris_wot.warehouse.drafting.named_dates import named_dates, possible_days
from iris_wot.warehouse.drafting.words import term
from iris_wot.warehouse.files.dates import DAY_FIRST, MONTH_FIRST
from iris_wot.warehouse.registry import Dating

_ORDERS = {DAY_FIRST: "dmy", MONTH_FIRST: "mdy"}
_ANSWERS = ("dmy", "mdy", "ymd", "ym", "excel")


@dataclass(frozen=True)
class Timeline:
    expression: str
    fields: tuple[Field, ...]
    days: NDArray[np.int64]
    """Each row's ordinal. 0 where it has none, which the load refuses."""
    as_of: date
    dating: Dating

    def snapshots(self) -> set[str]:
        """The days that rows are said to be as of. A day on which a loan was granted is none."""
        if not any(each.says("snapshot") for each in self.fields):
            return set()
        return {str(date.fromordinal(day)) for day in np.unique(self.days[self.days > 0]).tolist()}


def read_timeline(fields: Sequence[Field], rows: int, context: str, interview: Interview) -> Timeline:
    """`context` is the file's title and name, which may date a file whose rows are not."""
    dated = [each for each in fields if each.role == "date"]
    as_of, order = _as_of(interview), interview.answer("dates", _ANSWERS)
    able = sorted((each for each in dated if _can_date(each)), key=lambda each: _rank(each, dated))
    told = interview.answer("date", [*(each.heading for each in able), "none"])
    fit = [each for each in able if each.empty <= rows / 4 and not each.says("never")]
    chosen = next((each for each in (able if told else fit) if told in (None, each.heading)), None)
    if len(fit) > 1 and not told and not fit[0].says("snapshot") and not fit[1].says("year"):
        interview.ask("date", "Which column dates the rows?", {each.heading: each.heading for each in fit})
    named = named_dates(context)
    stated = tuple(sorted({*named, str(as_of)} if as_of else named))
    if chosen is None:
        day = as_of or _named_day(possible_days(named.values()), interview)
        dating = Dating(assumed=day is None, stated=stated)
        how = "as you said" if as_of else "from the title or the file's name" if day else "which is today"
        day = day or datetime.now().astimezone().date()
        interview.assume(f"No column dates the rows. They are as of {day}, {how}. To change it: as_of=YYYY-MM-DD.")
        made = Timeline(f"DATE '{day}'", (), np.full(rows, day.toordinal()), day, dating)
    else:
        yearly = _is_year(chosen)
        expression, used, days = _by_year(chosen, dated) if yearly else _by_day(chosen, dated, order, interview)
        known = [date.fromordinal(day) for day in np.unique(days[days > 0]).astype(int).tolist()]
        if not known:
            raise Invalid(f"Column {chosen.heading!r} holds no date that can be read. Write them as 2024-12-31.")
        # Months that are written as their first day run to their last.
        monthly = len(known) > 1 and all(day.day == 1 for day in known)
        last = date.fromordinal(_ordinal(f"{known[-1]:%Y-%m}")) if monthly else known[-1]
        ends = ", each period taken at its last day" if yearly else ""
        headings = " and ".join(repr(each.heading) for each in used)
        span = f"all at {known[0]}" if len(known) == 1 else f"from {known[0]} to {known[-1]}"
        interview.assume(f"Rows are dated by {headings}{ends}: {span}.")
        made = Timeline(expression, used, days.astype(np.int64), as_of or last, Dating(stated=stated))
    for each in fields:
        if each in made.fields:
            continue
        if each.says("clock") and each.distinct > 1 and not each.told and (chosen is None or _is_year(chosen)):
            _keep_unread(each, chosen, bool(told), interview)
        elif each.role == "date":
            each.leave_out("dates that do not date the rows")
    return made


def _keep_unread(each: Field, chosen: Field | None, told: bool, interview: Interview) -> None:
    """Periods that cannot be read could be snapshots, which would then be added up as if they were of one date."""
    if not told:
        text = (
            f"{each.heading!r} seems to date the rows, but it has empty cells, or ones such as "
            f"{listed(each.tally.judged()[:1])} that are no whole date. Write each as 2024-12-31, or 2024-12 for a "
            "month. Or can its rows be added up?"
        )
        interview.block("date", text, {chosen.heading if chosen else "none": "Yes: they are no snapshots"})
    each.role, each.declared = "dimension", {"type": "text"}


Dated = tuple[str, tuple[Field, ...], NDArray[np.float64]]


def _as_of(interview: Interview) -> date | None:
    if (given := interview.answer("as_of")) is None:
        return None
    if len(days := set(date_readings(given).values())) != 1:
        raise Invalid(f"as_of cannot be {given[:40]!r}. Write it as 2024-12-31.")
    return date.fromisoformat(days.pop())


def _named_day(days: Sequence[date], interview: Interview) -> date | None:
    if len(days) > 1:
        text = "The title or the file's name can be read as several dates. Which are the rows as of?"
        interview.ask("as_of", text, {str(day): f"{day.day} {day:%B %Y}" for day in days[-12:]})
    return days[0] if len(days) == 1 else None


def _is_year(each: Field) -> bool:
    return each.tally.share(lambda value: re.fullmatch(r"(19|2[0-2])[0-9]{2}([.,]0+)?", value)) > 0.5


def _can_date(each: Field) -> bool:
    return _is_year(each) or each.tally.share(date_readings) >= 0.5 or bool(bare_formats(each))


def _rank(each: Field, dated: Sequence[Field]) -> tuple[bool, ...]:
    """The finer the better, but dates that stray from a column of years are about something else."""
    years = {value[:4] for other in dated if other.says("year") for value in other.tally.seen}
    own = {day[:4] for value in each.tally.judged() for day in date_readings(value).values()}
    strays, coarse = bool(years and own - years), each.says("month") or each.says("quarter")
    return not each.says("snapshot"), strays, bool(each.empty), _is_year(each), coarse, each.name != "date"


def _ordinal(text: str, pattern: str | None = None) -> int:
    options = date_readings(text, pattern)
    day = options.get(pattern or "") or next(iter(options.values()), None)
    return date.fromisoformat(day).toordinal() if day else 0


def _by_day(each: Field, dated: Sequence[Field], order: str | None, interview: Interview) -> Dated:
    each.declare("date")
    if each.tally.share(date_readings) < 0.5:
        formats = bare_formats(each)
        orders = {BARE_DATES[form]: form for form in formats}
    else:
        shown = _orders(each) or set().union(*map(_orders, dated))
        torn = any(len(set(date_readings(value).values())) > 1 for value in each.tally.seen)
        # Where the cells contradict each other, the load names the line.
        orders = {name: form for form, name in _ORDERS.items() if torn and (order or not shown or {form} == shown)}
    if order in orders:
        orders = {order: orders[order]}
    if len(orders) > 1:
        text = next((v for v in each.tally.seen if len({_ordinal(v, form) for form in orders.values()}) > 1), None)
        if text is not None:
            days = {name: date.fromordinal(_ordinal(text, form) or 1) for name, form in orders.items()}
            choices = {name: f"{day.day} {day:%B %Y}" for name, day in days.items()}
            interview.block("dates", f"The dates in {each.heading!r} are ambiguous. Which day is {text}?", choices)
    if pattern := next(iter(orders.values()), None):
        each.declared["format"] = pattern
        sample = next((v for v in each.tally.seen if len(date_readings(v)) == 1), each.tally.judged()[0])
        if not order and (day := _ordinal(sample, pattern)):
            interview.assume(f"In {each.heading!r}, {sample} is {date.fromordinal(day)}: only that order fits all.")
    return each.name, (each,), each.tally.by_row(lambda value: _ordinal(value, pattern))


def _orders(each: Field) -> set[str]:
    """Those that some cell allows alone."""
    return {next(iter(options)) for value in each.tally.seen if len(options := date_readings(value)) == 1}


def _by_year(year: Field, dated: Sequence[Field]) -> Dated:
    year.declare("integer")
    years = year.tally.by_row(number)
    for cue in ("month", "quarter"):
        for part in dated:
            months = {value: _month(value, cue) for value in part.tally.seen if value} if part.says(cue) else {}
            if 0 < len(months) <= 60 and any(months.values()):
                part.declared = {"type": "text"}
                cases = " ".join(f"WHEN '{value}' THEN {month}" for value, month in months.items() if month)
                expression = f"month_end(make_date({term(year.name)}, CASE {term(part.name)} {cases} END, 1))"
                return expression, (year, part), _month_ends(years * 100 + part.tally.by_row(months.get))
    return f"make_date({term(year.name)}, 12, 31)", (year,), _month_ends(years * 100 + 12)


def _month(value: str, cue: str) -> int:
    spellings = [f"2000-{value}", f"{value} 2000"] if cue == "month" else [f"2000-Q{value}", f"2000-{value}"]
    day = next(filter(None, map(_ordinal, spellings)), 0) if re.fullmatch(r"[\w.]+", value) else 0
    return date.fromordinal(day).month if day else 0


def _month_ends(months: NDArray[np.float64]) -> NDArray[np.float64]:
    values, places = np.unique(months.astype(np.int64), return_inverse=True)
    return np.array([_ordinal(f"{value // 100}-{value % 100}") for value in values.tolist()], np.float64)[places]
