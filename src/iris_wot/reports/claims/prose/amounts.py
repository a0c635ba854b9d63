"""Numbers, with the words that say what they measure. A `figure` is one or more Saids that have no subject yet."""

from dataclasses import replace
from decimal import Decimal
from typing import NamedTuple

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.metrics import AMOUNT
from iris_wot.language.numbers import Amount, Relation, loosely
from iris_wot.reports.claims.claim import whole
from iris_wot.reports.claims.prose.nouns import NOUNS, share_of
from iris_wot.reports.claims.prose.said import NOTHING, Place, Ref, Said, Saids, about, fitting, merged, naming
from iris_wot.reports.claims.prose.subjects import EACH
from iris_wot.warehouse.catalog import PERIOD

AMOUNTS = Grammar(NOUNS)
rule, words = AMOUNTS.rule, AMOUNTS.words


class Number(NamedTuple):
    amount: Amount
    cite: str | None = None


words("bound", ">=", en="at or above, as much as, even")
words("bound", "<=", en="at or below")
words("hedge", "=", en="a modest, a {full|further}, another, all of")
words(
    "hedge", "about", en="in the region of, on the order of, something like, barely", fr="près {du|des}, de le ordre de"
)
words("bound", ">", en="north of", fr="plus {du|des}")
words("bound", "<", fr="moins {du|des}")
words("quantity", Amount(Decimal(0), Decimal(0)), en="nothing, nil, none", fr="rien, nul{|le}")
words(
    "most_of",
    Amount(Decimal("0.5"), Decimal(0), "percent", relation=">"),
    en="most, {the|a} majority",
    fr="la {majorité|plupart}",
)
words("hedge", "just_under", en="a {touch|fraction|whisker|hair} {under|below|short of}, not quite, just shy of")
words(
    "hedge",
    "just_over",
    en="a {touch|fraction|whisker|hair} {over|above}, just north of, barely {over|above|more than}",
)


def unit_of(m: Match, amount: Amount) -> Ref:
    """A number with no unit is a count, unless it has a scale: `6.8 million` may be money."""
    own = m.world.measures
    if amount.unit == "money":
        return fitting(own.money)
    return fitting(own.plain) if amount.unit == "plain" and amount.step and amount.step <= 1 else NOTHING


@rule("quantity", en="[half] a <scale> <currency> | half a <scale>")
def half_a_trillion(m: Match, scale: int, currency: str | None = None) -> Amount:
    """half a trillion dollars | a million koruna"""
    half = m.tokens[m.start].text == "half"
    amount = loosely(Decimal(5 if half else 10).scaleb(scale - 1), "money" if currency else "plain")
    return replace(amount, currency=currency)


@rule("num", "<amount> [<cite>]")
def cited(m: Match, amount: Amount, cite: str | None = None) -> Number:
    """CZK 5m [F1]"""
    return Number(amount, cite)


@rule(
    "num",
    en="[<hedge> | <bound>] <part:integer> (in | out of) <integer> | <part:integer> to one",
    fr="[<hedge> | <bound>] <part:integer> sur <integer>",
)
def one_in_ten(m: Match, part: int, integer: int = 0, hedge: Relation = "=", bound: Relation = "=") -> Number | None:
    """one in six"""
    if not 0 < part < integer <= 100:
        return None
    return Number(replace(loosely(Decimal(part) / integer, "percent"), relation=bound if hedge == "=" else hedge))


@rule("value", "<num>", en="a total of <num> | a combined [total of] <together:num>", fr="un total de <num>")
def bare(m: Match, num: Number | None = None, together: Number | None = None) -> Said | None:
    """CZK 5m | a total of 42"""
    amount, cite = num or together or Number(whole(0))
    ref = merged(unit_of(m, amount), Ref(spread="together") if together else NOTHING)
    return Said("value", amount, ref, cite=cite) if amount.unit in ("plain", "money", "percent") else None


@rule("value", "<value> <nominal> [<cite>] | <value> <units> [<cite>]", fr="<value> de <nominal>")
def counted_things(m: Match, value: Said, nominal: Ref = NOTHING, cite: str | None = None) -> Said | None:
    """42 loans"""
    if value.of.named or not value.amount or value.amount.unit != "plain" or (cite and value.cite):
        return None
    if nominal is not NOTHING and not (
        nominal.thing
        or nominal.deed in ("open", "grant")
        or (nominal.metrics and nominal.metrics <= m.world.measures.counts)
    ):
        return None
    if nominal.fits or nominal.mean or nominal.facet:
        return None
    of = merged(value.of._replace(fits=None), nominal, fitting(m.world.measures.counts))
    return value._replace(of=of, cite=cite or value.cite)


@rule(
    "value",
    "<value> <of> <data> [<cite>]",
    en="<value> (in | worth of) <nominal> | <value> on deposit",
    fr="<value> en <nominal>",
)
def money_of(
    m: Match, value: Said, data: Ref = NOTHING, nominal: Ref = NOTHING, cite: str | None = None
) -> Said | None:
    """CZK 5m of loans"""
    ref = merged(data, nominal)
    if ref is NOTHING:
        ref = Ref(m.world.vocabulary.metrics.find(("deposit",)))
    if (
        value.amount
        and value.amount.unit == "percent"
        and m.language == "fr"
        and ref.metrics
        and ref.metrics <= m.world.measures.rates
    ):
        return value._replace(of=ref)  # "25 % de taux de défaut"
    if value.of.named or not value.amount or value.amount.unit != "money" or not ref.named or ref.facet or ref.also:
        return None
    if ref.mean or ref.place or (cite and value.cite):
        return None
    return value._replace(of=merged(value.of, ref), cite=cite or value.cite)


@rule("value", "<value> (<done> | <metric>)")
def done_with(m: Match, value: Said, done: str | None = None, metric: frozenset[str] | None = None) -> Said | None:
    """CZK 5m disbursed"""
    if value.of.named or (metric and not (value.amount and value.amount.unit in ("money", "percent"))):
        return None
    return value._replace(of=merged(value.of, Ref(metric, deed=done)))


@rule("value", "<value> <in_default>")
def money_in_default(m: Match, value: Said) -> Said | None:
    """CZK 2m in default"""
    named = m.world.measures.called("default", mark=AMOUNT)
    fair = named and not value.of.named and value.amount and value.amount.unit == "money"
    return value._replace(of=merged(value.of, Ref(named))) if fair else None


@rule("value", en="<value> (per | a) <thing>", fr="<value> par <thing>")
def per_loan(m: Match, value: Said, thing: tuple[str, ...]) -> Said | None:
    """CZK 151,410 per loan"""
    if value.of.named or not value.amount or value.amount.unit != "money":
        return None
    return value._replace(of=merged(value.of, naming(m.world.measures.averages_of(thing))))


@rule("value", en="(an average | a mean) of <value>", fr="une moyenne de <value>")
def an_average_of(m: Match, value: Said) -> Said:
    """an average of CZK 3.8m"""
    return value._replace(of=merged(value.of, Ref(mean=True)))


@rule("value", en="a record <value> | a <extreme> of <value>", fr="<a> <extreme> de <value>")
def a_record(m: Match, value: Said, extreme: Way = "high") -> Said:
    """a record CZK 30.7m"""
    return value._replace(of=merged(value.of, Ref(place=Place(extreme, along=(PERIOD,), local=True))))


@rule("value", "<value> (<named> | <of> <money:named>)")
def of_a_kind(m: Match, value: Said, named: Ref = NOTHING, money: Ref = NOTHING) -> Said | None:
    """18 Prague"""
    fair = value.amount and value.amount.unit == ("plain" if money is NOTHING else "money")
    ref = merged(named, money)
    return (
        value._replace(of=merged(value.of, ref))
        if fair and ref.keys and value.of == value.of.measure and not value.of.named
        else None
    )


@rule("figure", "<value> | <share>")
def one_number(m: Match, value: Said | None = None, share: Said | None = None) -> Saids | None:
    """CZK 5m | 22% of the total"""
    return (said,) if (said := value or share) else None


@rule(
    "figure",
    "[<a>] <nominal> (<of> <figure:figures> | <bounded:figure>)",
    en="a <figure> <before:nominal> | (a | an) <nominal> (standing | running) at <figure>",
    fr="<a> <nominal> <at:num>",
)
def measure_of(
    m: Match,
    nominal: Ref = NOTHING,
    before: Ref = NOTHING,
    figure: Saids = (),
    bounded: Saids = (),
    at: Number | None = None,
) -> Saids | None:
    """a default rate of 16% | a 16% default rate | a default rate above 10%"""
    ref = merged(nominal, before)
    if at:
        said = bare(m, at)
        bounded = (said,) if said and (not said.exact or not at.amount.value) else ()
    saids = in_turn(figure) if figure else bounded
    if not saids or any(said.of.named or said.kind != "value" for said in saids) or ref.facet == "growth":
        return None
    if bounded and not at and any(said.exact for said in saids):
        return None
    if ref.thing and not ref.fits and not ref.mean and (not ref.deed or bounded):
        return None  # "loans of 5m" are each of that size
    return about(saids, ref)


@rule(
    "figure",
    en="<value> (worth | totalling | totaling | for [a total of]) <money:value>",
    fr="<value> pour <money:value>",
)
def things_worth(m: Match, value: Said, money: Said) -> Saids | None:
    """42 loans worth CZK 6.84m"""
    if not value.of.thing or not money.amount or money.amount.unit != "money" or value.of.fits == money.of.fits:
        return None
    return value, money._replace(of=merged(value.of._replace(fits=None), money.of))


@rule("figure", en="<value> [,] averaging <money:value>", fr="<value> [,] de un montant moyen de <money:value>")
def things_averaging(m: Match, value: Said, money: Said) -> Saids | None:
    """138 loans averaging CZK 205,593"""
    return things_worth(m, value, money._replace(of=money.of._replace(mean=True)))


@rule("figure", en="<integer> <kind>")
def so_many_groups(m: Match, integer: int, kind: Ref) -> Saids | None:
    """eight regions"""
    counted = "thing" in m.world.senses(m.tokens[m.end - 1 : m.end])
    return None if counted or kind.axis == PERIOD else (Said("count", whole(integer), Ref(axis=kind.axis)),)


@rule("figure", en="<nominal> (worth | totalling | totaling) <value>")
def worth(m: Match, nominal: Ref, value: Said) -> Saids | None:
    """loans worth CZK 6.84m"""
    return about((value,), nominal) if nominal.thing and value.amount and value.amount.unit == "money" else None


@rule("figure", en="no <nominal> [at all]", fr="(aucun{|e} | pas de) <nominal>")
def nothing_of(m: Match, nominal: Ref) -> Saids | None:
    """no loans"""
    fair = (
        nominal.named
        and not nominal.facet
        and not nominal.mean
        and not (nominal.metrics or set()) & m.world.measures.rates
    )
    return (Said("value", whole(0), nominal),) if fair else None


@rule(
    "figure",
    en="(no | [without] (a | any | a single) | without) default{|s} [at all] | defaults",
    fr="(aucun | pas de | sans [aucun]) défaut | des défauts",
)
def no_defaults(m: Match) -> Saids | None:
    """no defaults"""
    rates = m.world.measures.share_in_default(("loan",))
    none = m.tokens[m.start].text in ("no", "without", "aucun", "pas", "sans")
    return (Said("value", whole(0, "=" if none else ">"), Ref(rates)),) if rates else None


@rule("share", "(<num> | <most_of>) <of> <np>", en="(<num> | <most_of>) (all | the) <nominal>")
def part_of(
    m: Match, num: Number | None = None, most_of: Amount | None = None, np: Ref = NOTHING, nominal: Ref = NOTHING
) -> Said | None:
    """22% of the total | half of all loans"""
    amount, cite = num or Number(most_of or whole(0))
    if amount.unit != "percent" or (np.axis and not np.grain) or (nominal is not NOTHING and not amount.loose):
        return None
    whole_ = merged(np, nominal)
    if whole_.party == "groups" and not whole_.keys:
        return None
    return Said("share", amount, share_of(NOTHING, whole_), cite=cite)


@rule("share", "<num> <of> <whole:data>", en="<num> out of <whole:data>")
def some_of_them(m: Match, num: Number, whole: Ref) -> Said | None:
    """42 of the 196 loans"""
    said = bare(m, num)
    if not said or num.amount.unit == "percent" or not (whole.also or (whole.thing and num.amount.unit == "plain")):
        return None
    also = tuple(each._replace(of=merged(each.of, Ref(whole=True))) for each in whole.also)
    return said._replace(of=share_of(said.of, whole._replace(also=also)))


@rule(
    "share",
    en="[<hedge> | <bound>] <part:integer> <nominal> (in | out of) <integer> | "
    "[<hedge> | <bound>] <part:integer> (in | out of) <integer> <nominal>",
    fr="[<hedge> | <bound>] <part:integer> <nominal> sur <integer>",
)
def one_card_in_ten(
    m: Match, part: int, integer: int, nominal: Ref, hedge: Relation = "=", bound: Relation = "="
) -> Said | None:
    """one loan in six"""
    number = one_in_ten(m, part, integer, hedge, bound)
    return Said("share", number.amount, share_of(NOTHING, nominal)) if number and nominal.thing else None


@rule("share", en="(<num> | <most_of>) <of> <the> [<thing>] <word>", fr="(<num> | <most_of>) du parc")
def part_of_the_book(
    m: Match, num: Number | None = None, most_of: Amount | None = None, thing: tuple[str, ...] = ()
) -> Said | None:
    """22% of the portfolio"""
    amount, cite = num or Number(most_of or whole(0))
    fair = amount.unit == "percent" and m.tokens[m.end - 1].text in ("portfolio", "book", "whole", "mix", "parc")
    if m.language == "en" and "metric" in m.world.senses(m.tokens[m.end - 1 - len(thing) : m.end]):
        return None
    return Said("share", amount, Ref(thing=thing), cite=cite) if fair and thing != ("loan",) else None


@rule("share", en="a <num> share [of <data>]")
def a_share(m: Match, num: Number, data: Ref = NOTHING) -> Said | None:
    """a 22% share of lending"""
    return (
        Said("share", num.amount, share_of(NOTHING, data), inside=True, cite=num.cite)
        if num.amount.unit == "percent"
        else None
    )


def _ends(m: Match, low: Number, high: Number) -> tuple[Said, Said] | None:
    """`between 5 and 6m` leaves a unit or a scale to be guessed."""
    first, second = bare(m, low), bare(m, high)
    same = (low.amount.unit, low.amount.currency) == (high.amount.unit, high.amount.currency) or not low.amount.value
    exact = low.amount.relation == high.amount.relation == "=" and low.amount.value < high.amount.value
    scaled = low.amount.value and high.amount.value > 1000 * low.amount.value and low.amount.unit == "plain"
    return (first, second) if first and second and same and exact and not scaled else None


@rule(
    "figure",
    en="[somewhere] between <low:num> and <high:num> [<nominal>  | of <data>] | "
    "from <low:num> to <high:num> [<nominal>] | "
    "(in | within) (a (band | range | corridor) of <low:num> to <high:num> | the <low:num> (to | -) <high:num> (band "
    "| range | bracket))",
    fr="entre <low:num> et <high:num> [<nominal> | <of> <data>]",
)
def between(m: Match, low: Number, high: Number, nominal: Ref = NOTHING, data: Ref = NOTHING) -> Saids | None:
    """between CZK 1m and CZK 7m"""
    if not (ends := _ends(m, low, high)) or (nominal is not NOTHING and not nominal.named):
        return None
    shares = data is not NOTHING and high.amount.unit == "percent"
    ref = merged(EACH, share_of(NOTHING, data) if shares else merged(nominal, data))
    bounds: list[tuple[Said, Relation]] = [(ends[0], ">="), (ends[1], "<=")]
    saids = (
        said._replace(kind="share" if shares else "value", amount=replace(said.amount, relation=relation), soft=True)
        for said, relation in bounds
        if said.amount
    )
    return about(tuple(saids), ref)


@rule(
    "extremes",
    en="from [a low of] <low:num> [<first:where> | "
    "<first:when>] [up] to [a high of] <high:num> [<nominal>] [<last:where> | <last:when>] | "
    "between [a low of] <low:num> and [a high of] <high:num> [<nominal>]",
    fr="de <low:num> [<first:where>] à <high:num> [<nominal>] [<last:where>] | entre <low:num> et <high:num>",
)
def least_to_most(
    m: Match, low: Number, high: Number, nominal: Ref = NOTHING, first: Ref = NOTHING, last: Ref = NOTHING
) -> Saids | None:
    """from 11 to 42 loans"""
    if not (ends := _ends(m, low, high)) or (nominal is not NOTHING and not nominal.thing):
        return None
    least, most = (
        said._replace(of=merged(ends[1].of, nominal, where, Ref(place=Place(way))), soft=True)  # type: ignore[arg-type]
        for said, way, where in ((ends[0], "low", first), (ends[1], "high", last if first.located else NOTHING))
    )
    return (least, most) if first.located else about((least, most), last)


@rule(
    "data",
    "(<the> | <owner> | ces | these) <value>",
    en="(the | <owner>) [<adjective>] <value> [<nominal> | on record]",
)
def known_figure(
    m: Match, value: Said, owner: Ref = NOTHING, adjective: Ref = NOTHING, nominal: Ref = NOTHING
) -> Ref | None:
    """the 196 loans | Prague's CZK 2.68m | the CZK 30.7m total"""
    if not value.exact or (nominal is not NOTHING and value.of.named) or (value.of.keys and not value.of.named):
        return None
    ref = merged(owner, adjective, value.of, nominal)
    passing = value._replace(of=value.of.measure if nominal is NOTHING else merged(value.of.measure, nominal.measure))
    return ref._replace(fits=None if ref.thing else ref.fits, also=(passing,))


@rule("data", "<data> <of> <value>")
def with_its_figure(m: Match, data: Ref, value: Said) -> Ref | None:
    """Prague's default rate of 0%"""
    opening = m.tokens[m.start].text
    if (
        (value.of.named and not data.deed)
        or not value.exact
        or data.also
        or (data.thing and not data.fits and not data.mean)
        or opening in ("a", "an", "un", "une")
    ):
        return None
    return (
        merged(data, value.of.measure, Ref(also=(value,)))
        if data.located or data.pronoun or opening in ("the", "le", "la")
        else None
    )


@rule("figures", "<figure> [(, | [,] (<and> | but | mais)) <figures>]")
def several_figures(m: Match, figure: Saids, figures: Saids = ()) -> Saids | None:
    """42 loans and CZK 6.84m"""
    return None if figures and (len(figure) > 1 or figures[-1].soft) else figure + figures


def in_turn(saids: Saids) -> Saids:
    """Numbers of one kind in a list go with the subjects of a list. Words after the last are of them all."""
    last = saids[-1]
    plain = all(said.kind == "value" and not said.of.named and not said.of.located for said in saids[:-1])
    if len(saids) < 2 or not plain or last.soft or len({said.amount.unit for said in saids if said.amount}) != 1:
        return saids
    return tuple(
        last._replace(amount=said.amount, cite=said.cite, turn=(at, len(saids))) for at, said in enumerate(saids)
    )
