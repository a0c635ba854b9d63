"""A top or bottom N. It needs groups, so it hangs on a dimension."""

from typing import Any, cast

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Match
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.measures import amount_of, as_a_count
from iris_wot.questions.grammar.rules import joined, rule, words
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import NOTHING, Ranking, Request
from iris_wot.warehouse.catalog import PERIOD

words("highest", "first", en="first, number one, no 1, # 1", fr="premi{er|ère|ers|ères}, top")
words("highest", "last", fr="derni{er|ère|ers|ères}")
words("highest", "good", en="best performing, top performing")
words("highest", "bad", en="worst performing")
words("highest", "many", en="most active", fr="plus acti{f|fs|ve|ves}")
words("highest", "few", en="least active", fr="moins acti{f|fs|ve|ves}")
words("highest", "small", en="thinnest, tiniest")
words("highest", "big", en="most important")
words("highest", "high", en="highest ranked, top ranked", fr="plus grosse{|s}")
words("last_of_all", Ranking("last"), en="last")
words(
    "leads",
    Ranking("first"),
    en="lead{|s}{| the way}, led{| the way}, {come|comes|came} out on top, "
    "{top|tops|topped} the {list|table|ranking}, dominate{|s}",
    fr="{arrive|arrivent|est|sont} en tête",
)
words("leads", Ranking("last"), en="bring{|s} up the rear, trail{|s}, {is|are} at the bottom")
words("riskiest", "bad", en="riskiest, most risky", fr="plus risqué{|e|s|es}")
words("riskiest", "good", en="safest, least risky", fr="moins risqué{|e|s|es}")
words(
    "on",
    en="by, on, for, in, {ranked|sorted|ordered|measured} {by|on}, in terms of, based on, according to",
    fr="par, en, selon, pour, en termes de, classé{|e|s|es} par",
)
words(
    "keep",
    en="cut it to, I only {want|need}, keep, show{| me}, give me, limit{| it} to",
    fr="garde{|r|z}, montre{|r|z}",
)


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


@rule("some_groups", "[<integer>] (<dimension> | <grain>)", en="(single | individual) (<dimension> | <grain>)")
def a_number_of_groups(m: Match, integer: int | None = None, **parts: Any) -> tuple[Request, int | None] | None:
    """three regions | month

    Where one word is both numbers, as `pays` is, the word before it tells.
    """
    (axis,) = parts.values()
    before = m.tokens[m.start - 1].text if m.start and not integer else ""
    if isinstance(axis, Axis) and before in (("quel", "quelle", "le") if axis.plural else ("quels", "quelles", "les")):
        return None
    if integer == 0 or (isinstance(axis, Axis) and axis.adjective):
        return None
    if isinstance(axis, Axis):
        return Request(axes=(axis.name,)), integer or (None if axis.plural else 1)
    return Request(axes=(PERIOD,), grain=axis), integer or (None if m.text.endswith("s") and m.text != "mois" else 1)


@rule(
    "ranked",
    "[<det>] <rank> <some_groups>",
    en="[<det>] <rank> <where:modifier> <some_groups> | <where:owner> <rank> <some_groups>",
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


@rule("ranked", "<ranked> <adjunct>")
def ranked_somewhere(m: Match, ranked: Request, adjunct: Request) -> Request | None:
    """top 3 banks in Texas | top 2 banks per state"""
    return None if adjunct.basis else joined(m, ranked, adjunct)


def is_a_ratio(m: Match, measure: Measure | None, per: Request) -> bool:
    """Where it chooses other groups, a sum `per bank` is a ratio, and no breakdown by bank."""
    if not (measure and per.axes and ("per", "") in per.roles):
        return False
    counted = any(per.axes[0] in m.world.groups_counted(m.world.measure(n)) for n in m.world.vocabulary.metrics.things)
    return counted and all(m.world.catalog.metrics[name].additive for name in measure.names)


def ranking_by(m: Match, groups: Request, phrase: Request) -> Request | None:
    """The first measure after the ranking word is the one that ranks."""
    assert groups.ranking
    if phrase.ranking or groups.ranking.measure or is_a_ratio(m, phrase.measures[0], phrase):
        return None
    return joined(m, groups._replace(ranking=groups.ranking._replace(measure=phrase.measures[0])), phrase)


@rule("selection", "<ranked> [, | : | -] <on> <phrase>")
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


@rule(
    "afterword",
    "[<only> | <keep>] [<det>] <rank> [one{|s}] [<only>]",
    en="<only> <keep> [<det>] <rank> | <keep> <only> [<det>] <rank>",
)
def only_the_top(m: Match, rank: Ranking) -> Request | None:
    """top 5 | just the top one"""
    return Request(ranking=rank) if rank.keep else None


@rule(
    "afterword",
    "[<only>] [<det>] <rank> [(in | de) <each> <axes>] <on> (<measure> | <measure:formula>)",
    fr="<the> <superlative> [de <each> <axes>] <on> <measure>",
)
def only_the_top_by(
    m: Match, measure: Request, rank: Ranking | None = None, superlative: Ranking | None = None, axes: Request = NOTHING
) -> Request | None:
    """top 5 by deposits | le premier par dépôts"""
    rank = rank or (superlative and superlative._replace(keep=1))
    plain = not (measure.picks or measure.where or measure.spans or set(measure.axes) - set(measure.within))
    if not (rank and rank.keep and plain):
        return None
    return axes._replace(ranking=rank._replace(measure=measure.measures[0], within=axes.axes))


@rule(
    "ranked",
    en="[<det>] [<integer>] <most> indebted <some_groups>",
    fr="<the> <some_groups> <the> <most> endetté{|e|s|es}",
)
def most_indebted(
    m: Match, most: Way, some_groups: tuple[Request, int | None], integer: int | None = None
) -> Request | None:
    """ten most indebted countries"""
    owed = amount_of(m, "owe")
    groups = some_groups[0]._replace(ranking=Ranking(most, integer or some_groups[1]))
    return owed and ranking_by(m, groups, owed)


@rule("owner", en="<modifier>")
def whose_they_are(m: Match, modifier: Request) -> Request | None:
    """Florida's"""
    return modifier if modifier.picks or modifier.spans else None


@rule("owner", en="<each> <axis> 's")
def of_each_group(m: Match, axis: Request) -> Request:
    """each region's"""
    return axis._replace(within=axis.axes)
