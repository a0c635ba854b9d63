"""Which groups and which period of one part's data a `Ref` means."""

from dataclasses import replace

from iris_wot.reports import shapes
from iris_wot.reports.claims.cells import Cells
from iris_wot.reports.claims.claim import End, Key, Subject, Unverifiable
from iris_wot.reports.claims.prose.calendar import Calendar
from iris_wot.reports.claims.prose.measures import Measures
from iris_wot.reports.claims.prose.proof import Misfit
from iris_wot.reports.claims.prose.said import NOTHING, Place, Ref, Said, Time
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.terms import Count

#: Among a run's filters, that on single records. No sentence can name it.
RECORDS = "its records' columns"


class Locator:
    def __init__(self, query: Query, cells: Cells, measures: Measures) -> None:
        self.query, self.cells, self.measures = query, cells, measures
        self.summary, self.calendar = cells.summary, Calendar(query, cells.summary)
        self.axes = self.summary.dimensions
        self.filters = {name: (frozenset(values), False) for name, values in self.summary.scope.items()}
        self.filters |= {each.dimension: (frozenset(each.values), each.exclude) for each in query.filters}
        """What the run is narrowed to, or leaves out."""
        if query.where:
            self.filters[RECORDS] = frozenset(each.model_dump_json() for each in query.where), False
        self.must_name: frozenset[str] = frozenset()
        """In a document of several parts, the filters, and `period`, that set this one apart."""

    def metrics(self, ref: Ref, cited: str | None = None) -> list[str]:
        """Those that it names, or else the one that it cites, or else all that were asked for."""
        possible = self.measures.possible(ref)
        pool = self.summary.metrics if ref.named else (cited,) if cited else self.query.metrics
        # A measure shares its words with what it is made from, so only its own name or a citation means it.
        meant = {*(ref.metrics or ()), cited}
        pool = tuple(name for name in pool if name in meant or not self._is_made_from_others(name))
        if found := [name for name in pool if possible is None or name in possible]:
            asked = [name for name in found if name in self.query.metrics]
            return asked if asked and not ref.metrics else found
        cuts = {*ref.dimensions, ref.axis, *(ref.place.along if ref.place else ())} - {None, PERIOD}
        possible = frozenset(name for name in possible or () if cuts <= {*self.summary.catalog.cuts(name)})
        if possible and ref.named:
            raise Unverifiable(f"This run did not fetch {self.cells.label(min(possible))}.")
        raise Misfit("No metric of this run is measured in that way.")

    def check_named(self, said: Said) -> None:
        """A part that is set apart answers only for words that mean its own period, and rank within its own groups."""
        ref, rival = said.of, said.against or NOTHING
        along = {ref.axis, *(ref.place.along or self.axes if ref.place else ())}
        timed = PERIOD in along or any(time and time != Time("all") for time in (ref.time, rival.time))
        if PERIOD in self.must_name and not timed:
            raise Unverifiable("It does not say which period it means.")
        if rival.others or rival.place or said.kind == "follows":
            along |= {*self.axes}
        left_out = {key.dimension for key in ref.keys if key.exclude and not self._is_filter(key)}
        if narrowed := (self.must_name - {PERIOD}) & {*along, *left_out}:
            raise Unverifiable(f"The data is only for some values of {min(narrowed)}.")

    def subject(self, ref: Ref, metric: str) -> Subject:
        return within(self.groups(ref, metric), self.when(ref, metric))

    def when(self, ref: Ref, metric: str) -> Subject:
        stock = metric in self.measures.stocks
        if ref.time and ref.time.days and ref.time.days.months and stock and self.measures.is_event(metric):
            raise Unverifiable(f"The data has the {self.cells.label(metric)} to date, and not for one period.")
        if ref.time and ref.time.ending and not stock and metric not in self.measures.additive:
            raise Unverifiable(f"The {self.cells.label(metric)} is of a whole period, and not of its end.")
        if ref.grain and not (self.calendar.has_grain(ref.grain) or self.calendar.lasts(ref.grain)):
            raise Unverifiable(f"The data has no figure for each {ref.grain}.")
        return self.calendar.of(ref.time, stock)

    def groups(self, ref: Ref, metric: str) -> Subject:
        named = {key.dimension for key in ref.keys}
        if shapes.movement_axes(self.summary):
            # `Stage 2` may be where a move starts, where it ends, or the stock, and `new` a line or a loan.
            raise Unverifiable("The data is of moves between two dates, and these words do not say which move.")
        if ref.that and ref.that not in named:
            values, excluded = self.filters.get(ref.that, ((), True))
            if excluded or len(values) != 1:
                raise Misfit(f"It does not say which {ref.that} it means.")
            named.add(ref.that)
        wide = ref.wide or (ref.axis in self.filters and ref.axis not in self.axes)
        if unnamed := ((set(self.filters) if wide else self.must_name) - {PERIOD}) - named:
            raise Unverifiable(f"The data is only for some values of {min(unnamed)}.")
        for key in ref.keys:
            if key.dimension not in self.axes and not self._is_filter(key):
                raise Unverifiable(f"The data has no figure for {key.values[0]}.")
        if ref.role:
            self._check_role(ref, ref.role, metric)
        return Subject(tuple(key for key in ref.keys if key.dimension in self.axes))

    def free_axis(self, subject: Subject) -> str:
        """The one dimension along which a subject has several groups."""
        free = [name for name in self.axes if not is_single(subject, name)]
        if len(free) != 1:
            raise Unverifiable("It does not say among which groups.")
        return free[0]

    def nth(self, metric: str, field: Subject, along: str, place: Place) -> Subject:
        """The group at a place in a ranking, or all those down to it."""
        end: End = "high" if self.measures.is_up(place.way, metric) else "low"
        names = self.cells.chosen(metric, replace(field, along=along, top=place.number, end=end), along)
        names = names if place.top else names[-1:]
        edge = self.cells.value(metric, field.at(along, names[-1]))
        if any(value == edge and name not in names for value, name in self.cells.order(metric, field, along)):
            raise Unverifiable("Several groups share that place.")
        return field.at(along, *names).tidy()

    def _is_made_from_others(self, metric: str) -> bool:
        return not isinstance(shapes.term_of(self.summary.catalog, metric), str | Count)

    def _is_filter(self, key: Key) -> bool:
        return self.filters.get(key.dimension) == (frozenset(key.values), key.exclude)

    def _check_role(self, ref: Ref, role: str, metric: str) -> None:
        if ref.party in ("bank", "outlets", "clients", "time"):
            fits = (ref.party == "clients") == (role == "borrows")
        else:
            sides = {*ref.dimensions, ref.axis, ref.that, *(ref.place.along if ref.place else ())} - {None, PERIOD}
            names = [name for name in sides or self.axes if name and name != PERIOD]
            fits = ref.party == "groups" and any(self.measures.can_play(role, name, metric) for name in names)
        if not fits:
            raise Unverifiable(f"The data does not say that its subject {role}.")


def within(groups: Subject, time: Subject) -> Subject:
    """These groups, at that time."""
    keys = (*(key for key in groups.keys if key.dimension != PERIOD), *time.keys)
    return replace(groups, keys=keys, prior=time.prior).tidy()


def time_of(subject: Subject) -> Subject:
    return Subject(tuple(key for key in subject.keys if key.dimension == PERIOD), subject.prior)


def is_single(subject: Subject, dimension: str) -> bool:
    key = subject.key(dimension) or Key(dimension, ())
    return len(key.values) == 1 and not key.exclude
