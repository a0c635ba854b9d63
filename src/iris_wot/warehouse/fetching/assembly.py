"""From cells to `data_result` and `data_summary`: rounding, order, thresholds and top N."""

import operator
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from typing import Any

from iris_wot.warehouse.catalog import PERIOD, Metric
from iris_wot.warehouse.fetching.cells import Cells, Place
from iris_wot.warehouse.fetching.plan import Plan, Window
from iris_wot.warehouse.fetching.reading import Readings
from iris_wot.warehouse.fetching.sql import MAX_GROUPS
from iris_wot.warehouse.fetching.statements import too_many
from iris_wot.warehouse.fetching.windows import describe
from iris_wot.warehouse.layout import SCALE
from iris_wot.warehouse.result import DataResult, DataSummary, Group, Slice, Withheld
from iris_wot.wot.agent.desk import Stop

_EXACT = Context(prec=80, rounding=ROUND_HALF_UP)
_CENT, _FINE = Decimal("0.01"), Decimal(1).scaleb(-SCALE)
_TESTS: dict[str, Callable[[Fraction, Fraction], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
}


def assemble(plan: Plan, readings: Readings, *, even_withheld: bool = False) -> tuple[DataResult, DataSummary]:
    """An answer that has nothing to show stops the run, unless it is wanted `even_withheld`."""
    query, source = plan.query, plan.source
    names = _Names(plan)
    current = _Cut(plan, readings.current, names)
    if len(current.places) > MAX_GROUPS:
        raise too_many()
    if even_withheld and current.hidden and not query.dimensions:
        current.places = [()]
    if not (current.places or (even_withheld and current.hidden)):
        raise _nothing(plan, withheld=bool(current.hidden))
    prior = _Cut(plan, readings.prior, names)
    # A comparator is a courtesy, and must not make the summary outgrow the bag.
    compared = plan.prior if prior.places and len(current.places) + len(prior.places) <= MAX_GROUPS else None

    groups = [current.group(place) for place in current.places]
    shown, tied = _pick(plan, current.places, groups, names)
    keyed = [name for name in query.dimensions if name in names.keyed]
    columns = (*query.dimensions, *(f"{name}_key" for name in keyed), *plan.metrics)
    rows = tuple(_row(plan, current.places[at], groups[at], names) for at in shown)
    # A step that is withheld keeps its place in time, or the one before it would be taken for the latest.
    present = {names.keys(place).get(PERIOD) for place in current.seen | current.hidden}
    steps = [step for step in plan.steps if step.period.label in present]
    summary = DataSummary(
        catalog=source.catalog,
        version=source.version,
        scope=source.scope,
        metrics=plan.metrics,
        dimensions=query.dimensions,
        current=current.slice(plan.current, groups),
        shown=tuple(shown) if query.dimensions else (),
        prior=prior.slice(compared, map(prior.group, prior.places)) if compared else None,
        steps=tuple(step.period for step in steps),
        incomplete_steps=tuple(step.period.label for step in steps if not step.complete),
        closings={step.period.label: step.closing for step in steps if step.closing},
        tied=tied,
        suppressed=sum(None not in place for place in current.hidden),
        statements=readings.statements,
    )
    return DataResult(columns=columns, rows=rows), summary


class _Names:
    """How values are shown, and the order of those that tie."""

    def __init__(self, plan: Plan) -> None:
        catalog, self.dimensions = plan.source.catalog, plan.query.dimensions
        self.times = {step.period.label: at for at, step in enumerate(plan.steps)}
        self.keyed: dict[str, dict[str | None, str]] = {}
        self.unique: dict[str, dict[str | None, str]] = {}
        for name in self.dimensions:
            if name != PERIOD and (label := catalog.dimensions[name].key_label):
                values = plan.source.values[name]
                uses = Counter(value.name.casefold() for value in values)
                self.keyed[name] = {value.key: value.name for value in values}
                self.unique[name] = {
                    value.key: value.name if uses[value.name.casefold()] == 1 else f"{value.name} ({label} {value.key})"
                    for value in values
                }

    def keys(self, place: Place) -> dict[str, str]:
        return {
            name: self.unique[name][value] if name in self.unique else value
            for name, value in zip(self.dimensions, place, strict=True)
            if value is not None
        }

    def time(self, place: Place) -> int:
        return self.times.get(place[self.dimensions.index(PERIOD)] or "", 0) if self.times else 0

    def order(self, place: Place, value: Decimal | None) -> tuple[Any, ...]:
        """Time first, then the largest, with what is not available last."""
        return self.time(place), value is None, (value or Decimal(0)).copy_negate(), *self.keys(place).values()


class _Cut:
    """The facts of one window, side by side. Only those that were asked for decide which groups there are."""

    def __init__(self, plan: Plan, readings: Mapping[str, Cells], names: _Names) -> None:
        self.plan, self.readings, self.names = plan, readings, names
        asked = [readings[fact] for fact in plan.facts(plan.asked) if fact in readings]
        self.seen = {place for cells in asked for place, cell in cells.items() if cell.keys() & set(plan.asked)}
        self.hidden = {place for cells in asked for place in cells} - self.seen
        """Those with nothing to show of what was asked for."""
        self.places = self._ordered(place for place in self.seen if None not in place)

    def group(self, place: Place) -> Group:
        values: dict[str, Decimal | None] = {}
        parts = {}
        for name in self.plan.metrics:
            values[name], sides = self._value(name, place)
            if sides:
                parts[name] = sides
        withheld = tuple(name for name in self.plan.metrics if self._withholds(name, place))
        return Group(keys=self.names.keys(place), values=values, parts=parts, withheld=withheld)

    def slice(self, window: Window, groups: Iterable[Group]) -> Slice:
        dimensions = self.plan.query.dimensions
        alone = [place for place in self.seen if place.count(None) == len(dimensions) - 1]
        whole = (None,) * len(dimensions)
        lacking = Counter(
            (name, tuple(self.names.keys(place)))
            for place in self.seen | self.hidden
            for name in self.plan.metrics
            if self._withholds(name, place) or (place in self.hidden and place != whole and self._has_rows(name, place))
        )
        return Slice(
            period=window.period,
            complete=window.complete,
            closing=window.closing,
            groups=tuple(groups) if dimensions else (),
            subtotals={
                name: tuple(map(self.group, self._ordered(place for place in alone if place[at] is not None)))
                for at, name in enumerate(dimensions)
                if len(dimensions) > 1
            },
            total=self.group(whole),
            withheld=tuple(Withheld(metric=name, by=by, groups=count) for (name, by), count in sorted(lacking.items())),
        )

    def _has_rows(self, name: str, place: Place) -> bool:
        return place in self.readings.get(self.plan.source.catalog.metrics[name].fact, {})

    def _withholds(self, name: str, place: Place) -> bool:
        cell = self.readings.get(self.plan.source.catalog.metrics[name].fact, {}).get(place)
        return cell is not None and name not in cell

    def _ordered(self, places: Iterable[Place]) -> list[Place]:
        return sorted(places, key=lambda place: self.names.order(place, self._value(self.plan.asked[0], place)[0]))

    def _value(self, name: str, place: Place) -> tuple[Decimal | None, tuple[Decimal, Decimal] | None]:
        metric = self.plan.source.catalog.metrics[name]
        sums = self.readings.get(metric.fact, {}).get(place, {}).get(name)
        if sums is None or None in sums:
            return None, None
        first, *rest = (Decimal(number or 0) for number in sums)
        if not rest:
            return (_rounded(first, _CENT) if metric.unit == "money" else _plain(first)), None
        return _rounded(_EXACT.divide(first, rest[0]), _FINE) if rest[0] else None, (_plain(first), _plain(rest[0]))


def _rounded(number: Decimal, step: Decimal) -> Decimal:
    rounded = number.quantize(step, context=_EXACT)
    return rounded or rounded.copy_abs()  # never -0.00


def _plain(number: Decimal) -> Decimal:
    return Decimal(f"{number.normalize(_EXACT):f}")


def _exact(group: Group, metric: str) -> Fraction | None:
    """A ratio is compared before it is rounded."""
    if (value := group.values[metric]) is None:
        return None
    above, below = group.parts.get(metric, (value, Decimal(1)))
    return Fraction(above) / Fraction(below)


def _pick(plan: Plan, places: list[Place], groups: list[Group], names: _Names) -> tuple[list[int], int]:
    """The groups that answer the question, and how many more tie with the last. What is not available never passes."""
    shown = list(range(len(groups)))
    for each in plan.query.thresholds:
        test, limit = _TESTS[each.op], Fraction(each.value)
        shown = [at for at in shown if (value := _exact(groups[at], each.metric)) is not None and test(value, limit)]
    if not (rank := plan.query.rank):
        return shown, 0
    sign = -1 if rank.order == "top" else 1
    scores = {at: sign * value for at in shown if (value := _exact(groups[at], rank.metric)) is not None}
    ranked = sorted(scores, key=lambda at: (scores[at], names.order(places[at], None)))
    kept = ranked[: rank.count]
    tied = sum(scores[at] == scores[kept[-1]] for at in ranked[rank.count :])
    return sorted(kept, key=lambda at: names.order(places[at], groups[at].values[rank.metric])), tied


def _row(plan: Plan, place: Place, group: Group, names: _Names) -> dict[str, str | int | None]:
    given = dict(zip(plan.query.dimensions, place, strict=True))
    row: dict[str, str | int | None] = {
        name: names.keyed[name][value] if name in names.keyed else value for name, value in given.items()
    }
    row.update({f"{name}_key": given[name] for name in names.keyed})
    return row | {name: _written(plan.source.catalog.metrics[name], value) for name, value in group.values.items()}


def _written(metric: Metric, value: Decimal | None) -> str | int | None:
    if value is None:
        return None
    counted = metric.unit == "count" and metric.kind != "ratio" and value == int(value)
    return int(value) if counted else f"{value:f}"


def _nothing(plan: Plan, *, withheld: bool) -> Stop:
    catalog = plan.source.catalog
    if withheld:
        return Stop(
            "denied",
            f"This is withheld: alone, or subtracted from another answer, it would describe a group of fewer than "
            f"{catalog.min_cell}, which could identify someone. Ask about a wider group, or a whole quarter or year.",
        )
    name, window = plan.asked[0], plan.current
    when = f"at {window.closing}" if window.closing and not plan.steps else f"in {window.period.label}"
    narrowed = [
        f"{catalog.dimensions[each.dimension].label.en} {'not ' * each.exclude}{', '.join(each.values[:5])}"
        for each in plan.query.filters
    ]
    narrowed += ["your scope"] if plan.source.scope else []
    what = f" for {' and '.join(narrowed)}" if narrowed else ""
    covers = describe(plan.source, catalog.metrics[name].fact)
    return Stop("unsupported", f"There is no data{what} {when}. In all, the {catalog.metrics[name].label.en} {covers}.")
