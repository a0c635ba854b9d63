"""Who a sentence is about (`who`: `Prague`, `the bank`, `every region`), and `where`: `in Prague`. Each is a Ref."""

from collections.abc import Callable

from iris_wot.language.directions import DIRECTIONS
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.names import Fit, Pick
from iris_wot.language.numbers import Amount
from iris_wot.language.tokens import phrase
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.claim import Key, whole
from iris_wot.reports.claims.prose.measures import Measures
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Time, merged
from iris_wot.reports.claims.prose.times import TIMES
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Grain

SUBJECTS = Grammar(TIMES, DIRECTIONS)
rule, words = SUBJECTS.rule, SUBJECTS.words

EACH, TOGETHER, WHOLE = Ref(spread="each"), Ref(spread="together"), Ref(whole=True)
GROUPS, BANK = Ref(party="groups"), Ref(party="bank", whole=True, wide=True)

words("of", en="of", fr="de, du, des")
words("a", en="a, an", fr="un, une, des")
words("in", en="in, for, at, on, within, among", fr="en, à, au, aux, dans, pour, sur, chez, parmi")
words("to", en="to", fr="à, au, aux")
words("its", en="its, their", fr="son, sa, ses, leur{|s}")
words("who", Ref(pronoun=True), en="it, they", fr="elle, ils, elles")
words("lender", en="bank, institution", fr="banque, établissement")
words(
    "clients",
    en="customers, clients, borrowers, owners, account {owners|holders}, cardholders",
    fr="clients, emprunteurs, titulaires",
)
words("outlets", en="branches, offices, banks", fr="agences, banques")
words("nation", en="country, nation, industry, sector, system, banking {sector|system|industry}", fr="pays, secteur")
words("national", en="national, nationwide, {industry|sector|system}{|-wide}", fr="nationa{l|le|ux|les}")
words("overall", en="overall", fr="globa{l|le|ux|les}, de ensemble")
words(
    "manner",
    TOGETHER,
    en="together, combined, between them, taken together, jointly, collectively",
    fr="ensemble, à {eux|elles} deux, réuni{s|es}",
)
words("manner", EACH, en="each, apiece", fr="chacun{|e}")
words("manner", Ref(mean=True), en="on average", fr="en moyenne")
words("manner", NOTHING, en="in {total|all|aggregate}, altogether, all told", fr="au total, en tout")
words(
    "tier",
    en="tier{|s}, categories, portfolio{|s}, book{|s}, bucket{|s}, band{|s}, bracket{|s}, class, product{|s}, range",
    fr="tranche{|s}, gamme, produit{|s}",
)
words("far_end", max, en="longest", fr="plus long{|s|ue|ues}")
words("far_end", min, en="shortest", fr="plus court{|s|e|es}")
words("where", Ref(whole=True, wide=True), en="bank-wide, group-wide, portfolio-wide, worldwide, globally")
words("where", WHOLE, en="across the {portfolio|book|range}, over the whole range")


def measures_of(m: Match) -> Measures:
    return m.world.measures  # type: ignore[no-any-return]


@rule("named", "<groups>", en="<groups> <tier>", fr="<tier> <groups>")
def named_groups(m: Match, groups: Pick) -> Ref | None:
    """Prague | Prague and south Moravia"""
    if groups.either or groups.fit == Fit.GUESS:
        raise Unfit(f"“{m.text}” may be more than one {groups.dimension}.")
    names = [value.name for value in groups.values]
    if not groups.listed:
        return Ref(keys=(Key(groups.dimension, tuple(names)),))
    inside = [edge for edge in m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end]) if edge.category == "name"]
    if any(len(e.value.values) > 1 and not any(o.end == e.end and o.start < e.start for o in inside) for e in inside):
        return None  # one name stands for several groups, so the list is read name by name
    return Ref(parts=tuple(Ref(keys=(Key(groups.dimension, (name,)),)) for name in names))


@rule("who", "[<the>] <named>", en="both [the] <both:named> | a <named>")
def groups(m: Match, named: Ref = NOTHING, both: Ref = NOTHING) -> Ref | None:
    """the Prague region"""
    if m.tokens[m.start].text == "a" and named.dimensions[0] not in m.world.vocabulary.numbered:
        return None  # "a 36-month term" is that term, and "a Texas bank" is one of many
    return merged(named, both, GROUPS, NOTHING if both is NOTHING else EACH)


@rule("who", "<the> <lender> | [<the>] <title>", en="the <lender> as a whole | we", fr="nous")
def the_bank(m: Match) -> Ref | None:
    """the bank"""
    return None if measures_of(m).is_market else BANK


@rule("who", "[<the>] <nation>", en="the <nation> as a whole")
def the_market(m: Match) -> Ref | None:
    """the industry"""
    return BANK if measures_of(m).is_market and (m.end - m.start > 1 or m.language == "fr") else None


@rule("who", "[<the> | <its>] <clients> [<where>]", en="[the] <named> ['s] <clients>")
def the_clients(m: Match, where: Ref = NOTHING, named: Ref = NOTHING) -> Ref:
    """borrowers in Prague"""
    return merged(Ref(party="clients"), where, named)


@rule("who", "[<the>] <outlets> [<where>]", en="[the] (<named> | <title>) ['s] <outlets>")
def the_outlets(m: Match, where: Ref = NOTHING, named: Ref = NOTHING) -> Ref | None:
    """branches in Prague"""
    banks = any(token.text in ("banks", "banques") for token in m.tokens[m.start : m.end])
    return None if banks and not measures_of(m).is_market else merged(Ref(party="outlets"), where, named)


@rule("kind", "<tier>")
def a_tier(m: Match) -> Ref | None:
    """tiers"""
    name = m.world.axis
    kinds = name in m.world.vocabulary.numbered or "type" in phrase(m.world.catalog.dimensions[name].label.en)
    return Ref(axis=name, party="groups") if kinds else None


@rule("kind", en="<dimension> (group{|s} | grouping{|s} | categories)")
def regional_groups(m: Match, dimension: Axis) -> Ref:
    """regional groups"""
    return Ref(axis=dimension.name, party="groups")


@rule("kind", "<dimension> | <grain>")
def kind_of_group(m: Match, dimension: Axis | None = None, grain: Grain | None = None) -> Ref | None:
    """regions | year"""
    if dimension:
        return None if dimension.adjective else Ref(axis=dimension.name, party="groups")
    return Ref(axis=PERIOD, grain=grain, party="time")


@rule("who", "(<the> | this | that | ce | cet | cette) <dimension>")
def the_one_in_question(m: Match, dimension: Axis) -> Ref | None:
    """the region"""
    return None if dimension.plural or dimension.adjective else Ref(that=dimension.name, party="groups")


def census(kind: Ref, count: int | None) -> Ref:
    """`the eight regions` says that there are eight."""
    if count is None:
        return kind
    if kind.axis == PERIOD:
        return kind._replace(time=Time("all", number=count, grain=kind.grain))
    return kind._replace(also=(Said("count", whole(count), Ref(axis=kind.axis, whole=True)),))


@rule(
    "them_all",
    en="[all [of]] [the | its | these] [<integer> [<cite>]] <kind> [<shown>]",
    fr="[tous | toutes] <the> [<integer>] <kind> [<shown>]",
)
def all_the_groups(m: Match, kind: Ref, integer: int | None = None, shown: bool = False) -> Ref | None:
    """all the regions | the eight regions"""
    last = m.tokens[m.end - 1 - shown].text
    if not last.endswith(("s", "x")) or (
        integer and m.tokens[m.start].text not in ("all", "the", "its", "these", "les", "tous", "toutes")
    ):
        return None
    if kind.axis != PERIOD and m.tokens[m.start].text == "these":
        return None  # "these branches" may be only those that a report lists
    return census(kind, integer)._replace(shown=shown)


words("shown", True, en="shown", fr="disponibles")


@rule("who", "<them_all>", en="both [the] <kind>")
def every_group(m: Match, them_all: Ref = NOTHING, kind: Ref = NOTHING) -> Ref | None:
    """the regions | both years"""
    if them_all.shown:
        return None  # of a ranking, the groups shown are not all that the data has
    return them_all if kind is NOTHING else merged(census(kind, 2), EACH)


@rule(
    "who",
    en="(each | every [single]) <kind> | (each | every one) of <who>",
    fr="chaque <kind> | chacun{|e} de <who> | chacun{|e} des <kind>",
)
def each_group(m: Match, kind: Ref = NOTHING, who: Ref = NOTHING) -> Ref:
    """every region"""
    return merged(kind, who, EACH)


@rule("who", en="any [single | one] <kind> | any of <them_all>")
def any_group(m: Match, kind: Ref = NOTHING, them_all: Ref = NOTHING) -> Ref:
    """any region"""
    return merged(kind, them_all, Ref(spread="any"))


@rule(
    "who",
    en="(no [single] | not one | not a single) <kind> | (none | not one) of <who>",
    fr="aucun{|e} <kind> | aucun{|e} des [<integer>] <kind>",
)
def no_group(m: Match, kind: Ref = NOTHING, who: Ref = NOTHING, integer: int | None = None) -> Ref | None:
    """no region | aucune région"""
    return merged(census(kind, integer), who, EACH, Ref(tally=whole(0))) if kind.axis or who.axis else None


@rule(
    "who",
    "<amount> [<cite>] <kind>",
    en="<amount> [<cite>] [out] of <who>",
    fr="<amount> [<cite>] <kind> sur <integer> [<cite>] | <amount> des [<integer>] <kind>",
)
def some_groups(
    m: Match, amount: Amount, kind: Ref = NOTHING, who: Ref = NOTHING, integer: int | None = None
) -> Ref | None:
    """three regions | six of the eight regions"""
    ref = merged(census(kind, integer), who)
    if (
        not ref.axis
        or ref.spread
        or amount.unit not in ("plain", "percent")
        or (amount.unit == "percent" and kind.axis and "des" not in m.text)
    ):
        return None
    return merged(ref, Ref(tally=amount))


@rule("who", "<who> [,] <except> <other:who> [,]", en="<who> but <other:who>")
def all_but(m: Match, who: Ref, other: Ref) -> Ref | None:
    """no region except Prague"""
    left_out = excluded(m, other)
    return (
        merged(who, left_out, Ref(only="but" if who.spread else None))
        if left_out and who.axis == left_out.keys[0].dimension
        else None
    )


@rule("where", "<except> <who>")
def excluded(m: Match, who: Ref) -> Ref | None:
    """excluding Prague"""
    keys = [key for ref in (who, *who.parts) for key in ref.keys]
    if len(who.dimensions) != 1 or who._replace(keys=(), parts=()) != GROUPS:
        return None
    return Ref(keys=(Key(keys[0].dimension, tuple(name for key in keys for name in key.values), exclude=True),))


@rule("who", "<first:who> [,] <and> <last:who> | <first:who> , <rest:who>")
def listed_groups(m: Match, first: Ref, last: Ref = NOTHING, rest: Ref = NOTHING) -> Ref | None:
    """Prague and Moravia"""
    others = rest.parts if last is NOTHING else (last._replace(party=None),)
    fair = first.keys and not first.parts and not last.parts and rest._replace(parts=()) in (NOTHING, GROUPS)
    if not (fair and others and all(ref.dimensions == first.dimensions for ref in others)):
        return None
    return Ref(parts=(first._replace(party=None), *others), party="groups")


@rule("where", "<in> <who>", en="(across | over) <across:who>", fr="sur le <entire> <across:kind>")
def in_a_group(m: Match, who: Ref = NOTHING, across: Ref = NOTHING) -> Ref | None:
    """in Prague | in every region | across all regions"""
    ref = merged(who, across)
    if m.tokens[m.start].text == "over" and (not ref.axis or ref.axis == PERIOD or ref.tally):
        return None
    if m.tokens[m.start].text == "within" and any(map(m.world.vocabulary.numbered.get, ref.dimensions)):
        return None  # "within 12 months" is no term of 12 months
    if ref.pronoun or ref.only or (ref.party in ("outlets", "clients") and not ref.keys):
        return None
    if ref.axis == PERIOD and ref.tally and ref.tally.value and m.tokens[m.start].text != "in" and not ref.time:
        return None  # "at sixty months" counts no periods
    if across is not NOTHING and ref.tally and ref.tally.relation == "=":  # "across five terms"
        ref = census(ref._replace(tally=None), int(ref.tally.value))
    if across is not NOTHING and ref.axis == PERIOD and not ref.spread:
        return Ref(time=ref.time or Time("all"))
    one_by_one = (
        ref.axis and not ref.spread and not ref.place and (ref.tally or (m.tokens[m.start].text in ("in", "dans")))
    )
    return ref._replace(party=None, role=None, spread="each" if one_by_one else ref.spread)


@rule(
    "where",
    en="(all [the] | (taking | with) (all [the] | every)) <kind> (combined | together | included | pooled | "
    "taken together) | "
    "(summed | pooled | spread) (over | across) <them_all>",
    fr="(tous | toutes) <kind> confondu{s|es}",
)
def all_together(m: Match, kind: Ref = NOTHING, them_all: Ref = NOTHING) -> Ref:
    """all regions combined | toutes régions confondues"""
    return merged(kind, them_all, TOGETHER)._replace(party=None)


@rule(
    "where",
    en="per <dimension> | (whatever the | regardless of [the] | irrespective of [the]) <dimension>",
    fr="par <dimension> | quel{|le} que soit <the> <dimension>",
)
def per_group(m: Match, dimension: Axis) -> Ref:
    """per region"""
    return Ref(axis=dimension.name, spread="each")


@rule("where", "<overall>", en="as a whole | <national>", fr="pour le ensemble | dans le ensemble | globalement")
def overall(m: Match) -> Ref | None:
    """overall"""
    if m.tokens[m.start].text in ("national", "nationwide", "industry", "sector", "system"):
        return Ref(whole=True, wide=True) if measures_of(m).is_market else None
    return WHOLE


@rule("who", en="the [<integer>] <far_end> [<dimension>]", fr="<the> [<integer>] <dimension> <the> <far_end>")
def the_longest_term(
    m: Match, far_end: Callable[..., int], integer: int = 1, dimension: Axis | None = None
) -> Ref | None:
    """the longest term"""
    name = dimension.name if dimension else m.world.axis
    known = m.world.vocabulary.numbered.get(name, {})
    if not 0 < integer <= len(known) or any(part.summary.withholds() or name in part.filters for part in m.world.parts):
        return None
    refs = [Ref(keys=(Key(name, (known[each].name,)),)) for each in sorted(known, reverse=far_end is max)[:integer]]
    return merged(GROUPS, refs[0] if integer == 1 else Ref(parts=tuple(refs)))


@rule("who", en="(a | an | the average) <kind>", fr="<a> <kind>")
def a_group(m: Match, kind: Ref) -> Ref | None:
    """the average region"""
    mean = m.tokens[m.start].text == "the"
    if mean:  # the whole's rate is not that of an average group
        return merged(kind, Ref(spread="any", mean=True, fits=measures_of(m).additive))
    return merged(kind, Ref(spread="any")) if kind.axis != PERIOD else None


@rule("who", "<who> <manner>")
def taken_together(m: Match, who: Ref, manner: Ref) -> Ref | None:
    """Prague and south Bohemia combined"""
    return merged(who, manner) if manner == TOGETHER and (who.parts or who.axis) else None


@rule("where", en="anywhere | everywhere [<except> <who>] | nowhere | across the board", fr="partout | nulle part")
def anywhere(m: Match, who: Ref = NOTHING) -> Ref | None:
    """everywhere"""
    word = m.tokens[m.start].text
    ref = Ref(
        axis=m.world.axis, spread="any" if word == "anywhere" else "each", tally=whole(0) if word[0] == "n" else None
    )
    return ref if who is NOTHING else all_but(m, ref, who)


@rule("named", "<first:named> \\( <named> \\)", en="<first:named> <named>", fr="<named> [de | des | du] <first:named>")
def in_two_dimensions(m: Match, first: Ref, named: Ref) -> Ref | None:
    """Retail mortgages"""
    return (
        merged(first, named) if len(first.dimensions) == 1 and not {*first.dimensions} & {*named.dimensions} else None
    )


@rule("who", "[both | <the>] <integer> <named>")
def the_two_of_that_name(m: Match, integer: int, named: Ref) -> Ref | None:
    """the two Moravia regions"""
    values = named.keys[0].values if len(named.keys) == 1 else ()
    if len(values) != integer or integer < 2:
        return None
    return merged(GROUPS, Ref(parts=tuple(Ref(keys=(Key(named.dimensions[0], (name,)),)) for name in values)))


@rule("kind", en="date{|s} | <snapshot>")
def a_date(m: Match) -> Ref | None:
    """dates"""
    return Ref(axis=PERIOD, party="time") if measures_of(m).stocks else None


@rule("who", "<who> (<where> | <to> <other:who>)")
def a_group_within_another(m: Match, who: Ref, where: Ref = NOTHING, other: Ref = NOTHING) -> Ref | None:
    """mortgages in Retail"""
    place = merged(where, other._replace(party=None))
    return in_two_dimensions(m, who, place) if who.keys and place.keys and place == Ref(keys=place.keys) else None


@rule("who", "<who> , <named:who> ,")
def counted_and_named(m: Match, who: Ref, named: Ref) -> Ref | None:
    """two regions, Prague and north Bohemia,"""
    fair = who.tally and who.tally.relation == "=" and who.tally.value == (len(named.parts) or 1)
    return merged(named, Ref(only="alone", also=who.also)) if fair and who.axis in named.dimensions else None


@rule("where", en="depending on [the] <kind>", fr="selon <the> <kind>")
def depending_on(m: Match, kind: Ref) -> Ref:
    """depending on the region"""
    return kind._replace(party=None)
