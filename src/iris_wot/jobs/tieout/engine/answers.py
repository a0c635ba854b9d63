"""Fetching what a text needs: one query for all the groups and measures of a breakdown, or for a whole trend."""

import asyncio
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from fractions import Fraction
from typing import NamedTuple

from iris_wot.jobs.parts import Part
from iris_wot.jobs.tieout.basis import Basis
from iris_wot.jobs.tieout.engine.figures import Figure, Spot, label_of
from iris_wot.language.periods import Days
from iris_wot.reports.claims.claim import Claim, Key, Subject, Unverifiable, whole
from iris_wot.reports.claims.evaluate import Evaluator
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching import windows
from iris_wot.warehouse.fetching.algebra.selection import MAX_FILTER_VALUES
from iris_wot.warehouse.fetching.statements import Select, side_by_side
from iris_wot.warehouse.fetching.validation import MAX_PERIODS
from iris_wot.warehouse.periods import between
from iris_wot.warehouse.query import Definition, Filter, Query
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop

MAX_QUERIES = 200
#: With more values than this, a dimension is read only for those that are named.
MAX_LISTED = 300
#: So many periods of one length are read as a trend.
_TREND = 4
_AT_ONCE = 4


class Cut(NamedTuple):
    """What the spots of one query have in common."""

    fact: str
    dimensions: tuple[str, ...]
    filters: tuple[Key, ...]
    picked: tuple[str, ...]
    """The dimensions that are too long to read whole."""


class Answers:
    def __init__(
        self, source: Source | None, select: Select | None, names: Source, default: Query | None, own: Sequence[Part]
    ) -> None:
        """`own` are the parts that are at hand already. They keep their places."""
        self._source, self._select, self._names, self._default = source, select, names, default
        self.catalog, self.parts = names.catalog, list(own)
        self.narrowed: set[int] = set()
        """The parts whose filters do not go without saying."""
        self._evaluators: dict[int, Evaluator] = {}
        self._found: dict[Spot, Claim | str] = {}
        self._slots, self._spent = asyncio.Semaphore(_AT_ONCE), 0
        self._usual = {Key(f.dimension, f.values, f.exclude): f for f in (default.filters if default else ())}

    async def fetch(self, figures: Iterable[Figure]) -> None:
        batches: dict[tuple[Cut, int], list[Spot]] = defaultdict(list)
        for spot in dict.fromkeys(spot for figure in figures for spot in figure.spots()):
            if spot in self._found:
                continue
            if lack := self._lack(spot):
                self._found[spot] = lack
            else:
                batches[self._cut(spot), spot.days.months if spot.days else -1].append(spot)
        work = []
        for (cut, _), spots in batches.items():
            periods = sorted({spot.days for spot in spots if spot.days})
            step = MAX_PERIODS if len(periods) >= _TREND else 1
            for some in [periods[at : at + step] for at in range(0, len(periods), step)] or [[]]:
                work.append(self._read(cut, some, [spot for spot in spots if not some or spot.days in some]))
        # Parts take their places in the order of the text, whichever answer came first.
        for found in await side_by_side(work):
            for cut, part, spots in found:
                self._enter(cut, part, spots)

    async def add(self, query: Query) -> int:
        """The place of its answer. Raises `Unverifiable`."""
        if (known := next((at for at, part in enumerate(self.parts) if part.query == query), None)) is not None:
            return known
        self.parts.append(await self._answer(query))
        self.narrowed.add(len(self.parts) - 1)
        return len(self.parts) - 1

    def basis(self, figure: Figure) -> Basis:
        """Raises `Unverifiable`."""
        claim = self._found[figure.spot] if figure.spot else figure.claim
        if isinstance(claim, str):
            raise Unverifiable(claim)
        return Basis(op=figure.op, claim=claim, given=figure.given, of=tuple(map(self.basis, figure.of)))

    def measure(self, claim: Claim) -> Fraction:
        return self.evaluator(claim.part).measure(claim)

    def evaluator(self, part: int) -> Evaluator:
        if part not in self._evaluators:
            self._evaluators[part] = Evaluator(self.parts[part].summary)
        return self._evaluators[part]

    def when(self, spot: Spot) -> str:
        """The date that a stock was read at, or the days that a flow was summed over."""
        if not isinstance(claim := self._found.get(spot), Claim):
            return label_of(spot.days) if spot.days else ""
        summary, step = self.parts[claim.part].summary, claim.of.key(PERIOD)
        closing = summary.closings.get(step.values[0]) if step else summary.current.closing
        if closing and self.catalog.is_stock(spot.metric):
            return str(closing)
        return step.values[0] if step else summary.current.period.label

    def _lack(self, spot: Spot) -> str:
        if self._source is None or self._select is None:
            return "The data is not at hand, so only the run's own figures are known."
        label = self.catalog.metrics[spot.metric].label.en
        for fact in self.catalog.facts_of(spot.metric):
            if fact not in self._source.coverage:
                return f"There is no data for the {label}."
            if spot.days and not windows.has_data(self._source, fact, spot.days):
                return (
                    f"There is no data for {label_of(spot.days)}: the {label} {windows.describe(self._source, fact)}."
                )
        return ""

    def _cut(self, spot: Spot) -> Cut:
        metric, who = self.catalog.metrics[spot.metric], spot.who
        pooled = metric.kind in ("distinct", "derived")
        filters = tuple(k for k in who.keys if k in self._usual or (pooled and (k.exclude or len(k.values) > 1)))
        keys, whole = [key for key in who.keys if key not in filters], {who.along, spot.counted}
        dimensions = sorted({key.dimension for key in keys} | {name for name in whole if name})
        long = (key.dimension for key in keys if len(self._names.values.get(key.dimension, ())) > MAX_LISTED)
        picked = tuple(name for name in long if name not in whole and not any(key.exclude for key in keys))
        return Cut(spot.metric if metric.derived else metric.fact, tuple(dimensions), filters, picked)

    async def _read(self, cut: Cut, periods: list[Days], spots: list[Spot]) -> list[tuple[Cut, Part | str, list[Spot]]]:
        metrics = list(dict.fromkeys(spot.metric for spot in spots))
        try:
            return [(cut, await self._answer(self._query(cut, periods, spots, metrics)), spots)]
        except Unverifiable as why:
            if len(metrics) == 1:
                return [(cut, str(why), spots)]
        # One measure that cannot be had does not cost the others.
        each = (self._read(cut, periods, [spot for spot in spots if spot.metric == name]) for name in metrics)
        return [found for some in await side_by_side(each) for found in some]

    async def _answer(self, query: Query) -> Part:
        if self._source is None or self._select is None:
            raise Unverifiable("The data is not at hand, so only the run's own figures are known.")
        if self._spent >= MAX_QUERIES:
            raise Unverifiable(f"The text needs more than {MAX_QUERIES} queries. Tie it out in parts.")
        self._spent += 1
        async with self._slots:
            try:
                return await Part.read(query, self._source, self._select)
            except Stop as stop:
                raise Unverifiable(stop.reason) from stop

    def _query(self, cut: Cut, periods: list[Days], spots: list[Spot], metrics: list[str]) -> Query:
        default, catalog = self._default, self.catalog
        filters = [self._usual.get(key) or self._filter(key) for key in cut.filters]
        for name in cut.picked:
            values = dict.fromkeys(
                v for spot in spots for key in spot.who.keys if key.dimension == name for v in key.values
            )
            filters += [self._filter(Key(name, tuple(values)))] * (len(values) <= MAX_FILTER_VALUES)
        measures = dict(default.measures) if default else {}
        for name in metrics:
            derived = catalog.metrics[name].derived
            if derived and name not in measures and self._source and name not in self._source.catalog.metrics:
                measures[name] = Definition(term=derived.term, label=catalog.metrics[name].label.en, by=derived.by)
        used, year_start = (
            {*cut.dimensions, *(each.dimension for each in filters)},
            default.year_start if default else 1,
        )
        return Query(
            catalog=catalog.name,
            domain=catalog.metrics[metrics[0]].fact,
            metrics=tuple(metrics),
            measures={name: own for name, own in measures.items() if name in metrics},
            dimensions=(*cut.dimensions, *[PERIOD] * (len(periods) > 1)),
            groupings={name: own for name, own in default.groupings.items() if name in used} if default else {},
            periods=tuple(between(*days, year_start) for days in periods),
            year_start=year_start,
            filters=tuple(filters),
            where=default.where if default else (),
        )

    def _filter(self, key: Key) -> Filter:
        known = {value.name: value.key for value in self._names.values.get(key.dimension, ())}
        keys = tuple(found for name in key.values if (found := known.get(name)))
        return Filter(
            dimension=key.dimension, values=key.values, keys=keys * (len(keys) == len(key.values)), exclude=key.exclude
        )

    def _enter(self, cut: Cut, part: Part | str, spots: list[Spot]) -> None:
        if isinstance(part, str):
            self._found |= dict.fromkeys(spots, part)
            return
        place, query = len(self.parts), part.query
        self.parts.append(part)
        if cut.picked or PERIOD in query.dimensions or set(cut.filters) != set(self._usual):
            self.narrowed.add(place)
        labels = {(each.start, each.end): each.label for each in query.periods if PERIOD in query.dimensions}
        for spot in spots:
            of: Subject = replace(spot.who, keys=tuple(key for key in spot.who.keys if key not in cut.filters))
            of = of.at(PERIOD, labels[spot.days]) if spot.days and labels else of
            kind = "count" if spot.counted else "value"
            self._found[spot] = Claim(kind, spot.metric, whole(0), of, along=spot.counted, part=place)  # type: ignore[arg-type]
