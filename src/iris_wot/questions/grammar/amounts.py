"""`How much`."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT, AVERAGE, signature
from iris_wot.questions.grammar.measures import amount_of, average_per_thing
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.lexicon import LOAN, Measure
from iris_wot.questions.request import Request, signed

words(
    "how_much",
    en="how much{| money}, what, what {amount|sum|volume}",
    fr="{combien|quel montant|quelle somme}{| est ce que}, que est ce que, que",
)
words("how_much", signed("total"), en="how much{| money} {in total|overall|altogether}", fr="combien au total")


@rule("counted", en="how much [in | of] <phrase>", fr="combien de <phrase>")
def how_much_of(m: Match, phrase: Request) -> Request | None:
    """how much lending"""
    return phrase if all(m.world.unit(each.names) == "money" for each in phrase.measures) else None


@rule("amount_verb", "[<still>] [been | été] <deed> [<bank>]")
def verb_of_an_amount(m: Match, deed: str) -> Request | None:
    """lend"""
    vague = deed == "make" or m.tokens[m.end - 1].text in (
        "get",
        "got",
        "give",
        "gave",
        "given",
        "book",
        "provide",
        "take",
    )
    vague = vague or m.tokens[m.end - 1].text.startswith(("approv", "sign"))
    return None if vague else amount_of(m, deed)


@rule("clause", en="<how_much> (went | has gone) (out [<preface>] | <preface>) (in | as) (<things> | <things:money>)")
def how_much_went_out(m: Match, things: Request, **parts: Any) -> Request | None:
    """how much went out in loans"""
    own, lent = things.measures[0], amount_of(m, "disburse")
    fits = lent and (own.nouns == LOAN or own.names == lent.measures[0].names)
    return joined(m, things._replace(measures=lent.measures), *parts.values()) if lent and fits else None


@rule("amount_verb", "[<still>] [been | été] <money>")
def name_as_a_verb(m: Match, money: Request) -> Request | None:
    """written off"""
    return money if not m.world.is_stock(money.measures[0]) else None


@rule("amount_state", en="in <word>")
def amount_in_a_state(m: Match) -> Request | None:
    """in default

    The catalog names it: `amount in default`.
    """
    said = signature(("amount", *(token.text for token in m.tokens[m.start : m.end])))
    names = (
        m.world.vocabulary.metrics.find(said.nouns, *said.marks)
        if said and said.marks == {AMOUNT} and said.nouns[:1] == ("in",)
        else None
    )
    return Request((Measure(names),)) if names else None


@rule("undone", "<measure>")
def yet_to_be_done(m: Match, measure: Request) -> Request | None:
    """yet to be disbursed"""
    return measure if m.tokens[m.start].text in ("still", "yet", "left", "to", "not", "needs", "has", "a") else None


phrasing(
    "clause",
    "what_they_come_to",
    "what do Prague and south Moravia add up to in lending",
    en="<how_much> <do> <scope> (add up to | come to | total | amount to) in <phrase>",
    adds=ASKED._replace(signs=ASKED.signs | {"total"}),
)


@rule("clause", en="how much [money] <be> deposited")
def how_much_is_deposited(m: Match) -> Request | None:
    """how much is deposited

    In the past tense it asks what came in.
    """
    names = m.world.vocabulary.metrics.find(("deposit",))
    return ASKED._replace(measures=(Measure(names),)) if names and m.tokens[m.end - 2].text == "is" else None


@rule(
    "clause",
    en="[on average [,]] how much <do> <subject> <deed> (per | for each | on each | in each) <things> [[,] on average]",
)
def how_much_for_each(m: Match, subject: Request, deed: str, things: Request) -> Request | None:
    """on average, how much do we lend per loan"""
    mean = (
        average_per_thing(m, things) if "average" in m.text.lower() and deed in ("lend", "disburse", "grant") else None
    )
    return mean and joined(m, mean, subject, ASKED)


phrasing(
    "clause",
    "how_much_was_done",
    "how much did we lend | combien avons-nous prêté",
    en="<how_much> (<be> | 's been | has | have | <do> <subject> | <subject> [have | has]) <amount_verb>",
    fr="<how_much> (<be> | <do> [t] <subject> | <subject> <do> [<echo>]) <amount_verb>"
    " | <how_much> ([<do>] <amount_verb> <subject> | <subject> <amount_verb> [<echo>])",
    adds=ASKED,
)
phrasing(
    "clause",
    "how_much_there_is",
    "how much is in arrears | how much does Wells Fargo hold in deposits",
    en="<how_much> (<be> | 's | remains | has | <do> <subject> (<held> | keep)) [<still>] [in | on] <money>"
    " | how much [money] <be> <amount_state>"
    " | how much [<be> | has | remains | <do> we [<still>] (have | need)] <undone>",
    fr="<how_much> (<be> | reste [t il]) [<still>] ([en] <money> | <undone>)",
    adds=ASKED,
)


@rule(
    "clause",
    en="how (big | large) <be> (the average <things> | [<a> | the typical] <things> [<place>] [,] on average)"
    " | on average [,] how (big | large) <be> [<a>] <things>",
)
def how_big(m: Match, things: Request, place: Request | None = None) -> Request | None:
    """how big is the average loan"""
    return joined(
        m,
        things._replace(measures=(m.world.measure(things.measures[0].nouns, frozenset({AVERAGE, AMOUNT})),)),
        place,
        ASKED,
    )
