"""`What is`, and orders to show."""

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT, COUNT, RATE
from iris_wot.questions.grammar.rules import phrasing, rule, words
from iris_wot.questions.grammar.verbs import ASKED, ORDERED
from iris_wot.questions.lexicon import BANK, Measure
from iris_wot.questions.request import NOTHING, Request, signed

words(
    "show",
    Request(roles=frozenset({("passed", BANK)})),
    en="show, give, tell, get, fetch, bring, report, present, provide, supply",
)
words(
    "show",
    en="{show|give|tell|get|fetch|bring} {me|us}, {find|pull|pull up}{| me| us}, send {me|us|over|me over}, "
    "display, name, {showing|giving|telling|sending|getting} me, pulling{| up}, {walk|take|talk} {me|us} through, "
    "plot, chart, graph, calculate, compute, report on, summari{s|z}e, look {at|up}, identify, lay out, prepare, "
    "produce, generate, build, run, work out, put together, tabulate, visuali{s|z}e, see, know, have, view, "
    "find out, understand, figure out, {get|have} a look at, {pull|throw|put|putting|pulling} together, "
    "{draw|bring|dig|whip|write|call} up, dig out, set out, map out, grab, confirm, "
    "{make|create|build|draw}{| me| us}, give {me|us} {a sense|an idea} of, {let me|let us} {see|know|have}, "
    "tell {me|us} about, help{| me} with, outline, describe, illustrate, extract, compile, tally up, crunch, "
    "dig into, drill into, take a look at",
    fr="{donn|montr|affich|indiqu|calcul|présent|prépar|trac}{e|er|ez}{| moi| nous}, {dis|dites} moi, dire, "
    "voir, connaître, savoir, avoir, obtenir, fourni{r|s|ssez}, sortir, sors moi, {extrai|établi}{re|s|r}, "
    "dress{e|er|ez}, {envoie|envoyez|envoyer|rappelle|rappeler|fais|faites|faire}{| moi}, communiquer, transmettre, "
    "trouver, visualiser, consulter, cite{|r|z}, identifie{|r|z}, vérifier, regarder",
)
words("show", signed("listed"), en="list", fr="list{e|er|ez}")
words("show", signed("trend"), en="track, trace", fr="suivre")
words("show", signed("together"), en="add up, sum{| up}, total up, combine", fr="additionne{|r|z}")
words(
    "show",
    signed("split"),
    en="split{| up| out}, break {down|out}, group, slice, pivot, cross {tab|tabulate}, segment, divide",
    fr="{ventil|détaill}{e|er|ez}, réparti{r|s|ssez}",
)
words("show", signed("compare"), en="compare, contrast", fr="compar{e|er|ez}")
words("show", NOTHING, en="rank, retrieve, {tot|count} up", fr="classe{|r|z}")


phrasing(
    "topic",
    "a_topic",
    "the default rate",
    "<phrase> | <selection> | <ranked> | [<det> | <a>] (list | liste) <of> <selection>",
)
phrasing(
    "clause",
    "what_is",
    "what is the default rate | quel est l'encours",
    en="(what | who | which) (<be> | 's) <topic> | how (big | large | high | much) (<be> | 's) <phrase>"
    " | how (big | large) <be> <scope> (in terms of | by) <phrase>"
    " | what <do> <phrase> (look like | add up to | come to | amount to | stand at | total)"
    " | where <do> <phrase> (stand | end [up] | finish | land | close) | what <do> <phrase> (finish | close | end) at"
    " | what <phrase> <do> <subject> <held> | what <phrase> <be> | what (<be> | 's) <phrase> like"
    " | what (has | have | 's) <phrase> been like | how (<be> | 's) <phrase> (looking | doing)"
    " | what (<be> | 's) <phrase> looking like",
    fr="quel{|s|le|les} <be> <topic> | à combien se (élève{|nt} | élevai{t|ent} | monte{|nt}) <phrase>"
    " | (où en | de combien) <be> <phrase> | ce est quoi <topic>",
    adds=ASKED,
)
phrasing("clause", "what_share", "what share of loans defaulted", "(what | which | quel{|le}) <share>", adds=ASKED)
phrasing("formula", "a_share", "share of loans that defaulted", "<share>")
phrasing(
    "clause",
    "an_order",
    "show me the default rate | donne-moi les dépôts",
    "[<only>] <show> [<only> | <breakdown> | side by side] <topic>",
    en="(share | return | check) <det> <measures> | check <question>"
    " | (flag | highlight | keep [<only>] | filter (to | for) | limit [it] to) <selection>"
    " | cross [tab | tabulate] <axis> (with | by | and | against) <axis> <on> <phrase>",
    fr="crois{e|er|ez} [<det>] <axis> (et | avec | par) [<det>] <axis> (<on> | sur) <phrase>",
    adds=ORDERED,
)
phrasing("clause", "tell_me", "tell me how much we lent", "<show> <clause:question>", adds=ORDERED)


@rule("question", "<clause>")
def a_question(m: Match, clause: Request) -> Request | None:
    """how much we lent"""
    return clause if "asked" in clause.signs else None


@rule("sentence", "[<det>] [total] <aspect> <breakdown>")
def an_aspect_alone(m: Match, aspect: str, breakdown: Request) -> Request | None:
    """amount by branch

    It fits every metric in that unit, so IRIS asks which, unless the catalog has one of that name.
    """
    unit = {AMOUNT: "money", COUNT: "count", RATE: "percent"}.get(aspect)
    names = frozenset(name for name, metric in m.world.catalog.metrics.items() if metric.unit == unit)
    fitting = frozenset(name for name in names if breakdown.cuts <= set(m.world.catalog.cuts(name)))
    if len(fitting) < 2 or m.world.vocabulary.metrics.find((), aspect):
        return None
    return breakdown._replace(measures=(Measure(fitting),))
