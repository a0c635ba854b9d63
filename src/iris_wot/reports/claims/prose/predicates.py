"""Verbs, with what follows them. A verb is neutral, or a metric's own names license it (measures.py)."""

from dataclasses import replace
from typing import Literal

from iris_wot.language.directions import Motion, Way
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.amounts import in_turn
from iris_wot.reports.claims.prose.changes import CHANGES, complete
from iris_wot.reports.claims.prose.nouns import left_to_draw
from iris_wot.reports.claims.prose.ranks import FIRST, among, in_the_top
from iris_wot.reports.claims.prose.said import NOTHING, Place, Ref, Said, Saids, Time, about, as_parts, fitting, merged
from iris_wot.reports.claims.prose.times import NO_STEP
from iris_wot.reports.claims.prose.verbs import VERBS
from iris_wot.warehouse.catalog import PERIOD

PREDICATES = Grammar(CHANGES, VERBS)
rule = PREDICATES.rule

#: Any other deed is a lender's. An account is opened by either side.
_ROLES: dict[str, Literal["lends", "borrows"] | None] = {"owe": "borrows", "borrow": "borrows", "open": None}


@rule("object", "<figures> | <quantity_more> | <a_move> | <data>")
def an_object(
    m: Match, figures: Saids = (), quantity_more: Saids = (), a_move: Saids = (), data: Ref = NOTHING
) -> Saids | None:
    """42 loans | the highest default rate | a 5% rise"""
    if data is NOTHING:
        return in_turn(figures) if figures else quantity_more or a_move
    return (Said("place", of=data),) if data.place and not data.place.top else None


@rule("object", "(<adverb> | <adverb:manner> | , <adverb:manner> ,) <object> | [,] <respectively> [,] <turns:object>")
def after_an_adverb(m: Match, adverb: Ref = NOTHING, object: Saids = (), turns: Saids = ()) -> Saids | None:
    """on average 136 loans"""
    return about(object, adverb) if object else turns if turns[0].turn else None


@rule("object", "<first:object> [,] (<and> | but | mais) <object>", en="both <first:object> and <object>")
def two_objects(m: Match, first: Saids, object: Saids) -> Saids | None:
    """the most loans and the highest default rate"""
    if first[-1].kind in ("value", "share") and object[0].kind in ("value", "share") and "and" in m.text:
        return None  # a list of figures
    if not object[0].of.named:
        return None
    if first[-1].kind == "gap" and not first[-1].change and not first[-1].against and object[-1].against:
        first = (*first[:-1], first[-1]._replace(against=object[-1].against.unmeasured._replace(also=())))
    rival = first[-1].against and first[-1].against.unmeasured._replace(also=())
    return first + tuple(
        said._replace(against=said.against or rival) if said.kind == "gap" and not said.change else said
        for said in object
    )


@rule("complement", "<comparison> | <place> | <move> | <who>", fr="[,] <tie> [,] <place>")
def a_complement(
    m: Match, comparison: Saids = (), place: Saids = (), move: Saids = (), who: Ref = NOTHING, tie: bool | None = None
) -> Saids | None:
    """higher than in 1996 | third | up 5% | the largest region"""
    if who is not NOTHING:
        return (
            (Said("place", of=who._replace(party=None, role=None)),)
            if who.place and not {*who.dimensions} & {*who.place.along} and (who.place.along or not who.keys)
            else None
        )
    return _tied(place, tie) if place else comparison or move


def _tied(saids: Saids, tie: bool | None) -> Saids:
    if tie is None:
        return saids
    if not (place := saids[0].of.place) or len(saids) > 1:
        raise Unfit
    return (saids[0]._replace(of=saids[0].of._replace(place=place._replace(tied=tie))),)


@rule("verbal", "<verb:is> <object> | <be> <complement> | <be> <bounds:figure>", en="<is> <the_top:data>")
def is_so(
    m: Match, object: Saids = (), complement: Saids = (), bounds: Saids = (), the_top: Ref = NOTHING, verb: str = ""
) -> Saids | None:
    """stood at CZK 5m | is third"""
    if the_top is not NOTHING:
        return (Said("place", of=the_top),) if the_top.place and the_top.place.top else None
    if bounds:
        return None if any(said.exact for said in bounds) else bounds
    object = tuple(said._replace(reached=verb == "reach") for said in object)
    return None if any(said.change and said.of.named for said in object) else object or complement


@rule("verbal", en="(is | are | was | were) worth <object>")
def is_worth(m: Match, object: Saids) -> Saids:
    """were worth CZK 5m"""
    return about(object, merged(fitting(m.world.measures.money), Ref(party="figure")))


@rule("verbal", "<numbers> <object>")
def numbers(m: Match, object: Saids) -> Saids:
    """numbers 42 loans"""
    if m.language == "fr" and object[0].of.named and object[0].of.fits == m.world.measures.money:
        return about(object, fitting(m.world.measures.stocks))  # "compte 5 M€ de dépôts"
    return about(object[:1], fitting(m.world.measures.counts)) + object[1:]


@rule(
    "verbal",
    "<has> [, <tie> ,] <object> | <holds> <held:object>",
    en="shar{e|es|ed|ing} <shared:object>",
    fr="partagent <shared:object>",
)
def has(m: Match, object: Saids = (), held: Saids = (), shared: Saids = (), tie: bool | None = None) -> Saids:
    """had a default rate of 16% | holds 22% of the total"""
    if shared:
        return _tied(shared, True)
    owns = m.tokens[m.start].text in ("has", "have", "had", "a", "ont")

    def fitted(said: Said) -> Said:
        """One has, or holds, a stock. A share is had of anything."""
        bare_money = said.amount and said.amount.unit == "money" and not said.of.named
        if said.kind == "value" and held and said.amount and said.amount.unit == "percent" and not said.of.named:
            return said._replace(kind="share")
        needs = said.kind not in ("share", "place") and not said.of.facet and (held or (owns and bare_money))
        return said._replace(of=merged(said.of, fitting(m.world.measures.stocks))) if needs else said

    return _tied(as_parts(tuple(map(fitted, object or held))), tie)


@rule("verbal", "<accounts_for> <object>")
def accounts_for(m: Match, object: Saids) -> Saids | None:
    """accounts for 22%"""
    if any(said.change or said.kind not in ("value", "share", "place", "ratio") for said in object):
        return None
    shares = (
        said._replace(kind="share")
        if said.kind == "value" and said.amount and said.amount.unit == "percent" and not said.of.named
        else said
        for said in object
    )
    return about(as_parts(tuple(shares)), Ref(fits=m.world.measures.additive))


@rule("verbal", "<yields> <object>")
def yields(m: Match, object: Saids) -> Saids | None:
    """generated 22% of lending | brought a 19% fall in lending"""
    if any(
        said.kind == "value" and not said.of.named and said.amount and said.amount.unit == "money" for said in object
    ):
        return None  # what "generates 5m" may be income
    if all(said.kind in ("share", "place") or said.change for said in object):
        return as_parts(object)
    flows = m.world.measures.additive - m.world.measures.stocks
    found = accounts_for(m, object)
    return about(found, fitting(flows)) if found and found[0].kind != "share" else found


@rule("verbal", "<nears> <value>")
def is_about(m: Match, value: Said) -> Saids | None:
    """avoisine 5 M CZK"""
    fair = value.amount and value.amount.relation == "="
    return (value._replace(amount=replace(value.amount, relation="about")),) if value.amount and fair else None


@rule("verbal", en="<passive> owed <figure> [by <who>]")
def is_owed(m: Match, figure: Saids, who: Ref = NOTHING) -> Saids:
    """is owed $5bn"""
    return about(figure, merged(Ref(deed="owe", role="lends"), who._replace(party=None)))


@rule("verbal", en="(has | have | had) yet to (draw | repay) <figure>")
def has_yet_to(m: Match, figure: Saids) -> Saids | None:
    """has yet to draw $3bn"""
    if m.tokens[m.start + 3].text == "repay":
        return about(figure, Ref(deed="owe", role="borrows"))
    named = left_to_draw(m)
    return about(figure, Ref(named)) if named else None


@rule("verbal", en="<be> [all] performing")
def are_all_performing(m: Match) -> Saids | None:
    """are all performing"""
    rates = m.world.measures.share_in_default(("loan",))
    return (Said("value", whole(0), Ref(rates)),) if rates else None


@rule("verbal", en="mak{e|es} [it into] <np> | made [it into] <np>")
def makes_the_top(m: Match, np: Ref) -> Saids | None:
    """makes the top three"""
    place = in_the_top(m, np)
    return (Said("place", of=Ref(place=place)),) if place else None


@rule("verbal", en="{start|open}{|s|ed} at <first:object> | {end|finish}{|s|ed} [the <series>] (at | on) <object>")
def started_at(m: Match, first: Saids = (), object: Saids = ()) -> Saids:
    """started at CZK 2.6m"""
    return about(first or object, Ref(time=Time("first" if first else "last", number=1)))


@rule("verbal", "<averages> <object>")
def averages(m: Match, object: Saids) -> Saids:
    """averaged CZK 17m"""
    return about(object, Ref(mean=True))


@rule(
    "verbal",
    "(<deed> | <deed:draws> | <deed:makes>) [<who> | encore | toujours] <object> [<to> <to:who>]",
    en="owe{|s|d} nothing",
)
def does(m: Match, deed: str = "owe", object: Saids = (), who: Ref = NOTHING, to: Ref = NOTHING) -> Saids | None:
    """lent CZK 5m | granted 42 loans"""
    other = merged(who, to)
    if (
        (other is not NOTHING and (other.party == "bank") != (deed == "owe"))
        or other.pronoun
        or (deed == "borrow" and other is not NOTHING)
    ):
        return None
    if any(said.change or said.of.facet or (deed == "new" and not said.of.named) for said in object):
        return None
    others = NOTHING if other.party == "bank" else other._replace(party=None)
    return about(object or (Said("value", whole(0)),), merged(Ref(deed=deed, role=_ROLES.get(deed, "lends")), others))


@rule("verbal", "<compares> | <change> | <crossing>")
def compares_or_moves(m: Match, compares: Saids = (), change: Saids = (), crossing: Saids = ()) -> Saids | None:
    """trails Prague | rose by 5%"""
    return complete(change) if change else compares or crossing or None


@rule(
    "verbal",
    "<exceeds> <figure>",
    en="<exceeds> the <figure> (mark | threshold | line)",
    fr="<exceeds> (les | la barre des) <figure>",
)
def exceeds_a_number(m: Match, exceeds: Way, figure: Saids) -> Saids | None:
    """exceeds CZK 5m"""
    said = figure[0]
    if len(figure) > 1 or exceeds not in ("high", "low") or not said.amount or said.amount.relation != "=":
        return None
    return (said._replace(amount=replace(said.amount, relation=">" if exceeds == "high" else "<")),)


@rule(
    "verbal",
    "<ranges> [(by | selon <the>) <dimension>] <extremes>",
    en="(<be> (bunched | grouped | clustered) | fall{|s} | fell | mov{e|es|ed} | hold{|s} | held) <figure>",
    fr="<be> compris{|e|es} <figure>",
)
def ranges(m: Match, extremes: Saids = (), figure: Saids = (), dimension: Axis | None = None) -> Saids | None:
    """ranges from 11 to 42"""
    return about(extremes, Ref(axis=dimension and dimension.name)) or (
        figure if len(figure) == 2 and figure[0].soft and not figure[0].exact else None
    )


@rule(
    "verbal",
    "<ranks> (<place> | <comparison>) | <leads> [<field>]",
    en="<takes> [the] <ordinal> <position> | <takes> [the] (top | last) <position> | (top{|s|ped} | "
    "head{|s|ed}) the <adjective> <table>",
    fr="<takes> <the> <ordinal> <position> | <ranks> , <tie> , <place>",
)
def ranks(
    m: Match,
    place: Saids = (),
    comparison: Saids = (),
    leads: Place = FIRST,
    ordinal: int = 1,
    field: Ref = NOTHING,
    adjective: Ref = NOTHING,
    tie: bool | None = None,
) -> Saids | None:
    """ranks third | leads | takes second place"""
    if place or comparison:
        return _tied(place, tie) if place else comparison
    if adjective is not NOTHING and not adjective.axis:
        return None
    own = (
        Place("last") if m.tokens[m.end - 2].text == "last" and m.end - m.start > 2 else leads._replace(number=ordinal)
    )
    return (Said("place", of=among(Ref(place=own), merged(field, adjective))),)


@rule("verbal", en="(round{|s|ed|ing} (out | off) | complet{e|es|ed|ing}) <who>", fr="complète{|nt} <who>")
def rounds_out(m: Match, who: Ref) -> Saids | None:
    """rounds out the top three"""
    return (Said("place", of=Ref(place=who.place._replace(top=False))),) if who.place and who.place.top else None


@rule(
    "verbal",
    en="(<be> (followed by | second only to | behind only) | trail{|s|ed} only) <who>",
    fr="<be> suivi{|e|s|es} (de | du | par) <who>",
)
def is_followed_by(m: Match, who: Ref) -> Saids | None:
    """is followed by Prague"""
    if not who.keys:
        return None
    if "only" not in m.text:
        return (Said("follows", whole(1), against=who._replace(party=None), way="first"),)
    return Said("place", of=Ref(place=Place("first", 2))), Said(
        "follows", whole(1), against=who._replace(party=None), way="last"
    )


@rule(
    "verbal",
    "<peaks> [<settings>] [(at | à) <figure>]",
    en="(reach{|es|ed|ing} | hit{|s}) (a | <its>) <peaks:extreme> [(of | at) <figure>]",
    fr="(atteint | atteignent | touche{|nt} | touché) (<a> | <its>) <peaks:extreme> [(de | à) <figure>]",
)
def peaks(m: Match, peaks: Way, figure: Saids = (), settings: Ref = NOTHING) -> Saids:
    """peaked at CZK 30.7m"""
    local = any(token.text in ("a", "un") for token in m.tokens[m.start + 1 : m.start + 2])
    return about(figure or (Said("place"),), merged(settings, Ref(place=Place(peaks, along=(PERIOD,), local=local))))


@rule(
    "verbal",
    en="{end|clos|finish}{|e|s|es|ed|ing} <time> (at | on | with) <object>",
    fr="{termin|clôtur}{e|ent|é} <time> (à | avec) <object>",
)
def ended_at(m: Match, time: Ref, object: Saids) -> Saids | None:
    """closed 1997 with 196 loans"""
    if not time.time or time.time.kind != "at":
        return None
    return about(object, Ref(time=time.time._replace(ending=True)))


@rule("verbal", "<stays> (<complement> | [at | à | de] <object>)")
def remains(m: Match, complement: Saids = (), object: Saids = ()) -> Saids:
    """remains the largest region"""
    # "Remained flat" is one change, and "still higher than in 1996" has its own earlier time.
    return tuple(
        said._replace(still=not said.change and not (said.against and said.against.time))
        for said in complement or object
    )


@rule(
    "verbal",
    en="(cannot | can not | could not) be (shown | computed)",
    fr="ne (peut | peuvent) pas être {affiché|calculé}{|e|s|es}",
)
def is_missing(m: Match) -> Saids:
    """could not be computed"""
    return (Said("missing", whole(1)),)


@rule("verbal", en="cover{|s} an incomplete period | <be> incomplete", fr="couvre{|nt} une période incomplète")
def is_incomplete(m: Match) -> Saids:
    """covers an incomplete period"""
    return (Said("partial", whole(1)),)


@rule("predicate", "[<perfect> [<adverb>]] <verbal> | <predicate> [,] <respectively>")
def in_any_tense(m: Match, verbal: Saids = (), adverb: Ref = NOTHING, predicate: Saids = ()) -> Saids | None:
    """has lent CZK 5m"""
    if verbal or predicate[0].turn:
        return about(verbal, adverb) or predicate
    said, place = predicate[0], predicate[0].of.place
    if said.kind != "place" or not place or not place.whole:
        return None
    places = (place._replace(top=False, whole=False, number=at + 1) for at in range(place.number))
    return tuple(
        said._replace(of=said.of._replace(place=each), turn=(each.number - 1, place.number)) for each in places
    )


@rule(
    "predicate",
    "(<adverb> | <adverb:manner>) <predicate>",
    en="<be> (<adverb> | <adverb:manner>) (<predicate:complement> | <predicate:object>)",
    fr="<has> <adverb> <predicate:object>",
)
def with_an_adverb(m: Match, adverb: Ref, predicate: Saids) -> Saids:
    """each lent CZK 5m"""
    return about(predicate, adverb)


@rule(
    "predicate",
    "[<perfect>] <again> <verbal>",
    en="(continu{e|es|ed} to | kept) <verbal>",
    fr="continu{e|ent|é} (de | à) <verbal>",
)
def as_before(m: Match, verbal: Saids) -> Saids | None:
    """still ranks first"""
    if verbal[0].of.deed == "owe":
        return verbal  # "still owes" is of what is left
    return (
        None
        if "kept" in m.text
        else tuple(said._replace(still=said.kind not in ("value", "share") or not said.change) for said in verbal)
    )


@rule("predicate", "<predicate> <setting>")
def qualified(m: Match, predicate: Saids, setting: Ref) -> Saids | None:
    """lent CZK 5m in 1997"""
    if (predicate[0].change and predicate[0].kind != "value") or (
        len(predicate) > 1 and predicate[-1].change == "base" and predicate[0].amount is None
    ):
        return None  # a change takes its own, since one of them may be its base's
    return tuple(set_in(said, setting) for said in predicate)


def set_in(said: Said, setting: Ref) -> Said:
    place = said.of.place
    if said.kind == "share" and setting.keys:
        return said._replace(
            of=merged(said.of._replace(within=None), setting)._replace(
                within=merged(said.of.within or NOTHING, Ref(keys=setting.keys))
            )
        )
    if said.kind == "place" and place and setting.measure != NOTHING and place.measure:
        return said._replace(
            of=merged(said.of._replace(place=place._replace(measure=merged(place.measure, setting.measure))), setting)
        )
    if said.kind == "place" and place and setting.named:
        said = said._replace(of=said.of._replace(place=place._replace(sized=False)))
    return said._replace(of=merged(said.of, setting))


@rule(
    "predicate",
    en="(do | does | did | <perfect>) not [yet | quite] <verbal> | <be> not (<verbal:complement> | <verbal:object>)",
    fr="ne <perfect> pas <verbal> | ne <be> pas (<verbal:complement> | <verbal:object>) | "
    "ne <exceeds> pas (<figure> | <rival>) | ne <is> pas <figure>",
)
def denied(
    m: Match, verbal: Saids = (), exceeds: Way | None = None, figure: Saids = (), rival: Ref | None = None
) -> Saids | None:
    """does not exceed CZK 5m | ne dépasse pas 5 M CZK"""
    if exceeds:
        verbal = (exceeds_a_number(m, exceeds, figure) or ()) if figure else (Said("gap", way=exceeds, against=rival),)
    return denial(verbal or figure)


def denial(saids: Saids) -> Saids | None:
    """Of a bound, a place or a direction. With more, it would not be clear which is denied."""
    if len(saids) == 2 and saids[1].change == "base" and saids[1].soft:
        saids = (saids[0]._replace(change=None),)  # "did not fall below"
    if len(saids) != 1 or saids[0].negated or saids[0].still or saids[0].of.also:
        return None
    said = saids[0]
    if (said.kind in ("gap", "ratio") and said.exact) or (said.against and said.against.also):
        return None
    return (said._replace(negated=True),)


@rule("predicate", en="[<perfect>] never <verbal> | <be> never <verbal:complement>", fr="ne <perfect> jamais <verbal>")
def never(m: Match, verbal: Saids) -> Saids | None:
    """never exceeded CZK 31m"""
    found = denial(verbal)
    return about((found[0]._replace(negated=False),), NO_STEP) if found else None


@rule("predicate", fr="ne [<perfect>] (<has> | <accounts_for> | <is> | <deed>) (que <object> | <none:figure>)")
def only_so_much(m: Match, object: Saids = (), none: Saids = (), deed: str | None = None) -> Saids | None:
    """ne représente que 9 % du total | n’a connu aucun défaut"""
    if none and not (none[0].amount and not none[0].amount.value and none[0].exact):
        return None
    return does(m, deed, object or none) if deed else object or none


@rule(
    "verbal",
    en="bec{ome|omes|ame|oming} (<complement> | <object>)",
    fr="(devien{t|nent} | (est | sont) devenu{|e|s|es}) (<complement> | <object>)",
)
def became(m: Match, complement: Saids = (), object: Saids = ()) -> Saids | None:
    """became the largest region"""
    saids = complement or object
    return (saids[0]._replace(anew=True),) if len(saids) == 1 and saids[0].kind == "place" else None


@rule("verbal", en="<moves> [the] (fastest | most | most slowly | slowest)", fr="<moves> le plus [vite]")
def grew_fastest(m: Match, moves: Motion) -> Saids | None:
    """grew fastest"""
    word = m.tokens[m.end - 1].text
    by: tuple[Literal["gap", "growth"], ...] = ("gap", "growth") if word in ("most", "plus") else ("growth",)
    if word.startswith("slow"):
        return (
            (Said("place", of=Ref(place=Place("low", by=by))), Said("gap", way="high", change="now"))
            if moves == Motion("high")
            else None
        )
    return None if moves.pace else (Said("place", of=Ref(place=Place("high", by=by, motion=moves.way))),)


@rule("verbal", fr="en tête")
def heads_the_list(m: Match) -> Saids:
    """en tête"""
    return (Said("place", of=Ref(place=FIRST)),)


@rule("verbal", "(<ranks> | <be>) <first:ordinal> <and> <ordinal>")
def rank_in_turn(m: Match, first: int, ordinal: int) -> Saids:
    """rank first and second"""
    places = (Ref(place=FIRST._replace(number=each)) for each in (first, ordinal))
    return tuple(Said("place", of=ref, turn=(at, 2)) for at, ref in enumerate(places))


@rule(
    "verbal",
    en="(keep{|s} | kept | retain{|s|ed} | (hold{|s} | held) on to) [<its> | the] <ordinal> <position>",
    fr="(conserv{e|ent|é} | gard{e|ent|é}) (<its> | <the>) <ordinal> <position>",
)
def keeps_its_place(m: Match, ordinal: int) -> Saids:
    """held on to first place"""
    return (Said("place", of=Ref(place=FIRST._replace(number=ordinal)), still=True),)
