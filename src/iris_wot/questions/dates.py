"""Words about time to periods, against the catalog's `as_of` and fiscal year.

The pieces of one date become a `when`. One with no year borrows its neighbour's, and each becomes a `period`, which
ranges.py may join to another. A piece that fits nowhere stays behind, and the question is declined.
"""

from dataclasses import dataclass, replace
from datetime import date, timedelta
from typing import Literal, NamedTuple

from iris_wot.questions.context import Context
from iris_wot.questions.items import Item, at, join, rewrite
from iris_wot.warehouse.periods import MONTHS, Grain, Period, add_months, containing

DAY = timedelta(days=1)
_RECENT = "(last | latest | trailing | previous)"
TO = frozenset({"to", "through", "thru", "a", "au", "-"})
BETWEEN = frozenset({"between", "entre"})


@dataclass(frozen=True)
class When:
    grain: Grain
    index: int = 1
    year: int | None = None
    day: int | None = None
    calendar: bool = False
    count: int = 1
    """How many steps it lasts: "the first six months"."""


class Span(NamedTuple):
    """Half-open. An open end stops where the data does."""

    start: date | None
    end: date | None
    note: Literal["", "asof", "end", "middle", "previous", "range"] = ""
    """`previous` marks "last year", which beside another period means a year before that one."""
    ends: tuple["Span", ...] = ()
    """For a range, its first and last period."""


def read_dates(items: list[Item], context: Context) -> tuple[list[Item], Span | None]:
    """Also the year that only dates the other periods, if there is one: "in 1997, up to June"."""
    dates = _Dates(context, items)
    return dates.read(items), dates.frame


class _Dates:
    def __init__(self, context: Context, items: list[Item]) -> None:
        self.context = context
        self.frame: Span | None = None
        kinds = {item.kind for item in items}
        # Beside "this quarter", or in a comparison, "last" can only mean the one before.
        self.this = "this" in kinds
        self.beside = self.this or "versus" in kinds
        self.as_of, self.year_start = context.catalog.as_of, context.catalog.fiscal_year_start

    def read(self, items: list[Item]) -> list[Item]:
        for pattern, rule in (
            ("year or? number", self._numeric),
            ("number or year", self._numeric),
            ("(unit | fiscal | calendar)+ year", self._named_year),
            ("date", self._date),
            ("ordinal (and | or | versus | comma) ordinal unit", self._two_ordinals),
            ("(ordinal | last) number? unit | number (ordinal | last) unit", self._ordinal),
            ("unit (number | month | quarter | half)", self._numbered),
            ("(number | ordinal) month | month (number | ordinal)?", self._month),
            ("quarter | half", lambda f: [f[0].be("when", When(f[0].kind, f[0].value))]),
            ("year", lambda f: [f[0].be("when", When("year", year=f[0].value))]),
        ):
            items = rewrite(items, pattern, rule)
        items = rewrite(items, "when (this | (last | previous) unit | unit (last | previous))", self._of_this_year)
        items = rewrite(items, "(when | final) comma? when", self._with_year)
        items = self._settle(items)
        for pattern, rule in (
            (f"{_RECENT}? number? unit (end | ending | until)? period", self._ending),
            (f"{_RECENT}+ number unit | number last unit | number unit {_RECENT}", self._trailing),
            ("(?<! over) (?<! bound) number unit ago", self._ago),
            (f"{_RECENT} (unit | fiscal) | (unit | fiscal) (last | previous) | final", self._last),
            ("middle period", self._middle),
            ("this | twelve", self._this),
            ("period todate | todate period?", self._to_date),
        ):
            items = rewrite(items, pattern, rule)
        return items

    # One date

    def _numeric(self, found: list[Item]) -> list[Item] | None:
        """1997-10, 10/1997 and 2021-22."""
        year, number = (found[0], found[-1]) if found[0].kind == "year" else (found[-1], found[0])
        written = self.context.text[found[0].start : found[-1].end]
        if number.kind != "number" or len(number.text) > 2 or " " in written or not {"-", "/"} & set(written):
            return None
        if 1 <= number.value <= 12:
            return [join(found, "when", When("month", int(number.value), year.value))]
        later = year.value // 100 * 100 + int(number.value)
        return [year, replace(number, kind="year", value=later, lead=("-",))] if later > year.value else None

    def _named_year(self, found: list[Item]) -> list[Item] | None:
        if any(item.kind == "unit" and item.value != "year" for item in found) or found[-1].lead:
            return None
        if found[0].kind == "unit" and not found[0].lead:
            return None  # "by year 1995-1997"
        calendar = any(item.kind == "calendar" for item in found)
        return [join(found, "when", When("year", year=found[-1].value, calendar=calendar))]

    def _date(self, found: list[Item]) -> list[Item]:
        days, said = found[0].value, self.context.quote(found[0])
        options = {str(day): day for day in days}
        day = (
            days[0]
            if len(days) == 1
            else self.context.choose(f"Which day is {said}?", f"Quel jour est {said} ?", options)
        )
        return [found[0].be("when", When("month", day.month, day.year, day.day))]

    def _two_ordinals(self, found: list[Item]) -> list[Item]:
        return [found[0], replace(found[-1], start=found[0].end, end=found[0].end, lead=()), *found[1:]]

    def _ordinal(self, found: list[Item]) -> list[Item] | None:
        """The third quarter; the first six months; the last quarter, if a year follows."""
        grain = found[-1].value
        count = next((int(item.value) for item in found if item.kind == "number"), 1)
        place = next(item for item in found if item.kind in ("ordinal", "last"))
        steps = 12 // MONTHS[grain]
        if grain == "year" or not 1 <= count <= steps:
            return None
        if place.kind == "last":
            return [join(found, "final", When(grain, steps - count + 1, count=count))]
        fits = place.value <= steps and (count == 1 or (place.value == 1 and count < steps))
        return [join(found, "when", When(grain, place.value, count=count))] if fits else None

    def _numbered(self, found: list[Item]) -> list[Item] | None:
        unit, second = found
        if second.kind != "number":  # "the month of March"
            return (
                [replace(second, lead=unit.lead)]
                if unit.value == second.kind and unit.lead and second.touching
                else None
            )
        fits = unit.value in ("quarter", "half") and not second.lead and 1 <= second.value <= 12 // MONTHS[unit.value]
        return [join(found, "when", When(unit.value, int(second.value)))] if fits else None

    def _month(self, found: list[Item]) -> list[Item] | None:
        month = next(item for item in found if item.kind == "month")
        day = next((int(item.value) for item in found if item is not month), None)
        if day is None or (1 <= day <= 31 and found[-1].touching):
            return [join(found, "when", When("month", month.value, day=day))]
        return None if found[0] is not month else [month.be("when", When("month", month.value)), found[1]]

    def _of_this_year(self, found: list[Item]) -> list[Item] | None:
        """Q2 this year; March last year."""
        when, rest = found[0].value, found[1:]
        if when.year is not None or not any(item.value == "year" for item in rest):
            return None
        period = self._current("year") if rest[0].kind == "this" else self._last_year()
        first = period.start.year if when.grain == "month" and when.index >= self.year_start else period.last_day.year
        return [join(found, "when", replace(when, year=first))]

    def _with_year(self, found: list[Item]) -> list[Item] | None:
        first, second = found[0].value, found[-1].value
        if first.year is None and second.grain == "year" and not found[-1].led(TO - {"-"} | {"from"} | BETWEEN):
            return [join(found, "when", replace(first, year=second.year, calendar=second.calendar))]
        if first.grain == "year" and second.year is None and len(found) == 2 and found[1].touching:
            return [join(found, "when", replace(second, year=first.year, calendar=first.calendar))]
        return None

    def _settle(self, items: list[Item]) -> list[Item]:
        """Give every `when` a year, and so its days."""
        whens = [(place, item.value) for place, item in enumerate(items) if item.kind == "when"]
        years = [place for place, when in whens if when.grain == "year"]
        parts = [(place, when) for place, when in whens if when.grain != "year" and when.year is not None]
        # "In 1997, March against June": the year only dates the months.
        frame = years[0] if len(years) == 1 and not parts and len(whens) > 1 else None
        if frame is not None and at(items, frame - 1).kind in ("versus", "end", "start", "until"):
            frame = None
        settled = list(items)
        anchor: Span | None = None
        for place, when in reversed(whens):
            if when.year is None:
                dated = min(parts, key=lambda part: (part[0] < place, abs(part[0] - place)), default=None)
                year = dated[1].year if dated else items[frame].value.year if frame is not None else None
                year = year or (self._current("year").last_day.year if items[place].lead[-1:] == ("this",) else None)
                span = self._days(replace(when, year=year)) if year else self._latest(when)
                ranged = at(items, place + 1).led(TO) or items[place].led(BETWEEN)
                if ranged and anchor and at(items, place + 1).kind == "end":
                    anchor = Span(anchor.end and anchor.end - DAY, anchor.end)
                if ranged and anchor and anchor.start and span.start and (span.start > anchor.start or not year):
                    options = [self._days(replace(when, year=anchor.start.year + shift)) for shift in (1, 0, -1)]
                    span = next(option for option in options if option.start and option.start <= anchor.start)
            else:
                span = self._days(when)
            anchor = span
            settled[place] = items[place].be("period", span)
        self.frame = None if frame is None else settled[frame].value
        return [item for place, item in enumerate(settled) if place != frame]

    def _days(self, when: When) -> Span:
        assert when.year is not None
        if when.day is not None:
            try:
                day = date(when.year, when.index, when.day)
            except ValueError:
                said = f"{when.year}-{when.index:02}-{when.day:02}"
                self.context.refuse(f"There is no such day as {said}.", f"Le {said} n'existe pas.", firm=True)
            return Span(day, day + DAY)
        plain = when.calendar or self.year_start == 1 or (when.grain == "month" and when.count == 1)
        first = date(when.year, 1, 1) if plain else date(when.year - 1, self.year_start, 1)
        if not plain:
            self.context.assume(
                f"Years, halves and quarters are fiscal: a year starts in month {self.year_start}.",
                f"Années, semestres et trimestres sont ceux de l'exercice, qui débute au mois {self.year_start}.",
            )
        start = add_months(first, (when.index - 1) * MONTHS[when.grain])
        return Span(start, add_months(start, when.count * MONTHS[when.grain]))

    def _latest(self, when: When) -> Span:
        """With no year, the latest that is complete."""
        if (when.index, when.day) == (2, 29):
            return self._days(replace(when, year=self.as_of.year // 4 * 4))
        spans = (self._days(replace(when, year=self.as_of.year + shift)) for shift in (1, 0, -1, -2))
        return next(span for span in spans if span.end and span.end <= self.as_of + DAY)

    # Relative to the date of the data

    def _current(self, grain: Grain) -> Period:
        return containing(self.as_of, grain, self.year_start)

    def _before(self, grain: Grain) -> Period:
        return containing(self._current(grain).start - DAY, grain, self.year_start)

    def _complete(self, grain: Grain) -> Period:
        return self._current(grain) if self._current(grain).last_day == self.as_of else self._before(grain)

    def _last_year(self) -> Period:
        current, before = self._current("year"), self._before("year")
        if self.beside or current.last_day != self.as_of:
            return before
        return self.context.choose(
            f"The data ends on {self.as_of}. Which year is last year?",
            f"Les données s'arrêtent au {self.as_of}. Quelle est l'année dernière ?",
            {period.label: period for period in (current, before)},
        )

    def _relative(self, found: list[Item], start: date, end: date, previous: bool = False) -> list[Item]:
        said = self.context.quote(*found)
        self.context.assume(
            f"{said} is counted from {self.as_of}, the date of the data.",
            f"{said} se compte à partir du {self.as_of}, date des données.",
        )
        return [join(found, "period", Span(start, end, "previous" if previous else ""))]

    def _last(self, found: list[Item]) -> list[Item] | None:
        if found[0].kind == "final":
            grain, count, kind = found[0].value.grain, found[0].value.count, "last"
        else:
            unit, word = found if found[0].kind in ("unit", "fiscal") else found[::-1]
            grain, count, kind = unit.value or "year", 1, word.kind
            if unit.text.endswith("s") and unit.text != "mois":
                return None  # "the last years": how many?
        if count > 1 or kind == "trailing" or (grain == "year" and found[0].led(frozenset({"the"})) and kind == "last"):
            return self._stretch(found, count, grain)
        if kind == "previous" or (kind == "last" and self.this):
            period = self._before(grain)
        else:
            period = self._last_year() if grain == "year" and kind == "last" else self._complete(grain)
            if grain == "year" and kind == "latest" and not {"complete", "full"} & set(found[0].text.split()):
                period = self._current(grain)
        return self._relative(found, period.start, period.end, previous=kind != "latest")

    def _trailing(self, found: list[Item]) -> list[Item] | None:
        units = [item for item in found if item.kind == "unit"]
        count = next(int(item.value) for item in found if item.kind == "number")
        return self._stretch(found, count, units[0].value) if len(units) == 1 and 1 <= count <= 600 else None

    def _stretch(self, found: list[Item], count: int, grain: Grain) -> list[Item]:
        whole_years = grain == "year" and count > 1
        end = self._current("year").end if whole_years else self._complete("month" if grain == "year" else grain).end
        return self._relative(found, add_months(end, -count * MONTHS[grain]), end)

    def _ending(self, found: list[Item]) -> list[Item] | None:
        """The twelve months to June 1997."""
        count = next((item.value for item in found if item.kind == "number"), None)
        unit, end = next(item.value for item in found if item.kind == "unit"), found[-1].value.end
        if count is None and found[-2].kind != "ending":
            return None
        count = 1 if count is None else count
        if not 1 <= count <= 600 or (found[-2].kind == "unit" and not found[-1].led(frozenset({"to", "through"}))):
            return None
        return [join(found, "period", Span(add_months(end, -int(count) * MONTHS[unit]), end))]

    def _ago(self, found: list[Item]) -> list[Item] | None:
        count, grain = int(found[0].value), found[1].value
        if count > 600:
            return None
        period = containing(add_months(self.as_of, -count * MONTHS[grain]), grain, self.year_start)
        return self._relative(found, period.start, period.end)

    def _middle(self, found: list[Item]) -> list[Item] | None:
        start, end = found[1].value[:2]
        june = Span(add_months(start, 5), add_months(start, 6), "middle")
        return [join(found, "period", june)] if add_months(start, 12) == end else None

    def _this(self, found: list[Item]) -> list[Item]:
        if found[0].kind == "twelve":
            return self._stretch(found, 12, "month")
        period = self._current(found[0].value)
        return self._relative(found, period.start, period.end)

    def _to_date(self, found: list[Item]) -> list[Item] | None:
        grain = next(item.value for item in found if item.kind == "todate")
        span = next((item.value for item in found if item.kind == "period"), None)
        if span and found[0].text.startswith(("since", "depuis")) and not found[-1].lead:
            return [join(found, "period", Span(span.start, None))]  # "since the start of the year 1996"
        if span is None or span.start <= self.as_of < span.end:
            return self._relative(found, self._current(grain).start, self.as_of + DAY)
        start = containing(span.end - DAY, grain, self.year_start).start
        if (span.end - span.start).days > 360:  # "YTD 1996": up to the same day of that year
            same = (add_months(self.as_of + DAY, 12 * (span.end.year - self.as_of.year + n)) for n in (0, -1, -2))
            return [join(found, "period", Span(start, next(day for day in same if day <= span.end)))]
        return [join(found, "period", Span(start, span.end))]
