"""A model's reading held against the rules. The model may read more than they do, but never less or otherwise."""

from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date

from iris_wot.questions.codes import read_codes
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.dates import Span
from iris_wot.questions.items import PLACING, at
from iris_wot.questions.lexer import lex
from iris_wot.questions.metrics import read_metrics
from iris_wot.questions.nouns import read_nouns
from iris_wot.questions.quantities import read_bounds, read_numbers
from iris_wot.questions.ranges import read_periods
from iris_wot.questions.values import Pick, read_values
from iris_wot.warehouse.query import Query


@dataclass
class Recognised:
    """What the rules made out of a text that they could not read whole, each with the words that said it."""

    metrics: dict[str, str] = field(default_factory=dict)
    dimensions: dict[str, str] = field(default_factory=dict)
    picks: dict[str, Pick] = field(default_factory=dict)
    candidates: dict[str, set[str]] = field(default_factory=dict)
    """Names that fit several values."""
    spans: dict[str, Span] = field(default_factory=dict)
    places: list[str] = field(default_factory=list)
    """Unknown names after "in"."""
    unread: list[str] = field(default_factory=list)


def recognise(context: Context) -> Recognised:
    items = lex(context)
    for stage in (read_numbers, read_periods, read_codes, read_values, read_nouns, read_metrics):
        with suppress(Declined):
            items = stage(read_bounds(items) if stage is read_values else list(items), context)
    found = Recognised()
    for place, item in enumerate(items):
        said, before, after = context.text[item.start : item.end], at(items, place - 1), at(items, place + 1)
        # An unknown word may change the one beside it: "bad loans" are not just loans.
        qualified = (before.kind == "unknown" and not item.lead) or (after.kind == "unknown" and not after.lead)
        if item.kind == "metric" and not item.value.bare:
            found.metrics[item.value.name] = "" if qualified else found.metrics.get(item.value.name, said)
        elif item.kind == "dimension" and before.kind == "by" and not qualified:
            found.dimensions[item.value.name] = said
        elif item.kind == "pick":
            found.picks[said] = item.value
        elif item.kind == "value":
            found.candidates[said] = {named.value.name for named in item.value}
        elif item.kind == "period":
            found.spans[said] = item.value
        elif item.kind in ("unknown", "beyond"):
            found.unread.append(said)
            found.places += [said] * (said[0].isupper() and item.led(PLACING))
    found.metrics = {name: said for name, said in found.metrics.items() if said}
    return found


def omissions(query: Query, found: Recognised) -> list[str]:
    faults = [f"{said!r} is the metric {name}" for name, said in found.metrics.items() if name not in query.metrics]
    faults += [
        f"{said!r} is a breakdown by {name}" for name, said in found.dimensions.items() if name not in query.dimensions
    ]
    filtered = {(one.dimension, value): one.exclude for one in query.filters for value in one.values}
    for said, pick in found.picks.items():
        states = [filtered.get((pick.dimension, value.name)) for value in pick.values]
        if all(state is None for state in states) or (pick.exclude and not all(states)):
            faults.append(f"{said!r} is a value of {pick.dimension}" + ", to be excluded" * pick.exclude)
    names = {value for _, value in filtered}
    faults += [f"{said!r} is a value" for said, fitting in found.candidates.items() if not fitting & names]
    for said, span in found.spans.items():
        if not any((span.start or date.min) < p.end and p.start < (span.end or date.max) for p in query.periods):
            faults.append(f"{said!r} is a period")
    known = {value.name for pick in found.picks.values() for value in pick.values}
    if not names - known:
        faults += [f"{said!r} seems to be a place, and no filter stands for it" for said in found.places]
    return faults


def differences(proposed: Query, ruled: Query, context: Context) -> list[str]:
    """Where two readings would give different rows."""
    ours, theirs = _material(ruled, context), _material(proposed, context)
    return [
        f"{part}: {theirs[part] or 'none'}, where the rules read {ours[part] or 'none'}"
        for part in ours
        if ours[part] != theirs[part]
    ]


def _material(query: Query, context: Context) -> dict[str, object]:
    catalog, periods = context.catalog, [period.label for period in query.periods]
    if all(map(catalog.is_stock, query.metrics)) and not query.grain:
        # For a stock, two windows that close on the same snapshot are the same.
        days = context.source.coverage[catalog.metrics[min(query.metrics)].fact].snapshots or (catalog.as_of,)
        periods = [str(max(day for day in days if day < period.end)) for period in query.periods] or [str(days[-1])]
    return {
        "metrics": sorted(query.metrics),
        "dimensions": sorted(query.dimensions),
        "periods": periods,
        "grain": query.grain,
        "filters": sorted(
            f"{one.dimension} {'not in' if one.exclude else 'in'} {sorted(one.values)} {sorted(one.keys) or ''}".strip()
            for one in query.filters
        ),
        "thresholds": sorted(f"{one.metric} {one.op} {one.value.normalize():f}" for one in query.thresholds),
        "rank": query.rank and f"{query.rank.order} {query.rank.count} by {query.rank.metric}",
    }
