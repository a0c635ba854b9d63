"""The language of claims. Readers write it, and one evaluator judges it."""

from dataclasses import dataclass
from decimal import Decimal
from typing import Literal

from iris_wot.language.numbers import BOUNDS as BOUNDS
from iris_wot.language.numbers import Amount as Amount
from iris_wot.language.numbers import Relation as Relation
from iris_wot.language.numbers import Unit as Unit

Verdict = Literal["supported", "contradicted", "unverifiable"]
End = Literal["high", "low"]
Kind = Literal[
    "value",
    "share",
    "gap",
    "share_gap",
    "growth",
    "ratio",
    "rank",
    "follows",
    "ties",
    "margin",
    "count",
    "missing",
    "partial",
]


class Unverifiable(Exception):
    """The words cannot be read whole, or the data cannot settle them. The message says why."""


class Withheld(Unverifiable):
    """A group that is withheld could change the answer."""

    def __init__(self, least: int | None = None) -> None:
        super().__init__("Some groups are withheld to protect small cells, and they could change that.")
        self.least = least
        """Of a rank or a count, what the groups that are shown make it. The others can only add to it."""


#: An author leaves a claim's amount open, and code fills it in.
OPEN = Amount(Decimal(0), Decimal(-1))


@dataclass(frozen=True)
class Key:
    dimension: str
    values: tuple[str, ...]
    exclude: bool = False


@dataclass(frozen=True)
class Subject:
    """Some of the data, taken together. With no keys it is the total."""

    keys: tuple[Key, ...] = ()
    prior: bool = False
    along: str | None = None
    """The dimension of `top` and `mean`."""
    top: int | None = None
    end: End = "high"
    mean: bool = False
    rest: bool = False
    """Every group but the `top` ones."""

    def key(self, dimension: str) -> Key | None:
        return next((key for key in self.keys if key.dimension == dimension), None)

    def tidy(self) -> "Subject":
        return self._with(tuple(sorted(self.keys, key=lambda key: key.dimension))) if self.keys[1:] else self

    def without(self, dimension: str) -> "Subject":
        keys = tuple(key for key in self.keys if key.dimension != dimension)
        return Subject(keys, self.prior) if self.along == dimension else self._with(keys)

    def at(self, dimension: str, *values: str) -> "Subject":
        others = self.without(dimension)
        return others._with((*others.keys, Key(dimension, values)))

    def _with(self, keys: tuple[Key, ...]) -> "Subject":
        return (
            self
            if keys == self.keys
            else Subject(keys, self.prior, self.along, self.top, self.end, self.mean, self.rest)
        )


@dataclass(frozen=True)
class Claim:
    """One measure, held against one amount.

    | kind | measure |
    | --- | --- |
    | value | the metric for `of`; a total, or with a relation a bound |
    | share | `of` over `against`, by default over all groups |
    | gap, share_gap | `of` less `against`; a comparison is a gap above or below zero |
    | growth | that gap over `against` |
    | ratio | `of` over `against` |
    | rank | the place of `of` along a dimension, from the `end` given, by its value, gap or growth |
    | follows | how many places `of` comes after `against` |
    | ties, margin | how many groups share its place, and by what fraction it leads the next |
    | missing, partial | 1 if its value is not available, or its period is incomplete; else 0 |
    | count | how many groups `of` has along a dimension |
    """

    kind: Kind
    metric: str
    amount: Amount = OPEN
    of: Subject = Subject()
    against: Subject | None = None
    over_time: bool = False
    """A change: `against` gives only the earlier time, and by default is the period before."""
    sign: Literal[1, -1, 0] = 1
    """-1 for `fell by` and `behind`; 0 where only the size is claimed."""
    along: str | None = None
    across: str | None = None
    """A second dimension, for a rank among all pairs of the two."""
    end: End = "high"
    by: Literal["value", "gap", "growth"] = "value"
    among: Key | None = None
    """The groups that a rank is taken among, if not all."""
    negated: bool = False
    each: str | None = None
    """A dimension: the claim is made of each of its groups in `of`."""
    tally: Amount | None = None
    """With `each`, of how many it holds, if not of all."""
    of_shown: bool = False
    """It says that it leaves out the groups that are withheld."""
    part: int = 0
    """In a document of several parts, the one that it is about."""
    aspect: str | None = None
    """Set where the measure is its job's own, as a figure's is. A fact that is so or not measures 1 or 0."""
    figure: str | None = None
    """The figure that its amount cites."""


def whole(number: int, relation: Relation = "=") -> Amount:
    """An amount that is exact, and fits a measure of any unit."""
    return Amount(Decimal(number), Decimal(0), relation=relation)


#: What `far`, `slightly` and `stable` claim of a relative difference, where no number is given.
WIDE = Amount(Decimal("0.1"), Decimal(0), "percent", relation=">=")
NARROW = Amount(Decimal("0.1"), Decimal(0), "percent", relation="<=")
STEADY = Amount(Decimal("0.02"), Decimal(0), "percent", relation="<=")
