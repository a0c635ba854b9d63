"""The claims that one `Said` makes, once its metric and its subject are settled."""

from dataclasses import replace
from functools import partial

from iris_wot.reports.claims.claim import NARROW, STEADY, WIDE, Claim, Key, Kind, Subject, Unverifiable, whole
from iris_wot.reports.claims.prose.locating import Locator, is_single, time_of, within
from iris_wot.reports.claims.prose.proof import Misfit, Proof, either, every, softly
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, filled, merged
from iris_wot.warehouse.catalog import PERIOD

_PACES = {"wide": WIDE, "narrow": NARROW, "steady": STEADY}


class Claimer:
    def __init__(self, locator: Locator) -> None:
        self._at = locator

    def at(self, said: Said, metric: str, subject: Subject, each: str | None) -> Proof:
        """Of a subject at its own time. With `each`, of each of its groups along that dimension."""
        if said.claim:
            return self.finish(said, [replace(said.claim, metric=metric, of=subject)], each)
        amount = said.amount or whole(1)
        if said.kind == "share" or (said.kind == "value" and said.of.facet == "share"):
            # A group's share in one period may be of that period, or of all of them.
            dated = bool(subject.key(PERIOD)) and len(subject.keys) > 1 and not (said.of.within and said.of.within.time)
            wholes = self._wholes(said, metric, subject, each)
            return softly(either(wholes, lambda one: self.finish(said, [one], each)), dated)
        if said.kind in ("value", "missing", "partial"):
            return self.finish(said, [Claim(said.kind, metric, amount, subject)], each)
        rival = said.against
        if rival is None:
            raise Unverifiable("It does not say what it compares with.")
        if rival.others and rival.spread != "together":
            return self._beats_all(said, rival, metric, subject, each)
        if rival.parts and (said.negated or said.of.tally):
            raise Unverifiable("It may deny that of both, or of either.")
        if rival.parts and said.of.spread == "together" and not (rival.spread or subject.along or _is_many(subject)):
            raise Misfit("Only what it is held against can be taken together.")
        if rival.parts and rival.spread == "together":
            return self._against(said, metric, subject, _pooled(rival), each)
        rivals = [merged(part, rival._replace(parts=())) for part in rival.parts] or [rival]
        return every(self._against(said, metric, subject, one, each) for one in rivals)

    def changed(self, said: Said, metric: str, groups: Subject, each: str | None, stepwise: bool) -> Proof:
        ref, calendar, stock = said.of, self._at.calendar, metric in self._at.measures.stocks
        base = said.against.time if said.against else None
        if ref.facet == "growth" and said.kind == "value" and not said.change:
            base = base or (ref.within and ref.within.time)
            said = said._replace(kind="gap", way="high", of=ref._replace(facet=None, within=None))
            if said.amount and said.amount.relation in ("<", "<="):  # growth below 5% may be a fall
                return softly(self.changed(said._replace(against=Ref(time=base)), metric, groups, each, stepwise))
        elif ref.facet == "growth":
            raise Unverifiable("The data has no change of a growth rate.")
        if ref.running:
            raise Unverifiable("The data has no change of a running total.")
        self._at.when(ref._replace(time=ref.time if ref.time and ref.time.kind == "at" else None), metric)
        if stepwise:
            places = calendar.places(calendar.of(ref.time, stock))
            if said.kind not in ("gap", "ratio") or len(places) < 2 or (base and base.kind != "back"):
                raise Unverifiable("It does not say between which periods the change is.")
            last = calendar.latest()
            if base and calendar.earlier(last, base.number) != calendar.earlier(last, 0):
                raise Unverifiable("The data does not hold that earlier period.")
            # "Every year from 1995" may or may not take in the change that led to 1995.
            spans = dict.fromkeys([tuple(places[1:]), tuple(at for at in places if at)])
            steps = (within(groups, calendar.at(*span)) for span in spans)
            return either(steps, lambda now: self._compared(said, metric, now, None, PERIOD, True))

        def prove(ends: tuple[Subject, Subject]) -> Proof:
            now, before = (within(groups, end) for end in ends)
            if said.claim:
                return self.finish(said, [replace(said.claim, metric=metric, of=now, against=time_of(before))], each)
            if said.kind in ("value", "share"):
                return self.at(said, metric, before if said.change == "base" else now, each)
            if said.negated and not base and calendar.steps and calendar.earlier(ends[0], 0) != ends[1]:
                raise Unverifiable("It may deny that of the whole stretch, or of each step in it.")
            proofs = [self._compared(said, metric, now, before, each, True)]
            if (said.still or said.anew) and not said.way:
                raise Unverifiable("It does not say which way it went before.")
            if said.still or said.anew:
                earlier = within(groups, calendar.earlier(ends[1], 0))
                said_before = said._replace(kind="gap", amount=None, pace=None, negated=said.anew, cite=None)
                proofs.append(self._compared(said_before, metric, before, earlier, each, True))
            return every(proofs)

        undated = not ref.time and not (base and base.days) and len(calendar.steps) > 2  # it may be of any step
        return softly(either(calendar.ends(ref.time, base, stock), prove), undated)

    def finish(self, said: Said, claims: list[Claim], each: str | None) -> Proof:
        """With the sentence's denial and its count of groups."""
        ref = said.of
        tally, negated = ref.tally if each else None, said.negated
        if ref.spread == "any" and each:
            if not negated:
                raise Unverifiable("It does not say of how many groups.")
            tally, negated = whole(0), False
        elif negated and each and ref.spread:
            raise Unverifiable("It may deny that of every group, or only of some.")
        if ref.tally and not each:
            raise Unverifiable("It does not say among which groups.")
        if (negated or tally) and len(claims) > 1:
            raise Unverifiable("It may deny, or count, either of two things.")
        first, denies = claims[0], negated or (tally is not None and not tally.value)
        readings = [claims]
        if denies and said.kind in ("value", "share") and said.exact and first.amount.value > 0:
            # "No region lent 1m" may deny that amount, or that much.
            floor = [replace(first, amount=replace(first.amount, relation=">="))]
            readings = [floor] if said.reached else [claims, floor]
        money = any(claim.amount.unit == "money" for claim in claims)
        if each and money and first.metric not in self._at.measures.money:
            raise Misfit("That metric is not money.")
        made = partial(replace, negated=negated, each=each, tally=tally, of_shown=ref.shown, figure=said.cite)
        proof = either(readings, lambda reading: every(map(made, reading)))
        # "Three regions" may mean three at least.
        return softly(proof, bool(tally and tally.value and tally.relation == "="))

    def _wholes(self, said: Said, metric: str, part: Subject, each: str | None) -> list[Claim]:
        whole_, amount = said.of.within or NOTHING, said.amount or whole(0)
        if whole_.parts:
            whole_ = _pooled(whole_)
        if whole_.place or whole_.mean or whole_.others or whole_.tally or whole_.facet:
            raise Unverifiable("It does not say what the share is of.")
        groups = self._at.groups(whole_, metric)
        if said.kind == "value" and groups.keys and not (part.keys and part != time_of(part)) and not each:
            part, groups = within(groups, time_of(part)), Subject()  # "the share of gold cards"
        grouped = part.along not in (None, PERIOD) or each not in (None, PERIOD) or part != time_of(part)
        own = {key.dimension for key in part.keys} | {part.along, each}
        part = replace(part, keys=(*part.keys, *(key for key in groups.keys if key.dimension not in own))).tidy()
        if whole_.time:
            time = self._at.when(whole_, metric)
            part = within(part, time) if grouped and not said.of.time and part.along != PERIOD else part
        else:
            time = time_of(part) if grouped and each != PERIOD else Subject(prior=part.prior)
        total = within(groups, time)
        if total == part and not each:
            raise Unverifiable("It does not say which part of the whole it means.")
        if each == PERIOD and grouped:
            if total != Subject():
                raise Unverifiable("It does not say what the share is of.")
            return [Claim("share", metric, amount, part)]
        if self._is_inside(part, total):
            totals = [total, groups] if whole_.whole and not whole_.time and not each else [total]
            return [Claim("share", metric, amount, part, one) for one in totals]  # "overall" may be over time too
        if said.inside or said.kind == "value":
            raise Unverifiable("It is no part of that whole.")
        # "Prague's 1997 lending was 80% of the 1996 figure" may be of Prague's, or of the whole.
        rivals = [total] if groups.keys else dict.fromkeys([within(part, time), total])
        return [Claim("ratio", metric, replace(amount, unit="times"), part, rival) for rival in rivals]

    def _is_inside(self, part: Subject, total: Subject) -> bool:
        def inside(key: Key) -> bool:
            own = part.key(key.dimension)
            return own is None or own == key or (not (own.exclude or key.exclude) and {*own.values} <= {*key.values})

        return part.prior == total.prior and all(map(inside, total.keys))

    def _against(self, said: Said, metric: str, subject: Subject, rival: Ref, each: str | None) -> Proof:
        ref, locator = said.of, self._at
        if rival.place:
            return self._against_a_place(said, metric, subject, rival, each)
        dated = rival.axis == PERIOD and rival.time and not rival.spread
        if rival.tally or rival.only or (rival.axis and not (rival.mean or rival.others or rival.whole or dated)):
            raise Unverifiable("It does not say which figure it compares with.")
        if rival.facet != ref.facet and (rival.facet or rival.named):
            raise Unverifiable("It compares two different measures.")
        contrast = {*rival.dimensions} & {*ref.dimensions, each, subject.along}
        back = rival.time is not None and rival.time.kind == "back"
        if contrast and rival.time and not ref.time and not back:  # "more than Brno in 1996"
            subject = within(subject, locator.when(rival, metric))
        if contrast:
            beside = (
                key for key in locator.groups(rival, metric).keys if key.dimension not in {*contrast, *ref.dimensions}
            )
            subject = replace(subject, keys=(*subject.keys, *beside)).tidy()
        elif ref.keys and not rival.whole and {*rival.dimensions} - {*locator.filters}:
            raise Unverifiable("It does not say which figure it compares with.")
        other = locator.groups(filled(rival, ref._replace(time=None))._replace(role=None), metric)
        if rival.others:
            along = next((name for name in (rival.axis, *ref.dimensions) if name and subject.key(name)), "")
            if not (key := subject.key(along)):
                raise Unverifiable("It does not say which are the others.")
            other = replace(subject, keys=(*subject.without(along).keys, replace(key, exclude=True)))
        if rival.time and not ref.time and not contrast and each != PERIOD:
            subject = within(subject, locator.calendar.latest())
        if back and rival.time:
            time = locator.calendar.earlier(subject, rival.time.number)
        else:
            time = locator.when(rival, metric) if rival.time else time_of(subject)
        over_time = not (rival.keys or rival.whole or rival.others or rival.mean) and each != PERIOD
        other = within(subject if over_time else other, time)
        if each == PERIOD and not rival.time:
            other = other.without(PERIOD)
        if rival.mean and metric in locator.measures.additive:
            along = rival.axis or next((name for name in locator.axes if is_single(subject, name) or name == each), "")
            if len(locator.axes) != 1 or along not in locator.axes:
                raise Unverifiable("It does not say what the average is taken over.")
            other = replace(other.without(along), along=along, mean=True)
        if (other == subject and not each) or (each and over_time and not rival.time):
            raise Misfit("It compares a figure with itself.")
        if each and not over_time and not other.key(each) and bool(other.keys) != (each == PERIOD):
            raise Unverifiable("It does not say which figure it compares with.")
        return self._compared(said, metric, subject, other, each, over_time)

    def _against_a_place(self, said: Said, metric: str, subject: Subject, rival: Ref, each: str | None) -> Proof:
        place, axes = rival.place, self._at.axes
        plain = rival.unmeasured._replace(place=None, axis=None, grain=None, several=False, role=None) == NOTHING
        if not place or not plain or place.top or place.by or each or len(axes) != 1 or place.along not in ((), axes):
            raise Unverifiable("It does not say which figure it compares with.")
        if (place.measure and metric not in self._at.metrics(place.measure)) or not self._at.measures.suiting(
            place.way, [metric], True
        ):
            raise Unverifiable("It does not say what the groups are ranked by.")
        return self._compared(
            said, metric, subject, self._at.nth(metric, subject.without(axes[0]), axes[0], place), None, False
        )

    def _compared(
        self, said: Said, metric: str, subject: Subject, other: Subject | None, each: str | None, over_time: bool
    ) -> Proof:
        measures, amount, shares = self._at.measures, said.amount, said.of.facet == "share"
        base = Claim("gap", metric, whole(0, ">"), subject, time_of(other) if over_time and other else other, over_time)
        if said.of.facet == "growth" or (shares and said.of.within and said.of.within.located):
            raise Unverifiable("It does not say which figure it compares with.")
        if said.kind == "ratio" and amount:
            if shares and over_time:
                raise Unverifiable("The data has no multiple of a share.")
            return self.finish(said, [replace(base, kind="ratio", amount=amount)], each)
        up = said.way is None or measures.is_up(said.way, metric)
        soft = said.way in ("first", "last") and bool(measures.catalog.metrics[metric].worse)
        if said.kind == "follows":
            along = [name for name in self._at.axes if other and subject.key(name) != other.key(name)]
            if len(along) != 1 or each:
                raise Unverifiable("It does not say among which groups.")
            first, second = (other, subject) if up and other else (subject, other)
            claim = Claim("follows", metric, amount or whole(1), first, second, along=along[0])
            return softly(self.finish(said, [claim], None), soft)
        if soft:
            raise Unverifiable("On a risk, the one that is ahead may have more of it or less.")
        base = replace(base, kind="share_gap" if shares else "gap", sign=0 if said.way is None else 1 if up else -1)
        kind: Kind = base.kind
        if amount and amount.unit == "percent":
            if shares:
                raise Unverifiable("A share changes by points, and a percentage of it may mean either.")
            kind = "growth"
        elif amount and amount.unit == "points" and metric not in measures.rates:
            kind = "share_gap"
        elif amount and amount.unit == "times":
            raise Unverifiable("So many times more may or may not count the base.")
        claims = [replace(base, kind=kind, amount=amount)] if amount else []
        if said.way and (not amount or amount.relation in ("<", "<=")):
            claims.append(base)
        proofs = [self.finish(said, claims, each)] if claims else []
        if said.pace:
            if (shares and over_time) or (proofs and (said.negated or said.of.tally)):
                raise Unverifiable("It does not say how far.")
            paced = replace(base, kind="growth", amount=_PACES[said.pace], sign=0)
            proofs.append(softly(self.finish(said._replace(cite=None), [paced], each)))
        return softly(every(proofs), kind == "growth" and metric in measures.rates)  # "by 2%" may be by points

    def _beats_all(self, said: Said, rival: Ref, metric: str, subject: Subject, each: str | None) -> Proof:
        """`more than any other`."""
        named = [name for name in self._at.axes if is_single(subject, name) and rival.axis in (None, name)]
        if said.kind != "gap" or not said.way or said.amount or each or len(named) != 1 or rival.time or rival.keys:
            raise Unverifiable("It does not say which figure it compares with.")
        end = "high" if self._at.measures.is_up(said.way, metric) else "low"
        first = Claim("rank", metric, whole(1), subject, along=named[0], end=end)  # type: ignore[arg-type]
        far = [replace(first, kind="margin", amount=_PACES[said.pace])] if said.pace else []
        return self.finish(said, [first, replace(first, kind="ties", amount=whole(0)), *far], None)


def _is_many(subject: Subject) -> bool:
    return any(len(key.values) > 1 or key.exclude for key in subject.keys)


def _pooled(ref: Ref) -> Ref:
    """`A and B together`, where they are groups of one dimension."""
    keys = [key for part in ref.parts for key in part.keys]
    plain = all(part._replace(keys=(), party=None, also=()) == NOTHING for part in ref.parts)
    if not plain or len({key.dimension for key in keys}) != 1 or ref.spread == "each":
        raise Unverifiable("Those do not add up.")
    values = tuple(value for key in keys for value in key.values)
    return merged(ref._replace(parts=()), Ref(keys=(Key(keys[0].dimension, values),)))
