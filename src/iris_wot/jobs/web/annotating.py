"""Writing in a pack that waits for review. It is a revision that changes the commentary and no other word."""

import asyncio
import time
from collections.abc import Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any

from pydantic import Field

from iris_wot.documents import Body
from iris_wot.errors import Conflict, Forbidden, Invalid, NotFound
from iris_wot.hive import views
from iris_wot.hive.interface import Context
from iris_wot.hive.requests import Decision, PlainText
from iris_wot.hive.users import User
from iris_wot.jobs.pack.file import LIVE, MAX_SECTIONS, Commentary, PackFile, Paragraphs
from iris_wot.jobs.web import saved_packs
from iris_wot.jobs.web.editions import edition_in, series_of, written_after
from iris_wot.wot.runtime.ledger.run import Run

if TYPE_CHECKING:
    from iris_wot.jobs.pack.job import PackJob


class Written(Body):
    report_sha256: PlainText = Field(max_length=200)
    commentary: dict[int, Paragraphs] = Field(
        default_factory=dict,
        max_length=MAX_SECTIONS + 1,
        description="By section, from 1; 0 is the key messages. An empty text removes it.",
    )
    reread: tuple[int, ...] = Field(default=(), max_length=MAX_SECTIONS + 1, description="Sections whose words stand.")


class Annotation(Decision):
    written: Written


async def job_of(hive: Context, run: Run) -> "PackJob":
    from iris_wot.jobs.pack.job import PackJob

    if not series_of(run):
        raise Invalid("This run is no pack. Use “Add to pack”, and write in the pack.")
    if not run.report_sha256:
        raise Conflict(f"This run is {run.state}, and has no report to write in.")
    bag = await hive.ledger.read(views.bag, run, {"parsed_query", "data_result", "data_summary"})
    return await asyncio.to_thread(PackJob.gather, bag, {})


async def sections(hive: Context, run: Run) -> list[dict[str, Any]]:
    from iris_wot.jobs.pack.commentary import places, remarks_in
    from iris_wot.jobs.pack.phrases import phrases

    agenda, remarks = (await job_of(hive, run)).ask, {each.section: each for each in remarks_in(run.inputs)}
    titles = {0: phrases(agenda.language)["summary"]} | {at: each.heading for at, each in agenda.numbered().items()}
    return [
        {
            "section": number,
            "title": titles[number],
            "place": place,
            "commentary": own.text if (own := remarks.get(number)) else "",
            "carried_from": own.written_for if own and own.is_carried(agenda) else None,
            "reworded": bool(own and own.reworded),
        }
        for number, place in places(agenda).items()
    ]


async def annotated(hive: Context, user: User, run: Run, written: Written) -> dict[str, Any]:
    """The inputs that it changes."""
    from iris_wot.jobs.pack.commentary import Remark, fault, places, remarks_in

    if written.commentary and user.name != run.requester:
        raise Forbidden(f"This pack's commentary is {run.requester}'s. Add a remark of your own in its review.")
    job, remarks = await job_of(hive, run), {each.section: each for each in remarks_in(run.inputs)}
    known, period = places(job.ask), job.ask.period.label
    if not (written.commentary or written.reread):
        raise Invalid("Give `commentary` to write, or the sections that you have `reread`.")
    for number in (number for number in (*written.commentary, *written.reread) if number not in known):
        raise Invalid(f"There is no section {number} to write in. It has {', '.join(map(str, known))}.")
    for number in written.reread:
        if number not in remarks:
            raise Invalid(f"Section {number} has no commentary to reread.")
        remarks[number] = remarks[number].model_copy(update={"written_for": period})

    def faults() -> list[str]:
        live = ((number, match) for number, text in written.commentary.items() for match in LIVE.finditer(text))
        return [f"{match[0]}: {why}" for number, match in live if (why := fault(match[1], number, job.live))]

    if found := await asyncio.to_thread(faults):
        raise Invalid("\n".join(found[:5]))
    for number, text in written.commentary.items():
        remarks[number] = Remark(section=number, text=text, by=user.name, written_for=period)
    pack = PackFile.model_validate(run.inputs["pack"])
    return {
        "pack": _with_words(pack, pack, written.commentary).model_dump(mode="json"),
        "commentary": [each.model_dump(mode="json") for _, each in sorted(remarks.items()) if each.text],
    }


async def reworded(hive: Context, run: Run, place: str) -> dict[str, Any]:
    """The inputs that change when a place is reworded by hand: what was cut there must not come back."""
    from iris_wot.jobs.pack.commentary import places

    if not run.inputs.get("commentary"):
        return {}
    homes = places((await job_of(hive, run)).ask)
    own = run.inputs["commentary"]
    return {"commentary": [each | {"reworded": True} if homes.get(each["section"]) == place else each for each in own]}


async def keep(hive: Context, user: User, run: Run, written: Written) -> None:
    """What is written in an edition goes into its saved pack, for the next, unless a later one has its own words."""
    if not (written.commentary and (edition := edition_in(run))):
        return
    own = PackFile.model_validate(run.inputs["pack"])
    later = await hive.ledger.read(written_after, run)
    texts = {
        at: text for at, text in written.commentary.items() if (own.sections[at - 1].ask if at else "") not in later
    }

    def change(saved: saved_packs.SavedPack) -> dict[str, Any]:
        pack = _with_words(saved.for_today(user), own, texts)
        return {"pack": pack, "scope": user.scope, "version": saved.version + 1, "updated": time.time()}

    if texts:
        with suppress(NotFound):
            await saved_packs.amend(hive, edition.of, change)


def _with_words(pack: PackFile, run: PackFile, texts: Mapping[int, str]) -> PackFile:
    """`texts` are by the sections of `run`, which `pack` may since have moved or dropped."""

    def put(had: Commentary | None, text: str) -> dict[str, Any]:
        others = dict(had) if had and had.en and had.fr else {}
        return {"commentary": Commentary(**others | {run.language: text}) if text else None, "written_for": None}

    own = list(pack.sections)
    for number in filter(None, texts):
        ask = run.sections[number - 1].ask
        nth = sum(each.ask == ask for each in run.sections[: number - 1])
        for at in [at for at, each in enumerate(own) if each.ask == ask][nth : nth + 1]:
            own[at] = own[at].model_copy(update=put(own[at].commentary, texts[number]))
    first = {"commentary": put(pack.commentary, texts[0])["commentary"]} if 0 in texts else {}
    return pack.model_copy(update={"sections": tuple(own), **first})
