"""A median, a mean, a maximum or a distinct count, over single records."""

from decimal import Decimal
from itertools import takewhile
from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT, AVERAGE, singular
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.formulas import count_of, total_of
from iris_wot.questions.grammar.operands import beside, is_bare, made, terms_of
from iris_wot.questions.grammar.rules import before, joined, phrasing, rule, says, words
from iris_wot.questions.lexicon import OF_A_SUM, Measure
from iris_wot.questions.request import Only, Request, signed
from iris_wot.warehouse.terms import Aggregate, Count

#: An operation, and for a percentile which.
Statistic = tuple[str, Decimal | None]

words("statistic", ("percentile", Decimal(50)), en="median", fr="médian{|e|s|es}")
words("statistic", ("percentile", Decimal(25)), en="{first|lower|bottom} quartile", fr="premier quartile")
words("statistic", ("percentile", Decimal(75)), en="{third|upper} quartile", fr="{troisième|dernier} quartile")
words(
    "statistic",
    ("mean", None),
    en="mean per record, {simple|unweighted|arithmetic|straight|plain} {average|mean}",
    fr="moyenne {par enregistrement|simple|arithmétique|non pondérée}",
)
words("statistic", ("max", None), en="maximum per record", fr="maximum par enregistrement")
words("statistic", ("min", None), en="minimum per record", fr="minimum par enregistrement")
words("mean", en="average, avg, mean", fr="moyen{|s|ne|nes}")
words(
    "utmost",
    "max",
    "max, maximum",
    en="largest, biggest, highest, longest, greatest",
    fr="maxim{al|ale|aux}, plus {gros|grosse|grand|grande|élevé|élevée|long|longue|important}",
)
words(
    "utmost",
    "min",
    "min, minimum",
    en="smallest, lowest, shortest",
    fr="minim{al|ale|aux}, plus {petit|petite|faible|bas|basse|court|courte}",
)
words("weighted_by", en="weighted {by|on|with}", fr="pondéré{|e|s|es} {par|selon}")
words("distinct", en="distinct, different, unique, separate", fr="distinct{|s|es}, différent{s|es}")
words("single", en="single, individual", fr="seul{|e}, individuel{|le|s|les}, unitaire")


@rule(
    "statistic",
    en="<ordinal> percentile{|s} | (p | percentile) <number>",
    fr="<ordinal> (centile | percentile) | (p | centile) <number>",
)
def a_percentile(m: Match, ordinal: int = 0, number: Decimal | None = None) -> Statistic | None:
    """90th percentile | P99.5"""
    percent = Decimal(ordinal) if number is None else number
    return ("percentile", percent) if 0 < percent < 100 and percent == round(percent, 4) else None


@rule("field", "<column> | <metric>")
def a_field(m: Match, column: str | None = None, metric: Measure | None = None) -> list[str]:
    """monthly payment | amount lent

    What each record has: a column, or its part in a sum.
    """
    catalog = m.world.catalog
    names = sorted(metric.names) if metric else []
    return [column] if column else [name for name in names if name in catalog.columns_of(catalog.metrics[name].fact)]


@rule("field", "<thing>")
def a_number_of_each(m: Match, thing: tuple[str, ...]) -> list[str]:
    """guarantors
    A column that counts something of each record.
    """
    return a_field(m, metric=m.world.measure(thing))


@rule("field", en="<thing> <column>")
def a_column_of_its_thing(m: Match, thing: tuple[str, ...], column: str) -> str | None:
    """loan instalment"""
    facts = m.world.vocabulary.metrics.things[thing]
    return column if any(column in m.world.catalog.columns_of(fact) for fact in facts) else None


@rule(
    "their", "(<of> | <at> | per | par) [all] [<det> | <a> | any [one] | one] [<single>] <things>", fr="de <a> <things>"
)
def of_each_record(m: Match, things: Request) -> Request | None:
    """per loan"""
    return things if m.world.records(things.measures[0]) else None


@rule("their", "(in the records of | dans les enregistrements de) <measure>")
def in_the_records_of(m: Match, measure: Request) -> Request:
    """in the records of amount lent"""
    return measure


def aggregated(
    m: Match, statistic: Statistic, field: str, their: Request | None = None, weight: str | None = None
) -> Request | None:
    """Of the records named, if they have the column. `Median loan amount of mortgages` is of those that do."""
    catalog, (op, percent) = m.world.catalog, statistic
    having = [fact for fact in catalog.facts if field in catalog.columns_of(fact)]
    named = [catalog.metrics[name].fact for name in their.measures[0].names] if their else []
    if their and not ({*named} & {*having} or m.world.nouns[having[0]] & {their.measures[0].nouns}):
        return None
    fact = next((each for each in named if each in having[1:]), None)
    term = Aggregate.model_validate({"op": op, "of": field, "percent": percent, "weight": weight, "fact": fact})
    return made(m, [term], beside(their) if their else Request())


@rule(
    "measure",
    "<statistic> [<of>] [<det>] [<modifier>] <field> [<their>]",
    en="<field> <statistic>",
    fr="<field> <statistic> [<their>]",
)
def a_statistic(
    m: Match, statistic: Statistic, field: str, their: Request | None = None, modifier: Request | None = None
) -> Request | None:
    """median monthly payment | 90th percentile of amount lent | mensualité médiane"""
    found = aggregated(m, statistic, field, their)
    if found and not their and not any(e.category == "column" for e in _senses(m)):
        found = found._replace(measures=(found.measures[0]._replace(aspects=frozenset({OF_A_SUM})),))
    return None if modifier and not modifier.picks else found and joined(m, found, modifier)


def _senses(m: Match) -> list[Any]:
    return list(m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end]))


@rule(
    "measure",
    en="<statistic> (<things> [size | amount | value] | (size | amount | value) of [<det> | <a>] <things>)",
    fr="(montant | taille) <statistic> <of> [<det> | <a>] <things> | <things> <statistic>",
)
def of_the_size_of_things(m: Match, statistic: Statistic, things: Request) -> Request | None:
    """median size of mortgages | montant médian des prêts

    Where the catalog names one record's size by those words, it is that.
    """
    own, senses = things.measures[0], m.world.vocabulary.phrases.senses
    fact = m.world.records(own)
    named = [name for kind, name in senses.get((*own.nouns, "size"), ()) if kind == "column"]
    sizes = (named if says(m, "size", "amount", "value", "montant", "taille") else []) or (
        m.world.sizes(fact) if fact else []
    )
    op, percent = statistic
    return made(
        m, [Aggregate.model_validate({"op": op, "of": name, "percent": percent}) for name in sizes], beside(things)
    )


@rule("measure", en="<statistic> <group> (size | amount)")
def of_the_size_of_a_kind(m: Match, statistic: Statistic, group: Any) -> Request | None:
    """median mortgage size"""
    nouns = m.world.kind_of(group)
    things = nouns and Request((m.world.measure(nouns),), picks=(Only(group),))
    return things and of_the_size_of_things(m, statistic, things)


@rule(
    "measure",
    en="<mean> [of] [<det>] (<field> <their> | <field:column> | <thing> <field:column>)",
    fr="(<mean> <of> [<det>] <field:column> | <field:column> <mean>) [<their>] | <field> <mean> <their>",
)
def a_mean(m: Match, field: str, their: Request | None = None) -> Request | None:
    """average monthly payment | durée moyenne

    The mean of a sum is said with its records, as in `average deposits per branch`, and is then their ratio.
    """
    own = field in m.world.catalog.columns or not (their or says(m, "per", "par"))
    if (
        their
        and not says(m, "per", "par")
        and any(m.world.has_name(m.tokens[m.start : end]) for end in range(m.start + 2, m.end))
    ):
        return None  # the catalog has that average, which may be weighted
    return aggregated(m, ("mean", None), field, their) if own else None


@rule(
    "measure",
    en="[weighted] (<mean> | <statistic>) [of] [<det>] <field> [<their>] [[<breakdown>] [,] <weighted_by> [<det>] "
    "<weight>]"
    " | <weight> weighted <mean> [of] <field>",
    fr="(<field> <mean> | (<mean> | <statistic>) <of> [<det>] <field>) [<their>] [,] <weighted_by> [<det>] <weight>",
)
def a_weighted_mean(
    m: Match,
    field: str,
    weight: str | None = None,
    their: Request | None = None,
    breakdown: Request | None = None,
    statistic: Statistic = ("mean", None),
) -> Request | None:
    """average duration weighted by loan amount | weighted average duration

    With no weight named, it is each record's size. A size is the records' own, whichever column has that name.
    """
    catalog = m.world.catalog
    if statistic[0] != "mean" or (weight is None and not says(m, "weighted")):
        return None
    fact = next(fact for fact in catalog.facts if field in catalog.columns_of(fact))
    if weight is None and m.world.has_name(m.tokens[m.start : m.end]):
        return None
    weights = [weight] if weight else m.world.owed_on(fact)
    found = aggregated(m, statistic, field, their, weights[0]) if len(weights) == 1 else None
    return found and joined(m, found, breakdown)


@rule(
    "statistics",
    "(<statistic> | <utmost> | <mean>) [(, | [,] <and>) [<det>] <statistics>] | <ordinal> (, | <and>) <statistics>",
)
def some_statistics(
    m: Match,
    statistic: Statistic = ("mean", None),
    utmost: str = "",
    ordinal: int = 0,
    statistics: tuple[Statistic, ...] = (),
) -> tuple[Statistic, ...] | None:
    """minimum, median and maximum | 25th and 75th percentile"""
    if ordinal and not (statistics[0][1] and ordinal < statistics[0][1]):
        return None
    return ("percentile", Decimal(ordinal)) if ordinal else (utmost, None) if utmost else statistic, *statistics


@rule("measures", "<statistics> [<of>] [<det>] <column>")
def several_statistics(m: Match, statistics: tuple[Statistic, ...], column: str) -> Request | None:
    """minimum and median monthly payment"""
    found = [aggregated(m, each, column) for each in statistics] if statistics[1:] else [None]
    return Request(tuple(each.measures[0] for each in found if each)) if all(found) else None


@rule("weight", "<field>", en="amount | size | balance", fr="montant")
def a_weight(m: Match, field: str = "") -> str | None:
    """loan amount | amount"""
    return field if field or not any(edge.category == "column" for edge in _senses(m)) else None


@rule(
    "measure",
    "<utmost> [<of>] [<det>] [<single>] (<field:column> [<their>] | <field> <their>)",
    en="<utmost> (<single> <field> | <thing> <field:column>)",
    fr="<field:column> [<the>] <utmost> [<their>] | <field> [<the>] <utmost> <their>",
)
def the_utmost(m: Match, utmost: str, field: str, their: Request | None = None) -> Request | None:
    """largest single loan amount | maximum monthly payment

    `The highest deposits` are a group's, so a sum's name takes its records: `at a single branch`.
    """
    return aggregated(m, (utmost, None), field, their)


@rule(
    "measure",
    "(<utmost> | <mean>) [<of>] [<det>] (<metric> | [number of] <thing>)",
    fr="<metric> ([<the>] <utmost> | <mean>)",
)
def of_a_heading(
    m: Match, metric: Measure | None = None, thing: tuple[str, ...] = (), utmost: str = "mean"
) -> Request | None:
    """highest original amount
    A sum is named after its column, so in the singular it is one record's. A balance's may also be over time.
    """
    catalog, names = m.world.catalog, a_field(m, metric=metric or m.world.measure(thing))
    if len(names) != 1 or not m.world.headings.is_one_cell(names[0], m.tokens[m.start : m.end]) or before(m, "per"):
        return None
    covered = m.world.source.coverage.get(catalog.metrics[names[0]].fact)
    if not covered or covered.snapshots[1:] or (thing and covered.snapshots and utmost == "mean" and says(m, "number")):
        return None
    return aggregated(m, (utmost, None), names[0])


@rule(
    "measure",
    en="[(size | amount | value) of the] <utmost> [(size | amount) of <a>] [<single>] <things> [<done>"
    " | [<that>] <subject> [<do>] <verb>] [by <field>]",
    fr="([(montant | taille) (du | de la)] <utmost> | (montant | taille) <utmost> de <a>) <things> [<done>]"
    " | <things> [<done>] <the> <utmost>",
)
def the_largest_one(
    m: Match, utmost: str, things: Request, done: str | None = None, field: str | None = None, **parts: Any
) -> Request | None:
    """largest loan we granted"""
    said = takewhile(lambda token: token.text != "by", m.tokens[m.start : m.end])
    one = not any(singular(token.text) != token.text and singular(token.text) in m.world.words for token in said)
    whole = joined(m, things, Request(deed=done), *parts.values())
    fact = whole and m.world.records(whole.measures[0])
    if (
        not (whole and fact and one)
        or (things.picks and m.text.endswith("s") and not field)
        or says(m, "longest", "shortest", "long", "longue", "court", "courte")
    ):
        return None
    after = m.world.vocabulary.edges(m.tokens[m.end + 1 : m.end + 5]) if before(m, "by") else ()
    if not field and any(edge.category in ("column", "metric") and not edge.start for edge in after):
        return None
    sizes = [field] if field else m.world.sizes(fact)
    return made(m, [Aggregate.model_validate({"op": utmost, "of": name}) for name in sizes], beside(whole))


@rule(
    "measure",
    en="<mean> (<things> size | size of [<det> | <a>] <things>)",
    fr="(taille | montant) <mean> <of> [<a>] <things>",
)
def the_mean_size(m: Match, things: Request) -> Request | None:
    """average size of a branch

    Where the catalog has no metric of that name.
    """
    named = m.world.measure(things.measures[0].nouns, frozenset({AVERAGE, AMOUNT})).names
    worded = any(edge.category == "column" for edge in _senses(m))
    return None if named or worded else of_the_size_of_things(m, ("mean", None), things)


@rule("measure", en="<mean> <thing>")
def the_mean_one(m: Match, thing: tuple[str, ...]) -> Request | None:
    """average loan"""
    own = m.world.measure(thing)
    one = not m.text.endswith("s") and m.world.records(own) in m.world.tapes
    return the_mean_size(m, Request((own,))) if one else None


@rule("measure", "<column>", en="sum of [<det>] <column> [<their>]", fr="somme <of> [<det>] <column> [<their>]")
def a_columns_total(m: Match, column: str, their: Request | None = None) -> Request | None:
    """original principal

    A sum that the catalog has goes by its own name.
    """
    catalog = m.world.catalog
    adds_up = column in catalog.columns and catalog.columns[column].unit in ("money", "count")
    if their:
        return aggregated(m, ("sum", None), column, their) if adds_up else None
    return made(m, [total_of(column, catalog)]) if adds_up else None


@rule(
    "distinct_count",
    en="[<distinct>] <dimension> [<their:in_its_records>]",
    fr="<dimension> [<distinct>] [<their:in_its_records>]",
)
def values_counted(m: Match, dimension: Axis, their: Request | None = None) -> Request | None:
    """distinct countries

    Where several facts have the dimension, they may have other values of it, so IRIS asks which.
    """
    catalog = m.world.catalog
    facts = [name for name, fact in catalog.facts.items() if dimension.name in fact.dimensions]
    if catalog.dimensions[dimension.name].flag:
        return None  # `how many group loans` are records, and never its yes and no
    facts = [name for name in facts if their or name not in m.world.tapes.values()]
    size = max(edge.end - edge.start for edge in _senses(m) if edge.category == "dimension")
    edges = m.world.vocabulary.metrics.edges(m.tokens[m.start : m.end])
    counted = any(edge.category == "thing" and edge.end - edge.start >= size for edge in edges)
    if their:
        facts = [fact for fact in facts if fact in {catalog.metrics[name].fact for name in their.measures[0].names}]
    elif counted:
        return None  # the catalog has its own count of them
    return made(m, [Count(fact=fact, distinct=dimension.name) for fact in facts]) if dimension.plural else None


@rule("in_its_records", "(in the records of | dans les enregistrements de) <measure>")
def among_the_records_of(m: Match, measure: Request) -> Request:
    """in the records of amount lent"""
    return measure


phrasing(
    "measure",
    "number_of_values",
    "number of distinct countries",
    en="(number | count) of <distinct_count> | distinct count of <distinct_count>",
    fr="nombre [distinct] de <distinct_count>",
)
phrasing(
    "counted", "how_many_values", "how many countries", en="how many <distinct_count>", fr="combien de <distinct_count>"
)


@rule(
    "clause",
    en="how many <distinct_count> (<have> | [<do>] <verb>) [<a> | any] <things>",
    fr="combien de <distinct_count> (<have> | <do> <verb>) (des | <a>) <things>",
)
def how_many_have_some(
    m: Match, distinct_count: Request, things: Request, verb: Request | None = None
) -> Request | None:
    """how many countries have loans"""
    done = joined(m, things, verb)
    fact = done and m.world.records(done.measures[0])
    own = [term for term in terms_of(distinct_count) if isinstance(term, Count) and term.fact == fact]
    return made(m, own, beside(things)._replace(signs=signed("asked", "whole").signs)) if is_bare(things) else None


@rule(
    "clause",
    en="(in | to | across) how many <distinct_count> <do> <subject> (<have> | <verb>) [<a> | any] <things>"
    " | how many <distinct_count> <do> <subject> (<have> | <verb>) [<a> | any] <things> (in | to)",
    fr="dans combien de <distinct_count> (<do> [t] <subject> | <subject> <do> <echo>) [<verb>] (des | <a>) <things>",
)
def in_how_many_it_has_some(
    m: Match, distinct_count: Request, subject: Request, things: Request, verb: Request | None = None
) -> Request | None:
    """in how many regions did we grant a loan"""
    found = how_many_have_some(m, distinct_count, things, verb)
    return found and joined(m, found, subject)


@rule(
    "clause",
    en="in how many <distinct_count> (<do> | <be>) <scope> <exist> | how many <distinct_count> (<do> | <be>) <scope>"
    " <exist> in",
    fr="dans combien de <distinct_count> <scope> (<exist> <echo> | <be> <echo> présent{|e})",
)
def in_how_many_places(m: Match, distinct_count: Request, scope: Request) -> Request | None:
    """in how many states does Truist operate"""
    places = all(isinstance(term, Count) and term.distinct in m.world.places for term in terms_of(distinct_count))
    there = places and scope.picks and m.world.is_stock(distinct_count.measures[0])
    return joined(m, distinct_count, scope, signed("asked", "whole")) if there else None


@rule(
    "measure",
    en="(number | count) of <distinct_count> (used | in use | represented | found)",
    fr="nombre de <distinct_count> (utilisé{|e}s | représenté{|e}s)",
)
def values_in_use(m: Match, distinct_count: Request) -> Request:
    """number of loan types used

    Only values that some record has are counted anyway.
    """
    return distinct_count


@rule("measure", en="<utmost> <single> <thing> ['s] <field>")
def the_utmost_of_one_thing(m: Match, utmost: str, thing: tuple[str, ...], field: str) -> Request | None:
    """largest single loan's undisbursed amount"""
    return the_utmost(m, utmost, field, Request((m.world.measure(thing),)))


@rule("measure", en="number of records [of <measure>]", fr="nombre de enregistrements [de <measure>]")
def records_counted(m: Match, measure: Request | None = None) -> Request | None:
    """number of records"""
    catalog = m.world.catalog
    facts = {catalog.metrics[name].fact for name in measure.measures[0].names} if measure else catalog.facts
    return made(m, [count_of(fact, catalog) for fact in facts], beside(measure) if measure else Request())
