"""The totals that IRIS read, for an analyst to hold against their own. They are fetched as any answer's are."""

from collections import defaultdict
from collections.abc import Sequence
from datetime import timedelta
from typing import Any

from iris_wot.warehouse.catalog import PERIOD, Catalog
from iris_wot.warehouse.drafting.draft import LENDING
from iris_wot.warehouse.fetching import fetch_alone
from iris_wot.warehouse.fetching.statements import Select
from iris_wot.warehouse.open_questions import pending
from iris_wot.warehouse.periods import between
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Coverage, Source
from iris_wot.wot.agent.desk import Stop

#: The latest snapshots that are shown. A flow of more months than this is shown by year.
MAX_DATES = 36

Total = dict[str, Any]


async def totals(source: Source, select: Select) -> list[Total]:
    """The rows and each summed column: a stock at its latest date, a flow over all of them, and each by date.

    A figure that is kept apart has a total for each `part`, such as a currency, and none over them.
    """
    catalog, found = source.catalog, list[Total]()
    together: dict[tuple[str, str | None, str], list[str]] = defaultdict(list)
    for name in _summed(catalog):
        metric = catalog.metrics[name]
        if metric.fact in source.coverage:
            question = pending(Query(catalog=catalog.name, metrics=(name,)), source)
            together[metric.fact, metric.apart, "It waits for an open question." * bool(question)].append(name)
    for (fact, apart, why), names in together.items():
        try:
            found += (
                [_total(name, source, why=why) for name in names]
                if why
                else await _read(names, apart, source.coverage[fact], source, select)
            )
        except Stop as stop:
            found += [_total(name, source, why=stop.reason) for name in names]
    return found


def _summed(catalog: Catalog) -> list[str]:
    """The counts of rows first. What only some rows add to, and a tape's view by origination, are in no file."""
    own = [
        name
        for name, metric in catalog.metrics.items()
        if metric.additive and not (metric.where or metric.derived or metric.fact.endswith(LENDING))
    ]
    return sorted(own, key=lambda name: catalog.metrics[name].kind != "count")


async def _read(
    names: Sequence[str], apart: str | None, covered: Coverage, source: Source, select: Select
) -> list[Total]:
    whole = Query(catalog=source.catalog.name, metrics=tuple(names), dimensions=(apart,) if apart else ())
    result, _ = await fetch_alone(whole, source, select)
    found = {
        (name, row.get(apart or "")): _total(name, source, part=row.get(apart or ""), value=row[name])
        for name in names
        for row in result.rows
    }
    if covered.first < covered.last:
        for name, part, day, value in await _by_date(whole, apart, covered, source, select):
            found.setdefault((name, part), _total(name, source, part=part))["by_date"][day] = value
    return list(found.values())


async def _by_date(
    whole: Query, apart: str | None, covered: Coverage, source: Source, select: Select
) -> list[tuple[str, Any, str, Any]]:
    days = tuple(between(day, day + timedelta(days=1)) for day in covered.snapshots[-MAX_DATES:])
    grain = None if days else "month" if (covered.last - covered.first).days < 31 * MAX_DATES else "year"
    query = whole.model_copy(update={"dimensions": (PERIOD, *whole.dimensions), "periods": days, "grain": grain})
    sure = tuple(name for name in query.metrics if not pending(query.model_copy(update={"metrics": (name,)}), source))
    if not sure:
        return []
    result, _ = await fetch_alone(query.model_copy(update={"metrics": sure}), source, select)
    return [
        (name, row.get(apart or ""), str(row[PERIOD]).partition("..")[0], row[name])
        for name in sure
        for row in result.rows
    ]


def _total(name: str, source: Source, *, part: Any = None, value: Any = None, why: str = "") -> Total:
    catalog = source.catalog
    metric = catalog.metrics[name]
    covered = source.coverage[metric.fact]
    return {
        "table": catalog.facts[metric.fact].table,
        "metric": name,
        "label": metric.label.en,
        "currency": catalog.currency if metric.unit == "money" else None,
        "part": part,
        "first": covered.last if catalog.is_stock(name) else covered.first,
        "last": covered.last,
        "value": value,
        "why": why,
        "by_date": {},
    }
