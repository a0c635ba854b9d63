"""What formulas are made of. A `formula` is a measure that words make up, and an `operand` any measure inside one."""

from collections.abc import Iterable

from iris_wot.language.grammar import Match, Unfit
from iris_wot.language.metrics import AMOUNT
from iris_wot.language.names import Fit
from iris_wot.questions.dating import as_tests
from iris_wot.questions.formulas import SIZE, Cut, Formula, filter_of, rebased, term_of
from iris_wot.questions.grammar.phrases import several_measures
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import NOTHING, Request
from iris_wot.warehouse.terms import Filtered, Term
from iris_wot.wot.agent.desk import Stop


def made(m: Match, terms: Iterable[Term], rest: Request = NOTHING) -> Request | None:
    """`rest`, with the measure that may be any of those terms. Where the algebra refuses them all, it says why."""
    if m.world.has_name(m.tokens[m.start : m.end]):
        return None
    names, refusal = set(), ""
    for term in terms:
        try:
            names.add(term if isinstance(term, str) else Formula.of(term, m.world.source, m.language))
        except Stop as stop:
            refusal = stop.reason.replace("|", "/")
    if refusal and not names:
        raise Unfit(f"{refusal}|{refusal}")
    return rest._replace(measures=(Measure(frozenset(names)),)) if names else None


def terms_of(request: Request) -> list[Term]:
    return [term_of(name) for name in sorted(request.measures[0].names)] if len(request.measures) == 1 else []


def is_bare(request: Request) -> bool:
    """`loans` may be their number or their amount."""
    return bool(request.measures[0].nouns) and not request.measures[0].aspects


def as_amounts(m: Match, request: Request) -> Request:
    """The money that some things are: what is outstanding on them, or else what was lent."""
    own, find = request.measures[0], m.world.vocabulary.metrics.find
    facts = {m.world.catalog.metrics[name].fact for name in own.names}
    found = (find(own.nouns, AMOUNT, "outstanding"), find(own.nouns, AMOUNT), find((), "lend", AMOUNT))
    names = frozenset(name for each in found for name in each if m.world.catalog.metrics[name].fact in facts)
    return request._replace(measures=(Measure(names),)) if is_bare(request) and names else request


def selects(request: Request) -> bool:
    return bool(request.picks or request.where)


def selecting(terms: Iterable[Term], request: Request) -> list[Term]:
    """Each under the request's filters, as its own. None where one of those would first have to be asked about."""
    dated = [test for only in request.picks for test in as_tests(only)]
    request = request._replace(picks=tuple(o for o in request.picks if not as_tests(o)), where=(*request.where, *dated))
    picks = [only.pick for only in request.picks]
    if any(pick.either or pick.fit == Fit.GUESS or isinstance(pick.dimension, Cut) for pick in picks):
        return []
    filters = tuple(filter_of(*only) for only in request.picks)
    return [Filtered(of=term, filters=filters, where=request.where) if selects(request) else term for term in terms]


def own_terms(m: Match, request: Request) -> list[Term]:
    """Its measure under its own filters."""
    return selecting(terms_of(request), sized(m, request, request))


def sized(m: Match, request: Request, of: Request) -> Request:
    """A formula cannot wait to be told which column a size is."""
    facts = {m.world.catalog.metrics[name].fact for each in of.measures for name in each.names}
    sizes = [name for fact in facts for name in m.world.sizes(fact)]
    size = sizes[0] if len(sizes) == 1 else SIZE
    return request._replace(where=tuple(t.model_copy(update={"column": t.column or size}) for t in request.where))


def beside(request: Request, filters: bool = True) -> Request:
    """What an operand's words say of the whole question: its period, its steps and perhaps its filters."""
    rest = request._replace(measures=(), signs=request.signs - {"total"})
    return rest if filters else rest._replace(picks=(), where=(), about=frozenset(), roles=frozenset())


@rule("operand", "[<det>] <measure> | [<det>] <measure:formula>", en="[<det>] <measure> <done>")
def an_operand(m: Match, measure: Request, done: str | None = None) -> Request | None:
    """the amount lent"""
    whole = joined(m, measure, Request(deed=done))
    return whole if whole and len(whole.measures) == 1 and whole.measures[0].names else None


@rule("measure", "\\( (<body:phrase> | <body:narrowed>) \\)")
def in_brackets(m: Match, body: Request) -> Request | None:
    """(amount lent in Prague)

    Its filters are its own.
    """
    before = m.tokens[m.start - 1].text if m.start else ""
    if len(body.measures) != 1 or body.spans or body.grain or set(body.axes) - set(body.within) or before == ")":
        return None
    terms = own_terms(m, body)
    if body.basis:
        terms = [rebased(term, term_of(name)) for term in terms for name in sorted(body.basis.names)]
    rest = beside(body, filters=False)._replace(basis=None)
    return None if body.signs - {"total", "over"} else made(m, terms, rest)


phrasing("narrowed", "narrowed_further", "amount lent, in Prague", "(<phrase> | <narrowed>) , <adjunct>")


@rule("measures", "<formula> [(, | [,] <plus>) [<det>] <measures>]")
def a_formula(m: Match, formula: Request, measures: Request | None = None) -> Request | None:
    """loans per account | loans per account and default rate"""
    if not measures:
        return formula
    one_thing = is_bare(measures) and not says(m, "and", "et") and not m.tokens[m.end - 1].text.endswith("s")
    return None if one_thing else several_measures(m, formula, measures)


@rule("formula", en="<modifier> <formula>")
def modified_formula(m: Match, modifier: Request, formula: Request) -> Request | None:
    """monthly share of loans in status D

    Values before a share are whose share it is, and before a ratio they belong to its first operand.
    """
    return None if modifier.picks else joined(m, modifier, formula)


@rule("measures", "<one:measure> (, | [,] <plus> | <versus>) [<det>] (<other:measure> | <other:own_measures>)")
def each_with_its_own_filter(m: Match, one: Request, other: Request) -> Request | None:
    """stage 2 provisions and stage 3 provisions

    Only for states. `Lyon deposits and Paris deposits` are one figure in two places.
    """
    picks = [only.pick for each in (one, other) for only in each.picks]
    if not (other.picks or other.measures[1:]) or not picks or not all(m.world.is_state(p.dimension) for p in picks):
        return None
    first, rest = (
        each if each.measures[1:] else made(m, own_terms(m, each), beside(each, False)) for each in (one, other)
    )
    both = first and rest and joined(m, first, rest._replace(measures=()))
    return both._replace(measures=both.measures + rest.measures) if both and rest else None


@rule("own_measures", "<one:measure> (, | [,] <plus>) [<det>] <other:measure>")
def two_with_their_own_filters(m: Match, one: Request, other: Request) -> Request | None:
    """stage 2 provisions and stage 3 provisions"""
    return each_with_its_own_filter(m, one, other)


@rule("measure", en="balance{|s}", fr="solde{|s}")
def a_balance(m: Match) -> Request | None:
    """balance

    It fits every balance, so what else is said must tell which, or IRIS asks.
    """
    catalog, after = m.world.catalog, m.world.vocabulary.phrases.edges(m.tokens[m.end : m.end + 5])
    if any(edge.category == "name" and 0 < edge.start < 3 and m.world.kind_of(edge.value) for edge in after):
        return None  # see `balance_of_a_product`
    if any(m.world.has_name(m.tokens[at : m.end]) for at in range(max(0, m.start - 3), m.start)):
        return None
    names = frozenset(
        name
        for name, each in catalog.metrics.items()
        if each.kind == "sum" and not (each.where or each.derived) and each.label.en.endswith("balance")
    )
    return Request((Measure(names),)) if names and not m.world.vocabulary.metrics.find(("balance",)) else None
