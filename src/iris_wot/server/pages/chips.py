"""A reading as chips. Each can be removed or changed, which gives a typed query to run."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice
from typing import Any, Literal, TypeVar

from iris_wot.errors import Invalid, Refusal
from iris_wot.language.tokens import fold
from iris_wot.questions import validate_query
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.proposal import Proposal, resolve
from iris_wot.questions.reading import _GRAINS, _rank, _threshold, conditions, dates
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Period, add_months, containing
from iris_wot.warehouse.query import Filter, Query
from iris_wot.warehouse.source import Source, Value

Kind = Literal["metric", "breakdown", "filter", "period", "selection"]
T = TypeVar("T")

#: Of one kind, how many options are listed, and how many are tried against the catalog to find them.
MAX_OPTIONS, MAX_TRIES = 12, 60


@dataclass(frozen=True)
class Chip:
    kind: Kind
    index: int | None
    """Among those of its kind. None where it stands for a default, such as the latest date."""
    label: str
    without: Query | None
    """None where the query cannot do without it."""


@dataclass(frozen=True)
class Option:
    label: str
    query: Query


def chips(query: Query, source: Source) -> list[Chip]:
    context, found = Context(source, query.language), list[Chip]()
    for at, name in enumerate(query.metrics):
        others = _put(query.metrics, at)
        found.append(Chip("metric", at, context.metric(name), _with(query, metrics=others) if others else None))
    for at, axis in enumerate(_axes(query)):
        found.append(Chip("breakdown", at, _by(axis, context), _broken_down(query, _put(_axes(query), at))))
    for at, label in enumerate(conditions(query, context)):
        found.append(Chip("filter", at, label, _with(query, filters=_put(query.filters, at))))
    for at, period in enumerate(query.periods):
        found.append(Chip("period", at, period.label, _with(query, periods=_put(query.periods, at))))
    if not query.periods:
        latest = all(map(source.catalog.is_stock, query.metrics)) and not query.grain
        label = context.say("latest date", "dernière date") if latest else context.say("all data", "toutes les données")
        found.append(Chip("period", None, label, None))
    for at, threshold in enumerate(query.thresholds):
        rest = _with(query, thresholds=_put(query.thresholds, at))
        found.append(Chip("selection", at, _threshold(threshold, context), rest))
    if query.rank:
        found.append(Chip("selection", None, _rank(query.rank, context), _with(query, rank=None)))
    return found


def options(query: Query, source: Source, kind: Kind, index: int | None, sought: str = "") -> list[Option]:
    """What can stand in a chip's place, or with no `index` be added. The catalog and the scope allow each of them."""
    context = Context(source, query.language)
    make = {"metric": _metrics, "breakdown": _breakdowns, "filter": _filters, "period": _periods}.get(kind)
    found: dict[str, Option] = {}
    for label, changed in islice(make(query, context, index, sought) if make else (), MAX_TRIES):
        with suppress(Invalid, Refusal):
            if changed != query:
                found.setdefault(label, Option(label, validate_query(changed, source)))
        if len(found) == MAX_OPTIONS:
            break
    return list(found.values())


def _metrics(query: Query, context: Context, at: int | None, sought: str) -> Iterator[tuple[str, Query]]:
    for name, metric in context.catalog.metrics.items():
        if name not in query.metrics and _matches(sought, context.metric(name), *metric.synonyms):
            changed = _with(query, metrics=_put(query.metrics, at, name))
            # A top 5 by the old metric becomes a top 5 by the new one.
            rank = query.rank and (changed.rank or query.rank.model_copy(update={"metric": name}))
            yield context.metric(name), _with(changed, rank=rank)


def _breakdowns(query: Query, context: Context, at: int | None, sought: str) -> Iterator[tuple[str, Query]]:
    axes = _axes(query)
    cuts = [(name, None) for name in context.catalog.cuts(query.metrics[0])]
    for axis in (*cuts, *((PERIOD, grain) for grain in _GRAINS)):
        if axis[0] not in dict(_put(axes, at)) and _matches(sought, _by(axis, context)):
            yield _by(axis, context), _broken_down(query, _put(axes, at, axis))


def _filters(query: Query, context: Context, at: int | None, sought: str) -> Iterator[tuple[str, Query]]:
    def option(place: int | None, one: Filter) -> tuple[str, Query]:
        label = conditions(_with(query, filters=(one,)), context)[0]
        return label, _with(query, filters=_put(query.filters, place, one))

    now = next(iter(query.filters[at:]), None) if at is not None else None
    if now and not sought:
        yield option(at, now.model_copy(update={"exclude": not now.exclude}))
    for name in [now.dimension] if now else context.catalog.cuts(query.metrics[0]):
        # As in completion, nobody is offered a list of people.
        if context.catalog.dimensions[name].personal:
            continue
        place = next((place for place, each in enumerate(query.filters) if each.dimension == name), None)
        for value in context.source.values.get(name, ()):
            if not _matches(sought, f"{context.dimension(name)} {value.name}"):
                continue
            if now:
                yield option(at, _including(now.model_copy(update={"values": (), "keys": ()}), value))
            elif place is None:
                yield option(None, Filter(dimension=name, values=(value.name,), keys=_keys(value)))
            elif (value.key or value.name) not in (query.filters[place].keys or query.filters[place].values):
                yield option(place, _including(query.filters[place], value))


def _periods(query: Query, context: Context, at: int | None, sought: str) -> Iterator[tuple[str, Query]]:
    """The one that the grammar reads in what was typed; or else the latest years and quarters."""
    catalog, found = context.catalog, list[Period]()
    if sought.strip():
        with suppress(Refusal, Declined):
            found += resolve(Proposal(metrics=query.metrics, periods=(sought,)), context).periods
    elif covered := context.source.coverage.get(catalog.metrics[query.metrics[0]].fact):
        found += (containing(add_months(covered.last, -3 * n), "quarter", catalog.fiscal_year_start) for n in range(6))
        found += (containing(add_months(covered.last, -12 * n), "year", catalog.fiscal_year_start) for n in range(6))
    for period in found:
        if period not in query.periods:
            yield dates(period, context), _with(query, periods=_put(query.periods, at, period))


def _with(query: Query, **changes: Any) -> Query:
    """What depended on a part that is gone goes with it: a top 5 needs its metric, and exactly one breakdown."""
    new = query.model_copy(update=changes)
    over_time = new.grain is not None or len(new.periods) > 1
    dimensions = tuple(name for name in new.dimensions if name != PERIOD) + (PERIOD,) * over_time
    rank = new.rank if new.rank and new.rank.metric in new.metrics and len(dimensions) == 1 else None
    thresholds = tuple(each for each in new.thresholds if each.metric in new.metrics and dimensions)
    return new.model_copy(update={"dimensions": dimensions, "rank": rank, "thresholds": thresholds})


def _axes(query: Query) -> tuple[tuple[str, str | None], ...]:
    """Each breakdown, with its grain if it is over time. Periods that are compared have chips of their own."""
    named = tuple((name, None) for name in query.dimensions if name != PERIOD)
    return (*named, (PERIOD, query.grain)) if query.grain else named


def _broken_down(query: Query, axes: tuple[tuple[str, str | None], ...]) -> Query:
    return _with(query, dimensions=tuple(dict(axes)), grain=dict(axes).get(PERIOD))


def _by(axis: tuple[str, str | None], context: Context) -> str:
    name, grain = axis
    return context.say("by ", "par ") + (context.say(*_GRAINS[grain]) if grain else context.dimension(name))


def _including(one: Filter, value: Value) -> Filter:
    return one.model_copy(update={"values": (*one.values, value.name), "keys": (*one.keys, *_keys(value))})


def _keys(value: Value) -> tuple[str, ...]:
    return () if value.key is None else (value.key,)


def _put(items: tuple[T, ...], at: int | None, *new: T) -> tuple[T, ...]:
    """With `new` in the place of one item, or after them all."""
    return (*items, *new) if at is None else (*items[:at], *new, *items[at + 1 :])


def _matches(sought: str, *names: str) -> bool:
    return any(all(word in fold(name) for word in fold(sought).split()) for name in names)
