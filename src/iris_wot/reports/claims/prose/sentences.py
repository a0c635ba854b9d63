"""Whole sentences and headings. `CLAIMS` is the whole grammar."""

from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.reports.claims.prose.clauses import Clause
from iris_wot.reports.claims.prose.echoes import ECHOES
from iris_wot.reports.claims.prose.said import (
    NOTHING,
    Ref,
    Said,
    Saids,
    continuing,
    filled,
    merged,
)

CLAIMS = Grammar(ECHOES)
rule, words = CLAIMS.rule, CLAIMS.words


@rule(
    "clauses",
    "<clause> | <clauses> (; | : | [,] <but> | ; <aside_word> ,) <clause>",
    en="(although | while | whereas) <clauses> , <clause>",
)
def side_by_side(m: Match, clause: Clause, clauses: Clause | None = None) -> list[Clause]:
    """Prague lent CZK 2.68m, while south Bohemia granted 11 loans"""
    if clauses is None:
        return [clause]
    before = clauses.last.of

    def joined(source: Ref) -> Clause:
        def fill(said: Said) -> Said:
            own = said.of.pronoun or said.of.that
            return continuing(said, _antecedent(clauses, said)) if own else said._replace(of=filled(said.of, source))

        return clause._replace(saids=clauses.saids + tuple(map(fill, clause.saids)), frame=clauses.frame)

    # A clause that names no group, or no time, may mean the whole or those of the clause before.
    frame = (
        clauses.frame._replace(time=before.time) if clauses.last.change and clause.saids[0].change else clauses.frame
    )
    carried = before.measure if not clause.saids[0].of.named and before.named else NOTHING
    return list(
        dict.fromkeys(joined(merged(carried, each)) for each in (frame, Ref(keys=before.keys, time=before.time)))
    )


@rule("clauses", en="<clauses> , (with | when | where) <clause>", fr="<clauses> , (où | avec) <clause>")
def with_a_clause_of_its_own(m: Match, clauses: Clause, clause: Clause) -> Clause:
    """lending came to CZK 30.7m, with Prague contributing CZK 2.68m"""
    source = Ref(*clauses.last.of[:4], keys=clauses.last.of.keys, time=clauses.last.of.time)
    if clauses.last.change and not source.time:
        raise Unfit
    saids = (said._replace(of=filled(said.of, source)) for said in clause.saids)
    return clause._replace(saids=(*clauses.saids, *saids), frame=clauses.frame)


def _antecedent(clause: Clause, said: Said) -> Ref:
    first = clause.saids[0]
    ref = first.of._replace(
        also=(), only=None, role=None, time=clause.frame.time, place=None if first.kind == "place" else first.of.place
    )
    return ref.unmeasured if ref.party or (said.of.fits and not ref.metrics) else ref


@rule("sentence", "[<bullet>] [<aside_word> [,] | <noting>] <clauses> [. | !]")
def a_sentence(m: Match, clauses: Clause) -> Saids:
    """However, Prague lent CZK 2.68m."""
    return clauses.saids


words(
    "noting",
    en="{note|we note|it is worth noting|it should be noted} that, the {data|figures|table} {show|shows} that",
    fr="{notons|on note|il est à noter} que",
)
words("bullet", None, "-, •, #, ##, ###")


@rule(
    "heading",
    "<data> | <heading> ((, | : | -) <time> | \\( <time> \\) | [,] (by | par | <and> [by | par]) <kind> | [,] "
    "<setting> | [,] (<and> | with | avec) <data>)",
    en="(change | trend | breakdown) (in | of) <data> | <standing> <kind> | in detail",
    fr="(évolution | répartition) <of> <data> | <standing> [des] <kind> | en détail",
)
def a_heading(m: Match, data: Ref = NOTHING, heading: bool = True, setting: Ref = NOTHING) -> bool | None:
    """Amount disbursed by region, 1997"""
    return (
        None
        if any(ref.also or ref.place or ref.tally or ref.facet == "growth" for ref in (data, *data.parts, setting))
        else True
    )


@rule("sentence", "[<bullet>] <heading> [. | :]")
def a_heading_alone(m: Match) -> Saids:
    """Default rate by region"""
    return ()
