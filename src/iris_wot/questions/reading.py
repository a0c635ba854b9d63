"""A query in words, so that the user sees all that was understood before trusting a figure."""

from datetime import date
from decimal import Decimal

from iris_wot.questions.context import Context
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Filter, Query, Rank, Threshold

_GRAINS = {
    "year": ("year", "année"),
    "half": ("half-year", "semestre"),
    "quarter": ("quarter", "trimestre"),
    "month": ("month", "mois"),
}
_OPS = {
    ">": ("above", "au-dessus de"),
    ">=": ("of at least", "au moins"),
    "<": ("below", "en dessous de"),
    "<=": ("of at most", "au plus"),
    "=": ("of exactly", "exactement"),
}


def describe(query: Query, context: Context) -> str:
    head = _listed([context.metric(name) for name in query.metrics], context)
    axes = [
        context.say(*_GRAINS[query.grain]) if name == PERIOD and query.grain else context.dimension(name)
        for name in query.dimensions
    ]
    head += context.say(" by ", " par ") + _listed(axes, context) if axes else context.say(", in total", ", au total")
    parts = [head, *conditions(query, context)]
    parts += [_threshold(one, context) for one in query.thresholds]
    parts += [_rank(query.rank, context)] if query.rank else []
    text = context.say("; ", " ; ").join([*parts, _time(query, context)])
    return f"{text[0].upper()}{text[1:]}."


def conditions(query: Query, context: Context) -> list[str]:
    return [_filter(one, context) for one in query.filters]


def dates(period: Period, context: Context) -> str:
    first, last = _day(period.start, context), _day(period.last_day, context)
    days = first if first == last else context.say(f"{first} to {last}", f"du {first} au {last}")
    return days if ".." in period.label else f"{period.label} ({days})"


def _time(query: Query, context: Context) -> str:
    catalog = context.catalog
    covered = {name: context.source.coverage[catalog.metrics[name].fact] for name in query.metrics}
    stocks = [covered[name] for name in query.metrics if catalog.is_stock(name)]
    flows = [covered[name] for name in query.metrics if not catalog.is_stock(name)]
    parts = []
    if query.periods:
        shown = [
            dates(period, context)
            + (context.say(", incomplete", ", incomplète") if flows and period.last_day > catalog.as_of else "")
            for period in query.periods
        ]
        parts.append(context.say(" compared with ", " comparé à ").join(shown))
    elif flows or query.grain:
        first, last = min(c.first for c in flows or stocks), max(c.last for c in flows or stocks)
        first_day, last_day = _day(first, context), _day(last, context)
        parts.append(
            context.say(f"all data, {first_day} to {last_day}", f"toutes les données, du {first_day} au {last_day}")
        )
    if stocks and query.grain:
        parts.append(context.say("as at the close of each step", "à la clôture de chaque pas"))
    elif stocks:
        snapshots = stocks[0].snapshots or (stocks[0].last,)
        closings = [max(day for day in snapshots if day < period.end) for period in query.periods] or [snapshots[-1]]
        parts.append(context.say("as at ", "au ") + _listed([_day(day, context) for day in closings], context))
    return ", ".join(parts)


def _filter(one: Filter, context: Context) -> str:
    dimension = context.catalog.dimensions[one.dimension]
    names = list(one.values)
    if one.keys:
        names = [f"{name} ({dimension.key_label} {key})" for name, key in zip(names, one.keys, strict=True)]
    label = dimension.plural if len(names) > 1 and dimension.plural else dimension.label
    unit = f" {dimension.unit.to(context.language)}" if dimension.unit else ""
    lead = context.say("excluding", "hors") if one.exclude else context.say("for", "pour")
    return f"{lead} {label.to(context.language)} {_listed(names, context)}{unit}"


def _threshold(one: Threshold, context: Context) -> str:
    from babel.numbers import format_decimal

    unit = context.catalog.metrics[one.metric].unit
    value: Decimal = one.value * 100 if unit == "percent" else one.value
    number = format_decimal(value, locale=context.language, decimal_quantization=False)
    number += {"percent": context.say("%", " %"), "money": f" {context.catalog.currency}"}.get(unit, "")
    label, op = context.metric(one.metric), context.say(*_OPS[one.op])
    return context.say(f"only those with {label} {op} {number}", f"seulement si {label} : {op} {number}")


def _rank(rank: Rank, context: Context) -> str:
    label, top = context.metric(rank.metric), rank.order == "top"
    first = (
        ("le premier" if top else "le dernier")
        if rank.count == 1
        else f"les {rank.count} {'premiers' if top else 'derniers'}"
    )
    return context.say(f"{rank.order} {rank.count} by {label}", f"{first} par {label}")


def _day(day: date, context: Context) -> str:
    from babel.dates import format_date

    return str(format_date(day, "d MMMM y", locale=context.language))


def _listed(names: list[str], context: Context) -> str:
    return names[0] if len(names) == 1 else ", ".join(names[:-1]) + context.say(" and ", " et ") + names[-1]
