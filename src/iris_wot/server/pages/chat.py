"""The analysts' chat. A turn is drawn from the ledger alone, so a page that was closed or cut off misses nothing."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from typing import Annotated, Any

from fastapi import APIRouter, Query, Request, Response
from sqlalchemy import Connection

from iris_wot.documents import parse, parse_yaml
from iris_wot.errors import Invalid, NotFound
from iris_wot.hive import views
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.web import pins
from iris_wot.jobs.web.inputs import DEFAULT_CATALOG
from iris_wot.jobs.web.pins import warehouse_of
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.pages import journey
from iris_wot.server.pages.bag_fields import BagFields
from iris_wot.server.pages.render import PAGE, render
from iris_wot.warehouse.registry import DEFAULT_MIN_CELL
from iris_wot.warehouse.source import Source
from iris_wot.wot.runtime.ledger.run import Run, State

#: Turns on one page of a conversation.
TURNS = 20
EXAMPLES = 6

Skip = Annotated[int, Query(ge=0, le=1_000_000)]

router = APIRouter()


@dataclass(frozen=True)
class Turn:
    run: Run
    journey: journey.Journey
    fields: BagFields

    @property
    def asked(self) -> bool:
        """Its words are all that it takes to run it again: it is no deal, pack or other web."""
        return not (self.run.web or "pack" in self.run.inputs or "case" in self.run.inputs.get("credit", ()))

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
    turns = [await hive.ledger.read(_turn, run) for run in reversed(runs[:TURNS])]
    source = None
    # A conversation outlives a catalog that has been removed.
    with suppress(NotFound):
        if not runs[0].web:
            view = await warehouse_of(hive).view(await pins.latest_for(hive, user, runs[0]))
            source = await warehouse_of(hive).read(view, user.scope)
    earlier = skip + TURNS if runs[TURNS:] else 0
    return await _page(request, hive, user, source, turns=turns, current=conversation, earlier=earlier, skip=skip)


@router.post("/chat/read")
async def read_file(request: Request) -> dict[str, Any]:
    """An uploaded deal or pack, as the body of `POST /api/runs`."""
    try:
        text = (await request.body()).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise Invalid("This file is not text in UTF-8. Save it so, and upload it again.") from None
    return await asyncio.to_thread(_request_in, text)


@router.get("/conversations")
async def conversations(
    request: Request, user: Caller, hive: TheHive, q: PlainText = "", current: str = ""
) -> Response:
    found = await hive.ledger.read(views.conversations, hive.webs, user, q[:200], PAGE)
    return render(request, "chat/conversations.html", conversations=found, q=q, current=current)


@router.get("/runs/{run_id}/turn")
async def turn(request: Request, run: VisibleRun, hive: TheHive) -> Response:
    return render(request, "chat/turn.html", turn=await hive.ledger.read(_turn, run))


@router.get("/runs/{run_id}/table")
async def table(request: Request, run: VisibleRun, hive: TheHive) -> Response:
    wanted = {"parsed_query", "data_result", "data_summary", "report_content"}
    fields = BagFields(await hive.ledger.read(views.bag, run, wanted))
    return render(request, "chat/table.html", tables=await asyncio.to_thread(fields.tables))


@router.get("/runs/{run_id}/sql")
async def sql(request: Request, run: VisibleRun, hive: TheHive) -> Response:
    fields = BagFields(await hive.ledger.read(views.bag, run, {"data_summary"}))
    return render(request, "chat/sql.html", statements=fields.statements)


async def _page(request: Request, hive: Hive, user: User, source: Source | None, **values: Any) -> Response:
    found = await hive.ledger.read(views.conversations, hive.webs, user, "", PAGE)
    common = {"conversations": found, "q": "", "current": "", "earlier": 0, "skip": 0}
    values["catalogs"] = await warehouse_of(hive).catalogs(user.name)
    described = source and await warehouse_of(hive).describe(source.catalog.name, user.name, True)
    values["upload"] = described if described and described["access"] != "open" else None
    values["default_min_cell"] = DEFAULT_MIN_CELL
    return render(request, "chat/page.html", 200, source=source, **common | values)


def _request_in(text: str) -> dict[str, Any]:
    from iris_wot.credit.deal import read_deal_text
    from iris_wot.jobs.pack.file import PackFile

    given = parse_yaml(text, "The file")
    if isinstance(given, dict) and "sections" in {str(key).strip().lower() for key in given}:
        return {"pack": parse(PackFile, given, "The pack").model_dump(mode="json")}
    return {"deal": read_deal_text(text)}


def _turn(connection: Connection, run: Run) -> Turn:
    bag = views.bag(connection, run, {"parsed_query", "compliance_result"})
    return Turn(run, journey.read(connection, run), BagFields(bag))


def _examples(source: Source, own: tuple[str, ...]) -> list[str]:
    """The catalog's own, or else its metrics by their first dimension. With a scope, only those that it can answer."""
    catalog = source.catalog
    made = [
        f"{metric.label.en} by {catalog.dimensions[dimension].label.en}"
        for name, metric in catalog.metrics.items()
        for dimension in catalog.cuts(name)[:1]
    ]
    questions = list(own or made)
    if source.scope:
        from iris_wot.questions import Decline, read_question

        questions = [text for text in questions[: 3 * EXAMPLES] if not isinstance(read_question(text, source), Decline)]
    return questions[:EXAMPLES]
