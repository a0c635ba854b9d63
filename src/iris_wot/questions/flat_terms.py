"""Terms as a tool takes them: a flat list of named steps, since a tool's schema can neither recur nor branch."""

from collections.abc import Callable, Collection, Sequence
from decimal import Decimal
from itertools import islice
from typing import Annotated, Any, Literal

from pydantic import Field, StringConstraints, TypeAdapter, ValidationError

from iris_wot.documents import Record, explain, optional
from iris_wot.errors import Refusal, unknown
from iris_wot.warehouse import terms
from iris_wot.warehouse.fetching.algebra.binding import MAX_TERMS
from iris_wot.warehouse.naming import free_name, name_of
from iris_wot.warehouse.periods import Grain, Period
from iris_wot.warehouse.terms import Filter, Grouping, RecordFilter, Term

Short = Annotated[str, StringConstraints(min_length=1, max_length=400)]

#: For each operation, what it needs and what it may also have.
_TAKES = {
    "count": ("fact", "distinct"),
    "sum": ("of", "fact"),
    "mean": ("of", "fact weight"),
    "min": ("of", "fact"),
    "max": ("of", "fact"),
    "percentile": ("of percent", "fact"),
    "filtered": ("of", "filters where"),
    "ratio": ("of per", "as_percent"),
    "difference": ("of less", ""),
    "share": ("of", "within"),
    "change": ("of", "against"),
    "growth": ("of", "against"),
    "running": ("of", "months"),
    "average": ("of", "step"),
    "concentration": ("of along", "top"),
    "moved": ("of along", "start end"),
    "move_rate": ("of along", "start end"),
    "roll_forward": ("of", ""),
    "ever_rate": ("fact", "filters where"),
}
#: Where a term's field goes by another name here, since two operations use its own for different things.
_RENAMED = {("ratio", "percent"): "as_percent", ("average", "per"): "step"}
_OF_COLUMNS = ("sum", "mean", "min", "max", "percentile")


def _about(text: str, default: Any = None, **limits: Any) -> Any:
    return Field(default=default, description=text, exclude_if=lambda value: value == default, **limits)


class ProposedFilter(Record):
    dimension: Short
    values: tuple[Short, ...] = Field(min_length=1, max_length=500, description="Spelt as the briefing lists them.")
    exclude: bool = False


class ProposedMeasure(Record):
    """One operation, on the catalog's metrics or on measures that come before it in the list."""

    name: Short = Field(description="Lower-case letters, digits and underscores. Code writes its label.")
    op: Literal[tuple(_TAKES)] = Field(  # type: ignore[valid-type]
        description="Each with what it takes, and in brackets what it may: "
        + "; ".join(f"{op}: {needs}{more and f' [{more}]'}" for op, (needs, more) in _TAKES.items())
    )
    of: Short | None = _about("A metric or an earlier measure. For sum, mean, min, max and percentile, a column.")
    per: Short | None = _about("A ratio's denominator.")
    less: Short | None = _about("What a difference takes away.")
    fact: Short | None = _about("Whose records are counted or followed.")
    distinct: Short | None = _about("A dimension, to count its values and not the records.")
    weight: Short | None = _about("A column that weights a mean.")
    percent: Decimal | None = _about("Of a percentile. The median is 50.")
    as_percent: bool | None = _about("Whether a ratio is shown as a percentage. Leave it out unless the user says.")
    filters: tuple[ProposedFilter, ...] = _about("For this measure alone.", (), max_length=20)
    where: tuple[RecordFilter, ...] = _about("On single records, for this measure alone.", (), max_length=20)
    within: tuple[Short, ...] = _about("The breakdowns in whose groups the shares add up to 100%.", (), max_length=3)
    against: Short | None = _about("'previous' (the default), 'year' (a year earlier), or a period's expression.")
    months: int | None = _about("Makes a running total a rolling one.")
    step: Grain | None = _about("The steps over which a flow is averaged.")
    along: Short | None = _about("The dimension of a concentration or of a move.")
    top: int | None = _about("The share of that many largest groups, in place of the HHI.")
    start: tuple[Short, ...] = _about("Only moves from these values. '(new)' is one.", (), max_length=500)
    end: tuple[Short, ...] = _about("Only moves to these values. '(closed)' is one.", (), max_length=500)


class ProposedGrouping(Record):
    """A breakdown that the catalog lacks. List its name in `dimensions`."""

    name: Short
    kind: Literal["bands", "date", "records"] = Field(
        description="bands: of a numeric column. date: the year or quarter of a date column, as for a vintage. "
        "records: one row for each record of a fact."
    )
    of: Short | None = _about("A column.")
    edges: tuple[Decimal, ...] = _about("Rising. Leave out both these and `width` unless the user names them.", ())
    width: Decimal | None = optional(None)
    grain: Grain | None = optional(None)
    fact: Short | None = optional(None)


def expression(period: Period) -> str:
    return f"{period.start} to {period.last_day}"


def flattened(
    named: dict[str, Term], taken: Collection[str], spelt: Callable[[Filter], ProposedFilter]
) -> tuple[ProposedMeasure, ...]:
    """`taken` are the catalog's metrics. A step that only serves another gets a name that nothing else has."""
    steps: dict[str, ProposedMeasure] = {}

    def step(term: Term, name: str = "") -> str:
        if isinstance(term, str):
            return term
        fields: dict[str, Any] = {}
        for key, value in term:
            if key == "filters":
                value = tuple(map(spelt, value))
            elif isinstance(value, Period):
                value = expression(value)
            elif key in _operands(term.op):
                value = step(value)
            fields[_RENAMED.get((term.op, key), key)] = value
        name = name or free_name(name_of(term), {*taken, *named, *steps})
        steps[name] = ProposedMeasure(name=name, **fields)
        return name

    for name, term in named.items():
        if isinstance(term, str):
            raise Refusal(f"The measure {name[:80]!r} is only another name for {term[:80]!r}. Ask for that metric.")
        step(term, name)
    return tuple(steps.values())


def nested(
    steps: Sequence[ProposedMeasure],
    metrics: Collection[str],
    filter_of: Callable[[ProposedFilter], Filter],
    period_of: Callable[[str], Period | str],
) -> dict[str, Term]:
    """An operand is one of the catalog's `metrics`, or else an earlier step."""
    made: dict[str, Term] = {}
    for step in steps:
        fields = {key: value for key, value in step if value not in (None, ()) and key not in ("name", "op")}
        needs, more = (each.split() for each in _TAKES[step.op])
        if not set(needs) <= fields.keys() <= {*needs, *more}:
            may = f", and may have {', '.join(more)}" * bool(more)
            raise Refusal(
                f"{step.name}: {step.op} takes {', '.join(needs)}{may}. It has {', '.join(fields) or 'none'}."
            )
        if step.name in made:
            raise Refusal(f"Two measures are named {step.name!r}.")
        for key in _operands(step.op):
            if (name := fields[key]) not in metrics and name not in made:
                raise Refusal(unknown("metric or earlier measure", name, [*metrics, *made]))
            fields[key] = name if name in metrics else made[name]
        if step.filters:
            fields["filters"] = tuple(map(filter_of, step.filters))
        if step.against not in (None, "previous", "year"):
            fields["against"] = period_of(fields["against"])
        own = {other: key for (op, key), other in _RENAMED.items() if op == step.op}
        made[step.name] = term = _made(
            terms.Operation, step.name, {"op": step.op} | {own.get(key, key): value for key, value in fields.items()}
        )
        if next(islice(terms.parts_of(term), MAX_TERMS, None), None):
            raise Refusal(f"{step.name} has over {MAX_TERMS} terms. Ask for less at a time.")
    return made


def groupings_of(proposed: Sequence[ProposedGrouping]) -> dict[str, Grouping]:
    if len({each.name for each in proposed}) < len(proposed):
        raise Refusal("Two groupings have one name.")
    return {each.name: _made(Grouping, each.name, each.model_dump(exclude={"name"})) for each in proposed}


def _operands(op: str) -> list[str]:
    return [key for key in _TAKES[op][0].split() if key in ("of", "per", "less") and op not in _OF_COLUMNS]


_adapters: dict[int, TypeAdapter[Any]] = {}


def _made(kind: Any, name: str, fields: dict[str, Any]) -> Any:
    if id(kind) not in _adapters:
        _adapters[id(kind)] = TypeAdapter(kind)
    try:
        return _adapters[id(kind)].validate_python(fields)
    except ValidationError as error:
        raise Refusal(f"{name} is not valid:\n{explain(error)}") from None
