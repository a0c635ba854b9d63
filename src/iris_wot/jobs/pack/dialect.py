"""How free text speaks of limits."""

from dataclasses import replace
from typing import NamedTuple

from iris_wot.jobs.pack.agenda import Agenda
from iris_wot.jobs.pack.claims import about_limit, tally
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.lattice import Phrases
from iris_wot.language.names import Pick
from iris_wot.language.tokens import phrase
from iris_wot.reports.claims.claim import Claim, whole
from iris_wot.reports.claims.prose.amounts import Number
from iris_wot.reports.claims.prose.sentences import CLAIMS
from iris_wot.reports.claims.prose.world import Dialect

LIMITS = Grammar(CLAIMS)
rule, words = LIMITS.rule, LIMITS.words

Claims = tuple[Claim, ...]

_SO = Number(whole(1))


class Level(NamedTuple):
    number: Number
    group: str | None
    or_more: bool


words("limit_status", "breach", en="is {in breach|breached}", fr="est dépassée")
words("limit_status", "watch", en="is on watch", fr="est sous surveillance")
words("limit_status", "within", en="is within appetite", fr="est respectée")
words("limit_status", "unknown", en="cannot be assessed", fr="ne peut pas être évaluée")
words("against_limit", "breach", en="is in breach of its limit of", fr="dépasse sa limite de")
words("against_limit", "watch", en="is on watch against its limit of", fr="est sous surveillance pour une limite de")
words("against_limit", "within", en="is within its limit of", fr="respecte sa limite de")
words("or_more_still", True, en="or more", fr="ou plus")


def dialect_of(agenda: Agenda) -> Dialect:
    names = Phrases()
    for at, limit in enumerate(agenda.limits):
        names.add(phrase(limit.name), "proper", at)
    return Dialect(LIMITS, names.edges, agenda, apart=True)


def _said(claim: Claim, number: Number = _SO) -> Claim:
    return replace(claim, amount=number.amount, figure=number.cite)


@rule("limit_level", "(at | à) <num> [\\( (<groups> | <groups:code>) \\)] [<or_more_still>]")
def at_a_level(m: Match, num: Number, groups: Pick | None = None, or_more_still: bool = False) -> Level | None:
    """at 8% (Risky) | at 60% or more"""
    if (groups and len(groups.values) != 1) or num.amount.relation == ">=":
        return None
    return Level(num, groups.values[0].name if groups else None, or_more_still)


@rule("headroom", en=", with headroom of <num>", fr=", soit une marge de <num>")
def with_headroom(m: Match, num: Number) -> Number:
    """, with headroom of 0.5 points"""
    return num


@rule(
    "on_limits",
    "<limit_level> , <proper> [.] <status:against_limit> <bound:num> [<headroom>]",
    en="<proper> [.] <status:limit_status> [, <limit_level> against a limit of <bound:num> [<headroom>]]",
    fr="la limite <proper> [.] <status:limit_status> [, <limit_level> pour une limite de <bound:num> [<headroom>]]",
)
def a_limit_stands(
    m: Match,
    proper: int,
    status: str,
    limit_level: Level | None = None,
    bound: Number = _SO,
    headroom: Number | None = None,
) -> Claims:
    """“Any segment” is in breach, at 8% (Risky) against a limit of 7.5% | “Book” cannot be assessed"""
    agenda: Agenda = m.world.dialect.context
    claims = [_said(about_limit(agenda, status, proper))]
    if limit_level:
        value, group, or_more = limit_level
        claims.append(_said(about_limit(agenda, "floor" if or_more else "value", proper), value))
        claims.append(_said(about_limit(agenda, "limit", proper), bound))
        claims += [] if group is None else [_said(about_limit(agenda, "worst", proper, group))]
    return (*claims, *([_said(about_limit(agenda, "headroom", proper), headroom)] if headroom else []))


@rule(
    "on_limits",
    en="<count:num> of the <everything:num> limits (is | are) breached",
    fr="<count:num> limite{|s} sur <everything:num> (est | sont) dépassée{|s}",
)
def so_many_are_breached(m: Match, count: Number, everything: Number) -> Claims:
    """2 of the 8 limits are breached | at least 1 of the 2 limits is breached"""
    if count.amount.unit != "plain":
        raise Unfit
    agenda, aspect = m.world.dialect.context, "known_breaches" if count.amount.relation == ">=" else "breaches"
    return _said(tally(agenda, aspect), count), _said(tally(agenda, "limits"), everything)


words("no_breach", "breaches", en="no limit is breached", fr="aucune limite ne est dépassée")
words(
    "no_breach", "known_breaches", en="no limit is known to be breached", fr="aucun dépassement de limite ne est établi"
)


@rule("on_limits", "<no_breach>")
def none_is_breached(m: Match, no_breach: str) -> Claims:
    """no limit is breached"""
    return (_said(tally(m.world.dialect.context, no_breach), Number(whole(0))),)


@rule("sentence", "[<bullet>] [<aside_word> [,]] <on_limits> [. | !]")
def a_sentence_on_limits(m: Match, on_limits: Claims) -> Claims:
    """No limit is breached."""
    return on_limits
