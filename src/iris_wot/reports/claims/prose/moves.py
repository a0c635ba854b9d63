"""Sentences on a migration or a roll-forward. Only words that say which move or which line are read as one."""

from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.language.names import Pick
from iris_wot.reports import shapes
from iris_wot.reports.claims.claim import Claim, Subject
from iris_wot.reports.claims.prose.amounts import Number
from iris_wot.reports.claims.prose.echoes import ECHOES
from iris_wot.warehouse.result import DataSummary
from iris_wot.warehouse.terms import CLOSED, FROM, LINE, NEW, TO, Moved

MOVES = Grammar(ECHOES)
rule, words = MOVES.rule, MOVES.words

Claims = tuple[Claim, ...]
#: A move's two ends. One that is empty is any.
Move = tuple[str, str]

words("line_name", "transfers", en="net transfers", fr="transferts nets")
words("line_name", "written_off", en="write-offs", fr="passages en pertes")


@rule(
    "move",
    en="(moved | migrated | went | rolled) from (<start:name> | <start:code>) to (<end:name> | <end:code>)",
    fr="(passent | sont passé{s|es}) de (<start:name> | <start:code>) (à | vers) (<end:name> | <end:code>)",
)
def moved_between(m: Match, start: Pick, end: Pick) -> Move | None:
    """moved from Stage 1 to Stage 2"""
    one, other = _one(start), _one(end)
    return (one, other) if one and other and one != other else None


@rule("move", en="(stayed | remained) in (<name> | <name:code>)", fr="restent en (<name> | <name:code>)")
def staying(m: Match, name: Pick) -> Move | None:
    """stayed in Stage 3"""
    return (own, own) if (own := _one(name)) else None


words("move", (NEW, ""), en="entered the book", fr="entrent dans le portefeuille")
words("move", ("", CLOSED), en="left the book", fr="sortent du portefeuille")


@rule(
    "sentence",
    en="<num> [of [the]] <followed> <move> [, a migration rate of <rate:num>] [.]",
    fr="<num> [de] <followed> <move> [, soit un taux de migration de <rate:num>] [.]",
)
def so_much_moved(m: Match, num: Number, followed: str, move: Move, rate: Number | None = None) -> Claims | None:
    """40 loans moved from Stage 2 to Stage 3, a migration rate of 6.86%."""
    summary = _only_part(m)
    term, of = shapes.term_of(summary.catalog, followed), Subject()
    if not isinstance(term, Moved) or not {FROM, TO} <= set(summary.dimensions):
        return None
    if "" in move and (term.start or term.end or rate):
        raise Unfit("The data holds only some of the moves.")
    for name, key in zip((FROM, TO), move, strict=True):
        of = of.at(name, key) if key else of
    twin = term.model_copy(update={"op": "move_rate"})
    rates = [name for name in summary.metrics if shapes.term_of(summary.catalog, name) == twin]
    if rate and not rates:
        raise Unfit("This run did not fetch the migration rate.")
    return _said(followed, of, num), *([_said(rates[0], of, rate)] if rate else [])


@rule("line_name", en="new <records>", fr="entrées de <records>")
def the_new(m: Match) -> str:
    """new loans"""
    return "new"


@rule("line_name", en="closed <records>", fr="sorties de <records>")
def the_closed(m: Match) -> str:
    """closed loans"""
    return "closed"


words("way_of_line", "increases", en="increases", fr="hausses")
words("way_of_line", "decreases", en="decreases", fr="baisses")


@rule("line_name", en="<way_of_line> on existing <records>", fr="<way_of_line> sur <records> en portefeuille")
def on_those_that_stayed(m: Match, way_of_line: str) -> str:
    """decreases on existing loans"""
    return way_of_line


@rule("more_lines", "(, | <and>) [les] <line_name> [pour] <num> [<more_lines>]")
def further_lines(
    m: Match, line_name: str, num: Number, more_lines: tuple[tuple[str, Number], ...] = ()
) -> tuple[tuple[str, Number], ...]:
    """and write-offs −€1m"""
    return (line_name, num), *more_lines


@rule(
    "sentence",
    en="<line_name> contributed <num> [<more_lines>] [.]",
    fr="les <line_name> contribuent pour <num> [<more_lines>] [.]",
)
def lines_contributed(
    m: Match, line_name: str, num: Number, more_lines: tuple[tuple[str, Number], ...] = ()
) -> Claims | None:
    """New loans contributed €30m and write-offs −€1m."""
    summary = _only_part(m)
    rolled = [name for name in summary.metrics if shapes.movement(summary.catalog, name) == "roll_forward"]
    if len(rolled) != 1:
        return None
    lines = ((line_name, num), *more_lines)
    if any(number.amount.value > 0 and line in ("decreases", "closed", "written_off") for line, number in lines):
        raise Unfit("That line takes away from the stock. Give it its sign.")
    return tuple(_said(rolled[0], Subject().at(LINE, line), number) for line, number in lines)


def _only_part(m: Match) -> DataSummary:
    if len(m.world.parts) != 1:
        raise Unfit("It does not say which part of the document it is about.")
    summary: DataSummary = m.world.parts[0].summary
    return summary


def _one(pick: Pick) -> str:
    """A name is a value at either end, and the sentence says which."""
    return pick.values[0].name if pick.dimension in (FROM, TO) and len(pick.values) == 1 else ""


def _said(metric: str, of: Subject, number: Number) -> Claim:
    return Claim("value", metric, number.amount, of, figure=number.cite)
