"""What stands at a turn's edges and asks for nothing. None of it takes a name from the data."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.questions.grammar.rules import phrasing, rule, words
from iris_wot.questions.request import NOTHING, Request, signed

words(
    "greeting",
    en="{hi|hello|hey}{| there| iris| team| all}, {|good }{morning|afternoon|evening}, ok, okay, so, right, great, "
    "thanks, thank you, sorry{| to bother you}, {quick|one more|another|next|last|a quick} {question|one|thing|check}, "
    "question, out of {curiosity|interest}, just curious, sanity check, by the way, iris, actually, perfect",
    fr="bonjour, bonsoir, salut, merci, ok, de accord, petite question, question rapide, alors, dis moi",
)
words("please", en="please, pls, plz, kindly", fr="se il {te|vous} plaît, svp, stp")
words(
    "thanks",
    en="thanks{| a lot| so much| in advance}, thank you{| very much| so much}, many thanks, thx, cheers, "
    "much appreciated, if {possible|you can|you could|you would|you do not mind}, "
    "when you {get|have} a {chance|moment|minute}, "
    "asap, no rush, for me, for us, "
    "{by|for|before} {monday|tuesday|wednesday|thursday|friday|tomorrow|tonight|end of day|eod}, "
    "for {context|reference}",
    fr="merci{| beaucoup| de avance| bien}, si possible, cordialement, "
    "{pour|avant|de ici} {lundi|mardi|mercredi|jeudi|vendredi|demain}",
)
words(
    "would_you",
    en="{can|could|would|will} you{| please| kindly| just| quickly| possibly}, would you mind, "
    "{can|could|may} {i|we}{| please}, "
    "any chance you could, {i|we} {would like|would love|want|need|wanted|was hoping|am trying|am looking} to, "
    "{i|we} {would like|want|need} you to, let me, let's, help me, is it possible to, do you, "
    "i was wondering if you could",
    fr="{peux tu|pouvez vous|pourriez vous|pourrais tu}{| me| nous}, {puis|pourrais} je, merci de{| me}, "
    "veuillez{| me}, "
    "est ce que {tu peux|vous pouvez}{| me}, je {voudrais|veux|aimerais|souhaite|souhaiterais|cherche à}",
)
words(
    "i_want",
    en="{|i |we }{need|want|would like}, {i|we} {would love|am after|am looking for|are looking for|am interested in}, "
    "any chance of, looking for, {|i am |just }{wondering|curious}{| about}, i wonder, any idea",
    fr="je {voudrais|veux|aimerais|souhaite|cherche}, il {me|nous} faut, je ai besoin {de|du|des}",
)
words(
    "person",
    en="manager, boss, director, colleague, cfo, ceo, cro, auditor{|s}, regulator, treasurer, chair",
    fr="direct{eur|rice|ion}, responsable, collègue, chef",
)
words(
    "meeting",
    en="{|risk |credit |audit |executive }committee{| meeting}, board{| meeting}, meeting, alco{| meeting}, offsite",
    fr="comité{| des risques| de crédit| de audit| de direction}, conseil{| de administration}, réunion",
)
words(
    "paper",
    en="slide{|s}, deck, presentation, {|board |risk |committee }{pack|paper}, memo, "
    "{|annual |quarterly |monthly |board |risk }{report|review}",
    fr="présentation, rapport{| annuel}, note, dossier",
)
words("weekday", en="tomorrow, monday, tuesday, wednesday, thursday, friday, next week")

phrasing(
    "purpose",
    "for_an_occasion",
    "for the March board meeting | pour le comité de juin",
    en="(for | ahead of) [<det> | <a> | (<weekday> | today) 's] [next | upcoming] ([<month>] <meeting> | <paper> | "
    "<person>)"
    " [[on] <weekday> | i am (preparing | writing)]"
    " | (i am | we are) (preparing | writing | drafting | working on | putting together) (<det> | <a>) <paper>",
    fr="pour (<det> | <a>) [prochain{|e}] (<meeting> [de <month>] | <paper> | <person>)",
)


@rule("purpose", en="for <det> <date> (<paper> | <meeting>)", fr="pour <det> <paper> [de] <date>")
def for_a_dated_paper(m: Match, **parts: Any) -> Request | None:
    """for our 1998 annual report

    The date may be meant for the figures too, so the question must name its own.
    """
    said = {token.text for token in m.tokens[m.start : m.end]}
    of_a_month = any(getattr(part, "grain", "") == "month" and not part.year for part in parts.values())
    return None if of_a_month and said & {"meeting", "committee", "board", "alco"} else signed("occasion")


phrasing("pause", "a_pause", "?!", "(. | , | ? | ! | ; | : | - | …) [<pause>]")
phrasing(
    "preamble",
    "greetings",
    "Hi, quick one for the risk committee:",
    "(<greeting> [<purpose>] | <purpose>) <pause> [<preamble>]",
    en="<purpose> and | (by | before | for) <weekday> [,]",
)
phrasing(
    "asking",
    "asking_politely",
    "could you please | my manager wants",
    "<please> [,] | [<please>] <would_you> | <i_want>",
    en="<det> <person> (wants | needs | would like | asked | is asking) [for | to]",
)
phrasing(
    "sign_off",
    "closing_words",
    ", please. Thanks!",
    "<pause> | [<pause>] (<please> | <thanks> | <purpose>) [<sign_off>]",
)
words("thanks", NOTHING, en="list them")
