"""Choosing among groups: a top or bottom N, and thresholds. Both need groups, so both hang on a dimension."""

from dataclasses import replace
from decimal import Decimal
from typing import Any, cast

from iris_wot.language.grammar import Match
from iris_wot.language.numbers import BOUNDS, Amount, Relation
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.measures import amount_of, as_a_count
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.request import NOTHING, Bound, Ranking, Request, signed
from iris_wot.reports.claims.prose.directions import Way
from iris_wot.warehouse.catalog import PERIOD

_OPPOSITE: dict[str, Relation] = {">": "<=", ">=": "<", "<": ">=", "<=": ">"}

words("highest", "first", en="first", fr="premi{er|ère|ers|ères}, top")
words("highest", "last", fr="derni{er|ère|ers|ères}")
words("highest", "good", en="best performing, top performing")
words("highest", "bad", en="worst performing")
words("highest", "many", en="most active")
words("last_of_all", Ranking("last"), en="last")
words("leads", Ranking("first"), en="lead{|s}, led, {come|comes|came} out on top")
words("riskiest", "bad", en="riskiest, most risky", fr="plus risqué{|e|s|es}")
words("riskiest", "good", en="safest, least risky", fr="moins risqué{|e|s|es}")


@rule("superlative", "<highest> | <riskiest>")
def superlative(m: Match, highest: Way | None = None, riskiest: Way = "bad") -> Ranking:
    """largest | riskiest"""
    return Ranking(highest or riskiest, risk=highest is None)


@rule(
    "rank",
    "<superlative> [<integer>] | <integer> <superlative>",
    en="single <superlative> | top <integer> <superlative>",
)
def how_many_and_which_end(m: Match, superlative: Ranking, integer: int | None = None) -> Ranking | None:
    """top 5 | three largest"""
    return superlative._replace(keep=integer) if integer != 0 else None


@rule("some_groups", "[<integer>] (<dimension> | <grain>)")
def a_number_of_groups(m: Match, integer: int | None = None, **parts: Any) -> tuple[Request, int | None] | None:
    """three regions | month"""
    (axis,) = parts.values()
    if integer == 0 or (isinstance(axis, Axis) and axis.adjective):
        return None
    if isinstance(axis, Axis):
        return Request(axes=(axis.name,)), integer or (None if axis.plural else 1)
    return Request(axes=(PERIOD,), grain=axis), integer or (None if m.text.endswith("s") and m.text != "mois" else 1)


@rule(
    "ranked",
    "[<det>] <rank> <some_groups>",
    en="[<det>] <rank> <where:modifier> <some_groups>",
    fr="[<det>] <some_groups> <the> <rank> | [<det>] <rank> des <some_groups>",
)
def ranked_groups(
    m: Match, rank: Ranking, some_groups: tuple[Request, int | None], where: Request | None = None
) -> Request | None:
    """the top 5 branches | les 3 agences les plus importantes"""
    axis, count = some_groups
    said = m.text.lower()
    if (rank.keep and count not in (None, 1)) or (axis.grain and any(w in said for w in ("first", "prem", "dern"))):
        return None
    return joined(m, axis._replace(ranking=rank._replace(keep=rank.keep or count)), where)


phrasing("ranked", "ranked_somewhere", "top 3 banks in Texas", "<ranked> <adjunct>")
words(
    "on",
    en="by, on, for, in, {ranked|sorted|ordered|measured} {by|on}, in terms of, based on, according to",
    fr="par, en, selon, pour, en termes de, classé{|e|s|es} par",
)


def ranking_by(m: Match, groups: Request, phrase: Request) -> Request | None:
    """The first measure after the ranking word is the one that ranks."""
    assert groups.ranking
    if phrase.ranking or groups.ranking.measure:
        return None
    return joined(m, groups._replace(ranking=groups.ranking._replace(measure=phrase.measures[0])), phrase)


@rule("selection", "<ranked> <on> <phrase>")
def ranked_by(m: Match, ranked: Request, phrase: Request) -> Request | None:
    """top 5 branches by amount disbursed"""
    return ranking_by(m, ranked, phrase)


@rule("selection", "[<det>] <rank> <on> <phrase>")
def ranked_with_no_groups(m: Match, rank: Ranking, phrase: Request) -> Request | None:
    """top 5 by deposits"""
    return ranking_by(m, Request(ranking=rank), phrase) if rank.keep else None


@rule(
    "extreme",
    "[<the>] (<superlative> <measures> | <most> [<of>] <measures>)",
    en="[the] <most> in <measures> | the <most> (amount | number) of <measures>",
    fr="<the> <measures> <the> <superlative>",
)
def the_most_of(m: Match, measures: Request, superlative: Ranking | None = None, most: Way = "high") -> Request | None:
    """the most loans | le taux de défaut le plus élevé

    `the largest loan` is one record, and no total.
    """
    own = measures.measures[0]
    bare = len(own.nouns) == 1 and not own.aspects
    said = {token.text for token in m.tokens[m.start : m.start + 3]}
    if (bare and (superlative or said & {"in", "amount"})) or said & {"first", "premier", "dernier"}:
        return None
    ranking = superlative or Ranking(cast(Way, {"high": "many", "low": "few"}.get(most, most)))
    own = as_a_count(own)
    return measures._replace(measures=(own, *measures.measures[1:]), ranking=ranking._replace(measure=own))


words("bound", ">", en="exceeding, north of, beyond, bigger than, larger than", fr="dépassant")
words("bound", "<", en="smaller than")
words("bound", "<=", en="up to")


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


@rule("limit", "(not | pas) <limit>")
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


@rule("passes", "<exceeds> (<quantity> | <year>)")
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
    if len(request.measures) != 1 or request.bounds or request.ranking or request.axes:
        return None
    own = as_a_count(request.measures[0])
    if own != request.measures[0] and any(amount.step >= 10**6 or amount.currency for amount in limit):
        return None  # `over 10m in loans` is no number of them
    return request._replace(measures=(own,), bounds=tuple(Bound(amount, own) for amount in limit))


@rule(
    "test",
    "[<a>] <phrase> [:] <limit:beyond> | <limit> [<of> | in | en] <phrase:measure>",
    en="<limit> worth of <phrase:measure>",
)
def measure_and_limit(m: Match, phrase: Request, limit: tuple[Amount, ...]) -> Request | None:
    """a default rate above 15% | more than 80 loans"""
    return bounded(phrase, limit)


@rule("test", "<quantity> <measure> <after> | <quantity> <after> <measure>")
def limit_around_a_measure(m: Match, quantity: Amount, measure: Request, after: Relation) -> Request | None:
    """200 loans or more"""
    return bounded(measure, (replace(quantity, relation=after),)) if after in BOUNDS else None


@rule("test", "<test> [,] <and> <other:test>")
def two_tests(m: Match, test: Request, other: Request) -> Request | None:
    """more than 80 loans and a default rate below 10%"""
    both = None if test.picks or test.spans or other.picks else joined(m, test, other._replace(measures=()))
    return both and both._replace(measures=test.measures + other.measures)


phrasing("feat", "a_test_or_an_extreme", "the most loans", "<test> | <extreme>")
words(
    "have",
    en="ha{ve|s|d|ving}, hold{|s|ing}, held, {operat|manag}{e|es|ed|ing}, run{|s}, ran, "
    "{show|record|report|post|own}{|s|ed}, "
    "saw, see, boast{|s}, {sit|sits|sitting} on, carr{y|ies|ied}, reach{|ed}, {is|are} home to, host{|s}, keep{|s}",
    fr="a, ont, ayant, avai{t|ent}, {a|ont} eu, {compt|affich|présent|enregistr|exploit}{e|ent|ant|ait|aient}, "
    "détien{t|nent}, détenant, possède{|nt}",
)


@rule("does", en="[<do>] <passes> [in | of] <phrase:measure>", fr="<passes> [de | en] <phrase:measure>")
def passes_a_level(m: Match, passes: tuple[Amount, ...], phrase: Request) -> Request | None:
    """fell short of 100 cards"""
    return bounded(phrase, passes)


@rule("does", en="<be> <limit> (in | on | for | of) <phrase>")
def is_at_a_level(m: Match, limit: tuple[Amount, ...], phrase: Request) -> Request | None:
    """are above 5% on default rate"""
    return bounded(phrase, limit)


@rule("does", "<have> <feat>", en="(have | has) had <feat>")
def has_a_feat(m: Match, feat: Request) -> Request:
    """has the most loans"""
    return feat


@rule("does", "[<do> | ayant] <deed> <feat>", en="<feat> <be> <deed:done>")
def did_a_feat(m: Match, deed: str, feat: Request) -> Request | None:
    """issued the fewest cards"""
    # `received the most in disbursements` says the one thing twice.
    twice = deed == "borrow" and feat.measures[0].deed in ("lend", "disburse")
    if twice:
        return feat._replace(measures=(feat.measures[0]._replace(deed=deed),)) if len(feat.measures) == 1 else None
    done = joined(m, feat, Request(deed=deed))
    if not done or len(done.measures) != 1:
        return None
    (own,) = done.measures
    ranking = done.ranking and done.ranking._replace(measure=own)
    return done._replace(ranking=ranking, bounds=tuple(bound._replace(measure=own) for bound in done.bounds))


@rule(
    "does",
    "[<do> | ayant] <deed> [<bank>] (<limit> | [<the>] <most> [money])",
    fr="(<do> | ayant) <the> <most> <deed>",
)
def did_an_amount(m: Match, deed: str, limit: tuple[Amount, ...] = (), most: Way = "high") -> Request | None:
    """lent the most | disbursed over 2 million"""
    amount = amount_of(m, deed) if deed != "make" and (limit or deed != "grant") else None
    if not amount or limit:
        return amount and bounded(amount, limit)
    return amount._replace(ranking=Ranking(most, measure=amount.measures[0]))


@rule(
    "does",
    en="<be> [the] <superlative> [<on> <phrase>]"
    " | (rank{|s|ed} | come{|s} | came) (<superlative> | <superlative:last_of_all>) <on> <phrase>"
    " | <superlative:leads> <on> <phrase>",
    fr="<be> <the> <superlative> [<on> <phrase>]",
)
def is_the_most(m: Match, superlative: Ranking, phrase: Request | None = None) -> Request | None:
    """is the riskiest | ranks highest on deposits"""
    return ranking_by(m, Request(ranking=superlative), phrase) if phrase else Request(ranking=superlative)


phrasing(
    "having",
    "groups_described",
    "with the most loans | whose default rate exceeds 12%",
    "[<that>] <does>",
    en="(with | where | whose | in which) <feat> | where [we] <does>",
    fr="(avec | dont | où) <feat> | où [le] on <does>",
)


def selecting(
    m: Match, groups: tuple[Request, int | None], said: Request, *more: Any, doer: bool = True
) -> Request | None:
    """Groups, and what is said of them. They are the doer of its verb."""
    axis, count = groups
    if said.ranking:
        said = said._replace(ranking=said.ranking._replace(keep=count))
    elif count not in (None, 1):
        return None
    return joined(m, axis, said, Request(roles=frozenset({("by", axis.axes[0])})) if doer else NOTHING, *more)


@rule(
    "selection",
    "[<det>] <some_groups> [<adjunct>] <having>",
    en="(any | all [the] | only [the | those] | those | every) <some_groups> [<adjunct>] <having>",
)
def groups_that(m: Match, some_groups: tuple[Request, int | None], having: Request, **parts: Any) -> Request | None:
    """regions with more than 80 loans"""
    return selecting(m, some_groups, having, *parts.values())


@rule("selection", "<ranked> <having>")
def top_groups_with(m: Match, ranked: Request, having: Request) -> Request | None:
    """top 3 regions with the most loans"""
    assert ranked.ranking
    if not having.ranking or ranked.ranking.way != "first":
        return None
    return joined(
        m, ranked._replace(ranking=None), having._replace(ranking=having.ranking._replace(keep=ranked.ranking.keep))
    )


@rule("selection", "<phrase> (<of> | <at>) <selection>")
def a_measure_of_some_groups(m: Match, phrase: Request, selection: Request) -> Request | None:
    """default rate of the region with the most loans

    A total of several would add them up, which no query does.
    """
    several = not (selection.ranking and selection.ranking.keep == 1)
    if phrase.axes or (several and (selection.bounds or phrase.signs & {"total", "together"})):
        return None
    both = joined(m, phrase._replace(measures=()), selection)
    return both and both._replace(measures=phrase.measures + selection.measures)


@rule("selection", "<phrase> (<of> | <at>) <ranked>")
def a_measure_of_the_top(m: Match, phrase: Request, ranked: Request) -> Request | None:
    """deposits of the top 5 banks"""
    assert ranked.ranking
    fits = ranked.ranking.way in ("first", "last") and not phrase.signs & {"total", "together"}
    return ranking_by(m, ranked, phrase) if fits and m.world.unit(phrase.measures[0].names) != "percent" else None


@rule(
    "afterword",
    "[<only> | <keep>] [<det>] <rank> [one{|s}] [<only>]",
    en="<only> <keep> [<det>] <rank> | <keep> <only> [<det>] <rank>",
)
def only_the_top(m: Match, rank: Ranking) -> Request | None:
    """top 5 | just the top one"""
    return Request(ranking=rank) if rank.keep else None


@rule("afterword", "[<only>] [<det>] <rank> <on> <measure>", fr="<the> <superlative> <on> <measure>")
def only_the_top_by(
    m: Match, measure: Request, rank: Ranking | None = None, superlative: Ranking | None = None
) -> Request | None:
    """top 5 by deposits | le premier par dépôts"""
    rank = rank or (superlative and superlative._replace(keep=1))
    plain = not (measure.picks or measure.spans or measure.axes)
    return Request(ranking=rank._replace(measure=measure.measures[0])) if rank and rank.keep and plain else None


words("keep", en="keep, show{| me}, give me, limit{| it} to", fr="garde{|r|z}, montre{|r|z}")


@rule(
    "afterword",
    "[<keep>] [<only>] [<keep>] (those | ceux | celles) (<having> | <limit>)",
    en="[<only>] where <having:test>",
    fr="<only> si <having:test>",
)
def only_those(m: Match, having: Request | None = None, limit: tuple[Amount, ...] = ()) -> Request | None:
    """only those above 5% | those with more than 80 loans"""
    if having:
        return having._replace(measures=()) if having.bounds else None
    return Request(bounds=tuple(map(Bound, limit)))


@rule(
    "afterword",
    "(sorted | ranked | ordered | classé{|e|s|es} | trié{|e|s|es}) <downward> | <downward> | ranked | sorted",
)
def largest_first(m: Match) -> Request:
    """highest first

    Rows come in that order anyway.
    """
    return signed("split")


words(
    "downward",
    en="{|from }{highest|largest|high} to {lowest|smallest|low}, {highest|largest|biggest} first, "
    "{|in }descending{| order}",
    fr="par ordre décroissant, du plus grand au plus petit",
)
