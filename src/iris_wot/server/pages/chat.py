"""The analysts' chat. A turn is drawn from the ledger alone, so a page that was closed or cut off misses nothing."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Annotated, Any, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from sqlalchemy import Connection

from iris_wot.documents import parse, parse_yaml
from iris_wot.errors import Invalid, NotFound, Unavailable
from iris_wot.hive import actions, registry, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.sources import glossary_at
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.inputs import DEFAULT_CATALOG
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server import definitions, glossary
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded
from iris_wot.server.pages import journey
from iris_wot.server.pages.bag_fields import BagFields, fitted
from iris_wot.server.pages.readings import is_models, offered
from iris_wot.server.pages.render import PAGE, render
from iris_wot.server.pages.web_inputs import controls
from iris_wot.warehouse.pinning import unpinned
from iris_wot.warehouse.query import Query as TypedQuery
from iris_wot.warehouse.registry import DEFAULT_MIN_CELL
from iris_wot.warehouse.source import Source
from iris_wot.wot.runtime.ledger import reading
from iris_wot.wot.runtime.ledger.run import Run, State

if TYPE_CHECKING:
    from iris_wot.server.pages.chips import Chip

#: Turns on one page of a conversation.
TURNS = 20
EXAMPLES = 8
#: Of each kind that can be added to a reading, how many show before anything is typed.
FIRST_OPTIONS = 4
_CHIP_SECONDS = 3

Skip = Annotated[int, Query(ge=0, le=1_000_000)]

router = APIRouter()


@dataclass(frozen=True)
class Turn:
    run: Run
    journey: journey.Journey
    fields: BagFields
    chips: "Sequence[Chip]" = ()
    answers: Sequence[dict[str, Any]] = ()
    answered: bool = False
    """It ended on a question, and a later turn is its answer."""

    @property
    def by_model(self) -> bool:
        return is_models(self.fields.items("parsed_query.assumptions"))

    @property
    def offer(self) -> tuple[str, dict[str, str]]:
        return offered(self.run.message or "", self.run.choices)

    @property
    def asked(self) -> bool:
        """Its words are all that it takes to run it again: it is no deal, pack, paper or other web."""
        return not (
            self.run.web or self.run.inputs.keys() & {"pack", "paper"} or "case" in self.run.inputs.get("credit", ())
        )

    @property
    def followable(self) -> bool:
        """A question that was turned down adds nothing, so the next one builds on the turn before it."""
        return not self.run.web and (self.run.state == State.NEEDS_INPUT or bool(self.run.report_sha256))


@router.get("/")
async def start(request: Request, user: Caller, hive: TheHive, catalog: PlainText = DEFAULT_CATALOG) -> Response:
    source: Source = await warehouse_of(hive).source(catalog, user.scope, user.name)
    whole: Source = await warehouse_of(hive).source(catalog, {}, user.name) if user.scope else source
    examples = await asyncio.to_thread(_examples, source, whole.catalog.examples)
    return await _page(request, hive, user, source, turns=[], examples=examples)


@router.get("/chat/{conversation}")
async def resume(request: Request, conversation: PlainText, user: Caller, hive: TheHive, skip: Skip = 0) -> Response:
    wanted = views.Search(conversation=conversation, requester=user.name, skip=skip, limit=TURNS + 1)
    if not (runs := await hive.ledger.read(views.search, hive.webs, user, wanted)):
        raise NotFound("You have no such conversation.")
    source = await _source(hive, user, runs[0])
    turns = [await hive.ledger.read(_turn, run, None if skip else source) for run in reversed(runs[:TURNS])]
    turns = [replace(each, answered=any(run.follows == each.run.id for run in runs)) for each in turns]
    earlier = skip + TURNS if runs[TURNS:] else 0
    return await _page(request, hive, user, source, turns=turns, current=conversation, earlier=earlier, skip=skip)


async def _sent(request: Request) -> bytes:
    return await request.body()


@router.post("/chat/read")
@bounded
async def read_file(body: Annotated[bytes, Depends(_sent)], catalog: PlainText = DEFAULT_CATALOG) -> dict[str, Any]:
    """An uploaded deal or pack, as the body of `POST /api/runs`."""
    try:
        text = body.decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid("This file is not text in UTF-8. Save it so, and upload it again.") from None
    return await asyncio.to_thread(_request_in, text, catalog)


@router.get("/conversations")
async def conversations(
    request: Request, user: Caller, hive: TheHive, q: PlainText = "", current: str = ""
) -> Response:
    found = await hive.ledger.read(views.conversations, hive.webs, user, q[:200], PAGE)
    return render(request, "chat/conversations.html", conversations=found, q=q, current=current)


@router.get("/catalogs/{catalog}/saved")
async def saved_names(request: Request, catalog: PlainText, user: Caller, hive: TheHive) -> Response:
    return render(request, "chat/saved.html", **await definitions.definitions(catalog, user, hive))


@router.get("/webs/{name}/form")
async def web_form(request: Request, name: PlainText, user: Caller, hive: TheHive) -> Response:
    web = await hive.ledger.read(registry.to_start, name, user)
    return render(request, "chat/controls.html", web=web, controls=controls(web.inputs))


@router.get("/runs/{run_id}/turn")
async def turn(request: Request, run: VisibleRun, user: Caller, hive: TheHive) -> Response:
    source = None
    # A turn is in the ledger, and shows without its chips while the warehouse is down.
    with suppress(TimeoutError, Unavailable):
        source = None if run.active else await asyncio.wait_for(_source(hive, user, run), _CHIP_SECONDS)
    return render(request, "chat/turn.html", turn=await hive.ledger.read(_turn, run, source))


@router.get("/runs/{run_id}/options")
@bounded
async def chip_options(
    request: Request,
    run: VisibleRun,
    user: Caller,
    hive: TheHive,
    kind: Literal["metric", "movement", "breakdown", "filter", "condition", "period", ""] = "",
    index: Annotated[int | None, Query(ge=0)] = None,
    q: PlainText = "",
) -> Response:
    """For one chip. With no `kind`, all that can be added."""
    from iris_wot.server.pages.chips import Kind, options

    source, bag = await _source(hive, user, run), await hive.ledger.read(views.bag, run, {"parsed_query"})
    if not (source and (query := _query(BagFields(bag), source))):
        raise NotFound("This run has no reading that can be changed.")
    kinds: tuple[Kind, ...] = (kind,) if kind else ("metric", "breakdown", "filter", "condition", "period")
    groups = {each: await asyncio.to_thread(options, query, source, each, index, q[:200]) for each in kinds}
    if not (kind or q):
        groups = {each: found[:FIRST_OPTIONS] for each, found in groups.items()}
    return render(request, "chat/options.html", groups=groups, compares=index is None and bool(query.periods))


@router.get("/runs/{run_id}/table")
@bounded
async def table(request: Request, run: VisibleRun, hive: TheHive) -> Response:
    wanted = {"parsed_query", "data_result", "data_summary", "report_content"}
    fields = BagFields(await hive.ledger.read(views.bag, run, wanted))
    return render(request, "chat/table.html", tables=await asyncio.to_thread(fields.tables))


@router.get("/runs/{run_id}/sql")
@bounded
async def sql(request: Request, run: VisibleRun, hive: TheHive) -> Response:
    fields = BagFields(await hive.ledger.read(views.bag, run, {"data_summary"}))
    return render(request, "chat/sql.html", statements=fields.statements)


async def _page(request: Request, hive: Hive, user: User, source: Source | None, **values: Any) -> Response:
    found = await hive.ledger.read(views.conversations, hive.webs, user, "", PAGE)
    common = {"conversations": found, "q": "", "current": "", "earlier": 0, "skip": 0}
    values["catalogs"] = await warehouse_of(hive).catalogs(user.name)
    described = source and await warehouse_of(hive).describe(source.catalog.name, user.name, True)
    values["upload"] = described if described and described["access"] != "open" else None
    values["imports"] = await warehouse_of(hive).imports_of(user.name)
    values["columns"] = glossary.columns_of(source) if source else []
    values["webs"] = [web for web in await hive.ledger.read(registry.listed, user) if web.is_open_to(user)]
    values["default_min_cell"] = DEFAULT_MIN_CELL
    return render(request, "chat/page.html", 200, source=source, **common | values)


def _request_in(text: str, catalog: str) -> dict[str, Any]:
    from iris_wot.credit.deal import read_deal_text
    from iris_wot.jobs.pack.file import PackFile

    given = parse_yaml(text, "The file")
    if isinstance(given, dict) and "sections" in {str(key).strip().lower() for key in given}:
        # The default catalog is nobody's choice, so there the file's own stands.
        chosen = {"catalog": catalog} if catalog != DEFAULT_CATALOG else {}
        return {"pack": parse(PackFile, given, "The pack").model_dump(mode="json") | chosen}
    return {"deal": read_deal_text(text)}


async def _source(hive: Hive, user: User, run: Run) -> Source | None:
    """Today's data of the run's catalog, as this user has it. A conversation outlives a catalog that is removed."""
    with suppress(NotFound):
        if not run.web:
            return (await glossary_at(warehouse_of(hive), await pins.latest_for(hive, user, run), user.scope)).source
    return None


def _turn(connection: Connection, run: Run, source: Source | None) -> Turn:
    fields = BagFields(views.bag(connection, run, {"parsed_query", "compliance_result"}))
    turn = Turn(run, journey.read(connection, run), fields)
    if run.web:
        return replace(turn, answers=actions.answers_in(run, reading.events(connection, run.id, kinds=["answer"])))
    if source and not run.active and (query := _query(fields, source)):
        from iris_wot.server.pages.chips import chips

        return replace(turn, chips=chips(query, source))
    return turn


def _query(fields: BagFields, source: Source) -> TypedQuery | None:
    """A report's reading, while the catalog has all its names. Other jobs take no typed query."""
    from iris_wot.jobs.outdated import lost_names
    from iris_wot.questions.context import Context, Declined

    query = fitted(TypedQuery, fields.bag.get("parsed_query"))
    with suppress(Declined):
        if query and not lost_names(query := unpinned(query, source.catalog), source):
            Context(source, query.language).about(query)
            return query
    return None


def _examples(source: Source, own: tuple[str, ...]) -> list[str]:
    """The catalog's own, or else its metrics by their first dimension. None that the user cannot have answered."""
    catalog = source.catalog
    made = [
        f"{metric.label.en} by {catalog.dimensions[dimension].label.en}"
        for name, metric in catalog.metrics.items()
        for dimension in catalog.cuts(name)[:1]
    ]
    questions = list(own or made)
    if source.scope or catalog.open_questions:
        from iris_wot.questions import Decline, read_question
        from iris_wot.warehouse.open_questions import pending

        read = ((text, read_question(text, source)) for text in questions[: 3 * EXAMPLES])
        questions = [text for text, query in read if not (isinstance(query, Decline) or pending(query, source))]
    return questions[:EXAMPLES]
