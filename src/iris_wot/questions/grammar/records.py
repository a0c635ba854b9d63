"""Lists of single records, and the largest of them. Whether the user may see them is settled with the whole query."""

from iris_wot.language.grammar import Match
from iris_wot.questions.formulas import Cut
from iris_wot.questions.grammar.operands import beside
from iris_wot.questions.grammar.rankings import ranking_by
from iris_wot.questions.grammar.rules import joined, rule, words
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import Ranking, Request, signed
from iris_wot.warehouse.terms import Records

words("exposures", en="{|single name |large |credit }exposures, names", fr="expositions, grands risques")


def listing(fact: str) -> Request:
    return Request(axes=(Cut.of(Records(fact=fact)),))


@rule("ranked", "[<det>] <rank> [<single>] <things> [<done>]", fr="[<det>] <integer> <things> [<done>] <the> <rank>")
def the_largest_records(
    m: Match, rank: Ranking, things: Request, integer: int | None = None, done: str | None = None
) -> Request | None:
    """the 10 largest loans"""
    whole = joined(m, things, Request(deed=done))
    if not whole or len(whole.measures[0].names) != 1 or rank.way in ("many", "few") or rank.risk:
        return None
    own = m.world.catalog.metrics[min(whole.measures[0].names)]
    senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    grouped = any(edge.category == "dimension" and edge.end == m.end - m.start for edge in senses)
    keep, plural = (
        rank.keep or integer,
        any(
            token.text.endswith("s") and token.text != "plus" and token.text != "gros"
            for token in m.tokens[m.start + 1 : m.end]
        ),
    )
    if grouped or not m.world.records(whole.measures[0]) or not (keep or plural):
        return None
    return joined(m, listing(own.fact), beside(whole), Request(ranking=rank._replace(keep=keep)))


@rule("ranked", "[<det>] <rank> <exposures>", fr="[<det>] <integer> <exposures> <the> <rank>")
def the_largest_exposures(m: Match, rank: Ranking, integer: int | None = None) -> Request | None:
    """largest exposures

    They are to borrowers where the catalog names them, and else single loans.
    """
    catalog, owed = m.world.catalog, m.world.vocabulary.metrics.find((), "outstanding")
    if len(owed) != 1 or rank.way not in ("first", "big", "high"):
        return None
    named = [name for name in catalog.cuts(min(owed)) if m.world.owed_by(name)]
    groups = Request(axes=(named[0],)) if named else listing(catalog.metrics[min(owed)].fact)
    return groups._replace(ranking=Ranking("big", rank.keep or integer))


@rule(
    "axis",
    en="<single> (<things> | record of <things:measure>)",
    fr="<things> <single> | enregistrement individuel de <things:measure>",
)
def by_single_records(m: Match, things: Request) -> Request | None:
    """individual loan"""
    facts = {m.world.catalog.metrics[name].fact for name in things.measures[0].names}
    counted = m.world.records(things.measures[0]) or not things.measures[0].nouns
    return joined(m, listing(facts.pop()), beside(things)) if len(facts) == 1 and counted else None


@rule("clause", en="<show> (every [<single>] | all [<det>] <single>) <things>")
def list_them(m: Match, things: Request) -> Request | None:
    """list every individual loan"""
    return joined(m, things, signed("listed", "whole")) if m.world.records(things.measures[0]) else None


@rule("clause", en="which <things> <predicate>", fr="quel{s|les} <things> <predicate>")
def which_records(m: Match, things: Request, predicate: Request) -> Request | None:
    """which loans are in status D"""
    found = list_them(m, things)
    return found and joined(m, found, predicate, signed("asked"))


@rule("selection", "<ranked> [,] (with | and | avec | et) (their | leur{|s}) <phrase>")
def the_largest_with_their_figures(m: Match, ranked: Request, phrase: Request) -> Request | None:
    """top 20 borrowers with their provisions"""
    owed = m.world.owed_by(ranked.axes[0])
    if not (owed and ranked.ranking and ranked.ranking.way in ("first", "big")) or phrase.picks or phrase.where:
        return None
    return ranking_by(m, ranked, phrase._replace(measures=(Measure(owed), *phrase.measures)))
