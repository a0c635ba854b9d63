"""What is said of an owner. A predicate's claims have no subject yet."""

from dataclasses import replace

from iris_wot.credit.deal import VERIFIED
from iris_wot.jobs.memo.claims import fact, figure
from iris_wot.jobs.memo.grammar.basics import BASICS, Claims, in_unit
from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.numbers import Amount
from iris_wot.reports.claims.claim import whole

OWNERS = Grammar(BASICS)
rule, words = OWNERS.rule, OWNERS.words

words("holds", en="{|effectively |indirectly }{holds|owns}", fr="détient{| indirectement}")
words("holds", "directly", en="directly {holds|owns}, holds directly", fr="détient directement")
words("verified", "yes", en="verified", fr="vérifié{|e|s|es}, est vérifié{|e}")
words("verified", "no", en="unverified, not {|yet }verified", fr="non vérifié{|e}, n'est pas vérifié{|e}")
words("kyc_status", "pending", en="pending", fr="en attente")
words("kyc_status", "expired", en="expired", fr="expiré")
words("kyc_status", "not given", en="not given", fr="non renseigné")
words("beneficial_owner", en="beneficial owner{|s}, ubo", fr="bénéficiaire{|s} effectif{|s}")
words("flag", "circular", en="in a circle of holdings, in a cycle", fr="fait partie d'une boucle de participations")
words("flag", "no_owners", en="has no declared owners, declares no owners", fr="ne déclare aucun actionnaire")
words(
    "untraced",
    en="cannot be traced{| to people| to any person}, is untraced",
    fr="ne peut être rattachée à aucune personne physique",
)


@rule(
    "of_owner",
    en="<holds> <num> [of <who>] [(through | via) <via:who>]",
    fr="<holds> <num> [de <who>] [via <via:who>]",
)
def holds_a_stake(m: Match, holds: str | None, num: Amount, who: str = "", via: str = "") -> Claims | None:
    """holds 30% of the borrower through Topco"""
    company = who if who != m.world.dialect.context.deal.borrower else ""
    keys = {name: value for name, value in (("company", company), ("through", via), ("directly", holds)) if value}
    return None if holds and via else (figure("stake", "", in_unit(num, "percent"), **keys),)


@rule("of_owner", en="controls <who>", fr="contrôle <who>")
def controls(m: Match, who: str) -> Claims:
    """controls Topco"""
    return (fact("controls", "", company=who),)


@rule("kyc", "<verified> | <kyc_status>")
def a_kyc_status(m: Match, verified: str = "", kyc_status: str = "") -> Claims:
    """pending"""
    if kyc_status == VERIFIED:
        verified = "yes"
    return (fact("verified", "", verified) if verified else fact("kyc", "", kyc_status),)


@rule("of_owner", "[kyc] <is> <kyc>", fr="[son identité] <kyc>")
def is_verified_or_not(m: Match, kyc: Claims) -> Claims:
    """is not verified | son identité n'est pas vérifiée"""
    return kyc


@rule(
    "of_owner",
    en="<is> [a | an] [<verified>] <beneficial_owner> [with <num>]",
    fr="(<is> [un] | a la qualité de) <beneficial_owner> [<verified>]",
)
def is_a_beneficial_owner(m: Match, verified: str = "", num: Amount | None = None) -> Claims | None:
    """is an unverified beneficial owner"""
    stake = [figure("stake", "", in_unit(num, "percent"))] if num else []
    return (fact("beneficial", "", "yes"), *([fact("verified", "", verified)] if verified else []), *stake)


@rule("of_owner", en="<is> not [a] <beneficial_owner>", fr="ne (est pas | a pas la qualité de) <beneficial_owner>")
def is_no_beneficial_owner(m: Match) -> Claims:
    """is not a beneficial owner"""
    return (fact("beneficial", "", "no"),)


@rule("of_owner", "[<is>] <flag>")
def has_a_faulty_structure(m: Match, flag: str) -> Claims:
    """is in a circle of holdings"""
    return (fact("flag", "", flag),)


@rule("about_owner", "<of_owner> | <about_owner> (, | [,] <and>) <of_owner>")
def one_fact_after_another(m: Match, of_owner: Claims, about_owner: Claims = ()) -> Claims:
    """holds 30% and is not verified"""
    return (*about_owner, *of_owner)


@rule("on_owner", "<who> [(and | et) <other:who>] <about_owner>")
def an_owner_and_their_standing(m: Match, who: str, about_owner: Claims, other: str = "") -> Claims | None:
    """Ana and Ben are verified"""
    if other and any(claim.aspect in ("stake", "controls") for claim in about_owner):
        return None  # each of them, or both together
    return tuple(replace(claim, metric=name) for name in (who, other) if name for claim in about_owner)


@rule(
    "on_owner",
    en="([the] kyc [status | check] (of | for) <who> | <who> 's kyc [status | check]) <is> <kyc>",
    fr="(le statut kyc | le identité) de <who> [<is>] <kyc>",
)
def the_kyc_status_of(m: Match, who: str, kyc: Claims) -> Claims:
    """Ben's KYC status is pending"""
    return (replace(kyc[0], metric=who),)


@rule(
    "on_owner",
    en="[[<the>] stake of] <num> (of <borrower:who> | behind <who>) <untraced>",
    fr="une participation de <num> (dans <borrower:who> | détenue via <who>) <untraced>",
)
def cannot_be_traced(m: Match, num: Amount, who: str = "", borrower: str = "") -> Claims | None:
    """a stake of 30% behind Topco cannot be traced to people"""
    if borrower not in ("", m.world.dialect.context.deal.borrower):
        return None  # a part of that company, or of the borrower
    return (
        figure("untraced", who or borrower, in_unit(num, "percent")),
        figure("untraced", who or borrower, whole(0, ">")),
    )


@rule(
    "on_owner",
    en="[the] holdings in <who> (add up | sum) to <num>",
    fr="les participations dans <who> totalisent <num>",
)
def holdings_add_up(m: Match, who: str, num: Amount) -> Claims:
    """the holdings in Topco add up to 110%"""
    return (figure("listed", who, in_unit(num, "percent")),)


@rule("statement", "<on_owner>")
def a_fact_of_ownership(m: Match, on_owner: Claims) -> Claims:
    """Ben is verified"""
    return on_owner


@rule("statement", "<on_owner> [,] (which | ce qui) <blocks>")
def a_finding_blocks_approval(m: Match, on_owner: Claims) -> Claims:
    """Ben is not verified, which blocks unconditional approval"""
    return (*on_owner, *(fact("blocks", claim.metric) for claim in on_owner))


@rule(
    "statement",
    en="(verify <who> | resolve the ownership of <company:who>) [before drawdown]",
    fr="(vérifier le identité de <who> | clarifier le actionnariat de <company:who>) [avant le tirage]",
)
def clear_a_finding(m: Match, who: str = "", company: str = "") -> Claims:
    """verify Ben before drawdown"""
    when = {"before": "drawdown"} if m.tokens[m.end - 1].text in ("drawdown", "tirage") else {}
    return (fact("clear", who or company, "person" if who else "company", **when),)
