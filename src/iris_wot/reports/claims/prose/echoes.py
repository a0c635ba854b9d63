"""What a sentence says again of other groups or times, in fewer words, and what it says in passing."""

from iris_wot.language.grammar import Grammar, Match
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.amounts import Number
from iris_wot.reports.claims.prose.clauses import CLAUSES, Clause, added
from iris_wot.reports.claims.prose.comparisons import margin
from iris_wot.reports.claims.prose.ranks import FIRST, identified
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Saids, filled, merged, of_the_same

ECHOES = Grammar(CLAUSES)
rule, words = ECHOES.rule, ECHOES.words


def _of_another_measure(clause: Clause, figure: Saids, measure: Ref) -> Clause | None:
    """`Lending fell 19% and the number of loans 12%.`"""
    last, amount = clause.last, figure[0].amount
    if (
        len(figure) > 1
        or figure[0].of.named
        or last.kind not in ("value", "gap", "share")
        or not (last.amount and amount)
    ):
        return None
    if (last.kind == "gap" and (not last.change or last.amount.unit != amount.unit)) or last.of.place or last.of.tally:
        return None
    things = NOTHING if measure.named else Ref(thing=last.of.thing, deed=last.of.deed)
    ref = merged(last.of.unmeasured._replace(also=()), measure, things, figure[0].of)
    said = last._replace(amount=amount, cite=figure[0].cite, of=ref)
    return clause._replace(saids=(*clause.saids, said), last=said)


def _again(clause: Clause, figure: Saids, where: Ref) -> Clause | None:
    """The last thing said, of other groups or another time."""
    last = clause.last
    ref = merged(figure[0].of, where)
    if len(figure) > 1 or not ref.located or last.negated or last.of.tally or not figure[0].amount:
        return None
    source = last.of._replace(also=(), only=None, place=None, spread=None if last.of.parts else last.of.spread)
    if ref.time and ref.time.kind == "back":
        if last.change or ref.keys:
            return None
        said = figure[0]._replace(
            of=of_the_same(ref._replace(time=None), source), change="base", against=Ref(time=ref.time)
        )
    else:
        own = of_the_same(ref, source)._replace(role=source.role, party=source.party)
        own = own if ref.named else own._replace(facet=source.facet, within=own.within or source.within)
        same = last.kind in ("gap", "ratio", "share") and last.amount and last.amount.unit == figure[0].amount.unit
        if last.kind in ("gap", "ratio") and (not last.change and same):
            return None
        if last.change and last.kind != "value" and same:
            said = last._replace(
                amount=figure[0].amount,
                cite=figure[0].cite,
                of=own,
                turn=None,
                against=None if ref.time else last.against,
            )
        elif last.change and last.kind != "value" and last.amount:
            return None
        else:
            said = figure[0]._replace(of=own, kind="share" if same and last.kind == "share" else figure[0].kind)
    return clause._replace(
        saids=(*clause.saids, said), rival=where._replace(party=None) if where.located else ref._replace(fits=None)
    )


@rule(
    "clause",
    "<clause> [,] (<contrasted> | <and> | ,) [by | de] <figure> [<settings> | <to> <subject:who>] | <clause> (, | "
    "[,] <and>) <subject> [<with> | by | de] <figure>",
    en="<clause> [,] <contrasted> <figure> <earlier>",
)
def the_same_of_another(
    m: Match, clause: Clause, figure: Saids, settings: Ref = NOTHING, subject: Ref = NOTHING, earlier: Ref = NOTHING
) -> Clause | None:
    """Prague granted 18 loans, against 42 for south Moravia"""
    if subject is not NOTHING and not (subject.keys or subject.time or subject.metrics):
        return None
    last, where = clause.last.of, merged(settings, subject._replace(party=None), earlier)
    parallel = (where.dated and last.dated) or {*where.dimensions} & {*last.dimensions} or figure[0].of.keys
    if (
        figure[0].of.named
        and not parallel
        and not where.whole
        and earlier is NOTHING
        and figure[0].of.thing != last.thing
    ):
        return None  # in "X and Y in 1997", both are of 1997
    if not where.located and (subject.metrics or settings.measure != NOTHING):
        return _of_another_measure(clause, figure, where)
    return _again(clause, figure, where)


@rule("clause", "<clause> [,] [<with> | by] <figure> (<contrasted> | to) <other:figure>")
def so_many_to_so_many(m: Match, clause: Clause, figure: Saids, other: Saids) -> Clause | None:
    """south Moravia led Prague, with 42 loans against 18"""
    if m.tokens[m.end - 1].text == "one":
        return None  # "six to one" is a ratio
    if clause.last.kind != "gap" or clause.last.change or not clause.rival or other[0].of.located:
        return None
    return _again(added(m, clause, figure), other, clause.rival._replace(also=()))


@rule("clause", "<clause> , [<or>] <a> <gap> <of> <num>")
def a_gap_of(m: Match, clause: Clause, num: Number) -> Clause | None:
    """Prague granted 18 loans, against 42 for south Moravia, a gap of 24"""
    size = margin(m, num)
    return added(m, clause, (size,)) if size and clause.rival else None


@rule("followers", "<who> [<with> <figure>] [(, | [,] <and> | [, and] then) <followers>]")
def followers(m: Match, who: Ref, figure: Saids = (), followers: tuple[Ref, ...] = ()) -> tuple[Ref, ...] | None:
    """Prague on CZK 2.68m and south Bohemia"""
    if not who.keys or who.parts:
        return None
    return who._replace(party=None, also=who.also + figure), *followers


@rule(
    "clause",
    en="<clause> , [closely] followed [closely] by <followers>",
    fr="<clause> , suivi{|e|s|es} (de | du | des | par) <followers>",
)
def followed_by(m: Match, clause: Clause, followers: tuple[Ref, ...]) -> Clause | None:
    """south Moravia leads, followed by north Moravia"""
    head = next((said for said in clause.saids if said.kind == "place"), clause.last)
    place = head.of.place if head.kind == "place" else FIRST
    if head.change or head.of.parts or not head.of.keys or not place or place.by or place.top:
        return None
    ref = head.of._replace(place=None, also=(), axis=None)
    ref = ref if ref.measure != NOTHING or not place.measure else merged(ref, place.measure)
    saids = []
    for follower in followers:
        saids.append(Said("follows", whole(1), ref, follower, place.way))
        if "closely" in m.text and follower is followers[0]:
            saids.insert(0, Said("gap", None, ref, follower._replace(also=()), place.way, "narrow"))
        ref = filled(follower._replace(also=()), ref)
    return clause._replace(saids=clause.saids + tuple(saids))


@rule(
    "np",
    "<np> \\( <aside> \\) | <np> , <aside> , | <np> - <aside> -",
    en="<np> , (which | who) <aside:predicate> ,",
    fr="<np> , qui <aside:predicate> ,",
)
def said_in_passing(m: Match, np: Ref, aside: Saids) -> Ref | None:
    """lending (CZK 2.68m) | Prague, with 18 loans,"""
    if np.parts or np.tally or (np.place and aside[0].kind == "place"):
        return None
    return np._replace(also=np.also + aside)


@rule("who", "<who> \\( <aside> \\)")
def a_group_with_its_figure(m: Match, who: Ref, aside: Saids) -> Ref | None:
    """Prague (CZK 2.68m)"""
    return said_in_passing(m, who, aside) if who.keys else None


@rule("when", "<during> <who> , <time> ,")
def in_the_peak_year(m: Match, who: Ref, time: Ref) -> Ref | None:
    """in the peak year, 1997,"""
    found = the_largest_by_name(m, who, time=time)
    return found._replace(party=None) if found else None


@rule("np", "<np> , (<who> | <time>) ,")
def the_largest_by_name(m: Match, np: Ref, who: Ref = NOTHING, time: Ref = NOTHING) -> Ref | None:
    """the largest lender, south Moravia,"""
    name = merged(who, time)
    if not np.place or np.place.top or name.place or name.parts or not (name.keys or name.time):
        return None
    return name._replace(
        party=np.party or name.party,
        also=(Said("place", of=identified(np._replace(role=None), name._replace(party=None))),),
    )


@rule("when", "<when> \\( <incomplete> \\)")
def an_incomplete_period(m: Match, when: Ref) -> Ref:
    """in 1997 (incomplete period)"""
    return when._replace(also=(Said("partial", whole(1), Ref(time=when.time, whole=True)),))


words("incomplete", en="incomplete period", fr="période incomplète")


@rule("np", "<np> , <setting> ,")
def set_in_passing(m: Match, np: Ref, setting: Ref) -> Ref:
    """lending, all regions combined,"""
    return merged(np, setting)
