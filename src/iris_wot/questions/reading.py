"""A query in words, so that the user sees all that was understood before trusting a figure."""

from collections.abc import Iterator, Sequence
from datetime import date

from iris_wot.questions.context import Context
from iris_wot.questions.definitions import as_asked
from iris_wot.questions.formulas import VINTAGE, parts
from iris_wot.questions.request import Why
from iris_wot.questions.wording import (
    GRAINS,
    RELATIONS,
    number,
    word_filter,
    word_grouping,
    word_operand,
    word_term,
    word_test,
)
from iris_wot.reports.dates import day_name, during, period_name
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.algebra.bands import Banding
from iris_wot.warehouse.fetching.algebra.selection import in_words
from iris_wot.warehouse.nouns import listed
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Filter, Query, Rank, Threshold
from iris_wot.warehouse.source import Source, Value
from iris_wot.warehouse.terms import FROM, Aggregate, Bands, Change, DatePart, Moved, RollForward, Term, parts_of


def describe(query: Query, context: Context) -> str:
    """With every date spelt out."""
    text = context.say("; ", " ; ").join([*_parts(query, context), _time(query, context)])
    return f"{text[0].upper()}{text[1:]}{context.within()}."


def word_query(query: Query, source: Source, why: Why | None = None) -> str:
    """A question that reads as this query, in its language. With `why`, one that asks why it moved."""
    context = Context(source, query.language)
    context = context.about(query) if query.measures or query.groupings or query.where else context
    query, say = as_asked(query), context.say

    def term(name: str) -> Term:
        return query.measures[name].term if name in query.measures else name

    def axis(name: str) -> str:
        if name in query.groupings:
            return word_grouping(query.groupings[name], context)
        return say(*GRAINS[query.grain]) if name == PERIOD and query.grain else context.dimension(name)

    def kept(one: Filter) -> str:
        if one.dimension not in query.groupings:
            return word_filter(one, context, exact=True)
        banded = isinstance(query.groupings[one.dimension], Bands)
        joint = say(" and ", " et ") if one.exclude and not banded else say(" or ", " ou ")
        names = "= " * banded + joint.join(one.values)
        return f"{say('excluding', 'hors') if one.exclude else say('for', 'pour')} {axis(one.dimension)} {names}"

    alone = len(query.metrics) == 1 and not why
    text = listed(
        [(word_term if alone else word_operand)(term(name), context) for name in query.metrics], context.language
    )
    if axes := [axis(name) for name in query.dimensions if name != PERIOD or query.grain]:
        text += say(" by ", " par ") + listed(axes, context.language)
    said = [text, *map(kept, query.filters), *(word_test(test, context) for test in query.where)]
    said += [_threshold(one, context, word_operand(term(one.metric), context)) for one in query.thresholds]
    if rank := query.rank:
        said.append(_rank(rank, context, word_operand(term(rank.metric), context), [*map(axis, rank.within)]))
    leaves = [leaf for name in query.metrics for leaf in parts(term(name), str)]
    leaves += [each.of for name in query.metrics for each in parts(term(name), Aggregate)]
    twinned = any(getattr(source.catalog.metrics.get(leaf), "flow", None) for leaf in leaves)
    closing = twinned or any(context.lexicon.accrues(leaf) for n in query.metrics for leaf in parts(term(n), str))
    said += [say("on a closing basis", "en fin de période")] * bool(twinned and query.grain and not query.periods)
    changes = (change for name in query.metrics for change in parts(term(name), Change))
    earlier = [change.against for change in changes if isinstance(change.against, Period)][:1]
    days = [_period(period, context, closing) for period in (*earlier, *query.periods)]
    days += [say("today", "aujourd'hui")] * bool(earlier and not query.periods)
    joint = (
        say(" and ", " et ") if not earlier and any(any(parts(term(n), Change)) for n in query.metrics) else " versus "
    )
    text = ", ".join([*said, *[joint.join(days)] * bool(days)])
    lead = say("explain the change in ", "expliquer la variation de ") if why else ""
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


def _parts(query: Query, context: Context) -> list[str]:
    head = listed([context.metric(name) for name in query.metrics], context.language)
    axes = [
        context.say(*GRAINS[query.grain]) if name == PERIOD and query.grain else context.dimension(name)
        for name in query.dimensions
    ]
    head += (
        context.say(" by ", " par ") + listed(axes, context.language)
        if axes
        else context.say(", in total", ", au total")
    )
    said = [head, *_conventions(query, context), *conditions(query, context)]
    said += [in_words(one, context.binding.setting, context.language) for one in query.where if context.binding]
    said += [_threshold(one, context) for one in query.thresholds]
    return said + ([_rank(query.rank, context)] if query.rank else [])


def _conventions(query: Query, context: Context) -> Iterator[str]:
    """What the labels leave unsaid: a band's edges, a vintage's length, and what a move is along."""
    say = context.say
    for name, grouping in query.groupings.items():
        axis = context.binding.setting.axes[name] if context.binding else None
        if isinstance(grouping, Bands) and isinstance(axis, Banding):
            unit = context.catalog.column(grouping.of).unit
            edges = listed(
                [number(each, unit, context) for each in axis.edges or (grouping.width,) if each is not None],
                context.language,
            )
            yield (
                say("bands of ", "tranches de ") if grouping.width else say("bands cut at ", "tranches bornées à ")
            ) + edges
        elif isinstance(grouping, DatePart) and context.dimension(name) in (VINTAGE, "millésime"):
            yield say("a vintage is a ", "millésime : ") + word_grouping(grouping, context)
    moves = (move for each in query.measures.values() for move in parts(each.term, Moved))
    for along in dict.fromkeys(move.along for move in moves if FROM not in query.dimensions):
        yield say("moves along ", "mouvements selon : ") + context.dimension(along)


def conditions(query: Query, context: Context) -> list[str]:
    return [word_filter(one, context) for one in query.filters]


def dates(period: Period, context: Context) -> str:
    first, last = day_name(period.start, context.language), day_name(period.last_day, context.language)
    days = first if first == last else context.say(f"{first} to {last}", f"du {first} au {last}")
    name = context.say(period.label, period_name(period, "fr"))
    return days if ".." in period.label else f"{name} ({days})"


def _time(query: Query, context: Context) -> str:
    catalog = context.catalog
    covered = {name: context.source.coverage[catalog.metrics[name].fact] for name in query.metrics}
    stocks = [covered[name] for name in query.metrics if catalog.is_stock(name)]
    facts = (fact for name in query.metrics if not catalog.is_stock(name) for fact in catalog.facts_of(name))
    flows = [context.source.coverage[fact] for fact in facts]
    terms = [query.measures[name].term for name in query.metrics if name in query.measures]
    moving = any(isinstance(part, Moved | RollForward) for term in terms for part in parts_of(term))
    said = []
    if query.periods:
        shown = [
            dates(period, context)
            + (context.say(", incomplete", ", incomplète") if flows and period.last_day > catalog.as_of else "")
            for period in query.periods
        ]
        said.append(context.say(" compared with ", " comparé à ").join(shown))
    elif (flows and not moving) or query.grain:
        first, last = min(c.first for c in flows or stocks), max(c.last for c in flows or stocks)
        first_day, last_day = day_name(first, context.language), day_name(last, context.language)
        said.append(
            context.say(f"all data, {first_day} to {last_day}", f"toutes les données, du {first_day} au {last_day}")
        )
    if moving and (snapshots := next((each.snapshots for each in covered.values() if each.snapshots), ())):
        said.append(_movements(query, snapshots, context))
    elif stocks and query.grain:
        said.append(context.say("as at the close of each step", "à la clôture de chaque pas"))
    elif stocks:
        snapshots = stocks[0].snapshots or (stocks[0].last,)
        closings = [max(day for day in snapshots if day < period.end) for period in query.periods] or [snapshots[-1]]
        said.append(
            context.say("as at ", "au ")
            + listed([day_name(day, context.language) for day in closings], context.language)
        )
        changes = (change for term in terms for change in parts(term, Change))
        if not query.periods and snapshots[1:] and any(change.against == "previous" for change in changes):
            said.append(context.say("against ", "contre le ") + day_name(snapshots[-2], context.language))
    return ", ".join(said)


def _movements(query: Query, snapshots: tuple[date, ...], context: Context) -> str:
    if query.grain:
        return context.say("each step from the close of the one before", "chaque pas depuis la clôture du précédent")
    spans = [(period.start, period.end) for period in query.periods] or [(snapshots[-1], date.max)]
    ends = [[max((day for day in snapshots if day < edge), default=None) for edge in span] for span in spans]
    pairs = [
        context.say("opening at {}, closing at {}", "ouverture au {}, clôture au {}").format(
            day_name(opening, context.language), day_name(closing, context.language)
        )
        for opening, closing in ends
        if opening and closing
    ]
    if len(pairs) < len(ends):
        first = day_name(snapshots[0], context.language)
        context.refuse(
            f"A movement starts from the last snapshot before its period, and the first is of {first}.",
            f"Un mouvement part du dernier arrêté avant sa période, et le premier est du {first}.",
        )
    return listed(pairs, context.language)


def _threshold(one: Threshold, context: Context, label: str = "") -> str:
    limit = number(one.value, context.catalog.metrics[one.metric].unit, context)
    label, op = label or context.metric(one.metric), context.say(*RELATIONS[one.op])
    return context.say(f"only those with {label} {op} {limit}", f"seulement si {label} : {op} {limit}")


def _rank(rank: Rank, context: Context, label: str = "", within: Sequence[str] = ()) -> str:
    label, top = label or context.metric(rank.metric), rank.order == "top"
    first = (
        ("le premier" if top else "le dernier")
        if rank.count == 1
        else f"les {rank.count} {'premiers' if top else 'derniers'}"
    )
    within = within or [*map(context.dimension, rank.within)]
    each = context.say(" in each ", " de chaque ") + listed(within, context.language) if within else ""
    return context.say(f"{rank.order} {rank.count}{each} by {label}", f"{first}{each} par {label}")
