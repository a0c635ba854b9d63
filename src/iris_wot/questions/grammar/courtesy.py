"""What stands at a turn's edges and asks for nothing."""

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.periods import When
from iris_wot.questions.grammar.periods import dated
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.request import NOTHING, Only, Request, Span, signed

words(
    "greeting",
    en="{hi|hello|hey}{| there| iris| team| all}, {|good }{morning|afternoon|evening}, ok, okay, so, right, great, "
    "thanks, thank you, sorry{| to bother you}, "
    "{quick|one more|another|next|last|a quick} {question|one|thing|check}, {all right|alright}, greetings, "
    "dear iris, {a |}{quick |small }{request|favour|favor}, one more, next, question, out of {curiosity|interest}, "
    "just curious, sanity check, by the way, iris, actually, perfect, excuse me, well, hmm, oh, yes, btw, fyi, "
    "heads up, {a |}{simple|easy|basic} one, simple question, quick sanity check, {just |}the bottom line, "
    "in a nutshell, at a glance, real quick, quickly, briefly, urgent, if possible, "
    "when you {get|have} a {chance|moment|minute|second|sec}, if you {can|could|do not mind}, hope you are well",
    fr="bonjour, bonsoir, salut, merci, ok, de accord, petite question, question rapide, alors, dis moi, coucou, "
    "bon, rapidement, pour {info|information}, si possible, dites moi",
)
words("please", en="please, pls, plz, kindly", fr="se il {te|vous} plaît, svp, stp")
words(
    "thanks",
    en="thanks{| a lot| so much| in advance}, thank you{| very much| so much}, many thanks, thx, cheers, "
    "much appreciated, {is all i need|is enough|would be great|would help|will do}, nothing {else|fancy}, "
    "that is all, if {possible|you can|you could|you would|you do not mind}, "
    "when you {get|have} a {chance|moment|minute}, asap, no rush, for me, for us, "
    "{by|for|before} {monday|tuesday|wednesday|thursday|friday|tomorrow|tonight|end of day|eod}, "
    "for {context|reference}, {|best |kind }regards, ty, ta, thanks a million, i would appreciate it, appreciate it, "
    "if it is no trouble, if that's {ok|okay|possible}, at your convenience, quickly, briefly, urgently, again, "
    "exactly, roughly, for completeness, {as|in} a {table|chart|graph|list|bar chart|line chart}, in table form, "
    "{as|in} a {cross tab|crosstab|cross tabulation|pivot table|two way table}, "
    "{one|a single} {line|sentence} is {fine|enough}",
    fr="merci{| beaucoup| de avance| bien}, si possible, cordialement, "
    "{pour|avant|de ici} {lundi|mardi|mercredi|jeudi|vendredi|demain}, merci par avance, bonne journée, rapidement, "
    "sous forme de {tableau|graphique|tableau croisé}, dans un tableau{| croisé}, en tableau{| croisé}",
)
words("thanks", NOTHING, en="{list|name|show} them, which {ones|are they}, if so which{| ones}", fr="lesquel{s|les}")
words(
    "would_you",
    en="{can|could|would|will} you{| please| kindly| just| quickly| possibly}, would you mind, "
    "{would|will} you be able to, are you able to, would it be possible to, do we, i am hoping to, "
    "{can|could|may} {i|we}{| please}, any chance you could, "
    "{i|we} {would like|would love|want|need|just want|just need|wanted|was hoping|am trying|am looking} to, "
    "{i|we} {would like|want|need} you to, let me, let's, help me, is it possible to, do you, "
    "i was wondering if you could, {i|we} {would like|need|want|have} to quickly, {can|could} you help me, "
    "it would be {great|helpful|useful|good} to, i would {be grateful|appreciate it} if you could, "
    "i wonder if you could, i am keen to, do you happen to, mind",
    fr="{peux tu|pouvez vous|pourriez vous|pourrais tu}{| me| nous}, {puis|pourrais} je, merci de{| me}, "
    "veuillez{| me}, est ce que {tu peux|vous pouvez}{| me}, "
    "je {voudrais|veux|aimerais|souhaite|souhaiterais|cherche à}, {serait|est} il possible de, "
    "{aimerions|souhaitons|voudrions}, nous {aimerions|souhaitons|voudrions}, il faudrait",
)
words(
    "i_want",
    en="{|i |we }{need|want|would like}, "
    "{i|we} {would love|am after|am looking for|are looking for|am interested in}, any chance of, looking for, "
    "{|i am |just }{wondering|curious}{| about}, i wonder, any idea, does anyone know, "
    "{can|could} {someone|anyone} tell me, remind me{| of}, i was wondering, i am curious to know, "
    "i would {appreciate|be grateful for}, i could use, i just {need|want}, all i {need|want} is, "
    "what i {need|want} is, gimme",
    fr="je {voudrais|veux|aimerais|souhaite|cherche}, il {me|nous} faut, je ai besoin {de|du|des}",
)
words(
    "person",
    en="manager, boss, director, colleague{|s}, cfo, ceo, cro, auditor{|s}, regulator, treasurer, chair, team, "
    "chairman, "
    "analyst, supervisor, head of risk, {risk|finance|audit|treasury} team",
    fr="direct{eur|rice|ion}, responsable, collègue, chef",
)
words(
    "meeting",
    en="{|risk |credit |audit |executive |steering }committee{| meeting}, board{| meeting}, meeting, alco{| meeting}, "
    "offsite, call",
    fr="comité{| des risques| de crédit| de audit| de direction}, conseil{| de administration}, réunion",
)
words(
    "paper",
    en="slide{|s}, deck, presentation, {|board |risk |committee }{pack|paper}, memo, audit, newsletter, "
    "{|annual |quarterly |monthly |board |risk }{report|review}",
    fr="présentation, rapport{| annuel}, note, dossier",
)
words(
    "wants",
    en="{has asked|wants|want|needs|need|would like|asked|asks|is asking|are asking}{| for| to}",
    fr="demande, veut, souhaite, voudrait, a besoin {de|du|des}",
)
words("weekday", en="tomorrow, monday, tuesday, wednesday, thursday, friday, next week")


phrasing(
    "purpose",
    "for_an_occasion",
    "for the March board meeting | pour le comité de juin",
    en="(for | ahead of | before) [<det> | <a> | (<weekday> | today | (this | next) (week | month"
    " | quarter)) 's] [next | "
    "upcoming] ([<month>] <meeting> | <paper> | "
    "<person>)"
    " [[on] <weekday> | i am (preparing | writing)]"
    " | (i am | we are) (preparing | writing | drafting | finishing | updating | working on | putting together)"
    " (<det> | <a>) <paper> [for <det> (<meeting> | <person>)] | <det> <person> (asked | is asking) [for it]",
    fr="pour (<det> | <a>) [prochain{|e}] (<meeting> [de <month>] | <paper> | <person>)",
)


phrasing("purpose", "for_an_asker", "for our 1998 annual report", "(for | ahead of | pour) <asker>")


@rule("asker", en="<det> <date> (<paper> | <meeting>)", fr="<det> <paper> [de] <date>")
def a_dated_paper(m: Match, date: When) -> Request | None:
    """our 1998 annual report"""
    span, meets = dated(m, date), says(m, "meeting", "committee", "board", "alco")
    if not span or (meets and date.grain == "month" and not date.year):
        return None
    return Request(aside=frozenset({Request(spans=(span,))}))


@rule(
    "asker",
    en="<det> (<group> (<person> | <meeting> | desk | office | client | customer)"
    " | (<person> | <meeting> | <paper> | office | trip | visit) (in | to) <group>)",
    fr="<det> (équipe | bureau | <person> | <meeting>) (de | à) <group>",
)
def of_a_place(m: Match, group: Pick) -> Request | None:
    """our New York desk | my trip to Peru"""
    return Request(aside=frozenset({Request(picks=(Only(group),))})) if group.dimension in m.world.places else None


@rule("preamble", en="(i am [based] | i work) in <group> (<pause> [and | but] | and | but)")
def where_the_asker_is(m: Match, group: Pick) -> Request | None:
    """I work in Prague, but"""
    return of_a_place(m, group)


def with_its_asides(m: Match, whole: Request) -> list[Request]:
    """The asker's place or date may be meant for the figures too, unless the question names its own."""
    own = {only.pick.dimension for only in whole.picks if not only.exclude} | whole.throughout | {*whole.axes}
    own |= m.world.places if "everywhere" in whole.signs else set()
    timed = bool(whole.spans) or "ever" in whole.signs
    open_ones = [each for each in whole.aside if not (timed if each.spans else each.cuts <= own)]
    both = joined(m, whole, *open_ones)
    return [whole, both] if both else []


@rule(
    "said",
    en="(<wanting> | <would_you> have | [<would_you>] send [me | us]) <topic> [in] <point>",
    fr="<wanting> <topic> [en | pour] <point>",
)
def by_a_deadline(m: Match, topic: Request, point: Span, wanting: Request | None = None) -> Request | None:
    """I need the number of loans this month

    It is as well read as the figures' period, so the user picks. A verb takes the date: `loans granted this month`.
    """
    soon = (point.undated or point.note == "current") and point.months <= 3
    verb = m.language == "en" and not topic.axes and any(each.deed for each in topic.measures)
    bare = topic.measures and not (topic.spans or topic.grain or verb)
    both = joined(m, topic, Request(spans=(point,)))
    return joined(m, wanting, topic) if soon and bare and both else None


phrasing("pause", "a_pause", "?!", "(. | , | ? | ! | ; | : | - | …) [<pause>]")
phrasing(
    "preamble",
    "greetings",
    "Hi, quick one for the risk committee:",
    "(<greeting> [<purpose>] | <purpose>) <pause> [<preamble>]",
    en="<purpose> (and | so) | (by | before | for) <weekday> [,]",
)
phrasing(
    "asking",
    "asking_politely",
    "could you please",
    "<please> [,] | [<please>] <would_you> | <wanting>",
    en="<purpose> (<i_want> | <would_you>)",
)
phrasing(
    "sign_off",
    "closing_words",
    ", please. Thanks!",
    "<pause> | [<pause>] [<and>] (<please> | <thanks> | <purpose>) [<sign_off>]",
)


@rule("adjunct", "(in | en) <currency>")
def in_the_currency(m: Match, currency: str) -> Request | None:
    """in CZK

    The data's own, so nothing is converted.
    """
    mixed = any(each.apart for each in m.world.catalog.metrics.values()) and any(
        edge.category == "name" for edge in m.world.vocabulary.edges(m.tokens[m.start : m.end])
    )
    return signed("absolute") if m.world.catalog.currency in currency and not mixed else None


phrasing(
    "wanting",
    "wanting_it",
    "I need | my manager wants",
    "<i_want> | (<det> (<person> | <meeting> | <paper>) | <asker>) <wants>",
)
