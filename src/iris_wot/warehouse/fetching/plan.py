"""The plan of a fetch: which metrics, over which days. It follows from the query and the source alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.validation import Condition, asked_metrics, cuts, validate
from iris_wot.warehouse.fetching.windows import DAY, Days
from iris_wot.warehouse.periods import Period, between
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import unscoped
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.undecided import require_decided
from iris_wot.wot.agent.desk import Stop


@dataclass(frozen=True)
class Window:
    period: Period
    complete: bool
    closing: date | None
    days: Mapping[str, Sequence[Days]]
    """By fact, the days to read. A fact with no data in the window is left out."""


@dataclass(frozen=True)
class Plan:
    query: Query
    source: Source
    conditions: tuple[Condition, ...]
    asked: tuple[str, ...]
    metrics: tuple[str, ...]
    """Those asked for, then their companions."""
    current: Window
    prior: Window | None
    steps: tuple[Window, ...]

    @property
    def breakdown(self) -> tuple[str, ...]:
        """The query's dimensions, time aside."""
        return tuple(name for name in self.query.dimensions if name != PERIOD)

    @property
    def levels(self) -> tuple[tuple[str, ...], ...]:
        """What the current and the prior window are grouped by: the whole breakdown, each part of it, and nothing."""
        whole = [self.breakdown] if len(self.breakdown) > 1 and not self.steps else []
        return (*whole, *((name,) for name in self.breakdown), ())

    def facts(self, metrics: Sequence[str]) -> list[str]:
        return _facts(self.source, metrics)

    def metrics_of(self, fact: str) -> list[str]:
        return [name for name in self.metrics if self.source.catalog.metrics[name].fact == fact]


def make_plan(query: Query, source: Source, companions: bool = True) -> Plan:
    conditions = validate(query, source)
    require_decided(query, source)
    asked = asked_metrics(query)
    for name in asked:
        fact = source.catalog.metrics[name].fact
        if fact not in source.coverage:
            raise Stop("unsupported", f"No data has been loaded for {name}.")
        for period in query.periods:
            if not windows.has_data(source, fact, (period.start, period.end)):
                raise Stop(
                    "unsupported", f"There is no data for {period.label}: {name} {windows.describe(source, fact)}."
                )
    plan = _plan(query, source, conditions, asked, asked)
    for name in dict.fromkeys(other for each in asked for other in source.catalog.metrics[each].companions):
        if companions and name not in asked:
            plan = _with_companion(plan, name) or plan
    return replace(plan, prior=None if PERIOD in query.dimensions else _prior(plan))


def _facts(source: Source, metrics: Sequence[str]) -> list[str]:
    return list(dict.fromkeys(source.catalog.metrics[name].fact for name in metrics))


def _with_companion(plan: Plan, name: str) -> Plan | None:
    """A companion comes along only where it can be cut the same way, and changes nothing else."""
    source, fact = plan.source, plan.source.catalog.metrics[name].fact
    if fact not in source.coverage or unscoped(source.catalog, fact, source.scope):
        return None
    if not set(cuts(plan.query)) <= set(source.catalog.cuts(name)):
        return None
    try:
        wider = _plan(plan.query, source, plan.conditions, plan.asked, (*plan.metrics, name))
    except Stop:
        return None

    def outline(each: Plan) -> object:
        # With no period asked for, a flow beside a stock widens the window from one date to all time.
        period = each.current.period if plan.query.periods or plan.current.closing is None else None
        return period, each.current.complete, [(step.period, step.complete) for step in each.steps]

    return wider if fact in wider.current.days and outline(wider) == outline(plan) else None


def _plan(
    query: Query, source: Source, conditions: tuple[Condition, ...], asked: tuple[str, ...], metrics: tuple[str, ...]
) -> Plan:
    facts = _facts(source, metrics)
    everything = windows.hull(windows.extent(source, fact) for fact in facts)
    ranges = windows.merged((period.start, period.end) for period in query.periods)
    if ranges:
        current = _window(source, facts, ranges, query)
    else:
        current = replace(_window(source, facts, [everything], query), complete=True)
        if current.closing and PERIOD not in query.dimensions and all(map(source.catalog.is_stock, metrics)):
            current = replace(current, period=between(current.closing, current.closing + DAY))
    steps: list[Window] = []
    if query.grain:
        for days in ranges or [everything]:
            within = windows.overlap(days, everything)
            for step in windows.divided(within, query.grain, query.year_start) if within else ():
                whole = (step.start, step.end)
                part = (windows.overlap(whole, days) if ranges else None) or whole
                if any(windows.has_data(source, fact, part) for fact in facts):
                    window = _window(source, facts, [part], query)
                    cut = any(_is_cut(source, fact, part, whole) for fact in facts)
                    steps.append(_labelled(replace(window, complete=window.complete and not cut), step.label))
    elif PERIOD in query.dimensions:
        periods = sorted(set(query.periods), key=lambda period: (period.start, period.end, period.label))
        steps = [_labelled(_window(source, facts, [(p.start, p.end)], query), p.label) for p in periods]
    if len({step.period.label for step in steps}) < len(steps):
        raise Stop("unsupported", "Two of the periods would be shown under one name. Ask for a finer breakdown.")
    return Plan(query, source, conditions, asked, metrics, current, None, tuple(steps))


def _is_cut(source: Source, fact: str, part: Days, whole: Days) -> bool:
    """Whether the question's own dates leave out some of a step."""
    if windows.is_stock(source, fact):
        return windows.closing(source, fact, part) != windows.closing(source, fact, whole)
    return part != whole


def _labelled(window: Window, label: str) -> Window:
    return replace(window, period=window.period.model_copy(update={"label": label}))


def _window(source: Source, facts: Sequence[str], ranges: Sequence[Days], query: Query) -> Window:
    days: dict[str, Sequence[Days]] = {}
    closings = set()
    for fact in facts:
        if windows.is_stock(source, fact):
            if found := [day for each in ranges if (day := windows.closing(source, fact, each))]:
                closings.add(found[-1])
                days[fact] = [(found[-1], found[-1] + DAY)]
        elif inside := [part for each in ranges if (part := windows.overlap(each, windows.extent(source, fact)))]:
            days[fact] = inside
    if len(closings) > 1:
        dates = " and ".join(map(str, sorted(closings)))
        raise Stop("unsupported", f"These balances were recorded on different dates, {dates}. Ask for each alone.")
    asked = windows.hull(ranges)
    everything = windows.hull(windows.extent(source, fact) for fact in facts)
    complete = all(windows.is_complete(source, fact, each) for fact in days for each in ranges)
    covered = asked if complete else windows.overlap(asked, everything) or asked
    period = windows.as_period(covered, query.periods, query.year_start)
    return Window(period, complete, closings.pop() if closings else None, days)


def _comparable(source: Source, fact: str, now: Days, before: Days) -> bool:
    whole_now = windows.is_stock(source, fact) or windows.is_complete(source, fact, now)
    return whole_now and windows.has_data(source, fact, before) and windows.is_complete(source, fact, before)


def _prior(plan: Plan) -> Window | None:
    query, source, current = plan.query, plan.source, plan.current
    facts, needed = plan.facts(plan.metrics), plan.facts(plan.asked)
    stocks_alone = all(windows.is_stock(source, fact) for fact in needed)
    candidates: list[tuple[list[str], Days]] = []
    for period in query.periods:
        asked = (period.start, period.end)
        flowing = not all(windows.is_stock(source, fact) for fact in facts)
        covered = (current.period.start, current.period.end) if flowing else asked
        if before := windows.earlier(asked, covered, (query.year_start, source.catalog.fiscal_year_start)):
            whole = [fact for fact in facts if _comparable(source, fact, covered, before)]
            candidates.append((whole, before))
    if stocks_alone and current.closing and (day := windows.closing(source, needed[0], (date.min, current.closing))):
        # A balance can always be set against the snapshot before it.
        same = [f for f in facts if windows.is_stock(source, f) and windows.has_data(source, f, (day, day + DAY))]
        candidates.append((same, (day, day + DAY)))
    for usable, days in candidates:
        if set(needed) <= set(usable):
            try:
                return _window(source, usable, [days], query)
            except Stop:
                continue
    return None
