"""Values of a dimension, in words. A `group` is one name, and `groups` one or a list. Each is a Pick."""

from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.metrics import FAMILIES
from iris_wot.language.names import Pick
from iris_wot.language.numbers import NUMBERS
from iris_wot.language.periods import PERIODS
from iris_wot.language.tokens import Token
from iris_wot.language.vocabulary import Axis, Vocabulary

GROUPS = Grammar(NUMBERS)
rule, words = GROUPS.rule, GROUPS.words

#: Every production that the grammars of questions and of claims share.
SHARED = Grammar(NUMBERS, PERIODS, FAMILIES, GROUPS)

words("the", en="the", fr="le, la, les")
words("and", None, "&", en="and", fr="et")
words("category", en="category, group", fr="catégorie, groupe")


@rule("group", "<name>", en="<name> <category>", fr="<category> <name>")
def by_name(m: Match, name: Pick) -> Pick:
    """Prague | catégorie gold"""
    return name


@rule(
    "groups",
    "<dimension> (<groups> | <groups:codes>)",
    en="(<groups> | <groups:codes>) <dimension> | <dimension> of <groups>",
    fr="<dimension> (de [<the>] | du | des) <groups>",
)
def with_its_dimension(m: Match, dimension: Axis, groups: Pick) -> Pick | None:
    """status D | Prague region | région de Prague"""
    return groups if dimension.name == groups.dimension and not dimension.adjective else None


@rule("codes", "<code> [(, | [,] <and>) <codes>]")
def codes(m: Match, code: Pick, codes: Pick | None = None) -> Pick | None:
    """B and D"""
    return joined(code, codes) if codes else code


@rule("integers", "<integer> [(, | [,] <and>) <integers>]")
def integers(m: Match, integer: int, integers: tuple[int, ...] = ()) -> tuple[int, ...]:
    """24, 36 and 48"""
    return integer, *integers


@rule("groups", "<integers> <unit_of>")
def with_its_unit(m: Match, integers: tuple[int, ...], unit_of: str) -> Pick | None:
    """24- and 36-month | sixty months"""
    known = m.world.vocabulary.numbered.get(unit_of, {})
    found = all(number in known for number in integers)
    return Pick(unit_of, tuple(known[n] for n in integers), listed=len(integers) > 1) if found else None


@rule("groups", "<integers> <grain>")
def years_as_months(m: Match, integers: tuple[int, ...], grain: str) -> list[Pick | None]:
    """five-year | cinq ans"""
    senses = m.world.vocabulary.phrases.senses.get(("months",), ()) if grain == "year" else ()
    found = (with_its_unit(m, tuple(12 * n for n in integers), name) for kind, name in senses if kind == "unit_of")
    return [pick for pick in found if pick]


@rule("groups", "<group> | <group> [,] <and> [<the>] <last:group> | <group> , [<the>] <rest:groups>")
def listed(m: Match, group: Pick, last: Pick | None = None, rest: Pick | None = None) -> Pick | None:
    """Prague, north Moravia and east Bohemia"""
    return joined(group, other) if (other := last or rest) else group


@rule("groups", en="<word> (, | <and>) <groups>")
def sharing_a_word(m: Match, word: Token, groups: Pick) -> list[Pick]:
    """north and south Moravia"""
    vocabulary: Vocabulary = m.world.vocabulary
    whole = (word.text, m.tokens[m.end - 1].text)
    picks = [pick for kind, pick in vocabulary.phrases.senses.get(whole, ()) if kind == "name"]
    alone = (word.text,) in vocabulary.phrases.senses
    return [both for pick in picks if not alone and (both := joined(pick, groups))]


def joined(first: Pick, second: Pick) -> Pick | None:
    """A list of one dimension. A name that needs asking about stands in none."""
    if first.dimension != second.dimension or first.either or second.either or set(first.values) & set(second.values):
        return None
    return Pick(first.dimension, first.values + second.values, max(first.fit, second.fit), listed=True)
