"""`How many`."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT
from iris_wot.questions.grammar.measures import as_a_count
from iris_wot.questions.grammar.phrases import and_their_aspect
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.grammar.selections import a_measure_of_some_groups
from iris_wot.questions.grammar.verbs import ASKED, ORDERED
from iris_wot.questions.request import Request, signed

words(
    "exist",
    signed("present"),
    en="operat{e|es|ed|ing}, {|are |were |is }{active|present|located|operating}, {do|did} business, compete, "
    "ha{ve|d|s} a presence{| there}, ha{ve|d} {a branch|branches|an office|offices}",
    fr="opère{|nt}, {|sont |étaient }{actives|actifs|présentes|présents|implantées}",
)
words("exist", signed("held"), en="exist{|ed}", fr="existe{|nt}")
words(
    "present_there",
    signed("present"),
    en="operating, active, present, doing business, with a presence, operate",
    fr="présent{|e}s, actives, opérant",
)


@rule(
    "counted",
    en="(how many [of] | what number of) <phrase>",
    fr="(combien [y (a t | avait) il] | il y (a | avait) combien) de <phrase>",
)
def how_many(m: Match, phrase: Request) -> Request | None:
    """how many loans"""
    if any(m.world.unit(each.names) != "count" for each in phrase.measures):
        return None
    return phrase._replace(measures=tuple(map(as_a_count, phrase.measures)))


phrasing(
    "clause",
    "how_many_there_are",
    "how many loans are there | combien de banques y a-t-il",
    "<counted> [[<still>] <exist>]",
    en="<counted> (<be> [there] | there <be> | (have | has) there been) | <counted> <be> <adjunct>",
    fr="<counted> (y (a t | avait) il | y a t il eu | est ce que il y a | se trouve{|nt})",
    adds=ASKED,
)
phrasing(
    "clause",
    "how_many_were_done",
    "how many loans did we grant | how many cards did we issue",
    en="<counted> <be> <passive> | <counted> [<do>] <subject> [have | has] (<verb> | <held>)",
    fr="<counted> (<be> | <do> <echo>) <passive>"
    " | <counted> (<do> [t] <subject> | [<subject>] <do> <echo>) [<verb> | <held>]"
    " | <counted> (<subject> <held> [<echo>] | (<held> | <do> <verb>) <subject>)",
    adds=ASKED,
)
phrasing(
    "clause",
    "how_many_are_so",
    "how many loans are non-performing",
    en="<counted> [<be> [<still>] | have | has] <state>"
    " | <counted> (fall | falls) (<place> | <breakdown> | into <breakdown>)"
    " | <counted> (go | went) <given>"
    " | <counted> (belong | belongs) <given> | <counted> (have | has | had) [<a>] <labelled>",
    fr="<counted> [<be>] <state>",
    adds=ASKED,
)
phrasing(
    "adjunct",
    "that_are_so",
    "that are not in status A",
    "<that> <be> [<still>] <state>",
    en="that [have] <state>",
    adds=signed("so"),
)


@rule("phrase", "<phrase> [<still>] <state>")
def in_that_state(m: Match, phrase: Request, state: Request) -> Request | None:
    """loans fully repaid"""
    name = state.picks[0].pick.values[0].name
    told = "stated" in state.signs or name.endswith("ing") or any(char.isdigit() for char in name)
    return joined(m, phrase, state) if told and not phrase.axes and phrase.measures[0].nouns else None


phrasing("phrase", "that_exist", "banks operating", "<phrase> [<that>] <present_there>")
phrasing(
    "clause",
    "how_many_went_out",
    "how many cards went out",
    en="<counted> (went | have gone) out",
    adds=ASKED._replace(deed="grant"),
)
phrasing(
    "clause",
    "how_many_in_french_order",
    "combien avons-nous accordé de prêts",
    fr="combien <do> [t] <subject> [<verb>] de <things>",
    adds=ASKED,
)


@rule("given", "<place:adjunct>")
def given_to(m: Match, place: Request) -> Request | None:
    """to women

    It goes to a counterparty, or is a flow: a stock that `went to Stage 3` has moved.
    """
    facts = m.world.catalog.facts.values()
    flows = all(fact.kind == "flow" for fact in facts for only in place.picks if only.pick.dimension in fact.dimensions)
    flows = flows or all(only.pick.dimension in m.world.counterparties for only in place.picks)
    return place if m.tokens[m.start].text in ("to", "through", "via") and flows else None


@rule("labelled", "<scope>")
def with_its_label(m: Match, scope: Request) -> Request | None:
    """term of over 36 months"""
    first = next(iter(m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])), None)
    return scope if first and first.category == "dimension" and not scope.about else None


@rule("clause", en="[both] <first:question> [,] and <second:question>", fr="<first:question> [,] et <second:question>")
def two_figures_asked(m: Match, first: Request, second: Request) -> Request | None:
    """how many loans did we grant and how much did we lend

    The first one's values go for a second that has no subject. Other conditions could be meant for one alone.
    """
    own = any(each.spans or each.axes or each.ranking or each.bounds for each in (first, second)) or second.picks
    has_a_subject = second.roles or second.signs - {"asked", "whole"}
    if (
        own
        or (first.picks and has_a_subject)
        or not (first.measures and second.measures)
        or first.measures[0].names == second.measures[0].names
    ):
        return None
    return first._replace(measures=first.measures + second.measures)


@rule(
    "body",
    en="<body> [,] and (for how much | how much (were | are) they worth | how much did they total | (what [total]"
    " | their) <aspects>)",
    fr="<body> [,] et pour quel montant",
)
def and_for_how_much(m: Match, body: Request, aspects: frozenset[str] = frozenset({AMOUNT})) -> Request | None:
    """how many loans, and for how much | how many loans in 1997, and what total amount"""
    return and_their_aspect(m, body, aspects) if "asked" in body.signs and not (body.ranking or body.bounds) else None


@rule("clause", en="<counted> <do> <selection> <held>")
def how_many_those_have(m: Match, counted: Request, selection: Request) -> Request | None:
    """how many loans does the region with the most cards have"""
    return a_measure_of_some_groups(m, counted, selection)


@rule(
    "clause",
    en="in <which> <some_groups> <do> <subject> <have> <phrase> | <which> <some_groups> <have> <phrase:things>",
)
def where_it_has_them(
    m: Match, some_groups: tuple[Request, int | None], phrase: Request, subject: Request | None = None
) -> Request | None:
    """in which states does Frost Bank have branches | which regions have gold cards"""
    counts = all(each.nouns for each in phrase.measures) and (not subject or subject.picks)
    return (
        joined(m, some_groups[0], subject, phrase, signed("asked", "whole", "held"))
        if counts and not some_groups[1]
        else None
    )


@rule("clause", en="(count | tally) [up] <phrase>", fr="compte{r|z} <phrase>")
def count_them(m: Match, phrase: Request) -> Request | None:
    """count the loans"""
    counted = how_many(m, phrase)
    return counted and joined(m, counted, ORDERED)


@rule("clause", en="<counted> <do> <subject> (end | finish | close) <when> with")
def ended_with(m: Match, counted: Request, subject: Request, when: Request) -> Request | None:
    """how many branches did Truist end 2022 with"""
    return joined(m, counted, subject, when, ASKED) if all(map(m.world.is_stock, counted.measures)) else None


@rule("counted", "<counted> [,] <and> <other:counted>")
def both_counted(m: Match, counted: Request, other: Request) -> Request | None:
    """how many branches and how much in deposits"""
    return two_figures_asked(m, counted, other)


@rule("clause", en="(of | among) <phrase> , how many (<be> <state> | <be> <place> | (go | went) <given>)")
def how_many_of_them(m: Match, phrase: Request, **parts: Any) -> Request | None:
    """of our 60-month loans, how many are in status D"""
    counted = how_many(m, phrase)
    return counted and joined(m, counted, *parts.values(), ASKED)


@rule(
    "body",
    en="<preface> [<pause>] (how many [<be> [<passive>] [there] | <do> <subject> (<verb> | <held>)] | [<show>"
    " | what (<be> | 's)] the (count | number))",
)
def how_many_of_that_kind(m: Match, preface: Request, **parts: Any) -> Request | None:
    """for each card type, how many were issued

    A dimension that is a kind of one thing says what is counted.
    """
    things = {m.world.sorts(name) for name in preface.cuts} - {None} or set(preface.about)
    if len(things) != 1:
        return None
    return joined(m, Request((as_a_count(m.world.measure(things.pop())),)), preface, *parts.values(), ASKED)


@rule("clause", en="<counted> (serve{|s} | cover{|s}) <scope>")
def how_many_serve(m: Match, counted: Request, scope: Request) -> Request | None:
    """how many banks serve Montana"""
    places = scope.picks and all(only.pick.dimension in m.world.places for only in scope.picks)
    return joined(m, counted, scope, signed("present"), ASKED) if places else None


@rule("clause", en="<counted> [,] and what <measures>")
def and_what_measure(m: Match, counted: Request, measures: Request) -> Request | None:
    """how many loans and what default rate"""
    both = two_figures_asked(m, counted, measures)
    return both and joined(m, both, ASKED)


@rule("topic", en="<integer> (things | figures | numbers | metrics | measures) [<adjunct>] (: | , | -) <phrase>")
def so_many_figures(m: Match, integer: int, phrase: Request, adjunct: Request | None = None) -> Request | None:
    """two things: loans and cards"""
    return joined(m, adjunct, phrase) if len(phrase.measures) == integer else None
