"""The plan of a fetch: which measures, over which days. It follows from the query and the source alone."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from datetime import date

from iris_wot.warehouse.apart import mixed_in, require_apart
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.algebra.binding import Binding, bind
from iris_wot.warehouse.fetching.algebra.change import Changing
from iris_wot.warehouse.fetching.algebra.measure import Measure, Stored
from iris_wot.warehouse.fetching.frame import Frame, Window, window
from iris_wot.warehouse.fetching.windows import DAY, Days
from iris_wot.warehouse.open_questions import pending, require_answers
from iris_wot.warehouse.periods import between
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import unscoped
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO, Moved, RollForward, parts_of
from iris_wot.wot.agent.desk import Stop


@dataclass(frozen=True)
class Plan:
    binding: Binding
    measures: Mapping[str, Measure]
    """Those asked for, their operands, and their companions."""
    frame: Frame

    @property
    def query(self) -> Query:
        return self.binding.query

    @property
    def source(self) -> Source:
        return self.binding.setting.source

    @property
    def moving(self) -> str | None:
        """The fact whose records are followed from one snapshot to another, if any are."""
        return _moving(self.binding)


def make_plan(query: Query, source: Source, companions: bool = True) -> Plan:
    """Without `companions`, no operand is shown either."""
    binding = bind(query, source)
    require_answers(query, source)
    require_apart(query, source)
    asked = {name: binding.measures[name] for name in binding.asked}
    for name, measure in asked.items():
        for fact in measure.nature.facts:
            if fact not in source.coverage:
                raise Stop("unsupported", f"No data has been loaded for {name}.")
            for period in query.periods:
                if not windows.has_data(source, fact, (period.start, period.end)):
                    held = windows.describe(source, fact)
                    raise Stop("unsupported", f"There is no data for {period.label}: {name} {held}.")
    plan = _plan(binding, binding.measures if companions else asked)
    stored = (measure.name for measure in asked.values() if companions and isinstance(measure, Stored))
    for name in dict.fromkeys(other for each in stored for other in source.catalog.metrics[each].companions):
        if name not in plan.measures:
            plan = _with_companion(plan, name) or plan
    # A matrix, a roll-forward and a curve are comparisons in themselves.
    compares = {PERIOD, *({FROM, TO, LINE, AGE} & binding.setting.axes.keys())} & set(query.dimensions)
    return plan if compares else replace(plan, frame=replace(plan.frame, prior=_prior(plan)))


def _facts(measures: Iterable[Measure]) -> list[str]:
    return list(dict.fromkeys(fact for measure in measures for fact in measure.nature.facts))


def _moving(binding: Binding) -> str | None:
    for measure in binding.measures.values():
        if any(isinstance(part, Moved | RollForward) for part in parts_of(measure.term)):
            return next(fact for fact in measure.nature.facts if windows.is_stock(binding.setting.source, fact))
    return None


def _is_in_doubt(plan: Plan, *metrics: str, **changed: object) -> bool:
    """Whether the query would depend on an open question, with more metrics or with other fields."""
    changed["metrics"] = (*plan.query.metrics, *metrics)
    return pending(plan.query.model_copy(update=changed), plan.source) is not None


def _with_companion(plan: Plan, name: str) -> Plan | None:
    """A companion comes along only where it can be cut the same way, and changes nothing else."""
    source, companion = plan.source, Stored(name, plan.binding.setting)
    (fact,) = companion.nature.facts
    if fact not in source.coverage or unscoped(source.catalog, fact, source.scope):
        return None
    if not plan.binding.cut_by <= set(companion.nature.cuts) or _is_in_doubt(plan, name):
        return None
    if not set(mixed_in(name, plan.query, source)) <= set(plan.query.dimensions):
        return None
    try:
        wider = _plan(plan.binding, {**plan.measures, name: companion})
    except Stop:
        return None

    def outline(each: Frame) -> object:
        # With no period asked for, a flow beside a stock widens the window from one date to all time.
        period = each.current.period if plan.query.periods or plan.frame.current.closing is None else None
        return period, each.current.complete, [(step.period, step.complete) for step in each.steps]

    # A change is worked out from the window's own days, which must not widen.
    kept = outline(wider.frame) == outline(plan.frame) and (
        not plan.query.measures or wider.frame.current.asked == plan.frame.current.asked
    )
    return wider if fact in wider.frame.current.days and kept else None


def _plan(binding: Binding, measures: Mapping[str, Measure]) -> Plan:
    query, setting, source, facts = binding.query, binding.setting, binding.setting.source, _facts(measures.values())

    def over(*ranges: Days) -> Window:
        return window(source, facts, ranges, query.periods, query.year_start)

    everything = windows.hull(windows.extent(source, fact) for fact in facts)
    ranges = windows.merged((period.start, period.end) for period in query.periods)
    if ranges:
        current = over(*ranges)
    elif not query.grain and (fact := _moving(binding)):
        before, last = source.coverage[fact].snapshots[-2:]
        current = over((before + DAY, last + DAY))
    else:
        current = replace(over(everything), complete=True)
        if current.closing and PERIOD not in query.dimensions and all(m.nature.stock for m in measures.values()):
            day = (current.closing, current.closing + DAY)
            current = replace(current, period=between(*day), asked=day)
    steps: list[Window] = []
    if query.grain:
        for days in ranges or [everything]:
            within = windows.overlap(days, everything)
            for step in windows.divided(within, query.grain, query.year_start) if within else ():
                whole = (step.start, step.end)
                part = (windows.overlap(whole, days) if ranges else None) or whole
                if any(windows.has_data(source, fact, part) for fact in facts):
                    own, cut = over(part), any(_is_cut(source, fact, part, whole) for fact in facts)
                    since = max((p.start for p in query.periods if p.start <= part[0] < p.end), default=days[0])
                    own = replace(own, complete=own.complete and not cut, whole=whole, since=since)
                    steps.append(own.labelled(step.label))
    elif PERIOD in query.dimensions:
        periods = sorted(set(query.periods), key=lambda period: (period.start, period.end, period.label))
        steps = [over((period.start, period.end)).labelled(period.label) for period in periods]
    if len({step.period.label for step in steps}) < len(steps):
        raise Stop("unsupported", "Two of the periods would be shown under one name. Ask for a finer breakdown.")
    frame = Frame(source, query.dimensions, binding.conditions, current, steps=tuple(steps))
    return Plan(
        binding,
        measures,
        _with_axes(replace(frame, parameters=setting.parameters, protected=setting.protected), binding),
    )


def _with_axes(frame: Frame, binding: Binding) -> Frame:
    """One cut may come under several names, as a band and a filter at its edge do. All must meet the same pools."""
    nesting, axes = dict(frame.source.nesting), {name: axis for name, axis in binding.setting.axes.items() if axis.sql}
    for name, axis in axes.items():
        frame = frame.with_dimension(name, axis.sql)
        coarser = [each.sql for each in axis.within.values()]
        outer = tuple(n for n, each in axes.items() if each.sql in coarser or (each.sql == axis.sql and n < name))
        for fact in axis.sql.keys() & nesting.keys() if outer else ():
            nesting[fact] = nesting[fact].model_copy(update={"within": nesting[fact].within | {name: outer}})
    return replace(frame, source=frame.source.model_copy(update={"nesting": nesting}))


def _is_cut(source: Source, fact: str, part: Days, whole: Days) -> bool:
    """Whether the question's own dates leave out some of a step."""
    if windows.is_stock(source, fact):
        return windows.closing(source, fact, part) != windows.closing(source, fact, whole)
    return part != whole


def _comparable(source: Source, fact: str, now: Days, before: Days) -> bool:
    whole_now = windows.is_stock(source, fact) or windows.is_complete(source, fact, now)
    return whole_now and windows.has_data(source, fact, before) and windows.is_complete(source, fact, before)


def _prior(plan: Plan) -> Window | None:
    query, source, current = plan.query, plan.source, plan.frame.current
    asked = [plan.measures[name] for name in plan.binding.asked]
    facts, needed = _facts(plan.measures.values()), _facts(asked)
    candidates: list[tuple[Sequence[str], Days]] = []
    if change := next((measure for measure in asked if isinstance(measure, Changing)), None):
        # The report's own comparison must be the one that was asked for.
        days = change.then(current)
        candidates += [([fact for fact in facts if windows.has_data(source, fact, days)], days)] if days else []
    for period in () if change else query.periods:
        days = (period.start, period.end)
        flowing = not all(measure.nature.stock for measure in plan.measures.values())
        covered = (current.period.start, current.period.end) if flowing else days
        if before := windows.earlier(days, covered, (query.year_start, source.catalog.fiscal_year_start)):
            candidates.append(([fact for fact in facts if _comparable(source, fact, covered, before)], before))
    stocks_alone = not change and all(measure.nature.stock for measure in asked)
    if stocks_alone and current.closing and (day := windows.closing(source, needed[0], (date.min, current.closing))):
        # A balance can always be set against the snapshot before it.
        same = [f for f in facts if windows.is_stock(source, f) and windows.has_data(source, f, (day, day + DAY))]
        candidates.append((same, (day, day + DAY)))
    companions = [name for name, measure in plan.measures.items() if measure.term == name]
    for usable, days in candidates:
        if set(needed) <= set(usable) and not _is_in_doubt(plan, *companions, periods=(between(*days),)):
            try:
                return window(source, usable, [days], query.periods, query.year_start)
            except Stop:
                continue
    return None
