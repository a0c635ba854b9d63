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
    names = frozenset(
        name for name, each in m.world.catalog.metrics.items() if (each.unit, each.kind) == ("money", "sum")
    )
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
    if len(shared.picks) + bool(shared.where) == 1:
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


def _adds_up(m: Match, name: str) -> bool:
    return m.world.catalog.metrics[name].kind not in ("ratio", "derived")


@rule(
    "predicate",
    "[<that>] <be> [<still>] (<own:state> | <own:place> | <own:so_far_gone> | <own:scope>)"
    " | [<that>] <have> <own:condition>",
    en="[<that>] ((go | goes | went | comes | come | came | belong{|s} | sit{|s} | lie{|s}) <own:place>"
    " | <be> (held | located | booked | <done>) <own:place>"
    " | (have | has | had) [<a>] (<own:labelled> | <own:value_first>))",
    fr="[<that>] (<be> <echo> (<own:state> | <own:place>) | <be> [<echo>] {détenu|situé}{|e|s|es} <own:place>"
    " | (revient | reviennent | va | vont"
    " | se trouve{|nt}) <own:place>)",
)
def said_of_the_part(m: Match, own: Request) -> Request | None:
    """are in Texas"""
    return Request(picks=own.picks, where=own.where, signs=own.signs & {"stated"}) if selects(own) else None


@rule("value_first", en="<integer> <unit_of> <dimension>")
def a_length_before_its_name(m: Match, integer: int, unit_of: str, dimension: Axis) -> Request | None:
    """60-month term"""
    pick = with_its_unit(m, (integer,), unit_of) if dimension.name == unit_of else None
    return Request(picks=(Only(pick),)) if pick else None


@rule("predicate", "[<that>] (<be> | <have>) <limit> | [<that>] <limit:passes>")
def said_of_their_size(m: Match, limit: tuple[Amount, ...]) -> Request | None:
    """are over 100,000"""
    return passing(m, SIZE, limit) if is_a_size(m, limit) else None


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
    en="what <shared> (<do> <scope> (<held> | represent | make up) | <be> (held | owned | accounted for) by <scope>)",
    fr="quel{|le} <shared> (représente{|nt} | détien{t|nent}) <scope>",
)
def what_share_they_have(m: Match, shared: Request, scope: Request) -> Request | None:
    """what share of deposits does Wells Fargo hold"""
    found = part_of(m, shared, scope)
    return found and joined(m, found, ASKED)


@rule(
    "clause",
    en="what <shared> ((go | goes | went) to | (comes | come | came) from | <be> (in | held by)) <each> <axis>",
    fr="quel{|le} <shared> (revient | va) à <each> <axis>",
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
    if not shared and before(m, "in", "dans") and not says(m, "market", "marche"):
        after = m.world.vocabulary.metrics.edges(m.tokens[m.end + 1 : m.end + 6])
        if any(edge.start < 4 for edge in after):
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
    " | top <integer> <dimension> (share | concentration) [(of | in) <operand>]",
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
    " | [combined] <shared> ((of | in) | [<that>] [<be>] (held | owned | accounted for) by | [<that>] (comes | come"
    " | came) from"
    " | [<that>] (goes | go | went) to | <be> (in | with)) <ranked>"
    " | <shared> <do> <ranked> (<held> | represent | make up | control) | <ranked> 's [combined] <shared>"
    " | <ranked> as [a] <proportion> of <shared:operand>",
    fr="(<proportion> | <market_share>) [cumulé{|e}] (<of> | de <the>) <ranked> [dans <shared:operand>]"
    " | <shared> ((revient | va) (à | au | aux) | [<be>] (détenu{|e|s|es} | porté{|e|s|es}) par | représentent"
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
    own = shared or (Request((Measure(owed),)) if owed else the_money(m))
    if not own:
        return None
    found = made(m, [Concentration(of=term, along=along, top=top.keep) for term in terms_of(own)], beside(own))
    each = (
        signed("apart")
        if says(m, "shares", "parts") and not ("together" in ranked.signs or says(m, "combined"))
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
    en="(what part | how much) of <operand> (<do> <ranked> (<held> | represent | make up | control)"
    " | <be> (held | owned | accounted for) by <ranked>)",
)
def how_much_the_top_have(m: Match, operand: Request, ranked: Request) -> Request | None:
    """what part of lending do the top 5 branches make up"""
    found = the_share_of_the_top(m, ranked, operand)
    return found and joined(m, found, ASKED)


@rule(
    "clause",
    en="how concentrated <be> <operand> (across | among | by) <dimension> [,] (using | by | on | [as] measured by)"
    " [the] <hhi>",
)
def how_concentrated_by_its_hhi(m: Match, operand: Request, dimension: Axis) -> Request | None:
    """how concentrated is lending across regions, using the HHI"""
    found = an_hhi(m, dimension, operand=operand)
    return found and joined(m, found, ASKED)
