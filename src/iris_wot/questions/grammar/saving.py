"""Turns that save a name, and ask for no figure. The name is new, so it is any words; what it means is read later."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES, Grammar, Match
from iris_wot.language.lattice import Edge
from iris_wot.language.tokens import tokenize
from iris_wot.questions.grammar.rules import QUESTIONS
from iris_wot.warehouse.catalog import Language

SAVING = Grammar()
rule, words = SAVING.rule, SAVING.words

#: What is taken from the lexicon of questions.
_BORROWED = ("det", "greeting", "of", "please", "thanks", "would_you")
_MARKS = frozenset(".,?!;:…=")
#: More words than this are a sentence, and no name that is too long.
_LONGEST = 12


class Order(NamedTuple):
    deed: Literal["save", "forget", "list"]
    language: Language
    name: str = ""
    meaning: str = ""
    """With none, the measure of the answer that it follows."""
    set_off: bool = False
    """An article or a quotation mark shows where the name starts."""


class _Name(NamedTuple):
    text: str
    set_off: bool


def orders_in(text: str) -> list[Order]:
    """This needs no source, so every turn can be tried. There are several where a name could start at several words."""
    tokens = [token for token in tokenize(text) if token.text != "\n"]
    for language in LANGUAGES:
        edges = [edge for edge in QUESTIONS.compiled(language).lexicon.edges(tokens) if edge.category in _BORROWED]
        known = [*edges, *SAVING.compiled(language).lexicon.edges(tokens)]
        if found := Chart(SAVING, language, text, tokens, edges, known, "turn").readings:
            return sorted(found)
    return []


def _opens(m: Match, *categories: str) -> bool:
    edges: Sequence[Edge] = m.world
    return any(edge.start == m.start and edge.category in categories for edge in edges)


def _is_hyphened(m: Match, at: int) -> bool:
    return m.source[: m.tokens[at].start].endswith("-")


def _is_bare(m: Match) -> bool:
    """Punctuation and courtesy at its edges belong to the turn."""
    closes = any(e.end == m.end and e.start > m.start and e.category in ("please", "thanks") for e in m.world)
    return not (closes or {m.tokens[m.start].text, m.tokens[m.end - 1].text} & _MARKS)


words(
    "this",
    en="it, {this|that}{| one| measure| metric| figure| calculation}",
    fr="ça, cela, ceci, cette mesure, cet indicateur, ce {calcul|chiffre|ratio|taux}",
)
words("framing", en="one, measure, metric, figure, calculation, name, {ratio|rate|number} {the|our|my}", fr="nom")
words("call", en="call, name, {we|i} {|will }call", fr="appel{le|ez|er|ons}, nomm{e|ez|er|ons}, on appelle")
words("save", en="save, remember, store, define", fr="{enregistr|sauvegard|mémoris}{e|ez|er}, retiens, retenez")
words("under", en="as, under{| the name}", fr="sous{| le nom| le nom de}, comme, en tant que")
words(
    "means",
    both="=",
    en="means, stands for, is short for, is {another|our|my} {name|word} for, is a synonym {for|of}, is defined as",
    fr="signifie, veut dire, désigne, est {|un }synonyme {de|du|des}",
)


@rule("words", "[<words>] <word>")
def any_words(m: Match) -> bool:
    """sound book"""
    return True


@rule("title", "<words>")
def a_title(m: Match) -> str | None:
    """sound book"""
    own = m.tokens[m.start : m.end]
    if len(own) > _LONGEST or _MARKS.intersection(token.text for token in own) or not _is_bare(m):
        return None
    if _opens(m, "det", "of", "framing", "under", "please", "would_you"):
        return None
    # The two tokens of `l'encours` have one place in the text.
    elided = m.start and m.tokens[m.start - 1].start == own[0].start
    return " ".join((own[0].raw + m.source[own[0].end : own[-1].end] if elided else m.text).split())


@rule("name", "[<det>] <title>")
def a_name(m: Match, title: str) -> _Name:
    """the sound book"""
    quoted = m.source[: m.tokens[m.start].start].rstrip()[-1:] in tuple("\"'“«‘")
    return _Name(title, quoted or _opens(m, "det"))


@rule("meaning", "<words>")
def in_words(m: Match) -> str | None:
    """NPL ratio in Lyon"""
    if _opens(m, "this") or _is_hyphened(m, m.start) or not _is_bare(m):
        return None
    # A value in quotation marks may stand at either end.
    opened, closed = m.text.partition("”")[0].count("“") < ("”" in m.text), m.text.rfind("“") > m.text.rfind("”")
    return "“" * opened + m.text + "”" * closed


@rule("meaning", "<this>")
def the_last_answer(m: Match) -> str:
    """this measure"""
    return ""


@rule(
    "order",
    "<call> <meaning> [:] <name> | <name> <means> <meaning>",
    en="(save | remember | store) <meaning> <under> <name> | define <name> (as | to be | : | =) <meaning>"
    " | (define | <call>) <this> as <name> | <call> <this> (ratio | rate | number) <name:described>"
    " | (by | when i say) <name> [,] i mean <meaning> | let <name> be <meaning>",
    fr="<save> (<meaning> | le | la) <under> <name> | <call> (le | la) <name:unmarked>"
    " | défini{s|r|ssez|ssons} <name> (comme [étant] | par | : | =) <meaning> | par <name> [,] je entends <meaning>",
)
def saving_a_name(m: Match, name: _Name, meaning: str = "") -> Order:
    """call this the sound book | define LDR as loans over deposits | agencies means branches | appelle ça LDR"""
    return Order("save", m.language, name.text, meaning, name.set_off)


@rule("described", "<det> <title>")
def after_a_noun(m: Match, title: str) -> _Name:
    """the LDR"""
    return _Name(title, True)


@rule("unmarked", "<name>")
def after_a_pronoun(m: Match, name: _Name) -> _Name | None:
    """LDR

    Only a hyphen tells `appelle-le LDR` from `appelle le taux LDR`.
    """
    return name if m.start and _is_hyphened(m, m.start - 1) else None


@rule(
    "order",
    en="(forget | unsave) <name> | (forget | delete | remove) <det> (definition [of] | name | synonym) <name>",
    fr="oubli{e|ez|er} <name> | {oubli|supprim}{e|ez|er} <det> (définition [de | du] | nom | synonyme) <name>",
)
def forgetting_a_name(m: Match, name: _Name) -> Order:
    """forget the sound book | oublie LDR"""
    return Order("forget", m.language, name.text)


@rule(
    "order",
    en="[list | show [me] | what are] [<det>] ([saved] (definitions | synonyms) | saved (names | measures))"
    " | what have i saved",
    fr="[list{e|ez|er} | montre{|z} [moi] | quel{s|les} sont] [<det>] (définitions | synonymes | noms enregistrés)",
)
def listing_names(m: Match) -> Order:
    """list my definitions | mes définitions"""
    return Order("list", m.language)


@rule("turn", "[<greeting> (, | ! | .)] [<please> [,]] [<would_you>] <order> [, | .] [<please> | <thanks>] [. | ! | ?]")
def an_order(m: Match, order: Order) -> Order:
    """Please call this LDR."""
    return order
