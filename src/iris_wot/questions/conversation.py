"""Turns in a row: a question, answers to what it left open, follow-ups, and a reviewer's notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from iris_wot.questions.compose import compose
from iris_wot.questions.context import Context, Decline, Declined, picked
from iris_wot.questions.followups import continues, instructs, overlay
from iris_wot.questions.lexer import language_of
from iris_wot.questions.parse import draft_of
from iris_wot.questions.why import why_of
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source

MAX_QUESTION = 2000
MAX_ROUNDS = 12


@dataclass(frozen=True)
class _Turn:
    text: str
    base: Query | None = None
    answers: tuple[str, ...] = ()
    explaining: bool = False


def read_question(
    text: str, source: Source, *, previous: Query | None = None, earlier: str = "", explaining: bool = False
) -> Query | Decline:
    """Read `text`, alone or as a follow-up.

    `previous` is the query that it follows. Where the run before had none, `earlier` holds that run's words, one
    round to a line; they are read again, which is how an answer finds the doubt that it settles. With
    `explaining`, a "why" is read as the query whose change it asks about.
    """
    if len(text) > MAX_QUESTION:
        reason = f"The question has {len(text):,} characters, and the limit is {MAX_QUESTION:,}. Shorten it."
        return Decline("unsupported", reason, firm=True)
    if previous is not None and previous.catalog != source.catalog.name:
        previous = None
    rounds = [line[:MAX_QUESTION] for line in earlier.splitlines() if line.strip()] if previous is None else []
    first, *rest = [*rounds[-MAX_ROUNDS:], text]
    turn = _Turn(first, previous, explaining=explaining)
    outcome = _read(turn, source)
    for words in rest:
        turn, outcome = _next(turn, outcome, words, source)
    return outcome


def apply_notes(query: Query, notes: Sequence[str], source: Source) -> Query:
    """Take in each note that reads as a follow-up and is not yet in `notes_applied`. Others change nothing."""
    done = Counter(query.notes_applied)
    for note in notes:
        if done[note]:
            done[note] -= 1
        elif len(note) <= MAX_QUESTION and isinstance(made := _read(_Turn(note, query), source, note=True), Query):
            query = made.model_copy(update={"notes_applied": (*query.notes_applied, note)})
    return query


def stands_alone(text: str, source: Source) -> bool:
    """Whether a turn is a new question, whatever came before it."""
    context = Context(source, language_of(text), text[:MAX_QUESTION])
    try:
        draft = draft_of(context)
    except Declined:
        return False
    return not continues(draft, context)


def _next(turn: _Turn, outcome: Query | Decline, words: str, source: Source) -> tuple[_Turn, Query | Decline]:
    if isinstance(outcome, Query):
        tries = [_Turn(words, outcome, explaining=turn.explaining)]
    elif outcome.choices and picked(words, outcome.choices) is not None:
        tries = [replace(turn, answers=(*turn.answers, words))]
    else:
        # Not one of the choices: the rest of the question, or else a new one.
        tries = [
            replace(turn, text=f"{turn.text}\n{words}"[-2 * MAX_QUESTION :]),
            replace(turn, text=words, answers=()),
        ]
        if _names_a_question(words, source):
            tries.reverse()
    outcomes = [(attempt, _read(attempt, source)) for attempt in tries]
    if isinstance(outcome, Decline) and outcome.choices and len(tries) > 1 and not _names_a_question(words, source):
        return outcomes[0]  # a reply that settles nothing must not be answered in place of the question
    return next((pair for pair in outcomes if isinstance(pair[1], Query)), outcomes[0])


def _names_a_question(words: str, source: Source) -> bool:
    try:
        draft = draft_of(Context(source, language_of(words), words))
    except Declined:
        return False
    return bool(draft.metrics and (draft.dimensions or draft.picks or draft.spans))


def _read(turn: _Turn, source: Source, note: bool = False) -> Query | Decline:
    base = turn.base
    language = base.language if base and note else language_of(turn.text, base.language if base else "en")
    why = why_of(turn.text) if turn.explaining else None
    if why and base and not why.rest:
        return base.model_copy(update={"language": language, "notes_applied": ()})
    context = Context(source, language, why.rest if why else turn.text, list(turn.answers), explaining=turn.explaining)
    try:
        draft = draft_of(context)
        if note and not instructs(draft, context):
            return Decline("unsupported", "The note asks for no other data.")
        if base and (note or continues(draft, context)):
            draft = overlay(base, draft, context)
        return compose(draft, context)
    except Declined as declined:
        return declined.decline
