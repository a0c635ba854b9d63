"""A query in words, so that the user sees all that was understood before trusting a figure."""

from decimal import Decimal

from iris_wot.language.tokens import phrase
from iris_wot.questions.context import Context
from iris_wot.questions.parse import all_words
from iris_wot.questions.request import Why
from iris_wot.reports.dates import day_name, during, period_name
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.algebra.selection import in_words
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Filter, Query, Rank, Threshold
from iris_wot.warehouse.source import Source, Value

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
    """With every date spelt out."""
    text = context.say("; ", " ; ").join([*_parts(query, context, conditions(query, context)), _time(query, context)])
    return f"{text[0].upper()}{text[1:]}."


def word_query(query: Query, source: Source, why: Why | None = None) -> str:
    """A question that reads as this query, in its language. With `why`, one that asks why it moved."""
    context = Context(source, query.language)
    context = context.about(query) if query.measures or query.groupings or query.where else context
    total = context.say(", in total", ", au total")
    axes = tuple(name for name in query.dimensions if name != PERIOD or query.grain)
    parts = _parts(
        query.model_copy(update={"dimensions": axes}),
        context,
        [_filter(one, context, exact=True) for one in query.filters],
    )
    closing = any(map(context.lexicon.accrues, query.metrics))
    days = [_period(period, context, closing) for period in query.periods]
    text = ", ".join([parts[0].removesuffix(total), *parts[1:], *[" versus ".join(days)] * bool(days)])
    lead = context.say("explain the change in ", "expliquer la variation de ") if why else ""
    return (lead + text)[0].upper() + (lead + text)[1:]


def spell(value: Value, dimension: str, source: Source) -> str:
    label = source.catalog.dimensions[dimension].key_label
    return f"{value.name} ({label} {value.key})" if label and value.key else value.name


def _period(period: Period, context: Context, closing: bool) -> str:
    end = context.say("at the end of ", "à la fin de ")
    if ".." in period.label:
        days = context.say("from {} to {}", "du {} au {}").format(period.start, period.last_day)
        return end + context.say("the period ", "la période ") + days if closing else days
    return end + period_name(period, context.language) if closing else during(period, context.language)


def _parts(query: Query, context: Context, filters: list[str]) -> list[str]:
    head = _listed([context.metric(name) for name in query.metrics], context)
    axes = [
        context.say(*_GRAINS[query.grain]) if name == PERIOD and query.grain else context.dimension(name)
        for name in query.dimensions
    ]
    head += context.say(" by ", " par ") + _listed(axes, context) if axes else context.say(", in total", ", au total")
    parts = [head, *filters]
    parts += [in_words(one, context.binding.setting, context.language) for one in query.where if context.binding]
    parts += [_threshold(one, context) for one in query.thresholds]
    return parts + ([_rank(query.rank, context)] if query.rank else [])


def conditions(query: Query, context: Context) -> list[str]:
    return [_filter(one, context) for one in query.filters]


def dates(period: Period, context: Context) -> str:
    first, last = day_name(period.start, context.language), day_name(period.last_day, context.language)
    days = first if first == last else context.say(f"{first} to {last}", f"du {first} au {last}")
    name = context.say(period.label, period_name(period, "fr"))
    return days if ".." in period.label else f"{name} ({days})"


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
        first_day, last_day = day_name(first, context.language), day_name(last, context.language)
        parts.append(
            context.say(f"all data, {first_day} to {last_day}", f"toutes les données, du {first_day} au {last_day}")
        )
    if stocks and query.grain:
        parts.append(context.say("as at the close of each step", "à la clôture de chaque pas"))
    elif stocks:
        snapshots = stocks[0].snapshots or (stocks[0].last,)
        closings = [max(day for day in snapshots if day < period.end) for period in query.periods] or [snapshots[-1]]
        parts.append(
            context.say("as at ", "au ") + _listed([day_name(day, context.language) for day in closings], context)
        )
    return ", ".join(parts)


def _filter(one: Filter, context: Context, exact: bool = False) -> str:
    dimension = context.catalog.dimensions[one.dimension]
    plain = not exact or _are_plain(one.values, one.dimension, context)
    names = [name if plain else f"“{name}”" for name in one.values]
    if one.keys:
        names = [f"{name} ({dimension.key_label} {key})" for name, key in zip(names, one.keys, strict=True)]
    label = dimension.plural if len(names) > 1 and dimension.plural else dimension.label
    unit = f" {dimension.unit.to(context.language)}" if dimension.unit else ""
    lead = context.say("excluding", "hors") if one.exclude else context.say("for", "pour")
    # Values that are added up are alternatives: `and` would leave open whether each has a row.
    listed = context.say(" or ", " ou ").join(names) if exact and not one.exclude else _listed(names, context)
    return f"{lead} {label.to(context.language)} {listed}{unit}"


def _are_plain(names: tuple[str, ...], dimension: str, context: Context) -> bool:
    """Whether the words of each name it alone, and can be taken for nothing else."""
    kinds = set()
    for name in names:
        words = phrase(name)
        senses = context.lexicon.vocabulary.phrases.senses.get(words, ())
        own = [(kind, pick) for kind, pick in senses if kind in ("name", "code") and pick.dimension == dimension]
        ordinary = len(name) == 1 or all(word.isalnum() and word not in all_words() for word in words)
        if not ordinary or "." in name or {value.name for _, pick in own for value in pick.values} != {name}:
            return False
        kinds.add(own[0][0])
    return len(kinds) == 1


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


def _listed(names: list[str], context: Context) -> str:
    return names[0] if len(names) == 1 else ", ".join(names[:-1]) + context.say(" and ", " et ") + names[-1]
