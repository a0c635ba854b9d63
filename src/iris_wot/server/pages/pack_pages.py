"""The pages of saved packs, and the page where an analyst writes in one."""

from typing import Annotated

from fastapi import APIRouter, Query, Request, Response
from fastapi.responses import RedirectResponse

from iris_wot.hive import views
from iris_wot.hive.requests import PlainText
from iris_wot.hive.users import Role
from iris_wot.jobs.web import annotating, editions, saved_packs
from iris_wot.jobs.web.pins import WAITING
from iris_wot.server import packs
from iris_wot.server.access import Caller, TheHive, VisibleRun
from iris_wot.server.heavy import bounded
from iris_wot.server.pages.bag_fields import BagFields
from iris_wot.server.pages.render import render

router = APIRouter()


@router.get("/packs")
async def listed(request: Request, user: Caller, hive: TheHive) -> Response:
    return render(request, "packs/list.html", packs=await saved_packs.visible(hive, user))


@router.get("/packs/{pack_id}")
async def saved_pack(request: Request, pack_id: str, user: Caller, hive: TheHive) -> Response:
    saved = await saved_packs.find(hive, user, pack_id)
    runs = [run for run in await hive.ledger.read(editions.editions, saved) if hive.webs.sees(user, run)]
    document = saved.pack.model_dump(mode="json", exclude_none=True)
    return render(request, "packs/pack.html", saved=saved, document=document, runs=runs, own=saved.owner == user.name)


@router.get("/runs/{run_id}/adding")
async def adding(request: Request, run: VisibleRun, user: Caller, hive: TheHive) -> Response:
    found = await saved_packs.visible(hive, user)
    own = [each for each in found if (each.owner, each.pin.catalog) == (user.name, run.built_in_inputs.get("catalog"))]
    return render(request, "packs/adding.html", run=run, packs=sorted(own, key=lambda each: -each.updated))


@router.get("/runs/{run_id}/write")
@bounded
async def write(request: Request, run: VisibleRun, user: Caller, hive: TheHive) -> Response:
    own = run.requester == user.name
    if not (editions.series_of(run) and (run.active or run.state in WAITING) and (own or Role.REVIEWER in user.roles)):
        return RedirectResponse(f"/runs/{run.id}", 303)
    sections = [] if run.active else await annotating.sections(hive, run)
    findings = BagFields(await hive.ledger.read(views.bag, run, {"compliance_result"})).findings
    edition = editions.edition_in(run)
    return render(request, "packs/write.html", run=run, own=own, sections=sections, findings=findings, edition=edition)


@router.get("/runs/{run_id}/picker")
@bounded
async def picker(
    request: Request, run: VisibleRun, hive: TheHive, section: Annotated[int, Query(ge=0)] = 0, q: PlainText = ""
) -> Response:
    return render(request, "packs/picker.html", **await packs.live_figures(hive, run, section, q))
