"""What a number names, before any value is looked at."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from decimal import Decimal

from iris_wot.jobs.tieout.basis import Operation
from iris_wot.language.numbers import Amount
from iris_wot.language.periods import DAY, Days
from iris_wot.reports.claims.claim import Claim, Subject
from iris_wot.warehouse.catalog import Catalog
from iris_wot.warehouse.nouns import capital
from iris_wot.warehouse.periods import between

EVERYONE = Subject()


class Unnamed(Exception):
    """The words name no figure. The message says why."""


@dataclass(frozen=True)
class Spot:
    metric: str
    who: Subject = EVERYONE
    days: Days | None = None
    """None is all time for a flow, and the latest date for a stock."""
    counted: str | None = None
    """A dimension. The figure is then how many of its groups there are."""


@dataclass(frozen=True)
class Figure:
    """As a `Basis`, with a spot where that has a claim."""

    op: Operation
    unit: str
    spot: Spot | None = None
    of: tuple["Figure", ...] = ()
    given: Decimal | None = None
    claim: Claim | None = None
    """In place of a spot, where the answer is at hand."""
    label: str = ""
    """Where it has no spots to be told by."""

    @classmethod
    def at(cls, spot: Spot, catalog: Catalog) -> "Figure":
        unit = catalog.metrics[spot.metric].unit
        return cls("claim", unit if unit in ("money", "percent", "points") and not spot.counted else "plain", spot)

    def spots(self) -> Iterator[Spot]:
        if self.spot:
            yield self.spot
        for each in self.of:
            yield from each.spots()

    def moved(self, move: Callable[[Spot], Spot]) -> "Figure":
        return replace(self, spot=self.spot and move(self.spot), of=tuple(each.moved(move) for each in self.of))

    def during(self, days: Days | None) -> "Figure":
        return self.moved(lambda spot: replace(spot, days=days))

    def of_others(self, who: Subject, others: Subject) -> "Figure":
        return self.moved(lambda spot: replace(spot, who=others) if spot.who == who else spot)

    def over(self, other: "Figure", unit: str = "percent") -> "Figure":
        return Figure("ratio", unit, of=(self, other))

    def against(self, other: "Figure", written: str) -> "Figure":
        """The comparison that a number in that unit states."""
        if written in ("percent", "times"):
            return Figure("growth" if written == "percent" else "ratio", written, of=(self, other))
        return Figure("difference", "points" if self.unit == "percent" else self.unit, of=(self, other))


@dataclass(frozen=True)
class Reading:
    figure: Figure | None = None
    """The only one that the number can be tied to."""
    sign: int = 1
    """-1 for `fell by`, and 0 where only the size is stated."""
    others: tuple[Figure, ...] = ()
    """What the words could also mean. These tie nothing, but a number that one of them gives does not differ."""
    doubt: str = ""
    """Why it may mean something else again, or why it names no figure."""
    leans: bool = False
    """On words outside its sentence."""
    loosely: bool = False
    """Those words were not all understood, so a number that is far off may be of something else."""
    amount: Amount | None = None
    """The number, in the unit that its headers give it."""
    scales: tuple[int, ...] = ()
    """The powers of ten that it may be in, where nothing says."""
    verbatim: bool = False
    """It is written as the report wrote that figure."""
    note: str = ""
    """Who said that it is that figure, if not its words."""
    adrift: bool = False
    """Its headings were not all understood. That counts as `loosely`, unless the numbers under them fit."""


def merged(outer: Subject, inner: Subject) -> Subject:
    """`inner`, and what `outer` says of other dimensions."""
    own = {key.dimension for key in inner.keys} | {inner.along}
    keys = (*(key for key in outer.keys if key.dimension not in own), *inner.keys)
    return replace(inner if inner.along or outer.along in own else outer, keys=keys).tidy()


def in_words(figure: Figure, catalog: Catalog, when: Callable[[Spot], str]) -> str:
    """`Amount disbursed, Prague, 1997: growth on 1996`."""

    def pieces(spot: Spot) -> list[str]:
        who, label = spot.who, catalog.metrics[spot.metric].label.en
        groups = [("all but " * key.exclude) + " + ".join(key.values) for key in who.keys]
        if who.along:
            end = "top" if who.end == "high" else "bottom"
            groups.append(f"{'all but ' * who.rest}the {end} {who.top} by {catalog.dimensions[who.along].label.en}")
        if spot.counted:
            label = f"number of groups by {catalog.dimensions[spot.counted].label.en} with any {label}"
        return [label, ", ".join(groups), when(spot)]

    def words(own: Figure) -> str:
        if own.spot or own.label or not own.of:
            return ", ".join(filter(None, pieces(own.spot))) if own.spot else own.label
        first, second = own.of[0], own.of[-1]
        other = words(second)
        if first.spot and second.spot:
            pairs = zip(pieces(first.spot), pieces(second.spot), strict=True)
            other = ", ".join(theirs or "the whole" for ours, theirs in pairs if ours != theirs) or other
        link = {"difference": "less", "growth": "in % above", "sum": "plus"}.get(own.op, "divided by")
        link = "as a share of" if own.op == "ratio" and own.unit == "percent" else link
        return f"{words(first)}, {link} {other}" if first.spot else f"({words(first)}) {link} ({other})"

    return capital(words(figure)) if figure.spot or figure.label or figure.of else ""


def label_of(days: Days) -> str:
    return str(days.start) if days.end - days.start == DAY else between(*days).label
