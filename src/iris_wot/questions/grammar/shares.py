"""Shares: each group's of the whole, a part's of its whole, and the largest groups' together."""

from iris_wot.language.grammar import Match
from iris_wot.language.groups import with_its_unit
from iris_wot.language.metrics import AMOUNT, COUNT
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import SIZE, Cut, term_of
from iris_wot.questions.grammar.conditions import is_a_size, passing
from iris_wot.questions.grammar.operands import beside, made, selecting, selects, sized, terms_of
from iris_wot.questions.grammar.phrases import share_in_default
from iris_wot.questions.grammar.rules import before, joined, phrasing, rule, says, words
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import NOTHING, Only, Ranking, Request, signed
from iris_wot.warehouse.terms import Concentration, Ratio, Share

words("proportion", en="shares, portion, percentage share, % share, weight", fr="parts, %, poids, fraction, quote part")
words("market_share", en="market share{|s}", fr="part{|s} de marché")
words(
    "hhi",
    None,
    "hhi, herfindahl{| hirschman}",
    en="{hhi|herfindahl|herfindahl hirschman|concentration} index, hhi concentration, concentration ( hhi )",
    fr="indice {hhi|de herfindahl|de herfindahl hirschman|de concentration|herfindahl}, ihh",
)
words(
    "recast",
    signed("share"),
    en="as {a share|shares}, {as a|as|in} {share|percentage|percent|%|proportion} of {|the }{total|whole}, "
    "{|with }{share|percentage|%} of {|the }total",
    fr="en part{|s}, en {part|pourcentage|%|proportion} {du total|de le ensemble}",
)
words(
    "recast",
    signed("relative"),
    en="in {%|percent|per cent|percentages|percentage terms|relative terms}, "
    "as {a percentage|percentages|a %|a percent}, ( % )",
    fr="en {%|pourcentage|pourcentages|pour cent|relatif}, ( % )",
)
words(
    "adjunct",
    signed("amounts"),
    en="in {amounts|amount|value|money|value terms}",
    fr="en {montant|montants|valeur|volume}",
)
words("adjunct", signed("numbers"), en="in {numbers|counts}", fr="en nombre")
words("mix", None, "mix")
words("held_by", en="{held|owned|controlled|owed|made up|represented|contributed|accounted for} by, concentrated in")
words(
    "makes_up",
    en="{represent|control|contribute|command|capture|constitute|take|owe|get|receive}{|s}, make{|s} up, made up",
    fr="{représente|contrôle|concentre|pèse|porte|totalise|capte}{|nt}, détien{t|nent}",
)


@rule("adjunct", "<recast>")
def in_percent(m: Match, recast: Request) -> Request | None:
    """as a share | in %

    Before `of`, the words go on to say of what.
    """
    return None if before(m, "of", "de", "du", "des") else recast


@rule("adjunct", "(by | par) <aspect>", en="in number")
def by_number_or_by_amount(m: Match, aspect: str = COUNT) -> Request | None:
    """by number | by value

    `By amount lent` names a metric.
    """
    longer = any(e.start == 0 and e.end > 1 for e in m.world.vocabulary.edges(m.tokens[m.end - 1 : m.end + 5]))
    return None if longer else {COUNT: signed("numbers"), AMOUNT: signed("amounts")}.get(aspect)


def the_money(m: Match) -> Request | None:
    """Where the catalog has one sum of money, it is what a market is made of."""
    names = frozenset(name for name, each in m.world.catalog.metrics.items() if each.is_money and each.kind == "sum")
    return Request((Measure(names),)) if names else None


@rule(
    "shared",
    "<proportion> (<of> | in | dans) [all | tous | toutes] <operand> | <market_share> [(<of> | in | by"
    " | en) <operand>]",
    en="<operand> (<market_share> | share{|s})",
)
def what_is_shared(m: Match, operand: Request | None = None) -> Request | None:
    """share of lending | deposit market share"""
    senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    grouped = says(m, "by") and any(edge.category == "dimension" for edge in senses)
    return None if grouped else operand or the_money(m)


@rule("formula", "<shared>")
def each_groups_share(m: Match, shared: Request) -> list[Request]:
    """share of lending

    `The share of gold cards by region` may be each region's share of them, or their share in each region.
    """
    asked = m.start and m.tokens[m.start - 1].text in ("what", "quel", "quelle")
    found = [None if shared.where else made(m, [Share(of=term) for term in terms_of(shared)], beside(shared))]
    if says(m, "(") or (asked and before(m, "do", "does", "did")):
        return [each for each in found if each]
    if len(shared.picks) + bool(shared.where) == 1 and not before(m, "that", "which", "qui"):
        found.append(part_of(m, shared._replace(picks=(), where=()), shared._replace(measures=())))
    metrics = m.world.catalog.metrics
    for name in (name for name in shared.measures[0].names if metrics[name].where and metrics[name].kind == "sum"):
        own = metrics[name]  # `the share of bad loans` is as well theirs in all loans
        wholes = [
            n
            for n, each in metrics.items()
            if (each.fact, each.value, each.kind, each.where) == (own.fact, own.value, "sum", None)
        ]
        found.append(made(m, [Ratio(of=name, per=whole) for whole in wholes], beside(shared)))
    return [each for each in found if each]


def part_of(m: Match, whole: Request, part: Request) -> Request | None:
    """Listed values might each be wanted, so they are no one part."""
    terms, part = terms_of(whole), sized(m, part, whole)
    kept = {only.pick.dimension for only in whole.picks if not only.exclude}
    if not selects(part) or whole.ranking or any(only.pick.dimension in kept for only in part.picks):
        return None
    sums = [term for term, name in zip(terms, sorted(whole.measures[0].names), strict=False) if _adds_up(m, name)]
    return made(m, [Ratio(of=own, per=term) for term in sums for own in selecting([term], part)], beside(whole))


def _names_its_whole(m: Match) -> bool:
    """Whether `in` and a metric come next, to say what a share is of."""
    after = m.world.vocabulary.metrics.edges(m.tokens[m.end + 1 : m.end + 6])
    return before(m, "in", "dans") and not says(m, "market", "marche") and any(edge.start < 4 for edge in after)


def _adds_up(m: Match, name: str) -> bool:
    return m.world.catalog.metrics[name].kind not in ("ratio", "derived")


@rule(
    "predicate",
    "[<that>] <be> [<still>] (<own:state> | <own:place> | <own:so_far_gone> | <own:scope>)"
    " | [<that>] <have> <own:condition>",
    en="[<that>] ((go | goes | going | went | comes | come | coming | came | belong{|s|ed|ing} | sit{|s|ting} | sat"
    " | lie{|s} | (fall{|s} | fell | end{|s|ed} up)) <own:place>"
    " | (run{|s} | ran | last{|s|ed}) [for] <own:a_length>"
    " | <be> (held | owned | controlled | owed | located | based | concentrated | booked | <done>) <own:place>"
    " | (have | has | had) [<a>] (<own:labelled> | <own:value_first>))",
    fr="[<that>] (<be> <echo> (<own:state> | <own:place>)"
    " | (<be> | <do> été) [<echo>] ({détenu|situé|porté|concentré|implanté}{|e|s|es} | <done>) <own:place>"
    " | (revient | reviennent | va | vont"
    " | se {trouve|situe|concentre}{|nt} | appartien{t|nent}) <own:place> | dure{|nt} <own:a_length>)",
)
def said_of_the_part(m: Match, own: Request) -> Request | None:
    """are in Texas"""
    return Request(picks=own.picks, where=own.where, signs=own.signs & {"stated"}) if selects(own) else None


@rule("a_length", "<lengths> | <lengths:groups>")
def a_length(m: Match, lengths: Pick) -> Request | None:
    """60 months"""
    return Request(picks=(Only(lengths),)) if m.world.catalog.dimensions[lengths.dimension].unit else None


@rule("value_first", en="<integer> <unit_of> <dimension>")
def a_length_before_its_name(m: Match, integer: int, unit_of: str, dimension: Axis) -> Request | None:
    """60-month term"""
    pick = with_its_unit(m, (integer,), unit_of) if dimension.name == unit_of else None
    return Request(picks=(Only(pick),)) if pick else None


@rule("predicate", "[<that>] (<be> | <have>) <limit> | [<that>] <limit:passes>")
def said_of_their_size(m: Match, limit: tuple[Amount, ...]) -> Request | None:
    """are over 100,000"""
    return passing(m, SIZE, limit) if is_a_size(m, limit) else None


@rule(
    "predicate",
    en="[<that>] (go | goes | going | went) to <things>",
    fr="[<that>] (va | revient) (à des | aux) <things>",
)
def going_to_some_records(m: Match, things: Request) -> Request | None:
    """went to loans over 200,000"""
    return Request(picks=things.picks, where=things.where) if things.where else None


@rule("share", "<proportion> <of> [all] <phrase> (<predicate> | <bare:place> | <bare:state> | <bare:so_far_gone>)")
def a_parts_share(
    m: Match, phrase: Request, predicate: Request | None = None, bare: Request | None = None
) -> Request | None:
    """share of loans that are in status D | share of deposits in Texas

    With no verb, a state is the part before a place is. Where the catalog names the share in default, it is that.
    """
    part = predicate or bare
    assert part
    picks = [only.pick for only in part.picks]
    state = bool(part.where) or any(m.world.is_state(pick.dimension) for pick in picks)
    outranked = not state and (phrase.where or any(m.world.is_state(only.pick.dimension) for only in phrase.picks))
    if len(phrase.measures) != 1 or phrase.axes or (bare and outranked) or part.spans:
        return None
    if state and says(m, "default", "defaulted", "defaut") and share_in_default(m, phrase):
        return None
    found = part_of(m, phrase, part)
    return found and joined(
        m, found, signed("part") if bare and not state else None, Request(signs=part.signs & {"stated"})
    )


@rule(
    "formula",
    en="<groups> ['s] [combined] <shared>",
    fr="(<proportion> | <market_share>) <of> [<det>] <groups> dans <shared:operand>",
)
def the_share_of_some(m: Match, groups: Pick, shared: Request) -> Request | None:
    """India's share of the outstanding balance"""
    return None if groups.listed and not says(m, "combined") else part_of(m, shared, Request(picks=(Only(groups),)))


@rule(
    "clause",
    en="what <shared> (<do> <scope> (<held> | <makes_up>) | <be> <held_by> <scope>)",
    fr="quel{|le} <shared> <makes_up> <scope>",
)
def what_share_they_have(m: Match, shared: Request, scope: Request) -> Request | None:
    """what share of deposits does Wells Fargo hold"""
    found = part_of(m, shared, scope)
    return found and joined(m, found, ASKED)


@rule(
    "clause",
    en="what <shared> ((go | goes | went) to | (comes | come | came) from | <be> (in | <held_by>)) <each> <axis>"
    " | what <shared> <do> <each> <axis> (<held> | <makes_up>)",
    fr="quel{|le} <shared> ((revient | va) à | <makes_up>) <each> <axis>",
)
def what_share_each_has(m: Match, shared: Request, axis: Request) -> Request | None:
    """what percentage of lending goes to each duration"""
    found = the_share_of_each(m, axis, shared)
    return found and joined(m, found, ASKED)


phrasing(
    "phrase",
    "a_view_in_percent",
    "répartition en % des cartes",
    en="[<det> | <a>] (percentage | percent | %) (breakdown | split | distribution) of <phrase>",
    fr="[<det> | <a>] <view> en (% | pourcentage) <of> <phrase>",
    adds=signed("relative"),
)


@rule("formula", en="<market_share> (of | for) <scope>", fr="<market_share> <of> <scope>")
def the_market_share_of(m: Match, scope: Request) -> Request | None:
    """market share of Truist"""
    money = the_money(m)
    return part_of(m, money, scope) if money and len(scope.picks) == 1 and not scope.picks[0].pick.listed else None


@rule(
    "formula",
    en="<each> <axis> 's <shared> | (<proportion> | <market_share>) of <each> <axis> [in <shared:operand>]",
    fr="(<proportion> | <market_share>) de <each> <axis> [dans <shared:operand>]",
)
def the_share_of_each(m: Match, axis: Request, shared: Request | None = None) -> Request | None:
    """each region's share of cards issued"""
    if not shared and _names_its_whole(m):
        return None
    if not shared and not says(m, "market", "marche"):
        found = a_mix(m, axis)
        return found and found._replace(among=axis.axes[0])
    shared = shared or the_money(m)
    found = shared and made(m, [Share(of=term) for term in terms_of(shared)], beside(shared))
    return found and joined(m, found, axis._replace(among=axis.axes[0]))


@rule(
    "phrase",
    en="[<det>] (<groupings> <mix> [(of | in) <operand>] | <mix> of <operand> | <operand> <mix>)",
    fr="[<det>] <mix> (<of> <operand> | <groupings>)",
)
def a_mix(m: Match, groupings: Request = NOTHING, operand: Request | None = None) -> Request | None:
    """product mix of the loan book | card type mix

    With no measure, it may be of any sum or count that has that breakdown.
    """
    catalog = m.world.catalog
    fitting = [n for n, each in catalog.metrics.items() if each.additive and groupings.cuts <= set(catalog.cuts(n))]
    terms = terms_of(operand) if operand else [name for name in fitting if not catalog.metrics[name].where]
    found = made(m, [Share(of=term) for term in terms], beside(operand) if operand else Request())
    return found and joined(m, found, groupings)


@rule(
    "adjunct",
    en="(by | in | measured (in | by) | weighted by | in terms of | (in | as [a]) <proportion> of) <operand>",
    fr="(en | mesuré{|e|s|es} en | en <proportion> <of>) <operand>",
)
def measured_in(m: Match, operand: Request) -> Request | None:
    """by number of loans | in % of cards issued

    Only a share or a movement takes it.
    """
    own = operand.measures[0]
    names = [name for name in sorted(own.names) if m.world.catalog.metrics[name].additive]
    bare = own.nouns and not own.aspects and not own.deed
    if m.tokens[m.start].text in ("in", "en") and any(m.world.catalog.metrics[name].where for name in names):
        return None  # `in default` is a state
    if (
        selects(operand)
        or operand.spans
        or operand.axes
        or (bare and says(m, "by", "in", "en") and m.end - m.start == 2)
    ):
        return None
    return Request(basis=Measure(frozenset(names))) if names else None


@rule(
    "phrase",
    en="[<det>] <hhi> (of | for | on) <phrase> [,] (by | across | among | over) <dimension>"
    " | [<det>] <dimension> <hhi> [(of | for | on) <operand>] | [<det>] [<operand>] <hhi> (by | across) <dimension>"
    " | [<det>] (<dimension> concentration [(of | in) <operand>] | concentration (of | in) <operand> (by | across)"
    " <dimension>) (\\( <hhi> \\) | [,] (using | as | by | [as] measured by) [the | <a>] <hhi>)",
    fr="[<det>] <hhi> [<of> <phrase>] [,] (par | entre) [<det>] <dimension>",
)
def an_hhi(m: Match, dimension: Axis, phrase: Request | None = None, operand: Request | None = None) -> Request | None:
    """HHI of deposits in Texas across banks"""
    own = phrase or operand or the_money(m)
    if not own or own.axes:
        return None
    if isinstance(dimension.name, Cut):
        return own._replace(axes=(dimension.name,))  # it is refused as any breakdown by them is
    return made(m, [Concentration(of=term, along=dimension.name) for term in terms_of(own)], beside(own))


@rule("phrase", "[<det>] <hhi> (<of> | for) <phrase>")
def an_hhi_of_no_groups(m: Match, phrase: Request) -> Request | None:
    """HHI of deposits in Texas

    It may be across any dimension that is not filtered, so IRIS asks if there are several.
    """
    if phrase.axes or len(phrase.measures) != 1 or any(token.text.isalnum() for token in m.tokens[m.end :]):
        return None
    pairs = [(name, cut) for name in phrase.measures[0].names for cut in m.world.catalog.cuts(name)]
    found = [Concentration(of=term_of(name), along=cut) for name, cut in pairs if cut not in phrase.cuts]
    return made(m, found, beside(phrase))


@rule(
    "formula",
    en="hhi of <operand> by <dimension> | top <integer> share of <operand> by <dimension>"
    " | top <integer> <dimension> (share | concentration [ratio]) [(of | in) <operand>]",
    fr="indice hhi <of> <operand> par <dimension> | part du top <integer> <of> <operand> par <dimension>",
)
def a_concentration(
    m: Match, dimension: Axis, operand: Request | None = None, integer: int | None = None
) -> Request | None:
    """top 10 borrower concentration"""
    if integer is None:
        return an_hhi(m, dimension, operand=operand)
    groups = Request(axes=(dimension.name,), ranking=Ranking("first", integer))
    return the_share_of_the_top(m, groups, operand) if integer else None


@rule(
    "share",
    en="[combined] (<proportion> | <market_share>) (of | held by) <ranked> [(in | of) <shared:operand>]"
    " | [combined] <shared> ((of | in) | [<that>] [<be>] <held_by> | [<that>] (comes | come"
    " | came) from"
    " | [<that>] (goes | go | went) to | <be> (in | with)) <ranked>"
    " | <shared> <do> [each of] <ranked> (<held> | <makes_up>) | <ranked> 's [combined] <shared>"
    " | <ranked> as [a] <proportion> of <shared:operand>",
    fr="(<proportion> | <market_share>) [cumulé{|e}] (<of> | de <the>) <ranked> [dans <shared:operand>]"
    " | <shared> ((revient | va) (à | au | aux) | [<be>] (détenu{|e|s|es} | porté{|e|s|es}) par | <makes_up>"
    " | <of>) <ranked>",
)
def the_share_of_the_top(m: Match, ranked: Request, shared: Request | None = None) -> Request | None:
    """share of the top 10 borrowers | share of deposits held by the top 10 banks

    Their `shares` are each one's.
    """
    top = ranked.ranking
    if not (top and top.keep and top.way in ("first", "big") and len(ranked.axes) == 1 and not ranked.grain):
        return None
    (along,) = ranked.axes
    owed = m.world.owed_by(along)
    if isinstance(along, Cut):
        return None if m.world.source.records else joined(m, ranked, shared)  # it is refused as their list is
    if not shared and _names_its_whole(m):
        return None
    own = shared or (Request((Measure(owed),)) if owed else the_money(m))
    if not own:
        return None
    found = made(m, [Concentration(of=term, along=along, top=top.keep) for term in terms_of(own)], beside(own))
    each_of = not ranked.within and says(m, "each")
    each = (
        signed("apart")
        if (says(m, "shares", "parts") or each_of) and not ("together" in ranked.signs or says(m, "combined"))
        else None
    )
    return found and joined(
        m, found, ranked._replace(axes=(), ranking=None, signs=ranked.signs - {"together", "pooled"}), each
    )


@rule(
    "phrase",
    en="[<det>] (<dimension> concentration [(of | in) <operand>] | (concentration (of | in) <operand> | <operand>"
    " concentration) by <dimension>)",
    fr="[<det>] concentration [<of> <operand>] par <dimension>",
)
def how_concentrated(m: Match, dimension: Axis, operand: Request | None = None) -> list[Request]:
    """concentration of lending by region

    Some mean each group's share by that, and others the HHI, so IRIS asks.
    """
    owed = m.world.vocabulary.metrics.find((), "outstanding")
    own = operand or (Request((Measure(owed),)) if owed else the_money(m))
    found = (an_hhi(m, dimension, operand=own), a_mix(m, Request(axes=(dimension.name,)), own))
    return [each for each in found if each]


@rule(
    "clause",
    en="(what part | how much) of [all] <operand> (<do> <ranked> (<held> | <makes_up>) | <be> <held_by> <ranked>)",
)
def how_much_the_top_have(m: Match, operand: Request, ranked: Request) -> Request | None:
    """what part of lending do the top 5 branches make up"""
    found = the_share_of_the_top(m, ranked, operand)
    return found and joined(m, found, ASKED)


@rule(
    "clause",
    en="how concentrated <be> <phrase> ((across | among | by) <dimension> [,] (using | by | on | [as] measured by)"
    " [the] <hhi> | [,] (using | by | on | [as] measured by) [the] <hhi> (across | among | by) <dimension>)",
)
def how_concentrated_by_its_hhi(m: Match, phrase: Request, dimension: Axis) -> Request | None:
    """how concentrated is lending across regions, using the HHI"""
    found = an_hhi(m, dimension, phrase)
    return found and joined(m, found, ASKED)


@rule(
    "clause",
    en="how (much | many) of [all] <phrase> (<part:predicate> | <do> <part:scope> (<held> | <makes_up>))"
    " [[,] <adjunct>] [,] <recast>",
)
def how_much_of_it_in_percent(
    m: Match, phrase: Request, part: Request, adjunct: Request | None = None
) -> Request | None:
    """how much of the amount lent is in status C, in %"""
    found = part_of(m, phrase, part) if len(phrase.measures) == 1 and not (phrase.axes or part.spans) else None
    if not found or (adjunct and selects(adjunct)):
        return None
    return joined(m, found, adjunct, ASKED, Request(signs=part.signs & {"stated"}))


phrasing(
    "clause",
    "what_each_contributes",
    "what does each region contribute to lending",
    en="(what | how much) <do> <each> <axis> contribute to <operand>",
    adds=ASKED,
)


@rule("body", "<body> [<pause>] (in | as [a] | en) <proportion> <of> [all] <operand>")
def in_percent_of_itself(m: Match, body: Request, operand: Request) -> Request | None:
    """loans by status, in % of loans

    Where the body keeps only some, `all` of them are another whole.
    """
    same = [each.names for each in body.measures] == [operand.measures[0].names]
    narrower = selects(body) or body.within
    if not (same and body.axes) or selects(operand) or operand.spans or operand.axes or body.ranking or body.bounds:
        return None
    if narrower and ("split" not in body.signs or says(m, "all", "total", "tous", "ensemble")):
        return None
    return joined(m, body, signed("share"))
