"""Small results made by hand, for shapes that the real catalogs do not have: ties, negatives, odd names.

    case = made({"North": 50, "South": (30, 3)}, prior={"North": 40})

A value is an amount, or an amount and the bad part of it. A key is a branch, or a tuple of one for each dimension.
"""

import random
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal

from iris_wot.warehouse.catalog import Catalog, Text
from iris_wot.warehouse.periods import between, containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.result import DataResult, DataSummary, Group, Slice, Withheld


def _metric(english, french, fact, kind, unit, **more):
    label = {"en": english, "fr": french}
    return {"label": label, "description": label, "fact": fact, "kind": kind, "unit": unit, **more}


_CUTS = {"branch": "branch", "product": "product"}
CATALOG = Catalog.model_validate(
    {
        "name": "small",
        "title": {"en": "Small Bank", "fr": "Petite Banque"},
        "currency": "EUR",
        "as_of": "2025-12-31",
        "facts": {"sales": {"kind": "flow", "dimensions": _CUTS}, "book": {"kind": "stock", "dimensions": _CUTS}},
        "dimensions": {
            "branch": {"label": {"en": "branch", "fr": "agence"}, "plural": {"en": "branches", "fr": "agences"}},
            "product": {"label": {"en": "product", "fr": "produit"}, "plural": {"en": "products", "fr": "produits"}},
        },
        "metrics": {
            "lent": _metric("amount lent", "montant prêté", "sales", "sum", "money"),
            "balance": _metric("balance", "encours", "book", "sum", "money"),
            "loss_rate": _metric("loss rate", "taux de perte", "sales", "ratio", "percent", worse="high"),
        },
    }
)


@dataclass
class Case:
    query: Query
    result: DataResult
    summary: DataSummary

    @property
    def bag(self):
        return {"parsed_query": self.query, "data_result": self.result, "data_summary": self.summary}


def made(rows, prior=None, dimensions=("branch",), metric="lent", language="en", shown=None, asked=None, **more):
    """Years are the keys of `period`. `asked` adds to the query, and `more` to the summary."""
    risky = any(isinstance(value, tuple) for value in rows.values())
    metrics = (metric, "loss_rate") if risky else (metric,)
    at = dimensions.index("period") if "period" in dimensions else None
    years = [] if at is None else sorted({int(_keys(key)[at]) for key in rows})
    window = between(date(min(years, default=2025), 1, 1), date(max(years, default=2025) + 1, 1, 1))
    current = _slice(rows, dimensions, metrics, window)
    if count := more.get("suppressed"):
        withheld = tuple(Withheld(metric=name, by=dimensions, groups=count) for name in metrics)
        current = current.model_copy(update={"withheld": withheld})
    shown = tuple(range(len(current.groups)) if shown is None else shown)
    summary = DataSummary(
        catalog=CATALOG,
        version="v1",
        metrics=metrics,
        dimensions=dimensions,
        current=current,
        shown=shown,
        prior=prior and _slice(prior, dimensions, metrics, containing(date(2024, 1, 1), "year")),
        steps=tuple(containing(date(year, 1, 1), "year") for year in years),
    ).model_copy(update=more)
    kept = [current.groups[place] for place in shown] if dimensions else [current.total]
    table = [group.keys | {k: None if v is None else f"{v:f}" for k, v in group.values.items()} for group in kept]
    base = {"metrics": (metric,), "dimensions": dimensions, "periods": (window,), "grain": "year" if years else None}
    query = Query(catalog="small", language=language, **base | (asked or {}))
    return Case(query, DataResult(columns=(*dimensions, *metrics), rows=tuple(table)), summary)


def _keys(key):
    return key if isinstance(key, tuple) else (key,)


def _slice(rows, dimensions, metrics, period):
    stock = CATALOG.is_stock(metrics[0])
    facts = [
        (dict(zip(dimensions, _keys(key), strict=False)), value if isinstance(value, tuple) else (value, 0))
        for key, value in rows.items()
    ]

    def level(names):
        piles = {}
        for keys, pair in facts:
            if not (
                stock and "period" in keys and "period" not in names and keys["period"] != str(period.last_day.year)
            ):
                piles.setdefault(tuple((name, keys[name]) for name in names), []).append(pair)
        groups = [_group(dict(keys), pairs, metrics) for keys, pairs in piles.items()]
        return tuple(sorted(groups, key=lambda g: (g.keys.get("period", ""), -(g.values[metrics[0]] or 0))))

    return Slice(
        period=period,
        closing=period.last_day if stock else None,
        groups=level(dimensions) if dimensions else (),
        subtotals={name: level([name]) for name in dimensions} if len(dimensions) > 1 else {},
        total=level([])[0],
    )


def _group(keys, pairs, metrics):
    known = [(Decimal(str(amount)), Decimal(str(bad))) for amount, bad in pairs if amount is not None]
    amount, bad = (sum(pair[side] for pair in known) for side in (0, 1))
    values = {metrics[0]: amount if known else None, "loss_rate": round(bad / amount, 12) if amount else None}
    parts = {"loss_rate": (bad, amount)} if "loss_rate" in metrics else {}
    return Group(keys=keys, values={name: values[name] for name in metrics}, parts=parts)


def awkward(language="en"):
    """Named results that an author could trip over."""
    years = {"2021": 10, "2022": 30, "2023": 25, "2024": 28, "2025": 4}
    grid = {
        (b, str(y)): (n * (y - 2019) + len(b), n)
        for n, b in enumerate(["North", "South", "East"], 3)
        for y in range(2021, 2026)
    }
    five = {"North": (500, 5), "South": (300, 30), "East": (120, 6), "West": (60, 0), "Centre": (20, 1)}
    odd = ['<b onclick="x()">A&B</b>', "St. Mary's Bank, N.A.", "Fund [F2] (old)", "1st Source 2024", "{m} 100%"]
    limit = {"metric": "lent", "op": ">"}
    shapes = {
        "total": {"rows": {(): 1234}, "dimensions": ()},
        "total with prior": {"rows": {(): (1200, 60)}, "prior": {(): (1000, 20)}, "dimensions": ()},
        "one row": {"rows": {"North": (10, 1)}},
        "five": {"rows": five, "prior": {"North": (450, 5), "South": (380, 9), "East": (100, 1), "West": (60, 0)}},
        "ties": {"rows": {"North": (50, 5), "South": (50, 5), "East": (10, 0), "West": (10, 0)}},
        "many ties": {"rows": dict.fromkeys(["North", "South", "East", "West"], 7) | {"Centre": 1}},
        "all equal": {"rows": {"North": 5, "South": 5}, "prior": {"North": 5, "South": 5}},
        "near tie": {"rows": {"North": 412_510_000, "South": 412_490_000, "East": "0.01"}},
        "zeros": {"rows": {"North": (0, 0), "South": (0, 0)}, "prior": {"North": (4, 1), "South": (0, 0)}},
        "from zero": {"rows": {"North": 9, "South": 0}, "prior": {"North": 0, "South": 0}},
        "negatives": {
            "rows": {"North": 90, "South": -20, "East": -100},
            "prior": {"North": -10, "South": 5, "East": -30},
        },
        "nulls": {"rows": {"North": 9, "South": None, "East": 4}, "prior": {"North": None, "South": 3, "East": 1}},
        "odd names": {"rows": {name: (100 * place + 7, place * place) for place, name in enumerate(odd, 1)}},
        "suppressed": {"rows": five, "suppressed": 2},
        "top": {"rows": five, "shown": [0, 1], "asked": {"rank": {"metric": "lent", "count": 2}}},
        "bottom": {"rows": five, "shown": [3, 4], "asked": {"rank": {"metric": "lent", "count": 2, "order": "bottom"}}},
        "threshold": {"rows": five, "shown": [0, 1, 2], "asked": {"thresholds": [limit | {"value": 100}]}},
        "none pass": {"rows": five, "shown": [], "asked": {"thresholds": [limit | {"value": 1000}]}},
        "unfinished": {"rows": years, "dimensions": ("period",), "incomplete_steps": ("2025",)},
        "stock trend": {"rows": years, "dimensions": ("period",), "metric": "balance"},
        "trend by branch": {"rows": grid, "dimensions": ("branch", "period")},
        "two dimensions": {
            "rows": {
                ("North", "Cards"): 9,
                ("North", "Mortgages"): 40,
                ("South", "Cards"): 21,
                ("South", "Mortgages"): 3,
            },
            "dimensions": ("branch", "product"),
        },
    }
    return {name: made(language=language, **shape) for name, shape in shapes.items()}


NAMES = [
    *("North", "Branch 012", "2024", "A", "Total", "No", "Rose", "the highest", "St. Mary's Bank, N.A.", "Fund [F2]"),
    *("1st Source", "50% Club", "<b>A&B</b>", "{m}", "Île-de-France", "東京", "prior", "€5m", "up 3.0%", "x_y"),
]
LABELS = ["amount lent", "net interest income", "loans over 90 days", "Tier 1 capital", "fees", "top-up value", "EAD"]
CURRENCIES = ["EUR", "TWD", "USD", "JPY", "CHF", "XOF", "BRL", "INR", "CAD", "XXX"]
AMOUNTS = [None, 0, 1, 7, 7, -7, "0.004", "999999.6", 412_490_000, 412_510_000, 1_540_000_000, 10**15 + 1]


def at_random(seed, branches=NAMES, products=NAMES, labels=LABELS):
    """A result with ties, zeros, negatives and gaps, on a catalog with its own labels and currency."""
    draw = random.Random(seed)
    dimensions = draw.choice([(), ("branch",), ("branch",), ("period",), ("branch", "period"), ("branch", "product")])
    years = [str(year) for year in range(2025 - draw.randint(1, 5), 2026)]
    values = {"branch": draw.sample(branches, draw.randint(1, 7)), "product": draw.sample(products, 3), "period": years}
    risky, amounts = draw.random() < 0.6, draw.choice([AMOUNTS, AMOUNTS[1:5], range(1, 10**10)])

    def rows():
        last = {tuple(values[name][-1] for name in dimensions): draw.randint(1, 10**9)}
        keys = (tuple(draw.choice(values[name]) for name in dimensions) for _ in range(12))
        found = {key: draw.choice(amounts) for key in keys} | last
        return {key: (amount, draw.choice([0, 1, 3])) if risky else amount for key, amount in found.items()}

    metric, now = "lent" if risky else draw.choice(["lent", "balance"]), rows()
    shape = {"dimensions": dimensions, "metric": metric, "language": draw.choice(["en", "fr"])}
    if "period" not in dimensions:
        shape["prior"] = rows() if draw.random() < 0.7 else None
    elif draw.random() < 0.3:
        shape["incomplete_steps"] = ("2025",)
    case = made(now, **shape)
    known = [(at, value) for at, g in enumerate(case.summary.current.groups) if (value := g.values[metric]) is not None]
    if dimensions and (cut := draw.choice([None, None, "top", "bottom", "limit"])):
        count, limit = draw.randint(1, 3), Decimal(draw.choice([0, 7, 10**6, "1234.5"]))
        order = [at for at, _ in sorted(known, key=lambda pair: pair[1], reverse=cut == "top")]
        asked, shown = {"rank": {"metric": metric, "count": count, "order": cut}}, order[:count]
        if cut == "limit":
            asked = {"thresholds": [{"metric": metric, "op": ">", "value": limit}]}
            shown = [at for at, value in known if value > limit]
        case = made(now, **shape, shown=sorted(shown), asked=asked)
    elif dimensions == ("branch",) and draw.random() < 0.3:
        case = made(now, **shape, suppressed=2)
    catalog = case.summary.catalog
    own = catalog.metrics[metric].model_copy(update={"label": Text(en=draw.choice(labels))})
    changes = {"currency": draw.choice(CURRENCIES), "metrics": catalog.metrics | {metric: own}}
    return replace(case, summary=case.summary.model_copy(update={"catalog": catalog.model_copy(update=changes)}))
