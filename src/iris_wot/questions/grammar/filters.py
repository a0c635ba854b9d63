"""Values that are kept or left out. A `scope` is some values, perhaps with a noun: `SME customers`."""

import operator
from collections.abc import Callable
from typing import Any

from iris_wot.language.grammar import Match, Unfit
from iris_wot.language.groups import joined as listed
from iris_wot.language.names import Pick
from iris_wot.language.tokens import Phrase, Token, phrase
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.rules import joined, phrasing, rule, words
from iris_wot.questions.lexicon import CUSTOMER, LOAN
from iris_wot.questions.request import NOTHING, Only, Request, signed

_HOLDS: dict[str, Callable[[Any, Any], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}

words("party", en="customer{|s}, client{|s}, owner{|s}, holder{|s}, account {holder|owner}{|s}, borrower{|s}, ones")
words("party", fr="client{|s|e|es}, titulaire{|s}, emprunteur{|s}, clientèle")
words("or", None, "/", en="or", fr="ou")


@rule("groups", "<groups> (plus | +) <last:group>")
def one_plus_another(m: Match, groups: Pick, last: Pick) -> Pick | None:
    """Arizona plus New Mexico"""
    return alternatives(m, groups, last)


@rule("groups", "<dimension> (= | : | <be>) (<groups> | <groups:codes>)", en="<dimension> of <groups:codes>")
def said_of_its_dimension(m: Match, dimension: Axis, groups: Pick) -> Pick | None:
    """status is D"""
    return groups if dimension.name == groups.dimension and not dimension.plural else None


@rule("groups", "<dimension> <integers>")
def numbered_names(m: Match, dimension: Axis, integers: tuple[int, ...]) -> Pick | None:
    """stages 2 and 3"""
    senses, word = m.world.vocabulary.phrases.senses, m.tokens[m.start].text.removesuffix("s")
    found = [pick for n in integers for kind, pick in senses.get((word, str(n)), ()) if kind == "name"]
    fits = len(found) == len(integers) > 1 and {pick.dimension for pick in found} == {dimension.name}
    return Pick(dimension.name, tuple(v for pick in found for v in pick.values), listed=True) if fits else None


@rule("group", "(<group:name> | <group:code>) (\\( <key_of> <word> \\) | <key_of> <word>)")
def with_its_key(m: Match, group: Pick, key_of: str, word: Token) -> Pick | None:
    """Citibank (CERT 7213)"""
    values = tuple(value for value in group.values if (value.key or "").casefold() == word.raw.casefold())
    return Pick(key_of, values) if values and key_of == group.dimension else None


@rule("either", "(<groups:group> | <groups:codes> | <groups:either>) [,] <or> (<last:group> | <last:code>)")
def alternatives(m: Match, groups: Pick, last: Pick) -> Pick | None:
    """Prague or south Moravia"""
    both = listed(groups, last)
    return both and both._replace(listed=False)


@rule("groups", "<dimension> <either> | <either:named_either>", en="either <either:named_either>")
def one_or_another(m: Match, either: Pick, dimension: Axis | None = None) -> Pick | None:
    """status A or C | gold or junior"""
    return either if dimension is None or dimension.name == either.dimension else None


@rule("named_either", "<groups> [,] <or> [<at>] (<last:group> | <last:labelled_group>)")
def named_alternatives(m: Match, groups: Pick, last: Pick) -> Pick | None:
    """status B or status D"""
    return alternatives(m, groups, last)


@rule("groups", "<either> <unit_of>")
def numbered_alternatives(m: Match, either: Pick, unit_of: str) -> Pick | None:
    """24, 36 or 48 months"""
    return either if either.dimension == unit_of else None


@rule("labelled_group", "<dimension> (<group> | <group:code>)")
def one_with_its_dimension(m: Match, dimension: Axis, group: Pick) -> Pick | None:
    """status D"""
    return group if dimension.name == group.dimension else None


words("longer", ">", en="longer than")
words("longer", "<", en="shorter than")
words("longer", "<=", en="up to")


@rule("lengths", "(<relation:bound> | <relation:longer>) <integer> <unit_of> | <integer> <unit_of> <relation:after>")
def beyond_a_length(m: Match, relation: str, integer: int, unit_of: str) -> Pick | None:
    """longer than 36 months | 24 months or more"""
    known = m.world.vocabulary.numbered.get(unit_of, {}) if relation in _HOLDS else {}
    values = tuple(value for number, value in sorted(known.items()) if _HOLDS[relation](number, integer))
    return Pick(unit_of, values) if values else None


words("after", ">=", en="and {up|over|above}, or longer")


@rule(
    "lengths",
    en="[from] <low:integer> <until> <high:integer> <unit_of> | between <low:integer> and <high:integer> <unit_of>",
    fr="<low:integer> à <high:integer> <unit_of> | entre <low:integer> et <high:integer> <unit_of>",
)
def between_lengths(m: Match, low: int, high: int, unit_of: str) -> Pick | None:
    """between 24 and 48 months"""
    known = m.world.vocabulary.numbered.get(unit_of, {})
    values = tuple(value for number, value in sorted(known.items()) if low <= number <= high)
    return Pick(unit_of, values) if values else None


@rule("groups", "<dimension> [<of> | <be>] <lengths>")
def dimension_of_a_length(m: Match, dimension: Axis, lengths: Pick) -> Pick | None:
    """term of over 36 months"""
    return lengths if dimension.name == lengths.dimension else None


@rule("things", "<things> [<of> | lasting] <lengths> | <things> (<of> | lasting | sur | à) <lengths:groups>")
def things_of_a_length(m: Match, things: Request, lengths: Pick) -> Request | None:
    """loans longer than 36 months | prêts sur 60 mois"""
    is_length = m.world.catalog.dimensions[lengths.dimension].unit
    return joined(m, things, Request(picks=(Only(lengths),))) if is_length else None


@rule("scope", "[<det> | <a>] <groups>", en="[all] [<det>] <groups> <party>", fr="[<det>] <party> <groups>")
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
    return None if own.deed == "new" else phrase._replace(measures=(), about=frozenset(about), roles=frozenset())


phrasing("some_things", "things_somewhere", "loans in Prague", "<things> [<place>]")
phrasing("some_things", "things_given", "loans given to men", "<things> <done> <place>")
phrasing("scope", "those_somewhere", "those granted to men", en="(those | anything) [<done>] <place>")

words(
    "at", en="in, at, for, on, within, among, amongst, across, under", fr="en, à, au, aux, dans, pour, sur, chez, parmi"
)

phrasing(
    "place",
    "in_a_scope",
    "in Prague | de la région Prague",
    "(<at> | <of>) <scope>",
    en="(belonging to | held (in | at) | located in) <scope>",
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


words("role", "to", en="to", fr="envers")
words("role", "from", en="from")
words("role", "by", en="by, held by, owned by", fr="par")


@rule("place", "<role> <scope>")
def in_a_role(m: Match, role: str, scope: Request) -> Request | None:
    """to women | by Indonesia"""
    by_things = m.tokens[m.start].text in ("by", "par") and scope.about  # `by branch in Vermont` is a breakdown
    return cast_as(role, scope) if scope.picks and not (by_things or m.text.endswith("office")) else None


def cast_as(role: str, scope: Request) -> Request:
    return scope._replace(roles=frozenset((role, only.pick.dimension) for only in scope.picks))


_LACKS = frozenset({("lacks", "")})
phrasing("adjunct", "somewhere", "in Prague", "<place>")


@rule("adjunct", "[but | mais] <only> <place> | <place> <only>")
def only_there(m: Match, place: Request) -> Request:
    """only in Prague"""
    narrows = any(token.text in ("for", "pour") for token in m.tokens[m.start : m.end])
    return place if narrows else place._replace(roles=place.roles | _LACKS)


phrasing("adjunct", "to_the_bank", "to the IBRD", "(to | à) <bank>", adds=Request(roles=frozenset({("to", "")})))
phrasing(
    "adjunct",
    "only_some",
    "just the women | restricted to Prague",
    "[but | mais] <only> <scope> | <scope> <only>",
    en="<narrow> [it | this | that] [down] (to | on | at | for | by) <scope>"
    " | (considering | taking | keep) [<only>] <scope>",
    fr="<narrow> (à | au | aux | sur) <scope> | (garde{|r|z} | en prenant) [<only>] <scope>",
)
words("only", en="only, just, solely, purely, exclusively, alone, specifically", fr="seulement, uniquement, juste")
words(
    "narrow",
    en="{limit|restrict|narrow|filter|focus}{|ed|ing}, looking{| only| purely| just}, zoom in",
    fr="{limit|restreint|filtr}{|e|é|er|ez}",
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


words(
    "versus",
    None,
    "vs, versus",
    en="v, against, {compared|in comparison} {to|with|against}, relative to, next to, as opposed to",
    fr="contre, face à, {par rapport|comparé|comparée|comparés|comparées} {à|au|aux}",
)


@rule("adjunct", "(<versus> | <than>) [that | those | celui | ceux | celle] (<scope> | <scope:place>)")
def against_a_value(m: Match, scope: Request) -> Request | None:
    """versus Prague | than in Lyon"""
    return joined(m, scope, signed("versus")) if len(scope.picks) == 1 else None


words("than", en="than", fr="que")
words(
    "except",
    None,
    en="excluding, exclude, excl, ex, except{| for}, with the exception of, other than, {apart|aside} from, besides, "
    "outside{| of}, not, but {not|excluding|exclude|without|leave out}, {everywhere|everything} {but|except}, bar, "
    "barring, omit{|ting}, ignor{e|ing}, "
    "{leave|leaving|take|taking|strip|stripping|filter|filtering} out, drop{|ping}, remov{e|ing}, skip{|ping}, "
    "{|do }not {count|counting|include|including}, disregard{|ing}, {setting|leaving} aside, minus, "
    "if we {exclude|ignore|leave out}",
    fr="hors, sauf, hormis, excepté, en excluant, exclu{re|ez|s}, "
    "{à le exception|en dehors|à le exclusion} {de|du|des}, "
    "sans {compter|inclure}, à part, mais pas, enl{ève|ever|evez}, retir{e|er|ez}",
)
words(
    "aside",
    en="excluded, aside, {left|stripped|filtered|taken} out, ignored, removed, omitted, not included",
    fr="exclu{|e|s|es}, mis{|e|es} à part",
)


@rule(
    "adjunct",
    "<except> (<scope> | <scope:place>) | [with] <scope> <aside>",
    en="[if we | but] (leave | leaving | take | keep) <scope> out | once <scope> <be> <aside>",
)
def excluding(m: Match, scope: Request) -> Request | None:
    """excluding Prague | leave Lyon out"""
    if len(scope.picks) > 1:
        raise Unfit("A combination of values cannot be excluded.|On ne peut pas exclure une combinaison de valeurs.")
    lacks = any(token.text in ("not", "pas", "without", "sans") for token in m.tokens[m.start : m.end])
    lacks = lacks and not any(t.text.startswith(("count", "compter", "inclu")) for t in m.tokens[m.start : m.start + 3])
    roles = _LACKS if lacks else frozenset()
    return scope._replace(picks=(Only(scope.picks[0].pick, True),), roles=roles) if scope.picks else None


@rule("adjunct", "(without | sans) <scope>")
def without(m: Match, scope: Request) -> Request | None:
    """without Prague | sans les cartes junior

    `customers without a mortgage` lack one, and are not what is left when mortgages are taken out.
    """
    article = m.tokens[m.start + 1].text in ("the", "le", "la", "les")
    lacks = scope.picks and m.world.kind_of(scope.picks[0].pick) and not article
    return None if lacks else excluding(m, scope)


@rule("qualifier", en="non <groups>")
def not_of_a_kind(m: Match, groups: Pick) -> Request:
    """non-gold"""
    return Request(picks=(Only(groups, True),))


@rule("modifier", en="<groups> ['s]")
def of_some_values(m: Match, groups: Pick) -> Request | None:
    """Texas | Frost Bank's"""
    return None if m.world.catalog.dimensions[groups.dimension].unit else Request(picks=(Only(groups),))


@rule("state", "<groups>", en="(in | under) <groups>", fr="en <groups>")
def in_a_state(m: Match, groups: Pick) -> Request | None:
    """fully repaid | in default"""
    if m.world.catalog.dimensions[groups.dimension].unit or m.world.catalog.dimensions[groups.dimension].key_label:
        return None
    said = phrase(m.text)
    happened = any(word.endswith(("ed", "ing")) or word in ("paid", "repaid", "default", "defaut") for word in said)
    lasting = all(
        fact.kind == "stock" for fact in m.world.catalog.facts.values() if groups.dimension in fact.dimensions
    )
    happened = (happened and not (lasting and said[-1].endswith("ing"))) or m.text.endswith(("é", "és", "ée", "ées"))
    return Request(picks=(Only(groups),), signs=frozenset({"stated"} if happened else ()))


@rule("state", en="not <state>", fr="(non | pas) <state>")
def not_in_a_state(m: Match, state: Request) -> Request | None:
    """not fully repaid"""
    (only,) = state.picks
    return None if only.exclude else state._replace(picks=(Only(only.pick, True),), roles=_LACKS)


words("bank", en="the bank, our bank, us", fr="la banque, nous")
phrasing("bank", "the_titled_bank", "the IBRD", "[<the>] (<title> | <own_name>)")
words(
    "everywhere",
    NOTHING,
    en="{bank|system|nation|company|industry|network|portfolio} wide, nationwide, everywhere, "
    "{for|across|in|of} the {whole|entire} {bank|book|portfolio|network|industry}, "
    "{for|across|at} the bank{| as a whole}, at {|the }bank level, "
    "{in|across} the {data|dataset|database|portfolio|book}, in our {portfolio|book|data}, in here",
    fr="{pour|dans|sur} {toute la banque|le ensemble de la banque|le ensemble du réseau}, de la banque",
)


@rule(
    "adjunct",
    en="(in | across | for | throughout) the [whole | entire] (country | nation) | nationally",
    fr="dans [tout] le pays",
)
def in_the_whole_country(m: Match) -> Request | None:
    """across the country

    Where the data has countries, it does not say which.
    """
    senses = m.world.vocabulary.phrases.senses.get(("country",), ())
    return None if any(category == "dimension" for category, _ in senses) else NOTHING


phrasing("adjunct", "everywhere", "for the whole bank | in the US", "<everywhere> | (<at> | <of>) [<the>] <title>")


@rule(
    "adjunct",
    "[<at> | <of> | to | from] (all [of] [<det>] | tous les | toutes les | le ensemble des) <dimension>",
    fr="(tous | toutes) <dimension> confondu{|e}s",
)
def in_every_group(m: Match, dimension: Axis) -> Request:
    """in all regions"""
    # `Across all branches, what is…` asks for one figure; after the metric it may ask for one each.
    pooled = (m.tokens[m.start].text == "across" and not m.start) or "confondu" in m.text
    return Request(throughout=frozenset({dimension.name}), signs=frozenset({"total"} if pooled else ()))


@rule("place", "<at> [<det>] <dimension> (in | <of> | dans | en) <scope>")
def for_groups_somewhere(m: Match, dimension: Axis, scope: Request) -> Request | None:
    """for countries in South Asia"""
    other = len(scope.picks) == 1 and scope.picks[0].pick.dimension != dimension.name
    thing = any(
        edge.category == "thing" and edge.start < 3
        for edge in m.world.vocabulary.metrics.edges(m.tokens[m.start : m.end])
    )
    return scope._replace(throughout=frozenset({dimension.name})) if dimension.plural and other and not thing else None


@rule("adjunct", en="<adjunct> but <scope>")
def every_group_but(m: Match, adjunct: Request, scope: Request) -> Request | None:
    """for every region but Prague"""
    own = len(scope.picks) == 1 and scope.picks[0].pick.dimension in (*adjunct.axes, *adjunct.throughout)
    return joined(m, adjunct, excluding(m, scope)) if own else None
