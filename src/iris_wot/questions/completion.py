"""Completing a half-typed question, from the catalog's names and the grammar."""

from bisect import bisect_left
from collections.abc import Iterator
from decimal import Decimal
from itertools import islice

from iris_wot.language.tokens import phrase, tokenize
from iris_wot.questions.context import Context
from iris_wot.questions.conversation import MAX_QUESTION
from iris_wot.questions.parse import parse
from iris_wot.questions.reading import spell
from iris_wot.questions.wording import word_grouping, word_term
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.terms import Aggregate, Bands, RollForward, Running, Share

#: How many of the last words may be the start of one name, and how many endings are parsed.
_REACH, _TRIES = 4, 40


def complete(text: str, source: Source, limit: int = 8, language: Language = "en") -> list[str]:
    """Longer texts that start as this one does. The grammar reads each whole, and its metrics have its breakdowns."""
    if len(text) > MAX_QUESTION:
        return []
    context, found = Context(source, parse(text, source, language).language), list[str]()
    for whole in islice(_endings(text, context), _TRIES):
        if whole not in found and any(
            each.fits(context.catalog) for each in parse(whole, source, context.language).requests
        ):
            found.append(whole)
            if len(found) == limit:
                break
    return found


def _analyses(context: Context) -> Iterator[str]:
    """One of each kind. Those that the data cannot answer do not parse, and so are never offered."""
    catalog, say = context.catalog, context.say
    yield from say(
        "by vintage,as a share,versus budget,year on year,growth,roll-forward,vintage curves,roll rates,new "
        "defaults,cure rate",
        "par millésime,en part du total,par rapport au budget,courbes par millésime,nouveaux défauts,taux de guérison",
    ).split(",")
    for name in dict.fromkeys(name for fact in catalog.facts for name in catalog.columns_of(fact)):
        if catalog.column(name).unit != "date" and (name in catalog.columns or catalog.metrics[name].each):
            label = catalog.column(name).label.to(context.language)
            yield say(f"median {label}", word_term(Aggregate(op="percentile", of=name, percent=Decimal(50)), context))
            yield say("by ", "par ") + word_grouping(Bands(of=name), context)
    for name, dimension in catalog.dimensions.items():
        if dimension.default:
            label = context.dimension(name)
            yield from (say(f"{each} migration", f"migration par {each}") for each in (label, *dimension.synonyms[:1]))
    for name in (name for name, metric in catalog.metrics.items() if metric.additive):
        yield from (word_term(term, context) for term in (Share(of=name), RollForward(of=name), Running(of=name)))


def _endings(text: str, context: Context) -> Iterator[str]:
    tokens, catalog, say = tokenize(text), context.catalog, context.say
    axes = [*map(context.dimension, catalog.dimensions), *say("year quarter month", "année trimestre mois").split()]
    phrases = [
        *(say("by ", "par ") + axis for axis in axes),
        *map(context.metric, catalog.metrics),
        *axes,
        say("in ", "en ") + str(catalog.as_of.year),
        *say("last quarter,over time,versus last year", "le trimestre dernier,dans le temps").split(","),
        *_analyses(context),
    ]
    spelt = [(" ".join(phrase(each)), each) for each in phrases]
    names = context.lexicon.sorted_names
    for token in tokens[-_REACH:]:
        head, typed = text[: token.start], " ".join(phrase(text[token.start :])) + " " * text[-1].isspace()
        yield from (head + each for words, each in spelt if words.startswith(typed) and words != typed)
        for name in names[(at := bisect_left(names, typed)) : at + 8] if typed.strip() else ():
            pick = context.lexicon.names[name]
            if name.startswith(typed) and not catalog.dimensions[pick.dimension].personal:
                yield head + (
                    spell(pick.values[0], pick.dimension, context.source) if pick.either else pick.values[0].name
                )
    if not text[-1:].strip():
        yield from (text + each for each in phrases)
