"""More ways to name values: as alternatives, by a key, by a range of lengths. Each is a Pick."""

import operator
from collections.abc import Callable
from typing import Any

from iris_wot.language.grammar import Match
from iris_wot.language.groups import joined as listed
from iris_wot.language.groups import with_its_unit
from iris_wot.language.names import Pick
from iris_wot.language.numbers import Amount
from iris_wot.language.tokens import Token
from iris_wot.language.vocabulary import Axis
from iris_wot.questions.grammar.rules import joined, rule, words
from iris_wot.questions.request import Only, Request
from iris_wot.warehouse.catalog import BLANK

_HOLDS: dict[str, Callable[[Any, Any], bool]] = {
    ">": operator.gt,
    ">=": operator.ge,
    "<": operator.lt,
    "<=": operator.le,
}


words("category", en="bucket, tier")
words("or", None, "/", en="or", fr="ou")
words("longer", ">", en="longer than")
words("longer", "<", en="shorter than")
words("longer", "<=", en="up to")
words("after", ">=", en="and {up|over|above}, or longer")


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


@rule("groups", "<dimension> [<be> | =] <either> | <either:named_either>", en="either <either:named_either>")
def one_or_another(m: Match, either: Pick, dimension: Axis | None = None) -> Pick | None:
    """status A or C | gold or junior"""
    return either if dimension is None or dimension.name == either.dimension else None


@rule("named_either", "<groups> [,] <or> [<at>] [<the>] (<last:group> | <last:labelled_group>)")
def named_alternatives(m: Match, groups: Pick, last: Pick) -> Pick | None:
    """status B or status D"""
    return alternatives(m, groups, last)


@rule("groups", "<either> <unit_of>")
def numbered_alternatives(m: Match, either: Pick, unit_of: str) -> Pick | None:
    """24, 36 or 48 months"""
    return either if either.dimension == unit_of else None


@rule("labelled_group", "<dimension> (<group> | <group:code>) | <integer> <unit_of>")
def one_with_its_dimension(
    m: Match, dimension: Axis | None = None, group: Pick | None = None, integer: int = 0, unit_of: str = ""
) -> Pick | None:
    """status D | 36 months"""
    if not (dimension and group):
        return with_its_unit(m, (integer,), unit_of)
    return group if dimension.name == group.dimension else None


@rule("lengths", "(<relation:bound> | <relation:longer>) <integer> <unit_of> | <integer> <unit_of> <relation:after>")
def beyond_a_length(m: Match, relation: str, integer: int, unit_of: str) -> Pick | None:
    """longer than 36 months | 24 months or more"""
    known = m.world.vocabulary.numbered.get(unit_of, {}) if relation in _HOLDS else {}
    values = tuple(value for number, value in sorted(known.items()) if _HOLDS[relation](number, integer))
    return Pick(unit_of, values) if values else None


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


@rule(
    "things",
    "<things> [<of> | lasting] <lengths> | <things> (<of> | lasting | running for | with | sur | à) <lengths:groups>",
)
def things_of_a_length(m: Match, things: Request, lengths: Pick) -> Request | None:
    """loans longer than 36 months | prêts sur 60 mois"""
    is_length = m.world.catalog.dimensions[lengths.dimension].unit
    return joined(m, things, Request(picks=(Only(lengths),))) if is_length else None


@rule("groups", en="(two | both | three | four | five) <groups>", fr="(deux | trois) <groups>")
def so_many_of_them(m: Match, groups: Pick) -> Pick | None:
    """two Moravian regions"""
    said = {"two": 2, "both": 2, "deux": 2, "three": 3, "trois": 3, "four": 4, "five": 5}[m.tokens[m.start].text]
    return groups if len(groups.values) == said else None


@rule("groups", "<groups> (, | [,] <and>) [<the>] <labelled_group>")
def each_with_its_dimension(m: Match, groups: Pick, labelled_group: Pick) -> Pick | None:
    """status A and status C"""
    return listed(groups, labelled_group)


@rule("groups", "<dimension> <limit:beyond>")
def numbered_beyond(m: Match, dimension: Axis, limit: tuple[Amount, ...]) -> Pick | None:
    """rating of 6 or higher
    For codes that are all whole numbers. A column under the same label tests each record itself.
    """
    catalog, known = m.world.catalog, m.world.vocabulary.numbered.get(dimension.name, {})
    own = catalog.dimensions[dimension.name]
    named = [value for value in m.world.source.values.get(dimension.name, ()) if value.name != BLANK]
    if dimension.plural or own.unit or own.order != "natural" or len(known) != len(named):
        return None
    if any(each.label == own.label for each in catalog.columns.values()):
        return None
    if any(each.unit != "plain" or each.relation not in _HOLDS for each in limit):
        return None
    values = tuple(value for n, value in sorted(known.items()) if all(_HOLDS[e.relation](n, e.value) for e in limit))
    return Pick(dimension.name, values) if values else None
