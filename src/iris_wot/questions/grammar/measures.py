"""A metric, by a name or as a thing with its aspect."""

from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.metrics import AMOUNT, AVERAGE, COUNT, singular
from iris_wot.language.names import Pick
from iris_wot.language.tokens import Phrase
from iris_wot.questions.grammar.rules import joined, phrasing, rule, says, words
from iris_wot.questions.lexicon import LOAN, Measure
from iris_wot.questions.request import Only, Request, signed

words("aspect", COUNT, en="tally, cnt")
words(
    "yet_to",
    en="{|still |yet |left |remaining }to, {|still }{needs|has|remains} to, not{| yet}",
    fr="{|restant |reste |encore }à, pas encore",
)


@rule("things", "<thing>")
def counted_thing(m: Match, thing: Phrase) -> Request:
    """loans"""
    return Request((m.world.measure(thing),))


@rule("things", "<groups>")
def kind_of_thing(m: Match, groups: Pick) -> Request | None:
    """mortgages

    `savings` and `borrowings` are sums, and no things to count.
    """
    last = m.tokens[m.end - 1].text
    nouns = m.world.kind_of(groups) if last.endswith("s") and not last.endswith("ings") else None
    return nouns and Request((m.world.measure(nouns),), picks=(Only(groups),))


@rule("measure", "<groups>")
def kind_of_money(m: Match, groups: Pick) -> Request | None:
    """term deposits"""
    metrics, head = m.world.vocabulary.metrics, m.tokens[m.end - 1].text
    names = metrics.find((singular(head),)) if head.endswith("s") and (singular(head),) not in metrics.things else None
    fits = names and m.world.unit(names) == "money" and not m.world.catalog.dimensions[groups.dimension].key_label
    return Request((Measure(names),), picks=(Only(groups),)) if names and fits else None


@rule("things", en="(<groups> ['s] | <qualifier> | <rivals>) <things>", fr="<things> <groups>")
def things_of_a_kind(m: Match, things: Request, groups: Pick | None = None, **parts: Any) -> Request | None:
    """24-month loans | cartes gold"""
    return joined(m, groups and as_an_epithet(m, groups), *parts.values(), things)


def as_an_epithet(m: Match, groups: Pick) -> Request:
    """In French a status after its noun is also a participle, and a date would then say when it was reached."""
    status = "status" in m.world.catalog.dimensions[groups.dimension].label.en
    stated = status and m.text.endswith(("é", "és", "ée", "ées"))
    return Request(picks=(Only(groups),), signs=frozenset({"stated"} if stated else ()))


phrasing("things", "owned_things", "female-owned accounts", en="<scope> (owned | held) <things>")
phrasing("things", "distinct_things", "different banks", en="(distinct | different | unique) <things>")
phrasing("things", "things_told_apart", "banques distinctes", fr="<things> (distinct{|e}s | différent{|e}s)")
phrasing(
    "things",
    "new_things",
    "new mortgages",
    en="new <things>",
    fr="(nouveaux | nouvelles) <things>",
    adds=Request(deed="new"),
)


@rule("aspects", "<aspect> | <aspect> <other:aspect>", en="total <aspect> | combined <aspect>", fr="<aspect> total")
def aspects(m: Match, aspect: str, other: str | None = None) -> frozenset[str] | None:
    """average size | total value"""
    found = frozenset(filter(None, (aspect, other)))
    return found if found in ({COUNT}, {AMOUNT}, {AVERAGE, AMOUNT}) and aspect != other else None


@rule(
    "measure",
    "<aspects> [<and> [<the>] <second:aspects>] <of> [all] [<det> | <a>] <things>",
    en="<things> <aspects>",
)
def aspect_of_things(
    m: Match, aspects: frozenset[str], things: Request, second: frozenset[str] | None = None
) -> Request | None:
    """number of gold cards | number and total value of loans"""
    (own,) = things.measures
    made = [m.world.measure(own.nouns, each) for each in (aspects, second) if each]
    made = [m.world.doing(each, own.deed) for each in made] if own.deed else made
    total = signed("total") if m.tokens[m.start].text in ("total", "combined") else None
    return None if None in made else joined(m, things._replace(measures=tuple(made)), total)


@rule(
    "measure",
    en="(average | avg | mean) (amount | size | value) [<done>] (per | of each) <things>",
    fr="montant moyen par <things>",
)
def average_per_thing(m: Match, things: Request) -> Request | None:
    """average amount per loan"""
    mean = m.world.measure(things.measures[0].nouns, frozenset({AVERAGE, AMOUNT}))
    return things._replace(measures=(mean,)) if mean.names else None


@rule(
    "phrase", en="[<det>] typical <things> (size | amount) [,] on average | [<det>] <things> (size | amount) on average"
)
def size_on_average(m: Match, things: Request) -> Request | None:
    """the loan size on average"""
    return average_per_thing(m, things)


@rule("measure", en="average <group> (size | amount) | average (size | amount) of <a> <group>")
def average_of_a_kind(m: Match, group: Pick) -> Request | None:
    """average mortgage size"""
    nouns = m.world.kind_of(group)
    return nouns and Request((m.world.measure(nouns, frozenset({AVERAGE, AMOUNT})),), picks=(Only(group),))


@rule("measure", "<metric>")
def named_metric(m: Match, metric: Measure) -> Request:
    """default rate"""
    total = any(token.text in ("total", "sum", "somme") for token in m.tokens[m.start : m.end])
    return Request((metric,), signs=frozenset({"total"} if total else ()))


phrasing(
    "measure",
    "money_as_amounts",
    "undrawn balances",
    en="<money> (amount{|s} | balance{|s} | volume{|s} | position | funds | market)",
)


@rule("measure", en="[amount | money] <yet_to> (<deed> | be <deed> | been <deed>)", fr="[montant] <yet_to> <deed>")
def amount_not_yet_done(m: Match, deed: str) -> Request | None:
    """amount still to be disbursed"""
    names = m.world.vocabulary.metrics.find(("undisbursed",)) if deed == "disburse" else None
    return Request((Measure(names),)) if names else None


@rule("measure", "<done>", en="(total | everything) [ever] <done>")
def amount_done(m: Match, done: str) -> Request | None:
    """disbursed"""
    amount = amount_of(m, done) if done in ("lend", "disburse", "owe") else None
    return amount and joined(m, amount, signed("total") if says(m, "total", "everything") else None)


def as_a_count(measure: Measure) -> Measure:
    return measure._replace(aspects=frozenset({COUNT})) if measure.nouns and not measure.aspects else measure


def amount_of(m: Match, deed: str) -> Request | None:
    measure = m.world.doing(Measure(frozenset(), aspects=frozenset({AMOUNT})), deed)
    # `amount disbursed` is a stock where the data is a statement, and its own name does not make it an event.
    return measure and Request((measure,))


phrasing("measure", "things_alone", "gold cards", "<things>")
phrasing(
    "measure",
    "measure_as_figures",
    "deposit figures",
    en="<measure> <figure> | <figure> (on | for) [<det>] <measure>",
    fr="<figure> <of> <measure>",
)

phrasing("measure", "modified_measure", "Texas deposits", "<modifier> <measure>")


@rule(
    "measure",
    en="(total | sum | grand total | sum total) of [all] [<det>] <measure>",
    fr="(total | somme | ensemble) <of> <measure>",
)
def total_of_a_measure(m: Match, measure: Request) -> list[Request]:
    """total of all loans

    `le total des prêts accordés` is their number to some, and their amount to others.
    """
    if m.world.is_a_mean(measure.measures[0]):
        return []
    own, total = measure.measures[0], measure._replace(signs=measure.signs | {"total"})
    loans = own.deed in ("grant", "lend") and not own.aspects and m.world.is_about(own, [LOAN])
    amount = amount_of(m, "lend") if loans and m.world.unit(own.names) == "count" else None
    return [total, total._replace(measures=amount.measures)] if amount else [total]


phrasing(
    "measure",
    "size_of_a_measure",
    "level of deposits",
    en="(size | level | [dollar] (amount | value | volume)) of [<det>] <money>",
    fr="(niveau | montant | taille) <of> [<det>] <money>",
)


@rule("measure", en="(amount | balance | total) [<that> <be>] <still> <money>", fr="montant <still> <money>")
def as_it_stands(m: Match, money: Request) -> Request | None:
    """amount still outstanding"""
    return money if m.world.is_stock(money.measures[0]) else None


@rule("money", "<metric>")
def money(m: Match, metric: Measure) -> Request | None:
    """deposits"""
    return named_metric(m, metric) if m.world.unit(metric.names) == "money" else None


phrasing("qualifier", "of_the_title", "IBRD", "(<title> | <own_name>) ['s] | [<title>] <true_of_all>")
phrasing("modifier", "titled", "US", "<qualifier>")


@rule("measure", en="balance{|s} (of | on | in) [<det>] <groups>")
def balance_of_a_product(m: Match, groups: Pick) -> Request | None:
    """balance of current accounts"""
    nouns, metrics = m.world.kind_of(groups), m.world.catalog.metrics
    facts = m.world.vocabulary.metrics.things.get(nouns, ())
    names = frozenset(
        name
        for name, each in metrics.items()
        if each.fact in facts and each.kind == "sum" and not each.where and each.label.en.endswith("balance")
    )
    return Request((Measure(names),), picks=(Only(groups),)) if len(names) == 1 else None


@rule("measure", en="(closing | ending | final) <measure>")
def at_the_close(m: Match, measure: Request) -> Request | None:
    """closing branch count

    `closing branches` are being shut.
    """
    bare = any(each.nouns and not each.aspects for each in measure.measures)
    return None if bare else joined(m, measure, signed("end"))
