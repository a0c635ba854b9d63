"""A reading as an agent submits it: catalog names and period expressions. Code resolves both, and trusts neither."""

from collections.abc import Collection, Mapping
from datetime import date
from decimal import Decimal
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, ValidationError
from rapidfuzz import process

from iris_wot.documents import Record
from iris_wot.documents import parse as parse_document
from iris_wot.errors import Invalid, Refusal, unknown
from iris_wot.language.names import Pick
from iris_wot.language.tokens import phrase
from iris_wot.questions.checks import checked
from iris_wot.questions.compose import filters_of
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.parse import parse
from iris_wot.questions.reading import spell
from iris_wot.questions.request import Only, Span
from iris_wot.questions.windows import coverage_of, period_of
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Grain, Period, between
from iris_wot.warehouse.query import Definition, Query, Rank, Threshold
from iris_wot.warehouse.source import Source, Value

Short = Annotated[str, StringConstraints(min_length=1, max_length=400)]


class ProposedFilter(Record):
    dimension: Short
    values: tuple[Short, ...] = Field(min_length=1, max_length=500, description="Spelt as the briefing lists them.")
    exclude: bool = False


class ProposedThreshold(Record):
    metric: Short
    op: Literal[">", ">=", "<", "<=", "="]
    value: Decimal = Field(max_digits=60, description="In base units. A rate is a fraction: 12% is 0.12.")


class Proposal(Record):
    metrics: tuple[Short, ...] = Field(min_length=1, max_length=50, description="Names from the catalog.")
    dimensions: tuple[Short, ...] = Field(default=(), max_length=3, description="The breakdowns. Time is not one.")
    periods: tuple[Short, ...] = Field(
        default=(),
        max_length=12,
        description="Expressions, which code turns into dates: '1997', 'Q4', 'H1 1998', 'last quarter', 'YTD', "
        "'March 1995 to June 1995', 'since 1996', 'as of 2021-06-30'. None if the question names none; several only "
        "to compare them.",
    )
    grain: Grain | None = Field(default=None, description="The step of a trend over time.")
    filters: tuple[ProposedFilter, ...] = Field(default=(), max_length=20)
    thresholds: tuple[ProposedThreshold, ...] = Field(default=(), max_length=200)
    rank: Rank | None = Field(default=None, description="For the top or bottom N groups.")
    notes_applied: tuple[int, ...] = Field(default=(), description="The numbers of the reviewer's notes taken in.")


def proposal_of(query: Query, source: Source) -> Proposal:
    filters = []
    for one in query.filters:
        values = (Value(name=n, key=k) for n, k in zip(one.values, one.keys or [None] * len(one.values), strict=True))
        spelt = tuple(spell(value, one.dimension, source) for value in values)
        filters.append(ProposedFilter(dimension=one.dimension, values=spelt, exclude=one.exclude))
    return Proposal(
        metrics=query.metrics,
        dimensions=tuple(name for name in query.dimensions if name != PERIOD),
        periods=tuple(f"{period.start} to {period.last_day}" for period in query.periods),
        grain=query.grain,
        filters=tuple(filters),
        thresholds=tuple(ProposedThreshold(**one.model_dump()) for one in query.thresholds),
        rank=query.rank,
    )


def validate_query(document: Query | Mapping[str, Any], source: Source) -> Query:
    """A typed query, as `parsed_query` shows one, held to the catalog and the scope, and with its reading written anew.

    Raises `Invalid` where it is malformed, and `Refusal` where it asks for what the source does not have.
    """
    catalog = source.catalog
    given = (
        document
        if isinstance(document, Query)
        else parse_document(Query, {"catalog": catalog.name, **document}, "The query")
    )
    if given.catalog != catalog.name:
        raise Refusal(f"The query is of the catalog {given.catalog!r}, and not of {catalog.name!r}.")
    if any(one.keys and len(one.keys) != len(one.values) for one in given.filters):
        raise Invalid("A filter with keys has one for each of its values.")
    if any(not date(1000, 1, 1) <= period.start < period.end <= date(9000, 1, 1) for period in given.periods):
        raise Invalid("A period ends after it starts, and lies between the years 1000 and 9000.")
    if lost := [one.dimension for one in given.filters if one.dimension not in {*catalog.dimensions, *given.groupings}]:
        raise Refusal(unknown("dimension", lost[0], catalog.dimensions))
    if given.measures or given.groupings or given.where:
        return _analysis(given, source)
    try:
        proposal = proposal_of(given, source).model_copy(update={"periods": ()})
    except ValidationError as error:
        raise Invalid(f"The query is too large: {error.errors()[0]['msg']}.") from None
    periods = {between(period.start, period.end, catalog.fiscal_year_start) for period in given.periods}
    return resolve(proposal, Context(source, given.language), periods)


def _analysis(given: Query, source: Source) -> Query:
    """Only code names a measure, or a typed query could pass any formula off as the NPL ratio."""
    start = source.catalog.fiscal_year_start
    own = {
        "measures": {name: Definition(term=each.term) for name, each in given.measures.items()},
        "periods": tuple(
            sorted({between(each.start, each.end, start) for each in given.periods}, key=lambda each: each.start)
        ),
        "notes_applied": (),
    }
    try:
        return checked(given.model_copy(update=own), Context(source, given.language))
    except Declined as declined:
        raise Refusal(str(declined)) from declined


def resolve(proposal: Proposal, context: Context, periods: Collection[Period] = ()) -> Query:
    """Raises `Refusal`, with the valid names or the nearest, for anything that the source does not have."""
    catalog = context.catalog
    selecting = [one.metric for one in proposal.thresholds] + ([proposal.rank.metric] if proposal.rank else [])
    metrics = tuple(dict.fromkeys([*proposal.metrics, *selecting]))
    axes = [name for name in dict.fromkeys(proposal.dimensions) if name != PERIOD]
    faults = [unknown("metric", name, catalog.metrics) for name in metrics if name not in catalog.metrics]
    named = dict.fromkeys([*axes, *(one.dimension for one in proposal.filters)])
    faults += [unknown("dimension", name, catalog.dimensions) for name in named if name not in catalog.dimensions]
    if PERIOD in proposal.dimensions and not proposal.grain and len(proposal.periods or periods) < 2:
        faults.append("A breakdown over time needs a grain, or several periods to compare.")
    if proposal.grain and len(proposal.periods or periods) > 1:
        faults.append("A trend takes one period, its window. Periods that are compared take no grain.")
    if faults:
        raise Refusal(" ".join(faults))
    picks = [
        Only(Pick(one.dimension, tuple(_value(name, one.dimension, context) for name in one.values)), one.exclude)
        for one in proposal.filters
    ]
    try:
        stock, covered = all(map(catalog.is_stock, metrics)), coverage_of(metrics[0], context)
        found = {period_of(span_of(text, context), stock, covered, context) for text in proposal.periods} | set(periods)
        query = Query(
            catalog=catalog.name,
            metrics=metrics,
            dimensions=(*axes, *[PERIOD] * (proposal.grain is not None or len(found) > 1)),
            periods=tuple(sorted(found, key=lambda period: period.start)),
            grain=proposal.grain,
            filters=filters_of(picks, context),
            thresholds=tuple(Threshold(**one.model_dump()) for one in proposal.thresholds),
            rank=proposal.rank,
        )
        return checked(query, context)
    except Declined as declined:
        raise Refusal(str(declined)) from declined


def _value(name: str, dimension: str, context: Context) -> Value:
    values = context.source.values.get(dimension, ())
    spelt = {spell(value, dimension, context.source): value for value in values}
    if name in spelt:
        return spelt[name]
    alike = [shown for shown, value in spelt.items() if value.name.casefold() == name.casefold()]
    if len(alike) == 1:
        return spelt[alike[0]]
    if alike:
        raise Refusal(f"Several are named {name!r}: {'; '.join(alike[:20])}. Give one with its key.")
    near = process.extract(name, list(spelt), processor=lambda text: " ".join(phrase(text)), limit=5)
    raise Refusal(
        f"{dimension} has no value {name!r}. The nearest: {'; '.join(match[0] for match in near) or 'none'}."
        f"{context.limits()}"
    )


def span_of(text: str, context: Context) -> Span:
    found = {request.spans for request in parse(text, context.source, context.language, goal="when").requests}
    if len(found) > 1:
        context.refuse(f"{text!r} may be one of several periods.", f"{text!r} peut désigner plusieurs périodes.")
    if not found or len(spans := found.pop()) != 1:
        raise Refusal(
            f"{text!r} is not one period. Write it as '1997', 'Q4 1997', 'March 1998', 'last 6 months' or "
            "'1996-11-01 to 1997-02-28', one period to an entry."
        )
    return spans[0]


def substance(query: Query, source: Source) -> object:
    """Equal for two queries that give the same rows."""
    catalog, periods = source.catalog, [(period.start, period.end) for period in query.periods]
    if all(map(catalog.is_stock, query.metrics)):
        # For a stock, two windows that hold the same snapshots are the same, and without steps only the last counts.
        days = source.coverage[catalog.metrics[min(query.metrics)].fact].snapshots or (catalog.as_of,)
        held = [
            [day for day in days if start <= day < end] or [end] for start, end in periods or [(date.min, date.max)]
        ]
        periods = [(each[0] if query.grain else each[-1], each[-1]) for each in held]
    filters = frozenset((one.dimension, frozenset(one.keys or one.values), one.exclude) for one in query.filters)
    parts = (query.metrics, query.dimensions, periods, query.thresholds)
    return *map(frozenset, parts), filters, query.grain, query.rank
