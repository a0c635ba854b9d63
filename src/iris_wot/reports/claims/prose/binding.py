"""From what is said to the claims that would prove it, against one part's data. No value decides a reading.

The steps, each of which may find several readings: the subjects of a list, the metric, a place in a ranking, and
whether a plural is meant together or one by one. claiming.py then makes the claims.
"""

from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from iris_wot.language.periods import Days
from iris_wot.reports.claims.claim import Claim, Key, Subject, Unverifiable, whole
from iris_wot.reports.claims.prose.claiming import Claimer
from iris_wot.reports.claims.prose.locating import Locator, is_single, time_of, within
from iris_wot.reports.claims.prose.placing import Placer
from iris_wot.reports.claims.prose.proof import Misfit, Proof, either, every, softly
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Time, filled, merged
from iris_wot.warehouse.catalog import PERIOD


class Binder:
    def __init__(self, locator: Locator, cited: Mapping[str, str]) -> None:
        self._at, self._cited = locator, cited
        self._claimer = Claimer(locator)
        self._placer = Placer(locator, self._claimer)

    def bind(self, said: Said) -> Proof:
        ref = said.of
        if ref.place and ref.facet == "growth":  # "growth peaked"
            place = ref.place._replace(by=("growth",))
            return self.bind(said._replace(of=ref._replace(place=place, facet=None, within=None)))
        if said.anew and not said.change:
            return self._anew(said)
        if ref.only == "but":
            return self._but(said)
        if ref.only:
            return self._only(said)
        if ref.parts:
            return softly(self._listed(said), said.soft)
        if said.turn:
            raise Misfit("It has more numbers than subjects.")
        self._at.check_named(said)
        # A group's bare percentage may be its rate or its share.
        bare = said.kind == "value" and said.amount and said.amount.unit == "percent" and ref.measure == NOTHING
        soft = said.soft or bool(bare and ref.keys and not (said.cite or ref.facet))
        return softly(either(self._metrics(said), lambda metric: self._placed(said, metric)), soft)

    def _only(self, said: Said) -> Proof:
        """`Only A and B` says it of each, and of two groups in all."""
        ref, plain = said.of, said._replace(of=said.of._replace(only=None, spread="each" if said.of.parts else None))
        if ref.only == "alone" and (ref.place or (said.kind == "share" and said.exact)):
            return self.bind(plain._replace(of=ref._replace(only=None)))  # "these two alone hold a quarter"
        focus = ref.focus or ref.dimensions or ((PERIOD,) if ref.dated else ())
        if len(among := [name for name in focus if name in self._at.axes]) != 1:
            raise Unverifiable("It does not say among which groups it is the only one.")
        axis = among[0]
        keys = tuple(key for key in ref.keys if key.dimension != axis)
        rest = ref._replace(only=None, parts=(), keys=keys, time=None if axis == PERIOD else ref.time, place=None)
        tally = rest._replace(axis=axis, spread="each", tally=whole(len(ref.parts) or 1, "<="))
        if said.kind == "place" or ref.place:
            raise Unverifiable("It does not say what no other group does.")
        return every([self.bind(plain), softly(self.bind(said._replace(of=tally)), ref.only == "alone")])

    def _anew(self, said: Said) -> Proof:
        now = said._replace(anew=False)
        if said.negated or said.still or said.of.tally or said.of.parts:
            raise Unverifiable("It does not say what has changed.")
        return every([self.bind(now), self.bind(now._replace(negated=True, soft=True, before=True, pace=None))])

    def _but(self, said: Said) -> Proof:
        """`Every region but A` says that A is an exception, and `no region but A` too."""
        ref = said.of._replace(only=None)
        key = next(key for key in ref.keys if key.exclude)
        one = ref._replace(axis=None, spread=None, tally=None, keys=tuple(each for each in ref.keys if each != key))
        negated = said.negated != (ref.tally is None)
        refs = (merged(one, Ref(keys=(Key(key.dimension, (name,)),))) for name in key.values)
        exceptions = (self.bind(said._replace(of=each, negated=negated, soft=True)) for each in refs)
        return every([self.bind(said._replace(of=ref)), *exceptions])

    def _listed(self, said: Said) -> Proof:
        common, place = said.of._replace(parts=()), said.of.place
        first = place and place.number == 1 and place.tied is None and not (common.spread or said.turn)
        listed = Ref(parts=said.of.parts).dimensions or (PERIOD,)
        rivals = place and ({*listed} & {*place.along} if place.along else not common.keys)
        if said.kind == "place" and place and first and rivals and len({part.measure for part in said.of.parts}) == 1:
            # "A and B lead" gives them the first two places.
            common = common._replace(place=place._replace(number=len(said.of.parts), top=True))
        said = said._replace(soft=said.soft or said.kind == "follows" or (common.spread == "any" and not common.axis))
        refs = [_one_of(part, common) for part in said.of.parts]
        if said.turn:
            if said.turn[1] != len(refs):
                raise Misfit("Its numbers and its subjects do not pair.")
            return self.bind(said._replace(of=refs[said.turn[0]], turn=None))

        def prove(together: bool) -> Proof:
            if together:
                return softly(self.bind(said._replace(of=self._pooled(refs))), common.spread is None)
            return every(self.bind(said._replace(of=ref)) for ref in refs)

        alike = len({ref.measure for ref in refs}) == 1 and not (said.change and refs[0].time != refs[1].time)
        return either(_ways(said, listed=True) if alike or common.spread == "together" else [False], prove)

    def _pooled(self, refs: list[Ref]) -> Ref:
        first = refs[0]
        if len({ref._replace(time=None) for ref in refs}) == 1:
            days = [ref.time.days for ref in refs if ref.time and ref.time.kind == "at" and ref.time.days]
            joined = len(days) == len(refs) and all(a.end == b.start for a, b in pairwise(days))
            stock = set(self._at.metrics(first)) & self._at.measures.stocks
            if joined and (first.mean or not stock):
                return first._replace(time=Time("at", Days(days[0].start, days[-1].end)), spread="together")
        for key in first.keys:
            own = [each for ref in refs for each in ref.keys if each.dimension == key.dimension and not each.exclude]
            others = {ref._replace(keys=tuple(k for k in ref.keys if k.dimension != key.dimension)) for ref in refs}
            if len(own) == len(refs) and len(others) == 1:
                values = tuple(dict.fromkeys(value for each in own for value in each.values))
                return merged(others.pop(), Ref(keys=(Key(key.dimension, values),)))._replace(spread="together")
        raise Unverifiable("Those do not add up.")

    def _metrics(self, said: Said) -> list[str]:
        ref, measures = said.of, self._at.measures
        if said.kind == "place" and ref.place and ref.place.measure:
            ref = ref.place.measure
        names = self._at.metrics(ref, self._cited.get(said.cite or ""))
        unit, share = said.amount and said.amount.unit, said.kind == "share" or said.of.facet == "share"
        if share and ref.thing and not ref.metrics and (ref.fits or measures.counts) & measures.counts:
            # A share "of loans" is by number, unless the words say otherwise.
            names = self._at.metrics(ref._replace(fits=measures.counts))
        if said.kind == "value" and unit == "percent" and not said.of.facet:
            names = [name for name in names if name in measures.rates]
        elif share:
            names = [name for name in names if name in measures.additive]
        elif said.kind == "gap" and unit == "points" and not share and (said.change or measures.rates & {*names}):
            names = [name for name in names if name in measures.rates]
        way, sized = said.way, said.kind == "place" and said.of.place is not None and said.of.place.sized
        if (
            way in ("big", "small")
            and ref.thing
            and not (ref.metrics or said.change)
            and ref.fits in (None, measures.of_one)
        ):
            names = self._at.metrics(Ref(fits=measures.averages_of(ref.thing), thing=ref.thing, mean=True))
        timed = said.change or said.of.party == "time"
        if said.kind == "place" and said.of.place:
            way, timed = None if said.of.place.by else said.of.place.way, timed or PERIOD in said.of.place.along
        risks = measures.where(lambda metric: bool(metric.worse))
        if way in ("good", "bad") and not (timed or ref.metrics or ref.deed or ref.fits or risks >= {*names}):
            raise Unverifiable("It does not say by what a group is better or worse.")
        if not (names := measures.suiting(way, names, bool(ref.metrics) and not sized) if way else names):
            raise Misfit("No metric of this run is measured in that way.")
        return names

    def _placed(self, said: Said, metric: str) -> Proof:
        """A place either picks out groups (`the top three hold`), or is said of a group that is named."""
        ref, place = said.of, said.of.place
        subject = self._at.groups(ref, metric)
        if said.kind == "count" and said.amount:
            subject = self._at.subject(ref, metric)
            count = Claim("count", metric, said.amount, subject, along=ref.axis or self._at.free_axis(subject))
            return self._claimer.finish(said, [count], None)
        if place is None:
            return self._spread(said, metric, subject, ref.axis)
        if ref.mean and (said.kind == "place" or not place.top) and metric in self._at.measures.additive:
            raise Unverifiable("The data has no ranking of such averages.")
        rest = said._replace(of=ref._replace(place=None, axis=None if ref.axis in (*place.along, PERIOD) else ref.axis))

        def prove(along: tuple[str, ...]) -> Proof:
            named = self._at.subject(ref, metric) if PERIOD in along else subject
            if all(is_single(named, name) for name in along):
                ranked = self._placer.rank(said, metric, along, self._over_time)
                return ranked if said.kind == "place" else every([ranked, self._spread(rest, metric, subject, None)])
            if said.kind == "place" or len(along) > 1:
                raise Misfit("It does not say which group has that place.")
            picks = self._placer.picks(said, metric, along[0])
            axis = along[0] if place.top else None
            return either(picks, lambda picked: self._spread(rest, metric, picked, axis, PERIOD in along))

        return either(self._placer.fields(said, metric), prove)

    def _spread(self, said: Said, metric: str, groups: Subject, axis: str | None, dated: bool = False) -> Proof:
        ref, claimer = said.of, self._claimer
        if ref.several and not (axis or ref.located or said.kind == "place") and self._at.axes:
            axis = self._at.free_axis(groups)
        if axis and is_single(groups, axis):
            raise Misfit(f"It speaks of one {axis}, and of several.")
        if ref.spread in ("each", "together") and not (axis or ref.axis or said.soft) and self._is_one(ref, groups):
            raise Misfit("It says “each” or “together” of a single group.")
        if (
            axis not in (None, PERIOD)
            and metric not in self._at.measures.additive
            and not ref.spread
            and (ref.party or ref.several)
        ):
            said = said._replace(of=ref._replace(spread="each"))  # rates do not add up
        if ref.mean and metric not in self._at.measures.averages:
            return self._mean(said, metric, groups, axis, dated)
        if dated:
            return either(
                _ways(said) if axis else [True], lambda one: claimer.at(said, metric, groups, None if one else axis)
            )
        if axis in (None, PERIOD):
            return self._over_time(said, metric, groups, None)

        def prove(together: bool) -> Proof:
            if not together and axis not in self._at.axes:
                raise Unverifiable(f"The data has no breakdown by {axis}.")
            return self._over_time(said, metric, groups, None if together else axis)

        return either(_ways(said), prove)

    @staticmethod
    def _is_one(ref: Ref, groups: Subject) -> bool:
        several = any(len(key.values) > 1 or key.exclude for key in groups.keys) or (ref.time and not groups.keys)
        return ref.spread == "each" or bool(ref.keys and not several)

    def _over_time(self, said: Said, metric: str, groups: Subject, each: str | None) -> Proof:
        """Of several periods, a sentence may mean their total or each one."""
        ref, calendar, claimer = said.of, self._at.calendar, self._claimer
        stock, stepwise = metric in self._at.measures.stocks, ref.axis == PERIOD and ref.spread in ("each", "any")
        if stepwise and (each or not calendar.steps or not calendar.has_grain(ref.grain)):
            raise Unverifiable("The data has no figure for each of those periods.")
        if said.change or ref.facet == "growth" or (ref.place and ref.place.by):
            return claimer.changed(said, metric, groups, each, stepwise)
        time = self._at.when(ref, metric)
        time = calendar.earlier(time, 0) if said.before else time
        subject, places = within(groups, time), calendar.places(time)
        if len(places) < 2:
            now = claimer.at(said, metric, subject, each)
            return (
                every([now, claimer.at(said, metric, within(groups, calendar.earlier(time, 0)), each)])
                if said.still
                else now
            )

        def prove(together: bool) -> Proof:
            if together:
                return softly(claimer.at(said, metric, subject, each), ref.time is None)
            if each or said.kind == "place":
                return every(claimer.at(said, metric, within(groups, calendar.at(at)), each) for at in places)
            return claimer.at(said, metric, subject, PERIOD)

        if (
            stepwise
            or said.still
            or (ref.grain and calendar.has_grain(ref.grain) and not (ref.party == "time" and said.exact))
        ):
            return prove(False)
        one_period = ref.time and (ref.time.kind == "at" or (ref.time.kind == "all" and ref.time.number == 1))
        lasting = ref.time is not None and (stock or not said.exact) and (said.kind != "share" or bool(groups.keys))
        bounded = said.kind == "value" and not said.exact
        one_period = one_period and not (stock and bounded)  # a stock may pass a bound within the period
        return either(
            [True] if one_period or ref.spread == "together" or not (lasting or bounded) else [True, False], prove
        )

    def _mean(self, said: Said, metric: str, groups: Subject, axis: str | None, dated: bool) -> Proof:
        if said.change or said.still or said.of.tally:
            raise Unverifiable("It does not say what the average is taken over.")
        subject = groups if dated else within(groups, self._at.when(said.of, metric))
        if self._at.cells.catalog.metrics[metric].kind == "derived":
            raise Unverifiable(f"The {self._at.cells.label(metric)} of a whole is no average of its groups'.")
        if metric not in self._at.measures.additive:
            if axis == PERIOD or (metric in self._at.measures.stocks and (said.of.time or PERIOD in self._at.axes)):
                raise Unverifiable(f"The {self._at.cells.label(metric)} has no average over time.")
            return softly(self._claimer.at(said, metric, subject, None))
        if not axis and said.of.party in ("clients", "outlets"):
            raise Unverifiable(f"The data does not count its {said.of.party}.")
        along = axis or self._at.free_axis(subject)
        if is_single(subject, along) or (along == PERIOD and not self._at.calendar.has_grain(said.of.grain)):
            raise Unverifiable("It does not say what the average is taken over.")
        if time_of(subject) == Subject() and along != PERIOD and said.of.grain:
            raise Unverifiable("It does not say what the average is taken over.")
        mean = self._claimer.at(said, metric, replace(subject, along=along, mean=True), None)
        return softly(mean, axis is None)


def _one_of(part: Ref, common: Ref) -> Ref:
    """`each` and `both` are said of the list, unless it has an axis of its own."""
    common = common if common.axis else common._replace(spread=None)
    kept = {
        name: getattr(part, name) or getattr(common, name) for name in Ref._fields[4:] if name not in ("keys", "time")
    }
    part = merged(part, Ref(fits=common.fits)) if part.named else part
    return filled(part, common._replace(whole=False))._replace(**kept)._replace(also=())


def _ways(said: Said, listed: bool = False) -> list[bool]:
    """Whether a plural subject is meant together, one by one, or may be either."""
    ref = said.of
    if ref.spread or ref.mean:
        return [ref.spread in (None, "together")]
    if said.kind in ("place", "follows", "missing") or (listed and (said.change or said.kind == "gap" or ref.place)):
        return [False]
    if said.kind == "share" and not (listed or ref.tally) and (ref.axis is None or ref.keys):
        return [True]  # "the top three hold more than half"
    return [True] if said.exact and said.amount and said.amount.value and not said.negated else [True, False]
