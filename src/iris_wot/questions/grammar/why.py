"""Questions that ask why a figure moved. Each reads as the plain question, and what it takes for granted."""

from iris_wot.language.directions import UPWARD, Motion, Way
from iris_wot.language.grammar import Match
from iris_wot.questions.grammar.rules import phrasing, rule, words
from iris_wot.questions.request import Premise, Request, Why

words("why", en="why, how come, why is it that", fr="pourquoi{| est ce que}")
words(
    "what_explains",
    en="what{| is|'s| was| has| has been| lies} {drives|driving|driven|drove|causes|caused|causing|explains|behind}, "
    "what {accounts for|contributed to|led to}, explain, bridge, "
    "{|what is |what was |what are |what were |what's }{|the }{|main }{reason|reasons|cause|causes|driver|drivers} "
    "{for|of|behind}",
    fr="que est ce qui {explique|a causé}, comment {se explique|expliquer}, expliqu{e|er|ez}{| moi}, "
    "d'où {vient|provient}, à quoi {tient|est due}",
)
words("moves", Motion("high"), en="spik{e|es|ed|ing}")
words("moves", Motion("low"), en="{come|comes} down")
words("moves", Motion("good"), en="{get|gets|got|getting|gotten} better", fr="amélioré{|e|s|es}")
words("moves", Motion("bad"), en="{get|gets|got|getting|gotten} worse", fr="{dégradé|détérioré|aggravé}{|e|s|es}")
words("movement", Motion("high"), en="spike")
words("movement", Motion("bad"), en="worsening")
words("a_change", en="change{|s}, movement, move, variation", fr="variation, évolution")
words("so_much", en="so {much|fast|sharply}, sharply, suddenly", fr="autant, fortement")


def premise_of(way: Way) -> Premise:
    return "improve" if way == "good" else "worsen" if way == "bad" else "rise" if way in UPWARD else "fall"


@rule("moved", "(<motion:moves> | <motion:up> | <evolves>) [<so_much>] | <so_much> <motion:moves> | <higher>")
def a_premise(m: Match, motion: Motion | None = None, higher: Way | None = None) -> Request:
    """rose | lower"""
    way = motion.way if motion else higher
    return Request(why=Why(premise_of(way) if way else "change", comparative=higher is not None))


@rule("a_move", "[<det> | <a> | this | that | cette] (<movement> | <a_change>)")
def a_named_move(m: Match, movement: Motion | None = None) -> Request:
    """the increase"""
    return Request(why=Why(premise_of(movement.way) if movement else "change"))


words("it", en="it, that, this, they", fr="cela, ça, il, elle")
phrasing(
    "clause",
    "why_it_moved",
    "why did the NPL ratio rise | pourquoi les dépôts ont-ils baissé",
    en="[explain] <why> [<do> | <be> | 's] (<phrase> | <it>) [<be> | has | have | been] <moved>"
    " | what (made | caused | drove) <phrase> [to] <moved>",
    fr="<why> (<phrase> | <it>) [[se] (<do> | <be>) [<echo>]] <moved> [<echo>]"
    " | que est ce qui a fait <moved> <phrase>",
)
phrasing(
    "clause",
    "what_drove_it",
    "what drove the increase in cost of risk | d'où vient la baisse des dépôts",
    "(<what_explains> | <why>) <a_move> [(in | <of>) <phrase>]",
    en="(<what_explains> | <why>) <phrase> <a_move>",
)
phrasing("clause", "why_alone", "why is that", "<why>", en="<why> (so | <be> <it>)", adds=Request(why=Why()))
