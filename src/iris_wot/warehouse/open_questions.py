"""What an import could not tell. It is asked when a query first needs it, and no figure that rests on it is given."""

from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from typing import NamedTuple

from iris_wot.warehouse import terms
from iris_wot.warehouse.catalog import Catalog, Language, OpenQuestion, Text
from iris_wot.warehouse.nouns import listed
from iris_wot.warehouse.periods import containing
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.uses import Uses, uses_of
from iris_wot.wot.agent.desk import Stop

_OVER_TIME = terms.Change | terms.Running | terms.Average | terms.Moved | terms.RollForward | terms.EverRate


class Answer(NamedTuple):
    """As an import takes it."""

    key: str
    value: str


def require_answers(query: Query, source: Source) -> None:
    if question := pending(query, source):
        raise Stop("needs_input", question.text.to(query.language), _labels(question, query.language))


def pending(query: Query, source: Source) -> OpenQuestion | None:
    """The first open question that the query's figures depend on."""
    catalog = source.catalog
    if not (catalog.open_questions or any(fact.undecided for fact in catalog.facts.values())):
        return None
    uses = uses_of(query, catalog)
    timed = bool(query.periods or query.grain) or any(isinstance(term, _OVER_TIME) for term in uses.terms)
    across = [fact for fact in uses.facts if _spans_dates(query, source, fact)]
    for question in catalog.open_questions.values():
        due = {"always": True, "over_time": timed, "across_dates": bool(across)}[question.when]
        if _is_about(question, uses, due):
            return question
    return next((_stock_or_flow(fact, uses, source) for fact in across if catalog.facts[fact].undecided), None)


def answer_in(
    catalog: Catalog,
    message: str,
    choices: Sequence[str],
    reply: str,
    pick: Callable[[str, tuple[str, ...]], str | None] = lambda reply, choices: None,
) -> Answer | None:
    """What a reply settles, if the run before it stopped with that message and those choices on an open question.

    A choice is named by its label or its value. `pick` reads any other reply, as `questions.picked` does.
    """
    for key, question in catalog.open_questions.items():
        for language in ("en", "fr"):
            labels = _labels(question, language)
            if message.startswith(question.text.to(language)) and labels == tuple(choices):
                values = dict(zip(labels, question.choices, strict=True))
                spelt = {_plain(value): value for value in question.choices} | {_plain(n): values[n] for n in labels}
                value = values.get(reply, spelt.get(_plain(reply), values.get(pick(reply, labels) or "")))
                value = value or pick(reply, tuple(question.choices))
                return None if value is None else Answer(key, value)
    return None


def for_others(catalog: Catalog, hidden: Collection[str], importer: str | None) -> dict[str, OpenQuestion]:
    """As anyone but the importer has them: a question may quote cells and figures, and only the importer answers."""
    found = {}
    who_en, who_fr = (f" Ask {importer}.", f" Voyez {importer}.") if importer else ("", "")
    for number, question in enumerate(catalog.open_questions.values(), 1):
        dimensions = tuple(name for name in question.dimensions if name not in hidden)
        labels = [
            *(catalog.dimensions[name].label for name in dimensions),
            *(catalog.column(name).label for name in question.columns),
            *(catalog.metrics[name].label for name in question.metrics),
        ]
        en, fr = (listed(list(dict.fromkeys(each.to(to) for each in labels))[:3], to) for to in ("en", "fr"))
        text = Text(
            en=f"This cannot be answered yet: the data's importer has yet to answer a question about {en}.{who_en}",
            fr=f"Pas encore de réponse : l'auteur de l'import doit d'abord répondre à une question sur : {fr}."
            + who_fr,
        )
        if labels:
            plain = {"text": text, "choices": {}, "dimensions": dimensions}
            found[f"question_{number}"] = question.model_copy(update=plain)
    return found


def _labels(question: OpenQuestion, language: Language) -> tuple[str, ...]:
    return tuple(label.to(language) for label in question.choices.values())


def _plain(text: str) -> str:
    return " ".join(text.casefold().split()).rstrip(".!")


def _is_about(question: OpenQuestion, uses: Uses, due: bool) -> bool:
    def any_of(names: Iterable[str], used: Collection[str]) -> bool:
        return any(name in used for name in names)

    # A sum is a column too, under the same name.
    read = (*uses.metrics, *uses.columns)
    figures = due and (any_of(question.metrics, read) or any_of(question.facts, uses.facts))
    return figures or any_of(question.columns, read) or any_of(question.dimensions, uses.dimensions)


def _spans_dates(query: Query, source: Source, fact: str) -> bool:
    """Whether one figure would stand for several dates, so that a stock and a flow would differ."""
    if not (covered := source.coverage.get(fact)):
        return False
    if not covered.snapshots:
        return covered.first < covered.last

    def steps() -> Iterator[list[str]]:
        spans = [[day for day in covered.snapshots if each.start <= day < each.end] for each in query.periods]
        for span in spans or [list(covered.snapshots)]:
            yield [containing(day, query.grain, query.year_start).label if query.grain else "" for day in span]

    return any(len(set(labels)) < len(labels) for labels in steps())


def _stock_or_flow(fact: str, uses: Uses, source: Source) -> OpenQuestion:
    """Everything of an undecided fact waits on that doubt. A catalog from an earlier import does not word it."""
    catalog, days = source.catalog, source.coverage[fact].snapshots
    own = [name for name in (*uses.metrics, *catalog.metrics) if catalog.metrics[name].fact == fact]
    for question in catalog.open_questions.values():
        if question.when == "across_dates" and not set(own).isdisjoint(question.metrics):
            return question
    text = (
        f"Is {catalog.metrics[own[0]].label.en} a stock or a flow? It is recorded at {len(days):,} dates from "
        f"{days[0]} to {days[-1]}: a stock would show the last, and a flow their sum. Say which by importing the data "
        "again with the answer kind=stock or kind=flow, or ask about one date."
    )
    return OpenQuestion(text=Text(en=text))
