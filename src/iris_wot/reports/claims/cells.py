"""Exact values from a `data_summary`. Nothing here is shared with the code that computes a report's figures."""

from collections.abc import Collection
from decimal import MAX_PREC, Context
from fractions import Fraction
from functools import reduce
from itertools import product
from math import prod

from iris_wot.reports.claims.claim import Key, Subject, Unverifiable, Withheld
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.result import DataSummary, Group

Address = frozenset[tuple[str, str]]

#: Decimals add up exactly in it, and many times faster than fractions do.
_UNROUNDED = Context(prec=MAX_PREC)


class Cells:
    """With `of_shown`, ranks, counts and averages pass over withheld groups. Without it, they raise `Withheld`."""

    def __init__(self, summary: DataSummary, of_shown: bool = False) -> None:
        self.summary, self.of_shown = summary, of_shown
        self.catalog = summary.catalog
        self._groups: dict[bool, dict[Address, Group]] = {}
        self._members: dict[tuple[bool, str], dict[str, None]] = {}
        self._values: dict[tuple[str, Subject], Fraction] = {}
        self._orders: dict[tuple[str, Subject, str], list[tuple[Fraction, str]]] = {}
        for prior, part in ((False, summary.current), (True, summary.prior)):
            if part is None:
                continue
            groups = [*part.groups, *(group for some in part.subtotals.values() for group in some)]
            self._groups[prior] = {frozenset(g.keys.items()): g for g in groups} | {frozenset(): part.total}
            for dimension in summary.dimensions:
                self._members[prior, dimension] = dict.fromkeys(
                    g.keys[dimension] for g in groups if dimension in g.keys
                )
        if summary.steps:
            self._members[False, PERIOD] = dict.fromkeys(step.label for step in summary.steps)

    def label(self, metric: str) -> str:
        return self.catalog.metrics[metric].label.en

    def withholds(self, metric: str | None, prior: bool, by: Collection[str]) -> bool:
        part = self.summary.prior if prior else self.summary.current
        return part is not None and part.withholds(metric, by)

    def unlisted(self, metric: str, dimension: str, within: Subject) -> bool:
        """Whether a subject may cover groups that `members` cannot name. A step keeps its place when withheld."""
        named = dimension == PERIOD or ((key := within.key(dimension)) is not None and not key.exclude)
        return not (self.of_shown or named) and self.withholds(metric, within.prior, [dimension])

    def every(self, dimension: str) -> list[str]:
        """The values of a dimension in either period."""
        return [name for prior in self._groups for name in self._members.get((prior, dimension), ())]

    def members(self, dimension: str, within: Subject = Subject()) -> list[str]:  # noqa: B008 (frozen)
        """The values of a dimension that a subject covers."""
        if (known := self._members.get((within.prior, dimension))) is None:
            raise Unverifiable(f"The data has no breakdown by {dimension} for that period.")
        key = within.key(dimension)
        if key is None:
            return list(known)
        if missing := [value for value in key.values if value not in known]:
            if self.withholds(None, within.prior, [dimension]):
                raise Withheld
            raise Unverifiable(f"The data has nothing for {missing[0]} in that period.")
        named = dict.fromkeys(key.values)
        return [value for value in known if value not in named] if key.exclude else list(named)

    def pairs(self, first: str, second: str, within: Subject) -> list[Subject]:
        """The cells of two dimensions that have data."""
        found = dict.fromkeys(
            (group.keys[first], group.keys[second])
            for group in self._groups.get(within.prior, {}).values()
            if first in group.keys and second in group.keys
        )
        return [within.at(first, one).at(second, other) for one, other in found]

    def has(self, subject: Subject) -> bool:
        """Whether a single cell is listed."""
        return frozenset((key.dimension, key.values[0]) for key in subject.keys) in self._groups.get(subject.prior, {})

    def exists(self, metric: str, subject: Subject) -> bool:
        """False for a single cell with no rows behind it. One that may be withheld exists, unless `of_shown`."""
        if subject.along or any(key.exclude or len(key.values) != 1 for key in subject.keys):
            return True
        keys = {key.dimension: key.values[0] for key in subject.keys}
        group = self._groups.get(subject.prior, {}).get(frozenset(keys.items()))
        if self.withholds(metric, subject.prior, keys) and not (group and _gives(group, metric)):
            return not self.of_shown
        return group is not None

    def chosen(self, metric: str, subject: Subject, dimension: str) -> list[str]:
        """As `members`, once a top N is applied."""
        if subject.top is None or subject.along != dimension:
            return self.members(dimension, subject)
        try:
            order = self.order(metric, Subject(subject.keys, subject.prior), dimension)
        except Withheld:
            raise Withheld from None  # its count bounds nothing here
        if not 0 < subject.top <= len(order):
            raise Unverifiable(f"There are only {len(order)} groups by {dimension}.")
        names = [name for _, name in (order if subject.end == "high" else reversed(order))]
        return names[subject.top :] if subject.rest else names[: subject.top]

    def order(self, metric: str, within: Subject, dimension: str) -> list[tuple[Fraction, str]]:
        """The groups that have a value, largest first."""
        if (memo := (metric, within, dimension)) not in self._orders:
            found, lacking = [], self.unlisted(metric, dimension, within)
            for name in self.members(dimension, within):
                try:
                    found.append((self.value(metric, within.at(dimension, name)), name))
                except Unverifiable as why:
                    lacking |= self.minds(why)
            if lacking:
                raise Withheld(len(found))
            self._orders[memo] = sorted(found, key=lambda pair: by_size(pair[0]), reverse=True)
        return self._orders[memo]

    def minds(self, why: Unverifiable) -> bool:
        """Whether a group that has no value for this reason cannot be passed over."""
        return isinstance(why, Withheld) and not self.of_shown

    def value(self, metric: str, subject: Subject) -> Fraction:
        if (value := self._values.get((metric, subject))) is None:
            value = self._values[metric, subject] = self._compute(metric, subject)
        return value

    def before(self, subject: Subject) -> Subject:
        """The same groups, one period earlier."""
        if PERIOD not in self.summary.dimensions:
            if subject.prior or self.summary.prior is None:
                raise Unverifiable("The data holds no earlier period to compare with.")
            return Subject(subject.keys, True, subject.along, subject.top, subject.end, subject.mean, subject.rest)
        steps, named = self.members(PERIOD), self.members(PERIOD, subject)
        if len(named) != 1 or named[0] == steps[0]:
            raise Unverifiable("The data holds no earlier period to compare with.")
        return subject.at(PERIOD, steps[steps.index(named[0]) - 1])

    def _compute(self, metric: str, subject: Subject) -> Fraction:
        if metric not in self.summary.metrics:
            name = self.label(metric) if metric in self.catalog.metrics else metric
            raise Unverifiable(f"This run did not fetch {name}.")
        if subject.prior not in self._groups:
            raise Unverifiable("The data holds no earlier period.")
        if len({key.dimension for key in subject.keys}) != len(subject.keys):
            raise Unverifiable("A dimension is named twice.")
        if subject.along and (subject.top is not None or subject.mean):
            names = self.chosen(metric, subject, subject.along)
            if subject.mean and self.catalog.metrics[metric].kind == "derived":
                raise Unverifiable(f"{self.label(metric).capitalize()} cannot be averaged across groups.")
            if subject.mean and self.catalog.metrics[metric].kind != "ratio":
                if self.unlisted(metric, subject.along, subject):
                    raise Withheld
                cells = [cell for name in names if self.exists(metric, cell := subject.at(subject.along, name))]
                if not cells:
                    raise Unverifiable("There is nothing to average.")
                return sum((self.value(metric, cell) for cell in cells), Fraction()) / len(cells)
            if subject.top is None and self.unlisted(metric, subject.along, subject):
                return self.value(metric, Subject(subject.keys, subject.prior))  # a ratio's mean is its whole
            if subject.top and not subject.rest and subject.top > 1 and self._is_stock_over_time(metric, subject.along):
                raise Unverifiable(f"{self.label(metric).capitalize()} is a stock, which does not add up over time.")
            return self.value(metric, subject.at(subject.along, *names))
        if (own := self._given(metric, subject)) is not None:
            return own
        axes = [axis for key in subject.keys if (axis := self._axis(metric, key, subject)) is not None]
        index = self._groups[subject.prior]
        if prod(map(len, axes)) > len(index):
            allowed = {pair for axis in axes for pair in axis}
            groups = [group for at, group in index.items() if len(at) == len(axes) and at <= allowed]
        else:
            groups = [index[at] for pairs in product(*axes) if (at := frozenset(pairs)) in index]
        level = [axis[0][0] for axis in axes if axis]
        short = sum(_gives(group, metric) for group in groups) < prod(map(len, axes))
        if short and self.withholds(metric, subject.prior, level):
            raise Withheld
        return self._combine(metric, groups)

    def _given(self, metric: str, subject: Subject) -> Fraction | None:
        """The value of a single cell that has one, which is what a ranking asks for each of thousands."""
        if any(key.exclude or len(key.values) != 1 for key in subject.keys):
            return None
        group = self._groups[subject.prior].get(frozenset((key.dimension, key.values[0]) for key in subject.keys))
        return None if group is None or (value := group.values.get(metric)) is None else Fraction(value)

    def _is_stock_over_time(self, metric: str, dimension: str) -> bool:
        return dimension == PERIOD and self.catalog.is_stock(metric)

    def _axis(self, metric: str, key: Key, subject: Subject) -> list[tuple[str, str]] | None:
        """None where a key takes in every group, so that the warehouse's own total is used."""
        names = self.members(key.dimension, subject)
        if len(names) > 1 and self._is_stock_over_time(metric, key.dimension):
            names = [max(names, key=self.members(PERIOD).index)]
        elif key.dimension != PERIOD and self.withholds(metric, subject.prior, [key.dimension]):
            if key.exclude:
                raise Withheld
        elif len(names) > 1 and len(names) == len(self._members[subject.prior, key.dimension]):
            return None
        return [(key.dimension, name) for name in names]

    def _combine(self, metric: str, groups: list[Group]) -> Fraction:
        values = [value for group in groups if (value := group.values.get(metric)) is not None]
        if not values:
            raise Unverifiable(f"{self.label(metric).capitalize()} is not available there, which is not zero.")
        if len(groups) == 1 or self.catalog.metrics[metric].additive:
            return Fraction(reduce(_UNROUNDED.add, values))
        if all(metric in group.parts for group in groups):
            above, below = (sum(Fraction(group.parts[metric][side]) for group in groups) for side in (0, 1))
            return divide(Fraction(above), Fraction(below))
        raise Unverifiable(f"{self.label(metric).capitalize()} does not add up across groups.")


def _gives(group: Group, metric: str) -> bool:
    """A ratio with nothing to divide by has no value, and yet nothing of it is hidden."""
    return group.values.get(metric) is not None or metric in group.parts


def by_size(value: Fraction) -> tuple[float, Fraction]:
    """A key to sort by. Fractions are slow to compare, and need it only where their floats are equal."""
    return float(value), value


def divide(above: Fraction, below: Fraction) -> Fraction:
    if not below:
        raise Unverifiable("That would divide by zero.")
    return above / below
