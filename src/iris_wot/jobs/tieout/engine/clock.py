"""Which days some words mean, given the period that they are said in."""

from datetime import date

from iris_wot.jobs.tieout.engine.cues import Time
from iris_wot.jobs.tieout.engine.figures import Unnamed
from iris_wot.language.periods import DAY, Days, When
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.periods import MONTHS, Period, add_months, containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source

_GRAINS = {months: grain for grain, months in MONTHS.items()}


class Clock:
    def __init__(self, source: Source, default: Period | Query | None) -> None:
        self.source, self.catalog = source, source.catalog
        self._query = default if isinstance(default, Query) else None
        periods = default.periods if isinstance(default, Query) else [default] if default else []
        self._periods = sorted(Days(each.start, each.end) for each in periods)
        self.window = Days(*windows.hull(self._periods)) if periods else None
        """The period that goes without saying."""
        self.year_start = self._query.year_start if self._query else 1
        self.is_trend = bool(self._query and PERIOD in self._query.dimensions)
        if isinstance(default, Period) and default.label.startswith("FY"):
            self.year_start = self.catalog.fiscal_year_start

    def latest(self, metric: str) -> Days | None:
        """What a change runs to, unless it says: a trend's last step, or else the whole period."""
        if self._query and self._query.grain:
            return self._holding(self._end(self.window, metric) - DAY, MONTHS[self._query.grain])
        return self._periods[-1] if self._periods else None

    def first(self, metric: str) -> Days:
        """A trend's first step."""
        latest, start = self.latest(metric), max(self._extent(metric).start, (self.window or (date.min,))[0])
        if latest is None or not self.is_trend:
            raise Unnamed("It does not say from when.")
        return self._holding(start, latest.months)

    def days(self, time: Time, now: Days | None, metric: str) -> Days | None:
        """The period of a figure."""
        stock, end = self.catalog.is_stock(metric), self._end(now, metric)
        match time.kind:
            case "at" | "between" | "each":
                first, last = (self.named(time.whens[at], now, metric) for at in (0, -1))
                if time.kind == "each" and (stock or len(time.whens) * last.months != Days(first[0], last[1]).months):
                    raise Unnamed("It names several periods.")
                if stock and (time.closing or last.months == 0) and now and now.end == last.end:
                    return now if self._is_closed(now, metric) else Days(add_months(last.end, -1), last.end)
                if stock and time.closing and not self._is_closed(last, metric):
                    return Days(add_months(last.end, -1), last.end)
                if not stock and last.months == 0 and now and now.end == last.end:
                    return now
                return last if stock else Days(first.start, last.end)
            case "since":
                return now if stock else Days(self.named(time.whens[0], now, metric).start, end)
            case "ended":
                end = self.named(time.whens[0], now, metric).end
                return Days(add_months(end, -time.months), end)
            case "back" if time.whens:
                return self.earlier(now, 12 * (end - DAY).year - 12 * (time.whens[0].year or 0), metric)
            case "back":
                return self.earlier(now, time.months, metric)
            case "past" if not stock:
                return Days(add_months(end, -time.months), end)
            case "this" if not stock and not (now and now.months == time.months):
                whole = self._holding(end - DAY, time.months)
                return Days(whole.start, min(whole.end, end))
            case "last":
                year = self._holding(end - DAY, 12)
                return Days(add_months(year.end, -time.months), year.end)
            case "to_date" if not stock:
                return Days(self._holding(end - DAY, 12).start, end)
            case "year_end":
                year = self._holding(end - DAY, 12)
                year = year if year.end == end or (now and now.end == year.end) else self.earlier(year, 12, metric)
                return Days(add_months(year.end, -1), year.end) if stock else year
            case "all" if not stock:
                return self.window if self.is_trend else None
        return now

    def base(self, time: Time | None, now: Days | None, metric: str) -> Days:
        """What a change to `now` runs from."""
        stock, end = self.catalog.is_stock(metric), self._end(now, metric)
        if time is None or (time.kind in ("span", "past", "this", "back") and not time.whens):
            return self.earlier(now, time.months if time else 0, metric)
        if time.kind == "all":
            return self.first(metric)
        if time.kind in ("to_date", "year_end"):
            start = self._holding(end - DAY, 12).start
            return Days(add_months(start, -1), start) if stock else self.earlier(now, 12, metric)
        if time.kind != "back":
            time = time._replace(kind="at", whens=time.whens[:1]) if time.whens else time
        found = self.days(time, now, metric)
        return self.earlier(now, 0, metric) if found is None or found == now else found

    def matching(self, base: Days, now: Days | None, metric: str) -> Days | None:
        """`now`, at the length of what it is compared with. A flow's year is not set against a quarter."""
        if self.catalog.is_stock(metric) or (now and now.months == base.months) or base.months not in _GRAINS:
            return now
        return self._holding(self._end(now, metric) - DAY, base.months)

    def earlier(self, now: Days | None, months: int, metric: str) -> Days:
        """With no `months`, one period earlier. As far into it as a flow's data goes into `now`."""
        stock, end = self.catalog.is_stock(metric), self._end(now, metric)
        if (
            stock
            and not months
            and (now is None or now.months not in _GRAINS or not self._has(now, -now.months, metric))
        ):
            last = self._closing(Days(date.min, end), metric)
            if not (day := last and self._closing(Days(date.min, last), metric)):
                raise Unnamed("The data has no earlier date to compare with.")
            return Days(day, day + DAY)
        if now is None and not (months in _GRAINS or stock):
            raise Unnamed("It does not say in which period.")
        now = now or self._holding(end - DAY, 1 if stock else months)
        if 0 < months < now.months or now.months == 0:
            now = Days(add_months(end, -1 if stock else -months), end)
        covered = Days(now.start, end) if now.start < end and not stock else now
        if months:
            return Days(add_months(covered.start, -months), add_months(covered.end, -months))
        if not (found := windows.earlier(now, covered, (self.year_start, self.catalog.fiscal_year_start))):
            raise Unnamed("It does not say in which period.")
        return Days(*found)

    def named(self, when: When, now: Days | None, metric: str) -> Days:
        """With no year, the last such period that had begun by the end of `now`."""
        start = self.catalog.fiscal_year_start if when.fiscal else self.year_start
        end = now.end if now else self._end(None, metric)
        found = (when.days(start, year) for year in (end.year + 1, end.year, end.year - 1, end.year - 2))
        if not (days := next((each for each in found if each and (when.year or each.start < end)), None)):
            raise Unnamed("There is no such day.")
        return days

    def year_of(self, days: Days) -> Days:
        return self._holding(days.start, 12)

    def is_later(self, time: Time) -> bool:
        """Than the period that goes without saying, and at least as long."""
        days = time.whens[0].days(self.year_start, time.whens[0].year or 0)
        return bool(self.window and days and days.start >= self.window.end and days.months >= self.window.months)

    def is_partial(self, days: Days | None, metric: str) -> bool:
        facts = [fact for fact in self.catalog.facts_of(metric) if fact in self.source.coverage]
        return bool(days and not all(windows.is_complete(self.source, fact, days) for fact in facts))

    def _holding(self, day: date, months: int) -> Days:
        period = containing(day, _GRAINS.get(months, "month"), self.year_start)
        return Days(period.start, period.end)

    def _extent(self, metric: str) -> Days:
        fact = self.catalog.metrics[metric].fact
        known = fact in self.source.coverage
        return Days(*windows.extent(self.source, fact)) if known else Days(date.min, self.catalog.as_of + DAY)

    def _end(self, now: Days | None, metric: str) -> date:
        end = self._extent(metric).end
        return now.end if now and not now.start < end < now.end else end

    def _closing(self, days: Days, metric: str) -> date | None:
        fact = self.catalog.metrics[metric].fact
        return windows.closing(self.source, fact, days) if fact in self.source.coverage else None

    def _has(self, now: Days, months: int, metric: str) -> bool:
        return bool(self._closing(Days(add_months(now.start, months), add_months(now.end, months)), metric))

    def _is_closed(self, days: Days, metric: str) -> bool:
        """Whether a stock is recorded in the last month of those days."""
        return bool(self._closing(Days(max(days.start, add_months(days.end, -1)), days.end), metric))
