"""Values that are kept. A `scope` is some values, perhaps with a noun: `SME customers`."""

from iris_wot.language.grammar import Match
from iris_wot.language.groups import joined as listed
from iris_wot.language.names import Pick
from iris_wot.language.tokens import Phrase
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.lexicon import CUSTOMER, LOAN
from iris_wot.questions.request import NOTHING, Only, Request, signed

LACKS = frozenset({("lacks", "")})


words(
    "party",
    en="customer{|s}, client{|s}, owner{|s}, holder{|s}, account {holder|owner}{|s}, borrower{|s}, ones, people, "
    "cardholder{|s}, card holder{|s}",
    fr="propriétaire{|s}, porteur{|s}, emprunteuses, client{|s|e|es}, titulaire{|s}, emprunteur{|s}, clientèle",
)
words(
    "at",
    en="inside, throughout, in, at, for, on, within, among, amongst, across, under",
    fr="au sein {de|du|des}, auprès {de|du|des}, concernant, en, à, au, aux, dans, pour, sur, chez, parmi",
)
words("role", "to", en="to", fr="envers")
words("role", "from", en="from")
words("role", "by", en="by, {held|owned|operated|run} by", fr="par")
words("only", en="only, just, solely, purely, exclusively, alone, specifically", fr="seulement, uniquement, juste")
words(
    "narrow",
    en="{limit|restrict|narrow|filter|focus}{|ed|ing}, looking{| only| purely| just}, zoom in",
    fr="{limit|restreint|filtr}{|e|é|er|ez}",
)
words(
    "versus",
    None,
    "vs, versus",
    en="v, against, {compared|in comparison} {to|with|against}, relative to, next to, alongside, side by side with, "
    "as opposed to",
    fr="contre, face à, {par rapport|comparé|comparée|comparés|comparées} {à|au|aux}",
)
words("than", en="than", fr="que")
words(
    "adjunct",
    NOTHING,
    en="{in|across} {the|our} {data|dataset|database|portfolio|book}, "
    "{in|on} {the|this|our|my} {file|tape|loan tape|extract|spreadsheet}, "
    "in this {data|dataset|portfolio}, in here, on {record|file}, "
    "{of|at} {the|our} bank",
    fr="de la banque, dans {le|ce} fichier, dans {le|notre} portefeuille, en portefeuille, dans les données",
)


@rule(
    "scope",
    "[<det> | <a>] <groups>",
    en="[all] [<det>] <groups> <party>",
    fr="[<det> | des] <party> <groups> | des <groups>",
)
def some_values(m: Match, groups: Pick) -> Request | None:
    """the Prague region | female borrowers

    `12 months` alone may be a period, so it is a value only beside its dimension, its thing or another of its kind.
    """
    if m.world.catalog.dimensions[groups.dimension].unit and len(groups.values) == 1:
        senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
        if not any(edge.category == "dimension" for edge in senses) and m.tokens[m.end - 1].text != "ones":
            return None
    borrowers = m.tokens[m.end - 1].text.startswith("borrower")
    stated = signed("stated") if m.text.lower() in ("default", "défaut") else NOTHING
    return stated._replace(picks=(Only(groups),), about=frozenset({LOAN} if borrowers else ()))


@rule("scope", "[<det> | <a>] <phrase:some_things>", en="(all | any) [<det>] <phrase:some_things>")
def things_as_a_scope(m: Match, phrase: Request) -> Request | None:
    """the 36-month loans | loans to women"""
    (own,) = phrase.measures
    about: set[Phrase] = {own.nouns} - {CUSTOMER}
    # `new loans` restricts a stock, and says nothing more of a flow of loans.
    spread = not phrase.picks and m.start and m.tokens[m.start - 1].text in ("across", "among")
    if m.world.is_some(own):
        return None
    if spread and m.tokens[m.start].text != "all":
        return None  # `across banks` is a breakdown
    return None if own.deed == "new" else phrase._replace(measures=(), about=frozenset(about), roles=frozenset())


phrasing("some_things", "things_somewhere", "loans in Prague", "<things> [<place> | <state>]")
phrasing("some_things", "things_given", "loans given to men", "<things> <done> <place>")
phrasing(
    "scope",
    "those_somewhere",
    "those granted to men",
    en="(those | anything | the ones) [<done>] <place>",
    fr="(ceux | celles) [<done>] <place>",
)
phrasing(
    "place",
    "in_a_scope",
    "in Prague | de la région Prague",
    "(<at> | <of>) <scope>",
    en="(belonging to | in the case of | held (in | at) | located in | through | via) <scope>",
)


@rule(
    "place",
    "(with | avec) [<a> | <the>] <groups>",
    en="(where | whose) [the] <groups>",
    fr="(où | dont) <the> <groups>",
)
def with_a_value(m: Match, groups: Pick) -> Request | None:
    """with status D | whose status is D

    The dimension must be named: `customers with mortgages` is no filter on customers.
    """
    senses = m.world.vocabulary.phrases.edges(m.tokens[m.start : m.end])
    named = any(edge.category == "dimension" and edge.value.name == groups.dimension for edge in senses)
    return Request(picks=(Only(groups),)) if named else None


@rule("place", "<role> <scope>")
def in_a_role(m: Match, role: str, scope: Request) -> Request | None:
    """to women | by Indonesia"""
    by_things = m.tokens[m.start].text in ("by", "par") and scope.about  # `by branch in Vermont` is a breakdown
    return cast_as(role, scope) if scope.picks and not (by_things or m.text.endswith("office")) else None


def cast_as(role: str, scope: Request) -> Request:
    return scope._replace(roles=frozenset((role, name) for name in scope.cuts))


phrasing("adjunct", "somewhere", "in Prague", "<place>")


@rule("body", en="<phrase:body> with <scope>")
def outstanding_with(m: Match, phrase: Request, scope: Request) -> Request | None:
    """exposure with Mexico"""
    held = (
        phrase.measures and m.world.unit(phrase.measures[0].names) == "money" and m.world.is_stock(phrase.measures[0])
    )
    party = scope.picks and not m.world.kind_of(scope.picks[0].pick) and not (scope.about or phrase.axes)
    return joined(m, phrase, scope) if held and party else None


@rule("adjunct", "[but | mais] <only> <place> | <place> <only>")
def only_there(m: Match, place: Request) -> Request:
    """only in Prague"""
    narrows = any(token.text in ("for", "pour") for token in m.tokens[m.start : m.end])
    return place if narrows else place._replace(roles=place.roles | LACKS)


phrasing("adjunct", "to_the_bank", "to the IBRD", "(to | à) <bank>", adds=Request(roles=frozenset({("to", "")})))
phrasing(
    "adjunct",
    "only_some",
    "just the women | restricted to Prague",
    "[but | mais] <only> <scope> | <scope> <only>",
    en="[<only>] <narrow> [it | this | that] [down] (to | on | at | for | by) (<scope> | <when>) [<only>]"
    " | (considering | taking | keep) [<only>] <scope> | i only (want | need | care about) <scope>"
    " | (i am | we are) (<only> interested | interested [<only>]) in <scope>",
    fr="<narrow> (à | au | aux | sur) <scope> | (garde{|r|z} | en prenant) [<only>] <scope>",
)
phrasing(
    "adjunct",
    "values_together",
    "taking Kansas and Missouri together",
    en="(taking | putting | adding) <scope> together | (pooling | combining | adding up) <scope>",
    fr="en (regroupant | cumulant) <scope>",
    adds=signed("together"),
)


@rule(
    "adjunct",
    "<place> [,] <and> <other:place>",
    en="between <place:scope> and <other:scope>",
    fr="entre <place:scope> et <other:scope>",
)
def here_and_there(m: Match, place: Request, other: Request) -> Request | None:
    """to men and to women | between men and women"""
    if len(place.picks) != 1 or len(other.picks) != 1 or not (both := listed(place.picks[0].pick, other.picks[0].pick)):
        return None
    apart = m.tokens[m.start].text in ("between", "entre", "to", "by", "for", "in")
    return place._replace(picks=(Only(both),), signs=frozenset({"apart"} if apart else ()))


@rule("adjunct", "(<versus> | <than>) [that | those | celui | ceux | celle] (<scope> | <scope:place>)")
def against_a_value(m: Match, scope: Request) -> Request | None:
    """versus Prague | than in Lyon"""
    budgets = {name for n, each in m.world.catalog.metrics.items() if each.budget for name in (n, each.budget)}
    named = m.world.vocabulary.metrics.edges(m.tokens[m.start : m.end])
    if any(edge.category == "metric" and edge.value <= budgets for edge in named):
        return None  # see `against_budget`
    return joined(m, scope, signed("versus")) if len(scope.picks) == 1 else None


@rule("modifier", en="<groups> ['s]")
def of_some_values(m: Match, groups: Pick) -> Request | None:
    """Texas | Frost Bank's

    A `running total` is no total of what is running.
    """
    if [token.text for token in m.tokens[m.start : m.start + 2]] in (["running", "total"], ["running", "sum"]):
        return None
    return None if m.world.catalog.dimensions[groups.dimension].unit else Request(picks=(Only(groups),))


phrasing(
    "adjunct",
    "as_regards",
    "when it comes to Prague",
    en="(when it comes to | as for | regarding | with regard to) <scope>",
    fr="en ce qui concerne <scope>",
)


@rule("body", en="<body> with <bank>", fr="<body> (chez | auprès de) <bank>")
def with_the_bank(m: Match, body: Request) -> Request | None:
    """how much do SMEs have on deposit with us"""
    held = "held" in body.signs or any(each.deed == "owe" for each in body.measures)
    return body if held and "compare" not in body.signs else None
