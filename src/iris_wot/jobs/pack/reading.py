"""From a pack's file to its agenda. Every question that cannot be answered is named at once."""

from iris_wot.errors import Invalid, Refusal
from iris_wot.jobs.pack.agenda import Agenda, Item, Limit
from iris_wot.jobs.pack.file import LimitEntry, PackFile, amount
from iris_wot.questions import Decline, read_question
from iris_wot.questions.checks import checked
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.proposal import span_of
from iris_wot.questions.reading import dates
from iris_wot.reports.dates import period_name
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.fetching.windows import DAY, extent
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.periods import MONTHS, Period, add_months, between, containing
from iris_wot.warehouse.pinning import pinned
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.scope import matching
from iris_wot.warehouse.source import Source
from iris_wot.wot.agent.desk import Stop


def agenda_of(pack: PackFile, source: Source) -> Agenda:
    context = Context(source, pack.language)
    period = _period(pack.period, context)
    queries: list[Query] = []
    sections, limits, faults = [], [], []

    def enter(question: str) -> int:
        if (query := _query(question, period, pack, source)) not in queries:
            queries.append(query)
        return queries.index(query)

    for number, section in enumerate(pack.sections, 1):
        try:
            heading = section.title.to(pack.language) if section.title else section.ask
            sections.append(Item(heading=heading, part=enter(section.ask), show=section.show))
        except (Declined, Invalid) as why:
            faults.append(f"- Section {number}, {context.quoted(section.ask)}: {why}")
    for number, entry in enumerate(pack.limits, 1):
        try:
            part = enter(entry.ask)
            limits.append(_limit(entry, part, queries[part], context.about(queries[part])))
        except (Declined, Invalid) as why:
            faults.append(f"- {context.say('Limit', 'Limite')} {number}, {context.quoted(entry.ask)}: {why}")
    if faults:
        raise Stop(
            "unsupported",
            "\n".join([context.say("The pack cannot be run:", "Le dossier ne peut pas être produit :"), *faults]),
        )
    counted = context.say("sections: {}; limits: {}", "sections : {} ; limites : {}").format(len(sections), len(limits))
    return Agenda(
        catalog=source.catalog.name,
        language=pack.language,
        title=f"{pack.title.to(pack.language)}, {period_name(period, pack.language)}",
        reading=f"{capital(dates(period, context))}. {capital(counted)}.",
        assumptions=tuple(dict.fromkeys([*context.assumptions, *(a for query in queries for a in query.assumptions)])),
        period=period,
        queries=tuple(pinned(query, source.catalog) for query in queries),
        sections=tuple(sections),
        limits=tuple(limits),
    )


def _period(text: str, context: Context) -> Period:
    catalog = context.catalog
    try:
        span = span_of(text, context)
    except Declined as why:
        raise Stop("unsupported", f"The pack's period, {text!r}, cannot be used. {why}") from None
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


def _query(question: str, period: Period, pack: PackFile, source: Source) -> Query:
    read = read_question(question, source)
    if isinstance(read, Decline):
        raise Invalid(read.reason + (f" Add one of: {'; '.join(read.choices[:8])}." if read.choices else ""))
    if read.periods:
        raise Invalid("It names a period. Leave that out, since the pack's period applies to every question.")
    if read.grain:
        last = containing(min(period.last_day, source.catalog.as_of), read.grain, read.year_start)
        own = Context(source, read.language).about(read).catalog
        first = max(extent(source, fact)[0] for name in read.metrics for fact in own.facts_of(name))
        # A trend opens with a whole step.
        first = containing(first - DAY, read.grain, read.year_start).end
        start = max(add_months(last.start, (1 - pack.history) * MONTHS[read.grain]), min(first, last.start))
        period = between(start, min(period.end, last.end), read.year_start)
    context = Context(source, pack.language, assumptions=list(read.assumptions))
    return checked(read.model_copy(update={"periods": (period,)}), context)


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
    if on_share and not (query.dimensions and metric.additive):
        raise Invalid("A share needs an amount or a count with a breakdown, such as “outstanding balance by sector”.")
    written = entry.max or entry.min or ""
    value, rate = amount(written)
    if rate != (on_share or metric.unit == "percent"):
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
