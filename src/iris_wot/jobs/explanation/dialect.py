"""How free text speaks of contributions."""

from dataclasses import replace
from typing import NamedTuple

from iris_wot.jobs.explanation.claims import claim
from iris_wot.jobs.parts import MultipartSummary
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.claim import Claim, whole
from iris_wot.reports.claims.prose.amounts import Number
from iris_wot.reports.claims.prose.said import NOTHING, Ref
from iris_wot.reports.claims.prose.sentences import CLAIMS
from iris_wot.reports.claims.prose.world import Dialect

CONTRIBUTIONS = Grammar(CLAIMS)
rule, words = CONTRIBUTIONS.rule, CONTRIBUTIONS.words

#: A dimension, with one of its values.
Group = tuple[str, str]

_OVERALL = ("rise", "fall", "no_rise", "no_fall")


class Measure(NamedTuple):
    aspect: str
    number: Number = Number(whole(1))
    down: bool = False
    """The words carry the sign: `took off 2`."""


class Finding(NamedTuple):
    measures: tuple[Measure, ...]
    who: Group | None = None
    cuts: tuple[str, ...] = ()
    within: tuple[Group, ...] = ()


words("net_move", "rise", en="rise, increase", fr="hausse")
words("net_move", "fall", en="fall, decrease, decline", fr="baisse")
words("net_move", "change", en="change", fr="variation")
words("net_verb", "rise", en="rise, rose", fr="augmente{|nt}")
words("net_verb", "fall", en="fall, fell", fr="diminue{|nt}")
words("effect", "rate", en="rate effect", fr="effet taux")
words("effect", "mix", en="mix effect", fr="effet de structure")
words("absent_from", "came", en="earlier", fr="première")
words("absent_from", "left", en="later", fr="seconde")


def dialect_of(summary: MultipartSummary) -> Dialect:
    """In a report, `Lyon contributed €5m` gives Lyon's value. Here it can only give its contribution to the change."""
    return Dialect(CONTRIBUTIONS, context=summary, reserved=frozenset({"contributed", "contribue"}))


def _summary(m: Match) -> MultipartSummary:
    found: MultipartSummary = m.world.dialect.context
    return found


def _way(move: str) -> tuple[Measure, ...]:
    return () if move == "change" else (Measure(move),)


@rule("explained", "[<the> | <its>] <metric>", fr="<the> indicateur <metric>")
def the_metric_explained(m: Match, metric: frozenset[str]) -> bool | None:
    """the loss rate"""
    return _summary(m).parts[0].summary.metrics[0] in metric or None


@rule("the_move", en="the [overall] <net_move> [in <explained>]", fr="la <net_move>")
def the_overall_move(m: Match, net_move: str) -> str:
    """the increase in the loss rate"""
    return net_move


@rule("one_group", "<who>", fr="(du | des) <who:named>")
def one_group(m: Match, who: Ref) -> Group | None:
    """Risky"""
    if len(who.keys) != 1 or who._replace(keys=(), party=None) != NOTHING:
        return None
    key = who.keys[0]
    return None if key.exclude or key.values[1:] else (key.dimension, key.values[0])


@rule("drilled", "<one_group> [(, | <and>) <drilled>]")
def groups_drilled_into(m: Match, one_group: Group, drilled: tuple[Group, ...] = ()) -> tuple[Group, ...]:
    """Risky and Lyon"""
    return one_group, *drilled


@rule(
    "contributing",
    en="<one_group> (contributed | added | took off | subtracted) <num> [to <the_move>] | "
    "the contribution of <one_group> (was | is | came to) <num>",
    fr="<one_group> contribue pour <num> [à <the_move>] | la contribution [de] <one_group> est de <num>",
)
def contributed(m: Match, one_group: Group, num: Number, the_move: str = "change") -> Finding:
    """Risky contributed +0.4 points | Risky took off 0.4 points | Risky contributed 0.4 points to the fall"""
    said = {token.text for token in m.tokens[m.start : m.end]}
    down = bool(said & {"subtracted"} or {"took", "off"} <= said) or (the_move == "fall" and not said & {"+", "−"})
    return Finding((Measure("contribution", num, down), *_way(the_move)), one_group)


@rule("contributing", "<contributing> , (or | soit) <num> (of | de) <the_move>")
def with_its_portion(m: Match, contributing: Finding, num: Number, the_move: str) -> Finding:
    """Risky contributed +0.4 points, or 44% of the rise"""
    return contributing._replace(measures=(*contributing.measures, Measure("portion", num), *_way(the_move)))


@rule(
    "finding",
    "<contributing>",
    en="<contributing> ; (<explained> went from <before:num> to <now:num> | "
    "it was absent from the <absent_from> period)",
    fr="<contributing> ; (<explained> y passe{|nt} de <before:num> à <now:num> | "
    "ce groupe est absent de la <absent_from> période)",
)
def with_its_ends(
    m: Match, contributing: Finding, before: Number | None = None, now: Number | None = None, absent_from: str = ""
) -> Finding:
    """Risky contributed +0.4 points; its loss rate went from 2% to 3%"""
    ends = [Measure("before", before), Measure("now", now)] if before and now else []
    return contributing._replace(measures=(*contributing.measures, *ends, *[Measure(absent_from)] * bool(absent_from)))


@rule(
    "finding",
    en="<one_group> (account{ed|s} for | explain{ed|s} | contributed) <num> of <the_move>",
    fr="<one_group> (représente | explique) <num> de <the_move>",
)
def accounted_for_a_portion(m: Match, one_group: Group, num: Number, the_move: str) -> Finding:
    """Risky accounted for 44% of the fall"""
    return Finding((Measure("portion", num), *_way(the_move)), one_group)


@rule(
    "finding",
    en="<one_group> (contributed [the] most | made the largest contribution) to <the_move>",
    fr="<one_group> contribue le plus à <the_move>",
)
def contributed_most(m: Match, one_group: Group, the_move: str) -> Finding:
    """Risky contributed most to the rise"""
    return Finding((Measure("largest"), *_way(the_move)), one_group)


@rule(
    "finding",
    en="<one_group> had a <effect> of <num> [and a <other:effect> of <second:num>] | "
    "the <effect> (was | is) <num> [and the <other:effect> [was | is] <second:num>] [, by <dimension>]",
    fr="<one_group> présente un <effect> de <num> [et un <other:effect> de <second:num>] | "
    "le <effect> est de <num> [et le <other:effect> [est] de <second:num>] [, par <dimension>]",
)
def rate_and_mix(
    m: Match,
    effect: str,
    num: Number,
    other: str = "",
    second: Number | None = None,
    one_group: Group | None = None,
    dimension: Axis | None = None,
) -> Finding:
    """Risky had a rate effect of +0.3 points and a mix effect of +0.1 points | the mix effect was 225bp"""
    measures = (Measure(effect, num), *([Measure(other, second)] if second else []))
    return Finding(measures, one_group, (dimension.name,) if dimension else ())


@rule("finding", en="the <effect> outweighed the <other:effect>", fr="le <effect> le emporte sur le <other:effect>")
def one_effect_outweighed(m: Match, effect: str, other: str) -> Finding | None:
    """the mix effect outweighed the rate effect"""
    return Finding((Measure(f"{effect}_leads"),)) if effect != other else None


@rule(
    "finding",
    en="(<explained> <net_verb> in every <dimension> | in every <dimension> , <explained> <net_verb>) "
    "[, (yet | but) [it] <overall:net_verb> overall]",
    fr="(<explained> <net_verb> dans chaque <dimension> | dans chaque <dimension> , <explained> <net_verb>) "
    "[, mais <overall:net_verb> au total]",
)
def moved_in_every_group(m: Match, net_verb: str, dimension: Axis, overall: str = "change") -> Finding:
    """the loss rate fell in every product, yet rose overall"""
    each = Measure("each_rose" if net_verb == "rise" else "each_fell")
    return Finding((each, *_way(overall)), cuts=(dimension.name,))


@rule("finding", en="<explained> did not <net_verb>", fr="<explained> ne <net_verb> pas")
def did_not_move_so(m: Match, net_verb: str) -> Finding:
    """the loss rate did not rise"""
    return Finding((Measure(f"no_{net_verb}"),))


@rule("finding", en="in the other direction , <finding>", fr="en sens inverse , <finding>")
def in_the_other_direction(m: Match, finding: Finding) -> Finding | None:
    """in the other direction, Safe contributed −0.1 points"""
    return finding._replace(measures=(*finding.measures, Measure("against"))) if finding.who else None


@rule("finding", "(by | par) <dimension> , <finding>")
def by_a_cut(m: Match, dimension: Axis, finding: Finding) -> Finding:
    """by product, the mix effect was +0.1 points"""
    return finding._replace(cuts=(*finding.cuts, dimension.name))


@rule("sentence", "[<bullet>] [<aside_word> [,]] [(within | dans) <drilled> ,] <finding> [. | !]")
def a_finding(m: Match, finding: Finding, drilled: tuple[Group, ...] = ()) -> tuple[Claim, ...]:
    """By product, the mix effect outweighed the rate effect."""
    summary, cuts = _summary(m), {*finding.cuts, *(finding.who or ())[:1]}
    fitting = (
        at
        for at, part in enumerate(summary.parts)
        if set(part.within) == set(drilled) and cuts <= set(part.summary.dimensions)
    )
    if (part := next(fitting, None)) is None:
        raise Unfit("No one table of this explanation is of that cut. Name the groups that it lies within.")
    if drilled and not finding.who and any(measure.aspect in _OVERALL for measure in finding.measures):
        raise Unfit("It may speak of that group, or of the whole. Give the group's two values instead.")
    claims = []
    for aspect, (amount, cite), down in finding.measures:
        place = (0, None) if aspect in _OVERALL else (part, finding.who and finding.who[1])
        claims.append(replace(claim(summary, aspect, *place), amount=amount, figure=cite, sign=-1 if down else 1))
    return tuple(claims)
