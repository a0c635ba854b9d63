"""The short ways in which analysts speak of a file of loans, whose rows need no naming."""

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.questions.grammar.conditions import passing
from iris_wot.questions.grammar.operands import beside, made, terms_of
from iris_wot.questions.grammar.rankings import ranking_by
from iris_wot.questions.grammar.records import listing
from iris_wot.questions.grammar.rules import before, joined, rule, says
from iris_wot.questions.grammar.shares import part_of
from iris_wot.questions.grammar.verbs import ASKED, BORROWERS
from iris_wot.questions.lexicon import CUSTOMER, Measure
from iris_wot.questions.request import Only, Ranking, Request
from iris_wot.warehouse.terms import Share


def _counts(m: Match) -> list[Request]:
    """All that `how many` may be of: the rows, and the borrowers where the file tells them apart."""
    metrics, flows = m.world.catalog.metrics, m.world.tapes.values()
    whole = (name for name, each in metrics.items() if not (each.where or each.fact in flows))
    names = [name for name in whole if metrics[name].kind in ("count", "distinct")]
    return [Request((Measure(frozenset({name})),)) for name in names] if m.world.headings.of_a_file else []


def _rows(m: Match) -> list[Request]:
    return [each for each in _counts(m) if m.world.records(each.measures[0])]


def _owed(m: Match) -> list[Request]:
    names = m.world.vocabulary.metrics.find((), "outstanding") if m.world.headings.of_a_file else ()
    return [Request((Measure(frozenset({name})),)) for name in names]


@rule("clause", en="how many [of (them | these)] <predicate>", fr="combien [de entre eux] <predicate>")
def how_many_of_the_rows(m: Match, predicate: Request) -> list[Request]:
    """how many have a balance over 2,000"""
    found = (joined(m, rows, predicate, ASKED) for rows in _rows(m) if not m.start)
    return [each for each in found if each]


@rule("counted", en="how many <flag>", fr="combien de <flag>")
def how_many_flagged(m: Match, flag: Pick) -> list[Request]:
    """how many students | how many defaulted
    Beside a count of borrowers, it could be of either.
    """
    counts = _counts(m)
    return [counts[0]._replace(picks=(Only(flag),))] if len(counts) == 1 and m.text.endswith(("s", "ed")) else []


@rule("clause", "(what | quel{|le}) <proportion> <predicate>")
def what_share_of_the_rows(m: Match, predicate: Request) -> list[Request]:
    """what percentage are students"""
    found = (joined(m, share, ASKED) for rows in _rows(m) if (share := part_of(m, rows, predicate)))
    return [each for each in found if each]


@rule("formula", fr="<proportion> <of> [<det>] <phrase> dans <operand>")
def the_share_of_some_records(m: Match, phrase: Request, operand: Request) -> Request | None:
    """part des prêts locatifs dans l'encours"""
    part = Request(picks=phrase.picks, where=phrase.where)
    if len(phrase.measures) != 1 or phrase._replace(measures=()) != part or not m.world.headings.of_a_file:
        return None
    facts = {m.world.catalog.metrics[name].fact for name in operand.measures[0].names}
    return part_of(m, operand, part) if facts == {m.world.records(phrase.measures[0])} else None


@rule(
    "formula",
    en="<limit> (<column> | [<length>] <late>) (rate | ratio)"
    " | <limit> [<length> | <column>] delinquency [rate | ratio]",
)
def a_rate_of_arrears(m: Match, limit: tuple[Amount, ...], column: str = "", length: str = "day") -> list[Request]:
    """60+ day delinquency rate | 30+ DPD rate

    The catalog's delinquency rate is by balance. Any other may as well be by number, so IRIS asks.
    """
    late = m.world.headings.late
    if len(late) != 1 or column not in ("", *late) or length != "day" or limit[0].relation not in (">", ">="):
        return []
    wholes, test = _owed(m) + _rows(m) * (not says(m, "delinquency")), passing(m, late[0], limit)
    return [found for whole in wholes if test and (found := part_of(m, whole, test))]


@rule("selection", en="[<det>] <rank> balances", fr="[<det>] <rank> [des] (encours | soldes)")
def the_largest_balances(m: Match, rank: Ranking) -> Request | None:
    """top 10 balances"""
    owed = _owed(m)
    if len(owed) != 1 or (rank.keep or 0) < 2 or rank.way not in ("first", "big", "high") or before(m, "by", "par"):
        return None
    records = listing(m.world.catalog.metrics[min(owed[0].measures[0].names)].fact)
    return ranking_by(m, records._replace(ranking=rank), owed[0])


@rule("phrase", "[<det>] concentration <breakdown>", en="[<det>] <breakdown:groupings> concentration")
def where_the_book_is(m: Match, breakdown: Request) -> Request | None:
    """concentration by state"""
    found = made(m, [Share(of=term) for owed in _owed(m) for term in terms_of(owed)])
    return found and joined(m, found, breakdown)


@rule(
    "phrase",
    en="<phrase> (of | for) <det> (book | portfolio | pool | loan (book | portfolio))",
    fr="<phrase> (du | de <det>) portefeuille",
)
def of_the_whole_file(m: Match, phrase: Request) -> Request | None:
    """balance of the book

    A share of the book is of its balance, which other rules read.
    """
    shared = says(m, "share", "percentage", "percent", "proportion", "%", "part", "pourcentage")
    return phrase if m.world.headings.of_a_file and not shared and phrase.measures[0].names else None


@rule("phrase", "<phrase> <of> [<det>] <party>")
def an_average_of_the_borrowers(m: Match, phrase: Request) -> Request | None:
    """median balance of the borrowers

    Where the file does not tell them apart, a row is all that there is of one, and the reading says `per record`.
    """
    averaged = says(m, "average", "avg", "mean", "median", "moyen", "moyenne", "mediane")
    unnamed = m.world.headings.of_a_file and not m.world.measure(CUSTOMER).names
    return phrase if averaged and unnamed and says(m, *BORROWERS["en"], *BORROWERS["fr"]) else None


@rule(
    "selection",
    en="[<det>] <integer> <things> (with | <that> <have>) <extreme>",
    fr="[<det>] <integer> <things> (avec | ayant | <that> <have>) <extreme>",
)
def the_records_with_the_most(m: Match, integer: int, things: Request, extreme: Request) -> Request | None:
    """the 5 loans with the biggest balance"""
    fact, rank = m.world.records(things.measures[0]), extreme.ranking
    if not (fact and rank and m.world.headings.of_a_file) or rank.keep or len(extreme.measures) != 1:
        return None
    ranked = joined(m, listing(fact), beside(things), Request(ranking=rank._replace(keep=integer, measure=None)))
    return ranked and ranking_by(m, ranked, extreme._replace(ranking=None))
