"""The routes of saved packs, and of writing in a pack's run."""

import asyncio
from typing import Annotated, Any

from fastapi import APIRouter, Query, Response
from pydantic import Field, JsonValue

from iris_wot.documents import Body, parse
from iris_wot.errors import Conflict, Invalid
from iris_wot.hive import decisions, views
from iris_wot.hive.hive import Hive
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.pack.file import PackFile, as_yaml
from iris_wot.jobs.web import annotating, editions, pins, saved_packs
from iris_wot.jobs.web.saved_packs import SavedPack, Today
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded
from iris_wot.wot.runtime.ledger.run import Run

router = APIRouter()


class New(Body):
    pack: dict[str, JsonValue]
    automatic: bool = False


class Change(Body):
    pack: dict[str, JsonValue] | None = None
    automatic: bool | None = None
    version: int | None = Field(default=None, description="The one that you read. Any other gets 409.")


class Adding(Body):
    to: PlainText | None = Field(default=None, description="A saved pack's id.")
    title: PlainText | None = Field(default=None, description="Of a new pack.")


@router.get("/packs")
async def listed(user: Caller, hive: TheHive) -> dict[str, Any]:
    return {"packs": [heading(each) for each in await saved_packs.visible(hive, user)]}


@router.post("/packs", status_code=201)
@bounded
async def create(body: New, user: Caller, hive: TheHive) -> dict[str, Any]:
    pack = await asyncio.to_thread(parse, PackFile, body.pack, "The pack")
    return await whole(hive, user, await saved_packs.create(hive, user, pack, body.automatic))


@router.get("/packs/{pack_id}")
async def show(pack_id: str, user: Caller, hive: TheHive) -> dict[str, Any]:
    return await whole(hive, user, await saved_packs.find(hive, user, pack_id))


@router.get("/packs/{pack_id}/file")
async def file(pack_id: str, user: Caller, hive: TheHive) -> Response:
    saved = await saved_packs.find(hive, user, pack_id)
    headers = {"Content-Disposition": f'attachment; filename="pack-{saved.id[:8]}.yaml"'}
    return Response(as_yaml(saved.pack), 200, headers, "application/yaml")


@router.patch("/packs/{pack_id}")
@bounded
async def change(pack_id: str, body: Change, user: Caller, hive: TheHive) -> dict[str, Any]:
    saved = await saved_packs.find(hive, user, pack_id, "change it")
    if body.version not in (None, saved.version):
        raise saved_packs.changed_meanwhile()
    pack = None if body.pack is None else await asyncio.to_thread(parse, PackFile, body.pack, "The pack")
    return await whole(hive, user, await saved_packs.replace(hive, user, saved, pack, body.automatic))


@router.delete("/packs/{pack_id}")
async def remove(pack_id: str, user: Caller, hive: TheHive) -> dict[str, Any]:
    await saved_packs.remove(hive, await saved_packs.find(hive, user, pack_id, "remove it"))
    return {"removed": pack_id}


@router.post("/runs/{run_id}/pack")
@bounded
async def add(run: VisibleRun, body: Adding, user: Caller, hive: TheHive) -> dict[str, Any]:
    """`added` has the questions that the pack gained."""
    if (body.to is None) == (body.title is None):
        raise Invalid("Give either `to`, a saved pack's id, or the `title` of a new one.")
    if not (run.report_sha256 and pins.reads_data(run)):
        raise Conflict("Only an answer from a catalog can go into a pack, and this run has none.")
    user.require_cover(run.scope, "add it to a pack", run.within)
    today = await Today.at(hive, user, await pins.latest_for(hive, user, run))
    if body.to is None:
        new = await _pack_of(hive, user, run, body.title or "", None, today)
        saved, added = await saved_packs.create(hive, user, new, pin=today.pin), list(new.sections)
    else:
        saved = await saved_packs.find(hive, user, body.to, "add to it")
        if (saved.pin.catalog, saved.pin.identity) != (today.pin.catalog, today.pin.identity):
            raise Invalid(f"That pack is on the catalog {saved.pin.catalog}, and this answer is from another.")
        new = await _pack_of(hive, user, run, saved.title, saved.pack.period, today)
        had = {(each.ask.casefold(), each.show) for each in saved.pack.sections}
        if added := [each for each in new.sections if (each.ask.casefold(), each.show) not in had]:
            own = saved.for_today(user)
            longer = parse(PackFile, dict(own) | {"sections": (*own.sections, *added)}, "The pack")
            saved = await saved_packs.replace(hive, user, saved, longer)
    return await whole(hive, user, saved) | {"added": [each.ask for each in added]}


@router.get("/runs/{run_id}/commentary")
@bounded
async def commentary(run: VisibleRun, hive: TheHive) -> dict[str, Any]:
    return {"report_sha256": run.report_sha256, "sections": await annotating.sections(hive, run)}


@router.post("/runs/{run_id}/commentary", status_code=202)
async def write(run: VisibleRun, body: annotating.Written, user: Caller, hive: TheHive) -> dict[str, Any]:
    decision = annotating.Annotation(decision="revise", report_sha256=body.report_sha256, written=body)
    revised = await decisions.decide(hive, user, run.id, decision)
    await annotating.keep(hive, user, run, body)
    return views.heading(revised)


@router.get("/runs/{run_id}/figures")
@bounded
async def figures(
    run: VisibleRun, hive: TheHive, section: Annotated[int, Query(ge=0)] = 0, q: PlainText = ""
) -> dict[str, Any]:
    return await live_figures(hive, run, section, q)


async def live_figures(hive: Hive, run: Run, section: int, q: str) -> dict[str, Any]:
    """Those that commentary on a section can take."""
    job = await annotating.job_of(hive, run)
    return {"figures": await asyncio.to_thread(lambda: job.live.offers(section, q[:200]))}


def heading(saved: SavedPack) -> dict[str, Any]:
    return {
        "id": saved.id,
        "title": saved.title,
        "owner": saved.owner,
        "catalog": saved.pin.catalog,
        "period": saved.pack.period,
        "automatic": saved.through is not None,
        "waiting": saved.waiting or None,
        "version": saved.version,
        "updated": views.moment(saved.updated),
    }


async def whole(hive: Hive, user: User, saved: SavedPack) -> dict[str, Any]:
    runs = [run for run in await hive.ledger.read(editions.editions, saved) if hive.webs.sees(user, run)]
    dated = [views.heading(run) | {"period": run.inputs["edition"]["period"]["label"]} for run in runs]
    return heading(saved) | {"pack": saved.pack.model_dump(mode="json", exclude_none=True), "editions": dated}


async def _pack_of(hive: Hive, user: User, run: Run, title: str, period: str | None, today: Today) -> PackFile:
    from iris_wot.jobs.pack.adding import pack_of, relative_period

    title = parse(PackFile, {"title": title, "sections": ["-"]}, "The pack").title.to("en")
    bag = await hive.ledger.read(views.bag, run, {"parsed_query", "data_result", "data_summary"})
    if not editions.series_of(run):
        return await asyncio.to_thread(pack_of, bag, run.will, title, period, today.source)
    own = run.inputs["pack"] | {"title": title, "catalog": today.pin.catalog}
    own |= {"period": period or relative_period(bag["parsed_query"], today.source)}
    pack = parse(PackFile, own, "The pack")
    # Commentary is shown under the name of whoever runs the pack.
    return pack if user.name == run.requester else pack.without_commentary()
