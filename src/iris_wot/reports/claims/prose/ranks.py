"""Places in a ranking. A `standing` is a Place, and a `rank` says that a subject has it: `third`, `in the lead`."""

from iris_wot.language.directions import Motion, Way
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.amounts import AMOUNTS
from iris_wot.reports.claims.prose.nouns import is_of_one
from iris_wot.reports.claims.prose.said import NOTHING, Place, Ref, Said, Saids, fitting, merged
from iris_wot.reports.claims.prose.subjects import census
from iris_wot.warehouse.catalog import PERIOD

RANKS = Grammar(AMOUNTS)
rule, words = RANKS.rule, RANKS.words

FIRST, LAST = Place("first"), Place("last")

words("tie", True, en="joint, equal, jointly", fr="ex æquo, ex aequo")
words("tie", False, en="single, outright")
words("far", True, en="by far, easily, by {some|a wide} {distance|margin}", fr="de loin")
words("position", en="place, position, spot, rank", fr="rang, place, position")
words("table", en="ranking{|s}, list, table, league table, field", fr="classement, palmarès, tableau")
words(
    "rank",
    FIRST,
    en="in the lead, on top, at the top, in {|the }top {spot|place|position}, number one, the {|market }leader, "
    "out in front",
    fr="en tête, au sommet",
)
words("who", Ref(place=Place("first", 2), party="groups"), en="the runner-up")
words("who", Ref(place=Place("first", 3, top=True), party="groups"), en="the podium", fr="le podium")
words("rank", Place("first", 2), en="runner-up")
words("leads", Place("first", far=True), en="dominat{e|es|ed|ing}", fr="domine{|nt}")
words("leads", FIRST, en="{come|comes|came} out on top")
words(
    "rank",
    LAST,
    en="last, bottom, at the bottom, in last {place|position}",
    fr="derni{er|ère}, en queue, en dernière position, au dernier rang",
)
words(
    "leads",
    FIRST,
    en="{lead|leads|led|leading}{| the way}, "
    "{top|tops|topped|head|heads|headed} the {list|table|ranking|rankings|field}, "
    "{lead|leads|led} the {field|pack|table|ranking|list}",
    fr="domine{|nt} le classement, mène{|nt}",
)
words(
    "leads",
    LAST,
    en="{bring|brings|brought|bringing} up the rear, trail{|s|ed} the {field|pack}, prop{s|ped} up the table",
    fr="ferme{|nt} la marche",
)
words(
    "extreme",
    "high",
    en="peak, high, high point, high-water mark, record{| high}, maximum",
    fr="pic, sommet, point haut, record, maximum",
)
words("extreme", "low", en="low, low point, trough, minimum", fr="point bas, creux, minimum")
words("peaks", "high", en="peak{|s|ed|ing}, top{s|ped} out", fr="culmin{e|ent|é|ant}")
words("peaks", "low", en="bottom{|s|ed|ing} out, troughed")
words("player", Ref(deed="lend", role="lends"), en="lender{|s}", fr="prêteur{|s}")
words("player", Ref(deed="owe", role="borrows"), en="debtor{|s}", fr="débiteur{|s}")
words("player", Ref(role="borrows"), en="borrower{|s}, recipient{|s}", fr="emprunteur{|s}, bénéficiaire{|s}")
words(
    "player",
    NOTHING,
    en="contributor{|s}, holder{|s}, taker{|s}, player{|s}, group{|s}, category, categories, one{|s}",
    fr="contributeur{|s}",
)
words("risky", "bad", en="riskiest, most risky, worst-hit, hardest-hit", fr="plus risqué{|e|s|es}")
words("risky", "good", en="safest, least risky", fr="moins risqué{|e|s|es}")
words("steepest", ("gap",), en="{largest|biggest|greatest}{| absolute}", fr="plus {forte|fortes|grande|importante}")
words("steepest", ("gap", "growth"), en="sharpest, steepest, strongest", fr="plus {marquée|nette}")
words("steepest", ("growth",), en="fastest, {largest|biggest|greatest} {percentage|relative}", fr="plus rapide")


@rule(
    "standing",
    "[<tie>] [<ordinal>] <highest>",
    en="[<tie>] [<ordinal>] <most> [widely | frequently | often] <done>",
    fr="<ordinal>",
)
def superlative(
    m: Match,
    highest: Way = "first",
    ordinal: int = 1,
    tie: bool | None = None,
    most: Way | None = None,
    done: str | None = None,
) -> Place | None:
    """second highest | joint largest"""
    if most:
        return Place(most, ordinal, tied=tie, measure=Ref(deed=done))
    return Place(highest, ordinal, tied=tie)


@rule("standing", "<risky>")
def riskiest(m: Match, risky: Way) -> Place | None:
    """riskiest"""
    risks = m.world.measures.where(lambda metric: bool(metric.worse))
    return Place(risky, measure=Ref(risks)) if risks else None


@rule("standing", en="number <integer> | record | peak")
def number_two(m: Match, integer: int = 0) -> Place:
    """number two | record"""
    return (
        Place("first", integer) if integer else Place("big", along=(PERIOD,), local=m.tokens[m.start].text == "record")
    )


@rule("standing", en="<integer> <standing> | <standing> <integer>", fr="<integer> <standing> | top <integer>")
def several_places(m: Match, integer: int, standing: Place = FIRST) -> Place | None:
    """three largest | top ten"""
    return (
        standing._replace(number=integer, top=True, whole=True)
        if standing.number == 1 and integer > 1 and standing.tied is None
        else None
    )


def placed(place: Place, ref: Ref = NOTHING) -> Ref:
    """`ref` is what is ranked, or what by."""
    measure = ref.measure if ref.measure != NOTHING and not place.measure else place.measure
    along = place.along or ((ref.axis,) if ref.axis and ref.party else ())
    if ref.facet == "growth":
        place, ref = place._replace(by=("growth",)), ref._replace(facet=None, within=None)
    return merged(ref, Ref(place=place._replace(measure=measure, along=along)))


@rule(
    "ranked",
    "<kind> | <player>",
    en="[<nominal>] (<kind> | <player> [<kind>]) | [<nominal>] market{|s}",
    fr="<kind> <of> <nominal>",
)
def what_is_ranked(m: Match, kind: Ref = NOTHING, player: Ref = NOTHING, nominal: Ref = NOTHING) -> Ref | None:
    """region | lender"""
    if m.tokens[m.end - 1].text.startswith("market") and not m.world.measures.is_market:
        return None
    return merged(kind if kind.party else Ref(party="groups"), player, nominal) if nominal.measure == nominal else None


@rule(
    "who",
    "[<far>] (<the> | <owner>) <standing> [<ranked>]",
    fr="<the> <ranked> <the> <standing> | <the> <integer> <ranked> (<the> <standing> | en tête)",
)
def the_largest(
    m: Match, standing: Place = FIRST, ranked: Ref = NOTHING, owner: Ref = NOTHING, integer: int = 0, far: bool = False
) -> Ref | None:
    """the two largest regions | la région la plus importante"""
    place = several_places(m, integer, standing) if integer else standing
    if place is None or (ranked is NOTHING and place.along):
        return None
    if m.language == "fr" and ranked.grain and place.way == "first":
        return None
    actor = ranked.role or m.tokens[m.end - 1].text.startswith(("holder", "player", "group", "taker"))
    place = place._replace(actor=bool(actor and not ranked.axis))
    ref = placed(place._replace(far=far, sized=ranked is not NOTHING and ranked.measure == NOTHING), ranked)
    return merged(ref.unmeasured if not ranked.role else ref, owner._replace(pronoun=False))


@rule("who", "<who> <far>")
def by_far(m: Match, who: Ref) -> Ref | None:
    """the largest region by far"""
    return who._replace(place=who.place._replace(far=True)) if who.place else None


@rule("who", "<who> (<basis> | <field>)")
def ranked_by(m: Match, who: Ref, basis: Ref = NOTHING, field: Ref = NOTHING) -> Ref | None:
    """the largest region by amount"""
    if not who.place or (basis is not NOTHING and (who.place.measure or basis.facet or basis.also or basis.parts)):
        return None
    return (
        among(who, field)
        if basis is NOTHING
        else merged(who._replace(place=who.place._replace(measure=basis.measure, sized=False)), basis.unmeasured)
    )


@rule(
    "who",
    en="the [<integer>] <kind> (with | that (has | had | have)) <data>",
    fr="<the> [<integer>] <kind> (avec | ayant | qui a) <data>",
)
def the_one_with(m: Match, kind: Ref, data: Ref, integer: int = 0) -> Ref | None:
    """the region with the highest default rate"""
    place = data.place and (several_places(m, integer, data.place) if integer else data.place)
    plain = data.unmeasured._replace(place=None, time=None, several=False, facet=None, within=None) == NOTHING
    return (
        placed(place, merged(kind, Ref(time=data.time))) if place and plain and data.within in (None, NOTHING) else None
    )


@rule(
    "data",
    en="[<far>] (the | <owner>) <standing> [single] [<dimension>] <nominal>",
    fr="(<the> | <owner>) (<standing> <nominal> | <nominal> <the> <standing> | <ordinal> <nominal> <the> <standing>)",
)
def the_highest(
    m: Match,
    standing: Place,
    nominal: Ref,
    owner: Ref = NOTHING,
    far: bool = False,
    ordinal: int = 0,
    dimension: Axis | None = None,
) -> Ref | None:
    """the highest default rate | le montant le plus élevé"""
    if (
        nominal.thing
        and standing.way not in ("many", "few")
        and "dimension" in m.world.senses(m.tokens[m.end - 1 : m.end])
    ):
        return None  # "the leading banks" are groups
    if (
        len(nominal.thing) == 1
        and not (nominal.fits or nominal.metrics or standing.measure)
        and standing.way in ("big", "small", "high", "low")
    ):
        return None  # "the largest loans" are of a size that the data does not have
    if (
        standing.way in ("big", "small", "high", "low")
        and (is_of_one(m) or is_of_one(m, "amount", "size", "sizes"))
        and not (nominal.mean or standing.measure)
    ):
        return None  # and so is "the largest loan amount"
    if m.language == "fr" and standing.way == "first" and m.tokens[m.end - 1].text not in ("principal",):
        return None
    along = (dimension.name,) if dimension else standing.along
    return merged(owner, placed(standing._replace(along=along, far=far, number=ordinal or standing.number), nominal))


@rule(
    "data",
    en="the <highest> and [the] <other:highest> <nominal> | the <highest> and [the] <other:highest> <nominal:ranked>",
)
def the_two_ends(m: Match, highest: Way, other: Way, nominal: Ref) -> Ref:
    """the highest and lowest default rates"""
    return Ref(parts=tuple(placed(Place(way), nominal._replace(several=False)) for way in (highest, other)))


@rule("data", en="[the] [<tie>] [<ordinal>] <most> [<nominal>]", fr="le <most> [de <nominal>]")
def the_most(m: Match, most: Way, nominal: Ref = NOTHING, ordinal: int = 1, tie: bool | None = None) -> Ref | None:
    """the most loans | le plus de prêts"""
    if m.tokens[m.start].text == "most" and nominal is not NOTHING:
        return None  # "most loans" is more than half of them
    counted = fitting(m.world.measures.counts) if nominal.thing and not nominal.fits else NOTHING
    return placed(Place(most, ordinal, tied=tie), merged(nominal, counted))


@rule(
    "data",
    en="(the | a | <owner>) [<time>] <extreme> [(of | in | for) <data>]",
    fr="(<the> | <a> | <owner>) <extreme> [<of> <data>]",
)
def the_peak(m: Match, extreme: Way, owner: Ref = NOTHING, time: Ref = NOTHING, data: Ref = NOTHING) -> Ref:
    """the 1997 peak in lending"""
    local = m.tokens[m.start].text in ("a", "un")
    return merged(owner, time, placed(Place(extreme, along=(PERIOD,), local=local), data))


@rule(
    "data",
    en="the [<tie>] [<ordinal>] <steepest> <movement> [(in | of) <data>]",
    fr="<the> [<ordinal>] <steepest> <movement> [relative] [<of> <data>]",
)
def the_largest_change(
    m: Match,
    steepest: tuple[str, ...],
    movement: Motion,
    data: Ref = NOTHING,
    ordinal: int = 1,
    tie: bool | None = None,
) -> Ref | None:
    """the largest increase in lending"""
    words = {token.text for token in m.tokens[m.start : m.end]}
    by = (
        ("growth",)
        if "relative" in words
        else ("gap", "growth")
        if words & {"growth", "croissance"} and steepest == ("gap",)
        else steepest
    )
    return None if movement.pace else placed(Place("high", ordinal, by=by, motion=movement.way, tied=tie), data)  # type: ignore[arg-type]


@rule(
    "data",
    en="the [<tie>] [<ordinal>] most (positive | negative) change [in <data>]",
    fr="la [<ordinal>] variation la plus (positive | négative) [<of> <data>]",
)
def the_most_positive_change(m: Match, data: Ref = NOTHING, ordinal: int = 1, tie: bool | None = None) -> Ref:
    """the most negative change in lending"""
    way: Way = "high" if any(token.text == "positive" for token in m.tokens[m.start : m.end]) else "low"
    return placed(Place(way, ordinal, by=("gap",), tied=tie), data)


@rule(
    "field",
    en="(of | among | across) (<them_all> | any <kind> | all | the <integer>) | (of | in | over) <time> | "
    "(in | on | of) the (<table> [of (<kind> | <player>)] | range | data | sample | books) | in the (<nation> | "
    "market | portfolio) | on record",
    fr="(parmi | de) <them_all> | des [<integer>] <kind> | de <time> | (du | de la) <table>",
)
def among_which(
    m: Match, them_all: Ref = NOTHING, kind: Ref = NOTHING, time: Ref = NOTHING, integer: int | None = None
) -> Ref | None:
    """of any region | of the period"""
    if time is not NOTHING:
        return Ref(axis=PERIOD, time=time.time) if time.time and time.time.kind == "all" else None
    if kind is NOTHING and integer:
        return Ref(also=(Said("count", whole(integer), Ref(whole=True)),))
    ref = merged(them_all, census(kind, integer))._replace(party=None)
    if m.tokens[m.end - 1].text in ("country", "nation", "industry", "market"):
        return Ref(wide=True) if m.world.measures.is_market else None
    return ref


def among(ref: Ref, field: Ref) -> Ref:
    if ref.place is None or (field.axis and ref.place.along not in ((), (field.axis,))):
        raise Unfit
    place = ref.place._replace(
        along=(field.axis,) if field.axis else ref.place.along, among=field.time or ref.place.among
    )
    return merged(
        ref._replace(place=place), Ref(grain=field.grain, also=field.also, wide=field.wide, shown=field.shown)
    )


@rule("data", "<data> <field>")
def highest_among(m: Match, data: Ref, field: Ref) -> Ref:
    """the highest default rate of any region"""
    return among(data, field)


@rule(
    "rank",
    en="[<tie>] <ordinal> [from the bottom] | [<tie>] [<ordinal>] <highest> | in [<tie>] <ordinal> <position> | "
    "number <ordinal:integer>",
    fr="<ordinal> | (au | en | à la) <ordinal> <position> [en partant du bas]",
)
def nth(m: Match, ordinal: int = 1, highest: Way | None = None, tie: bool | None = None) -> Place:
    """third | in second place | au quatrième rang"""
    return Place(
        highest or ("last" if m.tokens[m.end - 1].text in ("bottom", "bas") and ordinal else "first"), ordinal, tied=tie
    )


@rule(
    "rank",
    en="at <its> <highest> [point | level] | at (<its> | a) <highest:extreme>",
    fr="(à <its> | au) (<highest> [niveau] | <highest:extreme>)",
)
def at_its_highest(m: Match, highest: Way) -> Place:
    """at its lowest"""
    return Place(highest, along=(PERIOD,))


@rule("rank", en="(in | among | one of | within) <np>", fr="(dans | parmi) <np> | <a> des <standing> <ranked>")
def in_the_top(m: Match, np: Ref = NOTHING, standing: Place | None = None, ranked: Ref = NOTHING) -> Place | None:
    """among the three largest regions"""
    ref = placed(standing, ranked) if standing else np
    if not ref.place or not ref.place.top or ref.keys or ref.time or ref.also or ref.mean or ref.facet:
        return None
    return ref.place._replace(whole=False, along=ref.place.along or ((ref.axis,) if ref.axis else ()))


@rule("place", "[<far> | only | seulement] <rank> [<field>] [<far>]")
def has_a_rank(m: Match, rank: Place, field: Ref = NOTHING, far: bool = False) -> Saids:
    """third among the regions"""
    return (Said("place", of=among(Ref(place=rank._replace(far=far)), field)),)


def identified(ref: Ref, who: Ref) -> Ref:
    """That `who` has the place in `ref`, along the dimension on which it is named."""
    place = ref.place
    if place is None or not (who.dimensions or who.dated or who.pronoun):
        return merged(ref, who)
    own = who.dimensions or ((PERIOD,) if who.party == "time" or (who.measure == NOTHING and who.dated) else ())
    if ref.pronoun and not place.along:  # "Prague had its highest lending" ranks no regions
        place = place._replace(along=(PERIOD,))
    elif who.party or who.measure == NOTHING:
        if place.along and own and not {*place.along} & {*own} and place.along != (PERIOD,):
            raise Unfit
        place = place._replace(along=place.along or own)
    return merged(ref._replace(place=place, party=None), who)


@rule("who", "<who> (<where> | <of> <where:who>)")
def the_largest_in(m: Match, who: Ref, where: Ref) -> Ref | None:
    """the best year in Texas"""
    if who.place and where.party == "bank":
        return merged(who, Ref(wide=True))
    fair = who.place and (where.that or where.keys) and not {*where.dimensions} & {*who.place.along}
    return merged(who, where._replace(party=None)) if fair and not where.parts else None


@rule("standing", en="(most | least) indebted", fr="(plus | moins) endetté{|e|s|es}")
def most_indebted(m: Match) -> Place:
    """most indebted"""
    return Place("high" if m.tokens[m.start].text in ("most", "plus") else "low", measure=Ref(deed="owe"))
