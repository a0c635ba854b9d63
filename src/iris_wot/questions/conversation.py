"""Turns in a row: a question, answers to what it left open, follow-ups, and a reviewer's notes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from iris_wot.questions.compose import compose
from iris_wot.questions.context import Context, Decline, Declined, picked
from iris_wot.questions.followups import continues, overlay, request_of
from iris_wot.questions.grammar.why import premise_of
from iris_wot.questions.lexicon import lexicon_of
from iris_wot.questions.parse import Parse, parse
from iris_wot.questions.proposal import substance
from iris_wot.questions.reading import word_query
from iris_wot.questions.request import Request, Why
from iris_wot.questions.suggestions import not_understood, with_suggestions
from iris_wot.warehouse.catalog import Language
from iris_wot.warehouse.query import Query
from iris_wot.warehouse.source import Source

MAX_QUESTION = 2000
MAX_ROUNDS = 12


@dataclass(frozen=True)
class Turn:
    """Some words, what they follow, and the replies so far to the doubts about them."""

    text: str
    base: Request | None = None
    language: Language = "en"
    why: Why | None = None
    """Set where what they follow asked why."""
    answers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Understanding:
    outcome: Query | Decline
    why: Why | None = None
    """Set where the words ask for the change in that query to be explained."""
    follows: bool = False
    """They lean on the turn before."""
    request: Request | None = None
    """What a follow-up would build on, where there is no query."""


def read_question(text: str, source: Source, *, previous: Query | None = None, earlier: str = "") -> Query | Decline:
    """Read `text` as a query, alone or as a follow-up. A "why" is none: see `understand`."""
    found = understand(text, source, previous=previous, earlier=earlier)
    if found.why and isinstance(found.outcome, Query):
        context = Context(source, found.outcome.language)
        return Decline("unsupported", context.say("A “why” cannot be asked here.", "Pas de « pourquoi » ici."))
    return found.outcome


def understand(
    text: str, source: Source, *, previous: Query | None = None, earlier: str = "", why: Why | None = None
) -> Understanding:
    """`previous` is the query that `text` follows, and `why` is set if that was explained.

    Where the run before had no query, `earlier` holds the exchange so far, a turn to a line. It is read again, which
    is how a reply finds the doubt that it settles.
    """
    if len(text) > MAX_QUESTION:
        reason = f"The question has {len(text):,} characters, and the limit is {MAX_QUESTION:,}. Shorten it."
        return Understanding(Decline("unsupported", reason))
    if previous is not None and previous.catalog != source.catalog.name:
        previous = None
    rounds = [line[:MAX_QUESTION] for line in earlier.splitlines() if line.strip()] if previous is None else []
    first, *rest = [*rounds[-MAX_ROUNDS:], text]
    turn = Turn(first, request_of(previous, source), previous.language, why) if previous else Turn(first)
    found = _read(turn, source)
    for words in rest:
        turn = _next(turn, found, words, source)
        found = _read(turn, source)
    return found


def apply_notes(query: Query, notes: Sequence[str], source: Source) -> Query:
    """Take in each note that reads as an instruction and is not yet in `notes_applied`. Others change nothing."""
    done = Counter(query.notes_applied)
    for note in notes:
        if done[note]:
            done[note] -= 1
        elif len(note) <= MAX_QUESTION:
            parsed = parse(note, source, query.language)
            orders = [each for each in parsed.requests if not (each.why or "asked" in each.signs)]
            # `Show the default rate` asks for it beside the rest; only `instead` takes a metric away.
            orders = [_as_an_addition(each) for each in orders]
            turn = Turn(note, request_of(query, source), query.language)
            if (
                orders
                and turn.base
                and isinstance(made := _settle(orders, parsed, turn, source, query.language).outcome, Query)
            ):
                query = made.model_copy(update={"notes_applied": (*query.notes_applied, note)})
    return query


def stands_alone(text: str, source: Source) -> bool:
    """Whether a turn is a new question, whatever came before it."""
    requests = parse(text[:MAX_QUESTION], source).requests
    return bool(requests) and not any(map(continues, requests))


def _as_an_addition(order: Request) -> Request:
    only_a_metric = order.measures and not (
        order.axes or order.picks or order.where or order.spans or "instead" in order.signs
    )
    return order._replace(signs=order.signs | ({"continues", "also"} if only_a_metric else {"continues"}))


def _next(turn: Turn, found: Understanding, words: str, source: Source) -> Turn:
    outcome = found.outcome
    if isinstance(outcome, Query):
        return Turn(words, request_of(outcome, source), outcome.language, found.why)
    is_new = words not in outcome.choices and _is_a_question(words, source)
    choice = None if is_new else picked(words, outcome.choices)
    if outcome.outcome == "needs_input" and choice is not None:
        return replace(turn, answers=(*turn.answers, choice))
    if choice is not None or (is_new and (outcome.outcome == "needs_input" or stands_alone(words, source))):
        return Turn(choice or words, language=turn.language)
    if outcome.outcome == "needs_input":
        # No choice, so the rest of the question. It must not be answered in the question's place.
        text = f"{turn.text.rstrip(' ?.!')}, {words}"[-2 * MAX_QUESTION :]
        return replace(turn, text=text if parse(text, source).requests else f"{words} {turn.text}")
    return Turn(words, found.request or (turn.base if found.follows else None), turn.language, found.why)


def _is_a_question(words: str, source: Source) -> bool:
    """More than a metric's name, which may be a reply."""
    requests = parse(words, source).requests
    return any(r.measures and (r.axes or r.picks or r.spans or r.signs - {"continues", "instead"}) for r in requests)


def _read(turn: Turn, source: Source) -> Understanding:
    parsed = parse(turn.text, source, turn.language)
    if parsed.requests:
        found = _settle(parsed.requests, parsed, turn, source, parsed.language)
        if isinstance(found.outcome, Query) or found.outcome.outcome != "unsupported":
            return found
        decline = found.outcome
    else:
        why = _why_of(parsed)
        leans = any(edge.start == 0 and edge.category in ("and_then", "what_about") for edge in parsed.chart.lattice)
        decline = not_understood(parsed, Context(source, parsed.language), why is not None)
        found = Understanding(decline, why, follows=leans or not parsed.has("metric", "thing"))
    base = turn.base if found.follows else None
    return replace(found, outcome=with_suggestions(decline, parsed, source, base, found.why))


def _why_of(parsed: Parse) -> Why | None:
    """What a "why" that was not understood takes for granted, should a model read the rest."""
    ways = {premise_of(e.value.way) for e in parsed.chart.lattice if e.category in ("moves", "movement")}
    if not (parsed.has("why") or (parsed.has("what_explains") and (ways or parsed.has("a_change")))):
        return None
    return Why(ways.pop() if len(ways) == 1 else "change")


def _settle(requests: list[Request], parsed: Parse, turn: Turn, source: Source, language: Language) -> Understanding:
    """All the parses must give one query. Where they do not, the user picks."""
    # A name that two dimensions share is of the one that the metric has.
    requests = [each for each in requests if each.fits(lexicon_of(source).catalog)] or requests
    figures = [each for each in requests if each.measures]
    if turn.base is None and figures and not any(each.measures[0].nouns for each in figures):
        requests = figures  # `term deposits` is a figure, where there is none before it to filter
    found = [_resolve(each, parsed, turn, Context(source, language, list(turn.answers))) for each in requests]
    queries = (
        {word_query(f.outcome, source, f.why): f for f in found if isinstance(f.outcome, Query)} if found[1:] else {}
    )
    doubts = [f for f in found if isinstance(f.outcome, Decline) and f.outcome.outcome == "needs_input"]
    if doubts or not queries:
        return min(
            doubts or found,
            key=lambda f: (f.outcome.outcome, f.outcome.reason) if isinstance(f.outcome, Decline) else (),
        )
    alike = {
        substance(f.outcome, source): (words, f) for words, f in sorted(queries.items()) if isinstance(f.outcome, Query)
    }
    if len(alike) == 1 and all(isinstance(f.outcome, Query) for f in found):
        return next(iter(alike.values()))[1]
    try:
        return Context(source, language, list(turn.answers[-1:])).choose(
            "This can be read in more than one way. Which is meant?",
            "Cela peut se lire de plusieurs façons. Laquelle retenir ?",
            dict(alike.values()),
        )
    except Declined as declined:
        return replace(found[0], outcome=declined.decline)


def _resolve(request: Request, parsed: Parse, turn: Turn, context: Context) -> Understanding:
    follows = turn.base is not None and continues(request)
    why, whole = request.why or (turn.why if follows else None), request
    for written, meant in parsed.corrections:
        written, meant = context.quoted(written), context.quoted(meant)
        context.assume(f"{written} was read as {meant}.", f"{written} a été lu comme {meant}.")
    try:
        whole = overlay(turn.base, request, context) if turn.base and follows else request
        return Understanding(compose(whole._replace(why=why), context), why, follows)
    except Declined as declined:
        complete = request.measures and (request.axes or request.picks or request.spans or "whole" in request.signs)
        if follows and complete and declined.decline.outcome == "unsupported":
            alone = _resolve(request, parsed, replace(turn, base=None), Context(context.source, context.language))
            if isinstance(alone.outcome, Query):
                return alone
        return Understanding(declined.decline, why, follows, turn.base if follows else whole)
