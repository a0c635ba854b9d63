"""Running the examples of a grammar's productions."""

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import LANGUAGES
from iris_wot.language.tokens import tokenize


def values(grammar, category, text, world, without="", languages=LANGUAGES):
    tokens = tokenize(text)
    dialect = getattr(world, "dialect", None)
    edges = [*world.vocabulary.edges(tokens), *(dialect.edges(tokens) if dialect else ())]
    charts = (Chart(grammar, each, text, tokens, edges, world, category, without=without) for each in languages)
    return {value for chart in charts for value in chart.readings}


def idle_examples(grammar, productions, worlds):
    """Those that read no differently without their production, in each of the worlds."""
    assert len({each.name for each in grammar.productions}) == len(grammar.productions), "two have one name"
    return [
        f"{each.name}: {text}"
        for each in productions
        for text in each.examples
        if not any(
            values(grammar, each.makes, text, world) - values(grammar, each.makes, text, world, each.name)
            for world in worlds
        )
    ]
