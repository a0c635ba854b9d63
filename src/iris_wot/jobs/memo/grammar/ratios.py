"""What is said of a ratio. A predicate's claims have no subject yet."""

from dataclasses import replace
from decimal import Decimal

from iris_wot.credit.policy import Rule
from iris_wot.credit.rounding import exact
from iris_wot.jobs.memo.claims import fact, figure, keys_of
from iris_wot.jobs.memo.grammar.basics import BASICS, REMARK, Claims, in_unit
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.numbers import Amount, Relation
from iris_wot.reports.claims.claim import Claim, whole

RATIOS = Grammar(BASICS)
rule, words = RATIOS.rule, RATIOS.words

words(
    "standing",
    "pass",
    en="pass{|es|ed}, meet{|s}, met, within, compl{y|ies}{| with}, compliant{| with}, satisfie{s|d}, in policy, "
    "{does|do} not breach, not {breached|in breach}",
    fr="respecte{|nt}, conforme{|s}, respecté{|e|s|es}",
)
words(
    "standing",
    "breach",
    en="breach{|es|ed|ing}, {in|a} breach{| of}, fail{|s}, "
    "{does|do} not {meet|pass}, not {met|within}, outside, violates",
    fr="enfreint{|e}, enfreignent, ne respecte pas, n'est pas {conforme|respecté}, non conforme",
)
words(
    "standing",
    "severe",
    en="severe, {|a |in }severe breach{| of}, severely breache{s|d}",
    fr="enfreint gravement, constitue un manquement grave",
)
words("standing", "not_severe", en="not severe, not a severe breach", fr="n'est pas un manquement grave")
words("standing", "cannot_assess", en="{cannot|could not} be assessed", fr="ne peut pas être évalué{|e}")
words("standing", "not_meaningful", en="not meaningful", fr="n'est pas significatif")
words("standing", "not_applicable", en="not applicable, does not apply", fr="sans objet")
words("bound", ">", en="exceed{|s|ing}", fr="dépasse, supérieur au")
words("bound", "<", en="{|falls }short of", fr="inférieur au")
words("bound", ">=", en="not below, at or above")
words("bound", "<=", en="not above, does not exceed, at or below", fr="ne dépasse pas")
words("comparative", ">", fr="supérieur")
words("comparative", "<", fr="inférieur")
words("level", "", en="limit, threshold, covenant, requirement", fr="limite, seuil")
words("level", "minimum", "minimum", en="floor, required minimum", fr="plancher")
words("level", "maximum", "maximum", en="ceiling, cap", fr="plafond")
words("level", "severe", en="severe {level|threshold|limit}", fr="seuil de gravité")
words("way", "reduce", en="less, lower, smaller", fr="de moins")
words("way", "increase", en="more, higher, additional, extra", fr="de plus")
words("change", "reduce", en="reduc{e|ing}, cut{|ting}", fr="réduire")
words("change", "increase", en="increas{e|ing}, rais{e|ing}", fr="augmenter")
words("cures", en="{to|would} {cure|fix|remedy}, cures, fixes", fr="pour rétablir, rétablirait")
words(
    "blocks",
    en="{block|blocks|rules out|prevents} unconditional approval",
    fr="exclut une approbation sans condition",
)


@rule("limit", en="[<the>] [policy] (<level> [of <num>] | <num> <level>)", fr="[<the>] <level> [de <num>]")
def a_limit(m: Match, level: str, num: Amount | None = None) -> tuple[str, Claims]:
    """the maximum of 3.5× | a 75% limit"""
    aspect = "severe" if level == "severe" else "limit"
    bound = [fact("bound", "", level)] if level in ("minimum", "maximum") else []
    return aspect, (*bound, *([figure(aspect, "", num)] if num else []))


@rule("of_ratio", "<is> <num>")
def has_the_value(m: Match, num: Amount) -> Claims:
    """is 3.504×"""
    return (figure("value", "", num),)


@rule(
    "of_ratio",
    "[<is>] [<manner>] <standing> [<manner>] [<limit> | <ratio>]",
    en="[<is>] [<manner>] <standing> (<limit> by <num> | [the] [credit] policy)",
)
def passes_or_breaches(
    m: Match, standing: str, limit: tuple[str, Claims] = ("limit", ()), ratio: str = "", num: Amount | None = None
) -> Claims | None:
    """breaches the maximum of 3.5× | is not meaningful"""
    if limit[0] == "severe" or (num and standing not in ("pass", "breach", "severe")):
        return None
    gap = [replace(figure("headroom", "", num), sign=1 if standing == "pass" else -1)] if num else []
    return (fact("status", ratio, standing), *limit[1], *gap, *_manner(m))


@rule(
    "of_ratio",
    "[<is>] [<manner>] <bound> <limit> [(by | de) <num>]",
    fr="est <bound:comparative> de <num> (au | à) <limit>",
)
def is_above_or_below_its_limit(
    m: Match, bound: Relation, limit: tuple[str, Claims], num: Amount | None = None
) -> Claims | None:
    """is above the maximum by 0.004× | dépasse le plafond"""
    if num and (limit[0] == "severe" or bound not in ("<", ">")):
        return None
    return (
        fact("side", "", bound, level=limit[0]),
        *limit[1],
        *([figure("by", "", num, side=bound)] if num else []),
        *_manner(m),
    )


@rule("of_ratio", "[<is>] <bound> <num>")
def is_above_or_below_a_number(m: Match, bound: Relation, num: Amount) -> Claims:
    """is below 3.5×"""
    return (figure("value", "", replace(num, relation=bound)),)


@rule("beside_ratio", en="(against | versus | vs | compared (with | to)) <limit>", fr="(pour | contre) <limit>")
def against_its_limit(m: Match, limit: tuple[str, Claims]) -> Claims | None:
    """against a minimum of 1.25×"""
    return limit[1] if any(claim.aspect == limit[0] for claim in limit[1]) else None


@rule(
    "beside_ratio",
    en="(has | with | leaves | leaving) ([a] (headroom | shortfall | excess) of <num> | <num> [of] headroom)",
    fr="(soit | avec | dispose de) une marge de <num>",
)
def with_headroom(m: Match, num: Amount) -> Claims:
    """with headroom of 0.25× | has a shortfall of 0.004×"""
    short = any(token.text in ("shortfall", "excess") for token in m.tokens[m.start : m.end])
    return (replace(figure("headroom", "", num), sign=-1 if short else 1),)


@rule("of_ratio", en="has no headroom", fr="ne a aucune marge")
def has_no_headroom(m: Match) -> Claims:
    """has no headroom"""
    return (figure("headroom", "", whole(0, "<=")),)


@rule("of_ratio", en="(needs | requires) <num> <way> <term>")
def needs_less_or_more(m: Match, num: Amount, way: str, term: str) -> Claims:
    """needs €80,000 less debt"""
    return (figure("remedy", "", num, **{way: term}),)


@rule(
    "about_ratio",
    "<of_ratio> | <of_ratio:beside_ratio> | <about_ratio> ((, | [,] <and>) <of_ratio> | [,] <of_ratio:beside_ratio>)",
)
def one_thing_after_another(m: Match, of_ratio: Claims, about_ratio: Claims = ()) -> Claims:
    """is 3.504×, above the 3.5× limit"""
    return (*about_ratio, *of_ratio)


@rule("about_ratio", "<about_ratio> [,] (which | ce qui | <and>) <blocks>")
def which_blocks_approval(m: Match, about_ratio: Claims) -> Claims:
    """cannot be assessed, which blocks unconditional approval"""
    return (*about_ratio, fact("blocks", ""))


@rule("ratios", "<ratio> | <ratios> (, | [,] (and | et)) <ratio>")
def several_ratios(m: Match, ratio: str, ratios: tuple[str, ...] = ()) -> tuple[str, ...]:
    """interest cover and LTV"""
    return (*ratios, ratio)


@rule("statement", "<ratios> <about_ratio>", en="<ratios> (of | at) <num> [,] <about_ratio>")
def a_ratio_and_its_standing(
    m: Match, ratios: tuple[str, ...], about_ratio: Claims, num: Amount | None = None
) -> Claims | None:
    """leverage of 3.504× exceeds the limit | interest cover and LTV pass"""
    said = (*([figure("value", "", num)] if num else []), *about_ratio)
    if len(ratios) > 1 and any(claim.aspect not in ("status", "remark") for claim in said):
        return None
    return tuple(claim for ratio in ratios for claim in said_of(m, ratio, said))


@rule(
    "statement",
    en="[the] (<level> (for | of | on) <ratio> | <ratio> <level>) <is> <num>",
    fr="<the> <level> (pour | du | de) <ratio> <is> <num>",
)
def the_limit_is(m: Match, level: str, ratio: str, num: Amount) -> Claims:
    """the limit for leverage is 3.5×"""
    return said_of(m, ratio, a_limit(m, level, num)[1])


@rule("statement", "(<change> <the_term> (by | de) <num> | <num> <change:way> <the_term:term>) <cures> <ratio>")
def a_remedy(m: Match, change: str, the_term: str, num: Amount, ratio: str) -> Claims:
    """reduce debt by €80,000 to cure leverage"""
    return said_of(m, ratio, needs_less_or_more(m, num, change, the_term))


@rule(
    "statement",
    en="no change to one amount cures <ratio>",
    fr="aucune modification de un seul montant ne rétablit <ratio>",
)
def no_remedy(m: Match, ratio: str) -> Claims:
    """no change to one amount cures leverage"""
    return (fact("no_remedy", ratio),)


@rule(
    "statement",
    en="provide [the figure for] <the_term> [and <other:the_term>] to assess <ratio>",
    fr="renseigner <the_term> [et <other:the_term>] pour évaluer <ratio>",
)
def provide_a_figure(m: Match, the_term: str, ratio: str, other: str = "") -> Claims:
    """provide the figure for EBITDA to assess leverage"""
    return (fact("provide", ratio, amounts=f"{the_term} {other}".strip()),)


def said_of(m: Match, ratio: str, claims: Claims) -> Claims:
    rule: Rule = next(rule for rule in m.world.dialect.context.policy.rules if rule.id == ratio)
    return tuple(each for claim in claims for each in _of_rule(rule, claim))


def _of_rule(rule: Rule, claim: Claim) -> Claims:
    keys, beyond = keys_of(claim), "<" if rule.at_least else ">"
    if claim == REMARK:
        return (claim,)
    if claim.metric not in ("", rule.id):
        raise Unfit("It speaks of two ratios as one.")
    match claim.aspect:
        case "side":
            if (level := rule.limit if keys["level"] == "limit" else rule.severe) is None:
                raise Unfit(f"{rule.id} has no severe level.")
            amount = Amount(exact(level), Decimal(0), rule.unit, relation=keys["is"])  # type: ignore[arg-type]
            breach = [fact("status", rule.id, "breach")] * (keys == {"is": beyond, "level": "limit"})
            return (figure("value", rule.id, amount), *breach)
        case "by":
            return _of_rule(
                rule, replace(figure("headroom", "", claim.amount), sign=-1 if keys["side"] == beyond else 1)
            )
        case "value" | "limit" | "severe":
            claim = replace(claim, amount=in_unit(claim.amount, rule.unit))
        case "headroom" if claim.amount.step:
            claim = replace(claim, amount=in_unit(claim.amount, "points" if rule.unit == "percent" else "times"))
        case "remedy":
            claim = replace(claim, amount=in_unit(claim.amount, "money"))
    return (replace(claim, metric=rule.id),)


def _manner(m: Match) -> Claims:
    """`comfortably` is an opinion."""
    lexicon = RATIOS.compiled(m.language).lexicon
    return (REMARK,) * any(edge.category == "manner" for edge in lexicon.edges(m.tokens[m.start : m.end]))
