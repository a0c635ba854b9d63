"""Sentences that ask how a figure splits, moved, or compares."""

from iris_wot.language.directions import Motion, Way
from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.questions.grammar.phrases import share_in_default
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.lexicon import LOAN
from iris_wot.questions.request import Only, Request, signed

words(
    "evolves",
    signed("trend"),
    en="{develop|trend|progress}{|ed|ing}, {evolv|mov}{e|ed|ing}, {far|shap}{e|ed}{| up}, {perform|track}{|ed}",
    fr="évolu{e|ent|é}",
)
words("evolves", signed("change"), en="chang{e|es|ed|ing}", fr="{chang|vari}{e|ent|é}")
words("moves", Motion("high"), en="pick up")


phrasing(
    "clause",
    "break_it_down",
    "break the loan count down",
    en="break <phrase> (down | out | up)",
    adds=signed("split", "whole"),
)
phrasing(
    "clause",
    "how_it_splits",
    "how are deposits spread",
    en="how (<do> | <be>) <phrase> (split | break down | divide up | vary | differ | distributed | spread | divided)"
    " | how (<do> | <be>) <phrase> (split | distributed | spread | divided) (over | into) <axes>"
    " | how (<do> <phrase> (vary | differ | change) | <phrase> (varies | vary | differ{|s})) (with | depending on) "
    "<axes>"
    " | how <phrase> (<be> (split | distributed | spread) | splits | differ{|s} | vary | varies | break{|s} down)"
    " | where <do> <subject> <held> <phrase> | where <be> <phrase> [held | located | [being] <passive>]",
    fr="comment (se (répartit | répartissent) <phrase> | <phrase> se (répartit | répartissent) <echo>)",
    adds=signed("split", "asked", "whole"),
)
phrasing(
    "clause",
    "how_it_moved",
    "how has the number of banks evolved",
    en="how (<do> | <be> | 's) <phrase> [been] <evolves> | how <phrase> [has | have] <evolves>"
    " | how <do> <phrase> (go | look)",
    fr="comment (<phrase> [<do> <echo>] <evolves> [<echo>] | [<do>] <evolves> <phrase>)",
    adds=ASKED,
)
phrasing(
    "clause",
    "whether_it_moved",
    "did deposits grow | have deposits gone down",
    en="[[by] how much | how] (<do> | <be>) <phrase> [been] ((<moves> | <up>) [or (<moves> | <up>)] | <evolves>)"
    " | how <phrase> [has | have] <moves>",
    fr="[de combien] <phrase> <do> <echo> <moves>",
    adds=signed("change", "asked", "whole"),
)


@rule("sides", "<one:term> (<and> | <versus>) <other:term> | <one:term>")
def two_sides(m: Match, one: Request, other: Request | None = None) -> Request | None:
    """Q1 1997 against Q1 1998 | Lyon and Marseille"""
    if other is None:
        return one if len(one.spans) > 1 or any(only.pick.listed for only in one.picks) or one.axes else None
    same = [only.pick.dimension for only in one.picks] == [only.pick.dimension for only in other.picks]
    if not same or bool(one.spans) != bool(other.spans):
        return None
    against = any(token.text in ("vs", "versus", "against", "contre") for token in m.tokens[m.start : m.end])
    return (
        joined(m, one, other) if one.axes else joined(m, one, joined(m, other, signed("versus"))) if against else None
    )


@rule("compared", "<one:sides> | <one:term> (with | to | avec | à) <other:term>")
def sides_compared(m: Match, one: Request, other: Request | None = None) -> Request | None:
    """Q1 1997 with Q1 1998"""
    return joined(m, one, joined(m, other, signed("versus"))) if other else one


phrasing(
    "instruction",
    "compare_it",
    "compare with 2024",
    en="(compare [<it>] | how does <it> compare) (with | to | against) <term>",
    fr="compar{e|er|ez} (avec | à) <term>",
    adds=signed("versus"),
)


@rule("either_side", "<named_either>")
def this_one_or_that(m: Match, named_either: Pick) -> Request:
    """Ohio or Michigan"""
    return Request(picks=(Only(named_either._replace(listed=True)),))


phrasing(
    "term",
    "a_side",
    "Lyon | 1997",
    "<scope> | <when> | [<det>] <axis>",
    en="(that | those) [<done>] (<when> | <place>)",
)
phrasing(
    "clause",
    "compare_sides",
    "compare Lyon and Marseille on NPL ratio",
    en="(compare | set | put) <compared> (<on> | :) <phrase> | how <do> <sides> compare <on> <phrase>",
    fr="compar{e|er|ez} <compared> (<on> | sur | :) <phrase>",
    adds=signed("compare", "whole"),
)


@rule(
    "clause",
    en="how <do> (<one:phrase> | <one:term>) (compare | stack up) [(with | to | against) <other:term>] [<on> <phrase>]"
    " | (compare | contrast) <one:phrase> (with | to) <other:term>",
    fr="compar{e|er|ez} <one:phrase> (avec | à) <other:term>",
)
def how_it_compares(
    m: Match, one: Request, other: Request | None = None, phrase: Request | None = None
) -> Request | None:
    """how does 1996 compare with 1995 on accounts opened"""
    rival = other and joined(m, other, signed("versus"))
    return joined(m, one, phrase, rival, signed("compare", "whole")) if one.measures or phrase else None


@rule("clause", en="[put | set | compare | show] <phrase> (<versus> | with | to) <other:phrase>")
def one_figure_twice(m: Match, phrase: Request, other: Request) -> Request | None:
    """put California's 2021 branch count next to its 2023 branch count"""
    same = [each.names for each in phrase.measures] == [each.names for each in other.measures]
    if not same or bool(other.spans) == bool(other.picks) or bool(other.spans) > bool(phrase.spans):
        return None
    return joined(m, phrase, joined(m, other._replace(measures=()), signed("versus", "whole")))


phrasing(
    "clause",
    "whether_it_was_more",
    "were there fewer banks | did we lend more",
    en="<be> there <more> <phrase> | how much <more> <do> <subject> <amount_verb>"
    " | how many <more> <phrase> (<do> <subject> (<verb> | <have>) | <be> (there | <passive>))"
    " | <do> <subject> (<amount_verb> <more> [or <more>] | (<verb> | <have>) <more> [or <more>] <phrase>)"
    " | <be> <either_side> <higher> <on> <phrase> | <be> <more> <phrase> | <be> <phrase> <higher> [or <higher>]"
    " | <be> <term> <higher> <adjunct> <on> <phrase> | <be> <phrase> (different | the same)",
    fr="<do> [t] <subject> <more> <amount_verb> | <phrase> <be> <echo> <higher>"
    " | y (a t | avait) il <more> de <phrase>",
    adds=signed("versus", "asked", "whole"),
)


@rule("clause", en="how (often | frequently) do (<phrase> | <subject>) default | do <subject> default <more> [often]")
def how_often_they_default(
    m: Match, phrase: Request | None = None, subject: Request | None = None, more: Way | None = None
) -> Request | None:
    """how often do loans default | do women default more often"""
    loans = phrase or joined(m, Request((m.world.measure(LOAN),)), subject)
    rate = loans and share_in_default(m, loans)
    return rate and joined(m, rate, ASKED, more and signed("versus"))


@rule("instruction", en="(how <do> <one:term> compare | compare <one:term>) (with | to | against | and) <other:term>")
def compare_these(m: Match, one: Request, other: Request) -> Request | None:
    """how does 2023 compare to 2021"""
    return sides_compared(m, one, other) if bool(one.spans) == bool(other.spans) else None


@rule("clause", en="how <do> <phrase> (compare | stack up) (with | to | against) <other:phrase>")
def how_one_compares_with_itself(m: Match, phrase: Request, other: Request) -> Request | None:
    """how do 2022 deposits compare with 2023 deposits"""
    return one_figure_twice(m, phrase, other)


phrasing(
    "clause",
    "how_far_apart",
    "how did lending differ between 1996 and 1997",
    en="how <do> <phrase> (differ | compare | vary) between <sides>"
    " | what <be> the (gap | difference) between <compared> <on> <phrase>",
    adds=signed("compare", "asked", "whole"),
)


@rule("rivals", en="<one:modifier> <versus> <other:modifier>", fr="<one:scope> <versus> <other:scope>")
def one_against_the_other(m: Match, one: Request, other: Request) -> Request | None:
    """gold vs classic | 2021 versus 2023"""
    return two_sides(m, one, other) if (one.picks or one.spans) and not one.axes else None


phrasing("modifier", "of_two_sides", "Texas vs Ohio", en="<rivals>")
words("adjunct", signed("compare"), en="compared")
