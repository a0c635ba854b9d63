"""Clauses whose words fit a metric, and mean another: `the largest region` of a rate, `credit quality fell`."""

from iris_wot.reports.claims.clauses import Clause
from iris_wot.reports.claims.frame import Frame, Reading
from iris_wot.reports.claims.language import Unverifiable
from iris_wot.reports.claims.metrics import Need
from iris_wot.reports.claims.terms import Term, matches

_BOUNDARY = ("verb", "portion", "reach", "sums", "amount", "comma", "at", "all", "both", "none")


def check_fit(frame: Frame, readings: list[Reading]) -> None:
    clause, metric = frame.clause, frame.world.cells.catalog.metrics[frame.metric]
    ways = [term.value for term in clause.terms if term.kind in ("move", "compare", "lead")]
    ways += [place.way for term in clause.terms if term.kind == "order" for place in term.value]
    upside_down = clause.has("inverse") or (clause.has("healthy") and metric.worse == "high")
    if upside_down and {"high", "low"} & set(ways):
        raise Unverifiable("It is not clear whether the figure is higher or better. Name it, and say which.")
    if metric.kind == "ratio" and clause.has("(order | best) size (group | best) (?! by | on | in | metric | facet)"):
        raise Unverifiable("It ranks groups by their size, and gives a rate or an average.")
    by_number = metric.kind == "ratio" and metric.unit == "percent" and metric.per in (None, "", "1")
    of_money = any(term.value == "money" for term in clause.terms if term.kind == "facet") or any(
        term.value in ("lend", "owe") and clause.before(term, "amount of the?") for term in clause.find("topic")
    )
    if by_number and clause.has("amount of") and (of_money or _of_a_sum(frame)):
        raise Unverifiable(f"The {metric.label.en} is by number, and this is a share of money.")
    if any(reading.claim.of.top for reading in readings):
        _check_leaders(frame)


def _of_a_sum(frame: Frame) -> bool:
    metrics = frame.world.cells.catalog.metrics
    named = (term for term in frame.clause.find("metric") if frame.clause.before(term, "amount of the?"))
    return any(metrics[name].unit == "money" for term in named for name in term.value.metrics)


def _check_leaders(frame: Frame) -> None:
    """Leaders that no one names are picked by the clause's metric, so their own phrase must allow that one."""
    for term in (term for term in frame.clause.terms if term.kind in ("order", "best")):
        phrase = _phrase(frame.clause, term)
        way = (term.value[0] if term.kind == "order" else term.value).way
        described = matches(phrase, "group | topic | thing | metric | facet") or matches(phrase, "best size")
        if described and way in ("high", "low") and frame.metric not in frame.world.binder.bind(phrase, Need()):
            raise Unverifiable("It picks its groups by one metric and states another. Name the groups.")


def _phrase(clause: Clause, term: Term) -> list[Term]:
    terms, at = clause.terms, clause.terms.index(term)
    start = max((place + 1 for place in range(at) if terms[place].kind in _BOUNDARY), default=0)
    for end in range(at + 1, len(terms)):
        if terms[end].kind in _BOUNDARY or (terms[end].kind == "the" and terms[end - 1].kind == "group"):
            return terms[start:end]
    return terms[start:]
