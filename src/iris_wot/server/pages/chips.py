"""A reading as chips. Each can be removed or changed, which gives a typed query to run."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from decimal import Decimal
from itertools import islice
from typing import Any, Literal, TypeVar

from pydantic import ValidationError

from iris_wot.errors import Invalid, Refusal
from iris_wot.language.tokens import fold
from iris_wot.questions import validate_query
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.proposal import span_of
from iris_wot.questions.reading import _rank, _threshold, conditions, dates
from iris_wot.questions.windows import coverage_of, period_of
from iris_wot.questions.wording import GRAINS as _GRAINS
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.algebra.selection import in_words
from iris_wot.warehouse.naming import free_name, name_of
from iris_wot.warehouse.periods import Period, add_months, containing
from iris_wot.warehouse.query import Definition, Filter, Query
from iris_wot.warehouse.source import Source, Value
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO, Bands, DatePart, Grouping, RecordFilter, Term

Kind = Literal["metric", "movement", "breakdown", "filter", "condition", "period", "selection"]
T = TypeVar("T")
_Changes = Iterator[tuple[str, Query]]

#: Of one kind, how many options are listed, and how many are tried against the catalog to find them.
MAX_OPTIONS, MAX_TRIES = 12, 60

_NUMBER = re.compile(r"-?\d{1,18}(?:\.\d{1,8})?")


@dataclass(frozen=True)
class Chip:
    kind: Kind
    index: int | None
    """Among those of its kind. None where it stands for a default, such as the latest date."""
    label: str
    without: Query | None
    """None where the query cannot do without it."""
    changeable: bool = True
    note: str = ""


@dataclass(frozen=True)
class Option:
    label: str
    query: Query


def chips(query: Query, source: Source) -> list[Chip]:
    """Raises `Declined` for a query that the source no longer allows."""
    context, found = Context(source, query.language).about(query), list[Chip]()
    for at, name in enumerate(query.metrics):
        others, saved = _put(query.metrics, at), source.catalog.metrics.get(name)
        note = (
            context.say("not yet governed", "non encore gouverné")
            if saved and saved.derived and saved.derived.by
            else ""
        )
        found.append(
            Chip("metric", at, context.metric(name), _with(query, metrics=others) if others else None, note=note)
        )
    if movement := _movement(query, context):
        found.append(Chip("movement", 0, movement, None, changeable=FROM in query.dimensions or TO in query.dimensions))
    for at, axis in enumerate(_axes(query)):
        found.append(Chip("breakdown", at, _by(axis, context), _broken_down(query, _put(_axes(query), at))))
    for at, label in enumerate(conditions(query, context)):
        rest = _with(query, filters=_put(query.filters, at))
        found.append(Chip("filter", at, label, rest, changeable=query.filters[at].dimension not in query.groupings))
    for at, test in enumerate(query.where):
        rest = _with(query, where=_put(query.where, at))
        found.append(Chip("condition", at, _tested(test, context), rest, changeable=test.value is not None))
    for at, period in enumerate(query.periods):
        found.append(Chip("period", at, period.label, _with(query, periods=_put(query.periods, at))))
    if not query.periods:
        found.append(Chip("period", None, _undated(query, context), None))
    for at, threshold in enumerate(query.thresholds):
        rest = _with(query, thresholds=_put(query.thresholds, at))
        found.append(Chip("selection", at, _threshold(threshold, context), rest, changeable=False))
    if query.rank:
        found.append(Chip("selection", None, _rank(query.rank, context), _with(query, rank=None), changeable=False))
    # A share needs its breakdown, and a growth its period.
    return [each if not each.without or _valid(each.without, source) else replace(each, without=None) for each in found]


def options(query: Query, source: Source, kind: Kind, index: int | None, sought: str = "") -> list[Option]:
    """What can stand in a chip's place, or with no `index` be added. The catalog and the scope allow each of them."""
    context = Context(source, query.language).about(query)
    make = {
        "metric": _metrics,
        "movement": _movements,
        "breakdown": _breakdowns,
        "filter": _filters,
        "condition": _conditions,
        "period": _periods,
    }.get(kind)
    found: dict[str, Option] = {}
    for label, changed in islice(make(query, context, index, sought) if make else (), MAX_TRIES):
        if changed != query and (valid := _valid(changed, source)):
            found.setdefault(label, Option(label, valid))
        if len(found) == MAX_OPTIONS:
            break
    return list(found.values())


def _valid(query: Query, source: Source) -> Query | None:
    with suppress(Invalid, Refusal):
        return validate_query(query, source)
    return None


def _metrics(query: Query, context: Context, at: int | None, sought: str) -> _Changes:
    """In the place of a measure that is made from one metric: the same made from another, then any metric alone."""
    own = query.measures.get(query.metrics[at]) if at is not None and at < len(query.metrics) else None
    inner = {part for part in terms.parts_of(own.term) if isinstance(part, str)} if own else set()
    metrics = context.source.catalog.metrics
    named = [n for n, m in metrics.items() if _matches(sought, m.label.to(context.language), *m.synonyms)]
    for name in named if len(inner) == 1 else ():
        changed = _made_from(query, min(inner), name, context)
        with suppress(Declined):
            yield context.about(changed).metric(changed.metrics[at or 0]), changed
    for name in (name for name in named if name not in query.metrics):
        changed = _with(query, metrics=_put(query.metrics, at, name))
        # A top 5 by the old metric becomes a top 5 by the new one.
        rank = query.rank and (changed.rank or query.rank.model_copy(update={"metric": name}))
        yield metrics[name].label.to(context.language), _with(changed, rank=rank)


def _made_from(query: Query, old: str, new: str, context: Context) -> Query:
    """Every measure changes, since a migration's rate goes with its amounts."""
    names, measures = {}, dict[str, Definition]()
    for name, each in query.measures.items():
        term = terms.rewritten(each.term, lambda part: new if part == old else part)
        taken = {*context.catalog.metrics, *measures}
        names[name] = new if name == old else name if old not in name else free_name(name_of(term), taken)
        measures[names[name]] = Definition(term=term)
    rank = query.rank and query.rank.model_copy(update={"metric": names.get(query.rank.metric, query.rank.metric)})
    kept = tuple(each for each in query.thresholds if each.metric not in names)
    metrics = tuple(names.get(name, name) for name in query.metrics)
    return _with(query, metrics=metrics, measures=measures, rank=rank, thresholds=kept)


def _movement(query: Query, context: Context) -> str:
    """It stands for the breakdowns that a movement brings with it."""
    for part in (part for each in query.measures.values() for part in terms.parts_of(each.term)):
        if isinstance(part, terms.Moved) and {FROM, TO} & set(query.dimensions):
            return _migration(part.along, context)
        if isinstance(part, terms.RollForward):
            return context.say("roll-forward", "tableau de variation")
        if isinstance(part, terms.EverRate):
            return context.say("by months since origination", "par mois depuis l'origine")
    return ""


def _migration(along: str, context: Context) -> str:
    return context.say("migration along ", "migration selon : ") + context.dimension(along)


def _movements(query: Query, context: Context, at: int | None, sought: str) -> _Changes:
    def along(term: Term, name: str) -> Term:
        moved = {"along": name, "start": (), "end": ()}
        return terms.rewritten(
            term, lambda part: part.model_copy(update=moved) if isinstance(part, terms.Moved) else part
        )

    dimensions = context.source.catalog.dimensions
    # Those with an order first, since they measure risk.
    for name in sorted(dimensions, key=lambda name: not dimensions[name].order):
        if not dimensions[name].personal and _matches(sought, context.dimension(name)):
            measures = {key: Definition(term=along(each.term, name)) for key, each in query.measures.items()}
            yield _migration(name, context), _with(query, measures=measures)


def _breakdowns(query: Query, context: Context, at: int | None, sought: str) -> _Changes:
    axes, catalog = _axes(query), context.source.catalog
    now = query.groupings.get(axes[at][0]) if at is not None and at < len(axes) else None
    if isinstance(now, Bands) and (edges := _numbers(sought, now.of, context)):
        with suppress(ValidationError):
            label = context.say("bands at ", "tranches à ") + ", ".join(_NUMBER.findall(sought))
            yield label, _with(query, groupings=query.groupings | {axes[at or 0][0]: Bands(of=now.of, edges=edges)})
    cuts = [(name, None) for name in context.catalog.cuts(query.metrics[0]) if name in catalog.dimensions]
    for axis in (*cuts, *((PERIOD, grain) for grain in _GRAINS)):
        if axis[0] not in dict(_put(axes, at)) and _matches(sought, _by(axis, context)):
            yield _by(axis, context), _broken_down(query, _put(axes, at, axis))
    for name, grouping in _groupings(query, context, now):
        name = free_name(name, {*catalog.dimensions, *catalog.metrics, *dict(_put(axes, at))})
        changed = _broken_down(query, _put(axes, at, (name, None)), {name: grouping})
        with suppress(Declined):
            label = _by((name, None), context.about(changed))
            label += f" ({context.say(*_GRAINS[grouping.grain])})" if isinstance(grouping, DatePart) else ""
            if _matches(sought, label):
                yield label, changed


def _groupings(query: Query, context: Context, now: Grouping | None) -> Iterator[tuple[str, Grouping]]:
    catalog = context.source.catalog
    fact = context.catalog.metrics[query.metrics[0]].fact
    found: list[tuple[str, Grouping]] = []
    for name in _columns(query, context):
        if catalog.column(name).unit == "date":
            parts = (DatePart(of=name, grain=grain) for grain in ("year", "quarter", "month"))
            found += (("vintage" if catalog.facts[fact].originated == name else name_of(each), each) for each in parts)
        else:
            found.append((name_of(Bands(of=name)), Bands(of=name)))
    return (each for each in found if each[1] == now or each[1] not in query.groupings.values())


def _columns(query: Query, context: Context) -> list[str]:
    catalog = context.source.catalog
    names = catalog.columns_of(context.catalog.metrics[query.metrics[0]].fact)
    return [name for name in names if name in catalog.columns or catalog.metrics[name].each]


def _conditions(query: Query, context: Context, at: int | None, sought: str) -> _Changes:
    """On single records: at the number that was typed, or else at the catalog's own edges."""
    now = next(iter(query.where[at:]), None) if at is not None else None
    for name in [now.column] if now else _columns(query, context):
        typed = _numbers(sought, name, context)[:1] if context.source.catalog.column(name).unit != "date" else ()
        for value in typed or context.source.catalog.column(name).bands:
            for op in dict.fromkeys([*([now.op] if now else ()), ">=", "<"]):
                test = RecordFilter.model_validate({"column": name, "op": op, "value": value})
                if _matches(_NUMBER.sub(" ", sought), label := _tested(test, context)):
                    yield label, _with(query, where=_put(query.where, at, test))


def _numbers(sought: str, column: str, context: Context) -> tuple[Decimal, ...]:
    """An option's label says how they were read, so plain digits are enough here."""
    scale = 100 if context.source.catalog.column(column).unit == "percent" else 1
    return tuple(sorted({Decimal(text) / scale for text in _NUMBER.findall(sought)}))


def _tested(test: RecordFilter, context: Context) -> str:
    assert context.binding
    return in_words(test, context.binding.setting, context.language)


def _filters(query: Query, context: Context, at: int | None, sought: str) -> _Changes:
    def option(place: int | None, one: Filter) -> tuple[str, Query]:
        label = conditions(_with(query, filters=(one,)), context)[0]
        return label, _with(query, filters=_put(query.filters, place, one))

    now = next(iter(query.filters[at:]), None) if at is not None else None
    if now and not sought:
        yield option(at, now.model_copy(update={"exclude": not now.exclude}))
    for name in [now.dimension] if now else context.catalog.cuts(query.metrics[0]):
        # As in completion, nobody is offered a list of people.
        if name not in context.source.values or context.catalog.dimensions[name].personal:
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


def _periods(query: Query, context: Context, at: int | None, sought: str) -> _Changes:
    """The one that the grammar reads in what was typed; or else the latest years and quarters."""
    catalog, found = context.catalog, list[Period]()
    if sought.strip():
        with suppress(Refusal, Declined):
            stock, held = all(map(catalog.is_stock, query.metrics)), coverage_of(query.metrics[0], context)
            found.append(period_of(span_of(sought, context), stock, held, context))
    elif covered := context.source.coverage.get(catalog.metrics[query.metrics[0]].fact):
        found += (containing(add_months(covered.last, -3 * n), "quarter", catalog.fiscal_year_start) for n in range(6))
        found += (containing(add_months(covered.last, -12 * n), "year", catalog.fiscal_year_start) for n in range(6))
    for period in found:
        if period not in query.periods:
            yield dates(period, context), _with(query, periods=_put(query.periods, at, period))


def _undated(query: Query, context: Context) -> str:
    parts = (part for each in query.measures.values() for part in terms.parts_of(each.term))
    if not query.grain and any(isinstance(part, terms.Moved | terms.RollForward) for part in parts):
        return context.say("last two dates", "deux dernières dates")
    if not query.grain and AGE not in query.dimensions and all(map(context.catalog.is_stock, query.metrics)):
        return context.say("latest date", "dernière date")
    return context.say("all data", "toutes les données")


def _with(query: Query, **changes: Any) -> Query:
    """What depended on a part that is gone goes with it: a top 5 needs its metric, and one breakdown to pick from."""
    new = query.model_copy(update=changes)
    measures = {name: each for name, each in new.measures.items() if name in new.metrics}
    over_time = new.grain is not None or len(new.periods) > 1
    gone = {PERIOD, *(() if measures else _brought(query))}
    dimensions = tuple(name for name in new.dimensions if name not in gone) + (PERIOD,) * over_time
    rank = new.rank and new.rank.model_copy(update={"within": tuple(d for d in new.rank.within if d in dimensions)})
    used = {*dimensions, *(each.dimension for each in new.filters)}
    kept = {
        "measures": measures,
        "dimensions": dimensions,
        "groupings": {name: each for name, each in new.groupings.items() if name in used},
        "rank": rank if rank and rank.metric in new.metrics and len(dimensions) - len(rank.within) == 1 else None,
        "thresholds": tuple(each for each in new.thresholds if each.metric in new.metrics and dimensions),
    }
    return new.model_copy(update=kept)


def _brought(query: Query) -> tuple[str, ...]:
    own: dict[type, tuple[str, ...]] = {terms.Moved: (FROM, TO), terms.RollForward: (LINE,), terms.EverRate: (AGE,)}
    parts = (part for each in query.measures.values() for part in terms.parts_of(each.term))
    names = {name for part in parts for name in own.get(type(part), ())}
    return tuple(name for name in query.dimensions if name in names)


def _axes(query: Query) -> tuple[tuple[str, str | None], ...]:
    """Each breakdown, with its grain if it is over time. Compared periods and a movement have chips of their own."""
    named = tuple((name, None) for name in query.dimensions if name not in (PERIOD, *_brought(query)))
    return (*named, (PERIOD, query.grain)) if query.grain else named


def _broken_down(
    query: Query, axes: tuple[tuple[str, str | None], ...], more: dict[str, Grouping] | None = None
) -> Query:
    dimensions, groupings = (*dict(axes), *_brought(query)), query.groupings | (more or {})
    return _with(query, dimensions=dimensions, grain=dict(axes).get(PERIOD), groupings=groupings)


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
