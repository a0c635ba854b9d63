"""One figure against another. A `comparison` follows `is`, and a `quantity_more` follows `has` or `lent`."""

from dataclasses import replace
from decimal import Decimal

from iris_wot.language.directions import Pace, Way
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.numbers import Amount, Relation, loosely
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.amounts import Number, unit_of
from iris_wot.reports.claims.prose.ranks import RANKS, riskiest
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Saids, fitting, merged
from iris_wot.reports.claims.prose.subjects import TOGETHER

COMPARISONS = Grammar(RANKS)
rule, words = COMPARISONS.rule, COMPARISONS.words

words("than", en="than", fr="que")
words("that", en="that, those", fr="celui, celle{|s}, ceux")
words(
    "pace",
    "wide",
    en="far, much, well, considerably, substantially, significantly, markedly, comfortably",
    fr="bien, nettement, largement, beaucoup, très, loin",
)
words(
    "pace",
    "narrow",
    en="slightly, marginally, narrowly, just, a little, a shade, fractionally",
    fr="légèrement, un peu, juste, de peu, à peine",
)
words("as_much", "high", en="as {much|high}", fr="autant")
words("as_much", "big", en="as {large|big}")
words("as_much", "many", en="as {many|numerous|common}")
words(
    "level_with",
    en="level with, equal to, the same as, tied with, on a par with",
    fr="éga{l|le|ux|les} à, à égalité avec",
)
words(
    "level",
    Said("gap", whole(0), soft=True),
    en="level, tied, equal, identical, the same",
    fr="à égalité, identiques, éga{ux|les}",
)
words(
    "level",
    Said("gap", pace="steady"),
    en="{virtually|almost|nearly|practically|roughly|about} {level|tied|equal|identical|the same}, neck and neck",
    fr="{quasi|quasiment|presque} {identiques|à égalité}",
)
words("gap", en="gap, gulf, difference, spread", fr="écart, différence")


@rule(
    "rival",
    "<np> | <when> | <where> | <the_rest>",
    en="<np> ('s | does | did | do | has | had) | (it | they) (did | was | were | had) <when>",
)
def rival(
    m: Match, np: Ref = NOTHING, when: Ref = NOTHING, where: Ref = NOTHING, the_rest: Ref = NOTHING
) -> Ref | None:
    """Prague's | in 1996"""
    ref = merged(np, when, where, the_rest)
    if ref.whole and ref.dimensions:
        return None  # "the overall rate in Prague"
    if not ref.located and not ref.others and not ref.wide:
        # "Above the average" and "twice the total" can only mean that of all.
        of_all = np.mean or m.tokens[m.end - 1].text in ("total", "ensemble")
        return ref._replace(whole=True) if of_all and not (np.named or np.fits or np.pronoun) else None
    return ref._replace(whole=ref.whole or (ref.wide and not ref.keys and not ref.time), party=None, pronoun=False)


@rule("rival", "<rival> \\( <figure> \\)", en="<rival> on <figure>")
def rival_with_its_figure(m: Match, rival: Ref, figure: Saids) -> Ref:
    """Prague's (CZK 2.68m)"""
    return rival._replace(also=rival.also + figure)


@rule("data", "<that> (<of> (<who> | <time>) | <where> | <when>)", en="that to <who> | <that> (on | for) <data>")
def that_of(
    m: Match, who: Ref = NOTHING, time: Ref = NOTHING, where: Ref = NOTHING, when: Ref = NOTHING, data: Ref = NOTHING
) -> Ref:
    """that of Prague | ceux de 1996"""
    return merged(who._replace(party=None), time, where, when, data)


@rule(
    "the_rest",
    en="[in] (any | every | all [the] | the) other [<integer>] (<kind> | <player>) [<manner>] | (the rest | "
    "[all] the others) [<manner>]",
    fr="(tout{|e} autre | [tous | toutes] les autres) [<kind>] [<manner>]",
)
def all_others(m: Match, kind: Ref = NOTHING, manner: Ref = NOTHING, integer: int = 0) -> Ref | None:
    """any other region"""
    if manner not in (NOTHING, TOGETHER):
        return None
    also = (Said("count", whole(integer + 1), Ref(axis=kind.axis, whole=True)),) if integer else ()
    return merged(Ref(others=True, axis=kind.axis, also=also), manner)


@rule("the_rest", en="the rest")
def the_rest_together(m: Match) -> Ref | None:
    """the rest

    It may also mean each of them, so both must hold.
    """
    return merged(Ref(others=True), TOGETHER)


@rule("margin", "<num> | <pace>", en="<num> (<nominal> | <units>)", fr="[de] <num> [<nominal> | <units>]")
def margin(m: Match, num: Number | None = None, pace: Pace | None = None, nominal: Ref = NOTHING) -> Said | None:
    """5% | slightly | 3 loans"""
    if num is None:
        return Said("gap", pace=pace)
    if nominal is not NOTHING and not (
        nominal.thing and nominal == Ref(thing=nominal.thing) and num.amount.unit == "plain"
    ):
        return None
    return (
        Said("gap", num.amount, merged(unit_of(m, num.amount), nominal), cite=num.cite)
        if num.amount.value >= 0
        else None
    )


def compared(said: Said | None, way: Way | None, rival: Ref | None, *refs: Ref) -> Saids:
    """The two sides are of one measure, whichever names it."""
    said = said or Said("gap")
    measure = merged(rival.measure, Ref(facet=rival.facet)) if rival else NOTHING
    if rival and rival.mean and rival.thing:
        measure = measure._replace(mean=True)
    return (said._replace(way=way, against=rival, of=merged(said.of, measure, *refs)),)


@rule(
    "comparison",
    "[<margin>] <higher> [<settings>] [<than> <rival>] | [<margin>] <higher:above> <rival>",
    fr="(<higher> | supérieur{|e|s|es} | inférieur{|e|s|es}) <margin> (<to> | que) <rival>",
)
def higher_than(
    m: Match, higher: Way | None = None, margin: Said | None = None, rival: Ref | None = None, settings: Ref = NOTHING
) -> Saids:
    """5% higher than in 1996 | just behind Prague"""
    way = higher or ("high" if m.tokens[m.start].text.startswith("sup") else "low")
    return compared(margin, way, rival, settings)


@rule(
    "comparison",
    en="(<integer> | a) place{|s} <above> <rival> | (directly | immediately | right) (<above> | after) <rival>",
)
def places_apart(m: Match, rival: Ref, above: Way = "last", integer: int = 1) -> Saids:
    """one place behind Prague"""
    return compared(Said("follows", whole(integer)), above, rival)


@rule("comparison", "<level_with> <rival>")
def level_with(m: Match, rival: Ref) -> Saids:
    """level with Prague"""
    return compared(Said("gap", whole(0), soft=True), None, rival)


@rule(
    "quantity_more",
    en="[<margin>] <more> [[in] <nominal>] [<settings>] [than <rival>]",
    fr="[<margin>] <more> [de <nominal>] [<settings>] que <rival> | <margin> de <more> que <rival>",
)
def more_than(
    m: Match,
    more: Way,
    margin: Said | None = None,
    nominal: Ref = NOTHING,
    settings: Ref = NOTHING,
    rival: Ref | None = None,
) -> Saids | None:
    """14 more loans than Prague | CZK 1m less than in 1996"""
    if margin and margin.amount and margin.amount.unit == "times":
        if m.language == "en" or rival is None:
            return None
        # In French, "deux fois plus" is twice as much.
        return (
            compared(margin._replace(kind="ratio"), None, rival, _counted(m, nominal, margin), settings)
            if more == "high"
            else None
        )
    return compared(margin, more, rival, _counted(m, nominal, margin), settings)


def _is_of_a_whole(m: Match) -> bool:
    words = [token.text for token in m.tokens[m.start : m.end]]
    return not {"that", "those", "celui", "celle", "ceux", "celles"} & {*words} and bool(
        {"of", "de", "du", "des"} & {*words}
    )


def _counted(m: Match, nominal: Ref, margin: Said | None) -> Ref:
    money = margin and margin.amount and margin.amount.unit == "money"
    return merged(nominal, fitting(m.world.measures.counts)) if nominal.thing and not money else nominal


@rule(
    "quantity_more",
    en="[a | an] [<margin>] <higher> <nominal> [<settings>] [than <rival>] | [a | an] <nominal> <comparison>",
    fr="<a> <nominal> <comparison>",
)
def a_higher_rate(
    m: Match,
    nominal: Ref,
    higher: Way = "high",
    margin: Said | None = None,
    settings: Ref = NOTHING,
    rival: Ref | None = None,
    comparison: Saids = (),
) -> Saids | None:
    """a higher default rate than Prague"""
    if (
        nominal.thing
        and not (nominal.fits or nominal.metrics)
        and (comparison or m.tokens[m.start].text not in ("a", "an") or higher in ("big", "small"))
    ):
        return None  # "larger loans" are of a size that the data does not have
    if comparison:
        return (comparison[0]._replace(of=merged(comparison[0].of, nominal)),) if comparison[0].against else None
    return compared(margin, higher, rival, nominal, settings)


@rule("multiple", "<num>")
def multiple(m: Match, num: Number) -> Said | None:
    """twice | half"""
    if num.amount.unit == "percent" and num.amount.loose:
        return Said("ratio", replace(num.amount, unit="times"))
    return Said("ratio", num.amount, cite=num.cite) if num.amount.unit == "times" else None


@rule(
    "quantity_more",
    en="[<multiple>] <as_much> [<nominal>] [<settings>] as <rival> | <multiple> [the (size | level) of | what | "
    "of] <rival>",
    fr="[<multiple>] <as_much> [de <nominal>] que <rival> | <multiple> [<of>] <rival>",
)
def times_as_much(
    m: Match,
    rival: Ref,
    multiple: Said | None = None,
    as_much: Way | None = None,
    nominal: Ref = NOTHING,
    settings: Ref = NOTHING,
) -> Saids:
    """twice as many loans as Prague | three times that of Prague"""
    if (
        not as_much
        and multiple
        and multiple.amount
        and multiple.amount.value < 1
        and not rival.keys
        and _is_of_a_whole(m)
    ):
        raise Unfit  # "half of the total" is a share
    if "size" in m.text:
        as_much = "big"
    counts = fitting(m.world.measures.counts) if as_much == "many" else NOTHING
    return compared(
        multiple or Said("gap", whole(0), soft=True),
        as_much if multiple else None,
        rival,
        _counted(m, nominal, None),
        counts,
        settings,
    )


@rule(
    "quantity_more",
    en="<num> <nominal> (for (every | each) | per) <rival:nominal>",
    fr="<num> <nominal> pour (un | une | chaque) <rival:nominal>",
)
def for_every(m: Match, num: Number, nominal: Ref, rival: Ref) -> Saids | None:
    """2.3 Prague loans for every south Bohemia loan"""
    if num.amount.unit != "plain" or not (nominal.thing and nominal.keys and rival.keys and rival.thing):
        return None
    return compared(
        Said("ratio", replace(num.amount, unit="times"), cite=num.cite), None, rival, _counted(m, nominal, None)
    )


@rule(
    "compares",
    "[<pace>] <exceeds> [<pace>] <rival> [<settings>] [<by>]",
    en="f{all|alls|ell|alling} <margin> short of <rival> | equal{|s|led|ed} <same:rival> | match{|es|ed} <same:rival>",
    fr="égale{|nt} <same:rival> | <exceeds> <by> <rival>",
)
def exceeds(
    m: Match,
    rival: Ref | None = None,
    exceeds: Way = "low",
    pace: Pace | None = None,
    by: Said | None = None,
    margin: Said | None = None,
    settings: Ref = NOTHING,
    same: Ref | None = None,
) -> Saids:
    """trails Prague by CZK 1m"""
    if same:
        return level_with(m, same)
    said = by or margin or Said("gap")
    return (
        compared(said._replace(pace=pace or said.pace), None if said.kind == "ratio" else exceeds, rival, settings)
        if said.kind != "ratio" or exceeds in ("high", "many", "first")
        else ()
    )


@rule("compares", en="edg{e|es|ed|ing} (out | past | ahead of) <rival> [<by>]")
def edges_out(m: Match, rival: Ref, by: Said | None = None) -> Saids:
    """edges out north Moravia"""
    return exceeds(m, rival, "first", "narrow", by)


@rule("compares", en="<ranks> (before | after) <rival>", fr="<ranks> (avant | après) <rival>")
def comes_before(m: Match, rival: Ref) -> Saids | None:
    """comes before Prague"""
    before = any(token.text in ("before", "avant") for token in m.tokens[m.start : m.start + 3])
    return compared(None, "first" if before else "last", rival) if rival.keys else None


@rule("compares", en="follow{|s|ed|ing} <rival>", fr="(suit | suivent) <rival>")
def follows(m: Match, rival: Ref) -> Saids | None:
    """follows south Moravia"""
    return places_apart(m, rival) if rival.keys else None


@rule("comparison", en="(riskier | safer) than <rival>", fr="(plus | moins) risqué{|e|s|es} que <rival>")
def riskier_than(m: Match, rival: Ref) -> Saids | None:
    """riskier than Prague"""
    place = riskiest(m, "bad" if m.tokens[m.start].text in ("riskier", "plus") else "good")
    return compared(None, place.way, rival, place.measure) if place and place.measure else None


@rule("by", en="by <margin> | by (a factor of <factor:num> | <factor:num> to one)", fr="de <margin>")
def by_how_much(m: Match, margin: Said | None = None, factor: Number | None = None) -> Said | None:
    """by 5% | by a factor of 4.5"""
    if factor:
        return (
            Said("ratio", replace(factor.amount, unit="times"), cite=factor.cite)
            if factor.amount.unit == "plain" and factor.amount.value > 1
            else None
        )
    return margin if margin and margin.amount else None


@rule(
    "statement",
    en="the <gap> [<basis>] between <np> and <rival> [<settings>] <is> <margin> | "
    "[a <gap> of] <margin> separate{|s|d} <np> (and | from) <rival>",
    fr="<the> <gap> [<of> <basis:nominal>] entre <np> et <rival> <is> [de] <margin>",
)
def the_gap_between(
    m: Match, np: Ref, rival: Ref, margin: Said, basis: Ref = NOTHING, settings: Ref = NOTHING
) -> Saids | None:
    """the gap between lending in 1997 and that of 1996 is CZK 12.4m"""
    return compared(margin, None, rival, np, basis, settings) if margin.amount else None


@rule(
    "statement",
    en="<np> <be> (separated by <margin> | <margin> apart | <level>) [<basis:settings>] | "
    "<margin> separate{|s|d} <np> | "
    "the <gap> [<basis>] between <np> <is> <margin> | a <gap> of <margin> (separates | lies between) <np>",
    fr="<np> <be> <level> | <margin> sépare{|nt} <np>",
)
def the_two_are_apart(
    m: Match, np: Ref, margin: Said | None = None, level: Said | None = None, basis: Ref = NOTHING
) -> Saids | None:
    """Prague and south Bohemia are separated by CZK 1.1m"""
    size = level or margin
    if np.place and np.place.top and np.place.number == 2:  # "the two largest"
        one = np.place._replace(top=False, whole=False)
        np = np._replace(place=None, parts=tuple(Ref(place=one._replace(number=at)) for at in (1, 2)), axis=None)
    if len(np.parts) != 2 or not size or not (size.amount or level):
        return None
    second = np.parts[1]._replace(party=None)
    if second.measure != NOTHING or second.place:
        return compared(size, None, second, np.parts[0]._replace(party=None), np._replace(parts=()), basis)
    return compared(size._replace(turn=(0, 2)), None, second, np, basis)


@rule("statement", en="<owner> (lead | advantage) over <rival> [<settings>] <is> <margin>")
def the_lead_over(m: Match, owner: Ref, rival: Ref, margin: Said, settings: Ref = NOTHING) -> Saids | None:
    """Prague's lead over south Bohemia is CZK 1.1m"""
    return compared(margin, "first", rival, owner, settings) if margin.amount else None


def times(number: int | str, relation: Relation = "=") -> Amount:
    return replace(loosely(Decimal(number), "times"), relation=relation)


@rule(
    "compares",
    en="(overt{ake|akes|ook|aken|aking} | mov{e|es|ed|ing} ahead of | pull{s|ed} ahead of) <rival> | "
    "f{all|alls|ell|allen} behind <behind:rival>",
    fr="(passe{|nt} | (est | sont) passé{|e|s|es}) (devant <rival> | derrière <behind:rival>)",
)
def overtakes(m: Match, rival: Ref | None = None, behind: Ref | None = None) -> Saids | None:
    """overtook Prague"""
    other = rival or behind
    return compared(Said("gap", anew=True), "first" if rival else "last", other) if other and other.keys else None
