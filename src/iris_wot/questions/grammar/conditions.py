"""Filters on single records. A `condition` is what each must pass, where a `test` is what a group must."""

import re
from dataclasses import replace
from decimal import Decimal

from iris_wot.language.grammar import Match
from iris_wot.language.names import Pick
from iris_wot.language.numbers import BOUNDS, YEARS, Amount, Relation
from iris_wot.questions.formulas import SIZE
from iris_wot.questions.grammar.aggregates import a_field
from iris_wot.questions.grammar.measures import amount_done
from iris_wot.questions.grammar.operands import is_bare
from iris_wot.questions.grammar.rules import before, joined, phrasing, rule, says, words
from iris_wot.questions.grammar.thresholds import bounded
from iris_wot.questions.grammar.verbs import ASKED
from iris_wot.questions.request import Only, Request
from iris_wot.warehouse.terms import RecordFilter

words("apiece", en="each, apiece, individually", fr="chacun{|e}, le unité")
words(
    "whose",
    en="with, whose, where, having, {that|which} {have|has|had|hold|holds}, holding, for which",
    fr="avec, dont, ayant, où, qui {ont|a}",
)


def in_its_unit(m: Match, amount: Amount, column: str) -> bool:
    catalog = m.world.catalog
    unit = catalog.column(column).unit if column else "money"
    own = amount.unit == unit or (amount.unit == "plain" and (unit != "percent" or not amount.value))
    storable = abs(amount.value) < 10**26 and amount.value == round(amount.value, 10)
    return own and storable and not amount.loose and catalog.currency in (amount.currency or catalog.currency)


def passing(m: Match, column: str, limit: tuple[Amount, ...]) -> Request | None:
    in_points = all(each.unit == "plain" and each.value > 2 for each in limit)
    if in_points and column and m.world.catalog.column(column).unit == "percent":
        found = passing(m, column, tuple(replace(each, value=each.value / 100, unit="percent") for each in limit))
        return found and found._replace(notes=frozenset({"The limit was read in percent.|Le seuil a été lu en %."}))
    if not all(in_its_unit(m, amount, column) for amount in limit):
        return None
    tests = ({"column": column, "op": each.relation, "value": f"{each.value.normalize():f}"} for each in limit)
    return Request(where=tuple(map(RecordFilter.model_validate, tests)))


def is_a_size(m: Match, limit: tuple[Amount, ...]) -> bool:
    """`over 80` may be a number of them, and `over 1997` a year."""
    dated = any(len(t.text) == 4 and t.text.isdigit() and int(t.text) in YEARS for t in m.tokens[m.end - 1 : m.end])
    return not dated and any(each.currency or each.value >= 1000 for each in limit)


@rule("condition", "[<a> | <det>] <field> [:] <limit:beyond> | <limit> [<of> | in | en] <field>")
def a_column_and_its_limit(m: Match, field: str, limit: tuple[Amount, ...]) -> Request | None:
    """a monthly payment of at least 5,000 | more than 60 days past due"""
    return passing(m, field, limit)


@rule(
    "condition",
    "(no | zero | nil | [a] negative | [a] positive) <field> [at all] | nothing (<field> | <field:done_amount>)",
    fr="aucun{|e} <field> | [<a>] <field> (nul{|le|s} | négati{f|ve|fs} | positi{f|ve|fs})",
)
def by_its_sign(m: Match, field: str) -> Request | None:
    """no outstanding balance"""
    said = " ".join(token.text for token in m.tokens[m.start : m.end])
    relation: Relation = "<" if "negati" in said else ">" if "positi" in said else "="
    if relation == "=" and not says(m, "zero", "nil", "nul", "nulle", "nuls"):
        return having_none(field)
    return passing(m, field, (Amount(Decimal(0), relation=relation),))


def having_none(field: str) -> Request:
    """A file as often leaves the cell empty as it writes a zero."""
    return Request(where=(RecordFilter(column=field, op="=", value=Decimal(0), or_empty=True),))


@rule("done_amount", en="<done>")
def what_was_done_on_each(m: Match, done: str) -> list[str]:
    """disbursed"""
    amount = amount_done(m, done)
    return a_field(m, metric=amount.measures[0]) if amount else []


@rule("equal", "(= | <be> [equal to | exactly] | equals | equal to | of | vaut | égal{|e} à | de) <level> | <level>")
def just_so_much(m: Match, level: Amount) -> tuple[Amount, ...] | None:
    """is 60"""
    return (level,) if level.relation == "=" else None


def same_as_a_group(m: Match, column: str, limit: tuple[Amount, ...]) -> Request | None:
    """Whole numbers may be a dimension too, under the column's label. One of them is then that group."""
    catalog, (first, *more) = m.world.catalog, limit
    number = re.escape(f"{first.value.normalize():f}")
    for name, own in catalog.dimensions.items() if first.relation == "=" and not more else ():
        values = [
            value for value in m.world.source.values.get(name, ()) if re.fullmatch(rf"{number}( ?[a-z]+)?", value.name)
        ]
        if values and first.unit == "plain" and own.label == catalog.column(column).label:
            return Request(picks=(Only(Pick(name, tuple(values))),))
    return passing(m, column, limit)


@rule("condition", "[<a> | <det>] <field> <equal>")
def a_column_and_its_value(m: Match, field: str, equal: tuple[Amount, ...]) -> Request | None:
    """a monthly payment of 5,000
    `Deposits of 2022` are that year's.
    """
    last, sign = m.tokens[m.end - 1].text, says(m, "=", "is", "equals", "equal", "vaut", "est", "egal", "egale")
    dated = len(last) == 4 and last.isdigit() and int(last) in YEARS
    bare = field not in m.world.catalog.columns and not says(m, "of", "de")
    return same_as_a_group(m, field, equal) if sign or not (dated or bare) else None


words("length", "day", en="day{|s}", fr="jour{|s}")
words("length", "month", en="month{|s}, mths", fr="mois")
words("length", "year", en="year{|s}, yrs", fr="an{|s}, années")


@rule("so_long", "(<limit:beyond> | <limit:equal>) <length> [<after>]", en="[<be>] <longer> <level> <length>")
def a_length_of_time(
    m: Match,
    length: str,
    limit: tuple[Amount, ...] = (),
    level: Amount | None = None,
    longer: Relation = "=",
    after: Relation = "=",
) -> tuple[tuple[Amount, ...], str] | None:
    """more than 60 months | of 5 years or more"""
    limit = (replace(level, relation=longer),) if level else limit
    if after != "=":
        return ((replace(limit[0], relation=after),), length) if after in BOUNDS and limit[0].relation == "=" else None
    return limit, length


@rule("condition", "[<a> | <det>] <column> <so_long>", en="[<a>] <so_long> <column>")
def a_column_of_some_length(m: Match, column: str, so_long: tuple[tuple[Amount, ...], str]) -> Request | None:
    """a term of more than 5 years
    A dimension that has a unit says it all with its own values.
    """
    catalog, (limit, length), found = m.world.catalog, so_long, m.world.headings.unit_of(column)
    label = catalog.column(column).label
    grouped = any(each.unit and each.label == label for each in catalog.dimensions.values())
    if not found or (grouped and not (m.world.headings.of_a_file and says(m, "longer", "shorter"))):
        return None
    times = 1 if found[0] == length else 12 if (found[0], length) == ("month", "year") else None
    test = times and same_as_a_group(m, column, tuple(replace(each, value=each.value * times) for each in limit))
    note = f"The {label.en} is taken to be in months.|« {label.to('fr')} » est lu en mois."
    return (test if found[1] else test._replace(notes=frozenset({note}))) if test else None


@rule("things", en="<so_long> <things> | <things> (longer | shorter) than <so_long>", fr="<things> sur <so_long>")
def things_of_some_length(m: Match, things: Request, so_long: tuple[tuple[Amount, ...], str]) -> Request | None:
    """60-month loans"""
    (first, *more), terms = so_long[0], m.world.headings.terms
    relation: Relation = ">" if says(m, "longer") else "<" if says(m, "shorter") else "="
    if (
        more
        or first.relation != "="
        or len(terms) != 1
        or not (m.language == "fr" or says(m, "than") or m.tokens[m.start].text.isalnum())
    ):
        return None
    if m.start and m.tokens[m.start - 1].text in ("last", "past", "next", "rolling", "trailing", "first"):
        return None
    test = a_column_of_some_length(m, terms[0], ((replace(first, relation=relation),), so_long[1]))
    return test and things_that_pass(m, things, test)


@rule("so_far_gone", en="[<that>] <be> (longer | shorter) than <level> <length>")
def running_so_long(m: Match, level: Amount, length: str) -> Request | None:
    """are longer than 36 months"""
    terms, limit = m.world.headings.terms, replace(level, relation=">" if says(m, "longer") else "<")
    return a_column_of_some_length(m, terms[0], ((limit,), length)) if len(terms) == 1 else None


@rule(
    "so_far_gone",
    "[[<that>] <be>] <late> [[by | for | de | depuis] <so_long>]",
)
def being_late(m: Match, late: str, so_long: tuple[tuple[Amount, ...], str] | None = None) -> Request | None:
    """overdue by more than 90 days"""
    if so_long:
        return a_column_of_some_length(m, late, so_long) if so_long[0][0].relation != "=" else None
    said = f"“{m.text}” was read as a day or more past due.|« {m.text} » a été lu comme un jour de retard ou plus."
    test = passing(m, late, (Amount(Decimal(1), relation=">="),)) if m.world.headings.of_a_file else None
    return test and test._replace(notes=frozenset({said}))


@rule(
    "adjunct",
    en="(for | of | among | to) <party> [<that> <be>] aged <limit> [years | years old]",
    fr="(pour | des | de) [les] <party> [âgé{s|es}] <limit> ans",
)
def of_some_age(m: Match, limit: tuple[Amount, ...]) -> Request | None:
    """for borrowers aged over 60"""
    ages = m.world.headings.ages
    return passing(m, ages[0], limit) if len(ages) == 1 else None


@rule("so_far_gone", "[[<that>] <be>] (not | non | pas) <late>")
def not_being_late(m: Match, late: str) -> Request | None:
    """not in arrears"""
    return passing(m, late, (Amount(Decimal(1), relation="<"),)) if m.world.headings.of_a_file else None


@rule("things", en="<late> <things>")
def late_things(m: Match, late: str, things: Request) -> Request | None:
    """overdue loans"""
    test = being_late(m, late) if not (m.start and m.tokens[m.start - 1].text in ("day", "days")) else None
    label = m.world.catalog.column(late).label
    note = f"These are a day or more past due.|Ceux-ci ont au moins un jour de retard ({label.to('fr')})."
    return test and things_that_pass(m, things, test._replace(notes=frozenset({note})))


@rule("things", "<things> <limit> (<of> | in | en) <field> [<apiece>]")
def things_with_so_much(m: Match, things: Request, limit: tuple[Amount, ...], field: str) -> Request | None:
    """branches over $1bn in deposits"""
    test = passing(m, field, limit)
    return test and things_that_pass(m, things, test)


@rule("things", "<things> (without [any | <a>] | sans [aucun{|e}]) <field>")
def things_with_none(m: Match, things: Request, field: str) -> Request | None:
    """branches without deposits"""
    fact = m.world.records(things.measures[0])
    own = fact and field in m.world.catalog.columns_of(fact) and m.world.catalog.is_money(field)
    return joined(m, things, having_none(field)) if own else None


@rule("things", en="<things> (with | <that> <have>) [<a> | any] <field>", fr="<things> avec [<a> | des] <field>")
def things_with_some(m: Match, things: Request, field: str) -> Request | None:
    """loans with an outstanding balance"""
    fact, senses = m.world.records(things.measures[0]), m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    flagged = any(edge.category == "flag" and edge.end == m.end - m.start for edge in senses)
    ends = m.end == len(m.tokens) or before(m, "by", "par", "?", ".", ",")
    own = ends and not flagged and fact and m.world.headings.of_a_file and m.world.catalog.is_money(field)
    return joined(m, things, passing(m, field, (Amount(Decimal(0), relation=">"),))) if own else None


@rule("so_far_gone", "[[<that>] <be>] <low:integer> (- | to | à) <high:integer> [de] <column>")
def within_two_numbers(m: Match, low: int, high: int, column: str) -> Request | None:
    """30-59 days past due"""
    ends = Amount(Decimal(low), relation=">="), Amount(Decimal(high), relation="<=")
    return passing(m, column, ends) if low < high and m.world.catalog.column(column).unit == "number" else None


@rule("condition", "[<a> | <det>] (amount | size | montant) <limit:beyond>")
def by_its_size(m: Match, limit: tuple[Amount, ...]) -> Request | None:
    """an amount above 100,000"""
    return passing(m, SIZE, limit)


@rule("condition", "<quantity> <field> <after>")
def a_limit_around_a_column(m: Match, quantity: Amount, field: str, after: Relation) -> Request | None:
    """30 days past due or more"""
    limit = Amount(quantity.value, quantity.step, quantity.unit, quantity.currency, after, quantity.loose)
    return passing(m, field, (limit,)) if after in BOUNDS else None


@rule(
    "condition",
    "([<a> | <det>] <field> | <field:done_amount>) [<be>] [of] (<bound> | <exceeds>) [<det>] <other:field>",
    en="[<a> | <det>] <field> [<be>] (of exactly | equal to | equals) [<det>] <other:field>",
    fr="[<a> | <det>] <field> [<be>] (exactement | égal{|e} (à | au)) [<det>] <other:field>"
    " | [<det>] <field> [<be>] <exceeds:above> [<det>] <other:field>",
)
def one_column_against_another(
    m: Match, field: str, other: str, bound: Relation = "=", exceeds: str | None = None
) -> Request | None:
    """undisbursed amount is larger than their disbursed amount"""
    op = {"high": ">", "low": "<", None: bound}.get(exceeds)
    test = op and field != other and RecordFilter.model_validate({"column": field, "op": op, "other": other})
    return Request(where=(test,)) if test else None


phrasing(
    "condition",
    "two_conditions",
    "a duration above 24 and a loan amount below 50,000",
    "<condition> <and> <other:condition>",
)


@rule("own_condition", "<condition>")
def of_one_record_alone(m: Match, condition: Request) -> Request | None:
    """more than 60 days past due

    Its column is named as one record's. `Deposits above 1m` could be a group's.
    """
    senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    named = {edge.value for edge in senses if edge.category in ("column", "date_column")}
    return condition if all(test.column in named or test.other for test in condition.where) else None


phrasing(
    "adjunct",
    "with_a_condition",
    "with a monthly payment above 5,000",
    "<whose> <own_condition>",
    en="(for | on | of) records <whose> <condition>",
    fr="(pour | sur) les enregistrements <whose> <condition>",
)


@rule("phrase", "<phrase> [,] (where | when | if | où | lorsque | quand | si) <condition>")
def a_figure_where_each_passes(m: Match, phrase: Request, condition: Request) -> Request | None:
    """outstanding balance where original amount is above 50,000
    With no groups to test, it is each record's.
    """
    facts = {m.world.catalog.metrics[name].fact for each in phrase.measures for name in each.names}
    ranked = m.start and any(edge.category == "dimension" for edge in m.world.vocabulary.edges(m.tokens[: m.start]))
    return None if phrase.axes or ranked or len(facts) != 1 else joined(m, phrase, condition)


@rule(
    "so_far_gone",
    "[[<that>] <be>] [à | de | avec] <limit> [de] <column>",
    en="[[<that>] <be>] <quantity> <column> <after>",
)
def as_things_are(
    m: Match, column: str, limit: tuple[Amount, ...] = (), quantity: Amount | None = None, after: Relation = "="
) -> Request | None:
    """30 or more days past due"""
    if m.world.catalog.is_money(column):
        return None
    return a_limit_around_a_column(m, quantity, column, after) if quantity else passing(m, column, limit)


phrasing("adjunct", "so_far_gone", "more than 60 days past due", "<so_far_gone>")


@rule("things", "<things> [<done>] <whose> <condition> [<apiece>]")
def things_that_pass(m: Match, things: Request, condition: Request, done: str | None = None) -> Request | None:
    """branches with deposits under $10m"""
    whole = joined(m, things, Request(deed=done), condition)
    return whole if whole and m.world.records(whole.measures[0]) else None


@rule("phrase", "<phrase> [,] <whose> <condition>")
def counted_things_that_pass(m: Match, phrase: Request, condition: Request) -> Request | None:
    """loans in Disbursing status whose undisbursed amount is above 1m"""
    things = (
        len(phrase.measures) == 1
        and m.world.records(phrase.measures[0])
        and (phrase.picks or phrase.spans or phrase.where)
    )
    return joined(m, phrase, condition) if things and not phrase.axes and "," not in m.text.split()[0] else None


@rule(
    "things",
    "<things> [<done>] [worth | with | holding | de un montant] <limit> [<apiece>]",
    en="<things> [<done>] <that> (<be> <limit> | <limit:passes>)",
)
def things_of_a_size(m: Match, things: Request, limit: tuple[Amount, ...], done: str | None = None) -> Request | None:
    """loans of more than 300,000 each"""
    whole = joined(m, things, Request(deed=done))
    fact = whole and m.world.records(whole.measures[0])
    test = passing(m, SIZE, limit) if fact and m.world.sizes(fact) and is_a_size(m, limit) else None
    return test and joined(m, whole, test)


@rule(
    "clause",
    "<counted> (<have> <condition> | <be> <condition:so_far_gone> | (<be> | <have>) <limit>"
    " | <limit:passes>) [<apiece>]",
    fr="<counted> <have> <echo> <condition>",
)
def how_many_pass(
    m: Match, counted: Request, condition: Request | None = None, limit: tuple[Amount, ...] = ()
) -> Request | None:
    """how many branches hold more than $1bn of deposits each"""
    test = condition or (passing(m, SIZE, limit) if is_a_size(m, limit) else None)
    things = len(counted.measures) == 1 and m.world.records(counted.measures[0]) and not counted.axes
    return joined(m, counted, test, ASKED) if test and things else None


@rule("sentence", "[<det>] <measure> <limit> <breakdown>")
def of_records_or_of_groups(
    m: Match, measure: Request, limit: tuple[Amount, ...], breakdown: Request
) -> list[Request] | None:
    """deposits over $1bn by bank

    The limit may be each record's or each group's, so IRIS asks.
    """
    catalog, names = m.world.catalog, [*measure.measures[0].names]
    if len(names) != 1 or is_bare(measure) or names[0] not in catalog.columns_of(catalog.metrics[names[0]].fact):
        return None
    each, groups = passing(m, names[0], limit), bounded(measure, limit)
    both = (joined(m, measure, each, breakdown), joined(m, groups, breakdown)) if each and groups else ()
    return [one for one in both if one]
