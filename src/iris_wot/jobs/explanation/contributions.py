"""Each group's contribution to a change. They add up to it exactly, and so do those within a group to the group's.

For a sum, a contribution is the group's own change. For a ratio it is a rate effect plus a mix effect:

    rate = mean weight * change in the group's ratio
    mix  = change in weight * (the group's mean ratio - the mean overall ratio)

    segment   weight       ratio         rate    mix
    safe      80% -> 50%    2% -> 1%    -0.65  +0.765
    risky     20% -> 50%   10% -> 8%    -0.70  +1.485
    all                  3.6% -> 4.5%   -1.35  +2.25    (points)

A weight is a share of the whole denominator, at any depth. A group that came or went has a mix effect only.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from decimal import Decimal, localcontext
from itertools import cycle, islice

from iris_wot.jobs.parts import MultipartSummary, Part
from iris_wot.reports.formats import EXACT
from iris_wot.warehouse.result import DataSummary, Group

STEP, ZERO = Decimal("1e-10"), Decimal(0)
#: A bridge has this many groups.
MAX_STEPS = 7

#: A numerator and a denominator. A sum has no denominator, and 0 stands there.
Sides = tuple[Decimal, Decimal]


@dataclass(frozen=True)
class Line:
    key: str | None
    """None for all that is withheld or not available, taken together."""
    values: tuple[Decimal | None, Decimal | None]
    """Before and now, as are `sides` and `weights`."""
    sides: tuple[Sides, Sides]
    weights: tuple[Decimal, Decimal]
    contribution: Decimal
    rate: Decimal
    mix: Decimal


@dataclass(frozen=True)
class Split:
    lines: tuple[Line, ...]
    """Those that go the way of the change first, each side by size."""
    whole: Line
    change: Decimal
    """Of the metric as a whole, whatever the depth."""

    @property
    def way(self) -> int:
        return -1 if self.whole.contribution < 0 else 1

    @property
    def named(self) -> list[Line]:
        return [line for line in self.lines if line.key is not None]

    def line(self, key: str) -> Line | None:
        return next((line for line in self.lines if line.key == key), None)


def split(part: Part, overall: DataSummary, target: Decimal | None = None) -> Split:
    """`overall` is any summary of the whole. `target` is the contribution of the group that `part` looks into."""
    summary, metric = part.summary, part.summary.metrics[0]
    assert summary.prior and overall.prior
    with localcontext(EXACT):
        ratio = summary.catalog.metrics[metric].kind == "ratio"
        totals = _sides(overall.prior.total, metric), _sides(overall.current.total, metric)
        change = _change(overall, totals, ratio)
        groups = [{g.keys[summary.dimensions[0]]: g for g in each.groups} for each in (summary.prior, summary.current)]
        # Where something is withheld, a group that one window lacks may be in it all the same.
        keys = [
            key
            for key in groups[1] | groups[0]
            if all(_known(each[key], metric) if key in each else not part.withheld for each in groups)
        ]
        sides = [(_sides(groups[0].get(key), metric), _sides(groups[1].get(key), metric)) for key in keys]
        own = _sides(summary.prior.total, metric), _sides(summary.current.total, metric)
        left = _less(own[0], [each[0] for each in sides]), _less(own[1], [each[1] for each in sides])
        if rest := part.withheld or any(left[0] + left[1]):
            sides.append(left)
        effects = [_effects(each, totals, ratio) for each in sides]
        amounts = _apportion([rate + mix for rate, mix in effects], change if target is None else target)
        lines = []
        for key, each, (rate, mix), amount in zip([*keys, *[None] * rest], sides, effects, amounts, strict=True):
            before, now = (side[key].values[metric] if key in side else None for side in groups)
            mix = mix.quantize(STEP) if rate.quantize(STEP) else amount
            lines.append(Line(key, (before, now), each, _weights(each, totals), amount, amount - mix, mix))
        amount, mix = sum(amounts, ZERO), sum((line.mix for line in lines), ZERO)
        values = summary.prior.total.values[metric], summary.current.total.values[metric]
        way = -1 if amount < 0 else 1
        lines.sort(key=lambda x: (x.key is None, x.contribution * way < 0, -abs(x.contribution), x.key or ""))
        return Split(tuple(lines), Line(None, values, own, _weights(own, totals), amount, amount - mix, mix), change)


def splits(parts: Sequence[Part]) -> list[Split]:
    """Of the parts of an explanation, in which each that drills into a group comes after the one that has it."""
    found: list[Split] = []
    for part in parts:
        parent = found[len(part.within) - 1].line(part.within[-1][1]) if part.within else None
        found.append(split(part, parts[0].summary, parent.contribution if parent else None))
    return found


def shown_lines(split: Split) -> list[Line]:
    """The groups that moved most, in the split's order. One alone is never left to be the others."""
    count = MAX_STEPS + (len(split.named) == MAX_STEPS + 1)
    kept = {line.key for line in sorted(split.named, key=lambda line: -abs(line.contribution))[:count]}
    return [line for line in split.named if line.key in kept]


def followed(multipart: MultipartSummary, found: Sequence[Split], part: int) -> Line | None:
    """The group that the next level looks into, or else the leader."""
    if part + 1 < multipart.levels:
        return found[part].line(multipart.parts[part + 1].within[-1][1])
    return next((line for line in found[part].named if line.contribution), None)


def _known(group: Group, metric: str) -> bool:
    return metric in group.parts or group.values[metric] is not None


def _sides(group: Group | None, metric: str) -> Sides:
    return group.parts.get(metric, (group.values[metric] or ZERO, ZERO)) if group else (ZERO, ZERO)


def _less(whole: Sides, parts: Sequence[Sides]) -> Sides:
    return whole[0] - sum(each[0] for each in parts), whole[1] - sum(each[1] for each in parts)


def _change(overall: DataSummary, totals: tuple[Sides, Sides], ratio: bool) -> Decimal:
    """Between the values as they are reported. An average amount is reported to the cent, which is too coarse."""
    if not ratio:
        return totals[1][0] - totals[0][0]
    before, now = ((above / below).quantize(STEP) for above, below in totals)
    return now - before


def _weights(sides: tuple[Sides, Sides], totals: tuple[Sides, Sides]) -> tuple[Decimal, Decimal]:
    before, now = (own[1] / total[1] if total[1] else ZERO for own, total in zip(sides, totals, strict=True))
    return before, now


def _effects(sides: tuple[Sides, Sides], totals: tuple[Sides, Sides], ratio: bool) -> tuple[Decimal, Decimal]:
    (n0, d0), (n1, d1) = sides
    if not ratio:
        return n1 - n0, ZERO
    w0, w1 = _weights(sides, totals)
    mean = (totals[0][0] / totals[0][1] + totals[1][0] / totals[1][1]) / 2
    if not (d0 and d1):
        return ZERO, n1 / totals[1][1] - n0 / totals[0][1] - mean * (w1 - w0)
    r0, r1 = n0 / d0, n1 / d1
    return (w0 + w1) / 2 * (r1 - r0), (w1 - w0) * ((r0 + r1) / 2 - mean)


def _apportion(exact: Sequence[Decimal], target: Decimal) -> list[Decimal]:
    """Rounded so that they add up to `target`: the few last units go to those that rounding treated worst."""
    rounded = [value.quantize(STEP) + 0 for value in exact]
    units = int((target - sum(rounded)) / STEP)
    way = 1 if units > 0 else -1
    order = sorted(range(len(exact)), key=lambda at: (rounded[at] - exact[at]) * way)
    for at in islice(cycle([at for at in order if rounded[at]] or order), min(abs(units), len(exact) + 4)):
        rounded[at] += way * STEP
    return rounded
