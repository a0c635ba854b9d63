"""What some words ask for. Every production of the grammar builds a `Request`, most of them by joining their parts'.

A phrase, a whole question and a follow-up all have this one type, and `join` says which two can stand together.
"""

from dataclasses import dataclass
from datetime import date
from typing import Literal, NamedTuple

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Unfit
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.language.periods import When
from iris_wot.questions.formulas import Cut, term_of
from iris_wot.questions.lexicon import ACCOUNT, CARD, CUSTOMER, LOAN, Lexicon, Measure
from iris_wot.warehouse.catalog import PERIOD, Catalog
from iris_wot.warehouse.periods import Grain, containing
from iris_wot.warehouse.terms import RecordFilter

Premise = Literal["rise", "fall", "worsen", "improve", "change"]

#: What colours a request as a whole.
Sign = Literal[
    "apart",  # values or periods in a list each get a row
    "periods apart",
    "together",  # they are added up
    "pooled",  # said with a verb that needs several things: `combined`
    "everywhere",
    "severally",  # `for all regions`, which may want a row each even where some are left out
    "present",  # `active`, `operating`: said of what has premises
    "total",  # the same, unless something else parts them
    "summed",  # `in total`, which unlike `total lending` is also said of the periods
    "compare",
    "versus",  # there are two sides
    "split",  # a breakdown is wanted, named or not
    "count",  # how many groups pass a threshold
    "trend",
    "change",
    "yearly",  # year on year
    "earlier",  # the same period a year before
    "now",
    "end",
    "last close",  # `at quarter end`, with no date
    "ever",
    "running",  # cumulative
    "held",  # what was had, and not what was done
    "stated",  # a status is said as something that happened
    "asked",  # the words are a question, and no instruction
    "whole",  # they are a sentence, and no fragment
    "continues",
    "also",
    "instead",
    "all",  # no longer only some groups
    "delta",  # `the change in`, which is a figure of its own where it is ranked or given a unit
    "fall",  # the change is said as a fall, so its largest would be its lowest
    "stepped",  # quarter on quarter
    "absolute",  # in points, in dollars
    "relative",  # in percent
    "share",  # as a share of the total
    "budget",  # against its budget
    "amounts",
    "numbers",
    "over",  # the period is one that something lasts through
    "ordered",  # groups come first, and then the figure that they go by
    "listed",  # things are wanted one by one
    "so",  # values are said as what things are: `that are gold`
    "part",  # values follow a share with no verb, so they may yet be outranked as its part
]


class Span(NamedTuple):
    """Days, as the words give them. An open end is None."""

    start: date | None
    end: date | None
    note: Literal["", "asof", "after", "start", "end", "middle", "previous", "current", "latest"] = ""
    ends: tuple["Span", ...] = ()
    """Of a range, its first and last periods."""
    undated: tuple[When, ...] = ()
    """What was said, where it named no year."""
    since: "Span | None" = None
    """The period that an open one starts with."""

    @property
    def months(self) -> int:
        return round((self.end - self.start).days / 30.44) if self.start and self.end else 10**6

    def within(self, other: "Span", year_start: int) -> "Span":
        """If it names no year, it takes the one that the other lies in."""
        if not (self.undated and other.start and other.end):
            return self
        year = containing(other.start, "year", year_start)
        if other.end > year.end:
            return self
        days = [when.days(year_start, year.start.year + more) for when in self.undated for more in (0, 1)]
        found = [Span(*each) for each in days if each and year.start <= each.start < year.end]
        if len(found) != len(self.undated) or found != sorted(found):
            return self
        return Span(found[0].start, found[-1].end, self.note, tuple(found) if self.ends else ())


class Only(NamedTuple):
    pick: Pick
    exclude: bool = False


class Bound(NamedTuple):
    amount: Amount
    measure: Measure | None = None


class Ranking(NamedTuple):
    way: Way
    keep: int | None = None
    measure: Measure | None = None
    risk: bool = False
    """`riskiest`: the metric must be one of risk."""
    within: tuple[str, ...] = ()


@dataclass(frozen=True)
class Why:
    """What a question that asks why takes for granted."""

    premise: Premise = "change"
    comparative: bool = False
    """`higher` may compare two groups as well as two dates."""


class Request(NamedTuple):
    measures: tuple[Measure, ...] = ()
    axes: tuple[str, ...] = ()
    picks: tuple[Only, ...] = ()
    spans: tuple[Span, ...] = ()
    bounds: tuple[Bound, ...] = ()
    signs: frozenset[Sign] = frozenset()
    throughout: frozenset[str] = frozenset()
    """The dimensions of `in all regions`."""
    about: frozenset[tuple[str, ...]] = frozenset()
    """The things of `for SME loans`, which the metric must be about."""
    roles: frozenset[tuple[str, str]] = frozenset()
    """Who does the deed (`by`), and whom it is done `to` or comes `from`: see `Lexicon.casts`."""
    aside: frozenset["Request"] = frozenset()
    """The asker's own places and dates, which may be meant for the figures too."""
    where: tuple[RecordFilter, ...] = ()
    within: tuple[str, ...] = ()
    """The axes said with `each`. A ranking or a share over another axis is within their groups."""
    notes: frozenset[str] = frozenset()
    """What the words were taken to mean, as `English|French`."""
    grain: Grain | None = None
    among: str | None = None
    """The axis whose groups a share is said to be of."""
    basis: Measure | None = None
    """The metric that a share or a movement is to be measured in."""
    ranking: Ranking | None = None
    deed: str | None = None
    """A verb that has not yet met its measure."""
    why: Why | None = None

    @property
    def cuts(self) -> set[str]:
        names = (*self.axes, *(only.pick.dimension for only in self.picks))
        return {name for name in names if name != PERIOD and not isinstance(name, Cut)}

    def has(self, *kinds: type) -> bool:
        """Whether one of its measures is such a term."""
        return any(isinstance(term_of(name), kinds) for each in self.measures for name in each.names)

    def fits(self, catalog: Catalog) -> bool:
        return all(any(self.cuts <= set(catalog.cuts(name)) for name in each.names) for each in self.measures)


NOTHING = Request()
_SINGLE = Request._fields.index("grain")
_CLASHES: tuple[frozenset[Sign], ...] = (
    frozenset({"apart", "together"}),
    frozenset({"amounts", "numbers"}),
    frozenset({"absolute", "relative"}),
)


def signed(*signs: Sign) -> Request:
    return Request(signs=frozenset(signs))


def join(lexicon: Lexicon, *parts: Request) -> Request | None:
    """None where two say the same kind of thing, since only a production can tell how they relate."""
    whole = NOTHING
    for part in parts:
        if whole is NOTHING or part is NOTHING:
            whole = part if whole is NOTHING else whole
        elif (both := _joined(lexicon, whole, part)) is None:
            return None
        else:
            whole = both
    return whole


def _joined(lexicon: Lexicon, left: Request, right: Request) -> Request | None:
    rival = not right.signs.isdisjoint(("versus", "also"))
    if left.measures and right.measures and not _adds_a_measure(left, right):
        return None
    if left.spans and right.spans:
        if not rival:
            return None
        start = lexicon.catalog.fiscal_year_start
        left = left._replace(spans=tuple(span.within(right.spans[0], start) for span in left.spans))
        right = right._replace(spans=tuple(span.within(left.spans[-1], start) for span in right.spans))
    kept = {only.pick.dimension for only in left.picks if not only.exclude}
    if not rival and any(only.pick.dimension in kept and not only.exclude for only in right.picks):
        return None
    if any(one and other and one != other for one, other in zip(left[_SINGLE:], right[_SINGLE:], strict=True)):
        return None
    both = Request(
        left.measures + right.measures,
        left.axes + tuple(axis for axis in right.axes if axis not in left.axes),
        left.picks + right.picks,
        left.spans + right.spans,
        left.bounds + right.bounds,
        left.signs | right.signs,
        left.throughout | right.throughout,
        left.about | right.about,
        left.roles | right.roles,
        left.aside | right.aside,
        left.where + right.where,
        left.within + tuple(axis for axis in right.within if axis not in left.within),
        left.notes | right.notes,
        left.grain or right.grain,
        left.among or right.among,
        left.basis or right.basis,
        left.ranking or right.ranking,
        left.deed or right.deed,
        left.why or right.why,
    )
    if both.deed and both.measures:
        done = [lexicon.doing(measure, both.deed) for measure in both.measures]
        if None in done:
            return None
        both = both._replace(measures=tuple(filter(None, done)), deed=None)
    return both if _agrees(lexicon, both) else None


def _adds_a_measure(left: Request, right: Request) -> bool:
    """One that came with its own conditions would be a second question."""
    return "also" in right.signs and not (
        right.picks or right.where or right.spans or right.axes or right.measures == left.measures
    )


def _agrees(lexicon: Lexicon, request: Request) -> bool:
    signs, timed = request.signs, bool(request.spans or request.grain)
    if any(clash <= signs for clash in _CLASHES):
        return False
    if request.spans and not signs.isdisjoint(("ever", "now")) and "versus" not in signs:
        return False
    if "last close" in signs and (request.grain or "trend" in signs):
        return False
    if "everywhere" in signs and any(o.pick.dimension in lexicon.places and not o.exclude for o in request.picks):
        return False
    # On a tape, the date of `loans issued in 2024 that are in default` is that of their issue.
    if "stated" in signs and timed and not any(each.happens and lexicon.is_lending(each) for each in request.measures):
        raise Unfit("The data does not say when a status was reached.|Les données ne datent pas un statut.")
    lasting = any(span.note not in ("asof", "end") for span in request.spans)
    during = bool(request.grain) or lasting
    for measure in request.measures:
        if not (lexicon.casts(measure, request.roles) and lexicon.is_about(measure, request.about)):
            return False
        if "total" in signs and len(request.measures) == 1 and lexicon.is_a_mean(measure):
            raise Unfit(
                "That column does not add up. Ask for its average or its median."
                "|Cette colonne ne s'additionne pas. Demandez sa moyenne ou sa médiane."
            )
        stock = lexicon.is_stock(measure) and not (lexicon.has_flow(measure) and "held" not in signs)
        if "running" in signs and stock and (timed or not measure.deed):
            raise Unfit(
                "That figure is a stock, and a running total is of a flow only."
                "|Cet indicateur est un stock, et seul un flux se cumule."
            )
        if not signs.isdisjoint(("end", "present")) and not _is_so(lexicon, measure, signs):
            return False
        accrued = lasting and "end" not in signs and any(map(lexicon.accrues, measure.names))
        if accrued or (during and stock and measure.happens):
            raise Unfit(
                "That figure is known only as it stood at a date, not as what was added during a period."
                "|Cet indicateur n'est connu qu'à une date, pas comme un flux sur une période."
            )
        if during and "held" in signs and measure.nouns and not (lexicon.is_stock(measure) or measure.happens):
            raise Unfit(
                "The data has what was added during a period, not what was held then."
                "|Les données comptent ce qui s'est ajouté sur une période, pas ce qui était détenu."
            )
    return True


def _is_so(lexicon: Lexicon, measure: Measure, signs: frozenset[Sign]) -> bool:
    """Only a stock has a closing value. An `active` loan or account is a kind of one."""
    stock = lexicon.is_stock(measure)
    if "present" in signs and not (
        stock and measure.nouns and measure.nouns[-1:] not in (LOAN, CARD, ACCOUNT, CUSTOMER)
    ):
        return False
    return stock or "end" not in signs
