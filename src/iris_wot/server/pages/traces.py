"""The engineers' pages: the runs, one run's waterfall and design, and the overview."""

import asyncio
import time
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Annotated, Literal

from fastapi import APIRouter, Depends, Query, Request, Response
from pydantic import BeforeValidator, Field

from iris_wot.errors import NotFound
from iris_wot.hive import comparing, forking, history, rewinding, views
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import Role
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.pages import journey
from iris_wot.server.pages.chat import Skip
from iris_wot.server.pages.render import PAGE, render
from iris_wot.tracing import search
from iris_wot.tracing.marks import Mark, failed, marks_of
from iris_wot.tracing.overview import MAX_RUNS
from iris_wot.tracing.spans import PAYLOADS, SpanRow
from iris_wot.tracing.tree import Node, as_tree
from iris_wot.wot.runtime.ledger.run import State

WINDOWS = {"hour": 3_600, "day": 86_400, "week": 7 * 86_400, "month": 30 * 86_400}
MAX_HITS = 100

Window = Literal["hour", "day", "week", "month"]
#: A form sends its empty fields too.
Blank = BeforeValidator(lambda value: value or None)


async def _engineer(user: Caller) -> None:
    user.require(Role.ENGINEER, "read traces")


router = APIRouter(prefix="/traces", dependencies=[Depends(_engineer)])


@dataclass(frozen=True)
class Bar:
    node: Node
    lap: int
    """Set on the first span of each lap, in a run that has several."""
    marks: tuple[Mark, ...]
    parent: bool


@router.get("")
async def runs(
    request: Request,
    user: Caller,
    hive: TheHive,
    state: Annotated[State | None, Blank] = None,
    within: Annotated[Window | None, Blank] = None,
    min_cost: Annotated[Annotated[float, Field(ge=0, allow_inf_nan=False)] | None, Blank] = None,
    requester: PlainText = "",
    q: PlainText = "",
    skip: Skip = 0,
) -> Response:
    wanted = views.Search(
        states=(state,) if state else (),
        named=requester[:100],
        text=q[:200],
        since=time.time() - WINDOWS[within] if within else None,
        min_cost=min_cost or None,
        skip=skip,
        limit=PAGE + 1,
    )
    found = await hive.ledger.read(views.search, hive.webs, user, wanted)
    given = request.query_params
    return render(request, "traces/runs.html", runs=found, skip=skip, given=given, states=list(State), windows=WINDOWS)


@router.get("/overview")
async def overview(request: Request, user: Caller, hive: TheHive, within: Window = "week") -> Response:
    found = await hive.tracer.overview(user, time.time() - WINDOWS[within])
    return render(request, "traces/overview.html", overview=found, within=within, windows=WINDOWS, newest=MAX_RUNS)


@router.get("/{run_id}")
async def waterfall(request: Request, run_id: PlainText, user: Caller, hive: TheHive) -> Response:
    run = await hive.ledger.read(views.by_id, hive.webs, user, run_id)
    spans, path = await asyncio.gather(hive.tracer.spans(run, payloads=False), hive.ledger.read(journey.read, run))
    length = max(row["start_ns"] + row["duration_ns"] for row in spans) - min(row["start_ns"] for row in spans)
    points = {} if forking.why_not(run) else rewinding.points(await hive.ledger.read(history.read, run))
    shown = {"run": run, "journey": path, "bars": bars(spans), "seconds": length / 1e9, "points": points}
    return await asyncio.to_thread(lambda: render(request, "traces/trace.html", 200, **shown))


@router.get("/{run_id}/compare")
async def compare(request: Request, run: VisibleRun, user: Caller, hive: TheHive, other: PlainText = "") -> Response:
    """The other run is A, since it is as a rule the earlier one. Without one, a fork is held against its source."""
    first = await hive.ledger.read(views.by_id, hive.webs, user, other or run.fork_of or run.id)
    found = await comparing.compare(hive, user, first, run)
    return await asyncio.to_thread(render, request, "traces/compare.html", runs=(first, run), found=found)


@router.get("/{run_id}/spans/{span_id}")
async def span(request: Request, run: VisibleRun, hive: TheHive, span_id: PlainText) -> Response:
    if not (found := await hive.tracer.spans(run, span_id=span_id)):
        raise NotFound("This run has no such span.")
    attributes = found[0]["attributes"]
    payloads = {key: attributes.pop(key) for key in PAYLOADS if key in attributes}
    cut = [key for key, text in payloads.items() if text.endswith(search.CUT)]
    return render(request, "traces/span.html", span=found[0], failed=failed(found[0]), payloads=payloads, cut=cut)


@router.get("/{run_id}/search")
async def find(
    request: Request, run: VisibleRun, hive: TheHive, q: Annotated[PlainText, Query(max_length=500, pattern=r"\S")]
) -> Response:
    value = q.strip()
    spans, holding = await asyncio.gather(
        hive.tracer.spans(run, payloads=False), hive.tracer.spans(run, holding=[*search.spellings(value), search.CUT])
    )
    hits = await asyncio.to_thread(search.hits, holding, value)
    return render(
        request,
        "traces/search.html",
        value=value,
        hits=hits,
        shown=MAX_HITS,
        calls=sum(row["attributes"].get("gen_ai.operation.name") == "chat" for row in spans),
        told=len({hit.span_id for hit in hits if hit.model_input}),
        cut=search.cut_inputs(holding),
    )


def bars(spans: Sequence[SpanRow]) -> list[Bar]:
    nodes = as_tree(spans)
    opens: dict[int, int] = {}
    latest = after_visit = 0
    for place, node in enumerate(nodes):
        if (lap := int(node.row["attributes"].get("iris.lap", 0))) > latest:
            # The design and the gate that came before a lap's first visit belong to that lap.
            opens[after_visit], latest = lap, lap
        if lap or node.depth == 0 or (node.depth > 1 and place == after_visit):
            after_visit = place + 1
    parents = {row["parent_span_id"] for row in spans}
    return [
        Bar(node, opens.get(place, 0) if latest > 1 else 0, marks_of(node.row), node.row["span_id"] in parents)
        for place, node in enumerate(nodes)
    ]
