"""From what an open question covers to the agenda of its overview, by the rules or with a model's queries."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import pairwise

from iris_wot.jobs.pack.agenda import Agenda, Item, Overview
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.jobs.pack.reading import dated
from iris_wot.questions.checks import checked
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.reading import dates
from iris_wot.reports.dates import period_name
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.plan import make_plan
from iris_wot.warehouse.fetching.windows import DAY, has_data, is_complete
from iris_wot.warehouse.nouns import capital, listed
from iris_wot.warehouse.periods import Grain, Period, containing
from iris_wot.warehouse.pinning import pinned
from iris_wot.warehouse.query import Definition, Filter, Query, Rank
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import FROM, TO, Moved
from iris_wot.warehouse.topics import headlines_of, topics_of
from iris_wot.wot.agent.desk import Stop

#: The steps of its trend, and the breakdowns among which the data picks.
HISTORY, MAX_BREAKDOWNS = 8, 4
#: Of a dimension with more values than this, only the largest are listed.
MAX_GROUPS, LARGEST = 60, 10


@dataclass(frozen=True)
class Covered:
    """What an overview is of."""

    topic: str = ""
    filters: tuple[Filter, ...] = ()
    period: Period | None = None
    about: tuple[tuple[str, ...], ...] = ()
    by: tuple[str, ...] = ()
    """Breakdowns that were asked for."""
    also: tuple[str, ...] = ()
    """Metrics that a reviewer asked for."""


def overview_of(covered: Covered, context: Context, planned: Sequence[Query] = ()) -> Agenda:
    """A model's `planned` queries take the place of all but the headline measures. Raises `Declined`."""
    source, head = context.source, _headline_query(covered, context)
    period, queries = head.periods[0], [head]

    def enter(query: Query) -> int | None:
        with suppress(Declined):
            queries.append(answerable(dated(query, period, HISTORY, Context(source, context.language)), source))
            return len(queries) - 1
        return None

    bare = head.model_copy(update={"assumptions": ()})
    whole = enter(bare.model_copy(update={"filters": ()})) if head.filters else None
    trend, breakdowns, sections = None, list[int | None](), list[int | None]()
    if planned:
        sections = list(range(len(queries), len(queries) + len(planned)))
        queries += planned
    else:
        grain = "month" if period == containing(period.start, "month") else "quarter"
        for step in dict.fromkeys([grain, _step(source, head.domain)]):
            trend = trend or enter(bare.model_copy(update={"dimensions": (PERIOD,), "grain": step}))
        cuts = [enter(query) for query in _breakdowns(bare, covered, context)]
        sections, breakdowns = cuts[: len(covered.by)], cuts[len(covered.by) :]
        sections += [enter(query) for query in _migration(bare, source)]
    plan = Overview(
        topic=covered.topic, about=covered.about, whole=whole, trend=trend, breakdowns=tuple(filter(None, breakdowns))
    )
    own = {at: queries[at].metrics[0] for at in sections[: len(covered.by)] if at and not planned}
    items = [Item(heading="", part=at, metric=own.get(at, "")) for at in sections if at]
    lead = checked(head.model_copy(update={"metrics": head.metrics[:1]}), Context(source, context.language))
    agenda = planned_alone(queries, items, period, context, _subject(covered, context))
    return agenda.model_copy(update={"overview": plan, "query": pinned(lead, source.catalog), "reading": head.reading})


def planned_alone(
    queries: Sequence[Query], items: Sequence[Item], period: Period, context: Context, subject: Sequence[str] = ()
) -> Agenda:
    """With no headline measures, for a question that only a model could read."""
    say, catalog = phrases(context.language), context.source.catalog
    return Agenda(
        catalog=catalog.name,
        language=context.language,
        title=say["overview"].format(subject=", ".join([*subject, period_name(period, context.language)])),
        reading=f"{capital(dates(period, context))}{context.within()}.",
        assumptions=tuple(dict.fromkeys([*context.assumptions, *(a for query in queries for a in query.assumptions)])),
        period=period,
        queries=tuple(pinned(query, catalog) for query in queries),
        sections=tuple(items),
    )


def answerable(query: Query, source: Source) -> Query:
    """It is planned now, so that no part which the warehouse would refuse ends the run later."""
    try:
        make_plan(query, source, companions=False)
    except Stop as stop:
        raise Declined.of(stop) from None
    return query


def latest_period(source: Source, fact: str) -> Period:
    """The last complete quarter of a fact's data, or year if it is recorded less often."""
    catalog, grain = source.catalog, _step(source, fact)
    last = containing(min(source.coverage[fact].last, catalog.as_of), grain, catalog.fiscal_year_start)
    earlier = containing(last.start - DAY, grain, catalog.fiscal_year_start)
    over = is_complete(source, fact, (last.start, last.end))
    return last if over or not has_data(source, fact, (earlier.start, earlier.end)) else earlier


def _step(source: Source, fact: str) -> Grain:
    snapshots = source.coverage[fact].snapshots
    return "year" if min(((later - day).days for day, later in pairwise(snapshots)), default=0) > 98 else "quarter"


def _headline_query(covered: Covered, context: Context) -> Query:
    """Of all the measures that these groups have in this period, and that the user's scope reaches."""
    source, catalog = context.source, context.source.catalog
    listed_ones = topics_of(catalog)[covered.topic].metrics if covered.topic else headlines_of(catalog)
    cuts = {*(each.dimension for each in covered.filters), *covered.by}

    def fitting(names: Sequence[str]) -> list[str]:
        own = (
            name for name in names if cuts <= set(catalog.cuts(name)) and catalog.metrics[name].fact in source.coverage
        )
        return [name for name in own if context.lexicon.is_about(Measure(frozenset({name})), covered.about)]

    names = fitting(listed_ones)
    if not names and not covered.topic:  # a channel has transactions, which may be no headline of the bank
        names = fitting([name for name, metric in catalog.metrics.items() if not metric.derived])[:3]
    if not names:
        context.refuse(
            "None of the measures of this overview is recorded for those groups." + context.limits(),
            "Aucun indicateur de ce point n'est connu pour ces groupes." + context.limits(),
        )
    if (period := covered.period) is None:
        period = latest_period(source, catalog.metrics[names[0]].fact)
        named = period_name(period, context.language)
        context.assume(
            f"No period was given, so this is {named}.", f"Faute de période précisée, il s'agit de : {named}."
        )
    kept, faults = list[Query](), list[Declined]()
    for name in dict.fromkeys([*names, *covered.also]):
        metrics = (*(kept[-1].metrics if kept else ()), name)
        query = Query(catalog=catalog.name, metrics=metrics, periods=(period,), filters=covered.filters)
        try:
            kept.append(answerable(checked(query, context), source))
        except Declined as declined:
            faults.append(declined)
    if not kept:
        raise faults[0]
    if left := [context.metric(name) for name in listed_ones if name not in kept[-1].metrics]:
        context.assume(
            f"Left out, as not recorded for these groups, dates or your scope: {listed(left, 'en')}.",
            f"Non repris, faute de données pour ces groupes, ces dates ou votre périmètre : {listed(left, 'fr')}.",
        )
    return kept[-1]


def _breakdowns(head: Query, covered: Covered, context: Context) -> Iterator[Query]:
    """Those asked for; then the topic's, and any others that divide what is covered into a few groups."""
    source, catalog = context.source, context.source.catalog
    fixed = {each.dimension for each in head.filters if len(each.values) == 1 and not each.exclude}
    nesting = source.nesting.get(catalog.metrics[head.metrics[0]].fact)

    def holds(wide: str, narrow: str) -> bool:
        places = {wide, narrow} <= context.lexicon.places and len(source.values[wide]) <= len(source.values[narrow])
        return places or bool(nesting and wide in nesting.within.get(narrow, ()))

    named = topics_of(catalog)[covered.topic].by if covered.topic else ()
    chosen = list(covered.by)
    for name in dict.fromkeys([*named, *catalog.cuts(head.metrics[0])]):
        own = catalog.dimensions.get(name)
        plain = own and (name in named or not own.default) and not own.personal and len(source.values[name]) > 1
        if plain and name not in {*fixed, *chosen} and not any(holds(name, other) for other in (*fixed, *chosen)):
            chosen.append(name)
    few = [name for name in chosen if name in covered.by or len(source.values[name]) <= MAX_GROUPS]
    for name in (few or chosen)[:MAX_BREAKDOWNS]:
        metrics = tuple(each for each in head.metrics if name in catalog.cuts(each))
        if metrics and head.metrics[0] == metrics[0]:
            rank = Rank(metric=metrics[0], count=LARGEST) if len(source.values[name]) > MAX_GROUPS and not few else None
            yield head.model_copy(
                update={"metrics": metrics[:1] if rank else metrics, "dimensions": (name,), "rank": rank}
            )


def _migration(head: Query, source: Source) -> Iterator[Query]:
    """Where risk leads and records can be followed: how the book moved between the grades of risk."""
    catalog, lead = source.catalog, source.catalog.metrics[head.metrics[0]]
    sums = [
        n for n, m in catalog.metrics.items() if (m.fact, m.kind, m.worse, m.where) == (lead.fact, "sum", None, None)
    ]
    grades = [name for name in catalog.cuts(head.metrics[0]) if catalog.dimensions[name].default]
    # Within a few groups, most of a matrix would be withheld.
    if lead.worse and source.coverage[lead.fact].recurs and sums and grades and not (head.filters or source.scope):
        moves = {sums[0]: Moved(op="moved", of=sums[0], along=grades[0])}
        moves["rate"] = Moved(op="move_rate", of=sums[0], along=grades[0])
        measures = {name: Definition(term=term) for name, term in moves.items()}
        yield head.model_copy(update={"metrics": tuple(moves), "measures": measures, "dimensions": (FROM, TO)})


def _subject(covered: Covered, context: Context) -> list[str]:
    topic = [topics_of(context.source.catalog)[covered.topic].label.to(context.language)] if covered.topic else []
    without = context.say("excluding ", "hors ")
    return [*topic, *(without * each.exclude + listed(list(each.values), context.language) for each in covered.filters)]
