"""How figures are to be shown: apart, together, or as a trend."""

from iris_wot.language.grammar import Match
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.request import Request, signed
from iris_wot.warehouse.terms import EverRate, Moved, RollForward

words(
    "adjunct",
    signed("trend"),
    en="over time, through time, across time, historically, for every date, {|as a }trend{|s}, {|as a }time series, "
    "history, evolution",
    fr="dans le temps, au fil du temps",
)
words(
    "adjunct",
    signed("apart"),
    en="each on {its|their} own{| row| line}, {each|every} one, as separate {rows|lines|figures}, in separate rows, "
    "{|each }{|shown |listed }separately, respectively, individually, side by side, one by one, "
    "for each{| one| of them}, {one|a} {row|line|figure|number} each, "
    "{show|give|list}{| me} both{| years| figures| periods}, show the two years",
    fr="séparément, respectivement, côte à côte, pour chacun{|e}, individuellement, chacun{|e}",
)
words(
    "adjunct",
    signed("together"),
    en="between them, as {a|one} {group|block}, collectively, {|each }counted once, "
    "{no|without a} {split|breakdown}{| needed}, {|taken |all |lumped |added |counted }together, jointly, as one, "
    "{|as |in |just }{one|a single|one single|one overall|one combined} {total|figure|number}",
    fr="ensemble, réuni{s|es}, confondu{s|es}, pris{|es} ensemble, {|en }un seul {total|chiffre}, cumulé{s|es}",
)
words(
    "adjunct",
    signed("total"),
    en="overall, total, as a whole, just the {total|number|figure}, {|the }{total|number|figure} only",
    fr="total{|e|es}, totaux, global{|e|es|ement}, globaux",
)
words(
    "adjunct",
    signed("total", "summed"),
    en="grand total, in {total|all|aggregate}, altogether, all {told|in all}",
    fr="au total, en tout",
)
words(
    "adjunct",
    signed("together", "pooled"),
    en="{|all }combined, merged, consolidated, pooled, summed{| up}, {added|rolled} up",
    fr="combiné{|e|s|es}, regroupé{s|es}",
)
words(
    "view",
    en="view, table, chart, {bar|line|pie} chart, graph, report, summary, overview, picture, analysis, "
    "snapshot, rundown, totals, read, sense, idea, pivot table",
    fr="tableau, graphique, rapport, synthèse, aperçu, analyse, point, vue, résumé, bilan, état des lieux",
)
words(
    "view",
    signed("split"),
    en="breakdown, split, distribution, cross tab, crosstab, matrix, pivot, ranking, league table, composition, "
    "spread, grid, cross tabulation",
    fr="répartition, ventilation, détail, distribution, classement, décomposition, structure, composition, "
    "palmarès, tableau croisé",
)
words("view", signed("listed"), en="list", fr="liste")
words("view", signed("compare"), en="comparison", fr="comparaison")
words(
    "view",
    signed("trend"),
    en="trend{|s}, evolution, history, {|time }series, path, development, pattern, trajectory, timeline, "
    "progression, trend line",
    fr="évolution, historique, tendance, suivi, trajectoire, chronologie, série",
)
words("view", signed("change"), en="movement")
words("view", signed("change", "delta"), en="change{|s}, difference", fr="variation")


phrasing(
    "phrase",
    "a_view_of",
    "a monthly trend of lending | la répartition des prêts",
    en="[<det> | <a>] [quick | simple | full | short | two way] "
    "[<stepwise> | <twice> | <axis> (by <axis> | level | wise) | <groupings>] <view> [<breakdown>] "
    "(of | in | on | for | showing) <phrase>",
    fr="[<det> | <a>] <view> [<stepwise>] [<breakdown>] (<of> | sur) <phrase>",
)
phrasing(
    "phrase",
    "as_one_figure",
    "a single figure for cards issued",
    en="(one | a single | one single) [combined | overall] (figure | number | total) (for | of) <phrase>",
    adds=signed("together"),
)


@rule("phrase", en="[<det> | <a>] <measures> <view>")
def as_a_view(m: Match, measures: Request, view: Request | None = None) -> Request | None:
    """deposits breakdown

    An `account summary` and a `card list` are of records, and no count.
    """
    if measures.has(Moved, RollForward, EverRate):
        return None
    records = view is None and any(each.nouns and not each.aspects for each in measures.measures)
    return None if records else joined(m, measures, view)


words("adjunct", signed("together"), en="{put|grouped|considered|treated} together, {considered|treated} as one")
phrasing(
    "instruction",
    "show_both",
    "I want both figures",
    en="(<i_want> | <show>) [me] (both | the two) (figures | numbers | totals | values | counts | <grain> | "
    "<dimension>)",
    fr="<show> les deux (chiffres | <grain>)",
    adds=signed("apart"),
)
phrasing(
    "preface",
    "one_figure_wanted",
    "just need one number:",
    en="[<only>] [<i_want> | <show>] [<only>] (one | a single | a quick | the) [headline] (number | figure | total) "
    "(: | -)",
    adds=signed("total"),
)
phrasing(
    "clause",
    "a_table_counting",
    "table of card type against region, counting cards",
    en="[<a>] <view> of (<axes> | <breakdown>) [, | :] (counting | showing | with | for) <phrase>",
)


@rule("body", en="<body> [,] (each | apiece)")
def each_of_a_list(m: Match, body: Request) -> Request | None:
    """lending in Prague and south Moravia, each"""
    return joined(m, body, signed("apart")) if any(only.pick.listed for only in body.picks) else None
