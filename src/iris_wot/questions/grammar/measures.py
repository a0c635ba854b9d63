"""A metric, by a name or as a thing with its aspect, and the words that stand before it."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT, AVERAGE, COUNT
from iris_wot.language.names import Pick
from iris_wot.language.tokens import Phrase
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.lexicon import LOAN, Measure
from iris_wot.questions.request import NOTHING, Only, Request, signed

_ES = "{|e|s|es}"
words(
    "deed",
    "grant",
    en="{hand|hands|handed|give|gives|gave|given|put} out, giv{e|es|en}, gave, approv{e|es|ed}, sign{|ed}{| off}, "
    "provid{e|es|ed}, book{|ed}, fund{|ed}",
)
words("done", "grant", en="{handed|given} out, given, approved, signed, provided, booked, funded")
words("deed", "make", en="mak{e|es}, made, do, done, produc{e|es|ed}, generat{e|es|ed}, process{|ed}")
words("done", "make", en="made, processed", fr=f"{{réalisé|effectué|fait}}{_ES}")
words("deed", "make", fr=f"{{réalisé|effectué|fait}}{_ES}")
words(
    "deed",
    "borrow",
    en="borrow{|s|ed}, {take|takes|took|taken} out, receiv{e|es|ed}, get, got, drawn, drew",
    fr=f"{{emprunté|reçu|obtenu|souscrit}}{_ES}",
)
words("done", "borrow", en="borrowed, taken out", fr=f"{{emprunté|souscrit}}{_ES}")
words("deed", "open", en="set up, created", fr=f"créé{_ES}")
words("done", "open", en="set up, created", fr=f"créé{_ES}")
words(
    "deed",
    "win",
    en="acquir{e|ed}, win, won, gain{|ed}, get, got, {sign|signed} up, onboard{|ed}",
    fr=f"{{gagné|recruté}}{_ES}",
)
words("done", "win", en="acquired, won, gained, onboarded", fr=f"{{gagné|recruté}}{_ES}")
words("aspect", COUNT, en="tally")


@rule("things", "<thing>")
def counted_thing(m: Match, thing: Phrase) -> Request:
    """loans"""
    return Request((m.world.measure(thing),))


@rule("things", "<groups>")
def kind_of_thing(m: Match, groups: Pick) -> Request | None:
    """mortgages"""
    nouns = m.world.kind_of(groups) if m.text.lower().endswith("s") else None
    return nouns and Request((m.world.measure(nouns),), picks=(Only(groups),))


@rule("things", en="(<groups> | <qualifier>) <things>", fr="<things> <groups>")
def things_of_a_kind(m: Match, things: Request, groups: Pick | None = None, **parts: Any) -> Request | None:
    """24-month loans | cartes gold"""
    return joined(m, groups and Request(picks=(Only(groups),)), *parts.values(), things)


phrasing("things", "owned_things", "female-owned accounts", en="<scope> (owned | held) <things>")
phrasing("things", "distinct_things", "different banks", en="(distinct | different | unique) <things>")
phrasing("things", "things_told_apart", "banques distinctes", fr="<things> (distinct{|e}s | différent{|e}s)")
phrasing(
    "things",
    "new_things",
    "new mortgages",
    en="new <things>",
    fr="(nouveaux | nouvelles) <things>",
    adds=Request(deed="new"),
)


@rule("aspects", "<aspect> | <aspect> <other:aspect>", en="total <aspect> | combined <aspect>", fr="<aspect> total")
def aspects(m: Match, aspect: str, other: str | None = None) -> frozenset[str] | None:
    """average size | total value"""
    found = frozenset(filter(None, (aspect, other)))
    return found if found in ({COUNT}, {AMOUNT}, {AVERAGE, AMOUNT}) and aspect != other else None


@rule(
    "measure",
    "<aspects> [<and> [<the>] <second:aspects>] <of> [all] [<det> | <a>] <things>",
    en="<things> <aspects>",
)
def aspect_of_things(
    m: Match, aspects: frozenset[str], things: Request, second: frozenset[str] | None = None
) -> Request | None:
    """number of gold cards | number and total value of loans"""
    (own,) = things.measures
    made = [m.world.measure(own.nouns, each) for each in (aspects, second) if each]
    made = [m.world.doing(each, own.deed) for each in made] if own.deed else made
    total = signed("total") if m.tokens[m.start].text in ("total", "combined") else None
    return None if None in made else joined(m, things._replace(measures=tuple(made)), total)


@rule("measure", en="average <group> (size | amount) | average (size | amount) of <a> <group>")
def average_of_a_kind(m: Match, group: Pick) -> Request | None:
    """average mortgage size"""
    nouns = m.world.kind_of(group)
    return nouns and Request((m.world.measure(nouns, frozenset({AVERAGE, AMOUNT})),), picks=(Only(group),))


@rule("measure", "<metric>")
def named_metric(m: Match, metric: Measure) -> Request:
    """default rate"""
    total = any(token.text in ("total", "sum", "somme") for token in m.tokens[m.start : m.end])
    return Request((metric,), signs=frozenset({"total"} if total else ()))


phrasing("measure", "money_as_amounts", "undrawn balances", en="<money> (amount{|s} | balance{|s} | volume{|s})")


@rule("measure", en="[amount | money] <yet_to> (<deed> | be <deed> | been <deed>)", fr="[montant] <yet_to> <deed>")
def amount_not_yet_done(m: Match, deed: str) -> Request | None:
    """amount still to be disbursed"""
    names = m.world.vocabulary.metrics.find(("undisbursed",)) if deed == "disburse" else None
    return Request((Measure(names),)) if names else None


words("yet_to", en="{|still |yet |left |remaining }to, not{| yet}", fr="{|restant |reste |encore }à, pas encore")


@rule("measure", "<done>", en="(total | everything) [ever] <done>")
def amount_done(m: Match, done: str) -> Request | None:
    """disbursed"""
    return amount_of(m, done) if done in ("lend", "disburse", "owe") else None


def as_a_count(measure: Measure) -> Measure:
    return measure._replace(aspects=frozenset({COUNT})) if measure.nouns and not measure.aspects else measure


def amount_of(m: Match, deed: str) -> Request | None:
    measure = m.world.doing(Measure(frozenset(), aspects=frozenset({AMOUNT})), deed)
    # `amount disbursed` is a stock where the data is a statement, and its own name does not make it an event.
    return measure and Request((measure,))


phrasing("measure", "things_alone", "gold cards", "<things>")
phrasing("measure", "measure_as_figures", "deposit figures", en="<measure> <figure>", fr="<figure> <of> <measure>")
phrasing("measure", "modified_measure", "Texas deposits", "<modifier> <measure>")
phrasing(
    "measure",
    "total_of_a_measure",
    "total of all loans",
    en="(total | sum | grand total | sum total) of [all] [<det>] <measure>",
    fr="(total | somme | ensemble) <of> <measure>",
    adds=signed("total"),
)
phrasing(
    "measure",
    "size_of_a_measure",
    "level of deposits",
    en="(size | level | amount | value | volume) of [<det>] <money>",
    fr="(niveau | montant | taille) <of> [<det>] <money>",
)


@rule("money", "<metric>")
def money(m: Match, metric: Measure) -> Request | None:
    """deposits"""
    return Request((metric,)) if m.world.unit(metric.names) == "money" else None


words("modifier", signed("total"), en="total, overall, grand total, aggregate, global")
words("modifier", signed("together"), en="combined, pooled, blended, consolidated")
words("modifier", signed("now"), en="current, present, latest, most recent, today's")
words("modifier", signed("end"), en="closing, ending, period end, end of period")
words("modifier", signed("ever"), en="all time, lifetime")
words("modifier", signed("running"), en="cumulative")
words("modifier", NOTHING, en="nationwide, bank wide, exact, whole, entire")
words("qualifier", NOTHING, en="fdic insured")
phrasing("qualifier", "of_the_title", "IBRD", "(<title> | <own_name>) [insured | 's]")
phrasing("modifier", "titled", "US", "<qualifier>")


@rule(
    "measures",
    "<measure> [(, | [,] <plus> | <versus>) [<det>] <measures>]",
    en="both [<det>] <measures>",
    fr="<measure> et <of> <measures>",
)
def several_measures(m: Match, measure: Request | None = None, measures: Request | None = None) -> Request | None:
    """loans, cards and accounts

    What stands before the first is said of all. A later one with conditions of its own would be a second question.
    """
    if not (measure and measures):
        return measure or measures
    names = {each.names for each in measure.measures}
    if measures.picks or measures.spans or measures.axes or any(each.names in names for each in measures.measures):
        return None
    both = joined(m, measure, measures._replace(measures=()))
    return both and both._replace(measures=both.measures + measures.measures)


words("plus", None, "&, +", en="and, plus, as well as, along with, alongside, together with", fr="et, ainsi que")


@rule(
    "measures", "<measures> (, | [,] <plus>) (their | leur) <aspects>", en="<measures> (, | [,] <plus>) [the] <aspects>"
)
def and_their_aspect(m: Match, measures: Request, aspects: frozenset[str]) -> Request | None:
    """number of loans and their total value"""
    facts = {m.world.catalog.metrics[name].fact for each in measures.measures for name in each.names}
    if len(facts) != 1 or len(things := {nouns for nouns in m.world.nouns[facts.pop()] if len(nouns) == 1}) != 1:
        return None
    more = m.world.measure(min(things), aspects)
    measures = measures._replace(measures=tuple(map(as_a_count, measures.measures)))
    fresh = more.names and all(each.names != more.names for each in measures.measures)
    return measures._replace(measures=(*measures.measures, more)) if fresh else None


phrasing("phrase", "determined", "the default rate", "[<det>] <measures>", en="(all [of] | both) [<det>] <measures>")


@rule("phrase", en="<a> <measures>")
def a_count_of(m: Match, measures: Request) -> Request | None:
    """a count of loans

    `a loan` is one record.
    """
    own = measures.measures[0]
    return measures if own.aspects or not own.nouns else None


phrasing("phrase", "all_of_them", "tous les prêts", fr="(tous | toutes) <det> <measures>")


@rule("phrase", "<phrase> <done>", en="<phrase> ([<that>] <be> | ever) <done>")
def with_a_participle(m: Match, phrase: Request, done: str) -> Request | None:
    """gold cards issued | loans that were granted"""
    return joined(m, phrase, Request(deed=done))


@rule(
    "phrase",
    en="[<det>] [total] (amount | total | money | sum | volume) ([<that>] <subject> [<do>] <deed> | <that> <be> "
    "<deed:done>)",
    fr="<the> (montant | total | somme) [total] que <subject> <do> <deed>",
)
def amount_that_was_done(m: Match, deed: str, subject: Request | None = None) -> Request | None:
    """the total amount we lent"""
    amount = amount_of(m, deed)
    return amount and joined(m, amount, subject, signed("total") if "total" in m.text.lower() else None)


phrasing(
    "phrase",
    "that_someone_did",
    "the loans we have granted",
    en="<phrase> [<that>] <subject> ([<do>] <verb> | <held>)",
    fr="<phrase> que <subject> <do> <verb>",
)


@rule("share", "<proportion> <of> <phrase> <in_default>")
def share_in_default(m: Match, phrase: Request) -> Request | None:
    """percentage of loans to men that defaulted

    The catalog must name the metric, as `share of loans in default`.
    """
    names = m.world.vocabulary.metrics.find(("loan", "in", "default", "share"))
    fits = names and [each.nouns for each in phrase.measures] == [LOAN] and not phrase.measures[0].aspects
    return phrase._replace(measures=(Measure(names),)) if fits else None


words("proportion", en="share, percentage, percent, proportion, fraction, %", fr="part, pourcentage, proportion")
words(
    "in_default",
    en="{|that }{defaulted|default|have defaulted|are in default|went into default|ended up in default|have gone bad}, "
    "in default",
    fr="{|sont }en défaut, {|qui }ont fait défaut",
)
