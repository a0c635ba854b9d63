"""A reading as an agent submits it: catalog names and period expressions. Code resolves both, and trusts neither."""

from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, Literal

from pydantic import Field, ValidationError
from rapidfuzz import process

from iris_wot.documents import Record, check_depth
from iris_wot.documents import parse as parse_document
from iris_wot.errors import Invalid, Refusal, unknown
from iris_wot.language.names import Pick
from iris_wot.language.periods import DAY
from iris_wot.language.tokens import phrase
from iris_wot.questions.checks import checked
from iris_wot.questions.compose import filters_of
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.flat_terms import (
    ProposedFilter,
    ProposedGrouping,
    ProposedMeasure,
    Short,
    expression,
    flattened,
    groupings_of,
    nested,
)
from iris_wot.questions.parse import parse
from iris_wot.questions.reading import spell
from iris_wot.questions.request import Only, Span
from iris_wot.questions.windows import coverage_of, period_of
from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import PERIOD, Catalog
from iris_wot.warehouse.fetching.algebra.binding import MAX_TERMS
from iris_wot.warehouse.fetching.validation import asked_metrics
from iris_wot.warehouse.periods import Grain, Period, between, containing
from iris_wot.warehouse.pinning import definition_of, spelt_out
from iris_wot.warehouse.query import Definition, Filter, Query, Rank, Threshold
from iris_wot.warehouse.source import Source, Value
from iris_wot.warehouse.terms import RecordFilter, Term, parts_of, rewritten

#: The operations whose value depends on where a window starts, and not only on the snapshot that closes it.
_OVER_TIME = (terms.Change, terms.Running, terms.Average, terms.Moved, terms.RollForward, terms.EverRate)


class Denied(Refusal):
    """The catalog has it, and this user may not."""


class ProposedThreshold(Record):
    metric: Short
    op: Literal[">", ">=", "<", "<=", "="]
    value: Decimal = Field(max_digits=60, description="In base units. A rate is a fraction: 12% is 0.12.")


class Proposal(Record):
    metrics: tuple[Short, ...] = Field(min_length=1, max_length=50, description="Of the catalog or `measures`.")
    measures: tuple[ProposedMeasure, ...] = Field(
        default=(), max_length=MAX_TERMS, description="Only for what no metric of the catalog is."
    )
    dimensions: tuple[Short, ...] = Field(
        default=(),
        max_length=3,
        description="The breakdowns, of the catalog or `groupings`. Time is not one. A migration matrix has 'from' "
        "and 'to', a roll-forward 'line', and a vintage curve 'age'.",
    )
    groupings: tuple[ProposedGrouping, ...] = Field(default=(), max_length=20)
    periods: tuple[Short, ...] = Field(
        default=(),
        max_length=12,
        description="Expressions, which code turns into dates: '1997', 'Q4', 'H1 1998', 'last quarter', 'YTD', "
        "'March 1995 to June 1995', 'since 1996', 'as of 2021-06-30'. None if the question names none; several only "
        "to compare them.",
    )
    grain: Grain | None = Field(default=None, description="The step of a trend over time.")
    filters: tuple[ProposedFilter, ...] = Field(default=(), max_length=20)
    where: tuple[RecordFilter, ...] = Field(default=(), max_length=20, description="Filters on single records.")
    thresholds: tuple[ProposedThreshold, ...] = Field(default=(), max_length=200)
    rank: Rank | None = Field(default=None, description="For the top or bottom N groups.")
    notes_applied: tuple[int, ...] = Field(default=(), description="The numbers of the reviewer's notes taken in.")


def proposal_of(query: Query, source: Source) -> Proposal:
    """A saved measure goes by its name."""
    spelt, asked = partial(_spelt, source=source), asked_metrics(query)
    own = {name: each.term for name, each in query.measures.items() if name in asked and not each.label}
    return Proposal(
        metrics=query.metrics,
        measures=flattened(own, source.catalog.metrics, spelt),
        dimensions=tuple(name for name in query.dimensions if name != PERIOD),
        groupings=tuple(ProposedGrouping(name=name, **dict(each)) for name, each in query.groupings.items()),
        periods=tuple(map(expression, query.periods)),
        grain=query.grain,
        filters=tuple(map(spelt, query.filters)),
        where=query.where,
        thresholds=tuple(ProposedThreshold(**one.model_dump()) for one in query.thresholds),
        rank=query.rank,
    )


def _spelt(one: Filter, source: Source) -> ProposedFilter:
    if one.keys and len(one.keys) != len(one.values):
        raise Invalid("A filter with keys has one for each of its values.")
    values = (Value(name=n, key=k) for n, k in zip(one.values, one.keys or [None] * len(one.values), strict=True))
    known = one.dimension in source.catalog.dimensions
    spelt = tuple(spell(value, one.dimension, source) if known else value.name for value in values)
    return ProposedFilter(dimension=one.dimension, values=spelt, exclude=one.exclude)


def validate_query(document: Query | Mapping[str, Any], source: Source) -> Query:
    """A typed query, as `parsed_query` shows one, held to the catalog and the scope, and with its reading written anew.

    Raises `Invalid` where it is malformed, and `Refusal` where it asks for what the source does not have.
    """
    catalog = source.catalog
    if isinstance(document, Query):
        given = document
    else:
        check_depth(dict(document))
        given = parse_document(Query, {"catalog": catalog.name, **document}, "The query")
    if given.catalog != catalog.name:
        raise Refusal(f"The query is of the catalog {given.catalog!r}, and not of {catalog.name!r}.")
    parts = [part for each in given.measures.values() for part in parts_of(each.term)]
    earlier = (part.against for part in parts if isinstance(part, terms.Change))
    periods = [*given.periods, *(each for each in earlier if isinstance(each, Period))]
    if any(not date(1000, 1, 1) <= period.start < period.end <= date(9000, 1, 1) for period in periods):
        raise Invalid("A period ends after it starts, and lies between the years 1000 and 9000.")
    if len(parts) > MAX_TERMS:
        raise Refusal(f"The query's measures have over {MAX_TERMS} terms. Ask for fewer at a time.")
    try:
        proposal = proposal_of(_without_copies(given, catalog), source)
    except ValidationError as error:
        raise Invalid(f"The query is too large: {error.errors()[0]['msg']}.") from None
    days = {expression(each): between(each.start, each.end, catalog.fiscal_year_start) for each in periods}
    return resolve(proposal, Context(source, given.language), days)


def _without_copies(given: Query, catalog: Catalog) -> Query:
    """Only code names a measure, or a typed query could pass any formula off as the NPL ratio."""
    own = {}
    for name, each in given.measures.items():
        if (saved := definition_of(catalog.metrics.get(name))) is None:
            own[name] = Definition(term=each.term)
        elif saved.term != each.term:
            raise Refusal(f"{name} is saved with another definition. Leave it out of `measures`, or use another name.")
    return given.model_copy(update={"measures": own})


def resolve(proposal: Proposal, context: Context, days: Mapping[str, Period] = {}) -> Query:
    """Raises `Refusal`, with the valid names or the nearest, for anything that the source does not have.

    `days` has the periods of expressions that need no reading.
    """
    try:
        # What an expression means depends on the measure, so that is bound first, over any years.
        years = {text: containing(date(2000 + at, 1, 1), "year") for at, text in enumerate(_expressions(proposal))}
        draft = _query(proposal, context, years)
        about = context.about(draft) if draft.measures else context
        stock, covered = all(map(about.catalog.is_stock, draft.metrics)), coverage_of(draft.metrics[0], about)
        found = {
            text: days.get(text) or period_of(span_of(text, context), stock, covered, context)
            for text in _expressions(proposal)
        }
        return checked(_query(proposal, context, found), context)
    except Declined as declined:
        raise (Denied if declined.decline.outcome == "denied" else Refusal)(str(declined)) from declined


def _expressions(proposal: Proposal) -> list[str]:
    earlier = (each.against for each in proposal.measures)
    return [*proposal.periods, *(text for text in earlier if text and text not in ("previous", "year"))]


def _query(proposal: Proposal, context: Context, days: Mapping[str, Period]) -> Query:
    catalog, groupings = context.catalog, groupings_of(proposal.groupings)
    ops = {each.op for each in proposal.measures}
    brought = {"moved": (terms.FROM, terms.TO), "roll_forward": (terms.LINE,), "ever_rate": (terms.AGE,)}
    own = [*groupings, *(name for op in ops for name in brought.get(op.replace("move_rate", "moved"), ()))]
    selecting = [one.metric for one in proposal.thresholds] + ([proposal.rank.metric] if proposal.rank else [])
    metrics = tuple(dict.fromkeys([*proposal.metrics, *selecting]))
    axes = [name for name in dict.fromkeys(proposal.dimensions) if name != PERIOD]
    known, cuts = [*catalog.metrics, *(each.name for each in proposal.measures)], [*catalog.dimensions, *own]
    faults = [unknown("metric", name, known) for name in metrics if name not in known]
    filters = [*proposal.filters, *(one for each in proposal.measures for one in each.filters)]
    named = dict.fromkeys([*axes, *(one.dimension for one in filters)])
    faults += [unknown("dimension", name, cuts) for name in named if name not in cuts]
    if PERIOD in proposal.dimensions and not proposal.grain and len(proposal.periods) < 2:
        faults.append("A breakdown over time needs a grain, or several periods to compare.")
    if proposal.grain and len(set(proposal.periods)) > 1:
        faults.append("A trend takes one period, its window. Periods that are compared take no grain.")
    if faults:
        raise Refusal(" ".join(faults))

    def resolved(*filters: ProposedFilter) -> tuple[Filter, ...]:
        picks = [
            Only(Pick(one.dimension, tuple(_value(name, one.dimension, context) for name in one.values)), one.exclude)
            for one in filters
            if one.dimension not in own
        ]
        return (*filters_of(picks, context), *(Filter(**dict(one)) for one in filters if one.dimension in own))

    made = nested(proposal.measures, catalog.metrics, lambda one: resolved(one)[0], days.__getitem__)
    _check_names(proposal, metrics, made, catalog)
    periods = sorted({days[text] for text in proposal.periods}, key=lambda period: period.start)
    return Query(
        catalog=catalog.name,
        metrics=metrics,
        measures={name: Definition(term=made[name]) for name in metrics if name in made},
        dimensions=(*axes, *[PERIOD] * (proposal.grain is not None or len(periods) > 1)),
        groupings={name: each for name, each in groupings.items() if name in named},
        periods=tuple(periods),
        grain=proposal.grain,
        filters=resolved(*proposal.filters),
        where=proposal.where,
        thresholds=tuple(Threshold(**one.model_dump()) for one in proposal.thresholds),
        rank=proposal.rank,
    )


def _check_names(proposal: Proposal, metrics: tuple[str, ...], made: Mapping[str, Term], catalog: Catalog) -> None:
    """A name heads a column. Only a metric's own movement may go by that metric's."""
    used = {*metrics, *(name for each in proposal.measures for name in (each.of, each.per, each.less))}
    for name, term in made.items():
        moved = [part for part in parts_of(term) if isinstance(part, terms.Moved | terms.RollForward)]
        is_its_movement = any(name in parts_of(each) for each in moved) and not isinstance(term, terms.Ratio)
        if name in catalog.metrics and not (is_its_movement and name in metrics):
            raise Refusal(f"{name} is one of the catalog's metrics. Give the measure another name.")
        if name not in used:
            raise Refusal(f"Nothing uses the measure {name}. List it in `metrics`, or leave it out.")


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
    """Equal for two queries that give the same rows, whatever names they give to their measures and groupings."""
    catalog, periods = source.catalog, [(period.start, period.end) for period in query.periods]
    spelt = {
        name: spelt_out(query.measures[name].term if name in query.measures else name, catalog, query.measures)
        for name in asked_metrics(query)
    }
    bound = Context(source, query.language).about(query).catalog if query.measures else catalog
    moves = any(isinstance(part, _OVER_TIME) for term in spelt.values() for part in parts_of(term))
    if all(map(bound.is_stock, query.metrics)) and not moves:
        # For a stock, two windows that hold the same snapshots are the same, and without steps only the last counts.
        days = source.coverage[min(bound.metrics[name].fact for name in query.metrics)].snapshots or (catalog.as_of,)
        held = [
            [day for day in days if start <= day < end] or [end] for start, end in periods or [(date.min, date.max)]
        ]
        periods = [(each[0] if query.grain else each[-1], each[-1]) for each in held]

    def axis(name: str) -> object:
        return query.groupings.get(name, name)

    measure = {name: canonical(term, catalog, axis) for name, term in spelt.items()}
    rank = query.rank and (
        measure[query.rank.metric],
        query.rank.count,
        query.rank.order,
        frozenset(map(axis, query.rank.within)),
    )
    thresholds = ((measure[one.metric], one.op, one.value) for one in query.thresholds)
    parts = (map(measure.get, query.metrics), map(axis, query.dimensions), periods, thresholds, _tests(query.where))
    return *map(frozenset, parts), _selected(query.filters, axis), query.grain, rank


def canonical(term: Term, catalog: Catalog, axis: Callable[[str], object] = str) -> object:
    """Equal for two terms that differ only in the order of a list, or in a default that is spelt out."""

    def unordered(part: Term) -> Term:
        if isinstance(part, str):
            return part
        own = dict(part)
        sets: dict[str, object] = {key: frozenset(own[key]) for key in ("start", "end") if key in own}
        sets |= {"where": _tests(own["where"])} if "where" in own else {}
        sets |= {"filters": _selected(own["filters"], axis)} if "filters" in own else {}
        sets |= {"within": frozenset(map(axis, own["within"]))} if "within" in own else {}
        sets |= {"along": axis(own["along"])} if "along" in own else {}
        if isinstance(part, terms.Aggregate) and not part.fact:
            sets["fact"] = next((fact for fact in catalog.facts if part.of in catalog.columns_of(fact)), None)
        return part.model_copy(update=sets)

    return rewritten(term, unordered)


def _tests(where: tuple[RecordFilter, ...]) -> frozenset[RecordFilter]:
    """`On or before 31 December` is `before 1 January`."""
    later = {"<=": "<", ">": ">="}
    return frozenset(
        test.model_copy(update={"op": later[test.op], "day": test.day + DAY}) if test.day and test.op in later else test
        for test in where
    )


def _selected(filters: tuple[Filter, ...], axis: Callable[[str], object]) -> frozenset[object]:
    return frozenset((axis(one.dimension), frozenset(one.keys or one.values), one.exclude) for one in filters)
