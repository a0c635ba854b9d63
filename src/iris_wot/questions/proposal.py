"""A reading as an agent submits it: catalog names and period expressions. Code resolves both, and trusts neither."""

from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, StringConstraints
from rapidfuzz import process

from iris_wot.documents import Record
from iris_wot.errors import Refusal, unknown
from iris_wot.questions.checks import checked
from iris_wot.questions.compose import filters_of
from iris_wot.questions.context import Context, Declined
from iris_wot.questions.dates import Span
from iris_wot.questions.lexer import lex
from iris_wot.questions.quantities import read_numbers
from iris_wot.questions.ranges import read_periods
from iris_wot.questions.tokens import phrase
from iris_wot.questions.values import Pick
from iris_wot.questions.windows import coverage_of, period_of
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Grain
from iris_wot.warehouse.query import Query, Rank, Threshold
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


def spell(value: Value, dimension: str, source: Source) -> str:
    label = source.catalog.dimensions[dimension].key_label
    return f"{value.name} ({label} {value.key})" if label and value.key else value.name


def resolve(proposal: Proposal, context: Context) -> Query:
    """Raises `Refusal`, with the valid names or the nearest, for anything that the source does not have."""
    catalog = context.catalog
    selecting = [one.metric for one in proposal.thresholds] + ([proposal.rank.metric] if proposal.rank else [])
    metrics = tuple(dict.fromkeys([*proposal.metrics, *selecting]))
    axes = [name for name in dict.fromkeys(proposal.dimensions) if name != PERIOD]
    faults = [unknown("metric", name, catalog.metrics) for name in metrics if name not in catalog.metrics]
    named = dict.fromkeys([*axes, *(one.dimension for one in proposal.filters)])
    faults += [unknown("dimension", name, catalog.dimensions) for name in named if name not in catalog.dimensions]
    if PERIOD in proposal.dimensions and not proposal.grain and len(proposal.periods) < 2:
        faults.append("A breakdown over time needs a grain, or several periods to compare.")
    if proposal.grain and len(proposal.periods) > 1:
        faults.append("A trend takes one period, its window. Periods that are compared take no grain.")
    if faults:
        raise Refusal(" ".join(faults))
    picks = [
        Pick(one.dimension, tuple(_value(name, one.dimension, context) for name in one.values), one.exclude)
        for one in proposal.filters
    ]
    try:
        stock, covered = all(map(catalog.is_stock, metrics)), coverage_of(metrics[0], context)
        found = {period_of(span_of(text, context), stock, covered, context) for text in proposal.periods}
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
        raise Refusal(f"{declined} If the question does ask for this, stop with the outcome unsupported.") from declined


def _value(name: str, dimension: str, context: Context) -> Value:
    values = context.source.values.get(dimension, ())
    spelt = {spell(value, dimension, context.source): value for value in values}
    if name in spelt:
        return spelt[name]
    alike = [shown for shown, value in spelt.items() if value.name.casefold() == name.casefold()]
    if len(alike) == 1:
        return spelt[alike[0]]
    if alike:
        raise Refusal(f"Several are named {name!r}: {'; '.join(alike[:20])}. Stop with needs_input and ask which.")
    near = process.extract(name, list(spelt), processor=lambda text: " ".join(phrase(text)), limit=5)
    raise Refusal(
        f"{dimension} has no value {name!r}. The nearest: {'; '.join(match[0] for match in near) or 'none'}."
        f"{context.limits()} Use one only if the question means it; otherwise stop with the outcome unsupported."
    )


def span_of(text: str, context: Context) -> Span:
    inner = Context(context.source, context.language, text.replace("..", " to "), assumptions=context.assumptions)
    items = [item for item in read_periods(read_numbers(lex(inner), inner), inner) if item.kind != "stop"]
    if [item.kind for item in items] != ["period"]:
        raise Refusal(
            f"{text!r} is not one period. Write it as '1997', 'Q4 1997', 'March 1998', 'last 6 months' or "
            "'1996-11-01 to 1997-02-28', one period to an entry."
        )
    span: Span = items[0].value
    return span
