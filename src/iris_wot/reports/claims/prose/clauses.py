"""A statement with its opening words, and with what is added after a comma."""

from typing import NamedTuple

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.amounts import Number, bare
from iris_wot.reports.claims.prose.changes import based, with_end
from iris_wot.reports.claims.prose.comparisons import margin
from iris_wot.reports.claims.prose.predicates import set_in
from iris_wot.reports.claims.prose.ranks import FIRST, among, identified
from iris_wot.reports.claims.prose.said import (
    NOTHING,
    Place,
    Ref,
    Said,
    Saids,
    Time,
    about,
    as_parts,
    continuing,
    filled,
    merged,
)
from iris_wot.reports.claims.prose.statements import STATEMENTS
from iris_wot.warehouse.catalog import PERIOD


class Clause(NamedTuple):
    saids: Saids
    last: Said
    """The last thing said of its subject."""
    frame: Ref = NOTHING
    """What its opening words set for the whole sentence."""
    rival: Ref | None = None
    """What the subject was last held against."""
    subject: Ref | None = None


CLAUSES = Grammar(STATEMENTS)
rule, words = CLAUSES.rule, CLAUSES.words

words("with", False, en="at, with", fr="à, avec")
words("with", True, en="on")
words("or", en="or, that is, equal to, equivalent to, i.e.", fr="soit, ou")
words("contrasted", en="against, versus, vs, compared {with|to}", fr="contre")
words(
    "but",
    en="and, but, yet, while, whereas, whilst, although, though, and yet, even as, even though",
    fr="et, mais, tandis que, alors que",
)
words(
    "aside_word",
    en="however, meanwhile, {by|in} contrast, by comparison, conversely, "
    "at the other end{| of the scale| of the table| of the range}, "
    "in addition, moreover, furthermore, notably, in short, in summary, on the other hand, even so, nevertheless, "
    "finally, "
    "for comparison, for perspective, put another way, in other words, likewise, similarly, in particular",
    fr="cependant, toutefois, en revanche, à le inverse, à le opposé, par ailleurs, en outre, de plus, enfin, "
    "à titre de comparaison",
)


def clause_of(saids: Saids, subject: Ref | None = None) -> Clause:
    last = next((said for said in reversed(saids) if said.change != "base"), saids[-1])
    return Clause(saids, last, rival=last.against, subject=subject)


@rule("opened", "<statement>")
def a_statement(m: Match, statement: Saids) -> Clause:
    """Prague lent CZK 2.68m"""
    return clause_of(statement)


@rule("opened", "<setting> [,] <opened>", en="by <kind> , <opened>")
def set_at_the_start(m: Match, opened: Clause, setting: Ref = NOTHING, kind: Ref = NOTHING) -> Clause | None:
    """in 1997, Prague lent CZK 2.68m"""
    first = opened.saids[0]
    if kind is not NOTHING:
        setting = Ref(axis=kind.axis, grain=kind.grain)
    if first.of.place and setting.axis and not setting.spread:
        saids = tuple(said._replace(of=among(said.of, setting)._replace(shown=setting.shown)) for said in opened.saids)
    elif setting == Ref(whole=True) and (first.of.dimensions or first.of.pronoun):
        saids = opened.saids  # "overall, Prague leads"
    else:
        saids = tuple(set_in(said, setting) for said in opened.saids)
    return clause_of(saids)._replace(frame=merged(opened.frame, Ref(keys=setting.keys, time=setting.time)))


@rule("opened", en="(among | of) <them_all> , <opened>", fr="parmi <them_all> , <opened>")
def among_those_shown(m: Match, them_all: Ref, opened: Clause) -> Clause | None:
    """among the regions shown, Prague had the lowest default rate"""
    if not them_all.shown:
        return None

    def shown(ref: Ref) -> Ref:
        return ref._replace(
            shown=them_all.axis in (ref.axis, *ref.dimensions, *(ref.place.along if ref.place else ()))
            or them_all.axis == PERIOD
        )

    return clause_of(tuple(said._replace(of=shown(said.of)) for said in opened.saids))


@rule("opened", "<base> , <opened> | <versus> <rival> , <opened>", en="from <figure> <when> , <opened>")
def base_at_the_start(
    m: Match, opened: Clause, base: Ref = NOTHING, rival: Ref = NOTHING, figure: Saids = (), when: Ref = NOTHING
) -> Clause | None:
    """compared with 1996, lending rose"""
    first, base = opened.saids[0], merged(base, rival, when)
    if not (
        (first.change and base.time and not base.keys) or (first.kind == "gap" and not first.change and not figure)
    ):
        return None
    saids = tuple(
        said._replace(of=filled(said.of, base)) if said.of.time else said for said in based(opened.saids, base)
    )
    levels = (said._replace(change="base", against=base, of=merged(said.of, saids[0].of)) for said in figure)
    return clause_of((*saids, *levels))


@rule("opened", en="of <data> , <figure> <be> <named>", fr="sur <data> , <figure> <be> <named>")
def of_the_whole_a_part(m: Match, data: Ref, figure: Saids, named: Ref) -> Clause | None:
    """of the 196 loans, 18 are Prague"""
    if len(figure) > 1 or not figure[0].amount or figure[0].amount.unit == "percent" or not data.also:
        return None
    also = tuple(each._replace(of=merged(each.of, Ref(whole=True))) for each in data.also)
    return clause_of(about(figure, merged(data._replace(also=also), named)))


@rule(
    "aside",
    "[<with> | <or>] <object> | [<and> | but | mais] <complement> | <predicate>",
    en="(across | through | for | spread (across | over) | despite | including) <object> | (though | "
    "although) <complement>",
    fr="(malgré | dont | pour) <object>",
)
def an_aside(m: Match, object: Saids = (), complement: Saids = (), predicate: Saids = ()) -> Saids | None:
    """at CZK 5m | ahead of Prague | ranking third"""
    if predicate:
        verb = m.tokens[m.start + (m.tokens[m.start].text in ("se", "each", "both"))].text
        return predicate if verb.endswith(("ing", "ant")) else None
    return as_parts(object) if m.tokens[m.start].text in ("including", "dont") else object or complement


@rule("aside", "<aside> <setting> | <aside> [,] <respectively>")
def aside_in_a_setting(m: Match, aside: Saids, setting: Ref | None = None) -> Saids | None:
    """at CZK 5m in 1997"""
    if aside[0].change or (setting is None and not aside[0].turn):
        return None
    return tuple(set_in(said, setting or NOTHING) for said in aside)


@rule("aside", "<aside> [,] (<with> | <or>) <figures>")
def aside_with_figures(m: Match, aside: Saids, figures: Saids) -> Saids | None:
    """third with CZK 4.73m"""
    return (
        None
        if aside[-1].change or aside[-1].against or (aside[-1].of.located and aside[-1].kind != "place")
        else aside + figures
    )


@rule(
    "aside",
    en="((<num> | none) of (them | which) | of which <num>) [<be>] (<named> | <in_default>)",
    fr="dont <num> <be> <named>",
)
def some_of_which(m: Match, num: Number | None = None, named: Ref = NOTHING) -> Saids | None:
    """659 of them classic | none of which defaulted"""
    if named is not NOTHING:
        said = bare(m, num) if num and num.amount.unit != "percent" else None
        return about((said._replace(inside=True),), named) if said else None
    rates = m.world.measures.share_in_default(("loan",))
    fair = rates and (num is None or num.amount.unit == "percent")
    return (Said("value", num.amount if num else whole(0), Ref(rates)),) if fair else None


@rule("aside", en="(putting | placing) (it | them | the <dimension>) <place>")
def putting_it(m: Match, place: Saids) -> Saids:
    """putting it in second place"""
    return place


def added(m: Match, clause: Clause, saids: Saids) -> Clause:
    """More of the same subject. What the new words leave out is as it was last said."""
    last, new, before = clause.last, [], clause.saids
    source = last.of._replace(also=(), only=None, role=None, place=None if last.kind == "place" else last.of.place)
    if last.kind == "place" and last.of.place and source.parts and (last.of.place.tied or source.parts[0].time):
        source = source._replace(spread="each")
    if source.axis in source.dimensions and not source.parts:  # "is the largest region" names one
        source = source._replace(axis=None)
    if clause.rival and clause.rival.keys and not source.dated:  # "led Prague in 1997"
        source = source._replace(time=clause.rival.time)
    if last.change and any(
        not (said.change or said.anew) and said.kind in ("gap", "ratio", "place", "follows") for said in saids
    ):
        raise Unfit  # "grew 5%, more than Brno" may compare the growth or the level
    if last.change and last.kind == "gap" and saids[0].change and not saids[0].amount and not saids[0].of.time:
        raise Unfit  # "grew 5%, up from Q2" may too
    if last.change and saids[0].kind == "value" and saids[-1].change and len(saids) > 1:
        raise Unfit  # the two ends of that change

    if last.negated and not saids[0].of.named:
        raise Unfit
    if (
        last.of.place
        and last.of.place.by
        and last.kind == "place"
        and saids[0].kind == "value"
        and not saids[0].of.named
    ):
        # "grew fastest, at 16%" gives the growth.
        if (
            len(saids) > 1
            or not saids[0].amount
            or (saids[0].amount.unit == "percent") != ("growth" in last.of.place.by)
        ):
            raise Unfit
        saids = (saids[0]._replace(kind="gap", change="now", way=last.of.place.motion or "high"),)
    for said in saids:
        own, ref = said.of, continuing(said, source).of
        if said.kind == "count" or (said.inside and said.kind == "value" and own.keys):
            ref = merged(ref, Ref(keys=source.keys))
        if not own.named and (
            said.kind in ("gap", "ratio") or (said.kind == "value" and said.amount and said.amount.unit == "percent")
        ):
            ref = ref._replace(facet=source.facet, within=source.within)
        if ref.place and said.kind == "place" and last.of.place and not ref.place.along:
            ref = ref._replace(place=ref.place._replace(along=last.of.place.along))
        said = said._replace(of=ref._replace(party=ref.party or source.party))
        timed = clause.rival if clause.rival and clause.rival.time and not clause.rival.keys else None
        if said.change and said.against is None and not (saids[0].of.time):
            said = said._replace(against=timed and Ref(time=timed.time))
        elif said.kind == "gap" and not said.change and said.against is None and clause.rival:
            said = said._replace(against=clause.rival.unmeasured._replace(also=()))
        elif last.change and said.kind in ("value", "share") and not said.change and not saids[0].of.located:
            said = said._replace(change="now", against=last.against)
        new.append(said)
    if last.kind == "place" and last.of.place:
        before = (*before[:-1], _ranked_as(m, before[-1], new[0])) if before[-1] is last else before
    more = clause_of(tuple(new))
    keep = (
        saids[0].of.located
        and saids[0].kind in ("value", "share")
        and not saids[0].change
        and bool(set(saids[0].of.dimensions) & set(source.dimensions))
    )
    return clause._replace(
        saids=before + more.saids, last=last if keep else more.last, rival=more.rival or clause.rival
    )


def _ranked_as(m: Match, head: Said, tail: Said) -> Said:
    """`leads, with 42 loans` is a lead in loans. `had the largest rise, from 1995 to 1996` is dated by its tail."""
    place = head.of.place
    if place and place.by:
        return head._replace(of=filled(head.of, tail.of), against=head.against or tail.against) if tail.change else head
    if (
        head.of.measure != NOTHING
        or (place and place.measure)
        or tail.kind not in ("value", "share")
        or tail.of.keys != head.of.keys
    ):
        return head
    return head._replace(of=head.of._replace(fits=m.world.measures.possible(tail.of)))


@rule("clause", "<opened>")
def a_clause(m: Match, opened: Clause) -> Clause:
    """Prague lent CZK 2.68m"""
    return opened


@rule(
    "clause",
    "<clause> ((, | - | :) <aside> | \\( <aside> \\) | (<near:with> | <or> | across | through | for | "
    "pour) <aside:figures> [<settings>] | (despite | malgré) <aside:a_move>)",
)
def with_an_aside(
    m: Match, clause: Clause, aside: Saids, settings: Ref = NOTHING, near: bool | None = None
) -> Clause | None:
    """Prague lent CZK 2.68m, or 8.7% of the total"""
    said = aside[0]
    if clause.saids[-1].kind == "follows" and clause.last is not clause.saids[-1] and said.kind == "value":
        return None  # the follower's figure
    if (
        said.kind == clause.last.kind == "place"
        and said.of.measure == NOTHING
        and (
            (said.of.located and said.of.keys)
            or said.of.place == FIRST._replace(number=said.of.place.number if said.of.place else 0)
        )
    ):
        return None  # another place in the same ranking is another subject's
    if (
        (near or m.tokens[m.end - 1].text == ")")
        and clause.last.against
        and not clause.last.change
        and not clause.last.amount
    ):
        return None  # the rival's figure
    if (
        clause.last.change
        and said.kind == "value"
        and not said.change
        and said.amount
        and said.amount.unit == "percent"
        and not said.of.named
    ):
        return None  # the size of the change, said again
    return added(m, clause, about(aside, settings))


@rule("clause", "<clause> , <setting>")
def set_at_the_end(m: Match, clause: Clause, setting: Ref) -> Clause | None:
    """lending came to CZK 30.7m, all regions combined"""
    if clause.rival or clause.last.change or (setting.keys and clause.last.of.keys):
        return None
    return clause_of(tuple(set_in(said, setting) for said in clause.saids))


@rule(
    "clause",
    en="after (<aside:predicate> | <aside:a_move>) , <clause>",
    fr="après (<aside:a_move> | <a> <extreme> (à | de) <figure> <when>) , <clause>",
)
def after_that(
    m: Match, clause: Clause, aside: Saids = (), extreme: Way = "high", figure: Saids = (), when: Ref = NOTHING
) -> Clause | None:
    """after peaking at CZK 30.7m in 1997, lending fell in 1998"""
    aside = aside or about(figure, merged(when, Ref(place=Place(extreme, along=(PERIOD,)))))
    first = clause.saids[0]
    earlier, later = (ref.time.days if ref.time else None for ref in (aside[0].of, first.of))
    if not (earlier and later and earlier.end <= later.start):
        return None
    source = first.of._replace(time=None, place=None, also=())
    return clause._replace(
        saids=clause.saids + tuple(continuing(said._replace(of=said.of._replace(party=None)), source) for said in aside)
    )


@rule("clause", "<with> <object> [, <or> <share>] , <clause>")
def figure_at_the_start(m: Match, object: Saids, clause: Clause, share: Said | None = None) -> Clause | None:
    """with 42 loans, south Moravia leads"""
    head = clause_of(clause.saids[:1])
    if head.last.change or any(said.kind not in ("value", "share") for said in object):
        return None
    more = added(m, head, object)
    more = added(m, more, (share,)) if share else more
    return clause._replace(
        saids=(*more.saids, *clause.saids[1:]), last=more.saids[0] if clause.last is clause.saids[0] else clause.last
    )


@rule(
    "clause",
    "<clause> [,] (<but> | then | puis | and then | before | avant de | despite | only to) <predicate> | "
    "<clause> [,] <but> [only] <predicate:complement> [<settings>]",
)
def another_predicate(m: Match, clause: Clause, predicate: Saids, settings: Ref = NOTHING) -> Clause | None:
    """Prague lent CZK 2.68m and granted 18 loans"""
    if predicate[0].kind == clause.last.kind == "place" and (
        settings.located or merged(predicate[0].of, settings).measure == NOTHING
    ):
        return None  # "highest in A and lowest in B", or "third and fourth", are of two subjects
    predicate = tuple(set_in(said, settings) for said in predicate)
    first, own = clause.saids[0].of, predicate[0].of
    if own.party == "figure":
        own, predicate = (
            own._replace(party=None),
            tuple(said._replace(of=said.of._replace(party=None)) for said in predicate),
        )
        if first.party:
            return None
    ordered = any(token.text in ("then", "puis", "before") for token in m.tokens[m.start : m.end])
    if ordered and not _is_later(own.time, clause.last.of.time):
        return None
    # What the first predicate measured is no part of the subject, unless the subject is a figure.
    subject = first.unmeasured._replace(facet=None, within=None, mean=False) if first.party else first
    if clause.saids[0].kind == "place" or (first.place and first.place.along == (PERIOD,) and not first.party):
        subject = subject._replace(place=None)
    found = added(
        m,
        Clause(
            (),
            Said("value", of=subject._replace(spread=None if subject.parts else subject.spread)),
            rival=None if predicate[0].change else clause.rival,
        ),
        predicate,
    )
    if not first.party and own.named:
        merged(own.measure, first.measure)
    if own.role and not first.party:
        return None
    return clause._replace(saids=clause.saids + found.saids, last=found.last, rival=found.rival)


def _is_later(time: Time | None, before: Time | None) -> bool:
    if time and time.days and before and before.days:
        return (before.until or before.days).end <= (time.until or time.days).start
    return time is not None


@rule("clause", "<clause> [,] <and> [<the>] <highest> <setting>")
def and_lowest_in(m: Match, clause: Clause, highest: Way, setting: Ref) -> Clause | None:
    """the default rate is highest in central Bohemia and lowest in Prague"""
    first = clause.saids[0]
    if first.kind != "place" or not first.of.place or first.of.party or not setting.located:
        return None
    ref = identified(Ref(place=first.of.place._replace(way=highest)), setting)
    more = clause_of((first._replace(of=merged(ref, filled(setting, first.of._replace(place=None)))),))
    return more._replace(saids=clause.saids + more.saids, frame=clause.frame)


@rule("clause", en="(despite | besides) <predicate> , <clause>")
def despite(m: Match, predicate: Saids, clause: Clause) -> Clause | None:
    """despite granting fewer loans than Prague, north Bohemia lent CZK 2.2m"""
    more = another_predicate(m, clause, predicate)
    return clause._replace(saids=more.saids) if more else None


@rule(
    "clause",
    en="<clause> , from <first:figure> [<then:when>] to <figure> [<when>]",
    fr="<clause> , passant de <first:figure> [<then:when>] à <figure> [<when>]",
)
def from_one_level_to_another(
    m: Match, clause: Clause, first: Saids, figure: Saids, then: Ref = NOTHING, when: Ref = NOTHING
) -> Clause | None:
    """the increase in lending came to CZK 12.4m, from CZK 18.3m in 1996 to CZK 30.7m in 1997"""
    if len(clause.saids) > 1 or not clause.last.change or len(first + figure) > 2:
        return None
    ends = with_ends(clause.saids, first, then, figure, when)
    return clause_of(ends) if ends else None


@rule("aside", fr="de <num> , passant de <first:figure> <then:when> à <figure> <when>")
def by_so_much_from_and_to(m: Match, num: Number, first: Saids, then: Ref, figure: Saids, when: Ref) -> Saids | None:
    """de 5 M CZK, passant de 13 M CZK en 1995 à 18 M CZK en 1996"""
    size = margin(m, num)
    return with_ends((size._replace(change="now"),), first, then, figure, when) if size else None


def with_ends(change: Saids, first: Saids, then: Ref, last: Saids, when: Ref) -> Saids | None:
    saids = about(based(change, then) if then.time else change, when)
    ends = with_end(with_end(saids, first, "base") or saids, last, "now")
    return ends if ends and len(ends) == len(change) + 2 else None
