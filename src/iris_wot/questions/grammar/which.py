"""Sentences that ask which groups."""

from typing import Any

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Match
from iris_wot.language.numbers import Amount
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.filters import cast_as
from iris_wot.questions.grammar.measures import as_a_count
from iris_wot.questions.grammar.rankings import is_a_ratio, ranked_groups, ranking_by
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.grammar.selections import selecting
from iris_wot.questions.grammar.thresholds import bounded
from iris_wot.questions.grammar.verbs import ASKED, ORDERED
from iris_wot.questions.request import Ranking, Request, signed

words("which", en="which, what, which of {the|our}", fr="quel{|s|le|les}")
words("sort", en="rank, sort, order", fr="{class|tri}{e|er|ez}")


@rule(
    "clause",
    "<which> <some_groups> [<adjunct>] <does>",
    en="(are there | is there | do we have) [any] <some_groups> [<adjunct>] <does:having>"
    " | do any <some_groups> [<adjunct>] <does>",
)
def which_groups(m: Match, some_groups: tuple[Request, int | None], does: Request, **parts: Any) -> Request | None:
    """which three regions have issued the fewest cards"""
    return selecting(m, some_groups, does, *parts.values(), ASKED)


@rule(
    "clause",
    en="(in | to | for) <which> <some_groups> [<adjunct>] (<do> <subject> <does> | <be> <does:feat> | <be> there "
    "<does:feat>)"
    " | <which> <some_groups> [<adjunct>] <do> we <does>",
    fr="(dans | en) <which> <some_groups> (<subject> <does> | <be> <does:feat> | y a t il <does:feat>)",
)
def in_which_groups(m: Match, some_groups: tuple[Request, int | None], does: Request, **parts: Any) -> Request | None:
    """in which state does Truist have the most branches"""
    return selecting(m, some_groups, does, *parts.values(), ASKED, doer=False)


@rule(
    "clause",
    en="[in] <which> <some_groups> <be> <phrase> [the] <superlative>",
    fr="(dans | en | pour) <which> <some_groups> <phrase> <be> <echo> <the> <superlative>",
)
def where_it_is_highest(
    m: Match, some_groups: tuple[Request, int | None], phrase: Request, superlative: Ranking
) -> Request | None:
    """in which region is the default rate highest"""
    ranked = ranking_by(m, Request(ranking=superlative), phrase)
    return ranked and selecting(m, some_groups, ranked, ASKED, doer=False)


@rule("clause", en="<which> <some_groups> [<adjunct>] <be> [in | among] [the] <rank> [<more:adjunct>] <on> <phrase>")
def which_are_the_top(
    m: Match, some_groups: tuple[Request, int | None], rank: Ranking, phrase: Request, **parts: Any
) -> Request | None:
    """which branches are in the top 5 for cards issued"""
    groups = ranked_groups(m, rank, some_groups) if rank.keep else None
    groups = groups and joined(m, groups, *parts.values(), ASKED)
    return groups and ranking_by(m, groups, phrase)


@rule(
    "clause", en="<which> <some_groups> <be> (<done> [the] <most> [often] | [the] <most> [often | frequently] <done>)"
)
def which_was_done_most(m: Match, some_groups: tuple[Request, int | None], done: str, most: Way) -> Request | None:
    """which card type was issued most

    The dimension must be a kind of one thing, which is what is counted.
    """
    nouns = None if some_groups[0].grain else m.world.sorts(some_groups[0].axes[0])
    own = nouns and m.world.doing(as_a_count(m.world.measure(nouns)), done)
    counted = own and Request((own,), ranking=Ranking(most, measure=own))
    return counted and selecting(m, some_groups, counted, ASKED, doer=False)


@rule(
    "clause",
    en="<which> <some_groups> (<have> | [<do>] <verb>) (<more> | [<a> | the] <higher>) <phrase> [, | :] <alternatives>",
)
def which_of_two(
    m: Match, some_groups: tuple[Request, int | None], alternatives: Request, **parts: Any
) -> Request | None:
    """which year had more loans, 1996 or 1997"""
    axis = some_groups[0]
    fits = (
        bool(alternatives.spans) if axis.grain else [only.pick.dimension for only in alternatives.picks] == [*axis.axes]
    )
    return joined(m, *parts.values(), alternatives, axis, ASKED) if fits else None


@rule(
    "clause",
    en="(who | which [<dimension>]) ([<do>] <amount_verb> <more> | (<have> | [<do>] <verb>) <more> <phrase>) [, | :"
    " | -] <either_side>",
    fr="qui (<do> <amount_verb> le <more> | <have> le <more> de <phrase>) [, | :] <either_side>",
)
def who_of_two(m: Match, either_side: Request, dimension: Axis | None = None, **parts: Any) -> Request | None:
    """who lent more, Prague or south Moravia"""
    fits = not dimension or either_side.cuts == {dimension.name}
    return joined(m, *parts.values(), cast_as("by", either_side), signed("apart", "asked", "whole")) if fits else None


@rule("alternatives", "<either_side> | <adjunct>")
def one_or_the_other(m: Match, **parts: Any) -> Request | None:
    """1996 or 1997"""
    (own,) = parts.values()
    return own if len(own.spans) > 1 or any(only.pick.listed for only in own.picks) else None


@rule("clause", en="(who | which [one] | where <do> <subject>) <does>", fr="(qui | lequel | laquelle) <does>")
def who_did(m: Match, does: Request, subject: Request | None = None) -> Request | None:
    """who has the most deposits"""
    first = does._replace(ranking=does.ranking._replace(keep=1)) if does.ranking else does
    return joined(m, first, subject, ASKED)


@rule("clause", en="where (<do> <phrase> <passes> | <be> <phrase> (<passes:limit> | [the] <superlative>))")
def where_it_passes(
    m: Match, phrase: Request, passes: tuple[Amount, ...] = (), superlative: Ranking | None = None
) -> Request | None:
    """where did lending exceed 15 million | where is the default rate highest"""
    return (
        ranking_by(m, Request(ranking=superlative._replace(keep=1)), phrase) if superlative else bounded(phrase, passes)
    )


@rule(
    "clause", en="(who | what | which) (<be> | 's) <superlative> <on> <phrase> (among | of) [all] [<det>] <some_groups>"
)
def first_among(
    m: Match, superlative: Ranking, phrase: Request, some_groups: tuple[Request, int | None]
) -> Request | None:
    """who is highest on lending of all the regions"""
    return None if some_groups[1] else where_it_is_highest(m, (some_groups[0], 1), phrase, superlative)


@rule("clause", en="(of | among | out of) [all] [<det>] <some_groups> [,] which [one{|s}] <does>")
def which_of_them(m: Match, some_groups: tuple[Request, int | None], does: Request) -> Request | None:
    """of all regions, which lent the least"""
    several = any(token.text in ("ones", "have", "are") for token in m.tokens[m.start : m.end])
    return None if some_groups[1] else selecting(m, (some_groups[0], None if several else 1), does, ASKED)


@rule("clause", en="how many <some_groups> [<adjunct>] <does>", fr="combien de <some_groups> [<adjunct>] <does>")
def how_many_groups(m: Match, some_groups: tuple[Request, int | None], does: Request, **parts: Any) -> Request | None:
    """how many banks have more than 100 branches"""
    return selecting(m, some_groups, does, *parts.values(), signed("count", "asked", "whole")) if does.bounds else None


@rule(
    "clause",
    "[<show> | <sort>] [all] [<det>] [<modifier>] <axis> [<adjunct>] [,] <on> <phrase>",
    en="[<show>] [<det> | <a>] (ranking of [<det>] <axis> | <axis> ranking) [<adjunct>] <on> <phrase>"
    " | <show> <each> <axis> with <phrase>",
    fr="[<show>] [<det> | <a>] classement <of> <axis> [<adjunct>] <on> <phrase>",
)
def groups_in_order(m: Match, axis: Request, phrase: Request, **parts: Any) -> Request | None:
    """rank the branches by number of loans

    `branches by number of loans` is one too, but not `branches by state`, which counts them.
    """
    first = phrase.measures[0]
    plain = not says(m, "rank", "sort", "order", "ranking", "classer", "classe", "classez", "classement")
    if axis.grain or is_a_ratio(m, first, phrase) or (plain and not says(m, "by", "par", "with")):
        return None
    counts = plain and first.nouns and not first.aspects
    return None if counts else joined(m, axis, *parts.values(), phrase, ORDERED, signed("ordered"))


@rule(
    "clause",
    en="([<show>] [all] [<det> | <each>] | <which>) <axis> [<adjunct> | (<be> | <be> there | <exist>) <adjunct>] [,]"
    " ((with | along with | together with | and [what <be>]) (their | its) <phrase>"
    " | and <each_has:phrase_of_each>)",
    fr="[<show>] [<det> | <each>] <axis> [<adjunct>] [,] (avec | et) (leur{|s} | son | sa | ses) <phrase>",
)
def groups_with_their_figures(m: Match, axis: Request, each_has: Request | None = None, **parts: Any) -> Request | None:
    """list the banks in Guam with their deposits"""
    own = (part._replace(signs=part.signs - {"present"}) for part in parts.values() if isinstance(part, Request))
    return joined(m, cast_as("by", axis) if each_has else axis, *own, each_has, ORDERED)


@rule("selection", en="<ranked> <on> <phrase:phrase_of_each>")
def ranked_by_what_they_did(m: Match, ranked: Request, phrase: Request) -> Request | None:
    """top ten countries by how much they owe"""
    return ranking_by(m, ranked._replace(roles=frozenset({("by", ranked.axes[0])})), phrase)


phrasing(
    "phrase_of_each",
    "what_each_did",
    "how much each one lent",
    en="how much (each [one] [has] | they [have]) <amount_verb>"
    " | <counted> (each [one] [has] | they [have]) (<verb> | <held>)",
)
