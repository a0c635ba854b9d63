"""Which metrics and groups some marks name."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, replace

from iris_wot.jobs.tieout.engine.clock import Clock
from iris_wot.jobs.tieout.engine.cues import Time
from iris_wot.jobs.tieout.engine.figures import EVERYONE, Unnamed, merged
from iris_wot.jobs.tieout.engine.marks import Mark, Marker
from iris_wot.language.directions import Way
from iris_wot.language.metrics import AMOUNT, AVERAGE, COUNT, EVENTS, RATE, signature
from iris_wot.language.names import Pick
from iris_wot.language.tokens import phrase
from iris_wot.reports.claims.claim import Key, Subject, Unverifiable
from iris_wot.reports.claims.prose.measures import Measures
from iris_wot.reports.claims.prose.said import Ref
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Period
from iris_wot.warehouse.query import Query

Names = tuple[str, ...]


@dataclass(frozen=True)
class Setting:
    """What headings, or the sentences before, have named."""

    measures: tuple[Names, ...] = ()
    """The nearest first."""
    who: Subject = EVERYONE
    times: tuple[Time, ...] = ()
    """The outermost first. Each is said within the one before."""
    doubt: str = ""
    loosely: bool = False


class Naming:
    def __init__(self, marker: Marker, default: Period | Query | None) -> None:
        self.marker, self.lexicon = marker, marker.lexicon
        self.catalog, self.measures = self.lexicon.source.catalog, Measures(self.lexicon.vocabulary)
        self.clock, self.query = Clock(self.lexicon.source, default), default if isinstance(default, Query) else None
        self.asked: Names = tuple(n for n in self.query.metrics if n in self.catalog.metrics) if self.query else ()
        self.axes = [name for name in self.query.dimensions if name != PERIOD] if self.query else []
        filters = self.query.filters if self.query else ()
        self.who = Subject(tuple(Key(each.dimension, each.values, each.exclude) for each in filters)).tidy()
        self.is_of_banks = marker.marks("banks", language="en")[0].has("dimension")
        """The data is a market's, so `the industry` is all of it."""
        self._settings: dict[tuple[str, ...], Setting] = {}

    def under(self, headings: tuple[str, ...]) -> Setting:
        if not headings:
            return Setting(who=self.who)
        if headings not in self._settings:
            outer, marks = self.under(headings[:-1]), self.marker.marks(headings[-1], heading=True)
            # `Lyon leads the book` heads a section on every branch. Only a heading that states nothing narrows one.
            states = any(m.is_figure or m.has("be", "verb", "moves", "exceeds", "highest", "makes_up") for m in marks)
            groups, doubt = [m for m in marks if m.has("groups")], outer.doubt
            try:
                who = outer.who if states else merged(outer.who, self.groups(groups))
            except Unnamed as why:
                who, doubt = outer.who, str(why)
            if unreal := next((m for m in marks if m.has("unreal", "budget", "except", "limit")), None):
                doubt = f"It stands under “{unreal.text}”."
            times = [m["time"] for at, m in enumerate(marks) if m.has("time") and not marks[at - 1].has("versus")]
            self._settings[headings] = Setting(
                (*filter(None, (self.metrics(m, marks) for m in marks)), *outer.measures),
                who,
                (*outer.times, *[time for time in times if time.kind in ("at", "between", "ended", "to_date")][:1]),
                doubt,
                outer.loosely or (states and bool(groups)) or any(not m.senses for m in marks),
            )
        return self._settings[headings]

    def metrics(self, mark: Mark, beside: Iterable[Mark] = ()) -> Names:
        """Those that a mark names, then their kin in other units: `cost of risk` is also said of its ratio."""
        if mark.has("measure"):
            return self._ordered(mark["measure"])
        if mark.has("makes_up", "whole", "verb") and not mark.has("thing", "metric"):
            return ()
        if mark.has("dimension") and not any(axis.plural for axis in mark.senses["dimension"]):
            return ()
        if not mark.has("metric", "thing"):
            return ()
        own = frozenset[str]().union(*(each.names for each in mark.senses.get("metric", ())))
        said, index = signature(mark.words), self.lexicon.vocabulary.metrics
        if said is None:
            return self._ordered(own)
        deed = next((each for each in said.marks if each in EVENTS), None)
        if mark.has("thing"):
            deed = next((found for each in beside if (found := _deed(each))), None)
            done = self.measures.possible(Ref(thing=said.nouns, deed=deed)) if deed else None
            own = (
                (done or frozenset()) & self.measures.counts or index.find(said.nouns, COUNT) or index.find(said.nouns)
            )
        kin = frozenset[str]()
        if not said.marks & {AMOUNT, COUNT, RATE, AVERAGE}:
            kin = kin.union(*(index.find(said.nouns, *said.marks, aspect) for aspect in (RATE, AMOUNT, COUNT)))
            if mark.has("action"):
                kin |= frozenset(self.hinted(mark))
            if said.nouns in index.things:
                sums = self.measures.possible(Ref(thing=said.nouns, deed=deed)) or frozenset()
                kin = (sums & self.measures.money or kin) if deed else kin | sums
        units = {self.catalog.metrics[name].unit for name in own if name in self.catalog.metrics}
        return self._ordered(own) + tuple(n for n in self._ordered(kin) if self.catalog.metrics[n].unit not in units)

    def hinted(self, mark: Mark) -> Names:
        """Those that a verb or a bare noun can be said of: `lent`, `volume`, `balances`."""
        measures, index = self.measures, self.lexicon.vocabulary.metrics
        if (deed := _deed(mark)) and deed != "new":
            found = measures.possible(Ref(deed=deed)) or frozenset()
            return self._ordered(found) + self._ordered(measures.possible(Ref(thing=("loan",), deed=deed)) or ())
        if mark.has("noun") and mark["noun"] in ("balance", "book"):
            return self._ordered(index.find((), "outstanding") | (measures.money & measures.stocks))
        if mark.has("noun"):
            return self._ordered(measures.called(mark["noun"], mark=RATE) | measures.called(mark["noun"], mark=AMOUNT))
        kinds = {AMOUNT: measures.money, COUNT: measures.counts, RATE: measures.rates, AVERAGE: measures.averages}
        return self._ordered(kinds.get(mark["aspect"], ())) if mark.has("aspect") else ()

    def book(self, mark: Mark) -> Names:
        """What `the book` is, as the whole of a share."""
        is_book = mark.senses.get("noun") == ["book"] or (mark.has("whole") and mark.words[-1] == "book")
        return self._ordered(self.lexicon.vocabulary.metrics.find((), "outstanding")) if is_book else ()

    def budget(self, metric: str) -> str:
        if metric in (each.budget for each in self.catalog.metrics.values()):
            return metric
        if not (own := self.catalog.metrics[metric].budget):
            raise Unnamed("The data has no budget for it.")
        return own

    def implied(self, mark: Mark) -> Names:
        """Those of the thing that a group is a kind of: `term deposits`, `mortgages`."""
        if not mark.has("groups") or (own := self.catalog.dimensions[mark["groups"].dimension]).key_label:
            return ()
        texts = (text for value in mark["groups"].values for text in (value.name, *own.aliases.get(value.name, ())))
        heads = {said.nouns for text in texts if len(words := phrase(text)) > 1 and (said := signature(words[-1:]))}
        index, found = self.lexicon.vocabulary.metrics, set[str]()
        for nouns in filter(None, heads):
            found |= index.find(nouns) | (self.measures.amounts_of(nouns) if nouns in index.things else set())
        return self._ordered(found)

    def counting(self, mark: Mark) -> frozenset[str]:
        """Every count of the thing that a mark names, in the singular too."""
        return (self.measures.possible(Ref(metrics=self.measures.counts, thing=mark["thing"]))) or frozenset()

    def fitting(self, names: Iterable[str], allowed: Collection[str], who: Subject) -> Names:
        cut = {key.dimension for key in who.keys if key not in self.who.keys}
        return tuple(dict.fromkeys(n for n in names if n in allowed and cut <= set(self.catalog.cuts(n))))

    def groups(self, marks: Sequence[Mark]) -> Subject:
        """Of one dimension, the last that is named."""
        who = EVERYONE
        for mark in marks:
            who = merged(who, Subject((self.key(mark),)))
        return who

    def key(self, mark: Mark) -> Key:
        picks: list[Pick] = mark.senses.get("groups") or mark.senses["lone_code"]
        best = min(picks, key=lambda pick: (pick.dimension not in self.axes, pick.fit))
        if best.either:
            raise Unnamed(f"Several have the name “{mark.text}”.")
        return Key(best.dimension, tuple(value.name for value in best.values))

    def namesakes(self, marks: Iterable[Mark], who: Subject) -> list[Subject]:
        """`who`, with a name taken in its other dimension: Prague is a region and a branch."""
        found = []
        for mark in (each for each in marks if len(each.senses.get("groups", ())) > 1):
            for pick in mark.senses["groups"] if (own := self.key(mark)) in who.keys else ():
                if pick.dimension != own.dimension:
                    other = Key(pick.dimension, tuple(value.name for value in pick.values))
                    found.append(replace(who, keys=tuple(other if key == own else key for key in who.keys)).tidy())
        return found

    def sign(self, way: Way | None, metric: str) -> int:
        try:
            return 0 if way is None else 1 if self.measures.is_up(way, metric) else -1
        except Unverifiable:
            return 0

    def _ordered(self, names: Collection[str]) -> Names:
        return tuple(name for name in self.catalog.metrics if name in names)


def _deed(mark: Mark) -> str | None:
    found = next((mark[each] for each in ("deed", "action") if mark.has(each)), None)
    return found or (mark["aspect"] if mark.has("aspect") and mark["aspect"] in ("new", "outstanding") else None)
