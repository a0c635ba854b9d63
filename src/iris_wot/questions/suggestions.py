"""No dead ends: what is wrong with a question, and the nearest whole readings, made of its parts."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from rapidfuzz import fuzz

from iris_wot.language.chart import Chart
from iris_wot.language.grammar import Unfit
from iris_wot.language.metrics import spoken
from iris_wot.language.tokens import fold
from iris_wot.questions.compose import compose
from iris_wot.questions.context import Context, Decline, Declined, Suggestion
from iris_wot.questions.followups import overlay
from iris_wot.questions.lexicon import Measure, lexicon_of
from iris_wot.questions.parse import Parse, parse
from iris_wot.questions.reading import word_query
from iris_wot.questions.renaming import Renaming, renamings
from iris_wot.questions.request import NOTHING, Request, Why, join
from iris_wot.questions.spelling import nearest_values
from iris_wot.warehouse.open_questions import pending
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source

MAX_SUGGESTIONS = 3
#: How many ways of reading the text so far are carried on, and how many words are looked at.
_BEAM, _WORDS = 16, 80
_PARTS = ("sentence", "adjunct", "afterword", "scope", "preamble", "asking", "sign_off")


class _Partial(NamedTuple):
    request: Request = NOTHING
    left_out: tuple[int, ...] = ()


def not_understood(parsed: Parse, context: Context, asks_why: bool) -> Decline:
    chart = parsed.chart
    strange = set(chart.unknown())
    unknown = _words(chart, tuple(at for at, token in enumerate(chart.tokens) if token in strange))
    # Where every word is known, those that the best partial reading leaves out.
    parts = _parts(parsed, context.source) if not unknown else chart
    stuck = [] if unknown else _words(parts, _partials(parts, context.source)[0].left_out) or [chart.text.strip()]
    stuck = [words for words in stuck if any(map(str.isalnum, words))]
    unread = tuple(dict.fromkeys(unknown or stuck))
    listed = ", ".join(map(context.quoted, unread[:8])) + "…" * (len(unread) > 8)
    said = [context.say(f"Not understood: {listed}.", f"Non compris : {listed}.")]
    if not unread:
        said = [context.say("This does not ask for any figure.", "Aucun chiffre n'est demandé.")]
    elif parsed.has("future"):
        said.append(
            context.say(
                f"The catalog holds only history, up to {context.catalog.as_of}, and nothing of the future.",
                f"Le catalogue ne contient que l'historique, jusqu'au {context.catalog.as_of}, et rien de l'avenir.",
            )
        )
    elif chart.objections and not unknown:
        said = [context.say(*max(chart.objections, key=lambda each: each.end - each.start).reason.split("|"))]
    elif asks_why:
        said.append(
            context.say(
                "A “why” must be about a change: ask why a figure rose or fell.",
                "Un « pourquoi » doit porter sur une variation : demandez pourquoi un chiffre a augmenté ou baissé.",
            )
        )
    names = [words for words in unknown if words.istitle() and not chart.text.lstrip().startswith(words)][:3]
    if names:
        listed = ", ".join(map(context.quoted, names))
        said.append(
            context.say(
                f"No row that you can see is named {listed}.", f"Aucune ligne visible ne porte le nom {listed}."
            )
        )
    near = [pair for word in unknown[:3] for pair in nearest_values(word, context.lexicon)][:4]
    if listed := "; ".join(f"{name} ({context.dimension(dimension)})" for dimension, name in near):
        said.append(context.say(f"The nearest names: {listed}.", f"Les noms les plus proches : {listed}."))
    return Decline("unsupported", " ".join(said) + context.limits(), unread=unread or ("",))


def with_suggestions(decline: Decline, parsed: Parse, source: Source, base: Request | None, why: Why | None) -> Decline:
    tokens, context = parsed.chart.tokens, Context(source, parsed.language)
    chart = _parts(parsed, source)
    partials = _partials(chart, source)
    found: dict[str, Suggestion] = {}
    for query, renaming in _renamed(chart, partials[0], source, context, base) if decline.unread else ():
        sentence = word_query(query, source, why)
        found.setdefault(sentence, Suggestion(query, sentence, renaming.said, renaming.names))
        if len(found) == MAX_SUGGESTIONS - 1:
            break
    for partial in partials:
        if found and not partial.request.measures and not base:
            break
        left_out = _words(chart, partial.left_out) + ("…",) * (len(tokens) > _WORDS)
        for query in _queries(partial.request, " ".join(left_out), source, context, base)[
            : MAX_SUGGESTIONS - len(found)
        ]:
            sentence = word_query(query, source, why)
            found.setdefault(sentence, Suggestion(query, sentence, left_out))
        if len(found) == MAX_SUGGESTIONS:
            break
    lines = [context.quoted(each.sentence, whole=True) + _difference(each, context) for each in found.values()]
    offer = context.say(" You could ask: {}.", " Vous pouvez demander : {}.").format(
        context.say("; ", " ; ").join(lines)
    )
    return replace(
        decline, reason=decline.reason + offer * bool(found), choices=tuple(found), suggestions=tuple(found.values())
    )


def _difference(suggestion: Suggestion, context: Context) -> str:
    words = ", ".join(map(context.quoted, suggestion.left_out[:4]))
    if suggestion.instead:
        return context.say(" ({} for {})", " ({} pour {})").format(
            ", ".join(map(context.quoted, suggestion.instead)), words
        )
    return context.say(" (leaves out {})", " (sans {})").format(words) * bool(words)


def _renamed(
    chart: Chart, best: _Partial, source: Source, asked: Context, base: Request | None
) -> Iterator[tuple[Query, Renaming]]:
    """Readings of the whole question, with one of the catalog's names for the words that it lacks."""
    unknown = set(chart.unknown())
    strays = [at for at, token in enumerate(chart.tokens) if token in unknown] or best.left_out
    for each in renamings(chart, strays, lexicon_of(source)):
        for request in parse(each.text, source, asked.language).requests:
            if (request.measures or base) and not request.why:
                yield from ((query, each) for query in _queries(request, "", source, asked, base))


def _parts(parsed: Parse, source: Source) -> Chart:
    tokens = parsed.chart.tokens[:_WORDS]
    return parse(parsed.chart.text[: tokens[-1].end if tokens else 0], source, parsed.language, anywhere=_PARTS).chart


def _partials(chart: Chart, source: Source) -> list[_Partial]:
    """Ways to read some of the text's parts together, those that leave out the fewest words first."""
    lexicon, size = lexicon_of(source), len(chart.tokens)
    starting: list[list[tuple[int, Request]]] = [[] for _ in range(size)]
    for edge in chart.edges:
        if edge.category in _PARTS and not edge.value.why:
            starting[edge.start].append((edge.end, edge.value))
    beams: list[dict[Request, _Partial]] = [{NOTHING: _Partial()}, *({} for _ in range(size))]

    def keep(at: int, partial: _Partial) -> None:
        key = partial.request._replace(signs=partial.request.signs - {"asked", "whole"}, roles=frozenset())
        if key not in beams[at] or len(partial.left_out) < len(beams[at][key].left_out):
            beams[at][key] = partial

    def best(at: int) -> list[_Partial]:
        ranked = sorted(beams[at].values(), key=lambda each: (not each.request.measures, len(each.left_out)))
        return [*ranked[:_BEAM], *(each for each in ranked[_BEAM:] if not each.request.measures)][: 2 * _BEAM]

    for at in range(size):
        for partial in best(at):
            keep(at + 1, partial._replace(left_out=(*partial.left_out, at)))
            for end, part in starting[at]:
                try:
                    if both := join(lexicon, partial.request, part):
                        keep(end, partial._replace(request=both))
                except Unfit:
                    continue
    return best(size)


def _words(chart: Chart, places: tuple[int, ...]) -> tuple[str, ...]:
    runs: list[list[int]] = []
    for at in places:
        if runs and runs[-1][1] == at:
            runs[-1][1] += 1
        else:
            runs.append([at, at + 1])
    return tuple(filter(None, (chart.written(start, end).strip(" ,.?!;:") for start, end in runs)))


def _queries(request: Request, left_out: str, source: Source, asked: Context, base: Request | None) -> list[Query]:
    """With no metric of its own, it is tried with those whose names are nearest to what was left out."""
    if request.deed or any(not each.names for each in request.measures):
        return []
    tries = [request]
    if not (request.measures or base):
        metrics = source.catalog.metrics

        def likeness(name: str) -> float:
            names = (*spoken(metrics[name].label), *metrics[name].synonyms)
            return max(fuzz.token_set_ratio(fold(left_out), fold(each), score_cutoff=60) for each in names)

        nearest = sorted(metrics, key=likeness, reverse=True)[:_BEAM]
        tries = [request._replace(measures=(Measure(frozenset({name})),)) for name in nearest]
    found = []
    for each in tries:
        context = Context(source, asked.language, guessing=True)
        try:
            found.append(compose(overlay(base, each, context) if base else each, context))
        except Declined:
            continue
    return [query for query in found if not pending(query, source)]
