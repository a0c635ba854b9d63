"""What words say, before it is known which figures they mean. Productions build these, and binding.py reads them."""

from typing import Any, Literal, NamedTuple

from iris_wot.language.directions import Pace, Way
from iris_wot.language.grammar import Unfit
from iris_wot.language.numbers import BOUNDS, Amount
from iris_wot.language.periods import Days
from iris_wot.language.tokens import Phrase
from iris_wot.reports.claims.claim import Claim, Key
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Grain, add_months

#: One loan is lent, granted and paid out, so these go together in a phrase.
LENDING = frozenset({"lend", "disburse", "grant", "borrow", "new"})


class Time(NamedTuple):
    """
    | kind | Example | `number` |
    | --- | --- | --- |
    | at | `in 1997` | |
    | span, since | `from 1995 to 1997`, `since 1995` | |
    | all | `over the period`, `the six years` | how many steps, if it says |
    | first, last | `the last two quarters` | how many steps |
    | back, next | `a year earlier`, `a year later` | months, or 0 for one period |
    """

    kind: Literal["at", "span", "since", "all", "first", "last", "back", "next"]
    days: Days | None = None
    until: Days | None = None
    number: int = 0
    grain: Grain | None = None
    ending: bool = False
    """`closed 1997 at`: a stock must be of the very last day."""


class Place(NamedTuple):
    """`the second highest`, or with `top` the whole of `the two highest`."""

    way: Way
    number: int = 1
    top: bool = False
    along: tuple[str, ...] = ()
    measure: "Ref | None" = None
    """What it is ranked by, where that may not be what is said of it."""
    by: tuple[Literal["gap", "growth"], ...] = ()
    """For a rank of changes, each way in which the words may mean it."""
    motion: Way | None = None
    """`the largest fall` also says that it fell."""
    whole: bool = False
    """`are the top three` names them all, and `is among the top three` need not."""
    sized: bool = False
    """`the largest region` is not so by a risk, whichever metric the sentence names."""
    actor: bool = False
    """`the largest borrower` is a borrower, and not a region, unless it is named."""
    tied: bool | None = None
    far: bool = False
    among: Time | None = None
    local: bool = False
    """`a record` may be one only for its time."""


class Ref(NamedTuple):
    """Some of the data, as far as some words say. Each phrase gives a little, and `merged` puts it together."""

    metrics: frozenset[str] | None = None
    """Those that the words name."""
    fits: frozenset[str] | None = None
    """Those that they leave possible, without naming any: `the amount`, `€5m`."""
    thing: Phrase = ()
    deed: str | None = None
    facet: Literal["share", "growth"] | None = None
    within: "Ref | None" = None
    """What a share is of, or what growth is measured from."""
    keys: tuple[Key, ...] = ()
    time: Time | None = None
    parts: tuple["Ref", ...] = ()
    """`A and B`. The other fields are common to them."""
    axis: str | None = None
    """`the regions`, `every year`."""
    grain: Grain | None = None
    spread: Literal["each", "together", "any"] | None = None
    tally: Amount | None = None
    place: Place | None = None
    mean: bool = False
    several: bool = False
    """`default rates`: one for each group."""
    others: bool = False
    only: Literal["only", "alone", "but"] | None = None
    """What it says is not so of any other group or, with `but`, of those left out."""
    focus: tuple[str, ...] = ()
    """The dimensions that `only` stands next to."""
    running: bool = False
    """`cumulative`: a sum over time, whose change is not that of its steps."""
    whole: bool = False
    """`overall`: it takes no group from the words before."""
    wide: bool = False
    """`the bank`: it is not narrowed by the run's filters either."""
    shown: bool = False
    pronoun: bool = False
    that: str | None = None
    """`the state`: the one value of this dimension that is in question."""
    party: Literal["bank", "outlets", "clients", "groups", "time", "figure"] | None = None
    """What the subject is. A figure has none, and a predicate that needs one says `figure`."""
    role: Literal["lends", "borrows"] | None = None
    also: tuple["Said", ...] = ()
    """What is said in passing: `Utah ($944bn)`, `the eight regions`."""

    @property
    def named(self) -> bool:
        return bool(self.metrics or self.thing or self.deed)

    @property
    def measure(self) -> "Ref":
        return Ref(self.metrics, self.fits, self.thing, self.deed)

    @property
    def unmeasured(self) -> "Ref":
        return self._replace(metrics=None, fits=None, thing=(), deed=None)

    @property
    def located(self) -> bool:
        """Whether it says which groups, or when."""
        return bool(self.keys or self.time or self.whole or self.place or self.that) or any(
            part.located for part in self.parts
        )

    @property
    def dimensions(self) -> tuple[str, ...]:
        """Those of the groups that it names."""
        keys = (key for ref in (self, *self.parts) for key in ref.keys)
        return tuple(dict.fromkeys(key.dimension for key in keys if not key.exclude))

    @property
    def dated(self) -> bool:
        return any(ref.time for ref in (self, *self.parts))


NOTHING = Ref()


class Said(NamedTuple):
    """One assertion. A predicate's has no subject yet."""

    kind: Literal["value", "share", "gap", "ratio", "place", "follows", "count", "missing", "partial"]
    amount: Amount | None = None
    of: Ref = NOTHING
    against: Ref | None = None
    way: Way | None = None
    """Of a gap. With none, only its size is said."""
    pace: Pace | None = None
    change: Literal["now", "base"] | None = None
    """It tells of a change, whose base is `against`. A value is that at one of its two ends."""
    negated: bool = False
    still: bool = False
    """It was so before, too."""
    anew: bool = False
    """It was not so before: `became`, `overtook`, `recovered`."""
    before: bool = False
    """It is of the period before the one that it names."""
    soft: bool = False
    """The words have a looser sense too, so it can be proved but not contradicted."""
    reached: bool = False
    """`did not reach 5m` denies that much or more, and nothing less."""
    inside: bool = False
    """It is a part of its whole, as `accounts for` and `of which` say. `is 39% of` may only compare the two."""
    turn: tuple[int, int] | None = None
    """`respectively`: which of how many subjects it is about."""
    cite: str | None = None
    claim: Claim | None = None
    """Of a place, its claim, which still lacks its subject and its time."""

    @property
    def exact(self) -> bool:
        return self.amount is not None and self.amount.relation not in BOUNDS


Saids = tuple[Said, ...]

_SETS = (Ref._fields.index("metrics"), Ref._fields.index("fits"))
_DEED, _KEYS, _TIME, _ALSO = map(Ref._fields.index, ("deed", "keys", "time", "also"))
_RANGES = {"span", "since"}


def merged(*refs: Ref) -> Ref:
    """All that the refs say. Raises `Unfit` where they disagree."""
    first, *rest = [ref for ref in refs if ref is not NOTHING] or [NOTHING]
    if not rest:
        return first
    fields: list[Any] = list(first)
    for ref in rest:
        for at, value in enumerate(ref):
            if not value:
                continue
            known = fields[at]
            if not known:
                fields[at] = value
            elif at in _SETS and known & value:
                fields[at] = known & value
            elif at == _KEYS:
                fields[at] = _keys(known, ref.keys)
            elif at == _ALSO:
                fields[at] = known + value
            elif at == _TIME and Time("all") in (known, value) and {known.kind, ref.time and ref.time.kind} & _RANGES:
                fields[at] = value if known == Time("all") else known
            elif known != value and not (
                at == _DEED and ({known, value} <= LENDING or {known, value} == {"new", "open"})
            ):
                raise Unfit
    return Ref(*fields)


def _keys(first: tuple[Key, ...], second: tuple[Key, ...]) -> tuple[Key, ...]:
    keys = {key.dimension: key for key in first}
    if any(keys.setdefault(key.dimension, key) != key for key in second):
        raise Unfit
    return tuple(keys[name] for name in sorted(keys))


def naming(metrics: frozenset[str]) -> Ref:
    if not metrics:
        raise Unfit
    return Ref(metrics)


def fitting(metrics: frozenset[str]) -> Ref:
    return Ref(fits=naming(metrics).metrics)


def about(saids: Saids, ref: Ref) -> Saids:
    return tuple(said._replace(of=merged(said.of, ref)) for said in saids)


def as_parts(saids: Saids) -> Saids:
    return tuple(said._replace(inside=True) for said in saids)


def alone(ref: Ref) -> Ref:
    """`only Prague`, `only in 1997`."""
    if not (focus := ref.dimensions or ((PERIOD,) if ref.dated else ())):
        raise Unfit
    return merged(ref, Ref(only="only", focus=focus))


def filled(ref: Ref, source: Ref) -> Ref:
    """What `ref` leaves unsaid is as `source` has it: `42 in Prague, against 41 [loans, in 1997] in Brno`."""
    if not ref.named and not any(part.named for part in ref.parts):
        both = (source.metrics or source.fits or frozenset()) & (ref.fits or frozenset())
        same = ref.fits is None or both
        ref = ref._replace(
            metrics=source.metrics if same else None,
            fits=both or ref.fits or source.fits,
            thing=source.thing,
            deed=source.deed,
            mean=ref.mean or (source.mean and bool(same)),
        )
    elif ref.thing and not ref.deed and not ref.metrics:
        ref = ref._replace(deed=source.deed)
    if ref.time and ref.time.kind == "next" and source.time and source.time.kind == "at" and (days := source.time.days):
        ref = ref._replace(time=Time("at", Days(*(add_months(day, ref.time.number or days.months) for day in days))))
    if not ref.dated and not (ref.place and ref.place.along == ("period",)):
        ref = ref._replace(time=source.time)
    if not ref.whole:
        own = {key.dimension for key in ref.keys} | {*ref.dimensions, ref.axis, *(ref.place.along if ref.place else ())}
        ref = ref._replace(keys=_keys(ref.keys, tuple(key for key in source.keys if key.dimension not in own)))
    return ref


def of_the_same(ref: Ref, source: Ref) -> Ref:
    """As `filled`, and unless `ref` has a subject of its own, with all of the source's."""
    if ref.fits and not ref.named and source.metrics and not (source.thing or ref.fits & source.metrics):
        raise Unfit  # "the highest default rate, at 5m"
    own, ref = ref, filled(ref, source)
    if own.whole or own.parts or own.axis or own.party or set(own.dimensions) & set(source.dimensions):
        return ref
    timed = source.axis == "period" or any(part.time for part in source.parts) or (source.place and not source.keys)
    if own.time and timed:
        return ref
    if source.tally:
        raise Unfit  # "three regions did this, and that" is of the same three
    kept = ("parts", "axis", "grain", "spread", "place", "whole", "wide", "shown", "pronoun", "that", "party")
    return ref._replace(**{name: getattr(ref, name) or getattr(source, name) for name in kept})


def continuing(said: Said, source: Ref) -> Said:
    """A place that is said of the source's subject does not pick out groups of its own."""
    if said.kind != "place":
        return said._replace(of=of_the_same(said.of, source))
    ref, place = of_the_same(said.of._replace(place=None, axis=None), source._replace(place=None)), said.of.place
    if place and not place.along and source.party == "groups":
        place = place._replace(along=source.dimensions)
    return said._replace(of=ref._replace(place=place, axis=said.of.axis))
