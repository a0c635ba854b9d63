"""Columns that say yes or no. A flag's name stands for the records that have it: `secured loans`."""

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.questions.grammar.rules import joined, rule
from iris_wot.questions.request import Only, Request


def _is_an_axis(m: Match) -> bool:
    """`By secured` is a breakdown, and `secured is 0` or `secured no` names a value."""
    lead = m.tokens[m.start - 1].text if m.start else ""
    after = [edge.category for edge in m.world.vocabulary.edges(m.tokens[m.end : m.end + 3]) if not edge.start]
    return "code" in after or (lead in ("by", "par", "per", "each") and not {"thing", "metric"} & {*after})


@rule("groups", "<flag>", en="(flagged | marked) [as] <flag> | <flag> flagged", fr="marqué{|e|s|es} <flag>")
def those_flagged(m: Match, flag: Pick) -> Pick | None:
    """secured"""
    return None if _is_an_axis(m) else flag


@rule("things", fr="<things> (de | en | à | avec | non) <flag> | <things> sans <flag>")
def things_flagged(m: Match, things: Request, flag: Pick) -> Request | None:
    """prêts non garantis"""
    return joined(m, things, Request(picks=(Only(flag, _denies(m)),)))


@rule("things", en="<things> (with | without) [<a>] <flag>")
def things_with_a_flag(m: Match, things: Request, flag: Pick) -> Request | None:
    """loans without RealEstate"""
    return None if _is_an_axis(m) else things_flagged(m, things, flag)


def _denies(m: Match) -> bool:
    last = max(
        edge.end - edge.start
        for edge in m.world.vocabulary.edges(m.tokens[m.start : m.end])
        if edge.category == "flag" and edge.end == m.end - m.start
    )
    return any(
        token.text in ("non", "sans", "without") for token in m.tokens[max(m.start, m.end - last - 2) : m.end - last]
    )


@rule("measure", fr="<money> non <flag>")
def an_amount_not_flagged(m: Match, money: Request, flag: Pick) -> Request | None:
    """encours non garanti"""
    return joined(m, money, Request(picks=(Only(flag, True),)))


@rule("things", "<flag>")
def flagged_by_their_name(m: Match, flag: Pick) -> list[Request]:
    """group loans
    Where the flag's own name ends in what it is said of.
    """
    last = m.world.vocabulary.metrics.edges(m.tokens[m.end - 1 : m.end]) if m.end - m.start > 1 else ()
    things = (m.world.measure(edge.value) for edge in last if edge.category == "thing")
    return [Request((each,), picks=(Only(flag),)) for each in things if m.world.records(each)]
