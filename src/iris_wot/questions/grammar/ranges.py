"""Bands that are written out, as `0-50k, 50-150k, 150k+`, and single bands as filters."""

import re
from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.questions.formulas import grouping_of
from iris_wot.questions.grammar.bands import by_bands
from iris_wot.questions.grammar.rules import joined, rule
from iris_wot.questions.grammar.thresholds import between_two_levels
from iris_wot.questions.request import Request
from iris_wot.warehouse.fetching.algebra.bands import Banding
from iris_wot.warehouse.fetching.algebra.setting import Setting
from iris_wot.warehouse.source import Value
from iris_wot.warehouse.terms import Bands
from iris_wot.wot.agent.desk import Stop

_LOWER_EDGE = "A band includes its lower edge.|Une tranche comprend sa borne basse."


class Range(NamedTuple):
    """An open end is None. An end's relation says whether it belongs, where the words do."""

    low: Amount | None
    high: Amount | None


@rule("level", "<quantity> | <year>")
def one_level(m: Match, quantity: Amount | None = None, year: int = 0) -> Amount:
    """50k"""
    return quantity or Amount(Decimal(year))


@rule(
    "one_range",
    "<low:level> [<until>] <high:level>",
    en="<low:level> to under <high:level>",
    fr="[de] <low:level> à [moins de] <high:level>",
)
def from_one_level_to_another(m: Match, low: Amount, high: Amount) -> Range | None:
    """50-150k | 50m-250m

    The hyphen after a scale leaves no token.
    """
    ends = between_two_levels(m, low, high) if re.search(r"[-–—]| (to|à|a|through) ", m.text) else None
    if not ends:
        return None
    if re.search("under|moins", m.text):
        return Range(low, replace(high, relation="<"))
    return Range(ends[0], replace(high, relation="="))


@rule("one_range", "<bound> <level> | <level> (<bound:after> | +)")
def an_open_range(m: Match, level: Amount, bound: str = ">=") -> Range | None:
    """under 50k | 150k+"""
    if bound in ("<", "<="):
        return Range(None, replace(level, relation="<" if bound == "<" else "<="))
    return Range(level, None) if bound in (">", ">=") else None


@rule("ranges", "(<one_range> | <zero:level>) (, | [,] <and> | / | ;) (<ranges> | <last:one_range>)")
def several_ranges(
    m: Match,
    one_range: Range | None = None,
    zero: Amount | None = None,
    ranges: tuple[Range, ...] = (),
    last: Range | None = None,
) -> tuple[Range, ...] | None:
    """0, 1-30 and 31+"""
    if zero and zero.value:
        return None
    return one_range or Range(None, Amount(Decimal(0), relation="<=")), *((last,) if last else ranges)


def _edges(ranges: tuple[Range, ...]) -> tuple[Amount, ...] | None:
    """Each must start where the one before ends, or at the next whole number. `61-90, 90+` after `31-60` is 91."""
    edges, counted = [], False
    for one, following in pairwise(ranges):
        if not (one.high and following.low):
            return None
        gap = following.low.value - one.high.value
        if gap == 1 and one.high.relation != "<":
            counted = True
        elif gap or one.high.relation == "<=" or (counted and following.high):
            return None
        edges.append(replace(following.low, value=one.high.value + counted))
    first, last = ranges[0].low, ranges[-1].high
    if last and last.relation == "<=":
        return None
    top = [replace(last, value=last.value + (counted and last.relation != "<"))] if last else []
    return *([first] if first and first.value else []), *edges, *top


@rule(
    "axis",
    "(<bands> | <banded> [[,] (in | en | par) <band>]) ([, | :] [<of>] <ranges> | \\( <ranges> \\))",
)
def by_ranges(m: Match, ranges: tuple[Range, ...], bands: Bands | None = None, banded: str = "") -> Request | None:
    """loan size buckets 0-50k, 50-150k, 150k+"""
    edges = _edges(ranges)
    return (
        joined(m, found, Request(notes=frozenset({_LOWER_EDGE})))
        if edges and (found := by_bands(m, bands, banded, edges))
        else None
    )


@rule("breakdown", en="(in | into | across) <axis>", fr="en <axis>")
def into_bands(m: Match, axis: Request) -> Request | None:
    """into monthly payment bands"""
    several = re.search(r"(?i)\b(bands|buckets|brackets|ranges|bins|tranches|classes)\b", m.text)
    return axis if several and isinstance(grouping_of(axis.axes[0]), Bands) else None


@rule("some_ranges", "<one_range> [<or> <some_ranges>]")
def one_range_or_another(m: Match, one_range: Range, some_ranges: tuple[Range, ...] = ()) -> tuple[Range, ...]:
    """under 10,000 or 50,000 and over"""
    return one_range, *some_ranges


@rule("groups", "<axis> (= | <be>) <some_ranges>")
def some_bands(m: Match, axis: Request, some_ranges: tuple[Range, ...]) -> Pick | None:
    """loan balance band = 10,000 to under 25,000

    Each must be one of the bands, edge for edge.
    """
    own = grouping_of(axis.axes[0])
    if not (isinstance(own, Bands) and own.of):
        return None
    try:
        banding = Banding(own, Setting(m.world.source.model_copy(update={"records": True}), m.language, ()))
    except Stop:
        return None
    labels = [banding.named(*(end.value if end else None for end in each)) for each in some_ranges]
    known = all(banding.code(label) is not None for label in labels)
    exact = not any(each.high and each.high.relation == "<=" for each in some_ranges)
    return Pick(axis.axes[0], tuple(Value(name=label) for label in labels)) if known and exact else None
