"""Holding a query to the catalog and the scope. Whoever wrote it, nothing unknown reaches SQL."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import get_close_matches
from itertools import islice

from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Filter, Query
from iris_wot.warehouse.scope import identity, matching, unscoped
from iris_wot.warehouse.source import Source, Value
from iris_wot.wot.agent.desk import Stop

MAX_DIMENSIONS = 2
MAX_PERIODS = 36
MAX_FILTER_VALUES = 500


@dataclass(frozen=True)
class Condition:
    """A filter or a part of the scope, with each value as its column holds it."""

    dimension: str
    values: tuple[str, ...]
    exclude: bool = False
    of_scope: bool = False


def asked_metrics(query: Query) -> tuple[str, ...]:
    """A metric that ranks or selects the rows is part of the answer."""
    ranked = [query.rank.metric] if query.rank else []
    return tuple(dict.fromkeys([*query.metrics, *ranked, *(threshold.metric for threshold in query.thresholds)]))


def cuts(query: Query) -> list[str]:
    return [name for name in query.dimensions if name != PERIOD] + [each.dimension for each in query.filters]


def validate(query: Query, source: Source) -> tuple[Condition, ...]:
    catalog = source.catalog
    if query.catalog != catalog.name:
        raise Stop("unsupported", f"The query is for catalog {query.catalog!r}, and this run is on {catalog.name!r}.")
    for name in asked_metrics(query):
        if name not in catalog.metrics:
            raise Stop("unsupported", _nearest("metric", name, catalog.metrics))
    for name in cuts(query):
        if name not in catalog.dimensions:
            raise Stop("unsupported", _nearest("dimension", name, catalog.dimensions))
    for name in asked_metrics(query):
        if lacking := unscoped(catalog, catalog.metrics[name].fact, source.scope):
            raise Stop("denied", f"Your access is limited by {lacking[0]}, and {name} is not recorded by {lacking[0]}.")
        for dimension in cuts(query):
            if dimension not in catalog.cuts(name):
                known = ", ".join((*catalog.cuts(name), PERIOD))
                raise Stop("unsupported", f"{name} is not recorded by {dimension}. It can be cut by: {known}.")
    _check_shape(query)
    scope = [Condition(name, tuple(map(identity, source.values[name])), of_scope=True) for name in source.scope]
    if not all(condition.values for condition in scope):
        raise Stop("denied", f"Your scope covers nothing in catalog {catalog.name}.")
    return (*scope, *(_condition(each, source) for each in query.filters))


def _check_shape(query: Query) -> None:
    over_time = PERIOD in query.dimensions
    faults = {
        "A dimension is named twice.": len(set(query.dimensions)) < len(query.dimensions),
        f"A report is broken down by at most {MAX_DIMENSIONS} dimensions, and time. Filter on the others.": (
            len(query.dimensions) - over_time > MAX_DIMENSIONS
        ),
        f"At most {MAX_PERIODS} periods can be compared. Ask for a trend.": len(query.periods) > MAX_PERIODS,
        f"Filters name over {MAX_FILTER_VALUES} values. Filter on a wider dimension.": (
            sum(len(each.values) for each in query.filters) > MAX_FILTER_VALUES
        ),
        "A filter needs one key for each of its values.": any(
            each.keys and len(each.keys) != len(each.values) for each in query.filters
        ),
        "A period must end after it starts.": any(period.end <= period.start for period in query.periods),
        "A breakdown over time needs a grain or periods to compare.": over_time and not (query.grain or query.periods),
        "A trend or a comparison of periods needs the dimension `period`.": (
            not over_time and (query.grain is not None or len(query.periods) > 1)
        ),
        "A ranking or a threshold needs a breakdown to pick from.": (
            not query.dimensions and bool(query.rank or query.thresholds)
        ),
    }
    if found := [message for message, holds in faults.items() if holds]:
        raise Stop("unsupported", " ".join(found))


def _condition(asked: Filter, source: Source) -> Condition:
    values = source.values[asked.dimension]
    found: list[Value] = []
    for place, name in enumerate(asked.values):
        alike = [value for value in values if value.key == asked.keys[place]] if asked.keys else matching(name, values)
        if len(alike) > 1 and alike[0].key is not None:
            label = source.catalog.dimensions[asked.dimension].key_label
            choices = tuple(f"{value.name} ({label} {value.key})" for value in alike[:20])
            raise Stop("needs_input", f"{len(alike)} values of {asked.dimension} are named {name!r}. Which?", choices)
        if not alike and not source.scope:
            raise Stop("unsupported", _nearest(asked.dimension, name, {value.name: None for value in values}))
        if not alike and not asked.exclude:
            # The same answer whether or not it exists, so that asking tells nothing of other scopes.
            raise Stop("denied", f"{asked.dimension} {name[:80]!r} is outside your scope.")
        found += alike
    return Condition(asked.dimension, tuple(sorted(set(map(identity, found)))), asked.exclude)


def _nearest(kind: str, name: str, known: Iterable[str]) -> str:
    near = get_close_matches(name[:80], list(known), 5, 0.5)
    offer = f"Nearest: {', '.join(near)}" if near else f"Some that exist: {', '.join(islice(known, 12))}"
    return f"There is no {kind} named {name[:80]!r}. {offer}."
