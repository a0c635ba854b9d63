"""A `phrase`: one measure or several, with the words that stand around them."""

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.tokens import phrase as words_of
from iris_wot.questions.grammar.measures import amount_of, as_a_count, as_an_epithet
from iris_wot.questions.grammar.rules import QUESTIONS, joined, phrasing, rule, says, words
from iris_wot.questions.lexicon import LOAN, Measure
from iris_wot.questions.request import NOTHING, Request, signed

words("modifier", signed("total"), en="total, overall, grand total, aggregate, global")
words("modifier", signed("together"), en="combined")
words("modifier", signed("together", "pooled"), en="pooled, blended, consolidated")
words("modifier", signed("now"), en="current, present, latest, most recent, today's")
words("modifier", signed("end"), en="period end, end of period")
words("modifier", signed("ever"), en="all time, lifetime")
words("modifier", signed("running"), en="cumulative")
words("modifier", NOTHING, en="corresponding, respective, exact, whole, entire")
words("modifier", signed("everywhere"), en="{bank|company|system|industry|portfolio} wide, nationwide")
words("plus", None, "&, +", en="and, plus, as well as, along with, alongside, together with", fr="et, ainsi que")
words("proportion", en="share, percentage, percent, proportion, fraction, %", fr="part, pourcentage, proportion")
words(
    "in_default",
    en="{|that }{defaulted|default|have defaulted|are in default|went into default|ended up in default|have gone "
    "bad}, in default",
    fr="{|sont }en défaut, {|qui }ont fait défaut",
)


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
    budgets = {each.budget for each in m.world.catalog.metrics.values()}
    against = says(m, "vs", "versus", "v", "against", "to", "with", "contre", "rapport", "face")
    if says(m, "relative"):
        return None  # one figure relative to another is their ratio
    if against and any(each.names <= budgets for each in (*measure.measures, *measures.measures)):
        return None  # see `against_budget`
    last = m.tokens[m.end - 1].text
    if [token.text for token in m.tokens[m.end - 2 : m.end + 2]] == [",", last, "by", last]:
        return None  # `, bank by bank` is a breakdown
    if (
        measures.picks
        or measures.where
        or measures.spans
        or measures.axes
        or any(each.names in names for each in measures.measures)
    ):
        return None
    both = joined(m, measure, measures._replace(measures=()))
    return both and both._replace(measures=both.measures + measures.measures)


@rule("measures", "<measure> [,] (with | avec) [<det>] <measures>")
def one_with_another(m: Match, measure: Request, measures: Request) -> Request | None:
    """amount lent with the default rate

    Not of things: `accounts with cards` are some of the accounts.
    """
    things = any(each.nouns for each in measure.measures[-1:]) or any(
        each.nouns and not each.aspects for each in measures.measures
    )
    counts = any(m.world.unit(each.names) == "count" for each in measure.measures)
    last = next(at for at in range(m.end - 1, m.start, -1) if m.tokens[at].text in ("with", "avec"))
    senses = m.world.vocabulary.metrics.edges(m.tokens[m.start : last])
    things = things or any(edge.category == "thing" and edge.start and edge.end == last - m.start for edge in senses)
    return None if things or counts else several_measures(m, measure, measures)


@rule(
    "measures", "<measures> (, | [,] <plus>) (their | leur) <aspects>", en="<measures> (, | [,] <plus>) [the] <aspects>"
)
def and_their_aspect(m: Match, measures: Request, aspects: frozenset[str]) -> Request | None:
    """number of loans and their total value

    `No` is a number only before its noun.
    """
    facts = {m.world.catalog.metrics[name].fact for each in measures.measures for name in each.names}
    if len(facts) != 1 or len(things := {nouns for nouns in m.world.nouns[facts.pop()] if len(nouns) == 1}) != 1:
        return None
    more = m.world.measure(min(things), aspects)
    measures = measures._replace(measures=tuple(map(as_a_count, measures.measures)))
    fresh = not says(m, "no") and more.names and all(each.names != more.names for each in measures.measures)
    return measures._replace(measures=(*measures.measures, more)) if fresh else None


phrasing("phrase", "determined", "the default rate", "[<det>] <measures>", en="(all [of] | both) [<det>] <measures>")


@rule("phrase", "<a> [quick | simple] <measures>")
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
    en="[<det>] [total] (amount [of money] | total | money | sum | volume | [(sum"
    " | total) of] everything) ([<that>] <subject> [<do>] <deed> | <that> "
    "<be> "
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


@rule("measures", "<aspects> [,] <plus> [<the>] <measure>")
def an_aspect_first(m: Match, aspects: frozenset[str], measure: Request) -> Request | None:
    """count and default rate"""
    both = and_their_aspect(m, measure, aspects)
    return both and both._replace(measures=both.measures[::-1])


@rule("phrase", "[<det>] <measures> (<named:groups> | <rivals>)")
def in_telegraph_style(
    m: Match, measures: Request, named: Pick | None = None, rivals: Request | None = None
) -> Request | None:
    """loan count Prague | encours immobilier | default rate women vs men

    A name that opens with a preposition may as well be those words.
    """
    if named:
        money = m.language == "fr" and m.world.unit(measures.measures[-1].names) == "money"
        opening = QUESTIONS.compiled(m.language).lexicon.senses.get(words_of(named.values[0].name)[:1], ())
        plain = (
            not m.world.catalog.dimensions[named.dimension].unit and not {"by", "at", "except"} & dict(opening).keys()
        )
        if not (plain and (money or named.dimension in m.world.places)):
            return None
    return joined(m, measures, rivals, named and as_an_epithet(m, named))
