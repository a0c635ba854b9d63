"""Groups, chosen by what is said of them: a ranking or a threshold."""

from typing import Any

from iris_wot.language.directions import Way
from iris_wot.language.grammar import Match
from iris_wot.language.numbers import Amount
from iris_wot.questions.formulas import term_of
from iris_wot.questions.grammar.measures import amount_of
from iris_wot.questions.grammar.rankings import ranking_by
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.grammar.thresholds import bounded, not_beyond
from iris_wot.questions.request import NOTHING, Bound, Ranking, Request, signed
from iris_wot.warehouse.terms import Share

#: More groups than these are not put in rising order.
MAX_ORDERED = 200

words(
    "have",
    en="ha{ve|s|d|ving}, hold{|s|ing}, held, {operat|manag}{e|es|ed|ing}, run{|s}, ran, "
    "{show|record|report|post|own}{|s|ed}, saw, see, boast{|s}, served by, achiev{e|ed}, account{|s|ed} for, "
    "{end|ended} up with, hit, {sit|sits|sitting} on, carr{y|ies|ied}, reach{|ed}, {is|are} home to, host{|s}, "
    "keep{|s}",
    fr="a, ont, ayant, "
    "avai{t|ent}, {a|ont} {eu|connu|enregistré|compté}, {compt|affich|présent|enregistr|exploit}{e|ent|ant|ait|aient}, "
    "détien{t|nent}, détenant, possède{|nt}",
)
words(
    "downward",
    en="{|from }{highest|largest|biggest|high|most} to {lowest|smallest|low|least|fewest}, "
    "{highest|largest|biggest} first, {|in }descending{| order}",
    fr="par ordre décroissant, du plus grand au plus petit",
)
words(
    "upward",
    en="{|from }{lowest|smallest|low|least|fewest} to {highest|largest|biggest|high|most}, "
    "{lowest|smallest|fewest} first, {|in }ascending{| order}",
    fr="par ordre croissant, du plus {petit|faible} au plus {grand|élevé}",
)


phrasing(
    "feat",
    "a_test_or_an_extreme",
    "the most loans",
    "<test> | <extreme>",
    en="<test> (<exist> | to (their | its) name | apiece | each) | (a total of | in total) <test>",
)


@rule(
    "does",
    en="([<do>] <passes> | <be> <passes:limit>) [in | of] <phrase:measure>",
    fr="[<do>] <passes> [de | en] <phrase:measure>",
)
def passes_a_level(m: Match, passes: tuple[Amount, ...], phrase: Request) -> Request | None:
    """fell short of 100 cards"""
    return bounded(phrase, passes)


@rule("does", en="<be> <limit> (in | on | for | of) <phrase>")
def is_at_a_level(m: Match, limit: tuple[Amount, ...], phrase: Request) -> Request | None:
    """are above 5% on default rate"""
    return bounded(phrase, limit)


@rule("does", en="(did | do | does | has done | have done) <feat>")
def did_so_much(m: Match, feat: Request) -> Request | None:
    """did the most lending"""
    return feat if all(each.deed in ("lend", "disburse", "grant") for each in feat.measures) else None


@rule("does", "<have> <feat>", en="(have | has) had <feat>")
def has_a_feat(m: Match, feat: Request) -> Request:
    """has the most loans"""
    return feat


@rule("does", "[<do> | ayant] <deed> <feat>", en="<feat> <be> <deed:done>")
def did_a_feat(m: Match, deed: str, feat: Request) -> Request | None:
    """issued the fewest cards"""
    # `received the most in disbursements` says the one thing twice.
    twice = deed == "borrow" and feat.measures[0].deed in ("lend", "disburse")
    if twice:
        return feat._replace(measures=(feat.measures[0]._replace(deed=deed),)) if len(feat.measures) == 1 else None
    done = joined(m, feat, Request(deed=deed))
    if not done or len(done.measures) != 1:
        return None
    (own,) = done.measures
    ranking = done.ranking and done.ranking._replace(measure=own)
    return done._replace(ranking=ranking, bounds=tuple(bound._replace(measure=own) for bound in done.bounds))


@rule(
    "does",
    "[<do> | ayant] <deed> [<bank>] (<limit> | [<the>] <most> [money] | [<the>] <most:highest> (amount{|s} | sum{|s} "
    "| volume{|s} | total))",
    fr="(<do> | ayant) <the> <most> <deed>",
)
def did_an_amount(m: Match, deed: str, limit: tuple[Amount, ...] = (), most: Way = "high") -> Request | None:
    """lent the most | disbursed over 2 million"""
    amount = amount_of(m, deed) if deed != "make" and (limit or deed != "grant") else None
    if not amount or limit:
        return amount and bounded(amount, limit)
    return amount._replace(ranking=Ranking(most, measure=amount.measures[0]))


@rule(
    "does",
    en="<be> [the] <superlative> [[<place>] <on> <phrase>]"
    " | (rank{|s|ed} | come{|s} | came) (<superlative> | <superlative:last_of_all>) <on> <phrase>"
    " | <superlative:leads> [<place> | <place:scope>] <on> <phrase>",
    fr="<be> <the> <superlative> [<on> <phrase>] | <superlative:leads> <on> <phrase>",
)
def is_the_most(
    m: Match, superlative: Ranking, phrase: Request | None = None, place: Request = NOTHING
) -> Request | None:
    """is the riskiest | ranks highest on deposits"""
    return ranking_by(m, place._replace(ranking=superlative), phrase) if phrase else Request(ranking=superlative)


phrasing(
    "having",
    "groups_described",
    "with the most loans | whose default rate exceeds 12%",
    "[<that>] <does>",
    en="(with | where | whose | in which | for which) <feat> | where [<subject>] <does> | where there <be> <feat>"
    " | in which <does>",
    fr="(avec | dont | où) <feat> | où [le] on <does>",
)


def selecting(
    m: Match, groups: tuple[Request, int | None], said: Request, *more: Any, doer: bool = True
) -> Request | None:
    """Groups, and what is said of them. They are the doer of its verb."""
    axis, count = groups
    if said.ranking:
        said = said._replace(ranking=said.ranking._replace(keep=count))
    elif count not in (None, 1):
        return None
    pays = says(m, "verse") if m.language == "fr" else says(m, "paid", "pay", "pays", "paying")
    role = "by" if pays else "among"
    return joined(m, axis, said, Request(roles=frozenset({(role, axis.axes[0])})) if doer else NOTHING, *more)


@rule(
    "selection",
    "[<det>] <some_groups> [<adjunct>] <having>",
    en="(any | all [the] | only [the | those] | those | every) <some_groups> [<adjunct>] <having>",
)
def groups_that(m: Match, some_groups: tuple[Request, int | None], having: Request, **parts: Any) -> Request | None:
    """regions with more than 80 loans"""
    return selecting(m, some_groups, having, *parts.values())


@rule("selection", "<ranked> <having>")
def top_groups_with(m: Match, ranked: Request, having: Request) -> Request | None:
    """top 3 regions with the most loans"""
    assert ranked.ranking
    if not having.ranking or ranked.ranking.way != "first":
        return None
    return joined(
        m, ranked._replace(ranking=None), having._replace(ranking=having.ranking._replace(keep=ranked.ranking.keep))
    )


@rule("selection", "<phrase> (<of> | <at>) <selection>")
def a_measure_of_some_groups(m: Match, phrase: Request, selection: Request) -> Request | None:
    """default rate of the region with the most loans

    A total of several would add them up, which no query does.
    """
    several = not (selection.ranking and selection.ranking.keep == 1)
    if phrase.axes or (several and (selection.bounds or phrase.signs & {"total", "together"})):
        return None
    shared = {term.of for name in phrase.measures[0].names if isinstance(term := term_of(name), Share)}
    if several and says(m, "shares", "parts") and shared and [shared] == [each.names for each in selection.measures]:
        return None  # see `the_share_of_the_top`
    both = joined(m, phrase._replace(measures=()), selection)
    return both and both._replace(measures=phrase.measures + selection.measures)


@rule("selection", "<phrase> (<of> | <at>) <ranked>")
def a_measure_of_the_top(m: Match, phrase: Request, ranked: Request) -> Request | None:
    """deposits of the top 5 banks"""
    assert ranked.ranking
    sums = {name for name, metric in m.world.catalog.metrics.items() if metric.is_money}
    sized = ranked.ranking.way in ("big", "small") and phrase.measures[0].names == sums  # nothing else is their size
    fits = (sized or ranked.ranking.way in ("first", "last")) and not phrase.signs & {"total", "together"}
    return ranking_by(m, ranked, phrase) if fits and m.world.unit(phrase.measures[0].names) != "percent" else None


@rule(
    "afterword",
    "[<keep>] [<only>] [<keep>] (those | ceux | celles) (<having> | <limit>)",
    en="[<keep>] [<only>] (where | if | when) (<having:test> | (it | that | they) ['s] <limit:beyond>)"
    " | [<keep>] [<only>] (the ones | anything) (<having> | <limit>) | <only> <limit> | <limit> <only>",
    fr="<only> si <having:test>",
)
def only_those(m: Match, having: Request | None = None, limit: tuple[Amount, ...] = ()) -> Request | None:
    """only those above 5% | those with more than 80 loans"""
    if having:
        return having._replace(measures=()) if having.bounds else None
    return Request(bounds=tuple(map(Bound, limit)))


@rule(
    "afterword",
    "(sorted | ranked | ordered | (sort | order | rank) [them] | classé{|e|s|es} | trié{|e|s|es}) <downward>"
    " | <downward> | ranked | sorted",
)
def largest_first(m: Match) -> Request:
    """highest first

    Rows come in that order anyway.
    """
    return signed("split")


@rule("body", "<body> [<pause>] [sorted | ranked | ordered | classé{|e|s|es} | trié{|e|s|es}] <upward>")
def smallest_first(m: Match, body: Request) -> Request | None:
    """default rate by region, lowest first

    It is the bottom N of all N groups.
    """
    groups = m.world.source.values.get(body.axes[0], ()) if len(body.axes) == len(body.measures) == 1 else ()
    if body.ranking or not 0 < len(groups) <= MAX_ORDERED:
        return None
    return body._replace(ranking=Ranking("low", len(groups), body.measures[0]))


@rule("selection", "[<det>] <some_groups> [,] (only if | if | provided) <test>")
def groups_if(m: Match, some_groups: tuple[Request, int | None], test: Request) -> Request | None:
    """regions only if their default rate is above 12%"""
    return selecting(m, some_groups, test)


@rule("does", en="<do> not <does>", fr="ne <do> pas <does>")
def does_not_pass(m: Match, does: Request) -> Request | None:
    """did not lend more than 10 million"""
    limit = not_beyond(m, tuple(bound.amount for bound in does.bounds)) if does.bounds else None
    return does._replace(bounds=(does.bounds[0]._replace(amount=limit[0]),)) if limit else None
