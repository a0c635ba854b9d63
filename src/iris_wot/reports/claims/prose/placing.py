"""Places in a ranking: those that a sentence gives to a group, and those by which it picks groups out."""

from collections.abc import Callable
from dataclasses import replace

from iris_wot.reports.claims.claim import WIDE, Claim, End, Key, Subject, Unverifiable, whole
from iris_wot.reports.claims.prose.claiming import Claimer
from iris_wot.reports.claims.prose.locating import Locator, is_single
from iris_wot.reports.claims.prose.proof import Misfit, Proof, either, every, softly
from iris_wot.reports.claims.prose.said import NOTHING, Place, Ref, Said, merged
from iris_wot.warehouse.catalog import PERIOD

#: Makes a claim at the times that a sentence means.
Timed = Callable[[Said, str, Subject, str | None], Proof]


class Placer:
    def __init__(self, locator: Locator, claimer: Claimer) -> None:
        self._at, self._claimer = locator, claimer

    def fields(self, said: Said, metric: str) -> list[tuple[str, ...]]:
        """The dimensions that a place may be along. Two at once rank their pairs."""
        ref, axes = said.of, self._at.axes
        place = _place(said)
        if along := place.along or ((ref.axis,) if ref.axis and ref.spread not in ("each", "any") else ()):
            if not (found := tuple(name for name in along if name in axes)):
                raise Unverifiable(f"The data has no breakdown by {along[0]}.")
            if found == (PERIOD,) and not self._at.calendar.has_grain(ref.grain):
                raise Unverifiable(f"The data has no figure for each {ref.grain}.")
            return [found]
        if len(axes) == 1:
            return [axes]
        subject = self._at.groups(ref, metric)
        named = [(name,) for name in axes if is_single(subject, name) or (name == PERIOD and ref.time)]
        if said.kind != "place" or not named:
            raise Unverifiable("It does not say among which groups.")
        return list(named)

    def rank(self, said: Said, metric: str, along: tuple[str, ...], timed: Timed) -> Proof:
        place, ref = _place(said), said.of
        if ref.facet == "share" and (said.kind == "place" or place.along == (PERIOD,)):
            # Shares rank as their values do only where they are all of one whole.
            whole_ = ref.within or NOTHING
            if PERIOD in along or place.by or whole_.dimensions or {*ref.dimensions} & {*self._at.axes} - {*along}:
                raise Unverifiable("The data has no ranking of those shares.")
            ref = merged(ref, Ref(time=whole_.time, parts=whole_.parts))
        groups = self._at.groups(ref, metric)
        each = ref.axis if ref.axis not in (None, PERIOD, *along) and ref.spread in ("each", "any") else None
        own = Said(
            "place",
            None,
            ref,
            said.against if place.by else None,
            negated=said.negated,
            still=said.still,
            before=said.before,
        )
        if said.kind != "place":
            own = own._replace(negated=False, still=False)
        if PERIOD in along:
            own = own._replace(of=ref._replace(axis=None, grain=None))

        def prove(option: tuple[str, str]) -> Proof:
            name, by = option
            amount = whole(place.number, "<=" if place.top else "=")
            first = Claim("rank", name, amount, along=along[0], across=along[1] if along[1:] else None, by=by)  # type: ignore[arg-type]
            first = replace(first, end=self._end(place, name), among=self._among(place, name))
            claims = [first]
            if place.tied is not None:
                claims.append(replace(first, kind="ties", amount=whole(0, ">" if place.tied else "=")))
            if place.far:
                claims.append(replace(first, kind="margin", amount=WIDE))
            if own.negated and (claims[1:] or place.motion):
                raise Unverifiable("It may deny either of two things.")
            if place.by and PERIOD in along:  # each step is held against the one before it
                now = self._at.subject(ref, name)
                proofs = [self._claimer.finish(own, [replace(claim, of=now)], each) for claim in claims]
            else:
                proofs = [timed(own._replace(claim=claim), name, groups, each) for claim in claims]
            if place.motion:
                moved = own._replace(kind="gap", way=place.motion, change="now", of=own.of._replace(place=None))
                proofs.append(timed(moved, name, groups, each))
            risky = place.way in ("first", "last") and bool(self._at.measures.catalog.metrics[name].worse)
            return softly(every(proofs), risky or place.far or place.local)

        orders = [metric] if said.kind == "place" else self._orders(place, metric)
        return either([(name, by) for name in orders for by in place.by or ("value",)], prove)

    def picks(self, said: Said, metric: str, along: str) -> list[Subject]:
        """For each metric that the ranking may be by, the groups that it picks."""
        place, ref = _place(said), said.of
        if place.by or place.among or place.tied or place.far:
            raise Unverifiable("It does not name the group that has that place.")
        if place.actor and not self._at.measures.is_party(along):
            raise Unverifiable(f"The data is by {along}, and has no single borrower or lender.")
        if along == PERIOD and (said.change or said.still):
            raise Unverifiable("It does not name the period that has that place.")
        timeless = said.change and not (ref.time and ref.time.kind == "at")
        field = self._at.groups(ref, metric) if timeless else self._at.subject(ref, metric)
        found = []
        for name in self._orders(place, metric):
            top = replace(field, along=along, top=place.number, end=self._end(place, name))
            if (
                name == metric
                and (place.top or place.number == 1)
                and said.kind in ("value", "share")
                and not said.change
            ):
                found.append(top)
                continue
            found.append(self._at.nth(name, field, along, place))
        return found

    def _orders(self, place: Place, metric: str) -> list[str]:
        measures = self._at.measures
        if place.measure:
            names = measures.suiting(place.way, self._at.metrics(place.measure), bool(place.measure.metrics))
            return [metric] if metric in names and not place.measure.metrics else _some(names)
        own = measures.suiting(place.way, [metric], False)
        if own and (place.way not in ("big", "small", "first", "last") or (place.top and metric in measures.additive)):
            return own
        return _some(measures.suiting(place.way, dict.fromkeys([*self._at.query.metrics, metric]), False))

    def _end(self, place: Place, metric: str) -> End:
        return "high" if self._at.measures.is_up(place.motion or place.way, metric) else "low"

    def _among(self, place: Place, metric: str) -> Key | None:
        return self._at.calendar.of(place.among, metric in self._at.measures.stocks).key(PERIOD)


def _place(said: Said) -> Place:
    assert said.of.place
    return said.of.place


def _some(names: list[str]) -> list[str]:
    if not names:
        raise Misfit("It does not say what the groups are ranked by.")
    return names
