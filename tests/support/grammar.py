"""Running the examples of a grammar's productions."""

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.tokens import tokenize

WIDER = {"the_second": ("time",)}


def values(grammar, category, text, world, without="", languages=LANGUAGES):
    tokens = tokenize(text)
    edges = list(getattr(world, "edges", world.vocabulary.edges)(tokens))
    charts = (Chart(grammar, each, text, tokens, edges, world, category, without=without) for each in languages)
    return {value for chart in charts for value in chart.readings}


def idle_examples(grammar, productions, worlds):
    """Those that read no differently without their production, in each of the worlds."""
    assert len({each.name for each in grammar.productions}) == len(grammar.productions), "two have one name"
    return [
        f"{each.name}: {text}"
        for each in productions
        for text in each.examples
        if not any(_needs(grammar, each, text, world) for world in worlds)
    ]


def _needs(grammar, production, text, world):
    """A production that looks at the words around it shows them too, so its example is of a wider category."""
    for category in (production.makes, *WIDER.get(production.name, ())):
        if whole := values(grammar, category, text, world):
            return whole - values(grammar, category, text, world, production.name)
    return False
