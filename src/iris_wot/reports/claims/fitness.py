"""Clauses whose words fit a metric, and mean another: `the largest region` of a rate, `credit quality fell`."""

from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.clauses import Clause
from iris_wot.reports.claims.frame import Frame, Reading
from iris_wot.reports.claims.metrics import NARROWING, Need
from iris_wot.reports.claims.terms import Term, matches

_BOUNDARY = ("verb", "portion", "reach", "sums", "amount", "comma", "at", "all", "both", "none")


def check_fit(frame: Frame, readings: list[Reading]) -> None:
    for check in (_direction, _size, _basis, _stock, _flow):
        if why := check(frame):
            raise Unverifiable(why)
    if any(reading.claim.of.top for reading in readings):
        _check_leaders(frame)
    query = frame.world.calendar.query
    shown = any(term.value == "shown" for term in frame.clause.find("the", "noun")) and frame.clause.has("group")
    if shown and (query.rank or query.thresholds) and any(not (r.claim.of.keys or r.claim.of.along) for r in readings):
        raise Unverifiable("It may mean the groups shown, and the total is of all. Say `the top 3`, or name them.")


def _direction(frame: Frame) -> str | None:
    clause = frame.clause
    ways = [term.value for term in clause.terms if term.kind in ("move", "compare", "lead")]
    ways += [place.way for term in clause.terms if term.kind == "order" for place in term.value]
    upside_down = clause.has("inverse") or (clause.has("healthy") and frame.definition.worse == "high")
    unclear = upside_down and {"high", "low"} & set(ways)
    return "It is not clear whether the figure is higher or better. Name it, and say which." if unclear else None


def _size(frame: Frame) -> str | None:
    clause, ratio = frame.clause, frame.definition.kind == "ratio"
    if ratio and clause.has("(order | best) size (group | best) (?! by | on | in | metric | facet)"):
        return "It ranks groups by their size, and gives a rate or an average."
    one = not ratio and clause.has("size thing (?! topic | book | facet | metric | thing)")
    return "It speaks of how large each one is, and the data has their sum or number." if one else None


def _basis(frame: Frame) -> str | None:
    """What a rate is a share of."""
    clause, metric = frame.clause, frame.definition
    if metric.kind != "ratio" or metric.unit != "percent" or not clause.has("amount"):
        return None
    facets, topics = ({term.value for term in clause.find(kind)} for kind in ("facet", "topic"))
    lent = any(t.value in ("lend", "owe") and clause.before(t, "amount of the?") for t in clause.find("topic"))
    if metric.per == "1":
        of_money = clause.has("amount of") and ("money" in facets or lent or _of_a_sum(frame))
        return f"The {metric.label.en} is by number, and this is a share of money." if of_money else None
    if "count" in facets or clause.has("amount of thing thing"):
        return f"The {metric.label.en} is by amount, and this is a share by number."
    named = any(frame.metric in term.value.metrics for term in clause.find("metric"))
    narrowed = len(topics & NARROWING) > 1
    if metric.where and (topics or clause.has("metric")) and not (named or narrowed):
        return f"The {metric.label.en} is a share of only some of the rows, and this does not say which."
    return None


def _stock(frame: Frame) -> str | None:
    """A snapshot says nothing of the time before it."""
    clause, world = frame.clause, frame.world
    if not frame.is_stock or not clause.has("period | span | window"):
        return None
    verbs = clause.find("verb")
    done = any(t.value == "became" or (t.value == "doing" and clause.after(t, "topic? amount")) for t in verbs)
    if done and not clause.has("order | move"):
        return "It speaks of what happened during a period, and the data has only standings at a date."
    mean = clause.has("average") and frame.definition.kind == "ratio"
    mean = mean and "average" not in world.binder.profiles[frame.metric].core
    if mean or (clause.has("throughout") and not world.calendar.steps):
        return "It speaks of the whole of a period, and the data has only its close."
    return None


def _flow(frame: Frame) -> str | None:
    """Where the catalog has a book, `the portfolio` is that, and not what was added to it."""
    clause, catalog = frame.clause, frame.world.cells.catalog
    booked = clause.has("(own | the | it) book (of entity)? (verb | reach | move) | thing on (it | the) book")
    if booked and not (clause.has("topic") or frame.is_stock) and any(map(catalog.is_stock, catalog.metrics)):
        return f"It speaks of the book, and this run has the {frame.definition.label.en}."
    return None


def _of_a_sum(frame: Frame) -> bool:
    metrics = frame.world.cells.catalog.metrics
    named = (term for term in frame.clause.find("metric") if frame.clause.before(term, "amount of the?"))
    return any(metrics[name].unit == "money" for term in named for name in term.value.metrics)


def _check_leaders(frame: Frame) -> None:
    """Leaders that no one names are picked by the clause's metric, so their own phrase must allow that one."""
    for term in (term for term in frame.clause.terms if term.kind in ("order", "best")):
        phrase = _phrase(frame.clause, term)
        way = (term.value[0] if term.kind == "order" else term.value).way
        described = way in ("high", "low") and matches(phrase, "group | topic | thing | metric | facet | best size")
        if (described or matches(phrase, "risk")) and frame.metric not in frame.world.binder.bind(phrase, Need()):
            raise Unverifiable("It picks its groups by one metric and states another. Name the groups.")


def _phrase(clause: Clause, term: Term) -> list[Term]:
    terms, at = clause.terms, clause.terms.index(term)
    start = max((place + 1 for place in range(at) if terms[place].kind in _BOUNDARY), default=0)
    for end in range(at + 1, len(terms)):
        if terms[end].kind in _BOUNDARY or (terms[end].kind == "the" and terms[end - 1].kind == "group"):
            return terms[start:end]
    return terms[start:]
