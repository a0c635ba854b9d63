"""Periods: how they are written, and which part of the data each one means."""

from dataclasses import dataclass
from datetime import date, timedelta
from itertools import pairwise

from iris_wot.reports.claims.claim import Key, Subject, Unverifiable
from iris_wot.reports.claims.terms import Found, Term, matches, rewrite
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Period, add_months, containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary, Slice

YEARS = range(1900, 2101)
_DAY = timedelta(days=1)


@dataclass(frozen=True)
class Days:
    start: date
    end: date

    @property
    def months(self) -> int:
        return round((self.end - self.start).days / 30.44)

    def __str__(self) -> str:
        return f"{self.start} to {self.end - _DAY}"


class Calendar:
    def __init__(self, query: Query, summary: DataSummary) -> None:
        self.query, self.summary = query, summary
        self.steps = (
            [_in_full(step, query.year_start) for step in summary.steps] if PERIOD in summary.dimensions else []
        )
        self.window = _days(summary.current.period)

    def read(self, terms: list[Term], text: str) -> list[Term]:
        """`period` terms hold a tuple of days, and a `span` its two ends."""

        def year(found: Found) -> list[Term] | None:
            term = found.terms[-1]
            written = text[term.start : term.end]
            if not (len(written) == 4 and written.isdigit() and int(written) in YEARS):
                return None
            return found.becomes("year", int(written))

        unit = "scale | percent | points | times | cite | currency (?! number)"
        terms = rewrite(terms, f"(?<! currency) (?<! sign) number (?! {unit})", year)
        terms = rewrite(terms, "mark (?= year)", lambda f: f.becomes("fiscal") if f.get("mark") == "fiscal" else None)
        terms = rewrite(terms, "date", _iso)
        terms = rewrite(terms, "(number | ordinal) (of)? month year | month (number | ordinal) comma? year", _day)
        terms = rewrite(terms, "(number | ordinal) month (?= (to | and | until) period)", self._open_day)
        terms = rewrite(terms, "month (of? year)?", self._month)
        terms = rewrite(terms, "fiscal? year mark number | mark number (of? fiscal? year)?", self._part)
        terms = rewrite(terms, "(ordinal | rank) (step | fraction) of? (the step)? fiscal? year", self._part)
        if matches(terms, "ordinal step"):  # `in the third quarter than in the second`
            noun = next(after for term, after in pairwise(terms) if (term.kind, after.kind) == ("ordinal", "step"))
            elided = "(?<= in the | to the | than the | on the) ordinal (?= comma | $)"
            terms = rewrite(terms, elided, lambda found: [*found.terms, *found.becomes("step", noun.value)])
        terms = rewrite(terms, "(?<! a) (?<! number) ordinal (step (?! of) | fraction (of the step)?)", self._part)
        terms = rewrite(terms, "mid year", lambda found: _period(found, date(found.get("year"), 6, 1), 1))
        terms = rewrite(terms, "fiscal? year", self._year)
        terms = rewrite(terms, "(edge | ordinal | rank) number step | number (edge | ordinal | rank) step", self._edge)
        terms = rewrite(terms, "(edge | ordinal | rank) step | step edge", self._edge)
        terms = rewrite(terms, "edge (?! period | step)", self._edge)
        terms = rewrite(terms, "period comma period comma?", _apposed)
        moving = matches(terms, "move")
        terms = rewrite(terms, "number step (to | until | closes) period", lambda found: self._back(found, moving))
        terms = rewrite(terms, "(step | close) of? (?= period)", lambda f: [])
        terms = rewrite(terms, "(?<= period) (step | close) (?! step)", lambda f: [])
        terms = rewrite(terms, "(over | until) (?= the? period (to | until) period)", lambda f: f.becomes("in"))
        terms = rewrite(terms, "link the? period (?! own | move | order | rank)", self._beyond)
        between = "between the? period and the? period"
        return rewrite(terms, f"{between} | (from | of)? the? period (to | until) the? period", _span)

    def resolve(self, days: Days, stock: bool) -> Subject:
        if self.steps:
            return self._among_steps(days, stock)
        for prior, part in ((False, self.summary.current), (True, self.summary.prior)):
            if part and self._is(days, part, stock, prior):
                return Subject(prior=prior)
        raise Unverifiable(f"The data is for {self.summary.current.period.label}; it has no figure for {days}.")

    def earlier(self, subject: Subject, months: int) -> Subject:
        """`months` before a subject's time; 0 is one period, however long."""
        if not self.steps:
            before, now = self.summary.prior, self.summary.current
            if before and not subject.prior:
                ends = [part.closing + _DAY if part.closing else part.period.end for part in (before, now)]
                if months in (0, Days(*ends).months, Days(before.period.start, now.period.start).months):
                    return Subject(prior=True)
        elif (key := subject.key(PERIOD)) and len(key.values) == 1:
            at = self.labels.index(key.values[0])
            for place in reversed(range(at)):
                if months in (0, Days(self.steps[place].start, self.steps[at].start).months):
                    return self.at(place)
        raise Unverifiable("The data does not hold that earlier period.")

    def at(self, *places: int) -> Subject:
        return Subject((Key(PERIOD, tuple(self.steps[place].label for place in places)),))

    @property
    def labels(self) -> list[str]:
        return [step.label for step in self.steps]

    def lasts(self, grain: str) -> bool:
        """Whether the whole run is one year, or one quarter."""
        return self.window.months == MONTHS.get(grain)  # type: ignore[call-overload,no-any-return]

    def has_grain(self, grain: str) -> bool:
        """Whether `year` or `quarter` is a fair word for the run's periods."""
        periods = self.steps or self.query.periods or [self.summary.current.period]
        if self.query.grain and self.steps:
            return grain in ("any", self.query.grain)
        return grain == "any" or all(_days(period).months == MONTHS[grain] for period in periods)  # type: ignore[index]

    def _is(self, days: Days, part: Slice, stock: bool, prior: bool) -> bool:
        own = _days(part.period)
        if days == own or (not prior and [days] == [_days(period) for period in self.query.periods]):
            return True
        if stock and part.closing:
            # A period means its closing snapshot, and no later one may lie within it.
            last = days.end <= own.end or (not prior and (not self.query.periods or not part.complete))
            return days.start <= part.closing < days.end and last
        whole = not prior and not self.query.periods
        return whole and days.start <= own.start and own.end <= days.end and _rounds(days, own)

    def _among_steps(self, days: Days, stock: bool) -> Subject:
        spans, held = ([_days(step) for step in steps] for steps in (self.steps, self.summary.steps))
        inside = [at for at, step in enumerate(held) if days.start <= step.start and step.end <= days.end]
        for at, step in enumerate(spans if stock and not inside else ()):
            day = self.summary.closings.get(self.steps[at].label, held[at].end - _DAY)
            if step.start <= days.start <= day < days.end <= step.end:
                return self.at(at)
        if inside:
            first, last = inside[0], inside[-1]
            # With no period asked for, there is no data beyond the steps, so a range may overhang them a little.
            spare = not self.query.periods and _rounds(days, Days(held[first].start, held[last].end))
            opens = days.start in (spans[first].start, held[first].start) or (spare and first == 0)
            closes = days.end in (spans[last].end, held[last].end) or (spare and last == len(held) - 1)
            if opens and closes and (stock or all(spans[at].end == spans[at + 1].start for at in inside[:-1])):
                return self.at(*inside)
        if days == self.window:
            return Subject()
        raise Unverifiable(f"The data has no figure for {days}; it runs from {self.labels[0]} to {self.labels[-1]}.")

    def _beyond(self, found: Found) -> list[Term] | None:
        """`before 1997` and `after 1997` leave 1997 out."""
        if found.get("link") not in ("before", "after"):
            return None
        days, early = found.get("period")[0], found.get("link") == "before"
        steps = [step for step in self.steps if (step.end <= days.start if early else step.start >= days.end)]
        if not steps:
            raise Unverifiable(f"The data has no figure for the time {found.get('link')} {days}.")
        return [*found.becomes("in"), *found.becomes("period", (Days(steps[0].start, steps[-1].end),))]

    def _back(self, found: Found, moving: bool) -> list[Term] | None:
        """`The two years to 2023` are 2022 and 2023, and a change over them starts from 2021."""
        last, months = found.get("period")[0], MONTHS.get(found.get("step"))
        if months != last.months or not 1 < found.get("number") < 100:
            return None
        back = (int(found.get("number")) - (not moving)) * last.months
        return found.becomes("span", (Days(add_months(last.start, -back), add_months(last.end, -back)), last))

    def _start(self, year: int, fiscal: bool) -> date:
        month = self.summary.catalog.fiscal_year_start if fiscal else 1
        return date(year - (month > 1), month, 1)

    def _year(self, found: Found) -> list[Term]:
        return _period(found, self._start(found.get("year"), found.has("fiscal")), 12)

    def _only(self, found: Found, months: int, index: int) -> list[Term] | None:
        """`Q4` or `March` with no year, where the data has just one."""
        parts = [part.period for part in (self.summary.current, self.summary.prior) if part]
        first = self.query.year_start if months > 1 else 1
        starts = {
            period.start
            for period in self.steps or [*self.query.periods, *parts]
            if _days(period).months == months and (period.start.month - first) % 12 == index * months
        }
        if not starts and self.steps and self.lasts("year"):  # a half, in a year of quarters
            starts = {add_months(self.window.start, index * months)} if self.window.start.month == first else starts
        return _period(found, starts.pop(), months) if len(starts) == 1 else None

    def _month(self, found: Found) -> list[Term] | None:
        if not found.has("year"):
            return self._only(found, 1, found.get("month") - 1)
        return _period(found, date(found.get("year"), found.get("month"), 1), 1)

    def _open_day(self, found: Found) -> list[Term] | None:
        return _day(found, self.window.start.year)

    def _part(self, found: Found) -> list[Term] | None:
        grain = found.get("mark") or ("half" if found.get("fraction") == "2" else found.get("step"))
        if grain not in ("quarter", "half") or found.get("rank") not in (None, "last"):
            return None
        months = 3 if grain == "quarter" else 6
        index = int(found.get("number") or found.get("ordinal") or 12 // months * found.has("rank")) - 1
        if not 0 <= index < 12 // months:
            return None
        if not found.has("year"):
            return self._only(found, months, index)
        return _period(found, add_months(self._start(found.get("year"), found.has("fiscal")), index * months), months)

    def _edge(self, found: Found) -> list[Term] | None:
        """`the first year`, `the latest two quarters`."""
        last = found.get("edge") == "last" or found.get("rank") == "last"
        if not (last or found.has("edge") or found.get("ordinal") == 1) or not self.has_grain(found.get("step", "any")):
            return None
        count = int(found.get("number", 1))
        if not self.steps:
            return found.becomes("period", (self.window,)) if last and count == 1 else None
        if not 0 < count <= len(self.steps):
            return None
        chosen = self.steps[-count:] if last else self.steps[:count]
        return found.becomes("period", (Days(chosen[0].start, chosen[-1].end),))


def _days(period: Period) -> Days:
    return Days(period.start, period.end)


def _in_full(step: Period, year_start: int) -> Period:
    """A step that the data only partly covers goes by the name of the whole."""
    named = (containing(step.start, grain, start) for grain in MONTHS for start in (year_start, 1))
    return next((period for period in named if period.label == step.label), step)


def _rounds(days: Days, covered: Days) -> bool:
    """`1993 to 1998` is fair for data that starts in July 1993."""
    return (covered.start - days.start).days < 365 and (days.end - covered.end).days < 365


def _period(found: Found, start: date, months: int) -> list[Term]:
    return found.becomes("period", (Days(start, add_months(start, months)),))


def _one_day(found: Found, year: int, month: int, day: int) -> list[Term] | None:
    try:
        start = date(year, month, day)
    except (ValueError, OverflowError):
        return None
    return found.becomes("period", (Days(start, start + _DAY),))


def _day(found: Found, year: int = 0) -> list[Term] | None:
    day = int(found.get("number") or found.get("ordinal") or 0)
    return _one_day(found, found.get("year", year), found.get("month"), day)


def _iso(found: Found) -> list[Term] | None:
    year, month, *day = map(int, found.get("date").split("-"))
    if day:
        return _one_day(found, year, month, day[0])
    return _period(found, date(year, month, 1), 1) if 1 <= month <= 12 else None


def _apposed(found: Found) -> list[Term] | None:
    """`its first year, 1993,` names one period twice."""
    first, second = found.all("period")
    same = first.value == second.value
    return found.becomes("period", first.value) if same else None


def _span(found: Found) -> list[Term] | None:
    first, last = (term.value[0] for term in found.all("period"))
    return found.becomes("span", (first, last)) if first.start < last.start else None
