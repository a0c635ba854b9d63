"""The words that say what a number is of, wherever they stand. Unlike a claim's grammar, this covers no sentence.

| Category | Value | Example |
| --- | --- | --- |
| `time` | Time | `Q3 2025`, `a year earlier`, `QoQ`, `to date` |
| `top` | Top | `the three largest regions` |
| `label` | | `Table 3`, `90 days`: digits that are no figure |
| `scaled` | Amount, of one unit | `EUR m`, `in thousands`, `bp` |
| `plain` | | A word that changes no figure. One that has no sense at all may, so it leaves doubt |
"""

from decimal import Decimal
from typing import Literal, NamedTuple

from iris_wot.language.directions import UPWARD, Motion, Way
from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.numbers import Amount, Unit
from iris_wot.language.periods import When
from iris_wot.language.tokens import Token
from iris_wot.language.vocabulary import Axis
from iris_wot.reports.claims.mentions import MENTIONS
from iris_wot.warehouse.periods import MONTHS, Grain

CUES = Grammar(MENTIONS)
rule, words = CUES.rule, CUES.words


class Time(NamedTuple):
    """| kind | Example |
    | --- | --- |
    | at, between, each, since | `1997`, `1995 to 1997`, `1995 and 1997`, `since 1995` |
    | ended | `the year to June 2022` |
    | back | `a year earlier`; with no `months`, the period before |
    | span, past | `year on year`, `over two years` |
    | this, last | `the quarter`, `the final quarter` |
    | to_date, year_end, all | `YTD`, `year-end`, `since inception` |
    """

    kind: Literal[
        "at", "between", "each", "since", "ended", "back", "span", "past", "this", "last", "to_date", "year_end", "all"
    ]
    whens: tuple[When, ...] = ()
    months: int = 0
    closing: bool = False
    """`the end of 2022`, which an earlier snapshot of that year does not answer for."""


class Top(NamedTuple):
    count_: int
    dimension: str | None
    high: bool = True


words("article", en="the, a, an, our, all, 's", fr="le, la, les, un, une, notre, nos, tous, toutes, ensemble")
words("of", en="of, out of", fr="de, du, des")
words("in", en="in, for, across, within, among, during, as of, as at", fr="en, dans, pour, au, aux, chez, parmi, lors")
words("at", en="at", fr="à")
words("to", en="to", fr="à")
words("by", en="by", fr="par")
words("from", en="from")
words("on", en="on, over", fr="sur")
words("per", None, "/", en="per", fr="par")
words("or", en="or, i.e, equivalent to, equal to", fr="ou, soit")
words(
    "versus",
    None,
    "vs, versus",
    en="than, against, compar{ed|es|e|ing} {with|to}, relative to, in comparison with, after, following, unlike, v",
    fr="que, contre, par rapport {à|au|aux}, comparé{|e|s|es} {à|au|aux}, après, face {à|au|aux}",
)
words(
    "but",
    None,
    ";",
    en="but, while, whilst, whereas, although, though, despite, yet, having, before, even as, followed by, then",
    fr="mais, tandis que, alors que, malgré, bien que, avant, suivi{|e|s|es} {de|du|des|par}, puis",
)
words("within", en="with, of which, of {this|that}, including, where, which, led by", fr="avec, dont, où, qui")
words("when", en="when", fr="quand, lorsque")
words("comment", en="as, reflecting, helped by, supported by, amid, so", fr="reflétant")
words("respectively", en="respectively", fr="respectivement")
words(
    "together",
    en="together, combined, between them, jointly, collectively",
    fr="ensemble, à {eux|elles} {deux|trois}, réuni{s|es}",
)
words(
    "whole",
    en="total, overall, in all, the bank, the book, aggregate, the whole, the group",
    fr="total{|e}, au total, global{|e}, la banque, le groupe",
)
words(
    "everyone",
    en="{bank|group|industry|system|nation|portfolio|network|country} wide, {bank|nation|country}wide, national{|ly}, "
    "the {bank|group|book|portfolio|industry|country|network} as a whole, the {whole|entire} {bank|book|portfolio}, "
    "{|the }industry, the nation, {across|for} the bank, the bank {average|overall}, the bank's {average|total}",
    fr="national{|e}, ensemble {de la banque|du réseau|du portefeuille}, toute la banque",
)
words(
    "market",
    en="{|the }industry{| wide| as a whole}, {system|nation|country} wide, {nation|country}wide, national{|ly}, "
    "the nation, the country as a whole",
    fr="national{|e}",
)
words("now", en="now, today, currently, at present", fr="désormais, aujourd'hui, actuellement, maintenant, à présent")
words("plain", en="today, at present", fr="aujourd'hui, actuellement, maintenant, à présent")
words("noun", "book", en="outstandings")
words("rest", en="the {rest|remainder|others}, elsewhere, other{|s}, remaining", fr="le reste, ailleurs, autres")
words(
    "pronoun",
    en="it, its, they, their, them, these, those, both, there, the latter",
    fr="il, elle, ils, elles, son, sa, ses, leur{|s}, ces, y",
)
words("that", en="that, this", fr="ce, cela, cet, cette, ceci")
words(
    "share",
    en="{|market }share{|s}, proportion, weight, mix, concentration",
    fr="part{|s}{| de marché}, proportion, poids, répartition",
)
words(
    "makes_up",
    en="account{|s|ed|ing} for, {make|makes|made|making} up, {represent|contribut|constitut}{|e|s|es|ed|ing}",
    fr="{représent|concentr|constitu}{e|ent|ait|aient|ant|é}, pèse{|nt}",
)
words("gap", en="gap, lead, difference, spread, margin, shortfall", fr="écart, avance, différence")
words(
    "change",
    None,
    "δ, ∆, var, +/-, +/−",
    en="change{|s|d}, chg, movement, variation, delta",
    fr="variation, évolution, évol",
)
words(
    "limit",
    en="{|risk |risk appetite |appetite |policy |board |internal }{limit|ceiling|cap|threshold|floor|tolerance}, "
    "{|risk }appetite",
    fr="limite, plafond, seuil, plancher",
)
words("headroom", en="headroom, room, buffer, cushion", fr="marge")
words("inside", en="inside, within", fr="en deçà de")
words("budget", "", "budget", en="plan, target, budgeted", fr="objectif")
words(
    "unreal",
    en="will, would, should, could, might, must, cannot, shall, if, unless, assuming, outlook, guidance, pro forma, "
    "{expect|forecast|project|aim|claim}{|s|ed|ing}, {anticipat|propos|promis|estimat}{e|es|ed}, planned, scenario, "
    "stressed, stress test{|s}, denied, said, next {year|quarter|month}",
    fr="si, devr{a|ont|ait|aient}, pourr{a|ont|ait|aient}, ser{a|ont|ait|aient}, aur{a|ont|ait|aient}, promis, "
    "prév{u|ue|us|ues|oit|oyons|ision|isions}, attendu{|e|s}, perspectives, scénario, vis{e|ons}",
)
words(
    "be",
    en="is, are, was, were, be, been, being, remain{|s|ed|ing}, stay{|s|ed}, has, have, had",
    fr="est, sont, était, étaient, été, a, ont, avait, avaient, rest{e|ent}, demeur{e|ent}",
)
words(
    "verb",
    en="st{and|ands|ood|anding}, {reach|total|record|report|post|show|book|end|finish|deliver|register|rank|"
    "represent|number}{s|ed|ing}, reach, totall{ed|ing}, "
    "{amount|amounts|amounted|amounting|come|comes|came|coming} to, "
    "{come|comes|came|coming} in, h{old|olds|eld|olding}, clos{e|es|ed|ing}, hit, saw, sees, s{it|its|at}, "
    "{run|runs|ran|running} at, operat{e|es|ed|ing}, carr{y|ies|ied|ying}, {take|takes|took|taking}, "
    "{bring|brings|brought|bringing}, {leave|leaves|left|leaving}, made, mov{e|es|ed|ing}, went, settled, "
    "follow{|s|ed}, worth, a total of, did, does, serv{e|es|ed|ing}, managed, compris{e|es|ed|ing}, run{|s}, "
    "consist{s|ed|ing} of, compet{e|es|ed|ing}, prov{es|ed}, {stand|stands|stood} out",
    fr="se {|est |sont }{établi|élev|élèv|situ|inscri|mont}{t|e|ent|ssent|s|es|é|ée|és|ées|ait|vent|r|er|}, "
    "attei{nt|gnent|ndre|gnant|gnait}, ressort{|ent|i|ir}, {affich|totalis|enregistr|compt|pass|port|termin}"
    "{e|ent|é|ée|és|ées|ant|ait}, détien{t|nent}, revien{t|nent}, revenu{|e}, un total de",
)
words("up", Motion("high"), en="{add|lift|boost}{s|ed|ing}, rais{es|ed|ing}", fr="gagn{e|ent|é}")
words(
    "up",
    Motion("low"),
    en="lost, losing, shed, shedding, cut, trimmed, pared, lowered",
    fr="perd{|ent|u}, cèd{e|ent}, cédé",
)
words("moves", Motion("high"), en="{rebound|recover|widen}{|s|ed|ing}, advanc{es|ed|ing}", fr="rebondi{|t}")
words("moves", Motion("low"), en="{narrow|slow|cool}{s|ed|ing}, {fell|dropped|tailed} {off|away}", fr="ralenti{|t}")
words("movement", Motion("high"), en="rebound, pickup, pick up, advance, increases, gains, inflow{|s}")
words("movement", Motion("low"), en="slowdown, runoff, slide, loss, declines, falls, outflow{|s}, shrinkage, pullback")
words(
    "generic",
    en="activity, business, production, figure{|s}, level{|s}, tally, result{|s}, performance, output, stock, base, "
    "{asset|credit|portfolio} quality, credit risk, footprint, network, position, pace, reading, "
    "metric, indicator, measure, actual{|s}, kpi{|s}, item",
    fr="activité, chiffre{|s}, niveau{|x}, résultat{|s}, stock, réseau, indicateur{|s}, réalisé, réel",
)
words(
    "plain",
    None,
    "!, ?, •, #, ##, ###, |",
    en="we, also, again, still, now, currently, already, alone, only, just, even, however, meanwhile, nonetheless, "
    "nevertheless, therefore, thus, moreover, furthermore, {by|in} {contrast|comparison}, as a result, in turn, "
    "in addition, slightly, sharply, strongly, modestly, marginally, significantly, steadily, broadly, markedly, well, "
    "far, much, very, somewhat, further, another, additional, stable, flat, steady, unchanged, strong, weak, solid, "
    "modest, sharp, slight, healthy, robust, record, fresh, full, entire, annual, quarterly, monthly, yearly, current, "
    "latest, same, own, respective, corresponding, reporting, reported, recorded, individual, separate, new, gross, "
    "nationwide, period, end, midyear, mid, place, first, high, low, good, large, small, heavy, brisk, some, key, "
    "summary, overview, highlights, review, report, committee, paper, update, table, chart, as recently as, "
    "as a whole, on net, on balance, of any type, turning to, back, what, unit{|s}, of these, net, between, "
    "accordingly, consequently, continu{e|es|ed|ing}, rather, quite, fairly, relatively, "
    # How much, and how the writer goes on. Words that say on what basis, such as `organically`, are not among them.
    "essentially, virtually, largely, materially, considerably, substantially, notably, noticeably, appreciably, "
    "moderately, heavily, steeply, rapidly, gradually, fractionally, clearly, a little, a touch, albeit, even so, "
    "indeed, likewise, similarly, conversely, finally, in particular, in short, in other words, put another way, "
    "for {perspective|context|reference|comparison}, as a reminder, of note, on the {other hand|contrary}, executive",
    fr="nous, on, se, aussi, également, encore, toujours, désormais, déjà, seul{|e|s|es}, cependant, toutefois, "
    "en revanche, par ailleurs, ainsi, donc, légèrement, fortement, nettement, sensiblement, très, stable{|s}, "
    "fort{|e}, léger, légère, net{|te}, annuel{|le}, trimestriel{|le}, mensuel{|le}, même, période, fin, cours, "
    "quant {à|au|aux}, pour sa part, de son côté, synthèse, rapport, comité, note, tableau, graphique, "
    "supplémentaire{|s}, lui, entre, quasi{|ment}, globalement, modérément, significativement, notamment, néanmoins, "
    "enfin, en outre, en effet, à le inverse, pour {mémoire|rappel}, au contraire",
)


@rule("time", "<date> | <both:range> | <both:open_range> | <dates>")
def named(m: Match, date: When | None = None, both: tuple[When, ...] = (), dates: tuple[When, ...] = ()) -> Time:
    """Q3 2025 | from 1995 to 1997 | 1995 and 1997"""
    return Time("at", (date,)) if date else Time("between", both) if both else Time("each", dates)


@rule("date", "<part> <digits> | <kind_of_year> <digits>")
def with_a_short_year(m: Match, digits: Decimal, part: When | None = None, kind_of_year: bool = True) -> When | None:
    """Q3'25 | 3Q25 | Sep-25 | FY25"""
    last = m.tokens[m.end - 1]
    spaced = m.source[last.start - 1].isspace() and not (part and part.grain != "month" and len(m.tokens) == m.end)
    if len(last.text) != 2 or not last.text.isdigit() or spaced:
        return None
    year = int(digits) + (1900 if digits > 68 else 2000)
    return part._replace(year=year) if part else When("year", year=year, fiscal=kind_of_year)


@rule("date", "<integer> m <whole_year>")
def months_of_a_year(m: Match, integer: int, whole_year: When) -> When | None:
    """9M 2025"""
    return whole_year._replace(grain="month", steps=integer) if integer in (3, 6, 9) and "M" in m.text else None


@rule("time", en="([<grain>] end | close) [of | -] [the] <date> | <date> [<grain>] end", fr="fin [de | du] <date>")
def end_of(m: Match, date: When) -> Time:
    """end-November 2020 | fin 2025"""
    return Time("at", (date,), closing=True)


@rule(
    "time",
    en="[<integer>] <grain> (ended | ending | to) [on | in | at] [end] <date>",
    fr="[<integer>] <grain> clos{|e} (le | en) <date>",
)
def ended(m: Match, grain: Grain, date: When, integer: int = 1) -> Time | None:
    """year ending June 30, 2022"""
    return Time("ended", (date,), integer * MONTHS[grain]) if date.grain == "month" and 0 < integer < 100 else None


@rule("time", en="since [the] <time>", fr="depuis [le | la] <time>")
def since(m: Match, time: Time) -> Time | None:
    """since 1993 | since year-end"""
    if time.kind == "back":
        return time._replace(kind="span")
    return time._replace(kind="since") if time.kind == "at" else Time("to_date") if time.kind == "year_end" else None


@rule(
    "time",
    en="(a | <integer>) <grain> (earlier | ago | before | previously) | (previous | prior | preceding | last) <grain> "
    "| the <grain> before | <grain> (earlier | ago)",
    fr="<integer> <grain> (plus tôt | auparavant) | il y a <integer> <grain> "
    "| <grain> (précédent{|e} | dernier | dernière | passé{|e})",
)
def back(m: Match, grain: Grain, integer: int = 1) -> Time | None:
    """a year earlier | trimestre précédent"""
    return Time("back", months=integer * MONTHS[grain]) if 0 < integer < 100 else None


@rule("time", en="same (<grain> | period) [of | in] [the] <time>", fr="même (<grain> | période) [de] [le] <time>")
def same_period(m: Match, time: Time) -> Time | None:
    """same quarter last year"""
    return time if time.kind == "back" else time._replace(kind="back") if time.kind == "at" else None


@rule("time", en="<grain> (on | over | to) <other:grain>", fr="de un{|e} <grain> (sur | à) le autre")
def step_on_step(m: Match, grain: Grain, other: Grain | None = None) -> Time | None:
    """year-over-year"""
    return Time("span", months=MONTHS[grain]) if other in (None, grain) else None


@rule(
    "time",
    en="(over | in) [the] [last | past] <integer> <grain> | (over | in) (a | the past | the last) <grain>",
    fr="(sur | en) [les] <integer> [derniers | dernières] <grain>",
)
def past(m: Match, grain: Grain, integer: int = 1) -> Time | None:
    """over two years | sur un an"""
    return Time("past", months=integer * MONTHS[grain]) if 0 < integer < 100 else None


@rule(
    "time",
    en="(the | this) [current | latest | full | whole] <grain> | full <grain>",
    fr="(le | ce | cet | cette | du | au) <grain>",
)
def this(m: Match, grain: Grain) -> Time | None:
    """the quarter"""
    goes_on = [each.text for each in m.tokens[m.end : m.end + 1]]
    longer = {"ended", "ending", "end", "earlier", "ago", "precedent", "precedente", "dernier", "derniere", "clos"}
    dated = any(edge.isdigit() for edge in goes_on)
    follows = [each.text for each in m.tokens[m.end : m.end + 2]]
    pair = follows[:1] in (["on"], ["over"], ["to"]) and follows[1:] in ([m.tokens[m.end - 1].text], ["date"])
    return None if longer.intersection(goes_on) or dated or pair else Time("this", months=MONTHS[grain])


@rule("time", en="(final | closing) <grain> | last <grain> of the year", fr="dernier <grain>")
def last(m: Match, grain: Grain) -> Time:
    """final quarter"""
    return Time("last", months=MONTHS[grain])


words("time", Time("at", (When("quarter"),)), en="opening quarter")
words("time", Time("at", (When("half"),), closing=True), en="at {the half year|the half year stage|mid year}")
words("plain", en="{quarter|month|period} end")
words(
    "otherwise",
    en="repaid, cancel{ed|led}, earned, reserved, provisioned, drew, attracted, sold, spent, withdrew, deposited, "
    "collected, restructured, refused",
    fr="{rembours|annul|provisionn|collect|restructur|refus}{é|és|ée|ées}, vendu{|s}",
)
words("verb", "peak", en="peak{s|ed|ing}, bottomed{| out}", fr="culmin{e|é}")
words("time", Time("span", months=12), "yoy, y/y, y-o-y", fr="{|en }glissement annuel")
words("time", Time("span", months=3), "qoq, q/q, q-o-q", en="sequentially", fr="{|en }glissement trimestriel")
words("time", Time("span", months=1), "mom, m/m, m-o-m")
words(
    "time",
    Time("back"),
    en="{previous|prior|preceding|last} period, previously, prior, previous",
    fr="période précédente, précédent, précédemment, auparavant",
)
words("time", Time("back", months=12), en="py", fr="n-1")
words(
    "time",
    Time("to_date"),
    "ytd",
    en="year to date, so far this year, since the {start|beginning} of the year",
    fr="depuis le début de le {année|exercice}",
)
words("time", Time("year_end"), en="year end, end of the year", fr="fin de {|le }{année|exercice}")
words(
    "time",
    Time("all"),
    en="to date, since {inception|launch}, all time, ever, cumulative{|ly}, {over|across} the {|whole |entire }period",
    fr="à ce jour, depuis le origine, en cumul, sur {|toute }la période",
)


@rule(
    "top",
    "<way:highest> <integer> [<dimension>] | <integer> <way:highest> [<dimension>]",
    fr="<integer> premi{ers|ères} <dimension> | <integer> <dimension> les <way:highest>",
)
def top(m: Match, integer: int, way: Way = "first", dimension: Axis | None = None) -> Top | None:
    """top three regions | five largest"""
    return Top(integer, dimension and dimension.name, way in UPWARD) if 0 < integer <= 100 else None


@rule("measure", en="[committed (but | and)] (not yet | (still | yet | remain{|s|ing} | left) to be) <word>")
def not_yet(m: Match, word: Token) -> frozenset[str] | None:
    """not yet drawn"""
    return m.world.vocabulary.metrics.find((f"un{word.text}",)) or None


words(
    "numbered",
    None,
    "iris, sha, ifrs, ias, tier, article, section, annex{|e}, note, page{|s}, p, pp, §, figure, fig, version",
    en="table, chart, exhibit, slide, appendix, paragraph, item, chapter, part, step, basel, pillar, stage, phase, "
    "rule, footnote, series",
    fr="tableau, graphique, diapositive, paragraphe, point, chapitre, partie, étape, bâle, pilier, stade, n°",
)
words("lasting", en="day{|s}, dpd, week{|s}, hour{|s}", fr="jour{|s}, semaine{|s}, heure{|s}")


@rule(
    "label",
    "<numbered> [.] <digits> | (page | slide) <digits> (of | sur | /) <digits> | \\[ <digits> \\] "
    "| [<bound>] <number> [(- | to | à) <number>] [+] (<lasting> | <grain>)",
)
def label(m: Match) -> bool | None:
    """Table 3 | page 2 of 9 | 90 days"""
    last, after = m.tokens[m.end - 1].text, m.tokens[m.end : m.end + 1]
    is_amount = last[-1].isdigit() and ("," in last or any(each.text in ("%", "m", "bn", "bp") for each in after))
    return None if is_amount or (m.tokens[m.start].text in ("un", "une") and m.language == "fr") else True


@rule(
    "scaled",
    "<currency> [<scale> | <zeros>] | <scale> [of | de] [<currency>] | <unit> | <scaled_currency> | <zeros>",
)
def scaled(
    m: Match,
    currency: str | None = None,
    scale: int = 0,
    zeros: int = 0,
    unit: tuple[Unit, int] = ("plain", 0),
    scaled_currency: tuple[int, str] | None = None,
) -> Amount:
    """EUR m | millions d'euros | bp"""
    power, currency = scaled_currency or (scale + zeros + unit[1], currency)
    return Amount(Decimal(1).scaleb(power), unit="money" if currency else unit[0], currency=currency)


words("zeros", 3, "000, 000s", en="thousands")
