"""Figures over time: a change or a growth, a running or rolling total, and an average."""

from dataclasses import replace
from decimal import Decimal
from itertools import pairwise
from typing import Any, Literal

from iris_wot.language.directions import UPWARD, Motion, Way
from iris_wot.language.grammar import Match
from iris_wot.language.numbers import Amount, Relation
from iris_wot.questions.formulas import term_of
from iris_wot.questions.grammar.operands import as_amounts, beside, is_bare, made, terms_of
from iris_wot.questions.grammar.rules import QUESTIONS, joined, phrasing, rule, says, words
from iris_wot.questions.grammar.selections import selecting
from iris_wot.questions.grammar.thresholds import bounded
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.lexicon import OF_A_SUM
from iris_wot.questions.request import Ranking, Request, signed
from iris_wot.warehouse.periods import MONTHS, Grain
from iris_wot.warehouse.terms import Aggregate, Average, Change, Running, Term

Kind = Literal["change", "growth"]
_MIRRORED: dict[str, Relation] = {">": "<", ">=": "<=", "<": ">", "<=": ">="}

words(
    "delta",
    "growth",
    en="growth{| rate| rates}, rate of {growth|change}, "
    "{percentage|percent|%|relative} {growth|change|increase|rise|gain}",
    fr="croissance{| relative}, taux de {croissance|variation|progression|évolution}, variation relative, progression",
)
words(
    "delta",
    "change",
    en="{absolute|net} {change|growth|increase}, increase, rise, delta",
    fr="variation {absolue|nette}, hausse, augmentation",
)
words("fastest", "high", en="fastest, quickest, most {quickly|rapidly}", fr="plus {vite|rapide|rapidement}")
words("fastest", "low", en="slowest", fr="moins {vite|rapide}, plus {lente|lentement}")
words("gains", Motion("high"), en="gain{|s|ed}, add{|s|ed}", fr="gagn{é|e|ent}")
words("gains", Motion("low"), en="los{e|es|t}, shed{|s}", fr="perd{u||ent}")
words("movements", Motion("high"), en="rises, increases, gains, jumps", fr="hausses, augmentations")
words("movements", Motion("low"), en="falls, decreases, declines, drops, reductions", fr="baisses, diminutions, reculs")
words("movements", Motion("bad"), en="deteriorations", fr="dégradations")
words(
    "adjunct",
    signed("absolute"),
    en="in {points|percentage points|basis points|bp|bps|pp|absolute terms}",
    fr="en {points|points de pourcentage|points de base|valeur absolue|absolu}",
)
words("rolling", en="rolling, trailing, moving", fr="glissant{|e|s|es}")


def changed(m: Match, operand: Request, *kinds: Kind, yearly: bool = False) -> Request | None:
    """A rate changes in points. `Loan growth` is of the balance, and `growth in loans` of that or of their number."""
    own, amounts = terms_of(operand), as_amounts(m, operand)
    if is_bare(operand) and not operand.measures[0].deed and amounts != operand:
        attributive = not says(m, "loans", "prets", "credits") and m.world.is_stock(amounts.measures[0])
        own = [*(() if attributive else own), *terms_of(amounts)]
    if m.world.unit(operand.measures[0].names) == "percent" and not says(m, "percentage", "percent", "%", "relative"):
        kinds = ("change", "growth") if kinds == ("growth",) else ("change",)
    found = [Change(op=kind, of=term, against="year" if yearly else "previous") for term in own for kind in kinds]
    return made(m, found, beside(operand))


@rule(
    "formula",
    en="<delta> (in | of) <operand> [<earlier:on_the_year>] | <operand> <delta>",
    fr="<delta> [<stepwise>] <of> <operand> [<earlier:on_the_year>]",
)
def a_growth(
    m: Match, delta: Kind, operand: Request, stepwise: Request | None = None, earlier: bool = False
) -> Request | None:
    """deposit growth | croissance des dépôts"""
    found = changed(m, operand, delta, yearly=earlier)
    return found and joined(m, found, stepwise)


@rule(
    "formula",
    en="[<kind:sort_of_move>] <movement> (in | of) <operand>",
    fr="[pourcentage de] <movement> <of> <operand>",
)
def a_fall(m: Match, movement: Motion, operand: Request, kind: Kind = "change") -> Request | None:
    """percentage decline in branches"""
    if movement != Motion("low"):
        return None
    found = changed(m, operand, "growth" if m.tokens[m.start].text == "pourcentage" else kind)
    return found and joined(m, found, signed("fall"))


@rule("formula", en="<currency> (change | <delta>) (in | of) <operand>")
def a_change_in_money(m: Match, currency: str, operand: Request) -> Request | None:
    """dollar change in deposits"""
    catalog = m.world.catalog
    fits = catalog.currency in currency and {catalog.metrics[n].unit for n in operand.measures[0].names} == {"money"}
    return (
        changed(m, operand, "change")
        if fits and not says(m, "rate", "percentage", "percent", "%", "relative")
        else None
    )


words("on_the_year", True, en="on a year earlier", fr="sur douze mois")


@rule("formula", en="<operand> <stepwise> <delta>")
def a_step_before_its_growth(m: Match, operand: Request, stepwise: Request, delta: Kind) -> Request | None:
    """deposits YoY growth"""
    return a_growth(m, delta, operand, stepwise)


@rule("afterword", "[<the>] [<stepwise>] <delta> [<stepwise>]", en="as [a] [<stepwise>] <delta>", fr="en <delta>")
def its_growth(m: Match, delta: Kind, **parts: Any) -> Request | None:
    """as a growth rate"""
    if (
        m.start
        and m.tokens[m.start - 1].text.isalnum()
        and not says(m, "as", "en")
        and m.tokens[m.start - 1].text not in ("and", "et", "about")
    ):
        return None  # `loan growth` is one measure
    return joined(m, signed("change", "relative" if delta == "growth" else "absolute"), *parts.values())


def ranked_by_it(found: Request | None, way: Way, least: bool = False) -> Request | None:
    """The biggest fall is the lowest change."""
    order: Way = way if way in ("good", "bad") else "high" if (way in UPWARD) != least else "low"
    return found and found._replace(ranking=Ranking(order, measure=found.measures[0]))


@rule(
    "greatest_move",
    en="(<superlative> | sharpest | steepest) [<stepwise>] [<kind:sort_of_move>] (<movement>"
    " | <movement:movements>) (in | of) <operand>"
    " | (<superlative> | sharpest | steepest) <operand> (<movement> | <movement:movements>)",
    fr="<superlative> (<movement> | <movement:movements>) <of> <operand>"
    " | (<movement> | <movement:movements>) <of> <operand> <the> <superlative>",
)
def the_biggest_rise(
    m: Match,
    movement: Motion,
    operand: Request,
    superlative: Ranking | None = None,
    stepwise: Request | None = None,
    kind: Kind = "change",
) -> Request | None:
    """biggest rise in default rate"""
    if says(m, "growth", "croissance", "progression") or (superlative and superlative.way not in ("high", "big")):
        return None
    found = ranked_by_it(changed(m, operand, kind), movement.way)
    return found and joined(m, found, stepwise)


words("sort_of_move", "growth", en="percentage, percent, %, relative")
words("sort_of_move", "change", en="absolute")


@rule(
    "greatest_move",
    en="<fastest> [<stepwise>] (growth (in | of) <operand> | <operand> growth)",
    fr="<superlative> (croissance | progression) <of> <operand> | croissance <of> <operand> <the> <fastest>",
)
def the_fastest_growth(
    m: Match,
    operand: Request,
    fastest: Way = "high",
    superlative: Ranking | None = None,
    stepwise: Request | None = None,
) -> Request | None:
    """fastest deposit growth"""
    found = ranked_by_it(changed(m, operand, "growth"), superlative.way if superlative else fastest)
    return found and joined(m, found, stepwise)


phrasing("extreme", "the_greatest_move", "the biggest rise in default rate", "[<the>] <greatest_move>")


@rule("selection", "[<the>] [<integer>] <greatest_move>")
def the_greatest_moves(m: Match, greatest_move: Request, integer: int | None = None) -> Request | None:
    """the 3 biggest falls in amount lent"""
    assert greatest_move.ranking
    senses = QUESTIONS.compiled(m.language).lexicon.edges(m.tokens[m.start : m.end])
    several = any(edge.category == "movements" for edge in senses)
    keep = integer or (None if several else 1)
    return greatest_move._replace(ranking=greatest_move.ranking._replace(keep=keep)) if integer != 0 else None


@rule("most_moved", "[<the>] (<most> | <fastest>)")
def most_or_fastest(m: Match, most: Way = "high", fastest: Way | None = None) -> tuple[tuple[Kind, ...], bool] | None:
    """the most | fastest"""
    return (("growth",), fastest == "low") if fastest else (("change", "growth"), False) if most == "high" else None


@rule(
    "does",
    en="[<do>] <moves> (<most_moved> (in | on) <operand> | <operand> <most_moved>) | (saw"
    " | had) <operand> <moves> <most_moved>",
    fr="<do> <the> <most_moved> <moves> en <operand> | <do> vu <operand> <most_moved> <moves>",
)
def moved_the_most(
    m: Match, moves: Motion, most_moved: tuple[tuple[Kind, ...], bool], operand: Request
) -> Request | None:
    """grew fastest in deposits

    `The most` may be in money or in percent, so IRIS asks.
    """
    kinds, least = most_moved
    rate = m.world.unit(operand.measures[0].names) == "percent"
    return ranked_by_it(changed(m, operand, *(("change",) if rate else kinds)), moves.way, least)


@rule(
    "does",
    en="[<do>] <gains> [the] most [in] <operand>",
    fr="<do> (<gains> le plus | le plus <gains>) (de | en) <operand>",
)
def lost_the_most(m: Match, gains: Motion, operand: Request) -> Request | None:
    """lost the most deposits"""
    happens = operand.measures[0].deed or not m.world.is_stock(operand.measures[0])
    return None if happens and operand.measures[0].nouns else ranked_by_it(changed(m, operand, "change"), gains.way)


@rule("clause", en="<counted> <do> <scope> <gains>", fr="<counted> <scope> <do> <echo> {perdu|gagné}{|e|s|es}")
def how_many_it_gained(m: Match, counted: Request, scope: Request) -> Request | None:
    """how many branches did Truist lose

    Of a stock, it is the net change, with its sign. What was `added` may be the new ones alone.
    """
    stock = len(counted.measures) == 1 and m.world.is_stock(counted.measures[0]) and scope.picks
    found = changed(m, counted, "change") if stock and not says(m, "add", "added") else None
    return found and joined(m, found, scope, ASKED, signed("fall"))


@rule("selection", "<ranked> <on> [<kind:sort_of_move>] <movement> (in | <of>) <operand>")
def the_top_by_their_fall(
    m: Match, ranked: Request, movement: Motion, operand: Request, kind: Kind = "change"
) -> Request | None:
    """top 3 regions by decline in lending"""
    top = ranked.ranking
    if movement != Motion("low") or not top or top.way != "first" or top.measure:
        return None
    found = changed(m, operand, kind)
    return found and joined(m, found, ranked._replace(ranking=top._replace(way="low", measure=found.measures[0])))


@rule(
    "feat",
    en="<operand> [<do>] <moves> <most_moved>",
    fr="<operand> <do> <most_moved> <moves> | <operand> <do> <moves> <most_moved>",
)
def it_moved_the_most(m: Match, operand: Request, moves: Motion, most_moved: Any) -> Request | None:
    """deposits grew fastest"""
    return moved_the_most(m, moves, most_moved, operand)


@rule(
    "clause",
    en="((in | for) <which> <some_groups> <do> | <which> <some_groups> 's | where <do>) <operand> <moves> <most_moved>",
    fr="(dans <which> <some_groups> | où) <operand> <do> <echo> (<most_moved> <moves> | <moves> <most_moved>)",
)
def where_it_moved_the_most(
    m: Match, operand: Request, moves: Motion, most_moved: Any, some_groups: tuple[Request, int | None] = (Request(), 1)
) -> Request | None:
    """in which region did the default rate rise the most"""
    found = moved_the_most(m, moves, most_moved, operand)
    return found and selecting(m, some_groups, found, ASKED, doer=False)


@rule("selection", en="[<det>] [top] [<integer>] <fastest> (growing | <moves>) <some_groups> <on> <operand>")
def the_fastest_growing(
    m: Match,
    fastest: Way,
    some_groups: tuple[Request, int | None],
    operand: Request,
    integer: int | None = None,
    moves: Motion | None = None,
) -> Request | None:
    """5 fastest growing states by deposits"""
    found = moved_the_most(m, moves or Motion("high"), (("growth",), fastest == "low"), operand)
    return found and selecting(m, (some_groups[0], integer or some_groups[1]), found, doer=False)


@rule(
    "test",
    en="<operand> [<do>] <moves> [[by] <limit>]",
    fr="<operand> [<do>] <moves> [[de] <limit>]",
)
def moved_by_so_much(m: Match, operand: Request, moves: Motion, limit: tuple[Amount, ...] = ()) -> Request | None:
    """deposits grew by more than 5% | the default rate rose

    `A rate rose by 5%` may be in points or relative, and `fell by less than 5%` may leave out those that rose.
    """
    worse = {m.world.catalog.metrics[name].worse for name in operand.measures[0].names}
    if moves.pace or (moves.way in ("good", "bad") and worse not in ({"high"}, {"low"})):
        return None
    up = (moves.way == "bad") == (worse == {"high"}) if moves.way in ("good", "bad") else moves.way in UPWARD
    (amount, *more) = limit or (Amount(Decimal(0), relation=">"),)
    rate = m.world.unit(operand.measures[0].names) == "percent"
    if more or amount.relation not in (">", ">=") or (rate and amount.value and amount.unit != "points"):
        return None
    found = changed(m, operand, "growth" if amount.unit == "percent" else "change")
    own = amount if up else replace(amount, value=0 - amount.value, relation=_MIRRORED[amount.relation])
    return found and bounded(found, (own,))


@rule(
    "does",
    en="[<do>] <moves> (<operand> by <limit> | by <limit> in <operand>) | [<do>] <moves:gains> <limit> [in"
    " | of] <operand>",
)
def moved_it_by_so_much(m: Match, operand: Request, moves: Motion, limit: tuple[Amount, ...]) -> Request | None:
    """grew deposits by more than 5%"""
    return (
        moved_by_so_much(m, operand, moves, limit) if m.world.is_stock(operand.measures[0]) or says(m, "by") else None
    )


@rule("does", fr="<do> vu <operand> <moves> [<limit>]")
def saw_it_move(m: Match, operand: Request, moves: Motion, limit: tuple[Amount, ...] = ()) -> Request | None:
    """ont vu leurs dépôts baisser"""
    return moved_by_so_much(m, operand, moves, limit)


@rule(
    "clause",
    en="([by] what (percentage | percent | %) | how (fast | quickly)) <do> <phrase> (<moves> | change)",
    fr="de quel pourcentage <phrase> <do> <echo> (<moves> | varié)",
)
def by_what_percentage(m: Match, phrase: Request) -> Request | None:
    """by what percentage did lending grow"""
    found = changed(m, phrase, "growth") if len(phrase.measures) == 1 else None
    return found and joined(m, found, ASKED)


@rule("formula", en="running (total | sum) of <operand> | running <operand>", fr="cumul progressif <of> <operand>")
def a_running_total(m: Match, operand: Request) -> Request | None:
    """running total of cards issued"""
    bare = is_bare(operand) and not says(m, "total", "sum", "cumul")  # `running loans` have not ended
    return None if bare else made(m, [Running(of=term) for term in terms_of(operand)], beside(operand))


phrasing(
    "measure",
    "cumulated",
    "cumul des décaissements",
    en="cumulative (total | sum) of [<det>] <measure> | (cumulated | accumulated) <measure>",
    fr="cumul [<stepwise>] <of> [<det>] <measure> | <measure> (cumulé{|e} | cumulatif)",
    adds=signed("running"),
)
words(
    "adjunct",
    signed("running"),
    en="cumulative{|ly}, {ac|}cumulated, on a cumulative basis, as a {running|cumulative} total",
    fr="en cumul{|é}, de {façon|manière} cumulée, cumulativement",
)


@rule(
    "window",
    en="<rolling> <integer> <grain> | <integer> <grain> <rolling>",
    fr="sur <integer> <grain> <rolling> | <rolling> sur <integer> <grain>",
)
def a_rolling_window(m: Match, integer: int, grain: Grain) -> int | None:
    """rolling 12-month"""
    return integer * MONTHS[grain] if 0 < integer * MONTHS[grain] <= 120 else None


@rule(
    "formula",
    en="<window> [(total | sum) of] <operand> | <operand> [,] (on a <window> basis | (as"
    " | over) a <window> (total | sum | window))",
    fr="(cumul | somme | total) <window> <of> <operand> | [(cumul | somme) <of>] <operand> [,] [en (cumul"
    " | somme)] <window>",
)
def a_rolling_total(m: Match, window: int, operand: Request) -> Request | None:
    """rolling 12-month amount lent"""
    return made(m, [Running(of=term, months=window) for term in terms_of(operand)], beside(operand))


@rule(
    "formula",
    en="<mean> (<stepwise> | per <grain> of) <operand> | <stepwise> <mean> [of] <operand> | <mean> <operand> (per"
    " | a) <grain>",
    fr="moyenne (<stepwise> | par <grain>) <of> <operand> | <operand> (<stepwise> <mean> | <mean> par <grain>)",
)
def an_average_per_step(
    m: Match, operand: Request, stepwise: Request | None = None, grain: Grain | None = None
) -> Request | None:
    """average monthly lending

    Of a stock, `monthly average` could as well be each month's own.
    """
    per = grain or (stepwise and not stepwise.signs and stepwise.grain)
    flow = not m.world.is_stock(operand.measures[0]) and all(
        m.world.catalog.metrics[n].additive for n in operand.measures[0].names
    )
    exact = says(m, "per", "par") and m.tokens[m.start + 1].text in ("per", "par")
    if not per or operand.grain or not (flow or exact):
        return None
    return made(m, [Average(of=term, per=per) for term in terms_of(operand)], beside(operand))


@rule("formula", en="<mean> (<stepwise> | <grain> end) <operand>")
def an_average_of_snapshots(
    m: Match, operand: Request, stepwise: Request | None = None, grain: Grain | None = None
) -> Request | None:
    """average yearly number of branches

    Where a stock is known once in each such step, no step has an average of its own.
    """
    per = grain or (stepwise and not stepwise.signs and stepwise.grain)
    catalog, names = m.world.catalog, operand.measures[0].names
    if not per or operand.grain or is_bare(operand) or not m.world.is_stock(operand.measures[0]):
        return None
    known = [m.world.source.coverage[catalog.metrics[name].fact].snapshots for name in names]
    gaps = {round((later - day).days / 30.44) for days in known for day, later in pairwise(days)}
    fits = gaps == {MONTHS[per]} and all(catalog.metrics[name].additive for name in names)
    return made(m, [Average(of=term) for term in terms_of(operand)], beside(operand)) if fits else None


@rule(
    "formula",
    en="<mean> [over time] [of] <operand>",
    fr="moyenne [dans le temps] <of> <operand> | <operand> <mean>",
)
def an_average_over_time(m: Match, operand: Request) -> Request | None:
    """average outstanding balance

    Of a sum that is not called a total, it may also be each record's. `Over Q3` then tells, or IRIS asks.
    """
    catalog, names = m.world.catalog, sorted(operand.measures[0].names)
    if not m.world.is_stock(operand.measures[0]) or is_bare(operand) or operand.grain:
        return None
    if (operand.has(Aggregate) or says(m, "per", "par")) and not says(m, "time", "temps"):
        return None
    lasting = {
        fact for fact, covered in m.world.source.coverage.items() if covered.snapshots[1:] or says(m, "time", "temps")
    }
    dated = [name for name in names if catalog.metrics[name].fact in lasting]
    found: list[Term] = [Average(of=term_of(name)) for name in dated]
    if not says(m, "total", "time", "temps"):
        found += [
            Aggregate(op="mean", of=name) for name in names if name in catalog.columns_of(catalog.metrics[name].fact)
        ]
    whole = made(m, found, beside(operand))
    whole = whole and whole._replace(measures=(whole.measures[0]._replace(aspects=frozenset({OF_A_SUM})),))
    return whole and joined(m, whole, signed("over") if says(m, "time", "temps") else None)
