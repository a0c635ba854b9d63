"""Whole sentences: `how many`, `how much`, `which`, `how did`, yes or no, and orders."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT, AVERAGE
from iris_wot.questions.grammar.filters import cast_as
from iris_wot.questions.grammar.measures import amount_of, as_a_count
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.grammar.selections import ranking_by, selecting
from iris_wot.questions.request import NOTHING, Ranking, Request, signed

ASKED, ORDERED = signed("asked", "whole"), signed("whole")
_WE = Request(roles=frozenset({("by", "")}))

words("subject", _WE, en="we, the bank, our bank", fr="nous, on, la banque")
words("subject", NOTHING, en="customers, clients, borrowers", fr="les {clients|emprunteurs}")
phrasing("subject", "the_titled_subject", "the IBRD", "[<the>] (<title> | <own_name>)", adds=_WE)


@rule("subject", "<scope> | <each> <scope:axis>")
def groups_as_subject(m: Match, scope: Request) -> Request | None:
    """women | each branch"""
    named = cast_as("by", scope)
    return (
        named._replace(roles=named.roles | {("by", axis) for axis in scope.axes}) if scope.picks or scope.axes else None
    )


words("still", en="still, currently, now, ever, already, actually", fr="encore, actuellement, déjà")
words(
    "exist",
    en="operat{e|es|ing}, exist{|ed}, {|are |were |is }{active|present|located|operating}, do business, compete, "
    "ha{ve|d|s} a presence{| there}, ha{ve|d} {a branch|branches|an office|offices}",
    fr="existe{|nt}, opère{|nt}, {|sont |étaient }{actives|actifs|présentes|présents|implantées}",
)


@rule("counted", en="how many <phrase>", fr="combien de <phrase>")
def how_many(m: Match, phrase: Request) -> Request | None:
    """how many loans"""
    if any(m.world.unit(each.names) != "count" for each in phrase.measures):
        return None
    return phrase._replace(measures=tuple(map(as_a_count, phrase.measures)))


@rule("counted", en="how much [in | of] <phrase>", fr="combien de <phrase>")
def how_much_of(m: Match, phrase: Request) -> Request | None:
    """how much lending"""
    return phrase if all(m.world.unit(each.names) == "money" for each in phrase.measures) else None


@rule("verb", "[<still>] [been | été] <deed>")
def a_verb(m: Match, deed: str) -> Request:
    """granted"""
    return Request(deed=deed)


@rule("passive", "[been | été] [ever | already] <done>", en="[been] put out")
def a_participle(m: Match, done: str = "grant") -> Request:
    """granted"""
    return Request(deed=done)


@rule("held", "[<still>] <have>", en="have got | got")
def holding(m: Match) -> Request | None:
    """have"""
    return signed("held") if m.tokens[m.end - 1].text not in ("see", "record", "report") else NOTHING


phrasing(
    "clause",
    "how_many_there_are",
    "how many loans are there | combien de banques y a-t-il",
    "<counted> [[<still>] <exist>]",
    en="<counted> (<be> [there] | there <be> | (have | has) there been) | <counted> <be> <adjunct>",
    fr="<counted> (y (a | avait) t il | y a t il eu | se trouve{|nt})",
    adds=ASKED,
)
phrasing(
    "clause",
    "how_many_were_done",
    "how many loans did we grant | how many cards did we issue",
    en="<counted> <be> <passive> | <counted> [<do>] <subject> [have | has] (<verb> | <held>)",
    fr="<counted> (<be> | <do> <echo>) <passive> | <counted> (<do> [t] <subject> | [<subject>] <do> <echo>) [<verb>]"
    " | <counted> (<subject> <held> [<echo>] | <held> <subject>)",
    adds=ASKED,
)
phrasing(
    "clause",
    "how_many_are_so",
    "how many loans are non-performing",
    en="<counted> [<be> [<still>] | have | has] <state> | <counted> (fall | falls) (<place> | <breakdown>)"
    " | <counted> (go | went) <given>"
    " | <counted> (belong | belongs) <given> | <counted> (have | has | had) [<a>] <labelled>",
    fr="<counted> [<be>] <state>",
    adds=ASKED,
)
phrasing(
    "adjunct", "that_are_so", "that are not in status A", "<that> <be> [<still>] <state>", en="that [have] <state>"
)


@rule("phrase", "<phrase> <state>")
def in_that_state(m: Match, phrase: Request, state: Request) -> Request | None:
    """loans fully repaid"""
    told = "stated" in state.signs or any(char.isdigit() for char in state.picks[0].pick.values[0].name)
    return joined(m, phrase, state) if told and not phrase.axes and phrase.measures[0].nouns else None


phrasing("phrase", "that_exist", "banks operating", "<phrase> [<that>] <present_there>")
words(
    "present_there",
    en="operating, active, present, doing business, with a presence, operate",
    fr="présent{|e}s, actives, opérant",
)


@rule("given", "<place:adjunct>")
def given_to(m: Match, place: Request) -> Request | None:
    """to women

    Only a flow goes to someone: a stock that `went to Stage 3` has moved.
    """
    facts = m.world.catalog.facts.values()
    flows = all(fact.kind == "flow" for fact in facts for only in place.picks if only.pick.dimension in fact.dimensions)
    return place if m.tokens[m.start].text == "to" and flows else None


@rule("labelled", "<scope>")
def with_its_label(m: Match, scope: Request) -> Request | None:
    """term of over 36 months"""
    first = next(iter(m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])), None)
    return scope if first and first.category == "dimension" and not scope.about else None


@rule("amount_verb", "[<still>] [been | été] <deed> [<bank>]")
def verb_of_an_amount(m: Match, deed: str) -> Request | None:
    """lend"""
    vague = deed == "make" or m.tokens[m.end - 1].text in ("get", "got", "give", "gave", "given", "book", "provide")
    return None if vague else amount_of(m, deed)


@rule("amount_verb", "[<still>] [been | été] <money>")
def name_as_a_verb(m: Match, money: Request) -> Request | None:
    """written off"""
    return money if not m.world.is_stock(money.measures[0]) else None


@rule("undone", "<measure>")
def yet_to_be_done(m: Match, measure: Request) -> Request | None:
    """yet to be disbursed"""
    return measure if m.tokens[m.start].text in ("still", "yet", "left", "to", "not") else None


words("how_much", en="how much{| money}, what, what {amount|sum|volume}", fr="combien, quel montant, quelle somme")
phrasing(
    "clause",
    "how_much_was_done",
    "how much did we lend | combien avons-nous prêté",
    en="<how_much> (<be> | 's been | has | have | <do> <subject> | <subject> [have | has]) <amount_verb>",
    fr="<how_much> (<be> | <do> [t] <subject> | <subject> <do> [<echo>]) <amount_verb>"
    " | <how_much> (<amount_verb> <subject> | <subject> <amount_verb> [<echo>])",
    adds=ASKED,
)
phrasing(
    "clause",
    "how_much_there_is",
    "how much is in arrears | how much does Wells Fargo hold in deposits",
    en="<how_much> (<be> | 's | remains | has | <do> <subject> <held>) [<still>] [in | on] <money>"
    " | how much [<be> | has | remains] <undone>",
    fr="<how_much> (<be> | reste [t il]) [<still>] [en] <money>",
    adds=ASKED,
)


@rule(
    "clause",
    en="how (big | large) <be> (the average <things> | (<a> | the typical) <things> [,] on average)"
    " | on average [,] how (big | large) <be> <a> <things>",
)
def how_big(m: Match, things: Request) -> Request | None:
    """how big is the average loan"""
    return joined(
        m, things._replace(measures=(m.world.measure(things.measures[0].nouns, frozenset({AVERAGE, AMOUNT})),)), ASKED
    )


phrasing("topic", "a_topic", "the default rate", "<phrase> | <selection> | <ranked>")
phrasing(
    "clause",
    "what_is",
    "what is the default rate | quel est l'encours",
    en="(what | who | which) (<be> | 's) <topic> | how (big | large | high | much) (<be> | 's) <phrase>"
    " | what <do> <phrase> (look like | add up to | come to | amount to | stand at | total) | where <do> <phrase> stand"
    " | what <phrase> <do> <subject> <held> | what <phrase> <be> | what (<be> | 's) <phrase> like"
    " | how (<be> | 's) <phrase> (looking | doing)",
    fr="quel{|s|le|les} <be> <topic> | à combien se (élève{|nt} | élevai{t|ent} | monte{|nt}) <phrase>"
    " | (où en | de combien) <be> <phrase>",
    adds=ASKED,
)
phrasing("clause", "what_share", "what share of loans defaulted", "(what | quel{|le}) <share>", adds=ASKED)
phrasing("phrase", "a_share", "the share of loans that defaulted", "[<det>] <share>")
phrasing(
    "clause",
    "an_order",
    "show me the default rate | donne-moi les dépôts",
    "<show> [<only>] <topic>",
    en="(share | return) <det> <measures> | (flag | highlight) <selection>",
    adds=ORDERED,
)
words(
    "show",
    en="{show|give|tell|get|fetch|find|bring|pull|pull up}{| me| us}, send {me|us|over|me over}, list, display, name, "
    "{showing|giving|telling|sending|getting} me, pulling{| up}, {walk|take|talk} {me|us} through, provide, plot, "
    "chart, "
    "graph, calculate, compute, report{| on}, summari{s|z}e, look {at|up}, identify, lay out, prepare, produce, "
    "generate, build, run, work out, put together, tabulate, visuali{s|z}e, see, know, have, view, check, find out, "
    "understand, figure out, {get|have} a look at",
    fr="{donn|montr|affich|indiqu|calcul|présent|list|prépar|trac}{e|er|ez}{| moi| nous}, {dis|dites} moi, dire, voir, "
    "connaître, savoir, avoir, obtenir, fourni{r|s|ssez}, sortir, sors moi",
)
words("show", signed("trend"), en="track, trace", fr="suivre")
words("show", signed("together"), en="add up, sum{| up}, total up, combine", fr="additionne{|r|z}")
words(
    "show",
    signed("split"),
    en="split, break {down|out}, group, slice",
    fr="{ventil|détaill}{e|er|ez}, réparti{r|s|ssez}",
)
words("show", signed("compare"), en="compare, contrast", fr="compar{e|er|ez}")
phrasing("clause", "tell_me", "tell me how much we lent", "<show> <clause:question>", adds=ORDERED)


@rule("question", "<clause>")
def a_question(m: Match, clause: Request) -> Request | None:
    """how much we lent"""
    return clause if "asked" in clause.signs else None


@rule("clause", en="(count | tally) [up] <phrase>", fr="compte{r|z} <phrase>")
def count_them(m: Match, phrase: Request) -> Request | None:
    """count the loans"""
    counted = how_many(m, phrase)
    return counted and joined(m, counted, ORDERED)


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
    " | how <phrase> (<be> (split | distributed | spread) | splits | differ{|s} | vary | varies | break{|s} down)"
    " | where <do> <subject> <held> <phrase> | where <be> <phrase> [held | located]",
    fr="comment (se (répartit | répartissent) <phrase> | <phrase> se (répartit | répartissent) <echo>)",
    adds=signed("split", "asked", "whole"),
)
words("evolves", signed("trend"), en="{develop|trend|progress}{|ed|ing}, {evolv|mov}{e|ed|ing}", fr="évolu{e|ent|é}")
words("evolves", signed("change"), en="chang{e|es|ed|ing}", fr="{chang|vari}{e|ent|é}")
phrasing(
    "clause",
    "how_it_moved",
    "how has the number of banks changed",
    en="how (<do> | <be> | 's) <phrase> [been] <evolves> | how <phrase> [has | have] <evolves>",
    fr="comment (<phrase> [<do> <echo>] <evolves> [<echo>] | [<do>] <evolves> <phrase>)",
    adds=ASKED,
)
phrasing(
    "clause",
    "whether_it_moved",
    "did deposits grow | have deposits gone down",
    en="[[by] how much] (<do> | <be>) <phrase> [been] (<moves> [or <moves>] | <up> [or <up>] | <evolves>)",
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
phrasing("term", "a_side", "Lyon | 1997", "<scope> | <when> | [<det>] <axis>")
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
    " | compare <one:phrase> (with | to) <other:term>",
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
    en="<be> there <more> <phrase>"
    " | <do> <subject> (<amount_verb> <more> [or <more>] | (<verb> | <have>) <more> [or <more>] <phrase>)"
    " | <be> <more> <phrase> | <be> <phrase> <higher> [or <higher>] | <be> <term> <higher> <adjunct> <on> <phrase>",
    fr="<do> [t] <subject> <more> <amount_verb> | <phrase> <be> <echo> <higher>"
    " | y (a | avait) t il <more> de <phrase>",
    adds=signed("versus", "asked", "whole"),
)

words("which", en="which, what, which of {the|our}", fr="quel{|s|le|les}")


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


@rule("clause", en="[in] <which> <some_groups> <be> <phrase> [the] <superlative>")
def where_it_is_highest(
    m: Match, some_groups: tuple[Request, int | None], phrase: Request, superlative: Ranking
) -> Request | None:
    """in which region is the default rate highest"""
    ranked = ranking_by(m, Request(ranking=superlative), phrase)
    return ranked and selecting(m, some_groups, ranked, ASKED, doer=False)


@rule("clause", en="(who | which [one] | where <do> <subject>) <does>", fr="(qui | lequel | laquelle) <does>")
def who_did(m: Match, does: Request, subject: Request | None = None) -> Request | None:
    """who has the most deposits"""
    first = does._replace(ranking=does.ranking._replace(keep=1)) if does.ranking else does
    return joined(m, first, subject, ASKED)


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
    "[<show> | <sort>] [all] [<det>] <axis> [<adjunct>] <on> <phrase>",
    en="[<det>] ranking of [<det>] <axis> [<adjunct>] <on> <phrase> | <show> <each> <axis> with <phrase>",
    fr="[<det>] classement <of> <axis> [<adjunct>] <on> <phrase>",
)
def groups_in_order(m: Match, axis: Request, phrase: Request, **parts: Any) -> Request | None:
    """rank the branches by number of loans

    `branches by number of loans` is one too, but not `branches by state`, which counts them.
    """
    first = phrase.measures[0]
    plain = m.tokens[m.start].text not in ("rank", "sort", "order", "ranking", "classer", "classe", "classez")
    if axis.grain or (plain and not {"by", "par", "with"} & {token.text for token in m.tokens[m.start : m.end]}):
        return None
    return None if plain and first.nouns and not first.aspects else joined(m, axis, *parts.values(), phrase, ORDERED)


words("sort", en="rank, sort, order", fr="{class|tri}{e|er|ez}")
words("show", NOTHING, en="rank, retrieve, {tot|count} up", fr="classe{|r|z}")
