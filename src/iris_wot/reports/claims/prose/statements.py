"""A subject with its predicate, and the other shapes of one plain statement. Each is Saids."""

from itertools import pairwise

from iris_wot.language.directions import Motion, Way
from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.metrics import AMOUNT
from iris_wot.language.periods import Days
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.claim import Key, whole
from iris_wot.reports.claims.prose.amounts import Number, in_turn
from iris_wot.reports.claims.prose.comparisons import more_than, times_as_much
from iris_wot.reports.claims.prose.predicates import PREDICATES, denial
from iris_wot.reports.claims.prose.ranks import identified
from iris_wot.reports.claims.prose.said import (
    NOTHING,
    Place,
    Ref,
    Said,
    Saids,
    Time,
    about,
    alone,
    as_parts,
    fitting,
    merged,
    naming,
)

STATEMENTS = Grammar(PREDICATES)
rule, words = STATEMENTS.rule, STATEMENTS.words

words(
    "there_is",
    en="there {is|are|was|were|has been|have been}",
    fr="il y {a|avait}, on {compte|comptait|dénombre|dénombrait|recense|recensait}",
)
words(
    "lies",
    en="is, are, was, were, {sit|sits|sat|lie|lies|lay}, {is|are|was|were} {concentrated|found|located|booked|held}, "
    "{come|comes|came}, occurred, took place, operate{|s|d}, {is|are|was|were} {present|done|earmarked}, "
    "{is|are|was|were} {recorded|seen|reached|reported|observed|registered}, date{|s} from",
    fr="est, sont, se {situe|situent|trouve|trouvent|concentre|concentrent}, {intervient|survient}, "
    "{est|sont} {enregistré|observé}{|e|s|es}",
)
words(
    "belongs",
    en="belong{|s|ed} to, {come|comes|came} from, {go|goes|went|has gone|have gone} to, relat{e|es|ed} to, "
    "{lie|lies|sit|sits|rest|rests} with, "
    "{is|are|was|were} {that of|attributable to}",
    fr="revien{t|nent} {à|au|aux}, concerne{|nt}, provien{t|nent} {de|du|des}",
)
words("flows", en="{|has |have }{go|goes|went|gone|going} out{| of the door| the door}, {|has |have }flow{|s|ed}")


@rule("statement", "<subject> <predicate>")
def subject_and_predicate(m: Match, subject: Ref, predicate: Saids) -> Saids:
    """Prague lent CZK 2.68m"""
    return said_of(subject, predicate)


def said_of(subject: Ref, predicate: Saids) -> Saids:
    first = predicate[0]
    if subject.tally:
        subject, predicate = _counted(subject, predicate)
    if first.kind == "place" and first.of.place and first.of.place.top and not subject.place:
        _count_them(subject, first)
    if subject.party in ("outlets", "clients") and not (
        first.of.named or first.kind == "share" or (_is_money(first) and (subject.named or subject.party == "outlets"))
    ):
        raise Unfit  # "branches fell 2%" is of their number
    if _are_things(subject, first) and not (first.exact or subject.fits or subject.metrics or subject.located):
        raise Unfit  # "loans were above 1m" may be of each
    if first.of.party == "figure":
        if subject.party not in (None, "time"):
            raise Unfit
        predicate = tuple(said._replace(of=said.of._replace(party=None)) for said in predicate)
    if first.of.role and not (subject.party or subject.pronoun or any(said.of.party for said in predicate)):
        raise Unfit
    return tuple(said._replace(of=_joined(said, subject)) for said in predicate)


def _joined(said: Said, subject: Ref) -> Ref:
    own = said.of
    if own.place and not subject.place:
        if own.place.measure and not own.place.by and subject.measure != NOTHING and not subject.thing:
            own = own._replace(place=own.place._replace(measure=merged(own.place.measure, subject.measure)))
        if own.place and not (own.place.along or own.keys) and _are_things(subject, said):
            raise Unfit  # "loans range from 1m to 7m" is of single loans
        if subject.axis and said.kind == "value":  # "regional rates range from"
            subject = subject._replace(spread=None)
        return identified(own, subject) if said.kind == "place" else merged(own, subject)
    # In "the largest lender has a default rate of", what it is ranked by is not what is said of it.
    ranked = subject.place and subject.party and own.named
    return merged(own, subject._replace(deed=None, role=None) if ranked else subject)


def _are_things(subject: Ref, said: Said) -> bool:
    return _is_money(said) and bool(subject.thing) and not (subject.axis or subject.mean)


def _is_money(said: Said) -> bool:
    return said.kind == "value" and said.amount is not None and said.amount.unit == "money"


def _counted(subject: Ref, predicate: Saids) -> tuple[Ref, Saids]:
    """`Two regions hold 53%` can only be of the two largest, together."""
    first, tally = predicate[0], subject.tally
    if len(predicate) > 1 or tally is None:
        raise Unfit
    size = first.amount.value if first.amount else 0
    pooled = size if first.exact else first.kind == "share" and size * tally.value >= 1 and _is_a_floor(first)
    if pooled and tally.value > 1 and not (first.of.spread or subject.spread):
        if tally.relation != "=" or tally.unit != "plain" or first.kind not in ("value", "share"):
            raise Unfit
        place = Place("high", int(tally.value), top=True, along=(subject.axis or "",))
        return subject._replace(tally=None, place=place), (first._replace(soft=True),)
    return subject._replace(spread="each"), predicate


def _is_a_floor(said: Said) -> bool:
    """Seven groups cannot each have more than half."""
    return said.amount is not None and said.amount.relation == ">"


def _count_them(subject: Ref, said: Said) -> None:
    """`A and B are the two largest` names two. `A is among the two largest` need not."""
    if said.of.place and said.of.place.whole and len(subject.parts) != said.of.place.number:
        raise Unfit


@rule("subject", "[even | même] <np> | (only | seul{|e|s|es}) <only:np>")
def a_subject(m: Match, np: Ref = NOTHING, only: Ref = NOTHING) -> Ref | None:
    """only Prague"""
    return np if only is NOTHING else None if only.tally else alone(only)


@rule("statement", en="neither <first:np> nor <last:np> <predicate>", fr="ni <first:np> ni <last:np> ne <predicate>")
def neither_nor(m: Match, first: Ref, last: Ref, predicate: Saids) -> Saids | None:
    """neither Prague nor north Bohemia recorded a default"""
    if (
        len(predicate) > 1
        or predicate[0].negated
        or predicate[0].still
        or any(ref.parts or ref.axis or ref.place or ref.also for ref in (first, last))
    ):
        return None
    return tuple(said._replace(negated=True) for who in (first, last) for said in said_of(who, predicate))


@rule("statement", fr="<subject> ne <predicate>")
def none_of_them(m: Match, subject: Ref, predicate: Saids) -> Saids | None:
    """aucune région ne dépasse 7 M CZK"""
    return said_of(subject, predicate) if subject.tally and not subject.tally.value else None


@rule(
    "statement",
    en="<np> <be> the only [<integer>] <kind> ([with] <object> | (to | that) <object:predicate>)",
    fr="<np> <be> <the> seul{|e|s|es} <kind> (avec <object> | à <object:predicate>)",
)
def the_only_one(m: Match, np: Ref, kind: Ref, object: Saids, integer: int = 0) -> Saids | None:
    """south Bohemia is the only region with 11 loans"""
    fair = len(object) == 1 and np.dimensions in ((kind.axis,), ()) and integer in (0, len(np.parts))
    return said_of(alone(np), object) if fair else None


@rule(
    "statement",
    "<np> (<lies> <setting> | (<belongs> | <be>) (<who> | <time>)) [<settings>]",
    en="<np> <be> (to <who> | <who> 's)",
)
def the_place_is_whose(
    m: Match, np: Ref, setting: Ref = NOTHING, who: Ref = NOTHING, time: Ref = NOTHING, settings: Ref = NOTHING
) -> Saids | None:
    """the highest default rate belongs to central Bohemia"""
    holder = merged(setting, who, time)
    if not np.place or holder.place or not (holder.dimensions or holder.dated) or holder.measure != NOTHING:
        return None
    if not np.place.top:
        return (
            Said("place", of=merged(identified(np, holder._replace(party=None)), settings), soft=bool(holder.parts)),
        )
    if len(holder.parts) != np.place.number:
        return None
    # A list of the top three may or may not be in order.
    places = (np._replace(place=np.place._replace(top=False, number=at)) for at in range(1, np.place.number + 1))
    return tuple(
        Said("place", of=merged(identified(each, part), settings), soft=True)
        for each, part in zip(places, holder.parts, strict=True)
    )


@rule(
    "statement",
    en="<np> <be> the only [<integer>] <kind> (where | in which | whose) <statement>",
    fr="<np> <be> <the> seul{|e|s|es} <kind> (où | dont) <statement>",
)
def the_only_one_where(m: Match, np: Ref, kind: Ref, statement: Saids, integer: int = 0) -> Saids | None:
    """south Bohemia was the only region where lending fell"""
    return the_only_one(m, np, kind, statement, integer) if not statement[0].of.dimensions else None


@rule("statement", "<there_is> <object> [<settings>]")
def there_are(m: Match, object: Saids, settings: Ref = NOTHING) -> Saids | None:
    """there are 18 loans in Prague"""
    return about(object, settings) if all(said.of.named for said in object) else None


@rule(
    "statement",
    "<figures> <passive> <done> [<settings>] [(<to> <to:who> | (by | par | from) <by:who>)] [<more:settings>]",
    en="<figures> (<passive> (made | signed) | remain{|s} <done> | "
    "<flows>) [<settings>] [to <to:who>] [<more:settings>]",
)
def was_lent(
    m: Match,
    figures: Saids,
    done: str = "new",
    settings: Ref = NOTHING,
    more: Ref = NOTHING,
    to: Ref = NOTHING,
    by: Ref = NOTHING,
) -> Saids | None:
    """CZK 2.68m was disbursed in Prague"""
    owed, party = done == "owe", NOTHING
    if (
        done == "new"
        and any(token.text in ("out", "flowed") for token in m.tokens[m.start : m.end])
        and not figures[0].of.thing
    ):
        done = "disburse"
    if (
        (done == "new" and not figures[0].of.named)
        or to.pronoun
        or by.pronoun
        or (to is not NOTHING and (to.party == "bank") != owed)
    ):
        return None
    if by is not NOTHING:
        if any(token.text == "from" for token in m.tokens[m.start : m.end]) and not owed:
            return None
        party = merged(by, Ref(role="borrows" if owed else "lends"))
    return about(
        in_turn(figures), merged(Ref(deed=done), settings, more, party, NOTHING if owed else to._replace(party=None))
    )


@rule(
    "statement",
    "<figure> (<lies> <settings> | <belongs> <who> [<settings>] | <be> [<a>] <kind:nominal> | (<be> | <passive> | "
    "run{|s} for) <named>)",
    en="<figure> <be> either <first:named> or <named>",
)
def a_part_lies_in(
    m: Match,
    figure: Saids,
    settings: Ref = NOTHING,
    who: Ref = NOTHING,
    kind: Ref = NOTHING,
    named: Ref = NOTHING,
    first: Ref = NOTHING,
) -> Saids | None:
    """22% of lending is in south Moravia"""
    if first is not NOTHING:
        named = Ref(parts=(first, named), spread="together")
    figure, part = as_parts(figure), merged(settings, who._replace(party=None), kind, named)
    if (
        figure[0].kind == "value"
        and not figure[0].of.named
        and any(t.text in ("held", "sits", "sit") for t in m.tokens[m.start : m.end])
    ):
        return about(figure, merged(part, fitting(m.world.measures.stocks)))
    fair = all(said.kind == "share" or said.of.named for said in figure) and part.located and not figure[0].of.place
    return about(figure, part) if fair else None


@rule("object", en="<figures> (<flows> | being <done>) [to <who>]")
def going_out(m: Match, figures: Saids, who: Ref = NOTHING, done: str = "new") -> Saids | None:
    """CZK 30.7m going out to customers"""
    return was_lent(m, figures, done, to=who)


@rule("statement", en="[<margin>] <more> <nominal> <passive> (<done> | made | signed) [<settings>] than <rival>")
def more_were_granted(
    m: Match,
    more: Way,
    nominal: Ref,
    rival: Ref,
    margin: Said | None = None,
    done: str = "new",
    settings: Ref = NOTHING,
) -> Saids | None:
    """24 more loans were granted in south Moravia than in Prague"""
    return more_than(m, more, margin, merged(nominal, Ref(deed=done)), settings, rival)


@rule("statement", en="<figure> (remain{|s} | <be> [still]) <metric> [<settings>]", fr="il reste <figure> [<settings>]")
def remains_undrawn(
    m: Match, figure: Saids, metric: frozenset[str] | None = None, settings: Ref = NOTHING
) -> Saids | None:
    """$5bn remains undisbursed"""
    found = about(figure, merged(Ref(metric), settings))
    return (
        found
        if found[0].of.named
        and found[0].kind == "value"
        and (m.world.measures.possible(found[0].of) or {""}) <= m.world.measures.stocks
        else None
    )


@rule(
    "statement",
    en="<setting> (did | does | do | has | have) <subject> <predicate> | "
    "<setting> <be> <subject> <predicate:complement>",
)
def at_no_point_did(m: Match, setting: Ref, subject: Ref, predicate: Saids) -> Saids | None:
    """at no point did lending exceed CZK 31m"""
    found = denial(predicate) if setting.tally and not setting.tally.value else None
    return said_of(subject, about((found[0]._replace(negated=False),), setting)) if found else None


@rule(
    "statement",
    en="<subject> first <first:moves> [,] [and] then <last:moves>",
    fr="<subject> <perfect> de abord <first:moves> [,] puis <last:moves>",
)
def first_rose_then_fell(m: Match, subject: Ref, first: Motion, last: Motion) -> Saids | None:
    """deposits first rose and then fell"""
    steps = m.world.parts[0].calendar.steps if len(m.world.parts) == 1 else ()
    if len(steps) != 3:
        return None
    times = (Ref(time=Time("at", Days(step.start, step.end))) for step in steps[1:])
    return said_of(
        subject,
        tuple(
            Said("gap", None, time, way=way, pace=pace, change="now")
            for (way, pace), time in zip((first, last), times, strict=True)
        ),
    )


@rule(
    "statement",
    en="the (longer | shorter) <the> <dimension> , the <higher> <data> | <data> <moves> with [the] <dimension>",
    fr="<data> <moves> avec <the> <dimension>",
)
def rises_with(m: Match, dimension: Axis, data: Ref, higher: Way = "high", moves: Motion | None = None) -> Saids | None:
    """the longer the term, the larger the average loan"""
    known = m.world.vocabulary.numbered.get(dimension.name, {})
    if len(known) < 2 or data.keys or (moves and moves.pace) or any(part.summary.withholds() for part in m.world.parts):
        return None
    order = sorted(known, reverse=m.tokens[m.start + 1].text == "shorter")
    refs = [Ref(keys=(Key(dimension.name, (known[each].name,)),)) for each in order]
    return tuple(
        Said("gap", None, merged(data, after), before, moves.way if moves else higher)
        for before, after in pairwise(refs)
    )


@rule("statement", en="none of <data> (<be> | <perfect>) <in_default> | <data> default{|s|ed} at a rate of <value>")
def none_has_defaulted(m: Match, data: Ref, value: Said | None = None) -> Saids:
    """none of Prague's loans has defaulted"""
    rates = naming(m.world.measures.share_in_default(data.thing))
    return about((value or Said("value", whole(0)),), merged(data._replace(fits=None), rates))


@rule("statement", "<share> [<settings>] [<be> | <perfect>] <in_default> [<more:settings>]")
def a_part_is_in_default(m: Match, share: Said, settings: Ref = NOTHING, more: Ref = NOTHING) -> Saids | None:
    """23% of central Bohemia's loans are in default"""
    rates = m.world.measures.share_in_default(share.of.thing)
    if not rates or share.kind != "share" or share.of.fits or share.of.metrics:
        return None
    return (share._replace(kind="value", of=merged(Ref(rates), share.of.within or NOTHING, settings, more)),)


@rule(
    "statement",
    en="the number of <kind> with a value for <data> <is> <num>",
    fr="le nombre de <kind> ayant une valeur pour <data> <is> <num>",
)
def the_number_of_groups(m: Match, kind: Ref, data: Ref, num: Number) -> Saids:
    """the number of regions with a value for the default rate came to 8"""
    return (Said("count", num.amount, merged(data, Ref(axis=kind.axis)), cite=num.cite),)


@rule("subject", en="the (data | table | statement | survey) [<when>]", fr="les données [<when>]")
def the_data(m: Match, when: Ref = NOTHING) -> Ref:
    """the data for 1997"""
    return when


@rule("subject", en="(the | <owner>) (book | portfolio | register)", fr="(le | <owner>) (portefeuille | registre)")
def the_book(m: Match, owner: Ref = NOTHING) -> Ref | None:
    """the book

    It is what is counted, as in `the book contains 130 loans`. What one period added to it is only a part.
    """
    own, dated = m.world.measures, any(part.query.periods for part in m.world.parts)
    return merged(owner, fitting(own.counts & own.stocks if dated else own.counts))


@rule("subject", en="defaults [<where>]", fr="les défauts [<where>]")
def defaults(m: Match, where: Ref = NOTHING) -> Ref:
    """defaults in Prague

    They are money only where a sum of money is said of them.
    """
    return merged(naming(m.world.measures.called("default", mark=AMOUNT)), where, Ref(party="clients"))


@rule("statement", en="<multiple> <as_much> [<nominal>] <passive> (<done> | made | signed) [<settings>] as <rival>")
def as_much_was_lent(
    m: Match,
    multiple: Said,
    as_much: Way,
    rival: Ref,
    done: str = "new",
    nominal: Ref = NOTHING,
    settings: Ref = NOTHING,
) -> Saids:
    """twice as much was lent in south Moravia as in Prague"""
    return times_as_much(m, rival, multiple, as_much, merged(nominal, Ref(deed=done)), settings)


@rule("statement", en="(<time> | the (data | table | statement | survey)) (put{|s} | show{|s|ed}) <data> at <figure>")
def puts_it_at(m: Match, data: Ref, figure: Saids, time: Ref = NOTHING) -> Saids:
    """the data puts lending at CZK 30.7m"""
    return about(figure, merged(data, time))
