"""Whole sentences and headings. `CLAIMS` is the whole grammar."""

from iris_wot.language.grammar import Grammar, Match, Unfit
from iris_wot.reports.claims.prose.clauses import Clause
from iris_wot.reports.claims.prose.moves import MOVES
from iris_wot.reports.claims.prose.said import NOTHING, Ref, Said, Saids, continuing, filled, merged

CLAIMS = Grammar(MOVES)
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
            return (
                continuing(said, _antecedent(clauses, said, source))
                if own
                else said._replace(of=filled(said.of, source))
            )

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


def _antecedent(clause: Clause, said: Said, source: Ref) -> Ref:
    first = clause.saids[0]
    ref = first.of._replace(
        also=(), only=None, role=None, time=source.time, place=None if first.kind == "place" else first.of.place
    )
    return ref.unmeasured if ref.party or (said.of.fits and not ref.metrics) else ref


@rule("sentence", "[<bullet>] [<aside_word> [,] | <noting>] <clauses> [. | !]")
def a_sentence(m: Match, clauses: Clause) -> list[Saids]:
    """However, Prague lent CZK 2.68m.

    In `granted 18 loans and lent CZK 2.68m in 1997`, the date may be of both.
    """
    saids, time = clauses.saids, clauses.last.of.time
    closes = time and time.kind == "at" and clauses.last.kind != "place"
    if not closes or any(token.text in (",", ";") for token in m.tokens[m.start : m.end]):
        return [saids]
    dated = (
        said if said.of.dated or said.of.place else said._replace(of=said.of._replace(time=time)) for said in saids
    )
    return list(dict.fromkeys([saids, tuple(dated)]))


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
    refs = (data, *data.parts, setting)
    claims = any(ref.also or ref.place or ref.tally or ref.only or ref.facet == "growth" for ref in refs)
    return (
        None if claims or any(t.text in ("every", "everywhere", "chaque") for t in m.tokens[m.start : m.end]) else True
    )


@rule("sentence", "[<bullet>] <heading> [. | :]")
def a_heading_alone(m: Match) -> Saids:
    """Default rate by region"""
    return ()
