"""Breakdowns, by a dimension or over time. An `axis` is either."""

from iris_wot.language.grammar import Match
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.request import Request, Span, signed
from iris_wot.warehouse.catalog import PERIOD
from iris_wot.warehouse.periods import Grain


def stepping(grain: Grain) -> Request:
    return Request(axes=(PERIOD,), grain=grain)


@rule(
    "axis",
    "<dimension>",
    en="(different | various | individual) <dimension> | <party> ['s] <dimension> | <dimension> of [the] <party>",
)
def a_dimension(m: Match, dimension: Axis) -> Request:
    """region"""
    return Request(axes=(dimension.name,))


@rule("axis", "<grain>", en="<kind_of_year> | calendar <grain> | <grain> end")
def a_step(m: Match, grain: Grain = "year", kind_of_year: bool | None = None) -> Request | None:
    """quarter | calendar year"""
    calendar = kind_of_year is False or m.tokens[m.start].text == "calendar"
    if calendar and grain != "month" and m.world.catalog.fiscal_year_start != 1:
        return None
    return joined(m, stepping(grain), signed("end") if m.tokens[m.end - 1].text == "end" else None)


phrasing(
    "axes",
    "several_axes",
    "region and duration | region x gender",
    "[<det>] <axis> [(, | [,] <and> | x | × | /) [<by>] <axes>]",
    en="[<det>] <axis> [,] ([and] then [<by>] | and , within that , <by>) <axes> | both <axes>",
    fr="<axis> [,] puis <by> <axes>",
)

words("by", en="by, according to", fr="par, selon, en fonction {de|du|des}, suivant")
words("by", Request(roles=frozenset({("per", "")})), en="per")
words(
    "split",
    en="split{| out| up}, {broken|break it|break that|break this|break them} {down|out|up}, grouped, segmented, "
    "sliced, "
    "cut, divided, distributed, spread, {split|group|slice} {it|that|this|them}, {|a |with a }breakdown, group, "
    "disaggregated, shown, listed",
    fr="{ventilé|réparti|détaillé|croisé|regroupé|décomposé}{|e|s|es}, ventilation, répartition, "
    "{ventile|détaille}{r|z}",
)

phrasing(
    "breakdown",
    "by_some_axes",
    "by region | broken down by duration | for each year",
    "[<split>] <by> [<each>] <axes> | [<at> | <of> | to | from] <each> [of the | combination of] <axes>",
    en="<split> (across | between | among | over | into) <axes>"
    " | (one | a) (row | line | figure) (per | for each) <axes>"
    " | (at | on) [the | a] <axis> (level | basis) | one <axis> at a time",
    fr="(un | une) (ligne | chiffre) par <axes> | au niveau <of> <axes>",
)


@rule(
    "breakdown",
    en="(across | between | among) [<det>] [different | various] <dimension>",
    fr="entre [<det>] <dimension>",
)
def across_groups(m: Match, dimension: Axis) -> Request | None:
    """across the regions"""
    return Request(axes=(dimension.name,)) if dimension.plural else None


@rule(
    "breakdown",
    "<axis> (<by> | x | ×) <other:axis> | <axis> <and> <other:axis> (wise | level)",
    en="<axis> wise | [from] <axis> to <other:axis>",
    fr="de <axis> en <other:axis>",
)
def one_by_another(m: Match, axis: Request, other: Request | None = None) -> Request | None:
    """region by region | duration x gender"""
    words = {token.text for token in m.tokens[m.start : m.end]}
    crossed = words & {"x", "×", "wise", "level"}
    return joined(m, axis, other) if crossed or axis == other else None


phrasing(
    "adjunct",
    "broken_down",
    "by region and by year",
    "<breakdown> [[,] <and> <breakdown>]",
    en="[with] <axis> (in | as) (rows | columns) [,] and <axis> (in | as) (rows | columns)",
)

for _grain, _en, _fr in (
    ("year", "annual{|ly}, yearly, per annum", "annuel{|le|s|les|lement}"),
    ("half", "half yearly, semi annual{|ly}", "semestriel{|le|s|les|lement}"),
    ("quarter", "quarterly", "trimestriel{|le|s|les|lement}"),
    ("month", "monthly", "mensuel{|le|s|les|lement}"),
):
    words("stepwise", stepping(_grain), en=_en, fr=_fr)  # type: ignore[arg-type]
words("stepwise", stepping("year"), en="from one year to the next")
words("stepwise", stepping("month"), en="month {on|over} month")
words("stepwise", stepping("quarter"), en="quarter {on|over} quarter")
words("stepwise", signed("yearly"), en="year {on|over} year, yoy", fr="sur un an, en glissement annuel")


@rule("stepwise", "<dimension>")
def as_an_adjective(m: Match, dimension: Axis) -> Request | None:
    """regional"""
    return Request(axes=(dimension.name,)) if dimension.adjective else None


phrasing("adjunct", "step_by_step", "annually", "<stepwise>", en="on <a> <stepwise> basis")
phrasing("modifier", "by_steps", "monthly | state-level", en="<stepwise> | <axis> level | per <axis> | <twice>")


@rule("twice", en="<axis> (by | to) <other:axis>")
def one_after_another(m: Match, axis: Request, other: Request) -> Request | None:
    """quarter-by-quarter"""
    return axis if axis == other else None


words(
    "adjunct",
    signed("trend"),
    en="over time, through time, {|as a }trend{|s}, {|as a }time series, history, evolution",
    fr="dans le temps, au fil du temps",
)
words("adjunct", stepping("year"), en="over the years", fr="au fil des {ans|années}")


@rule("phrase", en="<phrase> from <point>")
def steps_from(m: Match, phrase: Request, point: Span) -> Request | None:
    """monthly lending from January 1997

    Without steps it could as well mean that period alone.
    """
    steps = phrase.grain or "trend" in phrase.signs
    return joined(m, phrase, Request(spans=(Span(point.start, None),))) if steps else None


words(
    "adjunct",
    signed("apart"),
    en="{|each }{|shown |listed }separately, respectively, individually, side by side, one by one, "
    "for each{| one| of them}, "
    "{one|a} {row|line|figure|number} each, {show|give}{| me} both{| years| figures| periods}, show the two years",
    fr="séparément, respectivement, côte à côte, pour chacun{|e}",
)
words(
    "adjunct",
    signed("together"),
    en="{|taken |all |lumped |added |counted }together, combined, jointly, pooled, as one, added up, "
    "{|as |in |just }{one|a single|one single|one overall|one combined} {total|figure|number}",
    fr="ensemble, réuni{s|es}, confondu{s|es}, pris{|es} ensemble, {|en }un seul {total|chiffre}, cumulé{s|es}",
)
words(
    "adjunct",
    signed("total"),
    en="in {total|all|aggregate}, overall, altogether, all {told|in all}, total, as a whole, just the total",
    fr="au total, en tout, total{|e}, global{|e|ement}",
)

words("view", en="view, table, chart, {bar|line|pie} chart, graph, report, summary, overview, picture, list, analysis")
words("view", en="snapshot, rundown", fr="tableau, graphique, rapport, synthèse, aperçu, analyse, liste, point")
words("view", signed("split"), en="breakdown, split, distribution, cross tab, crosstab, matrix, pivot, ranking")
words("view", signed("split"), fr="répartition, ventilation, détail, distribution, classement")
words("view", signed("compare"), en="comparison", fr="comparaison")
words(
    "view", signed("trend"), en="trend{|s}, evolution, history, {|time }series, path, development, pattern, trajectory"
)
words("view", signed("trend"), fr="évolution, historique, tendance, suivi")
words("view", signed("change"), en="change{|s}, movement", fr="variation")

phrasing(
    "phrase",
    "a_view_of",
    "a monthly trend of lending | la répartition des prêts",
    en="[<det> | <a>] [quick | simple] [<stepwise> | <twice> | <axis> by <axis>] <view> [<breakdown>] (of | in | on | "
    "for | showing) <phrase>",
    fr="[<det> | <a>] <view> [<stepwise>] [<breakdown>] (<of> | sur) <phrase>",
)
phrasing(
    "phrase",
    "as_one_figure",
    "a single figure for cards issued",
    en="(one | a single | one single) [combined | overall] (figure | number | total) (for | of) <phrase>",
    adds=signed("together"),
)
phrasing("phrase", "as_a_view", "deposits breakdown", en="<phrase> <view>")
