"""Subjects, and the verbs that a metric takes."""

from iris_wot.language.grammar import Match
from iris_wot.questions.grammar.filters import cast_as
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.lexicon import BANK, CUSTOMERS
from iris_wot.questions.request import NOTHING, Request, signed

ASKED, ORDERED = signed("asked", "whole"), signed("whole")
_WE = Request(roles=frozenset({("by", BANK)}))
BORROWERS = {"en": ("customers", "clients", "borrowers"), "fr": ("clients", "emprunteurs")}
_ES = "{|e|s|es}"


words("subject", _WE, en="we, the bank, our bank", fr="nous, on, la banque")
words(
    "subject",
    Request(roles=frozenset({("by", CUSTOMERS)})),
    en=", ".join(BORROWERS["en"]),
    fr=", ".join(f"les {each}" for each in BORROWERS["fr"]),
)
words("still", en="still, currently, now, ever, already, actually", fr="encore, actuellement, déjà")
words(
    "holds",
    signed("held"),
    en="ha{ve|s|d}{| got}, got, hold{|s}, held, operat{e|es|ed}, run{|s}, ran, own{|s|ed}, carr{y|ies|ied}, "
    "maintain{|s|ed}, account{|s|ed} for",
    fr="a, ont, avai{t|ent}, {compt|exploit}{e|ent|ait|aient}, détien{t|nent}, possède{|nt}, eu{|e|s|es}",
)
words("holds", NOTHING, en="see, record, report")
words("bank", en="the bank, our bank, us", fr="la banque, nous")
words(
    "deed",
    "grant",
    en="{hand|hands|handed|give|gives|gave|given|put} out, giv{e|es|en}, gave, approv{e|es|ed}, sign{|ed}{| off}, "
    "provid{e|es|ed}, book{|ed}, fund{|ed}",
)
words("deed", "lend", en="lend{|s} out")
words("deed", "make", en="mak{e|es}, made, do, done, produc{e|es|ed}, generat{e|es|ed}")
words("deed", "make", fr=f"{{réalisé|effectué|fait}}{_ES}")
words(
    "deed",
    "borrow",
    en="borrow{|s|ed}, {take|takes|took|taken} out, receiv{e|es|ed}, get, got, drawn, drew",
    fr=f"{{emprunté|reçu|obtenu|souscrit}}{_ES}",
)
words("deed", "open", en="set up, created", fr=f"créé{_ES}")
words(
    "deed",
    "win",
    en="acquir{e|ed}, win, won, gain{|ed}, get, got, {sign|signed} up, onboard{|ed}, {bring|brought} in, "
    "attract{|ed}, recruit{|ed}, add{|ed}",
    fr=f"{{gagné|recruté}}{_ES}",
)
words("deed", "borrow", en="take, took, taken, obtain{|ed}")
words("done", "grant", en="{handed|given} out, given, approved, signed, provided, booked, funded")
words("done", "grant", fr=f"{{approuvé|signé|financé}}{_ES}, mis{{|e|es}} en place")
words("done", "make", en="made", fr=f"{{réalisé|effectué|fait}}{_ES}")
words("done", "borrow", en="borrowed, taken out", fr=f"{{emprunté|souscrit}}{_ES}")
words("done", "open", en="set up, created", fr=f"créé{_ES}")
words("done", "win", en="acquired, won, gained, onboarded, joined", fr=f"{{gagné|recruté}}{_ES}")
words("done", "borrow", en="received, obtained")


phrasing("subject", "the_titled_subject", "the IBRD", "[<the>] (<title> | <own_name>)", adds=_WE)


@rule("subject", "<scope> | <scope:groups_there> | <each> <scope:axis> [<place>]")
def groups_as_subject(m: Match, scope: Request, place: Request | None = None) -> Request | None:
    """women | each branch"""
    return joined(m, cast_as("by", scope), place) if scope.picks or scope.axes else None


@rule("verb", "[<still>] [been | été] <deed>")
def a_verb(m: Match, deed: str) -> Request:
    """granted"""
    return Request(deed=deed)


@rule("passive", "[been | été] [ever | already] <done>", en="[been] put out")
def a_participle(m: Match, done: str = "grant") -> Request:
    """granted"""
    return Request(deed=done)


phrasing("held", "holding", "still have", "[<still>] <holds>")
