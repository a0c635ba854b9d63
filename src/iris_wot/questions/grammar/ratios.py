"""A ratio or a difference of two measures, and a figure against its budget."""

from collections.abc import Callable
from decimal import Decimal
from itertools import product
from typing import Any

from iris_wot.language.directions import UPWARD, Way
from iris_wot.language.grammar import Match, Unfit
from iris_wot.language.metrics import RATE
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import count_of, parts
from iris_wot.questions.grammar.operands import as_amounts, beside, made, own_terms, selecting, selects, terms_of
from iris_wot.questions.grammar.rankings import ranking_by, the_most_of
from iris_wot.questions.grammar.rules import QUESTIONS, before, joined, rule, says, words
from iris_wot.questions.grammar.thresholds import bounded
from iris_wot.questions.grammar.verbs import ASKED, ORDERED
from iris_wot.questions.lexicon import Measure
from iris_wot.questions.request import Only, Ranking, Request, signed
from iris_wot.warehouse.fetching.algebra.setting import french
from iris_wot.warehouse.terms import Average, Difference, Ratio, Term

words("divided_by", None, "/, ÷", en="divided by, over", fr="divisé{|e|s|es} par, rapporté{|e|s|es} {à|au|aux}")
words("less", None, "−", en="less, minus, net of", fr="moins, net{|s|te|tes} {de|du|des}, diminué{|e|s|es} {de|du|des}")
words("actual", en="actual{|s}", fr="réalisé, réel, réalisations")
words("attainment", en="attainment, achievement, reali{s|z}ation, execution", fr="réalisation, atteinte, exécution")
words("variance", en="variance{|s}, gap, deviation", fr="écart{|s}")


def combined(m: Match, one: Request, other: Request, make: Callable[[Term, Term], Term]) -> list[Request]:
    """Beside money, bare things are their amount. Values before the first may be said of both, or of it alone."""
    unit = m.world.unit
    if unit(other.measures[0].names) == "money":
        one = as_amounts(m, one)
    if unit(one.measures[0].names) == "money" and not says(m, "per", "par"):
        other = as_amounts(m, other)
    if m.tokens[m.start].text == "ratio" and (unit(one.measures[0].names), unit(other.measures[0].names)) == (
        "percent",
        "money",
    ):
        return []  # `ratio crédits / dépôts` divides no rate
    same = not one.measures[0].names.isdisjoint(other.measures[0].names)
    alike = (one.picks, one.where) == (other.picks, other.where)
    if (same and alike) or other.spans or other.axes or (same and not selects(one)) or other.signs - {"total"}:
        return []
    _check_budget(m, one, other)
    of_both = alike or not (same or selects(other))
    own = not alike and (not of_both or any(m.world.is_state(only.pick.dimension) for only in one.picks))
    found = []
    if of_both:
        found.append(made(m, (make(*pair) for pair in _paired(m, terms_of(one), terms_of(other))), beside(one)))
    if own:
        pairs = _paired(m, own_terms(m, one), own_terms(m, other))
        found.append(made(m, (make(*pair) for pair in pairs), beside(one, filters=False)))
    return [each for each in found if each]


def _paired(m: Match, ones: list[Term], others: list[Term]) -> list[tuple[Term, Term]]:
    """A `balance` is that of the other operand's records, if they have one."""

    def facts(term: Term) -> set[str]:
        return {m.world.catalog.metrics[name].fact for name in parts(term, str)}

    pairs = list(product(ones, others))
    return [pair for pair in pairs if facts(pair[0]) == facts(pair[1])] or pairs


def _check_budget(m: Match, one: Request, other: Request) -> None:
    metrics = m.world.catalog.metrics
    leaves = {leaf for term in terms_of(one) for leaf in parts(term, str)}
    budgets = {each.budget for each in metrics.values()} - {*leaves, *(metrics[leaf].budget for leaf in leaves)}
    of_it = {metrics[name].fact for name in one.measures[0].names} & {metrics[n].fact for n in other.measures[0].names}
    if other.measures[0].names <= budgets and not of_it:
        raise Unfit("The catalog has no budget for that figure.|Le catalogue n'a pas de budget pour cet indicateur.")


@rule(
    "formula",
    "<one:operand> <divided_by> [all] <other:operand>",
    en="<one:operand> relative to <other:operand> | ratio (of <one:operand> to"
    " | between <one:operand> and) [all] <other:operand>"
    " | <one:operand> to <other:operand> ratio | ratio of <one:operand> <divided_by> <other:operand>"
    " | <one:operand> <divided_by> <other:operand> ratio",
    fr="(ratio | rapport | coefficient) ([<of>] <one:operand> (sur | / | à | au | aux)"
    " | entre <one:operand> et) <other:operand>",
)
def a_ratio(m: Match, one: Request, other: Request) -> list[Request]:
    """loan to deposit ratio | defaulted amount over amount lent"""
    if says(m, "relative") and (a_budget(m, other.measures[0]) or one.measures[0].names == other.measures[0].names):
        return []  # those are comparisons
    return combined(m, one, other, lambda of, per: Ratio(of=of, per=per))


@rule(
    "formula",
    en="<one:operand> [,] [expressed | shown | measured] (as [a] | in) (<proportion>"
    " | multiple) of [all] <other:operand>",
    fr="<one:operand> [,] [exprimé{|e|s|es}] en (<proportion> | % | multiple) <of> <other:operand>",
)
def as_a_percentage_of(m: Match, one: Request, other: Request) -> list[Request]:
    """gold cards as a percentage of all cards"""
    if says(m, "multiple"):
        return combined(m, one, other, lambda of, per: Ratio(of=of, per=per, percent=False))
    plain = a_ratio(m, one, other)
    if all(m.world.unit(each.measures[0].names) == "percent" for each in plain):
        return plain
    return combined(m, one, other, lambda of, per: Ratio(of=of, per=per, percent=True))


@rule(
    "formula",
    en="[<mean>] <one:operand> per <things> [<done>] | <one:operand> per <things> [<done>] [,] on average",
    fr="<one:operand> [<mean> | en moyenne] par <things> [<done>] | <one:operand> par <things> [<done>] [,] en moyenne",
)
def so_much_per_thing(m: Match, one: Request, things: Request, done: str | None = None) -> list[Request] | None:
    """cards issued per account opened

    `Per bank` is a breakdown where banks are a dimension, unless it is an average. Before `by` it may be either.
    """
    per = joined(m, things, Request(deed=done))
    last = max(at for at in range(m.start, m.end) if m.tokens[at].text in ("per", "par"))
    axes = [e for e in m.world.vocabulary.phrases.edges(m.tokens[last + 1 : m.end]) if e.category == "dimension"]
    grouped = any(not m.world.catalog.dimensions[edge.value.name].personal for edge in axes)
    mean = says(m, "average", "avg", "mean", "moyen", "moyens", "moyenne")
    mean = mean or before(m, "by")
    adds_up = all(m.world.catalog.metrics[name].additive for name in one.measures[0].names)
    if not (per and per.measures[0].names and adds_up) or (grouped and not mean) or selects(per) or one.has(Average):
        return None
    return a_ratio(m, one, per)


@rule(
    "clause",
    en="<counted> (<be> (<verb:passive> | there) | <do> <subject> (<verb> | <held>)) (per"
    " | for every) <things> [<done>]"
    " | <counted> <do> the average <things> <held>",
)
def how_many_per_thing(
    m: Match, counted: Request, things: Request, verb: Request | None = None, done: str | None = None, **parts: Any
) -> list[Request] | None:
    """how many cards were issued per account opened"""
    one, per = joined(m, counted, verb), joined(m, things, Request(deed=done))
    if not (one and per and len(one.measures) == 1 and per.measures[0].names) or selects(per):
        return None
    if m.world.groups_counted(per.measures[0]) and not says(m, "average"):
        return None  # `per bank` is a breakdown
    found = combined(m, one, per, lambda of, per: Ratio(of=of, per=per))
    return [whole for each in found if (whole := joined(m, each, *parts.values(), ASKED))]


@rule("per_group", "<one:operand> (per | par) <things>")
def so_much_per_group(m: Match, one: Request, things: Request) -> list[Request] | None:
    """branches per bank"""
    counted = m.world.groups_counted(things.measures[0])
    adds_up = all(m.world.catalog.metrics[name].additive for name in one.measures[0].names)
    return a_ratio(m, one, things) if counted and adds_up and not selects(things) else None


@rule("extreme", "[<the>] (<superlative> | <most> [<of>]) <per_group>")
def the_most_per_group(
    m: Match, per_group: Request, superlative: Ranking | None = None, most: Way = "high"
) -> Request | None:
    """the fewest branches per bank"""
    return the_most_of(m, per_group, superlative or Ranking(most))


@rule("selection", "<ranked> <on> <per_group>")
def ranked_by_so_much_per_group(m: Match, ranked: Request, per_group: Request) -> Request | None:
    """top 5 states by branches per bank"""
    return ranking_by(m, ranked, per_group)


@rule("clause", "[<show> | <sort>] [all] [<det>] <dimension> <on> <per_group>")
def in_order_of_so_much_per_group(m: Match, dimension: Axis, per_group: Request) -> Request | None:
    """rank states by deposits per bank"""
    return joined(m, Request(axes=(dimension.name,)), per_group, ORDERED) if dimension.plural else None


@rule("test", "<limit> [<of> | in] <per_group> | <per_group> <limit:beyond>")
def a_limit_per_group(m: Match, limit: tuple[Amount, ...], per_group: Request) -> Request | None:
    """more than 20 branches per bank"""
    return bounded(per_group, limit)


@rule("formula", "<one:operand> (per | for every | pour) <quantity> <things> [<done>]")
def so_many_per_hundred(
    m: Match, one: Request, quantity: Amount, things: Request, done: str | None = None
) -> list[Request] | None:
    """loans per 100 accounts"""
    per = joined(m, things, Request(deed=done))
    if not (per and per.measures[0].names) or quantity.unit != "plain":
        return None
    if quantity.value != 100 or m.world.unit(one.measures[0].names) != "count":
        raise Unfit(
            "A ratio is per one, or for a number per 100. Ask for one of those."
            "|Un ratio est pour un, ou pour 100 s'il s'agit d'un nombre. Demandez l'un des deux."
        )
    note = Request(notes=frozenset({"So many per 100 is shown as a percentage.|Un nombre pour 100 est donné en %."}))
    found = combined(m, one, per, lambda of, per: Ratio(of=of, per=per, percent=True))
    return [whole for each in found if (whole := joined(m, each, note))]


@rule(
    "formula",
    "<one:operand> <less> <other:operand>",
    en="excess of <one:operand> over <other:operand> | (difference | gap"
    " | spread) between <one:operand> and <other:operand>",
    fr="(écart | différence) entre <one:operand> et <other:operand>",
)
def a_difference(m: Match, one: Request, other: Request) -> list[Request] | None:
    """amount lent less defaulted amount"""
    return combined(m, one, other, lambda of, less: Difference(of=of, less=less))


@rule(
    "clause",
    en="divide <one:operand> by <other:operand>",
    fr="(divis{e|er|ez} <one:operand> par | rapport{e|er|ez} <one:operand> (à | au | aux)) <other:operand>",
)
def divide_one_by_another(m: Match, one: Request, other: Request) -> list[Request] | None:
    """divide cards issued by accounts opened

    `Divide deposits by bank` is a breakdown.
    """
    if m.world.groups_counted(other.measures[0]) and not other.measures[0].aspects:
        return None
    return [whole for each in a_ratio(m, one, other) if (whole := joined(m, each, ORDERED))]


@rule(
    "clause",
    en="(subtract | deduct | take away) <other:operand> from <one:operand>",
    fr="(soustrai{re|s} | dédui{re|s|sez} | retranch{e|er|ez}) <other:operand> <of> <one:operand>",
)
def subtract_one_from_another(m: Match, one: Request, other: Request) -> list[Request]:
    """subtract defaulted amount from amount lent"""
    return [whole for each in a_difference(m, one, other) or () if (whole := joined(m, each, ORDERED))]


@rule(
    "clause",
    en="by how much <do> <one:operand> exceed <other:operand>"
    " | how much (larger | higher | bigger | greater) <be> <one:operand> than <other:operand>",
    fr="de combien <one:operand> dépasse{|nt} [<echo>] <other:operand>",
)
def by_how_much_it_exceeds(m: Match, one: Request, other: Request) -> list[Request] | None:
    """by how much does amount lent exceed defaulted amount"""
    if a_budget(m, other.measures[0]):
        return None  # see `how_far_off_its_budget`
    return [whole for each in a_difference(m, one, other) or () if (whole := joined(m, each, ASKED))]


@rule(
    "formula",
    "<one:operand> <place> (<less> | <divided_by>) <other:operand> <there:place>",
    en="<one:operand> (<place> | <place:so_far_gone>) [,] as [a] <proportion> of [all] <other:operand>",
    fr="<one:operand> <place> [,] en <proportion> <of> <other:operand>",
)
def of_one_place_and_another(
    m: Match, one: Request, place: Request, other: Request, there: Request | None = None
) -> list[Request] | None:
    """lending to women minus lending to men | amount lent in status D as a share of amount lent"""
    first, second = joined(m, one, place), joined(m, other, there)
    if not (first and second and selects(place)) or (there and there.cuts != place.cuts):
        return None
    if not there:
        return as_a_percentage_of(m, first, second)
    divides = any(
        edge.category == "divided_by"
        for edge in QUESTIONS.compiled(m.language).lexicon.edges(m.tokens[m.start : m.end])
    )
    return a_ratio(m, first, second) if divides else a_difference(m, first, second)


@rule("formula", "<groups> (<aspect> | share | proportion)", fr="(taux | ratio | part) [<of> | en] <groups>")
def a_states_ratio(m: Match, groups: Pick, aspect: str = RATE) -> Request | None:
    """stage 2 ratio

    It is that state's share of the balance. Where there is none, IRIS asks whether of the number or of the amount.
    """
    catalog = m.world.catalog
    if groups.listed and says(m, "ratios", "rates"):
        return None
    staged = m.world.is_state(groups.dimension) or "stage" in catalog.dimensions[groups.dimension].label.en.split()
    if aspect != RATE or not staged or says(m, "loans", "prets"):
        return None
    facts = [name for name, fact in catalog.facts.items() if groups.dimension in fact.dimensions]
    sizes = [name for fact in facts for name in m.world.sizes(fact) if name in catalog.metrics]
    stocks = [name for name in sizes if catalog.is_stock(name) and not catalog.metrics[name].flow]
    if catalog.dimensions[groups.dimension].flag:
        return None  # a flag's rate is by number, and is a metric of its own
    wholes = stocks or [*sizes, *(count_of(fact, catalog) for fact in facts)]
    own = Request(picks=(Only(groups),))
    if len(stocks) == 1:
        label, of = catalog.metrics[stocks[0]].label, french(catalog.metrics[stocks[0]].label).of_the
        note = f"“{m.text}” was read as a share of the {label.en}.|« {m.text} » a été lu comme une part {of}."
        own = own._replace(notes=frozenset({note}))
    return made(
        m, [Ratio(of=part, per=whole) for whole in wholes for part in selecting([whole], own)], beside(own, False)
    )


@rule("measures", en="<groups> (ratios | rates | shares)")
def the_ratios_of_several_states(m: Match, groups: Pick) -> Request | None:
    """stage 2 and stage 3 ratios"""
    found = [a_states_ratio(m, groups._replace(values=(value,), listed=False)) for value in groups.values]
    whole = found[0] if groups.listed and all(found) else None
    return whole and whole._replace(measures=tuple(each.measures[0] for each in found if each))


@rule("formula", en="ldr | ltd ratio")
def loans_to_deposits(m: Match) -> Request | None:
    """LDR"""
    find = m.world.vocabulary.metrics.find
    return made(
        m, [Ratio(of=loans, per=deposits) for loans in find((), "outstanding") for deposits in find(("deposit",))]
    )


@rule("formula", en="(ecl | expected credit loss) coverage [ratio | rate]")
def ecl_coverage(m: Match) -> Request | None:
    """ECL coverage

    As IFRS 9 disclosures have it: of the whole balance, and not of the non-performing one.
    """
    find = m.world.vocabulary.metrics.find
    return made(m, [Ratio(of=ecl, per=loans) for ecl in find(("ecl",)) for loans in find((), "outstanding")])


@rule("measure", "<actual>", en="<actual> <money>", fr="<money> <actual>")
def the_actual(m: Match, money: Request | None = None) -> Request | None:
    """actual"""
    names = frozenset(name for name, each in m.world.catalog.metrics.items() if each.budget)
    if money:
        return money if money.measures[0].names <= names else None
    return Request((Measure(names),)) if names else None


@rule("budget", "[<det>] <metric>", en="[the] budget | plan | target", fr="[<det>] (budget | objectif)")
def a_budget(m: Match, metric: Measure | None = None) -> Request | None:
    """budget"""
    budgets = frozenset(each.budget for each in m.world.catalog.metrics.values() if each.budget)
    names = metric.names & budgets if metric else budgets
    return Request((Measure(names),)) if names else None


@rule("adjunct", "<versus> <budget>")
def against_budget(m: Match, budget: Request) -> Request:
    """against budget"""
    return signed("budget")


@rule("measures", "<budget> <versus> <measure>", en="<budget> to <measure>")
def budget_against_actual(m: Match, measure: Request, budget: Request) -> Request | None:
    """budget versus actual"""
    return joined(m, measure, signed("budget"))


@rule(
    "formula",
    en="[<measure>] (<budget> <variance> | <variance> (to | from | <versus>) <budget>)",
    fr="<variance> [<of> <measure>] (au | à | <versus>) <budget> | <variance> budgétaire{|s}",
)
def the_variance(m: Match, budget: Request | None = None, measure: Request | None = None) -> list[Request] | None:
    """variance to budget"""
    actual, budget = measure or the_actual(m), budget or a_budget(m)
    return a_difference(m, actual, budget) if actual and budget else None


@rule(
    "does",
    en="<be> <above> <budget> | <exceeds> <budget> | (missed | miss) <budget>",
    fr="<be> <above> <budget> | [<do>] <exceeds> <budget>",
)
def off_its_budget(m: Match, budget: Request, above: str = "low", exceeds: str | None = None) -> Request | None:
    """are below budget"""
    gaps = the_variance(m, budget)
    limit = Amount(Decimal(0), relation=">" if (exceeds or above) in UPWARD else "<")
    return bounded(gaps[0], (limit,)) if gaps else None


@rule(
    "formula",
    en="[<measure>] <budget> <attainment> [rate] | <attainment> (of | <versus>) <budget>",
    fr="[taux de] <attainment> <of> <budget>",
)
def budget_attainment(m: Match, budget: Request, measure: Request | None = None) -> list[Request] | None:
    """budget attainment | taux de réalisation du budget"""
    actual = measure or the_actual(m)
    return a_ratio(m, actual, budget) if actual else None


@rule(
    "clause",
    en="[[by] how much] <do> (<operand> | <subject>) (<exceeds> | beat | miss | meet | hit) <budget>"
    " | how (far | much) <above> <budget> <be> (<operand> | <subject>)",
    fr="de combien <operand> <do> <echo> <exceeds> <budget>",
)
def how_far_off_its_budget(
    m: Match, budget: Request, operand: Request | None = None, subject: Request | None = None
) -> Request | None:
    """by how much did lending exceed budget"""
    actual = operand or the_actual(m)
    return actual and joined(m, actual, subject, signed("budget", "asked", "whole"))
