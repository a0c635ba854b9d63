"""The ways to add to the grammar, and the small words that all its files use."""

from typing import Any

from iris_wot.language.directions import DIRECTIONS
from iris_wot.language.grammar import Grammar, Match
from iris_wot.language.groups import SHARED
from iris_wot.questions.request import NOTHING, Request, join

QUESTIONS = Grammar(SHARED, DIRECTIONS)
rule, words = QUESTIONS.rule, QUESTIONS.words


def joined(m: Match, *parts: Any) -> Request | None:
    return join(m.world, *(part for part in parts if isinstance(part, Request)))


def says(m: Match, *wanted: str) -> bool:
    return any(token.text in wanted for token in m.tokens[m.start : m.end])


def before(m: Match, *wanted: str) -> bool:
    return any(token.text in wanted for token in m.tokens[m.end : m.end + 1])


def phrasing(
    makes: str, name: str, examples: str, both: str = "", *, en: str = "", fr: str = "", adds: Request = NOTHING
) -> None:
    """A production that means all that its parts mean, and what it `adds`."""

    def action(m: Match, **parts: Any) -> Request | None:
        return joined(m, *parts.values(), adds)

    action.__name__, action.__doc__ = name, examples
    rule(makes, both, en=en, fr=fr)(action)


words(
    "det", en="the, our, my, its, their, the bank's", fr="le, la, les, notre, nos, mon, ma, mes, leur{|s}, son, sa, ses"
)
words("a", en="a, an", fr="un, une")
words("of", en="of", fr="de, du, des")
words("be", en="is, are, was, were, {has|have|had} been", fr="est, sont, étai{t|ent}, {a|ont} été")
words("do", en="do, does, did, has, have, had", fr="a, ont, avons, avez, avai{t|ent}")
words("that", en="that, which, who", fr="qui")
words("each", en="each, every", fr="chaque")
words("figure", en="figure{|s}, number{|s}, data, total{|s}, stat{s|istics}, level{|s}", fr="chiffre{|s}, données")
# French repeats a subject after its verb: `les dépôts ont-ils baissé`.
words("echo", fr="{|t }{il|elle}, ils, elles")
