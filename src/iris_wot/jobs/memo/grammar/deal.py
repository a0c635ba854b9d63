"""What is said of the deal as a whole, and of its amounts."""

from dataclasses import replace

from iris_wot.jobs.memo.claims import count, fact, figure
from iris_wot.jobs.memo.grammar.basics import Claims, in_unit
from iris_wot.jobs.memo.grammar.owners import OWNERS
from iris_wot.jobs.memo.grammar.ratios import RATIOS
from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.numbers import Amount

DEAL = Grammar(RATIOS, OWNERS)
rule, words = DEAL.rule, DEAL.words

words("deal", en="{the|this} {deal|transaction}", fr="{le|ce} dossier, {l'|cette }opération")
words("rules", en="rule{|s}, ratios, tests, policy rules", fr="règle{|s}, ratios")
words("there_is", en="there {is|are}, the deal has", fr="il y a, il n'y a, le dossier {présente|ne présente}")
words("counted", "breach", en="breach{|es}", fr="manquement{|s}")
words("counted", "severe", en="severe breach{|es}", fr="manquement{|s} grave{|s}")
words("counted", "findings", en="kyc {finding|red flag}{|s}", fr="{anomalie|alerte}{|s} kyc")
words(
    "verdict",
    "approve",
    en="approv{e|ed|al|ing}, unconditional approval",
    fr="approuver, approuvé{|e}, approbation, accord, avis favorable",
)
words("verdict", "decline", en="declin{e|ed|ing}, reject{|ed|ion|ing}", fr="refuser, refus, refusé{|e}, rejeter, rejet")
words("verdict", "approve_with_conditions", en="conditional approval", fr="approbation conditionnelle")
words("proviso", "approve_with_conditions", en="{with|subject to} conditions", fr="{sous|avec} conditions")
words(
    "proviso", "approve", en="without conditions, unconditionally, outright", fr="sans {condition|conditions|réserve}"
)
words(
    "recommend",
    en="{we|i|the policy|this memo|the memo} recommend{|s}, {the|our} {recommendation|verdict|recommended verdict} is, "
    "{recommendation|verdict|recommended verdict}:",
    fr="nous recommandons, il est recommandé, {la|notre} recommandation est, l'avis est",
)


@rule("outcome", "[to | de] [<the>] <verdict> [[of | du | de] <deal> | du dossier] [<proviso>]")
def an_outcome(m: Match, verdict: str, proviso: str = "") -> str | None:
    """to approve the deal with conditions"""
    return None if proviso and verdict != "approve" else proviso or verdict


@rule(
    "statement",
    "<recommend> <outcome>",
    en="<outcome> is recommended | <deal> (should be | is recommended for) <outcome>",
    fr="<deal> doit être <outcome>",
)
def the_recommendation(m: Match, outcome: str) -> Claims:
    """we recommend conditional approval | il est recommandé de refuser le dossier"""
    return (fact("verdict", state=outcome),)


@rule(
    "statement",
    en="<who> (seeks | requests | asks for | applies for) ([a] (facility | loan) [of <num>] | <num>) "
    "[to (acquire | buy | finance the acquisition of) <target:who>]",
    fr="<who> (sollicite | demande) un (financement | prêt) [de <num>] [pour acquérir <target:who>]",
)
def the_request(m: Match, who: str, num: Amount | None = None, target: str = "") -> Claims:
    """Kite Holding seeks a facility of €45m to acquire Heron Freight"""
    request = fact("request", who, target=target) if target else fact("request", who)
    return (request, *(an_amount_is(m, "facility", num) if num else ()))


@rule("statement", "<the_term> <is> <num>")
def an_amount_is(m: Match, the_term: str, num: Amount) -> Claims:
    """EBITDA is €20m"""
    return (figure("amount", the_term, in_unit(num, "money")),)


@rule("statement", en="<the_term> <is> missing", fr="<the_term> manque [au dossier]")
def an_amount_is_missing(m: Match, the_term: str) -> Claims:
    """EBITDA is missing"""
    return (fact("missing", the_term),)


@rule("statement", en="<the_term> <is> <num> <way>")
def an_amount_moves(m: Match, the_term: str, num: Amount, way: str) -> Claims:
    """EBITDA is 20% lower"""
    return (replace(figure("move", the_term, in_unit(num, "percent")), sign=1 if way == "increase" else -1),)


@rule("some_rules", "<how_many> [(of [the] | des) <integer>] <rules>")
def some_of_the_rules(m: Match, how_many: int, integer: int | None = None) -> tuple[int | None, int | None]:
    """1 of the 5 rules"""
    return how_many, integer


@rule(
    "some_rules",
    en="(all [the] [<integer>] | every | each) <rules>",
    fr="([toutes | tous] les [<integer>] | chaque) <rules>",
)
def all_the_rules(m: Match, integer: int | None = None) -> tuple[int | None, int | None]:
    """all 5 rules"""
    return None, integer


@rule(
    "statement",
    "<deal> <standing> <some_rules> | <some_rules> [<is>] <standing>",
    fr="il est impossible de évaluer <some_rules>",
)
def so_many_rules(
    m: Match, some_rules: tuple[int | None, int | None], standing: str = "cannot_assess"
) -> Claims | None:
    """the deal breaches 1 of the 5 rules | all ratios pass"""
    some, among = some_rules
    if some is None and any(token.text in ("not", "pas") for token in m.tokens[m.start : m.end]):
        return None  # of each, or not of all
    said = fact("every_rule", state=standing) if some is None else count(standing, some)
    return (said, *([] if among is None else [count("rules", among)]))


@rule("statement", en="no rule can be assessed", fr="aucune règle ne peut être évaluée")
def no_rule_can_be_assessed(m: Match) -> Claims:
    """no rule can be assessed"""
    return (fact("every_rule", state="cannot_assess"),)


@rule("statement", "<there_is> <how_many> <counted>")
def there_are_so_many(m: Match, how_many: int, counted: str) -> Claims:
    """there is no breach"""
    return (count(counted, how_many),)


@rule("statement", "<deal> [<is>] <standing> <ratios>")
def the_deal_breaches_a_rule(m: Match, standing: str, ratios: tuple[str, ...]) -> Claims:
    """the deal breaches CP-1.02"""
    return tuple(fact("status", ratio, standing) for ratio in ratios)


@rule(
    "statement", en="<deal> [<is>] <standing> [[the] [credit] policy]", fr="<deal> [<is>] <standing> [[à] la politique]"
)
def the_deal_passes(m: Match, standing: str) -> Claims | None:
    """the deal meets the policy"""
    if standing == "pass":  # heard as "nothing stands in its way"
        return fact("every_rule", state="pass"), count("findings", 0)
    return (fact("some_rule", state=standing),) if standing in ("breach", "severe") else None


@rule("statement", en="kyc is clear", fr="le kyc ne présente aucune réserve")
def kyc_is_clear(m: Match) -> Claims:
    """KYC is clear"""
    return (fact("all_clear", state="kyc"),)


@rule(
    "statement",
    en="(every | all) <beneficial_owner> <is> verified",
    fr="tous les <beneficial_owner> sont vérifiés",
)
def every_owner_is_verified(m: Match) -> Claims:
    """every beneficial owner is verified"""
    return (fact("all_clear", state="owners"),)
