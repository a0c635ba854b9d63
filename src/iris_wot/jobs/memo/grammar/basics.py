"""The numbers and the names that statements are made of."""

from dataclasses import replace

from iris_wot.credit.deal import TERMS
from iris_wot.jobs.memo.claims import fact
from iris_wot.jobs.memo.words import Words
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.numbers import NUMBERS, Amount, Relation, Unit
from iris_wot.reports.claims.claim import Claim

BASICS = Grammar(NUMBERS)
rule, words = BASICS.rule, BASICS.words

Claims = tuple[Claim, ...]
#: It can never be proved, so a sentence that has it is at best commentary, and can still be contradicted.
REMARK = fact("remark")

words("the", en="the, a, an, its", fr="le, la, les, un, une, son, sa")
words(
    "is",
    None,
    ":",
    en="is, are, {is|stands|comes in} at, {comes|amounts} to, equals, remains",
    fr="est, sont, est de, reste, {s'établit|s'élève|ressort} à, atteint",
)
words("and", en="and, but", fr="et, mais")
words("roughly", "about", en="about, around, roughly, approximately", fr="environ")
words(
    "manner",
    en="comfortably, easily, clearly, well, fully, safely, still, broadly, {|only }{just|marginally|narrowly|slightly}",
    fr="largement, nettement, bien, pleinement, toujours, légèrement, de peu",
)
for _term in TERMS:
    words("term", _term, en=Words("en").term(_term), fr=Words("fr").term(_term))
words("term", "cash_flow", "cashflow", en="cash flow available for debt service")
words("term", "facility", en="facility amount, loan, new debt", fr="prêt")
words("term", "debt", en="{all|total} debt", fr="dette totale")
words("term", "interest", en="interest", fr="intérêts")
words("term", "principal", en="principal")
words("term", "debt_service", en="debt service", fr="service de la dette")
words("term", "collateral_value", en="collateral value", fr="sûretés")
words("term", "purchase_price", en="price", fr="prix")
words("term", "equity", fr="fonds propres")


@rule("num", "[<roughly>] <quantity> [<cite>]")
def a_cited_number(m: Match, quantity: Amount, roughly: Relation = "=") -> Amount | None:
    """3.504× [F1]"""
    return None if quantity.loose else replace(quantity, relation=roughly)


@rule("how_many", "<integer>", en="no | none", fr="aucun{|e}")
def how_many(m: Match, integer: int = 0) -> int:
    """none"""
    return integer


@rule("the_term", "[<the>] <term>")
def an_amount_of_the_deal(m: Match, term: str) -> str:
    """the facility | l'EBITDA"""
    return term


@rule(
    "ratio",
    en="[the] [rule] <rule> [ratio] [\\( <id:rule> \\)]",
    fr="[<the>] [ratio [de] | règle] <rule> [\\( <id:rule> \\)]",
)
def a_ratio(m: Match, rule: str, id: str = "") -> str:
    """leverage (CP-1.02) | le ratio de levier"""
    if id not in ("", rule):
        raise Unfit("It speaks of two ratios as one.")
    return rule


@rule("who", "<party> [.]", en="the borrower", fr="le emprunteur")
def a_party(m: Match, party: str = "") -> str:
    """Ben | the borrower"""
    return party or m.world.dialect.context.deal.borrower


def in_unit(amount: Amount, unit: Unit) -> Amount:
    """A multiple or money may go without its sign, and points may be written as a percentage."""
    if amount.unit != unit and (amount.unit, unit) not in (
        ("plain", "times"),
        ("plain", "money"),
        ("percent", "points"),
    ):
        raise Unfit("A number is not in the unit of what it measures.")
    return replace(amount, unit=unit)
