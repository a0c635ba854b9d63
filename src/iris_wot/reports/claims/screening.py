"""Sentences that may hold a true number and still say something else: who owes whom, or what came before."""

from iris_wot.reports.claims.claim import Unverifiable
from iris_wot.reports.claims.metrics import PARTIES
from iris_wot.reports.claims.terms import Term, matches, rewrite
from iris_wot.reports.claims.vocabulary import Vocabulary

#: An example, its pattern, and why no rows can settle it.
_BEYOND = (
    (
        "the bank owes A, A is owed, owed to A",
        "house verb? topic debtor | entity verb topic creditor (?! by | to) | (to creditor | creditor to) the? entity",
        "It has the debt the other way round: the data holds what the bank lent or is owed.",
    ),
    (
        "the first decline",
        "(the | a | it | own) ordinal (any | yearly)* move",
        "It counts rises or falls, which cannot be read.",
    ),
    (
        "A overtook B, A became the largest",
        "entity .{0,3} passing the? (entity | ordinal | rank)",
        "It also says how they stood before. Give each period its own clause.",
    ),
    ("demand was 5m", "wanted verb (hedge | at)? (currency | number)", "The data has what was done, and not demand."),
    ("18 large loans", "number quality thing", "It counts a kind of thing that the data does not tell apart."),
)
#: Terms that the lexicon adds for this step alone.
_MARKS = ("debtor", "creditor", "passing", "takings", "outgoing", "wanted")


def screened(terms: list[Term], vocabulary: Vocabulary, stock: bool) -> list[Term]:
    """The terms without their marks. Raises `Unverifiable` for a sentence that the rules would misread."""
    for _, pattern, why in _BEYOND:
        if matches(terms, pattern):
            raise Unverifiable(why)
    taken = matches(terms, "takings" if stock else "house verb* takings")
    if taken and matches(terms, "currency") and not matches(terms, "topic | thing | metric"):
        raise Unverifiable("It speaks of money that came in, and does not name a metric.")
    for at, term in enumerate(terms):
        before = terms[max(0, at - 3) : at]
        filtered = term.kind == "group" and term.value in vocabulary.fixed and term.value not in vocabulary.dimensions
        if filtered and matches(before, "(all | each) (of? the)? $"):
            raise Unverifiable("The data is filtered, so it has no figure for the whole.")
        party = term.value[1] if term.kind == "also" else term.value if term.kind == "thing" else None
        if party in PARTIES and matches(before, "a entity? group? $") and not matches(terms, "average"):
            raise Unverifiable("It speaks of a single customer, account or bank, and the data has only groups.")
        if party == "bank" and matches(before, "thing to $"):
            raise Unverifiable("It speaks of a kind of borrower that the data does not tell apart.")
    if stock and matches(terms, "outgoing"):
        raise Unverifiable("It speaks of money that went out, and the data has only standings at a date.")
    terms = [term for term in terms if term.kind not in _MARKS]
    return terms if matches(terms, "move") else rewrite(terms, "again", lambda found: found.becomes("still"))
