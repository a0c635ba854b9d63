"""From a pack's file to its agenda. Every question that cannot be answered is named at once."""

from collections.abc import Mapping

from iris_wot.errors import Invalid, Refusal
from iris_wot.jobs.pack.agenda import Agenda, Item, Limit, Withheld
from iris_wot.jobs.pack.file import LimitEntry, PackFile, amount
from iris_wot.jobs.pack.phrases import phrases
from iris_wot.questions import Decline, read_question
from iris_wot.questions.checks import checked
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.parse import language_of, parse
from iris_wot.questions.proposal import span_of
from iris_wot.questions.reading import dates
from iris_wot.reports import shapes
from iris_wot.reports.dates import period_name
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.windows import DAY, extent
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.periods import MONTHS, Period, add_months, between, containing
from iris_wot.warehouse.pinning import pinned
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import matching
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import AGE, FROM, LINE, TO, Moved
from iris_wot.wot.agent.desk import Stop


def denials(pack: PackFile, source: Source, granted: Source) -> dict[str, str]:
    """The questions that the requester may not ask, each with why. `granted` has the right to records."""
    found = {}
    for question in {each.ask for each in pack.sections} | {each.ask for each in pack.limits}:
        if (source.records and not source.scope) or not isinstance(read := read_question(question, source), Decline):
            continue
        wider = read if source.records else read_question(question, granted)
        if isinstance(wider, Query):
            found[question] = phrases(pack.language)["needs_records"].format(catalog=source.catalog.name)
        elif wider.outcome == "denied":
            found[question] = phrases(pack.language)["beyond_scope"]
    return found


def agenda_of(pack: PackFile, source: Source, denied: Mapping[str, str] = {}) -> Agenda:
    context = Context(source, pack.language)
    period = period_of(pack.period, context)
    queries: list[Query] = []
    sections, limits, faults = [], [], []
    closed_sections, closed_limits = list[Withheld](), list[Withheld]()

    def enter(read: Query) -> int:
        # Notes are in the question's language. In a pack of the other, the part's reading says how it was taken.
        own = Context(
            source, pack.language, assumptions=list(read.assumptions if read.language == pack.language else ())
        )
        if (query := dated(read, period, pack.history, own)) not in queries:
            queries.append(query)
        return queries.index(query)

    for number, section in enumerate(pack.sections, 1):
        heading = section.title.to(pack.language) if section.title else section.ask
        try:
            if section.ask in denied:
                closed_sections.append(Withheld(name=heading, number=number, reason=denied[section.ask]))
            else:
                sections.append(
                    Item(heading=heading, part=enter(question_of(section.ask, period, source)), show=section.show)
                )
        except (Declined, Invalid) as why:
            faults.append(f"- Section {number}, {context.quoted(section.ask)}: {why}")
    for number, entry in enumerate(pack.limits, 1):
        try:
            if entry.ask in denied:
                closed_limits.append(Withheld(name=entry.name(pack.language), number=number, reason=denied[entry.ask]))
            else:
                part = enter(_one_move(question_of(entry.ask, period, source), amount(entry.max or entry.min or "")[1]))
                limits.append(_limit(entry, part, queries[part], context.about(queries[part])))
        except (Declined, Invalid) as why:
            faults.append(f"- {context.say('Limit', 'Limite')} {number}, {context.quoted(entry.ask)}: {why}")
    if faults:
        raise Stop(
            "unsupported",
            "\n".join([context.say("The pack cannot be run:", "Le dossier ne peut pas être produit :"), *faults]),
        )
    if not sections:
        every = context.say("Every section is withheld.", "Toutes les sections sont masquées.")
        raise Stop("denied", f"{every} {closed_sections[0].reason}")
    counted = context.say("sections: {}; limits: {}", "sections : {} ; limites : {}")
    return Agenda(
        catalog=source.catalog.name,
        language=pack.language,
        title=f"{pack.title.to(pack.language)}, {period_name(period, pack.language)}",
        reading=f"{capital(dates(period, context))}{context.within()}. "
        f"{capital(counted.format(len(pack.sections), len(pack.limits)))}.",
        assumptions=tuple(dict.fromkeys([*context.assumptions, *(a for query in queries for a in query.assumptions)])),
        period=period,
        queries=tuple(pinned(query, source.catalog) for query in queries),
        sections=tuple(sections),
        limits=tuple(limits),
        withheld_sections=tuple(closed_sections),
        withheld_limits=tuple(closed_limits),
    )


def period_of(text: str, context: Context, whose: str = "The pack's") -> Period:
    catalog = context.catalog
    try:
        span = span_of(text, context)
    except Declined as why:
        raise Stop("unsupported", f"{whose} period, {text!r}, cannot be used. {why}") from None
    except Refusal:
        span = None
    if not (span and span.start and span.end):
        raise Stop("unsupported", f"{text!r} is not one period. Write it as 2026-Q3, 2026-09, 2026 or 'last quarter'.")
    period = between(span.start, span.end, catalog.fiscal_year_start)
    if period.start > catalog.as_of:
        raise Stop(
            "unsupported", f"There is no data for {period.label}: catalog {catalog.name} ends at {catalog.as_of}."
        )
    return period


def _read(question: str, period: Period, source: Source) -> Query | Decline:
    """Some measures can only be read with a period, as a flow over a stock is."""
    if (
        isinstance(read := read_question(question, source), Decline)
        and read.outcome == "unsupported"
        and not read.unread
    ):
        days = ("from {} to {}" if language_of(question) == "en" else "du {} au {}").format(
            period.start, period.last_day
        )
        if isinstance(timed := read_question(f"{question.rstrip(' ?.')}, {days}", source), Query):
            return timed
    return read


def question_of(question: str, period: Period, source: Source) -> Query:
    read = _read(question, period, source)
    if isinstance(read, Decline):
        raise Invalid(read.reason + (f" Add one of: {'; '.join(read.choices[:8])}." if read.choices else ""))
    named = any(each.spans or each.signs & {"ever", "earlier"} for each in parse(question, source).requests)
    if read.periods[1:] or (read.periods and named):
        raise Invalid("It names a period. Leave that out, since the pack's period applies to every question.")
    return read


def dated(read: Query, period: Period, history: int, context: Context) -> Query:
    """For that period. A trend has `history` steps up to its end, and a running total starts with its year."""
    source = context.source
    if read.grain:
        catalog = context.about(read.model_copy(update={"periods": (period,)})).catalog
        last = containing(min(period.last_day, catalog.as_of), read.grain, read.year_start)
        first = max(extent(source, fact)[0] for name in read.metrics for fact in catalog.facts_of(name))
        # A trend opens with a whole step, or with the first that has a stock's snapshot.
        opening, stocks = containing(first, read.grain, read.year_start), all(map(catalog.is_stock, read.metrics))
        first = opening.start if stocks else containing(first - DAY, read.grain, read.year_start).end
        start = max(add_months(last.start, (1 - history) * MONTHS[read.grain]), min(first, last.start))
        if any(shapes.is_cumulative(catalog, name) for name in read.metrics):
            start = min(period.start, containing(last.start, "year", read.year_start).start)
        period = between(start, min(period.end, last.end), read.year_start)
    return checked(read.model_copy(update={"periods": (period,)}), context)


def _one_move(read: Query, rate: bool) -> Query:
    """A move is read as its row of a matrix. A limit is on one number: its rate, or else its amount."""
    moves = {name: each for name, each in read.measures.items() if isinstance(each.term, Moved) and each.term.end}
    if not moves or moves.keys() != set(read.metrics):
        return read
    name = min(moves, key=lambda name: (getattr(moves[name].term, "op", "") == "move_rate") != rate)
    others = tuple(each for each in read.dimensions if each not in (FROM, TO))
    return read.model_copy(update={"metrics": (name,), "measures": {name: moves[name]}, "dimensions": others})


def _limit(entry: LimitEntry, part: int, query: Query, context: Context) -> Limit:
    metric, on_share = context.catalog.metrics[query.metrics[0]], bool(entry.share_of or entry.share_of_top)
    if (
        len(query.metrics) > 1
        or len(query.dimensions) > 1
        or PERIOD in query.dimensions
        or query.rank
        or query.thresholds
    ):
        raise Invalid("A limit is on one metric, with at most one breakdown, and no trend, top N or threshold.")
    if (
        query.dimensions
        and shapes.made_from(context.catalog, query.metrics[0])
        and {FROM, TO, LINE, AGE} & {*query.dimensions}
    ):
        raise Invalid(
            "A matrix, a roll-forward or a curve is a table. Name one move: “roll rate from Stage 1 to Stage 2”."
        )
    if on_share and not (query.dimensions and metric.additive):
        raise Invalid("A share needs an amount or a count with a breakdown, such as “outstanding balance by sector”.")
    written = entry.max or entry.min or ""
    value, rate = amount(written)
    if rate != (on_share or metric.unit in ("percent", "points")):
        raise Invalid(
            f"The {metric.label.en} is no rate, so its limit cannot be {written}. For a share, add `share_of_top`."
            if rate
            else f"Write the limit with its unit, as in 3.5% or 40bp: {written} alone could be either."
        )
    return Limit(
        name=entry.name(context.language),
        part=part,
        side="max" if entry.max else "min",
        value=value,
        watch=amount(entry.watch)[0] if entry.watch else None,
        top=entry.share_of_top,
        group=_group(entry.share_of, query.dimensions[0], context) if entry.share_of else None,
    )


def _group(name: str, dimension: str, context: Context) -> str:
    values = context.source.values.get(dimension, ())
    if len(found := matching(name, values)) != 1:
        known = ", ".join(value.name for value in values[:12])
        raise Invalid(f"`share_of` must name one {context.dimension(dimension)}, such as: {known}.{context.limits()}")
    return found[0].name
