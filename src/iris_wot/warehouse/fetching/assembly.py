"""From cells to `data_result` and `data_summary`: rounding, order, thresholds and top N."""

import operator
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from decimal import MAX_PREC, ROUND_HALF_UP, Context, Decimal
from fractions import Fraction

from babel.numbers import is_currency

from iris_wot.warehouse.apart import kept_values, mixed_in
from iris_wot.warehouse.catalog import NO_CURRENCY, PERIOD, Catalog, Metric
from iris_wot.warehouse.fetching.algebra.change import Changing
from iris_wot.warehouse.fetching.algebra.movement import opening
from iris_wot.warehouse.fetching.algebra.selection import select
from iris_wot.warehouse.fetching.cells import EXACT, MISSING, Cell, Place, Table
from iris_wot.warehouse.fetching.frame import Window
from iris_wot.warehouse.fetching.order import Names
from iris_wot.warehouse.fetching.plan import Plan
from iris_wot.warehouse.fetching.sql import MAX_GROUPS
from iris_wot.warehouse.fetching.statements import too_many
from iris_wot.warehouse.fetching.windows import describe
from iris_wot.warehouse.layout import SCALE
from iris_wot.warehouse.result import DataResult, DataSummary, Group, Slice, Statement, Withheld
from iris_wot.wot.agent.desk import Stop

_CENT, _FINE = Decimal("0.01"), Decimal(1).scaleb(-SCALE)
_ANY_SIZE = Context(prec=MAX_PREC, rounding=ROUND_HALF_UP)
_TESTS: dict[str, Callable[[Fraction, Decimal], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
}


def assemble(
    plan: Plan, tables: Mapping[str, Table], statements: tuple[Statement, ...], *, even_withheld: bool = False
) -> tuple[DataResult, DataSummary]:
    """An answer that has nothing to show stops the run, unless it is wanted `even_withheld`."""
    query, source, frame, catalog, names = plan.query, plan.source, plan.frame, plan.binding.catalog, Names(plan)
    catalog, tables = _kept_apart(plan, catalog, tables)
    current, picked = _Cut(plan, catalog, tables, names, prior=False), frame.shortlist
    if len(current.places) > MAX_GROUPS:
        raise too_many()
    if not query.dimensions and ((even_withheld and current.hidden) or current.is_nought):
        current.places = [()]
    if not (current.places or (even_withheld and current.hidden)):
        raise _nothing(plan, withheld=bool(current.hidden))
    prior = _Cut(plan, catalog, tables, names, prior=True)
    # A comparator is a courtesy, and must not make the summary outgrow the bag.
    fits = len(current.places) + len(prior.places) <= MAX_GROUPS
    compared = frame.prior if prior.places and fits else None

    groups = [current.group(place) for place in current.places]
    shown, tied = _pick(current, groups)
    columns = (*query.dimensions, *(f"{name}_key" for name in names.keyed), *tables)
    # A step that is withheld keeps its place in time, or the one before it would be taken for the latest.
    present = {names.keys(place).get(PERIOD) for place in current.seen | current.hidden}
    steps = [step for step in frame.steps if step.period.label in present]
    summary = DataSummary(
        # An open question may quote cells, and a summary travels further than its catalog does.
        catalog=_with_orders(plan, catalog, names, current.seen | prior.seen).model_copy(update={"open_questions": {}}),
        version=source.version,
        scope=source.scope,
        metrics=tuple(tables),
        dimensions=query.dimensions,
        current=current.slice(frame.current, groups),
        shown=tuple(shown) if query.dimensions else (),
        prior=prior.slice(compared, map(prior.group, prior.places)) if compared else None,
        steps=tuple(step.period for step in steps),
        incomplete_steps=tuple(step.period.label for step in steps if not step.complete),
        closings={step.period.label: step.closing for step in steps if step.closing},
        tied=tied + (picked.tied if picked else 0),
        suppressed=picked.rest if picked else sum(None not in place for place in current.hidden),
        shortlisted=bool(picked),
        restricted=plan.binding.setting.restricted,
        statements=(*picked.statements, *statements) if picked else statements,
    )
    return DataResult(columns=columns, rows=tuple(current.row(current.places[at], groups[at]) for at in shown)), summary


def _kept_apart(plan: Plan, catalog: Catalog, tables: Mapping[str, Table]) -> tuple[Catalog, Mapping[str, Table]]:
    """Nothing is left of a total across currencies, and a report is told that it can make none of its own."""
    parted, metrics = dict(tables), {}
    for name, table in tables.items():
        if across := mixed_in(plan.measures[name].term, plan.query, plan.source):
            cells = {spot: c if {*across} <= table.keys(spot).keys() else MISSING for spot, c in table.cells.items()}
            parted[name], own = replace(table, cells=cells), catalog.metrics[name]
            metrics[name] = own.model_copy(update={"apart": across[0], "kind": "derived" if own.additive else own.kind})
    for dimension in {each.apart for each in plan.source.catalog.metrics.values() if each.apart}:
        kept = kept_values(dimension, plan.query.filters, plan.source)
        if catalog.currency == NO_CURRENCY and len(kept) == 1 and is_currency(kept[0]):
            catalog = catalog.model_copy(update={"currency": kept[0]})
    return catalog.model_copy(update={"metrics": catalog.metrics | metrics}) if metrics else catalog, parted


def _with_orders(plan: Plan, catalog: Catalog, names: Names, places: set[Place]) -> Catalog:
    """A grouping's values are known only once they have been read."""
    dimensions = {}
    for at, name in enumerate(names.dimensions):
        if name in plan.binding.setting.axes and name in names.positions:
            codes = sorted(
                {code for place in places if (code := place[at])}, key=lambda c: names.positions[name](c) or ()
            )
            dimensions[name] = catalog.dimensions[name].model_copy(
                update={"order": tuple(names.label(name, c) for c in codes)}
            )
    return catalog.model_copy(update={"dimensions": catalog.dimensions | dimensions}) if dimensions else catalog


class _Cut:
    """The measures of one window, side by side. Only those that were asked for decide which groups there are."""

    def __init__(self, plan: Plan, catalog: Catalog, tables: Mapping[str, Table], names: Names, prior: bool) -> None:
        self.plan, self.metrics, self.tables, self.names, self.prior = plan, catalog.metrics, tables, names, prior
        self.lead, asked = plan.binding.asked[0], list(plan.binding.asked)
        # A change has no prior value. Its operand's is what it is made from.
        changing = [own.of.term for name in asked if prior and isinstance(own := plan.measures[name], Changing)]
        asked += [name for name, measure in plan.measures.items() if measure.term in changing]
        cells = [(place, cell) for name in asked for (when, place), cell in tables[name].cells.items() if when == prior]
        self.seen = {place for place, cell in cells if not cell.withheld}
        self.hidden = {place for place, _ in cells} - self.seen
        """Those with nothing to show of what was asked for."""
        self.places = self._ordered(place for place in self.seen if None not in place)

    @property
    def is_nought(self) -> bool:
        """No record moved so, or passes a filter on records. That is an answer, where an empty group is none."""
        counted = self.metrics[self.lead].derived or self.plan.query.where
        return bool(counted and not self.hidden and self._cell(self.lead, ()).value is not None)

    def value(self, name: str, place: Place) -> Decimal | None:
        metric, value = self.metrics[name], self._cell(name, place).value
        if value is None:
            return None
        if metric.unit == "money" and not _is_quotient(metric):
            return _rounded(value, _CENT)
        return _rounded(value, _FINE) if _is_quotient(metric) else _plain(_rounded(value, _FINE))

    def group(self, place: Place) -> Group:
        cells = {name: self._cell(name, place) for name in self.tables}
        sides = {n: (_plain(cell.operands[0]), _plain(cell.operands[1])) for n, cell in cells.items() if cell.operands}
        return Group(
            keys=self.names.keys(place),
            values={name: self.value(name, place) for name in cells},
            parts={name: own for name, own in sides.items() if self.metrics[name].kind == "ratio"},
            operands={name: own for name, own in sides.items() if self.metrics[name].kind != "ratio"},
            withheld=tuple(name for name, cell in cells.items() if cell.withheld),
        )

    def row(self, place: Place, group: Group) -> dict[str, str | int | None]:
        keyed, codes = self.names.keyed, dict(zip(self.names.dimensions, place, strict=True))
        row: dict[str, str | int | None] = {**group.keys, **{name: keyed[name][codes[name] or ""] for name in keyed}}
        row |= {f"{name}_key": codes[name] for name in keyed}
        return row | {name: _written(self.metrics[name], value) for name, value in group.values.items()}

    def slice(self, window: Window, groups: Iterable[Group]) -> Slice:
        dimensions, moving = self.names.dimensions, self.plan.moving
        alone = [place for place in self.seen if place.count(None) == len(dimensions) - 1]
        whole = (None,) * len(dimensions)
        lacking = Counter(
            (name, tuple(self.names.keys(place)))
            for place in self.seen | self.hidden
            for name, table in self.tables.items()
            if (cell := table.cells.get((self.prior, place)))
            and (cell.withheld or (place in self.hidden and place != whole))
        )
        if picked := self.plan.frame.shortlist:
            rest = picked.earlier - len(self.places) if self.prior else picked.rest
            lacking.update({(name, dimensions): rest for name in self.tables if rest > 0})
        return Slice(
            period=window.period,
            complete=window.complete,
            closing=window.closing,
            opening=opening(self.plan.frame, moving, window) if moving and PERIOD not in dimensions else None,
            groups=tuple(groups) if dimensions else (),
            subtotals={
                name: tuple(map(self.group, self._ordered(place for place in alone if place[at] is not None)))
                for at, name in enumerate(dimensions)
                if len(dimensions) > 1
            },
            total=self.group(whole),
            withheld=tuple(Withheld(metric=name, by=by, groups=count) for (name, by), count in sorted(lacking.items())),
        )

    def _cell(self, name: str, place: Place) -> Cell:
        """Beside another metric, one of the catalog's that has no rows is missing. A measure says what it is then."""
        table, spot = self.tables[name], (self.prior, place)
        return table.at(spot) if self.plan.query.measures or self.plan.query.where else table.cells.get(spot, MISSING)

    def _ordered(self, places: Iterable[Place]) -> list[Place]:
        return self.names.ordered(places, lambda place: self.value(self.lead, place))


def _is_quotient(metric: Metric) -> bool:
    arithmetic = metric.derived and metric.derived.arithmetic
    return metric.kind == "ratio" or metric.unit in ("percent", "points") or arithmetic == "quotient"


def _rounded(number: Decimal, step: Decimal) -> Decimal:
    rounded = number.quantize(step, context=_ANY_SIZE)
    return rounded or rounded.copy_abs()  # never -0.00


def _plain(number: Decimal) -> Decimal:
    """A quotient that is itself an operand keeps more places than any figure shows."""
    return Decimal(f"{_rounded(number, _FINE * _FINE).normalize(EXACT):f}")


def _exact(group: Group, metric: str) -> Fraction | None:
    """A ratio is compared before it is rounded."""
    if (value := group.values[metric]) is None:
        return None
    above, below = group.parts.get(metric, (value, Decimal(1)))
    return Fraction(above) / Fraction(below)


def _pick(cut: _Cut, groups: list[Group]) -> tuple[list[int], int]:
    """The groups that answer the question, and how many more tie with the last. What is not available never passes."""
    query, places, names, shown = cut.plan.query, cut.places, cut.names, list(range(len(groups)))
    for each in query.thresholds:
        test, limit = _TESTS[each.op], each.value  # as a fraction, 1E+999999999 would take hours
        shown = [at for at in shown if (value := _exact(groups[at], each.metric)) is not None and test(value, limit)]
    if not (rank := query.rank):
        return shown, 0
    sign = -1 if rank.order == "top" else 1
    scores = {at: sign * value for at in shown if (value := _exact(groups[at], rank.metric)) is not None}
    fields = defaultdict(list)
    for at in sorted(scores, key=lambda at: (scores[at], names.by_size(places[at], None))):
        fields[tuple(groups[at].keys[name] for name in rank.within)].append(at)
    tied = sum(scores[at] == scores[own[rank.count - 1]] for own in fields.values() for at in own[rank.count :])

    def order(at: int) -> tuple[object, ...]:
        field = names.by_dimension(places[at], lambda place: cut.value(rank.metric, place), rank.within)
        return field, names.by_size(places[at], groups[at].values[rank.metric])

    return sorted((at for own in fields.values() for at in own[: rank.count]), key=order), tied


def _written(metric: Metric, value: Decimal | None) -> str | int | None:
    if value is None:
        return None
    counted = metric.unit == "count" and metric.kind != "ratio" and value == int(value)
    return int(value) if counted else f"{value:f}"


def _nothing(plan: Plan, *, withheld: bool) -> Stop:
    catalog, setting = plan.source.catalog, plan.binding.setting
    if withheld:
        return Stop(
            "denied",
            f"This is withheld: alone, or subtracted from another answer, it would describe a group of fewer than "
            f"{catalog.min_cell}, which could identify someone. Ask about a wider group, or a whole quarter or year.",
        )
    lead, window = plan.measures[plan.binding.asked[0]].nature, plan.frame.current
    when = f"at {window.closing}" if window.closing and not plan.frame.steps else f"in {window.period.label}"
    narrowed = [
        f"{setting.dimension(each.dimension).label.en} {'not ' * each.exclude}{', '.join(each.values[:5])}"
        for each in plan.query.filters
    ]
    narrowed += [f"records {select((), plan.query.where, setting).words.en}"] if plan.query.where else []
    narrowed += ["your scope"] if plan.source.scope else []
    what = f" for {' and '.join(narrowed)}" if narrowed else ""
    covers = describe(plan.source, lead.facts[0])
    return Stop("unsupported", f"There is no data{what} {when}. In all, the {lead.label.en} {covers}.")
