"""What a sentence measures. Each is a Ref.

| Category | Example |
| --- | --- |
| `nominal`, `data` | `gold cards`; with its article and what follows, `the default rate in Prague` |
| `np` | Data, a `who` or a `time` |
| `setting` | `in Prague`, `in 1997`, `by amount`, `on average` |
"""

from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.metrics import AMOUNT, AVERAGE, COUNT, RATE, Signature, signature
from iris_wot.language.tokens import Phrase, phrase
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.prose.said import LENDING, NOTHING, Ref, Time, alone, filled, fitting, merged, naming
from iris_wot.reports.claims.prose.subjects import GROUPS, SUBJECTS, excluded, measures_of, overall
from iris_wot.reports.claims.prose.times import CUMULATIVE, to_date
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import MONTHS, Grain

NOUNS = Grammar(SUBJECTS)
rule, words = NOUNS.rule, NOUNS.words

_SIZE = ("size", "sizes", "taille")

words("adjective", Ref(spread="together"), en="combined, pooled", fr="réuni{s|es}, combiné{|e|s|es}")
words("adjective", NOTHING, en="total, aggregate", fr="tota{l|le|ux|les}")
words("adjective", Ref(time=Time("all", number=1, grain="year")), en="full-year")
words("adjective", Ref(time=Time("last", number=1)), en="latest, most recent, current")
words("adjective", Ref(whole=True, wide=True), en="bank-wide, group-wide, portfolio-wide")
words(
    "head",
    Ref(facet="share"),
    en="share{|s}, weight, proportion, portion, slice, stake, piece",
    fr="part{|s}, poids, proportion",
)
words("head", Ref(facet="growth"), en="growth{| rate}, rate of growth", fr="croissance, taux de croissance")
words(
    "generic",
    "any",
    en="figure{|s}, level{|s}, total{|s}, pool, mix,  tally, programme, program, contribution{|s}, outturn, reading",
    fr="chiffre{|s}, niveau{|x}, total, ensemble, contribution",
)
words("generic", "stock", en="balance{|s}, stock, base, holdings, exposure{|s}", fr="solde{|s}, encours, stock")
words("generic", "book", en="book, portfolio", fr="portefeuille")
words("generic", "activity", en="activity, business", fr="activité")
words("generic", "network", en="network, footprint", fr="réseau, parc")
words("aspect", AMOUNT, en="funds, principal")
words("head", CUMULATIVE, fr="cumul")
words("action", "new", en="production, intake", fr="production")
words("units", en="units", fr="unités")
words("contracts", en="{|loan }contract{|s}, facilities, credits", fr="contrat{|s}, dossier{|s}")
words(
    "undrawn",
    en="{|left |yet |still |remaining }to {draw|draw down|disburse|be drawn|be disbursed|be paid out}, "
    "not yet {|been }{drawn|disbursed|paid out}",
    fr="{|restant }à {décaisser|tirer|verser}",
)
words("done", "owe", en="{left|yet|still} to {repay|be repaid|pay back}", fr="{|restant }à rembourser")
words("in_default", en="in default, defaulted, {gone|went} {bad|into default}", fr="en défaut")


@rule("head", "<metric>", fr="indicateur <metric>")
def a_metric(m: Match, metric: frozenset[str]) -> Ref | None:
    """default rate"""
    own, words = measures_of(m), m.tokens[m.start : m.end]
    if words[0].text == "no" and words[1:] and words[1].text != "of":
        return None  # "no loans" is not "no. of loans"
    counted = any(edge.category == "thing" for edge in m.world.vocabulary.edges(words))
    if (
        metric <= own.counts
        and counted
        and COUNT not in (signature(tuple(word.text for word in words)) or Signature()).marks
    ):
        return None  # `loans granted` does not say whether they are counted or summed
    if metric <= own.additive and (
        words[-1].text in _SIZE
        or is_of_one(m, "amounts")
        or [word.text for word in words] in (["issuance"], ["emissions"])
    ):
        return None  # a loan's size is no sum, and what is issued depends on the rest
    return Ref(metric, several=words[-1].text in ("rates", "ratios") and not metric & own.additive)


@rule("head", "<thing> | <action>")
def a_thing_or_its_doing(m: Match, thing: Phrase = (), action: str | None = None) -> Ref:
    """loans | issuance"""
    return merged(
        Ref(thing=thing, deed=action), fitting(measures_of(m).money) if action in ("lend", "disburse") else NOTHING
    )


@rule("thing", "<contracts>")
def contracts(m: Match) -> Phrase | None:
    """contracts"""
    return ("loan",) if ("loan",) in m.world.vocabulary.metrics.things else None


@rule("metric", "<undrawn>")
def left_to_draw(m: Match) -> frozenset[str] | None:
    """left to draw"""
    return measures_of(m).called("undrawn", "undisbursed") or None


@rule("head", "<generic> | <aspect>")
def unnamed(m: Match, generic: str = "", aspect: str = "") -> Ref | None:
    """figure | amount"""
    own = measures_of(m)
    if m.tokens[m.start].text == "no" or "metric" in m.world.senses(m.tokens[m.start : m.end]):
        return None
    fits = {
        "network": own.counts,
        "stock": own.stocks & own.money,
        "book": own.stocks & own.additive,
        "activity": own.additive - own.stocks,
        AMOUNT: own.money,
        COUNT: own.plain,
        RATE: own.rates,
    }
    if generic == "any" or aspect == AVERAGE:
        return Ref(mean=aspect == AVERAGE)
    return Ref(fits=fits[generic or aspect]) if fits.get(generic or aspect) else None


@rule("adjective", "<aspect> | <periodic> | <dimension>")
def adjective(m: Match, aspect: str = "", periodic: Grain | None = None, dimension: Axis | None = None) -> Ref | None:
    """average | annual | regional"""
    if dimension:
        return Ref(axis=dimension.name) if dimension.adjective else None
    if periodic:
        return Ref(axis=PERIOD, grain=periodic)
    return Ref(mean=True) if aspect == AVERAGE else Ref(deed=aspect) if aspect in ("new", "outstanding") else None


@rule("adjective", en="cumulative", fr="cumulé{|e|s|es}")
def cumulative(m: Match) -> Ref | None:
    """cumulative"""
    return CUMULATIVE if all(part.calendar.steps for part in m.world.parts) else to_date(m)


@rule("adjective", "<overall> | <national> | <title>")
def of_the_whole(m: Match) -> Ref | None:
    """overall"""
    return overall(m) if m.text.islower() or m.text.istitle() else Ref(wide=True)


@rule(
    "nominal",
    "<head>",
    en="(<adjective> | <named> | <time>) <nominal>",
    fr="<nominal> (<adjective> | <named>) | <adjective> <nominal>",
)
def described(
    m: Match,
    head: Ref = NOTHING,
    nominal: Ref = NOTHING,
    adjective: Ref = NOTHING,
    named: Ref = NOTHING,
    time: Ref = NOTHING,
) -> Ref | None:
    """Prague loans | montant annuel"""
    if time is not NOTHING and m.tokens[m.start].text in ("the", "its"):
        return None
    if any(phrase(m.world.catalog.dimensions[name].label.en) == nominal.thing for name in named.dimensions):
        return None  # "Truist Bank" is a bank, and no count of banks
    if adjective.deed == "outstanding" and "metric" in m.world.senses(m.tokens[m.start : m.end]):
        return None
    if (
        adjective.mean
        and nominal.thing
        and not (nominal.metrics or (nominal.fits and nominal.fits & measures_of(m).counts))
    ):
        return merged(nominal, naming(measures_of(m).averages_of(nominal.thing)))
    return merged(head, nominal, adjective, named, time)


@rule("nominal", en="<nominal> <head>", fr="<head> <of> [<the>] <nominal>")
def compound(m: Match, nominal: Ref, head: Ref) -> Ref | None:
    """lending volume | loan growth | volume des prêts"""
    if head.metrics or head.thing or head.mean or not (nominal.named or head.named) or nominal.facet:
        return None
    if head.deed and (not nominal.thing or nominal.fits):
        return None
    if nominal.thing and any(token.text in _SIZE for token in m.tokens[m.start : m.end]):
        return merged(nominal, naming(measures_of(m).averages_of(nominal.thing)))
    return None if head.facet == "share" and m.language == "fr" else merged(nominal, head)


@rule("nominal", en="non <named> <nominal>")
def of_other_groups(m: Match, named: Ref, nominal: Ref) -> Ref | None:
    """non-Prague loans"""
    left_out = excluded(m, merged(named, GROUPS))
    return merged(left_out, nominal) if left_out else None


@rule(
    "nominal",
    "<nominal> (<done> | <aspect>)",
    en="<nominal> (held | booked | in operation | on the books | made | signed | recorded | reported)",
)
def participle(m: Match, nominal: Ref, done: str | None = None, aspect: str | None = None) -> Ref | None:
    """loans granted"""
    word = m.tokens[m.end - 1].text
    if aspect not in (None, "outstanding") or (word in ("made", "signed") and not nominal.thing):
        return None
    if aspect and "metric" in m.world.senses(m.tokens[m.start : m.end]):
        return None
    if word in ("held", "booked", "operation", "books"):
        return merged(nominal, Ref(fits=measures_of(m).stocks)) if measures_of(m).stocks else None
    return merged(nominal, Ref(deed="new" if word in ("made", "signed") else done or aspect))


@rule(
    "data",
    "[<the> | <a> | <owner>] <nominal>",
    en="(all [the | <owner>] | both [the]) <nominal>",
    fr="(tous | toutes | tout) <the> <nominal>",
)
def determined(m: Match, nominal: Ref, owner: Ref = NOTHING) -> Ref:
    """the default rate | Prague's loans"""
    bare = nominal.named and not (nominal.fits or nominal.mean)
    return merged(owner, nominal, fitting(measures_of(m).of_one) if bare and is_of_one(m) else NOTHING)


def is_of_one(m: Match, *then: str) -> bool:
    """Whether the words end with one thing (`loan`, and not `loans`), or with that and one of `then`."""
    words = m.tokens[m.start : m.end - bool(then)]
    if not words or words[-1].text.endswith(("s", "x", "credit")) or (then and m.tokens[m.end - 1].text not in then):
        return False
    last, plurals = words[-1].text, measures_of(m).plurals
    one = "thing" in m.world.senses(words[-1:]) or (not then and f"{last}s" in plurals and last not in plurals)
    return one and not any(word.text in ("average", "total") for word in words)


@rule("owner", "<its>", en="(<who> | <time>) 's")
def owner(m: Match, who: Ref = NOTHING, time: Ref = NOTHING) -> Ref:
    """Prague's | its"""
    ref = merged(who, time)
    return Ref(pronoun=True) if ref is NOTHING else ref._replace(party=None, whole=False)


@rule("data", "<data> (<where> | <when> | <of> (<who> | <time>))", en="<data> from <vintage:time>")
def narrowed(
    m: Match,
    data: Ref,
    where: Ref = NOTHING,
    when: Ref = NOTHING,
    who: Ref = NOTHING,
    time: Ref = NOTHING,
    vintage: Ref = NOTHING,
) -> Ref | None:
    """lending in Prague | les prêts de 1997"""
    if vintage is not NOTHING:
        return (
            merged(data, vintage, Ref(deed="new"))
            if data.thing and vintage.time and vintage.time.kind == "at"
            else None
        )
    if who.axis and not who.keys and data.fits == measures_of(m).plain and not data.named:
        return None  # "the number of banks" counts them
    if who.party == "time" and who.tally:
        return None  # "loans of 24 months" counts no periods
    if who.party in ("outlets", "clients") and not data.named:
        return None  # "the number of branches" counts them
    if (data.facet == "share" and data.within is not None) or who.pronoun:
        return None  # what follows `share of lending` narrows the lending
    return merged(data, where, when, time, who._replace(party=None, whole=False))


@rule(
    "data",
    "<data> <of> <whole:data>",
    en="<data> (on | in | for) <things:data>",
    fr="<data> (sur | dans) <things:data>",
)
def of_some_data(m: Match, data: Ref, whole: Ref = NOTHING, things: Ref = NOTHING) -> Ref | None:
    """the volume of lending | its share of the total | the default rate on loans granted"""
    if data.place and (whole.named or things.named):  # "the highest number of defaults" is a place by defaults
        data = data._replace(
            place=data.place._replace(measure=merged(data.place.measure or NOTHING, whole.measure, things.measure))
        )
    if data.facet == "share":
        return None if data.within else share_of(data, merged(whole, things))
    if things is not NOTHING:
        about_things = things.thing and not things.fits and (data.metrics or data.fits)
        return merged(data, things) if about_things or (things.named and not data.named) else None
    return (
        merged(data, whole)
        if whole.named and not whole.facet and (not data.named or (data.deed and whole.thing))
        else None
    )


def share_of(part: Ref, whole: Ref) -> Ref:
    """A part is of the measure that its whole names."""
    if whole.facet or whole.mean or whole.place:
        raise Unfit
    rest = whole.unmeasured._replace(party=None)
    return merged(part, whole.measure)._replace(within=rest)


@rule("data", "<data> <to> <who>", en="<data> with <who>", fr="<data> (envers | auprès de) <who>")
def to_whom(m: Match, data: Ref, who: Ref) -> Ref | None:
    """loans to Prague | the balance with the bank"""
    if who.party == "bank":
        owed = data.deed in ("owe", "outstanding") or (measures_of(m).possible(data) or {""}) <= measures_of(m).stocks
        return data if owed else None
    lent = (data.deed in LENDING or any(t.text in ("loans", "prets") for t in m.tokens[m.start : m.end])) and not any(
        t.text == "with" for t in m.tokens[m.start : m.end]
    )
    return (
        merged(data, who._replace(party=None))
        if lent and not who.pronoun and who.party in ("groups", "clients")
        else None
    )


@rule("data", en="<data> by <who>", fr="<data> par <who>")
def by_whom(m: Match, data: Ref, who: Ref) -> Ref | None:
    """the amount lent by the bank"""
    if data.deed == "owe" or data.deed in LENDING:
        return merged(data, who._replace(whole=False), Ref(role="borrows" if data.deed == "owe" else "lends"))
    return None


@rule("data", en="<data> (with (a | an) | repayable over | lasting | classified as | classed as) <named>")
def with_a_term(m: Match, data: Ref, named: Ref) -> Ref | None:
    """loans with a 36-month term"""
    return merged(data, named) if data.thing else None


@rule("data", en="(what | everything | all that) [(is | was | has been | remains)] (<done> | <metric>)")
def what_is_owed(m: Match, done: str | None = None, metric: frozenset[str] | None = None) -> Ref | None:
    """everything disbursed"""
    return merged(Ref(metric, deed=done), Ref(fits=measures_of(m).money)) if measures_of(m).money else None


@rule("data", en="[the] <integer> <grain> of <nominal>")
def years_of_lending(m: Match, integer: int, grain: Grain, nominal: Ref) -> Ref:
    """six years of lending"""
    return merged(nominal, Ref(time=Time("all", number=integer, grain=grain)))


@rule("adjective", en="<integer> <grain>")
def so_many_years(m: Match, integer: int, grain: Grain) -> Ref | None:
    """six-year"""
    terms = m.world.vocabulary.numbered  # a "five-year loan" has that term
    return None if any(terms.values()) or integer < 2 else Ref(time=Time("all", number=integer, grain=grain))


@rule("nominal", en="(<named> | <named:time>) one{|s}")
def gold_ones(m: Match, named: Ref) -> Ref:
    """Prague ones"""
    return named


@rule("nominal", en="<grain> (on | over) <again:grain> <nominal> | <back> <nominal>")
def year_on_year_growth(
    m: Match, nominal: Ref, grain: Grain = "month", again: Grain = "month", back: int = 1
) -> Ref | None:
    """year-on-year growth"""
    fair = nominal.facet == "growth" and grain == again
    return nominal._replace(within=Ref(time=Time("back", number=back * MONTHS[grain]))) if fair else None


@rule(
    "data",
    en="[<the> | <owner>] (exposure{|s} | lending) to <who>",
    fr="[<the> | <owner>] exposition (<to> | sur) <who>",
)
def exposure_to(m: Match, who: Ref, owner: Ref = NOTHING) -> Ref | None:
    """the bank's lending to Prague"""
    word = next(token for token in m.tokens[m.start : m.end] if token.text.startswith(("expos", "lending")))
    named = m.world.vocabulary.metrics.find(("exposure",)) if word.text != "lending" else None
    if who.party != "groups" or not (named or word.text == "lending"):
        return None
    return merged(Ref(named, deed=None if named else "lend"), owner, who._replace(party=None))


@rule("data", "<first:data> <and> <last:data>", en="both <first:data> and <last:data>")
def two_of_them(m: Match, first: Ref, last: Ref) -> Ref | None:
    """Prague's lending and its default rate"""
    if first.parts or last.parts or first.place or last.place or not (first.measure != NOTHING != last.measure):
        return None
    if first.measure == last.measure:
        return Ref(parts=(first, last)) if first.located and last.located else None
    where = [ref.unmeasured for ref in (first, last)]
    return Ref(parts=(filled(first, where[1]), filled(last._replace(pronoun=False), where[0])))


@rule("np", "<who> | <data> | <time>")
def noun_phrase(m: Match, who: Ref = NOTHING, data: Ref = NOTHING, time: Ref = NOTHING) -> Ref:
    """Prague | lending | 1997"""
    return merged(who, data) if time is NOTHING else merged(time, Ref(party="time"))


@rule(
    "basis",
    en="(by | on | for | in | in terms of | measured by) <data> | in <data> terms",
    fr="(par | en | pour | en termes <of> | en matière <of>) <data>",
)
def by_what_measure(m: Match, data: Ref) -> Ref | None:
    """by amount | pour le taux de défaut"""
    return data if data.named or data.fits or data.parts or data.facet == "share" else None


@rule("setting", "<where> | <when> | <basis> | <manner>")
def setting(m: Match, where: Ref = NOTHING, when: Ref = NOTHING, basis: Ref = NOTHING, manner: Ref = NOTHING) -> Ref:
    """in Prague | on average"""
    return merged(where, when, basis, manner)


@rule("settings", "<setting> [<settings>]")
def settings(m: Match, setting: Ref, settings: Ref = NOTHING) -> Ref:
    """in Prague in 1997"""
    return merged(setting, settings)


@rule("nominal", "<nominal> <in_default>", en="defaulted <nominal>")
def loans_in_default(m: Match, nominal: Ref) -> Ref | None:
    """loans in default"""
    named = measures_of(m).called("default", mark=AMOUNT)
    return merged(nominal, naming(named)) if nominal.thing and not nominal.fits else None


@rule(
    "setting", en="only (<where> | <when>) | (<where> | <when>) only", fr="(seulement | uniquement) (<where> | <when>)"
)
def only_there(m: Match, where: Ref = NOTHING, when: Ref = NOTHING) -> Ref:
    """only in Prague"""
    return alone(merged(where, when))


@rule("head", en="market share{|s}", fr="part{|s} de marché")
def market_share(m: Match) -> Ref | None:
    """market share"""
    return Ref(facet="share") if measures_of(m).is_market else None


@rule("data", "<that> <done>")
def those_issued(m: Match, done: str) -> Ref:
    """those issued"""
    return Ref(deed=done)


@rule("data", en="<data> by <dimension>", fr="<data> selon <the> <dimension>")
def by_group(m: Match, data: Ref, dimension: Axis) -> Ref | None:
    """loan counts by region"""
    return None if dimension.adjective else merged(data, Ref(axis=dimension.name))


@rule("setting", en="with <who>", fr="(envers | auprès de) <who>")
def with_the_bank(m: Match, who: Ref) -> Ref | None:
    """with the bank"""
    return fitting(measures_of(m).stocks) if who.party == "bank" else None


@rule("setting", en="averaged over (<time> | <time:them_all>)")
def averaged_over(m: Match, time: Ref) -> Ref:
    """averaged over the six years"""
    return merged(time._replace(party=None), Ref(mean=True))


@rule("head", en="market", fr="marché")
def the_whole_market(m: Match) -> Ref | None:
    """market"""
    own = measures_of(m)
    return fitting(own.money & own.additive) if own.is_market else None


@rule("adjective", en="<dimension> wide | statewide")
def statewide(m: Match, dimension: Axis | None = None) -> Ref | None:
    """statewide"""
    name = dimension.name if dimension else "state"
    return Ref(that=name) if name in m.world.catalog.dimensions and name != "bank" else None
