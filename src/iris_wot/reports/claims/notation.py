"""A claim as JSON: what an author writes, and what `report_content` keeps.

{"kind": "rank", "metric": "npl_ratio", "of": {"branch": "Lyon"}, "place": 1}
{"kind": "growth", "metric": "balance", "against": {"period": "prior"}}
{"kind": "share", "metric": "balance", "of": {"branch": {"top": 3}}}
"""

from dataclasses import fields
from decimal import Decimal
from typing import Annotated, Literal

from pydantic import Field, JsonValue, PlainSerializer, PlainValidator, TypeAdapter, WithJsonSchema
from pydantic.json_schema import SkipJsonSchema

from iris_wot.documents import Record
from iris_wot.reports.claims.claim import OPEN, Amount, Claim, End, Key, Kind, Relation, Subject, whole
from iris_wot.warehouse.catalog import PERIOD

PRIOR = "prior"

_EXACTLY: dict[str, Relation] = {"equals": "=", "above": ">", "at_least": ">=", "below": "<", "at_most": "<="}
_AS_IS = (
    "over_time",
    "sign",
    "along",
    "across",
    "end",
    "by",
    "negated",
    "each",
    "of_shown",
    "part",
    "aspect",
    "figure",
)
_AMOUNT, _KEY = TypeAdapter(Amount), TypeAdapter(Key)

Bound = Annotated[Annotated[Decimal, Field(max_digits=60)] | None, WithJsonSchema({"type": "number"})]


class Groups(Record):
    """Several groups of one dimension."""

    top: int | None = Field(default=None, ge=1, description="The N largest together, for a share.")
    end: SkipJsonSchema[End] = "high"
    mean: SkipJsonSchema[bool] = False
    rest: SkipJsonSchema[bool] = False
    values: SkipJsonSchema[tuple[str, ...]] = ()
    exclude: SkipJsonSchema[bool] = False


class Statement(Record):
    """One fact about one metric. Give no number: code computes, checks, words and cites it."""

    kind: Kind = Field(
        description="value: the metric for `of`. share: `of` over the total, or over `against`. gap: `of` less "
        "`against`. growth: that gap in percent. ratio: `of` over `against`. rank: the `place` of `of`. count: how "
        "many groups there are `along` a dimension. missing: `of` is withheld or not available. share_gap: the "
        "share of `of` less that of `against`. follows: how many places `of` comes after `against`. margin: by what "
        "fraction `of` leads the next. ties: how many groups share its place. partial: its period is incomplete. You "
        "need none of the last five: code adds ties and partial, and the others serve to check prose."
    )
    metric: str
    of: dict[str, str | Groups] = Field(
        default_factory=dict,
        description='Dimensions and values as the rows spell them: {"branch": "Lyon"}. Leave it out for the total. '
        'A step of a trend is {"period": "2025-Q3"}, and the prior window is {"period": "prior"}.',
    )
    against: dict[str, str | Groups] | None = Field(
        default=None, description="As `of`; {} is the total. Left out of a gap or a growth, it is the period before."
    )
    place: int | None = Field(default=None, ge=1, le=10**9, description="Of a rank, counted from `end`. By default 1.")
    end: End = "high"
    by: Literal["value", "gap", "growth"] = Field(default="value", description="What a rank is by: level or change.")
    along: str | None = Field(default=None, description="The dimension of a count or a rank, if `of` does not say.")
    above: Bound = Field(default=None, description="Says only that the measure passes this. 5% is 0.05.")
    at_least: Bound = None
    below: Bound = None
    at_most: Bound = None
    equals: Bound = None
    each: str | None = Field(default=None, description="A dimension: the bound holds for every group of it.")
    tally: Annotated[int, Field(ge=0, le=10**9)] | SkipJsonSchema[Amount] | None = Field(
        default=None, description="With `each`: it holds for this many groups instead. 0 is none."
    )
    of_shown: bool = Field(default=False, description="Only among the groups shown. Needed where some are withheld.")
    part: int = Field(default=0, ge=0, description="In a document of several tables, the one that it is about.")
    aspect: str | None = Field(default=None, description="Only as the draft uses it.")
    # What code fills in, and what only prose can say.
    amount: SkipJsonSchema[Amount | None] = None
    figure: SkipJsonSchema[str | None] = None
    sign: SkipJsonSchema[Literal[1, -1, 0]] = 1
    over_time: SkipJsonSchema[bool] = False
    across: SkipJsonSchema[str | None] = None
    among: SkipJsonSchema[Key | None] = None
    negated: SkipJsonSchema[bool] = False


def read(value: object) -> Claim:
    if isinstance(value, Claim):
        return value
    given = Statement.model_validate(value)
    amounts = [
        Amount(bound, Decimal(0), relation=relation)
        for name, relation in _EXACTLY.items()
        if (bound := getattr(given, name)) is not None
    ]
    amounts += [*([whole(given.place)] if given.place else []), *([given.amount] if given.amount else [])]
    if len(amounts) > 1:
        raise ValueError("a claim takes one place or one bound; make two claims")
    return Claim(
        given.kind,
        given.metric,
        amounts[0] if amounts else OPEN,
        _subject(given.of),
        None if given.against is None else _subject(given.against),
        among=given.among,
        tally=whole(given.tally) if isinstance(given.tally, int) else given.tally,
        **{name: getattr(given, name) for name in _AS_IS},
    )


def write(claim: Claim) -> dict[str, JsonValue]:
    """Nothing that is at its default."""
    found: dict[str, JsonValue] = {"kind": claim.kind, "metric": claim.metric}
    if claim.of != Subject():
        found["of"] = _keys(claim.of)
    if claim.against is not None:
        found["against"] = _keys(claim.against)
    amount, names = claim.amount, {relation: name for name, relation in _EXACTLY.items()}
    if claim.kind == "rank" and amount.value >= 1 and amount == whole(int(amount.value)):
        found["place"] = int(amount.value)
    elif amount.relation in names and amount == Amount(amount.value, Decimal(0), relation=amount.relation):
        found[names[amount.relation]] = int(amount.value) if amount.value == int(amount.value) else f"{amount.value:f}"
    elif amount != OPEN:
        found["amount"] = _AMOUNT.dump_python(amount, mode="json", exclude_defaults=True)
    if tally := claim.tally:
        exact = tally == whole(int(tally.value))
        found["tally"] = int(tally.value) if exact else _AMOUNT.dump_python(tally, mode="json", exclude_defaults=True)
    if claim.among:
        found["among"] = _KEY.dump_python(claim.among, mode="json")
    changed = (each.name for each in fields(claim) if each.name in _AS_IS and getattr(claim, each.name) != each.default)
    return found | {name: getattr(claim, name) for name in changed}


def as_an_author_writes(value: JsonValue) -> JsonValue:
    """Stored bounds are decimal text. The schema asks an author for numbers, so it is shown them where none is lost."""
    if isinstance(value, list):
        return [as_an_author_writes(each) for each in value]
    if not isinstance(value, dict):
        return value
    if "kind" not in value:
        return {name: as_an_author_writes(each) for name, each in value.items()}
    bounds = {name: text for name in _EXACTLY if isinstance(text := value.get(name), str)}
    return value | {name: float(text) for name, text in bounds.items() if Decimal(str(float(text))) == Decimal(text)}


def _subject(given: dict[str, str | Groups]) -> Subject:
    prior, keys = given.get(PERIOD) == PRIOR, []
    along, ranged = None, Groups()
    for dimension, value in sorted(given.items()):
        if isinstance(value, str):
            keys += [] if prior and dimension == PERIOD else [Key(dimension, (value,))]
            continue
        if not (value.values or value.top or value.mean):
            raise ValueError(f"{dimension} needs a value, or `top`")
        keys += [Key(dimension, value.values, value.exclude)] if value.values else []
        if value.top or value.mean:
            along, ranged = dimension, value
    return Subject(tuple(keys), prior, along, ranged.top, ranged.end, ranged.mean, ranged.rest)


def _keys(subject: Subject) -> dict[str, JsonValue]:
    groups = {key.dimension: Groups(values=key.values, exclude=key.exclude) for key in subject.keys}
    if subject.along:
        ranged = {name: getattr(subject, name) for name in ("top", "end", "mean", "rest")}
        groups[subject.along] = groups.get(subject.along, Groups()).model_copy(update=ranged)
    found: dict[str, JsonValue] = {}
    for dimension, each in groups.items():
        single = len(each.values) == 1 and each == Groups(values=each.values)
        found[dimension] = each.values[0] if single else each.model_dump(mode="json", exclude_defaults=True)
    return found | ({PERIOD: PRIOR} if subject.prior else {})


#: For a field of a record.
JsonClaim = Annotated[Claim, PlainValidator(read, json_schema_input_type=Statement), PlainSerializer(write)]
