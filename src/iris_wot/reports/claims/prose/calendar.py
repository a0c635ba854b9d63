"""Which of a run's periods some words mean."""

from iris_wot.language.periods import DAY, Days, When
from iris_wot.reports.claims.claim import Key, Subject, Unverifiable
from iris_wot.reports.claims.prose.said import Time
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Grain, Period, containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataSummary, Slice

#: A change's later and earlier end.
Ends = tuple[Subject, Subject]


class Calendar:
    def __init__(self, query: Query, summary: DataSummary) -> None:
        self.query, self.summary = query, summary
        trend = PERIOD in summary.dimensions
        self.steps = [_in_full(step, query.year_start) for step in summary.steps] if trend else []
        self.labels = [step.label for step in self.steps]
        self.window = _days(summary.current.period)

    def named(self, when: When) -> set[Days]:
        """With no year, `Q4` is each fourth quarter that the run touches."""
        start = self.summary.catalog.fiscal_year_start if when.fiscal else self.query.year_start
        if when.year:
            return {days for days in [when.days(start)] if days}
        parts = filter(None, (self.summary.current, self.summary.prior))
        held = [Days(part.closing, part.closing + DAY) if part.closing else _days(part.period) for part in parts]
        for spans in (list(map(_days, self.steps)), held[:1], held[1:]):
            years = {year for span in spans for year in range(span.start.year, span.end.year + 2)}
            days = filter(None, (when.days(start, year) for year in years))
            if found := {each for each in days if any(each.start < s.end and s.start < each.end for s in spans)}:
                return found
        return set()

    def of(self, time: Time | None, stock: bool) -> Subject:
        """All of a time, taken together."""
        if time is None:
            return Subject()
        if time.kind in ("back", "next"):
            raise Unverifiable("It does not say which period that is counted from.")
        if time.days is None:
            return self._counted(time)
        end = (time.until or time.days).end
        if time.kind == "since":
            end = self.steps[-1].end if self.steps else self.window.end
        return self._resolve(Days(end - DAY if time.ending and stock else time.days.start, end), stock)

    def ends(self, time: Time | None, base: Time | None, stock: bool) -> list[Ends]:
        """Of a change, in each way that the words may mean it."""
        if time and time.kind in ("span", "since") and time.days:
            if base:
                raise Unverifiable("It gives its change two bases.")
            now = self._resolve(time.until, stock) if time.until else self.latest()
            return [self._in_order(now, self._resolve(time.days, stock))]
        if time and time.kind == "all":
            return [self._across(time, base)]
        now = self.of(time, stock) if time else self.latest()
        if base and base.kind != "back":
            return [self._in_order(now, self.of(base, stock))]
        if base or time:
            months = base.number if base else time.days.months if time and time.days else 0
            return [(now, self.earlier(now, months))]
        return list(dict.fromkeys([(now, self.earlier(now, 0)), *([(now, self.at(0))] if self.steps else [])]))

    def earlier(self, subject: Subject, months: int) -> Subject:
        """`months` before a subject's time; 0 is one period, however long."""
        if not self.steps:
            before, now = self.summary.prior, self.summary.current
            if before and not subject.prior:
                ends = [part.closing + DAY if part.closing else part.period.end for part in (before, now)]
                if months in (0, Days(*ends).months, Days(before.period.start, now.period.start).months):
                    return Subject(prior=True)
        elif len(places := self.places(subject)) == 1:
            for place in reversed(range(places[0])):
                if months in (0, Days(self.steps[place].start, self.steps[places[0]].start).months):
                    return self.at(place)
        raise Unverifiable("The data does not hold that earlier period.")

    def agree(self, first: Time, second: Time | None) -> bool:
        try:
            return self.of(first, False) == self.of(second, False)
        except Unverifiable:
            return False

    def places(self, subject: Subject) -> list[int]:
        key = subject.key(PERIOD)
        return [self.labels.index(label) for label in key.values] if key else list(range(len(self.steps)))

    def at(self, *places: int) -> Subject:
        return Subject((Key(PERIOD, tuple(self.labels[place] for place in places)),))

    def latest(self) -> Subject:
        return self.at(len(self.steps) - 1) if self.steps else Subject()

    def lasts(self, grain: Grain) -> bool:
        """Whether the whole run is one year, or one quarter."""
        return self.window.months == MONTHS[grain]

    def has_grain(self, grain: Grain | None) -> bool:
        """Whether `year` or `quarter` is a fair word for the run's periods."""
        periods = self.steps or self.query.periods or [self.summary.current.period]
        return grain is None or all(_days(period).months == MONTHS[grain] for period in periods)

    def _counted(self, time: Time) -> Subject:
        """`the year`, `the six years`, `the last two quarters`."""
        steps = len(self.steps) or 1
        if time.kind == "all":
            length = time.number * MONTHS[time.grain] if time.grain else 0
            fair = length in (0, self.window.months) or (time.number == steps and self.has_grain(time.grain))
            if fair or (not self.steps and time.number > 1 and 0 < length - self.window.months < 12):
                return Subject()
        elif self.has_grain(time.grain) and 0 < time.number <= steps and (self.steps or time.kind == "last"):
            places = range(steps)[-time.number :] if time.kind == "last" else range(time.number)
            return self.at(*places) if self.steps else Subject()
        raise Unverifiable(f"The data is for {self.summary.current.period.label}, which is not that period.")

    def _across(self, time: Time, base: Time | None) -> Ends:
        """A change `over the year` is one of a year's length. One `over the period` is from first to last."""
        months = time.number * MONTHS[time.grain] if time.grain else 0
        if base or (self.steps and time.number == 1):
            raise Unverifiable("It does not say between which periods the change is.")
        if not self.steps:
            before = self.summary.prior
            if not months and before and before.period.end != self.window.start:
                raise Unverifiable("The data does not hold the start of that period.")
            return Subject(), self.earlier(Subject(), months)
        apart = Days(self.steps[0].start, self.steps[-1].start).months
        if months != apart and not (time.number in (0, len(self.steps)) and self.has_grain(time.grain)):
            raise Unverifiable(f"The data runs from {self.labels[0]} to {self.labels[-1]}, which is not that period.")
        return self._in_order(self.latest(), self.at(0))

    def _in_order(self, now: Subject, base: Subject) -> Ends:
        later, earlier = self.places(now), self.places(base)
        if len(later) == len(earlier) and (earlier[-1] < later[0] if self.steps else base.prior and not now.prior):
            return now, base
        raise Unverifiable("A change runs from one period to a later one of the same length.")

    def _resolve(self, days: Days, stock: bool) -> Subject:
        if self.steps:
            return self._among_steps(days, stock)
        for prior, part in ((False, self.summary.current), (True, self.summary.prior)):
            if part and self._is(days, part, stock, prior):
                return Subject(prior=prior)
        raise Unverifiable(f"The data is for {self.summary.current.period.label}; it has no figure for {days}.")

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
            day = self.summary.closings.get(self.steps[at].label, held[at].end - DAY)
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


def _days(period: Period) -> Days:
    return Days(period.start, period.end)


def _in_full(step: Period, year_start: int) -> Period:
    """A step that the data only partly covers goes by the name of the whole."""
    named = (containing(step.start, grain, start) for grain in MONTHS for start in (year_start, 1))
    return next((period for period in named if period.label == step.label), step)


def _rounds(days: Days, covered: Days) -> bool:
    """`1993 to 1998` is fair for data that starts in July 1993."""
    return (covered.start - days.start).days < 365 and (days.end - covered.end).days < 365
