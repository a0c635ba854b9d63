"""Thresholds, which groups pass or fail. `conditions.py` has those of single records."""

from dataclasses import replace
from decimal import Decimal

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Match
from iris_wot.language.numbers import BOUNDS, Amount, Relation
from iris_wot.questions.grammar.measures import as_a_count
from iris_wot.questions.grammar.rules import joined, rule, words
from iris_wot.questions.request import Bound, Request

_OPPOSITE: dict[str, Relation] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}


words("bound", ">", en="exceeding, north of, beyond, bigger than, larger than", fr="dépassant, au delà de, excédant")
words("bound", "<", en="smaller than, south of")
words(
    "bound",
    ">=",
    en="a minimum of, {equal to or|at or} {above|over|more than|greater than}, {greater|more} than or equal to",
    fr="au minimum, supérieur{|e|s|es} ou {égal|égale|égaux|égales} à",
)
words(
    "bound",
    "<=",
    en="a maximum of, {equal to or|at or} {below|under|less than}, less than or equal to, up to, not exceeding",
    fr="au maximum, inférieur{|e|s|es} ou {égal|égale|égaux|égales} à",
)
words("after", ">=", en="or greater")
words("exceeds", "high", en="{pass|cross}{|es|ed}, clear{|s|ed}, broke, {go|goes|went} {over|above}")


@rule("quantity", en="half a <scale> [<currency>]")
def half_of_a_scale(m: Match, scale: int, currency: str | None = None) -> Amount:
    """half a trillion dollars"""
    return Amount(
        Decimal(5).scaleb(scale - 1), Decimal(1).scaleb(scale - 1), "money" if currency else "plain", currency
    )


@rule(
    "limit",
    "<amount> | <bound> <year> | <year> <bound:after>",
    en="<amount> + | of <amount>",
    fr="(de | à) <amount>",
)
def a_limit(m: Match, amount: Amount | None = None, bound: Relation = "=", year: int = 0) -> tuple[Amount, ...] | None:
    """over 2 million | 200+"""
    amount = amount or Amount(Decimal(year), relation=bound)
    if m.text.endswith("+") and amount.relation == "=":
        amount = replace(amount, relation=">=")
    exact = amount.relation == "=" and any(word in m.text.lower() for word in ("exactly", "exactement"))
    return (amount,) if (amount.relation in BOUNDS or exact) and _is_a_level(amount) else None


def _is_a_level(amount: Amount) -> bool:
    return not amount.loose and amount.unit != "times"


@rule("limit", "(not | pas) <limit>", en="no <limit>")
def not_beyond(m: Match, limit: tuple[Amount, ...]) -> tuple[Amount, ...] | None:
    """not over 10%"""
    (first, *more) = limit
    return None if more or first.relation == "=" else (replace(first, relation=_OPPOSITE[first.relation]),)


@rule("limit", "(between | entre) <low:quantity> <and> <high:quantity>")
def between_two_levels(m: Match, low: Amount, high: Amount) -> tuple[Amount, ...] | None:
    """between 10 and 20 million

    The scale and unit of the second are the first's too, if it has none and is then still the lower.
    """
    power = Decimal(1)
    if high.unit in ("percent", "points"):
        power = Decimal("0.01") if high.unit == "percent" else high.step
    elif high.step > 1:
        power = Decimal(1000) ** -(-high.step.adjusted() // 3)
    if low.step <= 1 and low.unit in ("plain", "money") and low.value * power < high.value:
        low = replace(high, value=low.value * power)
    fits = low.value < high.value and _is_a_level(low) and _is_a_level(high)
    return (replace(low, relation=">="), replace(high, relation="<=")) if fits else None


@rule("limit", "<limit> (<and> | but | mais) <other:limit>")
def two_limits(m: Match, limit: tuple[Amount, ...], other: tuple[Amount, ...]) -> tuple[Amount, ...] | None:
    """above 5% and below 10%"""
    return limit + other if len(limit + other) == 2 else None


@rule("passes", "<exceeds> (<quantity> | <year>)", en="<exceeds> the <quantity> (mark | threshold | line)")
def goes_past(m: Match, exceeds: Way, quantity: Amount | None = None, year: int = 0) -> tuple[Amount, ...] | None:
    """exceeds 12%"""
    level = quantity or Amount(Decimal(year))
    fits = exceeds in ("high", "low") and _is_a_level(level)
    return (replace(level, relation=">" if exceeds == "high" else "<"),) if fits else None


@rule("passes", en="<do> not <passes>")
def does_not_go_past(m: Match, passes: tuple[Amount, ...]) -> tuple[Amount, ...] | None:
    """did not exceed 80"""
    return not_beyond(m, passes)


@rule("beyond", "[[<that>] <be> | stand{|s} at | comes to] <limit> | [<that>] <limit:passes>")
def is_beyond(m: Match, limit: tuple[Amount, ...]) -> tuple[Amount, ...]:
    """is above 5%"""
    return limit


def bounded(request: Request, limit: tuple[Amount, ...]) -> Request | None:
    if len(request.measures) != 1 or request.bounds or request.ranking or set(request.axes) - set(request.within):
        return None
    own = as_a_count(request.measures[0])
    if own != request.measures[0] and any(amount.step >= 10**6 or amount.currency for amount in limit):
        return None  # `over 10m in loans` is no number of them
    return request._replace(measures=(own,), bounds=tuple(Bound(amount, own) for amount in limit))


@rule(
    "test",
    "[<a>] <phrase> [:] <limit:beyond> | <limit> [<of> | in | en] [still | encore] <phrase:measure>",
    en="<limit> worth of <phrase:measure>",
)
def measure_and_limit(m: Match, phrase: Request, limit: tuple[Amount, ...]) -> Request | None:
    """a default rate above 15% | more than 80 loans"""
    own = phrase.measures[0]
    if len(own.nouns) == 1 and not (own.aspects or own.deed) and _opens_with_a_thing(m):
        return None  # `loans over 100,000` are single loans
    return bounded(phrase, limit)


def _opens_with_a_thing(m: Match) -> bool:
    edges = m.world.vocabulary.metrics.edges(m.tokens[m.start : m.end])
    return any(edge.category == "thing" and not edge.start for edge in edges)


@rule("test", "<quantity> <measure> <after> | <quantity> <after> <measure>")
def limit_around_a_measure(m: Match, quantity: Amount, measure: Request, after: Relation) -> Request | None:
    """200 loans or more"""
    return bounded(measure, (replace(quantity, relation=after),)) if after in BOUNDS else None


@rule("test", "<test> [,] <and> <other:test>")
def two_tests(m: Match, test: Request, other: Request) -> Request | None:
    """more than 80 loans and a default rate below 10%"""
    both = None if test.picks or test.spans or other.picks else joined(m, test, other._replace(measures=()))
    return both and both._replace(measures=test.measures + other.measures)
