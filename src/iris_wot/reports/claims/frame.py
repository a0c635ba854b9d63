"""A clause in its context: who and when it is about, and which metric."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from iris_wot.reports.claims.cells import Cells
from iris_wot.reports.claims.claim import Claim, End, Key, Subject, Unverifiable
from iris_wot.reports.claims.clauses import Clause
from iris_wot.reports.claims.metrics import Binder
from iris_wot.reports.claims.phrases import Place
from iris_wot.reports.claims.terms import Term
from iris_wot.reports.claims.times import Calendar, Days
from iris_wot.reports.claims.vocabulary import Vocabulary
from iris_wot.warehouse.catalog import PERIOD, Metric

_NOUN_PHRASE = "(the | all | it | house | own | period | entity | metric | topic | thing | facet | of)"


@dataclass(frozen=True)
class World:
    """All that a reader may know: names and dates, but no value."""

    cells: Cells
    vocabulary: Vocabulary
    calendar: Calendar
    binder: Binder

    @property
    def axes(self) -> list[str]:
        return [name for name in self.vocabulary.dimensions if name != PERIOD]


@dataclass
class Context:
    """What earlier clauses left in the reader's mind."""

    subject: Subject | None = None
    rival: Subject | None = None
    metrics: tuple[str, ...] = ()
    last: Claim | None = None
    ranked: Claim | None = None
    valued: bool = False
    """The subject's own value has been given."""
    aside: bool = False
    """The subject was named in passing: `led by A`."""
    fronted: bool = False
    """The sentence opens with its scope: `In A, ...`."""
    following: bool = False
    """The last clause was part of a `followed by` list."""
    named: list[Key] = field(default_factory=list)


@dataclass(frozen=True)
class Reading:
    claim: Claim
    firm: bool = True
    """False for one of several ways to read the words. Its failure then proves nothing."""
    aside: bool = False
    """Said in passing, so that the clause's `not` or `every` does not reach it."""


@dataclass
class Frame:
    clause: Clause
    metric: str
    world: World
    context: Context
    doubtful: bool = False
    """The subject took a group from an earlier clause, which the words may not mean."""

    @property
    def definition(self) -> Metric:
        return self.world.cells.catalog.metrics[self.metric]

    @property
    def is_stock(self) -> bool:
        return self.world.cells.catalog.is_stock(self.metric)

    def end(self, way: str) -> End:
        """Which end `high`, `good` or `bad` is, for this metric."""
        if way in ("high", "low"):
            return "high" if way == "high" else "low"
        return "high" if (way == "bad") == (self.definition.worse == "high") else "low"

    def when(self, days: Sequence[Days]) -> Subject:
        times = [self.world.calendar.resolve(each, self.is_stock) for each in days]
        if len(times) == 1:
            return times[0]
        if not all(time.key(PERIOD) for time in times):
            raise Unverifiable("It takes together periods that the data keeps apart.")
        return Subject((Key(PERIOD, tuple(value for time in times for value in time.keys[0].values)),))

    def time_of(self, term: Term) -> Subject:
        if term.kind == "span":
            return self.when([Days(term.value[0].start, term.value[1].end)])
        if term.kind == "period":
            if self.clause.before(term, "since") and self.world.calendar.steps:
                self.clause.take("since")
                return self.when([Days(term.value[0].start, self.world.calendar.steps[-1].end)])
            flow = not self.is_stock
            if flow and self.clause.before(term, "by the?") and not self.clause.has("move | compare | followed"):
                raise Unverifiable("`By` a date may mean all that came before it.")
            running = self.clause.before(term, "close (of | the)*") or any(
                other.value == "running" and not self.clause.before(other, "(amount | share) of (the | all)?")
                for other in self.clause.find("total", "noun")
            )
            standing = self.clause.has("^ the book verb at amount")
            if flow and self.world.calendar.steps and (running or standing):
                raise Unverifiable("It may mean all that had built up by then, and the data has each period's own.")
            return self.when(term.value)
        known = self.context.subject or Subject()
        calendar = self.world.calendar
        if term.kind == "before":
            return calendar.earlier(
                known if known.key(PERIOD) or not calendar.steps else calendar.at(-1), int(term.value)
            )
        if not (key := known.key(PERIOD)) or key.values[-1] == calendar.labels[-1]:
            raise Unverifiable("It does not say what comes before the period that it means.")
        return calendar.at(calendar.labels.index(key.values[-1]) + 1)

    def mentions(self, terms: Sequence[Term]) -> Subject | None:
        """The groups and the period that some terms name, or None if they name neither."""
        subject, named, timed = Subject(), False, False
        for term in terms:
            if term in self.clause.taken:
                continue
            if term.kind == "entity":
                excluded = self.clause.before(term, "except (in | for | of | the)?")
                if key := self._key(replace(term.value, exclude=excluded)):
                    if subject.key(key.dimension) not in (None, key):
                        raise Unverifiable("It names several groups, and does not say how they relate.")
                    subject, named = replace(subject, keys=tuple(dict.fromkeys((*subject.keys, key)))), True
                self.clause.taken.update(self.clause.find("except") if excluded else ())
            elif timed and term.kind == "period" and self._is_whole_run(term):
                pass  # `Q3 is a quarter of what was lent in 1998`
            elif term.kind in ("period", "span", "before", "later"):
                when = self.time_of(term)
                if when.keys and self.clause.before(term, "except (in | for)?") and self.clause.take("except"):
                    when = Subject((replace(when.keys[0], exclude=True),))
                if timed and time(subject) != when:
                    raise Unverifiable("It names several periods, and does not say how they relate.")
                subject, named, timed = during(subject, when), True, True
            else:
                continue
            self.clause.taken.add(term)
        return subject if named else None

    def _is_whole_run(self, term: Term) -> bool:
        calendar = self.world.calendar
        share = self.clause.has("(amount | share) of .* period") and not self.clause.has("move | compare")
        return share and bool(calendar.steps) and term.value == (calendar.window,)

    def _key(self, key: Key) -> Key | None:
        """None for the run's own filter, which says nothing new."""
        words = self.world.vocabulary
        whole = (words.excluded if key.exclude else words.fixed).get(key.dimension)
        if whole == frozenset(key.values) and (key.exclude or key.dimension not in words.dimensions):
            return None
        if key.dimension not in words.dimensions:
            raise Unverifiable(f"The data has no figure for {key.values[0]} alone.")
        return key

    def subject(self, terms: Sequence[Term] | None = None, inherit: bool = True) -> Subject:
        """What the terms name, with the rest from the context."""
        terms = self.clause.terms if terms is None else terms
        timed = any(t.kind in ("period", "span", "before", "later") and t not in self.clause.taken for t in terms)
        own = self.mentions(terms) or Subject()
        for term in (term for term in terms if term.kind == "best" and term not in self.clause.taken):
            own = self.top(own, term)
        own = self._others(own, terms)
        known = self.context.subject if inherit else None
        if known is None:
            return own
        grouped = own.along is not None or any(key.dimension != PERIOD for key in own.keys)
        whole = self.means_whole(terms)
        if not timed and own.along != PERIOD and not self.clause.has("window") and not (whole and not _who(known)):
            own = during(own, time(known))
        if grouped and not own.along:
            # `A holds 9m, including 2m of mortgages` is of A's mortgages.
            outer = [key for key in known.keys if key.dimension != PERIOD and not own.key(key.dimension)]
            self.doubtful = self.doubtful or bool(outer)
            own = replace(own, keys=(*own.keys, *outer))
        if grouped or whole or (timed and known.along == PERIOD):
            return own
        return during(known, time(own)) if timed else known

    def means_whole(self, terms: Sequence[Term]) -> bool:
        part = Clause(list(terms))
        if self.clause.opens("same"):
            return False
        portion = part.has("share") or any(term.value[0].unit == "percent" for term in part.find("amount"))
        if portion and self.definition.additive and not part.has("move"):
            return False
        if part.has(f"amount (of | in) {_NOUN_PHRASE}* (total | book) | share"):
            return False
        return part.has("total | all (of the)? (census? group | thing) | house (?! own) | the book | other")

    def top(self, subject: Subject, term: Term) -> Subject:
        place: Place = term.value
        self.clause.taken.add(term)
        if subject.along:
            raise Unverifiable("It names two sets of leaders.")
        rest = self.clause.before(term, "except the?") and bool(self.clause.take("except"))
        along = self.dimension(place.dimension, subject, free=True)
        return replace(subject, along=along, top=place.number, end=self.end(place.way), rest=rest)

    def _others(self, subject: Subject, terms: Sequence[Term]) -> Subject:
        """`the other regions` are those not yet named."""
        others = [term for term in terms if term.kind == "other" and term not in self.clause.taken]
        if not others:
            return subject
        self.clause.taken.update(others)
        known, named = self.context.subject, self.context.named
        if known and known.top and not subject.along:
            return replace(known, rest=True)
        dimension = self.dimension(None, subject, free=True)
        values = tuple(dict.fromkeys(v for key in named if key.dimension == dimension for v in key.values))
        if not values or subject.key(dimension):
            raise Unverifiable("It does not say which groups are the others.")
        return replace(subject, keys=(*subject.keys, Key(dimension, values, exclude=True)))

    def dimension(self, named: str | None, subject: Subject, free: bool = False) -> str:
        """The dimension that a rank or a quantifier runs along: the one named, or the only one that it can be."""
        if named:
            return named
        axes = self.world.axes or list(self.world.vocabulary.dimensions)
        fitting = [name for name in axes if (subject.key(name) is None) == free]
        if len(axes) == 1 or len(fitting) == 1:
            return axes[0] if len(axes) == 1 else fitting[0]
        raise Unverifiable("It does not say among which groups, or the data has no such breakdown.")


def time(subject: Subject) -> Subject:
    key = subject.key(PERIOD)
    return Subject((key,) if key else (), subject.prior)


def during(subject: Subject, when: Subject) -> Subject:
    keys = tuple(key for key in subject.keys if key.dimension != PERIOD)
    return replace(subject, keys=(*keys, *time(when).keys), prior=when.prior)


def _who(subject: Subject) -> bool:
    return subject.along not in (None, PERIOD) or any(key.dimension != PERIOD for key in subject.keys)


def singles(subject: Subject, count: int | None = None) -> list[Subject]:
    """`A and B` as A, then B."""
    lists = [key for key in subject.keys if len(key.values) > 1 and not key.exclude]
    lists = [key for key in lists if count in (None, len(key.values))]
    lists = [key for key in lists if key.dimension != PERIOD] or lists
    if count and count > 1 and len(lists) != 1:
        raise Unverifiable("Its lists do not pair off.")
    return [subject.at(lists[0].dimension, value) for value in lists[0].values] if lists else [subject]
