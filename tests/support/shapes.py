"""Queries of every shape over a real catalog, built from the catalog itself."""

from datetime import timedelta
from decimal import Decimal

from iris_wot.warehouse.periods import add_months, between, containing
from iris_wot.warehouse.query import Query
from tests.support.summaries import Case
from tests.support.warehouse import answer, source


def queries(name):
    """By a name for each shape. The metrics and dimensions take turns, so that all of them are met."""
    origin = source(name)
    catalog, found = origin.catalog, {}

    def ask(shape, metrics, dimensions=(), **more):
        found[f"{shape} {'+'.join(metrics)}"] = Query(catalog=name, metrics=metrics, dimensions=dimensions, **more)

    for turn, metric in enumerate(catalog.metrics):
        cuts = catalog.cuts(metric)
        one, other = cuts[turn % len(cuts)], cuts[(turn + 1) % len(cuts)]
        covered = origin.coverage[catalog.metrics[metric].fact]
        year = containing(covered.last, "year")
        last_year = containing(year.start - timedelta(days=1), "year")
        dated = covered.first < year.start
        fine = "year" if 0 < len(covered.snapshots) < 12 else ("quarter", "month")[turn % 2]
        window = {"periods": (year if fine == "year" else containing(covered.last, ("year", "quarter")[turn % 2]),)}
        values = origin.values[other][:2]
        chosen = {"dimension": other, "values": [v.name for v in values], "keys": [v.key for v in values if v.key]}
        first = chosen | {"values": chosen["values"][:1], "keys": chosen["keys"][:1]}
        ask("by", (metric,), (one,), **(window if dated else {}))
        if turn >= 4:
            continue
        ask("total", (metric,), **(window if dated and turn % 2 else {}))
        ask(
            "top",
            (metric,),
            (one,),
            rank={"metric": metric, "count": (5, 3, 1, 2)[turn], "order": ("top", "bottom")[turn % 2]},
        )
        ask(
            "filtered",
            (metric,),
            (one,),
            filters=[(first, chosen, first | {"exclude": True}, chosen)[turn]],
        )
        limit = {"money": "5000000", "percent": "0.05"}.get(catalog.metrics[metric].unit, "20")
        ask(
            "limit",
            (metric,),
            (one,),
            thresholds=[{"metric": metric, "op": (">", "<", ">=", "<=")[turn], "value": Decimal(limit)}],
        )
        if turn == 0:
            siblings = [key for key, item in catalog.metrics.items() if item.fact == catalog.metrics[metric].fact]
            ask("several", tuple(siblings[:3]), (other,))
            ask("pair", tuple(siblings[:2]), (other,))
            ask("one", (metric,), filters=[first])
            ask("two", (metric,), (one, other))
        if dated:
            recent = between(add_months(year.start, -24), year.end)
            ask("trend", (metric,), ("period",), grain=fine, periods=(recent,) if fine != "year" else ())
            if turn == 2:
                ask("top steps", (metric,), ("period",), grain=fine, rank={"metric": metric, "count": 2}, **window)
            if turn % 2:
                ask("compared", (metric,), (one, "period")[turn == 3 :], periods=(last_year, year))
            else:
                ask("trend by", (metric,), (one, "period"), grain="year")
                ask(
                    "range",
                    (metric,),
                    (one,),
                    periods=(between(add_months(year.start, -14 - 10 * (turn > 0)), year.end),),
                )
    return found


def answered(query, language="en"):
    return Case(query.model_copy(update={"language": language}), *answer(query))
