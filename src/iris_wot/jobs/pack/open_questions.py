"""`interpret` on an open question: what the rules make of it, and the tool with which a model plans its overview."""

import asyncio
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from pydantic import Field

from iris_wot.documents import Record
from iris_wot.errors import Refusal
from iris_wot.jobs import interpret
from iris_wot.jobs.outdated import lost_names
from iris_wot.jobs.pack.agenda import Agenda, Item
from iris_wot.jobs.pack.planning import HISTORY, Covered, answerable, latest_period, overview_of, planned_alone
from iris_wot.jobs.pack.reading import dated
from iris_wot.jobs.sources import glossary_over, open_glossary, source_within
from iris_wot.questions import MAX_QUESTION, apply_notes
from iris_wot.questions.compose import filters_of, settled
from iris_wot.questions.context import Context, Declined, picked
from iris_wot.questions.grammar.overviews import CUES, Open
from iris_wot.questions.lexicon import CUSTOMER
from iris_wot.questions.parse import Parse, has_sense, language_of, parse
from iris_wot.questions.proposal import Proposal, proposal_of, resolve
from iris_wot.questions.request import Span
from iris_wot.questions.windows import coverage_of, period_of
from iris_wot.warehouse.catalog import PERIOD, Language
from iris_wot.warehouse.periods import Period, between
from iris_wot.warehouse.pinning import unpinned
from iris_wot.warehouse.query import Filter, Query
from iris_wot.warehouse.source import Source
from iris_wot.warehouse.topics import headlines_of, topics_of
from iris_wot.wot.agent.desk import Desk, Stop

MAX_PLANNED = 8


class Plan(Record):
    queries: tuple[Proposal, ...] = Field(
        default=(), max_length=MAX_PLANNED, description="One for each section, in order. With none, the rules' plan."
    )


@dataclass(frozen=True)
class _Read:
    covered: Covered
    context: Context
    agenda: Agenda
    """The rules' own."""


async def revised(desk: Desk) -> Agenda | None:
    """On a later lap an overview keeps its plan, unless a note names other groups, another period or more to show."""
    earlier = desk.previous.get("parsed_query") or {}
    if earlier.get("job") != "pack":
        return None
    agenda, source = Agenda.model_validate(earlier), (await open_glossary(desk, granted=False)).source
    return await asyncio.to_thread(_with_notes, agenda, desk, source)


async def is_open(desk: Desk) -> bool:
    """Raises `Stop` where it is an open question that cannot be answered."""
    return await _reading(desk) is not None


async def submit_overview(desk: Desk, args: Plan) -> str:
    """Only for an open question, which asks how a group, a topic or the business is doing and names no one figure.
    Submit up to eight queries, a section each. One with no period gets the overview's, and a trend runs up to it. Code
    checks each and produces parsed_query."""
    if read := await _reading(desk):
        agenda = await asyncio.to_thread(_planned, args, read) if args.queries else read.agenda
    else:
        source = await interpret.source_if_unread(desk)
        if source is None or not args.queries:
            raise Refusal("This is no open question. Use submit_reading, or stop.")
        agenda = await asyncio.to_thread(_unread, args, Context(source, language_of(desk.will)))
    desk.put("parsed_query", agenda)
    return f"Accepted: {agenda.title}. " + " ".join(query.reading for query in agenda.queries)


async def briefing(desk: Desk) -> str:
    read = await _reading(desk)
    assert read is not None
    source, (head, *rest) = read.context.source, read.agenda.queries
    own = [proposal_of(unpinned(query, source.catalog), source) for query in (head, *rest)]
    lines = [
        *await interpret.catalog_lines(desk, source),
        "\nThis is an open question, so call submit_overview. Code always gives these headline measures, against the "
        f"period before and beside the whole: {own[0].model_dump_json(exclude_defaults=True)}",
        "Your queries are the sections after them. Each keeps those filters, or is broken down by their dimension. "
        "If you submit none, the rules choose among these:",
        *(each.model_dump_json(exclude_defaults=True) for each in own[1:] if each.dimensions or each.grain),
    ]
    return "\n".join(lines)


async def _reading(desk: Desk) -> _Read | None:
    if "open" not in desk.scratch:
        desk.scratch["open"] = await _try(desk)
    found: _Read | None = desk.scratch["open"]
    return found


async def _try(desk: Desk) -> _Read | None:
    follows = desk.inputs.get("follows") or {}
    text, answers = _exchange(desk.will, follows)
    parsed = follows.get("parsed_query") or {}
    before = Agenda.model_validate(parsed) if parsed.get("overview") else None
    if desk.previous or "query" in desk.inputs or len(text) > MAX_QUESTION or not (before or has_sense(text, *CUES)):
        return None
    source = (await open_glossary(desk)).source
    try:
        if read := await asyncio.to_thread(_read, text, answers, source, before):
            return read
    except Declined as declined:
        raise Stop(declined.decline.outcome, declined.decline.reason, declined.decline.choices) from None
    if desk.scope:
        # As for any question: what only the scope keeps back is denied, and nothing of the wider data is told.
        whole = (await glossary_over(desk, await source_within(desk, {}))).source
        if (await asyncio.to_thread(_parses, text, whole, before))[1]:
            context = Context(source, language_of(text))
            reason = context.say("This asks for data that you may not see.", "Vous n'avez pas accès à ces données.")
            raise Stop("denied", reason + context.limits())
    return None


def _exchange(will: str, follows: dict[str, Any]) -> tuple[str, list[str]]:
    """The words to read, and the replies so far to the doubts about them."""
    choice = None if follows.get("parsed_query") else picked(will[:MAX_QUESTION], tuple(follows.get("choices") or ()))
    turns = (follows.get("question") or "").splitlines() if choice and follows.get("state") == "needs_input" else []
    asked = [at for at, turn in enumerate(turns) if has_sense(turn[:MAX_QUESTION], *CUES)]
    return (turns[asked[-1]], [*turns[asked[-1] + 1 :], choice]) if asked and choice else (will, [])


def _parses(text: str, source: Source, before: Agenda | None) -> tuple[Parse, list[Open]]:
    parsed = parse(text, source, before.language if before else "en", goal="open_turn")
    return parsed, [each for each in parsed.chart.readings if before or not each.follows]


def _read(text: str, answers: list[str], source: Source, before: Agenda | None) -> _Read | None:
    parsed, readings = _parses(text, source, before)
    found, faults = dict[str, _Read](), list[Declined]()
    for own in readings:
        context = Context(source, parsed.language, list(answers))
        for written, meant in (map(context.quoted, pair) for pair in parsed.corrections):
            context.assume(f"{written} was read as {meant}.", f"{written} a été lu comme {meant}.")
        try:
            covered = _covered(own, before if own.follows else None, context)
            agenda = overview_of(covered, context)
            found.setdefault(agenda.reading, _Read(covered, context, agenda))
        except Declined as declined:
            faults.append(declined)
    if stopping := [each for each in faults if each.decline.outcome == "needs_input" or not found]:
        raise min(stopping, key=lambda each: (each.decline.outcome != "needs_input", each.decline.reason))
    if len(found) < 2:
        return next(iter(found.values()), None)
    return Context(source, parsed.language, answers[-1:]).choose(
        "This can be read in more than one way. Which is meant?",
        "Cela peut se lire de plusieurs façons. Laquelle retenir ?",
        dict(sorted(found.items())),
    )


def _covered(own: Open, before: Agenda | None, context: Context) -> Covered:
    """A follow-up keeps what it does not mention. One that names nothing asks for the whole business."""
    request, catalog = own.request, context.source.catalog
    picks = [only._replace(pick=settled(only.pick, context)) for only in request.picks]
    kinds = (context.lexicon.kind_of(only.pick) for only in picks if not only.exclude)
    about = tuple(sorted({*request.about, *filter(None, kinds)} - {CUSTOMER}))
    covered = Covered(own.topic, filters_of(picks, context), about=about, by=request.axes)
    if before and before.overview and before.query:
        kept = before.query.filters if own.topic or picks or request.spans else ()
        kept = tuple(each for each in kept if each.dimension not in request.cuts)
        topic = own.topic or before.overview.topic
        covered = Covered(
            topic if topic in topics_of(catalog) else "",
            (*kept, *covered.filters),
            before.period,
            about or before.overview.about * bool(kept),
        )
    if not request.spans:
        return covered
    span = request.spans[0]
    span = span.within(Span(before.period.start, before.period.end), catalog.fiscal_year_start) if before else span
    lead = (topics_of(catalog)[covered.topic].metrics if covered.topic else headlines_of(catalog))[0]
    return replace(covered, period=period_of(span, True, coverage_of(lead, context), context))


def _with_notes(agenda: Agenda, desk: Desk, source: Source) -> Agenda:
    if not (agenda.overview and agenda.query):
        return agenda
    if lost := lost_names(agenda.queries[0], source):
        raise Stop(lost.outcome, lost.reason)
    before = unpinned(agenda.query, source.catalog).model_copy(update={"notes_applied": agenda.notes_applied})
    now = apply_notes(before, desk.notes, source)
    plain = not (now.measures or now.groupings or now.where or now.rank or now.thresholds or now.periods[1:])
    if now.notes_applied == before.notes_applied or not plain or PERIOD in now.dimensions:
        return agenda
    plan, context = agenda.overview, Context(source, agenda.language)
    asked = (agenda.queries[item.part].dimensions for item in agenda.sections if item.metric)
    by = tuple(dict.fromkeys([*now.dimensions, *(name for names in asked for name in names)]))
    topic = plan.topic if plan.topic in topics_of(source.catalog) else ""
    also = (*agenda.queries[0].metrics, *now.metrics)
    try:
        made = overview_of(Covered(topic, now.filters, next(iter(now.periods), None), plan.about, by, also), context)
    except Declined:
        return agenda
    return made.model_copy(update={"notes_applied": now.notes_applied})


def _planned(plan: Plan, read: _Read) -> Agenda:
    source, language = read.context.source, read.context.language
    queries = _resolved(plan, source, language, read.agenda.period, read.covered.filters)
    return overview_of(read.covered, Context(source, language, assumptions=list(read.agenda.assumptions)), queries)


def _unread(plan: Plan, context: Context) -> Agenda:
    queries = _resolved(plan, context.source, context.language, None)
    context.assume(
        "This is the model's reading. The rules could not read the question, and have not checked its plan against it.",
        "Cette lecture est celle du modèle. Les règles n'ont pas su lire la question, et ne l'ont pas contrôlée.",
    )
    start = min(query.periods[0].start for query in queries if not query.grain or all(each.grain for each in queries))
    period = between(start, max(query.periods[-1].end for query in queries), context.catalog.fiscal_year_start)
    return planned_alone(queries, [Item(heading="", part=at) for at in range(len(queries))], period, context)


def _resolved(
    plan: Plan, source: Source, language: Language, period: Period | None, kept: Sequence[Filter] = ()
) -> list[Query]:
    """Every query at fault is named at once."""
    queries, faults = list[Query](), []
    for number, proposal in enumerate(plan.queries, 1):
        context = Context(source, language)
        try:
            query = resolve(proposal.model_copy(update={"notes_applied": ()}), context)
            if lost := [one for one in kept if one not in query.filters and one.dimension not in query.dimensions]:
                raise Refusal(f"It must keep the filter on {', '.join(lost[0].values)}, or be by {lost[0].dimension}.")
            if not query.periods:
                lead = context.about(query).catalog.metrics[query.metrics[0]].fact
                query = dated(query, period or latest_period(source, lead), HISTORY, Context(source, language))
            queries += [answerable(query, source)] * (query not in queries)
        except (Refusal, Declined) as fault:
            faults.append(f"Query {number}: {fault}")
    if faults:
        raise Refusal("\n".join(faults))
    return queries
